//! Sets, labels and modifiers, from `.econ` to the page.

use fastrand::Rng;
use multiagent::{
    AuditOptions, AuditReport, Conclusion, File, Format, Limits, Model, ReadOptions, Verdict,
    convert,
    front::{Answer, Audit, Job, PageOptions, Request, draw},
};

use crate::{hidden::audited, json};

/// Each `;` starts a line.
fn try_read(rules: &str) -> Result<Model, multiagent::Error> {
    let lines: Vec<_> = rules.split(';').map(str::trim).collect();
    Model::read([File::new("a.econ", lines.join("\n"))], &ReadOptions::new()).map(Model::reviewed)
}

#[track_caller]
fn read(rules: &str) -> Model {
    try_read(rules).unwrap_or_else(|error| panic!("{error}\n{rules}"))
}

/// The same with a player who has 100 gold.
#[track_caller]
fn shop(rules: &str) -> Model {
    read(&format!("currency gold; account player: 100 gold; {rules}"))
}

fn run(model: &Model) -> AuditReport {
    audited(model, &AuditOptions::new())
}

/// The text of an audit, with single spaces.
fn page(model: &Model) -> String {
    let request = Request::of(Job::Audit(Audit::default()));
    let page =
        Answer::new(Some(model), &request, &Limits::new()).unwrap().page(&PageOptions::default());
    draw::text(&page, false).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(model: &Model, phrases: &[&str]) {
    let page = page(model);
    phrases.iter().for_each(|phrase| assert!(page.contains(phrase), "{phrase}\n{page}"));
    assert!(
        !["use(", "lent(", "take_back(", "gather("].iter().any(|it| page.contains(it)),
        "{page}"
    );
}

const DOORS: &str = "asset oak_planks, bamboo_planks, door;
    any \"#planks\": oak_planks or light; any light: bamboo_planks;
    rate buy_oak: 9 gold -> oak_planks; rate buy_bamboo: gold -> 6 bamboo_planks;
    rate craft: 6 \"#planks\" -> door; rate sell: door -> 5 gold";

#[test]
fn a_step_shows_the_member_that_stands_in_through_nested_sets() {
    let model = shop(DOORS);
    assert_says(
        &model,
        &["+4 gold every 3 steps", "1 × craft -6 bamboo_planks (as planks) +1 door"],
    );
    let report = run(&model);
    let rates: Vec<_> = report.loops()[0].rates().collect();
    assert!(rates.contains(&"use(bamboo_planks as light)"), "{rates:?}");
}

#[test]
fn a_member_has_a_count_a_yield_and_what_it_leaves() {
    let model = shop(
        "asset ore, bar, lava, bucket, egg, duck_egg; any fuel: lava as 8 leaving bucket;
        rate buy: gold -> ore + 2 duck_egg; rate fill: gold + bucket -> lava; rate tinker: 9 gold -> bucket;
        rate smelt: 8 ore + 8 fuel + 8 (egg or 2 duck_egg) -> bar; rate sell: bar -> 10 gold",
    );
    assert_says(
        &model,
        &["+1 gold every 11 steps", "-1 lava (as fuel)", "-16 duck_egg +1 bar +1 bucket"],
    );
}

#[test]
fn alternatives_in_any_order_are_one_set() {
    let written = |first, second| {
        shop(&format!(
            "let n = 2; asset a, b, c; rate x: ({first}) -> c; rate y: n ({second}) -> c"
        ))
    };
    let (one, other) = (written("a or 2 b", "2 b or a"), written("2 b or a", "a or n b or a"));
    assert_eq!(one.version(), other.version());
    let document: serde_json::Value = serde_json::from_str(&one.to_json()).unwrap();
    assert_eq!(document["rates"].as_array().unwrap().len(), 4);
}

#[test]
fn a_kept_member_can_still_be_sold() {
    let model = read(
        "currency gold; asset pick, drill, vein; any drills: drill; account player: drill + vein;
        rate mine: vein -> 5 gold keep (pick or drills); rate pawn: drill -> 7 gold",
    );
    assert_eq!(run(&model).best().unwrap().gain(), &12);
    assert_says(&model, &["+12 gold in 2 steps"]);
}

#[test]
fn a_fix_never_changes_what_a_member_counts_as() {
    let model = read(
        "asset pipe, copper, scrap; any metal: copper as 2 or scrap; account player: pipe;
        rate cast: 4 metal -> pipe; rate melt: pipe -> 3 copper",
    );
    let report = run(&model);
    assert_eq!(report.grows(), ["copper", "pipe"]);
    let refusal = multiagent::audit(&model, &AuditOptions::new().target("metal")).unwrap_err();
    assert!(refusal.to_string().contains("`metal` is a set"));
    let [found] = report.loops() else { panic!("{:?}", report.loops()) };
    assert!(!found.fixes().is_empty());
    let blamed = found.fixes().iter().map(|fix| fix.rate()).chain([found.cause()]);
    blamed.for_each(|rate| assert!(["cast", "melt"].contains(&rate), "{rate}"));
    assert!(report.mend(&Limits::new()).unwrap().unwrap().is_proved());
}

#[test]
fn the_only_hammer_serves_in_two_sets() {
    let files = [
        File::new("tools.econ", "any blunt: hammer\nany heavy: hammer"),
        File::new(
            "recipes.csv",
            "recipe,inputs,outputs,tools\nsplit,log,2 plank,blunt\npress,plank,log,heavy\nscrap,hammer,nothing,\n",
        ),
    ];
    let model = Model::read(files, &ReadOptions::new().start("1")).unwrap();
    assert_eq!(audited(&model, &AuditOptions::new().closed(true)).grows(), ["plank", "log"]);
}

#[test]
fn a_gathered_set_is_no_finding_and_hides_none() {
    let rules = "currency gold; asset log, plank; any fuel: plank or nothing; account player: log;
        rate saw: log -> 2 plank; rate glue: 2 plank + fuel -> log";
    assert_eq!(run(&read(rules)).conclusion(), Conclusion::Clear);
    let copying = read(&rules.replace("2 plank + fuel", "plank + 9 fuel"));
    assert_eq!(run(&copying).conclusion(), Conclusion::Finding);
    assert_says(&copying, &[" fuel"]);
}

#[test]
fn a_limit_among_alternatives_makes_a_limited_loop_only_beside_money() {
    let rules = "asset energy, potion, sword; intended rate day: nothing -> energy;
        rate buy: 50 gold -> potion; rate sell: sword -> 20 gold; rate forge: (energy or potion)";
    assert_eq!(run(&shop(&format!("{rules} -> sword"))).conclusion(), Conclusion::Clear);
    let report = run(&shop(&format!("{rules} + 5 gold -> sword")));
    assert_eq!(report.loops()[0].limited_by()[0].asset(), "energy");
}

const NOODLES: &str = "asset Dish02, flour; label Dish02: \"Smooth Noodle\";
    rate buy(flour): 30 gold -> flour; rate cook: flour -> Dish02; rate sell(Dish02): Dish02 -> 22 gold";
const SKILLS: &str = "modifier Discount: buy at 76%, round down;
    modifier Overcharge: sell at 124%, round down";

#[test]
fn a_loop_names_the_modifiers_that_it_rests_on() {
    assert_eq!(run(&shop(NOODLES)).conclusion(), Conclusion::Clear);
    let model = shop(&format!("{NOODLES}; {SKILLS}"));
    // 30 × 0.76 is 22.8, and 22 × 1.24 is 27.28.
    assert_says(
        &model,
        &[
            "+5 gold every 3 steps",
            "sell(Smooth Noodle, with Overcharge) +27 gold -1 Smooth Noodle",
            "Discount and Overcharge",
            "at plain prices these steps gain nothing",
        ],
    );
    let report = json(&run(&model));
    assert_eq!(report["labels"]["Dish02"], "Smooth Noodle");
    assert_eq!(report["loops"][0]["payer"], "sell(Dish02, with Overcharge)");
    assert_eq!(report["loops"][0]["modifiers"], serde_json::json!(["Discount", "Overcharge"]));
}

#[test]
fn a_label_is_shown_only_if_it_is_unique_and_is_not_in_the_version() {
    let rules = NOODLES.replace("22 gold", "31 gold");
    assert_says(
        &shop(&rules),
        &["-1 Smooth Noodle", "let sell(Smooth Noodle (Dish02)) pay at most 30"],
    );
    let twins = shop(&format!("{rules}; label flour: \"Smooth Noodle\""));
    assert_says(&twins, &["-1 Dish02", "let sell(Dish02) pay"]);
    assert_eq!(twins.version(), shop(&rules).version());
}

#[test]
fn a_price_gets_the_best_of_each_group_and_nothing_that_hurts() {
    let model = read(
        "currency gold decimals 2; asset gem, ore; account player; account fair: 9 gem;
        rate buy_gem: 100 gold + fair.gem -> gem; rate buy(ore): 100 gold -> ore; rate sell: gem -> 10 gold;
        modifier knight: buy at 90%, sell at 120%, group rank; modifier king: buy at 80%, sell at 110%, group rank;
        modifier tax: buy at 105%, sell at 95%; modifier holiday: buy at 50%, shop fair;
        modifier glut: buy at 99%, item ore",
    );
    let document: serde_json::Value = serde_json::from_str(&model.to_json()).unwrap();
    let added = document["rates"].as_array().unwrap()[3..].iter().map(|rate| {
        let mut goods = ["consume", "produce"].iter().flat_map(|it| rate[it].as_array().unwrap());
        let gold = goods.find(|good| good["asset"] == "gold").unwrap();
        (rate["name"].as_str().unwrap(), gold["amount"].as_str().unwrap())
    });
    let expected = [
        ("buy_gem(with holiday + king)", "4000"),
        ("buy(ore, with glut + king)", "7920"),
        ("sell(with knight)", "1200"),
    ];
    assert_eq!(added.collect::<Vec<_>>(), expected);
}

#[test]
fn a_modifier_gives_the_money_of_a_table_the_places_that_it_needs() {
    let files = [
        File::new("prices.csv", "item,buy,sell\negg,7,6\n"),
        File::new("sale.econ", "modifier sale: buy at 85.5%"),
    ];
    let model = Model::read(files, &ReadOptions::new().start("10").unlimited_stock()).unwrap();
    let report = run(&model);
    assert_eq!(report.loops()[0].gain().to_major(report.loops()[0].decimals()), "0.015");
}

#[test]
fn a_converted_model_keeps_its_sets_and_labels() {
    let tools =
        "asset axe, lava, bucket; any fuel decimals 2: lava as 1.5 leaving 2 bucket or nothing;
        any empty; rate chop: 0.25 fuel + (axe or 2 lava) -> oak_planks keep light";
    let model = shop(&format!("{DOORS}; {tools}; label door: \"Front Door\""));
    let text = convert(&model, Format::Econ).unwrap().text().to_owned();
    let back = Model::read([File::new("a.econ", &*text)], &ReadOptions::new()).unwrap().reviewed();
    assert_eq!(back.version(), model.version(), "{text}");
    assert_says(&back, &["-6 bamboo_planks (as planks) +1 Front Door"]);
}

#[test]
fn what_a_set_or_a_modifier_cannot_mean_is_refused() {
    let cases = [
        ("any s: a; rate r: a -> s", "gives `s`, which is a set"),
        ("any s: a; account player: s", "starts with `s`"),
        ("any s: t; any t: a or s", "among its own members"),
        ("any s: 0 a", "a count of 0"),
        ("any s: 0.5 a", "decimal places"),
        ("any s: (1 / 3) a", "not an amount"),
        ("any s: c", "`c`"),
        ("any a: b", "both as an asset and as a set"),
        ("any s: a; turns 3", "cannot count its turns"),
        ("any s: a; rate r: a -> b when s <= 0", "reads `s`, which is a set"),
        ("any s: a; account player; account bank; rate r: bank.s -> b", "another account's"),
        ("rate r: gold -> (a or b)", "only in what a rate takes or keeps"),
        ("rate r: a or b -> gold", "found `or`"),
        ("rate r: (a or nothing) -> gold", "`nothing`"),
        ("label c: \"C\"", "`c`"),
        ("rate get: gold -> a; modifier m: buy at 90%", "applies to no price"),
        ("rate buy: gold -> a; modifier m: buy at 0, item b", "applies to no price"),
        ("rate buy: gold -> a; modifier m: buy at 90%", "more decimal places than `gold`"),
        ("rate buy: gold -> a; modifier m: buy at -1", "-1"),
        ("modifier m: buy 90%", "expected `at`"),
    ];
    for (rules, cause) in cases {
        let error =
            try_read(&format!("currency gold; asset a, b; {rules}")).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("a.econ:"), "{rules}\n{error}");
    }
}

