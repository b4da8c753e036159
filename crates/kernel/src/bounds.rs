//! Interval arithmetic: what a formula can come to, where each variable lies in a range.

use alloc::vec::Vec;

use crate::{Formula, Operator, Ratio, formula::bits, limits};

/// The numbers between two ends, both included. An end that is absent is infinite.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// The least.
    pub low: Option<Ratio>,
    /// The most.
    pub high: Option<Ratio>,
    /// Whether the formula is certain to have a value. The ends hold wherever it has one.
    pub is_defined: bool,
}

impl Bounds {
    /// From one end to the other.
    pub fn new(low: impl Into<Ratio>, high: Option<impl Into<Ratio>>) -> Self {
        Self { low: Some(low.into()), high: high.map(Into::into), is_defined: true }
    }

    /// One number.
    pub fn exactly(value: Ratio) -> Self {
        Self::new(value.clone(), Some(value))
    }

    /// The one number in it.
    pub fn point(&self) -> Option<&Ratio> {
        self.low.as_ref().filter(|_| self.low == self.high)
    }

    /// Whether nothing in it is below a number.
    pub fn is_at_least(&self, least: &Ratio) -> bool {
        self.low.as_ref().is_some_and(|low| low >= least)
    }

    /// Whether nothing in it is above a number.
    pub fn is_at_most(&self, most: &Ratio) -> bool {
        self.high.as_ref().is_some_and(|high| high <= most)
    }

    /// Whether a condition with these bounds holds, if that is the same throughout.
    pub fn truth(&self) -> Option<bool> {
        let is_above = self.low.as_ref().is_some_and(|low| *low > Ratio::ZERO);
        let is_below = self.high.as_ref().is_some_and(|high| *high < Ratio::ZERO);
        (is_above || is_below || self.point().is_some()).then_some(is_above || is_below)
    }

    /// The sums of one number from each.
    #[must_use]
    pub fn plus(&self, other: &Self) -> Self {
        self.join(other, |a, b| both(a, b, |a, b| a + b), |a, b| both(a, b, |a, b| a + b))
    }

    /// The products of one number from each.
    #[must_use]
    pub fn times(&self, other: &Self) -> Self {
        let pairs = self.ends().into_iter().flat_map(|a| other.ends().map(|b| (a.clone(), b)));
        let products: Vec<_> = pairs.map(|(a, b)| a.times(&b)).collect();
        let finite = |end: Option<&End>| match end {
            Some(End::Finite(value)) => Some(value.clone()),
            _ => None,
        };
        let (low, high) = (finite(products.iter().min()), finite(products.iter().max()));
        Self { low, high, is_defined: self.is_defined && other.is_defined }
    }

    fn ends(&self) -> [End; 2] {
        [
            self.low.clone().map_or(End::Below, End::Finite),
            self.high.clone().map_or(End::Above, End::Finite),
        ]
    }

    fn negated(&self) -> Self {
        let negate = |end: &Option<Ratio>| end.as_ref().map(|it| -it);
        Self { low: negate(&self.high), high: negate(&self.low), ..*self }
    }

    fn inverted(&self) -> Self {
        let inverse = |end: &Option<Ratio>| match end {
            None => Some(Ratio::ZERO),
            Some(end) => (!end.is_zero()).then(|| Ratio::ONE / end),
        };
        if !self.is_at_least(&Ratio::ZERO) && !self.is_at_most(&Ratio::ZERO) {
            return Self::default();
        }
        let is_defined = self.is_defined && self.truth() == Some(true);
        Self { low: inverse(&self.high), high: inverse(&self.low), is_defined }
    }

    fn join(&self, other: &Self, low: Joiner, high: Joiner) -> Self {
        let (low, high) = (low(&self.low, &other.low), high(&self.high, &other.high));
        Self { low, high, is_defined: self.is_defined && other.is_defined }
    }

    fn or(&self, other: &Self) -> Self {
        self.join(
            other,
            |a, b| both(a, b, |a, b| a.min(b).clone()),
            |a, b| both(a, b, |a, b| a.max(b).clone()),
        )
    }

    fn greater(&self, other: &Self) -> Self {
        self.join(other, |a, b| a.max(b).clone(), |a, b| both(a, b, |a, b| a.max(b).clone()))
    }

    /// An end that is too long to work with is given up.
    fn metered(self) -> Self {
        let is_short = |end: &Ratio| bits(end) <= limits::FORMULA_BITS;
        Self { low: self.low.filter(is_short), high: self.high.filter(is_short), ..self }
    }

    fn of_truth(truth: Option<bool>, is_defined: bool) -> Self {
        let [low, high] = truth.map_or([false, true], |it| [it; 2]).map(u8::from);
        Self { is_defined, ..Self::new(low, Some(high)) }
    }

    fn unary(self, operator: &Operator) -> Self {
        let at = |end: &Option<Ratio>| operator.unary(end.clone()?).ok();
        match operator {
            Operator::Abs => self.greater(&self.negated()).greater(&Self::exactly(Ratio::ZERO)),
            Operator::Root => Self {
                low: at(&self.low).or(Some(Ratio::ZERO)),
                high: at(&self.high),
                is_defined: self.is_defined && self.is_at_least(&Ratio::ZERO),
            },
            _ => Self { low: at(&self.low), high: at(&self.high), ..self },
        }
    }

