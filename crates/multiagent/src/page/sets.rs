//! Sets as a player sees them: a recipe takes `6 bamboo_planks (as planks)`, in one step.
//!
//! In a plan, members first become their set by rates of their own. Those are left out here, and
//! each other rate is shown with the members that were turned into what it takes, in their order.

use std::collections::{BTreeMap, HashMap, VecDeque};

use multiagent_audit::Ratio;

use super::phrases::label;
use crate::{Amount, Exchange, Good, Model, Step};

/// A change of one balance, under the name that a page gives it.
#[derive(Clone)]
pub(super) struct Change {
    pub(super) good: Good,
    /// The set that the good stands in for, if that has a name.
    set: Option<String>,
}

/// What the sets of one plan were made of.
pub(super) struct Blends<'a> {
    model: &'a Model,
    /// What stands in for the sets that one firing takes.
    firings: HashMap<Exchange, Vec<Part>>,
    /// What is left of each set.
    supplies: HashMap<String, VecDeque<Supply>>,
}

/// The firings of one member rate.
struct Supply {
    /// How much of the set they have still to give.
    left: Ratio,
    /// What else changes for each minor unit of it.
    changes: Vec<(Good, Ratio)>,
}

/// A change by a fraction of minor units, since one coal may be the fuel of eight firings.
struct Part {
    change: Change,
    amount: Ratio,
}

impl Change {
    /// `bamboo_planks (as planks)`.
    pub(super) fn name(&self, model: &Model) -> String {
        let name = label(model, &self.good);
        self.set.iter().fold(name, |name, set| format!("{name} (as {})", model.called(set)))
    }
}

impl From<Good> for Change {
    fn from(good: Good) -> Self {
        Self { good, set: None }
    }
}

/// A plan without its member rates.
pub(super) fn folded(model: &Model, plan: &[Step]) -> Vec<Step> {
    let kept = plan.iter().filter_map(|step| match step {
        Step::Exchange(exchange) => (!model.is_of_set(exchange.rate())).then(|| step.clone()),
        Step::Repeat { times, steps } => {
            let steps = folded(model, steps);
            (!steps.is_empty()).then(|| Step::repeat(times, steps))
        }
    });
    let mut steps: Vec<Step> = Vec::new();
    for step in kept {
        // Firings that only a member rate stood between read as one step.
        match (steps.last_mut().filter(|_| model.has_sets()), step) {
            (Some(Step::Exchange(last)), Step::Exchange(next))
                if next.outcome().is_none() && last.clone().times(next.units()) == next =>
            {
                *last = next.clone().times(last.units().clone() + next.units());
            }
            (_, step) => steps.push(step),
        }
    }
    steps
}

/// How many steps a player takes in a plan.
pub(super) fn firings(model: &Model, plan: &[Step]) -> Amount {
    Step::firings(&folded(model, plan))
}

fn ratio(amount: &Amount) -> Ratio {
    Ratio::from(amount.0.clone())
}

impl<'a> Blends<'a> {
    pub(super) fn of(model: &'a Model, plan: &[Step]) -> Self {
        let mut blends = Self { model, firings: HashMap::new(), supplies: HashMap::new() };
        let tally = if model.has_sets() { Step::tally(plan) } else { Vec::new() };
        let (members, others): (Vec<_>, Vec<_>) =
            tally.into_iter().partition(|exchange| model.is_of_set(exchange.rate()));
        let effect = |exchange: &Exchange| model.effect(exchange).unwrap_or_default();
        let members: Vec<_> = members.iter().map(effect).collect();
        let is_loan = |good: &&Good| model.built().sets.loans.contains(good.asset());
        let put_back = members.iter().flatten().filter(is_loan).filter(|it| *it.amount() < 0);
        let put_back: HashMap<_, _> = put_back.map(|it| (it.asset(), it.amount())).collect();
        let lends = |goods: &&Vec<Good>| goods.iter().filter(is_loan).all(|it| *it.amount() > 0);
        for goods in members.iter().filter(lends) {
            let is_made = |good: &&Good| model.is_set(good.asset()) && *good.amount() > 0;
            let Some(set) = goods.iter().filter(is_made).find(|it| !is_loan(it)) else { continue };
            let (made, loan) = (ratio(set.amount()), goods.iter().find(is_loan));
            let undone =
                loan.and_then(|it| Some(ratio(put_back.get(it.asset())?) / &it.amount().0));
            let left = &made + undone.unwrap_or_default() * &made;
            let others = goods.iter().filter(|good| !is_made(good));
            let changes = others.map(|good| (good.clone(), ratio(good.amount()) / &made)).collect();
            let supplies = blends.supplies.entry(set.asset().to_owned()).or_default();
            supplies.extend((left > Ratio::ZERO).then_some(Supply { left, changes }));
        }
        for exchange in others.into_iter().filter(|it| *it.units() > 0) {
            let sets = effect(&exchange).into_iter().filter(|good| model.is_set(good.asset()));
            let mut parts: Vec<_> = sets.flat_map(|set| blends.draw(set)).collect();
            parts.iter_mut().for_each(|part| part.amount /= ratio(exchange.units()));
            blends.firings.insert(exchange.times(1), parts);
        }
        blends
    }

