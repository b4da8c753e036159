//! `balance`, on games that are small enough to work out by hand.

use multiagent::{BalanceOptions, Conclusion, File, Limits, Model, ReadOptions, Stop, balance};
use serde_json::{Value, json};

use crate::json;

/// Chopping gives 3 wood for 5 energy, and wood is worth 3.5 as planks.
const FOREST: &str = "currency gold
asset energy, wood, plank, axe, statue
account player: 10 gold
intended rate day: nothing -> 100 energy + 5 gold
intended rate chop: 5 energy -> 3 wood keep axe
intended rate sticks: 5 energy -> wood
rate carve: 5 wood + 10 energy -> statue
rate saw: 2 wood -> plank
rate buy(axe): 280 gold -> axe
rate buy(wood): 4 gold -> wood
rate sell(wood): wood -> 2 gold
rate sell(plank): plank -> 7 gold
rate sell(statue): statue -> 15 gold
";

fn read(text: &str) -> Model {
    Model::read([File::new("game.econ", text)], &ReadOptions::new()).unwrap().reviewed()
}

fn report(text: &str, options: BalanceOptions) -> Value {
    json(&balance(&read(text), &options).unwrap())
}

fn daily(text: &str) -> Value {
    report(text, BalanceOptions::new())
}

/// The entry of a list that has a name.
fn entry<'a>(list: &'a Value, name: &str) -> &'a Value {
    let is_named = |it: &&Value| ["rate", "asset", "name"].iter().any(|key| it[key] == name);
    list.as_array().unwrap().iter().find(is_named).unwrap_or_else(|| panic!("no {name} in {list}"))
}

#[test]
fn the_best_income_is_reached_and_bounded() {
    let report = balance(&read(FOREST), &BalanceOptions::new().per("day")).unwrap();
    assert_eq!((report.income(), report.reached()), (Some(215.0), Some(215.0)));
    let plan = [("saw", 30.0), ("sell(plank)", 30.0), ("chop", 20.0), ("day", 1.0)];
    assert_eq!(Vec::from_iter(report.plan()), plan);
    assert_eq!((report.worth("energy"), report.worth("wood")), (Some(2.1), Some(3.5)));
    assert_eq!((report.conclusion(), &json(&report)["exact"]), (Conclusion::Clear, &json!(true)));
}

#[test]
fn an_activity_has_its_own_income_and_the_price_that_brings_it_in() {
    let activities = &daily(FOREST)["activities"];
    let incomes = activities.as_array().unwrap().iter().map(|it| (&it["rate"], &it["income"]));
    // 100 energy gives 20 wood as sticks, or 5.45 statues with the wood chopped.
    let statues = 5.0 + 15.0 * 100.0 / (10.0 + 25.0 / 3.0);
    for ((rate, income), (name, figure)) in
        incomes.zip([("chop", 215.0), ("carve", statues), ("sticks", 75.0)])
    {
        assert!(
            rate == name && (income.as_f64().unwrap() - figure).abs() < 1e-6,
            "{rate}: {income}"
        );
    }
    // A statue takes 17.5 in wood and 21 in energy.
    let carve = entry(activities, "carve");
    assert_eq!(carve["paysAt"], json!({ "rate": "sell(statue)", "from": 15.0, "to": 38.5 }));
    // At any price of wood, chopping does better than gathering sticks.
    let sticks = entry(activities, "sticks");
    assert_eq!((&sticks["shortfall"], &sticks["paysAt"]), (&json!(7.0), &Value::Null));
}

#[test]
fn a_daily_gift_of_a_ware_does_not_hide_the_activity_that_makes_it() {
    let activities = &daily(&FOREST.replace("+ 5 gold", "+ 2 wood"))["activities"];
    assert_eq!(entry(activities, "chop")["income"], 217.0);
    assert_eq!(activities.as_array().unwrap().len(), 3);
}

