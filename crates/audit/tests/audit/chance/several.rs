//! Rates with several draws, against the same rates multiplied out, and draws of many outcomes.

use multiagent_evidence::{Document, Verdict};
use multiagent_kernel::{Quantity, Step};
use multiagent_model::Model;
use multiagent_testkit::{Shape, multiplied_out, random_document, with_several_draws};

use super::{
    model, run,
    worked::{assert_fair_on_average, average, ratio},
};

/// How many models get each verdict that is compared, and how many only the product decides.
#[derive(Debug, Default)]
struct Tally {
    unbounded: u64,
    fair: u64,
    bounded: u64,
    undecided: u64,
}

impl Tally {
    fn compare(&mut self, document: Document, seed: u64) {
        let product = Model::new(multiplied_out(&document)).unwrap();
        let apart = Model::new(document).unwrap();
        let [expected, found] = [&product, &apart].map(|model| run(model).findings);
        // Each bound holds for the other's luckiest plan, so two that are reached are equal.
        for (proved, played) in [(&expected, &found), (&found, &expected)] {
            assert!(proved.bound().is_none_or(|bound| *bound >= played.best().gain), "seed {seed}");
        }
        match (expected.verdict(), found.verdict()) {
            (Verdict::Unknown, _) => {}
            (Verdict::Unbounded, Verdict::Unbounded) => self.unbounded += 1,
            (Verdict::Bounded, Verdict::Bounded) => self.bounded += 1,
            (Verdict::Fair, Verdict::Fair | Verdict::Bounded) => self.fair += 1,
            (_, Verdict::Unknown) | (Verdict::Bounded, Verdict::Fair) => {
                println!("seed {seed}: {:?} for {:?}", found.verdict(), expected.verdict());
                self.undecided += 1;
            }
            verdicts => panic!("seed {seed}: {verdicts:?}"),
        }
    }
}

#[test]
fn draws_that_are_kept_apart_get_the_verdict_of_their_product() {
    let mut tally = Tally::default();
    for seed in 0..std::env::var("MODELS").map_or(120, |count| count.parse().unwrap()) {
        let shape = if seed % 2 == 0 { Shape::small() } else { Shape::shop() };
        tally.compare(with_several_draws(random_document(seed, &shape), seed), seed);
    }
    println!("{tally:?}");
    let Tally { unbounded, fair, bounded, undecided } = tally;
    assert!(unbounded > 5 && fair > 5 && bounded > 5);
    assert!(undecided * 50 <= unbounded + fair + bounded);
}

/// A crate of some draws, each of one of so many items. Item `i` sells for `i` gold.
fn crates(draws: usize, items: u32, price: &str, more: &str) -> Model {
    let draws = vec![format!("one of {{ 1 for i in 1..{items}: item(i) }}"); draws].join(" + ");
    model(&format!(
        "asset item(i) for i in 1..{items}; rate crate: {price} -> {draws};
         rate sell(i) for i in 1..{items}: item(i) -> i gold; {more}"
    ))
}

#[test]
fn twenty_draws_count_by_their_exact_averages() {
    // Each draw is worth 5.5.
    let priced = |price| crates(20, 10, price, "account player: 200 gold");
    assert_eq!(average(&priced("109 gold"), "crate"), ratio(1, 1));
    assert_eq!(run(&priced("109 gold")).findings.loops()[0].gain, 1.into());
    assert_fair_on_average(&priced("110 gold"));
    assert_fair_on_average(&priced("199 gold"));
    assert_eq!(run(&priced("200 gold")).findings.bound(), Some(&0.into()));
}

#[test]
fn the_bound_of_seven_draws_is_their_best_case_and_is_played() {
    let model = crates(7, 10, "key", "asset key; account player: 2 key");
    let findings = run(&model).findings;
    assert_eq!((findings.bound(), &findings.best().gain), (Some(&140.into()), &140.into()));
}

#[test]
fn seven_draws_need_room_for_all_of_their_prizes_together() {
    let draws = ["one of { 1 for i in 1..10: i gem }"; 7].join(" + ");
    let bound = |cap: u32| {
        let model = model(&format!(
            "asset key; asset gem max {cap}; account player: key;
             rate crate: key -> {draws}; rate sell: gem -> gold"
        ));
        run(&model).findings.bound().cloned()
    };
    assert_eq!([bound(69), bound(70)], [Some(0.into()), Some(70.into())]);
}

#[test]
fn a_box_of_many_prizes_is_a_loop_with_a_short_lucky_pass() {
    let model = crates(1, 100, "50 gold", "account player: 50 gold");
    let audit = run(&model);
    assert_eq!(audit.findings.verdict(), Verdict::Unbounded);
    assert!(Step::firings(&audit.findings.loops()[0].pass.steps) <= Quantity::from(4u8));
}

#[test]
fn seeds_that_a_wide_draw_gives_back_are_gathered_first() {
    // Half of the harvests give two seeds back, and the others an item that is worth 10.5.
    let model = model(
        "asset seed; asset item(i) for i in 1..20; account player: 100 gold + seed;
         rate grow: seed + 5 gold -> one of { 20: 2 seed, 1 for i in 1..20: item(i) };
         rate sell(i) for i in 1..20: item(i) -> i gold",
    );
    let gain = average(&model, "grow");
    assert!(ratio(0, 1) < gain && gain <= ratio(1, 4), "{gain}");
}
