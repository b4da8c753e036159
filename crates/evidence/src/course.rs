//! The course of one pass: which firings it makes, on what balances, and what that comes to.
//!
//! Where a formula reads a slot that the pass raises, the next pass is another. It is still sure to
//! follow if more in that slot is never worse: each firing then takes no more and gives no less.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{
    AccountId, Budget, Comparison, Economy, Exchange, Formula, Integer, Operator, Part, Phase,
    Quantity, RateId, Ratio, Reading, Receipt, Region, Rules, SlotId, Step, Stretch,
};

use crate::{
    Rejection,
    polynomial::{Depth, Expansion, grid},
    sketch::{Sketch, balance},
};

/// A firing, with all that its formulas read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Firing {
    rate: RateId,
    accounts: Vec<AccountId>,
    read: BTreeMap<Reading, Quantity>,
}

/// What a pass has done.
#[derive(Default)]
pub(crate) struct Course {
    /// Each firing that counts, and how often it had each outcome.
    firings: BTreeMap<Firing, BTreeMap<usize, Quantity>>,
    /// What those add to each declared slot, with the goods that are on their way.
    pub(crate) changes: BTreeMap<SlotId, Integer>,
    /// The same for all firings.
    moved: BTreeMap<SlotId, Integer>,
    /// How often each rate of the clock's has fired and counted.
    pub(crate) due: BTreeMap<RateId, Quantity>,
    /// The time that has passed.
    pub(crate) elapsed: Integer,
    /// The firing that an outcome would be of.
    last: Option<Firing>,
}

impl Course {
    /// Follows steps that the kernel has accepted from one state to another. The firings of a rate of
    /// the clock's are left out unless it `counts`.
    pub(crate) fn of(
        [start, end]: [&Economy; 2],
        steps: &[Step],
        counts: &dyn Fn(RateId) -> bool,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let (rules, mut course) = (start.rules(), Self::default());
        if rules.is_constant_plan(steps) {
            course.note_constant(steps);
        } else {
            course.follow(&mut start.fork(), steps, counts, budget)?;
        }
        let mut touched: BTreeSet<_> = course.changes.keys().copied().collect();
        for firing in course.firings.keys() {
            touched.extend(
                rules.bind(firing.rate, &firing.accounts)?.effects.iter().map(|it| it.slot),
            );
        }
        for slot in touched.into_iter().filter(|slot| rules.is_declared(*slot)) {
            let [before, after] =
                [start, end].map(|it| Integer::from(it.coming(slot) + it.balance(slot)));
            *course.changes.entry(slot).or_default() += &after - &before;
            course.moved.insert(slot, after - before);
        }
        course.changes.retain(|_, change| !change.is_zero());
        course.moved.retain(|_, change| !change.is_zero());
        course.elapsed =
            rules.time().map_or(Integer::ZERO, |it| end.worth(it.time) - start.worth(it.time));
        Ok(course)
    }

    fn note_constant(&mut self, steps: &[Step]) {
        for (Exchange { rate, accounts, outcome, .. }, units) in Step::totals(steps) {
            let firing = Firing { rate: *rate, accounts: accounts.clone(), read: BTreeMap::new() };
            let outcomes = self.firings.entry(firing).or_default();
            outcome.iter().for_each(|&outcome| *outcomes.entry(outcome).or_default() += &units);
        }
    }