#[test]
fn a_tool_adds_what_is_lost_without_it() {
    let axe = json!({ "name": "axe", "adds": 140.0, "cost": 280.0, "paidAfter": 2.0 });
    assert_eq!(daily(FOREST)["perks"], json!([axe]));
    assert_eq!(report(FOREST, BalanceOptions::new().without("axe"))["income"], 75.0);
    assert_eq!(report(FOREST, BalanceOptions::new().without("saw"))["income"], 125.0);
    let error = balance(&read(FOREST), &BalanceOptions::new().without("axx")).unwrap_err();
    assert_eq!(error.help(), Some("did you mean `axe`?"));
}

#[test]
fn a_modifier_that_everyone_has_is_a_perk_with_no_cost() {
    let report = daily(&format!("{FOREST}modifier guild: sell at 115%, item plank, round down"));
    assert_eq!((&report["income"], &report["withoutPerks"]), (&json!(245.0), &json!(215.0)));
    assert_eq!(entry(&report["perks"], "guild")["adds"], 30.0);
    let plank = entry(&report["margins"], "sell(plank)");
    assert_eq!((&plank["price"], &plank["with"]), (&json!(8.0), &json!(["guild"])));
}

#[test]
fn a_player_without_a_perk_has_none_of_its_loops_and_margins() {
    let game = format!(
        "{FOREST}asset guild\nrate join: 500 gold -> guild
         \nmodifier member: sell at 130%, item plank, round down, keep guild"
    );
    assert_eq!(daily(&game)["unpacedLoops"], 1);
    let report = report(&game, BalanceOptions::new().without("guild"));
    assert_eq!((&report["income"], &report["loops"]), (&json!(215.0), &json!([])));
    assert_eq!((&report["margins"][0]["price"], &report["safeSale"]), (&json!(7.0), &json!(0.125)));
}

#[test]
fn a_sale_that_may_be_a_loop_is_never_shown_as_safe() {
    let report = daily(
        "currency gold\nasset wheat, bread, guild\naccount player: 60 gold\nrate join: 500 gold -> guild
         \nrate buy(wheat): 12 gold -> wheat\nrate bake: 3 wheat -> bread\nrate sell(bread): bread -> 30 gold
         \nmodifier member: sell at 125%, round down, keep guild\nevery day as rent: up to 20 gold -> nothing",
    );
    let bread = entry(&report["margins"], "sell(bread)");
    assert_eq!((&bread["price"], &bread["breakEven"]), (&json!(37.0), &json!(36.0)));
}

#[test]
fn margins_take_energy_as_free_and_leave_intended_rates_out() {
    let report = daily(FOREST);
    let margins = report["margins"].as_array().unwrap().iter();
    let margins =
        Vec::from_iter(margins.map(|it| json!([it["rate"], it["price"], it["breakEven"]])));
    let sales =
        json!([["sell(plank)", 7.0, 8.0], ["sell(statue)", 15.0, 20.0], ["sell(wood)", 2.0, 4.0]]);
    assert_eq!(json!(margins), sales);
    assert_eq!(report["safeSale"], 0.125);
    assert!((report["safeBonus"].as_f64().unwrap() - 1.0 / 7.0).abs() < 1e-9);
}

#[test]
fn a_by_product_counts_in_a_margin_at_its_best_use() {
    let report = daily(
        "currency gold\nasset cow, meat, hide, thread, coat
         \nrate buy_cow: 100 gold -> cow\nrate buy_thread: 5 gold -> thread
         \nrate butcher: cow -> meat + hide\nrate sew: hide + thread -> coat
         \nrate sell_meat: meat -> 50 gold\nrate sell_hide: hide -> 10 gold\nrate sell_coat: coat -> 45 gold",
    );
    assert_eq!(entry(&report["margins"], "sell_meat")["breakEven"], 60.0);
    assert_eq!(report["safeSale"].as_f64().map(|it| (it * 105.0).round()), Some(10.0));
    assert_eq!((&report["income"], &report["per"]), (&json!(0.0), &Value::Null));
}

