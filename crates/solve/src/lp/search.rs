//! One question about a [cone](super::cone), as far as floats can answer it.

use multiagent_kernel::{Budget, Integer, Stop};
use rustc_hash::FxHashSet;

use super::{
    Effort, Prices, Program, Ratio, Ray, Solution, Sparse, Verdict,
    costs::Costs,
    exact::{self, Misfit},
    float::{self, Goal, Start},
    sweep::{self, Manner},
    undoable::Substitution,
};

/// Among more columns than this, floats find a ray sooner than the exact simplex.
const FEW: usize = 40;
/// The effort that goes into checking the suspects of one propagation.
const SUSPECTS: u64 = 1_000_000;

/// What is wanted of a search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    Proof,
    Rays,
}

/// It has prices only where the aim was a proof.
pub(super) type Found = Verdict<Option<Prices>>;

/// Where the last search ended.
#[derive(Default)]
pub(super) struct Memory {
    pub(super) prices: Vec<f64>,
    for_ray: Start,
    for_prices: Start,
}

pub(super) struct Search<'a> {
    pub(super) program: &'a Program,
    pub(super) costs: &'a Costs<'a>,
    pub(super) pins: &'a [(usize, Ratio)],
    pub(super) aim: Aim,
    pub(super) effort: &'a mut Effort,
    pub(super) budget: &'a Budget<'a>,
}

