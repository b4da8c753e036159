//! The loop of proposing, ordering and cutting, for one cost after another.

use multiagent_kernel::{Budget, Integer, Stop, limits};

use super::{
    Halt, Solved, Unsuitable, bounds,
    cuts::{self, Cut},
    flows::{self, Flow},
    program::{self, Bounds, Program, Row},
    proposer::{Answer, Proposer},
    task::Task,
};
use crate::{
    End, Path, Proposal,
    lp::Effort,
    order::exhaustive::{NoOrder, arrange},
};

/// The effort for ordering one proposal.
const ORDER_EFFORT: Effort = Effort(50_000_000);
/// The effort for a guess at the cost that is lower than it has to be.
const GUESS_EFFORT: u64 = 5_000;
/// The effort for a search under made-up bounds, and what each of its proposals takes of that.
const TRIAL_EFFORT: u64 = 50_000;
const PROPOSAL_EFFORT: usize = 200;
/// The made-up bounds.
const TRIAL_BOUNDS: [u32; 6] = [1, 4, 32, 1024, 32_768, limits::CP_FIRINGS];
/// Those up to this one are tried even where the true bounds would do, if they are far wider.
const NARROW: u32 = 32;

pub(super) struct Run<'a> {
    task: &'a Task<'a>,
    budget: &'a Budget<'a>,
    cuts: Vec<Cut>,
    best: Option<(Vec<Integer>, Path)>,
    /// The least costs of any proposal that was cut off though it may have had an order.
    doubt: Option<Vec<Integer>>,
    rejected: u64,
    /// No proposal that is left has a lower first cost.
    lower_bound: Option<Integer>,
}

impl<'a> Run<'a> {
    pub(super) fn new(task: &'a Task<'a>, budget: &'a Budget<'a>) -> Self {
        Self {
            task,
            budget,
            cuts: Vec::new(),
            best: None,
            doubt: None,
            rejected: 0,
            lower_bound: None,
        }
    }

    pub(super) fn solve(mut self) -> Result<Solved, Unsuitable> {
        let stop = match self.minimize_all() {
            Ok(()) => None,
            Err(Halt::Stopped(stop)) => Some(stop),
            Err(Halt::Unsuitable(why)) => return Err(why),
        };
        let (costs, path) = self.best.unzip();
        let is_sure =
            self.doubt.as_ref().is_none_or(|doubt| costs.as_ref().is_some_and(|it| it <= doubt));
        let end = match stop {
            Some(stop) => End::Stopped(stop),
            None if path.is_some() => End::Found,
            None if is_sure => End::Exhausted,
            None => End::Stopped(Stop::States),
        };
        let known = [self.doubt, costs].into_iter().flatten().map(|costs| costs[0].clone());
        let lower_bound = match stop {
            Some(_) => self.lower_bound.and_then(|bound| known.chain([bound]).min()),
            None => known.min(),
        };
        let proposal =
            Proposal { end, paths: Vec::from_iter(path), optimal: end == End::Found && is_sure };
        Ok(Solved { proposal, rejected: self.rejected, lower_bound })
    }

    fn minimize_all(&mut self) -> Result<(), Halt> {
        let task = self.task;
        if task.goal.iter().zip(&task.net.opening).all(|(goal, opening)| goal.admits(opening)) {
            self.best = Some((task.cost_of(&[]), Path::new()));
        }
        let flows = flows::find(task, self.budget)?;
        for cost in 0..task.costs.len() {
            let Some(mut proposer) = self.compile(&flows, cost)? else { break };
            let is_bound = cost == 0;
            self.minimize(&mut proposer, cost, is_bound, Effort::UNLIMITED)?;
            match &self.best {
                None if proposer.is_clipped => return Err(Unsuitable::LargeCosts.into()),
                None => break,
                Some((costs, _)) => {
                    if proposer.is_clipped && costs[cost] > proposer.cost_at(proposer.most_steps) {
                        return Err(Unsuitable::LargeCosts.into());
                    }
                }
            }
        }
        Ok(())
    }

    /// The rows and bounds for plans that are no worse than the best, up to some cost. Nothing,
    /// if there is no such plan.
    fn frame(&self, flows: &[Flow], cost: usize) -> Result<Option<(Vec<Row>, Bounds)>, Stop> {
        let mut rows = program::balance_rows(self.task, flows);
        if let Some((costs, _)) = &self.best {
            rows.extend((0..=cost).map(|at| Row::of_cost(self.task, at, costs[at].clone())));
        }
        Ok(bounds::derive(self.task, flows, &rows, self.budget)?.map(|bounds| (rows, bounds)))
    }

