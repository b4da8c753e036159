//! The parts of a rate that follow the state, and the constant firing that they come to in one.
//!
//! Every formula reads the balances as they are before the firing.

use alloc::vec::Vec;

use dashu_base::Gcd;

use crate::{
    AccountId, AssetId, BoundRate, Effect, Formula, Holder, Integer, Operator, Prize, Quantity,
    Rate, RateId, Ratio, Refusal, Rules, SlotId, Undefined,
};

/// An asset of the role at a position in a rate.
pub type Place = (usize, AssetId);

/// What a formula of a rate may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variable {
    /// What a slot holds.
    Balance(Place),
    /// How much more fits under its cap, which it must have.
    Room(Place),
    /// The number at this position among those that the exchange chooses.
    Chosen(usize),
}

/// The same, once each role has an account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reading {
    /// What a slot holds.
    Balance(SlotId),
    /// How much is on its way to a slot.
    Coming(SlotId),
    /// The number at this position among those that the exchange chooses.
    Chosen(usize),
}

/// What a formula says of a firing. An amount or a duration is added to the rate's constant one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part<P = Place> {
    /// It fires only where this holds.
    When,
    /// How much it takes.
    Consume(P),
    /// How much it gives.
    Produce(P),
    /// How much must be held on top of what it takes.
    Keep(P),
    /// What a slot holds afterwards. The rate gives nothing else to that slot.
    Set(P),
    /// What the weight of an outcome is multiplied by. It may be a fraction, or 0.
    Weight(usize),
    /// How much an outcome gives.
    Prize(usize, P),
    /// How long whoever fires it is busy.
    Takes,
    /// How much longer its goods take to arrive.
    After,
}

impl<P> Part<P> {
    /// The slot that it is about.
    pub fn place(&self) -> Option<&P> {
        match self {
            Self::Consume(it) | Self::Produce(it) | Self::Keep(it) | Self::Set(it) => Some(it),
            Self::Prize(_, it) => Some(it),
            Self::When | Self::Weight(_) | Self::Takes | Self::After => None,
        }
    }

    /// The same part of another slot.
    pub fn map<Q>(&self, to: impl FnOnce(&P) -> Q) -> Part<Q> {
        match self {
            Self::When => Part::When,
            Self::Consume(it) => Part::Consume(to(it)),
            Self::Produce(it) => Part::Produce(to(it)),
            Self::Keep(it) => Part::Keep(to(it)),
            Self::Set(it) => Part::Set(to(it)),
            Self::Weight(outcome) => Part::Weight(*outcome),
            Self::Prize(outcome, it) => Part::Prize(*outcome, to(it)),
            Self::Takes => Part::Takes,
            Self::After => Part::After,
        }
    }
}

/// The formulas of a rate with an account for each role.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Formulas {
    /// The least and the most of each number that the exchange chooses.
    pub choose: Vec<[Formula<Reading>; 2]>,
    /// In the order in which they are worked out.
    pub parts: Vec<(Part<SlotId>, Formula<Reading>)>,
}

/// What the formula of a part came to: an amount and 0, a new balance and the old one, or the
/// numerator and the denominator of a weight.
pub(crate) type Value = [Quantity; 2];

impl Formulas {
    /// Every formula.
    pub fn all(&self) -> impl Iterator<Item = &Formula<Reading>> {
        self.choose.iter().flatten().chain(self.parts.iter().map(|(_, formula)| formula))
    }

    /// All that a firing depends on, once each and in order. That includes each slot that it sets.
    pub fn readings(&self) -> Vec<Reading> {
        let set = self.parts.iter().filter_map(|(part, _)| match part {
            Part::Set(slot) => Some(Reading::Balance(*slot)),
            _ => None,
        });
        let read = self.all().flat_map(Formula::variables).copied();
        let mut all: Vec<_> =
            read.chain(set).chain((0..self.choose.len()).map(Reading::Chosen)).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The whole numbers that may be chosen at a position, given those before it.
    pub fn range(
        &self,
        at: usize,
        read: &impl Fn(&Reading) -> Quantity,
    ) -> Result<[Integer; 2], Undefined> {
        let [least, most] = &self.choose[at];
        Ok([least.value(read)?.ceil().max(Integer::ZERO), most.value(read)?.floor()])
    }

    pub(crate) fn values(
        &self,
        rate: RateId,
        read: &impl Fn(&Reading) -> Quantity,
    ) -> Result<Vec<Value>, Refusal> {
        let undefined = |why| Refusal::Undefined(rate, why);
        for position in 0..self.choose.len() {
            let [least, most] = self.range(position, read).map_err(undefined)?;
            let chosen = Integer::from(read(&Reading::Chosen(position)));
            if chosen < least || chosen > most {
                return Err(Refusal::OutOfRange { rate, position, least, most });
            }
        }
        let value = |(part, formula): &(Part<SlotId>, Formula<Reading>)| match part {
            Part::When if formula.value(read).map_err(undefined)?.is_zero() => {
                Err(Refusal::Unmet(rate))
            }
            Part::When => Ok(Value::default()),
            Part::Weight(_) => {
                let (numerator, denominator) = formula.value(read).map_err(undefined)?.into_parts();
                Ok([numerator.try_into().or(Err(undefined(Undefined::Negative)))?, denominator])
            }
            Part::Set(slot) => {
                Ok([formula.amount(read).map_err(undefined)?, read(&Reading::Balance(*slot))])
            }
            _ => Ok([formula.amount(read).map_err(undefined)?, Quantity::ZERO]),
        };
        self.parts.iter().map(value).collect()
    }
}

impl Rate {
    /// Whether any part of it follows the state, or is chosen.
    pub fn has_formulas(&self) -> bool {
        !self.formulas.is_empty() || !self.choose.is_empty()
    }