#[test]
fn a_loop_that_nothing_paces_leaves_no_income() {
    let report = daily(&FOREST.replace("plank -> 7", "plank -> 9"));
    assert_eq!((&report["income"], &report["conclusion"]), (&Value::Null, &json!("finding")));
    assert_eq!((&report["unpacedLoops"], &report["plan"]), (&json!(1), &json!([])));
    assert_eq!(
        (&report["margins"][0]["breakEven"], &report["safeSale"]),
        (&json!(8.0), &Value::Null)
    );
}

#[test]
fn a_loop_that_energy_paces_counts_in_the_income() {
    // Each statue of bought wood gains 40 for 10 energy.
    let report = daily(&FOREST.replace("statue -> 15", "statue -> 60"));
    assert_eq!((&report["income"], &report["unpacedLoops"]), (&json!(405.0), &json!(0)));
    assert_eq!(report["loops"][0]["payer"], "sell(statue)");
}

#[test]
fn a_delay_does_not_pace_a_crop_that_needs_no_plot() {
    let report = daily(
        "currency gold\nasset seed, wheat\naccount player: 20 gold\nrate buy: 4 gold -> seed
         \nrate grow: seed -> wheat after 2 days\nrate sell: wheat -> 5 gold",
    );
    assert_eq!((&report["income"], &report["conclusion"]), (&Value::Null, &json!("finding")));
}

#[test]
fn an_intended_rate_with_no_limit_is_named() {
    let report = daily(&format!("{FOREST}intended rate wages: nothing -> 5 gold"));
    assert_eq!((&report["income"], &report["unpaced"]), (&Value::Null, &json!(["wages"])));
    assert_eq!(report["conclusion"], "undecided");
}

#[test]
fn time_restocks_and_rent_all_count() {
    let game = "currency eur decimals 2\nasset ore, bar\naccount player\naccount shop: 20 ore
        \nrate buy: 1.50 eur + shop.ore -> ore\nrate smelt: ore -> bar takes 10 minutes
        \nrate sell: bar -> 4 eur\nrate beg: nothing -> 0.10 eur takes 20 minutes
        \nevery 12 hours: set shop.ore to 20\nevery week as rent: 70 eur -> nothing";
    // 40 bars gain 100, the other 1,040 minutes bring 5.20, and the rent is 10.
    let day = daily(game);
    assert_eq!((&day["income"], &day["exact"]), (&json!(95.2), &json!(true)));
    assert_eq!(entry(&day["limits"], "shop.ore")["worth"], 2.45);
    let time = json!({ "asset": "time", "amount": 1440.0, "worth": 0.005, "unit": "minute" });
    assert_eq!(*entry(&day["limits"], "time"), time);
    assert_eq!(report(game, BalanceOptions::new().per("12 hours"))["income"], 47.6);
    assert_eq!(report(game, BalanceOptions::new().per("rent"))["income"], 666.4);
}

#[test]
fn a_plot_is_worth_a_day_of_its_crop() {
    let report = daily(
        "currency gold\nasset seed, wheat, plot\naccount player: 20 gold + 4 plot
         \nrate buy: 4 gold -> seed\nintended rate grow: seed + plot -> 3 wheat + plot after 2 days
         \nrate sell: wheat -> 5 gold",
    );
    assert_eq!((&report["income"], &report["exact"]), (&json!(22.0), &json!(true)));
    assert_eq!(report["limits"][0], json!({ "asset": "plot", "amount": 4.0, "worth": 5.5 }));
}

#[test]
fn a_daily_quota_is_a_limit_and_a_draw_counts_as_its_average() {
    let report = daily(
        "currency gold\nasset fish\nasset sold max 10
         \nintended rate catch: nothing -> one of { 3: fish, 1: nothing } takes 1 hour
         \nrate sell: fish -> 10 gold + sold\nrate dump: fish -> 1 gold\nevery day: set sold to 0",
    );
    assert_eq!((&report["income"], &report["exact"]), (&json!(108.0), &json!(true)));
    assert_eq!(report["limits"][0], json!({ "asset": "sold", "amount": 10.0, "worth": 9.0 }));
    let catch = json!({ "rate": "catch", "cost": 0.75, "mean": 0.75, "best": 1.0, "chance": 0.75 });
    assert_eq!(report["draws"], json!([catch]));
}