    /// Where the bounds are wide or will not do, first looks for a plan under made-up ones, since
    /// its cost may give better. Nothing that is found to be impossible under those is kept.
    fn compile(&mut self, flows: &[Flow], cost: usize) -> Result<Option<Proposer>, Halt> {
        let (task, budget) = (self.task, self.budget);
        let build = |rows, bounds| {
            Proposer::new(task, flows, Program::new(task, rows, bounds), cost, budget)
        };
        let mut trials = TRIAL_BOUNDS.into_iter();
        loop {
            let Some((rows, bounds)) = self.frame(flows, cost)? else { return Ok(None) };
            let trial = trials.next();
            let is_wide = trial.is_some_and(|most| {
                most <= NARROW && bounds.iter().any(|it| *it > Some((4 * most).into()))
            });
            let exact = match (!is_wide).then(|| build(rows.clone(), bounds.clone())) {
                Some(Err(Halt::Unsuitable(why))) if trial.is_some() => Some(why),
                Some(built) => return built.map(Some),
                None => None,
            };
            let made_up =
                bounds.into_iter().map(|it| it.into_iter().chain(trial.map(Integer::from)).min());
            match (build(rows, made_up.collect()), exact) {
                (Ok(mut proposer), _) => {
                    let effort = Effort(TRIAL_EFFORT + 4 * task.moves.len() as u64);
                    self.minimize(&mut proposer, cost, false, effort)?;
                }
                (Err(Halt::Unsuitable(_)), Some(why)) => return Err(why.into()),
                (Err(Halt::Unsuitable(_)), None) => {}
                (Err(stopped), _) => return Err(stopped),
            }
        }
    }

    /// Lowers one cost until no proposal is left, or no effort. While guesses succeed they grow
    /// bolder, so that a wide range of costs takes few of them.
    fn minimize(
        &mut self,
        proposer: &mut Proposer,
        cost: usize,
        is_bound: bool,
        mut effort: Effort,
    ) -> Result<(), Stop> {
        self.cuts.iter().for_each(|cut| proposer.cut(cut));
        let (mut least, mut leap) = (0, 0i32);
        while effort.spend(PROPOSAL_EFFORT) {
            let best = self.best.as_ref().map(|(costs, _)| &costs[cost]);
            let most = best.map_or(proposer.most_steps, |best| proposer.steps_below(best));
            least = proposer.fewest_steps().max(least);
            if is_bound {
                self.lower_bound = Some(proposer.cost_at(least));
            }
            if least > most {
                break;
            }
            proposer.confine(least, most);
            let guess = most - leap.min((most - least) / 2);
            let mut guessing = Effort(GUESS_EFFORT + self.task.moves.len() as u64);
            let allowed = if guess < most { &mut guessing } else { &mut effort };
            let answer = proposer.propose(guess, allowed, self.budget);
            if is_bound && answer.is_err() {
                self.lower_bound = Some(proposer.cost_at(proposer.fewest_steps()));
            }
            match answer? {
                Answer::Counts(counts) => {
                    let known = self.cuts.len();
                    if self.judge(&counts)? {
                        leap = leap.saturating_mul(2).max(1);
                    }
                    self.cuts[known..].iter().for_each(|cut| proposer.cut(cut));
                }
                Answer::None => least = guess + 1,
                Answer::GaveUp => leap = 0,
            }
        }
        Ok(())
    }

    /// Makes a proposal the best plan, or else cuts it off.
    fn judge(&mut self, counts: &[u64]) -> Result<bool, Stop> {
        let (task, budget) = (self.task, self.budget);
        let firings = task.ids.iter().copied().zip(counts.iter().copied());
        let firings: Vec<_> = firings.filter(|(_, count)| *count > 0).collect();
        let mut cuts = cuts::starved(task, counts);
        if cuts.is_empty() {
            let costs = task.cost_of(counts);
            match arrange(task.net, &firings, |_| true, ORDER_EFFORT, budget) {
                Ok(path) => {
                    self.best = Some((costs, path));
                    return Ok(true);
                }
                Err(NoOrder::Stopped(stop @ (Stop::Time | Stop::Interrupt))) => return Err(stop),
                Err(why) => cuts.push(match cuts::landmark(task, counts) {
                    Some(cut) => cut,
                    None if matches!(why, NoOrder::Stuck(_)) => {
                        cuts::core(task, counts, &firings, budget)
                    }
                    None => {
                        self.doubt = self.doubt.take().into_iter().chain([costs]).min();
                        cuts::point(counts)
                    }
                }),
            }
        }
        self.cuts.append(&mut cuts);
        self.rejected += 1;
        if self.rejected > budget.states {
            return Err(Stop::States);
        }
        Ok(false)
    }
}
