//! Pumpkin, set up to propose counts of firings under a falling limit on one cost.

use dashu_base::DivEuclid;
use multiagent_kernel::{Budget, Integer, MoveId, Phase, SlotId, Stop, limits};
use pumpkin_conflict_resolvers::resolvers::ResolutionResolver;
use pumpkin_core::{
    Solver,
    branching::branchers::autonomous_search::AutonomousSearch,
    predicate,
    proof::ConstraintTag,
    results::{ProblemSolution, SatisfactionResultUnderAssumptions as Satisfaction},
    termination::TerminationCondition,
    variables::DomainId,
};

use super::{
    Halt, Unsuitable,
    bounds::is_open,
    branch::Thrifty,
    cuts::{Claim, Cut},
    encode::{Encoder, Scaled, small},
    flows::Flow,
    prices,
    program::{Program, Reason},
    task::{Task, ZERO},
};
use crate::lp::{Effort, common_factor};

/// About what Pumpkin holds for a column with its clauses, and for a term of a row, in bytes.
const COLUMN_BYTES: u64 = 2_000;
const TERM_BYTES: u64 = 150;

pub(super) enum Answer {
    Counts(Vec<u64>),
    /// It is proved that there are none.
    None,
    GaveUp,
}

/// It counts the cost in steps: the cost is `base + steps × step`.
pub(super) struct Proposer {
    solver: Solver,
    tag: ConstraintTag,
    brancher: AutonomousSearch<Thrifty>,
    resolver: ResolutionResolver,
    counts: Vec<DomainId>,
    steps: DomainId,
    base: Integer,
    step: Integer,
    /// The most steps that it can count, and whether some counts may take more.
    pub(super) most_steps: i32,
    pub(super) is_clipped: bool,
}

impl Proposer {
    pub(super) fn new(
        task: &Task,
        flows: &[Flow],
        mut program: Program,
        cost: usize,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let moves = task.moves.len();
        let open = (0..moves).filter(|&at| is_open(&program.bounds[at]));
        if let Some(at) = open.min_by_key(|&at| program.bounds[at].is_some()) {
            return Err(unbounded(task.ids[at], &program.bounds[at]).into());
        }
        let terms = program.rows.iter().map(|row| row.terms.len() as u64).sum::<u64>();
        if COLUMN_BYTES * program.columns.len() as u64 + TERM_BYTES * terms > budget.memory {
            return Err(Stop::Memory.into());
        }
        // A column of a guard that is too large is left out, and the rows that name it too.
        let most: Vec<_> =
            program.bounds.iter().map(|most| most.as_ref().and_then(small)).collect();
        program.rows.retain(|row| row.terms.iter().all(|(at, _)| most[*at].is_some()));
        let most: Vec<_> = most.iter().map(|most| most.unwrap_or(0)).collect();
        let mut encoder = Encoder::new(&most);
        if let Some(row) = encoder.write(task, flows, &program, budget)? {
            return Err(Halt::Unsuitable(match row.reason {
                Reason::Floor(slot) | Reason::Ceiling(slot) => {
                    Unsuitable::LargeAmounts(SlotId::new(slot))
                }
                Reason::Cost(_) | Reason::Guard => Unsuitable::LargeCosts,
            }));
        }

        let each = &task.costs[cost];
        let step = common_factor((0..moves).filter(|&at| most[at] > 0).map(|at| &each[at]));
        let reach = |up: bool| -> Integer {
            (0..moves).filter(|&at| (each[at] > *ZERO) == up).map(|at| &each[at] * most[at]).sum()
        };
        let base = reach(false);
        let mut highest = reach(true);
        for row in program.rows.iter().filter(|row| row.reason == Reason::Cost(cost)) {
            highest = highest.min(row.limit.clone());
        }
        let range = small(&(highest - &base).div_euclid(&step).max(Integer::ZERO));
        let most_steps = range.unwrap_or(limits::CP_AMOUNT as i32);
        let steps = encoder.column(most_steps);
        let bound = |weight: &Integer, each: &[Integer], rebate: &Integer, most: &[i32]| {
            let terms = each.iter().cloned().enumerate().chain([(steps, -(weight * &step))]);
            Scaled::new(&terms.collect::<Vec<_>>(), &(weight * &base + rebate), most)
        };
        encoder.row(bound(&Integer::ONE, each, ZERO, &encoder.most).ok_or(Unsuitable::LargeCosts)?);
        // Where tokens compete in stages, the relaxation lets them all share, and so says little.
        let priced = if encoder.choices.len() > 1 {
            Vec::new()
        } else {
            prices::rows(&program, each, budget)?
        };
        let mut rows = priced
            .iter()
            .filter_map(|it| Some((it, bound(&it.weight, &it.each, &it.rebate, &encoder.most)?)));
        let mut dearest = each;
        if let Some((priced, row)) = rows.next() {
            encoder.row(row);
            dearest = &priced.each;
        }

        let Encoder { mut solver, tag, sentinel, columns, choices, clauses, .. } = encoder;
        for (at, clause) in clauses.into_iter().enumerate() {
            if at % 1024 == 0 {
                budget.check(Phase::Ceilings, 0)?;
            }
            solver.add_clause(clause, tag);
        }
        let mut order: Vec<_> = (0..moves).collect();
        order.sort_by_key(|&at| std::cmp::Reverse((&dearest[at], &each[at])));
        let rest = order.into_iter().chain(moves..columns.len()).map(|at| columns[at]);
        let brancher =
            AutonomousSearch::new(Thrifty::new(choices, rest.chain([sentinel]).collect()));
        let (counts, steps) = (columns[..moves].to_vec(), columns[steps]);
        let (resolver, is_clipped) = (ResolutionResolver::default(), range.is_none());
        Ok(Self {
            solver,
            tag,
            brancher,
            resolver,
            counts,
            steps,
            base,
            step,
            most_steps,
            is_clipped,
        })
    }

