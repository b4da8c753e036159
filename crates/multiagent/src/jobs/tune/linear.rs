//! Figures as linear forms of the dials, and the cheapest point at which some of them are as wanted.
//!
//! The best income is the greatest of the incomes of all plans, and each plan's is linear in the
//! prices. So one plan is enough to show a rise, while a fall must hold for every plan: that is a
//! linear program, whose rows are found one by one, as in Kelley's cutting-plane method.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Budget, Integer, Stop};
use multiagent_solve::lp::{Effort, Program, Solution};

use super::dials::{DialSet, Point};

/// What the program's figures are multiplied by, to make them whole.
const WHOLE: f64 = 1e9;
/// The sum of relative changes that is worth it, to move a figure by its own size. It is so large
/// that the program first comes as near as it can, and only then saves on change.
const URGE: f64 = 1e7;
/// The share of a notch that is put down to floats.
const SLIVER: f64 = 1e-4;

/// A figure near some point.
#[derive(Clone, Default)]
pub(super) struct Linear {
    /// What it would be with today's values.
    pub(super) today: f64,
    /// What one unit more of each dial adds. Those that add nothing are left out.
    pub(super) slopes: BTreeMap<usize, f64>,
}

/// A change of the income that some plans are to show.
pub(super) struct Demand<'a> {
    pub(super) plans: &'a [Linear],
    /// Whether they must all earn at least the level, or else at most.
    pub(super) is_rise: bool,
    pub(super) level: f64,
    /// Figures that must not pass 0.
    pub(super) guards: Vec<&'a Linear>,
    /// The lowest and the highest notch of each dial.
    pub(super) ends: &'a [[i64; 2]],
}

impl Linear {
    pub(super) fn through(
        dials: &DialSet,
        point: &Point,
        figure: f64,
        slopes: BTreeMap<usize, f64>,
    ) -> Self {
        let form = Self { today: 0.0, slopes };
        Self { today: figure - form.at(dials, point), ..form }
    }

    pub(super) fn at(&self, dials: &DialSet, point: &Point) -> f64 {
        let term = |(dial, slope): (&usize, &f64)| {
            Some(slope * dials.all[*dial].grid.change(*point.get(dial)?))
        };
        self.today + self.slopes.iter().filter_map(term).sum::<f64>()
    }

    pub(super) fn slope(&self, dial: usize) -> f64 {
        self.slopes.get(&dial).copied().unwrap_or(0.0)
    }
}

impl Demand<'_> {
    /// The point that comes nearest at the least cost. A rise is rounded short, which keeps it within
    /// the guards, and a fall is rounded long, which takes each plan to the level.
    pub(super) fn solve(&self, dials: &DialSet, budget: &Budget) -> Result<Point, Stop> {
        let sign = if self.is_rise { 1.0 } else { -1.0 };
        let gaps = Vec::from_iter(self.plans.iter().map(|plan| sign * (self.level - plan.today)));
        let widest = gaps.iter().copied().fold(0.0, f64::max);
        // Each column turns one dial one way, by a share of its value.
        let helpful = self.plans.iter().flat_map(|plan| &plan.slopes);
        let columns = Vec::from_iter(BTreeSet::from_iter(
            helpful.map(|(&dial, slope)| (dial, sign * slope > 0.0)),
        ));
        if widest <= 0.0 || columns.is_empty() {
            return Ok(Point::new());
        }
        let stretch = |&(dial, is_up): &(usize, bool)| {
            dials.all[dial].grid.scale() * if is_up { 1.0 } else { -1.0 }
        };
        let whole = |figure: f64| Integer::from((figure * WHOLE).round() as i128);
        let (mut program, mut uses) = (Program::default(), vec![Vec::new(); columns.len()]);
        let mut add_row = |program: &mut Program, form: &Linear, factor: f64, limit: f64| {
            let row = program.row(whole(limit.max(0.0)));
            for (&dial, slope) in &form.slopes {
                for at in [false, true]
                    .into_iter()
                    .filter_map(|is_up| columns.binary_search(&(dial, is_up)).ok())
                {
                    uses[at].push((row, whole(factor * slope * stretch(&columns[at]))));
                }
            }
            row
        };
        // The last column is the share of the widest gap that is closed.
        let mut progress = vec![(program.row(whole(1.0)), whole(1.0))];
        for (plan, gap) in self.plans.iter().zip(gaps) {
            progress.push((
                add_row(&mut program, plan, -sign / widest, 1.0 - gap / widest),
                whole(1.0),
            ));
        }
        for guard in &self.guards {
            let turned = guard.slopes.iter().filter(|(dial, _)| {
                [false, true].iter().any(|&up| columns.binary_search(&(**dial, up)).is_ok())
            });
            let size = turned
                .map(|(&dial, slope)| slope.abs() * dials.all[dial].grid.scale())
                .fold(0.0, f64::max);
            if size > 0.0 {
                add_row(&mut program, guard, 1.0 / size, -guard.today / size);
            }
        }
        for (&(dial, is_up), mut uses) in columns.iter().zip(uses) {
            let room = dials.cost_of(dial, self.ends[dial][usize::from(is_up)]);
            uses.push((program.row(whole(room)), whole(1.0)));
            program.column(-whole(1.0), uses);
        }
        let steepest = self
            .plans
            .iter()
            .flat_map(|plan| columns.iter().map(|it| (plan.slope(it.0) * stretch(it)).abs()));
        program
            .column(whole(URGE * widest / steepest.fold(0.0, f64::max)).max(whole(1.0)), progress);

        let Solution::Optimal(optimum) = program.maximize(&mut { Effort::UNLIMITED }, budget)?
        else {
            return Ok(Point::new());
        };
        let mut changes = BTreeMap::<usize, f64>::new();
        for (column, share) in
            optimum.amounts.iter().filter_map(|(at, share)| Some((columns.get(*at)?, share)))
        {
            *changes.entry(column.0).or_default() += share.to_f64_fast() * stretch(column);
        }
        let notches = changes.into_iter().map(|(dial, change)| {
            let notches = dials.all[dial].grid.notch(change).abs();
            let notches =
                if self.is_rise { (notches + SLIVER).floor() } else { (notches - SLIVER).ceil() };
            let [lowest, highest] = self.ends[dial];
            (dial, (notches.copysign(change) as i64).clamp(lowest, highest))
        });
        Ok(notches.filter(|(_, notch)| *notch != 0).collect())
    }
}
