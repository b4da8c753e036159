//! Formulas as polynomials, so that what cancels is seen to cancel.
//!
//! The unknowns are *atoms*, each with its bounds: a balance, a chosen number, the error of a
//! rounding, or a part of the formula that is no polynomial. Equal parts share an atom. For any real
//! firing, some values of the atoms within their bounds make each polynomial equal to its formula.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::{Add, Mul, Sub},
};

use dashu_base::Gcd;
use multiagent_kernel::{Bounds, Formula, Operator, Quantity, Ratio, Reading, Region};

/// The most terms that a product is multiplied out to.
const TERMS: usize = 512;
/// The highest power that is multiplied out.
const DEGREE: usize = 4;

/// The position of an unknown.
pub(crate) type Atom = usize;

/// The coefficient of each product of atoms, which are in order. None is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(pub BTreeMap<Vec<Atom>, Ratio>);

impl Polynomial {
    pub(crate) fn constant(value: impl Into<Ratio>) -> Self {
        [(Vec::new(), value.into())].into_iter().collect()
    }

    pub(crate) fn atom(atom: Atom) -> Self {
        Self(BTreeMap::from([(vec![atom], Ratio::ONE)]))
    }

    /// Its value, if it has no atom.
    pub(crate) fn value(&self) -> Option<Ratio> {
        self.atoms().is_empty().then(|| self.0.values().next().cloned().unwrap_or_default())
    }

    pub(crate) fn atoms(&self) -> BTreeSet<Atom> {
        self.0.keys().flatten().copied().collect()
    }

    pub(crate) fn scaled(&self, factor: &Ratio) -> Self {
        self.0.iter().map(|(atoms, each)| (atoms.clone(), each * factor)).collect()
    }

    /// The same, with a polynomial in place of each atom.
    pub(crate) fn with(&self, each: impl Fn(Atom) -> Self) -> Self {
        let term = |(atoms, factor): (&Vec<Atom>, &Ratio)| {
            atoms
                .iter()
                .fold(Self::constant(factor.clone()), |product, &atom| &product * &each(atom))
                .0
        };
        self.0.iter().flat_map(term).collect()
    }

    /// If so, it is never negative while no atom is.
    pub(crate) fn has_no_negative_term(&self) -> bool {
        self.0.values().all(|each| *each > Ratio::ZERO)
    }
}

impl FromIterator<(Vec<Atom>, Ratio)> for Polynomial {
    fn from_iter<I: IntoIterator<Item = (Vec<Atom>, Ratio)>>(terms: I) -> Self {
        let mut sum = BTreeMap::<_, Ratio>::new();
        for (mut atoms, each) in terms {
            atoms.sort_unstable();
            *sum.entry(atoms).or_default() += each;
        }
        sum.retain(|_, each| !each.is_zero());
        Self(sum)
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: Self) -> Polynomial {
        self.0.clone().into_iter().chain(other.0.clone()).collect()
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: Self) -> Polynomial {
        self.0.clone().into_iter().chain(other.scaled(&Ratio::NEG_ONE).0).collect()
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        let pairs = self.0.iter().flat_map(|left| other.0.iter().map(move |right| (left, right)));
        pairs.map(|(left, right)| ([&left.0[..], right.0].concat(), left.1 * right.1)).collect()
    }
}

/// A quotient of polynomials. The one below is above 0 wherever the formula has a value.
#[derive(Clone, Debug)]
pub(crate) struct Quotient {
    pub(crate) above: Polynomial,
    pub(crate) below: Polynomial,
}

impl From<Polynomial> for Quotient {
    fn from(above: Polynomial) -> Self {
        Self { above, below: Polynomial::constant(1) }
    }
}

impl Quotient {
    fn plus(&self, other: &Self) -> Self {
        if self.below == other.below {
            return Self { above: &self.above + &other.above, below: self.below.clone() };
        }
        let above = &(&self.above * &other.below) + &(&other.above * &self.below);
        Self { above, below: &self.below * &other.below }
    }

    fn times(&self, other: &Self) -> Self {
        Self { above: &self.above * &other.above, below: &self.below * &other.below }
    }

