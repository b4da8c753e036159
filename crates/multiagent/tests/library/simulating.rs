//! Simulations against closed forms.

use multiagent::{
    Amount, Condition, Distribution, Ending, Exchange, File, Limits, Model, Policy, Rate,
    ReadOptions, SearchOptions, SimulateOptions, Stop, View, merge, search, simulate, trace,
};

use crate::json;

pub(crate) fn read(text: &str) -> Model {
    Model::read([File::new("a.econ", text)], &ReadOptions::new()).unwrap()
}

fn coin() -> Model {
    let flip = Rate::new("flip").produce(1, "flips").outcome(3, [(1, "heads")]).blank(7);
    Model::builder().assets(["flips", "heads"]).rate(flip).build().unwrap()
}

/// Holds a sample against the chance of each value from 0.
#[track_caller]
fn assert_follows(sample: Distribution, runs: u64, chances: &[f64]) {
    let moment = |power| {
        (0..).zip(chances).map(|(value, chance)| f64::from(value).powi(power) * chance).sum::<f64>()
    };
    let (mean, deviation) = (moment(1), (moment(2) - moment(1).powi(2)).sqrt());
    let error = deviation / (runs as f64).sqrt();
    assert!((sample.mean().unwrap() - mean).abs() < 4.0 * error, "{:?} for {mean}", sample.mean());
    let (low, high) = sample.confidence().unwrap();
    assert!(((high - low) / (2.0 * 1.96 * error) - 1.0).abs() < 0.03);
    for percent in [10, 50, 90] {
        let mut passed = 0.0;
        let expected = chances.iter().position(|chance| {
            passed += chance;
            passed >= f64::from(percent) / 100.0
        });
        assert_eq!(sample.percentile(percent), expected.map(Amount::from), "p{percent}");
    }
}

#[test]
fn heads_in_twenty_flips_are_binomial() {
    let report = simulate(&coin(), &SimulateOptions::runs(40_000).seed(1).steps(20)).unwrap();
    let ways =
        |heads: i32| (0..heads).map(|at| f64::from(20 - at) / f64::from(at + 1)).product::<f64>();
    let chances: Vec<_> =
        (0..=20).map(|it| ways(it) * 0.3f64.powi(it) * 0.7f64.powi(20 - it)).collect();
    assert_follows(report.balance("heads").unwrap(), 40_000, &chances);
    assert_eq!(report.unfinished(), 0);
}

#[test]
fn flips_until_heads_are_geometric_and_a_limit_leaves_some_unfinished() {
    let options = SimulateOptions::runs(40_000).seed(2).until("heads >= 1");
    let report = simulate(&coin(), &options).unwrap();
    let chances: Vec<_> =
        (0..200).map(|it| if it == 0 { 0.0 } else { 0.3 * 0.7f64.powi(it - 1) }).collect();
    assert_follows(report.steps(), 40_000, &chances);
    assert_eq!(report.unfinished(), 0);

    // 0.7^3 of 40,000 is 13,720, with a standard deviation of 95.
    let cut = simulate(&coin(), &options.steps(3)).unwrap();
    assert!((13_340..14_100).contains(&cut.unfinished()), "{}", cut.unfinished());
    assert!(
        cut.endings()
            .eq([(Ending::Reached, 40_000 - cut.unfinished()), (Ending::Cut, cut.unfinished())])
    );
}

#[test]
fn a_pity_counter_cuts_the_tail_of_the_geometric() {
    let gacha = read(
        "asset hero, pity\n\
         rate pull(n) for n in 0..18: n pity -> one of { 7%: hero, else: (n + 1) pity } when pity == n\n\
         rate sure: 19 pity -> hero",
    );
    let report =
        simulate(&gacha, &SimulateOptions::runs(40_000).seed(3).until("hero == 1")).unwrap();
    let chance = |pulls| {
        if pulls == 0 { 0.0 } else { 0.93f64.powi(pulls - 1) * if pulls < 20 { 0.07 } else { 1.0 } }
    };
    assert_follows(report.steps(), 40_000, &(0..=20).map(chance).collect::<Vec<_>>());
    assert_eq!(report.steps().max(), Some(20.into()));
}

