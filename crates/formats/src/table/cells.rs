//! One cell, and what it looks like.

use std::{borrow::Cow, ops::Range};

use multiagent_model::{Error, Span};

use super::{
    number::clue,
    problem::TableProblem,
    sheet::Sheet,
    workbook::{LINE_BREAK, MERGED, UNCOMPUTED},
};
use crate::file::composed;

pub(super) const LINE_BREAKS: [char; 3] = ['\n', '\r', LINE_BREAK];

/// A cell, without its quotes and the spaces round it.
#[derive(Clone, Debug)]
pub(super) struct Cell<'a> {
    /// Until it is made a name or an amount, this is just the bytes of the span.
    pub(super) text: Cow<'a, str>,
    pub(super) span: Span,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    /// Each quote in its text is doubled.
    Quoted,
    /// A workbook's cell that is not text.
    Value,
}

impl<'a> Cell<'a> {
    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether it is empty, or a merged cell covers it.
    pub(super) fn is_unfilled(&self) -> bool {
        self.is_empty() || self.text == MERGED
    }

    /// Whether it is empty, or says so: a dash, `none` or `n/a`.
    pub(super) fn is_nothing(&self) -> bool {
        let is_dash = |c| matches!(c, '-' | '\u{2010}'..='\u{2015}' | '−' | '－');
        self.text.chars().all(is_dash)
            || ["none", "n/a", "n.a."].iter().any(|word| self.text.eq_ignore_ascii_case(word))
    }

    pub(super) fn is_zero(&self) -> bool {
        self.text.starts_with('0') && self.text.chars().all(|c| "0.,".contains(c))
    }

    pub(super) fn opens_with_digit(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    /// Whether it is a number, and nothing else.
    pub(super) fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == ',')
            && clue(&self.text).is_some()
    }

    /// Whether it is like `3 wheat`.
    pub(super) fn opens_with_count(&self) -> bool {
        self.opens_with_digit() && !self.is_number()
    }

    /// Whether it seems to list several goods.
    pub(super) fn is_list(&self) -> bool {
        self.text.contains(['+', ',', ';']) || self.text.contains(LINE_BREAKS)
    }

    /// The name that it holds, with one kind of space and of accent.
    pub(super) fn into_name(mut self, sheet: &Sheet) -> Result<Self, Error> {
        const SPACES: [char; 3] = ['\u{a0}', '\u{202f}', LINE_BREAK];
        let date = || self.kind == Kind::Value && self.is_date();
        let problem = (self.is_empty().then_some(TableProblem::NoName).or_else(|| self.fault()))
            .or_else(|| date().then(|| TableProblem::Date(self.text.to_string())));
        if let Some(problem) = problem {
            return Err(sheet.refuse(problem, self.span));
        }
        if self.kind == Kind::Quoted && self.text.contains('"') {
            self.text = self.text.replace("\"\"", "\"").into();
        }
        if !self.text.is_ascii() && self.text.contains(SPACES) {
            self.text = self.text.replace(SPACES, " ").into();
        }
        Ok(Self { text: composed(self.text), ..self })
    }

    pub(super) fn yes_or_no(&self, sheet: &Sheet) -> Result<bool, Error> {
        match &*self.text.to_lowercase() {
            "yes" | "y" | "true" | "1" | "x" | "✓" | "✔" => Ok(true),
            "no" | "n" | "false" | "0" => Ok(false),
            word => {
                Err(sheet.refuse(TableProblem::Expected("`yes` or `no`", word.into()), self.span))
            }
        }
    }

    /// How a quote is written in it.
    pub(super) fn quote(&self) -> &'static str {
        if self.kind == Kind::Quoted { "\"\"" } else { "\"" }
    }

    /// These bytes of the text, trimmed.
    pub(super) fn part(&self, bytes: Range<usize>) -> Self {
        let bytes = trimmed(&self.text, bytes);
        let origin = self.span.bytes().start;
        let span = Span::new(self.span.file(), origin + bytes.start..origin + bytes.end);
        let text = match &self.text {
            Cow::Borrowed(text) => text[bytes].into(),
            Cow::Owned(text) => text[bytes].to_owned().into(),
        };
        Self { text, span, kind: self.kind }
    }

    /// Whether it is a number, with at most a short sign beside it.
    pub(super) fn is_numeric(&self) -> bool {
        let letters = self.text.chars().filter(|c| c.is_alphabetic());
        self.text.contains(|c: char| c.is_ascii_digit()) && letters.count() <= 3 && !self.is_date()
    }

    /// Whether it is like `2024-01-31`, `31.1.2024` or `1/31/24`.
    pub(super) fn is_date(&self) -> bool {
        let day = self.text.split([' ', 'T']).next().unwrap_or_default();
        ['-', '/', '.'].into_iter().any(|stop| {
            let is_part = |it: &str| matches!(it.len(), 1 | 2 | 4) && it.parse::<u16>().is_ok();
            day.split(stop).count() == 3 && day.split(stop).all(is_part)
        })
    }

    /// Whether it looks like a whole row under some other delimiter: `stone;5;3`.
    pub(super) fn holds_a_row(&self) -> bool {
        let is_number = |it: &str| {
            it.starts_with(|c: char| c.is_ascii_digit()) && !it.contains(char::is_alphabetic)
        };
        let delimited = [';', '\t', '|', ','].into_iter().any(|stop| {
            let is_tight = |it: &str| is_number(it) || stop != ',' && !it.starts_with(' ');
            let mut rest = self.text.split(stop).skip(1);
            match rest.clone().count() {
                1 => stop != ',' && rest.all(is_number),
                _ => rest.any(is_tight),
            }
        });
        delimited || self.text.rsplit(' ').take(2).filter(|it| is_number(it)).count() == 2
    }

    /// What is wrong with a cell that shows an error in place of a value.
    pub(super) fn fault(&self) -> Option<TableProblem> {
        let text = &*self.text;
        let is_error = self.kind == Kind::Value || text.ends_with(['!', '?']) || text == "#N/A";
        match text {
            _ if !text.starts_with('#') || !is_error => None,
            MERGED => Some(TableProblem::Merged),
            UNCOMPUTED => Some(TableProblem::Uncomputed),
            _ => Some(TableProblem::ErrorValue(text.to_owned())),
        }
    }
}

pub(super) fn span_of(row: &[Cell]) -> Span {
    row[0].span.to(row[row.len() - 1].span)
}

/// White space, and what pasting leaves behind that cannot be seen.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
}

/// Some bytes of a text, without the blanks at their ends.
pub(super) fn trimmed(text: &str, bytes: Range<usize>) -> Range<usize> {
    let inner = text.as_bytes()[bytes.clone()].trim_ascii_start();
    let start = bytes.end - inner.len();
    let inner = inner.trim_ascii_end();
    // Other blanks are rare, and finding them takes decoding.
    if inner.first().is_none_or(u8::is_ascii_graphic)
        && inner.last().is_none_or(u8::is_ascii_graphic)
    {
        return start..start + inner.len();
    }
    let inner = text[bytes.clone()].trim_start_matches(is_blank);
    let start = bytes.end - inner.len();
    start..start + inner.trim_end_matches(is_blank).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_blank_is_trimmed_from_both_ends() {
        let letters = [' ', '\t', '\u{b}', '\u{a0}', '\u{200b}', '\u{1}', 'a', '5', 'é'];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let inner: String =
                (0..random.usize(..6)).filter_map(|_| random.choice(letters)).collect();
            let text = format!("a {inner} b");
            assert_eq!(&text[trimmed(&text, 2..2 + inner.len())], inner.trim_matches(is_blank));
        }
    }
}
