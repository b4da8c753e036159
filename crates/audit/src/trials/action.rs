//! The bindings of rates, with what each needs and what it gives, as a cover tells it.

use std::collections::BTreeSet;

use multiagent_evidence::Shape;
use multiagent_kernel::{
    BoundRate, Exchange, Formula, Formulas, Integer, MoveId, Operator, Part, Quantity, Reading,
    SlotId,
};

use crate::scope::Scope;

/// One binding of a rate that makes no draw.
pub(super) struct Action {
    /// Its first move.
    pub(super) id: MoveId,
    pub(super) bound: BoundRate,
    pub(super) formulas: Formulas,
    pub(super) takes: BTreeSet<SlotId>,
    pub(super) gives: BTreeSet<SlotId>,
    /// Whether a pass may use it.
    pub(super) repeats: bool,
    /// Whether it comes by waiting.
    pub(super) is_scheduled: bool,
}

impl Action {
    /// One for each binding with a live move. `repeats` says whether a pass may use a move.
    pub(super) fn all(scope: &Scope, repeats: impl Fn(MoveId) -> bool) -> Vec<Self> {
        let (net, rules) = (scope.net, scope.model.rules());
        let is_played = |id: &MoveId| {
            scope.is_real(*id)
                && net[*id].share.is_none()
                && scope.model.shape(*id) != Shape::Pledge
        };
        let mut moves: Vec<_> = scope.live.iter().copied().filter(is_played).collect();
        moves.sort_by_key(|&id| (scope.name(id), &net[id].accounts, id));
        let bindings = moves.chunk_by(|&one, &next| {
            (net[one].rate, &net[one].accounts) == (net[next].rate, &net[next].accounts)
        });
        let action = |moves: &[MoveId]| {
            let bound = rules.bind(net[moves[0]].rate, &net[moves[0]].accounts).ok()?;
            let (law, formulas) = (&rules.rates()[bound.rate.index()], rules.formulas(&bound));
            let (mut takes, mut gives) = (BTreeSet::new(), BTreeSet::new());
            for effect in bound.effects.iter().filter(|effect| rules.is_declared(effect.slot)) {
                takes.extend((effect.delta() < Integer::ZERO).then_some(effect.slot));
                gives.extend((effect.delta() > Integer::ZERO).then_some(effect.slot));
            }
            for (part, _) in &formulas.parts {
                takes.extend(if let Part::Consume(slot) | Part::Set(slot) = part {
                    Some(*slot)
                } else {
                    None
                });
                gives.extend(if let Part::Produce(slot) | Part::Set(slot) = part {
                    Some(*slot)
                } else {
                    None
                });
            }
            let (repeats, is_scheduled) =
                (moves.iter().any(|&id| repeats(id)), law.period().is_some());
            (!law.waits()).then_some(Self {
                id: moves[0],
                bound,
                formulas,
                takes,
                gives,
                repeats,
                is_scheduled,
            })
        };
        bindings.filter_map(action).collect()
    }

    pub(super) fn is_of(&self, scope: &Scope, id: MoveId) -> bool {
        (self.bound.rate, &self.bound.accounts) == (scope.net[id].rate, &scope.net[id].accounts)
    }

    pub(super) fn exchange(&self, chosen: Vec<Quantity>) -> Exchange {
        Exchange {
            accounts: self.bound.accounts.clone(),
            chosen,
            ..Exchange::once(self.bound.rate)
        }
    }

    /// The slots whose balances its amounts depend on.
    pub(super) fn reads(&self) -> BTreeSet<SlotId> {
        let read = self.formulas.all().flat_map(|formula| formula.variables());
        read.filter_map(|it| if let Reading::Balance(slot) = it { Some(*slot) } else { None })
            .collect()
    }

    /// Each balance that a formula compares with a number, and that number.
    pub(super) fn kinks(&self) -> impl Iterator<Item = (SlotId, Integer)> {
        self.formulas.all().flat_map(Formula::nodes).filter_map(|node| {
            let Formula::Apply(Operator::AtLeast | Operator::Equal, sides) = node else {
                return None;
            };
            match &sides[..] {
                [Formula::Variable(Reading::Balance(slot)), Formula::Number(level)]
                | [Formula::Number(level), Formula::Variable(Reading::Balance(slot))] => {
                    Some((*slot, level.floor()))
                }
                _ => None,
            }
        })
    }

    /// The least that it surely needs in each slot.
    pub(super) fn needs(&self) -> impl Iterator<Item = (SlotId, Integer)> {
        self.bound.effects.iter().filter_map(|effect| {
            let guards = effect.guards.iter().filter(|guard| !guard.admits(&Quantity::ZERO));
            let least =
                guards.map(|it| it.value.clone()).fold(&effect.consume + &effect.keep, Ord::max);
            let least = least.max(
                u8::from(self.takes.contains(&effect.slot) && !self.formulas.choose.is_empty())
                    .into(),
            );
            (!least.is_zero()).then(|| (effect.slot, least.into()))
        })
    }
}
