//! From code to formulas: all that is known is worked out, and the rest is left to the kernel.
//!
//! Code is in major units, so a balance is scaled down where it is read, and an amount up at the end.

use dashu_ratio::RBig;
use multiagent_evidence::{
    Document,
    document::{self, Formula, TIME, Variable},
};
use multiagent_kernel::{Integer, Operator, limits};
use multiagent_model::{Error, Relation, Span, algebra, format_amount};

use super::{
    Code, Frame, SchemaProblem, Test, Value, arithmetic,
    frame::Op,
    lookup::{Key, Lookup},
    reading::Place,
    value::ten_to,
};
use crate::econ::syntax::{self, Rounding, Unit};

/// The steps that one part of a formula counts for.
const PART: i64 = 50;

/// What the formulas of a rate may read.
pub(in crate::econ) struct Holdings<'h> {
    pub(in crate::econ) document: &'h Document,
    /// The decimal places of an asset, if it is declared.
    pub(in crate::econ) decimals: &'h dyn Fn(&str) -> Option<u32>,
    /// Whether a name may be that of an account or of a role.
    pub(in crate::econ) is_party: &'h dyn Fn(&str) -> bool,
}

impl Holdings<'_> {
    pub(super) fn has(&self, asset: &str) -> bool {
        (self.decimals)(asset).is_some()
    }

    pub(super) fn assets(&self) -> impl Iterator<Item = &str> {
        self.document.assets.iter().map(|it| &*it.name)
    }
}

type Lowered = Result<Formula, Error>;

impl<'w> Frame<'w> {
    /// What some code comes to. That is a number, unless it follows the state.
    pub(in crate::econ) fn formula(&mut self, code: &Code, holdings: &Holdings) -> Lowered {
        Lowering { frame: self, holdings, parts: 0 }.number(code)
    }

    /// The same in minor units of an asset that has so many decimal places.
    pub(in crate::econ) fn amount_formula(
        &mut self,
        code: &Code,
        decimals: u32,
        holdings: &Holdings,
    ) -> Lowered {
        let minor = match self.formula(code, holdings)? {
            Formula::Number(value) => Formula::number(self.minor(&value.into(), code, decimals)?.0),
            major => algebra::scaled(major, ten_to(decimals as usize).into()),
        };
        if !algebra::is_whole(&minor) {
            let unit = format_amount(&Integer::ONE, decimals);
            return Err(self.error(SchemaProblem::MayBeOffUnit { unit }, code.span));
        }
        Ok(minor)
    }

    /// The milliseconds in so many of a unit of time, rounded down.
    pub(in crate::econ) fn duration_formula(
        &mut self,
        count: &Code,
        unit: Unit,
        holdings: &Holdings,
    ) -> Lowered {
        let count_of_units = self.formula(count, holdings)?;
        if let Formula::Number(value) = &count_of_units {
            let text = || Value::from(value.clone()).to_string();
            if *value < RBig::ZERO {
                return Err(self.blame(SchemaProblem::Negative(text()), count));
            } else if !value.is_zero() && value * RBig::from(unit) < RBig::ONE {
                return Err(self.blame(SchemaProblem::OffClock, count));
            }
        }
        let time = algebra::scaled(count_of_units, unit.into());
        Ok(if algebra::is_whole(&time) { time } else { algebra::apply(Operator::Floor, [time]) })
    }

    /// A condition, as a formula that is not zero where it holds.
    pub(in crate::econ) fn condition(&mut self, test: &Test, holdings: &Holdings) -> Lowered {
        Lowering { frame: self, holdings, parts: 0 }.test(test)
    }

    /// Whether it is plain arithmetic on numbers.
    pub(in crate::econ) fn is_constant(&self, code: &Code) -> bool {
        match &code.op {
            Op::Constant(_) | Op::Variable(_) => !self.is_word(code),
            Op::Absolute(inner) | Op::Root(inner) => self.is_constant(inner),
            Op::Rounded(_, inner, step) => {
                [inner].into_iter().chain(step).all(|it| self.is_constant(it))
            }
            Op::Chain(first, rest) => {
                self.is_constant(first) && rest.iter().all(|it| self.is_constant(&it.1))
            }
            Op::If(..)
            | Op::Lookup(_)
            | Op::Sum(_)
            | Op::Balance(_)
            | Op::Room(_)
            | Op::Chosen(_) => false,
        }
    }

