//! Models whose averages can be worked out by hand.

use multiagent_evidence::{Certificate, Verdict, Withheld};
use multiagent_kernel::{Integer, Quantity};
use multiagent_model::Model;
use multiagent_solve::lp::Ratio;

use crate::chance::{coin_toss, model, run};

/// What the one loop of a model gains for each firing of the rates whose names end so.
#[track_caller]
pub(super) fn average(model: &Model, ending: &str) -> Ratio {
    let audit = run(model);
    assert_eq!(audit.findings.verdict(), Verdict::Unbounded, "{:?}", audit.unplayed);
    let found = &audit.findings.loops()[0];
    assert_eq!((found.certificate, &found.withheld), (None, &[Withheld::Draw].into()));
    let choices = found.strategy.iter().flat_map(|it| &it.choices).map(|(_, exchange)| exchange);
    let is_counted = |name: &str| name.split('(').next().unwrap().ends_with(ending);
    let firings = choices.filter(|it| is_counted(&model.rate(it.rate).name)).map(|it| &it.units);
    Ratio::from_parts(found.gain.clone(), firings.sum::<Quantity>())
}

#[track_caller]
pub(super) fn assert_fair_on_average(model: &Model) {
    let audit = run(model);
    assert_eq!((audit.findings.verdict(), audit.findings.bound()), (Verdict::Fair, None));
    assert!(audit.findings.is_on_average() && audit.findings.is_complete());
    assert!(audit.findings.loops().is_empty());
}

pub(super) fn ratio(top: i64, bottom: u64) -> Ratio {
    Ratio::from_parts(top.into(), bottom.into())
}

fn gamble(prize: &str, more: &str) -> Model {
    model(&format!(
        "account player: 5 gold; rate gamble: 5 gold -> one of {{ 1: {prize}, 9: nothing }}; {more}"
    ))
}

#[test]
fn a_one_in_ten_prize_is_a_loop_only_above_ten_stakes() {
    let paying = gamble("51 gold", "");
    assert_eq!(average(&paying, "gamble"), ratio(1, 10));
    let audit = run(&paying);
    assert_eq!(audit.notes[0].capital, 5.into());
    assert_eq!(crate::causes::fixes(&paying), ["gamble -6 gold"]);
    assert!(audit.findings.is_complete());
    assert_fair_on_average(&gamble("50 gold", ""));
    assert_fair_on_average(&gamble("49 gold", ""));
}

#[test]
fn a_margin_of_one_in_ten_to_the_eighteenth_comes_out_right() {
    let lottery = |prize: u64| {
        model(&format!(
            "account player: gold; rate play: gold -> one of {{ 1: {prize} gold, 999999999999999999: nothing }}"
        ))
    };
    assert_eq!(average(&lottery(10u64.pow(18) + 1), "play"), ratio(1, 10u64.pow(18)));
    assert_fair_on_average(&lottery(10u64.pow(18)));
}

#[test]
fn a_prize_that_must_be_sold_counts_at_its_price_with_or_without_a_cap() {
    for cap in ["", "max 1", "max 999"] {
        let selling = |price| {
            gamble("ticket", &format!("asset ticket {cap}; rate sell: ticket -> {price} gold"))
        };
        assert_eq!(average(&selling(53), "gamble"), ratio(3, 10), "{cap}");
        assert_fair_on_average(&selling(50));
    }
}

#[test]
fn luck_that_has_a_limit_is_bounded() {
    let never_wins = gamble("5 gold", "");
    assert_eq!(run(&never_wins).findings.bound(), Some(&0.into()));
    let crates = model(
        "asset crate; account player: 3 crate; rate open: crate -> one of { 1: 90 gold, 2: gold }",
    );
    let audit = run(&crates);
    assert_eq!(
        (audit.findings.bound(), &audit.findings.best().gain),
        (Some(&270.into()), &270.into())
    );
}

#[test]
fn a_prize_that_fills_up_for_good_is_no_loop() {
    let model = model(
        "asset junk max 3; account player: 5 gold; rate dig: 5 gold -> one of { 1: 90 gold, 1: 5 gold + junk }",
    );
    assert_fair_on_average(&model);
}

#[test]
fn a_risk_of_ruin_is_no_loop_until_it_can_be_insured() {
    let rules = "asset alive, dead; account player: alive; rate raid: alive -> one of { 9: alive + 10 gold, 1: dead }";
    assert_fair_on_average(&model(rules));
    assert_fair_on_average(&model(&format!("{rules}; rate revive: dead + 90 gold -> alive")));
    assert_eq!(
        average(&model(&format!("{rules}; rate revive: dead + 80 gold -> alive")), "raid"),
        ratio(1, 1)
    );
}

