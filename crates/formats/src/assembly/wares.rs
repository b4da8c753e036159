//! What a rate deals in, whether its amounts are constants or formulas.

use multiagent_evidence::document::{Formula, Good, Part, Rate, Varying};
use multiagent_model::Side;

/// An asset of a rate, and whose it is, without its amount.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ware<'a> {
    pub(crate) of: Option<&'a str>,
    pub(crate) asset: &'a str,
}

impl<'a> From<&'a Good> for Ware<'a> {
    fn from(good: &'a Good) -> Self {
        Self { of: good.of.as_deref(), asset: &good.asset }
    }
}

/// What a formula takes, gives or keeps. To set a balance to anything but 0 may give some.
pub(crate) fn of_formula(varying: &Varying, side: Side) -> Option<Ware<'_>> {
    let place = match (&varying.part, side) {
        (Part::Consume(it), Side::Consume) | (Part::Keep(it), Side::Keep) => it,
        (Part::Produce(it), Side::Produce) => it,
        (Part::Set(it), Side::Produce) if varying.formula != Formula::number(0u8) => it,
        _ => return None,
    };
    Some(Ware { of: place.of.as_deref(), asset: &place.asset })
}

/// The constants of one side of a rate.
pub(crate) fn goods(rate: &Rate, side: Side) -> &[Good] {
    match side {
        Side::Consume => &rate.consume,
        Side::Produce => &rate.produce,
        Side::Keep => &rate.keep,
        Side::Holds => &[],
    }
}

/// One side of a rate, without its draws. The constants come first.
pub(crate) fn on(rate: &Rate, side: Side) -> impl Iterator<Item = Ware<'_>> + Clone {
    let varying = rate.formulas.iter().filter_map(move |it| of_formula(it, side));
    goods(rate, side).iter().map(Ware::from).chain(varying)
}

/// What a rate sets.
pub(crate) fn set(rate: &Rate) -> impl Iterator<Item = Ware<'_>> {
    rate.formulas.iter().filter_map(|it| match &it.part {
        Part::Set(place) => Some(Ware { of: place.of.as_deref(), asset: &place.asset }),
        _ => None,
    })
}

/// What a rate takes or keeps.
pub(crate) fn used(rate: &Rate) -> impl Iterator<Item = Ware<'_>> {
    on(rate, Side::Consume).chain(on(rate, Side::Keep))
}

/// What it gives, and then what its draws may.
pub(crate) fn given(rate: &Rate) -> impl Iterator<Item = Ware<'_>> {
    let prizes = rate.outcomes.iter().flat_map(|outcome| {
        let varying = outcome.formulas.iter().filter_map(|it| of_formula(it, Side::Produce));
        outcome.produce.iter().map(Ware::from).chain(varying)
    });
    on(rate, Side::Produce).chain(prizes)
}
