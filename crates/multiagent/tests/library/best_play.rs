//! The policies `best` and `casual`, against careers worked out by hand, and against what `balance` says.

use std::{fmt::Write, time::Duration};

use fastrand::Rng;
use multiagent::{
    BalanceOptions, Ending, File, Limits, Policy, SimulateOptions, SimulateReport, Stop, balance,
    merge, simulate, trace,
};

use crate::{json, simulating::read};

/// A day earns 100 gold, or 300 with the axe. The first day needs no firing of `day`.
const FOREST: &str = "currency gold
asset energy, wood, axe, house
account player: 100 energy
intended rate day: set energy to 100
rate sticks: 10 energy -> wood
rate chop: 10 energy -> 3 wood keep axe
rate sell: wood -> 10 gold
rate buy_axe: 500 gold -> axe
";

/// The same with a clock.
fn timed(text: &str) -> String {
    text.replace("rate day:", "every day:")
}

fn once(policy: &str) -> SimulateOptions {
    SimulateOptions::runs(1).policy(Policy::named(policy))
}

#[track_caller]
fn until(text: &str, condition: &str) -> SimulateReport {
    let report = simulate(&read(text), &once("best").until(condition)).unwrap();
    assert_eq!(report.unfinished(), 0);
    report
}

fn held(report: &SimulateReport, slot: &str) -> f64 {
    report.balance(slot).unwrap().mean().unwrap()
}

/// The whole days that have passed.
fn days(report: &SimulateReport) -> f64 {
    let by_clock = || (report.time().unwrap().mean().unwrap() / 86_400.0).floor();
    report.days().map_or_else(by_clock, |days| days.mean().unwrap())
}

/// The gold of a day, once the start is over.
fn income(text: &str, policy: &str, [from, to]: [u64; 2]) -> f64 {
    let gold = |days| held(&simulate(&read(text), &once(policy).days(days)).unwrap(), "gold");
    (gold(to) - gold(from)) / (to - from) as f64
}

#[test]
fn a_tool_is_bought_only_if_the_goal_then_comes_sooner() {
    for text in [FOREST.to_owned(), timed(FOREST)] {
        let career = |price: u32| {
            let report = until(&format!("{text}rate build: {price} gold -> house"), "house >= 1");
            (days(&report) + 1.0, held(&report, "axe"))
        };
        assert_eq!(career(600), (6.0, 0.0));
        assert_eq!(career(3_500), (5.0 + 12.0, 1.0));
    }
}

#[test]
fn a_tool_is_made_where_that_is_cheaper() {
    let text = format!("{FOREST}rate carve: 5 wood -> axe");
    // Half of the first day goes on the axe, and the other half earns 150.
    assert_eq!(days(&until(&text, "gold >= 3150")), 10.0);
}

#[test]
fn a_tool_that_the_goal_needs_comes_after_those_that_pay() {
    let text = format!(
        "{FOREST}asset permit\nrate apply: 3000 gold -> permit\nrate build: 300 gold -> house keep permit"
    );
    assert_eq!(days(&until(&text, "house >= 1")) + 1.0, 5.0 + 11.0);
}

#[test]
fn a_tool_is_not_bought_if_play_ends_before_it_has_paid() {
    let axes = |end: u32| {
        let model = read(&format!("{}end when time >= {end} days", timed(FOREST)));
        held(&simulate(&model, &once("best")).unwrap(), "axe")
    };
    assert_eq!([axes(6), axes(20)], [0.0, 1.0]);
}

#[test]
fn what_ends_play_does_not_keep_the_player_from_earning() {
    let report = simulate(&read(&format!("{FOREST}end when gold >= 3000")), &once("best")).unwrap();
    assert_eq!((report.unfinished(), days(&report) + 1.0), (0, 5.0 + 10.0));
}

#[test]
fn the_goal_of_the_model_is_got_once_and_play_goes_on() {
    let model = read(&format!("{FOREST}rate build: 200 gold -> house\ngoal house >= 1"));
    let report = simulate(&model, &once("best").days(10)).unwrap();
    assert_eq!(["house", "axe", "gold"].map(|it| held(&report, it)), [1.0, 1.0, 900.0]);
}

#[test]
fn a_goal_is_got_by_a_chain_of_recipes_with_both_limits_at_work() {
    let text = "currency gold\nasset energy, minutes, wood, plank, fish, house
account player: 100 energy + 60 minutes
intended rate day: set energy to 100, minutes to 60
rate chop: 5 energy -> wood\nrate saw: 2 wood + 2 minutes -> plank
rate angle: 4 minutes -> fish\nrate sell: fish -> 10 gold
rate build: 100 plank + 1000 gold -> house";
    // Each day gives 10 planks, and 10 fish in the minutes that are left.
    for text in [text.to_owned(), timed(text), format!("{text} when house == 0")] {
        let days = days(&until(&text, "house >= 1")) + 1.0;
        assert!((10.0..=11.0).contains(&days), "{days} for {text}");
    }
}

