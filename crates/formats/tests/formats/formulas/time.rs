use multiagent_formats::{File, write};

use super::{Game, built, rate_names, same};

const HEAD: &str = "currency gold\nasset ore, level\naccount player: 3 level\naccount shop\n";

#[test]
fn a_duration_is_a_number_a_variable_or_a_formula() {
    let cases = [
        ("1 minute", "60.000"),
        ("week", "604800.000"),
        ("1.5 hours", "5400.000"),
        ("1/4 day", "21600.000"),
        ("n seconds", "2.000"),
        ("(60 - 10 * level) seconds", "30.000"),
        ("1 / level seconds", "0.333"),
        ("max(1, level) days", "259200.000"),
    ];
    for (duration, seconds) in cases {
        let mut game =
            Game::new(&format!("{HEAD}rate r for n in 2..2: nothing -> ore takes {duration}"));
        assert_eq!(game.play(&["r"]).balance("clock"), seconds, "{duration}");
    }
}

#[test]
fn a_rate_may_take_time_and_give_its_goods_later_still() {
    Game::new(&format!(
        "{HEAD}rate r: nothing -> n ore after (n * level) minutes takes 10 seconds choose n in 1..5"
    ))
    .play(&["r: 2"])
    .has("10.000 clock, 0 ore")
    .play(&["wait"])
    .has("370.000 clock, 2 ore");
}

#[test]
fn the_clock_fires_a_whole_rate() {
    let rules = "intended every day: level -> 5 gold keep level when gold <= 100 set ore to level\n\
        every 12 hours as fill(it) for it in ore, gold: set shop.it to 2";
    let mut game = Game::new(&format!("{HEAD}{rules}"));
    game.play(&["wait"]).has("0 gold, 2 shop.ore, 2 shop.gold");
    game.play(&["wait"; 5]).has("10 gold, 1 level, 2 ore");
    assert!(game.built.model.document().rates[0].intended);
}

#[test]
fn the_names_of_periodic_rates_do_not_depend_on_their_order() {
    let mut lines = [
        "every 24 hours: nothing -> gold",
        "every day: nothing -> 2 gold",
        "every 1 day: set shop.ore to 1",
        "every 90 minutes: ore -> nothing",
        "every week as rent: gold -> nothing",
    ];
    let text = format!("{HEAD}{}", lines.join("\n"));
    let names = [
        "every(day, gold, 1)",
        "every(day, gold, 2)",
        "every(day, shop.ore)",
        "every(90 minutes)",
        "rent",
        "wait",
    ];
    assert_eq!(rate_names(&text), names);
    lines.reverse();
    same(&text, &format!("{HEAD}{}", lines.join("\n")));
}

#[test]
fn allow_is_so_much_in_so_many_milliseconds() {
    let built =
        built("currency eur decimals 2\nasset gem\nallow 1.50 eur per 2 hours\nallow gem per week");
    let allowed = built
        .model
        .document()
        .allow
        .iter()
        .map(|it| format!("{} {} {}", it.good.amount.0, it.good.asset, it.per.0));
    assert_eq!(Vec::from_iter(allowed), ["150 eur 7200000", "1 gem 604800000"]);
    assert_eq!(write::pnml(&built.model).unwrap_err().code(), "not-convertible");
}

#[test]
fn goals_ends_costs_and_conditions_read_the_time() {
    let rules = format!("{HEAD}rate r: nothing -> ore takes 1 day\nminimize time\nestimate 1.5\n");
    same(
        &format!(
            "{rules}goal time <= 1.5 days and ore >= 1\nend when time >= 2 days\npolicy p: r when time < 1 week"
        ),
        &format!(
            "{rules}goal time <= 129600 and ore >= 1\nend when time >= 48 hours\npolicy p: r when time <= 604799.999"
        ),
    );
    let mut game = Game::new(&format!("{rules}end when time >= 2 days"));
    assert_eq!(game.built.model.document().estimates[0].value.0, 1500u32.into());
    game.play(&["r", "r"]).refuses("r");
    for (text, holds) in
        [("time >= 2 days", true), ("time > 48 hours", false), ("time == 172800 seconds", true)]
    {
        let model = &game.built.model;
        let read = |text: &str| {
            File { name: "--until".into(), bytes: text.into() }.condition(model).unwrap()
        };
        assert_eq!(read(text).holds(&|&slot| game.economy.balance(slot).clone()), holds, "{text}");
        assert_eq!(read(&write::condition(model, &read(text))), read(text));
    }
}

#[test]
fn an_asset_called_time_is_no_clock() {
    Game::new("asset time, day\nrate r: nothing -> (time + 1) time takes 1 hour\nevery day: nothing -> day\ngoal time >= 3")
        .play(&["r", "r", "wait"])
        .has("3 time, 1 day");
}
