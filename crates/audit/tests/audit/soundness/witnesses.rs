//! Random models, and witnesses about them that are true, nearly true or wholly random.

use std::collections::BTreeSet;

use fastrand::Rng;
use multiagent_audit::{Question, audit_target};
use multiagent_evidence::{
    Ceilings, Digits, PriceProof, Proof, Pruning, Range, Review, document::Guard,
};
use multiagent_kernel::{Budget, Comparison, Integer, RateId, SlotId, Unwatched};
use multiagent_model::Model;
use multiagent_testkit::{Firing, Reference, Shape, State, random_document};

pub(crate) const GOLD: (&str, &str) = ("player", "gold");

pub(crate) fn budget() -> Budget<'static> {
    Budget { states: 2_000, ..Budget::new(&Unwatched) }
}

/// `MODELS=20000 cargo test --release` tries more.
pub(crate) fn models() -> impl Iterator<Item = (Rng, Model)> {
    let count = std::env::var("MODELS").map_or(300, |count| count.parse().unwrap());
    (0..count).map(|seed: u64| {
        let shapes = [Shape::small(), Shape::small(), Shape::shop(), Shape::wild()];
        let mut document = random_document(seed, &shapes[seed as usize % 4]);
        let mut rng = Rng::with_seed(!seed);
        if rng.u8(..5) == 0 {
            document.turns = Some(Digits(rng.u8(2..12).into()));
        }
        if rng.u8(..4) == 0 {
            let at = below(&mut rng, document.rates.len());
            document.rates[at].intended = true;
        }
        if rng.u8(..4) == 0 {
            let held = Reference::new(&document).opening().balance(GOLD);
            let value = Digits((held + rng.u8(..20)).try_into().unwrap());
            let guard = Guard { of: None, asset: "gold".into(), op: Comparison::AtMost, value };
            document.rates.iter_mut().for_each(|rate| rate.guards.push(guard.clone()));
        }
        (rng, Model::new(document).unwrap())
    })
}

pub(crate) fn below(rng: &mut Rng, count: usize) -> usize {
    rng.u64(..count as u64) as usize
}

/// Makes random changes to proofs about a model.
pub(crate) struct Dice<'a> {
    pub(crate) rng: Rng,
    pub(crate) model: &'a Model,
}

impl Dice<'_> {
    fn slot(&mut self) -> SlotId {
        SlotId::new(below(&mut self.rng, self.model.rules().slots().len()))
    }

    fn number(&mut self) -> Integer {
        let spread = [1, 1, 3, 12, 60][below(&mut self.rng, 5)];
        self.rng.i64(-spread..=spread).into()
    }

    pub(crate) fn change_prices(&mut self, PriceProof { ceilings, prices }: &mut PriceProof) {
        let (slot, number) = (self.slot(), self.number());
        let Ceilings { ranges, weightings } = ceilings;
        let opening = Integer::from(self.model.rules().slot(slot).opening.clone());
        match self.rng.u8(..10) {
            0..=2 => prices.entry(slot).or_default().each += number,
            3 => {
                let level = self.rng.i64(-1..6).into();
                *prices.entry(slot).or_default().levels.entry(level).or_default() += number;
            }
            4 => drop(prices.remove(&slot)),
            5 => {
                let floor = if self.rng.bool() { Integer::ZERO } else { &opening + self.number() };
                ranges.insert(slot, Range { floor, ceiling: Some(opening + number) });
            }
            6 => match ranges.get_mut(&slot).and_then(|range| range.ceiling.as_mut()) {
                Some(ceiling) => *ceiling += number,
                None => drop(ranges.remove(&slot)),
            },
            7 => weightings.push([(slot, number), (self.slot(), self.number())].into()),
            8 => weightings.push(prices.iter().map(|(at, it)| (*at, it.each.clone())).collect()),
            _ if weightings.is_empty() => {}
            _ => {
                let at = below(&mut self.rng, weightings.len());
                *weightings[at].entry(slot).or_default() += number;
            }
        }
    }

    pub(crate) fn change(&mut self, proof: &mut Proof) {
        match proof {
            Proof::Barrier(barrier) => barrier.unit += self.number(),
            Proof::Prices(prices) if self.rng.u8(..6) == 0 => {
                let pruning = Some(Pruning { proof: prices.clone(), gain: self.number() });
                *proof = Proof::Exhaustion { states: 1, ignored: BTreeSet::new(), pruning };
            }
            Proof::Prices(prices) | Proof::Joint(prices, _) => self.change_prices(prices),
            Proof::Outline { gauges, .. } => gauges[0].top += self.number(),
            Proof::Exhaustion { states, ignored, pruning } => match (self.rng.u8(..4), pruning) {
                (0, _) => drop(ignored.insert(self.slot())),
                (1, Some(pruning)) => pruning.gain += self.number(),
                (2, Some(pruning)) => self.change_prices(&mut pruning.proof),
                _ => *states = self.rng.u64(..=*states + 1),
            },
        }
    }
}