    /// Every formula.
    pub fn all_formulas(&self) -> impl Iterator<Item = &Formula<Variable>> {
        self.choose.iter().flatten().chain(self.formulas.iter().map(|(_, formula)| formula))
    }

    /// The numbers, variables and operators in its formulas, which is the most steps that they take.
    pub fn formula_size(&self) -> usize {
        self.all_formulas().flat_map(Formula::nodes).count()
    }

    /// Each place that a formula reads or changes, as often as it does.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let read = self.all_formulas().flat_map(Formula::variables).filter_map(|it| match it {
            Variable::Balance(place) | Variable::Room(place) => Some(*place),
            Variable::Chosen(_) => None,
        });
        self.formulas.iter().filter_map(|(part, _)| part.place().copied()).chain(read)
    }

    /// Whether its formulas make a firing depend on what a place holds.
    pub fn reads(&self, place: Place) -> bool {
        let mut variables = self.all_formulas().flat_map(Formula::variables);
        let mut parts = self.formulas.iter().map(|(part, _)| part);
        variables.any(|it| matches!(it, Variable::Balance(at) | Variable::Room(at) if *at == place))
            || parts.any(|it| matches!(it, Part::Consume(at) | Part::Keep(at) | Part::Set(at) if *at == place))
    }

    /// Whether its formulas name only roles, outcomes and numbers that it has, and no slot is both
    /// set and given to.
    pub(crate) fn has_sound_formulas(&self) -> bool {
        let chooses_below = |formula: &Formula<Variable>, count| {
            formula.variables().all(|it| !matches!(it, Variable::Chosen(at) if *at >= count))
        };
        let is_given = |place @ (role, asset): Place| {
            let gives = |part: &&(Part, _)| matches!(part.0, Part::Set(it) | Part::Produce(it) | Part::Prize(_, it) if it == place);
            let prizes = self.outcomes.iter().map(|outcome| &outcome.produce[role]);
            let mut baskets = prizes.chain([&self.roles[role].produce]);
            self.formulas.iter().filter(gives).count() > 1
                || baskets.any(|it| !it.get(asset).is_zero())
        };
        self.all_formulas().all(Formula::is_well_formed)
            && self.places().all(|(role, _)| role < self.roles.len())
            && self
                .choose
                .iter()
                .enumerate()
                .all(|(at, ends)| ends.iter().all(|it| chooses_below(it, at)))
            && self.formulas.iter().all(|(part, formula)| {
                chooses_below(formula, self.choose.len())
                    && match *part {
                        Part::Weight(outcome) | Part::Prize(outcome, _) => {
                            outcome < self.outcomes.len()
                        }
                        Part::Set(place) => !is_given(place),
                        _ => true,
                    }
            })
    }

    /// The weight of each outcome, times the least number that makes those of its draw whole.
    /// There are none if some draw would have no outcome.
    pub(crate) fn weights(&self, values: &[Value]) -> Option<Vec<Quantity>> {
        let mut exact: Vec<_> =
            self.outcomes.iter().map(|it| Ratio::from(it.weight.clone())).collect();
        for ((part, _), [numerator, denominator]) in self.formulas.iter().zip(values) {
            if let Part::Weight(outcome) = part {
                let denominator = Some(denominator.clone()).filter(|it| !it.is_zero())?;
                exact[*outcome] *= Ratio::from_parts(numerator.clone().into(), denominator);
            }
        }
        let mut weights = Vec::with_capacity(exact.len());
        for draw in self.draws().map(|outcomes| &exact[outcomes]) {
            draw.iter().find(|weight| !weight.is_zero())?;
            let denominators = draw.iter().map(Ratio::denominator);
            let unit = denominators.fold(Quantity::ONE, |unit, it| &unit / (&unit).gcd(it) * it);
            weights.extend(draw.iter().map(|weight| (weight * &unit).floor().into_parts().1));
        }
        Some(weights)
    }
}

