//! The grammar of a cell that lists goods.
//!
//! ```text
//! sum    = term { joint term }            joint = + , ; & | and, or a line break
//! term   = choice | chance goods | goods chance | goods
//! choice = goods or goods { or goods }    or    = or /
//! goods  = what | count what | what count
//! what   = name | "name" | ( choice )
//! ```
//!
//! A name may hold any of these signs. So a reading that gives a listed name comes first, and a
//! notation that names also use, such as `and` or `(2)`, counts only beside a name that is known.

use std::{ops::Range, sync::LazyLock};

use multiagent_kernel::limits;
use multiagent_model::{Error, Side, Span};
use regex::Regex;

use super::{
    amounts::{self, Count, Share},
    cells::{Cell, LINE_BREAKS, is_blank},
    names::Names,
    problem::TableProblem,
    reshape::Part,
    sheet::Sheet,
};

/// So many of an item, of a set, or of draws from a loot table.
pub(super) struct Term<'a> {
    pub(super) amount: Option<Cell<'a>>,
    /// For a choice, its whole text.
    pub(super) item: Cell<'a>,
    /// The item with its quotes, if it has any.
    pub(super) written: Span,
    /// Whether a mended copy can change its amount.
    pub(super) has_place: bool,
    /// Most terms have none of this.
    pub(super) more: Option<Box<More<'a>>>,
}

#[derive(Default)]
pub(super) struct More<'a> {
    /// The alternatives, if it is a choice.
    pub(super) choice: Vec<Term<'a>>,
    /// It comes only if each of these does.
    pub(super) chances: Vec<Share<'a>>,
    /// The least and the most, if it has no one amount.
    pub(super) range: Option<(u64, u64)>,
}

impl<'a> Term<'a> {
    fn one(item: Cell<'a>, written: Span) -> Self {
        // A count before a name that is a number could not be told from the name.
        let has_place = !amounts::is_number(&item);
        Self { amount: None, item, written, has_place, more: None }
    }

    fn more(&mut self) -> &mut More<'a> {
        self.more.get_or_insert_default()
    }

    fn count(&mut self, count: Count<'a>) {
        self.has_place = true;
        match count {
            Count::Amount(amount) => self.amount = Some(amount),
            Count::Range(least, most) => self.more().range = Some((least, most)),
        }
    }

    /// Its amount, and where that is written. An implied 1 is written as the item.
    pub(super) fn amount(&self) -> (&str, Span) {
        self.amount.as_ref().map_or(("1", self.written), |it| (&it.text, it.span))
    }

    fn is_counted(&self) -> bool {
        self.amount.is_some() || self.range().is_some()
    }

    pub(super) fn is_quoted(&self) -> bool {
        self.written != self.item.span
    }

    pub(super) fn choice(&self) -> &[Self] {
        self.more.as_ref().map_or(&[], |more| &more.choice)
    }

    pub(super) fn chances(&self) -> &[Share<'a>] {
        self.more.as_ref().map_or(&[], |more| &more.chances)
    }

    pub(super) fn range(&self) -> Option<(u64, u64)> {
        self.more.as_ref()?.range
    }

    /// The terms that name an item: its alternatives, or else itself.
    pub(super) fn leaves(&self) -> &[Self] {
        if self.choice().is_empty() { std::slice::from_ref(self) } else { self.choice() }
    }

    /// Visits the name of each item in it.
    pub(super) fn each_name(&mut self, visit: &mut impl FnMut(&mut Cell<'a>)) {
        match self.more.as_mut().filter(|more| !more.choice.is_empty()) {
            Some(more) => more.choice.iter_mut().for_each(|term| visit(&mut term.item)),
            None => visit(&mut self.item),
        }
    }

    pub(super) fn amounts(&mut self) -> impl Iterator<Item = &mut Cell<'a>> {
        let more = self.more.iter_mut().flat_map(|more| {
            let More { choice, chances, .. } = &mut **more;
            let counts = choice.iter_mut().filter_map(|term| term.amount.as_mut());
            counts.chain(chances.iter_mut().map(|chance| &mut chance.number))
        });
        self.amount.iter_mut().chain(more)
    }
}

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

/// What stands before a piece of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Joint {
    Start,
    Plus,
    Comma,
    Line,
    /// It may also stand for `or`.
    Bar,
    /// A word or a slash, which a name that nobody lists may have in it too.
    Word,
}

