//! From what solvers propose to what may be said. No verdict is made anywhere else.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Budget, Integer, Quantity, RateId, Rules, SlotId, Step};
use serde::{Deserialize, Serialize};

use crate::{
    CheckedModel, Lasso, Loop, Played, Proof, Proved, Rejection, Stage, Stockpile,
    exhaustion::Graph, play::open, reach::Reach, rejection::Flaw,
};

/// Whether someone vouches for this version of the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Review {
    /// Someone does.
    Reviewed,
    /// Nobody does.
    Unreviewed,
}

/// How far a finding can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The model is reviewed, and has no open assumption.
    Definitive,
    /// The analysis is the same, but carries no certificate.
    Provisional,
}

impl Status {
    /// The status of any finding about a model.
    pub fn of(model: &CheckedModel, review: Review) -> Self {
        let settled = review == Review::Reviewed && model.open_assumptions().next().is_none();
        if settled { Self::Definitive } else { Self::Provisional }
    }
}

/// The answer of an audit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// A loop repeats forever, or pays on average and has nothing to stop it, or there is a stockpile.
    Unbounded,
    /// The target never passes a bound.
    Bounded,
    /// Only intended rates and luck add value.
    Fair,
    /// None of these was shown.
    Unknown,
}

/// What an audit has shown so far. Each part is checked as it is added, so none can be wrong.
#[derive(Clone, Debug)]
pub struct Findings<'a> {
    model: &'a CheckedModel,
    review: Review,
    target: SlotId,
    loops: Vec<Loop>,
    stockpile: Option<Stockpile>,
    best: Played,
    proof: Option<(Proof, Proved)>,
    rest: Option<(BTreeSet<RateId>, Proof)>,
}

impl<'a> Findings<'a> {
    /// Nothing yet.
    pub fn new(model: &'a CheckedModel, review: Review, target: SlotId) -> Result<Self, Flaw> {
        check_target(model, target)?;
        let (loops, best) = Default::default();
        Ok(Self { model, review, target, loops, stockpile: None, best, proof: None, rest: None })
    }

    /// Lists a loop.
    pub fn add_loop(&mut self, lasso: Lasso, budget: &Budget) -> Result<&Loop, Rejection> {
        let found = Loop::check(self.model, self.review, self.target, lasso, budget)?;
        if found.is_endless() && self.proof.is_some() {
            return Err(Flaw::Contradiction.into());
        }
        self.loops.push(found);
        Ok(&self.loops[self.loops.len() - 1])
    }

    /// Keeps stages that gain as much as one likes.
    pub fn add_stockpile(
        &mut self,
        stages: Vec<Stage<Vec<Step>>>,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        let stockpile = Stockpile::check(self.model, self.target, stages, budget)?;
        if self.proof.is_some() {
            return Err(Flaw::Contradiction.into());
        }
        self.stockpile = Some(stockpile);
        Ok(())
    }

    /// Keeps a plan if it gains more than the best so far.
    pub fn add_plan(&mut self, steps: Vec<Step>, budget: &Budget) -> Result<(), Rejection> {
        let played = Played::check(self.model, self.target, steps, budget)?;
        if self.bound().is_some_and(|bound| played.gain > *bound) {
            return Err(Flaw::Contradiction.into());
        }
        if played.gain > self.best.gain {
            self.best = played;
        }
        Ok(())
    }

    /// Keeps a proof about the whole model if it is the first, or has a lower bound.
    pub fn add_proof(&mut self, proof: Proof, budget: &Budget) -> Result<(), Rejection> {
        let proved = proof.check(self.model, self.target, &BTreeSet::new(), budget)?;
        let passed = proved.bound.as_ref().is_some_and(|bound| self.best.gain > *bound);
        if passed || self.verdict() == Verdict::Unbounded {
            return Err(Flaw::Contradiction.into());
        }
        let lower = |new: &Integer| self.bound().is_none_or(|old| new < old);
        let mut spare = Some((proof, proved));
        if self.proof.is_none() || spare.iter().any(|new| new.1.bound.as_ref().is_some_and(lower)) {
            std::mem::swap(&mut self.proof, &mut spare);
        }
        // The weaker of two proofs may be the only one that rules out loops.
        if let Some((proof, _)) = spare.filter(|it| it.1.no_loop && !self.is_complete()) {
            self.rest = Some((BTreeSet::new(), proof));
        }
        Ok(())
    }

