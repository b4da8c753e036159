//! The values of a chosen number that matter: the ends of its range, all that is affordable, round
//! numbers, the numbers in its formulas, and where a rounded amount steps up.

use std::collections::BTreeSet;

use multiagent_kernel::{Formula, Integer, Part, Quantity, Ratio, Reading, Receipt};

use super::{Actor, action::Action};

/// The lowest values that are each tried, and those among which the best bargain is sought.
const LOWEST: u8 = 6;
const BARGAINS: u8 = 200;
/// The steps of each amount that are looked for.
const STEPS: usize = 3;

/// The choices of one action in one state. The first number varies, and any others are at one end.
pub(super) struct Sizes<'s, 'a> {
    actor: &'s Actor<'a>,
    action: &'s Action,
    /// Whether a firing leaves what it should.
    is_fit: &'s dyn Fn(&Receipt) -> bool,
    range: [Quantity; 2],
}

/// The highest value in a range that passes a test, where the lowest does and the rest are in order.
pub(super) fn last_where(
    [mut low, mut high]: [Quantity; 2],
    mut test: impl FnMut(&Quantity) -> bool,
) -> Quantity {
    if test(&high) {
        return high;
    }
    while &low + 1u8 < high {
        let is_far = high > (&low + 1u8) << 4;
        let middle = if is_far { (&low + 1u8) << 3 } else { (&low + &high) >> 1 };
        *(if test(&middle) { &mut low } else { &mut high }) = middle.clone();
    }
    low
}

impl<'s, 'a> Sizes<'s, 'a> {
    pub(super) fn new(
        actor: &'s Actor<'a>,
        action: &'s Action,
        is_fit: &'s dyn Fn(&Receipt) -> bool,
    ) -> Option<Self> {
        let [least, most] = action.formulas.range(0, &|it| actor.economy.reading(it, &[])).ok()?;
        let range = [least.try_into().ok()?, most.try_into().ok()?];
        (range[0] <= range[1]).then_some(Self { actor, action, is_fit, range })
    }

    /// All the numbers of a firing that is accepted and fit, with this as the first.
    pub(super) fn choice(&self, first: &Quantity) -> Option<Vec<Quantity>> {
        let count = self.action.formulas.choose.len();
        (0..1usize << (count - 1)).rev().find_map(|ends| {
            let mut chosen = vec![first.clone()];
            for at in 1..count {
                let range = self
                    .action
                    .formulas
                    .range(at, &|it| self.actor.economy.reading(it, &chosen))
                    .ok()?;
                chosen.push(range[ends >> (at - 1) & 1].clone().try_into().ok()?);
            }
            let receipt = self.actor.assess(&self.action.exchange(chosen))?;
            (self.is_fit)(&receipt).then_some(receipt.exchange.chosen)
        })
    }

    /// The lowest of a few likely values that can be chosen.
    pub(super) fn least(&self) -> Option<Quantity> {
        let [low, high] = &self.range;
        let likely: BTreeSet<_> = [low.clone(), low + 1u8]
            .into_iter()
            .chain(self.written())
            .chain(round_numbers(high).step_by(3))
            .collect();
        likely
            .into_iter()
            .filter(|it| (low..=high).contains(&it))
            .find(|it| self.choice(it).is_some())
    }

    pub(super) fn most(&self) -> Option<Quantity> {
        Some(last_where([self.least()?, self.range[1].clone()], |it| self.choice(it).is_some()))
    }

    /// The numbers in its formulas and their neighbours, at which a discount may set in.
    fn written(&self) -> impl Iterator<Item = Quantity> {
        let nodes = self.action.formulas.parts.iter().flat_map(|(_, formula)| formula.nodes());
        let numbers =
            nodes.filter_map(
                |node| if let Formula::Number(it) = node { Some(it.floor()) } else { None },
            );
        let numbers = numbers.take(24).flat_map(|it| [&it - 1u8, &it + 1u8, it]);
        numbers.filter_map(|it| it.try_into().ok())
    }

    fn value(&self, formula: &Formula<Reading>, first: &Quantity) -> Option<Ratio> {
        let read = |reading: &Reading| match reading {
            Reading::Chosen(_) => first.clone(),
            _ => self.actor.economy.reading(reading, &[]),
        };
        self.actor.trials.spend(1).then(|| formula.value(&read).ok())?
    }

    /// Those that lie between the least and the most that can be chosen.
    pub(super) fn telling(&self) -> BTreeSet<Quantity> {
        let (Some(least), Some(most)) = (self.least(), self.most()) else { return BTreeSet::new() };
        let mut sizes: BTreeSet<_> = (0..LOWEST)
            .map(|step| &least + step)
            .chain(round_numbers(&most))
            .chain(self.written())
            .collect();
        sizes.extend((0..4).map(|halvings| &most >> halvings));
        let amounts = self.action.formulas.parts.iter().map(|(_, formula)| formula);
        for formula in BTreeSet::from_iter(amounts.filter(|it| matches!(it, Formula::Apply(..)))) {
            let mut from = least.clone();
            for _ in 0..STEPS {
                let value = self.value(formula, &from);
                let last = last_where([from.clone().min(most.clone()), most.clone()], |it| {
                    self.value(formula, it) == value
                });
                from = &last + 1u8;
                sizes.extend([last, from.clone()]);
            }
        }
        sizes.retain(|it| (&least..=&most).contains(&it));
        sizes
    }

    /// The one that gives most for what it takes, and of those the greatest.
    pub(super) fn bargain(&self) -> Option<Quantity> {
        let mut sizes = self.telling();
        let (least, most) = (sizes.first()?.clone(), sizes.last()?.clone());
        sizes.extend((0..BARGAINS).map(|step| &least + step).filter(|it| *it <= most));
        let total = |size: &Quantity, is_given: bool| -> Option<Ratio> {
            let parts = self.action.formulas.parts.iter().filter(|(part, _)| match part {
                Part::Produce(slot) | Part::Consume(slot) => {
                    matches!(part, Part::Produce(_)) == is_given
                        && self.actor.model.owner(*slot) == self.actor.model.player()
                }
                _ => false,
            });
            let effects = self
                .action
                .bound
                .effects
                .iter()
                .filter(|it| self.actor.model.rules().is_declared(it.slot));
            let constant: Quantity =
                effects.map(|it| if is_given { &it.produce } else { &it.consume }).sum();
            parts
                .map(|(_, it)| self.value(it, size))
                .try_fold(Ratio::from(constant), |sum, it| Some(sum + it?))
        };
        let merit = |size: &Quantity| {
            let (given, taken) = (total(size, true)?, total(size, false)?);
            let is_free = taken.is_zero() && !given.is_zero();
            Some((is_free, given / taken.max(Integer::ONE.into())))
        };
        sizes.into_iter().max_by_key(merit)
    }
}

/// 1, 2, 5, 10 and so on, up to a number or to 10^24.
fn round_numbers(most: &Quantity) -> impl Iterator<Item = Quantity> {
    let all =
        (0..=24).flat_map(|power| [1u8, 2, 5].map(|digit| Quantity::from(10u8).pow(power) * digit));
    all.take_while(move |it| it <= most)
}
