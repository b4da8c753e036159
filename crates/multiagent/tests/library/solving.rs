use std::collections::{HashSet, VecDeque};

use multiagent::{
    Algorithm, Conclusion, Condition, Exchange, Lapse, Limits, Model, ModelBuilder, Rate,
    SolveOptions, SolveOutcome, SolveReport, Solver, Step, Stop, View, solve, solve_with, verify,
};
use serde_json::{Value, json};

use crate::json;

const ALGORITHMS: [Algorithm; 3] = [Algorithm::Bfs, Algorithm::Dijkstra, Algorithm::AStar];

/// From `a` to `d`: 10 miles and 1 toll directly, 4 and 6 by `b`, 11 and 2 by `c`.
fn roads() -> ModelBuilder {
    let roads =
        [("a", "d", 10, 1), ("a", "b", 2, 3), ("b", "d", 2, 3), ("a", "c", 5, 1), ("c", "d", 6, 1)];
    Model::builder()
        .assets(["a", "b", "c", "d", "miles", "toll"])
        .holds(1, "a")
        .schema("drive", roads, |rate, (from, to, miles, toll)| {
            let rate = rate.arg("from", from).arg("to", to).consume(1, from).produce(1, to);
            Ok(rate.produce(miles, "miles").produce(toll, "toll"))
        })
        .goal(Condition::at_least(1, "d"))
}

fn by_miles() -> ModelBuilder {
    roads().minimize([(1, "miles")]).minimize([(1, "toll")])
}

fn solved(builder: ModelBuilder, algorithm: Algorithm) -> SolveReport {
    solve(&builder.build().unwrap(), &SolveOptions::new().algorithm(algorithm)).unwrap()
}

fn fields<const N: usize>(report: &SolveReport, names: [&str; N]) -> Value {
    names.iter().map(|&name| json(report)[name].clone()).collect()
}

#[test]
fn bfs_takes_the_fewest_steps_and_the_others_the_least_cost() {
    let due = [json!(["10", false]), json!(["4", true]), json!(["4", true])];
    for (algorithm, due) in ALGORITHMS.into_iter().zip(due) {
        let report = solved(by_miles(), algorithm);
        assert_eq!(fields(&report, ["cost", "optimal"]), due);
        assert_eq!(report.conclusion(), Conclusion::Clear);
        assert_eq!(fields(&solved(roads(), algorithm), ["cost", "optimal"]), json!(["1", true]));
    }
}

#[test]
fn a_cost_is_a_weighted_sum() {
    let report = solved(roads().minimize([(1, "miles"), (2, "toll")]), Algorithm::AStar);
    assert_eq!(report.cost(), Some(&12.into()));
    assert_eq!(report.measures()[0].name(), Some("miles + 2 toll"));
}

#[test]
fn the_front_has_each_trade_off_and_no_dominated_plan() {
    let model = by_miles().build().unwrap();
    let report = solve(&model, &SolveOptions::new().pareto()).unwrap();
    let costs: Vec<_> = report.plans().iter().map(|plan| plan.costs()).collect();
    assert_eq!((json(&costs), report.is_optimal()), (json!([["4", "6"], ["10", "1"]]), true));
    assert!(solve(&model, &SolveOptions::new().pareto().algorithm(Algorithm::Bfs)).is_err());
}

#[test]
fn a_goal_may_be_unreachable_or_hold_at_once() {
    let other = || roads().accounts(["me", "other"]);
    for algorithm in ALGORITHMS {
        for goal in [Condition::at_least(1, "b"), Condition::at_least(1, ("other", "d"))] {
            let report = solved(other().goal(goal), algorithm);
            let due = json!(["unreachable", "finding", null, false]);
            assert_eq!(fields(&report, ["outcome", "conclusion", "cost", "optimal"]), due);
        }
        let at_once = other().holds(1, "d").goal(Condition::at_most(0, ("other", "d")));
        let report = solved(at_once, algorithm);
        assert_eq!(fields(&report, ["outcome", "cost", "steps"]), json!(["found", "0", []]));
    }
}

#[test]
fn a_model_needs_a_goal() {
    let model = crate::shop(15).build().unwrap();
    assert_eq!(solve(&model, &SolveOptions::new()).unwrap_err().code(), "no-goal");
    let driven = solve_with(&model, &mut |_: &View| None, &Limits::new());
    assert_eq!(driven.unwrap_err().code(), "no-goal");
}

#[test]
fn a_wrong_estimate_is_named_and_never_makes_a_dear_plan_optimal() {
    let at = |place| [Condition::at_least(1, place)];
    let right = solved(by_miles().estimate(2, at("b")), Algorithm::AStar);
    assert_eq!((right.unproved_estimate(), right.is_optimal()), (None, true));

    // The first estimate never applies, and must not shift the number of the second.
    let never = [Condition::at_least(1, ("other", "d"))];
    let model = by_miles().accounts(["me", "other"]).estimate(1, never).estimate(50, at("b"));
    let wrong = solved(model, Algorithm::AStar);
    let warning = wrong.unproved_estimate().unwrap();
    assert_eq!((warning.index(), warning.rate()), (1, Some("drive(b, d)")));
    assert!(!wrong.is_optimal() || wrong.cost() == Some(&4.into()));
}