    /// Keeps a proof that no loop is left without some rates, each of which a listed loop uses.
    pub fn add_rest(
        &mut self,
        without: BTreeSet<RateId>,
        proof: Proof,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        let used: BTreeSet<_> = self.loops.iter().flat_map(Loop::rates).collect();
        if let Some(rate) = without.difference(&used).next() {
            return Err(Flaw::NotInLoop(*rate).into());
        }
        if !proof.check(self.model, self.target, &without, budget)?.no_loop {
            return Err(Flaw::LoopsLeft.into());
        }
        self.rest = Some((without, proof));
        Ok(())
    }

    /// The answer.
    pub fn verdict(&self) -> Verdict {
        match &self.proof {
            Some((_, Proved { bound: Some(_), .. })) => Verdict::Bounded,
            Some(_) => Verdict::Fair,
            None if self.stockpile.is_some() => Verdict::Unbounded,
            None if self.loops.iter().any(Loop::is_endless) => Verdict::Unbounded,
            None => Verdict::Unknown,
        }
    }

    /// Whether no loop is left once the rates that were set aside are gone.
    pub fn is_complete(&self) -> bool {
        self.rest.is_some() || self.proof.as_ref().is_some_and(|(_, proved)| proved.no_loop)
    }

    /// The most that the target ever rises above its start, where that is proved.
    pub fn bound(&self) -> Option<&Integer> {
        self.proof.as_ref()?.1.bound.as_ref()
    }

    /// Where the verdict is `fair`, the most that one firing of each intended rate is worth. A rate
    /// that is not listed is worth nothing.
    pub fn income(&self) -> Option<&BTreeMap<RateId, Integer>> {
        self.proof.as_ref().filter(|it| it.1.bound.is_none()).map(|it| &it.1.income)
    }

    /// Whether the verdict is `fair` only for the average of each draw.
    pub fn is_on_average(&self) -> bool {
        self.proof.as_ref().is_some_and(|(_, proved)| proved.bound.is_none() && proved.on_average)
    }

    /// The loops, in the order in which they were added.
    pub fn loops(&self) -> &[Loop] {
        &self.loops
    }

    /// The stages behind a verdict of `unbounded` that no loop shows.
    pub fn stockpile(&self) -> Option<&Stockpile> {
        self.stockpile.as_ref()
    }

    /// Whether there is a stockpile that no listed loop accounts for, since they share no rate.
    pub fn has_unlisted_stockpile(&self) -> bool {
        let listed: BTreeSet<_> = self.loops.iter().flat_map(Loop::rates).collect();
        self.stockpile.as_ref().is_some_and(|stockpile| {
            let passes = stockpile.stages.iter().map(|stage| &stage.pass.steps[..]);
            passes.flat_map(Step::totals).all(|(exchange, _)| !listed.contains(&exchange.rate))
        })
    }

    /// The plan with the highest gain, which is the empty plan at the least.
    pub fn best(&self) -> &Played {
        &self.best
    }

    /// The proof behind a verdict of `bounded` or `fair`.
    pub fn proof(&self) -> Option<&Proof> {
        self.proof.as_ref().map(|(proof, _)| proof)
    }

    /// The rates that were set aside, and the proof that no loop is left without them.
    pub fn rest(&self) -> Option<&(BTreeSet<RateId>, Proof)> {
        self.rest.as_ref()
    }

    /// What the findings are about.
    pub fn subject(&self) -> (&'a CheckedModel, Review, SlotId) {
        (self.model, self.review, self.target)
    }
}

/// What a search looks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objective {
    /// The slot that is to rise.
    pub target: SlotId,
    /// The most single firings.
    pub depth: u64,
    /// The gain that ends the search. Without one, it looks for the highest.
    pub min_gain: Option<Integer>,
    /// Whether a gain counts only with [the other slots](Self::restored) as they opened.
    pub restore: bool,
}

