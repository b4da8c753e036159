//! From arithmetic and conditions as they were written, to code.

use std::rc::Rc;

use multiagent_kernel::limits;
use multiagent_model::{Error, Problem, Relation, Span, nearest};

use super::{
    Code, Frame, SchemaProblem, Table, Value, World,
    frame::{Op, Sum, Test},
    functions::Inlining,
    table::{Index, Shape},
};
use crate::econ::syntax::{Expression, FUNCTIONS, Form, Name, Operator, Rounding};

/// The variables of one statement, while it is compiled.
pub(in crate::econ) struct Scope<'w> {
    pub(in crate::econ) world: &'w World<'w>,
    /// Every variable so far. Its position here is its position in the frame.
    pub(super) names: Vec<String>,
    pub(super) visible: Vec<usize>,
    /// The words of the statement's own lists.
    pub(super) words: Vec<Rc<str>>,
    /// One past the last variable that has been used.
    reach: usize,
    /// Whether a name with no value may be an asset, whose balance is read.
    pub(super) reads: bool,
    /// The names that have been taken for assets in that way, for the caller to check.
    pub(super) bare: Vec<(String, Span)>,
    /// The numbers that the rate chooses.
    pub(super) chosen: Vec<Rc<str>>,
    pub(super) sums: Vec<Sum<'w>>,
    pub(super) inlining: Inlining,
}

/// How many variables were visible before a part.
pub(in crate::econ) struct Outer(usize);

/// The reach before a part.
pub(in crate::econ) struct Earlier(usize);

impl<'w> Scope<'w> {
    pub(in crate::econ) fn new(world: &'w World<'w>) -> Self {
        let (names, visible, words, reach, reads, bare, chosen, sums, inlining) =
            Default::default();
        Self { world, names, visible, words, reach, reads, bare, chosen, sums, inlining }
    }

