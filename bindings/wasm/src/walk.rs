//! A plan, replayed step by step for a reader.

use std::collections::{BTreeSet, HashMap};

use multiagent::{Amount, Economy, Error, Exchange, Good, Model, Refusal, Step};
use serde::{Deserialize, Serialize};

/// Past this many frames, the rest of each list of steps is one leap.
const FRAMES: usize = 400;
/// A longer repeat is its first pass, a leap, and its last pass.
const UNROLLED: u8 = 6;

#[derive(Deserialize)]
pub(crate) struct Request {
    /// Plans that are played in turn, such as a set-up and some passes.
    phases: Vec<Vec<Step>>,
    /// What is added to the start.
    #[serde(default)]
    needs: Vec<Need>,
}

#[derive(Deserialize)]
struct Need {
    account: String,
    asset: String,
    amount: Amount,
}

#[derive(Serialize)]
pub(crate) struct Walk {
    /// The account and the asset of each slot that changes.
    slots: BTreeSet<(String, String)>,
    opening: Vec<Amount>,
    frames: Vec<Frame>,
    /// Why the last phase was cut short.
    refusal: Option<Refusal>,
}

#[derive(Serialize)]
struct Frame {
    phase: usize,
    /// A leap has none.
    exchange: Option<Exchange>,
    firings: Amount,
    after: Vec<Amount>,
}

#[derive(Serialize)]
pub(crate) struct Total {
    exchange: Exchange,
    goods: Vec<Good>,
}

/// A plan that names no outcome counts each draw as its average.
pub(crate) fn totals(model: &Model, plan: &[Step]) -> Vec<Total> {
    fn add(plan: &[Step], passes: &Amount, sums: &mut HashMap<Exchange, (usize, Amount)>) {
        for step in plan {
            match step {
                Step::Exchange(exchange) => {
                    let turn = sums.len();
                    let sum = sums.entry(exchange.clone().times(1)).or_insert((turn, 0.into()));
                    sum.1 = passes.clone() * exchange.units() + &sum.1;
                }
                Step::Repeat { times, steps, .. } => add(steps, &(passes.clone() * times), sums),
                _ => {}
            }
        }
    }
    let mut sums = HashMap::new();
    add(plan, &1.into(), &mut sums);
    let effect = if sums.keys().any(|it| it.outcome().is_some()) {
        Model::effect
    } else {
        Model::mean_effect
    };
    let mut sums: Vec<_> = sums.into_iter().collect();
    sums.sort_by_key(|(_, (turn, _))| *turn);
    let exchanges = sums.into_iter().map(|(exchange, (_, units))| exchange.times(units));
    exchanges
        .map(|exchange| Total { goods: effect(model, &exchange).unwrap_or_default(), exchange })
        .collect()
}

pub(crate) fn walk(model: &Model, request: &Request) -> Result<Walk, Error> {
    let goods = totals(model, &request.phases.concat()).into_iter().flat_map(|total| total.goods);
    let slots = goods.map(|good| (good.account().to_owned(), good.asset().to_owned())).collect();
    let mut walk = Walk { slots, opening: Vec::new(), frames: Vec::new(), refusal: None };
    let needs = request.needs.iter().map(|it| ((&*it.account, &*it.asset), it.amount.clone()));
    let mut economy = model.open_with(needs)?.supposing();
    walk.opening = walk.balances(&economy);
    let mut phases = request.phases.iter().enumerate();
    walk.refusal = phases.try_for_each(|(phase, plan)| walk.play(&mut economy, phase, plan)).err();
    Ok(walk)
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
        });
        Ok(())
    }
}
