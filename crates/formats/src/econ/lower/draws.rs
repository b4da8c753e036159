//! `one of`: the outcomes of a rate.

use dashu_ratio::RBig;
use multiagent_evidence::{Digits, document::DrawOutcome};
use multiagent_kernel::Quantity;
use multiagent_model::{Error, Span};

use super::{
    parts::{Compiler, Good},
    target::Target,
};
use crate::{
    assembly::draws::{apart, common_scale, size, whole},
    econ::{
        expand::{Code, Frame, SchemaProblem, Value, Walk},
        syntax::{self, Form},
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
            let weight = outcome.weight.as_ref().map(|it| compiler.scope.number(it)).transpose()?;
            let goods = compiler.goods(&outcome.goods, false)?;
            compiler.scope.close(outer);
            Ok(Entry { walk, weight, goods })
        });
        let is_chance = |it: &syntax::OutcomeLine| {
            it.weight.as_ref().is_none_or(|it| matches!(it.form, Form::Percent(_)))
        };
        let has_chances = outcomes.iter().any(is_chance);
        Ok(Self { span: *span, entries: entries.collect::<Result<_, Error>>()?, has_chances })
    }

    /// Its outcomes for the values in hand, with the least whole weights that are not below theirs.
    fn outcomes(
        &self,
        frame: &mut Frame<'w>,
        target: &mut Target,
    ) -> Result<Vec<DrawOutcome>, Error> {
        let (mut outcomes, mut sum, mut scale, mut size) =
            (Vec::new(), RBig::ZERO, Quantity::ONE, 0);
        for Entry { walk, weight, goods } in &self.entries {
            walk.run(frame, &mut |frame| {
                let share = match weight {
                    Some(code) => frame.number(code)?.ratio(),
                    None => (RBig::ONE - &sum).max(RBig::ZERO),
                };
                if let Some(code) = weight.as_ref().filter(|_| share < RBig::ZERO) {
                    return Err(
                        frame.blame(SchemaProblem::Negative(Value::from(share).to_string()), code)
                    );
                }
                scale = common_scale(&scale, &share);
                frame.admit_digits(&scale, self.span)?;
                let mut produce = Vec::new();
                admit(&mut size, 1, self.span, frame)?;
                for good in goods {
                    good.walk.run(frame, &mut |frame| {
                        produce.push(good.one(frame, target)?);
                        admit(&mut size, 1, self.span, frame)
                    })?;
                }
                sum += &share;
                outcomes.push((share, produce));
                Ok(())
            })?;
        }
        if self.has_chances && sum != RBig::ONE {
            let percent = Value::from(sum * RBig::from(100u8)).to_string();
            return Err(frame.error(SchemaProblem::Chances(percent), self.span));
        } else if sum.is_zero() {
            return Err(frame.error(SchemaProblem::NoOutcome, self.span));
        }
        Ok(whole(outcomes))
    }
}

/// The outcomes of some independent draws. While the file has room for them, those are every way
/// that the draws can fall together, which is the form that the model's version covers.
pub(super) fn outcomes<'w>(
    draws: &[Draw<'_, 'w>],
    frame: &mut Frame<'w>,
    target: &mut Target,
) -> Result<Vec<DrawOutcome>, Error> {
    let mut each = Vec::new();
    let mut heaviest = Quantity::ONE;
    let mut held = 0;
    for draw in draws {
        let outcomes = draw.outcomes(frame, target)?;
        heaviest *= outcomes.iter().map(|it| &it.weight.0).max().expect("a draw has outcomes");
        frame.admit_digits(&heaviest, draw.span)?;
        held += size(&outcomes);
        limit(held, draw.span, frame)?;
        each.push(outcomes);
    }
    if draws.len() > 1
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
