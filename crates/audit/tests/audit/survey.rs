//! The one proof for many slots agrees with an audit of each.

use multiagent_audit::{Question, Sorting, audit_target, sort_slots};
use multiagent_evidence::{Clearance, Flaw, Price, Rejection, Review, Verdict};
use multiagent_kernel::{Budget, Unwatched};
use multiagent_model::Model;
use multiagent_testkit::{Shape, random_document, to_econ};

#[test]
fn no_cleared_slot_has_a_loop_and_every_other_is_a_suspect() {
    let budget = Budget { states: 500, ..Budget::new(&Unwatched) };
    let (mut cleared, mut growing, mut forged) = (0, 0, 0);
    for seed in 0..90 {
        let shape = [Shape::small, Shape::shop, Shape::wild][seed as usize % 3]();
        let model = Model::new(random_document(seed, &shape)).unwrap();
        let Sorting { proof, suspects } = sort_slots(&model, &budget).unwrap();
        let clearance = Clearance::check(&model, proof.clone(), &budget).unwrap();
        let net = model.net().unwrap();
        for target in net.slot_ids().filter(|&slot| Some(slot) != net.clock) {
            let request = Question { target, review: Review::Reviewed, max_gain: None };
            let verdict = audit_target(&model, &request, &budget).unwrap().findings.verdict();
            let why = || format!("{}\n{}", model.slot_name(target), to_econ(model.document()));
            if clearance.slots().contains(&target) {
                assert_ne!(verdict, Verdict::Unbounded, "{}", why());
                cleared += 1;
            } else {
                assert!(suspects.contains(&target), "{}", why());
            }
            if verdict == Verdict::Unbounded {
                let mut proof = proof.clone();
                proof.prices.insert(target, Price { each: 1.into(), ..Price::default() });
                let checked = Clearance::check(&model, proof, &budget);
                forged +=
                    usize::from(!matches!(checked, Err(Rejection::Flawed(Flaw::AddsValue(_)))));
                growing += 1;
            }
        }
    }
    assert!(cleared > 100 && growing > 50 && forged == 0, "{cleared}, {growing}, {forged}");
}
