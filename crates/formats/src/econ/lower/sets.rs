//! `any`, alternatives in brackets, and `label`.

use multiagent_kernel::limits;
use multiagent_model::{Error, Kind, Span, decimals_written, schema::Family};

use super::{
    assets::places,
    parts::{Amount, Compiler},
    target::Target,
};
use crate::{
    assembly::{self, Member},
    econ::{
        expand::{Frame, Naming, SchemaProblem, Scope, World},
        problem::EconProblem,
        syntax::{self, Expression, Label, Set},
    },
};

/// A member of a set, compiled.
pub(super) struct Alternative<'m> {
    span: Span,
    /// `nothing` has none.
    takes: Option<Portion<'m>>,
    gives: Amount<'m>,
    returns: Vec<Portion<'m>>,
}

struct Portion<'m> {
    count: Amount<'m>,
    asset: Naming<'m>,
}

impl<'m> Alternative<'m> {
    pub(super) fn all(
        written: &'m [syntax::Alternative],
        compiler: &mut Compiler,
    ) -> Result<Vec<Self>, Error> {
        let all = written.iter().map(|syntax::Alternative { span, takes, gives, returns }| {
            let gives = count(gives, *span, &mut compiler.scope)?;
            let mut portion = |syntax::Portion { count: written, asset }: &'m syntax::Portion| {
                let count = count(written, asset.span, &mut compiler.scope)?;
                Ok(Portion { count, asset: compiler.reference(Kind::Asset, asset)? })
            };
            let takes = takes.as_ref().map(&mut portion).transpose()?;
            let returns = returns.iter().map(portion).collect::<Result<_, Error>>()?;
            Ok(Self { span: *span, takes, gives, returns })
        });
        all.collect()
    }

    /// The member for the values in hand, unless it is `nothing`.
    fn member(&self, frame: &mut Frame, target: &mut Target) -> Result<Option<Member>, Error> {
        let Some(takes) = &self.takes else { return Ok(None) };
        let gives = self.gives.text(frame)?;
        let mut portion = |Portion { count, asset }: &Portion| {
            let item = target.refer(Kind::Asset, asset, frame)?;
            Ok(assembly::Portion { item, count: count.text(frame)?, span: self.span })
        };
        let takes = portion(takes)?;
        let returns = self.returns.iter().map(portion).collect::<Result<_, Error>>()?;
        Ok(Some(Member { takes, gives, returns }))
    }
}

fn count<'m>(
    written: &'m Option<Expression>,
    span: Span,
    scope: &mut Scope,
) -> Result<Amount<'m>, Error> {
    written.as_ref().map_or(Ok(Amount::Written("1", span)), |it| Amount::new(it, scope))
}

/// Declares the sets of a statement, once the assets are. Their members may be of other files.
pub(super) fn declare(set: &Set, world: &World, target: &mut Target) -> Result<(), Error> {
    let (mut compiler, span) = (Compiler::new(Scope::new(world), target), set.name.span);
    let walk = compiler.scope.walk(set.each.as_ref(), true)?;
    let naming = compiler.scope.declaration(&set.name)?;
    let decimals =
        set.decimals.as_ref().map(|it| Amount::new(it, &mut compiler.scope)).transpose()?;
    let members = Alternative::all(&set.members, &mut compiler)?;
    compiler.scope.run(span, |frame| {
        let rows = target.admit((Family::Rate, naming.base, span), &walk, frame)?;
        admit(rows.saturating_mul(members.len()), span, frame, target)?;
        walk.run(frame, &mut |frame| {
            let name = frame.name(&naming)?;
            if target.has(Kind::Asset, &name) && !target.assembly.is_set(&name) {
                return Err(frame.error(EconProblem::SetIsAsset(name), span));
            }
            let mut most = decimals.as_ref().map_or(Ok(0), |it| places(it, frame))?;
            for member in &members {
                most = most.max(decimals_written(&member.gives.text(frame)?).unwrap_or(0));
            }
            target.assembly.declare_set(&name, span);
            target.assembly.provide(&name, most, span);
            Ok(())
        })
    })
}

/// Each member becomes a rate, so this counts some more and refuses too many.
fn admit(more: usize, span: Span, frame: &mut Frame, target: &mut Target) -> Result<(), Error> {
    target.known.members = target.known.members.saturating_add(more);
    if target.known.members > limits::RATES {
        let (what, limit) = ("members of sets", limits::RATES);
        return Err(frame.refuse_whole(SchemaProblem::TooMany { what, limit }, span));
    }
    Ok(())
}

/// Adds the members of a statement to its sets.
pub(super) fn define(set: &Set, world: &World, target: &mut Target) -> Result<(), Error> {
    let mut compiler = Compiler::new(Scope::new(world), target);
    let walk = compiler.scope.walk(set.each.as_ref(), true)?;
    let naming = compiler.scope.declaration(&set.name)?;
    let members = Alternative::all(&set.members, &mut compiler)?;
    compiler.scope.run(set.name.span, |frame| {
        walk.run(frame, &mut |frame| {
            let name = frame.name(&naming)?;
            for alternative in &members {
                match alternative.member(frame, target)? {
                    Some(member) => target.assembly.add_member(&name, member),
                    None => target.assembly.add_gathering(&name, alternative.span),
                }
                target.assembly.define_members()?;
                target.assembly.draft.discard_marks();
            }
            Ok(())
        })
    })
}

/// The name of the set of some alternatives in a rate.
pub(super) fn inline(
    alternatives: &[Alternative],
    span: Span,
    frame: &mut Frame,
    target: &mut Target,
) -> Result<String, Error> {
    let (mut members, mut decimals) = (Vec::new(), 0);
    for alternative in alternatives {
        let Some(member) = alternative.member(frame, target)? else {
            return Err(frame.error(EconProblem::Nothing, alternative.span));
        };
        let places = decimals_written(&member.gives).unwrap_or(0);
        decimals = decimals.max(places).max(target.assembly.decimals(&member.takes.item));
        members.push(member);
    }
    let before = target.assembly.draft.document.assets.len();
    let name = target.assembly.any_of(members, span);
    if target.assembly.draft.document.assets.len() > before {
        admit(alternatives.len(), span, frame, target)?;
        target.assembly.provide(&name, decimals, span);
    }
    Ok(name)
}

/// A label of a `.econ` file takes the place of one that a table or a game gives.
pub(super) fn label(label: &Label, world: &World, target: &mut Target) -> Result<(), Error> {
    let (mut compiler, span) = (Compiler::new(Scope::new(world), target), label.asset.span);
    let walk = compiler.scope.walk(label.each.as_ref(), true)?;
    let asset = compiler.reference(Kind::Asset, &label.asset)?;
    let text = compiler.scope.value(&label.text)?;
    compiler.scope.run(span, |frame| {
        walk.run(frame, &mut |frame| {
            let name = target.refer(Kind::Asset, &asset, frame)?;
            target.assembly.draft.labels.remove(&name);
            target.assembly.label(&name, &frame.value(&text)?.to_string());
            Ok(())
        })
    })
}
