//! `allow`: the most that all play can earn in the long run.
//!
//! It is proved by prices in a net where time is several goods. One move stands for a millisecond,
//! and gives that much to each worker and to each rate of the clock's. To each *tie* it gives as much
//! as can be on its way at once, and goods that come later use that up for as long as they take.
//! If no other move adds value, the target gains no more in a millisecond than that move is worth.
//!
//! It is refuted by a pass that can be played for ever, and earns more.

use std::collections::BTreeMap;

use multiagent_kernel::{Budget, Integer, Move, MoveId, Net, Phase, RateId, Ratio, SlotId};

use crate::{
    CheckedModel, Lasso, Played, Premises, PriceProof, Rejection, Shape, course::Course,
    play::open_with, prices::Valuation, rejection::Flaw,
};

/// A limit on how much can be on its way at once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tie {
    /// A weighted sum that no rate raises. With no term, the limit is the cap of the tie's own slot.
    pub weights: BTreeMap<SlotId, Integer>,
    /// The most that the goods on their way can weigh.
    pub total: Integer,
}

impl Tie {
    /// The slot of its sum that opens with most, and that slot's weight.
    pub fn held(&self, net: &Net) -> Option<(SlotId, Integer)> {
        let counted = self.weights.iter().filter(|(_, weight)| **weight > Integer::ZERO);
        let most = counted.max_by_key(|(slot, _)| &net.opening[slot.index()]);
        most.map(|(slot, weight)| (*slot, weight.clone()))
    }
}

/// A solver's reason why a target can earn only so fast.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PaceProof {
    /// Each is known by some slot that goods can be on their way to.
    pub ties: BTreeMap<SlotId, Tie>,
    /// The ceilings and the prices of the [`Pacing`].
    pub proof: PriceProof,
}

/// The cover of a model with time as several goods, which the clock's own slots hold. Its moves keep
/// their ids, and finds follow them.
#[derive(Clone, Debug)]
pub struct Pacing {
    /// The net.
    pub net: Net,
    /// The move that stands for a millisecond.
    pub tick: MoveId,
    repeats: Vec<bool>,
}

impl Pacing {
    /// There is none for a model without time, or for a tie that no goods come to.
    pub fn new(
        model: &CheckedModel,
        premises: &Premises,
        ties: &BTreeMap<SlotId, Tie>,
    ) -> Result<Self, Flaw> {
        let (rules, mut net) = (model.rules(), model.audited()?.clone());
        let clock = rules.time().ok_or(Flaw::Pace)?;
        let lists = ties.keys().map(|&slot| rules.slot(slot).coming.ok_or(Flaw::Pace));
        let lists = lists.collect::<Result<Vec<_>, _>>()?;
        let workers =
            clock.busy.iter().map(|it| it.1).filter(|_| !clock.is_solo).chain([clock.time]);
        let (mut tick, mut repeats) = (MoveId::new(0), Vec::new());
        for (id, step) in net.move_ids().zip(&mut net.moves) {
            let piece = model.piece(id).expect("a model with time has a cover");
            repeats.push(piece.shape != Shape::Pledge);
            step.terms.retain(|term| term.slot != clock.time);
            if step.rate == clock.wait {
                tick = id;
                workers
                    .clone()
                    .chain(clock.timers.iter().map(|it| it.next))
                    .for_each(|it| step.add(it, Integer::ONE));
                lists
                    .iter()
                    .zip(ties.values())
                    .for_each(|(list, tie)| step.add(*list, tie.total.clone()));
                continue;
            }
            let worker = rules.worker(step.rate, &step.accounts);
            let busy = clock.busy.iter().find(|it| it.0 == worker && !clock.is_solo);
            step.add(busy.map_or(clock.time, |it| it.1), -&piece.takes);
            if let Some(timer) = clock.timers.iter().find(|timer| timer.rate == step.rate) {
                step.add(timer.next, -&piece.firings * &timer.period);
            }
            for (list, (own, tie)) in lists.iter().zip(ties).filter(|_| !piece.firings.is_zero()) {
                let weight = |slot: &SlotId| match tie.weights.is_empty() {
                    true => Integer::from(slot == own),
                    false => tie.weights.get(slot).cloned().unwrap_or_default().max(Integer::ZERO),
                };
                let sent: Integer =
                    piece.sends.iter().map(|(slot, amount)| weight(slot) * amount).sum();
                let busy = if piece.shape == Shape::Firing { &piece.takes } else { &Integer::ZERO };
                step.add(*list, -sent * (busy + &piece.after));
            }
        }
        Self { net, tick, repeats }.with_finds(model, premises)
    }

