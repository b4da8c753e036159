//! Where each kind of loop begins and ends: small economies beside their fair twins.

use multiagent::{AuditOptions, AuditReport, Conclusion, Limits, Model};

use crate::{hidden::audited, simulating::read};

/// A player with 100 gold, and some statements between semicolons.
fn model(rules: &str) -> Model {
    let lines: Vec<_> = rules.split(';').map(str::trim).collect();
    let player = if rules.contains("account player") { "" } else { "account player: 100 gold" };
    read(&format!("currency gold\n{player}\n{}", lines.join("\n"))).reviewed()
}

fn run(rules: &str) -> AuditReport {
    audited(&model(rules), &AuditOptions::new())
}

#[track_caller]
fn assert_clear(rules: &str) {
    assert_eq!(run(rules).conclusion(), Conclusion::Clear, "{rules}");
}

/// The first loop is a finding, and uses up just these limits.
#[track_caller]
fn assert_loop(rules: &str, limits: &[&str]) {
    let report = run(rules);
    assert_eq!(report.conclusion(), Conclusion::Finding, "{rules}");
    let used = report.loops()[0].limited_by().iter();
    let used: Vec<_> = used.map(|it| format!("{}.{}", it.account(), it.asset())).collect();
    assert_eq!(used, limits, "{rules}");
}

#[test]
fn a_wage_that_could_hide_a_loop_must_be_confirmed() {
    let rules = "asset ore, bar, minutes; intended rate clock: nothing -> minutes;
        rate sweep: minutes -> gold; rate buy: 10 gold -> ore;
        rate smelt: ore + minutes -> bar; rate sell: bar -> 1000 gold";
    let doubted = run(rules);
    let open: Vec<_> = doubted.open_assumptions().iter().map(|it| it.id()).collect();
    assert_eq!((doubted.conclusion(), open), (Conclusion::Undecided, vec!["worth(minutes)"]));
    assert_clear(&format!("{rules}; assume \"worth(minutes)\": \"smelting pays more\" resolved"));
    assert_clear(&rules.replace("rate smelt", "intended rate smelt"));
    assert_clear(&rules.replace("1000 gold", "20 gold"));
}

#[test]
fn rates_that_shut_each_other_out_make_no_loop_together() {
    let rules = "asset free, smith, trader, axe; account player: 25 gold + free;
        rate join_smiths: free -> smith; rate join_traders: free -> trader;
        rate buy_cheap: 10 gold -> axe keep smith; rate sell_dear: axe -> 15 gold keep trader";
    assert_clear(rules);
    assert_loop(&format!("{rules}; rate quit: smith -> free; rate resign: trader -> free"), &[]);
}

#[test]
fn an_intended_rate_is_in_a_loop_unless_something_limits_it() {
    let quest =
        "asset gem, open; rate buy: 10 gold -> gem; intended rate quest: gem + open -> 50 gold";
    assert_loop(&quest.replace("gem + open", "gem"), &[]);
    assert_loop(&format!("{quest}; rate accept: gold -> open"), &[]);
    assert_loop(&format!("{quest}; rate accept: nothing -> open"), &[]);
    assert_loop(
        &format!(
            "{quest} + town; asset town; account player: 100 gold + town; rate go: town -> open"
        ),
        &[],
    );
    assert_clear(&format!("{quest}; intended rate day: nothing -> open"));
    assert_clear(&format!(
        "{quest}; asset hour; intended rate day: nothing -> hour; rate ask: hour -> open"
    ));
    assert_clear("asset fish; rate cast: nothing -> fish; intended rate sell: fish -> 5 gold");
}

#[test]
fn a_count_that_rises_to_a_most_is_a_limit_even_if_a_new_day_clears_it() {
    let rules =
        "asset gem; asset sold max 9; rate buy: 10 gold -> gem; rate sell: gem -> 15 gold + sold";
    assert_loop(rules, &["player.sold"]);
    for day in ["sold -> nothing", "all sold -> nothing", "all sold -> 5 gold"] {
        let daily = format!("{rules}; intended rate day: {day}");
        assert_loop(&daily, &["player.sold"]);
        assert_clear(&daily.replace("rate sell", "intended rate sell"));
    }
    assert_loop(&format!("{rules}; intended rate redeem: sold -> 5 gold"), &[]);
}

