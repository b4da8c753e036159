//! Each rung of the ladder, on models small enough to work out by hand.

use std::sync::atomic::{AtomicU64, Ordering};

use multiagent_audit::{Question, TargetAudit, audit_target};
use multiagent_claims::Evidence;
use multiagent_evidence::{Certificate, Proof, Review, Verdict, Withheld};
use multiagent_formats::{File, Options, read};
use multiagent_kernel::{Budget, Integer, Progress, Step, Stop, Unwatched, Watch};
use multiagent_model::Model;

pub(crate) fn model(rules: &str) -> Model {
    let lines: Vec<_> = rules.split(';').map(str::trim).collect();
    let bytes = format!("currency gold\n{}\n", lines.join("\n")).into_bytes();
    read(&[File { name: "test.econ".into(), bytes }], &Options::default()).unwrap().model
}

fn run_with<'a>(model: &'a Model, max_gain: Option<i64>, budget: &Budget) -> TargetAudit<'a> {
    let (target, max_gain) = (model.currency().unwrap(), max_gain.map(Integer::from));
    let audit =
        audit_target(model, &Question { target, review: Review::Reviewed, max_gain }, budget)
            .unwrap();
    Evidence::of_audit(&audit.findings).verify(&Budget::new(&Unwatched)).unwrap();
    audit
}

fn run(model: &Model) -> TargetAudit<'_> {
    run_with(model, None, &Budget { states: 50_000, ..Budget::new(&Unwatched) })
}

#[track_caller]
fn assert_highest(audit: &TargetAudit, gain: i64) {
    let found = (audit.findings.verdict(), audit.findings.bound(), &audit.findings.best().gain);
    assert_eq!(found, (Verdict::Bounded, Some(&gain.into()), &gain.into()));
}

fn payers<'a>(model: &'a Model, audit: &TargetAudit) -> Vec<&'a str> {
    let mut names: Vec<_> =
        audit.notes.iter().map(|it| model.rate(it.payer).name.as_str()).collect();
    names.sort_unstable();
    names
}

pub(crate) const STAMPS: &str = "asset potion, stamp; account player: 100 gold;
    rate buy: 10 gold -> potion + stamp; rate sell: potion -> 8 gold; rate redeem: 5 stamp -> 15 gold";

#[test]
fn a_loop_comes_with_its_capital() {
    let model = model(STAMPS);
    let audit = run(&model);
    let (found, notes) = (&audit.findings.loops()[0], &audit.notes[0]);
    assert_eq!((found.certificate, &found.pass.gain), (Some(Certificate::Cycle), &5.into()));
    assert_eq!((Step::firings(&found.pass.steps), &notes.capital), (11u8.into(), &50.into()));
    assert!(audit.findings.is_complete());
}

#[test]
fn the_id_of_a_loop_outlives_a_change_of_price_or_order() {
    let id = |rules: &str| run(&model(rules)).notes[0].id.clone();
    assert_eq!(id(STAMPS), id(&format!("asset junk; {}", STAMPS.replace("15 gold", "16 gold"))));
    assert_ne!(id(STAMPS), id(&STAMPS.replace("redeem", "cash_in")));
}

#[test]
fn one_loop_pays_for_the_set_up_of_the_next() {
    let model = model(
        "asset ink, ship, licence; account player: 1 gold;
        rate buy_ink: gold -> ink; rate sell_ink: ink -> 2 gold;
        rate qualify: 1000000000 gold -> licence;
        rate buy_ship: 5000000000000 gold -> ship keep licence; rate sell_ship: ship -> 5000000000001 gold",
    );
    assert_eq!(payers(&model, &run(&model)), ["sell_ink", "sell_ship"]);
}

#[test]
fn rounding_keeps_a_loop_small_where_exact_proportions_are_huge() {
    let primes = [101, 103, 107, 109, 113, 127, 131, 137, 139, 149, 151, 157];
    let mut rules = "asset g0; account player: 100000 gold; rate buy: gold -> g0".to_owned();
    for (at, prime) in primes.iter().enumerate() {
        rules +=
            &format!("; asset g{0}; rate make{0}: {1} g{at} -> {prime} g{0}", at + 1, prime - 2);
    }
    let model = model(&(rules + "; rate sell: g12 -> 3 gold"));
    let audit = run(&model);
    let found = &audit.findings.loops()[0];
    assert_eq!(found.certificate, Some(Certificate::Surplus));
    assert!(Step::firings(&found.pass.steps) < 20_000u32.into());
}