    /// Whether it is a word, or a variable that holds one.
    pub(in crate::econ) fn is_word(&self, code: &Code) -> bool {
        match &code.op {
            Op::Constant(value) => value.word().is_some(),
            Op::Variable(at) => self.values[*at].as_ref().is_some_and(|it| it.word().is_some()),
            _ => false,
        }
    }
}

/// One formula while it is made.
struct Lowering<'l, 'w> {
    frame: &'l mut Frame<'w>,
    holdings: &'l Holdings<'l>,
    parts: usize,
}

impl Lowering<'_, '_> {
    /// Where a number is needed, a word stands for the player's balance of that asset.
    fn number(&mut self, code: &Code) -> Lowered {
        let value = self.value(code)?;
        self.as_number(value, code)
    }

    fn as_number(&mut self, value: Key, code: &Code) -> Lowered {
        match value {
            Key::Varying(formula) => Ok(formula),
            Key::Known(Value::Word(word)) if self.holdings.has(&word) => {
                let place = document::Place { of: None, asset: word.to_string() };
                self.read(Variable::Balance, place, code.span)
            }
            Key::Known(Value::Word(word)) => {
                Err(self.frame.blame(SchemaProblem::NotANumber(word.to_string()), code))
            }
            Key::Known(number) => Ok(Formula::Number(number.ratio())),
        }
    }

    fn value(&mut self, code: &Code) -> Result<Key, Error> {
        if self.frame.is_word(code) || self.frame.is_constant(code) {
            return self.frame.hashable(code).map(Key::Known);
        }
        let span = code.span;
        let formula = match &code.op {
            Op::Constant(_) | Op::Variable(_) => unreachable!("each is a word or a number"),
            Op::Chosen(name) => {
                self.count(span)?;
                Formula::Variable(Variable::Chosen(name.to_string()))
            }
            Op::Balance(place) => self.place(Variable::Balance, place)?,
            Op::Room(place) => self.place(Variable::Room, place)?,
            Op::Absolute(inner) => {
                let inner = self.number(inner)?;
                self.apply(Operator::Abs, vec![inner], span)?
            }
            Op::Root(inner) => {
                let root = match self.number(inner)? {
                    Formula::Number(square) => arithmetic::exact_root(square),
                    _ => Err(SchemaProblem::Irrational),
                };
                return self.frame.settle(root, span).map(Key::Known);
            }
            Op::Rounded(rounding, inner, step) => {
                self.rounded(*rounding, inner, step.as_deref(), span)?
            }
            Op::Chain(first, rest) => self.chain(first, rest, span)?,
            Op::If(test, cases) => match self.test(test)? {
                Formula::Number(truth) => return self.value(&cases[usize::from(truth.is_zero())]),
                test => {
                    let operands = vec![test, self.number(&cases[0])?, self.number(&cases[1])?];
                    self.apply(Operator::If, operands, span)?
                }
            },
            Op::Lookup(lookup) => return self.lookup(lookup, span),
            Op::Sum(at) => {
                let (sum, holdings, mut terms) =
                    (self.frame.sums[*at].clone(), self.holdings, Vec::new());
                let (mut constant, parts) = (Value::Small(0), &mut self.parts);
                sum.0.run(self.frame, &mut |frame| {
                    let mut inner = Lowering { frame, holdings, parts: *parts };
                    let term = inner.number(&sum.1)?;
                    *parts = inner.parts;
                    match term {
                        Formula::Number(it) => {
                            constant =
                                frame.apply(syntax::Operator::Add, &constant, &it.into(), span)?
                        }
                        term => terms.push(term),
                    }
                    Ok(())
                })?;
                terms.push(Formula::Number(constant.ratio()));
                self.apply(Operator::Add, terms, span)?
            }
        };
        Ok(match formula {
            Formula::Number(number) => Key::Known(number.into()),
            formula => Key::Varying(formula),
        })
    }

    fn count(&mut self, span: Span) -> Result<(), Error> {
        self.parts += 1;
        if self.parts > limits::FORMULA_NODES {
            let (what, limit) = ("parts in one formula", limits::FORMULA_NODES);
            return Err(self.frame.error(SchemaProblem::TooMany { what, limit }, span));
        }
        self.frame.spend(PART)
    }

