//! Tuning small games, whose answers are worked out by hand or by trying every setting.

use multiagent::{
    AuditOptions, Conclusion, File, Model, Rate, ReadOptions, TuneOptions, TuneReport, audit, tune,
};

use crate::json;

/// A day makes 25 ore or 20 fish. Bars earn 300 gold, ore 250 and fish 240. A bar of bought ore costs 32.
const MINE: &str = "currency gold
asset energy, ore, bar, fish, house
let effort = 4
intended rate day: nothing -> 100 energy
rate mine: effort energy -> ore
rate fish: 5 energy -> fish
rate smelt: 2 ore -> bar
rate buy(ore): 16 gold -> ore
rate buy(house): 6000 gold -> house
rate sell(ore): ore -> 10 gold
rate sell(bar): bar -> 24 gold
rate sell(fish): fish -> 12 gold
";

fn read(text: &str) -> Model {
    Model::read([File::new("a.econ", text)], &ReadOptions::new()).unwrap().reviewed()
}

fn tuned(text: &str, income: f64, dials: &[&str]) -> TuneReport {
    let options = dials.iter().fold(TuneOptions::income(income), |all, dial| all.vary(*dial));
    tune(&read(text), &options).unwrap()
}

/// `sell(bar) 28`, in the order of the names.
fn changes(report: &TuneReport) -> Vec<String> {
    let mut all =
        Vec::from_iter(report.changes().iter().map(|it| format!("{} {}", it.name(), it.to())));
    all.sort();
    all
}

