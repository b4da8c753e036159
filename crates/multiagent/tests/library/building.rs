use multiagent::{
    Amount, Condition, File, Invariant, Model, ModelBuilder, Rate, ReadOptions, Status, check,
};

use crate::{Account::*, Asset::*, json, shop};

fn refusal(builder: ModelBuilder) -> String {
    builder.build().unwrap_err().to_string()
}

#[test]
fn a_model_in_rust_has_the_version_of_the_same_model_in_a_file() {
    let text = "currency Gold decimals 2\nasset Potion max 4\nasset Stamp\nturns 30\n\
                account Ann: 1.50 Gold\naccount Shop: 3 Potion\n\
                rate buy: 0.10 Gold + Shop.Potion -> Potion keep Stamp when Gold <= 5\n\
                intended rate day: nothing -> Stamp";
    let read = Model::read([File::new("a.econ", text)], &ReadOptions::new()).unwrap();
    let buy = Rate::new("buy").consume(10, Gold).consume(1, (Shop, Potion)).produce(1, Potion);
    let built = Model::builder()
        .rate(Rate::new("day").intended().produce(1, Stamp))
        .rate(buy.keep(1, Stamp).when(Condition::at_most(500, Gold)))
        .assets([Stamp, Potion, Gold])
        .currency(Gold)
        .decimals(2, Gold)
        .max(4, Potion)
        .turns(30)
        .accounts([Ann, Shop])
        .holds(150, Gold)
        .holds(3, (Shop, Potion));
    assert_eq!(built.clone().build().unwrap().version(), read.version());
    assert_ne!(built.holds(1, Gold).build().unwrap().version(), read.version());
}

#[test]
fn an_undeclared_name_is_an_error_that_suggests_the_nearest() {
    let typo = Rate::new("gift").produce(1, "Potoin");
    assert_eq!(
        refusal(shop(15).rate(typo)),
        "rate `gift`: no asset `Potoin` is declared (did you mean `Potion`?)"
    );
    assert!(refusal(shop(15).max(1, "Stmp")).contains("did you mean `Stamp`?"));
    assert!(refusal(shop(15).decimals(1, "gold")).contains("did you mean `Gold`?"));
    assert!(refusal(shop(15).holds(1, ("playr", Gold))).contains("did you mean `player`?"));
    assert!(refusal(shop(15).cap(1, (Shop, Gold))).contains("no account `Shop`"));
    let economy = shop(15).build().unwrap().open();
    assert_eq!(economy.balance("Glod").unwrap_err().help(), Some("did you mean `Gold`?"));
}

#[test]
fn a_negative_amount_is_an_error_wherever_it_stands() {
    let rate = || Rate::new("odd");
    for builder in [
        shop(15).holds(-1, Gold),
        shop(15).max(-1, Gold),
        shop(15).cap(-1, Gold),
        shop(15).turns(-1),
        shop(15).goal(Condition::at_least(-1, Gold)),
        shop(15).rate(rate().consume(-1, Gold)),
        shop(15).rate(rate().produce(-1, Gold)),
        shop(15).rate(rate().keep(-1, Gold)),
        shop(15).rate(rate().when(Condition::exactly(-1, Gold))),
    ] {
        assert_eq!(builder.build().unwrap_err().code(), "negative-amount");
    }
}

#[test]
fn the_lowest_of_several_caps_holds() {
    assert!(shop(15).max(100, Gold).build().is_ok());
    for builder in [shop(15).max(99, Gold).max(100, Gold), shop(15).cap(100, Gold).cap(99, Gold)] {
        assert_eq!(builder.build().unwrap_err().code(), "opening-above-max");
    }
}

#[test]
fn a_rate_that_changes_an_invariant_must_say_so() {
    let builder = shop(15).invariant(Invariant::new("stamps").counts(1, Stamp));
    assert_eq!(builder.build().unwrap_err().code(), "breaks-invariant");
}

#[test]
fn a_model_is_definitive_only_when_reviewed_with_no_open_assumption() {
    let status = |builder: ModelBuilder| builder.build().unwrap().reviewed().status();
    assert_eq!(shop(15).build().unwrap().status(), Status::Provisional);
    assert_eq!(status(shop(15)), Status::Definitive);
    assert_eq!(status(shop(15).resolved_assumption("a", "no tax")), Status::Definitive);
    assert_eq!(status(shop(15).open_assumption("a", "no tax")), Status::Provisional);
}

#[test]
fn check_counts_what_was_declared() {
    let model = shop(15).turns(7).open_assumption("tax", "There is none.").build().unwrap();
    assert_eq!(
        json(&check(&model)),
        serde_json::json!({
            "schemaVersion": 1, "engine": concat!("multiagent ", env!("CARGO_PKG_VERSION")),
            "version": model.version(), "stop": null, "status": "provisional", "reviewed": false,
            "openAssumptions": [{ "id": "tax", "text": "There is none." }],
            "name": null, "currency": "Gold", "decimals": 0, "turns": "7",
            "assets": 3, "accounts": 1, "slots": 3, "rates": 3, "invariants": 0, "players": 0, "policies": 0, "schemas": [],
        })
    );
}

