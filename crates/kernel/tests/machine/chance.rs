//! Draws, and conditions that end play.

use std::sync::Arc;

use multiagent_kernel::*;

use crate::sketch::*;

/// Five gold for one chance in ten of a tool, and otherwise some ore. Ore also sells.
fn casino() -> Blueprint {
    let chance = |weight, goods| Chance { weight: q(weight), produce: vec![basket(goods)] };
    let outcomes = vec![chance(1, &[(TOOL, 1)]), chance(9, &[(ORE, 2)])];
    let gamble = Rate { outcomes, ..swap(&[(GOLD, 5)], &[]) };
    blueprint(&[(ANN, GOLD, 100_000)], vec![gamble, swap(&[], &[(GOLD, 1)])])
}

fn outcome(at: usize) -> Exchange {
    Exchange { outcome: Some(at), ..fire(0, 1u8) }
}

fn history(seed: u128, draws: usize) -> (Economy, Vec<Receipt>) {
    let mut economy = Economy::open_with_seed(Arc::new(Rules::new(casino()).unwrap()), seed);
    let mut receipts = Vec::new();
    for _ in 0..draws {
        receipts.push(economy.apply(&fire(0, 1u8)).unwrap());
        receipts.push(economy.apply(&economy.pending_outcome().unwrap()).unwrap());
    }
    (economy, receipts)
}

#[test]
fn nothing_moves_but_the_drawn_outcome_while_a_draw_is_pending() {
    let mut economy = open(casino());
    assert_eq!(economy.assess(&outcome(0)), Err(Refusal::NotDrawn));
    assert_eq!(economy.assess(&fire(0, 2u8)), Err(Refusal::SeveralDraws));
    economy.apply(&fire(0, 1u8)).unwrap();

    let drawn = economy.pending_outcome().unwrap();
    assert!(economy.applicable_exchanges().eq([drawn.clone()]));
    assert_eq!(economy.assess(&fire(0, 1u8)), Err(Refusal::DrawPending));
    assert_eq!(economy.assess(&fire(1, 1u8)), Err(Refusal::DrawPending));
    assert_eq!(economy.assess(&outcome(1 - drawn.outcome.unwrap())), Err(Refusal::NotDrawn));
    assert_eq!(
        economy.assess(&Exchange { units: q(2), ..drawn.clone() }),
        Err(Refusal::SeveralDraws)
    );

    economy.apply(&drawn).unwrap();
    assert_eq!(economy.assess(&drawn), Err(Refusal::NotDrawn));
    assert_eq!(economy.applicable_exchanges().count(), 2);
}

#[test]
fn outcomes_come_as_often_as_their_weights_say() {
    // The standard deviation is 21.
    let (economy, _) = history(1, 5_000);
    let tools = u64::try_from(economy.balance_of(ANN, TOOL)).unwrap();
    assert!((420..580).contains(&tools), "{tools}");
    assert_eq!(economy.balance_of(ANN, ORE), q(2 * (5_000 - tools)));
}

#[test]
fn a_history_replays_under_its_own_seed_alone() {
    let (end, receipts) = history(7, 60);
    let mut same = history(7, 0).0;
    replay(&mut same, &receipts).unwrap();
    assert_eq!(same.snapshot(), end.snapshot());
    let refused = replay(&mut history(8, 0).0, &receipts);
    assert!(matches!(refused, Err((_, Some(Refusal::NotDrawn)))), "{refused:?}");
}

#[test]
fn a_snapshot_holds_a_pending_draw_and_no_made_up_one() {
    let (mut economy, _) = history(7, 3);
    economy.apply(&fire(0, 1u8)).unwrap();
    let (rules, mut snapshot) = (economy.rules().clone(), economy.snapshot());
    let resumed = Economy::resume(rules.clone(), &snapshot).unwrap();
    assert_eq!(resumed.pending_outcome(), economy.pending_outcome());
    for ticket in [2, 3, 1_000] {
        snapshot.0.last_mut().unwrap().1 = q(ticket);
        assert_eq!(
            Economy::resume(rules.clone(), &snapshot).err(),
            Some(rules.nature().unwrap().pending)
        );
    }
}

#[test]
fn an_outcome_takes_no_turn_and_follows_the_last_one() {
    let mut economy = open(Blueprint { turns: Some(q(1)), ..casino() });
    economy.apply(&fire(0, 1u8)).unwrap();
    economy.apply(&economy.pending_outcome().unwrap()).unwrap();
    assert_eq!(economy.applicable_exchanges().count(), 0);
}

#[test]
fn a_draw_needs_room_for_every_outcome() {
    let economy = open(Blueprint { slot_caps: vec![(ANN, ORE, q(1))], ..casino() });
    let slot = slot(&economy, ANN, ORE);
    assert_eq!(
        economy.assess(&fire(0, 1u8)),
        blocked([Obstacle::Cap { slot, cap: q(1), reached: q(2) }])
    );
}

