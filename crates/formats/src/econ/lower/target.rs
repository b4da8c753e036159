//! The model that statements are added to, and the names that it has so far.

use multiagent_evidence::document::{TIME, TIME_DECIMALS};
use multiagent_kernel::{Quantity, limits};
use multiagent_model::{
    Error, Kind, Span, Word,
    schema::{Expansion, Family, TooLarge},
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    assembly::Assembly,
    econ::{
        expand::{Frame, Holdings, Naming, SchemaProblem, Walk},
        syntax::Group,
    },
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
    /// What `time` is in the statements in hand, unless an asset has that name.
    pub(super) time: Time,
    /// The positions of the `every` rates that have no name yet.
    pub(super) unnamed: Vec<usize>,
    /// The goods, guards, terms and accounts of roles that have been counted.
    parts: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Time {
    /// Any other name that is not declared.
    #[default]
    Unknown,
    /// The clock's, which a rate may not name.
    Refused,
    /// The clock's, which a goal, a cost or an end may read.
    Read,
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

    /// Whether a name stands for the time on the clock.
    pub(super) fn is_clock(&self, asset: &str) -> bool {
        asset == TIME && !self.has(Kind::Asset, asset)
    }

    pub(super) fn decimals(&self, asset: &str) -> u32 {
        if self.is_clock(asset) { TIME_DECIMALS } else { self.assembly.decimals(asset) }
    }

    /// Works with what the formulas of a rate with these roles may read.
    pub(super) fn holdings<T>(&self, roles: &[Group], work: impl FnOnce(&Holdings) -> T) -> T {
        let is_party = |name: &str| {
            self.known.open
                || self.has(Kind::Account, name)
                || roles.iter().any(|it| it.name.text == name)
        };
        let decimals = |name: &str| self.assembly.asset(name).map(|asset| asset.decimals);
        work(&Holdings {
            document: &self.assembly.draft.document,
            decimals: &decimals,
            is_party: &is_party,
        })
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
        match self.known.time {
            _ if kind != Kind::Asset || name != TIME => {}
            Time::Unknown => {}
            Time::Refused => return Err(frame.error(SchemaProblem::ReadsTime, naming.span)),
            Time::Read => return Ok(name),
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

    /// Counts the parts of the instances of a statement, and refuses too many.
    pub(super) fn admit_parts<'w>(
        &mut self,
        (walk, instances): (&Walk<'w>, usize),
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
        let parts = &mut self.known.parts;
        *parts += single * instances;
        let mut count = |frame: &mut Frame<'w>| {
            for list in lists.iter().filter(|list| !list.is_single()) {
                let length = list.count(frame, limits::SLOTS)?.and_then(|it| it.try_into().ok());
                let length = length.filter(|&length: &usize| length <= limits::SLOTS);
                *parts += length.ok_or_else(|| refuse(frame, "parts in one sum", limits::SLOTS))?;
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
