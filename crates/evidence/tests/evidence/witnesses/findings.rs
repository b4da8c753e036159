//! Which of several witnesses the findings keep, and when a search or an exploration is believed.

use multiagent_claims::{ExploreFindings, Extent, Question};
use multiagent_evidence::Census;

use super::*;

fn with_proofs<const N: usize>(model: &Model, proofs: [Proof; N]) -> Findings<'_> {
    let mut findings = findings(model);
    proofs.into_iter().for_each(|proof| findings.add_proof(proof, &budget()).unwrap());
    findings
}

#[test]
fn the_highest_gain_and_the_lowest_bound_are_kept() {
    let model = model(STOCK);
    let proofs = [7, 5, 6].map(|ore| prices(&model, &[("gold", 1), ("ore", ore)]));
    let mut findings = with_proofs(&model, proofs);
    for steps in ["sell", "sell sell", "sell"] {
        findings.add_plan(plan(&model, steps), &budget()).unwrap();
    }
    assert_eq!((&findings.best().gain, findings.bound()), (&10.into(), Some(&15.into())));
    assert!(findings.is_complete() && findings.rest().is_none());
}

#[test]
fn findings_are_complete_only_with_a_proof_that_rules_out_loops() {
    let model = model(STOCK);
    let sum = |ore| weighted(&model, &[("gold", 1), ("ore", ore)]);
    assert!(!with_proofs(&model, [sum(5), sum(6)]).is_complete());
    let both = with_proofs(&model, [sum(5), prices(&model, &[("gold", 1), ("ore", 6)])]);
    assert_eq!((both.is_complete(), both.bound()), (true, Some(&15.into())));
}

#[test]
fn a_loop_that_the_clock_ends_stands_beside_a_bound() {
    let model = model(&format!("turns 4; {TRADE}"));
    let mut findings = with_proofs(&model, [counted(5)]);
    findings.add_loop(lasso(&model, "buy sell"), &budget()).unwrap();
    assert_eq!((findings.verdict(), findings.loops().len()), (Verdict::Bounded, 1));
}

#[test]
fn a_bound_is_certain_even_where_its_prices_hold_only_on_average() {
    let model = model(&format!("{TOSS} when gold <= 9"));
    let mut proof = priced(&model, &[("gold", 1)]);
    assert!(with_proofs(&model, [Proof::Prices(proof.clone())]).is_on_average());
    let range = Range { floor: 0.into(), ceiling: Some(10.into()) };
    proof.ceilings.ranges.insert(slot(&model, "gold"), range);
    let findings = with_proofs(&model, [Proof::Prices(proof)]);
    assert_eq!((findings.bound(), findings.is_on_average()), (Some(&5.into()), false));
}

#[test]
fn a_plan_does_not_end_with_a_draw_pending() {
    let model = model(TOSS);
    let added = findings(&model).add_plan(plan(&model, "toss"), &budget());
    assert_flaw(added, Flaw::Refused(Refusal::DrawPending));
}

#[test]
fn a_search_is_for_an_asset_and_its_best_is_no_loss() {
    let model = model(&format!("turns 9; {TRADE}"));
    let search = |target, steps| {
        let objective =
            Objective { target: slot(&model, target), depth: 2, min_gain: None, restore: false };
        let steps = plan(&model, steps);
        SearchFindings::new(&model, Review::Reviewed, objective, Ending::Stopped, steps, &budget())
    };
    assert_flaw(search("turns", ""), Flaw::Target);
    assert_flaw(search("gold", "buy"), Flaw::Objective);
}

#[test]
fn an_exhausted_search_is_counted_again_and_beaten_only_by_a_state_that_is_restored() {
    let holds = |rules: &str, steps, states| {
        let model = model(&format!("turns 9; {rules}"));
        let objective =
            Objective { target: slot(&model, "gold"), depth: 2, min_gain: None, restore: true };
        let (ending, steps) = (Ending::Exhausted(states), plan(&model, steps));
        let found =
            SearchFindings::new(&model, Review::Reviewed, objective, ending, steps, &budget());
        Evidence::of_search(&found.unwrap()).verify(&budget()).is_ok()
    };
    assert!(holds(TRADE, "buy sell", 3) && holds(STOCK, "", 3));
    assert!(!holds(TRADE, "buy sell", 4) && !holds(TRADE, "", 3));
}

#[test]
fn an_exploration_that_breaks_nothing_has_no_steps() {
    let model = model(STOCK);
    let census = Census { states: 2, edges: 2, deadlock: false };
    for extent in [Extent::Depth(census), Extent::Complete(census), Extent::Stopped] {
        let (question, steps) = (Question { always: None, depth: Some(1) }, plan(&model, "sell"));
        let found =
            ExploreFindings::new(&model, Review::Reviewed, question, extent, &steps, &budget());
        assert_flaw(found, Flaw::Objective);
    }
}
