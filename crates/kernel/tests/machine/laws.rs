//! The laws of a closed economy, one test for each.

use fastrand::Rng;
use multiagent_kernel::*;

use crate::{scene::*, sketch::*};

#[test]
fn every_rejected_exchange_preserves_complete_state() {
    let mut rejected = 0;
    for_each_scene(600, |scene, rng| {
        for (firing, units) in scene.proposals(rng) {
            let mut economy = scene.economy.fork();
            if economy.apply(&scene.exchange(&firing, units)).is_err() {
                scene.assert_at(&economy, &scene.state);
                rejected += 1;
            }
        }
    });
    assert_covered("rejected", rejected);
}

#[test]
fn every_accepted_exchange_matches_the_reference_rewrite_model() {
    let mut accepted = 0;
    for_each_scene(1_500, |scene, rng| {
        for (firing, units) in scene.proposals(rng) {
            let mut economy = scene.economy.fork();
            let is_accepted = economy.apply(&scene.exchange(&firing, units)).is_ok();
            let expected = scene.batch(&scene.state, &firing, units);
            assert_eq!(is_accepted, expected.is_some(), "{units} of {firing:?}");
            scene.assert_at(&economy, expected.as_ref().unwrap_or(&scene.state));
            accepted += usize::from(is_accepted);
        }
    });
    assert_covered("accepted", accepted);
}

#[test]
fn every_receipt_replays_to_the_same_next_state() {
    for_each_scene(1_000, |scene, _| {
        let mut economy = scene.model.open();
        replay(&mut economy, &scene.history).unwrap();
        scene.assert_at(&economy, &scene.state);
    });
}

#[test]
fn declared_linear_invariants_hold_after_every_exchange() {
    let (mut conserved, mut declared) = (0, 0);
    for_each_scene(2_000, |scene, rng| {
        for (firing, units) in scene.proposals(rng) {
            let mut economy = scene.economy.fork();
            let Ok(receipt) = economy.apply(&scene.exchange(&firing, units)) else { continue };
            let after = multiagent_testkit::state_of(scene.model, &economy);
            let rate = &scene.document.rates[receipt.exchange.rate.index()];
            for invariant in &scene.document.invariants {
                let sums = [&after, &scene.state].map(|it| scene.reference.sum(invariant, it));
                assert!(sums[0] <= sums[1] || rate.mints.contains(&invariant.name));
                assert!(sums[0] >= sums[1] || rate.burns.contains(&invariant.name));
                *if sums[0] == sums[1] { &mut conserved } else { &mut declared } += 1;
            }
        }
    });
    assert_covered("conserved", conserved);
    assert_covered("minted or burned", declared);
}

/// The sizes lie on both sides of each depth of the tree that forks share.
#[test]
fn search_forks_do_not_interfere() {
    let mut rng = Rng::with_seed(5);
    for size in [1, 2, 15, 16, 17, 255, 256, 257, 4_096, 4_097] {
        let assets = || (0..size).map(AssetId::new);
        let root = open(Blueprint {
            accounts: 1,
            asset_caps: vec![None; size],
            opening: assets().map(|asset| (ANN, asset, asset.index().into())).collect(),
            rates: assets().map(|asset| swap(&[], &[(asset, 1)])).collect(),
            ..Blueprint::default()
        });
        let mut forks = vec![(root, (0..size as u64).collect::<Vec<_>>())];
        for _ in 0..400 {
            let at = rng.usize(..forks.len());
            if rng.u8(0..10) == 0 {
                forks.push((forks[at].0.fork(), forks[at].1.clone()));
            }
            let asset = if rng.bool() { rng.usize(..size) } else { size - 1 };
            let units = rng.u64(1..100);
            forks[at].0.apply(&fire(asset, units)).unwrap();
            forks[at].1[asset] += units;
        }
        for (fork, expected) in forks {
            let held = assets().map(|asset| fork.balance_of(ANN, asset));
            assert!(held.eq(expected.into_iter().map(q)), "with {size} slots");
        }
    }
}

