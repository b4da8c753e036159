//! Draws a page as text, as HTML, as Markdown or as SARIF. Nothing here says anything of its own about a result.

mod charts;
mod finder;
mod html;
mod markdown;
mod sarif;
mod script;
mod text;

pub use multiagent_model::steers;

pub use self::{
    html::{FIGURE_STYLE, html, html_opening},
    markdown::markdown,
    sarif::{sarif, uri},
    text::text,
};

/// One line of text that may hold anything, with what would steer a terminal spelt out.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}