    fn binary(self, operator: &Operator, right: &Self) -> Self {
        let is_defined = self.is_defined && right.is_defined;
        if let (Some(left), Some(right)) = (self.point(), right.point()) {
            let value = operator.binary(left.clone(), right.clone());
            return value.map_or(Self::default(), |it| Self { is_defined, ..Self::exactly(it) });
        }
        let difference = || self.plus(&right.negated());
        match operator {
            Operator::Add => self.plus(right),
            Operator::Subtract => difference(),
            Operator::Multiply => self.times(right),
            Operator::Divide => self.times(&right.inverted()),
            Operator::Max => self.greater(right),
            Operator::Min => self.negated().greater(&right.negated()).negated(),
            Operator::Modulo => {
                let is_defined = is_defined && right.truth() == Some(true);
                Self { is_defined, ..right.or(&Self::exactly(Ratio::ZERO)) }
            }
            Operator::AtLeast => {
                let difference = difference();
                let holds = difference.is_at_least(&Ratio::ZERO).then_some(true);
                Self::of_truth(
                    holds.or(difference.high.filter(|it| *it < Ratio::ZERO).map(|_| false)),
                    is_defined,
                )
            }
            Operator::Equal => Self::of_truth(difference().truth().map(|it| !it), is_defined),
            _ => self.raised(right),
        }
    }

    /// With a base above 0, a power only rises or only falls in each operand, so its corners bound it.
    fn raised(&self, exponent: &Self) -> Self {
        let rising = exponent.is_at_least(&Ratio::ZERO);
        if !self.is_at_least(&Ratio::ZERO) {
            return Self::default();
        }
        let corner = |base: &Option<Ratio>, exponent: Option<Ratio>| {
            Operator::Power.binary(base.clone()?, exponent?).ok()
        };
        let least = exponent.low.as_ref().map(|it| it.floor().into());
        let most = exponent.high.as_ref().map(|it| it.ceil().into());
        let corners = [&self.low, &self.high]
            .map(|base| [corner(base, least.clone()), corner(base, most.clone())]);
        let is_whole = exponent.point().is_some_and(Ratio::is_int);
        let is_defined = self.is_defined && exponent.is_defined && is_whole && rising;
        if let Some(corners) = corners.iter().flatten().cloned().collect::<Option<Vec<_>>>() {
            let (low, high) = (corners.iter().min().cloned(), corners.iter().max().cloned());
            return Self { low, high, is_defined };
        }
        let [[lowest, _], [highest, _]] = corners;
        let low = lowest.filter(|_| rising && (is_whole || self.is_at_least(&Ratio::ONE)));
        let high = highest.filter(|_| rising && self.is_at_most(&Ratio::ONE));
        Self { low: low.or(Some(Ratio::ZERO)), high, is_defined }
    }
}

type Joiner = fn(&Option<Ratio>, &Option<Ratio>) -> Option<Ratio>;

fn both(a: &Option<Ratio>, b: &Option<Ratio>, join: fn(&Ratio, &Ratio) -> Ratio) -> Option<Ratio> {
    Some(join(a.as_ref()?, b.as_ref()?))
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    Below,
    Finite(Ratio),
    Above,
}

impl End {
    fn times(&self, other: &Self) -> Self {
        let zero = Self::Finite(Ratio::ZERO);
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => Self::Finite(a * b),
            _ if *self == zero || *other == zero => zero,
            _ if (*self > zero) == (*other > zero) => Self::Above,
            _ => Self::Below,
        }
    }
}

impl<V> Formula<V> {
    /// Bounds on every value that it has while each variable is within its own.
    pub fn bounds(&self, range: &impl Fn(&V) -> Bounds) -> Bounds {
        let (operator, operands) = match self {
            Self::Number(number) => return Bounds::exactly(number.clone()),
            Self::Variable(variable) => return range(variable),
            Self::Apply(operator, operands) => (operator, operands),
        };
        let first = operands[0].bounds(range);
        match operator {
            Operator::If => {
                let [then, otherwise] = [1, 2].map(|at| move || operands[at].bounds(range));
                let taken = match first.truth() {
                    Some(true) => then(),
                    Some(false) => otherwise(),
                    None => then().or(&otherwise()),
                };
                Bounds { is_defined: taken.is_defined && first.is_defined, ..taken }
            }
            Operator::Lookup(table) => {
                let keys: Vec<_> = operands.iter().map(|key| key.bounds(range)).collect();
                let admits = |(key, value): (&Bounds, &Ratio)| {
                    key.low.as_ref().is_none_or(|low| low <= value)
                        && key.high.as_ref().is_none_or(|high| value <= high)
                };
                let rows = table.range(Vec::from_iter(first.low.clone())..);
                let rows = rows.take_while(|(row, _)| admits((&first, &row[0])));
                let rows = rows.filter(|(row, _)| keys.iter().zip(*row).all(admits));
                let found =
                    rows.map(|(_, value)| Bounds::exactly(value.clone())).reduce(|a, b| a.or(&b));
                let is_defined = keys.iter().all(|key| key.is_defined && key.point().is_some());
                found.map_or(Bounds::default(), |found| Bounds { is_defined, ..found })
            }
            _ => operands[1..].iter().fold(first.unary(operator), |left, right| {
                left.binary(operator, &right.bounds(range)).metered()
            }),
        }
    }
}
