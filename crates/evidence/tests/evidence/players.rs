//! Players, views, the end of play and policies.

use multiagent_model::{Cause, Kind, Model, Place};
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

#[test]
fn a_value_at_the_edge_of_a_slot_or_that_no_rate_leaps_to_can_end_play() {
    let ending = |value: &str, cap: Option<&str>, side: &str| {
        let model = edited(|it| {
            it["ends"] = json!([{ "of": "ann", "asset": "card", "op": "eq", "value": value }]);
            it["assets"][0]["max"] = json!(cap);
            it["players"] = json!([]);
            let (of, side) = side.split_once(' ').unwrap();
            let goods = json!([{ "of": of, "asset": "card", "amount": "2" }]);
            it["rates"] = json!([{ "name": "leap", side: goods }]);
        });
        model.err().map(|it| it.1)
    };
    for (value, cap, side) in [("1", None, "ann consume"), ("8", Some("9"), "ann produce")] {
        assert_eq!(ending(value, cap, side), Some(Cause::EndSkipped), "{value}");
    }
    for (value, cap, side) in [
        ("0", None, "ann consume"),
        ("8", Some("8"), "ann produce"),
        ("1", None, "ann produce"),
        ("1", None, "bob consume"),
    ] {
        assert_eq!(ending(value, cap, side), None, "{value} {side}");
    }
}

#[test]
fn a_rate_with_no_mover_is_the_houses_unless_one_player_has_them_all() {
    let mover = |players: usize, by: Option<&str>| {
        let model = edited(|it| {
            it["players"].as_array_mut().unwrap().truncate(players);
            it["rates"] = json!([{ "name": "wait" }, { "name": "pass", "by": by }]);
        });
        model.map(|it| it.mover(it.names().rate("wait").unwrap(), &[]))
    };
    let movers = [mover(0, None), mover(1, None), mover(1, Some("bob")), mover(2, None)];
    assert_eq!(movers, [Some(0), Some(0), None, None].map(Ok));
    let nobody = Cause::Unknown { kind: Kind::Player, name: "bob".into() };
    assert_eq!(mover(0, Some("bob")), Err((Place::Rate(1), nobody)));
}

#[test]
fn a_mover_need_not_see_what_another_role_would_read_in_the_movers_own_account() {
    let model = edited(|it| {
        it["players"][0]["view"] = json!([{ "account": "ann" }]);
        it["players"][1]["view"] = json!([{ "account": "bob" }]);
        let roles =
            ["other", "who"].map(|name| json!({ "name": name, "accounts": ["ann", "bob"] }));
        let keep = json!([{ "of": "other", "asset": "card", "amount": "1" }]);
        it["rates"] = json!([{ "name": "peek", "by": "who", "roles": roles, "keep": keep }]);
    });
    let model = model.unwrap();
    let first = model.open().applicable_exchanges().next().unwrap();
    assert_eq!(model.account_name(first.accounts[1]), "bob");
    assert_eq!(model.mover(first.rate, &first.accounts), Some(0));
}

#[test]
fn every_player_sees_the_clock_and_none_sees_natures_slots() {
    let model = edited(|it| {
        (it["turns"], it["players"][0]["view"]) = (json!("9"), json!(null));
        it["rates"][4]["outcomes"] = json!([{ "weight": "1" }]);
    });
    let model = model.unwrap();
    for player in model.players() {
        let sees = |slot| player.sees(model.rules(), model.slot_named(slot).unwrap());
        assert_eq!(["turns", "seed", "pending"].map(sees), [true, false, false]);
    }
}

#[test]
fn the_work_of_checking_views_is_limited_and_a_full_view_takes_none() {
    let crowd = |view: Value| {
        edited(|it| {
            let names: Vec<_> = (0..4_500).map(|at| format!("p{at}")).collect();
            it["player"] = json!("p0");
            it["accounts"] = names.iter().map(|name| json!({ "name": name })).collect();
            it["players"] = names.iter().map(|it| json!({ "account": it, "view": view })).collect();
            let roles = ["who", "other"].map(|name| json!({ "name": name, "accounts": names }));
            it["rates"] = json!([{ "name": "wave", "by": "who", "roles": roles }]);
        })
    };
    assert!(crowd(json!(null)).is_ok());
    let fault = crowd(json!([{ "asset": "card" }])).unwrap_err();
    assert!(matches!(fault, (Place::Rate(0), Cause::TooLarge { .. })), "{fault:?}");
}
