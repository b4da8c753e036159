//! Cutting a cell at the signs and words that join its goods.

use std::ops::Range;

use multiagent_kernel::limits;

use crate::table::cells::{Cell, LINE_BREAKS, is_blank};

/// What stands before a piece of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Joint {
    Start,
    Plus,
    Comma,
    Line,
    /// It may also stand for `or`.
    Bar,
    /// A word or a slash, which a name that nobody lists may have in it too.
    Word,
}

pub(super) const BRACKETS: [char; 4] = ['(', ')', '[', ']'];

pub(super) type Joints = &'static [(&'static str, Joint)];

pub(super) const SUM: Joints = &[
    ("+", Joint::Plus),
    ("＋", Joint::Plus),
    ("&", Joint::Plus),
    ("|", Joint::Bar),
    ("·", Joint::Word),
    (",", Joint::Comma),
    (";", Joint::Comma),
    ("，", Joint::Comma),
    ("；", Joint::Comma),
    ("、", Joint::Comma),
    ("•", Joint::Word),
    ("plus", Joint::Word),
    ("and", Joint::Word),
];
pub(super) const CHOICE: Joints =
    &[("or", Joint::Word), ("/", Joint::Word), ("|", Joint::Word), (",", Joint::Comma)];

/// In brackets, an `or` is no part of a name that nobody lists.
pub(super) const SURE_CHOICE: Joints =
    &[("or", Joint::Plus), ("/", Joint::Plus), ("|", Joint::Plus), (",", Joint::Comma)];

/// Whether it is all in quotes, or all in brackets.
pub(super) fn is_wrapped(cell: &Cell) -> bool {
    is_between(cell, cell.quote(), cell.quote()) || is_bracketed(cell)
}

pub(super) fn is_bracketed(cell: &Cell) -> bool {
    is_between(cell, "(", ")") || is_between(cell, "[", "]")
}

fn is_between(cell: &Cell, open: &str, close: &str) -> bool {
    cell.text.strip_prefix(open).is_some_and(|it| it.ends_with(close))
}

/// The bytes between the joints that stand outside quotes and brackets, each after its joint.
pub(super) fn cut(cell: &Cell, joints: Joints) -> Vec<(Joint, Range<usize>)> {
    let text = &*cell.text;
    let count = |byte: u8| text.bytes().filter(|it| *it == byte).count();
    // A lone quote or bracket is part of a name, as in `6" pipe`.
    let pair = 2 * cell.quote().len();
    let (has_quotes, has_brackets) =
        (count(b'"') % pair == 0, count(b'(') + count(b'[') == count(b')') + count(b']'));
    let (mut cuts, mut before, mut start) = (Vec::new(), Joint::Start, 0);
    let (mut quotes, mut depth, mut after_blank) = (0, 0usize, false);
    for (at, c) in text.char_indices() {
        let rest = &text[at..];
        let is_joint = |(word, _): &&(&str, Joint)| match word.starts_with(char::is_alphabetic) {
            true => {
                after_blank
                    && rest.split_at_checked(word.len()).is_some_and(|(it, after)| {
                        it.eq_ignore_ascii_case(word) && after.starts_with(is_blank)
                    })
            }
            false => {
                rest.starts_with(word) && !(c == ',' && is_in_number(&text[start..at], &rest[1..]))
            }
        };
        let is_outside = quotes % pair == 0;
        let joint = match c {
            '"' if has_quotes => {
                quotes += 1;
                None
            }
            _ if BRACKETS.contains(&c) && has_brackets && is_outside => {
                depth = if c == '(' || c == '[' { depth + 1 } else { depth.saturating_sub(1) };
                None
            }
            _ if !is_outside || depth > 0 || cuts.len() > limits::SLOTS => None,
            _ if LINE_BREAKS.contains(&c) && joints == SUM => Some((c.len_utf8(), Joint::Line)),
            _ if c == '_' || c == ' ' || c.is_ascii_digit() => None,
            _ if c.is_alphabetic() && !after_blank => None,
            _ => joints.iter().find(is_joint).map(|&(word, joint)| (word.len(), joint)),
        };
        if let Some((length, joint)) = joint {
            cuts.push((before, start..at));
            (before, start) = (joint, at + length);
        }
        after_blank = is_blank(c);
    }
    cuts.push((before, start..text.len()));
    cuts
}

/// Whether a cell joins its pieces in two ways, as `a + b; c + d` does, and so may hold two lists.
/// A last `and` or `&` goes with any way.
pub(super) fn has_two_levels(cell: &Cell, pieces: &[(Joint, Cell)]) -> bool {
    let origin = cell.span.bytes().start;
    let spans = pieces.iter().filter(|it| !it.1.is_empty()).map(|it| it.1.span.bytes());
    let way = |(one, next): (Range<usize>, Range<usize>)| {
        let between = cell.text.get(one.end - origin..next.start - origin).unwrap_or_default();
        let signs = [['+', '＋'], [';', '；'], [',', '，']];
        let sign = signs.into_iter().position(|sign| between.contains(sign));
        let lines = || between.replace("\r\n", "\n").matches(LINE_BREAKS).count();
        (sign, if sign.is_some() { 0 } else { lines() })
    };
    let mut ways: Vec<_> = spans.clone().zip(spans.skip(1)).map(way).collect();
    ways.pop_if(|last| *last == (None, 0));
    ways.iter().any(|way| *way != ways[0])
}

/// Whether a comma is that of `1,200 egg` or `milk x0,5`, and not that of `wheat x3,2 egg`.
fn is_in_number(before: &str, after: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let stem = before.trim_end_matches(|c: char| is_digit(c) || c == '.' || c == ',');
    let opens_term = !stem.trim_start().trim_start_matches('x').contains(char::is_alphabetic)
        || stem.ends_with(" or ");
    let next = after.trim_start_matches(is_digit).trim_start();
    let ends_term = !next.starts_with(char::is_alphabetic)
        || next.starts_with("and ")
        || next.starts_with("or ");
    after.starts_with(is_digit) && (opens_term || before.ends_with(is_digit) && ends_term)
}