    fn follow(
        &mut self,
        economy: &mut Economy,
        plan: &[Step],
        counts: &dyn Fn(RateId) -> bool,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        for step in plan {
            let alone = std::slice::from_ref(step);
            if economy.rules().is_constant_plan(alone) {
                economy.run(alone)?;
                self.note_constant(alone);
                continue;
            }
            let (Step::Repeat { times, .. } | Step::Exchange(Exchange { units: times, .. })) = step;
            for _ in 0..usize::try_from(times).expect("the kernel has played them one at a time") {
                budget.check(Phase::Verifying, 0)?;
                match step {
                    Step::Repeat { steps, .. } => self.follow(economy, steps, counts, budget)?,
                    Step::Exchange(exchange) => {
                        let receipt = economy
                            .apply(&Exchange { units: Quantity::ONE, ..exchange.clone() })?;
                        self.note(economy.rules(), &receipt, counts)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn note(
        &mut self,
        rules: &Rules,
        receipt: &Receipt,
        counts: &dyn Fn(RateId) -> bool,
    ) -> Result<(), Rejection> {
        if let (Some(outcome), Some(firing)) = (receipt.exchange.outcome, &self.last) {
            *self.firings.entry(firing.clone()).or_default().entry(outcome).or_default() += 1u8;
        } else {
            let firing = Firing::of(rules, receipt)?;
            self.firings.entry(firing.clone()).or_default();
            self.last = Some(firing);
        }
        for fired in &receipt.due {
            if counts(fired.exchange.rate) {
                self.firings.entry(Firing::of(rules, fired)?).or_default();
                *self.due.entry(fired.exchange.rate).or_default() += 1u8;
                continue;
            }
            for change in fired.changes.iter().filter(|change| rules.is_declared(change.slot)) {
                *self.changes.entry(change.slot).or_default() +=
                    Integer::from(change.before.clone()) - &change.after;
            }
        }
        Ok(())
    }

    /// What it adds to a target, which may be a sum.
    pub(crate) fn gain(&self, rules: &Rules, target: SlotId) -> Integer {
        let change = |slot: &SlotId| self.changes.get(slot).cloned().unwrap_or_default();
        match rules.sum().filter(|(sum, _)| *sum == target) {
            Some((_, terms)) => terms.iter().map(|(slot, weight)| change(slot) * weight).sum(),
            None => change(&target),
        }
    }

    /// The rates of its firings.
    pub(crate) fn rates(&self) -> impl Iterator<Item = RateId> {
        self.firings.keys().map(|firing| firing.rate)
    }

    /// The slots that some firing tests with `<=` or `==`.
    pub(crate) fn guarded(&self, rules: &Rules) -> BTreeSet<SlotId> {
        let bindings: BTreeSet<_> = self.firings.keys().map(|it| (it.rate, &it.accounts)).collect();
        let effects = bindings
            .into_iter()
            .flat_map(|(rate, it)| rules.bind(rate, it))
            .flat_map(|it| it.effects);
        effects
            .filter(|it| it.guards.iter().any(|it| it.comparison != Comparison::AtLeast))
            .map(|it| it.slot)
            .collect()
    }

    fn read(&self) -> BTreeSet<SlotId> {
        self.firings.keys().flat_map(Firing::slots).collect()
    }

    /// The slots that a formula reads and that the pass has not restored, each with its change.
    pub(crate) fn drifting(&self) -> BTreeMap<SlotId, Integer> {
        let read = self.read();
        self.moved
            .iter()
            .filter(|it| read.contains(it.0))
            .map(|(slot, it)| (*slot, it.clone()))
            .collect()
    }

    /// If its formulas let another pass follow each for ever, and gain no less, the slots that may then
    /// hold more than in this one. It says nothing of slots that it lowers and that no formula reads.
    pub(crate) fn growing(&self, rules: &Rules, target: SlotId) -> Option<BTreeSet<SlotId>> {
        self.drifting().values().all(|change| *change > Integer::ZERO).then_some(())?;
        let risen: BTreeSet<_> =
            self.moved.iter().filter(|it| *it.1 > Integer::ZERO).map(|it| *it.0).collect();
        let (mut growing, mut known) = (risen.clone(), 0);
        while growing.len() > std::mem::replace(&mut known, growing.len()) {
            for firing in self.firings.keys() {
                if firing.slots().any(|slot| growing.contains(&slot)) {
                    let more = firing.only_gains_by(rules, &growing, target)?;
                    growing.extend(more);
                }
            }
        }
        let guarded = self.guarded(rules);
        let is_free = |slot: &SlotId| rules.slot(*slot).cap.is_none() && !guarded.contains(slot);
        growing.difference(&risen).all(is_free).then_some(growing)
    }

    /// Whether each firing has had its outcomes in their exact shares, and nothing minds what they give.
    pub(crate) fn has_average_luck(&self, rules: &Rules) -> bool {
        let minded = &self.guarded(rules) | &self.read();
        let mut drawn = self.firings.iter().filter(|(_, outcomes)| !outcomes.is_empty());
        drawn.all(|(firing, outcomes)| {
            let Ok(bound) = rules.bind(firing.rate, &firing.accounts) else { return false };
            let read = |it: &Reading| firing.read.get(it).cloned().unwrap_or_default();
            let Ok(resolved) = rules.resolve(&bound, &rules.formulas(&bound), &read) else {
                return false;
            };
            let count = |outcome: usize| outcomes.get(&outcome).cloned().unwrap_or_default();
            let mut prized = resolved.effects.iter().filter(|effect| !effect.prizes.is_empty());
            prized.all(|it| rules.slot(it.slot).cap.is_none() && !minded.contains(&it.slot))
                && rules.rates()[firing.rate.index()].draws().all(|mut draw| {
                    let firings: Quantity = draw.clone().map(count).sum();
                    let total: Quantity = resolved.weights[draw.clone()].iter().sum();
                    draw.all(|outcome| {
                        count(outcome) * &total == &resolved.weights[outcome] * &firings
                    })
                })
        })
    }
}

impl Firing {
    /// No receipt says what was on its way, so that is left out of what it read.
    fn of(rules: &Rules, Receipt { exchange, changes, .. }: &Receipt) -> Result<Self, Rejection> {
        let value = |reading: Reading| match reading {
            Reading::Chosen(at) => Some((reading, exchange.chosen[at].clone())),
            Reading::Balance(slot) => {
                changes.iter().find(|it| it.slot == slot).map(|it| (reading, it.before.clone()))
            }
            Reading::Coming(_) => None,
        };
        let readings = rules.formulas(&rules.bind(exchange.rate, &exchange.accounts)?).readings();
        let read = readings.into_iter().filter_map(value).collect();
        Ok(Self { rate: exchange.rate, accounts: exchange.accounts.clone(), read })
    }

    fn slots(&self) -> impl Iterator<Item = SlotId> {
        self.read
            .keys()
            .filter_map(|it| if let Reading::Balance(slot) = it { Some(*slot) } else { None })
    }

    /// Shows that with more in some slots it is still accepted, leaves no less in any slot, and adds no
    /// less to the target. It gives the slots that it may then leave more in.
    fn only_gains_by(
        &self,
        rules: &Rules,
        growing: &BTreeSet<SlotId>,
        target: SlotId,
    ) -> Option<Vec<SlotId>> {
        let caps: Vec<_> = rules.slots().iter().map(|slot| slot.cap.clone()).collect();
        let sketch = Sketch::new(rules, rules.bind(self.rate, &self.accounts).ok()?, &caps)?;
        let stretch = |reading: &Reading| {
            let (low, grows) = (
                self.read.get(reading)?.clone(),
                matches!(reading, Reading::Balance(it) if growing.contains(it)),
            );
            Some((*reading, Stretch { high: (!grows).then(|| low.clone()), low }))
        };
        let region: Region = sketch.region.keys().map(stretch).collect::<Option<_>>()?;
        let mut expansion = Expansion::new(&region, Depth::Products);
        let read = |it: &Reading| self.read.get(it).cloned().unwrap_or_default();
        let is_constant = |it: &Formula<Reading>| {
            Expansion::new(&region, Depth::Products).bounds(it).point().is_some()
        };
        let rise = |it: Formula<Reading>| {
            Some(Operator::Subtract.of([it.clone(), Formula::Number(it.value(&read).ok()?)]))
        };
        let fall = |it: Formula<Reading>| {
            Some(Operator::Subtract.of([Formula::Number(it.value(&read).ok()?), it]))
        };

        for (at, [least, most]) in sketch.formulas.choose.iter().enumerate() {
            let (chosen, ends) = (
                Ratio::from(read(&Reading::Chosen(at))),
                [least, most].map(|it| expansion.bounds(it)),
            );
            (ends.iter().all(|it| it.is_defined)
                && ends[0].is_at_most(&chosen)
                && ends[1].is_at_least(&chosen))
            .then_some(())?;
        }
        for (part, formula) in &sketch.formulas.parts {
            let bounds = expansion.bounds(formula);
            let holds = match part {
                _ if is_constant(formula) => true,
                Part::When => bounds.truth() == Some(true),
                Part::Weight(_) | Part::Prize(..) | Part::Takes | Part::After => false,
                _ => {
                    !rules.has_invariants()
                        && grid(formula)?.is_one()
                        && expansion.is_at_least_zero(formula)
                }
            };
            (holds && bounds.is_defined).then_some(())?;
        }
        let weight = |slot: SlotId| match rules.sum().filter(|(sum, _)| *sum == target) {
            Some((_, terms)) => terms.iter().filter(|it| it.0 == slot).map(|it| &it.1).sum(),
            None => Integer::from(slot == target),
        };
        let mut more = Vec::new();
        for slot in sketch.bound.effects.iter().map(|effect| effect.slot) {
            let (need, change, is_read) = (
                sketch.need(slot),
                sketch.change(slot),
                self.read.contains_key(&Reading::Balance(slot)),
            );
            let is_held = expansion.is_at_least_zero(&fall(need.clone())?)
                || is_read
                    && expansion.is_at_least_zero(&Operator::Subtract.of([balance(slot), need]));
            let left = || rise(Operator::Add.of([balance(slot), change.clone()]));
            let gives_no_less = is_constant(&change)
                || weight(slot) >= Integer::ZERO
                    && expansion.is_at_least_zero(&rise(change.clone())?)
                || weight(slot).is_zero() && is_read && expansion.is_at_least_zero(&left()?);
            (is_held && gives_no_less).then_some(())?;
            more.extend((!is_constant(&change)).then_some(slot));
        }
        Some(more)
    }
}
