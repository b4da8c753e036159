//! Searches, plans, simulations and episodes of models with time.

use multiagent::{
    Algorithm, Coverage, Ending, Exchange, ExploreOptions, Limits, Outcome, Policy, SearchOptions,
    SimulateOptions, SolveOptions, SolveOutcome, View, attest,
    environment::{Environment, Options},
    explore, search, simulate, solve, trace, verify,
};

use crate::{json, simulating::read};

const DAY: u64 = 86_400_000;

/// Each plot makes 11 gold in two days.
const FARM: &str = "currency gold\nasset seed max 2\nasset wheat, plot\n\
    account player: 8 gold + 2 plot\nrate buy: 4 gold -> seed\n\
    rate grow: seed + plot -> 3 wheat + plot after 2 days\nrate sell: wheat -> 5 gold\n";
/// A lamp that is refilled each day.
const LAMP: &str = "asset oil max 2\naccount player: 2 oil\nrate burn: oil -> nothing\n\
    every day: set oil to 2\n";

pub(crate) fn is_valid(evidence: String) -> bool {
    verify(evidence, &Limits::new()).unwrap().is_valid()
}

#[test]
fn the_quickest_plan_waits_for_its_crops_and_is_costed_in_seconds() {
    let model = read(&format!("{FARM}goal gold >= 31\nminimize time"));
    for algorithm in [Algorithm::Dijkstra, Algorithm::AStar] {
        let report = solve(&model, &SolveOptions::new().algorithm(algorithm)).unwrap();
        // One harvest of both plots gives 30, so it takes two.
        assert_eq!((&json(&report)["cost"], report.is_optimal()), (&"345600".into(), true));
        assert!(is_valid(report.evidence()));
    }
    let by_steps = solve(&model, &SolveOptions::new().algorithm(Algorithm::Bfs)).unwrap();
    assert_eq!((by_steps.outcome(), by_steps.is_optimal()), (SolveOutcome::Found, false));

    let late = read(&format!("{FARM}goal gold >= 31 and time <= 3 days\nminimize time"));
    assert_eq!(solve(&late, &SolveOptions::new()).unwrap().outcome(), SolveOutcome::Unreachable);
}

#[test]
fn a_cost_keeps_its_parts_of_a_second() {
    let cost = |goal: u8| {
        let text = format!(
            "asset bar\nrate smelt: nothing -> bar takes 0.5 seconds\ngoal bar >= {goal}\nminimize time"
        );
        let report = json(&solve(&read(&text), &SolveOptions::new()).unwrap());
        (report["cost"].clone(), report["decimals"].clone())
    };
    assert_eq!(cost(240), ("120".into(), 0.into()));
    assert_eq!(cost(3), ("1500".into(), 3.into()));
}

#[test]
fn a_goal_out_of_reach_is_shown_to_be_though_the_days_never_end() {
    let model =
        read(&format!("{LAMP}asset gem\nrate cut: 3 oil -> gem\ngoal gem >= 1\nminimize time"));
    let report = solve(&model, &SolveOptions::new()).unwrap();
    assert_eq!((report.outcome(), report.states()), (SolveOutcome::Unreachable, 3));
}

#[cfg(feature = "cp")]
#[test]
fn the_constraint_solver_takes_work_that_only_adds_time_and_names_a_rate_that_it_cannot() {
    let options = SolveOptions::new().algorithm(Algorithm::Cp);
    let smelting = "asset ore, bar\naccount player: 2 ore\nrate smelt: ore -> bar takes 1 minute\n\
        goal bar >= 2\nminimize time";
    assert_eq!(solve(&read(smelting), &options).unwrap().cost(), Some(&120.into()));
    let error = solve(&read(&format!("{FARM}goal gold >= 31")), &options).unwrap_err();
    assert!(
        error.message().contains("`grow`") && error.help().unwrap().contains("astar"),
        "{error}"
    );
}

