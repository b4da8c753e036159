use multiagent_evidence::document::{Formula, Part, Variable};
use multiagent_formats::{Meaning, Options, formula, read, write};
use multiagent_kernel::{Quantity, Ratio};

use super::{Game, built, same};

const HEAD: &str = "currency gold decimals 2\nasset gem, level\nasset energy max 10\n\
    account player: 12.50 gold + 3 level + 4 energy\naccount shop: 7 gem\n";

fn game(rules: &str) -> Game {
    Game::new(&format!("{HEAD}{rules}"))
}

/// What an amount of gems comes to, at the start.
#[track_caller]
fn gems(declarations: &str, amount: &str) -> String {
    game(&format!("{declarations}\nrate r: nothing -> {amount} gem")).play(&["r"]).balance("gem")
}

#[test]
fn balances_are_read_in_major_units_before_the_firing() {
    game("rate r: 2 gold -> floor(gold) gem + floor(10% * gold to 0.01) shop.gold + (level / 4) gold")
        .play(&["r"])
        .has("11.25 gold, 12 gem, 1.25 shop.gold");
}

#[test]
fn each_operator_works_on_balances() {
    let cases = [
        ("(2 ^ level)", "8"),
        ("(level ^ 2 - level - 1)", "5"),
        ("(shop.gem mod level)", "1"),
        ("abs(level - shop.gem)", "4"),
        ("floor(sqrt(gold))", "3"),
        ("ceil(sqrt(gold))", "4"),
        ("round(sqrt(gold))", "4"),
        ("(10 * floor(sqrt(gold) to 0.1))", "35"),
        ("ceil(gold to 5)", "15"),
        ("(100 * 2 ^ (level - 2))", "200"),
        ("floor(level% * 500)", "15"),
        ("(room(energy))", "6"),
        ("(if level >= 3 and gold < 20 then 5 else 6)", "5"),
        ("(if level == energy then 1 else if not level != 3 or gem / gem > 0 then 2 else 3)", "2"),
        ("(*.gem + 1)", "8"),
    ];
    for (amount, expected) in cases {
        assert_eq!(gems("", amount), expected, "{amount}");
    }
}

#[test]
fn functions_and_lets_may_read_balances() {
    let lets = "let price(stock) = floor(base / (stock + 1))\nlet base = 80\nlet now = price(shop.gem)\n\
        let held(who, what) = who.what\nlet plenty = now + 1";
    assert_eq!(gems(lets, "price(level)"), "20");
    assert_eq!(gems(lets, "plenty"), "11");
    assert_eq!(gems("let top = 3\nlet bonus = if level == top then 5 else 6", "bonus"), "5");
    assert_eq!(gems(lets, "held(shop, gem)"), "7");
}

#[test]
fn a_function_sees_none_of_the_callers_variables() {
    game("let bonus(x) = x + level\nrate r for level in 50..50: nothing -> bonus(level) gem")
        .play(&["r"])
        .has("53 gem");
}

#[test]
fn tables_are_looked_up_by_their_first_columns() {
    let tables = "table xp(level, need): 1, 10; 2, 30; 3, 70\n\
        table perks(kind, level, bonus, cost): axe, 3, 5, 6; axe, 4, 7, 8; saw, 3, 9, 11";
    assert_eq!(gems(tables, "xp(level)"), "70");
    assert_eq!(gems(tables, "perks(saw, level).bonus"), "9");
    assert_eq!(gems(tables, "perks(axe, energy).cost"), "8");
    game(&format!("{tables}\nrate r: nothing -> xp(n) gem choose n in 1..9"))
        .play(&["r: 2"])
        .has("30 gem")
        .refuses("r: 4");
}

#[test]
fn sums_go_over_families_groups_and_rows() {
    let rules = "asset box(n) for n in 1..3\naccount ann: box(1) + 2 box(3) + gem\ngroup both: ann, shop\n\
        table worth(n, value): 1, 10; 3, 100";
    assert_eq!(gems(rules, "(sum ann.box(_))"), "3");
    assert_eq!(gems(rules, "(1 + sum both.gem)"), "9");
    assert_eq!(gems(rules, "(sum value * ann.box(n) for worth(n, value))"), "210");
}

#[test]
fn what_reads_nothing_is_the_constant() {
    let rules =
        "let f(x) = if x > 2 then x * 2 else 0\ntable t(key, value): a, 5; b, 6\nlet five = t(a)\n";
    same(
        &format!(
            "{HEAD}{rules}asset bag max five\nrate r: f(4) gold -> t(b) gem + (sum n for n in 1..4) level when gem <= f(five) and 1 < 2 takes 0 hours"
        ),
        &format!("{HEAD}asset bag max 5\nrate r: 8 gold -> 6 gem + 10 level when gem <= 10"),
    );
}

