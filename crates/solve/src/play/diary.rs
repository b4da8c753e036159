//! Keeps the [flows](Flows) of one run while it is played.

use std::collections::BTreeMap;

use multiagent_kernel::{
    BoundRate, Economy, Integer, MoveId, Net, Part, Quantity, RateId, Reading, Receipt, Rules,
    SlotId,
};

use super::{Calendar, Flows, Record, Survey, Week};

/// What is written down about a run.
#[derive(Default)]
pub(super) struct Notes<'a> {
    pub(super) record: Option<&'a mut Record>,
    pub(super) diary: Option<Diary<'a>>,
}

/// All that a firing or an outcome takes and gives. A move has only the difference of the two.
#[derive(Clone)]
pub(super) struct Deed {
    rate: RateId,
    is_firing: bool,
    /// Each slot, what is taken and what is given, and the time until that arrives.
    goods: Vec<(SlotId, [Quantity; 3])>,
}

impl Deed {
    /// A resolved firing, and then each of its outcomes.
    pub(super) fn all(rules: &Rules, firing: &BoundRate) -> (Self, Vec<Self>) {
        let (rate, parts) = (firing.rate, rules.formulas(firing).parts);
        let delay = &firing.takes + &firing.after;
        let outcome = Self { rate, is_firing: false, goods: Vec::new() };
        let mut outcomes = vec![outcome; rules.rates()[rate.index()].outcomes.len()];
        let mut goods = Vec::new();
        for effect in &firing.effects {
            let is_set = parts.iter().any(|(part, _)| *part == Part::Set(effect.slot));
            let own_delay = if is_set { Quantity::ZERO } else { delay.clone() };
            goods.push((effect.slot, [effect.consume.clone(), effect.produce.clone(), own_delay]));
            for prize in &effect.prizes {
                let amounts = [Quantity::ZERO, prize.amount.clone(), delay.clone()];
                outcomes[prize.outcome].goods.push((effect.slot, amounts));
            }
        }
        goods.retain(|(_, [taken, given, _])| !taken.is_zero() || !given.is_zero());
        (Self { rate, is_firing: true, goods }, outcomes)
    }

    /// The deeds of each constant move of a net. The formulas of a case come to the same wherever
    /// it fires, and so at the least balances that it admits.
    pub(super) fn of_moves(
        rules: &Rules,
        net: &Net,
        is_constant: impl Fn(MoveId) -> bool,
    ) -> Vec<Vec<Self>> {
        let mut deeds = vec![Vec::new(); net.moves.len()];
        for first in net.move_ids().filter(|&id| is_constant(id)) {
            let moves @ [step, ..] = net.draw(first) else { continue };
            let read = |reading: &Reading| match reading {
                Reading::Balance(slot) => {
                    step.term(*slot).map_or(Quantity::ZERO, |it| it.least.clone().into_parts().1)
                }
                Reading::Coming(_) | Reading::Chosen(_) => Quantity::ZERO,
            };
            let bound = rules.bind(step.rate, &step.accounts).expect("the move was bound");
            let Ok(firing) = rules.resolve(&bound, &rules.formulas(&bound), &read) else {
                continue;
            };
            let (firing, outcomes) = Self::all(rules, &firing);
            for (deeds, step) in deeds[first.index()..].iter_mut().zip(moves) {
                deeds.extend((step.draw() == 0).then(|| firing.clone()));
                deeds.extend(step.share.as_ref().map(|share| outcomes[share.outcome].clone()));
            }
        }
        deeds
    }
}

pub(super) struct Diary<'a> {
    rules: &'a Rules,
    survey: &'a Survey,
    /// By move.
    deeds: &'a [Vec<Deed>],
    flows: Flows,
    date: Quantity,
    /// The position of the week of that date.
    week: usize,
    /// That of the week in which the last whole step began, and of the one in which it ended.
    began: usize,
    ended: usize,
    /// The money that has arrived and is not spent.
    held: Quantity,
    /// The money that is on its way, by the date when it is due and its source.
    coming: BTreeMap<(Quantity, RateId), Quantity>,
}

impl<'a> Diary<'a> {
    pub(super) fn new(rules: &'a Rules, survey: &'a Survey, deeds: &'a [Vec<Deed>]) -> Self {
        let held = survey.money.map(|slot| rules.slot(slot).opening.clone()).unwrap_or_default();
        let (flows, date, coming) = Default::default();
        Self { rules, survey, deeds, flows, date, week: 0, began: 0, ended: 0, held, coming }
    }

    /// Notes a constant move.
    #[inline(never)]
    pub(super) fn make(&mut self, step: MoveId) {
        self.deeds[step.index()].iter().for_each(|deed| self.note(deed));
    }

    pub(super) fn note(&mut self, Deed { rate, is_firing, goods }: &Deed) {
        if *is_firing {
            self.fire(*rate);
        }
        for (slot, [taken, given, delay]) in goods {
            self.take(*rate, *slot, taken);
            self.give(*rate, *slot, given, delay);
        }
    }

