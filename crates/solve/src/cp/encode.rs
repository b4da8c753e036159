//! Writes an integer program as Pumpkin's variables, clauses and propagators.

use std::collections::BTreeMap;

use dashu_base::DivEuclid;
use multiagent_kernel::{Budget, Integer, Phase, Stop, limits};
use pumpkin_core::{
    Solver,
    options::{RestartOptions, SolverOptions},
    predicate,
    predicates::Predicate,
    proof::{ConstraintTag, InferenceCode},
    variables::{DomainId, TransformableVariable},
};
use pumpkin_propagators::arithmetic::LinearLessOrEqualPropagatorArgs;

use super::{
    at_most_one::AtMostOne,
    flows::Flow,
    program::{Program, Reason, Row},
    stages::{self, Stage},
    task::{Task, ZERO},
};
use crate::lp::common_factor;

/// The bytes of the budget that pay for one move in the crossings of a flow.
const CROSSING_BYTES: u64 = 256;

/// A number that Pumpkin can add to another such without overflow.
pub(super) fn small(number: &Integer) -> Option<i32> {
    i32::try_from(number).ok().filter(|number| number.unsigned_abs() <= limits::CP_AMOUNT)
}

/// A row in its lowest terms, over the columns that can be above 0.
pub(super) struct Scaled {
    terms: Vec<(usize, i32)>,
    limit: i32,
}

impl Scaled {
    /// Nothing if the row is too large for Pumpkin. Column `at` is from 0 to `most[at]`.
    pub(super) fn new(terms: &[(usize, Integer)], limit: &Integer, most: &[i32]) -> Option<Self> {
        let terms: Vec<_> =
            terms.iter().filter(|(at, each)| most[*at] > 0 && each != ZERO).collect();
        let reach = |up: bool| -> Integer {
            terms
                .iter()
                .filter(|(_, each)| (each > ZERO) == up)
                .map(|(at, each)| each * most[*at])
                .sum()
        };
        let (lowest, highest) = (reach(false), reach(true));
        if highest <= *limit || lowest > *limit {
            return Some(Self { terms: Vec::new(), limit: -i32::from(highest > *limit) });
        }
        let divisor = common_factor(terms.iter().map(|(_, each)| each));
        let (lowest, limit) = (lowest / &divisor, limit.div_euclid(&divisor));
        // Pumpkin adds up what is spent in 64 bits, but not a single term, nor what is left.
        let too_much = &limit - &lowest + 1u8;
        let scale = |(at, each): &&(usize, Integer)| {
            let each = (each / &divisor).min(too_much.clone());
            small(&(&each * most[*at])).and(small(&each)).map(|each| (*at, each))
        };
        small(&lowest)?;
        Some(Self { terms: terms.iter().map(scale).collect::<Option<_>>()?, limit: small(&limit)? })
    }
}

pub(super) struct Encoder {
    pub(super) solver: Solver,
    pub(super) tag: ConstraintTag,
    /// A variable that is decided last. Pumpkin looks for an open variable before each decision,
    /// from the first, and this one ends that search at once.
    pub(super) sentinel: DomainId,
    /// The columns of the program, and then those that the encoding adds.
    pub(super) columns: Vec<DomainId>,
    pub(super) most: Vec<i32>,
    /// For each flow with stages, the option that each takes.
    pub(super) choices: Vec<Vec<DomainId>>,
    /// Pumpkin makes no variable once a clause has failed, so clauses wait here to the end.
    pub(super) clauses: Vec<Vec<Predicate>>,
    /// For a move that shares an option with others, the option's column and how many share it.
    options: BTreeMap<usize, (usize, usize)>,
}

