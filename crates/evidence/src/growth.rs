//! One proof that many slots grow without end: passes, each of which may use up what those before
//! it make.
//!
//! By induction, some play leaves every slot at or above its opening balance, and any amount in each
//! slot that has grown. No pass minds too much of anything, so the next can start from there.

use std::collections::BTreeSet;

use multiagent_kernel::{Composite, Integer, SlotId, Step, Term};

use crate::{CheckedModel, Rejection, Withheld, rejection::Flaw};

/// Slots that grow from nothing, from the given start, with no luck and no intended rate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Growth {
    passes: Vec<Vec<Step>>,
    slots: BTreeSet<SlotId>,
}

impl Growth {
    /// Keeps one more pass, and adds the slots that it raises.
    pub fn add(&mut self, model: &CheckedModel, pass: Vec<Step>) -> Result<(), Rejection> {
        let (rules, whole) = (model.rules(), Composite::of_plan(model.rules(), &pass)?);
        for (exchange, _) in Step::totals(&pass) {
            Composite::of(rules, exchange)?;
            if model.is_intended(exchange.rate) {
                return Err(Flaw::NoLoop(Withheld::Intended).into());
            }
        }
        let is_met = |term: &Term| {
            let opening = Integer::from(rules.slot(term.slot).opening.clone());
            let is_kept = term.admits(&opening) && term.delta >= Integer::ZERO;
            match rules.is_declared(term.slot) {
                true => term.most.is_none() && (is_kept || self.slots.contains(&term.slot)),
                false => is_kept && term.delta.is_zero(),
            }
        };
        let terms = whole.terms().filter(|terms| terms.clone().all(is_met));
        let terms = terms.ok_or(Flaw::NoLoop(Withheld::NotRestored))?;
        self.slots.extend(terms.filter(|term| term.delta > Integer::ZERO).map(|term| term.slot));
        self.passes.push(pass);
        Ok(())
    }

    /// The passes, in order.
    pub fn passes(&self) -> &[Vec<Step>] {
        &self.passes
    }

    /// The slots.
    pub fn slots(&self) -> &BTreeSet<SlotId> {
        &self.slots
    }
}
