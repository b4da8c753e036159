//! Players, views, the end of play and policies.

use multiagent_evidence::{Cause, Kind, Model, Place};
use serde_json::{Value, json};

/// Ann and Bob each hide a card, and may flip their own. Everybody sees the table.
fn game() -> Value {
    let player =
        |name| json!({ "account": name, "view": [{ "account": name }, { "account": "table" }] });
    let good = |of, asset| json!([{ "of": of, "asset": asset, "amount": "1" }]);
    json!({
        "format": 1, "player": "ann",
        "assets": [{ "name": "card" }, { "name": "flips" }],
        "accounts": [
            { "name": "ann", "holds": [{ "asset": "card", "amount": "5" }] },
            { "name": "bob", "holds": [{ "asset": "card", "amount": "5" }] },
            { "name": "table" }
        ],
        "players": [player("bob"), player("ann")],
        "rates": [
            { "name": "flip(1)", "by": "who", "roles": [{ "name": "who", "accounts": ["ann", "bob"] }],
              "consume": good("who", "card"), "produce": good("table", "flips") },
            { "name": "gift", "by": "ann", "consume": good("ann", "card"), "produce": good("bob", "card") },
            { "name": "peek", "keep": good("bob", "card") },
            { "name": "flip(1, 2)" },
            { "name": "flipper" }
        ],
    })
}

fn edited(edit: impl FnOnce(&mut Value)) -> Result<Model, (Place, Cause)> {
    let mut document = game();
    edit(&mut document);
    Model::new(serde_json::from_value(document).unwrap()).map_err(|it| (it.place, it.cause))
}

#[test]
fn each_exchange_is_one_players_or_the_houses() {
    let model = edited(|_| ()).unwrap();
    let economy = model.open();
    let movers = economy.applicable_exchanges().map(|it| model.mover(it.rate, &it.accounts));
    assert!(movers.eq([Some(1), Some(0), Some(1), None, None, None]));
    let sees = |slot| model.players()[0].sees(model.rules(), model.slot_named(slot).unwrap());
    assert_eq!(["bob.card", "table.flips", "ann.card"].map(sees), [true, true, false]);
}

#[test]
fn a_players_rate_may_not_depend_on_what_the_player_cannot_see() {
    let hidden = |at, rate: &str| {
        let (player, slot) = ("ann".into(), "bob.card".into());
        Some((Place::Rate(at), Cause::ReadsHidden { rate: rate.into(), player, slot }))
    };
    let guards = json!([{ "of": "bob", "asset": "card", "op": "lte", "value": "3" }]);
    assert_eq!(edited(|it| it["rates"][2]["by"] = json!("ann")).err(), hidden(2, "peek"));
    assert_eq!(edited(|it| it["rates"][1]["guards"] = guards.clone()).err(), hidden(1, "gift"));
    assert_eq!(edited(|it| it["assets"][0]["max"] = json!("9")).err(), hidden(1, "gift"));
    let stolen = edited(|it| {
        let victim = json!({ "name": "victim", "accounts": ["ann", "bob"] });
        it["rates"][0]["roles"].as_array_mut().unwrap().push(victim);
        it["rates"][0]["consume"][0]["of"] = json!("victim");
    });
    assert_eq!(stolen.err(), hidden(0, "flip(1)"));
    let stranger = Cause::Unknown { kind: Kind::Player, name: "table".into() };
    assert_eq!(
        edited(|it| it["rates"][2]["by"] = json!("table")).err(),
        Some((Place::Rate(2), stranger))
    );
}

#[test]
fn play_ends_at_a_value_only_if_no_rate_can_step_over_it() {
    let ending = |op, value, step| {
        edited(|it| {
            it["ends"] = json!([{ "of": "table", "asset": "flips", "op": op, "value": value }]);
            it["rates"][0]["produce"][0]["amount"] = json!(step);
        })
    };
    for (op, step, flips) in [("eq", "1", 3), ("gte", "1", 3), ("gte", "2", 2)] {
        let mut economy = ending(op, "3", step).unwrap().open();
        let flip = economy.applicable_exchanges().next().unwrap();
        assert_eq!(std::iter::from_fn(|| economy.apply(&flip).ok()).count(), flips);
        assert_eq!(economy.applicable_exchanges().count(), 0);
    }
    assert_eq!(ending("eq", "3", "2").err(), Some((Place::End(0), Cause::EndSkipped)));
    assert_eq!(ending("lte", "3", "1").err(), Some((Place::End(0), Cause::EndsAtOnce)));
}

#[test]
fn a_policy_names_a_schema_for_all_of_its_instances() {
    let rates = |name: &str| {
        let policies = json!([{ "name": "eager", "choices": [{ "rate": name }] }]);
        let model = edited(|it| it["policies"] = policies).ok()?;
        Some(model.policy("eager")?[0].rates.iter().map(|it| it.index()).collect::<Vec<_>>())
    };
    let expected = [Some(vec![0, 3]), Some(vec![0, 3]), Some(vec![3]), Some(vec![1]), None];
    assert_eq!(["flip", "flip(1)", "flip(1, 2)", "gift", "fli"].map(rates), expected);
}

#[test]
fn players_ends_and_policies_are_part_of_the_version() {
    let edits: [fn(&mut Value); 6] = [
        |_| (),
        |it| it["players"][0]["view"] = json!(null),
        |it| it["players"][0]["rewards"] = json!([{ "asset": "card", "weight": "-1" }]),
        |it| it["rates"][1]["by"] = json!(null),
        |it| it["ends"] = json!([{ "asset": "card", "op": "eq", "value": "0" }]),
        |it| it["policies"] = json!([{ "name": "idle", "choices": [] }]),
    ];
    let versions = edits.map(|edit| edited(edit).unwrap().version().to_owned());
    assert_eq!(std::collections::BTreeSet::from(versions).len(), edits.len());
}