/// A random shop with alternatives, and the same with a rate for each way to choose among them.
fn twins(rng: &mut Rng) -> [String; 2] {
    let mut common = "currency gold; asset i0, i1, i2, i3, i4, quota".to_owned();
    common += &format!("; account player: 30 gold + {} quota + i{}", rng.u8(..4), rng.u8(..5));
    for item in 0..5 {
        let price = rng.u8(3..12);
        if rng.u8(..3) > 0 {
            common += &format!("; rate buy{item}: {price} gold -> i{item}");
        }
        if rng.u8(..3) > 0 {
            common += &format!("; rate sell{item}: i{item} -> {} gold", price - rng.u8(..3));
        }
    }
    let (mut sets, mut crossed) = (common.clone(), common);
    for recipe in 0..rng.u8(1..4) {
        let mut choice = |name: &str| {
            let members = [(); 3].map(|()| format!("{} i{}", rng.u8(1..3), rng.u8(..5)));
            let [first, second, third] = &members;
            sets += &format!("; any {name}{recipe}: {second} or {third}");
            (format!("({first} or {name}{recipe})"), members)
        };
        let ((one, ones), (other, others)) = (choice("one"), choice("other"));
        let joint = [" + ", " + quota + ", " keep "][rng.usize(..3)];
        let gives = format!(" -> {} i{}", rng.u8(1..3), rng.u8(..5));
        let rule = |one: &str, other: &str| match joint {
            " keep " => format!("{one}{gives}{joint}{other}"),
            _ => format!("{one}{joint}{other}{gives}"),
        };
        sets += &format!("; rate r{recipe}: {}", rule(&one, &other));
        let ways = ones.iter().flat_map(|one| others.iter().map(move |other| (one, other)));
        for (way, (one, other)) in ways.enumerate() {
            crossed += &format!("; rate r{recipe}_{way}: {}", rule(one, other));
        }
    }
    [sets, crossed]
}