fn obstacles(report: &TuneReport) -> Vec<String> {
    let all = json(report)["obstacles"].as_array().unwrap().clone();
    all.iter().map(|it| it["kind"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_rise_takes_the_price_that_earns_most_and_changes_no_other_byte() {
    let report = tuned(MINE, 350.0, &["sell(*)"]);
    assert_eq!(
        (report.conclusion(), report.income()),
        (Conclusion::Clear, [Some(300.0), Some(350.0)])
    );
    assert_eq!(report.files()[0].text().unwrap(), MINE.replace("24 gold", "28 gold"));
}

#[test]
fn a_fall_lowers_every_plan_that_would_take_over() {
    assert_eq!(changes(&tuned(MINE, 250.0, &["sell(*)"])), ["sell(bar) 20"]);
    assert_eq!(
        changes(&tuned(MINE, 200.0, &["sell(*)"])),
        ["sell(bar) 16", "sell(fish) 10", "sell(ore) 8"]
    );
}

#[test]
fn a_price_stops_at_break_even_and_another_takes_over() {
    let alone = tuned(MINE, 600.0, &["sell(bar)", "buy(house)"]);
    assert_eq!((alone.conclusion(), alone.income()[1]), (Conclusion::Finding, Some(400.0)));
    assert_eq!(
        (changes(&alone), obstacles(&alone)),
        (vec!["sell(bar) 32".into()], vec!["loop".into(), "idle".into()])
    );
    assert_eq!(changes(&tuned(MINE, 600.0, &["sell(*)"])), ["sell(fish) 30"]);
}

#[test]
fn bounds_and_steps_are_kept_and_named() {
    for (dial, to, obstacle) in [
        ("sell(bar)=..26", "26", "bound"),
        ("sell(bar)=-10%..+10%", "26", "bound"),
        ("sell(bar)=..+1", "25", "bound"),
        ("sell(bar)=:5", "30", "step"),
    ] {
        let report = tuned(MINE, 360.0, &[dial]);
        assert_eq!(changes(&report), [format!("sell(bar) {to}")], "{dial}");
        assert_eq!((report.is_met(), obstacles(&report)), (false, vec![obstacle.into()]), "{dial}");
    }
}

#[test]
fn a_let_and_an_amount_that_is_no_money_are_dials() {
    assert_eq!(changes(&tuned(MINE, 600.0, &["effort"])), ["effort 2"]);
    assert_eq!(changes(&tuned(MINE, 600.0, &["mine.energy"])), ["effort 2"]);
    assert_eq!(changes(&tuned(MINE, 210.0, &["day.energy"])), ["day.energy 70"]);
}

#[test]
fn a_yield_stops_where_an_audit_finds_a_loop() {
    // Ten ore cost 160 gold, which pays for six bars and not for seven.
    let report = tuned(&MINE.replace("2 ore -> bar", "10 ore -> 4 bar"), 900.0, &["smelt.bar"]);
    assert_eq!(
        (changes(&report), obstacles(&report)),
        (vec!["smelt.bar 6".into()], vec!["loop".into()])
    );
}

#[test]
fn a_cheaper_purchase_opens_no_loop() {
    // Each of 20 loaves earns 30 less its flour, and flour sells back for 6.
    let game = "currency gold\nasset energy, flour, loaf\nintended rate day: nothing -> 100 energy
intended rate bake: 5 energy + flour -> loaf\nrate buy: 10 gold -> flour
rate sell(flour): flour -> 6 gold\nrate sell(loaf): loaf -> 30 gold";
    let report = tuned(game, 560.0, &["buy"]);
    assert_eq!((changes(&report), report.income()[1]), (vec!["buy 6".into()], Some(480.0)));
}

#[test]
fn the_prices_of_a_schema_are_its_cells_and_not_its_counts() {
    let game = "currency gold\nasset energy, a, b\nlet bonus = 2\ntable wares(item, price):\n  a, 10\n  b, 3
intended rate day: nothing -> 30 energy\nrate get(item) for wares(item, _): energy -> item
rate sell(item) for wares(item, price): 3 item -> (price * bonus) gold";
    assert_eq!(changes(&tuned(game, 300.0, &["sell(*)"])), ["price of a 15"]);
    assert_eq!(changes(&tuned(game, 300.0, &["bonus"])), ["bonus 3"]);
}

#[test]
fn a_shops_purse_pays_the_new_price() {
    let game = "currency gold\nasset energy, ore\naccount player\naccount shop
intended rate day: nothing -> 10 energy + 1000 shop.gold\nrate mine: energy -> ore
rate sell: ore + 10 shop.gold -> 10 gold";
    let text = tuned(game, 150.0, &["sell"]).files()[0].text().unwrap();
    assert!(text.ends_with("ore + 15 shop.gold -> 15 gold"), "{text}");
}

#[test]
fn an_old_loop_may_stay_and_may_not_grow() {
    let game = MINE
        .replace("smelt: 2 ore", "smelt: 2 ore + kiln")
        .replace("100 energy", "100 energy + 10 kiln");
    let game = game.replace("house\nlet", "house, kiln\nlet").replace("bar -> 24", "bar -> 33");
    // Ten bars of bought ore earn 10 gold, and those of mined ore 130 more than the ore itself.
    let report = tuned(&game, 500.0, &["sell(bar)"]);
    assert_eq!((report.income()[0], changes(&report)), (Some(380.0), Vec::new()));
    assert_eq!((obstacles(&report), report.files().len()), (vec!["loop".into()], 0));
    let report = tuned(&game, 510.0, &["sell(*)"]);
    assert!(report.is_met() && changes(&report).iter().all(|it| !it.contains("bar")), "{report:?}");
    assert_eq!(json(&report)["oldLoops"], 1);
}

#[test]
fn a_loop_that_is_allowed_grows_as_far_as_it_is_allowed() {
    // A day makes 24 bars, so each may earn 41 gold.
    let game = "currency gold\nasset ore, bar\naccount player: 100 gold\nallow 1000 gold per day
rate buy: 10 gold -> ore\nrate smelt: ore -> bar takes 1 hour\nrate sell: bar -> 30 gold";
    let report = tuned(game, 2000.0, &["sell"]);
    assert_eq!(
        (changes(&report), obstacles(&report)),
        (vec!["sell 51".into()], vec!["audit".into()])
    );
}

#[test]
fn a_loop_that_nothing_paces_leaves_nothing_to_tune() {
    let report = tuned(&MINE.replace("24 gold", "40 gold"), 350.0, &["sell(*)"]);
    assert_eq!(
        (report.conclusion(), obstacles(&report)),
        (Conclusion::Finding, vec!["unpaced".into()])
    );
    assert!(report.model().is_none());
}

#[test]
fn a_time_is_met_by_the_goals_price_or_by_the_income() {
    let days = |days, dial| {
        tune(&read(MINE), &TuneOptions::days_until(days, "house >= 1").vary(dial).runs(2)).unwrap()
    };
    let report = days(30.0, "buy(house)");
    assert_eq!(report.days(), [Some(20.0), Some(30.0)]);
    let price: u32 = report.changes()[0].to().parse().unwrap();
    assert!((29 * 300 + 1..=30 * 300).contains(&price), "{price}");
    // Sixteen days make 200 bars.
    assert_eq!(changes(&days(16.0, "sell(*)")), ["sell(bar) 30"]);
}

#[test]
fn a_model_that_was_built_in_rust_is_tuned_too() {
    let day = Rate::new("day").produce(10, "ore").intended();
    let sell = Rate::new("sell").consume(1, "ore").produce(4, "gold");
    let model =
        Model::builder().currency("gold").assets(["ore"]).rate(day).rate(sell).build().unwrap();
    assert_eq!(
        changes(&tune(&model, &TuneOptions::income(70.0).vary("sell")).unwrap()),
        ["sell 7"]
    );
}

#[test]
fn a_slip_in_a_dial_is_refused() {
    for (dial, cause) in [
        ("sel(bar)", "sell(bar)"),
        ("smelt", "such an amount"),
        ("sell(*)=5", "bounds or a step"),
        ("sell(*)=:0", "bounds or a step"),
        ("sell(*)=9..3", "no room"),
        ("sell(*)=50%..200%", "cannot be written"),
        ("sell(*)=:0.5", "decimal places"),
        ("a.xlsx:crops!C2", "no rate, `let` or cell"),
    ] {
        let error = tune(&read(MINE), &TuneOptions::income(1.0).vary(dial)).unwrap_err();
        assert!(format!("{error} {:?}", error.help()).contains(cause), "{dial}: {error}");
    }
}

/// Each of three wares is made from its own supply and from shared energy, and can be bought.
#[test]
fn the_change_is_near_the_least_of_all_settings() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..24 {
        let [prices, supplies] =
            [20..40, 10..30].map(|range| [(); 3].map(|()| random.u32(range.clone())));
        let costs = prices.map(|price| price + random.u32(5..25));
        let mut game =
            "currency gold\nasset energy\nasset s(n) for n in 0..2\nasset w(n) for n in 0..2\n"
                .to_owned();
        game += "intended rate day: nothing -> 40 energy";
        (0..3).for_each(|n| game += &format!(" + {} s({n})", supplies[n]));
        for n in 0..3 {
            game += &format!(
                "\nrate make({n}): energy + s({n}) -> w({n})\nrate buy({n}): {} gold -> w({n})",
                costs[n]
            );
            game += &format!("\nrate sell({n}): w({n}) -> {} gold", prices[n]);
        }
        let income = |prices: [u32; 3]| {
            let (mut order, mut energy) = ([0, 1, 2], 40);
            order.sort_by_key(|&n| std::cmp::Reverse(prices[n]));
            let earned = order.map(|n| {
                let made = supplies[n].min(energy);
                energy -= made;
                made * prices[n]
            });
            f64::from(earned.iter().sum::<u32>())
        };
        let cost = |new: [u32; 3]| {
            (0..3)
                .map(|n| f64::from(new[n].abs_diff(prices[n])) / f64::from(prices[n]))
                .sum::<f64>()
        };
        let wanted = (income(prices) * (0.6 + random.f64() * 0.9)).round();
        let pairs = (1..=costs[0]).flat_map(|a| (1..=costs[1]).map(move |b| (a, b)));
        let all = pairs.flat_map(|(a, b)| (1..=costs[2]).map(move |c| [a, b, c]));
        let within = |share: f64| {
            all.clone()
                .filter(|&it| (income(it) - wanted).abs() <= share * wanted)
                .map(cost)
                .reduce(f64::min)
        };

        let report = tuned(&game, wanted, &["sell(*)"]);
        let mut new = prices;
        for change in report.changes() {
            new[change.name()[5..6].parse::<usize>().unwrap()] = change.to().parse().unwrap();
        }
        assert_eq!(
            (report.income()[1], report.is_met()),
            (Some(income(new)), within(0.01).is_some()),
            "{wanted}\n{game}"
        );
        assert!(
            within(0.0025).is_none_or(|least| cost(new) <= 1.15 * least + 0.05),
            "{wanted} {new:?}\n{game}"
        );
        assert!(audit(report.model().unwrap(), &AuditOptions::new()).unwrap().loops().is_empty());
    }
}
