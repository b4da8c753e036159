//! `one of`: the outcomes of a rate.

use dashu_ratio::RBig;
use multiagent_evidence::{
    Digits,
    document::{DrawOutcome, Formula, Part, Varying},
};
use multiagent_kernel::{Operator, Quantity};
use multiagent_model::{Error, Side, Span, algebra};

use super::{
    parts::{Compiler, Good, Lowered},
    target::Target,
};
use crate::{
    assembly::draws::{apart, common_scale, size, whole},
    econ::{
        expand::{Code, Frame, SchemaProblem, Value, Walk},
        syntax::{self, Form, Group},
    },
    limits,
};

pub(super) struct Draw<'m, 'w> {
    span: Span,
    entries: Vec<Entry<'m, 'w>>,
    /// Whether its weights are chances, which must then come to 1.
    has_chances: bool,
}

/// An outcome, or one for each turn of a walk.
struct Entry<'m, 'w> {
    walk: Walk<'w>,
    /// `else` has none.
    weight: Option<Code>,
    goods: Vec<Good<'m, 'w>>,
}

impl<'m, 'w> Draw<'m, 'w> {
    pub(super) fn new(
        syntax::Draw { span, outcomes }: &'m syntax::Draw<'m>,
        compiler: &mut Compiler<'_, 'w>,
    ) -> Result<Self, Error> {
        if outcomes[..outcomes.len() - 1].iter().any(|outcome| outcome.weight.is_none()) {
            return Err(compiler.misplaced("`else` is the last outcome", *span));
        }
        let entries = outcomes.iter().map(|outcome| {
            let outer = compiler.scope.open();
            let walk = compiler.scope.walk(outcome.each.as_ref(), false)?;
            let weight = outcome
                .weight
                .as_ref()
                .map(|it| compiler.reading(|scope| scope.number(it)))
                .transpose()?;
            let goods = compiler.goods(&outcome.goods, false)?;
            compiler.scope.close(outer);
            Ok(Entry { walk, weight, goods })
        });
        let is_chance = |it: &syntax::OutcomeLine| {
            it.weight
                .as_ref()
                .is_none_or(|it| matches!(it.form, Form::Percent(_) | Form::Hundredths(_)))
        };
        let has_chances = outcomes.iter().any(is_chance);
        Ok(Self { span: *span, entries: entries.collect::<Result<_, Error>>()?, has_chances })
    }

    /// Its outcomes for the values in hand, with the least whole weights that are not below theirs.
    fn outcomes(
        &self,
        roles: &[Group],
        frame: &mut Frame<'w>,
        target: &mut Target,
    ) -> Result<Vec<DrawOutcome>, Error> {
        let (mut outcomes, mut sum, mut scale, mut size) =
            (Vec::new(), RBig::ZERO, Quantity::ONE, 0);
        // For each outcome, its weight if that follows the state, and the prizes that do.
        let mut varying = Vec::<(Option<Formula>, Vec<Varying>)>::new();
        let total = |sum: &RBig, varying: &[(Option<Formula>, _)]| {
            let weights = varying.iter().filter_map(|it| it.0.clone());
            algebra::apply(Operator::Add, weights.chain([Formula::Number(sum.clone())]))
        };
        for Entry { walk, weight, goods } in &self.entries {
            walk.run(frame, &mut |frame| {
                let weight = match weight {
                    Some(code) => self.weight(code, roles, frame, target)?,
                    None => {
                        let rest = algebra::apply(
                            Operator::Subtract,
                            [Formula::number(1), total(&sum, &varying)],
                        );
                        algebra::apply(Operator::Max, [Formula::number(0), rest])
                    }
                };
                let (share, weight) = match weight {
                    Formula::Number(share) => (share, None),
                    formula => (RBig::ZERO, Some(formula)),
                };
                scale = common_scale(&scale, &share);
                frame.admit_digits(&scale, self.span)?;
                let (mut produce, mut prizes) = (Vec::new(), Vec::new());
                admit(&mut size, 1, self.span, frame)?;
                for good in goods {
                    good.walk.run(frame, &mut |frame| {
                        match good.lower(roles, frame, target)? {
                            Lowered::Varying(place, formula) => {
                                prizes.push(Varying { part: Part::Produce(place), formula })
                            }
                            Lowered::Constant(lowered) => {
                                good.note_dials(Side::Produce, &lowered.asset, frame);
                                produce.push(lowered);
                            }
                        }
                        admit(&mut size, 1, self.span, frame)
                    })?;
                }
                sum += &share;
                outcomes.push((share, produce));
                varying.push((weight, prizes));
                Ok(())
            })?;
        }
        self.check_total(&total(&sum, &varying), &sum, frame)?;
        let mut outcomes = whole(outcomes);
        for (outcome, (weight, prizes)) in outcomes.iter_mut().zip(varying) {
            outcome.formulas = prizes;
            if let Some(weight) = weight {
                let formula = algebra::scaled(weight, scale.clone().into());
                outcome.weight = Digits(Quantity::ONE);
                outcome.formulas.push(Varying { part: Part::Weight, formula });
            }
        }
        Ok(outcomes)
    }

