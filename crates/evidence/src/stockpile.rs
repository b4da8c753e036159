//! Stockpiles: growth without end where no one pass repeats forever.
//!
//! A grant for the poor can be parked in goods for as long as one likes, and the goods sold at the
//! end. Such a plan has *stages*, each a set-up and a pass, and plays every pass `n` times. Each
//! balance on the way is then linear in `n` and in the number of the pass. So a plan that works for
//! 1 works for any `n`, if a greater `n` never leaves less of a slot, nor more where a step minds that.

use std::collections::BTreeMap;

use multiagent_kernel::{Budget, Composite, Integer, SlotId, Step, Term};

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
            let setup = Played::run(&mut economy, target, setup, budget)?;
            let pass = Played::run(&mut economy, target, pass, budget)?;
            for (exchange, _) in Step::totals(&pass.steps) {
                let rate = model.rate(exchange.rate);
                if model.is_intended(exchange.rate) || rate.is_timed() || !rate.outcomes.is_empty()
                {
                    return Err(Flaw::IncomeOrLuck(exchange.rate).into());
                }
            }
            for term in terms(model, &setup)? {
                bear(&term, drift.entry(term.slot).or_default())?;
            }
            for term in terms(model, &pass)? {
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

fn terms(model: &CheckedModel, played: &Played) -> Result<Vec<Term>, Rejection> {
    let whole = Composite::of_plan(model.rules(), &played.steps)?;
    Ok(whole.terms().expect("the steps were played").cloned().collect())
}

/// Checks that a term which admits a balance also admits it with any multiple of a drift added.
fn bear(term: &Term, drift: &Integer) -> Result<(), Flaw> {
    let is_harmless = drift.is_zero() || *drift > Integer::ZERO && term.most.is_none();
    if is_harmless { Ok(()) } else { Err(Flaw::DoesNotScale(term.slot)) }
}
