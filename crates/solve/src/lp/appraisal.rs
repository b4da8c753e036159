//! What one more of something is worth, or costs, where a program has prices.
//!
//! A program's prices are seldom the only ones that hold, so they do not say it by themselves. The
//! answer is the most that a *bundle* of uses loses under any prices that hold. By duality, that is
//! what the best mix loses which makes up for the bundle.
//!
//! That mix has few columns. So it is looked for among those of a few *open* rows, while any other
//! row is bought and sold at its given price. Each row that the mix trades in is then opened too.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Budget, Integer, Stop};

use super::{
    Effort, Estimate, Optimum, Program, Ratio, Solution, Sparse, add_scaled, common_denominator,
    entry,
};

/// Two floats that differ by less than this share are taken to be one price.
const SAME: f64 = 1e-9;

/// A program with prices under which no column gains.
pub struct Appraisal<'a> {
    program: &'a Program,
    prices: Vec<Ratio>,
    /// For each row, the columns in play that use or supply it.
    columns: Vec<Vec<usize>>,
    /// The columns of an optimum, of which a mix may also use less.
    running: BTreeSet<usize>,
    /// For each row, whether one more is known to cost just its price, and whether one sells for that.
    at_par: Vec<[bool; 2]>,
    estimate: Option<Estimate>,
}

/// What a bundle loses, in the unit of the program's gains.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    /// So much. It is negative for a bundle that pays.
    Of(f64),
    /// No mix makes up for what it uses.
    Endless,
    /// The effort ran out.
    Unknown,
}

impl<'a> Appraisal<'a> {
    /// Starting from nothing, with some of the columns, and prices that hold for those.
    pub fn of_cone(program: &'a Program, in_play: &[bool], prices: Vec<Ratio>) -> Self {
        let mut appraisal = Self::new(program, in_play, prices);
        appraisal.estimate = program.estimate(in_play, &[]);
        appraisal.heed_estimate();
        appraisal
    }

    /// Starting from an optimum.
    pub fn of_optimum(program: &'a Program, optimum: &Optimum, effort: &mut Effort) -> Self {
        let in_play = vec![true; program.columns.len()];
        let mut appraisal = Self::new(program, &in_play, optimum.prices.clone());
        appraisal.running = optimum.amounts.iter().map(|(column, _)| *column).collect();
        let used = appraisal.net_uses(optimum.amounts.iter().map(|(at, it)| (*at, it.clone())));
        let is_spare = |row: usize| {
            used.get(&row).map_or(Ratio::ZERO, Ratio::clone) < program.limits[row].clone().into()
        };
        let equations = appraisal.running.iter().map(|&column| {
            let uses = program.columns[column].uses.iter().filter(|(row, _)| !is_spare(*row));
            uses.map(|(row, each)| (*row, Ratio::from(each.clone()))).collect()
        });
        let settled = settled_by(equations.collect(), effort);
        for (row, at_par) in appraisal.at_par.iter_mut().enumerate() {
            *at_par = [is_spare(row) || settled.contains(&row); 2];
        }
        let pins = Vec::from_iter(used.keys().map(|&row| (row, optimum.prices[row].clone())));
        appraisal.estimate = program.estimate(&in_play, &pins);
        // The estimate trades in the optimum's rows, so it is true only if their prices are.
        if used.keys().all(|&row| appraisal.at_par[row][0]) {
            appraisal.heed_estimate();
        }
        appraisal
    }

    fn new(program: &'a Program, in_play: &[bool], prices: Vec<Ratio>) -> Self {
        let mut columns = vec![Vec::new(); program.limits.len()];
        for (at, column) in program.columns.iter().enumerate().filter(|(at, _)| in_play[*at]) {
            column.uses.iter().for_each(|(row, _)| columns[*row].push(at));
        }
        let at_par = vec![[false; 2]; columns.len()];
        Self { program, prices, columns, running: BTreeSet::new(), at_par, estimate: None }
    }

    fn heed_estimate(&mut self) {
        let Some(Estimate { sales, costs, .. }) = &self.estimate else { return };
        for (row, [is_bought, is_sold]) in self.at_par.iter_mut().enumerate() {
            let price = self.prices[row].to_f64_fast();
            *is_bought |= costs[row] <= price * (1.0 + SAME);
            *is_sold |= sales[row] >= price * (1.0 - SAME);
        }
    }

    /// What propagation says.
    pub fn estimate(&self) -> Option<&Estimate> {
        self.estimate.as_ref()
    }

    /// What some columns lose together, each in its amount. They need not be in play.
    pub fn loss_of(
        &self,
        mix: &[(usize, Ratio)],
        effort: &mut Effort,
        budget: &Budget,
    ) -> Result<Loss, Stop> {
        let uses = Vec::from_iter(self.net_uses(mix.iter().cloned()));
        self.loss(&self.program.gain_of(mix), &uses, effort, budget)
    }

    /// What one more of a row gains, if the effort lasts.
    pub fn worth(
        &self,
        row: usize,
        effort: &mut Effort,
        budget: &Budget,
    ) -> Result<Option<f64>, Stop> {
        Ok(match self.loss(&Ratio::ZERO, &[(row, Ratio::NEG_ONE)], effort, budget)? {
            Loss::Of(loss) => Some(0.0 - loss),
            Loss::Endless | Loss::Unknown => None,
        })
    }