#[test]
fn a_small_bag_is_emptied_as_often_as_it_takes() {
    let model = model(
        "asset ore max 7; asset dust; account player: 2000000 gold; rate buy: gold -> ore;
        rate grind: 3 ore -> dust; rate sell: 500000 dust -> 1500001 gold",
    );
    let audit = run(&model);
    assert_eq!(audit.findings.verdict(), Verdict::Unbounded);
    assert_eq!(Step::firings(&audit.findings.loops()[0].pass.steps), 2_000_001u32.into());
}

#[test]
fn a_thin_margin_is_played_on_little_money_by_buying_on_demand() {
    let model = model(
        "asset wood, ore, tool, plank, bar; account player: 243 gold;
        rate buy_wood: 3 gold -> wood; rate buy_ore: 60 gold -> 5 ore; rate buy_tool: 22 gold -> tool;
        rate saw: 3 ore + 2 wood -> 4 plank keep tool; rate forge: 2 wood + 3 plank -> 2 bar keep tool;
        rate sell: bar -> 20 gold",
    );
    assert_eq!(run(&model).findings.verdict(), Verdict::Unbounded);
}

#[test]
fn a_loop_with_a_certificate_is_not_hidden_by_one_without() {
    let model = model(
        "asset ore; account player: 10 gold; rate beg: nothing -> ore when gold <= 10;
        rate buy: 4 gold -> ore; rate sell: ore -> 5 gold",
    );
    assert_eq!(run(&model).findings.verdict(), Verdict::Unbounded);
}

#[test]
fn a_mix_out_of_reach_is_no_finding_and_says_what_it_lacks() {
    // Either guild may be joined, which no weighting tells from both, and no state may be counted.
    let model = model(
        "asset free, smith, trader, axe, bread, salt; account player: 1000000000 gold + free;
        rate join_smiths: free -> smith; rate join_traders: free -> trader;
        rate buy_cheap: 10 gold -> axe keep smith; rate buy: 20 gold -> axe;
        rate sell_dear: axe -> 15 gold keep trader",
    );
    let audit = run_with(&model, None, &Budget { states: 1, ..Budget::new(&Unwatched) });
    assert_eq!((audit.findings.verdict(), audit.stop), (Verdict::Unknown, Some(Stop::States)));
    let lacks = audit.unplayed[0].lacks.iter().map(|lack| model.slot_name(lack.slot));
    assert_eq!(lacks.collect::<Vec<_>>(), ["player.smith", "player.trader"]);
    assert!(audit.findings.loops().is_empty() && !audit.findings.is_complete());
    assert_highest(&run(&model), 0);
}

#[test]
fn a_grant_for_the_poor_that_is_parked_in_goods_has_no_bound() {
    let rules =
        "asset gem; rate grant: nothing -> 5 gold when gold <= 10; rate buy: 10 gold -> gem";
    let parked = model(&format!("{rules}; rate sell: gem -> 7 gold"));
    let findings = run(&parked).findings;
    assert_eq!(findings.verdict(), Verdict::Unbounded);
    assert_eq!(findings.stockpile().unwrap().gain, 7.into());
    assert!(!findings.has_unlisted_stockpile());
    assert_highest(&run(&model(&format!("{rules}; rate sell: gem -> 7 gold when gold <= 20"))), 27);
}

#[test]
fn goods_that_grow_only_before_a_choice_are_a_stockpile_and_no_loop() {
    let model = model(
        "asset seed, city; account player: seed;
        rate farm: seed -> 2 seed when city == 0; rate leave: nothing -> city; rate sell: seed -> 3 gold keep city",
    );
    let findings = run(&model).findings;
    assert_eq!(findings.stockpile().unwrap().gain, 3.into());
    assert!(findings.loops().is_empty() && findings.has_unlisted_stockpile());
}

