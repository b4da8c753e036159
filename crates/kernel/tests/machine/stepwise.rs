//! Rates with formulas and time, against the naive machine on random models.

use std::collections::BTreeMap;

use fastrand::Rng;
use multiagent_kernel::*;
use multiagent_testkit::{Firing, State, firing_of, steps_of};

use crate::{scene::*, sketch::*};

/// Every firing whose numbers are from 0 to 4, and those in its ranges, allowed or not.
fn proposals<'a>(scene: &Scene<'a>) -> Vec<Firing<'a>> {
    let Scene { reference, state, .. } = scene;
    let mut all = Vec::new();
    for bare in reference.firings() {
        let longer = |it: &Firing<'a>| (0..5).map(|n| it.choosing(n.into())).collect::<Vec<_>>();
        let numbers = reference.rate(bare).choose.iter();
        all.extend(
            numbers.fold(vec![bare.clone()], |all, _| all.iter().flat_map(longer).collect()),
        );
        all.extend(reference.choices(state, bare));
    }
    all.sort();
    all.dedup();
    all
}

/// Each way that the draws of a firing can fall, with its chance and its state.
fn allowed<'a>(scene: &Scene<'a>, firing: &Firing<'a>) -> Vec<(Firing<'a>, Ratio, State<'a>)> {
    let falls = scene.reference.falls(&scene.state, firing).into_iter();
    let with_state =
        |(it, chance)| scene.reference.fire(&scene.state, &it).map(|next| (it, chance, next));
    falls.filter_map(with_state).collect()
}

/// Each list of outcomes that the kernel accepts next, and where it leads.
fn falls(economy: &Economy) -> Vec<(Vec<usize>, Economy)> {
    let Some(drawn) = economy.pending_outcome() else { return vec![(Vec::new(), economy.fork())] };
    let mut all = Vec::new();
    for outcome in 0..economy.rules().rates()[drawn.rate.index()].outcomes.len() {
        let mut next = economy.fork();
        if next.apply(&Exchange { outcome: Some(outcome), ..drawn.clone() }).is_ok() {
            let later = falls(&next).into_iter();
            all.extend(later.map(|(rest, end)| ([&[outcome], &rest[..]].concat(), end)));
        } else {
            assert_ne!(drawn.outcome, Some(outcome), "the seed gives an outcome that cannot come");
        }
    }
    all
}

#[test]
fn a_firing_is_accepted_exactly_where_the_naive_machine_allows_it_and_does_the_same() {
    let mut seen = BTreeMap::<_, usize>::new();
    for_each_varying_scene(1_500, |scene, _| {
        for firing in proposals(scene) {
            let (mut economy, expected) = (scene.economy.fork(), allowed(scene, &firing));
            let answer = economy.apply(&scene.exchange(&firing, 1));
            assert_eq!(answer.is_ok(), !expected.is_empty(), "{firing:?}: {answer:?}");
            let kind = match &answer {
                Ok(receipt) if !receipt.due.is_empty() => "the clock fires",
                Ok(_) if expected[0].2.calendar.busy.len() > 1 => "two are busy",
                Ok(_) if expected[0].2.calendar.coming.len() > 1 => "goods are on their way",
                Ok(_) if expected.len() > 1 => "a draw",
                Ok(_) => "accepted",
                Err(Refusal::OutOfRange { .. }) => "out of range",
                Err(Refusal::Unmet(_)) => "unmet",
                Err(Refusal::Undefined(..)) => "undefined",
                Err(Refusal::NothingDue) => "nothing is due",
                Err(Refusal::Scheduled(_)) => "the clock's",
                Err(Refusal::Blocked(all)) => match all[0] {
                    Obstacle::Cap { slot, .. } if !economy.coming(slot).is_zero() => {
                        "room is taken"
                    }
                    Obstacle::Invariant { .. } => "an invariant",
                    _ => "blocked",
                },
                Err(other) => panic!("{firing:?}: {other:?}"),
            };
            *seen.entry(kind).or_default() += 1;
            if answer.is_err() {
                scene.assert_at(&economy, &scene.state);
                continue;
            }
            let found = falls(&economy);
            assert!(found.iter().map(|it| &it.0).eq(expected.iter().map(|it| &it.0.outcomes)));
            for ((_, economy), (_, _, state)) in found.iter().zip(&expected) {
                scene.assert_at(economy, state);
                let now = &state.calendar.now;
                let next = economy.next_due().map(|span| now + span);
                assert_eq!(next, scene.reference.next_date(state), "after {firing:?}");
            }
        }
    });
    assert_eq!(seen.len(), 13, "{seen:?}");
    seen.into_iter().for_each(|(kind, count)| assert_covered(kind, count));
}