#[test]
fn the_nearer_of_two_goals_is_taken_and_a_debt_is_paid_off() {
    let text = format!(
        "{FOREST}asset boat, debt\nrate build: 9000 gold -> house\nrate launch: 300 gold -> boat\n\
         rate repay: 50 gold + 50 debt -> nothing"
    );
    assert_eq!(days(&until(&text, "house >= 1 or boat >= 1")) + 1.0, 3.0);
    let text = text.replace("player: 100 energy", "player: 100 energy + 400 debt");
    assert_eq!(days(&until(&text, "debt == 0 and boat >= 1")) + 1.0, 7.0);
}

#[test]
fn levels_are_bought_one_by_one() {
    let text = "currency gold\nasset energy\nasset level max 3\naccount player: 100 energy
intended rate day: set energy to 100\nrate work: 10 energy -> (10 + 10 * level) gold
rate upgrade: (100 * (level + 1)) gold -> level";
    // Each level takes one day, and then a day earns 400.
    assert_eq!(days(&until(text, "gold >= 4000")) + 1.0, 3.0 + 10.0);
}

#[test]
fn plots_and_hens_are_bought_only_while_the_goal_then_comes_sooner() {
    let farm = "currency gold\nasset wheat\nasset plot max 4\naccount player: 1 plot
rate clear: 100 gold -> plot\nrate grow: plot -> wheat + plot after 1 day\nrate sell: wheat -> 10 gold";
    let coop = "currency gold\nasset egg\nasset hen max 4\naccount player: 100 gold
every day: nothing -> (hen) egg\nrate buy: 100 gold -> hen\nrate sell: egg -> 10 gold";
    // The second takes 10 days, the third 5 and the fourth 3.3. For 350 gold, three save 0.8 days on
    // two, and a fourth would lose 0.4.
    for text in [farm, coop] {
        let goals = [150, 350, 4_000].map(|gold| until(text, &format!("gold >= {gold}")));
        assert_eq!(goals.each_ref().map(days), [15.0, 27.0, 119.0], "{text}");
    }
}

#[test]
fn work_that_needs_experience_is_taken_up_once_that_is_there() {
    let text = "currency gold\nasset energy, xp\naccount player: 100 energy
intended rate day: set energy to 100\nrate dig: 10 energy -> 10 gold + 5 xp
rate delve: 10 energy -> 30 gold + 5 xp when xp >= 200";
    assert_eq!(days(&until(text, "gold >= 3400")) + 1.0, 4.0 + 10.0);
}

#[test]
fn no_crop_is_sown_that_would_come_after_the_goal() {
    let text = "currency gold\nasset energy, plot, melon\naccount player: 100 energy + 100 plot
intended every day: set energy to 100\nrate dig: 10 energy -> 10 gold
rate grow: 10 energy + plot -> melon + plot after 9 days\nrate sell: melon -> 20 gold";
    assert_eq!(days(&until(text, "gold >= 300")) + 1.0, 3.0);
}

