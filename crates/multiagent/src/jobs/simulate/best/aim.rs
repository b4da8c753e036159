//! What a player is after: what its runs go on until, or else the model's goal.

use multiagent_kernel::Integer;
use multiagent_solve::{
    Interval,
    play::{Game, Test, follow::Want},
};

use super::chores::{Chores, float};
use crate::{Model, jobs::solve::intervals};

/// The most ways to meet a condition that are weighed against each other.
const GOALS: usize = 16;

pub(super) struct Aim {
    /// Any one of these will do. None is empty.
    pub(super) goals: Vec<Vec<Want>>,
    /// Whether a run ends with its goal.
    pub(super) is_final: bool,
    /// The dates at which the model ends play, each as so much in a slot that only the periods raise.
    pub(super) dates: Vec<Want>,
}

impl Aim {
    pub(super) fn new(model: &Model, game: &Game, chores: &Chores) -> Self {
        let is_date = |want: &Want| {
            let is_time =
                model.checked().rules().time().is_some_and(|it| it.time.index() == want.slot);
            let mut changers = chores.entries.iter().filter(|it| it.chore.added(want.slot) != 0.0);
            is_time || changers.all(|it| it.is_given && it.chore.added(want.slot) > 0.0)
        };
        let until = game.until.as_ref().map_or(Vec::new(), |test| ways_to_meet(test, chores));
        let ends = game.ends.iter().map(|end| bounds(end, chores));
        let dates = ends.filter_map(|way| match way[..] {
            [date] if is_date(&date) && !date.is_ceiling => Some(date),
            _ => None,
        });
        let undated = |ways: &[Vec<Want>]| {
            let goals =
                ways.iter().map(|way| way.iter().copied().filter(|it| !is_date(it)).collect());
            Vec::from_iter(goals.filter(|goal: &Vec<_>| !goal.is_empty()))
        };
        let mut goals = undated(&until);
        let is_final = !goals.is_empty() && goals.iter().all(|goal| until.contains(goal));
        if goals.is_empty() {
            let goal = intervals(model.checked(), model.checked().goal()).unwrap_or_default();
            goals = undated(&[goal.iter().flat_map(|it| bounds(it, chores)).collect()]);
        }
        Self { goals, is_final, dates: dates.collect() }
    }
}

/// A ceiling is wanted only where the balance opens above it.
fn bounds(Interval { slot, least, most }: &Interval, chores: &Chores) -> Vec<Want> {
    let slot = slot.index();
    match most.as_ref().map(float).filter(|most| chores.opening[slot] > *most) {
        Some(amount) => vec![Want { slot, amount, is_ceiling: true }],
        None if *least > Integer::ZERO => vec![Want::at_least(slot, float(least))],
        None => Vec::new(),
    }
}

/// A sum is raised by any one of its terms, and lowered by all.
fn ways_to_meet(test: &Test, chores: &Chores) -> Vec<Vec<Want>> {
    match test {
        Test::Any(parts) => {
            parts.iter().flat_map(|it| ways_to_meet(it, chores)).take(GOALS).collect()
        }
        Test::All(parts) => parts.iter().fold(vec![Vec::new()], |earlier, part| {
            let ways = ways_to_meet(part, chores);
            let joined =
                earlier.iter().flat_map(|one| ways.iter().map(move |it| [&one[..], it].concat()));
            joined.take(GOALS).collect()
        }),
        Test::Within { sum, least, most } => {
            let terms = sum.iter().map(|(slot, weight)| (slot.index(), float(weight)));
            let terms = terms.filter(|(_, weight)| *weight > 0.0);
            let opening: f64 =
                terms.clone().map(|(slot, weight)| chores.opening[slot] * weight).sum();
            if let Some(most) = most.as_ref().map(float).filter(|most| opening > *most) {
                let lowered = |(slot, _): (usize, f64)| Want {
                    slot,
                    amount: (chores.opening[slot] * most / opening).floor(),
                    is_ceiling: true,
                };
                return if most < 0.0 { Vec::new() } else { vec![terms.map(lowered).collect()] };
            } else if *least <= Integer::ZERO {
                return vec![Vec::new()];
            }
            let raised = |(slot, weight): (usize, f64)| {
                vec![Want::at_least(slot, (float(least) / weight).ceil())]
            };
            terms.map(raised).take(GOALS).collect()
        }
    }
}