#[test]
fn a_stockpile_is_found_where_its_pass_takes_a_million_firings() {
    let model = model(
        "asset gem; account player: 2000000 gold;
        rate buy: 1000000 gold -> 2 gem when gold <= 4000000; rate sell: gem -> 1000001 gold",
    );
    assert!(run(&model).findings.stockpile().is_some());
}

#[test]
fn a_good_that_never_comes_down_again_is_bounded_by_an_outline() {
    let model = model(
        "asset ore, curse; account player: 2 ore; rate sell: ore -> 9 gold when curse == 0;
        rate conjure: nothing -> ore + curse; rate worsen: curse -> 2 curse",
    );
    let audit = run(&model);
    assert_highest(&audit, 18);
    assert!(matches!(audit.findings.proof(), Some(Proof::Outline { .. })));
}

#[test]
fn a_loop_that_whole_lots_put_out_of_reach_is_ruled_out_however_money_is_spent() {
    // A chair costs 600 in parts, but those come in lots that cost 1,000 together.
    let shop = |gold: u32| {
        model(&format!(
            "asset wood, nail, glue, wax, chair; account player: {gold} gold;
            rate buy_wood: 500 gold -> 5 wood; rate buy_nails: 200 gold -> 2 nail;
            rate buy_glue: gold -> glue; rate buy_wax: gold -> wax;
            rate build: wood + 2 nail + 150 glue + 150 wax -> chair; rate sell: chair -> 601 gold"
        ))
    };
    assert_highest(&run(&shop(999)), 0);
    assert_eq!(run(&shop(2_000)).findings.verdict(), Verdict::Unbounded);
}

#[test]
fn a_reward_that_only_income_can_line_up_is_fair() {
    let model = model(
        "asset token; asset gem max 12; account player: 12 token; rate drop: 2 gem -> nothing;
        rate find: nothing -> 3 token keep 3 gem; rate trade: 3 token -> 4 gem;
        intended rate quest: 2 token -> gem; rate claim: token + 2 gem -> 5 gold when token == 1",
    );
    let findings = run(&model).findings;
    assert_eq!(findings.verdict(), Verdict::Fair);
    assert!(findings.is_complete());
}

#[test]
fn a_weighting_rules_out_what_nobody_can_afford() {
    let model = model(
        "asset ship, bread; account player: 999999999999 gold;
        rate buy_ship: 1000000000000 gold -> ship; rate sell_ship: ship -> 2000000000000 gold;
        rate buy_bread: 3 gold -> bread; rate sell_bread: bread -> 2 gold",
    );
    assert_highest(&run(&model), 0);
}

#[test]
fn a_sliding_price_with_no_cap_on_stock_is_proved_fair() {
    let model = model(
        "asset sword, stock, junk; account player: 1000000000 gold + 2 stock;
        rate buy_last: 100 gold + stock -> sword when stock == 1;
        rate buy: 10 gold + stock -> sword when stock >= 2;
        rate sell_first: sword -> 90 gold + stock when stock == 0;
        rate sell: sword -> 9 gold + stock when stock >= 1;
        rate forge: 95 gold -> sword; rate waste: gold -> junk; rate burn: junk -> nothing",
    );
    assert_highest(&run(&model), 0);
}

#[test]
fn a_stock_too_large_to_enumerate_is_harvested_exactly() {
    let model = model(
        "asset ore, bar; account player: 30 gold; account shop: 1000000001 ore;
        rate buy: 10 gold + shop.ore -> ore; rate smelt: 3 ore -> bar; rate sell: bar -> 37 gold",
    );
    let audit = run(&model);
    assert_eq!(audit.findings.best().gain, (333_333_333 * 7i64).into());
    assert!(*audit.findings.bound().unwrap() <= (1_000_000_001 * 7i64 / 3).into());
}