impl Search<'_> {
    /// The rays that propagation shows.
    pub(super) fn by_costs(&mut self) -> Result<Option<Found>, Stop> {
        let costs @ Costs { core, looks, .. } = self.costs;
        self.effort.spend(2 * core.size() + looks);
        let room = if self.aim == Aim::Proof { 100_000 + core.size() } else { 10_000 };
        let mut suspects = costs.suspects(room);
        if self.aim == Aim::Proof && !suspects.is_empty() {
            suspects.extend(Costs::plain(core).suspects(room));
        }
        self.rays(suspects)
    }

    /// By sweeps, or else by the simplex in floats.
    pub(super) fn at_length(&mut self, memory: &mut Memory) -> Result<Option<Found>, Stop> {
        let costs @ Costs { core, .. } = self.costs;
        // Where the sweeps have failed once, they most likely would again.
        if !memory.for_prices.is_warm() {
            let (costs, prices) = (&costs.narrowed(), &mut memory.prices);
            if let Some(rays) = self.rays(costs.suspects(core.size()))? {
                return Ok(Some(rays));
            }
            if let Some(found) = self.by_sweeps((costs, None), Manner::FALLING, &[20], prices)? {
                return Ok(Some(found));
            }
            self.effort.spend(20 * core.size());
            let substitution = Substitution::of(core);
            let reduced = substitution.as_ref().map(|it| core.over(&it.sketch));
            let reduced = reduced.as_ref().map(|core| Costs::new(core).narrowed());
            let swept = (reduced.as_ref().unwrap_or(costs), substitution.as_ref());
            if let Some(found) = self.by_sweeps(swept, Manner::BOTH_WAYS, &[20, 100], prices)? {
                return Ok(Some(found));
            }
        }
        self.by_library(memory)
    }

    /// After each stretch of so many sweeps, it looks for a ray where they are stuck.
    fn by_sweeps(
        &mut self,
        (costs, substitution): (&Costs, Option<&Substitution>),
        manner: Manner,
        stretches: &[usize],
        prices: &mut Vec<f64>,
    ) -> Result<Option<Found>, Stop> {
        let mut next = costs.start(prices);
        for sweeps in stretches {
            let allowance = self.effort.0.min((sweeps * costs.core.size()) as u64);
            let mut share = Effort(allowance);
            let settled = sweep::settle(costs, &mut next, manner, &mut share, self.budget)?;
            self.effort.spend((allowance - share.0) as usize);
            tracing::debug!(sweeps, settled = settled.is_ok(), "prices were swept");
            let Err(strained) = settled else {
                substitution.inspect(|it| it.restore(&mut next));
                *prices = next;
                return self.confirm(prices);
            };
            let suspects =
                [16, 256].map(|count| self.with_trades(&strained[..count.min(strained.len())]));
            if let Some(rays) = self.rays(suspects.into())? {
                return Ok(Some(rays));
            }
        }
        Ok(None)
    }

    /// Some columns, and those that buy or sell one of their rows outright. Such a column sets a
    /// bound, and so is never seen to gain.
    fn with_trades(&self, columns: &[usize]) -> Vec<usize> {
        let core = self.costs.core;
        let open_rows = |column: usize| {
            let rows = core.sketch.uses(column).iter().map(|entry| entry.0 as usize);
            rows.filter(|&row| core.pins[row].is_none())
        };
        let rows: FxHashSet<_> = columns.iter().flat_map(|&column| open_rows(column)).collect();
        let traders =
            rows.iter().flat_map(|&row| core.sketch.users(row).chain(core.sketch.makers(row)));
        let trades = traders.filter(|&column| core.has[column] && open_rows(column).count() == 1);
        trades.chain(columns.iter().copied()).collect()
    }

    /// Makes prices exact, or finds the ray that floats were too coarse for.
    fn confirm(&mut self, proposed: &[f64]) -> Result<Option<Found>, Stop> {
        if self.aim == Aim::Rays {
            return Ok(Some(Verdict::Priced(None)));
        }
        let whole @ (_, core) = (self.program, self.costs.core);
        let exact = exact::prices(whole, self.pins, proposed, self.effort, self.budget)?;
        let Misfit { gaining, is_tight } = match exact {
            Ok(prices) => return Ok(Some(Verdict::Priced(Some(prices)))),
            Err(misfit) => misfit,
        };
        for seed in gaining.into_iter().take(FEW) {
            let nearby = core.around(seed, &is_tight);
            if let Some(mix) = self.ray_by_simplex(&nearby)? {
                return Ok(Some(Verdict::Rays(vec![Ray { mix, nearby }])));
            }
        }
        Ok(None)
    }

    fn by_library(&mut self, memory: &mut Memory) -> Result<Option<Found>, Stop> {
        let whole @ (costs, columns) = (self.costs, &self.costs.core.columns[..]);
        let start = &mut memory.for_prices;
        let vertex = float::solve(whole, Goal::Prices, start, self.effort, self.budget)?;
        let is_priced = |prices: &[f64]| {
            let mut profits = columns.iter().map(|&it| costs.core.sketch.profit(it, prices));
            profits.all(|(profit, size)| profit <= 1e-9 * size)
        };
        if let Some(vertex) = vertex.as_ref().filter(|vertex| is_priced(&vertex.prices)) {
            memory.prices.clone_from(&vertex.prices);
            return self.confirm(&vertex.prices);
        }
        let used = vertex.iter().flat_map(|vertex| &vertex.amounts).map(|(column, _)| *column);
        let used: Vec<_> = used.collect();
        let mix = match self.ray_by_library(columns, &mut memory.for_ray)? {
            None => self.ray_by_simplex(&used)?,
            mix => mix,
        };
        let Some(mix) = mix else {
            return vertex.map_or(Ok(None), |vertex| self.confirm(&vertex.prices));
        };
        let nearby = mix.iter().map(|(column, _)| *column).collect();
        Ok(Some(Verdict::Rays(vec![Ray { mix, nearby }])))
    }

    fn ray_by_library(
        &mut self,
        columns: &[usize],
        start: &mut Start,
    ) -> Result<Option<Sparse>, Stop> {
        let Self { program, costs, pins, effort, budget, .. } = self;
        let Some(vertex) = float::solve((costs, columns), Goal::Ray, start, effort, budget)? else {
            return Ok(None);
        };
        let limit = |row: usize| costs.core.pins[row].is_none().then_some(Integer::ZERO);
        let mix = exact::amounts(program, &vertex, limit, effort, budget)?;
        Ok(mix.filter(|mix| program.gain(mix, pins) > Ratio::ZERO))
    }

    fn ray_by_simplex(&mut self, columns: &[usize]) -> Result<Option<Sparse>, Stop> {
        let part = self.program.part(columns, self.pins).program;
        Ok(match part.simplex(self.effort, self.budget)? {
            Solution::Ray(mix) => Some(mix.into_iter().map(|(at, it)| (columns[at], it)).collect()),
            Solution::Optimal(_) | Solution::GaveUp => None,
        })
    }

    /// The rays that some sets of columns hold, if any does.
    fn rays(&mut self, mut suspects: Vec<Vec<usize>>) -> Result<Option<Found>, Stop> {
        for suspect in &mut suspects {
            suspect.sort_unstable();
            suspect.dedup();
        }
        suspects.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        suspects.dedup();
        let (mut rays, mut seen) = (Vec::<Ray>::new(), FxHashSet::default());
        let enough = self.effort.0.saturating_sub(SUSPECTS);
        for nearby in suspects {
            let mix = match nearby.len() <= FEW || self.program.is_small() {
                true => self.ray_by_simplex(&nearby)?,
                false => self.ray_by_library(&nearby, &mut Start::default())?,
            };
            let is_new = |mix: &Sparse| seen.insert(Vec::from_iter(mix.iter().map(|it| it.0)));
            rays.extend(mix.filter(is_new).map(|mix| Ray { mix, nearby }));
            if self.effort.0 <= enough || self.aim == Aim::Rays && rays.len() == FEW {
                break;
            }
        }
        rays.sort_by_key(|ray| ray.mix.len());
        Ok((!rays.is_empty()).then_some(Verdict::Rays(rays)))
    }
}
