//! Searches, simulations and episodes of models with formulas and chosen numbers.

use multiagent::{
    Conclusion, Exchange, ExploreOptions, Limits, Mcts, Outcome, Policy, SearchOptions,
    SimulateOptions, SolveOptions, Stop, View, attest,
    environment::{Environment, Options},
    explore, search, simulate, solve, trace,
};

use crate::{simulating::read, timed_jobs::is_valid};

/// A thousand gems are affordable, of a range of 10^12.
const MARKET: &str = "currency gold\nasset gem\naccount player: 3002 gold\n\
    rate order: (3 * n) gold -> n gem choose n in 1..1000000000000\n";

#[test]
fn a_wide_range_is_searched_as_far_as_it_is_affordable() {
    let report = search(&read(MARKET), &SearchOptions::depth(1).target("gem")).unwrap();
    assert_eq!((report.outcome(), report.states()), (Outcome::Exhausted, 1_001));
    assert!(*report.gain() == 1_000 && is_valid(report.evidence()));

    let plan = solve(&read(&format!("{MARKET}goal gem == 777")), &SolveOptions::new()).unwrap();
    assert_eq!(crate::json(&plan)["steps"][0]["chosen"]["n"], "777");
    assert!(plan.is_optimal() && is_valid(plan.evidence()));
}

#[test]
fn a_range_that_cannot_be_listed_stops_a_search() {
    let gift = read("currency gold\nrate ask: nothing -> n gold choose n in 1..1000000000000");
    let report = search(&gift, &SearchOptions::depth(1).limits(Limits::new().states(500))).unwrap();
    assert_eq!((report.stop(), report.conclusion()), (Some(Stop::States), Conclusion::Undecided));

    // Every choice leads back to the one state, so only the limit on choices ends this.
    let idle = read("currency gold\nrate ask: nothing -> nothing choose n in 1..1000000000000");
    let report = explore(&idle, &ExploreOptions::new()).unwrap();
    assert_eq!((report.stop(), report.states()), (Some(Stop::States), 1));
}

#[test]
fn at_random_a_rate_is_one_action_and_each_valid_number_is_as_likely() {
    let model = read(&format!("{MARKET}asset pass\nrate skip: nothing -> pass"));
    let report = simulate(&model, &SimulateOptions::runs(1_000).steps(1)).unwrap();
    let mean = |slot| report.balance(slot).unwrap().mean().unwrap();
    // The standard errors are 0.016 and 10.
    assert!((mean("pass") - 0.5).abs() < 0.05, "{}", mean("pass"));
    assert!((mean("gem") - 250.0).abs() < 35.0, "{}", mean("gem"));
}

#[test]
fn a_list_takes_the_most_and_an_agent_what_it_likes() {
    let model = read(&format!("{MARKET}policy greedy: order"));
    let options = |policy| SimulateOptions::runs(1).steps(1).policy(policy);
    let asking =
        |n: u32| Policy::agent(move |_: &View, _| Some(Exchange::new("order").choose("n", n)));
    for (policy, chosen) in [(Policy::named("greedy"), "1000"), (asking(617), "617")] {
        let run = trace(&model, &options(policy), 0).unwrap().unwrap();
        assert!(run.exchanges().next().unwrap().chosen().eq([("n", chosen)]));
    }
    assert_eq!(simulate(&model, &options(asking(1_001))).unwrap_err().code(), "bad-agent");
}

#[test]
fn an_outcome_of_no_weight_never_comes() {
    for luck in ["luck max 3", "luck"] {
        let model = read(&format!(
            "currency gold\nasset {luck}\nasset dud\n\
             rate spin: nothing -> luck + one of {{ (luck): gold, (3 - luck): dud }}"
        ));
        let first = simulate(&model, &SimulateOptions::runs(50).steps(1)).unwrap();
        assert_eq!(first.balance("dud").unwrap().min(), Some(1.into()));
        let report = explore(&model, &ExploreOptions::new().depth(1)).unwrap();
        assert_eq!((report.states(), report.edges()), (2, 3));
        assert!(is_valid(report.evidence()));
    }
}

#[test]
fn a_tree_search_picks_a_number_and_resumes_from_its_statistics() {
    // The takings are highest at half of the range.
    for most in [10, 1_000] {
        let model = read(&format!(
            "currency gold\nasset stall\naccount player: stall\n\
             rate price: stall -> (n * ({most} - n)) gold choose n in 0..{most}"
        ));
        let mut search = Mcts::new(&model.open().view("player").unwrap(), 5, 1);
        search.run(150, &Limits::new()).unwrap();
        let mut resumed = Mcts::resume(&model, &search.statistics().unwrap()).unwrap();
        for search in [&mut search, &mut resumed] {
            search.run(450, &Limits::new()).unwrap();
            assert!(search.best().unwrap().chosen().eq([("n", &*(most / 2).to_string())]));
        }
        assert_eq!(resumed.statistics().unwrap().version(), search.statistics().unwrap().version());
    }
}

#[test]
fn a_tree_search_resumes_with_the_right_case_of_a_formula() {
    let model = read(
        "currency gold\nasset level max 4\nrate train: nothing -> level\n\
         rate work: nothing -> (level * level) gold",
    );
    let mut search = Mcts::new(&model.open().view("player").unwrap(), 8, 1);
    search.run(100, &Limits::new()).unwrap();
    let mut resumed = Mcts::resume(&model, &search.statistics().unwrap()).unwrap();
    [&mut search, &mut resumed].into_iter().for_each(|it| _ = it.run(100, &Limits::new()).unwrap());
    assert_eq!(resumed.statistics().unwrap().version(), search.statistics().unwrap().version());
}

#[test]
fn an_episode_has_an_action_for_each_of_few_numbers_and_tenths_of_many() {
    let model = read(&format!("{MARKET}rate sell: n gem -> n gold choose n in 1..3"));
    let environment = Environment::new(&model, &Options::new()).unwrap();
    let shares = (0..=100).step_by(10).map(Some).chain([None; 3]);
    assert!(environment.shares(0).eq(shares));
    assert_eq!(environment.actions(0).last(), Some(Exchange::new("sell").choose("n", 3)));

    let mut episode = environment.start(0);
    assert!(episode.offered().eq(0..11) && episode.refusal(11).is_some());
    for (action, n) in [(0, 1), (3, 300), (10, 1_000)] {
        assert_eq!(episode.exchange(action), Some(Exchange::new("order").choose("n", n)));
    }
    assert!(episode.step(10) && episode.offered().eq(11..14) && episode.refusal(0).is_some());
    assert!(is_valid(attest(&model, &episode.trace(), &Limits::new()).unwrap().unwrap()));
}

#[cfg(feature = "cp")]
#[test]
fn the_constraint_solver_tells_the_choices_of_a_rate_apart() {
    let model = read(
        "asset gem, paid\nturns 2\nrate order: nothing -> n gem + (n * n) paid choose n in 1..5\n\
         goal gem >= 6\nminimize paid",
    );
    let report = solve(&model, &SolveOptions::new().algorithm(multiagent::Algorithm::Cp)).unwrap();
    assert_eq!((report.cost(), report.is_optimal()), (Some(&18.into()), true));
    let counts = multiagent::File::new("a.sol", "order n=1 1\norder n=5 1");
    let replayed = multiagent::replay_solution(&model, &counts, &Limits::new()).unwrap();
    assert_eq!(replayed.cost(), Some(&26.into()));
}
