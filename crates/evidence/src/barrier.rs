//! Barriers: prices that depend on other balances, as a polynomial that keeps the target down.
//!
//! The *worth* of a state is the target, plus products of balances with positive weights. Interest that
//! is not yet booked is such a product, and so is a refund that grows with the square of a level. If no
//! firing raises the worth, the target never passes the opening worth. One rate may also multiply
//! whatever the worth has fallen short of that, as interest on a debt does.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{
    Bounds, Budget, Comparison, Formula, Integer, Operator, Phase, RateId, Ratio, Reading, SlotId,
    Stretch,
};

use crate::{
    CheckedModel, Proved, Rejection,
    polynomial::{Atom, Depth, Polynomial},
    rejection::Flaw,
    sketch::{Sketch, balance},
};

/// The most balances in one product.
const DEGREE: usize = 3;
/// The most atoms of one firing that are put at both of their ends.
const CORNER_ATOMS: usize = 3;

/// A solver's proposal of a barrier.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Barrier {
    /// The weight of the target.
    pub unit: Integer,
    /// The weight of each product of balances.
    pub weights: BTreeMap<Vec<SlotId>, Integer>,
    /// The rate that multiplies the shortfall, and by how much.
    pub factor: Option<(RateId, Ratio)>,
}

/// What one binding of a rate takes from the worth, as a polynomial over atoms that start at 0.
#[derive(Debug)]
pub struct Losses {
    /// The rate.
    pub rate: RateId,
    /// Whether it is income, and so may add a constant.
    pub is_income: bool,
    /// Through the target, and then through each product.
    pub each: Vec<Polynomial>,
}

