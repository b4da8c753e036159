//! Which exchanges are accepted, and exactly what their receipts and refusals say.

use std::collections::BTreeSet;

use multiagent_kernel::*;
use multiagent_testkit::{Firing, State, firing_of};

use crate::{scene::*, sketch::*};

fn natural(number: Integer) -> Quantity {
    number.try_into().unwrap()
}

/// What some firings would add to each invariant, allowed or not.
fn invariant_changes<'a>(
    scene: &Scene<'a>,
    firing: &Firing<'a>,
    units: u64,
) -> Vec<(InvariantId, Integer)> {
    let touches = scene.reference.touches(firing).unwrap().iter();
    let balances = touches.map(|(&at, it)| (at, (&it.produce - &it.consume) * units)).collect();
    let deltas = State { balances, ..State::default() };
    let sums = scene.document.invariants.iter().map(|sum| scene.reference.sum(sum, &deltas));
    let sums = sums.enumerate().map(|(at, change)| (InvariantId::new(at), change));
    sums.filter(|(_, change)| !change.is_zero()).collect()
}

/// Everything in the way of a batch. Guards are tried before every firing, not only at the ends.
fn obstacles<'a>(scene: &Scene<'a>, firing: &Firing<'a>, units: u64) -> Vec<Obstacle> {
    let mut obstacles = Vec::new();
    for (&name, touch) in scene.reference.touches(firing).unwrap() {
        let (slot, held) = (scene.slot(name), scene.state.balance(name));
        let after = |firings: u64| (&touch.produce - &touch.consume) * firings + &held;
        let needed = &touch.consume * units + &touch.keep;
        if held < needed {
            let (needed, held) = (natural(needed), natural(held.clone()));
            obstacles.push(Obstacle::Shortfall { slot, needed, held });
        }
        let seen: Vec<_> = (0..units).map(after).filter(|it| *it >= Integer::ZERO).collect();
        for (comparison, value) in &touch.guards {
            let fails = |balance: &Integer| match comparison {
                Comparison::AtLeast => balance < value,
                Comparison::AtMost => balance > value,
                Comparison::Exactly => balance != value,
            };
            if seen.iter().any(fails) {
                let found = if fails(&held) { &held } else { seen.last().unwrap() };
                let guard = Guard { comparison: *comparison, value: natural(value.clone()) };
                obstacles.push(Obstacle::Guard { slot, guard, found: natural(found.clone()) });
            }
        }
        if let Some(cap) = scene.reference.cap(name).filter(|cap| after(units) > *cap) {
            let (cap, reached) = (natural(cap), natural(after(units)));
            obstacles.push(Obstacle::Cap { slot, cap, reached });
        }
    }
    if let Some(turns) = &scene.document.turns {
        let (slot, held) = (scene.model.rules().clock().unwrap(), &turns.0 - scene.state.turn);
        if held < q(units) {
            obstacles.push(Obstacle::Shortfall { slot, needed: q(units), held });
        }
    }
    let rate = scene.document.rates.iter().find(|rate| rate.name == firing.rate).unwrap();
    for (invariant, change) in invariant_changes(scene, firing, units) {
        let declared = if change > Integer::ZERO { &rate.mints } else { &rate.burns };
        if !declared.contains(&scene.document.invariants[invariant.index()].name) {
            obstacles.push(Obstacle::Invariant { invariant, change });
        }
    }
    obstacles
}

#[test]
fn the_applicable_exchanges_are_the_enabled_firings_in_order() {
    for_each_scene(3_000, |scene, _| {
        let enabled = scene.reference.enabled(&scene.state);
        let expected: Vec<_> = enabled.iter().map(|firing| scene.exchange(firing, 1)).collect();
        assert_eq!(scene.economy.applicable_exchanges().collect::<Vec<_>>(), expected);
    });
}