    /// The same for a model without time. Its tick gives nothing.
    pub fn timeless(model: &CheckedModel, premises: &Premises) -> Result<Self, Flaw> {
        let net = model.audited()?.clone();
        let repeats = net.move_ids().map(|id| model.shape(id) != Shape::Pledge).collect();
        let mut pacing = Self { tick: MoveId::new(net.moves.len()), net, repeats };
        pacing.imagine(model, true);
        pacing.with_finds(model, premises)
    }

    fn with_finds(mut self, model: &CheckedModel, premises: &Premises) -> Result<Self, Flaw> {
        for slot in model.found(premises)? {
            let most = self.net.caps[slot.index()].as_ref().map(|cap| cap - 1u8);
            let find = self.imagine(model, false);
            find.add(slot, Integer::ONE);
            find.terms[0].most = most;
        }
        Ok(self)
    }

    /// Adds a move that is of no rate, and does nothing yet.
    pub fn imagine(&mut self, model: &CheckedModel, repeats: bool) -> &mut Move {
        let rate = RateId::new(model.rules().rates().len());
        let (accounts, terms, chosen) = Default::default();
        self.repeats.push(repeats);
        self.net.moves.push_mut(Move { rate, accounts, terms, share: None, chosen })
    }

    /// Takes it that play cannot go on making a move.
    pub fn retire(&mut self, id: MoveId) {
        self.repeats[id.index()] = false;
    }

    /// Whether play can go on making a move.
    pub fn repeats(&self, id: MoveId) -> bool {
        self.repeats[id.index()]
    }
}

impl PaceProof {
    /// The most that a target can gain in a millisecond, in the long run and on average.
    pub(crate) fn check(
        &self,
        model: &CheckedModel,
        premises: &Premises,
        target: SlotId,
        budget: &Budget,
    ) -> Result<Ratio, Rejection> {
        self.check_in(model, &Pacing::new(model, premises, &self.ties)?, target, budget)
    }

    /// The most that it can gain in one tick of a pacing that has its ties.
    pub fn check_in(
        &self,
        model: &CheckedModel,
        pacing: &Pacing,
        target: SlotId,
        budget: &Budget,
    ) -> Result<Ratio, Rejection> {
        let (net, PriceProof { ceilings, prices }) = (&pacing.net, &self.proof);
        let weightings = || self.ties.values().map(|tie| &tie.weights).chain(&ceilings.weightings);
        if net.clock.is_some_and(|it| {
            prices.contains_key(&it) || weightings().any(|sum| sum.contains_key(&it))
        }) {
            return Err(Flaw::LoopsLeft.into());
        }
        let reach = ceilings.check(net, &net.move_ids().collect::<Vec<_>>(), budget)?;
        for (own, Tie { weights, total }) in &self.ties {
            let room = weights.iter().map(|(slot, weight)| {
                let ceiling =
                    reach.ranges[slot.index()].ceiling.as_ref().filter(|_| *weight < Integer::ZERO);
                let least = if *weight < Integer::ZERO { ceiling? } else { &Integer::ZERO };
                model
                    .rules()
                    .is_declared(*slot)
                    .then(|| weight * (&net.opening[slot.index()] - least))
            });
            let cap = model.rules().slot(*own).cap.clone().map(Integer::from);
            let most = if weights.is_empty() { cap } else { room.sum() };
            let raises = |id: &MoveId| {
                let added =
                    net[*id].terms.iter().filter_map(|it| Some(weights.get(&it.slot)? * &it.delta));
                added.sum::<Integer>() > Integer::ZERO
            };
            if most.is_none_or(|most| most > *total) || reach.live.iter().any(raises) {
                return Err(Flaw::Pace.into());
            }
        }
        let valuation = Valuation::new(net, &reach, target, prices)?;
        for &id in reach.live.iter().filter(|&&id| pacing.repeats(id) && id != pacing.tick) {
            budget.check(Phase::Verifying, 0)?;
            if !net.draw(id).is_empty() && valuation.added_on_average(net.draw(id)) > Integer::ZERO
            {
                return Err(Flaw::AddsValue(net[id].rate).into());
            }
        }
        Ok(Ratio::from(valuation.added_on_average(net.draw(pacing.tick))) / valuation.unit)
    }
}

