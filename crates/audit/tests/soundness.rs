//! Whatever witness the verifier accepts is true, by brute force on the reference machine.
//!
//! The witnesses are the audit's own with random changes, on models with random changes, and
//! wholly random ones.

use std::collections::BTreeSet;

use fastrand::Rng;
use multiagent_audit::{Request, audit};
use multiagent_evidence::{
    Ceilings, Digits, Flaw, Lasso, Loop, Model, PriceProof, Proof, Proved, Pruning, Range,
    Rejection, Review, document::Guard,
};
use multiagent_kernel::{Budget, Comparison, Integer, RateId, SlotId, Step, Unwatched};
use multiagent_testkit::{Firing, Reference, Shape, State, exchange_of, random_document, to_econ};

const GOLD: (&str, &str) = ("player", "gold");

fn budget() -> Budget<'static> {
    Budget { states: 2_000, ..Budget::new(&Unwatched) }
}

/// `MODELS=20000 cargo test --release` tries more.
fn models() -> impl Iterator<Item = (Rng, Model)> {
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

fn below(rng: &mut Rng, count: usize) -> usize {
    rng.u64(..count as u64) as usize
}

/// Makes random changes to proofs about a model.
struct Dice<'a> {
    rng: Rng,
    model: &'a Model,
}

impl Dice<'_> {
    fn slot(&mut self) -> SlotId {
        SlotId::new(below(&mut self.rng, self.model.rules().slots().len()))
    }

    fn number(&mut self) -> Integer {
        let spread = [1, 1, 3, 12, 60][below(&mut self.rng, 5)];
        self.rng.i64(-spread..=spread).into()
    }

    fn change_prices(&mut self, PriceProof { ceilings, prices }: &mut PriceProof) {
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

    fn change(&mut self, proof: &mut Proof) {
        match proof {
            Proof::Prices(prices) if self.rng.u8(..6) == 0 => {
                let pruning = Some(Pruning { proof: prices.clone(), gain: self.number() });
                *proof = Proof::Exhaustion { states: 1, ignored: BTreeSet::new(), pruning };
            }
            Proof::Prices(prices) => self.change_prices(prices),
            Proof::Exhaustion { states, ignored, pruning } => match (self.rng.u8(..4), pruning) {
                (0, _) => drop(ignored.insert(self.slot())),
                (1, Some(pruning)) => pruning.gain += self.number(),
                (2, Some(pruning)) => self.change_prices(&mut pruning.proof),
                _ => *states = self.rng.u64(..=*states + 1),
            },
        }
    }
}

/// Checks a proof. A wrong count is made right where the states are few, so that exhaustion is
/// tried on more than its count.
fn check(model: &Model, without: &BTreeSet<RateId>, proof: &mut Proof) -> Option<Proved> {
    for count in 1..=25 {
        match (proof.check(model, model.currency().unwrap(), without, &budget()), &mut *proof) {
            (Err(Rejection::Flawed(Flaw::StateCount)), Proof::Exhaustion { states, .. }) => {
                *states = count;
            }
            (checked, _) => return checked.ok(),
        }
    }
    None
}

/// A random play: the state before each firing and after the last, and the firings.
struct Walk<'a> {
    states: Vec<State<'a>>,
    firings: Vec<Firing<'a>>,
}

impl<'a> Walk<'a> {
    fn new(machine: &Reference<'a>, without: &[&str], rng: &mut Rng) -> Self {
        let mut walk = Self { states: vec![machine.opening()], firings: vec![] };
        for at in 0..14 {
            let next = machine.successors(&walk.states[at]);
            let mut next: Vec<_> = next.filter(|it| !without.contains(&it.0.rate)).collect();
            if next.is_empty() {
                break;
            }
            let (firing, state) = next.swap_remove(below(rng, next.len()));
            walk.firings.push(firing.clone());
            walk.states.push(state);
        }
        walk
    }

    fn stretches(&self) -> impl Iterator<Item = (usize, usize)> {
        (1..self.states.len()).flat_map(|to| (0..to).map(move |from| (from, to)))
    }

