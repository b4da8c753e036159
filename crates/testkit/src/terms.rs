//! What a firing comes to in one state of the naive machine, with its formulas worked out.

use std::collections::BTreeMap;

use multiagent_evidence::document::{Formula, Part, Place, Rate, Timing, Variable};
use multiagent_kernel::{Integer, Ratio};

use crate::{
    Firing, Reference, Slot, State, Touch,
    arithmetic::{ceil, floor, value_of, whole},
    calendar::period,
    reference::slot_of,
};

/// Amounts by their slots.
pub(crate) type Goods<'a> = BTreeMap<Slot<'a>, Integer>;

/// A firing with a number for everything.
#[derive(Default)]
pub(crate) struct Terms<'a> {
    pub(crate) touches: BTreeMap<Slot<'a>, Touch>,
    pub(crate) sets: Goods<'a>,
    pub(crate) takes: Integer,
    pub(crate) after: Integer,
    /// For each draw, the outcomes that may come.
    pub(crate) draws: Vec<Vec<Outcome<'a>>>,
}

pub(crate) struct Outcome<'a> {
    pub(crate) position: usize,
    pub(crate) weight: Ratio,
    pub(crate) prize: Goods<'a>,
}

impl<'a> Terms<'a> {
    /// Every way that the draws can fall. A rate with none has one.
    pub(crate) fn falls(&self) -> Vec<Vec<&Outcome<'a>>> {
        self.draws.iter().fold(vec![Vec::new()], |falls, draw| {
            let longer = |fall: &Vec<_>| -> Vec<_> {
                draw.iter().map(|outcome| [&fall[..], &[outcome]].concat()).collect()
            };
            falls.iter().flat_map(longer).collect()
        })
    }
}

/// A firing that is proposed in a state.
struct Proposal<'b, 'a> {
    machine: &'b Reference<'a>,
    state: &'b State<'a>,
    firing: &'b Firing<'a>,
    rate: &'a Rate,
}

impl<'a> Proposal<'_, 'a> {
    fn slot(&self, of: &'a Option<String>, asset: &'a str) -> Slot<'a> {
        slot_of(self.machine.document, self.rate, &self.firing.accounts, of, asset)
    }

    fn place(&self, place: &Place) -> Slot<'a> {
        let document = self.machine.document;
        let asset = document.assets.iter().find(|it| it.name == place.asset);
        let owner = place.of.as_ref().unwrap_or(&document.player);
        let role = self.rate.roles.iter().position(|role| role.name == *owner);
        let account = || document.accounts.iter().find(|it| it.name == *owner);
        let account = role.map(|at| self.firing.accounts[at]).or_else(|| Some(&account()?.name));
        (account.expect("it is declared"), &asset.expect("it is declared").name)
    }

    fn room(&self, slot: Slot<'a>) -> Option<Integer> {
        Some(
            self.machine.cap(slot)?
                - self.state.balance(slot)
                - self.state.calendar.on_the_way(slot),
        )
    }

    fn value(&self, formula: &Formula) -> Option<Ratio> {
        value_of(formula, &|variable| match variable {
            Variable::Balance(place) => self.state.balance(self.place(place)),
            Variable::Room(place) => self.room(self.place(place)).expect("it has a cap"),
            Variable::Chosen(name) => {
                let at = self.rate.choose.iter().position(|it| it.name == *name);
                self.firing.chosen[at.expect("it is declared")].clone()
            }
        })
    }

    fn amount(&self, formula: &Formula) -> Option<Integer> {
        as_amount(&self.value(formula)?)
    }

    fn range(&self, at: usize) -> Option<[Integer; 2]> {
        let chosen = &self.rate.choose[at];
        let least = ceil(&self.value(&chosen.least)?).max(Integer::ZERO);
        Some([least, floor(&self.value(&chosen.most)?)])
    }

    fn terms(&self) -> Option<Terms<'a>> {
        if self.firing.chosen.len() != self.rate.choose.len() {
            return None;
        }
        for (at, chosen) in self.firing.chosen.iter().enumerate() {
            self.range(at).filter(|[least, most]| least <= chosen && chosen <= most)?;
        }
        let mut terms =
            Terms { touches: self.machine.touches(self.firing)?.clone(), ..Terms::default() };
        if let Some(Timing::Work { takes, after }) = self.rate.timing.as_deref() {
            (terms.takes, terms.after) = (takes.0.clone().into(), after.0.clone().into());
        }
        for varying in self.rate.formulas.iter().filter(|it| self.fitted(&it.part).is_none()) {
            if varying.part == Part::When {
                self.value(&varying.formula).filter(|value| *value != Ratio::ZERO)?;
                continue;
            }
            let (amount, touches) = (self.amount(&varying.formula)?, &mut terms.touches);
            match &varying.part {
                Part::Consume(it) => touches.entry(self.place(it)).or_default().consume += amount,
                Part::Produce(it) => touches.entry(self.place(it)).or_default().produce += amount,
                Part::Keep(it) => touches.entry(self.place(it)).or_default().keep += amount,
                Part::Set(it) => *terms.sets.entry(self.place(it)).or_default() = amount,
                Part::Takes => terms.takes += amount,
                Part::After => terms.after += amount,
                Part::When | Part::Weight => unreachable!("only an outcome has a weight"),
            }
        }
        if period(self.rate).is_some() {
            self.fit(&mut terms)?;
        }
        terms.draws = self.draws()?;
        Some(terms)
    }

    /// The capped slot that a rate of the clock's gives to or sets in this part.
    fn fitted(&self, part: &Part) -> Option<Slot<'a>> {
        let (Part::Produce(place) | Part::Set(place)) = part else { return None };
        Some(self.place(place)).filter(|&it| period(self.rate).is_some() && self.room(it).is_some())
    }

    /// The clock gives only what fits, and that is what has to be an amount.
    fn fit(&self, terms: &mut Terms<'a>) -> Option<()> {
        let least = |wanted: Ratio, fits: Integer| as_amount(&wanted.min(fits.into()));
        let constant = terms.touches.iter().map(|(&slot, it)| (slot, it.produce.clone().into()));
        let mut wanted: BTreeMap<_, Ratio> = constant.collect();
        for varying in &self.rate.formulas {
            let Some(slot) = self.fitted(&varying.part) else { continue };
            let value = self.value(&varying.formula)?;
            if let Part::Set(_) = varying.part {
                terms.sets.insert(slot, least(value, self.room(slot)? + self.state.balance(slot))?);
            } else {
                *wanted.entry(slot).or_default() += value;
            }
        }
        for (slot, wanted) in wanted {
            let Some(room) = self.room(slot) else { continue };
            let touch = terms.touches.entry(slot).or_default();
            touch.produce = least(wanted, room + &touch.consume)?;
        }
        Some(())
    }

    fn draws(&self) -> Option<Vec<Vec<Outcome<'a>>>> {
        let mut draws = BTreeMap::<_, Vec<_>>::new();
        let stated = self.rate.outcomes.iter().filter(|outcome| !outcome.weight.0.is_zero());
        for (position, outcome) in stated.enumerate() {
            let (mut weight, mut prize) = (Ratio::from(outcome.weight.0.clone()), Goods::new());
            for good in &outcome.produce {
                *prize.entry(self.slot(&good.of, &good.asset)).or_default() += &good.amount.0;
            }
            for varying in &outcome.formulas {
                match varying.part.place() {
                    Some(it) => {
                        *prize.entry(self.place(it)).or_default() +=
                            self.amount(&varying.formula)?;
                    }
                    None => {
                        weight *= self.value(&varying.formula).filter(|it| *it >= Ratio::ZERO)?
                    }
                }
            }
            let may_come = weight != Ratio::ZERO;
            let draw = draws.entry(outcome.draw).or_default();
            draw.extend(may_come.then_some(Outcome { position, weight, prize }));
        }
        draws.into_values().map(|draw| (!draw.is_empty()).then_some(draw)).collect()
    }
}