#[test]
fn only_supposed_draws_repeat() {
    let repeat = |exchanges: &[Exchange]| {
        [Step::Repeat {
            times: q(1_000),
            steps: exchanges.iter().cloned().map(Step::Exchange).collect(),
        }]
    };
    let first = history(0, 1).1.into_iter().map(|receipt| receipt.exchange).collect::<Vec<_>>();
    assert_eq!(open(casino()).run(&repeat(&first)), Err(Refusal::SeveralDraws));

    let mut lucky = open(casino()).supposing();
    assert_eq!(lucky.run(&repeat(&[fire(0, 1u8)])), Err(Refusal::DrawPending));
    assert_eq!(lucky.run(&repeat(&[fire(0, 1u8), outcome(2)])), Err(Refusal::NotDrawn));
    lucky.run(&repeat(&[fire(0, 1u8), outcome(0)])).unwrap();
    assert_eq!([GOLD, TOOL].map(|it| lucky.balance_of(ANN, it)), [q(95_000), q(1_000)]);
}

#[test]
fn a_batch_cannot_run_past_the_end_of_play() {
    let guard = Guard { comparison: Comparison::AtMost, value: q(100_002) };
    let provided = vec![Condition { account: ANN, asset: GOLD, guard }];
    let mut economy = open(Blueprint { provided, ..casino() });
    assert!(economy.assess(&fire(1, 4u8)).is_err());
    economy.apply(&fire(1, 3u8)).unwrap();
    assert_eq!(economy.applicable_exchanges().count(), 0);
}

#[test]
fn a_snapshot_has_a_seed_of_128_bits_and_a_ticket_of_a_firing_that_is_allowed() {
    let mut model = casino();
    model.rates[0].roles[0].holder = Holder::OneOf([ANN, BOB].into());
    let rules = Arc::new(Rules::new(model).unwrap());
    let (nature, gold) = (rules.nature().unwrap(), rules.slot_of(ANN, GOLD).unwrap());
    let fault = |slot, held| Economy::resume(rules.clone(), &Snapshot(vec![(slot, held)])).err();
    assert_eq!(fault(nature.seed, u128::MAX.into()), None);
    assert_eq!(fault(nature.seed, q(1) << 128), Some(nature.seed));
    assert_eq!(fault(gold, q(1) << 128), None);
    // With two rates, the first has the tickets 1, 3 and 5 for Ann, Bob and Cat.
    let tickets = [0, 1, 3, 5].map(|ticket| fault(nature.pending, q(ticket)));
    assert_eq!(tickets, [None, None, None, Some(nature.pending)]);
}

#[test]
fn a_supposed_outcome_is_one_of_the_pending_draw_and_touches_only_what_it_gives() {
    let mut model = casino();
    model.rates.push(model.rates[0].clone());
    let mut economy = open(model).supposing();
    economy.apply(&fire(0, 1u8)).unwrap();
    let other = Exchange { rate: RateId::new(2), ..outcome(0) };
    assert_eq!(economy.assess(&other), Err(Refusal::NotDrawn));
    let nature = economy.rules().nature().unwrap();
    let touched = economy.assess(&outcome(0)).unwrap().changes.into_iter().map(|it| it.slot);
    assert!(touched.eq([slot(&economy, ANN, TOOL), nature.draws, nature.pending]));
}

#[test]
fn a_certain_rate_repeats_in_a_model_with_chance() {
    let mut economy = open(casino());
    let steps = vec![Step::Exchange(fire(1, 1u8))];
    economy.run(&[Step::Repeat { times: q(7), steps }]).unwrap();
    assert_eq!(economy.balance_of(ANN, GOLD), q(100_007));
}

#[test]
fn every_outcome_keeps_the_invariants() {
    for (asset, change) in [(TOOL, 1), (ORE, 2)] {
        let invariants = vec![Invariant { weights: vec![(ANN, asset, 1.into())] }];
        let broken =
            RulesError::BreaksInvariant(RateId::new(0), InvariantId::new(0), change.into());
        assert_eq!(Rules::new(Blueprint { invariants, ..casino() }).err(), Some(broken));
    }
}

#[test]
fn an_outcome_has_a_weight_and_a_basket_for_each_role() {
    let edits: [fn(&mut Chance); 2] = [|it| it.weight = q(0), |it| it.produce.push(basket(&[]))];
    for edit in edits {
        let mut model = casino();
        edit(&mut model.rates[0].outcomes[1]);
        assert_eq!(Rules::new(model).err(), Some(RulesError::Outcomes(RateId::new(0))));
    }
}

#[test]
fn an_outcome_is_no_part_of_a_composite_whatever_its_rate() {
    let exchange = Exchange { outcome: Some(0), ..fire(1, 1u8) };
    assert_eq!(Composite::of(open(casino()).rules(), &exchange), Err(Refusal::Uncertain));
}
