//! From the best mix for a span of time to a routine: steps that leave the clock as they found it.
//!
//! The mix is played round after round, always by the move that is furthest behind, with tools and
//! plots bought in between. Once a round ends as an earlier one did, with no less of anything, the
//! steps between the two are the routine.

use std::collections::{BTreeMap, BTreeSet};

use dashu_base::Gcd;
use multiagent_evidence::{Lasso, Shape, Tie};
use multiagent_kernel::{Draws, Exchange, Integer, MoveId, Quantity, Ratio, SlotId, Step};
use multiagent_solve::lp;

use super::{
    Actor, Trials,
    action::Action,
    route::{Ground, Map},
};
use crate::{
    play::{self, Play},
    program::Fractions,
    scope::Scope,
};

/// The rounds that are played for one length of a round.
const ROUNDS: usize = 24;
/// A round that needs more firings than this is not played.
const FIRINGS: u32 = 60_000;
/// Work is done in about so many turns in a round, so that no part of it runs far ahead.
const TURNS: u8 = 24;
/// The digits of the money that a richer player has.
const RICHES: usize = 12;

/// What is added to the start, and the steps.
pub(crate) type Proposal = (BTreeMap<SlotId, Integer>, Lasso);

/// A mix, and where it is played.
pub(crate) struct Mix<'a> {
    /// The scope of the model's cover.
    pub(crate) scope: &'a Scope<'a>,
    /// How often each move fires in a millisecond, or in no time at all.
    pub(crate) firings: Fractions,
    pub(crate) is_timed: bool,
    pub(crate) ties: &'a BTreeMap<SlotId, Tie>,
    /// The slots that a start may be given more in.
    pub(crate) findable: BTreeSet<SlotId>,
}

/// One move within a round.
struct Chore {
    id: MoveId,
    count: Quantity,
    left: Quantity,
    /// The most that are fired together.
    turn: Quantity,
    takes: Integer,
    is_sent: bool,
}

