//! Loops in a cover: its plays as the kernel makes them, and trials for the mixes that have none.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{Lasso, Loop};
use multiagent_kernel::{Integer, RateId, Ratio, SlotId, Step, StepReceipt, Stop};

use super::{LoopList, LoopSearch};
use crate::{
    advice,
    effort::Task,
    mix,
    notes::LoopNotes,
    play::{self, Counts, Play},
    scope::Scope,
    trials::{self, Actor, Found, Trials},
};

/// The steps for a set-up and a pass, with waits where they are needed, unless the kernel refuses them.
pub(super) fn steps(
    scope: &Scope,
    needs: &BTreeMap<SlotId, Integer>,
    plays: [&[Play]; 2],
) -> Option<[Vec<Step>; 2]> {
    if scope.model.is_plain() {
        return Some(plays.map(|plays| play::steps(scope.model, scope.net, plays)));
    }
    let trials = Trials::new(Task::Loop.trials(), scope.budget);
    let mut actor = Actor::open(scope.model, needs, &trials)?;
    let [setup, pass] = plays.map(|plays| actor.perform_whole(scope.net, plays));
    Some([setup?, pass?])
}

impl LoopSearch {
    /// Looks on the kernel for a loop through the rates of a mix, and says whether it has listed one.
    pub(super) fn try_on_the_kernel(
        &mut self,
        scope: &Scope,
        list: &mut dyn LoopList,
        counts: &Counts,
    ) -> Result<bool, Stop> {
        let real = counts.keys().filter(|&&id| scope.is_real(id));
        let rates: BTreeSet<_> = real.map(|&id| scope.net[id].rate).collect();
        if scope.model.is_plain() || !self.tried.insert(rates.clone()) {
            return Ok(false);
        }
        let allowance = Task::Bound.trials().saturating_sub(self.trials) / 2;
        let trials = Trials::new(allowance, scope.budget);
        let found = trials::search(scope, counts, |id| self.allows(scope, id), &trials)?;
        self.trials += allowance - trials.left();
        let Some(Found { checked, compounds }) = found else { return Ok(false) };

        // Each must be of the mix, or setting it aside would not end this search.
        let shared = &rates & &checked.rates();
        let payer =
            Some(scope.net[mix::payer(scope, counts)].rate).filter(|it| shared.contains(it));
        let has_formulas =
            |rate: &&RateId| scope.model.rules().rates()[rate.index()].has_formulas();
        let Some(&payer) = payer.as_ref().or(shared.iter().find(has_formulas)).or(shared.first())
        else {
            return Ok(false);
        };
        let cause =
            shared.iter().copied().find(|rate| self.causes.contains_key(rate)).unwrap_or(payer);
        let notes = LoopNotes { cause, compounds, ..notes(scope, &checked, payer) };
        let Loop { needs, setup, pass, .. } = checked;
        let lasso = Lasso { setup: setup.steps, steps: pass.steps, strategy: None };
        let Some(fate) = list.enter(scope, (needs, lasso), &notes)? else { return Ok(false) };
        fate.apply(scope.target, &mut self.exemptions);
        self.progress += 1;
        self.notes.push(notes);
        Ok(true)
    }
}

fn notes(scope: &Scope, found: &Loop, payer: RateId) -> LoopNotes {
    let firings = Step::totals(&found.pass.steps).into_iter().filter(|(it, _)| it.rate == payer);
    let firings = firings.map(|(_, units)| Integer::from(units)).sum::<Integer>().max(Integer::ONE);
    let (mut spent, mut capital) = (Integer::ZERO, Integer::ZERO);
    for receipt in &found.pass.receipts {
        let StepReceipt::Applied(receipt) = receipt else { continue };
        for change in receipt.changes.iter().filter(|change| change.slot == scope.target) {
            spent += Integer::from(change.before.clone()) - &change.after;
            capital = capital.max(spent.clone());
        }
    }
    LoopNotes {
        id: advice::id(scope, found.rates()),
        payer,
        cause: payer,
        also_pays: BTreeSet::new(),
        capital,
        margin: Ratio::from(found.gain.clone()) / firings,
        fixes: Vec::new(),
        compounds: None,
        counts: Counts::new(),
    }
}