#[test]
fn the_applicable_exchanges_are_all_that_the_naive_machine_allows() {
    let mut pairs = 0;
    for_each_varying_scene(1_500, |scene, _| {
        let enabled = scene.reference.enabled(&scene.state);
        let mut expected: Vec<_> = enabled.iter().map(|it| scene.exchange(it, 1)).collect();
        expected.dedup();
        pairs += expected.iter().filter(|it| it.chosen.len() == 2).count();
        assert_eq!(scene.economy.applicable_exchanges().collect::<Vec<_>>(), expected);
    });
    assert_covered("two numbers", pairs);
}

#[test]
fn the_successors_of_a_state_are_those_of_the_naive_machine() {
    let budget = Budget::new(&Unwatched);
    for_each_varying_scene(500, |scene, _| {
        let mut expected = scene.reference.successors(&scene.state);
        let mut successors =
            Successors::new(scene.model.rules(), &budget, Phase::Verifying).unwrap();
        let listed = successors.each(&scene.economy, 0, |exchanges, economy| {
            let (firing, state) = expected.next().unwrap();
            let steps = exchanges.iter().cloned().map(Step::Exchange);
            assert_eq!(Vec::from_iter(steps), steps_of(scene.model, &firing));
            scene.assert_at(economy, &state);
            Ok::<_, Stop>(())
        });
        assert_eq!((listed, expected.next()), (Ok(()), None));
    });
}

#[test]
fn the_seed_draws_each_outcome_as_often_as_its_formula_says() {
    let mut uneven = 0;
    for_each_varying_scene(300, |scene, rng| {
        let enabled = scene.reference.enabled(&scene.state);
        let Some(firing) =
            rng.choice(enabled.iter().filter(|it| it.outcomes.len() == 1).collect::<Vec<_>>())
        else {
            return;
        };
        let mut pending = scene.economy.fork();
        pending.apply(&scene.exchange(firing, 1)).unwrap();
        let drawn = (0..400).map(|seed| pending.fork().with_seed(seed).pending_outcome().unwrap());
        let count = drawn.filter(|it| it.outcome == Some(firing.outcomes[0])).count();
        let (_, chance, _) = allowed(scene, firing).into_iter().find(|it| it.0 == *firing).unwrap();
        uneven += usize::from(chance < Ratio::ONE);
        // That is five standard deviations at the least.
        let expected = usize::try_from((chance * Ratio::from(400)).round()).unwrap();
        assert!(count.abs_diff(expected) <= 50, "{firing:?}: {count} of 400, and not {expected}");
    });
    assert_covered("a choice of outcomes", uneven);
}

#[test]
fn a_batch_is_its_single_firings() {
    let mut accepted = 0;
    for_each_varying_scene(1_000, |scene, rng| {
        for firing in
            scene.reference.enabled(&scene.state).iter().filter(|it| it.outcomes.is_empty())
        {
            let (units, mut economy) = (rng.u64(2..=4), scene.economy.fork());
            let exchange = scene.exchange(firing, units);
            let expected = match economy.rules().is_constant(exchange.rate) {
                true => scene.batch(&scene.state, firing, units),
                false => scene.singles(&scene.state, firing, units),
            };
            assert_eq!(
                economy.apply(&exchange).is_ok(),
                expected.is_some(),
                "{units} of {firing:?}"
            );
            accepted += usize::from(expected.is_some());
            scene.assert_at(&economy, expected.as_ref().unwrap_or(&scene.state));
        }
    });
    assert_covered("accepted", accepted);
}