#[test]
fn a_variable_may_stand_for_the_asset_that_is_read() {
    game("rate r(it) for it in level, energy: nothing -> (it + if it == level then 100 else 0) gem when it != 0")
        .play(&["r(level)"])
        .has("103 gem")
        .play(&["r(energy)"])
        .has("107 gem");
}

#[test]
fn chosen_numbers_lie_in_ranges_that_may_follow_the_state() {
    game("rate r: n gold -> (n + m) gem choose n in 1..gold, m in n..2 * n when n <= 2 * level")
        .refuses("r: 7 7")
        .refuses("r: 3 7")
        .refuses("r: 0 0")
        .play(&["r: 6 12"])
        .has("6.50 gold, 18 gem")
        .play(&["r: 6 6"])
        .refuses("r: 1 1");
}

#[test]
fn set_reads_every_balance_first() {
    game("rate swap: set level to energy, energy to level, set gold to gold + 0.25")
        .play(&["swap"])
        .has("4 level, 3 energy, 12.75 gold");
    let family = "asset box(n) for n in 1..2\n";
    game(&format!(
        "{family}rate a: set box(_) to 3\nrate b: set box(n) to 5 * n for n in 1..2, level to 0"
    ))
    .play(&["a"])
    .has("3 box(1), 3 box(2)")
    .play(&["b"])
    .has("5 box(1), 10 box(2), 0 level");
}

#[test]
fn guards_may_be_any_condition() {
    let cases = [
        ("gold >= 4 * level", true),
        ("gold >= 5 * level", false),
        ("level != 3", false),
        ("level == energy", false),
        ("level + 1 == energy", true),
        ("(level + 1) * 2 > 7", true),
        ("3 <= level", true),
        ("(level) == 3", true),
        ("gem >= 1 and level >= 1 or energy >= 1", true),
        ("gem >= 1 and (level >= 1 or energy >= 1)", false),
        ("not gem >= 1", true),
        ("floor(gold to 5) == 10", true),
        ("max(level, energy) < 4", false),
        ("*.gem >= 7", true),
        ("level != n for n in 1..2", true),
        ("1 > 2", false),
    ];
    for (guard, holds) in cases {
        assert_eq!(
            game(&format!("rate r: nothing -> gem when {guard}")).fire("r").is_ok(),
            holds,
            "{guard}"
        );
    }
}

#[test]
fn a_plain_guard_beside_a_formula_stays_plain() {
    let built = built(&format!(
        "{HEAD}rate r: nothing -> gem when gem < 5 and gold >= level and (energy >= 1)"
    ));
    let rate = &built.model.document().rates[0];
    assert_eq!((rate.guards.len(), rate.formulas.len()), (2, 1));
}

#[test]
fn roles_and_what_is_kept_have_formulas() {
    game("account bank\nrate pay(to in shop, bank): n gold -> n to.gold + (to.gem) gem keep (level * n) gold choose n in 1..9")
        .refuses("pay: shop 4")
        .play(&["pay: shop 3"])
        .has("9.50 gold, 3.00 shop.gold, 7 gem");
}

/// The chance of each outcome of the only rate, draw after draw, where every balance is `held`.
fn chances(draws: &str, held: u8) -> Vec<String> {
    let built = built(&format!("{HEAD}rate r: nothing -> {draws}"));
    let shares = built.model.document().rates[0].draws().flat_map(|draw| {
        let weights = draw.iter().map(|outcome| {
            let factors = outcome.formulas.iter().filter(|it| it.part == Part::Weight);
            let factors = factors.map(|it| it.formula.value(&|_| held.into()).unwrap());
            factors.fold(Ratio::from(outcome.weight.0.clone()), |all, it| all * it)
        });
        let total = weights.clone().fold(Ratio::ZERO, |all, it| all + it);
        weights.map(move |weight| (weight / &total).to_string())
    });
    shares.collect()
}

#[test]
fn weights_follow_the_state() {
    assert_eq!(
        chances("one of { (1 + level): gem, 0.5: gold, (4.5 - level): nothing }", 2),
        ["1/2", "1/12", "5/12"]
    );
    assert_eq!(
        chances("one of { (5 + level)%: gem, 2.5%: gold, else: nothing }", 5),
        ["1/10", "1/40", "7/8"]
    );
    assert_eq!(chances("one of { level%: gem, (100 - level)%: nothing }", 25), ["1/4", "3/4"]);
    assert_eq!(chances("one of { level%: gem, else: nothing }", 200), ["1", "0"]);
}

