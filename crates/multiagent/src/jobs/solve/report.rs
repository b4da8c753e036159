//! What a solver has shown, once the kernel has replayed it.

use multiagent_claims::{self as claims, Evidence};
use multiagent_evidence::{Flaw, Rejection};
use multiagent_kernel::{Budget, Unwatched};
use serde::Serialize;

use super::{Algorithm, Answer, Lapse, Measure, Solution, UnprovedEstimate};
use crate::{
    Amount, Conclusion, Error, Model, Status, Step, Stop,
    jobs::{Head, Standing},
};

/// How the way to a goal ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SolveOutcome {
    /// The solver ran to its end, and has a plan.
    Found,
    /// No plan reaches the goal.
    Unreachable,
    /// A limit stopped it, or a user's solver had a [`Lapse`]. There may be a plan all the same.
    Stopped,
    /// An outside solution is no plan. That says nothing of whether there is one.
    Rejected,
}

/// What [`solve`](crate::solve) or [`solve_with`](crate::solve_with) has shown.
///
/// Every plan and every cost in it comes from a replay by the kernel. That no plan is cheaper, or
/// that there is none, is the solver's word.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SolveReport {
    #[serde(flatten)]
    head: Head,
    outcome: SolveOutcome,
    conclusion: Conclusion,
    #[serde(flatten)]
    standing: Standing,
    solver: Option<Algorithm>,
    minimize: Vec<Measure>,
    optimal: bool,
    states: u64,
    expanded: u64,
    unproved_estimate: Option<UnprovedEstimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lapse: Option<Lapse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rejected_proposals: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<Amount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rejection: Option<String>,
    /// These four are of the first plan.
    cost: Option<Amount>,
    decimals: u32,
    costs: Vec<Amount>,
    steps: Vec<Step>,
    /// Every plan, where a Pareto front was asked for.
    front: Option<Vec<Solution>>,
    #[serde(skip)]
    plans: Vec<Solution>,
    #[serde(skip)]
    replayed: Vec<claims::Solution>,
    #[serde(skip)]
    model: Model,
}

impl SolveReport {
    pub(super) fn replay(
        model: &Model,
        solver: Option<Algorithm>,
        pareto: bool,
        answer: Answer,
        budget: &Budget,
    ) -> Result<Self, Error> {
        // What was found before a stop is still to be shown, so the replay is not watched.
        let budget = Budget { watch: &Unwatched, ..budget.clone() };
        let (mut replayed, mut stop) = (Vec::new(), answer.stop);
        for steps in answer.plans {
            match claims::Solution::check(model.checked(), steps, &budget) {
                Ok(solution) => replayed.push(solution),
                Err(Rejection::Stopped(cause)) => stop = stop.or(Some(cause)),
                Err(Rejection::Flawed(flaw)) => return Err(Error::of_flaw(model, &flaw)),
            }
        }
        replayed.sort_by(|one, other| one.costs.cmp(&other.costs));
        let (outcome, conclusion) = match (answer.unreachable, replayed.is_empty()) {
            _ if stop.is_some() || answer.lapse.is_some() => {
                (SolveOutcome::Stopped, Conclusion::Undecided)
            }
            _ if answer.rejection.is_some() => (SolveOutcome::Rejected, Conclusion::Finding),
            (false, false) => (SolveOutcome::Found, Conclusion::Clear),
            (true, true) => (SolveOutcome::Unreachable, Conclusion::Finding),
            _ => return Err(Error::of_flaw(model, &Flaw::Objective)),
        };
        let amounts = |plan: &claims::Solution| plan.costs.iter().cloned().map(Amount).collect();
        let mut costs: Vec<Vec<_>> = replayed.iter().map(amounts).collect();
        let mut lower_bound = answer.lower_bound;
        let all = costs.iter_mut().map(|it| &mut it[..]).chain([lower_bound.as_mut_slice()]);
        let minimize = Measure::fitted(model, &mut all.collect::<Vec<_>>());
        let plans =
            replayed.iter().zip(costs).map(|(plan, costs)| Solution::of(model, plan, costs));
        let plans: Vec<_> = plans.collect();
        let first = plans.first();
        Ok(Self {
            head: Head::new(model.version(), stop.map(Stop::of)),
            outcome,
            conclusion,
            standing: Standing::of(model),
            solver,
            decimals: minimize[0].decimals(),
            minimize,
            optimal: answer.optimal && outcome == SolveOutcome::Found,
            states: answer.states,
            expanded: answer.expanded,
            unproved_estimate: answer.unproved,
            lapse: answer.lapse,
            rejected_proposals: answer.cuts,
            lower_bound,
            rejection: answer.rejection,
            cost: first.and_then(|it| it.costs().first().cloned()),
            costs: first.map_or(Vec::new(), |it| it.costs().to_vec()),
            steps: first.map_or(Vec::new(), |it| it.steps().to_vec()),
            front: pareto.then(|| plans.clone()),
            plans,
            replayed,
            model: model.clone(),
        })
    }

    /// How it ended.
    pub fn outcome(&self) -> SolveOutcome {
        self.outcome
    }

    /// A goal that was reached is clear, whoever reviewed the model. One that cannot be is a finding.
    pub fn conclusion(&self) -> Conclusion {
        self.conclusion
    }

    /// How far it can be relied on.
    pub fn status(&self) -> Status {
        self.standing.status
    }

    /// The limit that ended the solver early.
    pub fn stop(&self) -> Option<Stop> {
        self.head.stop
    }

    /// The model that it is about.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// What the costs of a plan count, the most important first.
    pub fn measures(&self) -> &[Measure] {
        &self.minimize
    }

    /// The best plan that was found, or those of the Pareto front from the lowest first cost up.
    pub fn plans(&self) -> &[Solution] {
        &self.plans
    }

    /// The first cost of the first plan, in minor units.
    pub fn cost(&self) -> Option<&Amount> {
        self.cost.as_ref()
    }

    /// The steps of the first plan. There are none without a plan, or if the goal holds at once.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether no plan is cheaper, or the front is whole. This speaks of cost even for
    /// [`Algorithm::Bfs`].
    pub fn is_optimal(&self) -> bool {
        self.optimal
    }

    /// The states that were stored, the start included.
    pub fn states(&self) -> u64 {
        self.states
    }

    /// The states whose successors were tried.
    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// An estimate of the model's that A* could not rely on.
    pub fn unproved_estimate(&self) -> Option<&UnprovedEstimate> {
        self.unproved_estimate.as_ref()
    }

    /// What a user's [`Solver`](crate::Solver) did wrong.
    pub fn lapse(&self) -> Option<&Lapse> {
        self.lapse.as_ref()
    }

    /// How many counts of firings the constraint solver proposed that were not put in order.
    pub fn rejected_proposals(&self) -> Option<u64> {
        self.rejected_proposals
    }

    /// A first cost that the constraint solver has shown no plan to be below, in minor units.
    pub fn lower_bound(&self) -> Option<&Amount> {
        self.lower_bound.as_ref()
    }

    /// Why an outside solution was [`SolveOutcome::Rejected`].
    pub fn rejection(&self) -> Option<&str> {
        self.rejection.as_deref()
    }

    /// The model and the plans as JSON, which anyone can [`verify`](crate::verify). It proves that
    /// they reach the goal at their costs, and nothing about other plans.
    pub fn evidence(&self) -> String {
        Evidence::of_solutions(self.model.checked(), self.model.review, &self.replayed).to_json()
    }
}
