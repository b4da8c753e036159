//! Witnesses made by hand: each flaw, and each condition of each certificate.

mod bounds;
mod files;
mod findings;
mod strategies;

use std::collections::BTreeSet;

use multiagent_claims::{Evidence, VerifyError};
use multiagent_evidence::{
    Ceilings, Certificate, Ending, Findings, Flaw, Lasso, Loop, Objective, Price, PriceProof,
    Proof, Proved, Pruning, Range, Rejection, Review, SearchFindings, Verdict, Withheld,
    document::Assumption,
};
use multiagent_formats::{File, Options, read};
use multiagent_kernel::{
    Budget, Exchange, Integer, RateId, Refusal, SlotId, Step, Stop, Unwatched,
};
use multiagent_model::Model;
use serde_json::{Value, json};

/// Each pass gains 2.
const TRADE: &str =
    "asset ore; account player: 10 gold; rate buy: 10 gold -> ore; rate sell: ore -> 12 gold";
/// Three ores can be sold, at 5 each.
const STOCK: &str = "asset ore; account player: 3 ore; rate sell: ore -> 5 gold";
/// A fair game.
const TOSS: &str = "account player: 5 gold; rate toss: gold -> one of { 1: 2 gold, 1: nothing }";

fn model(rules: &str) -> Model {
    let bytes = format!("currency gold\n{}\n", rules.replace("; ", "\n")).into_bytes();
    read(&[File { name: "test.econ".into(), bytes }], &Options::default()).unwrap().model
}

fn budget() -> Budget<'static> {
    Budget::new(&Unwatched)
}

fn slot(model: &Model, name: &str) -> SlotId {
    model.slot_named(name).or_else(|| model.slot_named(&format!("player.{name}"))).unwrap()
}

fn rate(model: &Model, name: &str) -> RateId {
    model.names().rate(name).unwrap()
}

/// `toss/0` is the first outcome of `toss`.
fn plan(model: &Model, names: &str) -> Vec<Step> {
    let step = |word: &str| {
        let (name, outcome) = word.split_once('/').unwrap_or((word, ""));
        let outcome = outcome.parse().ok();
        Exchange {
            rate: rate(model, name),
            accounts: vec![],
            units: 1u8.into(),
            outcome,
            chosen: Vec::new(),
        }
    };
    names.split_whitespace().map(step).map(Step::Exchange).collect()
}

fn lasso(model: &Model, names: &str) -> Lasso {
    Lasso { setup: vec![], steps: plan(model, names), strategy: None }
}

fn findings(model: &Model) -> Findings<'_> {
    Findings::new(model, Review::Reviewed, slot(model, "gold")).unwrap()
}

fn play(model: &Model, names: &str) -> Result<Loop, Rejection> {
    findings(model).add_loop(lasso(model, names), &budget()).cloned()
}

fn priced(model: &Model, prices: &[(&str, i64)]) -> PriceProof {
    let price = |each: i64| Price { each: each.into(), ..Price::default() };
    let prices = prices.iter().map(|&(name, each)| (slot(model, name), price(each))).collect();
    PriceProof { ceilings: Ceilings::default(), prices }
}

fn ranged(model: &Model, name: &str, floor: i64, ceiling: i64) -> Proof {
    let mut proof = priced(model, &[]);
    let range = Range { floor: floor.into(), ceiling: Some(ceiling.into()) };
    proof.ceilings.ranges.insert(slot(model, name), range);
    Proof::Prices(proof)
}

fn weighted(model: &Model, weights: &[(&str, i64)]) -> Proof {
    let mut proof = priced(model, &[]);
    let sum = weights.iter().map(|&(name, weight)| (slot(model, name), weight.into()));
    proof.ceilings.weightings.push(sum.collect());
    Proof::Prices(proof)
}

fn prices(model: &Model, prices: &[(&str, i64)]) -> Proof {
    Proof::Prices(priced(model, prices))
}

