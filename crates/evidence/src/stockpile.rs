//! Stockpiles: growth without end where no one pass repeats forever.
//!
//! A grant for the poor can be parked in goods for as long as one likes, and the goods sold at the
//! end. Such a plan has *stages*, each a set-up and a pass, and plays every pass `n` times. Each
//! balance on the way is then linear in `n` and in the number of the pass. So a plan that works for
//! 1 works for any `n`, if a greater `n` never leaves less of a slot, nor more where a step minds that.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{
    Budget, Comparison, Composite, Economy, Effect, Integer, Reading, Refusal, SlotId, Step, Term,
};

use crate::{CheckedModel, Played, Rejection, play::open, rejection::Flaw};

/// A part of a stockpile: as steps when it is proposed, and as [`Played`] once it is checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stage<Plan> {
    /// What is played once.
    pub setup: Plan,
    /// What is then played `n` times.
    pub pass: Plan,
}

/// Stages that can be played for any `n`, as the kernel has replayed them for 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stockpile {
    /// The stages, from the opening state.
    pub stages: Vec<Stage<Played>>,
    /// What the target gains each time that `n` is one more.
    pub gain: Integer,
}

impl Stockpile {
    /// Replays a proposal, and rejects it unless it gains as much as one likes.
    pub fn check(
        model: &CheckedModel,
        target: SlotId,
        stages: Vec<Stage<Vec<Step>>>,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let mut economy = open(model, budget).supposing();
        let mut played = Vec::new();
        // What one more of each pass so far adds to each slot.
        let mut drift = BTreeMap::<SlotId, Integer>::new();
        for Stage { setup, pass } in stages {
            let (setup, setup_terms) = run((model, &mut economy), target, setup, budget)?;
            let (pass, pass_terms) = run((model, &mut economy), target, pass, budget)?;
            for (exchange, _) in Step::totals(&pass.steps) {
                let rate = model.rate(exchange.rate);
                if model.is_intended(exchange.rate) || rate.is_timed() || !rate.outcomes.is_empty()
                {
                    return Err(Flaw::IncomeOrLuck(exchange.rate).into());
                }
            }
            for term in setup_terms {
                bear(&term, drift.entry(term.slot).or_default())?;
            }
            for term in pass_terms {
                // The first pass starts with the old drift, and the last with the new one.
                let drift = drift.entry(term.slot).or_default();
                bear(&term, drift)?;
                *drift += &term.delta;
                bear(&term, drift)?;
            }
            played.push(Stage { setup, pass });
        }
        let gain = drift.remove(&target).filter(|gain| !gain.is_zero());
        Ok(Self { stages: played, gain: gain.ok_or(Flaw::NoGain)? })
    }
}

/// Plays some steps, and gives what they ask of each slot and add to it. Where amounts are worked out,
/// they ask for just the balances that they found in any slot that could change them.
fn run(
    (model, economy): (&CheckedModel, &mut Economy),
    target: SlotId,
    steps: Vec<Step>,
    budget: &Budget,
) -> Result<(Played, Vec<Term>), Rejection> {
    let (rules, before) = (model.rules(), economy.clone());
    let played = Played::run(economy, target, steps, budget)?;
    match Composite::of_plan(rules, &played.steps) {
        Ok(whole) => {
            let terms = whole.terms().expect("the steps were played").cloned().collect();
            return Ok((played, terms));
        }
        Err(Refusal::Varies) if rules.time().is_none() && rules.nature().is_none() => {}
        Err(refusal) => return Err(refusal.into()),
    }
    let (mut named, mut minded) = (BTreeSet::new(), BTreeSet::new());
    for (exchange, _) in Step::totals(&played.steps) {
        let bound = rules.bind(exchange.rate, &exchange.accounts)?;
        let read = rules.formulas(&bound).readings().into_iter();
        minded.extend(read.filter_map(|it| match it {
            Reading::Balance(slot) | Reading::Coming(slot) => Some(slot),
            Reading::Chosen(_) => None,
        }));
        for Effect { slot, guards, .. } in &bound.effects {
            let has_most = rules.slot(*slot).cap.is_some()
                || guards.iter().any(|guard| guard.comparison != Comparison::AtLeast);
            if has_most { &mut minded } else { &mut named }.insert(*slot);
        }
    }
    let term = |&slot: &SlotId| {
        let least = Integer::from(before.balance(slot).clone());
        let (most, delta) =
            (minded.contains(&slot).then(|| least.clone()), economy.balance(slot) - &least);
        Term { slot, least, most, delta }
    };
    Ok((played, named.union(&minded).map(term).collect()))
}

/// Checks that a term which admits a balance also admits it with any multiple of a drift added.
fn bear(term: &Term, drift: &Integer) -> Result<(), Flaw> {
    let is_harmless = drift.is_zero() || *drift > Integer::ZERO && term.most.is_none();
    if is_harmless { Ok(()) } else { Err(Flaw::DoesNotScale(term.slot)) }
}