    fn size(&self) -> usize {
        self.above.0.len().max(self.below.0.len())
    }
}

/// How far formulas are multiplied out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// No bounded atom is multiplied by itself, so a polynomial has its extremes at corners.
    Corners,
    /// Every product.
    Products,
    /// Every product and every quotient.
    Quotients,
}

/// Turns the formulas of one firing into polynomials over the same atoms.
pub(crate) struct Expansion<'a> {
    region: &'a Region,
    depth: Depth,
    /// The bounds of each atom.
    pub(crate) atoms: Vec<Bounds>,
    known: BTreeMap<Formula<Reading>, Quotient>,
    /// Whether anything was taken as an atom besides what is read.
    pub(crate) is_rough: bool,
}

impl<'a> Expansion<'a> {
    pub(crate) fn new(region: &'a Region, depth: Depth) -> Self {
        Self { region, depth, atoms: Vec::new(), known: BTreeMap::new(), is_rough: false }
    }

    /// Takes it as known that a balance is at least what a chosen number is.
    pub(crate) fn assume_holds(&mut self, balance: Reading, chosen: Reading) {
        let spare = self.new_atom(Bounds::new(0, None::<Ratio>));
        let held = self.quotient(&Formula::Variable(chosen)).plus(&spare.into());
        self.known.entry(Formula::Variable(balance)).or_insert(held);
    }

    pub(crate) fn bounds(&self, formula: &Formula<Reading>) -> Bounds {
        formula.bounds(&|reading| {
            self.region.get(reading).map_or(Bounds::new(0, None::<Ratio>), |it| it.bounds())
        })
    }

    fn new_atom(&mut self, bounds: Bounds) -> Polynomial {
        self.atoms.push(bounds);
        Polynomial::atom(self.atoms.len() - 1)
    }

    /// A formula as one atom of its own.
    pub(crate) fn whole(&mut self, formula: &Formula<Reading>) -> Polynomial {
        let bounds = self.bounds(formula);
        self.is_rough |= !matches!(formula, Formula::Variable(_));
        bounds.point().cloned().map_or_else(|| self.new_atom(bounds.clone()), Polynomial::constant)
    }

    /// The polynomial of a formula, unless quotients are multiplied out.
    pub(crate) fn polynomial(&mut self, formula: &Formula<Reading>) -> Polynomial {
        debug_assert!(self.depth != Depth::Quotients);
        self.quotient(formula).above
    }

    pub(crate) fn quotient(&mut self, formula: &Formula<Reading>) -> Quotient {
        if let Some(known) = self.known.get(formula) {
            return known.clone();
        }
        let expanded = match formula {
            Formula::Apply(operator, operands) if self.bounds(formula).point().is_none() => {
                self.apply(operator, operands).filter(|it| it.size() <= TERMS)
            }
            _ => None,
        };
        let expanded = expanded.unwrap_or_else(|| self.whole(formula).into());
        self.known.insert(formula.clone(), expanded.clone());
        expanded
    }