#[test]
fn an_exploration_counts_time_only_up_to_the_last_date_that_is_named() {
    let model = read(LAMP);
    let timeless = explore(&model, &ExploreOptions::new()).unwrap();
    assert_eq!(
        (timeless.coverage(), timeless.states(), timeless.edges()),
        (Coverage::Complete, 3, 5)
    );
    assert!(is_valid(timeless.evidence()));

    // Days 0, 1 and 2, and then all later ones as one.
    let dated =
        explore(&model, &ExploreOptions::new().always("time <= 2 days or oil <= 2")).unwrap();
    assert_eq!((dated.holds(), dated.states()), (Some(true), 12));
    assert!(is_valid(dated.evidence()));

    let broken = explore(&model, &ExploreOptions::new().always("time <= 2 days")).unwrap();
    assert_eq!(broken.counterexample().unwrap().steps().len(), 3);
    assert!(is_valid(broken.evidence()));

    let lever = "asset up, down\naccount player: up\nrate pull: up -> down takes 1 minute\n\
        rate push: down -> up takes 1 minute";
    let report = explore(&read(lever), &ExploreOptions::new()).unwrap();
    assert_eq!((report.coverage(), report.states()), (Coverage::Complete, 2));
    assert!(is_valid(report.evidence()));
}

#[test]
fn a_restoring_search_lets_time_pass_and_leaves_nothing_on_its_way() {
    let smelting = "currency gold\nasset ore, bar\naccount player: 10 gold\nrate buy: 10 gold -> ore\n\
        rate smelt: ore -> bar takes 1 minute\nrate sell: bar -> 15 gold\n";
    let loan =
        "currency gold\nasset debt\nrate borrow: nothing -> debt set gold to 9 after 1 day\n";
    let chimes = format!("{smelting}asset bell max 0\nevery hour: set bell to 0");
    for (text, depth, gain) in [(smelting, 3, 5), (&chimes, 3, 5), (FARM, 6, 11), (loan, 2, 0)] {
        let report = search(&read(text), &SearchOptions::depth(depth).restore()).unwrap();
        assert_eq!((report.outcome(), report.gain()), (Outcome::Exhausted, &gain.into()), "{text}");
        assert!(is_valid(report.evidence()), "{text}");
    }
}

#[test]
fn a_list_with_nothing_to_do_waits_until_the_date() {
    let model = read(&format!("{FARM}policy farmer: sell, grow, buy when seed == 0"));
    let options = SimulateOptions::runs(2).policy(Policy::named("farmer")).until("time >= 10 days");
    let report = simulate(&model, &options).unwrap();
    assert_eq!((report.unfinished(), report.time().unwrap().mean()), (0, Some(864_000.0)));
    // Four harvests are sold, ten seeds are sown and one is in hand.
    assert_eq!(report.balance("gold").unwrap().max(), Some((8 + 4 * 30 - 11 * 4).into()));
    let totals = multiagent::File::new("totals.json", report.totals());
    assert_eq!(json(&multiagent::merge(&model, &[totals]).unwrap()), json(&report));

    let mut last = Vec::new();
    let run = trace(&model, &options, 0).unwrap().unwrap();
    let Ok(()) = run.walk(|held| {
        last = held.to_vec();
        Ok::<_, std::convert::Infallible>(())
    });
    assert_eq!(last.last(), Some(&(10 * DAY).into()));
}

#[test]
fn the_default_steps_cut_a_dated_run_only_where_time_stands_still() {
    let until = |text, date| simulate(&read(text), &SimulateOptions::runs(1).until(date)).unwrap();
    let busy = until("currency gold\nrate dig: nothing -> gold takes 1 second", "time >= 3 days");
    assert_eq!((busy.unfinished(), busy.steps().max()), (0, Some(259_200.into())));

    let model = read(&format!("{LAMP}rate idle: nothing -> nothing\npolicy fidget: idle"));
    let options = SimulateOptions::runs(1).policy(Policy::named("fidget")).until("time >= 1 day");
    assert!(simulate(&model, &options).unwrap().endings().eq([(Ending::Cut, 1)]));
}

