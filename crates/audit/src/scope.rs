//! A model as the audit sees it: the moves that may fire, and the range of each slot.

use std::{cell::OnceCell, collections::BTreeSet};

use multiagent_evidence::{
    Ceilings, CheckedModel, Exemptions, Limit, PriceProof, Prices, Range, Reach, Rejection,
    Setting, Shape,
};
use multiagent_kernel::{Budget, Effect, Integer, MoveId, Net, RateId, SlotId, Stop, Term};

use crate::{
    means::{Change, Means},
    ranges,
};

/// The live moves of a large model.
pub(crate) const LARGE: usize = 2_000;
static NO_SETS: BTreeSet<SlotId> = BTreeSet::new();

pub(crate) struct Scope<'a> {
    pub(crate) model: &'a CheckedModel,
    pub(crate) net: &'a Net,
    pub(crate) target: SlotId,
    pub(crate) budget: &'a Budget<'a>,
    /// Where the net is that of a query, what its moves may be used for.
    pub(crate) setting: Option<&'a Setting>,
    /// The slots that prices are written in, where there is no setting to say so.
    pub(crate) money: &'a [SlotId],
    /// The slots that only stand for their members.
    pub(crate) sets: &'a BTreeSet<SlotId>,
    /// Where the net is a pacing, the move that stands for a millisecond. It is then the only income.
    pub(crate) tick: Option<MoveId>,
    /// The range of each slot.
    pub(crate) ranges: Vec<Range>,
    /// The moves that may fire, each after some that make it possible.
    pub(crate) live: Vec<MoveId>,
    /// Whether the ceilings are the precise ones. Programs then follow each slot level by level.
    pub(crate) is_tightened: bool,
    /// Where the net is that of the averages, what its moves stand for.
    means: Option<&'a Means>,
    ceilings: Ceilings,
    changers: OnceCell<Vec<[Vec<MoveId>; 2]>>,
    by_name: OnceCell<Vec<MoveId>>,
    ranks: Vec<usize>,
}

impl<'a> Scope<'a> {
    /// The scope in which some rates never fire, with ceilings that take near-linear time.
    pub(crate) fn new(
        model: &'a CheckedModel,
        net: &'a Net,
        target: SlotId,
        without: &BTreeSet<RateId>,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stop> {
        let moves = net.move_ids().filter(|&id| !without.contains(&net[id].rate));
        let Reach { ranges, live } = ranges::spread(net, moves, budget)?;
        let ceilings = Ceilings { ranges: ranges::claim(net, &ranges), weightings: Vec::new() };
        let (ranks, means, (changers, by_name)) = (ranks(net, &live), None, Default::default());
        Ok(Self {
            model,
            net,
            target,
            budget,
            setting: None,
            money: &[],
            sets: &NO_SETS,
            tick: None,
            is_tightened: false,
            ranges,
            live,
            means,
            ceilings,
            changers,
            by_name,
            ranks,
        })
    }

    /// The scope of a query.
    pub(crate) fn within(
        model: &'a CheckedModel,
        setting: &'a Setting,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stop> {
        let scope =
            Self::new(model, setting.net(), setting.query().target, &BTreeSet::new(), budget)?;
        Ok(Self { setting: Some(setting), sets: setting.sets(), ..scope })
    }

    /// The same ceilings, over other moves. Any further slot has none.
    pub(crate) fn over<'b>(&self, net: &'b Net, target: SlotId, live: Vec<MoveId>) -> Scope<'b>
    where
        'a: 'b,
    {
        let (mut ranges, ceilings) = (self.ranges.clone(), self.ceilings.clone());
        ranges.resize(net.opening.len(), Range::default());
        let (ranks, means, (changers, by_name)) = (ranks(net, &live), None, Default::default());
        Scope { net, target, ranges, live, means, ceilings, changers, by_name, ranks, ..*self }
    }

    /// The same, with each draw as its average.
    pub(crate) fn averaged(&self, means: &'a Means) -> Self {
        let live = self.live.iter().copied().filter(|&id| !self.net.draw(id).is_empty());
        Self { means: Some(means), ..self.over(&means.net, self.target, live.collect()) }
    }

    /// Works in the same scope with some rates giving less. It is good for programs alone.
    pub(crate) fn levied<T>(&self, exemptions: &Exemptions, work: impl FnOnce(&Scope) -> T) -> T {
        if exemptions.levies.is_empty() {
            return work(self);
        }
        let mut net = self.net.clone();
        for (id, step) in self.net.move_ids().zip(&mut net.moves) {
            for term in &mut step.terms {
                if let Some(levy) = exemptions.levies.get(&(step.rate, term.slot)) {
                    term.delta -= levy * self.batch(id);
                }
            }
        }
        work(&Scope { means: self.means, ..self.over(&net, self.target, self.live.clone()) })
    }

    /// Whether it has so many moves that a search of its states would get nowhere.
    pub(crate) fn is_large(&self) -> bool {
        self.live.len() > LARGE
    }