impl Encoder {
    pub(super) fn new(most: &[i32]) -> Self {
        let restart_options = RestartOptions {
            min_num_conflicts_before_first_restart: 100,
            ..RestartOptions::default()
        };
        let options =
            SolverOptions { restart_options, memory_preallocated: 1, ..SolverOptions::default() };
        let mut solver = Solver::with_options(options);
        let (tag, sentinel) = (solver.new_constraint_tag(), solver.new_bounded_integer(0, 1));
        let columns = most.iter().map(|&most| solver.new_bounded_integer(0, most)).collect();
        let (choices, clauses, options) = Default::default();
        Self { solver, tag, sentinel, columns, most: most.to_vec(), choices, clauses, options }
    }

    pub(super) fn column(&mut self, most: i32) -> usize {
        self.columns.push(self.solver.new_bounded_integer(0, most));
        self.most.push(most);
        self.columns.len() - 1
    }

    /// Writes the flows and the rows. It gives back any row that is too large, and then stops.
    pub(super) fn write<'a>(
        &mut self,
        task: &Task,
        flows: &[Flow],
        program: &'a Program,
        budget: &Budget,
    ) -> Result<Option<&'a Row>, Stop> {
        let (mut is_passed_once, mut unstaged) = (vec![false; task.users.len()], Vec::new());
        for flow in flows {
            budget.check(Phase::Ceilings, 0)?;
            flow.slots[..flow.acyclic].iter().for_each(|&slot| is_passed_once[slot] = true);
            if flow.is_new {
                match stages::of(task, flow) {
                    Some(stages) => self.stages(&stages),
                    None => unstaged.push(flow),
                }
            }
        }
        for flow in &unstaged {
            budget.check(Phase::Ceilings, 0)?;
            let limit = usize::try_from(budget.memory / CROSSING_BYTES).unwrap_or(usize::MAX)
                / unstaged.len();
            flow.crossings(limit).into_iter().for_each(|movers| self.exclude(movers));
        }
        for row in &program.rows {
            budget.check(Phase::Ceilings, 0)?;
            let Some(scaled) = Scaled::new(&row.terms, &row.limit, &self.most) else {
                // What moves keep and guard is checked again when they are ordered.
                if row.reason == Reason::Guard {
                    continue;
                }
                return Ok(Some(row));
            };
            match row.reason {
                Reason::Floor(slot) | Reason::Ceiling(slot) if is_passed_once[slot] => {
                    self.passage(scaled)
                }
                _ => self.row(scaled),
            }
        }
        Ok(None)
    }

    fn stages(&mut self, stages: &[Stage]) {
        let variable =
            |stage: &Stage| self.solver.new_bounded_integer(0, stage.options.len() as i32);
        let choices: Vec<_> = stages.iter().map(variable).collect();
        for (depth, (stage, &choice)) in stages.iter().zip(&choices).enumerate() {
            for (movers, at) in stage.options.iter().zip(0..) {
                let taken = self.any(movers);
                if movers.len() > 1 {
                    self.at_most_one(movers);
                    movers.iter().for_each(|&it| {
                        _ = self.options.entry(it).or_insert((taken, movers.len()))
                    });
                }
                let (is_later, is_earlier) =
                    (predicate![choice >= at + 1], predicate![choice <= at - 1]);
                self.clauses.push(vec![!self.fires(taken), !is_later]);
                self.clauses.push(vec![!self.fires(taken), !is_earlier]);
                self.clauses.push(vec![self.fires(taken), is_later, is_earlier]);
            }
            if stage.is_needed {
                self.clauses.push(vec![predicate![choice <= stage.options.len() as i32 - 1]]);
            }
            let Some(&following) = choices.get(depth + 1) else { continue };
            let unmade = stages[depth + 1].options.len();
            for (&next, at) in stage.next.iter().chain([&unmade]).zip(0..) {
                let next = next.min(unmade) as i32;
                self.clauses
                    .push(vec![predicate![choice <= at - 1], predicate![following >= next]]);
            }
            for (&end, at) in stage.end.iter().zip(0..).filter(|(end, _)| **end < unmade) {
                let (is_near, is_unmade) = (
                    predicate![following <= end as i32 - 1],
                    predicate![following >= unmade as i32],
                );
                self.clauses.push(vec![predicate![choice >= at + 1], is_near, is_unmade]);
            }
        }
        self.choices.push(choices);
    }

    fn fires(&self, at: usize) -> Predicate {
        let column = self.columns[at];
        predicate![column >= 1]
    }

    /// A column that is above 0 exactly when one of some columns is.
    fn any(&mut self, columns: &[usize]) -> usize {
        if let [only] = columns {
            return *only;
        }
        let any = self.column(1);
        self.clauses
            .push(columns.iter().map(|&at| self.fires(at)).chain([!self.fires(any)]).collect());
        for &at in columns {
            self.clauses.push(vec![!self.fires(at), self.fires(any)]);
        }
        any
    }

    /// The row of a slot that holds the token once at most: if it leaves, it must have come.
    fn passage(&mut self, row: Scaled) {
        if row.limit != 0
            || row.terms.iter().any(|&(at, each)| each.abs() != 1 || self.most[at] != 1)
        {
            return self.row(row);
        }
        let side =
            |sign| row.terms.iter().filter(|(_, each)| *each == sign).map(|(at, _)| *at).collect();
        let (mut these, those): (Vec<_>, Vec<_>) = (side(1), side(-1));
        self.at_most_one(&these);
        if these.len() > 2 {
            these = vec![self.any(&these)];
        }
        for this in these {
            self.clauses
                .push(those.iter().map(|&at| self.fires(at)).chain([!self.fires(this)]).collect());
        }
    }

    pub(super) fn row(&mut self, Scaled { terms, limit }: Scaled) {
        if terms.is_empty() {
            return self.clauses.extend((limit < 0).then(Vec::new));
        }
        let weights = || terms.iter().map(|(_, each)| i64::from(*each));
        if terms.iter().all(|(at, _)| self.most[*at] == 1) {
            let excess = weights().filter(|each| *each > 0).sum::<i64>() - i64::from(limit);
            if weights().all(|each| each.abs() >= excess) {
                let eases = |&(at, each): &(usize, i32)| {
                    if each < 0 { self.fires(at) } else { !self.fires(at) }
                };
                return self.clauses.push(terms.iter().map(eases).collect());
            }
            if weights().all(|each| each <= limit.into() && 2 * each > limit.into()) {
                return self.exclude(terms.iter().map(|(at, _)| *at).collect());
            }
        }
        let x = terms.iter().map(|&(at, each)| self.columns[at].scaled(each)).collect();
        self.solver.add_propagator(LinearLessOrEqualPropagatorArgs {
            x,
            c: limit,
            constraint_tag: self.tag,
        });
    }

    /// Lets one of some columns be 1 at most, where a whole option stands for its moves.
    fn exclude(&mut self, mut columns: Vec<usize>) {
        let mut present = BTreeMap::<_, usize>::new();
        for option in columns.iter().filter_map(|at| self.options.get(at)) {
            *present.entry(*option).or_default() += 1;
        }
        present.retain(|(_, size), count| size == count);
        columns
            .retain(|at| self.options.get(at).is_none_or(|option| !present.contains_key(option)));
        columns.extend(present.keys().map(|(option, _)| option));
        self.at_most_one(&columns);
    }

    fn at_most_one(&mut self, columns: &[usize]) {
        let columns: Vec<_> = columns.iter().copied().filter(|&at| self.most[at] > 0).collect();
        match columns[..] {
            [] | [_] => {}
            [one, other] => self.clauses.push(vec![!self.fires(one), !self.fires(other)]),
            _ => {
                let flags = columns.iter().map(|&at| self.columns[at]).collect();
                self.solver.add_propagator(AtMostOne {
                    flags,
                    code: InferenceCode::unknown_label(self.tag),
                });
            }
        }
    }
}
