//! The ways to write a count or a chance beside a name.

use std::sync::LazyLock;

use multiagent_kernel::limits;
use regex::Regex;

use super::joints::is_wrapped;
use crate::table::{cells::Cell, names::Names};

/// The count of some goods, if they have one, and the rest.
pub(super) type Counted<'a> = (Option<Cell<'a>>, Cell<'a>);

/// What a notation needs before it is believed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Proof {
    /// No name is written so.
    None,
    /// A known name, here or in another count of this kind.
    Habit,
    KnownName,
}

/// A way to write a number `N` beside the rest `R`. `X` is a times sign other than the letter.
struct Notation(Regex, Proof);

fn notations<const N: usize>(number: &str, forms: [(&str, Proof); N]) -> [Notation; N] {
    forms.map(|(form, proof)| {
        let form = form.replace('X', "[×*∗✕✖⨯]").replace('R', "(?<rest>.+?)");
        let form = format!("(?s)^{}$", form.replace('N', &format!("(?<number>{number})")));
        Notation(Regex::new(&form.replace('x', "[xXхХ]")).expect("the forms are fixed"), proof)
    })
}

static COUNTS: LazyLock<[Notation; 10]> = LazyLock::new(|| {
    let number = r"-?[.,]?[0-9]+(?:[.,'’\u00a0\u202f\u2009][0-9]+)*(?: ?[-–] ?[0-9]+)?";
    let forms = [
        (r"N\s*(?:X\s*|x\s+)R", Proof::None),
        (r"(?:x|X\s*)?N\s+R", Proof::None),
        (r"R(?:\s+x|\s*(?:X|=))\s*N", Proof::None),
        (r"R\s*[(\[{（]\s*(?:x|X)\s*N\s*[)\]}）]", Proof::None),
        (r"R\s*[(\[{（]\s*N\s*(?:x|X)?\s*[)\]}）]", Proof::Habit),
        (r"R\s*:\s*N", Proof::Habit),
        (r"R\s+(?:[-–—]\s+)?N\s*(?:x|X)?", Proof::KnownName),
        (r"[(\[](?:x|X)?N(?:x|X)?[)\]]\s*R", Proof::KnownName),
        (r"N\s+[-–—]\s+R", Proof::KnownName),
        (r"Nx?R", Proof::KnownName),
    ];
    notations(number, forms)
});

static CHANCES: LazyLock<[Notation; 3]> = LazyLock::new(|| {
    let forms = [
        (r"N\s*(?:chance\s+)?(?:of\s+)?R", Proof::None),
        (r"R\s*[(\[]N(?: chance)?[)\]]", Proof::KnownName),
        (r"R(?:\s*@\s*|\s+)N(?: chance)?", Proof::KnownName),
    ];
    notations(r"[0-9]*[.,]?[0-9]+\s?%", forms)
});

impl Notation {
    /// The number and the rest.
    fn split<'a>(&self, cell: &Cell<'a>) -> Option<(Cell<'a>, Cell<'a>)> {
        let found = self.0.captures(&cell.text)?;
        Some((cell.part(found.name("number")?.range()), cell.part(found.name("rest")?.range())))
    }
}

/// The chance of some goods, and the rest.
pub(super) fn chance<'a>(piece: &Cell<'a>, names: &Names) -> Option<(Cell<'a>, Cell<'a>)> {
    if !piece.text.contains('%') || listed(piece, names).is_some() {
        return None;
    }
    CHANCES.iter().find_map(|notation| {
        let (chance, rest) = notation.split(piece)?;
        let is_believed =
            notation.1 == Proof::None || names.is_known(&counted(&rest, names).1.text);
        is_believed.then_some((chance, rest))
    })
}

/// The reading that gives a listed name, or else the first that is believed.
pub(super) fn counted<'a>(piece: &Cell<'a>, names: &Names) -> Counted<'a> {
    let plain = plainly_counted(piece).filter(|_| !names.any_opens_with_digit);
    let believed = || {
        let (count, rest, _) = readings(piece, names).find(|(_, rest, proof)| {
            *proof == Proof::None
                || is_wrapped(rest)
                || names.is_known(&rest.text)
                || *proof == Proof::Habit && names.has_counts_after.get()
        })?;
        Some((Some(count), rest))
    };
    plain.or_else(|| listed(piece, names)).or_else(believed).unwrap_or((None, piece.clone()))
}

/// The reading that gives a listed name, if any does.
pub(super) fn listed<'a>(piece: &Cell<'a>, names: &Names) -> Option<Counted<'a>> {
    if piece.text.len() > 2 * limits::NAME_BYTES {
        return None;
    } else if names.is_listed(&piece.text) {
        return Some((None, piece.clone()));
    }
    let (count, rest) = leading_count(piece);
    if count.is_some() && names.is_listed(&rest.text) {
        return Some((count, rest));
    } else if plainly_counted(piece).is_some() {
        return None;
    }
    let (count, rest, proof) = readings(piece, names).find(|it| names.is_listed(&it.1.text))?;
    names.has_counts_after.update(|it| it || proof == Proof::Habit);
    Some((Some(count), rest))
}

/// Each way to read a count and a rest. Beside a listed `potion (2)`, `potion (3)` is a name.
fn readings<'a>(
    piece: &Cell<'a>,
    names: &Names,
) -> impl Iterator<Item = (Cell<'a>, Cell<'a>, Proof)> {
    COUNTS.iter().filter_map(|notation| {
        let (count, rest) = notation.split(piece)?;
        let is_name = notation.1 != Proof::None && names.is_numbered(&rest.text);
        (!is_name).then_some((count, rest, notation.1))
    })
}

/// The digits before the first space, if that is how a piece opens, and the rest.
fn leading_count<'a>(piece: &Cell<'a>) -> Counted<'a> {
    let digits = piece.text.bytes().take_while(u8::is_ascii_digit).count();
    match piece.text[digits..].starts_with(' ') {
        true => (Some(piece.part(0..digits)), piece.part(digits..piece.text.len())),
        false => (None, piece.clone()),
    }
}

/// `3 wheat` or `ore_2`, which most terms are like, and no other notation fits.
fn plainly_counted<'a>(piece: &Cell<'a>) -> Option<Counted<'a>> {
    let (count, rest) = leading_count(piece);
    let opens_plainly = |word: &str| {
        let word = word.trim_start_matches(['x', 'X']);
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let is_plain = rest.text.split(' ').all(opens_plainly);
    is_plain.then_some((count, rest))
}
