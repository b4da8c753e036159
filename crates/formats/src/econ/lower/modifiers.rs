//! `modifier`.

use dashu_ratio::RBig;
use multiagent_evidence::document::Assumption;
use multiagent_model::{Error, schema::Family};

use super::target::Target;
use crate::{
    assembly::Modifier,
    econ::{
        expand::{Code, Frame, Naming, SchemaProblem, Scope, World},
        syntax,
    },
};

/// It comes with the declarations, since it may give the currency more decimal places.
pub(super) fn declare(
    written: &syntax::Modifier,
    world: &World,
    target: &mut Target,
) -> Result<(), Error> {
    let (mut scope, span) = (Scope::new(world), written.name.span);
    let walk = scope.walk(written.each.as_ref(), true)?;
    let name = scope.declaration(&written.name)?;
    let [buy, sell] =
        [&written.buy, &written.sell].map(|it| it.as_ref().map(|it| scope.number(it)).transpose());
    let [group, shop, item, keep] = [&written.group, &written.shop, &written.item, &written.keep]
        .map(|it| it.as_ref().map(|it| scope.declaration(it)).transpose());
    let (buy, sell, group, shop, item, keep) = (buy?, sell?, group?, shop?, item?, keep?);
    scope.run(span, |frame| {
        // A table that has lost the row of a perk would hide that perk's loops.
        let is_filtered = written.each.as_ref().is_some_and(|each| each.filter.is_some());
        if target.admit((Family::Rate, name.base, span), &walk, frame)? == 0 && !is_filtered {
            question_idle(name.base, target);
        }
        walk.run(frame, &mut |frame| {
            let (buy, sell) = (factor(&buy, frame)?, factor(&sell, frame)?);
            let mut named = |it: &Option<Naming>| it.as_ref().map(|it| frame.name(it)).transpose();
            let (group, shop, item, keep) =
                (named(&group)?, named(&shop)?, named(&item)?, named(&keep)?);
            let (name, round) = (frame.name(&name)?, written.round);
            target.assembly.add_modifier(Modifier {
                name,
                buy,
                sell,
                group,
                shop,
                item,
                keep,
                round,
                span,
            });
            Ok(())
        })
    })
}

/// The model settles it by stating its own assumption with that id.
fn question_idle(name: &str, target: &mut Target) {
    let assumptions = &mut target.assembly.draft.document.assumptions;
    let id = format!("idle({name})");
    if assumptions.iter().all(|it| it.id != id) {
        let text = format!(
            "The `for` of the modifier `{name}` meets no row, so it is taken to change no price. \
             Correct the table, or write `assume \"{id}\": \"why\" resolved`."
        );
        assumptions.push(Assumption { id, text, resolved: false });
    }
}

fn factor(code: &Option<Code>, frame: &mut Frame) -> Result<Option<RBig>, Error> {
    let Some(code) = code else { return Ok(None) };
    let value = frame.number(code)?;
    if value.ratio() < RBig::ZERO {
        return Err(frame.blame(SchemaProblem::Negative(value.to_string()), code));
    }
    Ok(Some(value.ratio()))
}