#[test]
fn prices_prune_the_states_that_cannot_beat_the_best_plan() {
    let model = model(
        "asset wood, ore, plank, flag; account player: 400 gold;
        rate buy_wood: 14 gold -> 2 wood; rate dump_wood: wood -> gold;
        rate buy_ore: 5 gold -> ore; rate dump_ore: ore -> gold;
        rate saw: 3 wood + ore -> 3 plank; rate sell: plank -> 8 gold;
        rate quest: plank -> 25 gold + flag when flag == 0",
    );
    // Two packs of wood and an ore cost 33, and bring 25 + 2 × 8 and 1 for the spare wood. Three packs
    // and two ores cost 52, and bring 25 + 5 × 8.
    let audit = run_with(&model, None, &Budget { states: 400_000, ..Budget::new(&Unwatched) });
    assert_highest(&audit, 13);
    assert!(matches!(audit.findings.proof(), Some(Proof::Exhaustion { pruning: Some(_), .. })));
}

#[test]
fn a_loop_under_a_turn_cap_is_listed_with_the_exact_bound() {
    let model = model(
        "asset ore; turns 1000000001; account player: 10 gold;
        rate buy: 10 gold -> ore; rate sell: ore -> 12 gold",
    );
    let audit = run(&model);
    assert_eq!(audit.findings.best().gain, 1_000_000_000.into());
    assert_eq!(audit.findings.loops()[0].withheld, [Withheld::TurnsCapped].into());
    assert!(audit.findings.verdict() == Verdict::Bounded && audit.findings.is_complete());
}

const DAYS: &str = "asset energy, ore, bar; account player: nothing;
    intended rate day: nothing -> 20 gold + 10 energy; rate mine: energy -> 3 ore;
    rate smelt: 2 ore -> bar; rate sell_ore: ore -> 4 gold; rate sell_bar: bar -> 11 gold;
    rate buy_ore: 9 gold -> ore";

#[test]
fn intended_income_is_fair_and_worth_the_least_that_can_be_shown() {
    let model = model(DAYS);
    let audit = run(&model);
    assert_eq!((audit.findings.verdict(), audit.findings.bound()), (Verdict::Fair, None));
    let worth: Vec<_> = audit.findings.income().unwrap().values().cloned().collect();
    assert_eq!(worth, [(20 + 15 * 11).into()]);
}

#[test]
fn intended_income_pays_for_a_set_up_and_is_never_in_a_loop() {
    let model = model(&DAYS.replace("9 gold -> ore", "5000 gold -> 1000 ore"));
    let audit = run(&model);
    let found = &audit.findings.loops()[0];
    let intended =
        |plan: &[Step]| Step::totals(plan).iter().any(|it| model.rate(it.0.rate).intended);
    assert!(
        found.certificate.is_some() && intended(&found.setup.steps) && !intended(&found.pass.steps)
    );
}

#[test]
fn a_gain_above_the_allowed_one_is_played_even_in_a_fair_model() {
    let model = model(DAYS);
    let audit = run_with(&model, Some(1_000_000_000), &Budget::new(&Unwatched));
    assert!(audit.findings.best().gain > 1_000_000_000.into());
}

/// Stops a run at its nth question.
struct Fuse(AtomicU64);

impl Watch for Fuse {
    fn check(&self, _: Progress) -> Result<(), Stop> {
        let left =
            self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |it| it.checked_sub(1));
        left.map(drop).map_err(|_| Stop::Interrupt)
    }
}

#[test]
fn a_run_stopped_at_any_point_never_gives_a_false_all_clear() {
    let timed = "asset ore; turns 9; account player: 10 gold; rate buy: 10 gold -> ore; rate sell: ore -> 12 gold";
    for rules in [STAMPS, timed] {
        let model = model(rules);
        let stopped = (0..).map(|questions| {
            let audit = run_with(&model, None, &Budget::new(&Fuse(questions.into())));
            let verdict = audit.findings.verdict();
            assert!(verdict == Verdict::Unknown || !audit.findings.loops().is_empty());
            assert!(
                audit.stop.is_none() || matches!(verdict, Verdict::Unknown | Verdict::Unbounded)
            );
            assert!(audit.stop.is_some() || verdict != Verdict::Unknown);
            audit.stop
        });
        assert!(stopped.take_while(Option::is_some).count() > 5);
    }
}
