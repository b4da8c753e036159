use multiagent_formats::Options;
use multiagent_kernel::RateId;
use multiagent_model::Side;
use serde_json::json;

use crate::schemas::{assets, built, flat, read_with, same};

#[test]
fn arithmetic_is_exact_and_has_one_spelling() {
    let cases = [
        ("0.1 + 0.2", "0.3"),
        ("007.50", "7.5"),
        ("10 * (1 - 30%)", "7"),
        ("1 - 2 - 3", "-4"),
        ("2 / 6", "1/3"),
        ("-2^2 + 2^3^2", "508"),
        ("2^-2", "0.25"),
        ("(-1)^(10^30 + 1)", "-1"),
        ("2^64 - 2^64 + 1", "1"),
        ("9223372036854775807 + 1", "9223372036854775808"),
        ("-7 mod 3", "2"),
        ("mod(7.5, -2)", "-0.5"),
        ("min(3, 1, 2) + max(1/2, 0.4) + abs(-3)", "4.5"),
        ("floor(-2.5)", "-3"),
        ("ceil(-2.5)", "-2"),
        ("round(-2.5)", "-3"),
        ("round(2.5)", "3"),
        ("floor(10.99 * 70% to 0.01)", "7.69"),
        ("ceil(10.99 * 70% to 0.05)", "7.7"),
        ("sqrt(6.25)", "2.5"),
        ("floor(sqrt(2) to 0.0001)", "1.4142"),
        ("ceil(sqrt(2) to 0.0001)", "1.4143"),
        ("ceil(sqrt(49))", "7"),
        ("round(sqrt(6.25))", "3"),
        ("round(sqrt(6.24))", "2"),
        ("\"7.0\"", "7"),
        ("\"a, b\"", "\"a, b\""),
    ];
    for (written, spelt) in cases {
        assert_eq!(
            assets(&built(&format!("asset x({written})"))),
            [format!("x({spelt})")],
            "{written}"
        );
    }
}

#[test]
fn lets_use_each_other_in_any_order_and_can_be_set() {
    let text = "let price = floor(10 * (1 - discount))\nlet discount = 30%\nlet town = paris\n\
                asset x(price, town)";
    assert_eq!(assets(&built(text)), ["x(7, paris)"]);
    let read = |set: &[(&str, &str)]| {
        let set = set.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        read_with(text, &Options { set, ..Options::default() })
    };
    assert_eq!(
        assets(&read(&[("discount", "50%"), ("town", "le mans")]).unwrap()),
        ["x(5, le mans)"]
    );
    assert_eq!(assets(&read(&[("discount", "-1/3")]).unwrap()), ["x(13, paris)"]);
    assert_eq!(read(&[("discont", "1")]).unwrap_err().help(), Some("did you mean `discount`?"));
    for bad in [&[("discount", "1,5")][..], &[("discount", "1/0")], &[("town", "a"), ("town", "b")]]
    {
        assert_eq!(read(bad).unwrap_err().code(), "bad-setting");
    }
    let chain: String = (0..20_000).map(|at| format!("let n{at} = n{} + 1\n", at + 1)).collect();
    assert_eq!(assets(&built(&(chain + "let n20000 = 0\nasset x(n0)"))), ["x(20000)"]);
}

#[test]
fn families_and_tables_expand_to_plain_statements() {
    same(
        "table roads(from, to, miles):\n  paris, lyon, 46\n  lyon, nice, 47; paris, nice, 120\n\
         asset fuel decimals 1\nasset at(p) for roads(p, _, _) max 1\nasset at(p) for roads(_, p, _) max 1\n\
         let start = paris\naccount player: at(start)\naccount shop(n) for n in 1..2: n fuel max (2 * n) fuel\n\
         rate drive(from, to) for roads(from, to, miles) where miles < 90:\n  at(from) + (miles / 10) fuel -> at(to)",
        "asset fuel decimals 1\nasset \"at(paris)\" max 1\nasset \"at(lyon)\" max 1\nasset \"at(nice)\" max 1\n\
         account player: \"at(paris)\"\naccount \"shop(1)\": fuel max 2 fuel\naccount \"shop(2)\": 2 fuel max 4 fuel\n\
         rate \"drive(paris, lyon)\": \"at(paris)\" + 4.6 fuel -> \"at(lyon)\"\n\
         rate \"drive(lyon, nice)\": \"at(lyon)\" + 4.7 fuel -> \"at(nice)\"",
    );
}

#[test]
fn a_variable_may_stand_for_an_asset_or_an_account() {
    let schema = "table prices(item, gold): egg, 2; ham, 5\ncurrency gold\nasset item for prices(item, _)\n\
                  account me\naccount ann\ngroup shops: ann\n\
                  rate buy(item, s) for prices(item, gold), s in shops: gold gold + s.item -> item";
    same(
        schema,
        "currency gold\nasset egg, ham\naccount me\naccount ann\n\
         rate \"buy(egg, ann)\": 2 gold + ann.egg -> egg\nrate \"buy(ham, ann)\": 5 gold + ann.ham -> ham",
    );
    let json = serde_json::to_value(built(schema).model.document()).unwrap();
    assert_eq!(json["rates"][1]["args"], json!({"item": "ham", "s": "ann"}));
}

