//! Durations, the names of `every` rates, and `allow`.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use multiagent_evidence::{
    Digits,
    document::{Allow, Formula, Part, Rate, Timing, Varying},
};
use multiagent_kernel::{Quantity, limits::NAME_BYTES};
use multiagent_model::{Error, Place, schema::instance_name};

use super::{
    parts::{Amount, Compiler, natural},
    target::Target,
};
use crate::econ::{
    expand::{Code, Frame, SchemaProblem, Scope, Value, World},
    syntax::{self, Group, Term, Unit},
    units::spell_period,
};

/// What follows `takes` or `after`.
pub(super) struct Duration {
    count: Option<Code>,
    unit: Unit,
}

impl Duration {
    pub(super) fn new(written: &syntax::Duration, compiler: &mut Compiler) -> Result<Self, Error> {
        let count = written.count.as_ref().map(|it| compiler.reading(|scope| scope.number(it)));
        Ok(Self { count: count.transpose()?, unit: written.unit })
    }

    /// Its milliseconds, if they are constant. If not, it becomes a part of the rate.
    pub(super) fn lower(
        &self,
        (part, formulas): (Part, &mut Vec<Varying>),
        roles: &[Group],
        frame: &mut Frame,
        target: &Target,
    ) -> Result<Digits<Quantity>, Error> {
        let Some(count) = &self.count else { return Ok(Digits(self.unit.into())) };
        match target.holdings(roles, |it| frame.duration_formula(count, self.unit, it))? {
            Formula::Number(time) => return Ok(natural(time)),
            formula => formulas.push(Varying { part, formula }),
        }
        Ok(Digits::default())
    }
}

/// What follows `every` or `per`, which is a constant.
pub(super) struct Period<'m>(Amount<'m>, Unit);

impl<'m> Period<'m> {
    pub(super) fn new(written: &'m syntax::Duration, scope: &mut Scope) -> Result<Self, Error> {
        let one = Ok(Amount::Written("1", written.span));
        Ok(Self(written.count.as_ref().map_or(one, |it| Amount::new(it, scope))?, written.unit))
    }

    pub(super) fn lower(&self, frame: &mut Frame) -> Result<Digits<Quantity>, Error> {
        exact(&self.0, self.1, frame)
    }
}

/// The milliseconds in so many of a unit, which must be a whole number.
pub(super) fn exact(
    count: &Amount,
    unit: Unit,
    frame: &mut Frame,
) -> Result<Digits<Quantity>, Error> {
    let (span, count) = (count.span(), count.ratio(frame)?);
    match &count * RBig::from(unit) {
        time if time < RBig::ZERO => {
            Err(frame.error(SchemaProblem::Negative(Value::from(count).to_string()), span))
        }
        time if time.is_int() => Ok(natural(time)),
        _ => Err(frame.error(SchemaProblem::OffClock, span)),
    }
}

pub(super) fn allow<'m>(
    good: &'m Term<'m>,
    per: &'m syntax::Duration<'m>,
    world: &World,
    target: &mut Target,
) -> Result<(), Error> {
    let (mut compiler, span) = (Compiler::new(Scope::new(world), target), good.span.to(per.span));
    let good = compiler.goods(std::slice::from_ref(good), false)?.remove(0);
    if !good.walk.is_single() {
        return Err(compiler.misplaced("`allow` is about one asset of one account", span));
    }
    let per = Period::new(per, &mut compiler.scope)?;
    let allow = compiler
        .scope
        .run(span, |frame| Ok(Allow { good: good.one(frame, target)?, per: per.lower(frame)? }))?;
    let draft = &mut target.assembly.draft;
    draft.declare(Place::Allow(draft.document.allow.len()), span);
    draft.document.allow.push(allow);
    Ok(())
}

/// Names the `every` rates that the files leave unnamed, whatever the order of their statements.
///
/// One is `every(day)`. Of several with one period, each also has a slot that it changes, as in
/// `every(day, shop.gem)`. Those that are still alike are numbered in the order of their contents.
pub(super) fn name_periodic(target: &mut Target) {
    let document = &mut target.assembly.draft.document;
    let mut periods = BTreeMap::<_, Vec<_>>::new();
    for at in std::mem::take(&mut target.known.unnamed) {
        if let Some(Timing::Every(period)) = document.rates[at].timing.as_deref() {
            periods.entry(spell_period(&period.0)).or_default().push(at);
        }
    }
    for (period, rates) in periods {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for &at in &rates {
            let slot = changed(&document.rates[at], &document.player).filter(|_| rates.len() > 1);
            alike.entry(slot.filter(|it| it.len() < NAME_BYTES / 4)).or_default().push(at);
        }
        for (slot, mut rates) in alike {
            rates.sort_by_cached_key(|&at| serde_json::to_string(&document.rates[at]).ok());
            for (position, &at) in rates.iter().enumerate() {
                let number = (rates.len() > 1).then(|| (position + 1).to_string());
                let args = [Some(&period), slot.as_ref(), number.as_ref()];
                document.rates[at].name = instance_name("every", args.into_iter().flatten());
            }
        }
    }
}

/// The first slot by name that a rate gives to or sets, or else that it takes from.
fn changed(rate: &Rate, player: &str) -> Option<String> {
    let constant = [(false, &rate.produce), (true, &rate.consume)].into_iter();
    let constant = constant
        .flat_map(|(is_taken, goods)| goods.iter().map(move |it| (is_taken, &it.of, &it.asset)));
    let varying = rate.formulas.iter().filter_map(|it| match &it.part {
        Part::Produce(place) | Part::Set(place) => Some((false, &place.of, &place.asset)),
        Part::Consume(place) => Some((true, &place.of, &place.asset)),
        _ => None,
    });
    let named = constant.chain(varying).map(|(is_taken, of, asset)| {
        match of.as_deref().filter(|of| *of != player) {
            Some(of) => (is_taken, format!("{of}.{asset}")),
            None => (is_taken, asset.clone()),
        }
    });
    named.min().map(|(_, slot)| slot)
}
