//! Strategies and prices that are wrong, and are not accepted.

use std::collections::BTreeSet;

use multiagent_evidence::{Flaw, Lasso, Loop, Rejection, Review, Strategy, Withheld};
use multiagent_kernel::{Exchange, Step};
use multiagent_model::Model;

use crate::chance::{budget, coin_toss, model, run};

fn firing(model: &Model, rate: &str, units: u32) -> Exchange {
    Exchange {
        rate: model.names().rate(rate).unwrap(),
        accounts: vec![],
        units: units.into(),
        outcome: None,
        chosen: Vec::new(),
    }
}

/// `toss/0` is a firing and its first outcome.
fn plan(model: &Model, words: &str) -> Vec<Step> {
    let steps = |word: &str| {
        let (rate, outcome) =
            word.split_once('/').map_or((word, None), |(a, b)| (a, b.parse().ok()));
        let once = firing(model, rate, 1);
        let answer = outcome.map(|_| Exchange { outcome, ..once.clone() });
        [once].into_iter().chain(answer).map(Step::Exchange)
    };
    words.split(' ').flat_map(steps).collect()
}

fn check(
    model: &Model,
    pass: &str,
    followed: &[&str],
    choices: &[(&[i32], &str, u32)],
) -> Result<Loop, Rejection> {
    let followed = followed.iter().map(|it| model.slot_named(&format!("player.{it}")).unwrap());
    let choices = choices
        .iter()
        .map(|&(at, rate, n)| (at.iter().map(|&it| it.into()).collect(), firing(model, rate, n)));
    let strategy = Some(Strategy { followed: followed.collect(), choices: choices.collect() });
    let lasso = Lasso { setup: vec![], steps: plan(model, pass), strategy };
    Loop::check(model, Review::Reviewed, model.currency().unwrap(), lasso, &budget())
}

fn tickets(cap: &str) -> Model {
    model(&format!(
        "asset ticket {cap}; account player: 50 gold; rate sell: ticket -> 51 gold; intended rate gift: nothing -> gold;
         rate gamble: 5 gold -> one of {{ 1: ticket, 9: nothing }}"
    ))
}

#[test]
fn a_stock_must_not_fall_on_average() {
    let (model, lucky) = (tickets(""), "gamble/0 gamble/0 sell");
    let with = |pass, gambles, sales| {
        check(&model, pass, &[], &[(&[], "gamble", gambles), (&[], "sell", sales)])
    };
    assert_eq!(with(lucky, 10, 1).unwrap().gain, 1.into());
    assert_eq!(with("gamble/0 sell", 10, 1).unwrap().gain, 1.into());
    assert_eq!(with(lucky, 10, 2), Err(Flaw::NoLoop(Withheld::NotRestored).into()));
    assert_eq!(with(lucky, 20, 1), Err(Flaw::NoLoop(Withheld::NoGain).into()));
    assert_eq!(with(lucky, 9, 1), Err(Flaw::Strategy.into()));
    assert_eq!(with(lucky, 10, 0), Err(Flaw::Strategy.into()));
    let gifted = check(&model, lucky, &[], &[(&[], "gamble", 10), (&[], "gift", 60)]);
    assert_eq!(gifted, Err(Flaw::NoLoop(Withheld::Intended).into()));
    assert_eq!(check(&model, lucky, &[], &[]), Err(Flaw::Strategy.into()));
}

#[test]
fn a_stock_must_be_gathered_by_the_lucky_pass_or_made_of_what_is() {
    let model = model(
        "asset egg, hen; account player: 50 gold; rate buy: 100 gold -> egg;
         rate gamble: 5 gold -> one of { 1: 50 gold, 9: nothing };
         rate hatch: egg -> hen; rate lay: hen -> one of { 1: 2 egg + 500 gold, 1: nothing }",
    );
    let farm = [(&[][..], "hatch", 2), (&[], "lay", 2)];
    assert_eq!(check(&model, "gamble/0", &[], &farm), Err(Flaw::Strategy.into()));
    assert!(check(&model, "gamble/0 gamble/0 gamble/0 buy", &[], &farm).is_ok());
    assert!(check(&model, "gamble/0", &[], &[farm[0], farm[1], (&[], "buy", 1)]).is_ok());
}

#[test]
fn a_capped_slot_must_be_followed_in_balance_from_where_play_stands() {
    let (model, lucky) = (tickets("max 9"), "gamble/0 sell");
    let with = |low, high, sales| {
        check(&model, lucky, &["ticket"], &[(&[low], "gamble", 10), (&[high], "sell", sales)])
    };
    assert_eq!(with(0, 1, 1).unwrap().gain, 1.into());
    for (low, high, sales) in [(0, 1, 2), (0, 2, 1), (4, 5, 1), (-1, 0, 1)] {
        assert_eq!(with(low, high, sales), Err(Flaw::Strategy.into()), "{low} {high} {sales}");
    }
    let unfollowed = check(&model, lucky, &[], &[(&[], "gamble", 10), (&[], "sell", 1)]);
    assert_eq!(unfollowed, Err(Flaw::Strategy.into()));
    assert_eq!(
        check(&model, lucky, &["ticket"], &[(&[], "gamble", 10)]),
        Err(Flaw::Strategy.into())
    );
}

#[test]
fn a_mix_that_pays_only_with_foresight_is_no_strategy() {
    let mix = [("bet_heads", 1), ("bet_tails", 1), ("toss", 2), ("win_heads", 1), ("win_tails", 1)];
    let choices = mix.map(|(rate, units)| (&[][..], rate, units));
    let checked = check(&coin_toss(19), "bet_heads toss/0 win_heads", &[], &choices);
    assert_eq!(checked, Err(Flaw::Strategy.into()));
}

#[test]
fn prices_that_are_fair_on_average_do_not_hold_for_a_better_prize() {
    let gamble = |prize| {
        model(&format!(
            "account player: 5 gold; rate gamble: 5 gold -> one of {{ 1: {prize} gold, 9: nothing }}"
        ))
    };
    let (even, paying) = (gamble(50), gamble(51));
    let proof = run(&even).findings.proof().unwrap().clone();
    let checked = proof.check(&paying, paying.currency().unwrap(), &BTreeSet::new(), &budget());
    assert_eq!(checked, Err(Flaw::AddsValue(paying.names().rate("gamble").unwrap()).into()));
}
