//! Draws in the kernel and in the net, against the naive machine with a rate for each outcome.

use multiagent_evidence::{Flaw, Lasso, Loop, Review, Withheld};
use multiagent_kernel::{Budget, Exchange, Integer, Move, Quantity, Step, Unwatched};
use multiagent_model::Model;
use multiagent_testkit::{
    Firing, Reference, Shape, firing_of, random_document, state_of, with_chance,
    with_outcomes_as_rates,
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