#[test]
fn a_refusal_lists_exactly_every_shortfall_guard_cap_and_invariant() {
    let as_set =
        |list: &[Obstacle]| -> BTreeSet<_> { list.iter().map(|it| format!("{it:?}")).collect() };
    let mut met = Vec::new();
    for_each_scene(1_500, |scene, rng| {
        for (firing, units) in scene.proposals(rng) {
            let listed = match scene.economy.assess(&scene.exchange(&firing, units)) {
                Ok(_) => Vec::new(),
                Err(Refusal::Blocked(listed)) if !listed.is_empty() => listed,
                Err(other) => panic!("{firing:?} is well formed, and got {other:?}"),
            };
            let expected = obstacles(scene, &firing, units);
            assert_eq!(as_set(&listed), as_set(&expected), "{units} of {firing:?}");
            met.extend(expected.iter().map(|obstacle| match obstacle {
                Obstacle::Shortfall { slot, .. } if scene.model.asset_of(*slot).is_none() => {
                    "turns"
                }
                Obstacle::Shortfall { .. } => "shortfall",
                Obstacle::Guard { slot, found, .. } if found == scene.economy.balance(*slot) => {
                    "first guard"
                }
                Obstacle::Guard { .. } => "last guard",
                Obstacle::Cap { .. } => "cap",
                _ => "invariant",
            }));
        }
    });
    for kind in ["turns", "shortfall", "first guard", "last guard", "cap", "invariant"] {
        assert_covered(kind, met.iter().filter(|it| **it == kind).count());
    }
}

#[test]
fn a_receipt_states_the_whole_effect_in_slot_order() {
    let mut minting = 0;
    for_each_scene(1_500, |scene, rng| {
        for (firing, units) in scene.proposals(rng) {
            let Some(next) = scene.batch(&scene.state, &firing, units) else { continue };
            let touches = scene.reference.touches(&firing).unwrap().iter();
            let mut changes: Vec<_> = touches
                .map(|(&name, touch)| Change {
                    slot: scene.slot(name),
                    consumed: natural(&touch.consume * units),
                    produced: natural(&touch.produce * units),
                    kept: natural(touch.keep.clone()),
                    before: natural(scene.state.balance(name)),
                    after: natural(next.balance(name)),
                })
                .collect();
            changes.extend(scene.document.turns.iter().map(|turns| Change {
                slot: scene.model.rules().clock().unwrap(),
                consumed: q(units),
                produced: q(0),
                kept: q(0),
                before: &turns.0 - scene.state.turn,
                after: &turns.0 - next.turn,
            }));
            changes.sort_by_key(|change| change.slot);
            let minted = invariant_changes(scene, &firing, units);
            minting += minted.len();
            let receipt = Receipt {
                exchange: scene.exchange(&firing, units),
                changes,
                minted,
                due: Vec::new(),
            };
            assert_eq!(scene.economy.assess(&receipt.exchange).as_ref(), Ok(&receipt));
            assert_eq!(scene.economy.fork().apply(&receipt.exchange), Ok(receipt));
        }
    });
    assert_covered("minting or burning", minting);
}

#[test]
fn a_batch_is_accepted_when_it_is_funded_at_the_start_and_each_single_firing_would_be() {
    let (mut accepted, mut unfunded) = (0, 0);
    for_each_scene(3_000, |scene, rng| {
        for firing in scene.reference.enabled(&scene.state) {
            let units = rng.u64(2..=7);
            let (mut at_once, mut singly) = (scene.economy.fork(), scene.economy.fork());
            let is_accepted = at_once.apply(&scene.exchange(&firing, units)).is_ok();
            let expected = scene.batch(&scene.state, &firing, units);
            assert_eq!(is_accepted, expected.is_some(), "{units} of {firing:?}");
            let each = (0..units).all(|_| singly.apply(&scene.exchange(&firing, 1)).is_ok());
            if is_accepted {
                assert!(each);
                assert_eq!(at_once.snapshot(), singly.snapshot());
            }
            accepted += usize::from(is_accepted);
            unfunded += usize::from(each && !is_accepted);
        }
    });
    assert_covered("accepted", accepted);
    assert_covered("a rate that feeds itself", unfunded);
}