/// A random play: the state before each firing and after the last, and the firings.
pub(crate) struct Walk<'a> {
    pub(crate) states: Vec<State<'a>>,
    pub(crate) firings: Vec<Firing<'a>>,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(machine: &Reference<'a>, without: &[&str], rng: &mut Rng) -> Self {
        let mut walk = Self { states: vec![machine.opening()], firings: vec![] };
        for at in 0..14 {
            let next = machine.successors(&walk.states[at]);
            let mut next: Vec<_> = next.filter(|it| !without.contains(&it.0.rate)).collect();
            if next.is_empty() {
                break;
            }
            let (firing, state) = next.swap_remove(below(rng, next.len()));
            walk.firings.push(firing);
            walk.states.push(state);
        }
        walk
    }

    pub(crate) fn stretches(&self) -> impl Iterator<Item = (usize, usize)> {
        (1..self.states.len()).flat_map(|to| (0..to).map(move |from| (from, to)))
    }

    /// Whether a stretch gains with no intended rate, and leaves over only what is never in the way.
    pub(crate) fn is_loop(
        &self,
        model: &Model,
        machine: &Reference<'a>,
        (from, to): (usize, usize),
    ) -> bool {
        let (before, after, pass) = (&self.states[from], &self.states[to], &self.firings[from..to]);
        let limited = |slot| {
            let touches = pass.iter().filter_map(|it| machine.touches(it).unwrap().get(&slot));
            let mut guards = touches.flat_map(|touch| &touch.guards);
            machine.cap(slot).is_some() || guards.any(|guard| guard.0 != Comparison::AtLeast)
        };
        let harmless = |&slot: &_| {
            let (before, after) = (before.balance(slot), after.balance(slot));
            slot == GOLD || after == before || (after > before && !limited(slot))
        };
        after.balance(GOLD) > before.balance(GOLD)
            && pass.iter().all(|it| !model.rate(model.names().rate(it.rate).unwrap()).intended)
            && before.balances.keys().chain(after.balances.keys()).all(harmless)
    }
}

/// The audit's proofs about a model, the proofs that say least, and the rates that each sets aside.
pub(crate) fn seeds(model: &Model) -> Vec<(BTreeSet<RateId>, Proof)> {
    let target = model.currency().unwrap();
    let request = Question { target, review: Review::Reviewed, max_gain: None };
    let findings = audit_target(model, &request, &budget()).unwrap().findings;
    let mut bare = PriceProof { ceilings: Ceilings::default(), prices: Default::default() };
    bare.prices.entry(target).or_default().each = Integer::ONE;
    let counted = Proof::Exhaustion { states: 1, ignored: BTreeSet::new(), pruning: None };
    // The proof for the other rates is a near miss for the whole model.
    let own = findings.proof().into_iter().chain(findings.rest().map(|rest| &rest.1)).cloned();
    let whole = own.chain([Proof::Prices(bare), counted]).map(|proof| (BTreeSet::new(), proof));
    whole.chain(findings.rest().cloned()).collect()
}
