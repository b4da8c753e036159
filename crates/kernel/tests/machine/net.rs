//! The flat form that proofs rest on says exactly what the economy does.

use multiagent_kernel::*;

use crate::{scene::*, sketch::*};

fn assert_net_agrees(net: &Net, economy: &Economy) {
    let balances = |economy: &Economy| -> Vec<Integer> {
        net.slot_ids().map(|slot| economy.balance(slot).clone().into()).collect()
    };
    let before = balances(economy);
    let is_enabled =
        |it: &&Move| it.terms.iter().all(|term| term.admits(&before[term.slot.index()]));
    let enabled: Vec<_> = net.moves.iter().filter(is_enabled).collect();
    let exchanges: Vec<_> = enabled.iter().map(|it| it.exchange(q(1))).collect();
    assert_eq!(exchanges, economy.applicable_exchanges().collect::<Vec<_>>(), "at {before:?}");
    for (fired, exchange) in enabled.iter().zip(&exchanges) {
        let mut next = economy.fork();
        next.apply(exchange).unwrap();
        let moved = net.slot_ids().map(|slot| fired.delta(slot) + &before[slot.index()]);
        assert_eq!(moved.collect::<Vec<_>>(), balances(&next));
    }
}

#[test]
fn the_moves_of_a_reachable_state_are_its_applicable_exchanges() {
    for_each_scene(2_000, |scene, _| assert_net_agrees(scene.model.net().unwrap(), &scene.economy));
}

/// A proof speaks of every state, so each move is also tried at, and just past, its own edges.
#[test]
fn the_edges_of_each_move_are_exact_even_where_no_play_reaches_them() {
    for_each_scene(1_500, |scene, rng| {
        let (net, rules) = (scene.model.net().unwrap(), scene.model.rules());
        let Some(chosen) = rng.choice(&net.moves) else { return };
        let mut balances = net.opening.clone();
        for term in &chosen.terms {
            let edge = term.most.as_ref().filter(|_| rng.bool()).unwrap_or(&term.least);
            balances[term.slot.index()] = edge + rng.choice([0, 0, 0, 1, -1]).unwrap();
        }
        let held = net.slot_ids().zip(balances).filter(|(_, held)| *held > Integer::ZERO);
        let snapshot = Snapshot(held.map(|(slot, held)| (slot, held.into_parts().1)).collect());
        if let Ok(economy) = Economy::resume(rules.clone(), &snapshot) {
            assert_net_agrees(net, &economy);
        }
    });
}

#[test]
fn a_net_opens_as_its_model_does_and_its_terms_keep_their_promises() {
    for_each_scene(1_000, |scene, _| {
        if !scene.history.is_empty() {
            return;
        }
        let net = scene.model.net().unwrap();
        assert_eq!(net.clock.is_some(), scene.document.turns.is_some());
        for slot in net.slot_ids() {
            let account = scene.model.rules().slot(slot).account;
            let expected = match scene.model.asset_of(slot) {
                Some(asset) => {
                    let name = (scene.model.account_name(account), asset.name.as_str());
                    (scene.state.balance(name), scene.reference.cap(name))
                }
                None => (scene.document.turns.clone().unwrap().0.into(), None),
            };
            assert_eq!(
                (net.opening[slot.index()].clone(), net.caps[slot.index()].clone()),
                expected
            );
        }
        for each in &net.moves {
            assert!(each.terms.is_sorted_by(|a, b| a.slot < b.slot));
            assert!(net.clock.is_none_or(|clock| each.delta(clock) == Integer::NEG_ONE));
            for term in &each.terms {
                assert!(term.least >= Integer::ZERO && term.least >= -&term.delta);
                assert!(term.admits(&term.least));
            }
        }
    });
}

#[test]
fn a_rate_that_no_state_would_accept_has_no_move() {
    let mut model = blueprint(
        &[],
        vec![
            when(swap(&[(GOLD, 5)], &[]), GOLD, Comparison::AtMost, 4),
            swap(&[(ORE, 4)], &[]),
            swap(&[], &[(ORE, 4)]),
            when(swap(&[], &[(ORE, 1)]), ORE, Comparison::Exactly, 3),
            swap(&[(ORE, 3)], &[(ORE, 3)]),
        ],
    );
    model.asset_caps[ORE.index()] = Some(q(3));
    let net = Net::new(&Rules::new(model).unwrap()).unwrap();
    assert_eq!(net.moves.iter().map(|it| it.rate.index()).collect::<Vec<_>>(), [4]);
}

#[test]
fn very_many_bindings_of_very_many_guards_are_refused() {
    let values = 0..=limits::MENTIONS as u64 / (50 * 50);
    let mut rate = values.fold(swap(&[], &[]), |rate, n| when(rate, GOLD, Comparison::AtMost, n));
    rate.roles.extend(vec![Role::new(Holder::OneOf((1..=50).map(AccountId::new).collect())); 2]);
    let rules = Rules::new(Blueprint { accounts: 51, ..blueprint(&[], vec![rate]) }).unwrap();
    assert_eq!(Net::new(&rules).err(), Some(NoNet::TooManyBindings));
}

#[test]
fn too_many_bindings_are_refused_before_they_are_listed() {
    let anyone = Holder::OneOf((0..100).map(AccountId::new).collect());
    let rate = Rate { roles: vec![Role::new(anyone); limits::BOUND_ROLES], ..Rate::default() };
    let rules = Rules::new(Blueprint { accounts: 100, ..blueprint(&[], vec![rate]) }).unwrap();
    assert_eq!(Net::new(&rules), Err(NoNet::TooManyBindings));
}

#[test]
fn a_cap_limits_only_a_move_that_raises_its_slot() {
    let rates = vec![swap(&[], &[(ORE, 2)]), swap(&[(ORE, 2)], &[])];
    let model = Blueprint { slot_caps: vec![(ANN, ORE, q(9))], ..blueprint(&[], rates) };
    let net = Net::new(open(model).rules()).unwrap();
    assert!(net.moves.iter().map(|it| it.terms[0].most.clone()).eq([Some(7.into()), None]));
}
