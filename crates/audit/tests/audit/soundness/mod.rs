//! Whatever witness the verifier accepts is true, by brute force on the reference machine.
//!
//! The witnesses are the audit's own with random changes, on models with random changes, and
//! wholly random ones.

mod inquiry;
mod lean;
mod outlines;
mod stockpiles;
mod witnesses;

use std::collections::BTreeSet;

use multiagent_evidence::{Flaw, Lasso, Loop, Proof, Proved, Rejection, Review};
use multiagent_kernel::{RateId, Step};
use multiagent_model::Model;
use multiagent_testkit::{Firing, Reference, exchange_of, to_econ};

use crate::soundness::witnesses::{Dice, GOLD, Walk, budget, models, seeds};

/// Checks a proof. A wrong count is made right where the states are few, so that exhaustion is
/// tried on more than its count.
fn check(model: &Model, without: &BTreeSet<RateId>, proof: &mut Proof) -> Option<Proved> {
    for count in 1..=25 {
        match (proof.check(model, model.currency().unwrap(), without, &budget()), &mut *proof) {
            (Err(Rejection::Flawed(Flaw::StateCount)), Proof::Exhaustion { states, .. }) => {
                *states = count;
            }
            (checked, _) => return checked.ok(),
        }
    }
    None
}

#[test]
fn every_proof_that_is_accepted_is_true() {
    let (mut tried, mut priced, mut counted, mut pruned, mut with_loops) = (0, 0, 0, 0, 0);
    for (rng, model) in models() {
        let (machine, mut dice) = (Reference::new(model.document()), Dice { rng, model: &model });
        for (without, mut kept) in seeds(&model) {
            let names: Vec<_> = without.iter().map(|&it| model.rate(it).name.as_str()).collect();
            let highest = machine.reach("gold", 80, &names).highest;
            let walks: Vec<_> =
                (0..4).map(|_| Walk::new(&machine, &names, &mut dice.rng)).collect();
            let loops = |walk: &Walk| walk.stretches().any(|it| walk.is_loop(&model, &machine, it));
            let has_loop = walks.iter().any(loops);
            for _ in 0..25 {
                let mut proof = kept.clone();
                (0..dice.rng.u8(1..=3)).for_each(|_| dice.change(&mut proof));
                tried += 1;
                let Some(proved) = check(&model, &without, &mut proof) else { continue };
                let true_bound = proved.bound.as_ref().is_none_or(|bound| highest <= *bound);
                let rules_out_loops = proved.no_loop || proved.bound.is_none();
                assert!(
                    true_bound && !(rules_out_loops && has_loop),
                    "{proved:?}\nfrom {proof:?}\nwithout {names:?}\n{}",
                    to_econ(model.document())
                );
                with_loops += u64::from(has_loop);
                *match &proof {
                    Proof::Prices(_) | Proof::Joint(..) | Proof::Barrier(_) => &mut priced,
                    Proof::Exhaustion { pruning: None, .. } | Proof::Outline { .. } => &mut counted,
                    Proof::Exhaustion { .. } => &mut pruned,
                } += 1;
                // What is accepted is changed further, and so drifts far from the audit's own.
                kept = proof;
            }
        }
    }
    let accepted = priced + counted + pruned;
    let tally = format!("{priced} + {counted} + {pruned} of {tried}, {with_loops} with loops");
    println!("{tally}");
    assert!(accepted * 10 > tried && accepted * 10 < tried * 7, "{tally}");
    assert!(priced.min(counted).min(pruned) * 100 > tried && with_loops > 50, "{tally}");
}

#[test]
fn a_lasso_is_accepted_exactly_if_it_is_a_loop_and_a_certified_one_repeats() {
    let (mut certified, mut withheld, mut rejected) = (0, 0, 0);
    for (mut rng, model) in models() {
        let (machine, target) = (Reference::new(model.document()), model.currency().unwrap());
        let walk = Walk::new(&machine, &[], &mut rng);
        let plan = |firings: &[Firing]| -> Vec<_> {
            firings.iter().map(|it| Step::Exchange(exchange_of(&model, it, 1u8))).collect()
        };
        let check = |lasso| Loop::check(&model, Review::Reviewed, target, lasso, &budget());
        for (from, to) in walk.stretches() {
            let (setup, pass) = (plan(&walk.firings[..from]), plan(&walk.firings[from..to]));
            let case =
                || format!("{:?} from {from}\n{}", &walk.firings[..to], to_econ(model.document()));
            let found = check(Lasso { setup: setup.clone(), steps: pass.clone(), strategy: None });
            assert_eq!(found.is_ok(), walk.is_loop(&model, &machine, (from, to)), "{}", case());
            let Ok(found) = found else {
                rejected += 1;
                continue;
            };
            let times = rng.u8(2..30);
            let mut firings = (0..times).flat_map(|_| &walk.firings[from..to]);
            let end =
                firings.try_fold(walk.states[from].clone(), |state, it| machine.fire(&state, it));
            let steps = vec![Step::Repeat { times: times.into(), steps: pass.clone() }];
            let gain = end.as_ref().map(|end| end.balance(GOLD) - walk.states[from].balance(GOLD));
            assert_eq!(
                check(Lasso { setup, steps, strategy: None }).ok().map(|it| it.pass.gain),
                gain,
                "{}",
                case()
            );
            assert!(found.certificate.is_none() || end.is_some(), "{}", case());
            *if found.certificate.is_some() { &mut certified } else { &mut withheld } += 1;
        }
    }
    println!("{certified} certified, {withheld} withheld, {rejected} rejected");
    assert!(certified.min(withheld).min(rejected) > 100, "{certified} {withheld} {rejected}");
}