/// Up to three firings that are allowed in a row.
fn random_pass<'a>(scene: &Scene<'a>, rng: &mut Rng) -> Vec<Firing<'a>> {
    let mut state = scene.state.clone();
    let next = |_| {
        let (firing, next) = rng.choice(scene.reference.successors(&state).collect::<Vec<_>>())?;
        state = next;
        Some(firing)
    };
    (0..=scene.state.turn % 3).map_while(next).collect()
}

#[test]
fn a_repeat_is_its_passes() {
    let (mut accepted, mut failed_late) = (0, 0);
    for_each_varying_scene(1_000, |scene, rng| {
        let pass = random_pass(scene, rng);
        let steps: Vec<_> = pass.iter().flat_map(|it| steps_of(scene.model, it)).collect();
        let mut expected = Some(scene.state.clone());
        for times in (1..=5).filter(|_| !pass.is_empty()) {
            let Some(state) = expected else { break };
            expected = pass.iter().try_fold(state, |state, it| scene.reference.fire(&state, it));
            let mut economy = scene.economy.fork();
            let answer = economy.run(&[Step::Repeat { times: q(times), steps: steps.clone() }]);
            assert_eq!(answer.is_ok(), expected.is_some(), "{times} of {pass:?}: {answer:?}");
            scene.assert_at(&economy, expected.as_ref().unwrap_or(&scene.state));
            accepted += usize::from(times > 2 && answer.is_ok());
            failed_late += usize::from(times > 2 && answer.is_err());
        }
    });
    assert_covered("accepted", accepted);
    assert_covered("failed late", failed_late);
}

#[test]
fn receipts_add_up_and_replay_and_every_snapshot_resumes() {
    let mut pending = 0;
    for_each_varying_scene(1_000, |scene, _| {
        let Some(last) = scene.history.last() else { return };
        let (mut economy, rules) = (scene.model.open().supposing(), scene.model.rules());
        let start = scene.history.iter().rposition(|it| it.exchange.outcome.is_none()).unwrap();
        replay(&mut economy, &scene.history[..start]).unwrap();
        for receipt in &scene.history[start..] {
            let before = Economy::resume(rules.clone(), &economy.snapshot()).unwrap();
            pending += usize::from(before.pending_outcome().is_some());
            economy = before.fork().supposing();
            assert_eq!(economy.apply(&receipt.exchange).as_ref(), Ok(receipt));
            assert!(receipt.changes.is_sorted_by(|one, next| one.slot < next.slot));
            for slot in rules.slot_ids() {
                let ends = (before.balance(slot), economy.balance(slot));
                let change = receipt.changes.iter().find(|it| it.slot == slot);
                assert_eq!(change.map_or((ends.0, ends.0), |it| (&it.before, &it.after)), ends);
            }
        }
        for change in last.due.iter().chain([last]).flat_map(|it| &it.changes) {
            assert_eq!(&change.before + &change.produced, &change.after + &change.consumed);
        }
        assert_eq!(economy.snapshot(), scene.economy.snapshot());
    });
    assert_covered("a pending draw", pending);
}

#[test]
fn an_invariant_with_its_goods_on_the_way_changes_by_what_the_receipts_mint() {
    let mut changed = 0;
    for_each_varying_scene(1_000, |scene, _| {
        let Some(invariant) = scene.document.invariants.first() else { return };
        let mut arrived = scene.state.clone();
        scene.state.calendar.coming.iter().for_each(|((_, to), it)| arrived.add(*to, it.clone()));
        let [opening, now] =
            [scene.reference.opening(), arrived].map(|it| scene.reference.sum(invariant, &it));
        let minted: Integer = scene.history.iter().flat_map(|it| &it.minted).map(|it| &it.1).sum();
        changed += usize::from(!minted.is_zero());
        assert_eq!(now - opening, minted);
    });
    assert_covered("changed", changed);
}