    fn loss(
        &self,
        gain: &Ratio,
        uses: &[(usize, Ratio)],
        effort: &mut Effort,
        budget: &Budget,
    ) -> Result<Loss, Stop> {
        let at_prices = uses.iter().fold(-gain, |sum, (row, each)| sum + &self.prices[*row] * each);
        let unit = common_denominator(uses.iter().map(|(_, each)| each));
        let bundle = Vec::from_iter(uses.iter().map(|(row, each)| (*row, (each * &unit).floor())));
        let mut open = BTreeSet::from_iter(self.in_doubt(uses.iter().map(|(row, it)| (row, it))));
        let mut extra = Ratio::ZERO;
        while !open.is_empty() {
            if effort.0 == 0 {
                return Ok(Loss::Unknown);
            }
            let (near, columns) = self.near(&open, &bundle);
            effort.spend(40 * near.entries);
            let mix;
            (extra, mix) = match near.maximize(effort, budget)? {
                Solution::Optimal(it) if it.gain.is_zero() => return Ok(Loss::Endless),
                Solution::Optimal(it) => (Ratio::ONE / (it.gain * &unit), it.amounts),
                Solution::Ray(mix) => (Ratio::ZERO, mix),
                Solution::GaveUp => return Ok(Loss::Unknown),
            };
            let mix = mix.into_iter().filter_map(|(at, amount)| {
                columns.get(at).map(|&(column, sign)| (column, amount * Ratio::from(sign)))
            });
            let known = open.len();
            open.extend(self.in_doubt(self.net_uses(mix).iter()));
            if open.len() == known {
                break;
            }
        }
        Ok(Loss::Of((at_prices + extra).to_f64_fast()))
    }

    /// The rows of some uses that may not be bought, or sold, at their prices.
    fn in_doubt<'b>(
        &self,
        uses: impl Iterator<Item = (&'b usize, &'b Ratio)>,
    ) -> impl Iterator<Item = usize> {
        uses.filter_map(|(&row, each)| {
            let [is_bought, is_sold] = self.at_par[row];
            let is_sold = is_sold || self.prices[row].is_zero();
            let is_sure = each.is_zero() || if *each > Ratio::ZERO { is_bought } else { is_sold };
            (!is_sure).then_some(row)
        })
    }

    /// The program for the most bundles that can be made up for, if the mix may lose 1 more than the
    /// prices say. Its last column is the bundle, and each other is one of ours with a sign.
    fn near(
        &self,
        open: &BTreeSet<usize>,
        bundle: &[(usize, Integer)],
    ) -> (Program, Vec<(usize, i8)>) {
        let touching = open.iter().flat_map(|&row| self.columns[row].iter().copied());
        let signed = BTreeSet::from_iter(touching).into_iter().flat_map(|column| {
            [(column, 1)].into_iter().chain(self.running.contains(&column).then_some((column, -1)))
        });
        let columns: Vec<(usize, i8)> = signed.collect();
        let value = |uses: &[(usize, Integer)], is_open: bool| {
            let uses = uses.iter().filter(|(row, _)| open.contains(row) == is_open);
            uses.fold(Ratio::ZERO, |sum, (row, each)| sum + &self.prices[*row] * each)
        };
        let spending = columns.iter().map(|&(column, _)| {
            let column = &self.program.columns[column];
            value(&column.uses, false) - &column.gain
        });
        let spending: Vec<_> = spending.chain([-value(bundle, true)]).collect();
        let scale = common_denominator(&spending);

        let mut near = Program::default();
        let rows = BTreeMap::from_iter(open.iter().map(|&row| (row, near.row(Integer::ZERO))));
        let money = near.row(scale.clone());
        let all =
            columns.iter().map(|&(column, sign)| (&self.program.columns[column].uses[..], sign));
        for (at, ((uses, sign), spent)) in all.chain([(bundle, 1)]).zip(spending).enumerate() {
            let uses = uses.iter().filter_map(|(row, each)| Some((*rows.get(row)?, each * sign)));
            let uses = uses.chain([(money, (spent * &scale).floor() * sign)]).collect();
            near.column(u8::from(at == columns.len()).into(), uses);
        }
        (near, columns)
    }

    /// What a mix uses of each row that any of its columns touches.
    fn net_uses(&self, mix: impl Iterator<Item = (usize, Ratio)>) -> BTreeMap<usize, Ratio> {
        let mut net = BTreeMap::<_, Ratio>::new();
        for (column, amount) in mix {
            for (row, each) in &self.program.columns[column].uses {
                *net.entry(*row).or_default() += &amount * each;
            }
        }
        net
    }
}

/// The unknowns to which some equations leave only one value. There are none if the effort runs out.
fn settled_by(mut equations: Vec<Sparse>, effort: &mut Effort) -> BTreeSet<usize> {
    equations.sort_by_key(Vec::len);
    for at in 0..equations.len() {
        let pivot = equations[at].clone();
        let Some((unknown, factor)) = pivot.first() else { continue };
        for (_, other) in equations.iter_mut().enumerate().filter(|(other, _)| *other != at) {
            let times = entry(other, *unknown).clone();
            if !effort.spend(if times.is_zero() { 1 } else { 8 * pivot.len() }) {
                return BTreeSet::new();
            } else if !times.is_zero() {
                *other = add_scaled(std::mem::take(other), &(-times / factor), &pivot);
            }
        }
    }
    equations.iter().filter(|it| it.len() == 1).map(|it| it[0].0).collect()
}
