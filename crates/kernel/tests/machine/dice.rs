//! The random numbers.

use multiagent_kernel::{Dice, Quantity};

/// From NumPy's `Philox(key=seed, counter=first - 1).random_raw(5)`.
#[test]
fn the_words_are_those_of_numpy() {
    let mut dice = Dice::new(7 << 64 | 2026, 1, 3 << 64 | 12);
    let expected = [
        8702164547967477144,
        17163594080689495371,
        6382174258795346354,
        8477654894330350706,
        4037184881516772639,
    ];
    assert_eq!(expected.map(|_| dice.word()), expected);
}

#[test]
fn one_word_gives_what_big_numbers_give() {
    let mut rng = fastrand::Rng::with_seed(1);
    for draw in 0..2_000 {
        let bound = rng.u64(1..) >> rng.u32(..64) | 1 << rng.u32(..64);
        let [mut fast, mut plain] = [(); 2].map(|()| Dice::new(5, Dice::NATURE, draw));
        assert_eq!(Quantity::from(fast.below_word(bound)), plain.below(&bound.into()));
        assert_eq!(fast.word(), plain.word());
    }
}

/// Without the rejection, multiples of 3 would come up half of the time at these bounds.
#[test]
fn a_bound_that_does_not_divide_the_words_favours_nothing() {
    for bound in [62, 126].map(|bits| Quantity::from(3u8) << bits) {
        let rolls = (0..3_000).map(|draw| Dice::new(9, Dice::NATURE, draw).below(&bound));
        let multiples = rolls.filter(|roll| roll % 3u8 == 0).count();
        assert!((900..1_100).contains(&multiples), "{multiples}");
    }
}