impl Objective {
    /// The slots that must be as they opened: the balances outside the target, and the lists of what
    /// is on its way. The turns and the time may have run on.
    pub fn restored(&self, rules: &Rules) -> Vec<SlotId> {
        let terms = rules.sum().filter(|(sum, _)| *sum == self.target).map_or(&[][..], |it| it.1);
        let is_other = |slot: &SlotId| *slot != self.target && terms.iter().all(|it| it.0 != *slot);
        let lists = rules.time().into_iter().flat_map(|clock| &clock.queues).map(|it| it.1);
        rules.declared_slots().filter(is_other).chain(lists).filter(|_| self.restore).collect()
    }
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// It reached the gain that it looked for.
    Found,
    /// It covered every state within its depth, of which there are this many.
    Exhausted(u64),
    /// A limit stopped it.
    Stopped,
}

/// The result of a search, with its steps replayed.
#[derive(Clone, Debug)]
pub struct SearchFindings<'a> {
    model: &'a CheckedModel,
    review: Review,
    objective: Objective,
    ending: Ending,
    trace: Loop,
}

impl<'a> SearchFindings<'a> {
    /// Replays the steps, and checks that they and the ending fit the objective.
    pub fn new(
        model: &'a CheckedModel,
        review: Review,
        objective: Objective,
        ending: Ending,
        steps: Vec<Step>,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        check_target(model, objective.target)?;
        let (rules, mut end) = (model.rules(), open(model, budget));
        let trace = Loop::replay(
            (model, None),
            review,
            (objective.target, false),
            &mut end,
            steps,
            budget,
        )?;
        let is_restored = |slot| *end.balance(slot) == rules.slot(slot).opening;
        let Played { steps, gain, .. } = &trace.pass;
        let fits = Step::firings(steps) <= Quantity::from(objective.depth)
            && *gain >= Integer::ZERO
            && objective.restored(rules).into_iter().all(is_restored)
            && objective.min_gain.as_ref().is_none_or(|least| *least > Integer::ZERO)
            && objective.min_gain.as_ref().is_some_and(|it| gain >= it)
                == (ending == Ending::Found);
        if !fits {
            return Err(Flaw::Objective.into());
        }
        Ok(Self { model, review, objective, ending, trace })
    }

    /// The steps as a pass with no set-up: their gain, and their certificate or why they have none.
    pub fn trace(&self) -> &Loop {
        &self.trace
    }

    /// What the findings are about.
    pub fn subject(&self) -> (&'a CheckedModel, Review) {
        (self.model, self.review)
    }

    /// What it looked for, and how it ended.
    pub fn objective(&self) -> (&Objective, Ending) {
        (&self.objective, self.ending)
    }

    /// Where the search says that it was exhaustive, does it all again.
    pub fn recount(&self, budget: &Budget) -> Result<(), Rejection> {
        let Ending::Exhausted(states) = self.ending else { return Ok(()) };
        let (Objective { target, depth, .. }, rules) = (self.objective.clone(), self.model.rules());
        let others = self.objective.restored(rules);
        let stated = self.model.open().worth(target) + &self.trace.pass.gain;
        let mut beaten = false;
        if let Some(net) = self.model.net().ok().filter(|_| rules.is_declared(target)) {
            let graph = Graph::new(net, &net.move_ids().collect::<Vec<_>>(), &BTreeSet::new());
            graph.enumerate(Some(depth), states, budget, |balances| {
                let restored = |slot: &SlotId| balances[slot.index()] == net.opening[slot.index()];
                beaten |= balances[target.index()] > stated && others.iter().all(restored);
            })?;
        } else {
            let (model, depth) = (self.model, Some(depth));
            let reach = Reach { model, depth, counts_turns: true, horizon: None };
            reach.enumerate(states, budget, |economy| {
                let restored = |&slot: &SlotId| *economy.balance(slot) == rules.slot(slot).opening;
                beaten |= economy.worth(target) > stated && others.iter().all(restored);
            })?;
        }
        if beaten { Err(Flaw::Objective.into()) } else { Ok(()) }
    }
}

fn check_target(model: &CheckedModel, target: SlotId) -> Result<(), Flaw> {
    if model.is_target(target) { Ok(()) } else { Err(Flaw::Target) }
}
