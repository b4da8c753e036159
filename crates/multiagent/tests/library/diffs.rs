//! What a patch changes.

use multiagent::{
    BalanceOptions, Conclusion, DiffOptions, DiffReport, File, Limits, Model, ReadOptions, Stop,
    balance, diff,
};
use serde_json::{Value, json};

/// A day buys 25 ore for 250 gold, or 20 fish for 180.
const GAME: &str = "currency gold
asset energy, ore, fish, potion
account player: 100 gold
intended rate day: nothing -> 100 energy
rate mine: 4 energy -> ore
rate angle: 5 energy -> fish
rate sell_ore: ore -> 10 gold
rate sell_fish: fish -> 9 gold
rate buy_potion: 10 gold -> potion
rate sell_potion: potion -> 8 gold
";

fn model(text: &str) -> Model {
    let read = Model::read([File::new("game.econ", text)], &ReadOptions::new());
    read.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    })
}

fn patched(text: &str, edits: &[(&str, &str)]) -> DiffReport {
    diff(&model(text), &model(&edited(text, edits)), &DiffOptions::new()).unwrap()
}

/// The part, the name and the values of each change.
fn told(report: &DiffReport) -> Value {
    let changes = crate::json(&report.changes());
    let each = changes.as_array().unwrap().iter();
    each.map(|it| json!([it["part"], it["name"], it["before"], it["after"]])).collect()
}

#[test]
fn layout_order_and_spare_decimals_are_no_change() {
    let text = format!("{GAME}rate tax: floor(5% * gold) gold -> nothing when gold >= 20\n");
    let reversed: Vec<_> = text.lines().rev().collect();
    let other = reversed.join("  # so\n\n").replace("-> 10 gold", "-> 10.00 gold");
    let other = other.replace("currency gold", "currency gold decimals 2");
    let report = diff(&model(GAME), &model(&other), &DiffOptions::new()).unwrap();
    assert_eq!(Vec::from_iter(report.changes().iter().map(|it| it.rate())), [Some("tax")]);
    let same = diff(&model(GAME), &model(GAME), &DiffOptions::new()).unwrap();
    assert!(same.changes().is_empty());
    assert_eq!((same.conclusion(), same.income()), (Conclusion::Clear, (Some(250.0), Some(250.0))));
}

#[test]
fn the_income_the_plan_and_the_chief_cause_move_with_the_prices() {
    let edits =
        [("-> 10 gold", "-> 6 gold"), ("-> 9 gold", "-> 10 gold"), ("-> 8 gold", "-> 9 gold")];
    let report = patched(GAME, &edits);
    assert_eq!(report.income(), (Some(250.0), Some(200.0)));
    assert_eq!(
        [report.entered(), report.left()].map(|it| it.join(" ")),
        ["angle sell_fish", "mine sell_ore"]
    );
    assert_eq!(report.chief_cause().unwrap().rate(), Some("sell_ore"));
    let json = crate::json(&report);
    let causes = json!([
        { "changes": [0], "alone": -70.0, "last": -50.0 },
        { "changes": [1], "alone": 0.0, "last": 20.0 },
    ]);
    assert_eq!(json["causes"], causes);
    let first = json!({
        "kind": "changed", "part": "gives", "rate": "sell_ore", "name": "gold",
        "before": "10", "after": "6", "file": "game.econ", "line": 7, "column": 23,
    });
    assert_eq!(json["changes"][0], first);
    let margin = &json["margins"][0];
    let figures =
        [&margin["before"]["price"], &margin["after"]["price"], &margin["after"]["breakEven"]];
    assert_eq!(
        (&margin["rate"], figures.map(|it| it.as_f64().unwrap())),
        (&json!("sell_potion"), [8.0, 9.0, 10.0])
    );
}

#[test]
fn changes_are_weighed_across_other_decimals_new_items_and_starts() {
    let edits = [
        ("currency gold", "currency gold decimals 2\nasset bar\nrate sell_bar: bar -> 22.50 gold"),
        ("100 energy", "120 energy"),
        ("rate mine", "rate smelt: 2 ore -> bar\nrate mine"),
    ];
    let report = patched(GAME, &edits);
    assert_eq!(report.income(), (Some(250.0), Some(337.5)));
    let causes = crate::json(&report)["causes"].take();
    let effects: Vec<_> =
        causes.as_array().unwrap().iter().map(|it| json!([it["alone"], it["last"]])).collect();
    assert_eq!(json!(effects), json!([[50.0, 56.25], [0.0, 37.5], [0.0, 37.5]]));

    let farm = "currency gold\nasset plot, corn\naccount player: 2 plot\nrate sell: corn -> 5 gold\n\
                intended rate grow: plot -> plot + corn after 1 day";
    let report = patched(farm, &[("2 plot", "6 plot"), ("5 gold", "4 gold")]);
    assert_eq!(report.income(), (Some(10.0), Some(24.0)));
    assert_eq!(report.chief_cause().unwrap().name(), Some("plot"));
}

