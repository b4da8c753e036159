//! Modifiers that keep an asset.

use multiagent_evidence::{Document, document::Rate};
use multiagent_formats::Options;
use multiagent_kernel::Quantity;

use super::{document, rate, read_texts};

const SHOP: &str =
    "currency gold\nasset gem\nasset p(n) for n in 0..9\nrate buy: 1000 gold -> gem\n";

fn shop(modifiers: &str) -> Document {
    document(&[("a.econ", &format!("{SHOP}{modifiers}"))], &Options::default())
}

/// The least that a player with some perks pays.
fn cheapest(model: &Document, holds: impl Fn(&str) -> bool) -> Quantity {
    let is_open = |rate: &&Rate| rate.keep.iter().all(|kept| holds(&kept.asset));
    model.rates.iter().filter(is_open).map(|rate| rate.consume[0].amount.0.clone()).min().unwrap()
}

#[test]
fn perks_that_stack_also_help_alone() {
    let model = shop("modifier a: buy at 90%, keep p(0)\nmodifier b: buy at 50%, keep p(1)");
    assert_eq!(model.rates.len(), 4);
    assert_eq!(rate(&model, "buy(with a)"), "900 gold -> 1 gem keep 1 p(0)");
    assert_eq!(rate(&model, "buy(with b)"), "500 gold -> 1 gem keep 1 p(1)");
    assert_eq!(rate(&model, "buy(with a + b)"), "450 gold -> 1 gem keep 1 p(0) + 1 p(1)");
}

#[test]
fn a_player_pays_what_the_modifiers_of_the_held_perks_would_give_for_nothing() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..40 {
        let modifiers = Vec::from_iter((0..random.u8(1..6)).map(|_| {
            let (name, share, group) = (random.u8(..3), random.u8(50..110), random.u8(..3));
            let perk = (random.u8(..4) > 0).then(|| random.u8(..3));
            (format!("modifier m{name}: buy at {share}%, group g{group}, round up"), perk)
        }));
        let keeping = modifiers.iter().map(|(text, perk)| match perk {
            Some(perk) => format!("{text}, keep p({perk})\n"),
            None => format!("{text}\n"),
        });
        let keeping = String::from_iter(keeping);
        let model = shop(&keeping);
        for held in 0..8 {
            let holds = |perk: u8| (held >> perk) & 1 == 1;
            let free = modifiers.iter().filter(|(_, perk)| perk.is_none_or(holds));
            let free = shop(&Vec::from_iter(free.map(|(text, _)| &**text)).join("\n"));
            let paid = cheapest(&model, |name| holds(name[2..3].parse().unwrap()));
            assert_eq!(paid, cheapest(&free, |_| true), "{held:03b}\n{keeping}");
        }
    }
}

#[test]
fn the_ranks_of_a_group_have_a_rate_each() {
    let model = shop("modifier m(n) for n in 0..9: buy at 90% - n * 1%, group rank, keep p(n)");
    assert_eq!(model.rates.len(), 11);
}

#[test]
fn a_price_that_is_a_formula_keeps_the_perk_of_whoever_pays() {
    let rules = "currency gold\nasset gem, card\naccount a\naccount b\nplayers a, b\n\
                 rate buy by buyer in players: (10 + buyer.gem) buyer.gold -> buyer.gem\n\
                 modifier club: buy at 50%, round up, keep card";
    let model = document(&[("a.econ", rules)], &Options::default());
    let kept = Vec::from_iter(model.rates.iter().flat_map(|rate| &rate.keep));
    assert!(
        matches!(kept[..], [kept] if kept.asset == "card" && kept.of.as_deref() == Some("buyer"))
    );
}

#[test]
fn what_cannot_be_kept_is_refused() {
    for (modifiers, cause) in [
        ("modifier m: buy at 90%, keep gems", "no asset is called that"),
        ("any card: gem\nmodifier m: buy at 90%, keep card", "which is a set"),
        ("modifier m(n) for n in 0..6: buy at 90%, round up, keep p(n)", "more than 64 ways"),
    ] {
        let read = read_texts(&[("a.econ", &format!("{SHOP}{modifiers}"))], &Options::default());
        let error = read.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
