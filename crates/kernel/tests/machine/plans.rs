//! A repeat is checked on two passes, and must mean the same as all of its passes written out.

use fastrand::Rng;
use multiagent_kernel::*;
use multiagent_testkit::firing_of;

use crate::{scene::*, sketch::*};

fn repeat(times: impl Into<Quantity>, steps: impl Into<Vec<Step>>) -> Step {
    Step::Repeat { times: times.into(), steps: steps.into() }
}

fn once(rate: usize) -> Step {
    Step::Exchange(fire(rate, 1u8))
}

fn unroll(plan: &[Step]) -> Vec<&Exchange> {
    let unrolled = plan.iter().flat_map(|step| match step {
        Step::Exchange(exchange) => vec![exchange],
        Step::Repeat { times, steps } => unroll(steps).repeat(times.try_into().unwrap()),
    });
    unrolled.collect()
}

/// A plan whose first passes mostly work, so that what fails is a later one.
fn random_plan(rng: &mut Rng, economy: &mut Economy, depth: u32) -> Vec<Step> {
    let mut plan = Vec::new();
    for _ in 0..rng.u8(1..=3) {
        if depth > 0 && rng.u8(0..3) == 0 {
            let steps = random_plan(rng, &mut economy.fork(), depth - 1);
            plan.extend((!steps.is_empty()).then(|| repeat(rng.u8(1..=4), steps)));
        } else {
            let exchange = rng.choice(economy.applicable_exchanges().collect::<Vec<_>>());
            let units = q(if rng.u8(0..5) == 0 { rng.u64(2..=3) } else { 1 });
            plan.extend(exchange.map(|exchange| Step::Exchange(Exchange { units, ..exchange })));
        }
        if plan.last().is_none_or(|step| economy.run(std::slice::from_ref(step)).is_err()) {
            break;
        }
    }
    plan
}

/// Runs a plan both ways, compares everything, and says whether it was accepted.
fn agrees_with_unrolled(economy: &Economy, plan: &[Step]) -> bool {
    let (mut folded, mut flat) = (economy.fork(), economy.fork());
    let exchanges = unroll(plan);
    let is_valid = exchanges.iter().all(|exchange| flat.apply(exchange).is_ok());
    let outcomes = folded.run(plan);
    assert_eq!(outcomes.is_ok(), is_valid, "{plan:?} on {:?}", economy.rules());
    assert_eq!(folded.snapshot(), if is_valid { &flat } else { economy }.snapshot(), "{plan:?}");
    assert_eq!(Step::firings(plan), exchanges.iter().map(|it| &it.units).sum::<Quantity>());
    let whole = Composite::of_plan(economy.rules(), plan).unwrap();
    // A composite knows nothing of the limit on digits.
    let unlimited = economy.fork().with_largest(q(10).pow(500)).run(plan);
    assert_eq!(whole.applies_to(economy), unlimited.is_ok(), "{plan:?}");
    if is_valid {
        for slot in (0..economy.rules().slots().len()).map(SlotId::new) {
            let moved = Integer::from(flat.balance(slot).clone()) - economy.balance(slot);
            let term = whole.terms().unwrap().find(|term| term.slot == slot);
            assert_eq!(term.map(|it| it.delta.clone()).unwrap_or_default(), moved, "{plan:?}");
        }
    }
    is_valid
}

#[test]
fn a_repeat_is_accepted_exactly_when_its_unrolled_form_is() {
    let (mut accepted, mut nested, mut failed_late) = (0, 0, 0);
    for_each_scene(1_500, |scene, rng| {
        let pass = random_plan(rng, &mut scene.economy.fork(), 2);
        if pass.is_empty() {
            return;
        }
        // Every count up to one past the first that fails, which is where an error would hide.
        let mut failures = 0;
        for times in 1..=7u8 {
            let plan = [repeat(times, pass.clone())];
            let is_valid = agrees_with_unrolled(&scene.economy, &plan);
            failures += u8::from(!is_valid);
            failed_late += usize::from(failures == 1 && times > 3);
            accepted += usize::from(is_valid && times > 2);
            let is_nested = pass.iter().any(|step| matches!(step, Step::Repeat { .. }));
            nested += usize::from(is_valid && times > 2 && is_nested);
            if failures == 2 {
                break;
            }
        }
    });
    assert_covered("accepted", accepted);
    assert_covered("nested and accepted", nested);
    assert_covered("failed in a late pass", failed_late);
}