    /// Runs the code of a statement. An error says which values it arose for.
    pub(in crate::econ) fn run<T>(
        self,
        span: Span,
        work: impl FnOnce(&mut Frame<'w>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Self { world, names, sums, .. } = self;
        let (values, cells) = (vec![None; names.len()], vec![None; names.len()]);
        let (key, text) = Default::default();
        let mut frame = Frame { world, names, values, cells, span, sums, key, text };
        work(&mut frame).map_err(|error| frame.explain(error))
    }

    /// The value of an expression that has no variable.
    pub(in crate::econ) fn constant(mut self, expression: &Expression) -> Result<Value, Error> {
        let code = self.value(expression)?;
        self.run(code.span, |frame| frame.value(&code))
    }

    pub(in crate::econ) fn error(&self, problem: impl Problem, span: Span) -> Error {
        Error::at(problem, self.world.sources, span)
    }

    /// Starts a part whose variables are its own.
    pub(in crate::econ) fn open(&self) -> Outer {
        Outer(self.visible.len())
    }

    pub(in crate::econ) fn close(&mut self, Outer(visible): Outer) {
        self.visible.truncate(visible);
    }

    /// Starts a part whose reach is to be known.
    pub(in crate::econ) fn measure(&mut self) -> Earlier {
        Earlier(std::mem::take(&mut self.reach))
    }

    /// One past the last variable that the part uses.
    pub(in crate::econ) fn reach(&mut self, Earlier(earlier): Earlier) -> usize {
        let reach = self.reach;
        self.reach = reach.max(earlier);
        reach
    }

    /// Compiles a part, and gives its reach.
    pub(super) fn reaching<T>(
        &mut self,
        part: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<(T, usize), Error> {
        let earlier = self.measure();
        Ok((part(self)?, self.reach(earlier)))
    }

    pub(super) fn bind(&mut self, name: &str) -> usize {
        self.visible.push(self.names.len());
        self.names.push(name.to_owned());
        self.names.len() - 1
    }

    pub(in crate::econ) fn variable(&self, name: &Name) -> Option<usize> {
        self.visible.iter().copied().find(|&at| !name.quoted && self.names[at] == name.text)
    }

    /// The variable or the `let` of this name.
    pub(super) fn named(&mut self, name: &Name) -> Option<Code> {
        let op = match self.variable(name) {
            Some(at) => {
                self.reach = self.reach.max(at + 1);
                Op::Variable(at)
            }
            None if name.quoted => return None,
            None if self.inlining.has(name) => return self.inlining.argument(name),
            None => Op::Constant(self.world.lets.get(&*name.text)?.clone()),
        };
        Some(Code { span: name.span, op })
    }

    /// A number or a word. A name that has no value is a word.
    pub(in crate::econ) fn value(&mut self, expression: &Expression) -> Result<Code, Error> {
        self.metered(expression.span, |scope| scope.compile(expression))
    }

    fn compile(&mut self, expression: &Expression) -> Result<Code, Error> {
        let span = expression.span;
        let constant = |value| Code { span, op: Op::Constant(value) };
        let op = match &expression.form {
            Form::Number(digits) | Form::Percent(digits) => {
                let percent = matches!(expression.form, Form::Percent(_));
                let value = Value::decimal(digits, false, percent);
                Op::Constant(value.map_err(|problem| self.error(problem, span))?)
            }
            Form::Name(name) if name.text.len() > limits::NAME_BYTES => {
                return Err(self.error(SchemaProblem::NameTooLong, span));
            }
            Form::Name(name) => {
                return Ok(self
                    .meaning(name)?
                    .unwrap_or_else(|| constant(Value::read(&name.text))));
            }
            Form::Blank => {
                let rule = "`_` stands only for a column of a table, or for an argument in a `sum`";
                return Err(self.error(SchemaProblem::Misplaced(rule), span));
            }
            Form::Call(name, args) => self.call(name, args, span)?,
            Form::Balance(slot) => self.balance(slot, span)?,
            Form::Sum(term, each) => self.sum(term, each.as_deref())?,
            Form::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                Op::If(
                    self.test(condition)?.into(),
                    [self.value(then)?, self.value(otherwise)?].into(),
                )
            }
            Form::Hundredths(inner) => {
                let hundred = (Operator::Divide, constant(Value::Small(100)));
                Op::Chain(self.number(inner)?.into(), vec![hundred])
            }
            Form::Rounded(rounding, inner, step) => {
                let step = step.as_ref().map(|step| self.number(step)).transpose()?;
                Op::Rounded(*rounding, self.number(inner)?.into(), step.map(Box::new))
            }
            Form::Negative(inner) => match self.number(inner)? {
                Code { op: Op::Constant(value), .. } if value.word().is_none() => {
                    Op::Constant((-value.ratio()).into())
                }
                inner => {
                    Op::Chain(constant(Value::Small(0)).into(), vec![(Operator::Subtract, inner)])
                }
            },
            Form::Chain(first, rest) => {
                let first = self.number(first)?.into();
                let rest = rest.iter().map(|(operator, part)| Ok((*operator, self.number(part)?)));
                Op::Chain(first, rest.collect::<Result<_, Error>>()?)
            }
            Form::Compare(..) | Form::Not(_) | Form::All(_) | Form::Any(_) => {
                return Err(self.error(SchemaProblem::NotAValue, span));
            }
        };
        Ok(Code { span, op })
    }

    /// As [`Self::value`], where a word can only be a slip.
    pub(in crate::econ) fn number(&mut self, expression: &Expression) -> Result<Code, Error> {
        if let Some((word, span)) = expression.word().and_then(|name| self.bare_word(name)) {
            if !self.reads {
                return Err(self.no_value(&word, span, []));
            }
            self.bare.push((word, span));
        }
        self.value(expression)
    }

    /// The word that a name stands for, if that was written with no quotes and has no value.
    pub(super) fn bare_word(&self, name: &Name) -> Option<(String, Span)> {
        if self.variable(name).is_none() && self.inlining.has(name) {
            return self.inlining.bare_word(name);
        }
        (!self.has_meaning(name)).then(|| (name.text.to_string(), name.span))
    }

    pub(super) fn no_value<'n>(
        &'n self,
        word: &str,
        span: Span,
        assets: impl IntoIterator<Item = &'n str>,
    ) -> Error {
        let near = nearest(word, self.known().chain(assets)).map(str::to_owned);
        let problem = if self.reads { SchemaProblem::NoBalance } else { SchemaProblem::NoValue };
        self.error(problem(word.to_owned(), near), span)
    }

