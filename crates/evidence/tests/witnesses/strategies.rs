//! Strategies for loops through chance.

use multiagent_evidence::Strategy;

use super::*;

/// Two tosses gain 1 on average.
const EDGE: &str = "account player: 5 gold; rate toss: gold -> one of { 1: 3 gold, 1: nothing }";

/// A strategy with one state, in which each followed slot holds what it opened with.
fn steady(model: &Model, followed: &[&str], choices: &str) -> Strategy {
    let followed: Vec<_> = followed.iter().map(|name| slot(model, name)).collect();
    let opening = |slot: &SlotId| model.net().unwrap().opening[slot.index()].clone();
    let state: Vec<_> = followed.iter().map(opening).collect();
    let choices = Step::totals(&plan(model, choices))
        .into_iter()
        .map(|(it, _)| (state.clone(), Exchange { units: 2u8.into(), ..it.clone() }))
        .collect();
    Strategy { followed, choices }
}

fn check(model: &Model, lucky: &str, strategy: Strategy) -> Result<Loop, Rejection> {
    let lasso = Lasso { strategy: Some(strategy), ..lasso(model, lucky) };
    findings(model).add_loop(lasso, &budget()).cloned()
}

#[test]
fn a_strategy_follows_slots_in_order_and_not_the_target_the_clock_or_one_that_luck_raises() {
    let model = model(&format!("turns 9; asset a, b; {EDGE}; rate find: nothing -> b"));
    let follow = |lucky, slots: &[&str]| check(&model, lucky, steady(&model, slots, "toss"));
    assert_eq!(follow("toss toss/0", &["a", "b"]).unwrap().gain, 1.into());
    for slots in [&["b", "a"][..], &["a", "a"], &["turns"]] {
        assert_flaw(follow("toss toss/0", slots), Flaw::Strategy);
    }
    assert_flaw(follow("toss toss/0 find", &["b"]), Flaw::Strategy);

    let idle =
        self::model("rate toss: nothing -> one of { 1: nothing }; rate dig: nothing -> gold");
    assert_flaw(check(&idle, "dig", steady(&idle, &["gold"], "toss")), Flaw::Strategy);
}

#[test]
fn a_stock_is_needed_only_if_luck_raises_it_and_is_never_limited() {
    let with = |more: &str, lucky| {
        let rules = EDGE.replace("5 gold", "5 gold + 5 ore");
        let model = model(&format!("asset ore; {rules} {more}; rate lose: ore -> nothing"));
        check(&model, lucky, steady(&model, &[], "toss"))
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
    let found = check(&model, "dig", steady(&model, &[], "toss")).unwrap();
    assert_eq!(found.withheld, [Withheld::Draw, Withheld::TargetGuarded].into());
}

#[test]
fn a_choice_is_a_firing_of_a_binding_that_exists() {
    let model = model(EDGE);
    let edits: [fn(&mut Exchange, &Model); 2] =
        [|it, _| it.outcome = Some(0), |it, model| it.accounts.push(model.player())];
    for edit in edits {
        let mut strategy = steady(&model, &[], "toss");
        edit(&mut strategy.choices[0].1, &model);
        assert_flaw(check(&model, "toss toss/0", strategy), Flaw::Strategy);
    }
}
