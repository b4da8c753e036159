//! A plan, replayed step by step for a reader.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{
    Amount, Economy, Error, Exchange, Good, Model, Refusal, Step, page::refusal::refused,
    play::duration,
};

/// Past this many frames, the rest of each list of steps is one leap.
const FRAMES: usize = 400;
/// A longer repeat is its first pass, a leap, and its last pass.
const UNROLLED: u8 = 6;

/// The passes of a loop that are replayed.
const PASSES: usize = 3;

/// Plans that are played in turn, such as a set-up and some passes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Replay {
    /// What the plans raise. It is empty where they have no target.
    target: String,
    /// Each plan with its name.
    phases: Vec<(String, Vec<Step>)>,
    /// What is added to the start: accounts, their assets and the amounts.
    needs: Vec<(String, String, Amount)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Walk {
    /// The account and the asset of each slot that changes.
    slots: BTreeSet<(String, String)>,
    opening: Vec<Amount>,
    frames: Vec<Frame>,
    /// Why the last phase was cut short.
    refusal: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Frame {
    phase: usize,
    /// A leap has none.
    exchange: Option<Exchange>,
    firings: Amount,
    after: Vec<Amount>,
    /// The time that has passed by then, in words, in a model with time.
    time: Option<String>,
}

impl Replay {
    pub(crate) fn once(target: &str, plan: &[Step]) -> Self {
        let phases = vec![("Plan".to_owned(), plan.to_vec())];
        Self { target: target.to_owned(), phases, needs: Vec::new() }
    }

    pub(crate) fn of_passes(target: &str, needs: &[Good], setup: &[Step], pass: &[Step]) -> Self {
        let setup = (!setup.is_empty()).then(|| ("Set-up".to_owned(), setup.to_vec()));
        let passes = (1..=PASSES).map(|number| (format!("Pass {number}"), pass.to_vec()));
        let needs = (needs.iter()).map(|good| {
            (good.account().to_owned(), good.asset().to_owned(), good.amount().clone())
        });
        let phases = setup.into_iter().chain(passes).collect();
        Self { target: target.to_owned(), phases, needs: needs.collect() }
    }

    pub(super) fn walk(&self, model: &Model) -> Result<Walk, Error> {
        let exchanges = self.phases.iter().flat_map(|(_, plan)| Step::tally(plan));
        let slots = exchanges.flat_map(|exchange| changed(model, &exchange)).collect();
        let mut walk = Walk { slots, opening: Vec::new(), frames: Vec::new(), refusal: None };
        let needs = self.needs.iter();
        let needs = needs.map(|(account, asset, amount)| ((&**account, &**asset), amount.clone()));
        let mut economy = model.open_with(needs)?.supposing();
        walk.opening = walk.balances(&economy);
        let mut phases = self.phases.iter().enumerate();
        let played = phases.try_for_each(|(phase, (_, plan))| walk.play(&mut economy, phase, plan));
        walk.refusal = played.err().map(|refusal| refused(model, refusal));
        Ok(walk)
    }
}

/// The account and the asset of each slot that an exchange may change, or the clock as it waits.
fn changed(model: &Model, exchange: &Exchange) -> Vec<(String, String)> {
    let Ok(lowered) = exchange.lower(model) else { return Vec::new() };
    let rules = model.checked().rules();
    if rules.is_constant(lowered.rate) {
        let goods = model.effect(exchange).unwrap_or_default().into_iter();
        return goods.map(|good| (good.account().to_owned(), good.asset().to_owned())).collect();
    }
    let timers = rules.time().into_iter().flat_map(|clock| &clock.timers);
    let fired = timers.flat_map(|timer| rules.bindings(timer.rate));
    let effects =
        fired.chain(rules.bind(lowered.rate, &lowered.accounts)).flat_map(|it| it.effects);
    let slots = effects.map(|effect| effect.slot).filter(|&slot| rules.is_declared(slot));
    slots.map(|slot| model.names_of(slot)).collect()
}

impl Walk {
    fn balances(&self, economy: &Economy) -> Vec<Amount> {
        let balance = |slot: &(String, String)| {
            economy.balance(slot.clone()).expect("the model has named it")
        };
        self.slots.iter().map(balance).collect()
    }

    fn play(&mut self, economy: &mut Economy, phase: usize, plan: &[Step]) -> Result<(), Refusal> {
        for (at, step) in plan.iter().enumerate() {
            if self.frames.len() >= FRAMES {
                return self.frame(economy, phase, &plan[at..]);
            }
            match step {
                Step::Repeat { times, steps, .. } if *times > UNROLLED => {
                    self.play(economy, phase, steps)?;
                    self.frame(economy, phase, &[Step::repeat(times.clone() - 2, steps.clone())])?;
                    self.play(economy, phase, steps)?;
                }
                Step::Repeat { times, steps, .. } => {
                    (0..UNROLLED)
                        .take_while(|done| *times > *done)
                        .try_for_each(|_| self.play(economy, phase, steps))?;
                }
                step => self.frame(economy, phase, std::slice::from_ref(step))?,
            }
        }
        Ok(())
    }

    fn frame(&mut self, economy: &mut Economy, phase: usize, plan: &[Step]) -> Result<(), Refusal> {
        economy.run(plan)?;
        let exchange =
            if let [Step::Exchange(exchange)] = plan { Some(exchange.clone()) } else { None };
        self.frames.push(Frame {
            phase,
            exchange,
            firings: Step::firings(plan),
            after: self.balances(economy),
            time: economy.time().as_ref().map(duration),
        });
        Ok(())
    }
}
