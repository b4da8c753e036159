//! An inquiry with no question left open leaves no loop for a richer player, whoever made its proofs.

use std::collections::BTreeSet;

use multiagent_audit::{Brief, Question, TargetAudit, audit_target, inquire};
use multiagent_claims::Evidence;
use multiagent_evidence::{Digits, Document, Inquiry, Premises, Review, document::Holding};
use multiagent_kernel::{Budget, Unwatched};
use multiagent_model::Model;
use multiagent_testkit::{Shape, random_document, to_econ};

fn budget() -> Budget<'static> {
    Budget { states: 3_000, ..Budget::new(&Unwatched) }
}

fn audited(model: &Model) -> TargetAudit<'_> {
    let target = model.currency().unwrap();
    audit_target(model, &Question { target, review: Review::Reviewed, max_gain: None }, &budget())
        .unwrap()
}

fn premises(model: &Model) -> Premises {
    let currencies = BTreeSet::from([model.names().asset("gold").unwrap()]);
    Premises { currencies, ..Premises::default() }
}

/// Whether the plain audit certifies a loop once the player has more gold.
fn loops_when_richer(document: &Document) -> bool {
    [7u32, 100_000].into_iter().any(|more| {
        let mut richer = document.clone();
        let player = richer.accounts.iter_mut().find(|it| it.name == "player").unwrap();
        match player.holds.iter_mut().find(|held| held.asset == "gold") {
            Some(held) => held.amount.0 += more,
            None => {
                player.holds.push(Holding { asset: "gold".into(), amount: Digits(more.into()) })
            }
        }
        // A cap may not have room for it.
        Model::new(richer).is_ok_and(|model| {
            audited(&model).findings.loops().iter().any(|found| found.certificate.is_some())
        })
    })
}

/// Whether the proofs for one model also leave nothing open in another.
fn carries_over(proofs: &Inquiry, model: &Model) -> bool {
    let mut inquiry = Inquiry::new(model, Review::Reviewed, premises(model), &[]).unwrap();
    for answer in proofs.answers() {
        let setting = inquiry.setting(model, answer.query).unwrap();
        inquiry.add_answer(&setting, answer.clone(), &budget()).ok();
    }
    inquiry.open().is_empty()
}

#[derive(Debug, Default)]
struct Tally {
    clear: u64,
    further_loops: u64,
    unsettled: u64,
    carried_over: u64,
    refused: u64,
}

fn inquire_into(document: &Document, rng: &mut fastrand::Rng, tally: &mut Tally) {
    let model = Model::new(document.clone()).unwrap();
    let audit = audited(&model);
    if !audit.findings.loops().is_empty() {
        return;
    }
    let brief = Brief {
        premises: premises(&model),
        review: Review::Reviewed,
        audits: &[&audit],
        clearance: None,
        accepts: &|_, _, _| false,
        is_thorough: false,
    };
    let inquiry = inquire(&model, brief, &budget()).unwrap().inquiry;
    let file = Evidence::of_inquiry(&audit.findings, Some(&inquiry)).to_json();
    Evidence::from_json(&file).unwrap().verify(&budget()).unwrap();
    if !inquiry.loops().is_empty() {
        tally.further_loops += 1;
        return;
    }
    if !inquiry.open().is_empty() {
        tally.unsettled += 1;
        return;
    }
    tally.clear += 1;
    assert!(!loops_when_richer(document), "{}", to_econ(document));

    for _ in 0..3 {
        let mut changed = document.clone();
        let outputs = changed.rates.iter_mut().flat_map(|rate| &mut rate.produce);
        let Some(output) = rng.choice(Vec::from_iter(outputs)) else { return };
        output.amount.0 += rng.u32(1..30);
        let Ok(other) = Model::new(changed.clone()) else { continue };
        if carries_over(&inquiry, &other) {
            tally.carried_over += 1;
            assert!(!loops_when_richer(&changed), "{}", to_econ(&changed));
        } else {
            tally.refused += 1;
        }
    }
}

#[test]
fn a_complete_inquiry_leaves_no_loop_for_a_richer_player() {
    let count = std::env::var("MODELS").map_or(200, |count| count.parse().unwrap());
    for shape in [Shape::small(), Shape::shop(), Shape::wild()] {
        let mut tally = Tally::default();
        for seed in 0..count {
            let document = random_document(seed, &shape);
            inquire_into(&document, &mut fastrand::Rng::with_seed(seed), &mut tally);
        }
        println!("{tally:?}");
        let least = tally.clear.min(tally.further_loops).min(tally.carried_over).min(tally.refused);
        assert!(least > 0 && tally.unsettled * 20 <= count, "{tally:?}");
    }
}