#[test]
fn only_distinct_accounts_from_the_declared_sets_are_bound() {
    let [mut bound, mut outside, mut twice, mut miscounted] = [0; 4];
    for_each_scene(1_000, |scene, rng| {
        let accounts = &scene.document.accounts;
        for (at, rate) in scene.document.rates.iter().enumerate() {
            let given = if rng.u8(0..5) == 0 { rng.usize(0..4) } else { rate.roles.len() };
            let cast = (0..given).map(|_| AccountId::new(rng.usize(0..accounts.len())));
            let exchange = Exchange { accounts: cast.collect(), ..fire(at, 1u8) };
            let firing = firing_of(scene.model, &exchange);
            let is_known = scene.reference.touches(&firing).is_some();
            match scene.economy.assess(&exchange) {
                Ok(_) | Err(Refusal::Blocked(_)) => {
                    assert!(is_known, "{firing:?}");
                    bound += given;
                    continue;
                }
                Err(Refusal::NotInRole { role, account }) => {
                    assert_eq!(exchange.accounts[role], account);
                    assert!(!rate.roles[role].accounts.contains(&accounts[account.index()].name));
                    outside += 1;
                }
                Err(Refusal::TwoRoles(account)) => {
                    assert!(exchange.accounts.contains(&account));
                    twice += 1;
                }
                Err(other) => {
                    assert_eq!(other, Refusal::RoleCount { expected: rate.roles.len(), given });
                    miscounted += 1;
                }
            }
            assert!(!is_known, "{firing:?}");
        }
    });
    assert_covered("bound", bound);
    assert_covered("outside the set", outside);
    assert_covered("two roles", twice);
    assert_covered("miscounted", miscounted);
}

#[test]
fn a_guard_that_fails_before_the_money_runs_out_is_listed_with_the_shortfall() {
    let rate = when(swap(&[(GOLD, 3)], &[(ORE, 1)]), GOLD, Comparison::AtLeast, 8);
    let economy = open(blueprint(&[(ANN, GOLD, 10)], vec![rate]));
    let (slot, guard) = (SlotId::new(0), Guard { comparison: Comparison::AtLeast, value: q(8) });
    // The firings would find 10, 7, 4 and 1.
    let expected = blocked([
        Obstacle::Shortfall { slot, needed: q(300), held: q(10) },
        Obstacle::Guard { slot, guard, found: q(1) },
    ]);
    assert_eq!(economy.assess(&fire(0, 100u8)), expected);
}

#[test]
fn zero_units_and_unknown_rates_are_refused() {
    let economy = open(blueprint(&[], vec![swap(&[], &[(GOLD, 1)])]));
    assert_eq!(economy.assess(&fire(0, 0u8)), Err(Refusal::Empty));
    assert_eq!(economy.assess(&fire(1, 1u8)), Err(Refusal::UnknownRate));
}

#[test]
fn a_balance_may_have_the_default_digits_and_no_more() {
    let mut economy = open(blueprint(&[], vec![swap(&[], &[(GOLD, 1)])]));
    let largest: Quantity = "9".repeat(limits::DEFAULT_DIGITS).parse().unwrap();
    economy.apply(&fire(0, largest.clone())).unwrap();
    assert_eq!(
        economy.apply(&fire(0, 1u8)),
        blocked([Obstacle::Overflow { slot: SlotId::new(0) }])
    );
    assert_eq!(economy.balance_of(ANN, GOLD), largest);
}

#[test]
fn only_growth_overflows() {
    let rates = vec![swap(&[(GOLD, 1)], &[]), swap(&[(GOLD, 1)], &[(GOLD, 1)])];
    let mut economy = open(blueprint(&[(ANN, GOLD, 500)], rates)).with_largest(q(99));
    economy.apply(&fire(0, 1u8)).unwrap();
    economy.apply(&fire(1, 200u8)).unwrap();
    assert_eq!(economy.balance_of(ANN, GOLD), q(499));
}

#[test]
fn a_cap_is_reported_ahead_of_an_overflow_since_it_is_a_rule() {
    let mut plan = blueprint(&[], vec![swap(&[], &[(GOLD, 1)])]);
    plan.asset_caps[0] = Some(q(200));
    let (economy, slot) = (open(plan).with_largest(q(99)), SlotId::new(0));
    assert_eq!(economy.assess(&fire(0, 200u8)), blocked([Obstacle::Overflow { slot }]));
    let cap = Obstacle::Cap { slot, cap: q(200), reached: q(201) };
    assert_eq!(economy.assess(&fire(0, 201u8)), blocked([cap]));
}
