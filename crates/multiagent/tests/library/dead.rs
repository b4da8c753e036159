//! Dead content: what cannot be had, what is useless, and what is never worth making.

use std::collections::BTreeSet;

use multiagent::{BalanceOptions, BalanceReport, File, Model, ReadOptions, balance};
use serde_json::{Value, json};

const DAY: &str = "currency gold\nasset energy, ore\nintended rate day: nothing -> 100 energy\n\
                   rate mine: 4 energy -> ore\nrate sell_ore: ore -> 10 gold\n";

fn balanced(text: &str) -> BalanceReport {
    let model = Model::read([File::new("game.econ", text)], &ReadOptions::new());
    let model = model.unwrap_or_else(|error| panic!("{error}\n{text}"));
    balance(&model, &BalanceOptions::new().per("day")).unwrap()
}

/// A game of mining, with more rules from line 6 on.
fn with(rules: &str) -> BalanceReport {
    balanced(&format!("{DAY}{rules}"))
}

fn entry(report: &BalanceReport, name: &str) -> Value {
    let all = crate::json(report)["dead"].as_array().unwrap().clone();
    all.into_iter().find(|entry| entry["name"] == name).unwrap()
}

#[test]
fn only_the_root_cause_is_unobtainable_and_the_rest_is_lost_with_it() {
    let report = with(
        "asset moonflower, elixir, tonic\nrate brew: ore + moonflower -> elixir\n\
         rate dilute: elixir -> 2 tonic\nrate sell_tonic: tonic -> 50 gold",
    );
    assert_eq!(report.unobtainable(), ["moonflower"]);
    let expected = json!({
        "name": "moonflower", "kind": "unobtainable", "reason": "no-source",
        "file": "game.econ", "line": 7, "column": 18,
        "lost": ["elixir", "tonic"], "lostRates": ["brew", "dilute", "sell_tonic"],
    });
    assert_eq!(entry(&report, "moonflower"), expected);
}

#[test]
fn what_needs_two_missing_items_is_lost_with_each() {
    let report = with("asset sun, moon, clock\nrate build: sun + moon -> clock");
    assert_eq!(report.unobtainable(), ["moon", "sun"]);
    for root in ["moon", "sun"] {
        assert_eq!(entry(&report, root)["lost"], json!(["clock"]));
    }
}

#[test]
fn a_circle_with_no_way_in_is_a_root_cause() {
    let circle = "asset egg, hen, dust\nrate hatch: egg + ore -> hen\nrate lay: hen -> egg\n";
    let report = with(&format!("{circle}rate grind: egg -> dust"));
    assert_eq!(report.unobtainable(), ["egg", "hen"]);
    assert_eq!(entry(&report, "egg")["with"], json!(["hen"]));
    assert_eq!(with(&format!("{circle}rate conjure: dust -> egg")).unobtainable(), ["dust"]);
    let fed = with(&circle.replace("egg + ore", "egg + dust"));
    assert_eq!(fed.unobtainable(), ["dust", "egg", "hen"]);
    let started = with(&format!("{circle}rate grind: egg -> dust\naccount player: 1 egg"));
    assert!(started.unobtainable().is_empty());
    let seeds = with("asset seed\nrate grow: seed + energy -> 2 seed");
    assert_eq!(entry(&seeds, "seed")["reason"], "circle");
}

#[test]
fn a_tool_a_guard_or_a_formula_may_be_what_is_lacking() {
    for rule in
        ["ore -> gem keep key", "ore -> gem when key >= 1", "(2 * n) key -> n gem choose n in 1..5"]
    {
        let report = with(&format!("asset key, gem\nrate open: {rule}"));
        assert_eq!(report.unobtainable(), ["key"], "{rule}");
        assert_eq!(entry(&report, "key")["lost"], json!(["gem"]), "{rule}");
    }
    let short = with("asset key, gem\naccount player: 3 key\nrate open: 5 key -> gem");
    assert_eq!(short.unobtainable(), ["gem"]);
    assert_eq!(entry(&short, "gem")["reason"], "stuck");
}

#[test]
fn sinks_goals_tools_counters_and_costs_are_not_useless() {
    let report = with(
        "asset house, crown, pick, days, earned, effort, boot, statue, slag, bar\n\
         goal crown >= 1\nminimize effort\n\
         rate buy_house: 500 gold -> house\nrate forge: 9 ore -> crown + effort\n\
         rate make_pick: 2 ore -> pick\nrate dig: 3 energy -> one of { 9: ore, 1: boot } keep pick\n\
         rate carve: 5 ore -> statue\nrate smelt: 2 ore + energy -> bar + slag\n\
         rate sell_bar: bar -> 30 gold + 30 earned\nintended rate dawn: nothing -> days",
    );
    assert_eq!(report.useless(), ["boot", "slag", "statue"]);
    assert_eq!(report.unused(), ["carve"]);
    assert!(report.unobtainable().is_empty());
}

#[test]
fn sets_are_never_named_and_their_members_are_used_through_them() {
    let report = with(
        "asset oak, ash, table\nrate chop: energy -> oak\n\
         rate build: (oak or ash) + energy -> table\nrate sell_table: table -> 9 gold",
    );
    assert_eq!(report.unobtainable(), ["ash"]);
    assert_eq!(entry(&report, "ash")["lostRates"], json!([]));
    assert!(report.useless().is_empty() && report.unused().is_empty());
}

