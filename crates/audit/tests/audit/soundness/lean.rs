//! The kernel and the verifier agree with the Lean definitions that `proofs/` proves things of.

mod timed;

use std::{collections::BTreeMap, env, fs, path::Path, process::Command};

use fastrand::Rng;
use multiagent_audit::{Question, audit_target};
use multiagent_evidence::{
    Certificate, Digits, Flaw, Lasso, Loop, Price, PriceProof, Proof, Rejection, Review,
    document::Guard,
};
use multiagent_kernel::{
    AccountId, Comparison, Composite, Economy, Exchange, Integer, SlotId, Step,
};
use multiagent_model::Model;
use multiagent_testkit::{Reference, exchange_of, to_econ};
use serde_json::{Value, json};

use crate::soundness::witnesses::{Dice, GOLD, Walk, below, budget, models, seeds};

/// The questions about one model, each with the answer of the Rust code.
struct Exam<'a> {
    model: &'a Model,
    target: SlotId,
    items: Vec<(Value, String)>,
}

impl Exam<'_> {
    fn steps(&self, plan: &[Step]) -> Value {
        let step = |step: &Step| match step {
            Step::Repeat { times, steps } => {
                json!({"repeat": Digits(times), "steps": self.steps(steps)})
            }
            Step::Exchange(Exchange { rate, accounts, units, .. }) => json!({
                "rate": self.model.rate(*rate).name,
                "accounts": accounts.iter().map(|&it| self.model.account_name(it)).collect::<Vec<_>>(),
                "units": Digits(units),
            }),
        };
        plan.iter().map(step).collect()
    }

    /// Some fields, with the names of the slot that they are about.
    fn about(&self, slot: SlotId, mut fields: Value) -> Value {
        if let Some(asset) = self.model.asset_of(slot) {
            fields["of"] = self.model.account_name(self.model.rules().slot(slot).account).into();
            fields["asset"] = asset.name.as_str().into();
        }
        fields
    }

    fn table<T>(&self, table: &BTreeMap<SlotId, T>, fields: impl Fn(&T) -> Value) -> Value {
        table.iter().map(|(slot, entry)| self.about(*slot, fields(entry))).collect()
    }

    /// Every asset of every account, and then the clock.
    fn state(&self, balance: impl Fn(SlotId) -> Integer) -> String {
        let (document, names, rules) =
            (self.model.document(), self.model.names(), self.model.rules());
        let slots = document.accounts.iter().flat_map(|account| {
            let account = names.account(&account.name).unwrap();
            document
                .assets
                .iter()
                .map(move |it| rules.slot_of(account, names.asset(&it.name).unwrap()))
        });
        let balances =
            slots.chain(rules.clock().map(Some)).map(|it| it.map(&balance).unwrap_or_default());
        format!("state {}", spaced(balances))
    }

    fn after(&self, plan: &[Step]) -> Option<Economy> {
        let mut economy = self.model.open();
        economy.run(plan).ok().map(|_| economy)
    }

    fn ask_play(&mut self, plan: &[Step]) {
        let end = self.after(plan).map(|it| self.state(|slot| it.balance(slot).clone().into()));
        let question = json!({"ask": "play", "steps": self.steps(plan)});
        self.items.push((question, end.unwrap_or("refused".into())));
    }

    fn ask_compose(&mut self, setup: &[Step], parts: &[Step]) {
        let whole =
            Step::totals(parts).into_iter().try_fold(Composite::IDENTITY, |whole, (it, _)| {
                Some(whole.then(&Composite::of(self.model.rules(), it).ok()?))
            });
        let end = whole.zip(self.after(setup)).filter(|(whole, start)| whole.applies_to(start));
        let end = end.map(|(whole, start)| {
            let terms = |slot| whole.terms().unwrap().filter(move |term| term.slot == slot);
            self.state(|slot| {
                terms(slot).map(|it| &it.delta).sum::<Integer>() + start.balance(slot)
            })
        });
        let question =
            json!({"ask": "compose", "setup": self.steps(setup), "steps": self.steps(parts)});
        self.items.push((question, end.unwrap_or("refused".into())));
    }

    fn ask_loop(&mut self, lasso: Lasso) {
        let question = json!({
            "ask": "loop",
            "target": self.about(self.target, json!({})),
            "setup": self.steps(&lasso.setup),
            "steps": self.steps(&lasso.steps),
        });
        let found = Loop::check(self.model, Review::Reviewed, self.target, lasso, &budget());
        let answer = match found.map(|found| (found.certificate, found.gain)) {
            Ok((Some(Certificate::Cycle), gain)) => format!("cycle {gain}"),
            Ok((Some(Certificate::Surplus), gain)) => format!("surplus {gain}"),
            _ => "uncertified".into(),
        };
        self.items.push((question, answer));
    }

    /// Whether the verifier accepts it.
    fn ask_prices(&mut self, proof: &PriceProof) -> bool {
        let checked =
            Proof::Prices(proof.clone()).check(self.model, self.target, &[].into(), &budget());
        let answer = match &checked {
            // The verifier also declines a true proof that has no bound and may hide a loop.
            Err(Rejection::Flawed(Flaw::LoopsLeft)) => return false,
            Err(_) => "rejected".into(),
            Ok(proved) => proved.bound.as_ref().map_or_else(
                || {
                    let income = |rate| proved.income.get(&rate).cloned().unwrap_or_default();
                    format!("fair {}", spaced(self.model.rules().rate_ids().map(income)))
                },
                |bound| format!("bounded {bound}"),
            ),
        };
        let weights = |sum| json!({"weights": self.table(sum, |it| json!({"weight": Digits(it)}))});
        let price = |Price { each, levels }: &Price| {
            let levels =
                levels.iter().map(|it| json!({"level": Digits(it.0), "bonus": Digits(it.1)}));
            json!({"each": Digits(each), "levels": levels.collect::<Value>()})
        };
        let question = json!({
            "ask": "prices",
            "target": self.about(self.target, json!({})),
            "ranges": self.table(&proof.ceilings.ranges, |it| {
                json!({"floor": Digits(&it.floor), "ceiling": it.ceiling.as_ref().map(Digits)})
            }),
            "weightings": proof.ceilings.weightings.iter().map(weights).collect::<Value>(),
            "prices": self.table(&proof.prices, price),
        });
        self.items.push((question, answer));
        checked.is_ok()
    }

    /// Any rate with any accounts, so that some exchanges are ill formed.
    fn any_exchange(&self, rng: &mut Rng, units: u8) -> Step {
        let rules = self.model.rules();
        let rate = rng.choice(rules.rate_ids().collect::<Vec<_>>()).unwrap();
        let roles = self.model.rate(rate).roles.len() + usize::from(rng.u8(..30) == 0);
        let accounts = (0..roles).map(|_| AccountId::new(below(rng, rules.accounts()))).collect();
        Step::Exchange(Exchange {
            rate,
            accounts,
            units: units.into(),
            outcome: None,
            chosen: Vec::new(),
        })
    }

    fn ask_of_walk(&mut self, rng: &mut Rng) {
        let (model, machine) = (self.model, Reference::new(self.model.document()));
        let walk = Walk::new(&machine, &[], rng);
        let plan: Vec<_> =
            walk.firings.iter().map(|it| Step::Exchange(exchange_of(model, it, 1u8))).collect();
        for (from, to) in walk.stretches().filter(|_| rng.u8(..8) == 0).collect::<Vec<_>>() {
            let (setup, pass) = (&plan[..from], &plan[from..to]);
            let batch = Step::Exchange(exchange_of(model, &walk.firings[from], rng.u8(2..6)));
            let repeat = Step::Repeat { times: rng.u8(1..6).into(), steps: pass.to_vec() };
            let nested =
                Step::Repeat { times: 3u8.into(), steps: vec![batch.clone(), repeat.clone()] };
            let units = rng.u8(..4);
            for last in [batch, repeat, nested, self.any_exchange(rng, units)] {
                self.ask_play(&[setup, &[last]].concat());
            }
            self.ask_compose(setup, &[pass, &[self.any_exchange(rng, 1)], pass].concat());
            self.ask_loop(Lasso { setup: setup.to_vec(), steps: pass.to_vec(), strategy: None });
        }
    }

    /// The audit's own witnesses, and proofs that drift away from them.
    fn ask_of_audit(&mut self, rng: Rng) {
        let request = Question { target: self.target, review: Review::Reviewed, max_gain: None };
        for found in audit_target(self.model, &request, &budget()).unwrap().findings.loops() {
            if written_out(&found.setup.steps) + written_out(&found.pass.steps) < Integer::from(100)
            {
                let (setup, steps) = (found.setup.steps.clone(), found.pass.steps.clone());
                self.ask_loop(Lasso { setup, steps, strategy: found.strategy.clone() });
            }
        }
        let mut dice = Dice { rng, model: self.model };
        for (_, proof) in seeds(self.model) {
            let Proof::Prices(mut kept) = proof else { continue };
            self.ask_prices(&kept);
            for _ in 0..20 {
                let mut proof = kept.clone();
                (0..dice.rng.u8(1..=2)).for_each(|_| dice.change_prices(&mut proof));
                if self.ask_prices(&proof) {
                    kept = proof;
                }
            }
        }
    }
}

