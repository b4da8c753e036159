//! Checks the formulas and the times of a document, and gives it the rate that waits.

use std::collections::BTreeSet;

use multiagent_evidence::{
    Digits, Document,
    document::{self, Allow, Formula, Part, Rate, Timing, Variable},
};
use multiagent_kernel::{Operator, Ratio, limits};

use crate::{
    Cause, Fault, Kind, Place,
    check::{Checker, each},
    names::check_name,
};

/// Adds the rate that waits to a document that has time and no such rate. It is called `wait`,
/// with a `'` after it for as long as that name is taken.
pub(crate) fn add_wait(document: &mut Document) {
    let rates = &mut document.rates;
    if document.allow.is_empty() && !rates.iter().any(Rate::is_timed)
        || rates.iter().any(Rate::waits)
    {
        return;
    }
    let mut name = "wait".to_owned();
    while rates.iter().any(|rate| rate.name == name) {
        name.push('\'');
    }
    rates.push(Rate { name, timing: Some(Box::new(Timing::Wait)), ..Rate::default() });
}

/// An asset whose room a rate reads in some account that has no cap on it.
pub(crate) fn uncapped(rate: &Rate, document: &Document) -> Option<String> {
    let is_uncapped = |document::Place { of, asset }: &&document::Place| {
        let owner = of.as_ref().unwrap_or(&document.player);
        let role = rate.roles.iter().find(|role| role.name == *owner);
        let owners = role.map_or(std::slice::from_ref(owner), |role| &role.accounts);
        let mut accounts = document.accounts.iter().filter(|it| owners.contains(&it.name));
        document.assets.iter().any(|it| it.name == *asset && it.max.is_none())
            && accounts.any(|account| account.caps.iter().all(|cap| cap.asset != *asset))
    };
    let mut rooms = rate.all_formulas().flat_map(Formula::variables).filter_map(|it| match it {
        Variable::Room(place) => Some(place),
        _ => None,
    });
    rooms.find(is_uncapped).map(|place| place.asset.clone())
}

impl Checker<'_> {
    /// Checks the target and what is allowed.
    pub(crate) fn check_aims(&self) -> Result<(), Fault> {
        self.check_sum(&self.document.target).map_err(|cause| cause.at(Place::Target))?;
        each(&self.document.allow, Place::Allow, |Allow { good, per }| {
            self.account(&good.of)
                .and(self.names.asset(&good.asset))
                .and(self.amount(&good.amount))?;
            if self.amount(per)?.is_zero() { Err(Cause::NoPeriod) } else { Ok(()) }
        })
        .map(drop)
    }

    pub(crate) fn check_formulas(
        &self,
        rate: &Rate,
        check_party: &impl Fn(&Option<String>) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let check_place = |place: &document::Place| {
            check_party(&place.of).and(self.names.asset(&place.asset).map(drop))
        };
        let check = |formula: &Formula, chosen: &[document::Chosen]| {
            if !formula.is_well_formed() {
                return Err(Cause::MalformedFormula);
            }
            formula.nodes().try_for_each(|node| match node {
                Formula::Number(number) => self.check_number(number),
                Formula::Variable(Variable::Balance(it) | Variable::Room(it)) => check_place(it),
                Formula::Variable(Variable::Chosen(name))
                    if chosen.iter().all(|it| it.name != *name) =>
                {
                    Err(Cause::Unknown { kind: Kind::Chosen, name: name.clone() })
                }
                Formula::Apply(Operator::Lookup(table), _) => {
                    let mut cells =
                        table.iter().flat_map(|(keys, value)| keys.iter().chain([value]));
                    cells.try_for_each(|cell| self.check_number(cell))
                }
                _ => Ok(()),
            })
        };
        for (at, chosen) in rate.choose.iter().enumerate() {
            check_name(Kind::Chosen, &chosen.name)?;
            if at == limits::CHOSEN {
                return Err(Cause::TooLarge { what: "chosen numbers in one rate", limit: at });
            } else if rate.choose[..at].iter().any(|earlier| earlier.name == chosen.name) {
                return Err(Cause::Duplicate { kind: Kind::Chosen, name: chosen.name.clone() });
            }
            [&chosen.least, &chosen.most]
                .into_iter()
                .try_for_each(|end| check(end, &rate.choose[..at]))?;
        }
        for varying in rate.varying() {
            varying.part.place().map_or(Ok(()), check_place)?;
            check(&varying.formula, &rate.choose)?;
        }
        let mut drawn = rate.outcomes.iter().flat_map(|outcome| &outcome.formulas);
        if rate.formulas.iter().any(|it| it.part == Part::Weight)
            || drawn.any(|it| !matches!(it.part, Part::Weight | Part::Produce(_)))
        {
            return Err(Cause::MalformedFormula);
        }
        self.check_sets(rate)
    }

    /// What a rate sets, it may not also give to, nor set again.
    fn check_sets(&self, rate: &Rate) -> Result<(), Cause> {
        let mut set = BTreeSet::new();
        for varying in &rate.formulas {
            if let Part::Set(place) = &varying.part
                && !set.insert((self.party(&place.of), &place.asset))
            {
                return Err(Cause::SetAndGiven(place.asset.clone()));
            }
        }
        let prizes = rate.outcomes.iter().flat_map(|outcome| &outcome.produce);
        let constant = rate.produce.iter().chain(prizes).map(|good| (&good.of, &good.asset));
        let varying = rate.varying().filter_map(|it| match &it.part {
            Part::Produce(place) => Some((&place.of, &place.asset)),
            _ => None,
        });
        let mut given = constant.chain(varying).filter(|_| !set.is_empty());
        let clash = given.find(|(of, asset)| set.contains(&(self.party(of), *asset)));
        clash.map_or(Ok(()), |(_, asset)| Err(Cause::SetAndGiven(asset.clone())))
    }

    fn check_number(&self, number: &Ratio) -> Result<(), Cause> {
        let parts = [number.numerator().clone().into_parts().1, number.denominator().clone()];
        parts.into_iter().try_for_each(|part| self.amount(&Digits(part)).map(drop))
    }

    pub(crate) fn check_timing(&self, rate: &Rate) -> Result<(), Cause> {
        match rate.timing.as_deref() {
            None => Ok(()),
            Some(Timing::Work { takes, after }) => {
                self.amount(takes).and(self.amount(after)).map(drop)
            }
            Some(Timing::Every(period)) if self.amount(period)?.is_zero() => Err(Cause::NoPeriod),
            Some(Timing::Every(_)) => {
                let lasts =
                    rate.formulas.iter().any(|it| matches!(it.part, Part::Takes | Part::After));
                let is_bare =
                    rate.roles.is_empty() && rate.choose.is_empty() && rate.outcomes.is_empty();
                if is_bare && !lasts && rate.by.is_none() {
                    Ok(())
                } else {
                    Err(Cause::NotForTheClock)
                }
            }
            Some(Timing::Wait) => {
                let bare = Rate {
                    name: rate.name.clone(),
                    timing: rate.timing.clone(),
                    ..Rate::default()
                };
                if *rate == bare { Ok(()) } else { Err(Cause::MalformedWait) }
            }
        }
    }
}