#[test]
fn energy_that_lapses_is_spent_in_whole_firings() {
    let game = |scale: u32| {
        let (energy, work) = (100 * scale, 7 * scale);
        daily(&format!(
            "currency gold\nasset energy\nintended rate day: set energy to {energy}
             \nrate work: {work} energy -> 10 gold"
        ))
    };
    let followed = game(1);
    assert_eq!((&followed["income"], &followed["exact"]), (&json!(140.0), &json!(true)));
    // With so many levels only the total is followed, and the report must not call its bound exact.
    let summed = game(1_000_000);
    assert_eq!((&summed["reached"], &summed["exact"]), (&json!(140.0), &json!(false)));
}

#[test]
fn a_refill_with_thousands_of_cases_leaves_every_figure_known() {
    let report = daily(
        "currency gold\nasset energy, minute\nevery day: set energy to 60, minute to 50
         \nrate dig: 2 energy + minute -> 6 gold\nrate fish: energy + 2 minute -> 6 gold
         \nrate beg: energy + minute -> 3 gold",
    );
    // An energy and a minute are worth 2 each.
    assert_eq!((&report["income"], &report["proved"]), (&json!(220.0), &json!(true)));
    assert_eq!(entry(&report["activities"], "beg")["shortfall"], 1.0);
}

#[test]
fn of_two_limits_that_are_only_used_together_one_more_of_either_adds_nothing() {
    let report = daily(
        "currency gold\nasset energy, minute\nintended rate day: nothing -> 10 energy + 10 minute
         \nrate work: energy + minute -> 3 gold",
    );
    let worths = ["energy", "minute"].map(|it| entry(&report["limits"], it)["worth"].as_f64());
    assert_eq!((&report["income"], worths), (&json!(30.0), [Some(0.0); 2]));
}

#[test]
fn what_nothing_gives_is_in_no_plan_and_still_has_its_worth() {
    let report = daily(&format!(
        "{FOREST}asset pearl, ring, key\nrate set: pearl + plank -> ring\nrate sell(ring): ring -> 50 gold
         \nintended rate loot: energy -> 99 gold keep key"
    ));
    assert_eq!((&report["income"], &report["values"]["pearl"]), (&json!(215.0), &json!(43.0)));
}

#[test]
fn an_end_of_play_is_no_limit_on_the_income() {
    for end in ["gold >= 2000", "days >= 30"] {
        let game = FOREST.replace("+ 5 gold", "+ 5 gold + days");
        let report = daily(&format!("{game}asset days\nend when {end}"));
        assert_eq!((&report["income"], &report["exact"]), (&json!(215.0), &json!(true)), "{end}");
        assert_eq!(report["margins"][0]["breakEven"], 8.0);
    }
}

#[test]
fn a_period_that_the_model_lacks_is_an_error_that_names_the_choices() {
    for (per, message) in [("hour", "nothing in the model takes time"), ("dya", "no intended rate")]
    {
        let error = balance(&read(FOREST), &BalanceOptions::new().per(per)).unwrap_err();
        assert!(
            error.message().contains(message) && error.help().unwrap().contains("`day`"),
            "{error}"
        );
    }
}

#[test]
fn of_several_currencies_the_one_that_most_sales_pay_in_is_the_target() {
    let prices = "item,buy,sell,currency\nrope,10,4,gold\nlamp,30,9,gold\nring,5,1,tokens";
    let options = ReadOptions::new().start("100").unlimited_stock();
    let model = Model::read([File::new("prices.csv", prices)], &options).unwrap();
    let report = balance(&model, &BalanceOptions::new()).unwrap();
    assert_eq!((&json(&report)["target"], report.margins().len()), (&json!("gold"), 2));
}

#[test]
fn a_stopped_balance_is_undecided() {
    let options = BalanceOptions::new().limits(Limits::new().time(std::time::Duration::ZERO));
    let report = balance(&read(FOREST), &options).unwrap();
    assert_eq!((report.stop(), report.income()), (Some(Stop::Time), None));
    assert_eq!(report.conclusion(), Conclusion::Undecided);
}
