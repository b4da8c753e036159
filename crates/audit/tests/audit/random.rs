//! No verdict on a random model is wrong, by the word of a machine that shares no code with ours.

use multiagent_audit::{Question, TargetAudit, audit_target};
use multiagent_claims::Evidence;
use multiagent_evidence::{Document, Played, Proof, Review, Stage, Verdict};
use multiagent_kernel::{Budget, Integer, Step, Unwatched};
use multiagent_model::Model;
use multiagent_testkit::{Reference, Shape, State, firing_of, random_document, to_econ};

/// `MODELS=20000 cargo test --release` tries more.
fn models(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("MODELS").map_or(usual, |count| count.parse().unwrap())
}

#[derive(Debug, Default)]
struct Tally {
    unbounded: u64,
    incomplete: u64,
    bounded: u64,
    inexact: u64,
    fair: u64,
    unknown: u64,
}

/// Fires a plan one firing at a time.
fn unroll<'a>(model: &'a Model, machine: &Reference<'a>, state: &mut State<'a>, plan: &[Step]) {
    for step in plan {
        match step {
            Step::Exchange(exchange) => {
                for _ in 0..u64::try_from(&exchange.units).unwrap() {
                    *state = machine.fire(state, &firing_of(model, exchange)).expect("it can fire");
                }
            }
            Step::Repeat { times, steps } => {
                (0..u64::try_from(times).unwrap())
                    .for_each(|_| unroll(model, machine, state, steps));
            }
        }
    }
}

fn is_short(plan: &[Step]) -> bool {
    Step::firings(plan) < 500u32.into()
}

fn check(
    model: &Model,
    TargetAudit { findings, stop, notes, .. }: &TargetAudit,
    tally: &mut Tally,
) {
    let document: &Document = model.document();
    let (machine, currency) = (Reference::new(document), document.currency.as_deref().unwrap());
    let held = |state: &State| state.balance((&document.player, currency));

    assert_eq!(notes.len(), findings.loops().len());
    for found in
        findings.loops().iter().filter(|it| is_short(&it.setup.steps) && is_short(&it.pass.steps))
    {
        let mut state = machine.opening();
        unroll(model, &machine, &mut state, &found.setup.steps);
        for _ in 0..if found.certificate.is_some() { 12 } else { 1 } {
            let before = held(&state);
            unroll(model, &machine, &mut state, &found.pass.steps);
            assert_eq!(held(&state) - before, found.pass.gain);
        }
    }
    let is_brief =
        |stage: &Stage<Played>| is_short(&stage.setup.steps) && is_short(&stage.pass.steps);
    if let Some(stockpile) = findings.stockpile().filter(|it| it.stages.iter().all(is_brief)) {
        let closing = |passes: u8| {
            let mut state = machine.opening();
            for Stage { setup, pass } in &stockpile.stages {
                unroll(model, &machine, &mut state, &setup.steps);
                (0..passes).for_each(|_| unroll(model, &machine, &mut state, &pass.steps));
            }
            held(&state)
        };
        assert_eq!(closing(13) - closing(1), &stockpile.gain * 12u8);
    }
    let best = findings.best();
    if is_short(&best.steps) {
        let mut state = machine.opening();
        unroll(model, &machine, &mut state, &best.steps);
        assert_eq!(held(&state) - held(&machine.opening()), best.gain);
    }
    match findings.verdict() {
        Verdict::Unbounded => {
            let is_certified = findings.loops().iter().any(|found| found.certificate.is_some());
            assert!(is_certified != findings.stockpile().is_some());
            tally.unbounded += 1;
            tally.incomplete += u64::from(!findings.is_complete());
        }
        Verdict::Bounded => {
            // An outline is used only where the states are many, so the first few would tell little.
            let is_outlined =
                matches!(findings.proof(), Some(Proof::Outline { .. } | Proof::Joint(..)));
            let reach = machine.reach(currency, if is_outlined { 5_000 } else { 400 }, &[]);
            let bound = findings.bound().unwrap();
            assert!(reach.highest <= *bound && stop.is_none());
            if reach.complete {
                assert_eq!((&best.gain, bound), (&reach.highest, &reach.highest));
            }
            tally.bounded += 1;
            tally.inexact += u64::from(best.gain != *bound);
        }
        Verdict::Fair => {
            assert!(findings.income().unwrap().values().all(|worth| *worth > Integer::ZERO));
            let mut plain = document.clone();
            plain.rates.retain(|rate| !rate.intended);
            let plain = Model::new(plain).unwrap();
            assert_eq!(run(&plain).findings.verdict(), Verdict::Bounded);
            tally.fair += 1;
        }
        Verdict::Unknown => {
            assert!(stop.is_some() && !machine.reach(currency, 400, &[]).complete);
            tally.unknown += 1;
        }
    }
}

fn budget() -> Budget<'static> {
    Budget { states: 30_000, ..Budget::new(&Unwatched) }
}

fn run(model: &Model) -> TargetAudit<'_> {
    let request =
        Question { target: model.currency().unwrap(), review: Review::Reviewed, max_gain: None };
    audit_target(model, &request, &budget()).unwrap()
}

fn audit_all(shape: &Shape, seeds: std::ops::Range<u64>) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds.clone() {
        let document = random_document(seed, shape);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let model = Model::new(document.clone()).unwrap();
            let audit = run(&model);
            check(&model, &audit, &mut tally);
            let file = Evidence::of_audit(&audit.findings).to_json();
            Evidence::from_json(&file).unwrap().verify(&budget()).unwrap();
        }));
        assert!(outcome.is_ok(), "seed {seed}:\n{}", to_econ(&document));
    }
    println!("{tally:?}");
    assert!(tally.unknown <= seeds.end.div_ceil(2_000), "{tally:?}");
    tally
}

#[test]
fn small_models_get_true_verdicts_and_few_are_unknown() {
    let seeds = models(1_000);
    let tally = audit_all(&Shape::small(), seeds.clone());
    assert!(tally.unbounded.min(tally.bounded) * 10 >= seeds.end, "{tally:?}");
}

#[test]
fn shops_get_true_verdicts_and_few_are_unknown() {
    let seeds = models(300);
    let tally = audit_all(&Shape::shop(), seeds.clone());
    assert!(tally.unbounded.min(tally.bounded) * 10 >= seeds.end, "{tally:?}");
}

#[test]
fn models_with_roles_invariants_and_huge_amounts_get_true_verdicts() {
    let tally = audit_all(&Shape::wild(), models(400));
    assert!(tally.unbounded > 0 && tally.bounded > 0 && tally.fair > 0, "{tally:?}");
}