#[test]
fn amounts_are_exact_past_any_rust_integer() {
    let big = Amount::from(u128::MAX) + 1;
    assert_eq!(big.to_string(), "340282366920938463463374607431768211456");
    assert_eq!(big.to_string().parse::<Amount>().unwrap(), big);
    assert_eq!((big.to_i128(), Amount::from(-7).to_i128()), (None, Some(-7)));
    assert_eq!(Amount::from(-5).to_major(2), "-0.05");
    for text in ["", "1.5", "1e3", "0x10", "1_000", " 1"] {
        assert_eq!(text.parse::<Amount>().unwrap_err().code(), "bad-amount", "{text:?}");
    }
    assert_eq!(Amount::from_major("0.001", 2).unwrap_err().code(), "too-many-decimals");
}

#[test]
fn an_offer_in_rust_is_the_same_as_in_a_file() {
    let text =
        "asset Gold\naccount Ann\naccount Shop\nrate gift: Shop.Gold -> Gold offered by Shop";
    let read = Model::read([File::new("a.econ", text)], &ReadOptions::new()).unwrap();
    let gift = Rate::new("gift").consume(1, (Shop, Gold)).produce(1, Gold);
    let with =
        |rate| Model::builder().assets([Gold]).accounts([Ann, Shop]).rate(rate).build().unwrap();
    assert_eq!(with(gift.clone().offered_by(Shop)).version(), read.version());
    assert_ne!(with(gift).version(), read.version());
}

#[test]
fn formulas_and_time_make_the_model_that_a_file_does() {
    let file = crate::simulating::read(
        "currency gold decimals 2\nasset gem max 9\nasset debt decimals 2\nasset luck\n\
         rate buy: (1.5 * n) gold -> (n * m) gem choose n in 1..5, m in n..(1 + luck) takes 1 minute\n\
         rate lend: 2.50 gold -> floor(5% * gold) debt keep (1 + luck) gem after (1 + luck) days when gold * gold >= 4\n\
         rate spin: all luck -> one of { (1 + gem): (2 * gem) gold, 9: 3 gold }\n\
         rate fill: nothing -> up to (1 + luck) gem set debt to 0\n\
         every 12 hours: nothing -> luck\n\
         target gold - debt\nallow 5 gold per day\nminimize time\n",
    );
    let buy = Rate::new("buy").choose("n", 1, 5).choose("m", "n", "1 + luck").takes("1 minute");
    let lend = Rate::new("lend").consume("2.50", "gold").produce("floor(5% * gold)", "debt");
    let spin = Rate::new("spin").consume_all("luck").outcome("1 + gem", [("2 * gem", "gold")]);
    let built = Model::builder()
        .currency("gold")
        .assets(["gem", "debt", "luck"])
        .decimals(2, "gold")
        .decimals(2, "debt")
        .max(9, "gem")
        .rate(buy.consume("1.5 * n", "gold").produce("n * m", "gem"))
        .rate(lend.keep("1 + luck", "gem").after("(1 + luck) days").provided("gold * gold >= 4"))
        .rate(spin.outcome(9, [(300, "gold")]))
        .rate(Rate::new("fill").produce_up_to("1 + luck", "gem").set(0, "debt"))
        .rate(Rate::new("every(12 hours)").produce(1, "luck").every("12 hours"))
        .target([(1, "gold"), (-1, "debt")])
        .allow(500, "gold", "day")
        .minimize([(1, "time")]);
    let json = |model: &Model| serde_json::from_str::<serde_json::Value>(&model.to_json()).unwrap();
    assert_eq!(json(&built.build().unwrap()), json(&file));
}

#[test]
fn a_formula_that_makes_no_sense_is_an_error_that_names_its_rate() {
    let rate = || Rate::new("odd");
    for (odd, cause) in [
        (rate().produce("2 * glod", "gold"), "glod"),
        (rate().produce("gold / 2", "gold"), "multiple of 1"),
        (rate().produce("0 - 2", "gold"), "negative"),
        (rate().produce("1 +", "gold"), "expected"),
        (rate().produce("shop.gold", "gold"), "shop"),
        (rate().choose("n", "m", 5).choose("m", 1, 5), "`m`"),
        (rate().takes("5"), "expected"),
        (rate().every("gold days"), "constant"),
        (rate().every("day").takes("1 hour"), "clock"),
    ] {
        let message = Model::builder().currency("gold").rate(odd).build().unwrap_err().to_string();
        assert!(message.contains("`odd`") && message.contains(cause), "{message}");
    }
}