    /// The most steps that cost less than this.
    pub(super) fn steps_below(&self, cost: &Integer) -> i32 {
        let steps = (cost - &self.base - 1u8).div_euclid(&self.step).max(Integer::NEG_ONE);
        small(&steps).map_or(self.most_steps, |steps| steps.min(self.most_steps))
    }

    pub(super) fn cost_at(&self, steps: i32) -> Integer {
        &self.base + &self.step * steps
    }

    /// The fewest steps that are not yet ruled out.
    pub(super) fn fewest_steps(&self) -> i32 {
        self.solver.lower_bound(&self.steps)
    }

    /// Rules out, for good, all but these numbers of steps.
    pub(super) fn confine(&mut self, least: i32, most: i32) {
        let steps = self.steps;
        self.solver.add_clause([predicate![steps >= least]], self.tag);
        self.solver.add_clause([predicate![steps <= most]], self.tag);
    }

    pub(super) fn cut(&mut self, cut: &Cut) {
        // A count is at most a bound, and the bounds are small.
        let claims = cut.iter().map(|claim| match *claim {
            Claim::More(at, than) => predicate![self.counts[at] >= than as i32 + 1],
            Claim::Fewer(at, than) => predicate![self.counts[at] <= than as i32 - 1],
        });
        self.solver.add_clause(claims, self.tag);
    }

    /// Looks for counts of at most so many steps. A decision or a conflict is a unit of effort.
    pub(super) fn propose(
        &mut self,
        most: i32,
        effort: &mut Effort,
        budget: &Budget,
    ) -> Result<Answer, Stop> {
        let mut watch = Watch { effort, budget, stop: None };
        let limit = [predicate![self.steps <= most]];
        match self.solver.satisfy_under_assumptions(
            &mut self.brancher,
            &mut watch,
            &mut self.resolver,
            &limit,
        ) {
            Satisfaction::Satisfiable(found) => {
                let count =
                    |&count| found.solution().get_integer_value(count).unsigned_abs().into();
                Ok(Answer::Counts(self.counts.iter().map(count).collect()))
            }
            Satisfaction::Unsatisfiable(_) | Satisfaction::UnsatisfiableUnderAssumptions(_) => {
                Ok(Answer::None)
            }
            Satisfaction::Unknown(_) => watch.stop.map_or(Ok(Answer::GaveUp), Err),
        }
    }
}

fn unbounded(id: MoveId, bound: &Option<Integer>) -> Unsuitable {
    if bound.is_some() { Unsuitable::ManyFirings(id) } else { Unsuitable::Unbounded(id) }
}

struct Watch<'a> {
    effort: &'a mut Effort,
    budget: &'a Budget<'a>,
    stop: Option<Stop>,
}

impl TerminationCondition for Watch<'_> {
    fn should_stop(&mut self) -> bool {
        self.stop = self.budget.check(Phase::States, 0).err();
        self.stop.is_some() || !self.effort.spend(1)
    }
}
