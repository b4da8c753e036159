//! Populations against figures worked out by hand, and against runs that the kernel has replayed.

use std::collections::BTreeMap;

use multiagent::{
    Ending, Error, Limits, Model, Money, Policy, SimulateOptions, SimulateReport, Source, Total,
    simulate, trace_all,
};

use crate::{json, simulating::read};

const DAY: i128 = 86_400_000;

const INN: &str = "currency gold\nasset ale\naccount player: 3 gold\n\
    every day: nothing -> 5 gold\nrate drink: 4 gold -> ale\n\
    policy drinker: drink\npolicy miser: wait\n";

/// Work takes time, a deposit comes back late, and the clock both gives and takes.
const TOWN: &str = "currency gold decimals 2\nasset ore\nasset energy max 6\n\
    account player: 20 gold + 6 energy\n\
    every day: nothing -> 1.25 gold set energy to 6\nevery 3 days: 30 gold -> nothing\n\
    rate dig: 2 energy -> one of { 3: ore, 1: 4 gold } takes 5 hours\n\
    rate sell: ore -> 2.50 gold\nrate deposit: 10 gold -> 11 gold after 4 days\n\
    rate bet: 3 gold -> one of { 1: 5 gold, 1: nothing } takes 1 hour\n\
    policy worker: sell, dig\npolicy saver: deposit, sell, dig\n";

const MINE: &str = include_str!("../samples/mine.econ");

fn mix(groups: &[(&str, u64)]) -> SimulateOptions {
    SimulateOptions::population(groups.iter().map(|&(name, runs)| (Policy::named(name), runs)))
}

fn money(report: &SimulateReport) -> &Money {
    report.flows().unwrap().money.as_ref().unwrap()
}

fn minor(total: &Total) -> i128 {
    total.amount().to_i128().unwrap()
}

fn by_rate(sources: &[Source]) -> BTreeMap<&str, [i128; 2]> {
    sources.iter().map(|it| (it.rate.as_str(), [minor(&it.faucet), minor(&it.sink)])).collect()
}

#[test]
fn an_inn_has_the_faucets_sinks_and_spread_that_are_worked_out_by_hand() {
    let report = simulate(&read(INN), &mix(&[("drinker", 8), ("miser", 2)]).days(14)).unwrap();
    // A drinker has had 3 + 5 × 6 = 33 before the week's last wage, and 68 before the next week's.
    let [first, second] = &money(&report).weeks[..] else { panic!("two weeks") };
    assert_eq!([minor(&first.faucets), minor(&first.sinks)], [350, 8 * 32]);
    assert_eq!([minor(&second.faucets), minor(&second.sinks)], [350, 8 * 36]);
    assert_eq!([minor(&first.supply.median), minor(&first.supply.max)], [6, 38]);
    let supply = &money(&report).supply;
    assert_eq!((minor(&supply.total), supply), (8 * 5 + 2 * 73, &second.supply));
    assert_eq!(supply.top_tenth, Some(73.0 / 186.0));
    assert_eq!(supply.gini, Some((8.0 * 2.0 * 68.0) / (10.0 * 186.0)));

    let [drinkers, misers] = report.groups() else { panic!("two groups") };
    assert_eq!((drinkers.policy(), drinkers.runs(), misers.runs()), (Some("drinker"), 8, 2));
    assert_eq!(minor(&money(misers).sinks), 0);
    let flows = drinkers.flows().unwrap();
    let drink = flows.plan.iter().find(|it| it.rate == "drink").unwrap();
    assert_eq!((flows.per.as_deref(), flows.plan.len()), (Some("day"), 2));
    assert_eq!(
        [drink.times, drink.takes["gold"], drink.gives["ale"]],
        [17.0, 68.0, 17.0].map(|it| it / 14.0)
    );
    assert!(report.unfinished() == 0 && report.endings().eq([(Ending::Elapsed, 10)]));
}

