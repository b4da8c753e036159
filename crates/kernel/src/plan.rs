//! Plans: exchanges in a row, with repeats that cost the same to check however long they are.
//!
//! Each pass of a repeat changes the state by the same amounts, and each thing that a step asks of
//! a slot is an interval. So the passes that succeed are an unbroken run, and a repeat is valid
//! exactly when its first and last passes are. Those two are played, and the [`Composite`] of a pass
//! says where the others lead. Outcomes are not like that, so a draw is repeated only where they
//! are [supposed](Economy::supposing). Nor are formulas and waiting, so every pass of those is played.

use alloc::{vec, vec::Vec};

use crate::{
    Composite, Economy, Exchange, Obstacle, Quantity, Receipt, Refusal, Rules, Term, limits,
};

/// One step of a plan.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// An exchange.
    Exchange(Exchange),
    /// Some steps, several times over.
    Repeat {
        /// How many passes.
        times: Quantity,
        /// One pass.
        steps: Vec<Step>,
    },
}

impl Step {
    /// Each exchange of a plan as it is written, with its units over all the passes around it.
    pub fn totals(plan: &[Step]) -> Vec<(&Exchange, Quantity)> {
        let mut totals = Vec::new();
        for step in plan {
            match step {
                Self::Exchange(exchange) => totals.push((exchange, exchange.units.clone())),
                Self::Repeat { times, steps } => {
                    totals.extend(Self::totals(steps).into_iter().map(|(it, n)| (it, n * times)));
                }
            }
        }
        totals
    }

    /// How many single firings, and so how many turns, a plan takes. An outcome is neither.
    pub fn firings(plan: &[Step]) -> Quantity {
        let firings = Self::totals(plan).into_iter().filter(|(it, _)| it.outcome.is_none());
        firings.map(|(_, units)| units).sum()
    }
}

impl Rules {
    /// Whether every exchange of a plan is of a [constant](Self::is_constant) rate.
    pub fn is_constant_plan(&self, plan: &[Step]) -> bool {
        plan.iter().all(|step| match step {
            Step::Exchange(it) => {
                it.rate.index() >= self.rates().len() || self.is_constant(it.rate)
            }
            Step::Repeat { steps, .. } => self.is_constant_plan(steps),
        })
    }

    /// How many exchanges and single firings a plan plays one at a time.
    pub fn stepwise(&self, plan: &[Step]) -> Quantity {
        let varying =
            plan.iter().filter(|step| !self.is_constant_plan(core::slice::from_ref(step)));
        varying
            .map(|step| match step {
                Step::Exchange(exchange) => exchange.units.clone(),
                Step::Repeat { times, steps } => times * (self.stepwise(steps) + steps.len()),
            })
            .sum()
    }
}

/// What one step of a plan did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StepReceipt {
    /// An exchange was applied.
    Applied(Receipt),
    /// A repeat was applied.
    Repeated {
        /// How many passes.
        times: Quantity,
        /// What the first pass did.
        first: Vec<StepReceipt>,
    },
}

impl Economy {
    /// Commits a plan whole, or changes nothing.
    pub fn run(&mut self, plan: &[Step]) -> Result<Vec<StepReceipt>, Refusal> {
        if self.rules().stepwise(plan) > limits::STEPWISE.into() {
            return Err(Refusal::TooLong);
        }
        let mut fork = self.fork();
        let receipts = fork.run_nested(plan, 0)?;
        *self = fork;
        Ok(receipts)
    }

    fn run_nested(&mut self, plan: &[Step], depth: usize) -> Result<Vec<StepReceipt>, Refusal> {
        if depth > limits::REPEAT_NESTING {
            return Err(Refusal::TooDeep);
        }
        let run_step = |step: &Step| match step {
            Step::Exchange(exchange) => self.apply(exchange).map(StepReceipt::Applied),
            Step::Repeat { times, steps } if times.is_zero() || steps.is_empty() => {
                Err(Refusal::Empty)
            }
            Step::Repeat { times, steps } => {
                let start = self.rules().time().map(|clock| self.balance(clock.time).clone());
                let first = self.run_nested(steps, depth + 1)?;
                if !self.rules().is_constant_plan(steps) {
                    let is_draw = |it: &(&Exchange, _)| it.0.outcome.is_some();
                    if !times.is_one()
                        && !self.is_supposing
                        && Step::totals(steps).iter().any(is_draw)
                    {
                        return Err(Refusal::SeveralDraws);
                    }
                    for _ in 1..usize::try_from(times).or(Err(Refusal::TooLong))? {
                        self.run_nested(steps, depth + 1)?;
                        if let Some((clock, start)) = self.rules().time().zip(start.as_ref()) {
                            clock.meter(&(self.balance(clock.time) - start))?;
                        }
                    }
                } else if *times > Quantity::ONE {
                    self.skip_passes(steps, &(times - 2u8))?;
                    self.run_nested(steps, depth + 1)?;
                }
                Ok(StepReceipt::Repeated { times: times.clone(), first })
            }
        };
        plan.iter().map(run_step).collect()
    }

    /// Moves to where more passes would end. The caller's next pass is what justifies this.
    fn skip_passes(&mut self, pass: &[Step], passes: &Quantity) -> Result<(), Refusal> {
        let pass = Composite::of_plan(self.rules(), pass)?;
        for &Term { slot, ref delta, .. } in pass.terms().expect("the first pass was played") {
            match self.rules().nature() {
                Some(it) if slot == it.draws && !self.is_supposing => {
                    return Err(Refusal::SeveralDraws);
                }
                Some(it) if slot == it.pending && !delta.is_zero() => {
                    return Err(Refusal::DrawPending);
                }
                _ => {}
            }
            let held = self.balance(slot).clone();
            let obstacle = match Quantity::try_from(delta * passes + &held) {
                Ok(reached) => {
                    let excess = self.excess(slot, &reached);
                    self.balances.set(slot, reached);
                    excess
                }
                Err(_) => {
                    let needed = delta.clone().into_parts().1 * passes;
                    Some(Obstacle::Shortfall { slot, needed, held })
                }
            };
            if let Some(obstacle) = obstacle {
                return Err(Refusal::Blocked(vec![obstacle]));
            }
        }
        Ok(())
    }
}
