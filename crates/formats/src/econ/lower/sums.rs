//! `invariant`, `goal`, `minimize`, `target` and `estimate`.

use dashu_base::Gcd;
use dashu_ratio::RBig;
use multiagent_evidence::{
    Digits,
    document::{self, Cost, Weight},
};
use multiagent_kernel::{Integer, Quantity};
use multiagent_model::{Error, Place, Span, schema::Family};

use super::{
    guards,
    parts::{Amount, Compiler, Term},
    target::Target,
};
use crate::econ::{
    expand::{Code, Frame, SchemaProblem, Scope, Value, Walk, World},
    syntax::{self, Estimate, Guards, Invariant},
};

/// With no amount, it counts for 1.
pub(super) type Weighted<'m, 'w> = Term<'m, 'w, Option<Code>>;

/// Makes the names of an invariant known, for rates to mint and burn.
pub(super) fn announce(
    invariant: &Invariant,
    world: &World,
    target: &mut Target,
) -> Result<(), Error> {
    let (mut scope, span) = (Scope::new(world), invariant.name.span);
    let walk = scope.walk(invariant.each.as_ref(), true)?;
    let naming = scope.declaration(&invariant.name)?;
    scope.run(span, |frame| {
        let count = target.admit((Family::Invariant, naming.base, span), &walk, frame)?;
        let count = Some((count + target.known.invariants.len()).into());
        target.admit_count((Family::Invariant, naming.base, span), count, frame)?;
        walk.run(frame, &mut |frame| {
            target.known.invariants.insert(frame.name(&naming)?);
            Ok(())
        })
    })
}

pub(super) fn invariant<'m>(
    invariant: &'m Invariant<'m>,
    world: &World,
    target: &mut Target,
) -> Result<(), Error> {
    let (mut compiler, span) = (Compiler::new(Scope::new(world), target), invariant.name.span);
    let walk = compiler.scope.walk(invariant.each.as_ref(), true)?;
    let naming = compiler.scope.declaration(&invariant.name)?;
    let terms = weighted(&invariant.terms, &mut compiler)?;
    let label = (Family::Invariant, naming.base, span);
    let count = compiler.scope.run(span, |frame| {
        let count = target.admit(label, &walk, frame)?;
        let lists: Vec<_> = terms.iter().map(|term| &term.walk).collect();
        target.admit_parts((&walk, count), &lists, span, frame)?;
        walk.run(frame, &mut |frame| {
            let (name, weights) = (frame.name(&naming)?, balanced(&terms, span, frame, target)?);
            let draft = &mut target.assembly.draft;
            draft.declare(Place::Invariant(draft.document.invariants.len()), span);
            draft.document.invariants.push(document::Invariant { name, weights });
            Ok(())
        })?;
        Ok(count)
    })?;
    if invariant.each.is_some() {
        target.record(label, count);
    }
    Ok(())
}

pub(super) fn weighted<'m, 'w>(
    terms: &'m [syntax::Term<'m>],
    compiler: &mut Compiler<'_, 'w>,
) -> Result<Vec<Weighted<'m, 'w>>, Error> {
    let terms = terms.iter().map(|term| {
        compiler.refuse_flexible(term)?;
        compiler.term(term, |weight, scope| weight.map(|it| scope.number(it)).transpose())
    });
    terms.collect()
}

/// Visits each slot, with its weight and where it is written.
pub(super) fn each_weight<'w>(
    terms: &[Weighted<'_, 'w>],
    frame: &mut Frame<'w>,
    target: &mut Target,
    mut visit: impl FnMut(&mut Frame, &Target, Weight, RBig, Span) -> Result<(), Error>,
) -> Result<(), Error> {
    for Term { walk, written, amount, slot, .. } in terms {
        walk.run(frame, &mut |frame| {
            let (of, asset) = slot.names(frame, target)?;
            let size =
                amount.as_ref().map_or(Ok(Value::Small(1)), |code| frame.number(code))?.ratio();
            let span = amount.as_ref().map_or(written.span, |code| code.span);
            let size = if written.negative { -size } else { size };
            visit(frame, target, Weight { of, asset, weight: Digits::default() }, size, span)
        })?;
    }
    Ok(())
}

/// Weights are written for major units. Those of the minor units are all multiplied by the least
/// number that makes them whole.
fn balanced<'w>(
    terms: &[Weighted<'_, 'w>],
    span: Span,
    frame: &mut Frame<'w>,
    target: &mut Target,
) -> Result<Vec<Weight>, Error> {
    let (mut weights, mut scale) = (Vec::new(), Quantity::ONE);
    each_weight(terms, frame, target, |frame, target, weight, size, _| {
        let unit = Quantity::from(10u8).pow(target.assembly.decimals(&weight.asset) as usize);
        let (top, bottom) = (size / RBig::from(unit)).into_parts();
        if !(&scale % &bottom).is_zero() {
            scale = &bottom / (&scale).gcd(&bottom) * &scale;
            frame.admit_digits(&scale, span)?;
        }
        weights.push((weight, top, bottom));
        Ok(())
    })?;
    let scaled = |(weight, top, bottom): (Weight, Integer, Quantity)| Weight {
        weight: Digits(top * (&scale / bottom)),
        ..weight
    };
    Ok(weights.into_iter().map(scaled).collect())
}

