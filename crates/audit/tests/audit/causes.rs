//! Loops are listed by their cause, and a fix ends every loop with that cause, and no more.

use std::collections::BTreeSet;

use multiagent_audit::{Fix, Report, Request, Targets, audit};
use multiagent_evidence::{Premises, Review, Verdict};
use multiagent_kernel::{Budget, Unwatched};
use multiagent_model::Model;

use crate::ladder::{STAMPS, model};

fn advised(model: &Model) -> Report<'_> {
    let (gold, budget) = (model.currency().unwrap(), Budget::new(&Unwatched));
    let currencies = [model.rules().slot(gold).asset].into();
    let request = Request {
        targets: Targets::One(gold, None),
        premises: Premises { currencies, ..Premises::default() },
        review: Review::Reviewed,
        baseline: Default::default(),
    };
    let mut report = audit(model, request, &budget).unwrap();
    report.fold(|rate| rate);
    report.advise(&|_, _| true, &budget);
    report
}

fn words(model: &Model, fix: &Fix) -> String {
    let asset = &model.asset_of(fix.slot).unwrap().name;
    let own = format!("{} {} {asset}", model.rate(fix.rate).name, fix.to);
    fix.with.iter().fold(own, |all, other| format!("{all} with {}", words(model, other)))
}

/// The fixes of the first loop.
pub(crate) fn fixes(model: &Model) -> Vec<String> {
    advised(model).loops[0].notes.fixes.iter().map(|fix| words(model, fix)).collect()
}

fn causes(model: &Model) -> Vec<&str> {
    let report = advised(model);
    assert!(report.is_complete());
    let mut names = Vec::from_iter(report.loops.iter().map(|it| &*model.rate(it.notes.cause).name));
    names.sort_unstable();
    names
}

/// Wood at a price, and thirty things that are made of two wood and a nail, and sell for 21 to 50.
fn workshop(wood: u32, more: &str) -> Model {
    let things = (21..=50).map(|price| {
        format!(
            "asset thing{price}; rate make{price}: 2 wood + nail -> thing{price};
             rate sell{price}: thing{price} -> {price} gold;"
        )
    });
    model(&format!(
        "asset wood, nail; account player: 100 gold; rate buy: {wood} gold -> wood;
         rate sell: wood -> 1 gold; {} {more}",
        things.collect::<String>()
    ))
}

#[test]
fn one_cheap_offer_is_one_loop_that_names_the_other_payers() {
    let nails = "rate nails: 1 gold -> nail; rate forge: wood -> 100 nail";
    let model = workshop(2, nails);
    let report = advised(&model);
    let [listed] = &report.loops[..] else { panic!("{} loops", report.loops.len()) };
    assert_eq!(model.rate(listed.notes.cause).name, "buy");
    let payers: BTreeSet<_> = listed.with_folded().map(|it| it.notes.payer).collect();
    assert_eq!(payers.len(), 30);
    // Two wood and a hundredth of one must cost what the dearest thing sells for.
    assert_eq!(fixes(&model), ["buy -25 gold"]);
}

#[test]
fn two_faults_that_share_a_payer_are_two_loops() {
    let model = model(
        "asset gem, block, dust; account player: 100 gold + 9 gem; rate sell: gem -> 5 gold;
         rate pack: 9 gem -> block; rate unpack: block -> 10 gem;
         rate grind: gem -> 2 dust; rate fuse: 3 dust -> 2 gem",
    );
    assert_eq!(causes(&model).len(), 2);
    assert!(!causes(&model).contains(&"sell"));
}

#[test]
fn a_recipe_that_copies_is_mended_and_not_the_sale_of_its_copies() {
    let model = model(
        "asset gem, block; account player: 9 gem; rate sell: gem -> 5 gold;
         rate pack: 9 gem -> block; rate unpack: block -> 12 gem",
    );
    let mut found = fixes(&model);
    found.retain(|fix| fix.ends_with("gem"));
    found.sort();
    assert_eq!(found, ["pack -12 gem", "unpack 9 gem"]);
}

#[test]
fn each_price_of_a_loop_is_a_fix() {
    assert_eq!(fixes(&model(STAMPS)), ["sell 7 gold", "buy -11 gold", "redeem 10 gold"]);
}

#[test]
fn a_fix_allows_for_a_better_use_of_the_same_goods() {
    let model = model(
        "asset board, sign; account player: 35 gold; rate print: 35 gold -> 2 board;
         rate sell: board -> 61 gold; rate paint: board + 5 gold -> sign; rate hang: sign -> 80 gold",
    );
    assert_eq!(fixes(&model), ["print -150 gold"]);
}

#[test]
fn a_dearer_offer_needs_the_other_cheap_ones_with_it() {
    let model = model(
        "asset ink; account player: 100 gold; rate sell: ink -> 15 gold;
         rate here: 10 gold -> ink; rate there: 12 gold -> ink; rate dear: 20 gold -> ink",
    );
    assert_eq!(fixes(&model), ["sell 10 gold", "here -15 gold with there -15 gold"]);
}

#[test]
fn a_transfer_is_never_at_fault() {
    let model = model(
        "asset gem; account player: 10 gold; account friend; rate buy: 10 gold -> gem;
         rate give: gem -> friend.gem; rate fence: friend.gem -> 12 gold",
    );
    assert_eq!(causes(&model), ["fence"]);
    assert!(fixes(&model).iter().all(|fix| !fix.starts_with("give")));
}

/// Far too many rates for the exact simplex alone, with a route that is off by one part in 10^18.
fn with_a_hair(sale: u64) -> Model {
    let filler = (0..900).map(|at| {
        let (next, price) = (at + 1, 100 + at % 7);
        format!(
            "asset good{at}; rate buy{at}: {price} gold -> good{at}; rate sell{at}: good{at} -> 90 gold;
             rate mix{at}: 3 good{at} -> good{} + good{};",
            next % 900,
            (7 * next) % 900
        )
    });
    model(&format!(
        "account player: 3000000000000000000 gold; asset ore, bar, slag; {}
         rate dig: 1000000000000000000 gold -> ore; rate smelt: 3 ore -> 2 bar + slag;
         rate bars: bar -> 1000000000000000000 gold; rate dump: slag -> {sale} gold",
        filler.collect::<String>()
    ))
}

#[test]
fn a_hair_decides_a_large_model() {
    let even = 10u64.pow(18);
    for sale in [even - 1, even] {
        let model = with_a_hair(sale);
        let report = advised(&model);
        assert_eq!((report.verdict(), report.is_complete()), (Verdict::Bounded, true));
    }
    let model = with_a_hair(even + 1);
    let report = advised(&model);
    assert_eq!(report.loops.len(), 1);
    assert_eq!((report.verdict(), &report.loops[0].found.gain), (Verdict::Unbounded, &1.into()));
    let fix = &report.loops[0].notes.fixes[0];
    assert_eq!(&fix.from - &fix.to, 1.into());
}