const BRACKETS: [char; 4] = ['(', ')', '[', ']'];

type Joints = &'static [(&'static str, Joint)];

const SUM: Joints = &[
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
const CHOICE: Joints =
    &[("or", Joint::Word), ("/", Joint::Word), ("|", Joint::Word), (",", Joint::Comma)];

pub(super) struct Grammar<'g, 'a> {
    pub(super) sheet: &'g Sheet<'a>,
    pub(super) names: &'g Names<'a>,
    /// Whether some cell of the table is a list with `+` or the like, which `|` and `/` then are not.
    pub(super) has_lists: &'g dyn Fn() -> bool,
}

impl<'a> Grammar<'_, 'a> {
    /// The terms of a cell, with the count and the chance that stand beside it.
    pub(super) fn part(&self, part: &Part<'a>) -> Result<Vec<Term<'a>>, Error> {
        let mut terms = self.sum(&part.goods, part.side)?;
        if let Some(cell) = &part.count {
            let count = amounts::count(self.sheet, cell)?;
            match &mut terms[..] {
                [] => {}
                [term] if !term.is_counted() => term.count(count),
                _ if cell.text == "1" => {}
                _ => return Err(self.sheet.refuse(TableProblem::CountedTwice, cell.span)),
            }
        }
        let chance = part
            .chance
            .as_ref()
            .map(|(cell, in_percent)| amounts::share(self.sheet, cell, *in_percent));
        let chance = chance.transpose()?;
        for term in &mut terms {
            term.has_place &= part.has_place;
            chance.iter().for_each(|chance| term.more().chances.push(chance.clone()));
            let is_output = part.side == Side::Produce;
            if is_output && !term.choice().is_empty() {
                return Err(self.sheet.refuse(TableProblem::ChoiceOfOutputs, term.written));
            } else if !is_output
                && term.leaves().iter().chain([&*term]).any(|it| it.range().is_some())
            {
                return Err(self.sheet.refuse(TableProblem::RangeOfInputs, term.written));
            }
        }
        Ok(terms)
    }

    fn sum(&self, cell: &Cell<'a>, side: Side) -> Result<Vec<Term<'a>>, Error> {
        if cell.text.eq_ignore_ascii_case("nothing")
            || cell.is_empty()
            || cell.is_nothing() && !self.names.is_listed(&cell.text)
        {
            return Ok(Vec::new());
        }
        let mut pieces = self.pieces(cell, SUM)?;
        // A whole list may stand in brackets.
        if let [(_, only)] = &pieces[..]
            && is_bracketed(only)
            && self.listed(only).is_none()
        {
            let inner = only.part(1..only.text.len() - 1);
            if !inner.text.contains(BRACKETS) && self.choice(&inner, true)?.is_none() {
                pieces =
                    Some(self.pieces(&inner, SUM)?).filter(|it| it.len() > 1).unwrap_or(pieces);
            }
        }
        let mut terms: Vec<Term> = Vec::with_capacity(pieces.len());
        for (at, (joint, piece)) in pieces.iter().enumerate() {
            let next = pieces.get(at + 1).map_or(Joint::Start, |(joint, _)| *joint);
            // A list may end in a comma, and have `, and` or `+` before a line break.
            if piece.is_empty()
                && [*joint, next].iter().any(|it| !matches!(it, Joint::Start | Joint::Plus))
            {
                continue;
            }
            let follows_name = *joint == Joint::Comma
                && terms.last().is_some_and(|it| !it.is_counted() && !amounts::is_number(&it.item));
            if follows_name && amounts::is_number(piece) {
                return Err(self.sheet.refuse(TableProblem::NoItem, piece.span));
            } else if *joint == Joint::Bar && (self.has_lists)() {
                return Err(self.sheet.refuse(TableProblem::LooseChoice, piece.span));
            }
            let term = self.term(piece, side)?;
            // `a, b or c` may have three alternatives, and `a + b or c + d` two.
            let is_bare =
                !term.choice().is_empty() && !piece.text.ends_with(BRACKETS) && !term.is_counted();
            if is_bare && (follows_name || !terms.is_empty() && next != Joint::Start) {
                return Err(self.sheet.refuse(TableProblem::LooseChoice, piece.span));
            }
            terms.push(term);
        }
        Ok(terms)
    }

    /// The pieces of a cell between its joints. Those that spell one name together stay one.
    fn pieces(&self, cell: &Cell<'a>, joints: Joints) -> Result<Vec<(Joint, Cell<'a>)>, Error> {
        let cuts = cut(cell, joints);
        if cuts.len() > limits::SLOTS {
            return Err(self.sheet.refuse(TableProblem::LongSum, cell.span));
        }
        let has_lines = cuts.iter().any(|(joint, _)| *joint == Joint::Line);
        let run = |first: usize, last: usize| {
            let piece = cell.part(cuts[first].1.start..cuts[last].1.end);
            let bullet =
                ["- ", "* ", "•"].into_iter().find(|it| has_lines && piece.text.starts_with(it));
            bullet.map_or(piece.clone(), |bullet| piece.part(bullet.len()..piece.text.len()))
        };
        let (mut pieces, mut first) = (Vec::with_capacity(cuts.len()), 0);
        while first < cuts.len() {
            let end = cuts.len().min(first + self.names.parts);
            let listed = (first + 1..end).rfind(|&last| self.listed(&run(first, last)).is_some());
            let mut last = listed.unwrap_or(first);
            while cuts.get(last + 1).is_some_and(|(joint, _)| *joint == Joint::Word)
                && run(first, last).text.len() <= limits::NAME_BYTES
                && !self.ends_a_term(&run(first, last), &run(last + 1, last + 1))
            {
                last += 1;
            }
            pieces.push((cuts[first].0, run(first, last)));
            first = last + 1;
        }
        Ok(pieces)
    }

    /// Whether a word between two pieces parts them: not in `mac and cheese`, if `mac` is no item.
    fn ends_a_term(&self, piece: &Cell<'a>, next: &Cell<'a>) -> bool {
        let (count, rest) = self.counted(piece);
        piece.is_empty()
            || next.opens_with_digit() && next.text.contains(char::is_alphabetic)
            || is_wrapped(&rest)
            || count.is_some_and(|count| count.span > rest.span)
            || self.names.is_known(&rest.text)
            || rest.text.rsplit_once(" or ").is_some_and(|(_, last)| self.names.is_known(last))
    }

    fn term(&self, piece: &Cell<'a>, side: Side) -> Result<Term<'a>, Error> {
        let has_chance = side == Side::Produce && piece.text.contains('%');
        if has_chance && self.listed(piece).is_none() {
            for notation in CHANCES.iter() {
                let Some((chance, rest)) = notation.split(piece) else { continue };
                if notation.1 == Proof::None || self.names.is_known(&self.counted(&rest).1.text) {
                    let mut term = self.goods(&rest, true)?;
                    term.more().chances.push(amounts::share(self.sheet, &chance, false)?);
                    return Ok(term);
                }
            }
        }
        let Some(choice) = self.choice(piece, false)? else { return self.goods(piece, true) };
        // In `3 wheat or rye`, the 3 may be of both.
        let is_shared =
            choice[0].amount.as_ref().is_some_and(|it| it.text != "1") && !choice[1].is_counted();
        let may_be_list = piece.text.contains('/') && choice.iter().any(Term::is_counted);
        if is_shared || may_be_list && !(self.has_lists)() {
            return Err(self.sheet.refuse(TableProblem::LooseChoice, piece.span));
        }
        let more = Some(Box::new(More { choice, ..More::default() }));
        Ok(Term { has_place: false, more, ..Term::one(piece.clone(), piece.span) })
    }

    /// The alternatives in a text, if it has several.
    fn choice(&self, cell: &Cell<'a>, is_bracketed: bool) -> Result<Option<Vec<Term<'a>>>, Error> {
        let is_or = |word: &str| word.eq_ignore_ascii_case("or");
        let has_or = cell.text.split(is_blank).any(is_or);
        if !has_or && !cell.text.contains(['/', '|']) {
            return Ok(None);
        }
        let pieces = if is_bracketed && has_or && self.names.parts == 1 {
            cut(cell, CHOICE).into_iter().map(|(joint, bytes)| (joint, cell.part(bytes))).collect()
        } else {
            self.pieces(cell, CHOICE)?
        };
        let pieces: Vec<_> =
            pieces.into_iter().map(|it| it.1).filter(|it| !it.is_empty()).collect();
        let is_known = |piece: &Cell<'a>| self.names.is_known(&self.counted(piece).1.text);
        if pieces.len() < 2 || !has_or && !pieces.iter().all(is_known) {
            return Ok(None);
        }
        pieces.iter().map(|piece| self.goods(piece, false)).collect::<Result<_, _>>().map(Some)
    }

    fn goods(&self, piece: &Cell<'a>, may_choose: bool) -> Result<Term<'a>, Error> {
        let (count, rest) = self.counted(piece);
        if rest.is_empty() || amounts::is_number(&rest) && !self.names.is_listed(&rest.text) {
            return Err(self.sheet.refuse(TableProblem::NoItem, piece.span));
        }
        let quote = rest.quote();
        let inner = |width: usize| rest.part(width..rest.text.len() - width);
        let mut term = Term::one(rest.clone(), rest.span);
        if is_wrapped(&rest) && rest.text.starts_with(quote) {
            term.item = inner(quote.len());
        } else if is_wrapped(&rest) && may_choose && !self.names.is_listed(&rest.text) {
            self.choice(&inner(1), true)?.into_iter().for_each(|it| term.more().choice = it);
        }
        term.item = term.item.into_name(self.sheet)?;
        if let Some(count) = count {
            term.count(amounts::count(self.sheet, &count)?);
        }
        Ok(term)
    }

    /// Parts goods into their count, if they have one, and the rest.
    fn counted(&self, piece: &Cell<'a>) -> (Option<Cell<'a>>, Cell<'a>) {
        if let Some(plain) = plainly_counted(piece).filter(|_| !self.names.any_opens_with_digit) {
            return plain;
        } else if let Some(listed) = self.listed(piece) {
            return listed;
        }
        let names = self.names;
        let believed = COUNTS.iter().find_map(|notation| {
            let (count, rest) = notation.split(piece)?;
            let is_known = || is_wrapped(&rest) || names.is_known(&rest.text);
            match notation.1 {
                Proof::None => true,
                _ if names.is_numbered(&rest.text) => false,
                Proof::Habit => is_known() || names.has_counts_after.get(),
                Proof::KnownName => is_known(),
            }
            .then_some((Some(count), rest))
        });
        believed.unwrap_or((None, piece.clone()))
    }

    /// The count and the name, if some reading gives a listed name.
    fn listed(&self, piece: &Cell<'a>) -> Option<(Option<Cell<'a>>, Cell<'a>)> {
        let names = self.names;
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
        COUNTS.iter().find_map(|notation| {
            let (count, rest) = notation.split(piece)?;
            let is_sure = notation.1 == Proof::None || !names.is_numbered(&rest.text);
            let is_listed = is_sure && names.is_listed(&rest.text);
            names.has_counts_after.update(|it| it || is_listed && notation.1 == Proof::Habit);
            is_listed.then_some((Some(count), rest))
        })
    }
}

/// The digits before the first space, if that is how a piece opens, and the rest.
fn leading_count<'a>(piece: &Cell<'a>) -> (Option<Cell<'a>>, Cell<'a>) {
    let digits = piece.text.bytes().take_while(u8::is_ascii_digit).count();
    match piece.text[digits..].starts_with(' ') {
        true => (Some(piece.part(0..digits)), piece.part(digits..piece.text.len())),
        false => (None, piece.clone()),
    }
}

/// `3 wheat` or `ore_2`, which most terms are like, and no other notation fits.
fn plainly_counted<'a>(piece: &Cell<'a>) -> Option<(Option<Cell<'a>>, Cell<'a>)> {
    let (count, rest) = leading_count(piece);
    let opens_plainly = |word: &str| {
        let word = word.trim_start_matches(['x', 'X']);
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let is_plain = rest.text.split(' ').all(opens_plainly);
    is_plain.then_some((count, rest))
}

/// Whether it is all in quotes, or all in brackets.
fn is_wrapped(cell: &Cell) -> bool {
    is_between(cell, cell.quote(), cell.quote()) || is_bracketed(cell)
}

fn is_bracketed(cell: &Cell) -> bool {
    is_between(cell, "(", ")") || is_between(cell, "[", "]")
}

fn is_between(cell: &Cell, open: &str, close: &str) -> bool {
    cell.text.strip_prefix(open).is_some_and(|it| it.ends_with(close))
}

/// The bytes between the joints that stand outside quotes and brackets, each after its joint.
fn cut(cell: &Cell, joints: Joints) -> Vec<(Joint, Range<usize>)> {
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
            _ if c.is_alphanumeric() && !after_blank => None,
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
