//! Cheapest paths to a goal: breadth-first search, Dijkstra's and A*, over one [`encoding`].

pub(crate) mod best_first;
mod claims;
mod costs;
mod counting;
mod encoding;
mod ground;
mod guide;
mod labels;
mod projection;
mod regions;
mod roads;
mod variables;
mod vector;

use std::ops::ControlFlow;

use multiagent_kernel::{Budget, Integer, MoveId, Net, Stop};

pub(crate) use self::{
    best_first::Findings,
    costs::Price,
    ground::{Ground, Memory},
};
use self::{
    best_first::Found,
    claims::Claims,
    costs::Costs,
    encoding::Encoding,
    guide::{Guide, Subject},
    regions::Regions,
    roads::Roads,
    variables::Variables,
};
use crate::{
    End, Path, Problem, Proposal,
    bfs::{Bfs, Key},
    engine::{Halt, Meter, Space, StateId},
};

/// Up to this many states, searching them all shows that a goal is out of reach as soon as an
/// abstraction would.
const FEW_STATES: u64 = 1 << 20;

/// The order in which states are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Strategy {
    /// By their firings. That order cannot give a Pareto front, so for one it is Dijkstra's.
    Bfs,
    /// By their cost.
    Dijkstra,
    /// By their cost and an estimate of what is to come.
    AStar,
}

/// What is known of the model's own estimates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EstimateCheck {
    /// There are none, or the search had no use for them.
    Unused,
    /// None is ever above the true cost to a goal.
    Admissible,
    /// One may be.
    Unproved {
        /// Its position in [`Problem::estimates`].
        estimate: usize,
        /// The move that it falls too fast across, or nothing if it is too high at a goal.
        by: Option<MoveId>,
    },
}

/// The result of [`plan`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Planned {
    /// The paths, the cheapest in the first cost first.
    pub proposal: Proposal,
    /// The distinct states that were stored.
    pub states: u64,
    /// How often the successors of a state were listed.
    pub expanded: u64,
    /// What is known of the model's own estimates.
    pub estimate: EstimateCheck,
}

/// Searches for the cheapest path to a goal, or with `pareto` for one to each point of the front.
pub fn plan(
    net: &Net,
    problem: &Problem,
    strategy: Strategy,
    pareto: bool,
    budget: &Budget,
) -> Planned {
    Planner::new(net, problem, strategy, pareto, budget).map_or_else(Planned::stopped, Planner::run)
}

/// A search that is ready to run: the two halves of [`plan`].
pub struct Planner<'a> {
    net: &'a Net,
    problem: &'a Problem,
    budget: &'a Budget<'a>,
    is_breadth_first: bool,
    is_guided: bool,
    pareto: bool,
    encoding: Encoding,
    space: Space<'a>,
    costs: Costs,
    /// One for each sum, or none where nothing needs them.
    guides: Vec<Guide>,
    claims: Option<Claims<'a>>,
    check: EstimateCheck,
    work_per_estimate: usize,
    /// The least that any path to a goal is charged in each sum. It is empty if there is no path.
    floor: Vec<Integer>,
    /// The net as a graph, where it is one and Dijkstra's search is to take it.
    roads: Option<Roads>,
}