#[test]
fn every_kind_of_number_and_rule_is_told() {
    let text = "currency gold\nasset key max 3\nasset gem\naccount player: 5 gold\naccount shop: 2 gem\n\
                rate dig: key -> one of { 1: gem, 3: nothing } takes 2 minutes\n\
                rate pawn: gem -> 9 gold when gold <= 50\nrate old: 7 gold -> key\n\
                rate order: 20 gold + shop.gem -> gem\nallow 80 gold per day";
    let edits = [
        ("max 3", "max 4"),
        ("2 gem", "1 gem"),
        ("3: nothing", "1: nothing"),
        ("2 minutes", "90 seconds"),
        ("<= 50", "<= 40"),
        ("rate old: 7 gold", "rate new: 8 gold"),
        ("80 gold", "70 gold"),
    ];
    let expected = json!([
        ["duration", null, "2 minutes", "1 minute 30 seconds"],
        ["chance", "1 gem", "25%", "50%"],
        ["chance", "nothing", "75%", "50%"],
        ["rule", null, "… when gold <= 50", "… when gold <= 40"],
        ["rate", null, null, "rate new: 8 gold -> key"],
        ["rate", null, "rate old: 7 gold -> key", null],
        ["start", "shop.gem", "2", "1"],
        ["max", "key", "3", "4"],
        ["declaration", "allow", "80 gold per 1 day", "70 gold per 1 day"],
    ]);
    assert_eq!(told(&patched(text, &edits)), expected);
}

#[test]
fn a_let_is_one_change_however_many_rates_follow_it() {
    let text = "currency gold\nlet back = 50%\ntable goods(item, price): axe, 10; bow, 20; cap, 30\n\
                asset item for goods(item, _)\naccount player: 100 gold\n\
                rate buy(item) for goods(item, price): price gold -> item\n\
                rate sell(item) for goods(item, price): item -> (price * back) gold";
    let report = patched(text, &[("50%", "80%"), ("30", "40")]);
    let expected =
        json!([["number", "back", "50%", "80%"], ["number", "price of cap", "30", "40"]]);
    assert_eq!(told(&report), expected);
    assert_eq!(report.changes()[0].location().unwrap().line(), 2);
    assert_eq!(crate::json(&report)["changes"][0]["follows"].as_array().unwrap().len(), 3);
}

#[test]
fn a_price_stands_for_its_modified_form_and_a_modifier_for_its_prices() {
    let text = format!("{GAME}modifier guild: sell at 110%, round nearest");
    assert_eq!(
        told(&patched(&text, &[("-> 9 gold", "-> 7 gold")])),
        json!([["gives", "gold", "9", "7"]])
    );
    let report = patched(&text, &[("110%", "120%")]);
    let [change] = report.changes() else { panic!("{:?}", report.changes()) };
    assert_eq!((change.after(), change.location()), (Some("12"), None));
    assert_eq!(report.income(), (Some(275.0), Some(300.0)));
}

#[test]
fn only_a_new_or_greater_loop_is_a_finding() {
    let at = |price: u32| model(&GAME.replace("-> 8 gold", &format!("-> {price} gold")));
    let cases = [
        (8, 10, Conclusion::Clear, 0, 0),
        (8, 12, Conclusion::Finding, 1, 0),
        (12, 13, Conclusion::Finding, 1, 0),
        (12, 12, Conclusion::Clear, 0, 0),
        (13, 12, Conclusion::Clear, 0, 0),
        (12, 10, Conclusion::Clear, 0, 1),
    ];
    for (old, new, conclusion, opened, ended) in cases {
        let report = diff(&at(old), &at(new), &DiffOptions::new()).unwrap();
        let found = (report.conclusion(), report.new_loops().count(), report.ended_loops().count());
        assert_eq!(found, (conclusion, opened, ended), "{old} to {new}");
        assert_eq!(report.income().1, (new <= 10).then_some(250.0), "{old} to {new}");
        let before = crate::json(&report)["newLoops"][0]["before"]["gain"].clone();
        assert_eq!(before, if (old, new) == (12, 13) { json!("2") } else { Value::Null });
    }
}

