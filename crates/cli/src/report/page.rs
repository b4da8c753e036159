//! The layout of a report. Every line passes through here, and is made safe to show.

use multiagent::{Amount, Conclusion};

use super::count;
use crate::terminal::{BOLD, GREEN, RED, YELLOW, printable};

/// Characters in the longest number that an abridged report writes out.
const LONGEST_NUMBER: usize = 48;
/// Columns of prose, which with the margin make 80.
const PROSE_WIDTH: usize = 69;

pub(crate) struct Page {
    text: String,
    /// Whether nothing is abridged.
    whole: bool,
}

impl Page {
    pub(crate) fn new(whole: bool) -> Self {
        Self { text: String::new(), whole }
    }

    pub(crate) fn into_text(self) -> String {
        self.text
    }

    /// The answer.
    pub(super) fn headline(&mut self, conclusion: Conclusion, text: impl AsRef<str>) {
        let style = match conclusion {
            Conclusion::Clear => GREEN,
            Conclusion::Finding => RED,
            _ => YELLOW,
        };
        self.text += &format!("{style}{}{style:#}\n", printable(text.as_ref()));
    }

    pub(super) fn line(&mut self, text: impl AsRef<str>) {
        self.text += &(printable(text.as_ref().trim_end()) + "\n");
    }

    /// A line with a word in the margin.
    pub(super) fn field(&mut self, label: &str, text: impl AsRef<str>) {
        self.text += &format!("  {BOLD}{label:<8}{BOLD:#} ");
        self.line(text);
    }

    /// A field of sentences, broken into lines.
    pub(super) fn prose(&mut self, label: &str, text: impl AsRef<str>) {
        let text = printable(text.as_ref());
        for (at, line) in textwrap::wrap(&text, PROSE_WIDTH).iter().enumerate() {
            self.field(if at == 0 { label } else { "" }, line);
        }
    }

    /// One blank line, however often it is asked for.
    pub(super) fn gap(&mut self) {
        if !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// How many of some things to show. One more takes no more room than saying that it is left out.
    pub(super) fn room(&self, things: usize, most: usize) -> usize {
        if self.whole || things <= most + 1 { things } else { most }
    }

    /// The first of some things, and how many more there are.
    pub(super) fn some<T>(
        &mut self,
        things: &[T],
        most: usize,
        noun: &str,
        mut show: impl FnMut(&mut Self, &T),
    ) {
        let (shown, rest) = things.split_at(self.room(things.len(), most));
        shown.iter().for_each(|thing| show(self, thing));
        if !rest.is_empty() {
            let more = count(rest.len(), &format!("more {noun}"));
            self.field("", format!("… and {more}; --all lists them"));
        }
    }

    /// An amount in major units.
    pub(super) fn number(&self, amount: &Amount, decimals: u32) -> String {
        let text = amount.to_major(decimals);
        if self.room(text.len(), LONGEST_NUMBER) == text.len() {
            return text;
        }
        let digits = text.bytes().filter(u8::is_ascii_digit).count();
        format!("{}…{} ({digits} digits)", &text[..12], &text[text.len() - 6..])
    }
}

/// The target of a job, and how to write amounts of it.
#[derive(Clone, Copy)]
pub(super) struct Unit<'a> {
    pub(super) name: &'a str,
    pub(super) decimals: u32,
}

impl Unit<'_> {
    /// `12.50 gold`.
    pub(super) fn of(&self, page: &Page, amount: &Amount) -> String {
        format!("{} {}", page.number(amount, self.decimals), self.name)
    }
}
