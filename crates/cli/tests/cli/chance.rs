//! Audits of models with chance.

use serde_json::json;

use super::Desk;

fn casino(prize: u32) -> Desk {
    let desk = Desk::new();
    let gamble = format!("rate gamble: 5 gold -> one of {{ 1: {prize} gold, 9: nothing }}");
    desk.write("casino.econ", format!("currency gold\naccount player: 100 gold\n{gamble}\n"));
    desk
}

#[test]
fn a_prize_of_51_is_a_loop_with_no_certificate_and_its_mended_copy_is_fair() {
    let desk = casino(51);
    let (code, report) = desk.json("audit casino.econ --reviewed --evidence e.json");
    let found = &report["loops"][0];
    assert_eq!((code, &report["verdict"], &found["gain"]), (1, &json!("unbounded"), &json!("1")));
    assert_eq!((&found["basis"], &found["certificate"]), (&json!("expected"), &json!(null)));
    assert_eq!(found["steps"], json!([{ "rate": "gamble", "units": "10" }]));
    assert_eq!(desk.run("verify e.json").code, 0);
    let ran =
        desk.run("audit casino.econ --reviewed --write-mended new --html p.html --sarif p.sarif");
    insta::assert_snapshot!(ran.stdout);
    for file in ["p.html", "p.sarif"] {
        assert!(desk.read(file).contains("+1 gold every 10 steps on average"), "{file}");
    }
    assert_eq!(desk.json("audit new/casino.econ --reviewed").1["verdict"], "fair");
}

#[test]
fn a_prize_of_49_is_fair_and_keeps_no_limit_on_the_gain() {
    let desk = casino(49);
    let (code, report) = desk.json("audit casino.econ --reviewed --evidence e.json");
    assert_eq!(
        (code, &report["verdict"], &report["basis"]),
        (0, &json!("fair"), &json!("expected"))
    );
    assert!(report["bound"].is_null() && report["loops"] == json!([]));
    assert_eq!(desk.json("verify e.json").1["claim"]["basis"], "expected");
    assert_eq!(desk.run("audit casino.econ --reviewed --max-gain 1000000").code, 1);
    assert_eq!(desk.run("audit casino.econ").code, 3);
}

#[test]
fn an_accepted_gamble_does_not_hide_a_new_one() {
    let desk = casino(51);
    desk.run("audit casino.econ --write-baseline known.json");
    let audit = || desk.run("audit casino.econ --reviewed --baseline known.json").code;
    assert_eq!(audit(), 0);
    desk.write(
        "casino.econ",
        desk.read("casino.econ") + "rate spin: gold -> one of { 1: 3 gold, 1: nothing }\n",
    );
    assert_eq!(audit(), 1);
}

#[test]
fn a_long_average_pass_is_shown_in_round_numbers() {
    let desk = Desk::new();
    let rules = "currency gold\nasset hero, pity\naccount player: 100 gold\nrate sell: hero -> 900 gold\n\
                 rate pull(n) for n in 0..6: 100 gold + n pity -> one of { 2%: hero, else: (n + 1) pity } when pity == n\n\
                 rate sure_pull: 100 gold + 7 pity -> hero\n";
    desk.write("gacha.econ", rules);
    insta::assert_snapshot!(desk.run("audit gacha.econ --reviewed").stdout);
}

#[test]
fn with_no_currency_only_what_grows_on_average_is_listed() {
    let desk = Desk::new();
    let farm = |seeds| {
        let sow = format!("rate sow: seed -> one of {{ 1: {seeds} seed, 2: nothing }}");
        desk.write("farm.econ", format!("asset seed\naccount player: seed\n{sow}\n"));
        let (code, report) = desk.json("audit farm.econ --reviewed --evidence e.json");
        assert_eq!(desk.run("verify e.json").code, 0);
        (code, report["verdict"].clone(), report["cleared"].clone())
    };
    assert_eq!(farm(4), (1, json!("unbounded"), json!([])));
    assert_eq!(farm(3), (0, json!("fair"), json!(["seed"])));
    assert_eq!(farm(1), (0, json!("bounded"), json!(["seed"])));
}

#[test]
fn an_accepted_payer_with_no_price_to_lower_does_not_hide_a_better_way_to_it() {
    let shop = "currency gold\nasset crate\naccount player: 100 gold\nrate buy: 10 gold -> crate\n";
    for payer in [
        "rate open: crate -> one of { 1: 21 gold, 1: nothing }\n",
        "account ann\naccount bob\nrate open(to in [ann, bob]): crate -> 11 gold + to.crate\n",
    ] {
        let desk = Desk::new();

        desk.write("crates.econ", format!("{shop}{payer}"));
        desk.run("audit crates.econ --write-baseline known.json");
        let audit = || desk.run("audit crates.econ --reviewed --baseline known.json").code;
        assert_eq!(audit(), 0, "{payer}");
        desk.write("crates.econ", format!("{shop}{payer}rate cheap: gold -> crate\n"));
        assert_eq!(audit(), 1, "{payer}");
    }
}