impl Mix<'_> {
    /// Offers routines that gain more than some amount in a millisecond, until one is taken.
    pub(crate) fn play(
        &self,
        pace: &Ratio,
        trials: &Trials,
        mut offer: impl FnMut(Proposal) -> bool,
    ) {
        let Scope { model, net, .. } = *self.scope;
        let plenty = |&slot: &SlotId| {
            let is_needed = self
                .firings
                .iter()
                .any(|(id, _)| net[*id].term(slot).is_some_and(|it| !it.least.is_zero()));
            let is_lacking =
                self.scope.is_money(slot) || is_needed && self.scope.opening(slot).is_zero();
            (is_lacking && net.caps[slot.index()].is_none())
                .then(|| (slot, Integer::from(10).pow(RICHES)))
        };
        let rich: BTreeMap<_, _> = self.findable.iter().filter_map(plenty).collect();
        for needs in BTreeSet::from([BTreeMap::new(), rich]) {
            for length in self.lengths() {
                let Some(actor) = Actor::open(model, &needs, trials) else { continue };
                if self.rounds(actor, &length, pace, &mut |lasso| offer((needs.clone(), lasso))) {
                    return;
                }
            }
        }
    }

    fn is_played(&self, id: MoveId) -> bool {
        let law = &self.scope.model.rules().rates()[self.scope.net[id].rate.index()];
        !law.waits() && law.period().is_none() && self.scope.model.shape(id) == Shape::Firing
    }

    /// Lengths for a round: whole periods of the clock's rates, and of the goods that come later.
    fn lengths(&self) -> Vec<Integer> {
        let (model, played) =
            (self.scope.model, || self.firings.iter().filter(|it| self.is_played(it.0)));
        let timers = model.rules().time().into_iter().flat_map(|clock| &clock.timers);
        let delays =
            played().filter_map(|(id, _)| model.piece(*id)).map(|piece| piece.after.clone());
        let periods = timers
            .map(|it| it.period.clone().into())
            .chain(delays)
            .filter(|it: &Integer| self.is_timed && !it.is_zero());
        let least = periods.fold(Integer::ONE, |all, it| &all / (&all).gcd(&it) * it);
        let in_least: Vec<_> = played()
            .map(|(id, it)| it * &least / Draws(self.scope.net.draw(*id)).total())
            .collect();
        let exact = lp::common_denominator(&in_least) * &least;
        let firings: Ratio = played().fold(Ratio::ZERO, |sum, (_, it)| sum + it);
        let some = (Ratio::from(TURNS)
            / (&firings * &least).max(Ratio::ONE / Ratio::from(u64::MAX)))
        .ceil()
            * &least;
        let is_batched = played().all(|it| {
            model.rules().is_constant(self.scope.net[it.0].rate)
                && self.scope.net[it.0].share.is_none()
        });
        let mut lengths = if firings.is_zero() {
            vec![least]
        } else {
            vec![exact, least, some.clone(), some * 20u8]
        };
        lengths.retain(|length| is_batched || &firings * length <= FIRINGS.into());
        lengths.dedup();
        lengths
    }

    fn rounds(
        &self,
        mut actor: Actor,
        length: &Integer,
        pace: &Ratio,
        offer: &mut dyn FnMut(Lasso) -> bool,
    ) -> bool {
        let actions = Action::all(self.scope, |_| true);
        let (mut marks, mut steps, mut luck) =
            (Vec::<(Actor, usize)>::new(), Vec::new(), BTreeMap::new());
        for round in 0..ROUNDS {
            self.equip(&mut actor, &actions, round);
            steps.extend(actor.take_steps());
            marks.push((actor.clone(), steps.len()));
            self.round(&mut actor, length, &mut luck);
            steps.extend(actor.take_steps());
            for (earlier, at) in marks.iter().rev() {
                let gain = actor.holds(self.scope.target) - earlier.holds(self.scope.target);
                if Ratio::from(gain) > pace * (actor.time() - earlier.time())
                    && is_no_worse(&actor, earlier)
                    && offer(Lasso {
                        setup: steps[..*at].to_vec(),
                        steps: steps[*at..].to_vec(),
                        strategy: None,
                    })
                {
                    return true;
                }
            }
        }
        false
    }

    /// Gets the tools of the mix, and after the first round as many plots as there can be.
    fn equip(&self, actor: &mut Actor, actions: &[Action], round: usize) {
        let spent = &self.scope.net.slot_ids().filter(|&slot| self.scope.is_money(slot)).collect();
        let map = Map { actions, spent, variant: round / 4 };
        let used = actions
            .iter()
            .filter(|action| self.firings.iter().any(|it| action.is_of(self.scope, it.0)));
        for action in used.filter(|action| !action.is_scheduled) {
            for (slot, least) in action.needs() {
                let all = |(own, tie): (&SlotId, &Tie)| match tie.weights.get(&slot) {
                    Some(weight) => (*weight > Integer::ZERO).then(|| &tie.total / weight),
                    None => (*own == slot && tie.weights.is_empty()).then(|| tie.total.clone()),
                };
                let most = self.ties.iter().filter_map(all).min().filter(|_| round % 2 == 1);
                let read = action
                    .bound
                    .effect(slot)
                    .is_some_and(|it| it.consume <= it.produce)
                    .then_some(least);
                let Some(goal) = most.or(read).filter(|goal| actor.holds(slot) < *goal) else {
                    continue;
                };
                let (start, legs) = (actor.clone(), map.providing(actor, slot, goal));
                let is_bought = |leg: &super::route::Leg| {
                    !leg.action.is_scheduled
                        && self.firings.iter().all(|it| !leg.action.is_of(self.scope, it.0))
                };
                if legs.last().is_some_and(is_bought) {
                    (0..legs.len())
                        .for_each(|at| Ground { start: &start, spent }.play(actor, &legs[at..]));
                }
            }
        }
    }

    fn round(&self, actor: &mut Actor, length: &Integer, luck: &mut BTreeMap<MoveId, Quantity>) {
        let model = self.scope.model;
        let has_timers =
            self.is_timed && model.rules().time().is_some_and(|clock| !clock.timers.is_empty());
        // Work that was bought between two rounds must not shift them against the clock.
        let end = (actor.time() / length + 1u8) * length;
        let chore = |(id, firings): &(MoveId, Ratio)| {
            let (piece, count) =
                (model.piece(*id)?, Quantity::try_from((firings * length).ceil()).ok()?);
            let is_sent = !piece.after.is_zero();
            let turn = match is_sent {
                true => (firings * &piece.after).ceil().try_into().ok()?,
                false if piece.takes.is_zero() || !has_timers => count.clone(),
                false => &count / TURNS + 1u8,
            };
            Some(Chore {
                id: *id,
                left: count.clone(),
                count,
                turn,
                takes: piece.takes.clone(),
                is_sent,
            })
        };
        let mut chores: Vec<_> =
            self.firings.iter().filter(|it| self.is_played(it.0)).filter_map(chore).collect();
        loop {
            chores.retain(|chore| !chore.left.is_zero());
            chores.sort_by_cached_key(|it| {
                (
                    !it.is_sent,
                    !it.takes.is_zero(),
                    Ratio::from_parts((&it.count - &it.left).into(), it.count.clone()),
                )
            });
            let mut fire = |chore: &mut Chore| {
                let fitting = (has_timers && !chore.takes.is_zero())
                    .then(|| (&end - actor.time()) / &chore.takes);
                let most = fitting
                    .map_or(chore.left.clone(), |it| it.try_into().unwrap_or_default())
                    .min(chore.left.clone());
                let fired = self.fire(actor, chore.id, most.min(chore.turn.clone()), luck);
                chore.left -= &fired;
                !fired.is_zero()
            };
            if chores.iter_mut().any(&mut fire) {
                continue;
            }
            let is_over = if has_timers { actor.time() >= end } else { chores.is_empty() };
            if is_over || !actor.wait() {
                return;
            }
        }
    }

    /// Fires a move up to so often, and gives each draw the outcome that is furthest below its share.
    fn fire(
        &self,
        actor: &mut Actor,
        id: MoveId,
        most: Quantity,
        luck: &mut BTreeMap<MoveId, Quantity>,
    ) -> Quantity {
        let Scope { model, net, .. } = *self.scope;
        if most.is_zero() {
            return most;
        } else if net[id].share.is_none() {
            return actor.run_most(&most, |times| {
                play::exact_steps(model, net, &[Play::Fire(id, times.into())])
            });
        }
        let (mut steps, mut drawn, mut first) =
            (vec![Step::Exchange(net[id].exchange(Quantity::ONE))], Vec::new(), id.index());
        for draw in Draws(net.draw(id)).each() {
            let outcomes = (first..first + draw.len()).map(MoveId::new);
            let share = |it: &MoveId| {
                Ratio::from(luck.get(it).cloned().unwrap_or_default() * 2u8 + 1u8)
                    / net[*it].weight()
            };
            drawn.extend(outcomes.min_by_key(share));
            first += draw.len();
        }
        let outcome = |it: &MoveId| Exchange {
            outcome: net[*it].share.as_ref().map(|it| it.outcome),
            chosen: Vec::new(),
            ..net[id].exchange(Quantity::ONE)
        };
        steps.extend(drawn.iter().map(outcome).map(Step::Exchange));
        let has_fired = actor.run(steps);
        drawn.into_iter().filter(|_| has_fired).for_each(|it| *luck.entry(it).or_default() += 1u8);
        u8::from(has_fired).into()
    }
}

/// Whether the clock stands as it did, and no slot holds less.
fn is_no_worse(now: &Actor, earlier: &Actor) -> bool {
    let rules = now.model.rules();
    rules.slot_ids().all(|slot| match rules.time() {
        Some(clock) if clock.has(slot) && slot != clock.time => {
            now.economy.balance(slot) == earlier.economy.balance(slot)
        }
        _ => now.economy.balance(slot) >= earlier.economy.balance(slot),
    })
}
