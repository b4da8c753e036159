//! Compiled arithmetic and conditions, and the values that they run on.

use std::rc::Rc;

use dashu_base::Abs;
use dashu_ratio::RBig;
use multiagent_evidence::Digits;
use multiagent_kernel::{Integer, Quantity, limits};
use multiagent_model::{AmountError, Error, Problem, Relation, Span, format_amount};

use super::{
    SchemaProblem, Value, Walk, World, arithmetic, lookup::Lookup, reading::Place, table::Index,
    value::ten_to,
};
use crate::econ::syntax::{Operator, Rounding};

/// The steps that one look-up in an index counts for.
const LOOKUP: i64 = 4;

#[derive(Clone)]
pub(in crate::econ) struct Code {
    pub(in crate::econ) span: Span,
    pub(super) op: Op,
}

#[derive(Clone)]
pub(super) enum Op {
    Constant(Value),
    Variable(usize),
    Absolute(Box<Code>),
    Root(Box<Code>),
    Rounded(Rounding, Box<Code>, Option<Box<Code>>),
    Chain(Box<Code>, Vec<(Operator, Code)>),
    If(Box<Test>, Box<[Code; 2]>),
    Lookup(Box<Lookup>),
    /// The sum at this position among those of the statement.
    Sum(usize),
    Balance(Box<Place>),
    /// How much more fits under the max.
    Room(Box<Place>),
    Chosen(Rc<str>),
}

/// What is added up, and for which values.
pub(super) type Sum<'w> = Rc<(Walk<'w>, Code)>;

#[derive(Clone)]
pub(in crate::econ) enum Test {
    Compare(Code, Relation, Code),
    Row(Rc<Index>, Vec<Code>),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

/// One statement while it runs.
pub(in crate::econ) struct Frame<'w> {
    pub(in crate::econ) world: &'w World<'w>,
    /// Those that stand for a `_` have empty names.
    pub(super) names: Vec<String>,
    /// An error leaves them as they were, so that it can be told which instance it is about.
    pub(super) values: Vec<Option<Value>>,
    /// The cell that each value came from.
    pub(super) cells: Vec<Option<Span>>,
    /// The statement, or the `for` clause that is being walked.
    pub(super) span: Span,
    pub(super) sums: Vec<Sum<'w>>,
    pub(super) key: Vec<Value>,
    pub(super) text: String,
}

