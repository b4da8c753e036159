//! `intended`, before the names of rates that are written elsewhere.

use multiagent_model::{Error, schema::Family};

use super::target::Target;
use crate::econ::{
    expand::{Scope, World},
    syntax::{Intended, RateNames},
};

pub(super) fn declare(written: &Intended, world: &World, target: &mut Target) -> Result<(), Error> {
    written.rates.iter().try_for_each(|rates| {
        let member = match rates {
            RateNames::One(member) => member,
            RateNames::Pattern(it) => return target.assembly.intend_all(&it.text, it.span),
        };
        let mut scope = Scope::new(world);
        let walk = scope.walk(written.each.as_ref(), true)?;
        let name = scope.declaration(member)?;
        scope.run(member.span, |frame| {
            target.admit((Family::Rate, name.base, member.span), &walk, frame)?;
            walk.run(frame, &mut |frame| {
                target.assembly.intend(frame.name(&name)?, member.span);
                Ok(())
            })
        })
    })
}