/// What each run holds at the end of each week, by the balances that the kernel has replayed. Gold
/// that comes in the middle of a step is not in those, so the weeks that end there are left out.
fn replayed(model: &Model, options: &SimulateOptions) -> (SimulateReport, Vec<[Option<i128>; 3]>) {
    let names: Vec<_> = simulate(model, options).unwrap().balances().map(|it| it.0).collect();
    let (gold, mut runs) = (names.iter().position(|it| it == "player.gold").unwrap(), Vec::new());
    let report = trace_all(model, options, |_, trace| {
        let mut ends = [None; 3];
        let walked = trace.walk(|held| {
            let [gold, time] = [gold, held.len() - 1].map(|at| held[at].to_i128().unwrap());
            if time > 0 && time % (7 * DAY) == 0 {
                ends[(time / (7 * DAY) - 1) as usize].get_or_insert(gold);
            }
            Ok::<_, Error>(())
        });
        runs.push(ends);
        walked
    });
    (report.unwrap(), runs)
}

#[test]
fn money_in_less_money_out_is_the_change_of_the_supply_that_the_kernel_replays() {
    let model = read(TOWN);
    let options = mix(&[("random", 12), ("worker", 5), ("saver", 6)]).seed(4).days(21);
    let report = simulate(&model, &options).unwrap();
    for group in report.groups().iter().chain([&report]) {
        let Money { opening, faucets, sinks, supply, sources, weeks, .. } = money(group);
        let (mut held, mut summed) = (minor(opening), BTreeMap::<_, [i128; 2]>::new());
        assert_eq!((held, weeks.len()), (2_000 * i128::from(group.runs()), 3));
        for week in weeks {
            held += minor(&week.faucets) - minor(&week.sinks);
            assert_eq!(held, minor(&week.supply.total));
            for (rate, [faucet, sink]) in by_rate(&week.sources) {
                let sum = summed.entry(rate).or_default();
                *sum = [sum[0] + faucet, sum[1] + sink];
            }
        }
        assert_eq!((held, summed), (minor(&supply.total), by_rate(sources)));
        assert_eq!(held, minor(opening) + minor(faucets) - minor(sinks));
    }
    let (traced, runs) = replayed(&model, &options);
    assert_eq!(json(&traced), json(&report));

    // The workers and the savers are asleep when a week ends.
    for (group, runs) in report.groups()[1..].iter().zip([&runs[12..17], &runs[17..]]) {
        for (at, week) in money(group).weeks.iter().enumerate() {
            let mut held: Vec<_> = runs.iter().map(|ends| ends[at].unwrap()).collect();
            held.sort_unstable();
            assert_eq!(minor(&week.supply.total), held.iter().sum::<i128>());
            assert_eq!([minor(&week.supply.p10), minor(&week.supply.median)], [held[0], held[2]]);
        }
    }
}

#[test]
fn a_bet_is_a_sink_of_its_stake_and_a_faucet_of_its_prize() {
    let model = read(
        "currency gold\naccount player: 1000 gold\nrate bet: 3 gold -> one of { 1: 5 gold, 1: nothing }",
    );
    let report = simulate(&model, &mix(&[("random", 50)]).steps(100)).unwrap();
    let [faucet, sink] = by_rate(&money(&report).sources)["bet"];
    assert!(sink == 15_000 && faucet % 5 == 0 && (12_000..13_000).contains(&faucet), "{faucet}");
    let flows = report.flows().unwrap();
    assert!(money(&report).weeks.is_empty() && flows.per.is_none() && flows.plan[0].times == 100.0);
}

#[test]
fn without_a_clock_a_week_is_seven_firings_of_the_period() {
    let (model, both) = (read(MINE), mix(&[("keen", 1), ("idle", 1)]));
    let report = simulate(&model, &both.clone().days(8)).unwrap();
    let weeks: Vec<_> = money(&report).weeks.iter().map(|it| by_rate(&it.sources)).collect();
    assert_eq!(weeks[0], [("day", [14, 0]), ("mine", [120, 0])].into());
    assert_eq!(weeks[1], [("day", [2, 0]), ("mine", [20, 0])].into());

    // A keen player has 21 gold for each day, and an idle one 1.
    let report = simulate(&model, &both.clone().until("house >= 1")).unwrap();
    let days: Vec<_> = report.groups().iter().map(|it| it.days().unwrap().mean()).collect();
    assert_eq!(days, [Some(10.0), Some(200.0)]);
    let weeks = &money(&report).weeks;
    assert_eq!([weeks[1].playing, weeks[2].playing, weeks.len() as u64], [2, 1, 29]);
    assert_eq!(minor(&weeks[2].supply.total), 21, "the keen player has built with all 200");

    let report = simulate(&model, &both).unwrap();
    assert_eq!((report.days().unwrap().mean(), report.unfinished()), (Some(90.0), 0));
}