    fn apply(&mut self, operator: &Operator, operands: &[Formula<Reading>]) -> Option<Quotient> {
        let number = |value: Ratio| Quotient::from(Polynomial::constant(value));
        match operator {
            Operator::Add => operands.iter().try_fold(number(Ratio::ZERO), |sum, it| {
                Some(sum.plus(&self.quotient(it))).filter(|sum| sum.size() <= TERMS)
            }),
            Operator::Subtract => {
                let taken = self.quotient(&operands[1]).times(&number(Ratio::NEG_ONE));
                Some(self.quotient(&operands[0]).plus(&taken))
            }
            Operator::Multiply => self.product(operands.iter()),
            Operator::Power => {
                let times = self.bounds(&operands[1]).point().filter(|it| it.is_int())?.floor();
                let times = usize::try_from(times).ok().filter(|times| *times <= DEGREE)?;
                self.product(std::iter::repeat_n(&operands[0], times))
            }
            Operator::Divide => {
                let (dividend, bounds) = (self.quotient(&operands[0]), self.bounds(&operands[1]));
                if let Some(divisor) = bounds.point() {
                    return (!divisor.is_zero())
                        .then(|| dividend.times(&number(Ratio::ONE / divisor)));
                }
                let Quotient { above, below } =
                    (self.depth == Depth::Quotients).then(|| self.quotient(&operands[1]))?;
                let is_positive =
                    bounds.is_at_least(&Ratio::ZERO) || self.is_never_negative(&above);
                is_positive.then(|| dividend.times(&Quotient { above: below, below: above }))
            }
            Operator::Floor | Operator::Ceil | Operator::Round => {
                // A number that is 0 or 1 has bounds that say more, since they keep its sign.
                let whole = self.bounds(&operator.clone().of([operands[0].clone()]));
                let is_a_bit = whole.is_at_least(&Ratio::ZERO) && whole.is_at_most(&Ratio::ONE);
                (!is_a_bit).then(|| self.rounded(operator, &operands[0]))
            }
            Operator::If => Some(
                self.quotient(&operands[if self.bounds(&operands[0]).truth()? { 1 } else { 2 }]),
            ),
            Operator::Abs => self
                .bounds(&operands[0])
                .is_at_least(&Ratio::ZERO)
                .then(|| self.quotient(&operands[0])),
            Operator::Min | Operator::Max => {
                let all: Vec<_> = operands.iter().map(|it| self.bounds(it)).collect();
                let is_below = |low: &Bounds, high: &Bounds| {
                    high.low.as_ref().is_some_and(|it| low.is_at_most(it))
                };
                let beats = |one, other| {
                    if *operator == Operator::Min {
                        is_below(one, other)
                    } else {
                        is_below(other, one)
                    }
                };
                let wins = |&at: &usize| {
                    (0..all.len()).all(|other| other == at || beats(&all[at], &all[other]))
                };
                (0..all.len().min(DEGREE)).find(wins).map(|at| self.quotient(&operands[at]))
            }
            _ => None,
        }
    }

    fn product<'f>(
        &mut self,
        factors: impl Iterator<Item = &'f Formula<Reading>>,
    ) -> Option<Quotient> {
        let mut product = Quotient::from(Polynomial::constant(1));
        for formula in factors {
            let mut factor = self.quotient(formula);
            let is_bounded = |atom: &Atom| self.atoms[*atom].high.is_some();
            if self.depth == Depth::Corners
                && (&factor.above.atoms() & &product.above.atoms()).iter().any(is_bounded)
            {
                factor = self.whole(formula).into();
                self.is_rough = true;
            }
            product = (product.size() * factor.size() <= TERMS).then(|| product.times(&factor))?;
        }
        Some(product)
    }

    /// A rounded number is the number and an error. The coarser the grid that the number lies on, the
    /// smaller the error can be.
    fn rounded(&mut self, rounding: &Operator, inner: &Formula<Reading>) -> Quotient {
        let step = grid(inner).map_or(Ratio::ZERO, |grid| Ratio::ONE / Ratio::from(grid));
        if step.is_one() {
            return self.quotient(inner);
        }
        let half = Ratio::ONE / Ratio::from(2);
        let below_half =
            if step.is_zero() { half.clone() } else { ((&half / &step).ceil() - 1u8) * &step };
        let up_to_half = if step.is_zero() { half } else { (half / &step).floor() * &step };
        let (sign, least, most) = match rounding {
            Operator::Floor => (Ratio::NEG_ONE, Ratio::ZERO, Ratio::ONE - step),
            Operator::Ceil => (Ratio::ONE, Ratio::ZERO, Ratio::ONE - step),
            _ if self.bounds(inner).is_at_least(&Ratio::ZERO) => {
                (Ratio::ONE, -below_half, up_to_half)
            }
            _ => (Ratio::ONE, -&up_to_half, up_to_half),
        };
        self.is_rough = true;
        let error = self.new_atom(Bounds::new(least, Some(most))).scaled(&sign);
        self.quotient(inner).plus(&error.into())
    }

    /// The same over atoms that each start at 0, unless one has no least.
    pub(crate) fn shifted(&self, polynomial: &Polynomial) -> Option<Polynomial> {
        let least = |atom: Atom| self.atoms[atom].low.clone();
        polynomial.atoms().into_iter().all(|atom| least(atom).is_some()).then(|| {
            polynomial.with(|atom| {
                &Polynomial::atom(atom) + &Polynomial::constant(least(atom).unwrap_or_default())
            })
        })
    }

    /// Whether it can be shown that a polynomial is at least 0 while each atom is within its bounds.
    ///
    /// It has no negative term once each atom starts at 0. An atom `a` that ends at `h` may first be
    /// written as `h * t / (1 + t)`, for a `t` with no end, and the denominators cleared.
    pub(crate) fn is_never_negative(&self, polynomial: &Polynomial) -> bool {
        let Some(mut shifted) = self.shifted(polynomial) else { return false };
        for atom in shifted.atoms().into_iter().rev() {
            let Bounds { low: Some(low), high: Some(high), .. } = &self.atoms[atom] else {
                continue;
            };
            if shifted.has_no_negative_term() || shifted.0.len() > 8 * TERMS {
                break;
            }
            let power = |atoms: &[Atom]| atoms.iter().filter(|it| **it == atom).count();
            let degree = shifted.0.keys().map(|atoms| power(atoms)).max().unwrap_or_default();
            let cleared = &Polynomial::constant(1) + &Polynomial::atom(atom);
            let term = |(atoms, each): (&Vec<Atom>, &Ratio)| {
                let each = (0..power(atoms)).fold(each.clone(), |each, _| each * (high - low));
                let term = Polynomial::from_iter([(atoms.clone(), each)]);
                (power(atoms)..degree).fold(term, |term, _| &term * &cleared).0
            };
            shifted = shifted.0.iter().flat_map(term).collect();
        }
        shifted.has_no_negative_term()
    }

    /// The same of a formula, wherever it has a value.
    pub(crate) fn is_at_least_zero(&mut self, formula: &Formula<Reading>) -> bool {
        self.bounds(formula).is_at_least(&Ratio::ZERO) || {
            let quotient = self.quotient(formula);
            self.is_never_negative(&quotient.above)
        }
    }
}