    pub(crate) fn is_averaged(&self) -> bool {
        self.means.is_some()
    }

    /// Whether a move is the average of a draw.
    pub(crate) fn is_mean(&self, id: MoveId) -> bool {
        self.means.is_some_and(|means| means.batch(id).is_some())
    }

    /// How many firings a move stands for.
    pub(crate) fn batch(&self, id: MoveId) -> Integer {
        self.means.and_then(|means| means.batch(id)).cloned().unwrap_or(Integer::ONE)
    }

    /// What a move does to each slot that some firing of it changes.
    pub(crate) fn changes(&self, id: MoveId) -> impl Iterator<Item = Change<'a>> + use<'a> {
        let means = self.means;
        let change =
            move |(at, term)| means.map_or(Change::certain(term), |it| it.change(id, at, term));
        self.net[id].terms.iter().enumerate().map(change).filter(|change| change.stirs())
    }

    /// What a firing adds to a slot before any outcome, which is the amount that a fix changes.
    pub(crate) fn written(&self, id: MoveId, slot: SlotId) -> Integer {
        if !self.is_mean(id) {
            return self.net[id].delta(slot);
        }
        self.effect(id, slot).map_or(Integer::ZERO, |effect| effect.delta())
    }

    /// What it gives of a slot before any outcome, whatever it also takes.
    pub(crate) fn given(&self, id: MoveId, slot: SlotId) -> Integer {
        self.effect(id, slot).map_or(Integer::ZERO, |effect| effect.produce.into())
    }

    fn effect(&self, id: MoveId, slot: SlotId) -> Option<Effect> {
        let bound = self.model.rules().bind(self.net[id].rate, &self.net[id].accounts).ok()?;
        bound.effects.into_iter().find(|effect| effect.slot == slot)
    }

    pub(crate) fn is_money(&self, slot: SlotId) -> bool {
        self.setting.map_or_else(|| self.money.contains(&slot), |setting| setting.is_money(slot))
    }

    /// Whether a term takes or gives money.
    pub(crate) fn is_price(&self, term: &Term) -> bool {
        !term.delta.is_zero() && self.is_money(term.slot)
    }

    /// Whether a move only hands one asset from one account to another.
    pub(crate) fn is_transfer(&self, id: MoveId) -> bool {
        let rules = self.model.rules();
        let terms = self.net[id].terms.iter().filter(|term| rules.is_declared(term.slot));
        let mut changes = terms.filter(|term| !term.delta.is_zero());
        let (Some(one), Some(other), None) = (changes.next(), changes.next(), changes.next())
        else {
            return false;
        };
        rules.slot(one.slot).asset == rules.slot(other.slot).asset && one.delta == -&other.delta
    }

    /// Whether a move turns a member into its set.
    pub(crate) fn is_of_set(&self, id: MoveId) -> bool {
        self.net[id].terms.iter().any(|term| raises(term) && self.sets.contains(&term.slot))
    }

    /// The first move of a rate that has any.
    pub(crate) fn first_move(&self, rate: RateId) -> MoveId {
        MoveId::new(self.net.moves.partition_point(|step| step.rate < rate))
    }

    /// Every move of the rate that a move is of. A find or a supply stands alone.
    pub(crate) fn moves_of(&self, id: MoveId) -> impl Iterator<Item = MoveId> + use<> {
        let rate = self.net[id].rate;
        let all =
            self.first_move(rate).index()..self.net.moves.partition_point(|it| it.rate <= rate);
        if self.is_real(id) { all } else { id.index()..id.index() + 1 }.map(MoveId::new)
    }

    /// Takes narrower ceilings, if they hold.
    pub(crate) fn narrow(&mut self, ceilings: Ceilings) -> Result<(), Stop> {
        if let Some(reach) = self.accepted(ceilings.check(self.net, &self.live, self.budget))? {
            (self.ranges, self.live, self.ceilings) = (reach.ranges, reach.live, ceilings);
            (self.changers, self.by_name) = Default::default();
        }
        Ok(())
    }

    pub(crate) fn proof(&self, prices: Prices) -> PriceProof {
        PriceProof { ceilings: self.ceilings.clone(), prices }
    }

    /// Where a move stands in the order of [`Self::live`].
    pub(crate) fn rank(&self, id: MoveId) -> usize {
        self.ranks[id.index()]
    }