#[test]
fn awkward_games_earn_what_is_worked_out_by_hand() {
    let refill = "intended rate day: set energy to 100\nasset energy";
    for (text, least, most) in [
        // It starts with no money, and the plan needs some.
        (
            "asset wool, cloth\naccount player: 0 gold\naccount shop: 20 wool\nevery day: set shop.wool to 20
rate buy: 10 gold + shop.wool -> wool\nrate weave: 2 wool -> cloth takes 1 hour
rate sell: cloth -> 50 gold\nrate forage: nothing -> gold takes 2 hours"
                .to_owned(),
            307.0,
            307.0,
        ),
        // The plan buys no seed, but somebody has to buy the first.
        (
            "asset seed, wheat\nasset plot max 20\naccount player: 50 gold + 2 plot
rate buy: 20 gold -> seed\nrate clear: 100 gold -> plot\nrate thresh: wheat -> seed
rate grow: seed + plot -> 4 wheat + plot after 2 days\nrate sell: wheat -> 15 gold"
                .to_owned(),
            450.0,
            450.0,
        ),
        // A day can only end with no energy left: 12 × 6 + 4 × 7.
        (
            "asset energy max 100\nintended rate day: nothing -> 100 energy
rate mine: 6 energy -> 10 gold\nrate fish: 7 energy -> 3 gold"
                .to_owned(),
            132.0,
            132.0,
        ),
        (
            format!("{refill}, fish\nrate angle: 10 energy -> fish
rate sell: n fish -> (10 * n) gold choose n in 1..1000"),
            100.0,
            100.0,
        ),
        (
            format!("{refill}\nasset ore max 3\nrate mine: 10 energy -> 2 ore\nrate sell: ore -> 5 gold"),
            100.0,
            100.0,
        ),
        // The walks to town and back cost at most a tenth of a day.
        (
            format!("{refill}, ore, town, pit\naccount player: town\nrate down: town + 5 energy -> pit
rate up: pit + 5 energy -> town\nrate mine: 10 energy -> ore keep pit\nrate sell: ore -> 20 gold keep town"),
            170.0,
            200.0,
        ),
    ] {
        let income = income(&format!("currency gold\n{text}"), "best", [40, 140]);
        assert!((least..=most).contains(&income), "{income} for {text}");
    }
}

const WORK: &str = "currency gold\nasset energy, minutes, gem
intended rate day: nothing -> 3 gem set energy to 100, minutes to 120
rate work: 2 minutes + energy -> 5 gold\nrate polish: 1000 gem -> nothing";

#[test]
fn a_handicap_takes_its_share_of_the_limits() {
    for text in [WORK.to_owned(), timed(WORK)] {
        for (policy, gold) in [
            ("best", 300.0),
            ("best:50%", 150.0),
            ("best:30minutes", 75.0),
            ("best: 1 hour", 150.0),
            ("best:20energy", 100.0),
            ("best:10%energy", 50.0),
            ("best:80%efficiency", 240.0),
            ("best:60minutes:50%efficiency", 75.0),
            ("casual", 60.0),
        ] {
            assert_eq!(income(&text, policy, [5, 15]), gold, "{policy} in {text}");
        }
    }
    let text = "currency gold\nasset stamp\nevery day: nothing -> stamp\n\
        rate work: nothing -> 10 gold takes 1 hour";
    let incomes = ["best", "best:50%", "best:2hours"].map(|it| income(text, it, [5, 15]));
    assert_eq!(incomes, [240.0, 120.0, 20.0]);
    assert_eq!(income(FOREST, "best:50%", [15, 25]), 150.0);
}

#[test]
fn a_player_with_a_handicap_saves_up_for_the_larger_batch() {
    let text = "currency gold\nasset gem\nintended rate day: nothing -> 2 gem
rate crate: 20 gem -> 500 gold\nrate trinket: 5 gem -> 10 gold";
    assert_eq!(income(text, "best:50%efficiency", [100, 300]), 25.0);
}

#[test]
fn what_cannot_be_played_is_refused_with_its_cause() {
    let capped = "currency gold\nasset energy max 9\nintended rate day: nothing -> 9 energy\n\
        rate work: energy -> gold";
    for (text, policy, said) in [
        (WORK, "best:0%", "`0%` is not"),
        (WORK, "best:101%", "`101%` is not"),
        (WORK, "best:30", "`30` is not"),
        (WORK, "best:", "`` is not"),
        (WORK, "best:9enrgy", "use `energy`"),
        (WORK, "best:3hours", "only 120 minutes"),
        (WORK, "bets", "did you mean `best`"),
        (FOREST, "best:30minutes", "`minutes` is nothing that a period brings"),
        (capped, "casual", "too much `energy` is left"),
        ("currency gold\nrate work: nothing -> gold takes 1 hour", "casual", "cannot pause"),
        ("asset a\nrate make: nothing -> a", "best", "nothing to aim at"),
        (&format!("{FOREST}rate buy: 9 gold -> wood"), "best", "paces the loop of `sell`, `buy`"),
    ] {
        let error = simulate(&read(text), &once(policy)).unwrap_err().to_string();
        assert!(error.contains(said), "{policy}: {error}");
    }
}

#[test]
fn a_policy_of_the_model_wins_over_one_that_is_built_in() {
    let text = format!("{FOREST}policy best: sell, sticks, day\npolicy casual: day");
    assert_eq!(["best", "casual"].map(|it| income(&text, it, [10, 20])), [100.0, 0.0]);
    let report = simulate(&read(&text), &SimulateOptions::runs(1).policy(Policy::best()).days(9));
    assert_eq!(held(&report.unwrap(), "axe"), 1.0);
}

#[test]
fn a_limit_that_stops_the_planning_gives_a_report_of_no_runs() {
    let options = once("best").limits(Limits::new().time(Duration::ZERO));
    let report = simulate(&read(FOREST), &options).unwrap();
    assert_eq!((report.runs(), report.stop()), (0, Some(Stop::Time)));
}

/// Goods that are gathered or grown, recipes in layers, two tools, and a shop that buys most of it.
fn random_game(seed: u64) -> String {
    let (rng, has_clock) = (&mut Rng::with_seed(seed), seed % 2 == 1);
    let refill = ["set energy to 100, minutes to 120", "nothing -> 100 energy + 120 minutes"];
    let mut text = format!(
        "currency gold\nasset energy, minutes, plot, tool0, tool1\naccount player: {} gold + 4 plot\n\
         intended rate day: {}\nrate buy_tool: {} gold -> tool0\nrate make_tool: 5 g0 + 200 gold -> tool1\n",
        rng.u32(20..300),
        refill[rng.usize(..2)],
        rng.u32(100..900),
    );
    let (raw, mut prices) = (rng.usize(3..6), Vec::new());
    for good in 0..raw + rng.usize(3..7) {
        let (minutes, energy, amount) = (rng.u32(1..7), rng.u32(2..11), rng.u32(1..5));
        let tool = if good > 0 && rng.f64() < 0.3 {
            format!(" keep tool{}", rng.u32(..2))
        } else {
            String::new()
        };
        let takes = if has_clock { format!(" takes {minutes} minutes") } else { String::new() };
        let mut price = rng.u32(2..13);
        let rate = if good >= raw {
            let one = rng.usize(..good);
            let (other, more) = ((one + rng.usize(1..good)) % good, rng.u32(1..5));
            price = (amount * prices[one] + more * prices[other]) * rng.u32(100..160) / 100 + 1;
            format!("{amount} g{one} + {more} g{other} -> g{good}{tool}{takes}")
        } else if has_clock && rng.f64() < 0.3 {
            let days = rng.u32(1..5);
            format!(
                "{price} gold + plot + {energy} energy -> {} g{good} + plot{takes} after {days} days",
                3 * amount
            )
        } else {
            let other = rng.usize(..raw);
            format!(
                "{energy} energy -> one of {{ 3: {amount} g{good}, 1: 2 g{other}, 1: nothing }}{tool}{takes}"
            )
        };
        writeln!(text, "asset g{good}\nrate get{good}: {minutes} minutes + {rate}").unwrap();
        if good == 0 || rng.f64() < 0.8 {
            writeln!(text, "rate sell{good}: g{good} -> {price} gold").unwrap();
        }
        if rng.f64() < 0.4 {
            writeln!(
                text,
                "rate buy{good}: {} gold -> g{good}",
                price * rng.u32(120..250) / 100 + 1
            )
            .unwrap();
        }
        prices.push(price);
    }
    if has_clock { timed(&text) } else { text }
}

#[test]
fn random_games_earn_nearly_what_balance_says() {
    let seeds = std::env::var("SEEDS").map_or(16, |seeds| seeds.parse().unwrap());
    let share = |seed| {
        let text = random_game(seed);
        let most = balance(&read(&text), &BalanceOptions::new()).unwrap().income().unwrap();
        let share = income(&text, "best", [60, 260]) / most;
        assert!((0.85..1.08).contains(&share), "{share} of {most} for seed {seed}:\n{text}");
        share
    };
    let shares = Vec::from_iter((0..seeds).map(share));
    let (mean, least) =
        (shares.iter().sum::<f64>() / seeds as f64, shares.iter().copied().reduce(f64::min));
    println!("{mean:.3} on average, and {least:.3?} at the least");
    assert!(mean > 0.96, "{mean}");
}

#[test]
fn runs_are_the_same_on_any_threads_and_in_any_ranges_and_the_kernel_replays_them() {
    let model = read(&random_game(3));
    let options =
        |runs| SimulateOptions::runs(runs).policy(Policy::named("casual")).seed(5).days(30);
    let on =
        |threads| simulate(&model, &options(8).limits(Limits::new().threads(threads))).unwrap();
    assert_eq!(json(&on(1)), json(&on(3)));

    let totals = |options| File::new("a.json", simulate(&model, &options).unwrap().totals());
    let later = || options(4).first_run(4);
    assert_eq!(json(&merge(&model, &[totals(options(4)), totals(later())]).unwrap()), json(&on(1)));
    for other in [
        later().policy(Policy::best()),
        later().policy(Policy::named("best:25%")),
        later().per("week"),
    ] {
        assert!(merge(&model, &[totals(options(4)), totals(other)]).is_err());
    }

    let trace = trace(&model, &options(8), 2).unwrap().unwrap();
    trace.walk(|_| Ok::<_, ()>(())).unwrap();
    assert_eq!(trace.ending(), Ending::Elapsed);
}

#[test]
fn each_of_two_players_follows_its_own_plan() {
    let text =
        "currency gold\nasset energy\naccount ann: 0 gold\naccount bob: 0 gold\nplayers ann, bob
every day: set ann.energy to 10, bob.energy to 20
rate hoe by ann: ann.energy -> 3 ann.gold\nrate dig by bob: bob.energy -> 2 bob.gold";
    let report = simulate(&read(text), &once("best").days(11)).unwrap();
    assert_eq!([held(&report, "ann.gold"), held(&report, "bob.gold")], [300.0, 400.0]);
}