/// The kernel's parameters are roles: a binding must act as the rate written out for its accounts.
#[test]
fn concrete_and_parameterized_rates_have_equivalent_semantics() {
    let mut compared = 0;
    for_each_scene(400, |scene, rng| {
        for (firing, units) in scene.proposals(rng).into_iter().filter(|it| it.1 > 1) {
            if firing.accounts.is_empty() {
                continue;
            }
            let exchange = scene.exchange(&firing, units);
            let mut document = scene.model.document().clone();
            let mut rate = scene.model.rate(exchange.rate).clone();
            let roles = std::mem::take(&mut rate.roles);
            let goods = rate.consume.iter_mut().chain(&mut rate.produce).chain(&mut rate.keep);
            let guards = rate.guards.iter_mut().map(|guard| &mut guard.of);
            for owner in goods.map(|good| &mut good.of).chain(guards).flatten() {
                if let Some(at) = roles.iter().position(|role| role.name == *owner) {
                    firing.accounts[at].clone_into(owner);
                }
            }
            rate.name = "written out".to_owned();
            document.rates.push(rate);
            let concrete = fire(document.rates.len() - 1, units);
            let bound = scene.economy.assess(&exchange).ok().map(|it| (it.changes, it.minted));
            // A concrete rate that breaks an invariant is refused already when it is declared.
            let written = multiagent_model::Model::new(document).ok().and_then(|model| {
                let economy = Economy::resume(model.rules().clone(), &scene.economy.snapshot());
                economy.unwrap().assess(&concrete).ok().map(|it| (it.changes, it.minted))
            });
            assert_eq!(bound, written, "{units} of {firing:?}");
            compared += usize::from(bound.is_some());
        }
    });
    assert_covered("accepted both ways", compared);
}

#[test]
fn preserved_facts_remain_unchanged() {
    let mut mine = swap(&[], &[(ORE, 1)]);
    mine.roles[0].keep = basket(&[(TOOL, 2)]);
    let mut economy = open(blueprint(&[(ANN, TOOL, 2)], vec![mine.clone()]));
    economy.apply(&fire(0, 50u8)).unwrap();
    assert_eq!([ORE, TOOL].map(|asset| economy.balance_of(ANN, asset)), [q(50), q(2)]);

    let economy = open(blueprint(&[(ANN, TOOL, 1)], vec![mine]));
    let short = Obstacle::Shortfall { slot: slot(&economy, ANN, TOOL), needed: q(2), held: q(1) };
    assert_eq!(economy.assess(&fire(0, 50u8)), blocked([short]));
}

#[test]
fn overlapping_consume_and_produce_sets_behave_correctly() {
    let mut interest = swap(&[(GOLD, 4)], &[(GOLD, 5)]);
    interest.roles[0].keep = basket(&[(GOLD, 1)]);
    let holding = |gold| {
        let mut model = blueprint(&[(ANN, GOLD, gold)], vec![interest.clone()]);
        model.asset_caps[0] = Some(q(11));
        open(model)
    };
    let slot = SlotId::new(0);
    let short =
        |needed, held| blocked([Obstacle::Shortfall { slot, needed: q(needed), held: q(held) }]);

    // What is produced does not pay for what is consumed, in this firing or in a later one.
    assert_eq!(holding(4).assess(&fire(0, 1u8)), short(5, 4));
    assert_eq!(holding(8).assess(&fire(0, 2u8)), short(9, 8));
    // The cap is on the net result.
    assert_eq!(holding(9).assess(&fire(0, 2u8)).unwrap().changes[0].after, q(11));
    let cap = Obstacle::Cap { slot, cap: q(11), reached: q(12) };
    assert_eq!(holding(10).assess(&fire(0, 2u8)), blocked([cap]));
}

/// A solver can hand over only exchanges, plans and receipts, and each is checked afresh.
#[test]
fn proposals_cannot_bypass_validation() {
    let mut stale = 0;
    for_each_scene(600, |scene, _| {
        for receipt in &scene.history {
            let firing = multiagent_testkit::firing_of(scene.model, &receipt.exchange);
            if scene.reference.fire(&scene.state, &firing).is_none() {
                let mut economy = scene.economy.fork();
                assert!(economy.apply(&receipt.exchange).is_err());
                assert!(economy.run(&[Step::Exchange(receipt.exchange.clone())]).is_err());
                let replayed = replay(&mut economy, std::slice::from_ref(receipt));
                assert!(matches!(replayed, Err((0, Some(_)))));
                scene.assert_at(&economy, &scene.state);
                stale += 1;
            }
        }
    });
    assert_covered("an exchange that once was valid", stale);
}