fn as_amount(value: &Ratio) -> Option<Integer> {
    whole(value).filter(|amount| *amount >= Integer::ZERO)
}

impl<'a> Reference<'a> {
    fn proposal<'b>(&'b self, state: &'b State<'a>, firing: &'b Firing<'a>) -> Proposal<'b, 'a> {
        Proposal { machine: self, state, firing, rate: self.rate(firing) }
    }

    /// What a firing comes to, unless a formula refuses it.
    pub(crate) fn terms(&self, state: &State<'a>, firing: &Firing<'a>) -> Option<Terms<'a>> {
        self.proposal(state, firing).terms()
    }

    /// The least and the most of the first number that a firing has not chosen yet, if its formulas
    /// have values.
    pub fn range(&self, state: &State<'a>, firing: &Firing<'a>) -> Option<[Integer; 2]> {
        self.proposal(state, firing).range(firing.chosen.len())
    }

    /// A firing with each way to choose the numbers that it has not chosen yet, in rising order.
    pub fn choices(&self, state: &State<'a>, firing: &Firing<'a>) -> Vec<Firing<'a>> {
        if firing.chosen.len() == self.rate(firing).choose.len() {
            return vec![firing.clone()];
        }
        let Some([least, most]) = self.range(state, firing) else { return Vec::new() };
        let numbers = std::iter::successors(Some(least), |it| Some(it + 1));
        let numbers = numbers.take_while(|it| *it <= most);
        numbers.flat_map(|it| self.choices(state, &firing.choosing(it))).collect()
    }

    /// A firing with each way that its draws can fall, and the chance of that.
    pub fn falls(&self, state: &State<'a>, firing: &Firing<'a>) -> Vec<(Firing<'a>, Ratio)> {
        if self.rate(firing).outcomes.is_empty() {
            return vec![(firing.clone(), Ratio::ONE)];
        }
        let Some(terms) = self.terms(state, firing) else { return Vec::new() };
        let total = |draw: &[Outcome]| draw.iter().fold(Ratio::ZERO, |sum, it| sum + &it.weight);
        let falls = terms.falls().into_iter().map(|fall| {
            let shares = fall.iter().zip(&terms.draws).map(|(it, draw)| &it.weight / total(draw));
            let outcomes = fall.iter().map(|it| it.position).collect();
            (Firing { outcomes, ..firing.clone() }, shares.fold(Ratio::ONE, |all, it| all * it))
        });
        falls.collect()
    }
}