#[test]
fn each_unused_recipe_has_its_reason() {
    let report = with(
        "asset bar, ring, glass, sand, vase, wire, toy\n\
         rate smelt: 2 ore + energy -> bar\nrate smelt_slowly: 4 ore + 3 energy -> 2 bar\n\
         rate sell_bar: bar -> 30 gold\n\
         rate cast: 2 bar + energy -> ring\nrate sell_ring: ring -> 59 gold\n\
         rate buy_sand: 7 gold -> sand\nrate melt: 3 sand + energy -> glass\n\
         rate blow: glass + energy -> vase\nrate sell_vase: vase -> 20 gold\n\
         rate draw: energy -> wire\nrate bend: wire -> toy",
    );
    assert_eq!(report.unused(), ["bend", "blow", "cast", "draw", "melt", "smelt_slowly"]);
    let loss =
        |name| ["inputs", "outputs"].map(|side| entry(&report, name)[side].as_f64().unwrap());
    assert_eq!([loss("cast"), loss("melt")], [[60.0, 59.0], [21.0, 20.0]]);
    assert_eq!(entry(&report, "smelt_slowly")["rate"], "smelt");
    assert_eq!(entry(&report, "bend")["reason"], "makes-useless");
    assert_eq!(entry(&report, "draw")["reason"], "leads-nowhere");
}

#[test]
fn a_recipe_that_pays_once_a_sale_runs_out_or_that_rids_of_a_burden_is_not_unused() {
    let stocked = with(
        "asset bar, quota, junk\nasset slag max 5\nintended rate market: energy -> quota\n\
         rate dig: energy -> bar + slag\nrate sell_bar: bar + quota -> 90 gold\n\
         rate scrap: bar -> ore\nrate dump: slag -> junk",
    );
    assert!(stocked.unused().is_empty(), "{:?}", stocked.unused());
}

/// A game with two limits, gathering, shops and recipes, some of them with chance or a tool.
fn random_game(random: &mut fastrand::Rng) -> String {
    let items = 7;
    let (minutes, energy) = (random.u32(1..200), random.u32(1..200));
    let mut text = format!(
        "currency gold\nasset minutes, energy\nasset item(n) for n in 0..{}\naccount player: 500 gold\n\
         intended rate day: nothing -> {minutes} minutes + {energy} energy\n",
        items - 1
    );
    let lots = |random: &mut fastrand::Rng, most: usize| {
        let chosen: BTreeSet<_> =
            (0..random.usize(1..=most)).map(|_| random.u32(0..items)).collect();
        let lots: Vec<_> =
            chosen.iter().map(|it| format!("{} item({it})", random.u32(1..4))).collect();
        lots.join(" + ")
    };
    for at in 0..items {
        let price = random.u32(1..30);
        if random.u8(0..3) > 0 {
            text += &format!("rate sell{at}: item({at}) -> {price} gold\n");
        }
        if random.u8(0..4) == 0 {
            text += &format!("rate buy{at}: {} gold -> item({at})\n", price + random.u32(1..20));
        }
    }
    for at in 0..2 {
        text += &format!("rate gather{at}: {} energy -> {}\n", random.u32(1..5), lots(random, 2));
    }
    for at in 0..8 {
        let (inputs, mut outputs) = (lots(random, 3), lots(random, 2));
        match random.u8(0..8) {
            0 => outputs = format!("one of {{ 1: {outputs}, 2: {} }}", lots(random, 1)),
            1 => outputs += &format!(" keep item({})", random.u32(0..items)),
            _ => {}
        }
        text += &format!("rate make{at}: {inputs} + {} minutes -> {outputs}\n", random.u32(1..4));
    }
    text
}

#[test]
fn no_best_plan_has_an_unused_recipe() {
    let (mut unused, mut planned) = (0, 0);
    for seed in 0..40 {
        let text = random_game(&mut fastrand::Rng::with_seed(seed));
        let report = balanced(&text);
        for (rate, _) in report.plan() {
            assert!(!report.unused().iter().any(|it| it == rate), "{rate} in\n{text}");
            planned += usize::from(rate.starts_with("make"));
        }
        unused += report.unused().len();
    }
    assert!(unused > 20 && planned > 20, "{unused} unused, {planned} planned");
}

#[test]
fn what_is_unobtainable_or_lost_is_just_what_a_plain_closure_never_reaches() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut lots = || BTreeSet::from([random.usize(0..10), random.usize(0..10)]);
        let recipes: Vec<_> = (0..9).map(|_| [lots(), lots()]).collect();
        let sum = |goods: &BTreeSet<usize>| {
            Vec::from_iter(goods.iter().map(|it| format!("a{it}"))).join(" + ")
        };
        let mut text = format!("asset {}\n", sum(&(0..10).collect()).replace(" +", ","));
        text += "rate find: energy -> a0 + a1 + a2\n";
        for (at, [takes, gives]) in recipes.iter().enumerate() {
            text += &format!("rate make{at}: energy + {} -> {}\n", sum(takes), sum(gives));
        }
        let closure = |mut reached: BTreeSet<usize>| {
            for [takes, gives] in recipes.iter().cycle().take(100) {
                if takes.is_subset(&reached) {
                    reached.extend(gives);
                }
            }
            reached
        };
        let report = with(&text);
        let number = |name: &str| name[1..].parse::<usize>().unwrap();
        let roots: BTreeSet<_> = report.unobtainable().iter().map(|it| number(it)).collect();
        let mut dead = roots.clone();
        for root in report.unobtainable() {
            let lost = entry(&report, root)["lost"].take();
            dead.extend(lost.as_array().unwrap().iter().map(|it| number(it.as_str().unwrap())));
        }
        let reached = closure((0..3).collect());
        assert_eq!(dead, (0..10).filter(|it| !reached.contains(it)).collect(), "{text}");
        assert_eq!(closure(&reached | &roots).len(), 10, "{text}");
    }
}
