use std::collections::BTreeSet;

use fastrand::Rng;
use multiagent::{
    Amount, Coverage, ExploreOptions, File, Limits, Model, ReadOptions, Step, explore, verify,
};
use multiagent_evidence::Document;
use multiagent_testkit::{Reference, Shape, State, random_document, to_econ};
use serde_json::json;

const DEPTH: usize = 5;
/// 4 states in a line, of which the last is a deadlock.
const VOUCHERS: &str = "currency eur decimals 2\nasset voucher, \"p-1\"\naccount player: 3 voucher\n\
                        account shop: 9 eur\nrate redeem: voucher + 2.50 shop.eur -> 2.50 eur";

type Compare = fn(&i64, &i64) -> bool;
type Test<'a> = Box<dyn Fn(&State<'a>) -> bool + 'a>;

fn read(text: &str) -> Model {
    Model::read([File::new("a.econ", text)], &ReadOptions::new()).unwrap()
}

/// A random condition, as text and as a test of the naive machine's states.
fn condition<'a>(rng: &mut Rng, document: &'a Document, depth: u32) -> (String, Test<'a>) {
    if depth > 0 && rng.bool() {
        let [(a, left), (b, right)] = [(); 2].map(|()| condition(rng, document, depth - 1));
        return match rng.u8(0..3) {
            0 => (format!("({a} and {b})"), Box::new(move |it| left(it) && right(it))),
            _ => (format!("({a} or {b})"), Box::new(move |it| left(it) || right(it))),
        };
    }
    let terms: Vec<_> = (0..rng.u8(1..4))
        .map(|_| (rng.i64(1..3), &*rng.choice(&document.assets).unwrap().name))
        .collect();
    let sum: Vec<_> = terms.iter().map(|(times, asset)| format!("{times} {asset}")).collect();
    let total = move |state: &State<'a>| -> i64 {
        let held = |asset| i64::try_from(state.balance(("player", asset))).unwrap();
        terms.iter().map(|&(times, asset)| times * held(asset)).sum()
    };
    let value = (total(&Reference::new(document).opening()) + rng.i64(-3..6)).max(0);
    let tests: [(&str, Compare); 6] = [
        (">=", i64::ge),
        ("<=", i64::le),
        ("==", i64::eq),
        (">", i64::gt),
        ("<", i64::lt),
        ("!=", i64::ne),
    ];
    let (op, test) = rng.choice(tests).unwrap();
    (format!("{} {op} {value}", sum.join(" + ")), Box::new(move |it| test(&total(it), &value)))
}

/// The states that are first reached at each turn, up to one turn past the depth.
fn layers<'a>(reference: &Reference<'a>, has_clock: bool) -> Vec<Vec<State<'a>>> {
    let mut seen = BTreeSet::from([reference.opening()]);
    let mut layers = vec![vec![reference.opening()]];
    for turn in 0..=DEPTH {
        let next = layers[turn].iter().flat_map(|state| reference.successors(state));
        let next = next.map(|(_, it)| State { turn: if has_clock { it.turn } else { 0 }, ..it });
        layers.push(next.filter(|state| seen.insert(state.clone())).collect());
    }
    layers
}

#[test]
fn explorations_agree_with_the_naive_machine_and_their_evidence_holds() {
    let (mut kept, mut broken_later) = (0, 0);
    for seed in 0..400 {
        let (document, mut rng) = (random_document(seed, &Shape::small()), Rng::with_seed(seed));
        let (model, reference) = (read(&to_econ(&document)), Reference::new(&document));
        let (text, holds) = condition(&mut rng, &document, 2);
        let mut layers = layers(&reference, document.turns.is_some());
        let is_complete = layers.pop().unwrap().is_empty();
        let options = ExploreOptions::new().depth(DEPTH as u64);
        let report = explore(&model, &options.clone().always(&text)).unwrap();
        let length = |steps| Step::firings(steps).to_i128().unwrap() as usize;
        let shortest = layers.iter().position(|layer| !layer.iter().all(&holds));
        assert_eq!(report.counterexample().map(|it| length(it.steps())), shortest, "{seed} {text}");
        assert!(verify(report.evidence(), &Limits::new()).unwrap().is_valid(), "{seed}");
        let again = explore(&model, &options.always(report.always().unwrap())).unwrap();
        assert_eq!(again.evidence(), report.evidence());
        if let Some(steps) = shortest {
            broken_later += usize::from(steps > 0);
            continue;
        }
        kept += 1;
        let states = || layers.iter().flatten();
        let edges: usize = states().map(|state| reference.enabled(state).len()).sum();
        assert_eq!((report.states(), report.edges()), (states().count() as u64, edges as u64));
        assert_eq!(report.coverage() == Coverage::Complete, is_complete);
        let stuck =
            layers.iter().position(|it| it.iter().any(|it| reference.enabled(it).is_empty()));
        assert_eq!(report.to_deadlock().map(|it| length(it.steps())), stuck);
        assert_eq!(report.has_deadlock(), stuck.map(|_| true).or(is_complete.then_some(false)));
        for good in report.highest() {
            let most = states().map(|it| it.balance((good.account(), good.asset()))).max().unwrap();
            assert_eq!(*good.amount(), Amount::from(i64::try_from(most).unwrap()));
        }
    }
    assert!(kept > 50 && broken_later > 30, "{kept} {broken_later}");
}