#[test]
fn a_price_that_slides_is_a_limit_in_either_direction() {
    let shop = "asset gem; account player: 1000 gold; account shop max 20 gem;
        rate sell(k) for k in 0..19: gem -> (90 - k) gold + shop.gem when shop.gem == k";
    let buy_back = "rate buy(k) for k in 1..20: (95 - k) gold + shop.gem -> gem when shop.gem == k";
    for rules in [shop.to_owned(), format!("{shop}; {buy_back}")] {
        assert_loop(&format!("{rules}; rate import: 10 gold -> gem"), &["shop.gem"]);
        assert_clear(&format!("{rules}; rate import: 90 gold -> gem"));
    }
}

#[test]
fn trade_between_two_shops_that_both_buy_and_sell_is_a_limited_loop() {
    let sliding = |shop: &str, base: u32| {
        format!(
            "account {shop}: 5 ore;
            rate buy_{shop}(k) for k in 1..10: \
                ({base} + 12 - k) gold + {shop}.ore -> ore when {shop}.ore == k;
            rate sell_{shop}(k) for k in 0..9: \
                ore -> ({base} + 9 - k) gold + {shop}.ore when {shop}.ore == k"
        )
    };
    let fixed = |shop: &str, base: u32| {
        format!(
            "account {shop}: 5 ore max 10 ore;
            rate buy_{shop}: ({base} + 7) gold + {shop}.ore -> ore;
            rate sell_{shop}: ore -> ({base} + 4) gold + {shop}.ore"
        )
    };
    let kinds: [fn(&str, u32) -> String; 2] = [sliding, fixed];
    for (cheap, dear) in kinds.into_iter().flat_map(|one| kinds.map(|other| (one, other))) {
        let towns = |base| format!("asset ore; {}; {}", cheap("a", 10), dear("b", base));
        assert_loop(&towns(100), &["a.ore", "b.ore"]);
        assert_clear(&towns(10));
        assert_clear(&towns(13));
    }
}

#[test]
fn an_intended_sale_may_fill_one_shop_from_another() {
    let rules = "asset ore; account a: 5 ore max 10 ore; account b: 5 ore max 10 ore;
        rate buy_a: 17 gold + a.ore -> ore; rate sell_a: ore -> 14 gold + a.ore;
        rate buy_b: 107 gold + b.ore -> ore; rate sell_b: ore -> 14 gold + b.ore;
        rate contract: ore -> 104 gold + b.ore";
    assert_loop(rules, &["a.ore", "b.ore"]);
    assert_clear(&rules.replace("rate contract", "intended rate contract"));
}

#[test]
fn a_purse_that_opens_empty_and_is_filled_each_day_is_a_limit() {
    let rules = "asset gem, day; account trader; intended rate clock: nothing -> day;
        rate refill: day -> 1000 trader.gold; rate buy: 10 gold -> gem;
        rate sell: gem + 20 trader.gold -> 20 gold";
    assert_loop(rules, &["trader.gold"]);
    assert_clear(&rules.replace("10 gold", "20 gold"));
}

#[test]
fn a_good_is_copied_whether_it_is_consumed_or_kept() {
    for clone in ["sword -> 2 sword", "nothing -> sword keep sword"] {
        assert_loop(&format!("asset sword; account player: sword; rate clone: {clone}"), &[]);
    }
    assert_clear(
        "asset sword, mould; account player: mould; rate cast: nothing -> sword keep mould",
    );
}

#[test]
fn a_counter_of_steps_is_not_copied() {
    assert_clear(
        "asset hero, pity; rate sell: hero -> 746 gold; rate sure_pull: 100 gold + 7 pity -> hero;
        rate pull(n) for n in 0..6: 100 gold + n pity -> one of { 2%: hero, else: (n + 1) pity } when pity == n",
    );
}

#[test]
fn a_baseline_fails_once_the_turns_no_longer_end_its_loop() {
    let endless = "asset gem; rate buy: 10 gold -> gem; rate sell: gem -> 11 gold";
    let timed = format!("{endless}; turns 50");
    let options = AuditOptions::new().baseline(run(&timed).baseline(&Limits::new()).unwrap());
    assert_eq!(audited(&model(&timed), &options).conclusion(), Conclusion::Clear);
    assert_eq!(audited(&model(endless), &options).conclusion(), Conclusion::Finding);
}
