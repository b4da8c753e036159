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

mod joints;
mod notation;

use joints::{BRACKETS, CHOICE, Joint, Joints, SUM, SURE_CHOICE, cut, is_bracketed, is_wrapped};
use multiagent_kernel::limits;
use multiagent_model::{Error, Side};
use notation::{counted, listed};

use super::{
    amounts,
    cells::{Cell, is_blank},
    names::Names,
    problem::TableProblem,
    reshape::Part,
    sheet::Sheet,
    term::{More, Term},
};

pub(super) struct Grammar<'g, 'a> {
    pub(super) sheet: &'g Sheet<'a>,
    pub(super) names: &'g Names<'a>,
    /// Whether some cell of the table is a list with `+` or the like, which `|` then is not.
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
            && listed(only, self.names).is_none()
        {
            let inner = only.part(1..only.text.len() - 1);
            if !inner.text.contains(BRACKETS) && self.choice(&inner, true)?.is_none() {
                pieces =
                    Some(self.pieces(&inner, SUM)?).filter(|it| it.len() > 1).unwrap_or(pieces);
            }
        }
        let has_equals = |piece: &Cell| piece.text.contains('=');
        if let [others @ .., (_, last)] = &pieces[..]
            && !others.is_empty()
            && has_equals(last)
            && !others.iter().any(|(_, piece)| has_equals(piece))
            && listed(last, self.names).is_some_and(|(count, _)| count.is_some())
        {
            return Err(self.sheet.refuse(TableProblem::CountOrYield, last.span));
        } else if pieces.len() > 2 && joints::has_two_levels(cell, &pieces) {
            return Err(self.sheet.refuse(TableProblem::TwoLists, cell.span));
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
                && terms.last().is_some_and(|it| !it.is_counted() && !it.item.is_number());
            if follows_name && piece.is_number() {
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
            let name =
                (first + 1..end).rfind(|&last| listed(&run(first, last), self.names).is_some());
            let mut last = name.unwrap_or(first);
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
        let (count, rest) = counted(piece, self.names);
        piece.is_empty()
            || next.opens_with_digit() && next.text.contains(char::is_alphabetic)
            || is_wrapped(&rest)
            || count.is_some_and(|count| count.span > rest.span)
            || self.names.is_known(&rest.text)
            || rest.text.rsplit_once(" or ").is_some_and(|(_, last)| self.names.is_known(last))
    }

    fn term(&self, piece: &Cell<'a>, side: Side) -> Result<Term<'a>, Error> {
        if side == Side::Produce
            && let Some((chance, rest)) = notation::chance(piece, self.names)
        {
            let mut term = self.goods(&rest, true)?;
            term.more().chances.push(amounts::share(self.sheet, &chance, false)?);
            return Ok(term);
        }
        let Some(choice) = self.choice(piece, false)? else { return self.goods(piece, true) };
        // In `3 wheat or rye`, the 3 may be of both.
        let is_shared =
            choice[0].amount.as_ref().is_some_and(|it| it.text != "1") && !choice[1].is_counted();
        let may_be_list = piece.text.contains('/') && choice.iter().any(Term::is_counted);
        if is_shared || may_be_list {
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
        let pieces =
            self.pieces(cell, if is_bracketed && has_or { SURE_CHOICE } else { CHOICE })?;
        let pieces: Vec<_> =
            pieces.into_iter().map(|it| it.1).filter(|it| !it.is_empty()).collect();
        let is_known = |piece: &Cell<'a>| self.names.is_known(&counted(piece, self.names).1.text);
        if pieces.len() < 2 || !has_or && !pieces.iter().all(is_known) {
            return Ok(None);
        }
        pieces.iter().map(|piece| self.goods(piece, false)).collect::<Result<_, _>>().map(Some)
    }

    fn goods(&self, piece: &Cell<'a>, may_choose: bool) -> Result<Term<'a>, Error> {
        let (count, rest) = counted(piece, self.names);
        if rest.is_empty() || rest.is_number() && !self.names.is_listed(&rest.text) {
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
}