fn counted(states: u64) -> Proof {
    Proof::Exhaustion { states, ignored: BTreeSet::new(), pruning: None }
}

fn prove(model: &Model, proof: Proof) -> Result<Proved, Rejection> {
    proof.check(model, slot(model, "gold"), &BTreeSet::new(), &budget())
}

#[track_caller]
fn assert_bound(model: &Model, proof: Proof, bound: i64, no_loop: bool) {
    let proved = prove(model, proof).unwrap();
    assert_eq!((proved.bound, proved.no_loop), (Some(bound.into()), no_loop));
}

#[track_caller]
fn assert_flaw<T>(result: Result<T, Rejection>, flaw: Flaw) {
    assert_eq!(result.err(), Some(flaw.into()));
}

#[test]
fn a_cycle_restores_everything_and_reads_the_target_only_from_below() {
    for rules in [TRADE.to_owned(), format!("{TRADE} when gold >= 0 and ore == 1")] {
        let found = play(&model(&rules), "buy sell").unwrap();
        assert_eq!((found.certificate, found.pass.gain), (Some(Certificate::Cycle), 2.into()));
    }
}

#[test]
fn a_surplus_leaves_over_only_what_can_never_be_in_the_way() {
    let dusty = |dust: &str, when: &str| model(&format!("{dust}; {TRADE} + dust {when}"));
    let found = play(&dusty("asset dust", "when dust >= 0"), "buy sell").unwrap();
    assert_eq!(found.certificate, Some(Certificate::Surplus));
    for model in [
        dusty("asset dust max 9", ""),
        dusty("asset dust", "when dust <= 9"),
        dusty("asset dust", "when dust == 0"),
    ] {
        assert_flaw(play(&model, "buy sell"), Flaw::NoLoop(Withheld::NotRestored));
    }
}

#[test]
fn each_broken_condition_withholds_the_certificate_under_its_own_name() {
    let trade = model(TRADE);
    let (mut capped, mut open) = (trade.document().clone(), trade.document().clone());
    capped.assets[0].max = Some(multiagent_evidence::Digits(99u8.into()));
    open.assumptions.push(Assumption {
        id: "a".into(),
        text: "Ore is ore.".into(),
        resolved: false,
    });
    for (model, review, reason) in [
        (model(&format!("turns 99; {TRADE}")), Review::Reviewed, Withheld::TurnsCapped),
        (model(&format!("{TRADE} when gold <= 99")), Review::Reviewed, Withheld::TargetGuarded),
        (model(&format!("{TRADE} when gold == 0")), Review::Reviewed, Withheld::TargetGuarded),
        (Model::new(capped).unwrap(), Review::Reviewed, Withheld::TargetCapped),
        (Model::new(open).unwrap(), Review::Reviewed, Withheld::OpenAssumptions),
        (trade, Review::Unreviewed, Withheld::Unreviewed),
    ] {
        let (target, lasso) = (slot(&model, "gold"), lasso(&model, "buy sell"));
        let found = Loop::check(&model, review, target, lasso, &budget()).unwrap();
        assert_eq!((found.certificate, found.withheld), (None, [reason].into()));
    }
}

#[test]
fn steps_that_gain_nothing_use_something_up_or_are_intended_are_no_loop() {
    let shop = format!("{}; account shop: 9 ore", TRADE.replace("gold ->", "gold + shop.ore ->"));
    for (rules, reason) in [
        (TRADE.replace("12", "10"), Withheld::NoGain),
        (shop, Withheld::NotRestored),
        (TRADE.replace("rate sell", "intended rate sell"), Withheld::Intended),
    ] {
        assert_flaw(play(&model(&rules), "buy sell"), Flaw::NoLoop(reason));
    }
}

