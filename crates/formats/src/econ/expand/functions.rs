//! Functions, and the other `let`s that are compiled anew wherever they are used.
//!
//! An argument is copied to each place of its parameter. A few lines could so stand for more code
//! than any memory holds, and so all that is compiled is metered.

use std::rc::Rc;

use multiagent_kernel::limits::FORMULA_NODES;
use multiagent_model::{Error, Span};

use super::{Code, SchemaProblem, Scope, Value, frame::Op};
use crate::{
    econ::syntax::{Expression, Let, Name},
    limits::INLINED_DEPTH,
};

/// The steps that one part of a function counts for, each time that it is compiled.
const COMPILING: i64 = 20;

#[derive(Default)]
pub(super) struct Inlining {
    /// Those of the function whose body is in hand.
    arguments: Vec<Argument>,
    /// How many bodies are open.
    calls: usize,
    /// The parts of code so far.
    parts: usize,
    /// Those outside any body, as of the last time that one was opened.
    outside: usize,
    /// Those inside, as of the last time that one was closed.
    inlined: usize,
    depth: usize,
    deepest: usize,
}

struct Argument {
    parameter: String,
    code: Code,
    parts: usize,
    depth: usize,
    /// What it was written as, if that is a word with no quotes and no value.
    bare: Option<(String, Span)>,
}

impl Inlining {
    fn find(&self, name: &Name) -> Option<&Argument> {
        self.arguments.iter().find(|it| !name.quoted && it.parameter == name.text)
    }

    pub(super) fn has(&self, name: &Name) -> bool {
        self.find(name).is_some()
    }

    pub(super) fn bare_word(&self, name: &Name) -> Option<(String, Span)> {
        self.find(name)?.bare.clone()
    }

    pub(super) fn argument(&mut self, name: &Name) -> Option<Code> {
        let Argument { code, parts, depth, .. } = self.find(name)?;
        let code = code.clone();
        (self.parts, self.deepest) = (self.parts + parts, self.deepest.max(self.depth + depth));
        Some(code)
    }
}

impl<'w> Scope<'w> {
    /// Compiles one part of an expression, within the limits.
    pub(super) fn metered<T>(
        &mut self,
        span: Span,
        part: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let meter = &mut self.inlining;
        (meter.parts, meter.depth) = (meter.parts + 1, meter.depth + 1);
        meter.deepest = meter.deepest.max(meter.depth);
        self.admit_inlined(span)?;
        let compiled = part(self)?;
        self.inlining.depth -= 1;
        self.admit_inlined(span).map(|()| compiled)
    }

    fn admit_inlined(&self, span: Span) -> Result<(), Error> {
        let meter = &self.inlining;
        let (what, limit) = if meter.calls == 0 {
            return Ok(());
        } else if meter.deepest > INLINED_DEPTH {
            ("levels in one formula, once its functions are written out", INLINED_DEPTH)
        } else if meter.parts - meter.outside > FORMULA_NODES {
            ("parts in one statement, once its functions are written out", FORMULA_NODES)
        } else {
            return Ok(());
        };
        Err(self.error(SchemaProblem::TooMany { what, limit }, span))
    }

    pub(super) fn function(&self, name: &Name) -> Option<&'w Rc<Let<'w>>> {
        self.world.formulas.get(&*name.text).filter(|it| !it.parameters.is_empty())
    }

    fn formula_let(&self, name: &Name) -> Option<&'w Rc<Let<'w>>> {
        self.world.formulas.get(&*name.text).filter(|it| !name.quoted && it.parameters.is_empty())
    }

    pub(super) fn is_chosen(&self, name: &Name) -> bool {
        !name.quoted && self.inlining.calls == 0 && self.chosen.iter().any(|it| **it == name.text)
    }

    /// Whether a name stands for anything but itself.
    pub(super) fn has_meaning(&self, name: &Name) -> bool {
        self.variable(name).is_some()
            || self.inlining.has(name)
            || !name.quoted && self.world.lets.contains_key(&*name.text)
            || self.is_chosen(name)
            || self.formula_let(name).is_some()
    }

    /// What that is.
    pub(super) fn meaning(&mut self, name: &Name) -> Result<Option<Code>, Error> {
        if let Some(code) = self.named(name) {
            return Ok(Some(code));
        }
        let op = match self.formula_let(name) {
            Some(written) => self.inline(written, name, &[])?,
            None if self.is_chosen(name) => Op::Chosen((*name.text).into()),
            None => return Ok(None),
        };
        Ok(Some(Code { span: name.span, op }))
    }

    /// The body of a `let`, with these arguments for its parameters.
    pub(super) fn inline(
        &mut self,
        written: &Let,
        name: &Name,
        args: &[Expression],
    ) -> Result<Op, Error> {
        let count = written.parameters.len();
        if args.len() != count {
            let wanted = format!("{count} value{}", if count == 1 { "" } else { "s" });
            return Err(self.arity(name, wanted, args.len()));
        }
        let mut arguments = Vec::new();
        for (parameter, arg) in written.parameters.iter().zip(args) {
            let Inlining { parts, depth, deepest, .. } = self.inlining;
            self.inlining.deepest = depth;
            let (code, meter) = (self.value(arg)?, &self.inlining);
            let (parts, depth) = (meter.parts - parts, meter.deepest - depth);
            let bare = arg.word().and_then(|name| self.bare_word(name));
            arguments.push(Argument {
                parameter: parameter.text.to_string(),
                code,
                parts,
                depth,
                bare,
            });
            self.inlining.deepest = deepest;
        }
        self.body(written, arguments, name.span)
    }

    /// Compiles a `let` with a number for each parameter, to find its faults even if it is unused.
    pub(in crate::econ) fn try_out(&mut self, written: &Let) -> Result<(), Error> {
        let argument = |parameter: &Name| Argument {
            parameter: parameter.text.to_string(),
            code: Code { span: parameter.span, op: Op::Constant(Value::Small(1)) },
            parts: 1,
            depth: 1,
            bare: None,
        };
        self.body(written, written.parameters.iter().map(argument).collect(), written.name.span)
            .map(drop)
    }

    /// The variables of the caller are not visible in it.
    fn body(&mut self, written: &Let, arguments: Vec<Argument>, span: Span) -> Result<Op, Error> {
        let (meter, visible) = (&mut self.inlining, std::mem::take(&mut self.visible));
        let (arguments, before) = (std::mem::replace(&mut meter.arguments, arguments), meter.parts);
        if meter.calls == 0 {
            meter.outside = before - meter.inlined;
        }
        meter.calls += 1;
        let code = self.value(&written.value)?;
        let meter = &mut self.inlining;
        (meter.arguments, meter.calls, self.visible) = (arguments, meter.calls - 1, visible);
        meter.inlined = meter.parts - meter.outside;
        if meter.calls == 0 && !self.world.spend(COMPILING * (meter.parts - before) as i64) {
            return Err(self.error(SchemaProblem::TooManySteps, span));
        }
        Ok(code.op)
    }
}