fn spaced(numbers: impl Iterator<Item = Integer>) -> String {
    numbers.map(|it| it.to_string()).collect::<Vec<_>>().join(" ")
}

/// How many exchanges a plan has without its repeats.
fn written_out(plan: &[Step]) -> Integer {
    Step::totals(plan).into_iter().map(|(it, units)| Integer::from(units / &it.units)).sum()
}

/// Now and then, play ends once the gold has moved far enough.
fn with_end(model: Model, rng: &mut Rng) -> Model {
    let held = Reference::new(model.document()).opening().balance(GOLD);
    let (op, sign) = if rng.bool() { (Comparison::AtLeast, 1) } else { (Comparison::AtMost, -1) };
    let value = (held + sign * rng.i32(1..30)).try_into().ok().filter(|_| rng.u8(..8) == 0);
    let mut document = model.document().clone();
    document.ends.extend(value.map(|it| Guard {
        of: None,
        asset: GOLD.1.into(),
        op,
        value: Digits(it),
    }));
    Model::new(document).unwrap()
}

/// A line for each question. The questions are kept in a file of this name.
fn ask_lean(name: &str, input: &str) -> String {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&file, input).unwrap();
    let oracle = env::var_os("LEAN_ORACLE").expect("`cargo xtask proofs` builds and names it");
    let output = Command::new(oracle).arg(&file).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs Lean: `cargo xtask proofs` runs it"]
fn the_lean_definitions_give_the_same_answers() {
    let (mut input, mut expected) = (String::new(), Vec::new());
    for (mut rng, model) in models() {
        let model = with_end(model, &mut rng);
        let mut exam = Exam { model: &model, target: model.currency().unwrap(), items: Vec::new() };
        exam.ask_of_walk(&mut rng);
        exam.ask_of_audit(rng);
        let questions: Value = exam.items.iter().map(|it| it.0.clone()).collect();
        input += &format!("{}\n", json!({"model": model.document(), "questions": questions}));
        expected.push((to_econ(model.document()), exam.items));
    }
    let (output, mut tally) = (ask_lean("questions.jsonl", &input), BTreeMap::<_, u32>::new());
    let mut answers = output.lines();
    for (model, items) in &expected {
        for (question, answer) in items {
            assert_eq!(answers.next(), Some(answer.as_str()), "{question:#}\n{model}");
            *tally.entry((question["ask"].as_str(), answer.split(' ').next())).or_default() += 1;
        }
    }
    println!("{} models: {tally:?}", expected.len());
    // Each question gets each of its answers: two for a play or a composite, and three otherwise.
    assert!(tally.len() == 10 && tally.values().all(|count| *count >= 20), "{tally:?}");
}
