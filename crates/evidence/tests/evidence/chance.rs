//! Draws in the kernel and in the net, against the naive machine with a rate for each outcome.

use multiagent_evidence::{Flaw, Lasso, Loop, Review, Withheld};
use multiagent_kernel::{Budget, Economy, Exchange, Integer, Move, Quantity, Step, Unwatched};
use multiagent_model::Model;
use multiagent_testkit::{
    Firing, Reference, Shape, firing_of, multiplied_out, random_document, state_of, with_chance,
    with_outcomes_as_rates, with_several_draws,
};

#[test]
fn a_draw_fires_where_each_of_its_outcomes_could_and_does_what_one_does() {
    let mut draws = 0;
    for seed in 0..300 {
        let document = with_chance(random_document(seed, &Shape::wild()), seed);
        let (model, flat) =
            (Model::new(document.clone()).unwrap(), with_outcomes_as_rates(&document));
        let (reference, net) = (Reference::new(&flat), model.net().unwrap());
        let (mut economy, mut state) = (model.open().supposing(), reference.opening());
        for turn in 0..12 {
            let enabled = reference.enabled(&state);
            let is_safe = |firing: &&Firing| {
                let stem = firing.rate.split('/').next().unwrap();
                let siblings =
                    flat.rates.iter().filter(|it| it.name.split('/').next() == Some(stem));
                siblings
                    .map(|it| Firing { rate: &it.name, ..(*firing).clone() })
                    .all(|it| enabled.contains(&it))
            };
            let mut expected: Vec<_> = enabled.iter().filter(is_safe).collect();

            let admits = |it: &&Move| {
                it.terms.iter().all(|term| term.admits(&economy.balance(term.slot).clone().into()))
            };
            let moves: Vec<_> = net.moves.iter().filter(admits).collect();
            let firsts =
                moves.iter().filter(|it| it.share.as_ref().is_none_or(|it| it.outcome == 0));
            assert!(economy.applicable_exchanges().eq(firsts.map(|it| it.exchange(Quantity::ONE))));
            let name = |it: &Move| {
                let firing = firing_of(&model, &it.exchange(Quantity::ONE));
                let outcome = it.share.as_ref().map(|share| format!("/{}", share.outcome));
                (format!("{}{}", firing.rate, outcome.unwrap_or_default()), firing.accounts)
            };
            let mut found: Vec<_> = moves.iter().map(|it| name(it)).collect();
            found.sort();
            expected.sort();
            let names = expected.iter().map(|it| (it.rate.to_owned(), it.accounts.clone()));
            assert_eq!(found, names.collect::<Vec<_>>(), "seed {seed}");

            let Some(&chosen) = moves.get((seed as usize + turn) % moves.len().max(1)) else {
                break;
            };
            let before = economy.fork();
            economy.run(&chosen.steps(Quantity::ONE)).unwrap();
            let firing = expected[found.binary_search(&name(chosen)).unwrap()];
            state = reference.fire(&state, firing).unwrap();
            assert_eq!(state_of(&model, &economy).balances, state.balances, "seed {seed}");
            for slot in net.slot_ids().filter(|&slot| model.rules().is_declared(slot)) {
                let change = Integer::from(economy.balance(slot).clone()) - before.balance(slot);
                assert_eq!(change, chosen.delta(slot));
            }
            draws += usize::from(chosen.share.is_some());
        }
    }
    assert!(draws > 300, "{draws}");
}

#[test]
fn a_lucky_draw_earns_no_certificate() {
    let prize = |weight| serde_json::json!({ "weight": weight, "produce": [{ "asset": "gold", "amount": "9" }] });
    let document = serde_json::json!({
        "format": 1, "currency": "gold", "player": "ann", "assets": [{ "name": "gold" }],
        "accounts": [{ "name": "ann" }],
        "rates": [{ "name": "gamble", "outcomes": [prize("999999999"), { "weight": "1" }] }],
    });
    let model = Model::new(serde_json::from_value(document).unwrap()).unwrap();
    let firing = model.open().applicable_exchanges().next().unwrap();
    let steps =
        [firing.clone(), Exchange { outcome: Some(0), ..firing }].map(Step::Exchange).to_vec();
    let (lasso, gold) = (Lasso { steps, ..Lasso::default() }, model.currency().unwrap());
    let checked = Loop::check(&model, Review::Reviewed, gold, lasso, &Budget::new(&Unwatched));
    assert_eq!(checked, Err(Flaw::NoLoop(Withheld::Draw).into()));
}