    fn apply(&mut self, operator: Operator, operands: Vec<Formula>, span: Span) -> Lowered {
        let is_zero = |formula: &Formula| matches!(formula, Formula::Number(it) if it.is_zero());
        let problem = match operator {
            Operator::Divide | Operator::Modulo if is_zero(&operands[1]) => {
                Some(SchemaProblem::DivisionByZero)
            }
            Operator::Power if !algebra::is_whole(&operands[1]) => {
                Some(SchemaProblem::FractionalPower)
            }
            _ => None,
        };
        problem.map_or(Ok(()), |problem| Err(self.frame.error(problem, span)))?;
        let formula = algebra::apply(operator, operands);
        if formula.variables().next().is_none() {
            let value = formula.value(&|_| unreachable!("it has no variable"));
            return value
                .map(Formula::Number)
                .map_err(|why| self.frame.error(SchemaProblem::Undefined(why), span));
        } else if !formula.is_well_formed() {
            let (what, limit) = ("levels in one formula", limits::FORMULA_DEPTH);
            return Err(self.frame.error(SchemaProblem::TooMany { what, limit }, span));
        }
        self.frame.spend(formula.nodes().count() as i64)?;
        self.count(span).map(|()| formula)
    }

    fn place(
        &mut self,
        variable: fn(document::Place) -> Variable,
        Place { owner, asset }: &Place,
    ) -> Lowered {
        let of = owner.as_ref().map(|owner| self.frame.name(owner)).transpose()?;
        if let Some((name, owner)) =
            of.as_ref().zip(owner.as_ref()).filter(|it| !(self.holdings.is_party)(it.0))
        {
            let accounts = self.holdings.document.accounts.iter().map(|it| &*it.name);
            return Err(self
                .frame
                .error(SchemaProblem::unknown("account", name, accounts), owner.span));
        }
        let place = document::Place { of, asset: self.frame.name(asset)? };
        self.read(variable, place, asset.span)
    }

    fn read(
        &mut self,
        variable: fn(document::Place) -> Variable,
        place: document::Place,
        span: Span,
    ) -> Lowered {
        let Some(decimals) = (self.holdings.decimals)(&place.asset) else {
            let unknown = || SchemaProblem::unknown("asset", &place.asset, self.holdings.assets());
            let problem = if place.asset == TIME { SchemaProblem::ReadsTime } else { unknown() };
            return Err(self.frame.error(problem, span));
        };
        self.count(span)?;
        let unit = RBig::ONE / RBig::from(ten_to(decimals as usize));
        Ok(algebra::scaled(Formula::Variable(variable(place)), unit))
    }

    /// Terms are gathered, so that a long sum or product is no deeper than a short one.
    fn chain(&mut self, first: &Code, rest: &[(syntax::Operator, Code)], span: Span) -> Lowered {
        use syntax::Operator::*;
        let mut left = self.number(first)?;
        let is_additive = |it: syntax::Operator| matches!(it, Add | Subtract);
        let goes_with = |one, next| {
            is_additive(one) && is_additive(next)
                || one == next && matches!(one, Multiply | Least | Greatest)
        };
        for run in rest.chunk_by(|one, next| goes_with(one.0, next.0)) {
            let (mut operands, mut subtracted) = (vec![left], Vec::new());
            for (operator, code) in run {
                if *operator == Subtract { &mut subtracted } else { &mut operands }
                    .push(self.number(code)?);
            }
            let operator = match run[0].0 {
                Add | Subtract => Operator::Add,
                Multiply => Operator::Multiply,
                Divide => Operator::Divide,
                Modulo => Operator::Modulo,
                Power => Operator::Power,
                Least => Operator::Min,
                Greatest => Operator::Max,
            };
            left = self.apply(operator, operands, span)?;
            if !subtracted.is_empty() {
                let right = self.apply(Operator::Add, subtracted, span)?;
                left = self.apply(Operator::Subtract, vec![left, right], span)?;
            }
        }
        Ok(left)
    }

