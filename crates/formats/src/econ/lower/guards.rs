//! Guards. One that compares a balance with a constant stays plain, and any other is a formula.

use dashu_ratio::RBig;
use multiagent_evidence::{
    Digits,
    document::{self, Formula, Part, Variable, Varying},
};
use multiagent_kernel::{Comparison, Operator, Quantity};
use multiagent_model::{Error, Relation, Span, algebra};

use super::{
    parts::{Amount, Compiler, Slot},
    target::Target,
    time,
};
use crate::econ::{
    expand::{Code, Frame, SchemaProblem, Scope, Test, Walk, World},
    problem::EconProblem,
    syntax::{self, Expression, Form, Group, Unit},
    units::SECOND,
};

/// A guard, and what it is repeated for.
pub(super) struct Guard<'m, 'w> {
    pub(super) walk: Walk<'w>,
    form: GuardForm<'m>,
}

enum GuardForm<'m> {
    Plain(Box<Plain<'m>>),
    Formula(Test),
}

struct Plain<'m> {
    /// There is none where `other` is all that the left side can be.
    slot: Option<Slot<'m>>,
    /// What the left side is instead, unless this is a word: a variable, a call or a sum.
    other: Option<Code>,
    relation: Relation,
    value: Amount<'m>,
    unit: Option<Unit>,
    /// Whether the value may follow the state.
    reads: bool,
}

impl<'w> Compiler<'_, 'w> {
    /// A `for` goes with the guard before it, and with each earlier one that uses its variables.
    pub(super) fn guards<'m>(
        &mut self,
        runs: &'m [syntax::Guards],
    ) -> Result<Vec<Guard<'m, 'w>>, Error> {
        let mut compiled = Vec::new();
        for syntax::Guards { guards, each } in runs {
            for (at, guard) in guards.iter().enumerate() {
                let outer = self.scope.open();
                let walk = self.scope.walk(each.as_ref(), true)?;
                let before = self.scope.measure();
                let form = match guard {
                    syntax::Guard::Plain(plain) => GuardForm::Plain(self.plain(plain)?.into()),
                    syntax::Guard::Formula(it) => GuardForm::Formula(self.condition(it)?),
                };
                let repeated = self.scope.reach(before) > walk.first || at + 1 == guards.len();
                self.scope.close(outer);
                compiled.push(Guard { walk: if repeated { walk } else { Walk::default() }, form });
            }
        }
        Ok(compiled)
    }

    fn condition(&mut self, written: &Expression) -> Result<Test, Error> {
        // `when done(j)` would hold for every member of the family, whatever is held of it.
        if matches!(written.form, Form::Call(..)) {
            return Err(self.misplaced("a guard compares, as in `gold >= 5`", written.span));
        }
        self.reading(|scope| scope.test(written))
    }

    fn plain<'m>(&mut self, written: &'m syntax::Plain) -> Result<Plain<'m>, Error> {
        let syntax::Plain { slot, relation, value, unit } = written;
        let (target, roles) = (self.target, self.roles);
        let other = match self.reads {
            true => {
                self.reading(|scope| target.holdings(roles, |it| scope.other_than_slot(slot, it)))?
            }
            false => None,
        };
        let is_name = matches!(slot.owner, syntax::Owner::Implied) && slot.asset.args.is_empty();
        let slot = (other.is_none() || is_name).then(|| self.slot(slot, None)).transpose()?;
        let value = self.reading(|scope| Amount::new(value, scope))?;
        Ok(Plain { slot, other, relation: *relation, value, unit: *unit, reads: self.reads })
    }
}

/// The plain guards and the conditions of a statement with these roles, for the values in hand.
pub(super) fn lower<'w>(
    guards: &[Guard<'_, 'w>],
    roles: &[Group],
    frame: &mut Frame<'w>,
    target: &mut Target,
) -> Result<(Vec<document::Guard>, Vec<Varying>), Error> {
    let (mut plain, mut conditions) = (Vec::with_capacity(guards.len()), Vec::new());
    for guard in guards {
        guard.walk.run(frame, &mut |frame| {
            let formula = match &guard.form {
                GuardForm::Formula(test) => {
                    target.holdings(roles, |it| frame.condition(test, it))?
                }
                GuardForm::Plain(guard) => match guard.lower(roles, frame, target)? {
                    Tested::Plain(guard) => {
                        plain.push(guard);
                        return Ok(());
                    }
                    Tested::Formula(formula) => formula,
                },
            };
            add_conditions(formula, &mut conditions);
            Ok(())
        })?;
    }
    Ok((plain, conditions))
}

