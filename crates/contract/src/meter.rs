//! What a step costs. That is worked out from its shape and the rate book, so it is the same wherever
//! and whenever the order is applied. Only what the clock does is counted from the state.

use multiagent_kernel::{Economy, Exchange, Quantity, Refusal, SlotId, Step, limits};

use crate::{Denial, Terms};

/// The most that one order may cost.
pub const MAX_COST: u64 = 1_000_000;
/// The most exchanges and repeats that it may be written with.
pub const MAX_STEPS: usize = 1_000;
/// The most bits in a count of units or of passes, or in a chosen number.
pub const MAX_UNIT_BITS: usize = 256;

/// One signature, against 1 for each amount that a firing reads or changes.
const SIGNATURE: u64 = 500;
/// So many deliveries in a list that is read cost 1.
const DELIVERIES: usize = 8;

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
        let (Step::Exchange(Exchange { units: count, .. }) | Step::Repeat { times: count, .. }) =
            step;
        if *steps > MAX_STEPS || is_too_large(count) {
            return Err(Denial::TooLarge);
        }
        let is_constant = || self.rules.is_constant_plan(core::slice::from_ref(step));
        let each = u64::try_from(count).unwrap_or(u64::MAX).max(1);
        match step {
            Step::Repeat { .. } if depth == limits::REPEAT_NESTING => Err(Refusal::TooDeep.into()),
            Step::Repeat { steps: pass, .. } => {
                // Of constant rates, the kernel plays the first pass and the last.
                let passes = if is_constant() { 2 } else { each };
                pass.iter().try_fold(1u64, |sum, step| {
                    Ok(self
                        .work(step, depth + 1, steps)?
                        .saturating_mul(passes)
                        .saturating_add(sum))
                })
            }
            Step::Exchange(exchange) if exchange.outcome.is_some() => Err(Refusal::NotDrawn.into()),
            Step::Exchange(exchange) if exchange.chosen.iter().any(is_too_large) => {
                Err(Denial::TooLarge)
            }
            Step::Exchange(exchange) => {
                let work = self.rules.work(exchange.rate, &exchange.accounts)? as u64;
                let work = if is_constant() { work } else { work.saturating_mul(each) };
                let expected = self.rules.rates()[exchange.rate.index()].choose.len();
                if exchange.chosen.len() != expected {
                    Err(Refusal::ChoiceCount { expected, given: exchange.chosen.len() }.into())
                } else if work > MAX_COST {
                    Err(Denial::TooCostly)
                } else {
                    Ok(work)
                }
            }
        }
    }
}

fn is_too_large(count: &Quantity) -> bool {
    *count >= Quantity::ONE << MAX_UNIT_BITS
}

/// What the clock adds to the cost of one firing in a state: the lists of deliveries that the firing
/// reads and, if it lets time pass, each stop on the way and each rate that is due.
pub(crate) fn clock_cost(economy: &Economy, firing: &Exchange) -> u64 {
    let rules = economy.rules();
    let clock = rules.time().filter(|clock| !clock.is_simple);
    let (Some(clock), Ok(bound)) = (clock, rules.bind(firing.rate, &firing.accounts)) else {
        return 0;
    };
    let list = |slot: SlotId| economy.on_the_way(slot).len().div_ceil(DELIVERIES);
    let mut cost = Quantity::from(bound.effects.iter().map(|it| list(it.slot)).sum::<usize>());
    let span = if firing.rate == clock.wait {
        economy.next_due()
    } else if rules.moves_clock(firing.rate) {
        let read = |reading: &_| economy.reading(reading, &firing.chosen);
        rules.resolve(&bound, &rules.formulas(&bound), &read).ok().map(|it| it.takes)
    } else {
        None
    };
    if let Some(span) = span.filter(|span| !span.is_zero()) {
        let arrivals = clock.queues.iter().flat_map(|&(slot, _)| economy.on_the_way(slot));
        let mut stops = Quantity::from(1 + arrivals.filter(|[due, _]| *due < span).count());
        for timer in &clock.timers {
            let times = (&span + &timer.period - economy.balance(timer.next)) / &timer.period;
            cost += &times * rules.work(timer.rate, &[]).unwrap_or_default();
            stops += times;
        }
        let lists: usize = clock.queues.iter().map(|&(slot, _)| 1 + list(slot)).sum();
        cost += stops * (1 + clock.timers.len() + clock.busy.len() + lists);
    }
    u64::try_from(cost).unwrap_or(u64::MAX)
}