    fn rounded(
        &mut self,
        rounding: Rounding,
        inner: &Code,
        step: Option<&Code>,
        span: Span,
    ) -> Lowered {
        let (inner, is_root) =
            if let Op::Root(square) = &inner.op { (&**square, true) } else { (inner, false) };
        let step = match step.map(|step| self.number(step)).transpose()? {
            None => RBig::ONE,
            Some(Formula::Number(step)) if step > RBig::ZERO => step,
            Some(Formula::Number(_)) => return Err(self.frame.error(SchemaProblem::Step, span)),
            Some(_) => {
                return Err(self.frame.error(
                    SchemaProblem::Misplaced("the step of a rounding is a constant"),
                    span,
                ));
            }
        };
        let steps = match self.number(inner)? {
            Formula::Number(number) => {
                let value =
                    self.frame.settle(arithmetic::round(rounding, number, is_root, step), span)?;
                return Ok(Formula::Number(value.ratio()));
            }
            square if is_root => {
                whole_root(rounding, algebra::scaled(square, RBig::ONE / (&step * &step)))
            }
            number => {
                let operator = match rounding {
                    Rounding::Floor => Operator::Floor,
                    Rounding::Ceil => Operator::Ceil,
                    Rounding::Round => Operator::Round,
                };
                operator.of([algebra::scaled(number, RBig::ONE / &step)])
            }
        };
        if is_root && rounding == Rounding::Ceil {
            // The square stands in it twice.
            self.parts += steps.nodes().count() / 2;
        }
        self.apply(Operator::Multiply, vec![Formula::Number(step), steps], span)
    }

    fn lookup(&mut self, lookup: &Lookup, span: Span) -> Result<Key, Error> {
        let mut keys = Vec::new();
        for (code, is_numeric) in &lookup.keys {
            keys.push(match self.value(code)? {
                word @ Key::Known(Value::Word(_)) if *is_numeric => {
                    Key::Varying(self.as_number(word, code)?)
                }
                key => key,
            });
        }
        if keys.iter().all(|key| matches!(key, Key::Known(_))) {
            return self.frame.known_cell(lookup, &keys, span).map(Key::Known);
        }
        self.count(span)?;
        self.frame.varying_cell(lookup, keys, span).map(Key::Varying)
    }

    fn test(&mut self, test: &Test) -> Lowered {
        let truth = |holds: bool| Formula::number(u8::from(holds));
        Ok(match test {
            Test::Row(..) => truth(self.frame.passes(test)?),
            Test::Not(inner) => algebra::not(self.test(inner)?),
            Test::Compare(left, relation, right) => {
                let (one, other) = (self.value(left)?, self.value(right)?);
                let is_name = |it: &Value| it.word().is_some_and(|word| !self.holdings.has(word));
                if let (Key::Known(one), Relation::Eq | Relation::Ne, Key::Known(other)) =
                    (&one, relation, &other)
                    && (one.word().and(other.word()).is_some() || is_name(one) || is_name(other))
                {
                    return Ok(truth((one == other) == (*relation == Relation::Eq)));
                }
                algebra::compare(
                    self.as_number(one, left)?,
                    *relation,
                    self.as_number(other, right)?,
                )
            }
            Test::All(parts) | Test::Any(parts) => {
                let (is_any, mut open) = (matches!(test, Test::Any(_)), Vec::new());
                for part in parts {
                    match self.test(part)? {
                        Formula::Number(it) if it.is_zero() == is_any => {}
                        Formula::Number(_) => return Ok(truth(is_any)),
                        part => open.push(part),
                    }
                }
                if is_any { algebra::any(open) } else { algebra::all(open) }
            }
        })
    }
}

/// The kernel's root rounds down, and the other roundings are made of that.
fn whole_root(rounding: Rounding, square: Formula) -> Formula {
    let one = || Formula::number(1);
    let above = |root| algebra::apply(Operator::Add, [root, one()]);
    match rounding {
        Rounding::Floor => Operator::Root.of([square]),
        Rounding::Round => {
            let twice = Operator::Root.of([algebra::scaled(square, 4.into())]);
            Operator::Floor.of([algebra::scaled(above(twice), RBig::ONE / RBig::from(2))])
        }
        Rounding::Ceil => {
            let below = Operator::Subtract.of([Operator::Ceil.of([square.clone()]), one()]);
            let is_zero = Operator::Equal.of([square, Formula::number(0)]);
            Operator::If.of([is_zero, Formula::number(0), above(Operator::Root.of([below]))])
        }
    }
}
