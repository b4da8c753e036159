//! `currency` and `asset`.

use multiagent_evidence::document::Asset;
use multiagent_kernel::limits;
use multiagent_model::{Error, schema::Family};

use super::{parts::Amount, target::Target};
use crate::econ::{
    expand::{Families, Frame, Naming, Scope, Table, World},
    problem::EconProblem,
    syntax::Assets,
};

pub(super) fn declare(
    Assets { names, each, decimals, max }: &Assets,
    world: &World,
    families: &mut Families,
    target: &mut Target,
) -> Result<(), Error> {
    for member in names {
        let mut scope = Scope::new(world);
        let walk = scope.walk(each.as_ref(), true)?;
        let naming = scope.declaration(member)?;
        let [decimals, max] =
            [decimals, max].map(|it| it.as_ref().map(|it| Amount::new(it, &mut scope)).transpose());
        let (decimals, max) = (decimals?, max?);
        let label = (Family::Asset, naming.base, member.span);
        let before = target.assembly.draft.document.assets.len();
        scope.run(member.span, |frame| {
            target.admit(label, &walk, frame)?;
            found(&naming, families);
            walk.run(frame, &mut |frame| {
                let decimals = decimals.as_ref().map_or(Ok(0), |it| places(it, frame))?;
                let max = max.as_ref().map(|max| max.with(decimals, frame)).transpose()?;
                let asset = Asset { name: frame.name(&naming)?, decimals, max };
                // Rows may name one member twice, as the roads to and from a town do.
                let listed = each.is_some() || !member.args.is_empty();
                if !listed || target.assembly.asset(&asset.name) != Some(&asset) {
                    target.assembly.add_asset(asset, member.span);
                    enrol(&naming, frame, families)?;
                }
                Ok(())
            })
        })?;
        if each.is_some() {
            target.record(label, target.assembly.draft.document.assets.len() - before);
        }
    }
    Ok(())
}

pub(super) fn places(amount: &Amount, frame: &mut Frame) -> Result<u32, Error> {
    match u32::try_from(amount.with(0, frame)?.0) {
        Ok(places @ ..=limits::DECIMALS) => Ok(places),
        _ => Err(frame.error(EconProblem::TooManyDecimals, amount.span())),
    }
}

/// The family that a name is in, if it has arguments. It exists even if it gets no member.
pub(super) fn found<'f>(naming: &Naming, families: &'f mut Families) -> Option<&'f mut Table> {
    let width = naming.args.len();
    let family = (width > 0).then(|| families.entry((naming.base.to_owned(), width)))?;
    Some(family.or_insert_with(|| Table::of_width(width)))
}

/// Adds the member in hand to its family.
pub(super) fn enrol(
    naming: &Naming,
    frame: &mut Frame,
    families: &mut Families,
) -> Result<(), Error> {
    let Some(family) = found(naming, families) else { return Ok(()) };
    naming.args.iter().try_for_each(|arg| frame.value(arg).map(|value| family.cells.push(value)))
}
