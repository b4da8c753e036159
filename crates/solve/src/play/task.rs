//! One firing in machine words: what it asks, what it does, and how long it takes.

use std::borrow::Cow;

use multiagent_kernel::{
    BoundRate, Comparison, Formula, Operator, Part, Quantity, RateId, Reading, Rules, SlotId,
    Undefined,
};

use super::number::{Halt, Number, WORD};

/// A firing that chooses no numbers, and whose odds and durations are constant.
pub(super) struct Task {
    pub(super) rate: RateId,
    effects: Box<[Effect]>,
    /// By the position of the effect that each is part of.
    formulas: Box<[(Part<usize>, Sum)]>,
    pub(super) draws: Box<[Draw]>,
    /// How long its worker is busy.
    pub(super) takes: i64,
    /// How long it is until its goods arrive.
    pub(super) delay: i64,
    /// The slot of its worker's time, where the clock has one.
    pub(super) busy: Option<usize>,
}

/// What a firing asks of one slot, and does to it.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    pub(super) slot: usize,
    pub(super) consume: i64,
    pub(super) produce: i64,
    keep: i64,
    /// The balances that its guards admit.
    least: i64,
    pub(super) most: i64,
    top_prize: i64,
    cap: i64,
    /// The slot that holds the total that is on its way here.
    coming: Option<usize>,
    /// The position of the queue that its goods go by, unless they come at once.
    pub(super) queue: Option<usize>,
    pub(super) is_set: bool,
}

pub(super) struct Draw {
    /// The position of its first outcome among all those of the rate.
    pub(super) first: usize,
    /// For each outcome, the weight of those up to it.
    pub(super) odds: Box<[u64]>,
    /// For each outcome, the position of each effect that it adds to, and how much.
    pub(super) prizes: Box<[Vec<(usize, i64)>]>,
}

fn word(number: &Quantity) -> Option<i64> {
    i64::of(&number.clone().into())
}

impl Task {
    /// There is none where only the kernel can make the firing.
    pub(super) fn new(rules: &Rules, bound: &BoundRate) -> Option<Self> {
        let (law, parts) = (&rules.rates()[bound.rate.index()], rules.formulas(bound).parts);
        let is_timed = |(part, _): &(Part<_>, _)| matches!(part, Part::Takes | Part::After);
        let is_plain = law.choose.is_empty()
            && (parts.is_empty() || law.outcomes.is_empty() && !rules.has_invariants())
            && !parts.iter().any(is_timed)
            && rules.broken_invariants(bound).is_empty();
        if !is_plain {
            return None;
        }
        let delay = word(&(&bound.takes + &bound.after))?;
        let effects = bound.effects.iter().map(|effect| {
            let is_set = parts.iter().any(|(part, _)| *part == Part::Set(effect.slot));
            Effect::new(rules, effect, is_set, delay)
        });
        let position = |slot: &SlotId| bound.effects.partition_point(|it| it.slot < *slot);
        let formulas = parts.iter().map(|(part, it)| (part.map(position), Sum::new(rules, it)));
        let mut prizes = vec![Vec::new(); law.outcomes.len()];
        for (at, effect) in bound.effects.iter().enumerate() {
            for prize in &effect.prizes {
                prizes[prize.outcome].push((at, word(&prize.amount)?));
            }
        }
        let draws = law.draws().map(|outcomes| {
            let mut sum = Quantity::ZERO;
            let odds = law.outcomes[outcomes.clone()].iter().map(|outcome| {
                sum += &outcome.weight;
                u64::try_from(&sum).ok()
            });
            let odds = odds.collect::<Option<_>>()?;
            Some(Draw { first: outcomes.start, odds, prizes: prizes[outcomes].into() })
        });
        let worker = rules.worker(bound.rate, &bound.accounts);
        let workers = rules.time().map_or(&[][..], |clock| &clock.busy);
        let busy = workers.binary_search_by_key(&worker, |it| it.0).ok();
        Some(Self {
            rate: bound.rate,
            effects: effects.collect::<Option<_>>()?,
            formulas: formulas.collect(),
            draws: draws.collect::<Option<_>>()?,
            takes: word(&bound.takes)?,
            delay,
            busy: busy.map(|at| workers[at].1.index()),
        })
    }

    /// Its constant effect on a slot, if it reads or changes that.
    pub(super) fn effect(&self, slot: usize) -> Option<&Effect> {
        self.effects.iter().find(|effect| effect.slot == slot)
    }

    /// What it does in a state, unless the rules refuse it there.
    #[inline]
    pub(super) fn assess(&self, state: &[i64]) -> Result<Option<Cow<'_, [Effect]>>, Halt> {
        let effects = match self.formulas.is_empty() {
            true => Some(Cow::Borrowed(&self.effects[..])),
            false => self.resolve(state)?.map(Cow::Owned),
        };
        Ok(effects.filter(|effects| effects.iter().all(|effect| effect.is_allowed(state))))
    }

    /// Adds what its formulas come to.
    fn resolve(&self, state: &[i64]) -> Result<Option<Vec<Effect>>, Halt> {
        let mut effects = self.effects.to_vec();
        for (part, formula) in &self.formulas {
            let Some(value) = formula.value(state, *part == Part::When)? else { return Ok(None) };
            let amount = match *part {
                Part::Consume(at) => &mut effects[at].consume,
                Part::Keep(at) => &mut effects[at].keep,
                Part::Produce(at) | Part::Set(at) => &mut effects[at].produce,
                _ => continue,
            };
            if !amount.grow(&value, &WORD) {
                return Err(Halt::Outgrown);
            }
        }
        // Nothing else is given to a slot that is set, so its `produce` is the new balance so far.
        for effect in effects.iter_mut().filter(|effect| effect.is_set) {
            let (before, after) = (state[effect.slot], effect.produce);
            let needed = effect.consume + effect.keep;
            effect.consume = effect.consume.max(before - after);
            effect.produce = after + effect.consume - before;
            effect.keep = (needed - effect.consume).max(0);
        }
        Ok(Some(effects))
    }
}

