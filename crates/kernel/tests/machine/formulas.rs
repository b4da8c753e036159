//! The value of a formula and its bounds, against slow arithmetic and against paper.

use fastrand::Rng;
use multiagent_kernel::{Operator::*, *};
use multiagent_testkit::{random_formula, value_of};

use crate::{scene::assert_covered, sketch::*};

fn fraction(above: i64, below: i64) -> Formula<usize> {
    Formula::Number(Ratio::from(above) / Ratio::from(below))
}

fn value(formula: &Formula<usize>) -> Result<Ratio, Undefined> {
    formula.value(&|_| q(0))
}

#[test]
fn each_operator_rounds_and_signs_as_the_specification_says() {
    let cases = [
        (Floor.of([fraction(-5, 2)]), (-3, 1)),
        (Ceil.of([fraction(-5, 2)]), (-2, 1)),
        (Round.of([fraction(5, 2)]), (3, 1)),
        (Round.of([fraction(-5, 2)]), (-3, 1)),
        (Root.of([fraction(35, 4)]), (2, 1)),
        (Modulo.of([fraction(-7, 1), fraction(3, 1)]), (2, 1)),
        (Modulo.of([fraction(7, 2), fraction(-2, 1)]), (-1, 2)),
        (Power.of([fraction(-2, 3), fraction(-3, 1)]), (-27, 8)),
        (Power.of([fraction(0, 1), fraction(0, 1)]), (1, 1)),
        (Power.of([fraction(-1, 1), fraction(i64::MAX, 1)]), (-1, 1)),
        (If.of([fraction(0, 1), Root.of([fraction(-1, 1)]), fraction(4, 1)]), (4, 1)),
    ];
    for (formula, (above, below)) in cases {
        assert_eq!(value(&formula), value(&fraction(above, below)), "{formula:?}");
    }
    let undefined = [
        (Divide.of([fraction(1, 1), fraction(0, 1)]), Undefined::DivisionByZero),
        (Power.of([fraction(0, 1), fraction(-1, 1)]), Undefined::DivisionByZero),
        (Power.of([fraction(4, 1), fraction(1, 2)]), Undefined::FractionalPower),
        (Power.of([fraction(2, 1), fraction(i64::MAX, 1)]), Undefined::TooLarge),
        (Root.of([fraction(-1, 2)]), Undefined::NegativeRoot),
        (Lookup(Default::default()).of([fraction(1, 1)]), Undefined::NoRow),
    ];
    for (formula, why) in undefined {
        assert_eq!(value(&formula), Err(why), "{formula:?}");
    }
}

#[test]
fn a_formula_has_the_value_of_slow_arithmetic_and_it_is_within_its_bounds() {
    let (mut finite, mut undefined) = (0, 0);
    for seed in 0..20_000 {
        let rng = &mut Rng::with_seed(seed);
        let formula = random_formula(rng, &[0usize, 1], 1 + seed as u32 % 3);
        let stretches = [(); 2].map(|()| {
            let low = rng.u64(0..=4);
            Stretch { low: q(low), high: (rng.u8(0..4) > 0).then(|| q(low + rng.u64(0..=3))) }
        });
        let bounds = formula.bounds(&|&at| stretches[at].bounds());
        finite += usize::from(bounds.low < bounds.high && bounds.low.is_some());
        for _ in 0..6 {
            let at = stretches.each_ref().map(|Stretch { low, high }| {
                let wanted = low + rng.choice([0u8, 0, 1, 2, 3, 50]).unwrap();
                high.iter().fold(wanted, |wanted, high| wanted.min(high.clone()))
            });
            let expected = value_of(&formula, &|&it| at[it].clone().into());
            assert_eq!(
                formula.value(&|&it| at[it].clone()).ok(),
                expected,
                "{formula:?} at {at:?}"
            );
            let is_within = |value: &Ratio| {
                bounds.low.as_ref().is_none_or(|low| low <= value)
                    && bounds.high.as_ref().is_none_or(|high| value <= high)
            };
            let holds = expected.as_ref().map_or(!bounds.is_defined, is_within);
            assert!(holds, "{formula:?} is {expected:?} at {at:?}, against {bounds:?}");
            let exact = formula.bounds(&|&it| Bounds::exactly(at[it].clone().into()));
            assert!(
                expected.is_none() || exact.point() == expected.as_ref(),
                "{formula:?} at {at:?}"
            );
            undefined += usize::from(expected.is_none());
        }
    }
    assert_covered("finite bounds", finite);
    assert_covered("no value", undefined);
}

#[test]
fn the_bounds_of_a_power_hold_where_its_exponent_has_no_end() {
    let ends = |low, high: Option<i64>| Bounds::new(low, high);
    let ranges =
        [ends(0, None), ends(2, None), ends(-2, None), ends(0, Some(1)), ends(-3, Some(2))];
    for (below, base, exponent) in [1, 3].into_iter().flat_map(|below| {
        let ranges = &ranges;
        ranges.iter().flat_map(move |base| ranges.iter().map(move |it| (below, base, it)))
    }) {
        let formula =
            Power.of([Divide.of([Formula::Variable(0), fraction(below, 1)]), Formula::Variable(1)]);
        let bounds = formula.bounds(&|&at| [base, exponent][at].clone());
        let is_in = |range: &Bounds, value: &Ratio| {
            range.low.iter().all(|low| low <= value) && range.high.iter().all(|high| value <= high)
        };
        for at in (-3..8).flat_map(|x| (-3..8).map(move |y| [x, y])) {
            let value = value_of(&formula, &|&it| at[it].into());
            if is_in(base, &at[0].into()) && is_in(exponent, &at[1].into()) {
                assert!(
                    value.map_or(!bounds.is_defined, |it| is_in(&bounds, &it)),
                    "{at:?}: {bounds:?}"
                );
            }
        }
    }
}

#[test]
fn an_end_that_is_too_long_to_work_with_is_given_up() {
    let huge = Power.of([Formula::Variable(0), fraction(60_000, 1)]);
    let bounds = Multiply.of(vec![huge; 100]).bounds(&|_| Bounds::new(0, Some(2)));
    assert_eq!((bounds.low, bounds.high), (Some(Ratio::ZERO), None));
}

#[test]
fn a_range_may_divide_by_an_earlier_number() {
    let [zero, two] = [0, 2].map(Formula::number);
    let share = Divide.of([two.clone(), Formula::Variable(Variable::Chosen(0))]);
    let rate = Rate { choose: vec![[zero.clone(), two], [zero, share]], ..swap(&[], &[(GOLD, 1)]) };
    let economy = open(blueprint(&[], vec![rate]));
    let chosen: Vec<_> = economy.applicable_exchanges().map(|it| it.chosen).collect();
    assert_eq!(chosen, [[1, 0], [1, 1], [1, 2], [2, 0], [2, 1]].map(|it| it.map(q)));
}
