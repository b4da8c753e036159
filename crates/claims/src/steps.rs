//! Steps by names, as reports show them and as evidence traces them.

use std::num::NonZeroUsize;

use multiagent_evidence::{
    CheckedModel, Digits, Pairs,
    document::{Chosen, Op, Rate},
};
use multiagent_kernel::{Comparison, Exchange, Integer, Quantity, Receipt, Step, StepReceipt};
use multiagent_model::{Cause, Kind, Model};
use serde::{Deserialize, Serialize};

use crate::is_default;

/// A guess at what a receipt and its trace take for each good or guard of a rate.
const TOUCH_BYTES: usize = 512;

/// An exchange, with a `rate` and `units`, or a repeat, with `repeat` and `steps`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamedStep {
    /// The rate's full name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rate: Option<String>,
    /// How many firings.
    #[serde(default, skip_serializing_if = "is_default")]
    pub units: Option<Digits<Quantity>>,
    /// The parameters that the rate was expanded with.
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    pub args: Pairs,
    /// The account of each role.
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    pub roles: Pairs,
    /// The numbers that the exchange chooses.
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    pub chosen: Pairs,
    /// In a step that is Nature's answer to a firing, which outcome it is, from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outcome: Option<NonZeroUsize>,
    /// How many passes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeat: Option<Digits<Quantity>>,
    /// One pass. In a trace it is the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<NamedStep>,
    /// In a trace, the turns that were taken before this step.
    #[serde(default, skip_serializing_if = "is_default")]
    turn: Option<Digits<Quantity>>,
    /// In a trace, the quotes that the rate rests on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    clauses: Vec<String>,
    /// In a trace, every slot that the exchange reads or changes. No other slot moves.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    slots: Vec<Touch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Touch {
    slot: String,
    needs: Digits<Quantity>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    guards: Vec<Test>,
    #[serde(default, skip_serializing_if = "is_default")]
    cap: Option<Digits<Quantity>>,
    before: Digits<Quantity>,
    delta: Digits<Integer>,
    after: Digits<Quantity>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Test {
    #[serde(with = "Op")]
    op: Comparison,
    value: Digits<Quantity>,
}

/// Why a [`NamedStep`] is no step of a model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StepError {
    /// It is neither an exchange nor a repeat.
    #[error("a step must have either `rate` and `units`, or `repeat` and `steps`")]
    Shape,
    /// It leaves out a role of its rate.
    #[error("no account is given for role `{0}`")]
    MissingRole(String),
    /// It leaves out a number that its rate lets it choose, or gives something else for it.
    #[error("no whole number of 0 or more is chosen for `{0}`")]
    MissingChoice(String),
    /// It names something that the model lacks.
    #[error(transparent)]
    Name(#[from] Cause),
}

impl NamedStep {
    /// A step as reports show it.
    pub fn of(model: &CheckedModel, step: &Step) -> Self {
        match step {
            Step::Exchange(exchange) => Self::exchange(model, exchange),
            Step::Repeat { times, steps } => Self {
                repeat: Some(Digits(times.clone())),
                steps: steps.iter().map(|step| Self::of(model, step)).collect(),
                ..Self::default()
            },
        }
    }

    fn exchange(model: &CheckedModel, exchange: &Exchange) -> Self {
        let rate = model.rate(exchange.rate);
        let chosen = rate.choose.iter().zip(&exchange.chosen);
        let cast = rate.roles.iter().zip(&exchange.accounts);
        let roles = cast.map(|(role, &it)| (role.name.clone(), model.account_name(it).to_owned()));
        Self {
            rate: Some(rate.name.clone()),
            units: Some(Digits(exchange.units.clone())),
            args: rate.args.clone(),
            roles: Pairs(roles.collect()),
            chosen: Pairs(
                chosen.map(|(it, number)| (it.name.clone(), number.to_string())).collect(),
            ),
            outcome: exchange.outcome.map(|at| NonZeroUsize::MIN.saturating_add(at)),
            ..Self::default()
        }
    }

    /// What the kernel did, in full. `turn` is moved on past it.
    pub(crate) fn trace(
        model: &CheckedModel,
        receipts: &[StepReceipt],
        turn: &mut Quantity,
    ) -> Vec<Self> {
        let trace = |done: &StepReceipt| {
            let start = turn.clone();
            let step = match done {
                StepReceipt::Applied(receipt) => {
                    if receipt.exchange.outcome.is_none() {
                        *turn += &receipt.exchange.units;
                    }
                    Self::receipt(model, receipt)
                }
                StepReceipt::Repeated { times, first } => {
                    let steps = Self::trace(model, first, turn);
                    *turn = &start + (&*turn - &start) * times;
                    Self { repeat: Some(Digits(times.clone())), steps, ..Self::default() }
                }
            };
            Self { turn: Some(Digits(start)), ..step }
        };
        receipts.iter().map(trace).collect()
    }