/// Each part of an `and` is a condition of its own, and one that always holds is none.
fn add_conditions(formula: Formula, conditions: &mut Vec<Varying>) {
    match formula {
        Formula::Apply(Operator::If, parts) if parts[2] == Formula::number(0) => {
            parts.into_iter().take(2).for_each(|part| add_conditions(part, conditions));
        }
        Formula::Number(truth) if !truth.is_zero() => {}
        formula => conditions.push(Varying { part: Part::When, formula }),
    }
}

enum Tested {
    Plain(document::Guard),
    Formula(Formula),
}

impl Plain<'_> {
    fn lower(
        &self,
        roles: &[Group],
        frame: &mut Frame,
        target: &mut Target,
    ) -> Result<Tested, Error> {
        let is_slot = self.other.as_ref().is_none_or(|other| frame.is_word(other));
        let names =
            self.slot.as_ref().filter(|_| is_slot).map(|it| it.names(frame, target)).transpose()?;
        let is_clock = names.as_ref().is_some_and(|(_, asset)| target.is_clock(asset));
        if self.unit.is_some() && !is_clock {
            let rule = "only the clock's `time` is compared with a duration, and this is not that";
            return Err(frame.error(SchemaProblem::Misplaced(rule), self.value.span()));
        }
        let Some((of, asset)) = names else {
            let left = self.other.as_ref().expect("the left side is a slot or a value");
            let left = target.holdings(roles, |it| frame.formula(left, it))?;
            let right = self.value.major(roles, frame, target)?;
            return Ok(Tested::Formula(algebra::compare(left, self.relation, right)));
        };
        let Digits(value) = match &self.value {
            _ if is_clock => time::exact(&self.value, self.unit.unwrap_or(SECOND), frame)?,
            Amount::Computed(code) if self.reads && self.value.may_vary(frame) => {
                match self.value.major(roles, frame, target)? {
                    Formula::Number(it) => {
                        frame.minor(&it.into(), code, target.decimals(&asset))?
                    }
                    right => {
                        let unit = Quantity::from(10u8).pow(target.decimals(&asset) as usize);
                        let held =
                            Formula::Variable(Variable::Balance(document::Place { of, asset }));
                        let left = algebra::scaled(held, RBig::ONE / RBig::from(unit));
                        return Ok(Tested::Formula(algebra::compare(left, self.relation, right)));
                    }
                }
            }
            _ => self.value.of(&asset, frame, target)?,
        };
        // Balances are whole numbers of minor units, so `>` and `<` have exact rewrites.
        let (op, value) = match self.relation {
            Relation::Gte => (Comparison::AtLeast, value),
            Relation::Lte => (Comparison::AtMost, value),
            Relation::Gt => (Comparison::AtLeast, value + 1u8),
            Relation::Lt if value.is_zero() => {
                return Err(frame.error(EconProblem::BelowZero, self.value.span()));
            }
            Relation::Lt => (Comparison::AtMost, value - 1u8),
            Relation::Eq => (Comparison::Exactly, value),
            Relation::Ne => unreachable!("the parser makes it a formula"),
        };
        Ok(Tested::Plain(document::Guard { of, asset, op, value: Digits(value) }))
    }
}

/// Guards that stand in no schema, and in no rate.
pub(super) fn listed(
    written: &[syntax::Guards],
    span: Span,
    world: &World,
    target: &mut Target,
) -> Result<Vec<document::Guard>, Error> {
    let mut compiler = Compiler::new(Scope::new(world), target);
    let compiled = compiler.guards(written)?;
    compiler.scope.run(span, |frame| {
        let lists: Vec<_> = compiled.iter().map(|guard| &guard.walk).collect();
        target.admit_parts((&Walk::default(), 1), &lists, span, frame)?;
        Ok(lower(&compiled, &[], frame, target)?.0)
    })
}