#[test]
fn a_report_is_the_same_on_any_threads_and_merged_from_any_ranges() {
    let model = read(
        "currency eur decimals 2\nrate toss: nothing -> one of { 1 for n in 1..3000: (n * n / 100) eur }",
    );
    let play = |first, runs, threads| {
        let options = SimulateOptions::runs(runs).first_run(first).seed(4).steps(2);
        simulate(&model, &options.limits(Limits::new().threads(threads))).unwrap()
    };
    let whole = play(0, 6_000, 1);
    assert!(!whole.balance("eur").unwrap().is_exact());
    assert_eq!([2, 3].map(|threads| json(&play(0, 6_000, threads))), [json(&whole), json(&whole)]);

    let saved = |first, runs| File::new("part.json", play(first, runs, 1).totals());
    let merged = merge(&model, &[saved(5_000, 1_000), saved(0, 1), saved(1, 4_999)]).unwrap();
    assert_eq!((json(&merged), merged.totals()), (json(&whole), whole.totals()));

    let reseeded =
        simulate(&model, &SimulateOptions::runs(1).first_run(9).steps(2)).unwrap().totals();
    let damaged = play(9, 1, 1).totals().replace("\"cut\":1", "\"cut\":2");
    for (other, cause) in [
        (saved(4, 2), "run 4 would be counted twice"),
        (File::new("b", reseeded), "another seed"),
        (File::new("b", damaged), "changed after"),
        (
            File::new("b", simulate(&coin(), &SimulateOptions::runs(1).steps(1)).unwrap().totals()),
            "another model",
        ),
    ] {
        let error = merge(&model, &[saved(0, 5), other]).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_run_replays_from_its_trace_under_its_own_seed_alone() {
    let (model, options) = (coin(), SimulateOptions::runs(1).first_run(5).seed(2026).steps(24));
    let traced = trace(&model, &options, 5).unwrap().unwrap();
    // From NumPy: the first word of `Philox(key=(5 << 64) + 2026)` at each draw, times 10, over 2^64.
    let heads: String = traced
        .exchanges()
        .filter_map(|it| it.outcome())
        .map(|it| if it == 1 { 'H' } else { 't' })
        .collect();
    assert_eq!(heads, "HHtHtHtttHttttttHttHttHH");

    let steps: Vec<Exchange> =
        serde_json::from_value(json(&traced.exchanges().collect::<Vec<_>>())).unwrap();
    let replay = |seed| {
        let mut economy = model.open_with_seed(seed);
        steps
            .iter()
            .try_for_each(|step| economy.apply(step).map(drop))
            .map(|()| economy.balance("heads").unwrap())
    };
    assert_eq!(
        replay(traced.seed()).ok(),
        simulate(&model, &options).unwrap().balance("heads").unwrap().max()
    );
    assert_eq!(replay(2026).unwrap_err().to_string(), "it is not the outcome that was drawn");
}

#[test]
fn a_priority_list_takes_the_first_choice_that_applies() {
    let model = Model::builder()
        .assets(["coin", "cake"])
        .rate(Rate::new("work").produce(2, "coin"))
        .rate(Rate::new("eat").consume(3, "coin").produce(1, "cake"))
        .policy("thrifty", "eat", [Condition::at_least(6, "coin")])
        .policy("thrifty", "work", [])
        .build()
        .unwrap();
    let options = SimulateOptions::runs(1).steps(7).policy(Policy::named("thrifty"));
    let traced = trace(&model, &options, 0).unwrap().unwrap();
    let rates: Vec<_> = traced.exchanges().map(|it| it.rate().to_owned()).collect();
    assert_eq!(rates, ["work", "work", "work", "eat", "work", "work", "eat"]);
    let error = simulate(&model, &options.policy(Policy::named("thrift"))).unwrap_err();
    assert_eq!(error.help(), Some("did you mean `thrifty`?"));
}

#[test]
fn an_agent_that_cheats_fails_the_simulation_and_one_that_gives_up_is_unfinished() {
    let playing = |exchange: Option<Exchange>| {
        let agent = Policy::agent(move |_: &View, _| exchange.clone());
        simulate(&coin(), &SimulateOptions::runs(3).steps(5).policy(agent))
    };
    assert_eq!(playing(Some(Exchange::new("flip"))).unwrap().steps().min(), Some(5.into()));
    assert_eq!(playing(None).unwrap().unfinished(), 3);
    let lucky = serde_json::from_str(r#"{"rate": "flip", "units": "1", "outcome": 1}"#).unwrap();
    for cheat in [lucky, Exchange::new("flip").times(2), Exchange::new("mint")] {
        assert_eq!(playing(Some(cheat)).unwrap_err().code(), "bad-agent");
    }
}

#[test]
fn a_stop_leaves_the_first_runs_and_no_search_picks_an_outcome() {
    let asked = std::sync::atomic::AtomicU32::new(0);
    let limits = Limits::new().watch(move |_| {
        match asked.fetch_add(1, std::sync::atomic::Ordering::Relaxed) {
            ..500 => Ok(()),
            _ => Err(Stop::Interrupt),
        }
    });
    let stopped =
        simulate(&coin(), &SimulateOptions::runs(u64::MAX).steps(9).limits(limits)).unwrap();
    assert_eq!(stopped.stop(), Some(Stop::Interrupt));
    let first = simulate(&coin(), &SimulateOptions::runs(stopped.runs()).steps(9)).unwrap();
    assert_eq!(stopped.totals(), first.totals());

    let error = search(&coin(), &SearchOptions::depth(3).target("heads")).unwrap_err();
    assert!(error.help().unwrap().contains("simulate"));
}
