//! An answer on the terminal, as its page or as JSON.

use multiagent::{
    Conclusion,
    front::{Answer, PageOptions, Setting, Spelling, draw},
};

use crate::{failure::Failure, flags::Style, terminal};

/// Prints an answer that says nothing of a review.
pub(crate) fn show(style: &Style, answer: &Answer) -> Result<Conclusion, Failure> {
    let spelling = Spelling([(Setting::Review, "`multiagent review`".to_owned())].into());
    show_with(style, answer, PageOptions { spelling, ..PageOptions::default() })
}

pub(crate) fn show_with(
    style: &Style,
    answer: &Answer,
    page: PageOptions,
) -> Result<Conclusion, Failure> {
    let detail = style.detail();
    if style.json {
        terminal::print_json(answer)?;
    } else {
        terminal::print(&draw::text(&answer.page(&PageOptions { detail, ..page }), true))?;
    }
    Ok(answer.conclusion())
}
