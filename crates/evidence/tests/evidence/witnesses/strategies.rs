//! Strategies for loops through chance.

use multiagent_evidence::Strategy;

use super::*;

/// Two tosses gain 1 on average.
const EDGE: &str = "account player: 5 gold; rate toss: gold -> one of { 1: 3 gold, 1: nothing }";

/// A lucky pass, and a strategy that tosses twice in the one state that the pass leads to.
fn steady(model: &Model, lucky: &str, followed: &[&str]) -> Lasso {
    let mut economy = model.open().supposing();
    economy.run(&plan(model, lucky)).unwrap();
    let followed: Vec<_> = followed.iter().map(|name| slot(model, name)).collect();
    let state = followed.iter().map(|&slot| economy.balance(slot).clone().into()).collect();
    let toss = Exchange {
        rate: rate(model, "toss"),
        accounts: vec![],
        units: 2u8.into(),
        outcome: None,
        chosen: Vec::new(),
    };
    let strategy = Strategy { followed, choices: vec![(state, toss)] };
    Lasso { strategy: Some(strategy), ..lasso(model, lucky) }
}

fn check(model: &Model, lasso: Lasso) -> Result<Loop, Rejection> {
    findings(model).add_loop(lasso, &budget()).cloned()
}

#[test]
fn a_strategy_follows_slots_in_order_and_not_the_target_the_clock_or_one_that_luck_raises() {
    let model = model(&format!("turns 9; asset a, b; {EDGE}; rate find: nothing -> b"));
    let follow = |lucky, slots: &[&str]| check(&model, steady(&model, lucky, slots));
    assert_eq!(follow("toss toss/0", &["a", "b"]).unwrap().gain, 1.into());
    for slots in [&["b", "a"][..], &["a", "a"], &["turns"]] {
        assert_flaw(follow("toss toss/0", slots), Flaw::Strategy);
    }
    assert_flaw(follow("toss toss/0 find", &["b"]), Flaw::Strategy);

    let idle =
        self::model("rate toss: nothing -> one of { 1: nothing }; rate dig: nothing -> gold");
    assert_flaw(check(&idle, steady(&idle, "dig", &["gold"])), Flaw::Strategy);
}

#[test]
fn a_stock_is_needed_only_if_luck_raises_it_and_is_never_limited() {
    let with = |more: &str, lucky| {
        let rules = EDGE.replace("5 gold", "5 gold + 5 ore");
        let model = model(&format!("asset ore; {rules} {more}; rate lose: ore -> nothing"));
        check(&model, steady(&model, lucky, &[]))
    };
    let found = with("+ ore", "toss toss/0").unwrap();
    assert_eq!(found.leftovers.into_values().collect::<Vec<_>>(), [2.into()]);
    assert!(with("when ore >= 0", "toss toss/0").unwrap().leftovers.is_empty());
    assert_flaw(with("when ore <= 9", "toss toss/0"), Flaw::Strategy);
    assert_flaw(with("when ore >= 1", "toss toss/0 lose"), Flaw::Strategy);
}

#[test]
fn a_strategy_has_its_own_reasons_to_withhold_whatever_its_lucky_pass() {
    let model = model(&format!("{EDGE} when gold <= 9; rate dig: nothing -> gold"));
    let found = check(&model, steady(&model, "dig", &[])).unwrap();
    assert_eq!(found.withheld, [Withheld::Draw, Withheld::TargetGuarded].into());
}

#[test]
fn a_choice_is_a_firing_of_a_binding_that_exists() {
    let model = model(EDGE);
    let edits: [fn(&mut Exchange, &Model); 2] =
        [|it, _| it.outcome = Some(0), |it, model| it.accounts.push(model.player())];
    for edit in edits {
        let mut lasso = steady(&model, "toss toss/0", &[]);
        edit(&mut lasso.strategy.as_mut().unwrap().choices[0].1, &model);
        assert_flaw(check(&model, lasso), Flaw::Strategy);
    }
}