impl Barrier {
    /// The losses of every binding, unless one makes a draw or reads a slot that goods come to.
    pub fn losses(
        model: &CheckedModel,
        target: SlotId,
        products: &[&[SlotId]],
        factor: Option<&(RateId, Ratio)>,
    ) -> Option<Vec<Losses>> {
        let rules = model.rules();
        let caps: Vec<_> = rules.slots().iter().map(|slot| slot.cap.clone()).collect();
        let target_terms = model.terms_of(target);
        let slots: BTreeSet<_> =
            products.iter().copied().flatten().chain(target_terms.iter().map(|it| &it.0)).collect();
        let is_sound = |product: &&[SlotId]| {
            product.len() <= DEGREE && product.iter().all(|it| rules.is_declared(*it))
        };
        (rules.nature().is_none() && products.iter().all(is_sound)).then_some(())?;
        let is_income = |rate| factor.is_none() && model.is_intended(rate);
        let losses = |mut sketch: Sketch| {
            sketch.read().all(|slot| rules.slot(slot).coming.is_none()).then_some(())?;
            for effect in sketch.bound.effects.iter().filter(|effect| slots.contains(&effect.slot))
            {
                let values = |except| {
                    effect
                        .guards
                        .iter()
                        .filter(move |it| it.comparison != except)
                        .map(|it| it.value.clone())
                };
                let low = values(Comparison::AtMost).fold(&effect.consume + &effect.keep, Ord::max);
                let high = values(Comparison::AtLeast)
                    .min()
                    .filter(|high| *high >= low && rules.slot(effect.slot).coming.is_none());
                sketch.region.entry(Reading::Balance(effect.slot)).or_insert(Stretch { low, high });
            }
            let factor =
                factor.filter(|it| it.0 == sketch.bound.rate).map_or(Ratio::ONE, |it| it.1.clone());
            let mut expansion = sketch.expansion(&sketch.region, Depth::Products);
            let mut loss = |product: &[SlotId]| {
                let opening: Integer = product
                    .iter()
                    .map(|it| Integer::from(rules.slot(*it).opening.clone()))
                    .product();
                let mut above = |held: &dyn Fn(SlotId) -> Formula<Reading>| {
                    let each = product.iter().map(|&slot| expansion.polynomial(&held(slot)));
                    &each.fold(Polynomial::constant(1), |all, it| &all * &it)
                        - &Polynomial::constant(opening.clone())
                };
                &above(&balance).scaled(&factor)
                    - &above(&|slot| Operator::Add.of([balance(slot), sketch.change(slot)]))
            };
            let weighed = target_terms
                .iter()
                .map(|(slot, weight)| loss(&[*slot]).scaled(&weight.clone().into()));
            let of_target = weighed.fold(Polynomial::default(), |all, it| &all + &it);
            let each: Vec<_> =
                [of_target].into_iter().chain(products.iter().map(|it| loss(it))).collect();
            let (rate, corners) = (sketch.bound.rate, at_corners(each, &expansion.atoms));
            let corners = corners.iter().map(|each| {
                let each = each.iter().map(|it| expansion.shifted(it)).collect::<Option<_>>()?;
                Some(Losses { rate, is_income: is_income(rate), each })
            });
            corners.collect::<Option<Vec<_>>>()
        };
        let all = Sketch::all(rules, &caps).into_iter().map(losses);
        Some(all.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// What it shows of a model in which some rates never fire.
    pub(crate) fn check(
        &self,
        model: &CheckedModel,
        target: SlotId,
        without: &BTreeSet<RateId>,
        budget: &Budget,
    ) -> Result<Proved, Rejection> {
        let weights = || [&self.unit].into_iter().chain(self.weights.values());
        let is_sound = weights().all(|it| *it > Integer::ZERO)
            && self.factor.iter().all(|it| it.1 >= Ratio::ZERO);
        let products: Vec<_> = self.weights.keys().map(Vec::as_slice).collect();
        let losses =
            Self::losses(model, target, &products, self.factor.as_ref()).filter(|_| is_sound);
        let mut income = BTreeMap::<_, Integer>::new();
        for Losses { rate, is_income, each } in losses.ok_or(Flaw::Barrier)? {
            budget.check(Phase::Verifying, 0)?;
            let weighed = each
                .iter()
                .zip(weights())
                .flat_map(|(loss, weight)| loss.scaled(&weight.clone().into()).0);
            let mut loss: Polynomial = weighed.filter(|_| !without.contains(&rate)).collect();
            let constant = if is_income { loss.0.remove(&Vec::new()) } else { None };
            if let Some(added) = constant.filter(|it| *it < Ratio::ZERO) {
                let most = income.entry(rate).or_default();
                *most = (-added / &self.unit).ceil().max(most.clone());
            }
            if !loss.has_no_negative_term() {
                return Err(Flaw::AddsValue(rate).into());
            }
        }
        let opening = |slot: &SlotId| Integer::from(model.rules().slot(*slot).opening.clone());
        let spare = self
            .weights
            .iter()
            .map(|(slots, weight)| slots.iter().map(opening).product::<Integer>() * weight);
        let bound = income.is_empty().then(|| spare.sum::<Integer>() / &self.unit);
        Ok(Proved { bound, income, on_average: false, no_loop: self.factor.is_none() })
    }

    /// Whether the worth rises with a slot, however little the others hold.
    pub(crate) fn rises_with(&self, slot: SlotId) -> bool {
        self.weights.keys().any(|slots| !slots.is_empty() && slots.iter().all(|it| *it == slot))
    }

    /// Whether it would show the same from a start with more in some slots.
    pub(crate) fn holds_with_more(&self, found: &BTreeSet<SlotId>) -> bool {
        let mut products = self.weights.keys().filter(|slots| slots.len() > 1);
        self.factor.is_none()
            && products.all(|slots| slots.iter().all(|slot| !found.contains(slot)))
    }
}

/// The Bernstein coefficients of some polynomials in a few narrow atoms, which for a line are its two
/// ends. Between the ends of those atoms, any sum of the polynomials is an average of its coefficients.
fn at_corners(each: Vec<Polynomial>, bounds: &[Bounds]) -> Vec<Vec<Polynomial>> {
    let ends = each.iter().flat_map(Polynomial::atoms).filter_map(|atom| {
        let (low, high) = bounds[atom].low.as_ref().zip(bounds[atom].high.as_ref())?;
        Some((high - low, atom, low))
    });
    let narrowest = BTreeSet::from_iter(ends).into_iter().take(CORNER_ATOMS);
    narrowest.fold(vec![each], |corners, (width, atom, low)| {
        let stretched = &Polynomial::atom(atom).scaled(&width) + &Polynomial::constant(low.clone());
        let value = |it| if it == atom { stretched.clone() } else { Polynomial::atom(it) };
        let coefficients = |each: Vec<Polynomial>| {
            let each: Vec<_> = each.iter().map(|it| it.with(value)).collect();
            let terms = each.iter().flat_map(|polynomial| polynomial.0.keys());
            let degree = terms.map(|atoms| power(atoms, atom)).max().unwrap_or_default();
            let at = |index| each.iter().map(|it| bernstein(it, atom, [index, degree])).collect();
            Vec::from_iter((0..=degree).map(at))
        };
        corners.into_iter().flat_map(coefficients).collect()
    })
}

fn power(atoms: &[Atom], atom: Atom) -> usize {
    atoms.iter().filter(|it| **it == atom).count()
}

/// One coefficient of a polynomial, in an atom that goes from 0 to 1.
fn bernstein(polynomial: &Polynomial, atom: Atom, [index, degree]: [usize; 2]) -> Polynomial {
    let term = |(atoms, each): (&Vec<Atom>, &Ratio)| {
        let share = |at| Ratio::from(index.saturating_sub(at)) / Ratio::from(degree - at);
        let each = (0..power(atoms, atom)).fold(each.clone(), |each, at| each * share(at));
        (atoms.iter().copied().filter(|it| *it != atom).collect(), each)
    };
    polynomial.0.iter().map(term).collect()
}