/// A pass that the kernel has replayed, and that can be played for ever. All income counts in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Routine {
    /// What is added to the opening state.
    pub needs: BTreeMap<SlotId, Integer>,
    /// From there to where the routine starts.
    pub setup: Played,
    /// The first pass. Any draws in it have their outcomes in their exact shares.
    pub pass: Played,
    /// What each pass gains, at the least.
    pub gain: Integer,
    /// How long it takes.
    pub elapsed: Integer,
}

impl Routine {
    /// Replays a proposal. A pass must leave the clock as it found it, and no less of anything.
    pub fn check(
        model: &CheckedModel,
        premises: &Premises,
        target: SlotId,
        (needs, Lasso { setup, steps, .. }): (BTreeMap<SlotId, Integer>, Lasso),
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let (rules, found) = (model.rules(), model.findable(premises));
        if let Some(slot) = needs.keys().find(|slot| !found.contains(slot)) {
            return Err(Flaw::NotFound(*slot).into());
        }
        let mut economy = open_with(model, &needs, budget)?.supposing();
        let setup = Played::run(&mut economy, target, setup, budget)?;
        let start = economy.fork();
        let pass = Played::run(&mut economy, target, steps, budget)?;
        let course = Course::of([&start, &economy], &pass.steps, &|_| true, budget)?;
        let clock = rules.time().ok_or(Flaw::Pace)?;
        let growing = course.growing(rules, target).ok_or(Flaw::NoRoutine)?;

        let guarded = course.guarded(rules);
        let mut counting = rules.slot_ids().filter(|&slot| clock.has(slot) && slot != clock.time);
        // A rate of the clock's that was skipped might not be, with more in some slot.
        let is_settled = |timer: &multiagent_kernel::Timer| {
            let fired = course.due.get(&timer.rate).cloned().unwrap_or_default();
            let effects = rules.bind(timer.rate, &[]).into_iter().flat_map(|bound| bound.effects);
            Integer::from(fired * &timer.period) == course.elapsed
                || effects.into_iter().all(|it| !growing.contains(&it.slot))
        };
        let is_endless = rules.clock().is_none()
            && counting.all(|slot| start.balance(slot) == economy.balance(slot))
            && course.changes.values().all(|change| *change > Integer::ZERO)
            && growing
                .iter()
                .all(|slot| rules.slot(*slot).cap.is_none() && !guarded.contains(slot))
            && clock.timers.iter().all(is_settled)
            && course.has_average_luck(rules);
        if !is_endless {
            return Err(Flaw::NoRoutine.into());
        }
        Ok(Self { needs, setup, pass, gain: course.gain(rules, target), elapsed: course.elapsed })
    }
}

/// One `allow` of a model, and what is known of it.
#[derive(Clone, Debug)]
pub struct Allowed {
    /// The slot that it is about.
    pub target: SlotId,
    /// The most that this may gain in a millisecond.
    pub pace: Ratio,
    /// The period that this was written for.
    pub per: Integer,
    /// The most that it can, and the proof of that.
    pub most: Option<(Ratio, PaceProof)>,
    /// A way to gain more than it may.
    pub excess: Option<Routine>,
}

impl Allowed {
    /// Whether it is proved that no play earns more than is allowed.
    pub fn is_kept(&self) -> bool {
        self.most.as_ref().is_some_and(|(most, _)| *most <= self.pace)
    }

    /// Whether a routine earns more than is allowed.
    pub fn is_passed_by(&self, routine: &Routine) -> bool {
        Ratio::from(routine.gain.clone()) > &self.pace * &routine.elapsed
    }

    /// Whether it is kept, by a proof that also limits how fast a slot can grow.
    pub fn limits(&self, slot: SlotId) -> bool {
        let price = self.most.as_ref().and_then(|(_, it)| it.proof.prices.get(&slot));
        self.is_kept() && price.is_some_and(crate::Price::is_unit)
    }
}
