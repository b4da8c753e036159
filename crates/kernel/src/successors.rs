//! Every state that one firing leads to, for a search of a model that has no [net](crate::Net).

use alloc::{vec, vec::Vec};

use crate::{
    BoundRate, Budget, Economy, Exchange, Folding, NoNet, Phase, Quantity, Refusal, Rules, Sifted,
    Stop, limits,
};

/// The firings that are tried between two looks at the watch.
const WATCHED: u64 = 64;

/// Lists the successors of one state after another, within a budget.
pub struct Successors<'a> {
    firings: Vec<BoundRate>,
    budget: &'a Budget<'a>,
    phase: Phase,
    tried: u64,
    /// How many more choices may be tried, past those that each state has for free.
    spare: u64,
}

impl<'a> Successors<'a> {
    /// It is an error if the roles can be bound in too many ways.
    pub fn new(rules: &Rules, budget: &'a Budget<'a>, phase: Phase) -> Result<Self, NoNet> {
        Folding::new(rules)?;
        let fired = rules.rate_ids().filter(|rate| rules.rates()[rate.index()].period().is_none());
        let firings = fired.flat_map(|rate| rules.bindings(rate)).collect();
        let spare = limits::CHOICES.max(budget.states / limits::STATES_PER_CHOICE);
        Ok(Self { firings, budget, phase, tried: 0, spare })
    }

    /// Shows `see` each firing that a state accepts, with an outcome for each of its draws, and the
    /// state after those. They come in the order of the moves of a net. `states` is told to the watch.
    pub fn each<E: From<Stop>>(
        &mut self,
        from: &Economy,
        states: u64,
        mut see: impl FnMut(&[Exchange], &Economy) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut free = limits::FREE_CHOICES;
        let mut tick = |is_choice: bool| {
            if self.tried % WATCHED == 0 {
                self.budget.check(self.phase, states)?;
            }
            self.tried += 1;
            let left = if free > 0 { &mut free } else { &mut self.spare };
            *left = left.checked_sub(is_choice.into()).ok_or(Stop::States)?;
            Ok::<_, Stop>(())
        };
        tick(false)?;
        for bound in self.firings.iter().filter(|bound| from.meets_constant_parts(bound)) {
            let law = &from.rules().rates()[bound.rate.index()];
            for sifted in from.sift_choices(bound) {
                tick(!law.choose.is_empty())?;
                let Sifted::Choice(chosen) = sifted else { continue };
                let accounts = bound.accounts.clone();
                let firing = Exchange { accounts, chosen, ..Exchange::once(bound.rate) };
                let mut waiting = vec![(vec![firing], from.fork().supposing())];
                while let Some((steps, mut economy)) = waiting.pop() {
                    tick(steps.len() > 2)?;
                    if let Err(refusal) = economy.apply(&steps[steps.len() - 1]) {
                        refusal.stop().map_or(Ok(()), Err)?;
                        continue;
                    }
                    let outcomes = economy.possible_outcomes();
                    if outcomes.is_empty() {
                        see(&steps, &economy)?;
                    }
                    for (outcome, _) in outcomes.into_iter().rev() {
                        waiting.push(([&steps[..], &[outcome]].concat(), economy.fork()));
                    }
                }
            }
        }
        Ok(())
    }
}

impl Economy {
    /// Each outcome that the pending draw could have under some seed, with its weight.
    pub fn possible_outcomes(&self) -> Vec<(Exchange, Quantity)> {
        let pending = self.rules().nature().map(|nature| self.balance(nature.pending));
        let Some((rate, accounts, draw)) = pending.and_then(|it| self.rules().ticket_holder(it))
        else {
            return Vec::new();
        };
        let law = &self.rules().rates()[rate.index()];
        let resolved = law.weights(&self.pending_values()).unwrap_or_default();
        let weighed = law.outcomes_of(draw).map(|outcome| {
            let (accounts, weight) = (accounts.clone(), law.weight(outcome, &resolved).clone());
            (Exchange { accounts, outcome: Some(outcome), ..Exchange::once(rate) }, weight)
        });
        weighed.filter(|(_, weight)| !weight.is_zero()).collect()
    }

    /// A quick test that every accepted firing passes, since formulas only ask for more.
    fn meets_constant_parts(&self, bound: &BoundRate) -> bool {
        bound.effects.iter().all(|effect| {
            let held = self.balance(effect.slot);
            &effect.consume + &effect.keep <= *held
                && effect.guards.iter().all(|it| it.admits(held))
        })
    }
}

impl Refusal {
    /// The limit that it runs into, where it is [operational](Self::is_operational).
    pub fn stop(&self) -> Option<Stop> {
        match self {
            Self::TooLong => Some(Stop::States),
            _ => self.is_operational().then_some(Stop::Digits),
        }
    }
}
