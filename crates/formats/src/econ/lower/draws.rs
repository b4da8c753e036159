//! `one of`: the outcomes of a rate.

use dashu_base::Gcd;
use dashu_ratio::RBig;
use multiagent_evidence::{Digits, document::DrawOutcome};
use multiagent_kernel::Quantity;
use multiagent_model::{Error, Span};

use super::{
    parts::{Compiler, Good},
    target::Target,
};
use crate::{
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
                scale = share.denominator() / (&scale).gcd(share.denominator()) * &scale;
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
        let whole = |(share, produce): (RBig, _)| {
            let (top, bottom) = share.into_parts();
            DrawOutcome { weight: Digits(top.into_parts().1 * (&scale / bottom)), produce }
        };
        Ok(outcomes.into_iter().map(whole).collect())
    }
}

/// The outcomes of some independent draws: every way that they can fall together.
pub(super) fn outcomes<'w>(
    draws: &[Draw<'_, 'w>],
    frame: &mut Frame<'w>,
    target: &mut Target,
) -> Result<Vec<DrawOutcome>, Error> {
    let Some((first, others)) = draws.split_first() else { return Ok(Vec::new()) };
    others.iter().try_fold(first.outcomes(frame, target)?, |earlier, draw| {
        let more = draw.outcomes(frame, target)?;
        let goods = size(&earlier)
            .saturating_mul(more.len())
            .saturating_add(size(&more).saturating_mul(earlier.len()));
        admit(&mut 0, goods, draw.span, frame)?;
        let pairs = earlier.iter().flat_map(|one| more.iter().map(move |other| (one, other)));
        let both = pairs.map(|(one, other)| {
            let weight = &one.weight.0 * &other.weight.0;
            frame.admit_digits(&weight, draw.span)?;
            Ok(DrawOutcome {
                weight: Digits(weight),
                produce: [&one.produce[..], &other.produce].concat(),
            })
        });
        both.collect()
    })
}

/// The weights and the goods in some outcomes.
pub(super) fn size(outcomes: &[DrawOutcome]) -> usize {
    outcomes.iter().map(|outcome| 1 + outcome.produce.len()).sum()
}

/// Counts more of them, and refuses too many.
pub(super) fn admit(
    count: &mut usize,
    more: usize,
    span: Span,
    frame: &mut Frame,
) -> Result<(), Error> {
    *count = count.saturating_add(more);
    if *count > limits::OUTCOME_GOODS {
        let (what, limit) = ("amounts in its outcomes", limits::OUTCOME_GOODS);
        return Err(frame.refuse_whole(SchemaProblem::TooMany { what, limit }, span));
    }
    frame.spend(more as i64)
}
