//! Chances, ranges and loot tables, as the outcomes of a rate.

use dashu_base::Gcd;
use dashu_ratio::RBig;
use multiagent_evidence::{
    Digits,
    document::{DrawOutcome, Good},
};
use multiagent_kernel::{Quantity, limits::DRAWS};
use multiagent_model::{AmountError, Error, Span, decimals_written, parse_amount};

use super::{Assembly, problem::AssemblyProblem};
use crate::limits::DRAWN_GOODS;

/// The things of which one comes: each with its weight, which is 0 or more, and its goods.
pub(crate) type Draw = Vec<(RBig, Vec<Good>)>;

/// The exact value of a plain decimal number.
pub fn ratio(text: &str) -> Result<RBig, AmountError> {
    let places = decimals_written(text)?;
    Ok(RBig::from_parts(parse_amount(text, places)?.into(), super::unit(places)))
}

/// A draw that takes place only so often, from 0 to 1, and otherwise gives nothing.
pub(crate) fn by_chance(chance: &RBig, mut draw: Draw) -> Draw {
    let total = draw.iter().fold(RBig::ZERO, |total, (weight, _)| total + weight);
    draw.iter_mut().for_each(|(weight, _)| *weight *= chance);
    draw.push((total * (RBig::ONE - chance), Vec::new()));
    draw
}

/// The outcomes of a draw, with the least whole weights that are not below its own.
pub(crate) fn whole(draw: Draw) -> Vec<DrawOutcome> {
    let scale = draw.iter().fold(Quantity::ONE, |scale, (weight, _)| common_scale(&scale, weight));
    let outcome = |(weight, produce): (RBig, _)| {
        let (top, bottom) = weight.into_parts();
        DrawOutcome {
            draw: 0,
            weight: Digits(top.into_parts().1 * (&scale / bottom)),
            produce,
            formulas: Vec::new(),
        }
    };
    draw.into_iter().map(outcome).collect()
}

/// The least multiple of a scale that makes a weight whole.
pub(crate) fn common_scale(scale: &Quantity, weight: &RBig) -> Quantity {
    weight.denominator() / scale.gcd(weight.denominator()) * scale
}

/// The outcomes of independent draws in one list, each with the number of its draw.
pub(crate) fn apart(draws: impl IntoIterator<Item = Vec<DrawOutcome>>) -> Vec<DrawOutcome> {
    let numbered = draws.into_iter().enumerate().flat_map(|(draw, outcomes)| {
        outcomes.into_iter().map(move |outcome| DrawOutcome { draw, ..outcome })
    });
    numbered.collect()
}

/// The weights and the goods in some outcomes.
pub(crate) fn size(outcomes: &[DrawOutcome]) -> usize {
    outcomes.iter().map(|outcome| 1 + outcome.produce.len()).sum()
}

impl Assembly {
    /// Any whole number of an item from `least` to `most`, each as likely.
    pub(crate) fn range(
        &self,
        item: &str,
        least: u64,
        most: u64,
        span: Span,
    ) -> Result<Draw, Error> {
        let Some(width) = most.checked_sub(least) else {
            return Err(self.draft.error(AssemblyProblem::EmptyRange { least, most }, span));
        };
        if width >= DRAWN_GOODS as u64 / 2 {
            return Err(self.too_many_outcomes(span));
        }
        let unit = super::unit(self.decimals(item));
        let good = |count| Good { of: None, asset: item.to_owned(), amount: Digits(&unit * count) };
        Ok((least..=most).map(|count| (RBig::ONE, vec![good(count)])).collect())
    }

    /// The outcomes of a rate with these independent draws. One that can give nothing is left out.
    pub(crate) fn outcomes(
        &mut self,
        mut draws: Vec<Draw>,
        span: Span,
    ) -> Result<Vec<DrawOutcome>, Error> {
        draws.iter_mut().for_each(|draw| draw.retain(|(weight, _)| *weight > RBig::ZERO));
        draws.retain(|draw| draw.iter().any(|(_, goods)| !goods.is_empty()));
        if draws.len() > DRAWS {
            let problem = AssemblyProblem::TooMany { what: "draws in one recipe", limit: DRAWS };
            return Err(self.draft.error(problem, span));
        }
        let outcomes = apart(draws.into_iter().map(whole));
        self.drawn += size(&outcomes);
        if self.drawn > DRAWN_GOODS {
            return Err(self.too_many_outcomes(span));
        }
        Ok(outcomes)
    }

    fn too_many_outcomes(&self, span: Span) -> Error {
        let (what, limit) = ("amounts in chances, ranges and loot", DRAWN_GOODS);
        self.draft.error(AssemblyProblem::TooMany { what, limit }, span)
    }
}
