//! Modifiers, sets and tools, beside amounts that are formulas.

use multiagent_evidence::document::Part;
use multiagent_formats::Options;
use multiagent_kernel::Quantity;

use super::{document, open_assumptions, read_texts};

/// What the player's money in the last rate that is named like this comes to, at a level.
fn price(rules: &str, verb: &str, level: u32) -> Quantity {
    let model = document(&[("a.econ", rules)], &Options::default());
    let rate = model.rates.iter().rfind(|rate| rate.name.starts_with(verb)).unwrap();
    let goods = rate.consume.iter().chain(&rate.produce);
    let constant = goods.filter(|it| it.asset == "gold").map(|it| it.amount.0.clone());
    let is_money = |part: &Part| part.place().is_some_and(|it| it.asset == "gold");
    let varying = rate.formulas.iter().filter(|it| is_money(&it.part));
    constant.chain(varying.map(|it| it.formula.amount(&|_| level.into()).unwrap())).sum()
}

#[test]
fn a_modified_formula_comes_to_what_the_same_constant_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let mut rules = format!("currency gold decimals {}\nasset gem, level\n", random.u8(0..3));
        for name in 0..random.u8(1..4) {
            let (buy, sell) = (random.u8(50..100), random.u8(101..150));
            let (group, round) = (random.u8(..2), ["up", "down", "nearest"][random.usize(..3)]);
            rules += &format!(
                "modifier m{name}: buy at {buy}%, sell at {sell}%, group g{group}, round {round}\n"
            );
        }
        let with = |cost: &str| format!("{rules}rate buy: {cost} -> gem\nrate sell: gem -> {cost}");
        let level = random.u32(..50);
        let (varying, constant) =
            (with("2 gold + (3 * level) gold"), with(&format!("{} gold", 2 + 3 * level)));
        for verb in ["buy", "sell"] {
            assert_eq!(
                price(&varying, verb, level),
                price(&constant, verb, level),
                "{varying}\n{level}"
            );
        }
    }
}

#[test]
fn a_shops_purse_pays_the_modified_formula() {
    let rules = "currency gold\nasset gem, level\naccount player\naccount shop\n\
                 rate sell: gem + (10 * level) shop.gold -> (10 * level) gold\n\
                 modifier perk: sell at 150%, round down";
    assert_eq!(price(rules, "sell(with", 2), Quantity::from(30u8 + 30));
}

#[test]
fn what_a_formula_leaves_unclear_is_refused() {
    for (rest, code) in [
        ("rate buy: (2 * level) gold -> gem\nmodifier perk: buy at 90%", "bad-modifier"),
        ("any stones: gem\nrate dig: nothing -> (2 * level) stones", "bad-set"),
        ("any stones: gem\nrate show: nothing -> (2 * stones) gold", "bad-set"),
    ] {
        let rules = format!("currency gold\nasset gem, level\n{rest}");
        let error = read_texts(&[("a.econ", &rules)], &Options::default()).unwrap_err();
        assert_eq!(error.code(), code, "{rest}: {error}");
    }
}

#[test]
fn a_tool_may_be_made_with_what_the_clock_sets() {
    let recipes = ("r.csv", "recipe,inputs,outputs,tools,energy\nforge,,axe,,5\nchop,,log,axe,1");
    let asked = |amount| {
        let rules = format!(
            "currency gold\nasset energy\naccount player: gold\nevery day: set energy to {amount}"
        );
        open_assumptions(&document(&[recipes, ("a.econ", &rules)], &Options::default())).join(" ")
    };
    assert_eq!([asked(9), asked(0)], ["", "tools"]);
}