    /// Whether a stretch gains with no intended rate, and leaves over only what is never in the way.
    fn is_loop(&self, model: &Model, machine: &Reference<'a>, (from, to): (usize, usize)) -> bool {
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
fn seeds(model: &Model) -> Vec<(BTreeSet<RateId>, Proof)> {
    let target = model.currency().unwrap();
    let request = Request { target, review: Review::Reviewed, max_gain: None };
    let findings = audit(model, &request, &budget()).unwrap().findings;
    let mut bare = PriceProof { ceilings: Ceilings::default(), prices: Default::default() };
    bare.prices.entry(target).or_default().each = Integer::ONE;
    let counted = Proof::Exhaustion { states: 1, ignored: BTreeSet::new(), pruning: None };
    // The proof for the other rates is a near miss for the whole model.
    let own = findings.proof().into_iter().chain(findings.rest().map(|rest| &rest.1)).cloned();
    let whole = own.chain([Proof::Prices(bare), counted]).map(|proof| (BTreeSet::new(), proof));
    whole.chain(findings.rest().cloned()).collect()
}

#[test]
fn every_proof_that_is_accepted_is_true() {
    let (mut tried, mut priced, mut counted, mut pruned, mut with_loops) = (0, 0, 0, 0, 0);
    for (rng, model) in models() {
        let (machine, mut dice) = (Reference::new(model.document()), Dice { rng, model: &model });
        for (without, mut kept) in seeds(&model) {
            let names: Vec<_> = without.iter().map(|&it| model.rate(it).name.as_str()).collect();
            let highest = machine.reach("gold", 80, &names).highest;
            let walks: Vec<_> =
                (0..4).map(|_| Walk::new(&machine, &names, &mut dice.rng)).collect();
            let loops = |walk: &Walk| walk.stretches().any(|it| walk.is_loop(&model, &machine, it));
            let has_loop = walks.iter().any(loops);
            for _ in 0..25 {
                let mut proof = kept.clone();
                (0..dice.rng.u8(1..=3)).for_each(|_| dice.change(&mut proof));
                tried += 1;
                let Some(proved) = check(&model, &without, &mut proof) else { continue };
                let true_bound = proved.bound.as_ref().is_none_or(|bound| highest <= *bound);
                let rules_out_loops = proved.no_loop || proved.bound.is_none();
                assert!(
                    true_bound && !(rules_out_loops && has_loop),
                    "{proved:?}\nfrom {proof:?}\nwithout {names:?}\n{}",
                    to_econ(model.document())
                );
                with_loops += u64::from(has_loop);
                *match &proof {
                    Proof::Prices(_) => &mut priced,
                    Proof::Exhaustion { pruning: None, .. } => &mut counted,
                    Proof::Exhaustion { .. } => &mut pruned,
                } += 1;
                // What is accepted is changed further, and so drifts far from the audit's own.
                kept = proof;
            }
        }
    }
    let accepted = priced + counted + pruned;
    let tally = format!("{priced} + {counted} + {pruned} of {tried}, {with_loops} with loops");
    println!("{tally}");
    assert!(accepted * 10 > tried && accepted * 10 < tried * 7, "{tally}");
    assert!(priced.min(counted).min(pruned) * 100 > tried && with_loops > 50, "{tally}");
}

#[test]
fn a_lasso_is_accepted_exactly_if_it_is_a_loop_and_a_certified_one_repeats() {
    let (mut certified, mut withheld, mut rejected) = (0, 0, 0);
    for (mut rng, model) in models() {
        let (machine, target) = (Reference::new(model.document()), model.currency().unwrap());
        let walk = Walk::new(&machine, &[], &mut rng);
        let plan = |firings: &[Firing]| -> Vec<_> {
            firings.iter().map(|it| Step::Exchange(exchange_of(&model, it, 1u8))).collect()
        };
        let check = |lasso| Loop::check(&model, Review::Reviewed, target, lasso, &budget());
        for (from, to) in walk.stretches() {
            let (setup, pass) = (plan(&walk.firings[..from]), plan(&walk.firings[from..to]));
            let case =
                || format!("{:?} from {from}\n{}", &walk.firings[..to], to_econ(model.document()));
            let found = check(Lasso { setup: setup.clone(), steps: pass.clone(), strategy: None });
            assert_eq!(found.is_ok(), walk.is_loop(&model, &machine, (from, to)), "{}", case());
            let Ok(found) = found else {
                rejected += 1;
                continue;
            };
            let times = rng.u8(2..30);
            let mut firings = (0..times).flat_map(|_| &walk.firings[from..to]);
            let end =
                firings.try_fold(walk.states[from].clone(), |state, it| machine.fire(&state, it));
            let steps = vec![Step::Repeat { times: times.into(), steps: pass.clone() }];
            let gain = end.as_ref().map(|end| end.balance(GOLD) - walk.states[from].balance(GOLD));
            assert_eq!(
                check(Lasso { setup, steps, strategy: None }).ok().map(|it| it.pass.gain),
                gain,
                "{}",
                case()
            );
            assert!(found.certificate.is_none() || end.is_some(), "{}", case());
            *if found.certificate.is_some() { &mut certified } else { &mut withheld } += 1;
        }
    }
    println!("{certified} certified, {withheld} withheld, {rejected} rejected");
    assert!(certified.min(withheld).min(rejected) > 100, "{certified} {withheld} {rejected}");
}
