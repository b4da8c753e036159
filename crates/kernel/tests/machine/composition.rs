//! Composites form a monoid, and mean what their parts do in turn.

use fastrand::Rng;
use multiagent_kernel::*;
use multiagent_testkit::{Firing, State};

use crate::{scene::*, sketch::*};

/// Up to five exchanges, most of which can follow the ones before, and where the reference says
/// that they lead.
fn parts<'a>(scene: &Scene<'a>, rng: &mut Rng) -> (Vec<(Firing<'a>, u64)>, Option<State<'a>>) {
    let (mut parts, mut state) = (Vec::new(), Some(scene.state.clone()));
    for _ in 0..rng.u8(..=5) {
        let enabled = state.iter().flat_map(|state| scene.reference.enabled(state));
        let enabled = rng.choice(enabled.collect::<Vec<_>>()).filter(|_| rng.u8(..6) > 0);
        let all = || scene.reference.firings().cloned().collect::<Vec<_>>();
        let Some(firing) = enabled.or_else(|| rng.choice(all())) else { break };
        let units = if rng.u8(..4) == 0 { rng.u64(2..=4) } else { 1 };
        state = state.and_then(|state| scene.batch(&state, &firing, units));
        parts.push((firing, units));
    }
    (parts, state)
}

fn compose(scene: &Scene<'_>, parts: &[(Firing<'_>, u64)]) -> Composite {
    parts.iter().fold(Composite::IDENTITY, |whole, (firing, units)| {
        whole.then(&Composite::of(scene.model.rules(), &scene.exchange(firing, *units)).unwrap())
    })
}

#[test]
fn a_composite_applies_exactly_when_its_parts_do_in_turn() {
    let (mut applied, mut refused) = (0, 0);
    for_each_scene(1_500, |scene, rng| {
        let (parts, end) = parts(scene, rng);
        let whole = compose(scene, &parts);
        assert_eq!(whole.applies_to(&scene.economy), end.is_some(), "{parts:?}");
        let Some(end) = end else { return refused += 1 };
        let mut balances: Vec<_> = scene.economy.snapshot().0;
        for term in whole.terms().unwrap() {
            let after = (scene.economy.balance(term.slot) + &term.delta).try_into().unwrap();
            balances.retain(|it| it.0 != term.slot);
            balances.push((term.slot, after));
        }
        balances.sort();
        let after = Economy::resume(scene.model.rules().clone(), &Snapshot(balances));
        scene.assert_at(&after.unwrap(), &end);
        applied += usize::from(parts.len() > 2);
    });
    assert_covered("applied", applied);
    assert_covered("refused", refused);
}

#[test]
fn the_identity_changes_no_composite() {
    for_each_scene(400, |scene, rng| {
        let whole = compose(scene, &parts(scene, rng).0);
        assert_eq!(Composite::IDENTITY.then(&whole), whole);
        assert_eq!(whole.clone().then(&Composite::IDENTITY), whole);
    });
}

#[test]
fn composition_is_associative() {
    let (mut possible, mut impossible) = (0, 0);
    for_each_scene(1_000, |scene, rng| {
        let [a, b, c] = [(); 3].map(|()| compose(scene, &parts(scene, rng).0));
        let left = a.clone().then(&b).then(&c);
        assert_eq!(left, a.then(&b.then(&c)));
        *if left.terms().is_some() { &mut possible } else { &mut impossible } += 1;
    });
    assert_covered("possible", possible);
    assert_covered("impossible", impossible);
}

#[test]
fn a_gift_that_is_taken_back_is_the_identity_unless_it_needs_room() {
    let round_trip = |cap: Option<u64>, order: [usize; 2]| {
        let idle = swap(&[], &[]);
        let mut model =
            blueprint(&[], vec![swap(&[], &[(GOLD, 2)]), swap(&[(GOLD, 2)], &[]), idle]);
        let guard = Guard { comparison: Comparison::AtMost, value: q(7) };
        model.rates[2].roles[0].guards.push((GOLD, guard));
        model.asset_caps[GOLD.index()] = cap.map(q);
        let rules = Rules::new(model).unwrap();
        let [first, second] = order.map(|rate| Composite::of(&rules, &fire(rate, 1u8)).unwrap());
        let whole = first.then(&second);
        let range = |it: &Term| (it.least.to_string(), it.most.as_ref().map(Integer::to_string));
        whole.terms().unwrap().map(range).collect::<Vec<_>>()
    };
    assert_eq!(round_trip(None, [0, 1]), []);
    assert_eq!(round_trip(None, [1, 0]), [("2".into(), None)]);
    assert_eq!(round_trip(Some(5), [0, 1]), [("0".into(), Some("3".into()))]);
    assert_eq!(round_trip(Some(5), [1, 0]), [("2".into(), Some("5".into()))]);
    // A guard that the cap implies says nothing.
    assert_eq!(round_trip(Some(5), [2, 2]), []);
    assert_eq!(round_trip(Some(9), [2, 2]), [("0".into(), Some("7".into()))]);
}
