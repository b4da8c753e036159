//! Chance, players, views, rewards, the end of play and policies.

use multiagent_formats::{Options, write};
use serde_json::json;

use crate::schemas::{built, flat, read_with, same};

const HEAD: &str = "currency gold\nasset hero, pity\naccount ann: 9 gold\naccount bob\n";

#[test]
fn chances_tables_and_several_draws_come_to_whole_weights() {
    for (short, long) in [
        ("one of { 2.5%: hero, else: nothing }", "one of { 1: hero, 39: nothing }"),
        ("one of {\n  25%: hero,\n  75%: gold,\n}", "one of { 1: hero, 3: gold }"),
        ("one of { 1/3: hero, 0.5: gold, 0: pity }", "one of { 2: hero, 3: gold }"),
        (
            "one of { w for t(item, n, w): n item, 7: nothing }",
            "one of { 4: 2 gold, 4: 2 gold, 1: hero, 7: nothing }",
        ),
        ("one of { 1: sum pity for n in 1..3 } + gold", "gold + one of { 1: 3 pity }"),
        (
            "one of { 1: hero, 2: nothing } + one of { 3: gold, 5: hero }",
            "one of { 3: hero + gold, 5: 2 hero, 6: gold, 10: hero }",
        ),
    ] {
        let model = |draw| {
            format!(
                "{HEAD}table t(a, b, c): gold, 2, 4; gold, 2, 4; hero, 1, 1\nrate r: gold -> {draw} keep pity"
            )
        };
        same(&model(short), &model(long));
    }
}

#[test]
fn the_sketch_of_a_game_reads_as_it_is_written() {
    let model = flat(&built(
        "currency gold\nasset score, moves, cell(1), cell(2)\naccount board\nplayers x, o\n\
         rate pay(payee in players) by payer in players: payer.gold -> payee.gold + moves\n\
         view p in players: p.*, board.*\nview x: *.gold, o.cell(_)\n\
         reward p in players: p.score\nreward o: -2 x.score\n\
         end when board.moves == 9 or p.score > 2 for p in players\n\
         policy casual: pay when gold >= 5 and moves < 3, pay",
    ));
    let roles = ["payee", "payer"].map(|name| json!({ "name": name, "accounts": ["o", "x"] }));
    assert_eq!(
        (&model["rates"][0]["by"], &model["rates"][0]["roles"]),
        (&json!("payer"), &json!(roles))
    );
    let weight = |of, weight| json!({ "of": of, "asset": "score", "weight": weight });
    let cell = |name| json!({ "account": "o", "asset": name });
    let players = json!([
        {
            "account": "x", "rewards": [weight("x", "1")],
            "view": [{ "asset": "gold" }, { "account": "board" }, cell("cell(1)"), cell("cell(2)"), { "account": "x" }],
        },
        { "account": "o", "view": [{ "account": "board" }, { "account": "o" }], "rewards": [weight("o", "1"), weight("x", "-2")] },
    ]);
    assert_eq!(model["players"], players);
    let won = |of| json!({ "of": of, "asset": "score", "op": "gte", "value": "3" });
    assert_eq!(
        model["ends"],
        json!([{ "asset": "moves", "op": "eq", "value": "9" }, won("o"), won("x")])
    );
    let guards = json!([{ "asset": "gold", "op": "gte", "value": "5" }, { "asset": "moves", "op": "lte", "value": "2" }]);
    assert_eq!(
        model["policies"],
        json!([{ "name": "casual", "choices": [{ "rate": "pay", "guards": guards }, { "rate": "pay" }] }])
    );
}

#[test]
fn a_lone_player_fires_every_rate_until_one_says_whose_it_is() {
    for (rest, expected) in
        [("rate b: gold -> pity", [Some(0); 2]), ("rate b by ann: gold -> pity", [None, Some(0)])]
    {
        let model = built(&format!("{HEAD}reward ann: hero\nrate a: gold -> hero\n{rest}")).model;
        assert!(model.rules().rate_ids().map(|rate| model.mover(rate, &[])).eq(expected));
    }
}

#[test]
fn games_are_written_so_that_they_read_back() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/games");
    let examples = ["auction", "free-to-play", "rescue", "tic-tac-toe"];
    let texts =
        examples.map(|name| std::fs::read_to_string(format!("{folder}/{name}.econ")).unwrap());
    let awkward = format!(
        "{HEAD}players bob, ann\nrate \"else\"(to in ann, bob) by bob: ann.gold -> to.hero + one of {{ 1: nothing }}\n\
         view ann: nothing\nreward bob: - ann.hero\npolicy \"a b\": nothing"
    );
    for text in texts.iter().chain([&awkward]) {
        let model = built(text);
        assert_eq!(flat(&built(&write::econ(&model).unwrap())), flat(&model));
        assert_eq!(write::pnml(&model.model).unwrap_err().code(), "not-convertible");
    }
}

#[test]
fn errors_point_at_the_word() {
    for (code, marked) in [
        ("bad-chances", "rate r: gold -> «one of» { 1%: hero, 10%: gold }"),
        ("bad-chances", "rate r: gold -> «one of» { 3: hero, else: gold }"),
        ("no-outcome", "rate r: gold -> «one of» { 0: hero }"),
        ("negative-amount", "rate r(n) for n in 1..3: gold -> one of { «2 - n»: hero, 1: gold }"),
        ("unknown-name", "rate r: gold -> one of { 0: «heor», 1: gold }"),
        ("too-large", "rate r: gold -> one of { 1 «for n in 1..10^12»: n gold }"),
        ("syntax", "rate r: gold -> «one of» { else: hero, 1: gold }"),
        ("syntax", "rate r: «one» of { 1: gold } -> hero"),
        ("syntax", "rate r: gold -> one of { 1: «one» of { 1: gold } }"),
        ("syntax", "rate r: gold -> one of { 20 «gold», nothing }"),
        ("syntax", "rate r: gold -> one of { 1: gold«»"),
        ("syntax", "rate r: gold -> one of { 1: «up to 3 gold» }"),
        ("unknown-name", "players ann\nrate r by «bob»: bob.gold -> bob.hero"),
        ("unknown-name", "view «bob»: bob.*"),
        ("unknown-name", "view ann: «bbo».*"),
        ("unknown-name", "rate r: gold -> hero\npolicy p: r, «rr»"),
        ("ambiguous-name", "players ann, bob\nrate r by «p» in players: gold -> p.hero"),
        ("ambiguous-name", "players ann, bob\nreward p in players: «hero»"),
        ("reads-hidden", "view ann: ann.*\nrate «r»: bob.gold -> hero"),
        ("duplicate", "players ann\n«players» bob"),
        ("duplicate", "policy p: nothing\npolicy «p»: nothing"),
        ("bad-value", "reward ann: «0.5» hero"),
        ("syntax", "end when hero >= 1 «and» gold >= 1"),
        ("bad-end", "end when «gold >= 9»"),
        ("bad-end", "rate r: gold -> 2 hero\nend when «hero == 3»"),
    ] {
        let text = format!("{HEAD}{}", marked.replace(['«', '»'], ""));
        let Err(error) = read_with(&text, &Options::default()) else { panic!("read: {marked}") };
        let bytes = error.span().unwrap().bytes();
        let found = format!(
            "{}«{}»{}",
            &text[HEAD.len()..bytes.start],
            &text[bytes.clone()],
            &text[bytes.end..]
        );
        assert_eq!((error.code(), &*found), (code, marked), "{error}");
    }
}