pub(super) fn cost<'m>(
    terms: &'m [syntax::Term<'m>],
    keyword: Span,
    world: &World,
    target: &mut Target,
) -> Result<(), Error> {
    let (weights, span) = whole_weights(terms, "a weight in a cost", keyword, world, target)?;
    let draft = &mut target.assembly.draft;
    draft.declare(Place::Cost(draft.document.minimize.len()), span);
    draft.document.minimize.push(Cost { weights });
    Ok(())
}

/// `target`: the sum that is audited.
pub(super) fn audited<'m>(
    terms: &'m [syntax::Term<'m>],
    keyword: Span,
    world: &World,
    target: &mut Target,
) -> Result<(), Error> {
    let (weights, span) = whole_weights(terms, "a weight in a target", keyword, world, target)?;
    let draft = &mut target.assembly.draft;
    if weights.iter().all(|it| it.weight.0 < Integer::ZERO) {
        return Err(
            draft.error(SchemaProblem::Misplaced("a target needs a term that is added"), span)
        );
    }
    draft.declare(Place::Target, span);
    draft.document.target = weights;
    Ok(())
}

/// The terms of a sum that count for anything, and where the sum is written.
fn whole_weights<'m>(
    terms: &'m [syntax::Term<'m>],
    what: &'static str,
    keyword: Span,
    world: &World,
    target: &mut Target,
) -> Result<(Vec<Weight>, Span), Error> {
    let span = terms.first().zip(terms.last()).map_or(keyword, |(a, z)| a.span.to(z.span));
    let mut compiler = Compiler::new(Scope::new(world), target);
    let (terms, mut weights) = (weighted(terms, &mut compiler)?, Vec::new());
    compiler.scope.run(span, |frame| {
        let lists: Vec<_> = terms.iter().map(|term| &term.walk).collect();
        target.admit_parts((&Walk::default(), 1), &lists, span, frame)?;
        each_weight(&terms, frame, target, |frame, _, weight, size, span| {
            let size = whole(size, what, span, frame)?;
            // A row of a table may well count for nothing.
            if !size.is_zero() {
                weights.push(Weight { weight: Digits(size), ..weight });
            }
            Ok(())
        })
    })?;
    Ok((weights, span))
}

pub(super) fn whole(
    size: RBig,
    what: &'static str,
    span: Span,
    frame: &Frame,
) -> Result<Integer, Error> {
    if size.denominator().is_one() {
        return Ok(size.into_parts().0);
    }
    Err(frame.error(SchemaProblem::NotWhole(what, Value::from(size).to_string()), span))
}

pub(super) fn goal(
    written: &[Guards],
    span: Span,
    world: &World,
    target: &mut Target,
) -> Result<(), Error> {
    let parts = guards::listed(written, span, world, target)?;
    let draft = &mut target.assembly.draft;
    for part in parts {
        draft.declare(Place::Goal(draft.document.goal.len()), span);
        draft.document.goal.push(part);
    }
    Ok(())
}

/// A goal that is written must not come to nothing, which would read as no goal at all.
pub(super) fn require_goal(written: Option<Span>, target: &Target) -> Result<(), Error> {
    let draft = &target.assembly.draft;
    let empty = written.filter(|_| draft.document.goal.is_empty());
    empty.map_or(Ok(()), |span| Err(draft.error(SchemaProblem::EmptyGoal, span)))
}

pub(super) fn estimate(
    estimate: &Estimate,
    world: &World,
    target: &mut Target,
) -> Result<(), Error> {
    let (mut compiler, span) = (Compiler::new(Scope::new(world), target), estimate.value.span);
    let walk = compiler.scope.walk(estimate.each.as_ref(), true)?;
    let value = Amount::new(&estimate.value, &mut compiler.scope)?;
    let guards = compiler.guards(&estimate.guards)?;
    let first = target.assembly.draft.document.minimize.first().and_then(|it| it.weights.first());
    let decimals = first.map_or(0, |term| target.decimals(&term.asset));
    let label = (Family::Estimate, "estimate", span);
    let count = compiler.scope.run(span, |frame| {
        let count = target.admit(label, &walk, frame)?;
        let lists: Vec<_> = guards.iter().map(|guard| &guard.walk).collect();
        target.admit_parts((&walk, count), &lists, span, frame)?;
        walk.run(frame, &mut |frame| {
            let (value, guards) =
                (value.with(decimals, frame)?, guards::lower(&guards, &[], frame, target)?.0);
            let draft = &mut target.assembly.draft;
            draft.declare(Place::Estimate(draft.document.estimates.len()), span);
            draft.document.estimates.push(document::Estimate { guards, value });
            Ok(())
        })?;
        Ok(count)
    })?;
    if estimate.each.is_some() {
        target.record(label, count);
    }
    Ok(())
}