#[test]
fn draws_that_follow_the_state_stay_apart() {
    assert_eq!(
        chances("one of { level: gem, 1: nothing } + one of { 1: gold, 4: nothing }", 3),
        ["3/4", "1/4", "1/5", "4/5"]
    );
    let mut game = game("rate r: level -> one of { 1: (2 * level) gem } + one of { 1: gem }");
    game.play(&["r"]);
    while let Some(outcome) = game.economy.pending_outcome() {
        game.economy.apply(&outcome).unwrap();
    }
    game.has("7 gem, 2 level");
}

#[test]
fn all_and_up_to_make_one_rate() {
    let mut game =
        game("rate r: all gold + up to (level) shop.gem -> up to (3 * level) energy keep 2 gold");
    game.play(&["r"]).has("2.00 gold, 4 shop.gem, 10 energy");
    assert_eq!(game.built.model.document().rates.len(), 1);
}

#[test]
fn a_declared_name_wins_over_a_new_keyword() {
    let words = [
        "set", "takes", "after", "choose", "per", "every", "allow", "target", "time", "minutes",
        "if", "room",
    ];
    for word in words {
        let rules = "let n = 2\nasset gold, W\naccount player: n W\nrate W: n W -> n W + gold keep n W when W >= n\n\
            rate b(x) for x in [W]: x -> n W takes 2 minutes\nrate c(x) for x in [W]: gold -> x after 2 minutes\n\
            rate d(x) for x in [W]: nothing -> (W + 1) gold set W to W\ngoal W >= 1\nallow n W per day";
        let quoted =
            rules.replace("(W + 1)", "(player.W + 1)").replace('W', &format!("\"{word}\""));
        same(&rules.replace('W', word), &quoted);
    }
    assert_eq!(gems("let level = 9", "(level + 0)"), "9");
    assert_eq!(
        gems("asset room(n) for n in 1..1\naccount ann: 2 room(1)", "(room(1) + ann.room(1))"),
        "2"
    );
}

#[test]
fn a_rate_with_formulas_may_keep_an_invariant_or_declare_that_it_does_not() {
    game("invariant money: *.gold\nrate pay: (2 * n) gold -> n shop.gold + n shop.gold choose n in 1..5\n\
        rate tax: floor(gold / 2) gold -> nothing burns money\nrate sweep: nothing -> (gold) shop.gold set gold to 0")
    .play(&["pay: 2", "tax", "sweep"])
    .has("0.00 gold, 8.50 shop.gold");
}

#[test]
fn a_target_is_a_sum() {
    let built = built(
        "asset cash, savings, debt\naccount player\naccount ann\ntarget *.cash + savings - 2 debt",
    );
    let terms = built
        .model
        .document()
        .target
        .iter()
        .map(|it| format!("{} {:?} {}", it.weight.0, it.of, it.asset));
    assert_eq!(
        Vec::from_iter(terms),
        ["1 None cash", "-2 None debt", "1 None savings", "1 Some(\"ann\") cash"]
    );
    assert_eq!(write::pnml(&built.model).unwrap_err().code(), "not-convertible");
}

#[test]
fn a_text_of_its_own_reads_as_it_does_in_a_rate() {
    let built = built(&format!(
        "{HEAD}rate r: nothing -> floor(n * gold / 3 to 0.01) gold choose n in 1..2"
    ));
    let (document, chosen) = (built.model.document(), ["n".to_owned()]);
    let read = |text, meaning| formula(text, meaning, document, &chosen);
    let amount = read("floor(n * gold / 3 to 0.01)", Meaning::Amount("gold")).unwrap();
    assert_eq!(amount, document.rates[0].formulas[0].formula);
    assert_eq!(read("1.5 minutes", Meaning::Duration).unwrap(), Formula::number(90_000));
    let held =
        |it: &Variable| Quantity::from(if matches!(it, Variable::Chosen(_)) { 2u8 } else { 150 });
    assert_eq!(read("gold < n", Meaning::Condition).unwrap().value(&held), Ok(Ratio::ONE));
    assert_eq!(read("gold / 3", Meaning::Amount("gold")).unwrap_err().code(), "needs-rounding");
    assert_eq!(read("glod", Meaning::Number).unwrap_err().help(), Some("did you mean `gold`?"));
}

#[test]
fn a_let_that_reads_a_balance_can_be_set_to_a_number() {
    let bytes = format!("{HEAD}let pay = 2 * level\nrate r: nothing -> pay gem").into_bytes();
    let options = Options { set: vec![("pay".into(), "5".into())], ..Options::default() };
    let set = read(&[multiagent_formats::File { name: "a.econ".into(), bytes }], &options).unwrap();
    assert_eq!(
        set.model.version(),
        built(&format!("{HEAD}rate r: nothing -> 5 gem")).model.version()
    );
}