/// A number that any value of a formula is whole when multiplied by, if one is plain to see.
pub(crate) fn grid(formula: &Formula<Reading>) -> Option<Quantity> {
    let common = |one: Quantity, other: Quantity| &one / (&one).gcd(&other) * other;
    let (operator, operands) = match formula {
        Formula::Number(number) => return Some(number.denominator().clone()),
        Formula::Variable(_) => return Some(Quantity::ONE),
        Formula::Apply(operator, operands) => (operator, &operands[..]),
    };
    let of_any = |operands: &[_]| {
        operands.iter().try_fold(Quantity::ONE, |all, it| Some(common(all, grid(it)?)))
    };
    match (operator, operands) {
        (Operator::Floor | Operator::Ceil | Operator::Round | Operator::Root, _) => {
            Some(Quantity::ONE)
        }
        (Operator::AtLeast | Operator::Equal, _) => Some(Quantity::ONE),
        (Operator::Lookup(table), _) => {
            Some(table.values().map(|it| it.denominator().clone()).fold(Quantity::ONE, common))
        }
        (Operator::If, [_, branches @ ..]) => of_any(branches),
        (Operator::Multiply, _) => {
            let (numbers, others): (Vec<_>, Vec<_>) =
                operands.iter().partition(|it| matches!(it, Formula::Number(_)));
            let factor = numbers
                .into_iter()
                .try_fold(Ratio::ONE, |all, it| Some(all * it.value(&|_| Quantity::ZERO).ok()?))?;
            let grid: Quantity = others.into_iter().map(grid).product::<Option<_>>()?;
            Some((factor / Ratio::from(grid)).denominator().clone())
        }
        (Operator::Divide, [dividend, Formula::Number(divisor)]) if !divisor.is_zero() => {
            Some((Ratio::ONE / (divisor * grid(dividend)?)).denominator().clone())
        }
        (Operator::Power, [base, Formula::Variable(_)]) => grid(base).filter(Quantity::is_one),
        (Operator::Power, [base, Formula::Number(times)]) if *times >= Ratio::ZERO => {
            grid(base).filter(Quantity::is_one)
        }
        (Operator::Divide | Operator::Power, _) => None,
        _ => of_any(operands),
    }
}
