//! Any outline covers every state, and any unfolded net has every play.

use fastrand::Rng;
use multiagent_evidence::{Flaw, Gauge, Joint, Outline, Unfolded};
use multiagent_kernel::{Integer, Move, MoveId, Net, SlotId};
use multiagent_model::Model;
use multiagent_testkit::{Reference, to_econ, with_chance};

use crate::soundness::witnesses::{below, budget, models};

fn random_slot(rng: &mut Rng, model: &Model) -> SlotId {
    let slots: Vec<_> = model.rules().declared_slots().collect();
    slots[below(rng, slots.len())]
}

fn random_gauge(rng: &mut Rng, model: &Model) -> Gauge {
    let mut weight = || (random_slot(rng, model), Integer::from([1, 1, 1, 3][below(rng, 4)]));
    let weights = [weight(), weight()].into_iter().take([1, 1, 1, 2][below(rng, 4)]).collect();
    let [stride, width] = [(); 2].map(|()| [1, 1, 1, 2, 3][below(rng, 5)].into());
    Gauge { weights, top: rng.i8(-1..8).into(), stride, width }
}

#[test]
fn the_bound_of_any_outline_is_true() {
    let (mut bounded, mut tight) = (0, 0);
    for (mut rng, model) in models() {
        let (net, target) = (model.net().unwrap(), model.currency().unwrap());
        let moves: Vec<_> = net.move_ids().collect();
        let gain = Reference::new(model.document()).reach("gold", 80, &[]).highest;
        let reached = &net.opening[target.index()] + &gain;
        for _ in 0..6 {
            let mut gauges: Vec<_> = (0..5).map(|_| random_gauge(&mut rng, &model)).collect();
            gauges[0].weights.retain(|_, _| rng.bool());
            gauges[0].weights.insert(target, rng.u8(1..=2).into());
            gauges[0].top = &reached * 3u8 + 50u8;
            let outline = Outline::new(net, &gauges).unwrap();
            let Ok((_, highest)) = outline.highest(&moves, target, 150, &budget()) else {
                continue;
            };
            assert!(reached <= highest, "{gauges:?}\n{}", to_econ(model.document()));
            bounded += 1;
            tight += u32::from(reached == highest && !gain.is_zero());
        }
    }
    assert!(bounded > 100 && tight > 10, "{bounded} {tight}");
}

#[test]
fn a_gauge_needs_a_positive_weight_stride_and_width() {
    let (_, model) = models().next().unwrap();
    for (weight, stride, width) in [(0, 1, 1), (-1, 1, 1), (1, 0, 1), (1, -2, 1), (1, 1, 0)] {
        let weights = [(model.currency().unwrap(), weight.into())].into();
        let gauges = [Gauge { weights, top: 5.into(), stride: stride.into(), width: width.into() }];
        assert_eq!(Outline::new(model.net().unwrap(), &gauges).err(), Some(Flaw::Gauge));
    }
}

fn admits(balances: &[Integer], step: &Move) -> bool {
    step.terms.iter().all(|term| term.admits(&balances[term.slot.index()]))
}

fn fire(balances: &mut [Integer], step: &Move, times: &Integer) {
    step.terms.iter().for_each(|term| balances[term.slot.index()] += &term.delta * times);
}

/// Makes a real move on an unfolded net, with the same outcome, and then carries all that it can.
fn follow(real: &Net, id: MoveId, unfolded: &Unfolded, balances: &mut [Integer]) {
    let Unfolded { net, origins } = unfolded;
    let first = id.index() - real[id].share.as_ref().map_or(0, |share| share.outcome);
    let copies = |is_carry: bool| {
        let moves = net.moves.iter().zip(origins);
        let moves = moves.filter(move |(step, origin)| {
            (origin.id.index(), origin.is_carry) == (first, is_carry)
                && step.share == real[id].share
        });
        moves.map(|(step, _)| step)
    };
    let copy = copies(false).find(|step| admits(balances, step)).expect("a copy can fire");
    let source = |step: &Move| step.terms.iter().find(|term| !term.least.is_zero()).unwrap().slot;
    let spare = |step: &Move| {
        let taken = copy.term(source(step)).map_or(Integer::ZERO, |term| term.least.clone());
        &balances[source(step).index()] - taken
    };
    let carries: Vec<_> = copies(true).map(|step| (step, spare(step))).collect();
    fire(balances, copy, &Integer::ONE);
    carries.iter().for_each(|(step, times)| fire(balances, step, times));
}

#[test]
fn every_play_is_one_of_any_unfolded_net_and_carried_goods_keep_with_the_token() {
    let mut firings = 0;
    for (mut rng, model) in models() {
        let model = Model::new(with_chance(model.document().clone(), rng.u64(..))).unwrap();
        let real = model.net().unwrap();
        let gauges = (0..2).map(|_| random_gauge(&mut rng, &model)).collect();
        let carried = random_slot(&mut rng, &model);
        let joint = Joint { gauges, carried: [carried].into(), values: Vec::new() };
        let plain = Unfolded::new(real, &Vec::from_iter(real.move_ids()));
        let Ok(unfolded) = plain.by(&joint, 100, &budget()) else { continue };
        let mut balances = unfolded.net.opening.clone();
        for _ in 0..15 {
            let open: Vec<_> = real.move_ids().filter(|&id| admits(&balances, &real[id])).collect();
            let Some(&id) = rng.choice(&open) else { break };
            let mut expected = balances[..real.opening.len()].to_vec();
            fire(&mut expected, &real[id], &Integer::ONE);
            follow(real, id, &unfolded, &mut balances);

            let (own, added) = balances.split_at(real.opening.len());
            let held = added.chunks(2).filter(|state| !state.iter().all(Integer::is_zero));
            let token_and_goods = [Integer::ONE, expected[carried.index()].clone()];
            assert_eq!((own, Vec::from_iter(held)), (&expected[..], vec![&token_and_goods[..]]));
            firings += 1;
        }
    }
    assert!(firings > 1_000, "{firings}");
}