#[test]
fn altered_evidence_is_rejected_on_its_merits() {
    let evidence = solved(by_miles(), Algorithm::AStar).evidence();
    let evidence: Value = serde_json::from_str(&evidence).unwrap();
    let steps = &evidence["claim"]["solve"]["plans"][0]["steps"];
    for (field, forged, reason) in [
        ("costs", json!(["3", "6"]), "costs"),
        ("steps", json!([steps[0]]), "do not reach the goal"),
        ("steps", json!([steps[1]]), "refused"),
    ] {
        let mut altered = evidence.clone();
        altered["claim"]["solve"]["plans"][0][field] = forged;
        let verified = verify(altered.to_string(), &Limits::new()).unwrap();
        assert!(verified.reason().unwrap().contains(reason), "{verified:?}");
    }
    assert!(verify(evidence.to_string(), &Limits::new()).unwrap().is_valid());
}

#[test]
fn stored_evidence_stays_valid() {
    let verified = verify(include_str!("../samples/solved.json"), &Limits::new()).unwrap();
    assert_eq!(json(&verified)["claim"]["costs"], json!([["4", "6"], ["10", "1"]]));
}

fn scripted(rates: &[&str]) -> SolveReport {
    let mut script = rates.iter().map(Exchange::new);
    solve_with(&by_miles().build().unwrap(), &mut |_: &View| script.next(), &Limits::new()).unwrap()
}

#[test]
fn a_users_plan_is_replayed_and_never_called_optimal() {
    let report = scripted(&["drive(a, b)", "drive(b, d)"]);
    let due = json!(["found", "4", false, null]);
    assert_eq!(fields(&report, ["outcome", "cost", "optimal", "solver"]), due);
    assert!(verify(report.evidence(), &Limits::new()).unwrap().is_valid());
}

#[test]
fn a_solver_that_lies_is_caught() {
    for (script, lapse) in [
        (
            &["drive(a, b)", "drive(c, d)"][..],
            "proposal 2 is refused: player needs 1 c, and holds 0",
        ),
        (&["fly(a, d)"], "proposal 1 is refused: no rate `fly(a, d)` is declared"),
        (&["drive(a, b)"], "proposal 2 is missing, and the goal does not hold"),
    ] {
        let report = scripted(script);
        assert_eq!(report.lapse().unwrap().to_string(), lapse);
        let due = json!(["stopped", "undecided", null, []]);
        assert_eq!(fields(&report, ["outcome", "conclusion", "cost", "steps"]), due);
    }
}

#[test]
fn reaching_the_goal_on_a_sample_counts_for_nothing() {
    let mut dreamer = |view: &View| {
        let mut sample = view.sample(0);
        sample.apply(&Exchange::new("drive(a, d)")).unwrap();
        assert!(sample.view().goal_holds() && !view.goal_holds());
        None
    };
    let report = solve_with(&roads().build().unwrap(), &mut dreamer, &Limits::new()).unwrap();
    assert!(matches!(report.lapse(), Some(Lapse::ShortOfGoal { after: 0, .. })));
}

/// Proposes the first step of a shortest way to the goal.
struct LookAhead;

impl Solver for LookAhead {
    fn propose(&mut self, view: &View<'_>) -> Option<Exchange> {
        let (mut open, mut seen) = (VecDeque::from([(view.sample(0), None)]), HashSet::new());
        while let Some((sample, first)) = open.pop_front() {
            if sample.view().goal_holds() {
                return first;
            }
            for exchange in sample.view().applicable_exchanges() {
                let mut next = sample.clone();
                next.apply(&exchange).unwrap();
                if seen.insert(next.clone()) {
                    open.push_back((next, first.clone().or(Some(exchange))));
                }
            }
        }
        None
    }
}

fn counter(goal: u32) -> Model {
    let up = Rate::new("up").produce(5, "n").when(Condition::at_most(goal, "n"));
    let rates = [up, Rate::new("down").consume(3, "n")];
    Model::builder().assets(["n"]).rates(rates).goal(Condition::exactly(goal, "n")).build().unwrap()
}

#[test]
fn a_solver_can_search_over_samples() {
    // 5 + 5 + 5 - 3 - 3 is the shortest way to 9.
    let report = solve_with(&counter(9), &mut LookAhead, &Limits::new()).unwrap();
    assert_eq!(report.cost(), Some(&5.into()));
}

#[test]
fn a_solver_that_never_arrives_is_stopped_by_each_limit() {
    let rate = Rate::new("up").produce(400, "n");
    let endless = Model::builder().assets(["n"]).rate(rate).goal(Condition::exactly(1, "n"));
    let endless = endless.build().unwrap();
    for (limits, stop) in [
        (Limits::new().states(50), Stop::States),
        (Limits::new().memory(10_000), Stop::Memory),
        (Limits::new().digits(3), Stop::Digits),
        (Limits::new().watch(|_| Err(Stop::Interrupt)), Stop::Interrupt),
    ] {
        let report = solve_with(&endless, &mut |_: &View| Some(Exchange::new("up")), &limits);
        let report = report.unwrap();
        assert_eq!((report.outcome(), report.stop()), (SolveOutcome::Stopped, Some(stop)));
    }
}

#[test]
fn a_long_plan_of_a_rate_that_feeds_itself_is_written_as_a_repeat() {
    let grow = Rate::new("grow").consume(1, "n").produce(2, "n");
    let model = Model::builder().assets(["n"]).holds(1, "n").rate(grow);
    let report = solved(model.goal(Condition::at_least(100_002, "n")), Algorithm::Dijkstra);
    assert_eq!(report.steps(), [Step::repeat(100_001, [Exchange::new("grow").into()])]);
}
