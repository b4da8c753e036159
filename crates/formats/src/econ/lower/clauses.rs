//! `choose` and `set`.

use dashu_ratio::RBig;
use multiagent_evidence::document::{self, Formula, Part, Varying};
use multiagent_model::{Error, Span};

use super::{
    parts::{Amount, Compiler, Slot},
    target::Target,
};
use crate::econ::{
    expand::{Code, Frame, SchemaProblem, Walk},
    syntax::{self, Group},
};

pub(super) struct Chosen<'m> {
    name: &'m str,
    ends: [Code; 2],
    span: Span,
}

impl<'m> Chosen<'m> {
    /// Its ends may read the numbers before it, and all that is compiled later may read this one.
    pub(super) fn new(written: &'m syntax::Chosen, compiler: &mut Compiler) -> Result<Self, Error> {
        let syntax::Chosen { name, least, most } = written;
        let ends = compiler.reading(|scope| Ok([scope.number(least)?, scope.number(most)?]))?;
        compiler.scope.choose(name)?;
        Ok(Self { name: &name.text, ends, span: least.span.to(most.span) })
    }

    pub(super) fn lower(
        &self,
        roles: &[Group],
        frame: &mut Frame,
        target: &Target,
    ) -> Result<document::Chosen, Error> {
        let mut end = |code: &Code| match target.holdings(roles, |it| frame.formula(code, it))? {
            Formula::Number(end) if end < RBig::ZERO || !end.is_int() => {
                let rule = "a chosen number is a whole number of 0 or more, and so is each end of its range";
                Err(frame.error(SchemaProblem::Misplaced(rule), code.span))
            }
            formula => Ok(formula),
        };
        let (least, most) = (end(&self.ends[0])?, end(&self.ends[1])?);
        if matches!((&least, &most), (Formula::Number(least), Formula::Number(most)) if least > most)
        {
            return Err(frame.error(SchemaProblem::Downwards, self.span));
        }
        Ok(document::Chosen { name: self.name.to_owned(), least, most })
    }
}

/// A slot, or several, and what each holds afterwards.
pub(super) struct Assignment<'m, 'w> {
    pub(super) walk: Walk<'w>,
    slot: Slot<'m>,
    value: Amount<'m>,
}

impl<'m, 'w> Assignment<'m, 'w> {
    pub(super) fn new(
        written: &'m syntax::Assignment,
        compiler: &mut Compiler<'_, 'w>,
    ) -> Result<Self, Error> {
        let outer = compiler.scope.open();
        let mut walk = compiler.scope.walk(written.each.as_ref(), true)?;
        let slot = compiler.slot(&written.slot, Some(&mut walk))?;
        let value = compiler.reading(|scope| Amount::new(&written.value, scope))?;
        compiler.scope.close(outer);
        Ok(Self { walk, slot, value })
    }

    pub(super) fn lower(
        &self,
        formulas: &mut Vec<Varying>,
        roles: &[Group],
        frame: &mut Frame<'w>,
        target: &mut Target,
    ) -> Result<(), Error> {
        self.walk.run(frame, &mut |frame| {
            let (of, asset) = self.slot.names(frame, target)?;
            let formula = self.value.formula(&asset, roles, frame, target)?;
            formulas.push(Varying { part: Part::Set(document::Place { of, asset }), formula });
            Ok(())
        })
    }
}