    /// As [`Self::value`], where a word that no variable can have would quietly match nothing.
    pub(super) fn sought(&mut self, expression: &Expression) -> Result<Code, Error> {
        if let Some(name) = expression.word().filter(|name| !self.has_meaning(name)) {
            let words = || self.words.iter().chain(&self.world.words).map(|word| &**word);
            let listed = self.words.iter().any(|word| **word == name.text);
            if !listed && !self.world.words.contains(&*name.text) {
                if self.reads {
                    return self.number(expression);
                }
                let near = nearest(&name.text, self.known().chain(words())).map(str::to_owned);
                let problem = SchemaProblem::UnknownWord(name.text.to_string(), near);
                return Err(self.error(problem, name.span));
            }
        }
        self.value(expression)
    }

    fn known(&self) -> impl Iterator<Item = &str> {
        let variables = self.visible.iter().map(|&at| &self.names[at]);
        let lets = self.world.lets.keys().chain(self.world.formulas.keys());
        let named = variables.chain(lets).map(String::as_str).filter(|it| !it.is_empty());
        named.chain(self.chosen.iter().map(|it| &**it))
    }

    pub(super) fn call(
        &mut self,
        name: &Name,
        args: &[Expression],
        span: Span,
    ) -> Result<Op, Error> {
        let mut rounded =
            |rounding, inner| Ok(Op::Rounded(rounding, self.number(inner)?.into(), None));
        let (operator, wanted) = match (&*name.text, args) {
            ("floor", [inner]) => return rounded(Rounding::Floor, inner),
            ("ceil", [inner]) => return rounded(Rounding::Ceil, inner),
            ("round", [inner]) => return rounded(Rounding::Round, inner),
            ("abs", [inner]) => return Ok(Op::Absolute(self.number(inner)?.into())),
            ("sqrt", [inner]) => return Ok(Op::Root(self.number(inner)?.into())),
            ("mod", [_, _]) => (Some(Operator::Modulo), ""),
            ("min", [_, _, ..]) => (Some(Operator::Least), ""),
            ("max", [_, _, ..]) => (Some(Operator::Greatest), ""),
            ("abs" | "sqrt" | "floor" | "ceil" | "round", _) => (None, "1 value"),
            ("mod", _) => (None, "2 values"),
            ("min" | "max", _) => (None, "2 values or more"),
            _ => return self.declared_call((name, args, span)),
        };
        let operator = operator.ok_or_else(|| self.arity(name, wanted.to_owned(), args.len()))?;
        let first = self.number(&args[0])?.into();
        let rest = args[1..].iter().map(|arg| Ok((operator, self.number(arg)?)));
        Ok(Op::Chain(first, rest.collect::<Result<_, Error>>()?))
    }

    pub(super) fn arity(&self, name: &Name, wanted: String, found: usize) -> Error {
        self.error(SchemaProblem::Arity { name: name.text.to_string(), wanted, found }, name.span)
    }

    pub(in crate::econ) fn test(&mut self, expression: &Expression) -> Result<Test, Error> {
        self.metered(expression.span, |scope| scope.compile_test(expression))
    }