#[test]
fn a_step_that_the_kernel_refuses_is_a_flaw() {
    let model = model(TRADE);
    assert!(matches!(play(&model, "sell buy"), Err(Rejection::Flawed(Flaw::Refused(_)))));
    let nest = |steps, _| vec![Step::Repeat { times: 2u8.into(), steps }];
    let deep = (0..60).fold(plan(&model, "buy sell"), nest);
    assert_flaw(findings(&model).add_plan(deep, &budget()), Flaw::Refused(Refusal::TooDeep));
}

#[test]
fn a_range_must_hold_at_the_start_and_after_every_rate() {
    let model = model("account player: 2 gold; rate beg: nothing -> 3 gold when gold <= 7");
    let gold = slot(&model, "gold");
    assert_bound(&model, ranged(&model, "gold", 2, 10), 8, false);
    for (floor, ceiling) in [(3, 10), (-1, 10), (0, 1)] {
        assert_flaw(
            prove(&model, ranged(&model, "gold", floor, ceiling)),
            Flaw::OpensOutside(gold),
        );
    }
    let escapes = Flaw::LeavesRange(rate(&model, "beg"), gold);
    assert_flaw(prove(&model, ranged(&model, "gold", 2, 9)), escapes);
}

#[test]
fn a_weighting_must_never_rise_and_is_negative_only_under_a_ceiling() {
    let model = model(STOCK);
    let with_ore = |weight| weighted(&model, &[("gold", 1), ("ore", weight)]);
    assert_bound(&model, with_ore(5), 15, false);
    assert_flaw(prove(&model, with_ore(4)), Flaw::RaisesWeighting(rate(&model, "sell")));
    assert_flaw(prove(&model, with_ore(-1)), Flaw::NoCeiling(slot(&model, "ore")));
}

#[test]
fn prices_give_a_bound_where_no_rate_adds_value() {
    let model = model(STOCK);
    let with = |gold, ore| prices(&model, &[("gold", gold), ("ore", ore)]);
    assert_bound(&model, with(1, 5), 15, true);
    assert_bound(&model, with(2, 11), 16, true);
    assert_flaw(prove(&model, with(2, 9)), Flaw::AddsValue(rate(&model, "sell")));
    assert_flaw(prove(&model, with(1, -1)), Flaw::NoCeiling(slot(&model, "ore")));
    assert_flaw(prove(&model, prices(&model, &[])), Flaw::NoCeiling(slot(&model, "gold")));
}

#[test]
fn the_price_of_the_target_is_positive_and_has_no_levels() {
    let model = model(STOCK);
    let mut stepped = priced(&model, &[("gold", 1), ("ore", 5)]);
    stepped.prices.get_mut(&slot(&model, "gold")).unwrap().levels.insert(0.into(), 1.into());
    let plain = [("gold", 0), ("gold", -1), ("ore", 5)].map(|it| prices(&model, &[it]));
    for proof in plain.into_iter().chain([Proof::Prices(stepped)]) {
        assert_flaw(prove(&model, proof), Flaw::TargetPrice);
    }
}

#[test]
fn a_level_pays_only_for_a_rate_that_must_leave_it() {
    let quest = |when| model(&format!("asset done; rate quest: nothing -> 7 gold + done {when}"));
    let proof = |model: &Model| {
        let mut proof = priced(model, &[("gold", 1), ("done", 0)]);
        proof.prices.get_mut(&slot(model, "done")).unwrap().levels.insert(0.into(), 7.into());
        Proof::Prices(proof)
    };
    let (once, twice) = (quest("when done == 0"), quest("when done <= 1"));
    assert_bound(&once, proof(&once), 7, true);
    assert_flaw(prove(&twice, proof(&twice)), Flaw::AddsValue(rate(&twice, "quest")));
}

#[test]
fn only_an_intended_rate_may_add_value_and_its_worth_is_rounded_up() {
    let model = model(&format!("{STOCK}; intended rate mine: nothing -> ore"));
    let mut findings = findings(&model);
    findings.add_proof(prices(&model, &[("gold", 2), ("ore", 11)]), &budget()).unwrap();
    assert_eq!((findings.verdict(), findings.bound()), (Verdict::Fair, None));
    assert_eq!(findings.income(), Some(&[(rate(&model, "mine"), 6.into())].into()));
}