#[test]
fn a_new_loop_does_not_hide_behind_an_old_one_with_the_same_payer() {
    let text = edited(GAME, &[("-> 8 gold", "-> 15 gold")])
        + "asset herb\nrate buy_herb: 16 gold -> herb\nrate brew: herb -> potion";
    let report = patched(&text, &[("16 gold", "14 gold")]);
    let opened: Vec<Vec<_>> = report.new_loops().map(|it| it.rates().collect()).collect();
    assert_eq!(opened, [["brew", "buy_herb", "sell_potion"]]);
    assert_eq!(report.ended_loops().count(), 0);

    let swapped =
        patched(&text, &[("16 gold", "14 gold"), ("10 gold -> potion", "20 gold -> potion")]);
    let ended: Vec<Vec<_>> = swapped.ended_loops().map(|it| it.rates().collect()).collect();
    assert_eq!((swapped.new_loops().count(), ended), (1, vec![vec!["buy_potion", "sell_potion"]]));
}

#[test]
fn a_loop_that_pays_less_has_neither_grown_nor_ended() {
    // The stamps still pay for every way to be rid of the gems, though the best way is another.
    let text = "currency gold\nasset gem, stamp\naccount player: 500 gold\n\
                rate buy: 10 gold -> gem + stamp\nrate sell: gem -> 8 gold\n\
                rate redeem: 5 stamp -> 40 gold\nrate pawn: 3 gem -> 22 gold";
    for price in ["7 gold", "5 gold", "1 gold"] {
        let report = patched(text, &[("8 gold", price)]);
        let found = (report.conclusion(), report.ended_loops().count());
        assert_eq!(found, (Conclusion::Clear, 0), "{price}");
    }
}

#[test]
fn a_run_that_is_stopped_is_no_all_clear() {
    let options = DiffOptions::new().limits(Limits::new().watch(|_| Err(Stop::Interrupt)));
    let new = model(&GAME.replace("-> 8 gold", "-> 9 gold"));
    let report = diff(&model(GAME), &new, &options).unwrap();
    assert_eq!(
        (report.conclusion(), report.stop()),
        (Conclusion::Undecided, Some(Stop::Interrupt))
    );
    assert_eq!(report.changes().len(), 1);
}

#[test]
fn in_a_large_patch_the_chief_cause_is_the_one_that_trying_every_change_finds() {
    let game = |prices: &[u32]| {
        let rates = prices.iter().enumerate().map(|(at, price)| {
            format!("asset a{at}\nrate get{at}: {} energy -> a{at}\nrate sell{at}: a{at} -> {price} gold\n", 2 + at % 3)
        });
        model(&format!(
            "currency gold\nasset energy\nintended rate day: nothing -> 60 energy\n{}",
            String::from_iter(rates)
        ))
    };
    // With one limit, the best plan spends all of it on the best price for its energy.
    let income = |prices: &[u32]| {
        prices
            .iter()
            .enumerate()
            .map(|(at, price)| i64::from(60 * price) / (2 + at as i64 % 3))
            .max()
            .unwrap()
    };
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [old, new] = [(); 2].map(|()| Vec::from_iter((0..24).map(|_| random.u32(10..1_000))));
        let effect = |at: usize| {
            let (mut alone, mut undone) = (old.clone(), new.clone());
            (alone[at], undone[at]) = (new[at], old[at]);
            let whole = income(&new) - income(&old);
            (income(&alone) - income(&undone) + whole) * whole.signum()
        };
        let report = diff(&game(&old), &game(&new), &DiffOptions::new()).unwrap();
        let chief = report.chief_cause().unwrap().rate().unwrap()["sell".len()..].parse().unwrap();
        assert_eq!(effect(chief), (0..24).map(effect).max().unwrap(), "{seed}");
        assert_eq!(
            report.income().1,
            balance(&game(&new), &BalanceOptions::new()).unwrap().income()
        );
    }
}

#[cfg(feature = "front")]
#[test]
fn a_request_holds_the_files_of_the_old_version() {
    use multiagent::front::{Bytes, Output, Request, respond};

    let old = Bytes(File::new("game.econ", GAME));
    let request = json!({ "job": { "diff": { "oldFiles": [old] } }, "outputs": ["markdown"] });
    let request: Request = serde_json::from_value(request).unwrap();
    let new = model(&GAME.replace("-> 10 gold", "-> 12 gold")).reviewed();
    let response = respond(Some(&new), &request, Limits::new()).unwrap();
    let headline =
        "### With 1 change, no loop opens and the best income rises from 250 to 300 gold a day.\n";
    assert!(response.outputs[&Output::Markdown].starts_with(headline), "{:?}", response.outputs);
}

#[test]
fn a_patch_that_takes_the_top_off_the_income_is_no_all_clear() {
    let report = patched(GAME, &[("rate mine: 4 energy", "intended rate mine: nothing")]);
    assert_eq!(
        (report.income(), report.conclusion()),
        ((Some(250.0), None), Conclusion::Undecided)
    );
}