impl Rules {
    /// The slot of a place, where the roles that are not fixed have these accounts.
    pub(crate) fn slot_at(
        &self,
        law: &Rate,
        accounts: &[AccountId],
        (role, asset): Place,
    ) -> SlotId {
        let is_bound = |it: &&crate::Role| matches!(it.holder, Holder::OneOf(_));
        let account = match law.roles[role].holder {
            Holder::Fixed(account) => account,
            Holder::OneOf(_) => accounts[law.roles[..role].iter().filter(is_bound).count()],
        };
        self.slot_of(account, asset).expect("every mention has made a slot")
    }

    /// The formulas of a bound rate, over its slots.
    pub fn formulas(&self, bound: &BoundRate) -> Formulas {
        let law = &self.rates()[bound.rate.index()];
        let slot = |place: &Place| self.slot_at(law, &bound.accounts, *place);
        let over_slots = |formula: &Formula<Variable>| {
            formula.replace(|variable| match variable {
                Variable::Chosen(at) => Formula::Variable(Reading::Chosen(*at)),
                Variable::Balance(place) => Formula::Variable(Reading::Balance(slot(place))),
                Variable::Room(place) => self.room(slot(place)),
            })
        };
        Formulas {
            choose: law.choose.iter().map(|ends| ends.each_ref().map(over_slots)).collect(),
            parts: law.formulas.iter().map(|(part, it)| (part.map(slot), over_slots(it))).collect(),
        }
    }

    fn room(&self, slot: SlotId) -> Formula<Reading> {
        let cap = self.slot(slot).cap.clone().expect("only a capped slot has its room read");
        let coming = self.slot(slot).coming.map(|_| Reading::Coming(slot));
        let taken = coming.into_iter().chain([Reading::Balance(slot)]).map(Formula::Variable);
        taken.fold(Formula::number(cap), |room, it| Operator::Subtract.of([room, it]))
    }

    /// The constant firing that a bound rate comes to, where its [formulas](Self::formulas) read
    /// these numbers.
    pub fn resolve(
        &self,
        bound: &BoundRate,
        formulas: &Formulas,
        read: &impl Fn(&Reading) -> Quantity,
    ) -> Result<BoundRate, Refusal> {
        self.fill(bound.clone(), &formulas.values(bound.rate, read)?)
    }

    /// Adds what its formulas came to.
    pub(crate) fn fill(
        &self,
        mut bound: BoundRate,
        values: &[Value],
    ) -> Result<BoundRate, Refusal> {
        let (rate, law) = (bound.rate, &self.rates()[bound.rate.index()]);
        bound.weights =
            law.weights(values).ok_or(Refusal::Undefined(rate, Undefined::NoOutcome))?;
        let parts = law.formulas.iter().map(|(part, _)| part).zip(values);
        let (sets, others): (Vec<_>, Vec<_>) = parts.partition(|it| matches!(it.0, Part::Set(_)));
        for (part, [value, before]) in others.into_iter().chain(sets) {
            match part.map(|place| self.slot_at(law, &bound.accounts, *place)) {
                Part::When | Part::Weight(_) => {}
                Part::Consume(slot) => bound.effect_mut(slot).consume += value,
                Part::Produce(slot) => bound.effect_mut(slot).produce += value,
                Part::Keep(slot) => bound.effect_mut(slot).keep += value,
                Part::Set(slot) => bound.effect_mut(slot).set(before, value),
                Part::Prize(outcome, slot) => bound.effect_mut(slot).add_prize(law, outcome, value),
                Part::Takes => self.lengthen(&mut bound, value),
                Part::After => bound.after += value,
            }
        }
        let BoundRate { effects, weights, .. } = &mut bound;
        for effect in effects {
            effect.prizes.retain(|it| !it.amount.is_zero() && !weights[it.outcome].is_zero());
        }
        Ok(bound)
    }
}

impl Effect {
    /// Makes it leave a balance, and still ask for all that it did.
    fn set(&mut self, before: &Quantity, after: &Quantity) {
        let needed = &self.consume + &self.keep;
        if after + &self.consume < *before {
            self.consume = before - after;
        }
        self.produce = after + &self.consume - before;
        self.keep = needed.max(self.consume.clone()) - &self.consume;
    }

    fn add_prize(&mut self, law: &Rate, outcome: usize, amount: &Quantity) {
        match self.prizes.binary_search_by_key(&outcome, |prize| prize.outcome) {
            Ok(at) => self.prizes[at].amount += amount,
            Err(at) => {
                let prize = Prize { draw: law.draw_of(outcome), outcome, amount: amount.clone() };
                self.prizes.insert(at, prize);
            }
        }
    }
}