    fn compile_test(&mut self, expression: &Expression) -> Result<Test, Error> {
        let mut each = |parts: &[Expression]| -> Result<_, Error> {
            parts.iter().map(|part| self.test(part)).collect()
        };
        Ok(match &expression.form {
            Form::All(parts) => Test::All(each(parts)?),
            Form::Any(parts) => Test::Any(each(parts)?),
            Form::Not(inner) => Test::Not(self.test(inner)?.into()),
            Form::Compare(left, relation @ (Relation::Eq | Relation::Ne), right) => {
                if let Some([left, right]) = self.compared_balances([left, right])? {
                    return Ok(Test::Compare(left, *relation, right));
                }
                // A `let` may be set to any word.
                let is_let = |side: &Expression| {
                    side.word().is_some_and(|name| self.world.lets.contains_key(&*name.text))
                };
                let side = match [left, right].map(|side| &**side) {
                    sides if sides.iter().any(|side| self.is_number(side)) => Self::number,
                    sides if sides.into_iter().any(is_let) => Self::value,
                    _ => Self::sought,
                };
                Test::Compare(side(self, left)?, *relation, side(self, right)?)
            }
            Form::Compare(left, relation, right) => {
                Test::Compare(self.number(left)?, *relation, self.number(right)?)
            }
            Form::Call(name, args)
                if !FUNCTIONS.contains(&&*name.text) && self.function(name).is_none() =>
            {
                let (table, mut keys, mut key) = (self.table(name, args.len())?, 0, Vec::new());
                for (at, arg) in args.iter().enumerate() {
                    if !matches!(arg.form, Form::Blank) {
                        keys |= 1 << at;
                        key.push(self.fixed(|scope| scope.sought(arg))?);
                    }
                }
                Test::Row(self.index(table, Shape { keys, distinct: Some(keys) }, name.span)?, key)
            }
            _ => return Err(self.error(SchemaProblem::NotACondition, expression.span)),
        })
    }

    /// Whether an expression can never be a word, so that a name which it is compared with is none.
    fn is_number(&self, expression: &Expression) -> bool {
        match &expression.form {
            Form::Name(name) if self.variable(name).is_none() && !self.inlining.has(name) => {
                let value = self.world.lets.get(&*name.text).filter(|_| !name.quoted);
                value.is_some_and(|it| it.word().is_none()) || self.is_chosen(name)
            }
            Form::Call(name, _) => FUNCTIONS.contains(&&*name.text),
            Form::Name(_) | Form::Balance(_) | Form::If(_) => false,
            _ => true,
        }
    }

    /// A table, or else a family of assets or of accounts.
    pub(super) fn table(&self, name: &Name, width: usize) -> Result<&'w Table, Error> {
        let World { tables, assets, accounts, .. } = self.world;
        if let Some(table) = tables.get(&*name.text) {
            let wanted = || format!("{} ({})", table.columns.len(), table.columns.join(", "));
            let fits = table.columns.len() == width;
            return if fits { Ok(table) } else { Err(self.arity(name, wanted(), width)) };
        }
        let key = (name.text.to_string(), width);
        assets.get(&key).or(accounts.get(&key)).ok_or_else(|| {
            let families = assets.keys().chain(accounts.keys());
            self.missing("table", name, width, families, tables.keys())
        })
    }

    pub(super) fn missing<'n>(
        &self,
        kind: &'static str,
        name: &Name,
        width: usize,
        families: impl Iterator<Item = &'n (String, usize)> + Clone,
        others: impl Iterator<Item = &'n String>,
    ) -> Error {
        if let Some((_, wanted)) = families.clone().filter(|it| it.0 == name.text).min() {
            return self.arity(name, wanted.to_string(), width);
        }
        let names = families.map(|it| &it.0).chain(others).map(String::as_str);
        self.error(SchemaProblem::unknown(kind, &name.text, names), name.span)
    }

    pub(super) fn index(
        &self,
        table: &Table,
        shape: Shape,
        span: Span,
    ) -> Result<Rc<Index>, Error> {
        self.world.index(table, shape).ok_or_else(|| self.error(SchemaProblem::TooManySteps, span))
    }
}