    fn weight(
        &self,
        code: &Code,
        roles: &[Group],
        frame: &mut Frame,
        target: &Target,
    ) -> Result<Formula, Error> {
        let weight = target.holdings(roles, |holdings| frame.formula(code, holdings))?;
        let is_no_chance =
            || algebra::is_whole(&weight) && !algebra::bounds(&weight).is_at_most(&RBig::ONE);
        let problem = match &weight {
            Formula::Number(share) if *share >= RBig::ZERO => return Ok(weight),
            Formula::Number(share) => {
                SchemaProblem::Negative(Value::from(share.clone()).to_string())
            }
            _ if self.has_chances && is_no_chance() => SchemaProblem::WholeChance,
            _ => return Ok(weight),
        };
        Err(frame.blame(problem, code))
    }

    /// `constant` is the sum of the weights that do not follow the state.
    fn check_total(&self, total: &Formula, constant: &RBig, frame: &Frame) -> Result<(), Error> {
        let has_else = self.entries.last().is_some_and(|entry| entry.weight.is_none());
        let chances =
            |sum: &RBig| SchemaProblem::Chances(Value::from(sum * RBig::from(100u8)).to_string());
        let problem = match algebra::constant_sum(total) {
            Some(sum) if self.has_chances && sum != RBig::ONE => chances(&sum),
            Some(sum) if sum.is_zero() => SchemaProblem::NoOutcome,
            None if has_else && *constant > RBig::ONE => chances(constant),
            None if self.has_chances && !has_else => SchemaProblem::OpenChances,
            _ => return Ok(()),
        };
        Err(frame.error(problem, self.span))
    }
}

/// The outcomes of some independent draws. While the file has room for them, those are every way
/// that the draws can fall together, which is the form that the model's version covers.
/// Draws that follow the state always stay apart.
pub(super) fn outcomes<'w>(
    draws: &[Draw<'_, 'w>],
    roles: &[Group],
    frame: &mut Frame<'w>,
    target: &mut Target,
) -> Result<Vec<DrawOutcome>, Error> {
    let mut each = Vec::new();
    let mut heaviest = Quantity::ONE;
    let mut held = 0;
    for draw in draws {
        let outcomes = draw.outcomes(roles, frame, target)?;
        heaviest *= outcomes.iter().map(|it| &it.weight.0).max().expect("a draw has outcomes");
        frame.admit_digits(&heaviest, draw.span)?;
        held += size(&outcomes);
        limit(held, draw.span, frame)?;
        each.push(outcomes);
    }
    if draws.len() > 1
        && each.iter().flatten().all(|outcome| outcome.formulas.is_empty())
        && let Some(multiplied) = multiplied_size(&each)
        && target.known.outcomes + multiplied <= limits::OUTCOME_GOODS
    {
        let mut each = each.into_iter();
        let first = each.next().unwrap_or_default();
        return each.try_fold(first, |earlier, more| {
            let both = multiply(&earlier, &more);
            frame.spend(size(&both) as i64).map(|()| both)
        });
    }
    Ok(apart(each))
}

/// The [`size`] of some draws once they are multiplied out, unless that is past the limit.
fn multiplied_size(draws: &[Vec<DrawOutcome>]) -> Option<usize> {
    let (ways, goods) = draws.iter().try_fold((1usize, 0usize), |(ways, goods), draw| {
        let more = ways.checked_mul(size(draw) - draw.len())?;
        Some((ways.checked_mul(draw.len())?, goods.checked_mul(draw.len())?.checked_add(more)?))
    })?;
    ways.checked_add(goods).filter(|size| *size <= limits::OUTCOME_GOODS)
}

fn multiply(earlier: &[DrawOutcome], more: &[DrawOutcome]) -> Vec<DrawOutcome> {
    let pairs = earlier.iter().flat_map(|one| more.iter().map(move |other| (one, other)));
    let both = pairs.map(|(one, other)| DrawOutcome {
        draw: 0,
        weight: Digits(&one.weight.0 * &other.weight.0),
        produce: [&one.produce[..], &other.produce].concat(),
        formulas: Vec::new(),
    });
    both.collect()
}

/// Counts more of them, and refuses too many.
pub(super) fn admit(
    count: &mut usize,
    more: usize,
    span: Span,
    frame: &mut Frame,
) -> Result<(), Error> {
    *count = count.saturating_add(more);
    limit(*count, span, frame)?;
    frame.spend(more as i64)
}

fn limit(count: usize, span: Span, frame: &mut Frame) -> Result<(), Error> {
    if count > limits::DRAWN_GOODS {
        let (what, limit) = ("amounts in its outcomes", limits::DRAWN_GOODS);
        return Err(frame.refuse_whole(SchemaProblem::TooMany { what, limit }, span));
    }
    Ok(())
}
