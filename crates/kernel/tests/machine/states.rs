//! Snapshots, replay and goals.

use multiagent_kernel::*;

use crate::{scene::*, sketch::*};

#[test]
fn a_snapshot_is_sorted_holds_no_zero_and_resumes_to_the_same_state() {
    for_each_scene(1_000, |scene, _| {
        let snapshot = scene.economy.snapshot();
        assert!(snapshot.0.is_sorted_by(|a, b| a.0 < b.0));
        assert!(snapshot.0.iter().all(|(_, balance)| !balance.is_zero()));
        let resumed = Economy::resume(scene.model.rules().clone(), &snapshot).unwrap();
        scene.assert_at(&resumed, &scene.state);
        assert!(resumed.applicable_exchanges().eq(scene.economy.applicable_exchanges()));
    });
}

#[test]
fn one_state_has_one_snapshot_however_it_was_reached() {
    let rates = vec![swap(&[(GOLD, 5)], &[(ORE, 1)]), swap(&[(ORE, 1)], &[(GOLD, 5)])];
    let mut economy = open(blueprint(&[(ANN, GOLD, 5)], rates));
    economy.apply(&fire(0, 1u8)).unwrap();
    assert_eq!(economy.snapshot(), Snapshot(vec![(SlotId::new(1), q(1))]));
    economy.apply(&fire(1, 1u8)).unwrap();
    assert_eq!(economy.snapshot(), Snapshot(vec![(SlotId::new(0), q(5))]));
}

#[test]
fn resume_names_the_first_slot_that_no_snapshot_could_hold() {
    let mut model = blueprint(&[(ANN, GOLD, 0), (ANN, ORE, 0)], Vec::new());
    (model.asset_caps[ORE.index()], model.turns) = (Some(q(3)), Some(q(7)));
    let economy = open(model);
    let fault = |held: &[(usize, u64)]| {
        let snapshot = Snapshot(held.iter().map(|&(at, n)| (SlotId::new(at), q(n))).collect());
        Economy::resume(economy.rules().clone(), &snapshot).err().map(SlotId::index)
    };
    assert_eq!(fault(&[(0, 900), (1, 3), (2, 7)]), None);
    assert_eq!(fault(&[(0, 1), (3, 1)]), Some(3), "no such slot");
    assert_eq!(fault(&[(1, 1), (0, 1)]), Some(0), "out of order");
    assert_eq!(fault(&[(0, 1), (0, 1)]), Some(0), "twice");
    assert_eq!(fault(&[(1, 4)]), Some(1), "past its cap");
    assert_eq!(fault(&[(2, 8)]), Some(2), "more turns than there were");
}

/// The receipt with each of its parts changed, left out or doubled, one at a time.
fn alterations(receipt: &Receipt) -> Vec<Receipt> {
    let mut altered = Vec::new();
    let mut alter = |edit: &dyn Fn(&mut Receipt)| {
        let mut copy = receipt.clone();
        edit(&mut copy);
        altered.push(copy);
    };
    alter(&|it| it.exchange.units = q(0));
    alter(&|it| it.exchange.rate = RateId::new(99));
    alter(&|it| it.exchange.accounts.push(ANN));
    alter(&|it| it.minted.push((InvariantId::new(0), Integer::ONE)));
    if receipt.changes.iter().any(|it| !(&it.consumed + &it.produced).is_zero()) {
        alter(&|it| it.exchange.units += 1u8);
    }
    for at in 0..receipt.changes.len() {
        alter(&|it| it.changes[at].slot = SlotId::new(it.changes[at].slot.index() + 1));
        alter(&|it| it.changes[at].consumed += 1u8);
        alter(&|it| it.changes[at].produced += 1u8);
        alter(&|it| it.changes[at].kept += 1u8);
        alter(&|it| it.changes[at].before += 1u8);
        alter(&|it| it.changes[at].after += 1u8);
        alter(&|it| drop(it.changes.remove(at)));
        alter(&|it| it.changes.push(it.changes[at].clone()));
    }
    for at in 0..receipt.minted.len() {
        alter(&|it| it.minted[at].1 += 1);
        alter(&|it| drop(it.minted.remove(at)));
    }
    altered
}

#[test]
fn replay_rejects_any_altered_receipt_and_changes_nothing() {
    let mut after_others = 0;
    for_each_scene(300, |scene, rng| {
        let Some(at) = rng.choice(0..scene.history.len()) else { return };
        for altered in alterations(&scene.history[at]) {
            let (mut economy, mut history) = (scene.model.open(), scene.history.clone());
            history[at] = altered;
            let (blamed, _) = replay(&mut economy, &history).unwrap_err();
            assert_eq!(blamed, at);
            scene.assert_at(&economy, &scene.reference.opening());
        }
        after_others += usize::from(at > 0);
    });
    assert_covered("valid receipts before the altered one", after_others);
}

#[test]
fn a_receipt_cannot_be_replayed_twice() {
    let mut economy = open(blueprint(&[], vec![swap(&[], &[(GOLD, 1)])]));
    let receipt = economy.assess(&fire(0, 1u8)).unwrap();
    assert_eq!(replay(&mut economy, &[receipt.clone(), receipt]), Err((1, None)));
}

#[test]
fn a_goal_needs_every_condition_and_reads_a_missing_slot_as_zero() {
    use Comparison::{AtLeast, AtMost, Exactly};
    let economy = open(blueprint(&[(ANN, GOLD, 5)], Vec::new()));
    let is = |account, comparison, value| Condition {
        account,
        asset: GOLD,
        guard: Guard { comparison, value: q(value) },
    };
    let around = |comparison| [4, 5, 6].map(|value| economy.matches(&[is(ANN, comparison, value)]));
    assert_eq!(around(AtLeast), [true, true, false]);
    assert_eq!(around(AtMost), [false, true, true]);
    assert_eq!(around(Exactly), [false, true, false]);
    assert!(economy.matches(&[is(ANN, Exactly, 5), is(BOB, Exactly, 0)]));
    assert!(!economy.matches(&[is(ANN, Exactly, 5), is(BOB, AtLeast, 1)]));
}