impl<'a> Planner<'a> {
    /// Compiles the net, derives estimates from it, and checks those of the model.
    pub fn new(
        net: &'a Net,
        problem: &'a Problem,
        strategy: Strategy,
        pareto: bool,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stop> {
        let (meter, is_guided) = (&mut Meter::new(budget), strategy == Strategy::AStar);
        let estimates = if is_guided { &problem.estimates[..] } else { &[] };
        let encoding = Encoding::new(net, problem, estimates, meter)?;
        let memory = usize::try_from(budget.memory).unwrap_or(usize::MAX);
        let space = Space::open(net, &[], &encoding.ignored, budget, memory)?;
        let survey = space.survey();
        let regions = Regions::new(survey, &problem.goal);
        let costs = Costs::new(net, problem, &survey.live, &regions, meter)?;

        let (mut claims, mut check) = (None, EstimateCheck::Unused);
        if !estimates.is_empty() {
            let made = claims.insert(Claims::new(estimates, survey, &regions, meter)?);
            check = made.check(net, &problem.goal, &survey.live, &costs, &regions, meter)?;
        }

        let mut guides = Vec::new();
        let mut is_possible = regions.region(problem.goal.iter().cloned()).is_some();
        let is_large = variables::most_states(survey, &regions) > FEW_STATES.min(budget.states);
        if is_possible && (is_guided || is_large) {
            let variables = Variables::new(net, survey, &problem.goal, &regions, meter)?;
            let subject = Subject { net, survey, regions: &regions, variables: &variables, budget };
            for sum in 0..costs.sums() {
                guides.push(Guide::derive(&subject, &costs, sum, meter)?);
            }
            if let Some(turns) = encoding.turns.filter(|_| is_large) {
                let firings = Guide::derive(&subject, &Costs::firings(net), 0, meter)?;
                is_possible =
                    firings.ahead(&space, StateId::START).is_some_and(|it| it <= turns.into());
            }
        }
        let least = |sum| match guides.get(sum) {
            Some(guide) => Guide::ahead(guide, &space, StateId::START),
            None => Some(Integer::ZERO),
        };
        let floor = (0..costs.sums()).map(least).collect::<Option<_>>().filter(|_| is_possible);
        let planner = Self {
            roads: None,
            is_breadth_first: strategy == Strategy::Bfs && !pareto,
            work_per_estimate: guides
                .iter()
                .map(Guide::work)
                .chain(claims.iter().map(Claims::work))
                .sum(),
            floor: floor.unwrap_or_default(),
            net,
            problem,
            budget,
            is_guided,
            pareto,
            encoding,
            space,
            costs,
            guides,
            claims,
            check,
        };
        Ok(Self { roads: Roads::of(&planner, meter)?, ..planner })
    }

    /// What the net alone shows each sum to cost at the least, or nothing if it shows that no goal is
    /// in reach. For A*, that is the derived estimate of the opening state.
    pub fn floor(&self) -> Option<Vec<Integer>> {
        let whole = |(sum, floor)| floor - self.costs.level(sum, &self.space, StateId::START);
        (!self.floor.is_empty()).then(|| self.floor.iter().enumerate().map(whole).collect())
    }

    /// Searches.
    pub fn run(mut self) -> Planned {
        let (mut findings, states, is_cheapest) = if self.floor.is_empty() {
            (Findings::default(), 1, false)
        } else if let Some(roads) = &self.roads {
            let (findings, states) = roads.search(self.budget);
            (findings, states, true)
        } else if self.is_breadth_first {
            let searched = Bfs::over(self.space, self.budget);
            let (findings, states) = match searched {
                Ok(bfs) => breadth_first(bfs, self.problem, self.encoding.turns),
                Err(stop) => return Planned::stopped(stop),
            };
            (findings, states, self.costs.follow_length())
        } else {
            let pareto = self.pareto;
            let findings = best_first::search(&mut self, pareto);
            let is_misled = matches!(self.check, EstimateCheck::Unproved { .. });
            let is_floor = findings.front.first().is_some_and(|found| found.cost == self.floor);
            (findings, self.space.arena().len() as u64, !is_misled || is_floor)
        };

        let points = findings.front.len();
        findings.front.retain(|found| self.encoding.fits(self.net, &found.moves, self.budget));
        findings.stop = findings.stop.or((findings.front.len() < points).then_some(Stop::Digits));
        findings.into_planned(states, is_cheapest, self.check)
    }
}

impl Findings {
    /// What a breadth-first run to the first goal comes to.
    pub(crate) fn of_first(
        run: Result<(), Halt>,
        expanded: u64,
        path: impl Fn(StateId) -> Vec<MoveId>,
    ) -> Self {
        let mut findings = Self { expanded, ..Self::default() };
        match run {
            Ok(()) => {}
            Err(Halt::At(id)) => {
                findings.front.push(Found { cost: Vec::new(), moves: path(id) });
                findings.expanded += u64::from(id != StateId::START);
            }
            Err(Halt::Stopped(stop)) => findings.stop = Some(stop),
        }
        findings
    }

    pub(crate) fn into_planned(
        self,
        states: u64,
        is_cheapest: bool,
        estimate: EstimateCheck,
    ) -> Planned {
        let Self { front, stop, expanded } = self;
        let whole = if front.is_empty() { End::Exhausted } else { End::Found };
        let end = stop.map_or(whole, End::Stopped);
        let paths = front.iter().map(|found| runs(&found.moves)).collect();
        let proposal = Proposal { end, paths, optimal: end == End::Found && is_cheapest };
        Planned { proposal, states, expanded, estimate }
    }
}

impl Planned {
    fn stopped(stop: Stop) -> Self {
        let proposal = Proposal { end: End::Stopped(stop), paths: Vec::new(), optimal: false };
        Self { proposal, states: 0, expanded: 0, estimate: EstimateCheck::Unused }
    }
}

/// The first goal in the order of a plain queue, and the number of states up to it.
fn breadth_first(mut bfs: Bfs, problem: &Problem, turns: Option<u64>) -> (Findings, u64) {
    let run = bfs.run(Key::Balances, turns.unwrap_or(u64::MAX), |space, id| {
        let is_goal = problem.goal.iter().all(|interval| interval.contains(space, id));
        if is_goal { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let arena = bfs.space.arena();
    (Findings::of_first(run, bfs.expanded, |id| arena.path(id)), arena.len() as u64)
}

fn runs(moves: &[MoveId]) -> Path {
    moves.chunk_by(|left, right| left == right).map(|run| (run[0], run.len().into())).collect()
}
