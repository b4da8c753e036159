use multiagent::{
    Amount, Condition, Exchange, File, Model, ModelBuilder, Rate, ReadOptions, Rounding, check,
};
use serde_json::json;

use crate::{Asset::*, json};

fn bare() -> ModelBuilder {
    Model::builder().currency(Gold).assets([Potion, Stamp]).max(3, Stamp)
}

fn sliding() -> Model {
    let builder = bare().schema("buy", 1..=3, |rate, left| {
        let price = Amount::from(100).divided_by(left, Rounding::Ceil)?;
        let rate = rate.arg("left", left).when(Condition::exactly(left, Stamp));
        Ok(rate.consume(price, Gold).produce(1, Potion))
    });
    builder.build().unwrap()
}

#[test]
fn a_schema_has_the_version_of_its_rates_written_out() {
    let buy = |left, price| {
        let rate = Rate::new("buy").arg("left", left).when(Condition::exactly(left, Stamp));
        rate.consume(price, Gold).produce(1, Potion)
    };
    let written = |last| bare().rates([buy(1, 100), buy(2, 50), buy(3, last)]).build().unwrap();
    assert_eq!(sliding().version(), written(34).version());
    assert_ne!(sliding().version(), written(33).version());
}

#[test]
fn up_to_has_the_version_of_its_formula_written_out() {
    let version = |rate: Rate| bare().rate(rate).build().unwrap().version().to_owned();
    let written = Rate::new("post").produce("min(2, room(Stamp))", Stamp);
    assert_eq!(version(Rate::new("post").produce_up_to(2, Stamp)), version(written));
}

#[test]
fn a_schema_has_one_version_in_rust_and_in_econ() {
    let read = |rates: &str| {
        let text = format!("currency Gold\nasset Potion\nasset Stamp max 3\n{rates}");
        Model::read([File::new("m.econ", text)], &ReadOptions::new()).unwrap()
    };
    let buy = "rate buy(left) for left in 1..3: ceil(100 / left) Gold -> Potion when Stamp == left";
    assert_eq!(read(buy).version(), sliding().version());

    let text = "rate sleep: up to 2 Gold + all Stamp -> Potion + up to 1 Stamp\n\
                goal Potion >= 2\nminimize 2 Gold + Stamp then Potion\nestimate 1 when Potion == 0";
    let sleep = Rate::new("sleep").consume_up_to(2, Gold).consume_all(Stamp);
    let built = bare()
        .rate(sleep.produce(1, Potion).produce_up_to(1, Stamp))
        .goal(Condition::at_least(2, Potion))
        .minimize([(2, Gold), (1, Stamp)])
        .minimize([(1, Potion)])
        .estimate(1, [Condition::exactly(0, Potion)]);
    assert_eq!(read(text).version(), built.build().unwrap().version());
}

#[test]
fn flexible_amounts_take_what_is_held_and_give_what_fits() {
    let swap = Rate::new("swap").consume_all(Stamp).consume_up_to(5, Gold).produce_up_to(9, Potion);
    let model = bare().max(4, Potion).holds(2, Stamp).holds(3, Gold).holds(1, Potion).rate(swap);
    let mut economy = model.build().unwrap().open();
    assert_eq!(Vec::from_iter(economy.applicable_exchanges()), [Exchange::new("swap")]);
    economy.apply(&Exchange::new("swap")).unwrap();
    assert_eq!([Stamp, Gold, Potion].map(|it| economy.balance(it).unwrap()), [0, 0, 4]);
}

#[test]
fn check_lists_how_far_each_schema_expands() {
    let model = bare()
        .rate(Rate::new("plain"))
        .rate(Rate::new("drop").consume_all(Stamp))
        .schema("swap", [Gold, Potion], |rate, it| Ok(rate.arg("it", it).consume_up_to(2, it)))
        .build()
        .unwrap();
    let expected = json!([{"kind": "rate", "name": "swap", "count": 2, "location": null}]);
    assert_eq!((&json(&check(&model))["schemas"], check(&model).rates()), (&expected, 4));
}

#[test]
fn a_schema_that_is_too_large_is_refused_before_it_is_expanded() {
    let refused = |cases: Box<dyn Iterator<Item = u64>>| {
        bare().schema("big", cases, |_, _| unreachable!()).build().unwrap_err()
    };
    let counted = refused(Box::new(0..3_000_000));
    assert_eq!(counted.code(), "too-large");
    assert_eq!(counted.message(), "`big` expands to 3000000 rates, and a model may have 2000000");
    let endless = refused(Box::new((0..).filter(|n| n % 2 == 0)));
    assert!(endless.message().starts_with("`big` expands to more than 2000000 rates"));
}

#[test]
fn a_fault_names_its_schema_or_its_instance() {
    let message = |builder: ModelBuilder| builder.build().unwrap_err().message().to_owned();
    let share =
        |rate: Rate, n| Ok(rate.consume(Amount::from(6).divided_by(n, Rounding::Floor)?, Gold));
    assert_eq!(message(bare().schema("s", 0..2, share)), "schema `s`: 6 is divided by zero");
    let fill = |rate: Rate, n| Ok(rate.arg("n", n).produce_up_to(n, Gold));
    assert!(
        message(bare().schema("s", [4], fill)).starts_with("rate `s(4)`: the rate needs to know")
    );
    assert_eq!(message(bare().schema("s", [-4], fill)), "rate `s(-4)`: the amount -4 is negative");
}

#[test]
fn each_rounding_agrees_with_the_floats_on_small_numbers() {
    let floats: [fn(f64) -> f64; 3] = [f64::floor, f64::ceil, f64::round];
    for (rounding, round) in
        [Rounding::Floor, Rounding::Ceil, Rounding::Nearest].into_iter().zip(floats)
    {
        for (a, b) in (-30..=30).flat_map(|a| (-12..=12).map(move |b| (a, b))) {
            let expected = |divisor| round(f64::from(a) / f64::from(divisor)) as i32;
            let quotient = Amount::from(a).divided_by(b, rounding).ok();
            assert_eq!(quotient, (b != 0).then(|| expected(b).into()), "{a} / {b}");
            assert_eq!(Amount::from(a).percent(25, rounding), expected(4));
        }
    }
}
