//! The corners of ceilings, prices, exhaustion, and one proof for many targets.

use multiagent_evidence::Clearance;
use multiagent_kernel::{Progress, Watch};

use super::*;

fn with_sums(model: &Model, mut proof: PriceProof, sums: &[&[(&str, i64)]]) -> PriceProof {
    let sum = |terms: &&[(&str, i64)]| {
        terms.iter().map(|&(name, weight)| (slot(model, name), weight.into())).collect()
    };
    proof.ceilings.weightings = sums.iter().map(sum).collect();
    proof
}

/// The rates that a weighting does not show to be dead.
fn live(model: &Model, sum: &[(&str, i64)]) -> Vec<String> {
    let (net, proof) = (model.net().unwrap(), with_sums(model, priced(model, &[]), &[sum]));
    let reach = proof.ceilings.check(net, &net.move_ids().collect::<Vec<_>>(), &budget());
    reach.unwrap().live.iter().map(|&id| model.rate(net[id].rate).name.clone()).collect()
}

#[test]
fn a_rate_may_not_take_a_slot_below_its_range() {
    let model = model("account player: 5 gold; rate fee: 2 gold -> nothing");
    let escapes = Flaw::LeavesRange(rate(&model, "fee"), slot(&model, "gold"));
    assert_flaw(prove(&model, ranged(&model, "gold", 2, 5)), escapes);
}

#[test]
fn a_rate_is_dead_just_if_it_needs_more_than_a_weighting_allows() {
    let coin = model("asset a, b; account player: a; rate flip: a -> b; rate cheat: a + b -> 9 a");
    assert_eq!(live(&coin, &[("a", 1), ("b", 1)]), ["flip"]);
    let quota = model("asset sold max 3; rate sell: nothing -> 5 gold + sold");
    assert_eq!(live(&quota, &[("gold", 1), ("sold", -5)]), ["sell"]);
}

#[test]
fn a_falling_price_is_least_at_the_highest_balance_with_no_bonus() {
    let model = model("asset sold max 3; rate sell: nothing -> 5 gold + sold when sold <= 1");
    let mut proof = priced(&model, &[("gold", 1), ("sold", -5)]);
    proof.prices.get_mut(&slot(&model, "sold")).unwrap().levels.insert(3.into(), 100.into());
    assert_bound(&model, Proof::Prices(proof), 10, true);
}

#[test]
fn a_weighting_of_the_clock_or_against_the_target_leaves_loops_open() {
    let model = model(&format!("turns 9; {STOCK}"));
    let worth = [("gold", 1), ("ore", 5)];
    for (second, no_loop) in [(("ore", 1), true), (("turns", 1), false), (("gold", -1), false)] {
        let proof = with_sums(&model, priced(&model, &worth), &[&worth, &[second]]);
        assert_bound(&model, Proof::Prices(proof), 15, no_loop);
    }
}

#[test]
fn exhaustion_meets_each_state_once_and_may_ignore_slots() {
    let coin = model("asset a, b; account player: a; rate flip: a -> b; rate flop: b -> a");
    assert_bound(&coin, counted(2), 0, true);
    let dusty = model(&format!("turns 9; {STOCK}; asset dust; rate sweep: nothing -> dust"));
    let ignored = ["turns", "dust"].map(|name| slot(&dusty, name)).into();
    assert_bound(&dusty, Proof::Exhaustion { states: 4, ignored, pruning: None }, 15, true);
}

#[test]
fn a_count_of_endless_states_ends_at_the_count_or_at_a_limit() {
    struct Impatient;
    impl Watch for Impatient {
        fn check(&self, progress: Progress) -> Result<(), Stop> {
            if progress.states > 0 { Err(Stop::Time) } else { Ok(()) }
        }
    }
    let count = |rules, states, budget: Budget| {
        let model = model(rules);
        counted(states).check(&model, slot(&model, "gold"), &BTreeSet::new(), &budget).err()
    };
    let (dig, small) = ("rate dig: nothing -> gold", Budget { memory: 10_000, ..budget() });
    assert_eq!(count(dig, 5, small.clone()), Some(Flaw::StateCount.into()));
    assert_eq!(count(dig, 5_000, small), Some(Stop::Memory.into()));
    assert_eq!(count(dig, 5_000, budget().with_digits(2)), Some(Stop::Digits.into()));
    assert_eq!(count(dig, 5_000, Budget::new(&Impatient)), Some(Stop::Time.into()));
    let spend = "account player: 30 gold; rate spend: gold -> nothing";
    assert_eq!(count(spend, 31, budget().with_digits(1)), None);
}

#[test]
fn a_clearance_rests_on_no_clock_and_no_weighting() {
    let model = model(&format!("turns 9; {STOCK}"));
    let worth = [("gold", 1), ("ore", 5)];
    let clear = |proof| Clearance::check(&model, proof, &budget());
    assert_eq!(clear(priced(&model, &worth)).unwrap().verdict(), Verdict::Bounded);
    assert_flaw(clear(priced(&model, &[("gold", 1), ("ore", 5), ("turns", 1)])), Flaw::LoopsLeft);
    assert_flaw(clear(with_sums(&model, priced(&model, &worth), &[&worth])), Flaw::LoopsLeft);
}

#[test]
fn a_clearance_covers_assets_with_a_plain_positive_price_or_a_ceiling() {
    let model = model("turns 9; asset air, key; asset cup max 1; rate breathe: nothing -> air");
    let mut proof = priced(&model, &[("gold", 1), ("air", 0), ("key", 1)]);
    proof.prices.get_mut(&slot(&model, "key")).unwrap().levels.insert(0.into(), 1.into());
    let turns = Range { floor: 0.into(), ceiling: Some(9.into()) };
    proof.ceilings.ranges.insert(slot(&model, "turns"), turns);
    let cleared = Clearance::check(&model, proof, &budget()).unwrap();
    assert_eq!(*cleared.slots(), ["gold", "cup"].map(|name| slot(&model, name)).into());
}

#[test]
fn a_clearance_that_holds_only_on_average_is_fair() {
    let model = model(TOSS);
    let cleared = Clearance::check(&model, priced(&model, &[("gold", 1)]), &budget()).unwrap();
    assert_eq!((cleared.verdict(), cleared.is_on_average()), (Verdict::Fair, true));
}
