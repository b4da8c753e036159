//! The kernel plays formulas and time as the Lean machine does.

use multiagent_kernel::{BoundRate, Quantity};
use multiagent_testkit::{Shape, random_document};

use super::*;

/// What the oracle says of a state.
fn described(exam: &Exam<'_>, economy: &Economy) -> String {
    let held = exam.state(|slot| economy.balance(slot).clone().into());
    let stock = exam.state(|slot| (economy.balance(slot) + economy.coming(slot)).into());
    let now = economy.rules().time().map_or(Quantity::ZERO, |it| economy.balance(it.time).clone());
    let next = economy.next_due().map_or(Quantity::ZERO, |span| span + &now);
    format!("{held} {stock} at {now} next {next}")
}

/// Walks at random, and asks at each state about every law with some numbers, and about a wait.
fn ask_of_walk(exam: &mut Exam<'_>, laws: &[BoundRate], rng: &mut Rng) {
    let (mut economy, mut played) = (exam.model.open(), Vec::new());
    let rules = exam.model.rules();
    for _ in 0..8 {
        let fired = laws.iter().enumerate().map(|(at, BoundRate { rate, accounts, .. })| {
            let numbers: Vec<_> =
                exam.model.rate(*rate).choose.iter().map(|_| rng.u8(..4)).collect();
            let (accounts, chosen) =
                (accounts.clone(), numbers.iter().map(|&it| it.into()).collect());
            (
                json!({"law": at, "chosen": numbers}),
                Exchange { accounts, chosen, ..Exchange::once(*rate) },
            )
        });
        let waits = rules.time().map(|clock| (json!({}), Exchange::once(clock.wait)));
        let mut accepted = Vec::new();
        for (step, exchange) in fired.chain(waits).collect::<Vec<_>>() {
            let (mut next, steps) = (economy.fork(), [&played[..], &[step]].concat());
            let answer = next.apply(&exchange).ok().map(|_| described(exam, &next));
            accepted.extend(answer.is_some().then(|| (next, steps.clone())));
            exam.items.push((json!({"steps": steps}), answer.unwrap_or("refused".into())));
        }
        let Some(next) = rng.choice(accepted) else { return };
        (economy, played) = next;
    }
}

#[test]
#[ignore = "needs Lean: `cargo xtask proofs` runs it"]
fn the_lean_machine_plays_formulas_and_time_the_same() {
    let (mut input, mut expected) = (String::new(), Vec::new());
    for seed in 0..env::var("MODELS").map_or(300, |count| count.parse().unwrap()) {
        let shape = if seed % 3 == 0 { Shape::varying() } else { Shape::timed() };
        let mut document = random_document(seed, &shape);
        document.rates.iter_mut().for_each(|rate| rate.outcomes.clear());
        let model = Model::new(document).unwrap();
        let rules = model.rules();
        let is_fired =
            |(_, law): &(_, &multiagent_kernel::Rate)| !law.waits() && law.period().is_none();
        let fired = rules.rate_ids().zip(rules.rates()).filter(is_fired);
        let laws: Vec<_> = fired.flat_map(|(rate, _)| rules.bindings(rate)).collect();
        let mut exam = Exam { model: &model, target: model.currency().unwrap(), items: Vec::new() };
        ask_of_walk(&mut exam, &laws, &mut Rng::with_seed(!seed));

        let once =
            |it: &BoundRate| Exchange { accounts: it.accounts.clone(), ..Exchange::once(it.rate) };
        let bindings = exam.steps(&Vec::from_iter(laws.iter().map(once).map(Step::Exchange)));
        let questions: Value = exam.items.iter().map(|it| it.0.clone()).collect();
        let line = json!({"model": model.document(), "bindings": bindings, "questions": questions});
        input += &format!("{line}\n");
        expected.push((to_econ(model.document()), exam.items));
    }
    let output = ask_lean("timed.jsonl", &input);
    let (mut answers, mut tally) = (output.lines(), BTreeMap::<_, u32>::new());
    for (model, items) in &expected {
        for (question, answer) in items {
            assert_eq!(answers.next(), Some(answer.as_str()), "{question}\n{model}");
            *tally.entry((answer == "refused", answer.contains(" at 0 "))).or_default() += 1;
        }
    }
    println!("{} models, by whether refused and whether no time passed: {tally:?}", expected.len());
    assert!(tally.len() == 3 && tally.values().all(|count| *count >= 20), "{tally:?}");
}