#[test]
fn a_repeat_ends_where_the_reference_does() {
    let mut accepted = 0;
    for_each_scene(600, |scene, rng| {
        let pass = random_plan(rng, &mut scene.economy.fork(), 1);
        if pass.is_empty() {
            return;
        }
        let (plan, mut economy) = ([repeat(rng.u8(2..=5), pass)], scene.economy.fork());
        let expected = unroll(&plan).into_iter().try_fold(scene.state.clone(), |state, step| {
            scene.batch(&state, &firing_of(scene.model, step), (&step.units).try_into().unwrap())
        });
        assert_eq!(economy.run(&plan).is_ok(), expected.is_some(), "{plan:?}");
        scene.assert_at(&economy, expected.as_ref().unwrap_or(&scene.state));
        accepted += usize::from(expected.is_some());
    });
    assert_covered("accepted", accepted);
}

/// With one slot, every step contends for the same balance: it swings within a pass, past guards,
/// a cap, the clock and the limit on size.
#[test]
fn a_repeat_on_one_crowded_slot_equals_its_unrolled_form() {
    let mut rng = Rng::with_seed(1);
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..20_000 {
        let rates = (0..3).map(|_| {
            let mut rate = swap(&[(GOLD, rng.u64(0..=4))], &[(GOLD, rng.u64(0..=4))]);
            rate.roles[0].keep = basket(&[(GOLD, rng.u64(0..=3) / 2)]);
            match rng.u8(0..10) {
                0 | 1 => when(rate, GOLD, Comparison::AtLeast, rng.u64(0..=20)),
                2 | 3 => when(rate, GOLD, Comparison::AtMost, rng.u64(10..=40)),
                4 => when(rate, GOLD, Comparison::Exactly, rng.u64(14..=18)),
                _ => rate,
            }
        });
        let rates = rates.collect();
        let mut model = blueprint(&[(ANN, GOLD, rng.u64(10..=22))], rates);
        model.asset_caps[0] = rng.bool().then(|| q(rng.u64(22..=40)));
        model.turns = (rng.u8(0..4) == 0).then(|| q(rng.u64(0..=60)));
        let economy = open(model).with_largest(q(rng.u64(15..=80)));
        let pass = random_plan(&mut rng, &mut economy.fork(), 2);
        if !pass.is_empty() {
            let is_valid = agrees_with_unrolled(&economy, &[repeat(rng.u8(3..=9), pass)]);
            *if is_valid { &mut accepted } else { &mut refused } += 1;
        }
    }
    assert_covered("accepted", accepted);
    assert_covered("refused", refused);
}

#[test]
fn an_astronomical_repeat_stops_at_exactly_the_last_pass_that_can_be_paid_for() {
    let passes = q(10).pow(60);
    let mut model = blueprint(&[], vec![swap(&[(ORE, 1)], &[(GOLD, 2)])]);
    model.opening.push((ANN, ORE, &passes * 3u8));
    let mut economy = open(model);
    let plan = |times: Quantity| [repeat(times, [repeat(3u8, [once(0)])])];
    for too_many in [&passes + 1u8, &passes + 2u8, &passes * 2u8] {
        assert!(matches!(economy.run(&plan(too_many)), Err(Refusal::Blocked(_))));
    }
    economy.run(&plan(passes.clone())).unwrap();
    assert_eq!(economy.snapshot(), Snapshot(vec![(SlotId::new(0), passes * 6u8)]));
}

#[test]
fn a_repeat_reports_its_first_pass() {
    let mut economy = open(blueprint(&[(ANN, GOLD, 9)], vec![swap(&[(GOLD, 2)], &[])]));
    let first = vec![StepReceipt::Applied(economy.assess(&fire(0, 1u8)).unwrap())];
    let outcomes = economy.run(&[repeat(4u8, [once(0)])]);
    assert_eq!(outcomes, Ok(vec![StepReceipt::Repeated { times: q(4), first }]));
}

#[test]
fn a_repeat_of_nothing_is_refused() {
    let mut economy = open(blueprint(&[], vec![swap(&[], &[(GOLD, 1)])]));
    assert_eq!(economy.run(&[once(0), repeat(0u8, [once(0)])]), Err(Refusal::Empty));
    assert_eq!(economy.run(&[once(0), repeat(2u8, [])]), Err(Refusal::Empty));
    assert_eq!(economy.balance_of(ANN, GOLD), q(0));
}

#[test]
fn repeats_nest_up_to_the_limit() {
    let mut economy = open(blueprint(&[], vec![swap(&[], &[(GOLD, 1)])]));
    let deepest = (0..limits::REPEAT_NESTING).fold(once(0), |step, _| repeat(10u8, [step]));
    assert_eq!(economy.run(&[repeat(1u8, [deepest.clone()])]), Err(Refusal::TooDeep));
    economy.run(&[deepest]).unwrap();
    assert_eq!(economy.balance_of(ANN, GOLD), q(10).pow(limits::REPEAT_NESTING));
}