impl Frame<'_> {
    pub(in crate::econ) fn error(&self, problem: impl Problem, span: Span) -> Error {
        Error::at(problem, self.world.sources, span)
    }

    /// A problem with a value. One that comes straight from a cell is that cell's.
    pub(in crate::econ) fn blame(&self, problem: impl Problem, code: &Code) -> Error {
        let cell = if let Op::Variable(at) = code.op { self.cells[at] } else { None };
        self.error(problem, cell.unwrap_or(code.span))
    }

    /// The cell that the variable of this name has its value from.
    pub(in crate::econ) fn cell_of(&self, name: &str) -> Option<Span> {
        let is_it = |&at: &usize| self.values[at].is_some() && self.names[at] == name;
        self.cells[(0..self.names.len()).find(is_it)?]
    }

    /// A problem of the whole statement, and not of the instance in hand.
    pub(in crate::econ) fn refuse_whole(&mut self, problem: impl Problem, span: Span) -> Error {
        self.values.fill(None);
        self.error(problem, span)
    }

    /// Says which values, and which rows, an error arose for.
    pub(super) fn explain(&self, error: Error) -> Error {
        let (mut values, mut rows) = (Vec::new(), Vec::new());
        for ((name, value), cell) in self.names.iter().zip(&self.values).zip(&self.cells) {
            let Some(value) = value.as_ref().filter(|_| !name.is_empty()) else { continue };
            let blank = value.word().is_some_and(|word| word.is_empty());
            values.push(if blank { format!("{name} = \"\"") } else { format!("{name} = {value}") });
            let place = cell.map(|cell| self.world.sources.locate(cell));
            rows.extend(place.map(|it| format!("{}:{}", it.file, it.line)));
        }
        rows.dedup();
        let here = error.file().zip(error.line()).map(|(file, line)| format!("{file}:{line}"));
        rows.retain(|row| Some(row) != here.as_ref());
        match (values.join(", "), rows.join(", ")) {
            (values, _) if values.is_empty() => error,
            (values, rows) if rows.is_empty() => error.within(&format!("for {values}")),
            (values, rows) => error.within(&format!("for {values} ({rows})")),
        }
    }

    #[inline]
    pub(in crate::econ) fn spend(&mut self, steps: i64) -> Result<(), Error> {
        if self.world.spend(steps) { Ok(()) } else { Err(self.exhausted()) }
    }

    #[cold]
    pub(super) fn exhausted(&mut self) -> Error {
        self.refuse_whole(SchemaProblem::TooManySteps, self.span)
    }

    #[inline]
    pub(in crate::econ) fn value(&mut self, code: &Code) -> Result<Value, Error> {
        self.world.spend(1);
        match &code.op {
            Op::Constant(value) => Ok(value.clone()),
            Op::Variable(at) => Ok(self.values[*at].clone().expect("a variable in scope is bound")),
            _ => self.compute(code),
        }
    }

    fn compute(&mut self, code: &Code) -> Result<Value, Error> {
        let result = match &code.op {
            Op::Constant(_) | Op::Variable(_) => return self.value(code),
            Op::Chain(first, rest) => {
                let mut left = self.number(first)?;
                for (operator, code) in rest {
                    let right = self.number(code)?;
                    left = self.apply(*operator, &left, &right, first.span.to(code.span))?;
                }
                return Ok(left);
            }
            Op::If(test, cases) => {
                let holds = self.passes(test)?;
                return self.value(&cases[usize::from(!holds)]);
            }
            Op::Lookup(lookup) => return self.cell(lookup, code.span),
            Op::Sum(at) => {
                let (sum, mut total) = (self.sums[*at].clone(), Value::Small(0));
                sum.0.run(self, &mut |frame| {
                    let term = frame.number(&sum.1)?;
                    frame.apply(Operator::Add, &total, &term, code.span).map(|it| total = it)
                })?;
                return Ok(total);
            }
            Op::Balance(_) | Op::Room(_) => Err(SchemaProblem::NotConstant("a balance")),
            Op::Chosen(_) => Err(SchemaProblem::NotConstant("a chosen number")),
            Op::Absolute(inner) => match self.number(inner)? {
                Value::Small(small) if small != i64::MIN => return Ok(Value::Small(small.abs())),
                other => Ok(other.ratio().abs().into()),
            },
            Op::Root(inner) => arithmetic::exact_root(self.number(inner)?.ratio()),
            Op::Rounded(rounding, inner, step) => {
                let (inner, root) =
                    if let Op::Root(square) = &inner.op { (square, true) } else { (inner, false) };
                let number = self.number(inner)?.ratio();
                let step = step.as_ref().map(|step| self.number(step)).transpose()?;
                arithmetic::round(*rounding, number, root, step.map_or(RBig::ONE, |it| it.ratio()))
            }
        };
        self.settle(result, code.span)
    }

    #[inline]
    pub(super) fn apply(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &Value,
        span: Span,
    ) -> Result<Value, Error> {
        if let (Value::Small(left), Value::Small(right)) = (left, right)
            && let Some(small) = arithmetic::apply_small(operator, *left, *right)
        {
            return Ok(Value::Small(small));
        }
        self.settle(arithmetic::apply(operator, left.ratio(), right.ratio()), span)
    }

    /// Counts the work of a result that took more than machine words.
    pub(super) fn settle(
        &mut self,
        result: Result<Value, SchemaProblem>,
        span: Span,
    ) -> Result<Value, Error> {
        let value = result.map_err(|problem| self.error(problem, span))?;
        self.spend(40 + arithmetic::effort(&value)).map(|()| value)
    }

    #[inline]
    pub(in crate::econ) fn number(&mut self, code: &Code) -> Result<Value, Error> {
        match self.value(code)? {
            small @ Value::Small(_) => Ok(small),
            Value::Word(word) => Err(self.blame(SchemaProblem::NotANumber(word.to_string()), code)),
            ratio => self.spend(arithmetic::effort(&ratio)).map(|()| ratio),
        }
    }

    pub(in crate::econ) fn whole(
        &mut self,
        code: &Code,
        what: &'static str,
    ) -> Result<Integer, Error> {
        let value = self.number(code)?;
        (value.scaled(0))
            .ok_or_else(|| self.blame(SchemaProblem::NotWhole(what, value.to_string()), code))
    }

    /// The minor units in a value of major units.
    pub(in crate::econ) fn amount(
        &mut self,
        code: &Code,
        decimals: u32,
    ) -> Result<Digits<Quantity>, Error> {
        let value = self.number(code)?;
        self.minor(&value, code, decimals)
    }

    /// The same for a value that some code has come to.
    pub(in crate::econ) fn minor(
        &self,
        value: &Value,
        code: &Code,
        decimals: u32,
    ) -> Result<Digits<Quantity>, Error> {
        let Some(minor) = value.scaled(decimals) else {
            let (value, unit) = (value.to_string(), format_amount(&Integer::ONE, decimals));
            return Err(self.error(SchemaProblem::OffUnit { value, unit }, code.span));
        };
        match Quantity::try_from(minor) {
            Err(_) => Err(self.blame(SchemaProblem::Negative(value.to_string()), code)),
            Ok(minor) => self.admit_digits(&minor, code.span).map(|()| Digits(minor)),
        }
    }

    pub(in crate::econ) fn admit_digits(&self, amount: &Quantity, span: Span) -> Result<(), Error> {
        let fits = u128::try_from(amount).is_ok() || *amount < ten_to(limits::DIGITS);
        if fits { Ok(()) } else { Err(self.error(AmountError::TooManyDigits, span)) }
    }

    pub(super) fn passes(&mut self, test: &Test) -> Result<bool, Error> {
        Ok(match test {
            Test::Compare(left, relation @ (Relation::Eq | Relation::Ne), right) => {
                (self.hashable(left)? == self.hashable(right)?) == (*relation == Relation::Eq)
            }
            Test::Compare(left, relation, right) => {
                let order = arithmetic::compare(&self.number(left)?, &self.number(right)?);
                match relation {
                    Relation::Gte => order.is_ge(),
                    Relation::Lte => order.is_le(),
                    Relation::Gt => order.is_gt(),
                    _ => order.is_lt(),
                }
            }
            Test::Row(index, key) => !self.rows(index, key)?.is_empty(),
            Test::Not(inner) => !self.passes(inner)?,
            Test::All(parts) => !self.any_is(parts, false)?,
            Test::Any(parts) => self.any_is(parts, true)?,
        })
    }

    pub(super) fn any_is(&mut self, tests: &[Test], outcome: bool) -> Result<bool, Error> {
        for test in tests {
            if self.passes(test)? == outcome {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A value that is about to be hashed or compared, which takes as long as the value is.
    #[inline]
    pub(super) fn hashable(&mut self, code: &Code) -> Result<Value, Error> {
        let value = self.value(code)?;
        match &value {
            Value::Small(_) => true,
            Value::Word(word) => self.world.spend(word.len() as i64 / 32),
            Value::Ratio(_) => self.world.spend(arithmetic::effort(&value)),
        };
        Ok(value)
    }

    pub(super) fn rows<'i>(&mut self, index: &'i Index, key: &[Code]) -> Result<&'i [u32], Error> {
        self.key.clear();
        for code in key {
            let value = self.hashable(code)?;
            self.key.push(value);
        }
        self.spend(LOOKUP)?;
        Ok(index.get(&self.key[..]).map_or(&[], |rows| rows))
    }
}