#[test]
fn several_draws_fire_and_give_as_their_product_does() {
    let mut later_draws = 0;
    for seed in 0..200 {
        let document = with_several_draws(random_document(seed, &Shape::wild()), seed);
        let product = Model::new(multiplied_out(&document)).unwrap();
        let model = Model::new(document).unwrap();
        let net = model.net().unwrap();
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut economy = model.open().supposing();
        let mut expected = product.open().supposing();
        let mut balances = net.opening.clone();
        let enabled = |balances: &[Integer]| -> Vec<&Move> {
            let admits =
                |step: &&Move| step.terms.iter().all(|it| it.admits(&balances[it.slot.index()]));
            net.moves.iter().filter(admits).collect()
        };
        for _ in 0..12 {
            let firings: Vec<_> = expected.applicable_exchanges().collect();
            assert!(economy.applicable_exchanges().eq(firings.clone()), "seed {seed}");
            let mut moves: Vec<_> =
                enabled(&balances).iter().map(|it| it.exchange(Quantity::ONE)).collect();
            moves.dedup();
            assert_eq!(moves, firings, "seed {seed}");

            let Some(firing) = rng.choice(firings) else { break };
            let is_own = |step: &&Move| step.exchange(Quantity::ONE) == firing;
            let law = &model.rules().rates()[firing.rate.index()];
            let mut outcome = 0;
            for draw in 0..law.draws().count().max(1) {
                let mut options = enabled(&balances);
                options.retain(|step| draw > 0 || is_own(step));
                assert_eq!(options.len(), law.draws().nth(draw).map_or(1, |it| it.len()));
                assert!(options.iter().all(|step| is_own(step) && step.draw() == draw));
                let at = rng.usize(..options.len());
                outcome = outcome * options.len() + at;
                options[at].terms.iter().for_each(|it| balances[it.slot.index()] += &it.delta);
                economy.run(&options[at].steps(Quantity::ONE)).unwrap();
                economy = Economy::resume(model.rules().clone(), &economy.snapshot())
                    .unwrap()
                    .supposing();
                later_draws += usize::from(draw > 0);
            }
            expected.apply(&firing).unwrap();
            if !law.outcomes.is_empty() {
                expected.apply(&Exchange { outcome: Some(outcome), ..firing }).unwrap();
            }
            assert_eq!(state_of(&model, &economy), state_of(&product, &expected), "seed {seed}");
            let held = |slot| Integer::from(economy.balance(slot).clone());
            assert!(
                model.rules().declared_slots().all(|slot| held(slot) == balances[slot.index()])
            );
        }
    }
    assert!(later_draws > 300, "{later_draws}");
}

#[test]
fn the_move_of_an_outcome_names_no_other_prize() {
    let names: Vec<_> = (0..50).map(|at| format!("prize{at}")).collect();
    let prize =
        |name| serde_json::json!({ "weight": "1", "produce": [{ "asset": name, "amount": "1" }] });
    let document = serde_json::json!({
        "format": 1, "player": "ann", "accounts": [{ "name": "ann" }],
        "assets": Vec::from_iter(names.iter().map(|name| serde_json::json!({ "name": name }))),
        "rates": [{ "name": "open", "outcomes": Vec::from_iter(names.iter().map(prize)) }],
    });
    let model = Model::new(serde_json::from_value(document).unwrap()).unwrap();
    let lengths: Vec<_> = model.net().unwrap().moves.iter().map(|step| step.terms.len()).collect();
    assert_eq!(lengths, [1; 50]);
}
