//! What a step costs, worked out from its shape and the rate book. No balance is read, so the cost
//! is the same wherever and whenever the order is applied.

use multiagent_kernel::{Quantity, Refusal, Step, limits};

use crate::{Denial, Terms};

/// The most that one order may cost.
pub const MAX_COST: u64 = 1_000_000;
/// The most exchanges and repeats that it may be written with.
pub const MAX_STEPS: usize = 1_000;
/// The most bits in a count of units or of passes.
pub const MAX_UNIT_BITS: usize = 256;

/// One signature, against 1 for each amount that a firing reads or changes.
const SIGNATURE: u64 = 500;

impl Terms {
    /// The cost of a step with so many signatures, unless it is past a limit or is not the model's.
    pub fn cost(&self, step: &Step, signatures: usize) -> Result<u64, Denial> {
        let mut steps = 0;
        let work = self.work(step, 0, &mut steps)?;
        // Each signature hashes the whole message again.
        let cost = (signatures as u64)
            .saturating_mul(SIGNATURE + 4 * (steps + signatures) as u64)
            .saturating_add(work);
        if cost > MAX_COST { Err(Denial::TooCostly) } else { Ok(cost) }
    }

    fn work(&self, step: &Step, depth: usize, steps: &mut usize) -> Result<u64, Denial> {
        *steps += 1;
        let (Step::Exchange(multiagent_kernel::Exchange { units: count, .. })
        | Step::Repeat { times: count, .. }) = step;
        if *steps > MAX_STEPS || *count >= Quantity::ONE << MAX_UNIT_BITS {
            return Err(Denial::TooLarge);
        }
        match step {
            Step::Repeat { .. } if depth == limits::REPEAT_NESTING => Err(Refusal::TooDeep.into()),
            // The kernel plays the first pass and the last.
            Step::Repeat { steps: pass, .. } => pass.iter().try_fold(1u64, |sum, step| {
                Ok(self.work(step, depth + 1, steps)?.saturating_mul(2).saturating_add(sum))
            }),
            Step::Exchange(exchange) if exchange.outcome.is_some() => Err(Refusal::NotDrawn.into()),
            Step::Exchange(exchange) => {
                let work = self.rules.work(exchange.rate, &exchange.accounts)? as u64;
                if work > MAX_COST { Err(Denial::TooCostly) } else { Ok(work) }
            }
        }
    }
}