#[test]
fn sets_get_the_verdict_of_their_alternatives_crossed_out() {
    let (mut unbounded, mut clear, mut undecided) = (0, 0, 0);
    for seed in 0..300 {
        let texts = twins(&mut Rng::with_seed(seed));
        let options = AuditOptions::new().limits(Limits::new().states(20_000));
        let [sets, crossed] = texts.each_ref().map(|text| audited(&read(text), &options));
        let context = format!("seed {seed}\n{}", texts[0].replace("; ", "\n"));
        if [&sets, &crossed].iter().any(|it| it.verdict() == Verdict::Unknown) {
            undecided += 1;
            continue;
        }
        assert_eq!(sets.verdict(), crossed.verdict(), "{context}");
        for (one, other) in [(&sets, &crossed), (&crossed, &sets)] {
            let reached = other.best().map(|best| best.gain());
            assert!(one.bound().is_none() || one.bound() >= reached, "{context}");
        }
        let is_missed = sets.conclusion() == Conclusion::Clear && !crossed.loops().is_empty();
        assert!(!is_missed, "{context}");
        unbounded += usize::from(sets.verdict() == Verdict::Unbounded);
        clear += usize::from(sets.conclusion() == Conclusion::Clear);
    }
    assert!(unbounded > 30 && clear > 30 && undecided < 30, "{unbounded} {clear} {undecided}");
}

#[test]
fn a_modifier_finds_a_price_in_any_case_and_questions_a_trade_with_another_name() {
    let rules = "currency gold; asset egg, ham; modifier king: buy at 50%;
        rate BuyHam: 10 gold -> ham; rate purchase_egg: 10 gold -> egg; rate buyer: ham -> egg";
    let open = read(rules).open_assumptions();
    assert!(open.len() == 1 && open[0].text().contains("them: `purchase_egg`."), "{open:?}");
    let settled = format!("{rules}; assume unmodified: \"the farm gives no discount\" resolved");
    assert!(read(&settled).open_assumptions().is_empty());
}
