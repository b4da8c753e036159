//! A rate with more independent draws than can be multiplied out.

use multiagent::{
    Exchange, ExploreOptions, File, Model, ReadOptions, Refusal, SimulateOptions, explore,
    simulate, trace,
};

use crate::simulating::read;

/// A throw of some ten-sided dice, of which the player has three.
fn dice(count: usize) -> Model {
    let draws = vec!["one of { 1 for n in 1..10: n pip }"; count].join(" + ");
    read(&format!("asset pip, throw\naccount player: 3 throw\nrate roll: throw -> {draws}\n"))
}

#[test]
fn nothing_comes_between_the_draws_of_a_firing() {
    let mut economy = dice(7).open_with_seed(5);
    economy.apply(&Exchange::new("roll")).unwrap();
    for draw in 0..7 {
        assert!(matches!(economy.apply(&Exchange::new("roll")), Err(Refusal::DrawPending)));
        let drawn = economy.pending_outcome().unwrap();
        assert_eq!((drawn.outcome().unwrap() - 1) / 10, draw);
        economy.apply(&drawn).unwrap();
    }
    assert!(economy.pending_outcome().is_none());
}

#[test]
fn a_simulation_counts_a_firing_with_all_of_its_draws_as_one_step() {
    let model = dice(20);
    let options = SimulateOptions::runs(2_000).seed(1).steps(2);
    let report = simulate(&model, &options).unwrap();
    // Forty dice have a mean of 220 and a deviation of 18.2.
    let mean = report.balance("pip").unwrap().mean().unwrap();
    assert!((mean - 220.0).abs() < 4.0 * 18.2 / 2_000f64.sqrt(), "{mean}");

    let traced = trace(&model, &options, 0).unwrap().unwrap();
    assert_eq!(traced.exchanges().count(), 2 * 21);
    let mut states = 0;
    let counted = traced.walk(|_| {
        states += 1;
        Ok::<_, ()>(())
    });
    assert_eq!((counted, states), (Ok(()), 3));
}

#[test]
fn the_mean_effect_adds_up_the_draws() {
    let goods = dice(8).mean_effect(&Exchange::new("roll")).unwrap();
    assert!(goods.iter().any(|good| good.asset() == "pip" && *good.amount() == 44));
}

#[test]
fn draws_that_fit_are_one_draw_and_only_those_are_explored() {
    assert!(explore(&dice(2), &ExploreOptions::new()).is_ok());
    let refused = explore(&dice(7), &ExploreOptions::new()).unwrap_err();
    assert!(refused.to_string().contains("the draws of `roll`"), "{refused}");
}

#[test]
fn a_rate_has_at_most_a_hundred_draws() {
    let draws = ["one of { 1: pip, 1: nothing }"; 101].join(" + ");
    let file = File::new("a.econ", format!("asset pip\nrate roll: nothing -> {draws}\n"));
    let refused = Model::read([file], &ReadOptions::new()).unwrap_err();
    assert!(refused.to_string().contains("100 draws in one rate"), "{refused}");
}
