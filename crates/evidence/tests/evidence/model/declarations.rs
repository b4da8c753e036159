//! Outcomes, offers, costs, ends and policies: what is refused, and their limits.

use multiagent_evidence::{
    Digits, Document,
    document::{Account, Choice, Cost, DrawOutcome, Guard, Player, Policy, Rate, Weight},
};
use multiagent_kernel::{Comparison, limits};
use multiagent_model::{Cause, Fault, Kind, Place};

use crate::model::{assert_fault, digits, edited};

fn outcome(weight: u64) -> DrawOutcome {
    DrawOutcome { draw: 0, weight: digits(weight), produce: vec![], formulas: Vec::new() }
}

fn guard(of: Option<String>) -> Guard {
    Guard { of, asset: "ore".into(), op: Comparison::AtLeast, value: digits(5) }
}

/// What the limit that an edit passes is said to be on.
fn too_many(edit: impl FnOnce(&mut Document)) -> &'static str {
    match edited(edit).err() {
        Some(Fault { cause: Cause::TooLarge { what, .. }, .. }) => what,
        other => panic!("expected a limit, and got {other:?}"),
    }
}

#[test]
fn an_outcome_of_no_weight_is_left_out_and_cannot_be_the_only_one() {
    let version = |weights: &[u64]| {
        let outcomes = weights.iter().copied().map(outcome).collect();
        edited(|it| it.rates[1].outcomes = outcomes).unwrap().version().to_owned()
    };
    assert_eq!(version(&[1, 0, 2]), version(&[1, 2]));
    assert_fault(|it| it.rates[1].outcomes.push(outcome(0)), Place::Rate(1), Cause::NoOutcome);
}

#[test]
fn only_an_account_that_gives_or_keeps_something_can_offer_a_rate() {
    edited(|it| it.rates[0].offers.push("shop".into())).unwrap();
    let nothing = |name: &str| Cause::NothingOffered(name.into());
    assert_fault(|it| it.rates[0].offers.push("bob".into()), Place::Rate(0), nothing("bob"));
    let empty_handed = |it: &mut Document| {
        it.rates[0].offers.push("shop".into());
        it.rates[0].consume[1].amount = digits(0);
    };
    assert_fault(empty_handed, Place::Rate(0), nothing("shop"));
}

#[test]
fn a_cost_has_positive_weights_on_assets_with_the_same_decimals() {
    let (plain, mixed) = (Cause::CostWeight, Cause::CostDecimals("gold".into(), "ore".into()));
    for (terms, cause) in [
        (&[][..], plain.clone()),
        (&[("ore", 1), ("tool", 0)], plain.clone()),
        (&[("ore", -1)], plain),
        (&[("gold", 1), ("ore", 1)], mixed),
    ] {
        let weight = |&(asset, weight): &(&str, i32)| Weight {
            of: None,
            asset: asset.into(),
            weight: Digits(weight.into()),
        };
        let cost = Cost { weights: terms.iter().map(weight).collect() };
        assert_fault(|it| it.minimize.push(cost), Place::Cost(0), cause);
    }
}

#[test]
fn parameters_and_policies_have_names_of_their_own() {
    let twice = |kind, name: &str| Cause::Duplicate { kind, name: name.into() };
    let arguments = |it: &mut Document| it.rates[0].args.0.extend_from_within(..);
    assert_fault(arguments, Place::Rate(0), twice(Kind::Parameter, "item"));
    let policies = vec![Policy { name: "idle".into(), choices: vec![] }; 2];
    assert_fault(|it| it.policies = policies, Place::Policy(1), twice(Kind::Policy, "idle"));
}

#[test]
fn the_ends_of_play_are_limited_alone_and_times_the_players() {
    assert_eq!(
        too_many(|it| it.ends = vec![guard(None); limits::ENDS + 1]),
        "conditions that end play"
    );
    let crowded = too_many(|it| {
        let end = |at| Guard { value: digits(5 + at as u64), ..guard(None) };
        it.ends = (0..limits::ENDS).map(end).collect();
        it.players = vec![Player::default(); limits::MENTIONS / limits::ENDS + 1];
    });
    assert!(crowded.contains("its players times"), "{crowded}");
}

#[test]
fn the_outcomes_of_a_rate_times_its_accounts_are_limited() {
    let what = too_many(|it| {
        for name in (0..=limits::MENTIONS.isqrt()).map(|at| format!("a{at}")) {
            it.rates[1].outcomes.push(outcome(1));
            it.rates[1].guards.push(guard(Some(name.clone())));
            it.accounts.push(Account { name, ..Account::default() });
        }
    });
    assert!(what.contains("outcomes of a rate"), "{what}");
}

#[test]
fn the_rates_that_policies_stand_for_are_limited() {
    let what = too_many(|it| {
        let count = limits::MENTIONS.isqrt() + 1;
        it.rates
            .extend((0..count).map(|at| Rate { name: format!("r({at:04})"), ..Rate::default() }));
        let choices = vec![Choice { rate: "r".into(), guards: vec![] }; count];
        it.policies.push(Policy { name: "all".into(), choices });
    });
    assert_eq!(what, "rates in its policies");
}