const RIVALS: &str = "currency gold\nplayers ann, bob\n\
    rate chop by ann: nothing -> ann.gold takes 1 hour\nrate mine by bob: nothing -> 5 bob.gold takes 3 hours\n\
    policy work: chop, mine\n";

#[test]
fn time_passes_once_no_player_would_act() {
    let (model, options) = (read(RIVALS), SimulateOptions::runs(3).until("time >= 6 hours"));
    let eager = |view: &View, _| {
        let all: Vec<_> = view.applicable_exchanges().collect();
        let work = all.iter().find(|it| it.rate() != "wait");
        Some(work.cloned().unwrap_or(Exchange::new("wait")))
    };
    for policy in [Policy::named("work"), Policy::agent(eager)] {
        let report = simulate(&model, &options.clone().policy(policy)).unwrap();
        let gold = |slot| report.balance(slot).unwrap().mean();
        assert_eq!([gold("ann.gold"), gold("bob.gold")], [Some(6.0), Some(10.0)]);
    }
    assert_eq!(simulate(&model, &options).unwrap().unfinished(), 0);
}

#[test]
fn an_episode_shows_what_is_on_its_way_and_waits_as_an_action() {
    let model = read(FARM);
    let environment = Environment::new(&model, &Options::new()).unwrap();
    let mut episode = environment.start(0);
    let action = |rate| environment.actions(0).position(|it| it.rate() == rate).unwrap();
    assert!(!episode.step(action("wait")) && episode.refusal(action("wait")).is_some());
    ["buy", "buy", "grow", "grow"].into_iter().for_each(|it| assert!(episode.step(action(it))));
    let seen = |episode: &multiagent::environment::Episode, slot: &str| {
        environment.observed(0).zip(episode.observe(0)).find(|it| it.0.0 == slot).unwrap().1 as u64
    };
    assert_eq!(seen(&episode, "clock.coming.player.wheat"), 6);
    assert_eq!(seen(&episode, "clock.due.player.wheat"), 2 * DAY);
    assert!(episode.offered().eq([action("wait")]) && episode.step(action("wait")));
    assert_eq!([seen(&episode, "player.wheat"), seen(&episode, "time")], [6, 2 * DAY]);
    assert!(is_valid(attest(&model, &episode.trace(), &Limits::new()).unwrap().unwrap()));
}

#[test]
fn a_list_may_wait_on_purpose_and_read_the_time() {
    let model = read(&format!(
        "{RIVALS}asset bell\nevery hour: set bob.bell to 0\nview ann: *.gold\n\
         policy late: wait when time <= 2 hours, chop"
    ));
    let options = SimulateOptions::runs(3).policy(Policy::named("work")).until("time >= 6 hours");
    let report = simulate(&model, &options.policy_of("ann", Policy::named("late"))).unwrap();
    assert_eq!(report.balance("ann.gold").unwrap().mean(), Some(3.0));
}

#[test]
fn what_is_hidden_is_imagined_through_the_firings_of_the_kernel() {
    // The vein is rich three times in four, and the player only sees that it has been surveyed.
    let model = read(
        "currency gold\nasset map, rich, surveyed\nplayers ann\naccount mine: map\nview ann: ann.*\n\
         rate survey: mine.map -> ann.surveyed + one of { (3 * mine.map): mine.rich, 1: nothing } after 1 day\n\
         rate dig by ann: ann.surveyed -> ann.gold",
    );
    let mut economy = model.open();
    economy.apply(&Exchange::new("survey")).unwrap();
    economy.apply(&economy.pending_outcome().unwrap()).unwrap();
    economy.apply(&Exchange::new("wait")).unwrap();
    let view = economy.view("ann").unwrap();
    let is_rich = |&seed: &u64| view.sample(seed).view().balance("mine.rich").unwrap() == 1;
    // The standard deviation is 9.
    let rich = (0..400).filter(is_rich).count();
    assert!((270..330).contains(&rich), "{rich}");
}
