//! Modifiers on a price that is a formula. The best mix is a formula too.

use dashu_ratio::RBig;
use multiagent_evidence::document::{Formula, Part, Rate, Variable, Varying};
use multiagent_kernel::Operator;
use multiagent_model::{Error, Side, algebra};

use super::{Groups, Modifier, Price, Repriced, Rounding, is_better};
use crate::assembly::{
    Assembly,
    problem::AssemblyProblem,
    unit,
    wares::{self, Ware},
};

/// Modifiers that round one such price. Each doubles its formula at most.
const ROUNDED: usize = 8;

impl Assembly {
    /// A modifier that passed over such a price in silence could hide a loop.
    pub(super) fn refuse_unscalable(
        &self,
        rate: &Rate,
        price: &Price,
        groups: &Groups,
    ) -> Result<(), Error> {
        let amounts = rate.formulas.iter().filter(|it| is_amount(it, price.side, price.money));
        let fills = amounts
            .flat_map(|it| it.formula.variables())
            .any(|it| matches!(it, Variable::Room(room) if room.asset == price.money.asset));
        if !fills && wares::set(rate).all(|ware| ware != price.money) {
            return Ok(());
        }
        match groups.iter().flat_map(|group| contenders(group, price.side)).next() {
            Some(modifier) => {
                Err(self.draft.error(AssemblyProblem::Unscalable(rate.name.clone()), modifier.span))
            }
            None => Ok(()),
        }
    }

    /// A rate at the best that its price can become, if some modifier may make it better.
    pub(super) fn reprice_formula<'a>(
        &self,
        rate: &Rate,
        price: &Price,
        groups: &Groups<'a>,
    ) -> Result<Option<Repriced<'a>>, Error> {
        let (side, unit) = (price.side, RBig::from(unit(self.decimals(price.money.asset))));
        let best = if side == Side::Consume { Operator::Min } else { Operator::Max };
        let plain = total(rate, side, price.money);
        let (mut amount, mut mix, mut is_whole) = (plain.clone(), Vec::<&Modifier>::new(), true);
        for group in groups.iter().map(|group| contenders(group, side)) {
            mix.extend(&group);
            if mix.iter().filter(|it| it.round.is_some()).count() > ROUNDED {
                let what = "modifiers that round one formula";
                let problem = AssemblyProblem::TooMany { what, limit: ROUNDED };
                return Err(self.draft.error(problem, group[0].span));
            }
            let is_exact = |it: &&Modifier| {
                it.round.is_some() || is_whole && it.factor(side).is_some_and(RBig::is_int)
            };
            let scaled = group.iter().map(|it| it.scale(side, &amount, &unit));
            // Rounding can undo a small discount, and the player need not take it then.
            let kept =
                (is_whole && group.iter().all(|it| it.round.is_some())).then(|| amount.clone());
            if !group.is_empty() {
                (amount, is_whole) =
                    (algebra::apply(best.clone(), scaled.chain(kept)), group.iter().all(is_exact));
            }
        }
        let Some(last) = mix.last() else { return Ok(None) };
        if !is_whole {
            return Err(self.draft.error(AssemblyProblem::Unrounded(rate.name.clone()), last.span));
        }
        Ok(Some(Repriced {
            rate: repriced(rate, price.money.asset, &plain, &amount),
            mix,
            is_in_proportion: false,
        }))
    }
}

/// For each way to round, the one of a group that helps the player most.
fn contenders<'a>(group: &[&'a Modifier], side: Side) -> Vec<&'a Modifier> {
    let mut best = Vec::<(&Modifier, &RBig)>::new();
    for (modifier, factor) in group.iter().filter_map(|&it| Some((it, it.factor(side)?))) {
        match best.iter_mut().find(|(other, _)| other.round == modifier.round) {
            Some(known) if is_better(side, factor, known.1) => *known = (modifier, factor),
            None if is_better(side, factor, &RBig::ONE) => best.push((modifier, factor)),
            _ => {}
        }
    }
    best.into_iter().map(|(modifier, _)| modifier).collect()
}

impl Modifier {
    /// A price in minor units, of which `unit` make a major one, as this changes it.
    fn scale(&self, side: Side, price: &Formula, unit: &RBig) -> Formula {
        let factor = self.factor(side).cloned().unwrap_or(RBig::ONE);
        let round = match self.round {
            Some(Rounding::Down) => Operator::Floor,
            Some(Rounding::Up) => Operator::Ceil,
            Some(Rounding::Nearest) => Operator::Round,
            None => return algebra::scaled(price.clone(), factor),
        };
        algebra::scaled(round.of([algebra::scaled(price.clone(), factor / unit)]), unit.clone())
    }
}

/// Whether a formula is an amount of a ware, and no balance that is set.
pub(super) fn is_amount(varying: &Varying, side: Side, ware: Ware) -> bool {
    wares::of_formula(varying, side) == Some(ware) && !matches!(varying.part, Part::Set(_))
}

/// How much of a ware one side of a rate has in all.
fn total(rate: &Rate, side: Side, ware: Ware) -> Formula {
    let constant = wares::goods(rate, side).iter().filter(|&good| ware == good.into());
    let varying = rate.formulas.iter().filter(|it| is_amount(it, side, ware));
    let constant = constant.map(|good| Formula::number(good.amount.0.clone()));
    algebra::apply(Operator::Add, constant.chain(varying.map(|it| it.formula.clone())))
}

/// A rate at another price. A shop whose purse takes or pays the price does so at the new one.
fn repriced(rate: &Rate, money: &str, old: &Formula, new: &Formula) -> Rate {
    let mut copy = rate.clone();
    for (side, goods) in [(Side::Consume, &mut copy.consume), (Side::Produce, &mut copy.produce)] {
        for varying in &rate.formulas {
            let ware = wares::of_formula(varying, side)
                .filter(|&it| it.asset == money && is_amount(varying, side, it));
            if let Some(ware) = ware.filter(|&it| total(rate, side, it) == *old) {
                goods.retain(|good| ware != good.into());
                copy.formulas.retain(|it| it.part != varying.part);
                copy.formulas.push(Varying { part: varying.part.clone(), formula: new.clone() });
            }
        }
    }
    copy
}