#[test]
fn a_sum_ends_where_the_next_goods_start() {
    let head =
        "let n = 2\nasset a\nasset x(i) for i in 0..9\naccount p\naccount q\nrate r: nothing -> ";
    for (sum, goods) in [
        ("sum x(i) for i in 1..n + a", "x(1) + x(2) + a"),
        ("sum x(i) for i in 1..n + 1 a", "x(1) + x(2) + a"),
        ("sum x(i) for i in 1..n + 1 + n a", "x(1) + x(2) + x(3) + 2 a"),
        ("sum x(i) for i in 3..n + n - 1 + (n + 1) q.a", "x(3) + 3 q.a"),
        ("sum i x(i) for i in 1, 3 + floor(n) a keep a", "x(1) + 3 x(3) + 2 a keep a"),
        ("sum x(i) for i in 0..9 where i > 7 + (sum x(j) for j in 0..0)", "x(8) + x(9) + x(0)"),
    ] {
        same(&format!("{head}{sum}"), &format!("{head}{goods}"));
    }
}

#[test]
fn a_for_repeats_only_the_guards_that_use_it() {
    let head = "asset a\nasset x(i), y(i) for i in 0..2\nrate r: a -> a when ";
    same(&format!("{head}a >= 1 and x(i) == 0 for i in 1..1 - 1"), &format!("{head}a >= 1"));
    same(
        &format!(
            "{head}x(i) > i and y(i) == 0 for i in 0..1 and (a <= i for i in 5..6 where i > 5) and a >= 1"
        ),
        &format!("{head}x(0) >= 1 and x(1) >= 2 and y(0) == 0 and y(1) == 0 and a <= 6 and a >= 1"),
    );
}

#[test]
fn roles_take_lists_families_and_groups() {
    let model = built(
        "asset g\naccount ann\naccount bob\naccount shop(n) for n in 1..2\ngroup all: ann, shop\n\
         rate pay(a in ann, bob, n, b in shop(_), c in all, d in [shop(n)]) for n in 2..2: a.g -> n b.g",
    );
    let (rate, shops) = (&flat(&model)["rates"][0], ["shop(1)", "shop(2)"]);
    assert_eq!(rate["name"], "pay(2)");
    assert_eq!(
        rate["roles"],
        json!([
            {"name": "a", "accounts": ["ann", "bob"]},
            {"name": "b", "accounts": shops},
            {"name": "c", "accounts": ["ann", "shop(1)", "shop(2)"]},
            {"name": "d", "accounts": ["shop(2)"]},
        ])
    );
}

#[test]
fn invariants_costs_and_estimates_count_in_major_units() {
    let model = flat(&built(
        "asset eur decimals 2\nasset wood, time\nasset at(n) for n in 1..2\naccount p\naccount q\n\
         invariant worth: *.eur - 0.5 wood\ninvariant place: sum at(_)\nrate tip: nothing -> eur mints worth\n\
         goal at(n) >= 1 for n in 2..2\ngoal wood > 1\nminimize 2 eur + q.eur then time\n\
         estimate 3 / n for at(n) when at(n) >= 1",
    ));
    let weight = |asset, weight| json!({"asset": asset, "weight": weight});
    let of_q = json!({"of": "q", "asset": "eur", "weight": "1"});
    let least = |asset, value| json!({"asset": asset, "op": "gte", "value": value});
    assert_eq!(
        model["invariants"][0]["weights"],
        json!([weight("eur", "1"), weight("wood", "-50"), of_q])
    );
    assert_eq!(
        model["invariants"][1]["weights"],
        json!([weight("at(1)", "1"), weight("at(2)", "1")])
    );
    assert_eq!(model["goal"], json!([least("at(2)", "1"), least("wood", "2")]));
    assert_eq!(
        model["minimize"],
        json!([{"weights": [weight("eur", "2"), of_q]}, {"weights": [weight("time", "1")]}])
    );
    assert_eq!(model["estimates"][1], json!({"guards": [least("at(2)", "1")], "value": "150"}));
}

#[test]
fn only_a_plain_amount_of_a_single_rate_can_be_rewritten() {
    let model = built(
        "let n = 2\nasset a\nrate plain: nothing -> 5 a\nrate worked: nothing -> a + n a\n\
         rate schema(k) for k in 1..2: nothing -> 5 a",
    );
    let own = |at| model.origins.amount_span(RateId::new(at), Side::Produce, None, "a").is_some();
    assert_eq!([0, 1, 2, 3].map(own), [true, false, false, false]);
    assert_eq!(model.origins.rate(RateId::new(3)).unwrap().line, 5);
    let sizes: Vec<_> = model.expansions.iter().map(|it| (&*it.name, it.count)).collect();
    assert_eq!(sizes, [("schema", 2)]);
}