#[test]
fn a_damaged_snapshot_is_refused_or_plays_on() {
    let (mut refused, mut played) = (0, 0);
    for_each_varying_scene(600, |scene, rng| {
        let (mut economy, rules) = (scene.economy.fork(), scene.model.rules());
        if let Some(exchange) = rng.choice(economy.applicable_exchanges().collect::<Vec<_>>()) {
            economy.apply(&exchange).unwrap();
        }
        let unnamed: Vec<_> = rules.slot_ids().filter(|&it| !rules.is_declared(it)).collect();
        let Some(slot) = rng.choice(unnamed) else { return };
        let mut balances = BTreeMap::from_iter(economy.snapshot().0);
        let held = balances.entry(slot).or_default();
        *held ^= q(1) << rng.usize(..held.to_le_bytes().len() * 8 + 2);
        let Ok(mut economy) = Economy::resume(rules.clone(), &Snapshot(Vec::from_iter(balances)))
        else {
            return refused += 1;
        };
        for _ in 0..4 {
            let next = rng.choice(economy.applicable_exchanges().collect::<Vec<_>>());
            played += usize::from(next.is_some_and(|it| economy.apply(&it).is_ok()));
        }
    });
    assert_covered("refused", refused);
    assert_covered("played", played);
}

#[test]
fn no_reachable_state_passes_a_ceiling() {
    let mut met = 0;
    for_each_varying_scene(1_500, |scene, _| {
        let rules = scene.model.rules();
        let ceilings = rules.ceilings(|_| false);
        for (_, state) in scene.reference.successors(&scene.state) {
            for (&name, held) in &state.balances {
                let slot = scene.slot(name);
                let Some(ceiling) = ceilings[slot.index()].clone() else { continue };
                let held = held + state.calendar.on_the_way(name);
                assert!(held <= ceiling.clone().into(), "{name:?} passes {ceiling} in {state:?}");
                let is_derived =
                    rules.slot(slot).cap.is_none() && ceiling > rules.slot(slot).opening;
                met += usize::from(is_derived && held == ceiling.into());
            }
        }
    });
    assert_covered("a derived ceiling is met", met);
}

#[test]
fn the_moves_of_a_net_are_the_firings_of_the_naive_machine_with_their_odds() {
    let (mut varying, mut drawn, mut timed) = (0, 0, 0);
    for_each_varying_scene(900, |scene, _| {
        // To find out that there are too many cases is slow.
        let is_small = scene.document.assets.iter().filter(|it| it.max.is_none()).count() < 2;
        let Some(Ok(net)) = is_small.then(|| scene.model.net()) else { return };
        let held = |slot| Integer::from(scene.economy.balance(slot).clone());
        let is_enabled = |firing: &&[Move]| {
            let mut terms = firing.first().map(|it| it.terms.iter());
            terms.as_mut().is_some_and(|terms| terms.all(|term| term.admits(&held(term.slot))))
        };
        let mut found = Vec::new();
        for moves in net.move_ids().map(|id| net.draw(id)).filter(is_enabled) {
            let firing = firing_of(scene.model, &moves[0].exchange(q(1)));
            varying +=
                usize::from(scene.model.rules().rates()[moves[0].rate.index()].has_formulas());
            for (fallen, chance, state) in allowed(scene, &firing) {
                let is_part = |it: &&Move| {
                    it.share.as_ref().is_none_or(|it| fallen.outcomes.contains(&it.outcome))
                };
                let parts: Vec<_> = moves.iter().filter(is_part).collect();
                let weight: Integer = parts.iter().map(|it| it.weight()).product();
                assert_eq!(Ratio::from(weight) / Ratio::from(Draws(moves).total()), chance);
                let after =
                    |slot| held(slot) + parts.iter().map(|it| it.delta(slot)).sum::<Integer>();
                let mut economy = scene.economy.fork();
                economy.run(&steps_of(scene.model, &fallen)).unwrap();
                let draws = economy.rules().nature().map(|nature| nature.draws);
                for slot in net.slot_ids().filter(|&slot| Some(slot) != draws) {
                    assert_eq!(after(slot), economy.balance(slot).clone().into(), "{fallen:?}");
                }
                drawn += usize::from(!fallen.outcomes.is_empty());
                timed += usize::from(state.calendar.now > scene.state.calendar.now);
            }
            found.push(firing);
        }
        let enabled = scene.reference.enabled(&scene.state).into_iter();
        let mut expected: Vec<_> =
            enabled.map(|it| Firing { outcomes: Vec::new(), ..it }).collect();
        expected.dedup();
        expected.sort();
        found.sort();
        assert_eq!(found, expected);
    });
    assert_covered("a formula", varying);
    assert_covered("a draw", drawn);
    assert_covered("time", timed);
}
