//! Plans: exchanges in a row, with repeats.

use std::collections::HashMap;

use multiagent_kernel::{self as kernel, limits};
use serde::{Deserialize, Serialize};

use crate::{Amount, Exchange, Model, Refusal};

/// The most steps in one pass of a repeat that [`runs`] looks for.
const LONGEST_PASS: usize = 32;

/// One step of a plan.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Step {
    /// An exchange.
    Exchange(Exchange),
    /// Some steps, several times over.
    #[non_exhaustive]
    Repeat {
        /// How many passes.
        #[serde(rename = "repeat")]
        times: Amount,
        /// One pass.
        steps: Vec<Step>,
    },
}

impl Step {
    /// Each exchange of a plan once, with its units over all of it, in the order of first firing.
    pub(crate) fn tally(plan: &[Step]) -> Vec<Exchange> {
        fn add(plan: &[Step], passes: &Amount, sums: &mut HashMap<Exchange, (usize, Amount)>) {
            for step in plan {
                match step {
                    Step::Exchange(exchange) => {
                        let turn = sums.len();
                        let (_, sum) =
                            sums.entry(exchange.clone().times(1)).or_insert((turn, 0.into()));
                        *sum = passes.clone() * exchange.units() + &*sum;
                    }
                    Step::Repeat { times, steps } => add(steps, &(passes.clone() * times), sums),
                }
            }
        }
        let mut sums = HashMap::new();
        add(plan, &1.into(), &mut sums);
        let mut sums: Vec<_> = sums.into_iter().collect();
        sums.sort_by_key(|(_, (turn, _))| *turn);
        sums.into_iter().map(|(exchange, (_, units))| exchange.times(units)).collect()
    }

    /// Some steps, several times over.
    pub fn repeat(times: impl Into<Amount>, steps: impl Into<Vec<Step>>) -> Self {
        Self::Repeat { times: times.into(), steps: steps.into() }
    }

    /// The same plan for a reader: steps that come again and again are written as a repeat.
    pub fn fold(plan: &[Step]) -> Vec<Step> {
        let fold = |(times, pass): (usize, &[Step])| match pass {
            [step] if times == 1 => step.clone(),
            _ => Self::repeat(times, Self::fold(pass)),
        };
        runs(plan).map(fold).collect()
    }

    /// How many single firings, and so how many turns, a plan takes. An outcome is neither.
    pub fn firings(plan: &[Step]) -> Amount {
        plan.iter().fold(Amount::default(), |sum, step| match step {
            Self::Exchange(exchange) if exchange.outcome().is_some() => sum,
            Self::Exchange(exchange) => sum + exchange.units(),
            Self::Repeat { times, steps } => sum + Self::firings(steps) * times,
        })
    }

    pub(crate) fn of(model: &Model, plan: &[kernel::Step]) -> Vec<Self> {
        let named = |step: &kernel::Step| match step {
            kernel::Step::Exchange(exchange) => Self::Exchange(Exchange::of(model, exchange)),
            kernel::Step::Repeat { times, steps } => {
                Self::repeat(Amount::of(times.clone()), Self::of(model, steps))
            }
        };
        plan.iter().map(named).collect()
    }

    pub(crate) fn lower(
        plan: &[Self],
        model: &Model,
        depth: usize,
    ) -> Result<Vec<kernel::Step>, Refusal> {
        if depth > limits::REPEAT_NESTING {
            return Err(Refusal::TooDeep);
        }
        let lower = |step: &Self| match step {
            Self::Exchange(exchange) => exchange.lower(model).map(kernel::Step::Exchange),
            Self::Repeat { times, steps } => Ok(kernel::Step::Repeat {
                times: times.quantity().map_err(|_| Refusal::Empty)?,
                steps: Self::lower(steps, model, depth + 1)?,
            }),
        };
        plan.iter().map(lower).collect()
    }
}

impl From<Exchange> for Step {
    fn from(exchange: Exchange) -> Self {
        Self::Exchange(exchange)
    }
}

/// Cuts a list into passes and how often each comes in a row. One that comes once is one item.
pub(crate) fn runs<T: PartialEq>(mut rest: &[T]) -> impl Iterator<Item = (usize, &[T])> {
    std::iter::from_fn(move || {
        let mut best = (1, rest.get(..1)?);
        for length in 1..=LONGEST_PASS.min(rest.len() / 2) {
            let pass = &rest[..length];
            let times = rest.chunks_exact(length).take_while(|next| *next == pass).count();
            if times > 1 && times * length > best.0 * best.1.len() {
                best = (times, pass);
            }
        }
        rest = &rest[best.0 * best.1.len()..];
        Some(best)
    })
}