#[test]
fn a_price_on_the_clock_gives_a_bound_but_never_hides_a_loop_as_fair() {
    let proof = |model: &Model| prices(model, &[("gold", 1), ("ore", 11), ("turns", 1)]);
    let timed = model(&format!("turns 10; {TRADE}"));
    assert_bound(&timed, proof(&timed), 10, false);
    let paid = model(&format!("turns 10; {TRADE}; intended rate day: nothing -> 5 gold"));
    assert!(play(&paid, "buy sell").is_ok());
    assert_flaw(prove(&paid, proof(&paid)), Flaw::LoopsLeft);
}

#[test]
fn exhaustion_needs_the_exact_count_and_a_limit_is_no_flaw() {
    let model = model(STOCK);
    assert_bound(&model, counted(4), 15, true);
    for states in [0, 3, 5] {
        assert_flaw(prove(&model, counted(states)), Flaw::StateCount);
    }
    assert_eq!(prove(&model, counted(u64::MAX)), Err(Stop::States.into()));
    let gold = slot(&model, "gold");
    let blind = Proof::Exhaustion { states: 4, ignored: [gold].into(), pruning: None };
    assert_flaw(prove(&model, blind), Flaw::NoCeiling(gold));
}

#[test]
fn exhaustion_under_a_clock_or_a_limit_on_the_target_leaves_loops_open() {
    assert_bound(&model(&format!("turns 4; {TRADE}")), counted(5), 4, false);
    assert_bound(&model(&format!("{TRADE} when gold <= 2")), counted(6), 4, false);
}

#[test]
fn pruning_keeps_every_state_that_could_pass_its_gain() {
    let model = model(STOCK);
    let pruned = |ore, gain: i64, states| {
        let proof = priced(&model, &[("gold", 1), ("ore", ore)]);
        let pruning = Some(Pruning { proof, gain: gain.into() });
        Proof::Exhaustion { states, ignored: BTreeSet::new(), pruning }
    };
    // At 6 an ore there is 18 to lose, and each sale loses 1.
    assert_bound(&model, pruned(6, 14, 4), 15, false);
    assert_bound(&model, pruned(6, 15, 3), 15, false);
    assert_bound(&model, pruned(6, -9, 4), 15, false);
    assert_flaw(prove(&model, pruned(6, 14, 3)), Flaw::StateCount);
    assert_flaw(prove(&model, pruned(4, 15, 1)), Flaw::AddsValue(rate(&model, "sell")));
}

#[test]
fn only_rates_of_listed_loops_are_set_aside_and_the_rest_must_have_no_loop() {
    let model = model(TRADE);
    let (mut findings, sell) = (findings(&model), rate(&model, "sell"));
    let rest = |it: &mut Findings, proof| it.add_rest([sell].into(), proof, &budget());
    assert_flaw(rest(&mut findings, counted(2)), Flaw::NotInLoop(sell));
    findings.add_loop(lasso(&model, "buy sell"), &budget()).unwrap();
    assert_flaw(rest(&mut findings, ranged(&model, "gold", 0, 10)), Flaw::LoopsLeft);
    assert!(!findings.is_complete());
    rest(&mut findings, counted(2)).unwrap();
    assert_eq!((findings.verdict(), findings.is_complete()), (Verdict::Unbounded, true));
}