    /// A guess at what the traces of some plans take. A step of a few bytes can stand for a long
    /// trace, so the size of a file does not limit this.
    pub(crate) fn trace_bytes(plans: &[&[Self]], model: &Model) -> u64 {
        let mut waiting: Vec<_> = plans.iter().copied().flatten().map(|step| (step, 0)).collect();
        let (mut bytes, mut steps, mut turn_bytes) = (0, 0, 0);
        while let Some((step, around)) = waiting.pop() {
            let counts = step.units.iter().chain(&step.repeat);
            let width = around + counts.map(|it| size_of_val(it.0.as_words()) as u64).sum::<u64>();
            waiting.extend(step.steps.iter().map(|inner| (inner, width)));
            (steps, turn_bytes) = (steps + 1, turn_bytes.max(width));
            let Some(Ok(id)) = step.rate.as_ref().map(|it| model.names().rate(it)) else {
                continue;
            };
            let Rate { consume, produce, keep, guards, outcomes, clauses, args, .. } =
                model.rate(id);
            let touches = consume.len() + produce.len() + keep.len() + guards.len();
            let prizes: usize = outcomes.iter().map(|it| it.produce.len() + 1).sum();
            let touches = touches + prizes + model.ends().len();
            let law = &model.rules().rates()[id.index()];
            let timed = model.rules().time().filter(|_| law.timing.is_some());
            let due = timed.map_or(0, |clock| 2 + clock.timers.len() + 2 * clock.queues.len());
            let touches = touches + law.places().count() + due;
            let texts = args.0.iter().flat_map(|(name, value)| [name, value]).chain(clauses);
            let texts: usize = texts.map(|text| size_of::<String>() + text.len()).sum();
            bytes += (touches * TOUCH_BYTES + texts) as u64;
            // Past any limit, and so not worth the time to add up.
            if bytes > 1 << 36 {
                return u64::MAX;
            }
        }
        bytes + steps * turn_bytes
    }

    fn receipt(model: &CheckedModel, Receipt { exchange, changes, .. }: &Receipt) -> Self {
        let bound = model.rules().bind(exchange.rate, &exchange.accounts);
        let bound = bound.expect("the kernel has accepted the exchange");
        // An outcome passes no guard.
        let guarded = exchange.outcome.is_none().then_some(&bound);
        let slots = changes.iter().map(|change| {
            let effect = guarded.and_then(|bound| bound.effect(change.slot));
            let test = |guard: multiagent_kernel::Guard| Test {
                op: guard.comparison,
                value: Digits(guard.value),
            };
            let mut guards: Vec<_> =
                effect.into_iter().flat_map(|it| &it.guards).cloned().map(test).collect();
            guards.sort();
            guards.dedup();
            Touch {
                slot: model.slot_name(change.slot),
                needs: Digits(&change.consumed + &change.kept),
                guards,
                cap: model.rules().slot(change.slot).cap.clone().map(Digits),
                before: Digits(change.before.clone()),
                delta: Digits(Integer::from(change.after.clone()) - &change.before),
                after: Digits(change.after.clone()),
            }
        });
        let clauses = model.rate(exchange.rate).clauses.clone();
        Self { clauses, slots: slots.collect(), ..Self::exchange(model, exchange) }
    }

    /// The step in the kernel's ids. Only the rate, the roles, the choices, the outcome and the counts are read.
    pub fn resolve(&self, model: &Model) -> Result<Step, StepError> {
        match (&self.rate, &self.units, &self.repeat) {
            (Some(rate), Some(Digits(units)), None) if self.steps.is_empty() => {
                let rate = model.names().rate(rate)?;
                let roles = &model.rate(rate).roles;
                let known = |name: &String| roles.iter().any(|role| role.name == *name);
                if let Some((name, _)) = self.roles.0.iter().find(|pair| !known(&pair.0)) {
                    return Err(Cause::Unknown { kind: Kind::Role, name: name.clone() }.into());
                }
                let accounts = roles.iter().map(|role| {
                    let given = self.roles.0.iter().find(|pair| pair.0 == role.name);
                    let (_, account) =
                        given.ok_or_else(|| StepError::MissingRole(role.name.clone()))?;
                    Ok(model.names().account(account)?)
                });
                let accounts = accounts.collect::<Result<_, StepError>>()?;
                let outcome = self.outcome.map(|number| number.get() - 1);
                let choose = if outcome.is_none() { &model.rate(rate).choose[..] } else { &[] };
                let chosen = self.chosen_of(choose)?;
                Ok(Step::Exchange(Exchange {
                    rate,
                    accounts,
                    units: units.clone(),
                    outcome,
                    chosen,
                }))
            }
            (None, None, Some(Digits(times))) if self.outcome.is_none() => {
                Ok(Step::Repeat { times: times.clone(), steps: Self::plan(&self.steps, model)? })
            }
            _ => Err(StepError::Shape),
        }
    }

    fn chosen_of(&self, choose: &[Chosen]) -> Result<Vec<Quantity>, StepError> {
        let known = |name: &String| choose.iter().any(|chosen| chosen.name == *name);
        if let Some((name, _)) = self.chosen.0.iter().find(|pair| !known(&pair.0)) {
            return Err(Cause::Unknown { kind: Kind::Chosen, name: name.clone() }.into());
        }
        let number = |Chosen { name, .. }: &Chosen| {
            let given = self.chosen.0.iter().find(|pair| pair.0 == *name);
            let digits = given.and_then(|(_, text)| serde_json::from_value(text[..].into()).ok());
            digits
                .map(|Digits(number)| number)
                .ok_or_else(|| StepError::MissingChoice(name.clone()))
        };
        choose.iter().map(number).collect()
    }

    /// The same for a list of steps.
    pub fn plan(steps: &[Self], model: &Model) -> Result<Vec<Step>, StepError> {
        steps.iter().map(|step| step.resolve(model)).collect()
    }
}