impl Effect {
    fn new(
        rules: &Rules,
        effect: &multiagent_kernel::Effect,
        is_set: bool,
        delay: i64,
    ) -> Option<Self> {
        let slot = rules.slot(effect.slot);
        let limits = |except| {
            let guards = effect.guards.iter().filter(move |guard| guard.comparison != except);
            guards.map(|guard| &guard.value)
        };
        let queue = rules.time().filter(|_| delay > 0 && !is_set).and_then(|clock| {
            clock.queues.binary_search_by_key(&effect.slot, |queue| queue.0).ok()
        });
        Some(Self {
            slot: effect.slot.index(),
            consume: word(&effect.consume)?,
            produce: word(&effect.produce)?,
            keep: word(&effect.keep)?,
            least: limits(Comparison::AtMost).max().map_or(Some(0), word)?,
            most: limits(Comparison::AtLeast).min().map_or(Some(i64::MAX), word)?,
            top_prize: word(&effect.top_prize())?,
            cap: slot.cap.as_ref().map_or(Some(i64::MAX), word)?,
            coming: slot.coming.map(SlotId::index),
            queue,
            is_set,
        })
    }

    /// The most that its slot may come to hold, with all that is on its way.
    #[inline]
    pub(super) fn reach(&self, state: &[i64]) -> i64 {
        let coming = self.coming.map_or(0, |list| state[list]);
        let after = (state[self.slot] - self.consume).saturating_add(self.produce);
        after.saturating_add(self.top_prize + coming)
    }

    #[inline]
    fn is_allowed(&self, state: &[i64]) -> bool {
        let held = state[self.slot];
        (self.least.max(self.consume + self.keep)..=self.most).contains(&held)
            && self.reach(state) <= self.cap
    }
}

/// A formula. One of whole numbers, sums, products, minima and maxima is worked out in words.
enum Sum {
    Whole(Term),
    /// It reads slots by their positions.
    Exact(Formula<usize>),
}

enum Term {
    Number(i64),
    Slot(usize),
    Fold(fn(i64, i64) -> Option<i64>, Box<[Term]>),
}

impl Sum {
    fn new(rules: &Rules, formula: &Formula<Reading>) -> Self {
        let formula = formula.replace(|reading| match *reading {
            Reading::Balance(slot) => Formula::Variable(slot.index()),
            Reading::Coming(slot) => (rules.slot(slot).coming)
                .map_or(Formula::number(0), |list| Formula::Variable(list.index())),
            Reading::Chosen(_) => unreachable!("a task chooses no numbers"),
        });
        Term::new(&formula).map_or(Self::Exact(formula), Self::Whole)
    }

    /// There is none where an amount is no whole number of 0 or more, or a condition does not hold.
    fn value(&self, state: &[i64], is_condition: bool) -> Result<Option<i64>, Halt> {
        let read = |slot: &usize| Quantity::from(state[*slot] as u64);
        let exact = match self {
            Self::Whole(term) => {
                return match term.value(state).ok_or(Halt::Outgrown)? {
                    value if is_condition => Ok((value != 0).then_some(1)),
                    value if value > WORD => Err(Halt::Outgrown),
                    value => Ok((value >= 0).then_some(value)),
                };
            }
            Self::Exact(formula) if is_condition => {
                formula.value(&read).map(|value| (!value.is_zero()).then_some(Quantity::ONE))
            }
            Self::Exact(formula) => formula.amount(&read).map(Some),
        };
        match exact {
            Ok(Some(value)) => word(&value).map(Some).ok_or(Halt::Outgrown),
            Err(Undefined::TooLarge) => Err(Halt::Outgrown),
            Ok(None) | Err(_) => Ok(None),
        }
    }
}

impl Term {
    fn new(formula: &Formula<usize>) -> Option<Self> {
        let (operator, operands) = match formula {
            Formula::Number(number) if !number.is_int() => return None,
            Formula::Number(number) => return i64::of(number.numerator()).map(Self::Number),
            Formula::Variable(slot) => return Some(Self::Slot(*slot)),
            Formula::Apply(operator, operands) => (operator, operands),
        };
        let apply: fn(i64, i64) -> Option<i64> = match operator {
            Operator::Add => i64::checked_add,
            Operator::Subtract => i64::checked_sub,
            Operator::Multiply => i64::checked_mul,
            Operator::Min => |one, other| Some(one.min(other)),
            Operator::Max => |one, other| Some(one.max(other)),
            Operator::AtLeast => |one, other| Some((one >= other).into()),
            Operator::Equal => |one, other| Some((one == other).into()),
            _ => return None,
        };
        Some(Self::Fold(apply, operands.iter().map(Self::new).collect::<Option<_>>()?))
    }

    /// There is none where it overflows.
    fn value(&self, state: &[i64]) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Slot(slot) => Some(state[*slot]),
            Self::Fold(apply, operands) => {
                let (first, rest) = operands.split_first()?;
                rest.iter().try_fold(first.value(state)?, |sum, it| apply(sum, it.value(state)?))
            }
        }
    }
}
