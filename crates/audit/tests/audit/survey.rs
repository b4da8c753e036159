//! The one proof for many slots agrees with an audit of each.

use multiagent_audit::{Question, Request, Targets, audit, audit_target};
use multiagent_evidence::{Clearance, Flaw, Price, Rejection, Review, Verdict};
use multiagent_kernel::{Budget, Unwatched};
use multiagent_model::Model;
use multiagent_testkit::{Shape, random_document, to_econ};

#[test]
fn no_cleared_slot_has_a_loop_and_no_grown_one_a_bound() {
    let budget = Budget { states: 500, ..Budget::new(&Unwatched) };
    let (mut cleared, mut grown, mut growing) = (0, 0, 0);
    for seed in 0..60 {
        let shape = [Shape::small, Shape::shop][seed as usize % 2]();
        let model = Model::new(random_document(seed, &shape)).unwrap();
        let (premises, baseline) = Default::default();
        let request =
            Request { targets: Targets::All, premises, review: Review::Reviewed, baseline };
        let report = audit(&model, request, &budget).unwrap();
        let clearance = report.clearance.as_ref().unwrap();
        for target in model.rules().declared_slots() {
            // One that has had an audit of its own rests on neither proof.
            let is_audited = report.targets.iter().any(|it| it.findings.subject().2 == target);
            if is_audited && !report.growth.slots().contains(&target) {
                continue;
            }
            let question = Question { target, review: Review::Reviewed, max_gain: None };
            let verdict = audit_target(&model, &question, &budget).unwrap().findings.verdict();
            let why = || format!("{}\n{}", model.slot_name(target), to_econ(model.document()));
            if clearance.slots().contains(&target) {
                assert_ne!(verdict, Verdict::Unbounded, "{}", why());
                cleared += 1;
            } else {
                assert!(report.growth.slots().contains(&target), "{}", why());
                assert!(matches!(verdict, Verdict::Unbounded | Verdict::Unknown), "{}", why());
                grown += 1;
            }
            if verdict == Verdict::Unbounded {
                let mut proof = clearance.proof().clone();
                proof.prices.insert(target, Price { each: 1.into(), ..Price::default() });
                let checked = Clearance::check(&model, proof, &budget);
                assert!(matches!(checked, Err(Rejection::Flawed(Flaw::AddsValue(_)))), "{}", why());
                growing += 1;
            }
        }
    }
    assert!(cleared > 30 && grown > 5 && growing > 5, "{cleared}, {grown}, {growing}");
}