#[test]
fn a_step_past_the_last_day_begins_no_week_and_late_money_counts_when_it_arrives() {
    let model = read("currency gold\nrate work: nothing -> gold takes 5 days\npolicy busy: work");
    for options in [mix(&[("busy", 1)]).days(14), mix(&[("busy", 1)]).until("time >= 14 days")] {
        let report = simulate(&model, &options).unwrap();
        assert_eq!(
            Vec::from_iter(money(&report).weeks.iter().map(|it| minor(&it.faucets))),
            [1, 2]
        );
    }
}

#[test]
fn a_run_of_centuries_keeps_a_bounded_number_of_weeks() {
    let model = read("currency gold\nrate work: nothing -> gold takes 1000 days");
    let report = simulate(&model, &mix(&[("random", 2)]).steps(100)).unwrap();
    let weeks = &money(&report).weeks;
    assert_eq!((weeks.len(), minor(&weeks[Money::MAX_WEEKS - 1].faucets)), (Money::MAX_WEEKS, 194));
}

#[test]
fn threads_change_nothing_and_a_group_is_its_policy_played_alone() {
    let (model, options) = (read(TOWN), mix(&[("random", 40), ("saver", 25)]).days(10));
    let report = simulate(&model, &options).unwrap();
    let threaded = simulate(&model, &options.limits(Limits::new().threads(3))).unwrap();
    assert_eq!(json(&threaded), json(&report));
    let alone = SimulateOptions::runs(25).first_run(40).policy(Policy::named("saver")).days(10);
    let alone = simulate(&model, &alone.flows()).unwrap();
    assert_eq!(alone.flows(), report.groups()[1].flows());
}

#[test]
fn money_that_outgrows_a_word_is_still_exact() {
    let model = read(
        "currency gold\nevery day: nothing -> gold\npolicy rich: mint\n\
         rate mint: nothing -> 2000000000000000000 gold takes 1 day after 1 day",
    );
    let report = simulate(&model, &mix(&[("rich", 1)]).days(14)).unwrap();
    let weeks = money(&report).weeks.iter().map(|week| minor(&week.faucets));
    assert!(weeks.eq([6, 7].map(|mints| mints * 2_000_000_000_000_000_000 + 7)));
}

#[test]
fn no_more_is_on_its_way_than_the_kernel_can_list() {
    // A delivery takes 6 of the 8,192 bytes of a list, so 1,365 of them fit.
    let model = read(
        "asset crop\nrate plant: nothing -> crop takes 1 second after 30 days\npolicy busy: plant",
    );
    let stops = [1_365, 1_366]
        .map(|steps| simulate(&model, &mix(&[("busy", 1)]).steps(steps)).unwrap().stop());
    assert_eq!(stops, [None, Some(multiagent::Stop::Digits)]);
}

#[test]
fn a_plan_shows_the_members_that_went_into_a_set() {
    let model = read(
        "currency gold\nasset oak, bamboo, door\nany planks: oak or light\nany light: bamboo\n\
         rate chop: nothing -> 2 oak + bamboo\nrate craft: 3 planks -> door",
    );
    let report = simulate(&model, &mix(&[("random", 5)]).steps(200)).unwrap();
    let [chop, craft] = &report.flows().unwrap().plan[..] else { panic!("two rates") };
    assert!(chop.rate == "chop" && craft.takes.keys().eq(["bamboo", "oak"]), "{craft:?}");
    assert!((craft.takes.values().sum::<f64>() - 3.0 * craft.times).abs() < 1e-9);
}