    pub(crate) fn name(&self, id: MoveId) -> &'a str {
        if self.is_real(id) { &self.model.rate(self.net[id].rate).name } else { "" }
    }

    /// Whether a move is of a rate, and is no find or supply.
    pub(crate) fn is_real(&self, id: MoveId) -> bool {
        self.net[id].rate.index() < self.model.rules().rates().len()
    }

    /// The live moves, in the order of their names.
    pub(crate) fn by_name(&self) -> &[MoveId] {
        self.by_name.get_or_init(|| {
            let mut named: Vec<_> = self.live.iter().map(|&id| (self.name(id), id)).collect();
            named.sort_unstable();
            named.into_iter().map(|(_, id)| id).collect()
        })
    }

    /// The real live moves that raise a slot, or else those that lower it. Those that need luck come last.
    pub(crate) fn changers(&self, slot: SlotId, raise: bool) -> &[MoveId] {
        let index = self.changers.get_or_init(|| {
            let mut index = vec![<[Vec<_>; 2]>::default(); self.ranges.len()];
            let real = self.live.iter().filter(|&&id| self.is_real(id) && self.is_exact(id));
            let with = |luck| real.clone().filter(move |&&id| self.net[id].share.is_some() == luck);
            for &id in with(false).chain(with(true)) {
                for term in self.net[id].terms.iter().filter(|term| !term.delta.is_zero()) {
                    index[term.slot.index()][usize::from(raises(term))].push(id);
                }
            }
            index
        });
        &index[slot.index()][usize::from(raise)]
    }

    /// The terms by which a move changes anything but the target and the clock.
    pub(crate) fn goods(&self, id: MoveId) -> impl Iterator<Item = &'a Term> + Clone + use<'a> {
        let (target, clock) = (self.target, self.net.clock);
        let is_good = move |it: &&Term| it.slot != target && Some(it.slot) != clock;
        self.net[id].terms.iter().filter(is_good).filter(|term| !term.delta.is_zero())
    }

    /// What a move adds to the target.
    pub(crate) fn pay(&self, id: MoveId) -> Integer {
        self.net[id].delta(self.target)
    }

    /// Whether a move can be stopped by too much of the target.
    pub(crate) fn limits_target(&self, id: MoveId) -> bool {
        self.net[id].term(self.target).is_some_and(|term| term.most.is_some())
    }

    /// Whether a slot is a limit that the clock fills again, as it does the minutes of a day.
    pub(crate) fn is_awaited(&self, slot: SlotId) -> bool {
        let limit = self.setting.and_then(|setting| setting.limits().get(&slot));
        let has_timers = self.model.rules().time().is_some_and(|clock| !clock.timers.is_empty());
        has_timers && self.net.is_loose(slot) && limit == Some(&Limit::Stock { renewed: true })
    }

    /// Whether no pass may use a move. Outside a setting, those are the intended ones.
    pub(crate) fn is_income(&self, id: MoveId) -> bool {
        match (self.setting, self.tick) {
            (Some(setting), _) => !setting.repeats(id),
            (None, Some(tick)) => id == tick,
            (None, None) => self.model.is_income(self.net, id),
        }
    }

    /// Whether a move is one that can be played as it stands, and is no corner or ray of a cover.
    pub(crate) fn is_exact(&self, id: MoveId) -> bool {
        self.net.loose.is_empty() || self.model.shape(id) == Shape::Firing
    }

    /// The answer of a check on a proposal that was worked out on the net. In a cover, that is a guess.
    pub(crate) fn accepted<T>(&self, checked: Result<T, Rejection>) -> Result<Option<T>, Stop> {
        if self.model.is_plain() { accepted(checked) } else { passed(checked) }
    }

    pub(crate) fn has_ceiling(&self, slot: SlotId) -> bool {
        self.ranges[slot.index()].ceiling.is_some()
    }

    pub(crate) fn opening(&self, slot: SlotId) -> &'a Integer {
        &self.net.opening[slot.index()]
    }
}

fn ranks(net: &Net, live: &[MoveId]) -> Vec<usize> {
    let mut ranks = vec![0; net.moves.len()];
    live.iter().enumerate().for_each(|(rank, id)| ranks[id.index()] = rank);
    ranks
}

pub(crate) fn raises(term: &Term) -> bool {
    term.delta > Integer::ZERO
}

/// The answer of a check on one of the audit's own proposals. A flaw is a bug here, which costs a
/// finding and can never make a wrong one.
pub(crate) fn accepted<T>(checked: Result<T, Rejection>) -> Result<Option<T>, Stop> {
    match checked {
        Ok(value) => Ok(Some(value)),
        Err(Rejection::Stopped(stop)) => Err(stop),
        Err(Rejection::Flawed(flaw)) => {
            debug_assert!(false, "the audit made a flawed proposal: {flaw:?}");
            Ok(None)
        }
    }
}

/// The answer of a check on a proposal that was only a guess.
pub(crate) fn passed<T>(checked: Result<T, Rejection>) -> Result<Option<T>, Stop> {
    match checked {
        Err(Rejection::Flawed(_)) => Ok(None),
        checked => accepted(checked),
    }
}

/// `a / b`, rounded up, for a positive `b` and an `a` that is not negative.
pub(crate) fn ceil_div(a: &Integer, b: &Integer) -> Integer {
    (a + b - 1u8) / b
}

pub(crate) fn magnitude(number: &Integer) -> Integer {
    if *number < Integer::ZERO { -number } else { number.clone() }
}
