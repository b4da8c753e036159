//! The model that statements are added to, and the names that it has so far.

use multiagent_kernel::{Quantity, limits};
use multiagent_model::{
    Error, Kind, Span, Word,
    schema::{Expansion, Family, TooLarge},
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    assembly::Assembly,
    econ::expand::{Frame, Naming, SchemaProblem, Walk},
};

#[derive(Default)]
pub(super) struct Known {
    pub(super) accounts: FxHashSet<String>,
    pub(super) invariants: FxHashSet<String>,
    /// The position of each player.
    pub(super) players: FxHashMap<String, usize>,
    /// The weights and the goods in all outcomes so far.
    pub(super) outcomes: usize,
    /// The members of all sets so far.
    pub(super) members: usize,
    /// Whether other files may still declare names.
    pub(super) open: bool,
    /// The goods, guards, terms and accounts of roles that have been counted.
    parts: usize,
}

pub(super) struct Target<'t> {
    pub(super) assembly: &'t mut Assembly,
    pub(super) known: &'t mut Known,
}

/// What a statement declares, under what name, and where.
pub(super) type Label<'l> = (Family, &'l str, Span);

impl<'t> Target<'t> {
    pub(super) fn new(assembly: &'t mut Assembly, known: &'t mut Known) -> Self {
        Self { assembly, known }
    }

    pub(super) fn has(&self, kind: Kind, name: &str) -> bool {
        match kind {
            Kind::Asset => self.assembly.asset(name).is_some(),
            Kind::Account => self.known.accounts.contains(name),
            _ => self.known.invariants.contains(name),
        }
    }

    /// The name of something that must be declared.
    pub(super) fn refer(
        &mut self,
        kind: Kind,
        naming: &Naming,
        frame: &mut Frame,
    ) -> Result<String, Error> {
        let name = frame.name(naming)?;
        if self.has(kind, &name) {
            return Ok(name);
        }
        if self.known.open && kind != Kind::Invariant {
            self.assembly.draft.mark(Word::Name(kind, &name), naming.span);
            return Ok(name);
        }
        let assets = self.assembly.draft.document.assets.iter().map(|it| &it.name);
        let (kind, declared): (_, Vec<_>) = match kind {
            Kind::Asset => ("asset", assets.collect()),
            Kind::Account => ("account", self.known.accounts.iter().collect()),
            _ => ("invariant", self.known.invariants.iter().collect()),
        };
        // Another member of the family is a slip of one digit away, and is not what was meant.
        let opening = format!("{}(", naming.base);
        let sibling = declared.iter().any(|it| it.starts_with(&opening)) && !naming.args.is_empty();
        let numbered = sibling && name[opening.len()..].contains(|c: char| c.is_ascii_digit());
        let declared = declared.into_iter().filter(|_| !numbered).map(String::as_str);
        Err(frame.error(SchemaProblem::unknown(kind, &name, declared), naming.span))
    }

    /// Counts the instances of a statement, and refuses too many.
    pub(super) fn admit<'w>(
        &self,
        label: Label,
        walk: &Walk<'w>,
        frame: &mut Frame<'w>,
    ) -> Result<usize, Error> {
        let room = label.0.room(&self.assembly.draft.document);
        if walk.is_single() && room > 0 {
            return Ok(1);
        }
        let count = frame.world.counting(|| walk.count(frame, room))?;
        self.admit_count(label, count, frame)
    }

    pub(super) fn admit_count(
        &self,
        (family, name, span): Label,
        count: Option<Quantity>,
        frame: &mut Frame,
    ) -> Result<usize, Error> {
        let room = family.room(&self.assembly.draft.document);
        let admitted = match count {
            Some(count) => family.admit(name, count, room),
            None => Err(TooLarge { family, name: name.to_owned(), count: None, room }),
        };
        admitted.map_err(|problem| frame.refuse_whole(problem, span))
    }

    /// Counts the parts of the instances of a statement, and refuses too many. There are `copies`
    /// of it in all, from `rows` turns of its walk.
    pub(super) fn admit_parts<'w>(
        &mut self,
        (walk, rows, copies): (&Walk<'w>, usize, usize),
        lists: &[&Walk<'w>],
        span: Span,
        frame: &mut Frame<'w>,
    ) -> Result<(), Error> {
        let refuse = |frame: &mut Frame, what, limit| {
            frame.refuse_whole(SchemaProblem::TooMany { what, limit }, span)
        };
        let too_many =
            |frame: &mut Frame| refuse(frame, "goods, guards and terms", limits::MENTIONS);
        let single = lists.iter().filter(|list| list.is_single()).count();
        let (parts, times) = (&mut self.known.parts, copies.div_ceil(rows.max(1)));
        *parts += single * copies;
        let mut count = |frame: &mut Frame<'w>| {
            for list in lists.iter().filter(|list| !list.is_single()) {
                let length = list.count(frame, limits::SLOTS)?.and_then(|it| it.try_into().ok());
                let length = length.filter(|&length: &usize| length <= limits::SLOTS);
                *parts += times
                    * length.ok_or_else(|| refuse(frame, "parts in one sum", limits::SLOTS))?;
                if *parts > limits::MENTIONS {
                    return Err(too_many(frame));
                }
            }
            Ok(())
        };
        if single < lists.len() {
            frame.world.counting(|| walk.run(frame, &mut count))?;
        }
        if self.known.parts > limits::MENTIONS { Err(too_many(frame)) } else { Ok(()) }
    }

    /// Notes how far a schema expanded.
    pub(super) fn record(&mut self, (family, name, span): Label, count: usize) {
        let expansion = Expansion { family, name: name.to_owned(), span: Some(span), count };
        self.assembly.draft.expansions.push(expansion);
    }
}