    /// The `effect` of an exchange, with members in place of sets.
    pub(super) fn changes(&self, exchange: &Exchange, effect: Vec<Good>) -> Vec<Change> {
        let Some(parts) = self.firings.get(&exchange.clone().times(1)) else {
            return effect.into_iter().map(Change::from).collect();
        };
        let scaled = |Part { change, amount }: &Part| Part {
            change: change.clone(),
            amount: amount * ratio(exchange.units()),
        };
        self.merged(effect, parts.iter().map(scaled).collect())
    }

    /// The same for what the plan leaves over. A set counts as the members that it was made of.
    pub(super) fn leftovers(mut self, goods: &[Good]) -> Vec<Change> {
        let model = self.model;
        let is_set = |good: &&Good| {
            model.is_set(good.asset()) && !model.built().sets.loans.contains(good.asset())
        };
        let taken = goods.iter().filter(is_set).map(|set| set.with(&-ratio(set.amount())));
        let mut parts: Vec<_> = taken.flat_map(|set| self.draw(set)).collect();
        parts.iter_mut().for_each(|part| part.amount = -&part.amount);
        self.merged(goods.to_vec(), parts)
    }

    /// The changes that take the place of the fall of a set.
    fn draw(&mut self, set: Good) -> Vec<Part> {
        // The members of `(egg or 2 duck_egg)` need no word on what they stand for.
        let name = Some(set.asset().to_owned()).filter(|name| !name.starts_with('('));
        let (mut parts, mut pending) = (Vec::new(), vec![(-ratio(set.amount()), set)]);
        while let Some((mut wanted, set)) = pending.pop() {
            let (supplies, mut unexplained) =
                (self.supplies.entry(set.asset().to_owned()).or_default(), Ratio::ZERO);
            while let Some(supply) = supplies.front_mut().filter(|_| wanted > Ratio::ZERO) {
                let taken = wanted.clone().min(supply.left.clone());
                for (good, each) in &supply.changes {
                    let (good, amount) = (good.clone(), each * &taken);
                    if self.model.is_set(good.asset()) {
                        pending.push((-amount, good));
                    } else {
                        let set = name.clone().filter(|_| amount < Ratio::ZERO);
                        parts.push(Part { change: Change { good, set }, amount });
                    }
                }
                // What is gathered has no member to name.
                if supply.changes.is_empty() {
                    unexplained += &taken;
                }
                wanted -= &taken;
                supply.left -= taken;
                if supply.left.is_zero() {
                    supplies.pop_front();
                }
            }
            parts.push(Part { change: set.into(), amount: -(unexplained + wanted) });
        }
        parts
    }

    /// The real ones of some goods together with some parts, each name once.
    fn merged(&self, goods: Vec<Good>, parts: Vec<Part>) -> Vec<Change> {
        let real = goods.into_iter().filter(|good| !self.model.is_set(good.asset()));
        let real = real.map(|good| Part { amount: ratio(good.amount()), change: good.into() });
        let (mut merged, mut places) = (Vec::<Part>::new(), BTreeMap::new());
        for part in real.chain(parts) {
            let Change { good, set } = &part.change;
            let key = (good.account().to_owned(), good.asset().to_owned(), set.clone());
            let at = *places.entry(key).or_insert(merged.len());
            match merged.get_mut(at) {
                Some(earlier) => earlier.amount += part.amount,
                None => merged.push(part),
            }
        }
        merged.retain(|part| !part.amount.is_zero());
        let change = |Part { change, amount }| Change { good: change.good.with(&amount), ..change };
        merged.into_iter().map(change).collect()
    }
}