#[test]
fn a_pity_counter_counts_with_its_true_odds() {
    let gacha = |limit: isize, price: &Integer| {
        model(&format!(
            "asset hero, pity; account player: 1000 gold; rate sell: hero -> {price} gold;
             rate pull(n) for n in 0..{0} - 2: 100 gold + n pity -> one of {{ 2%: hero, else: (n + 1) pity }} when pity == n;
             rate sure_pull: 100 gold + ({0} - 1) pity -> hero",
            limit
        ))
    };
    for limit in [3, 50] {
        let pulls = (Ratio::ONE - ratio(49, 50).pow(limit)) * ratio(50, 1);
        let even = (&pulls * ratio(100, 1)).floor();
        assert_fair_on_average(&gacha(limit, &even));
        let paying = gacha(limit, &(&even + 1));
        assert_eq!(average(&paying, "sell"), Ratio::from(&even + 1) - pulls * ratio(100, 1));
        assert_eq!(crate::causes::fixes(&paying)[0], format!("sell {even} gold"));
    }
}

#[test]
fn a_guarantee_after_a_lost_toss_is_followed_with_the_pity() {
    let banner = |price| {
        model(&format!(
            "asset star, pity, owed, rare; account player: 1000 gold; rate sell: star -> {price} gold;
             rate pull(n) for n in 0..1: 10 gold + n pity -> one of {{ 1: rare, 1: (n + 1) pity }} when pity == n and rare == 0;
             rate sure_pull: 10 gold + 2 pity -> rare when rare == 0;
             rate toss: rare -> one of {{ 1: star, 1: owed }} when owed == 0; rate claim: rare + owed -> star"
        ))
    };
    // A rare takes 7/4 pulls, and a star 3/2 rares.
    assert_eq!(average(&banner(27), "sell"), ratio(3, 4));
    assert_fair_on_average(&banner(26));
}

#[test]
fn nobody_bets_with_the_toss_in_sight() {
    let losing = coin_toss(19);
    let audit = run(&losing);
    assert!(audit.findings.loops().is_empty() && audit.findings.bound().is_none());
    assert_eq!(average(&coin_toss(21), "toss"), ratio(1, 2));
}

#[test]
fn a_loop_that_goes_between_two_places_pays_for_the_way() {
    let model = model(
        "asset town, mine, gem; account player: 9 gold + town; rate go: town + gold -> mine; rate back: mine -> town;
         rate dig: nothing -> one of { 1: gem, 3: nothing } keep mine; rate sell: gem -> 8 gold keep town",
    );
    let each = average(&model, "dig");
    assert!(Ratio::ZERO < each && each < ratio(2, 1), "{each}");
}

#[test]
fn many_capped_drops_and_a_recipe_stay_within_reach() {
    let model = model(
        "asset drop(n) for n in 1..9 max 999; asset shard max 999; account player: 500 gold;
         rate open: 10 gold -> one of { 1 for n in 1..9: drop(n), 1: shard };
         rate sell(n) for n in 1..9: drop(n) -> 2 gold; rate forge: 12 shard -> 1000 gold",
    );
    assert_eq!(average(&model, "open"), ratio(18, 10) + ratio(1000, 120) - ratio(10, 1));
}

#[test]
fn a_loop_that_needs_no_luck_is_certified_though_its_set_up_does() {
    let model = gamble("licence", "asset licence; rate print: nothing -> gold keep licence");
    let audit = run(&model);
    let found = &audit.findings.loops()[0];
    assert_eq!((found.certificate, &found.strategy), (Some(Certificate::Cycle), &None));
    assert_eq!(found.setup.steps.len(), 2);
}

#[test]
fn a_cap_on_turns_bounds_a_paying_gamble_that_is_still_listed() {
    let model = gamble("51 gold", "turns 4");
    let audit = run(&model);
    assert_eq!(audit.findings.bound(), Some(&(4 * 46).into()));
    assert_eq!(audit.findings.loops()[0].withheld, [Withheld::Draw, Withheld::TurnsCapped].into());
}

#[test]
fn a_day_is_worth_what_its_draws_bring_on_average() {
    let model = model(
        "asset energy; intended rate sleep: nothing -> 4 energy; rate quest: energy -> one of { 3: 20 gold, 1: 100 gold }",
    );
    assert_fair_on_average(&model);
    assert!(run(&model).findings.income().unwrap().values().eq([&160.into()]));
}

#[test]
fn goods_that_come_in_capped_stacks_are_used_up_before_more_are_bought() {
    let fishing = |price| {
        model(&format!(
            "asset bait max 999; asset fish max 99; account player: 1000 gold; rate buy: 400 gold -> 100 bait;
             rate cast: bait -> one of {{ 2: fish, 3: nothing }}; rate sell: fish -> {price} gold"
        ))
    };
    assert_eq!(average(&fishing(11), "cast"), ratio(2, 5));
    assert_fair_on_average(&fishing(10));
}

#[test]
fn a_bonus_for_the_first_hundred_bets_is_no_loop() {
    assert_fair_on_average(&model(
        "asset xp; account player: 50 gold; rate bet: 5 gold -> xp + one of { 1: 9 gold, 1: nothing };
         rate first_bets: 5 gold -> xp + one of { 1: 20 gold, 1: nothing } when xp <= 100",
    ));
}

#[test]
fn a_loop_is_set_up_for_moves_that_its_lucky_pass_does_without() {
    let model = model(
        "asset bag max 4; asset chip; account player: 15 gold;
         rate cash: 2 chip -> 6 gold + up to 2 bag;
         rate bet: gold -> chip + one of { 3: 3 gold, 2: nothing }",
    );
    assert!(average(&model, "bet") > Ratio::ZERO);
}
