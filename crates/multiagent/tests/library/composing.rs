//! Composites by names. Their laws are tested in the kernel.

use multiagent::{Condition, Exchange, File, Model, ReadOptions, Refusal};

use crate::{Asset::*, shop};

#[test]
fn a_loop_as_a_composite_needs_its_capital_and_changes_only_the_target() {
    let model = shop(15).build().unwrap();
    let pass = [("buy", 5), ("sell", 5), ("redeem", 1)].map(|(it, n)| Exchange::new(it).times(n));
    let pass = model.compose(&pass).unwrap();
    assert_eq!(pass.conditions(), Some(vec![Condition::at_least(50, ("player", Gold))]));
    let [gain] = &pass.effect()[..] else { panic!("{:?}", pass.effect()) };
    assert_eq!((gain.asset(), gain.amount()), ("Gold", &5.into()));

    let mut economy = model.open();
    assert!(pass.applies_to(&economy).unwrap());
    economy.apply(&Exchange::new("buy").times(6)).unwrap();
    assert!(!pass.applies_to(&economy).unwrap());
}

#[test]
fn caps_and_turns_limit_a_composite() {
    let model = shop(15).max(3, Potion).turns(2).build().unwrap();
    let buy = |units| model.compose(&[Exchange::new("buy").times(units)]).unwrap();
    let expected =
        [Condition::at_least(20, ("player", Gold)), Condition::at_most(1, ("player", Potion))];
    assert_eq!(buy(2).conditions().unwrap(), expected);
    assert_eq!(buy(1).then(&buy(1)).unwrap(), buy(2));
    assert_eq!([2, 3].map(|units| buy(units).applies_to(&model.open()).unwrap()), [true, false]);
    assert_eq!((buy(4).conditions(), buy(4).effect()), (None, vec![]));
    assert_eq!(buy(4), buy(5));
}

#[test]
fn a_draw_is_no_part_and_nothing_but_the_identity_applies_while_one_is_pending() {
    let text = "currency gold\naccount player: 5 gold\nrate work: nothing -> 1 gold\n\
                rate toss: 1 gold -> one of { 1: 2 gold, 1: nothing }\n";
    let model = Model::read([File::new("toss.econ", text)], &ReadOptions::new()).unwrap();
    assert_eq!(model.compose(&[Exchange::new("toss")]), Err(Refusal::Uncertain));
    assert_eq!(model.compose(&[Exchange::new("work").times(0)]), Err(Refusal::Empty));

    let (work, mut economy) = (model.compose(&[Exchange::new("work")]).unwrap(), model.open());
    assert!(work.applies_to(&economy).unwrap());
    economy.apply(&Exchange::new("toss")).unwrap();
    assert!(!work.applies_to(&economy).unwrap());
    assert!(model.compose(&[]).unwrap().applies_to(&economy).unwrap());
}

#[test]
fn composites_of_different_models_do_not_mix() {
    let [one, other] = [15, 10].map(|reward| shop(reward).build().unwrap());
    let [here, there] = [&one, &other].map(|model| model.compose(&[]).unwrap());
    assert_ne!(here, there);
    assert_eq!(here.then(&there).unwrap_err().code(), "other-model");
    assert_eq!(here.applies_to(&other.open()).unwrap_err().code(), "other-model");
}