#[test]
fn conditions_are_in_major_units_and_and_binds_before_or() {
    for (condition, steps) in [
        ("eur <= 7.50", None),
        ("eur < 7.5", Some(3)),
        ("eur + shop.eur == 9", None),
        ("2 * eur + 5 voucher == 15", None),
        ("eur + voucher <= 4.49", Some(1)),
        ("\"p-1\" == 0 or eur > 99 and eur > 99", None),
        ("(\"p-1\" == 0 or eur > 99) and eur > 99", Some(0)),
        ("voucher <= 3\nand voucher != 1", Some(2)),
    ] {
        let report = explore(&read(VOUCHERS), &ExploreOptions::new().always(condition)).unwrap();
        assert_eq!(report.counterexample().map(|it| it.steps().len()), steps, "{condition}");
        assert_eq!(report.holds(), Some(steps.is_none()));
    }
}

#[test]
fn a_bad_condition_is_refused_at_its_word() {
    let deep = format!("{}eur > 0{}", "(".repeat(17), ")".repeat(17));
    let tangled = ["(eur > 1 and eur > 2)"; 40].join(" or ");
    for (condition, code, column) in [
        ("", "syntax", Some(1)),
        ("eur", "syntax", Some(4)),
        ("eur = 1", "syntax", Some(5)),
        ("eur > 1 eur", "syntax", Some(9)),
        ("(eur > 1", "syntax", Some(9)),
        ("eur > voucher", "syntax", Some(7)),
        ("p-1 > 0", "not-supported", Some(2)),
        ("eur > 0 or vocher > 1", "unknown-name", Some(12)),
        ("shop.voucher > 1", "unknown-name", Some(6)),
        ("eur > 0.001", "too-many-decimals", Some(7)),
        (&deep, "too-large", Some(17)),
        (&tangled, "too-large", None),
    ] {
        let error = explore(&read(VOUCHERS), &ExploreOptions::new().always(condition)).unwrap_err();
        assert_eq!((error.code(), error.column()), (code, column), "{condition}");
    }
}

#[test]
fn the_deepest_condition_can_be_verified() {
    let nest = |inner, _| format!("eur > 99 or eur >= 0 and ({inner})");
    let condition = (0..16).fold("eur > 99 or eur >= 0 and eur < 5".to_owned(), nest);
    let report = explore(&read(VOUCHERS), &ExploreOptions::new().always(condition)).unwrap();
    assert!(verify(report.evidence(), &Limits::new()).unwrap().is_valid());
}

#[test]
fn a_false_claim_fails_on_its_merits_and_not_only_on_its_digest() {
    let census = json!({"states": 4, "edges": 3, "deadlock": true});
    for (condition, path, forged, reason) in [
        ("eur < 5", "/always/compare/value", json!("501"), "do not fit"),
        ("eur < 5", "/depth", json!(1), "do not fit"),
        ("eur < 5", "/outcome", json!({"complete": census}), "do not fit"),
        ("eur < 8", "/always/compare/value", json!("750"), "breaks the condition"),
        ("eur < 8", "/outcome", json!("broken"), "do not fit"),
        ("eur < 8", "/outcome", json!({"depth": census}), "do not fit"),
        ("eur < 8", "/outcome/complete/states", json!(3), "count of states"),
        ("eur < 8", "/outcome/complete/edges", json!(4), "count of edges"),
        ("eur < 8", "/outcome/complete/deadlock", json!(false), "deadlock"),
    ] {
        let report = explore(&read(VOUCHERS), &ExploreOptions::new().always(condition)).unwrap();
        let mut evidence: serde_json::Value = serde_json::from_str(&report.evidence()).unwrap();
        *evidence["claim"]["explore"].pointer_mut(path).unwrap() = forged;
        let verified = verify(evidence.to_string(), &Limits::new()).unwrap();
        assert!(verified.reason().unwrap().contains(reason), "{path}: {verified:?}");
    }
}

#[test]
fn stored_evidence_stays_valid() {
    for (stored, coverage) in [
        (include_str!("../samples/broken.json"), Coverage::Broken),
        (include_str!("../samples/held.json"), Coverage::Complete),
    ] {
        let verified = verify(stored, &Limits::new()).unwrap();
        assert_eq!(serde_json::json!(verified)["claim"]["extent"], serde_json::json!(coverage));
    }
}