#[test]
fn the_steps_of_a_search_must_fit_its_objective() {
    let model = model(&format!("{STOCK}; rate waste: 5 gold -> nothing"));
    let search = |depth, min_gain: Option<i64>, restore, ending| {
        let (target, min_gain) = (slot(&model, "gold"), min_gain.map(Integer::from));
        let (objective, steps) =
            (Objective { target, depth, min_gain, restore }, plan(&model, "sell"));
        SearchFindings::new(&model, Review::Reviewed, objective, ending, steps, &budget())
    };
    assert!(search(1, Some(5), false, Ending::Found).is_ok());
    for wrong in [
        search(0, Some(5), false, Ending::Found),
        search(1, Some(6), false, Ending::Found),
        search(1, Some(0), false, Ending::Found),
        search(1, None, false, Ending::Found),
        search(1, Some(5), true, Ending::Found),
        search(1, Some(5), false, Ending::Stopped),
    ] {
        assert_flaw(wrong, Flaw::Objective);
    }
    // Two turns have four states, and the best of them gains 10.
    let beaten = Evidence::of_search(&search(2, None, false, Ending::Exhausted(4)).unwrap());
    assert!(beaten.verify(&budget()).unwrap_err().to_string().contains("fit the objective"));
}

#[test]
fn the_clock_and_a_slot_of_another_model_are_no_target() {
    let model = model(&format!("turns 4; {TRADE}"));
    for target in [slot(&model, "turns"), SlotId::new(99)] {
        assert_eq!(Findings::new(&model, Review::Reviewed, target).err(), Some(Flaw::Target));
    }
}

#[test]
fn a_model_with_too_many_bindings_has_no_proof() {
    let mut document = model(TRADE).document().clone();
    let names: Vec<_> = (0..40).map(|at| format!("a{at}")).collect();
    let account = |name| serde_json::from_value(json!({ "name": name })).unwrap();
    document.accounts.extend(names.iter().map(account));
    let role = |at| json!({ "name": format!("r{at}"), "accounts": names });
    document.rates[0].roles = serde_json::from_value((0..8).map(role).collect()).unwrap();
    let rejection = prove(&Model::new(document).unwrap(), counted(1));
    assert!(matches!(rejection, Err(Rejection::Flawed(Flaw::NoNet(_)))));
}

#[test]
fn weightings_that_multiply_each_other_stop_at_the_limit_on_digits() {
    let assets: String = (1..=40).map(|at| format!("; asset a{at}")).collect();
    let model = model(&format!("asset a0 max 1{assets}; account player: gold"));
    let (link, mut proof) = (|at| slot(&model, &format!("a{at}")), priced(&model, &[("gold", 1)]));
    let huge = Integer::from(10).pow(19_000);
    let chain = (0..40).map(|at| [(link(at), -&huge), (link(at + 1), Integer::ONE)].into());
    proof.ceilings.weightings = chain.collect();
    assert_eq!(prove(&model, Proof::Prices(proof.clone())), Err(Stop::Digits.into()));
    let tight = Budget { memory: 10_000, ..budget() };
    let stop = proof.ceilings.check(model.net().unwrap(), &[], &tight).err();
    assert_eq!(stop, Some(Stop::Memory.into()));
}

#[test]
fn short_steps_that_stand_for_a_huge_trace_are_not_replayed() {
    let names: Vec<_> = (0..200).map(|at| format!("a{at}")).collect();
    let (assets, goods) = (names.join(", "), names.join(" + "));
    let model =
        model(&format!("asset {assets}; rate all: nothing -> {goods}; rate idle: nothing -> gold"));
    let file: Value =
        serde_json::from_str(&Evidence::of_audit(&findings(&model)).to_json()).unwrap();
    let step = |rate| json!({ "rate": rate, "units": "1" });
    let long = json!({ "repeat": "9".repeat(19_000), "steps": vec![step("idle"); 500] });
    for steps in [vec![step("all"); 100], vec![long]] {
        let mut file = file.clone();
        file["claim"]["audit"]["best"]["steps"] = steps.into();
        let evidence = Evidence::from_json(&file.to_string()).unwrap();
        let stop = evidence.verify(&Budget { memory: 1 << 20, ..budget() }).err();
        assert_eq!(stop, Some(VerifyError::Stopped(Stop::Memory)));
    }
}