    /// Notes the firings that the clock made in an exchange from some state on.
    ///
    /// Their receipts have no dates, and a rate that is refused leaves none. Each gets the first
    /// date at which its rate was due and the money was as the receipt found it.
    pub(super) fn note_due(&mut self, before: &Economy, due: &[Receipt]) {
        let Some(clock) = self.rules.time().filter(|_| !due.is_empty()) else { return };
        let timers = clock.timers.iter();
        let mut dates: Vec<_> =
            timers.map(|it| before.balance(clock.time) + before.balance(it.next)).collect();
        for Receipt { exchange, changes, .. } in due {
            let money = changes.iter().find(|change| Some(change.slot) == self.survey.money);
            loop {
                let at = (0..dates.len()).min_by_key(|&at| &dates[at]).expect("a rate was due");
                self.pass_time(&dates[at] - 1u8);
                dates[at] += &clock.timers[at].period;
                let is_settled = self.coming.is_empty() || !self.counts_time();
                if clock.timers[at].rate == exchange.rate
                    && (is_settled || money.is_none_or(|change| change.before == self.held))
                {
                    break;
                }
            }
            self.fire(exchange.rate);
            for change in changes {
                self.take(exchange.rate, change.slot, &change.consumed);
                self.give(exchange.rate, change.slot, &change.produced, &Quantity::ZERO);
            }
        }
    }

    #[inline]
    pub(super) fn fire(&mut self, rate: RateId) {
        *self.flows.firings.entry(rate).or_default() += 1;
    }

    pub(super) fn take(&mut self, rate: RateId, slot: SlotId, amount: &Quantity) {
        if amount.is_zero() || !self.rules.is_declared(slot) {
            return;
        }
        self.flows.goods.entry((rate, slot)).or_default().taken += amount;
        if Some(slot) == self.survey.money {
            self.held -= amount;
            self.week_at(self.week).sources.entry(rate).or_default().taken += amount;
        }
    }

    pub(super) fn give(&mut self, rate: RateId, slot: SlotId, amount: &Quantity, delay: &Quantity) {
        if amount.is_zero() || !self.rules.is_declared(slot) {
            return;
        }
        self.flows.goods.entry((rate, slot)).or_default().given += amount;
        if Some(slot) != self.survey.money {
            return;
        }
        if delay.is_zero() || !self.counts_time() {
            self.arrive(rate, amount, self.week);
        } else {
            *self.coming.entry((&self.date + delay, rate)).or_default() += amount;
        }
    }

    fn arrive(&mut self, rate: RateId, amount: &Quantity, week: usize) {
        self.held += amount;
        self.week_at(week).sources.entry(rate).or_default().given += amount;
    }

    fn counts_time(&self) -> bool {
        matches!(self.survey.weeks, Some((Calendar::Time(_), _)))
    }

    /// Moves on to a time, if that is what counts the date.
    pub(super) fn pass_time(&mut self, time: Quantity) {
        if self.counts_time() {
            self.pass_to(time);
        }
    }

    fn pass_to(&mut self, date: Quantity) {
        while let Some(next) = self.coming.first_entry().filter(|next| next.key().0 <= date) {
            let ((due, rate), amount) = next.remove_entry();
            self.arrive(rate, &amount, self.week_up_to(&due));
        }
        if date != self.date {
            (self.week, self.date) = (self.week_of(&date), date);
        }
    }

    /// Comes after each step, with the date that it ended at.
    pub(super) fn end_step(&mut self, date: &Integer) {
        self.pass_to(date.clone().into_parts().1);
        (self.began, self.ended) = (self.ended, self.week);
    }

    fn week_of(&self, date: &Quantity) -> usize {
        let Some((_, length)) = &self.survey.weeks else { return 0 };
        usize::try_from(date / length).unwrap_or(usize::MAX).min(Survey::WEEKS - 1)
    }

    /// The week of the moment before a date.
    fn week_up_to(&self, date: &Quantity) -> usize {
        if date.is_zero() { 0 } else { self.week_of(&(date - 1u8)) }
    }

    fn week_at(&mut self, week: usize) -> &mut Week {
        if self.flows.weeks.len() <= week {
            self.flows.weeks.resize(week + 1, Week::default());
        }
        &mut self.flows.weeks[week]
    }

    /// The flows of a run that has ended. Money that is still on its way is in no week.
    pub(super) fn close(mut self) -> Flows {
        let Some(money) = self.survey.money else { return self.flows };
        let end = self.survey.end.as_ref().map_or(&self.date, |end| end.min(&self.date));
        let last = self.week_up_to(end).max(self.began);
        self.week_at(last);
        let weeks = &mut self.flows.weeks;
        for (rate, flow) in weeks.split_off(last + 1).into_iter().flat_map(|week| week.sources) {
            weeks[last].sources.entry(rate).or_default().merge(&flow);
        }
        let mut held = Integer::from(self.rules.slot(money).opening.clone());
        for (at, week) in weeks.iter_mut().enumerate() {
            for flow in week.sources.values() {
                held += &flow.given;
                held -= &flow.taken;
            }
            if at < last { &mut week.held } else { &mut week.closed }.add(&held, 1);
        }
        self.flows
    }
}
