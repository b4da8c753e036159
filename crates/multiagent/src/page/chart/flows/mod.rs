//! A period of play as a Sankey diagram, in which each flow is as wide as it is worth.
//!
//! Goods flow from limits and purchases, through rates, to sales. Three things keep that readable.
//! All but the greatest rates are folded into one, in which what they pass to each other cancels.
//! A purchase or a sale is a flow and no node. And each circle is cut, at its thinnest flow.

mod graph;
#[cfg(test)]
mod tests;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use self::graph::{Edge, Graph};
pub(super) use self::words::{Diagram, meaning};
use super::day::Day;
use crate::{PlanEntry, page::Writer};

/// The most rates that are drawn on their own, besides purchases and sales.
const RATES: usize = 24;
/// The most goods that are drawn because those rates take or give them.
const GOODS: usize = 30;
/// The most others: limits, and goods that are only traded.
const LONE_GOODS: usize = 12;
/// Rates that move less than this part of all that is earned are folded, if there are several.
const SLIGHT: f64 = 0.015;
const SEVERAL: usize = 4;
/// The most nodes on one path. A rate that would make one longer is folded too.
const COLUMNS: usize = 9;
/// What is left of an amount after others cancel it is rounding, below this part of it.
const ROUNDING: f64 = 1e-9;

/// What a node stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Place<'a> {
    Spent,
    Earned,
    Good(&'a str),
    Rate(&'a str),
    OtherLimits,
    OtherGoods,
    OtherRates,
}

/// What flows along an edge.
#[derive(Clone, Copy)]
struct Cargo<'a> {
    /// None is several goods.
    good: Option<&'a str>,
    amount: f64,
    /// The purchase or the sale that the edge stands for.
    trade: Option<&'a str>,
}

/// A rate's net change of each good that is drawn.
struct Change<'a> {
    rate: &'a str,
    goods: Vec<(&'a str, f64)>,
    /// The worth of what it takes or of what it gives, whichever is more.
    size: f64,
}

/// A graph with some rates and goods folded.
struct Folded<'a> {
    graph: Graph<Place<'a>, Cargo<'a>>,
    /// How many things each folded place stands for.
    counts: BTreeMap<Place<'a>, usize>,
}

impl<'a> Day<'a> {
    pub(super) fn diagram(&self, page: &Writer) -> Diagram {
        let mut changes: Vec<_> = self.plan.iter().filter_map(|work| self.change(work)).collect();
        changes.sort_by(|one, other| other.size.total_cmp(&one.size));
        let (trades, others): (Vec<_>, Vec<_>) =
            changes.iter().partition(|it| self.traded(it).is_some());
        let fitting = |kept: &BTreeSet<usize>| {
            Some(self.folded(&trades, &others, kept)).filter(|it| it.graph.columns() <= COLUMNS)
        };
        let lots = changes.iter().flat_map(|change| &change.goods);
        let earned: f64 = lots.filter(|lot| lot.0 == self.target).map(|lot| lot.1.max(0.0)).sum();
        let great = others.partition_point(|change| change.size >= SLIGHT * earned);
        let most = if others.len() - great < SEVERAL { others.len() } else { great.max(SEVERAL) };
        let most = most.min(others.len()).min(RATES);
        let folded = fitting(&(0..most).collect()).unwrap_or_else(|| {
            let mut kept = BTreeSet::new();
            for rank in 0..most {
                kept.insert(rank);
                if fitting(&kept).is_none() {
                    kept.remove(&rank);
                }
            }
            self.folded(&trades, &others, &kept)
        });
        self.worded(page, &folded)
    }

    fn worth(&self, good: &str) -> f64 {
        let worth = if good == self.target { Some(&1.0) } else { self.worths.get(good) };
        worth.map_or(0.0, |worth| worth.max(0.0))
    }

    /// Whether a good is money that is drawn twice, as spent and as earned.
    fn is_split(&self, good: &str) -> bool {
        good == self.target && !self.worths.is_empty()
    }

    fn change(&self, work: &'a PlanEntry) -> Option<Change<'a>> {
        let taken = work.takes.iter().map(|(good, amount)| (&**good, -amount));
        let given = work.gives.iter().map(|(good, amount)| (&**good, *amount));
        let mut goods = netted(taken.chain(given));
        // A limit is a source, so the rate that only hands it out is not drawn before it.
        if goods.iter().all(|(_, amount)| *amount > 0.0) {
            goods.retain(|(good, _)| !self.limits.contains(good));
        }
        goods.retain(|&(good, amount)| {
            let worth = amount.abs() * self.worth(good);
            worth.is_finite() && (worth > 0.0 || amount > 0.0 && self.dead.contains_key(good))
        });
        let side = |sign: f64| -> f64 {
            goods.iter().map(|&(good, amount)| (sign * amount).max(0.0) * self.worth(good)).sum()
        };
        let size = side(1.0).max(side(-1.0));
        (size > 0.0).then_some(Change { rate: &work.rate, goods, size })
    }

    /// The good that a rate only buys or sells, and its change.
    fn traded(&self, change: &Change<'a>) -> Option<(&'a str, f64)> {
        match change.goods[..] {
            [one, other] if one.1 * other.1 > 0.0 => None,
            [money, good] | [good, money] if self.is_split(money.0) => Some(good),
            _ => None,
        }
    }

    /// Of the rates that are no trades, it keeps those at some positions.
    fn folded(
        &self,
        trades: &[&Change<'a>],
        others: &[&Change<'a>],
        positions: &BTreeSet<usize>,
    ) -> Folded<'a> {
        let kept = Vec::from_iter(positions.iter().map(|&at| others[at]));
        let rest = (0..others.len()).filter(|at| !positions.contains(at));
        let mut rest = Vec::from_iter(rest.map(|at| others[at]));
        let shown = self.shown(&kept, &rest, trades);
        let (trades, hidden): (Vec<&Change>, Vec<_>) = trades
            .iter()
            .partition(|it| self.traded(it).is_some_and(|(good, _)| shown.contains(good)));
        rest.extend(hidden);

        let (mut edges, mut unnamed) = (Vec::new(), BTreeSet::new());
        let mut flow = |rate: Place<'a>, (good, amount): (&'a str, f64)| {
            let (place, name) = match good {
                _ if self.is_split(good) && amount < 0.0 => (Place::Spent, Some(good)),
                _ if self.is_split(good) => (Place::Earned, Some(good)),
                _ if shown.contains(good) => (Place::Good(good), Some(good)),
                _ if self.limits.contains(good) && amount < 0.0 => (Place::OtherLimits, None),
                _ => (Place::OtherGoods, None),
            };
            unnamed.extend(name.is_none().then_some((place, good)));
            let (from, to) = if amount < 0.0 { (place, rate) } else { (rate, place) };
            let cargo = Cargo { good: name, amount: amount.abs(), trade: None };
            edges.push(Edge { from, to, worth: amount.abs() * self.worth(good), cargo });
        };
        for change in kept {
            change.goods.iter().for_each(|&lot| flow(Place::Rate(change.rate), lot));
        }
        let (money, goods): (Vec<_>, Vec<_>) =
            rest.iter().flat_map(|it| &it.goods).partition(|(good, _)| *good == self.target);
        for lot in money.into_iter().chain(netted(goods)) {
            flow(Place::OtherRates, lot);
        }
        edges.extend(trades.iter().filter_map(|change| {
            let (good, amount) = self.traded(change)?;
            let money = change.goods.iter().find(|it| it.0 != good)?;
            let (from, to) = match amount > 0.0 {
                true => (Place::Spent, Place::Good(good)),
                false => (Place::Good(good), Place::Earned),
            };
            let cargo = Cargo { good: Some(good), amount: amount.abs(), trade: Some(change.rate) };
            Some(Edge { from, to, worth: money.1.abs(), cargo })
        }));

        let mut graph =
            Graph::new(joined(edges), |place| !matches!(place, Place::Rate(_) | Place::OtherRates));
        graph.absorb(|rate, good| match (rate, good) {
            (Place::Rate(_), Place::Good(good)) => {
                good != self.target && !self.limits.contains(good)
            }
            _ => false,
        });
        let mut counts = BTreeMap::new();
        for place in unnamed.iter().map(|it| it.0).chain(rest.iter().map(|_| Place::OtherRates)) {
            *counts.entry(place).or_default() += 1;
        }
        Folded { graph, counts }
    }

    /// The greatest goods, of those that do not only pass through the rates that are folded.
    fn shown(
        &self,
        kept: &[&Change<'a>],
        rest: &[&Change<'a>],
        trades: &[&Change<'a>],
    ) -> BTreeSet<&'a str> {
        let lots = |changes: &[&Change<'a>]| -> Vec<(&'a str, f64)> {
            changes.iter().flat_map(|it| it.goods.iter().copied()).collect()
        };
        let greatest = |lots: Vec<(&'a str, f64)>, most| {
            let sizes = lots.into_iter().filter(|lot| !self.is_split(lot.0));
            let mut sizes = netted(sizes.map(|(good, amount)| (good, amount.abs())));
            let worth = |&(good, amount): &(&str, f64)| amount * self.worth(good);
            sizes.sort_by(|one, other| worth(other).total_cmp(&worth(one)));
            sizes.into_iter().take(most).map(|(good, _)| good)
        };
        let mut shown: BTreeSet<_> = greatest(lots(kept), GOODS).collect();
        let inside: BTreeSet<_> = lots(rest).into_iter().map(|lot| lot.0).collect();
        let mut lone = lots(rest);
        lone.extend(lots(trades));
        lone.retain(|(good, _)| {
            let is_source = self.limits.contains(good) || *good == self.target;
            !shown.contains(good) && (is_source || !inside.contains(good))
        });
        shown.extend(greatest(lone, LONE_GOODS));
        shown
    }
}

/// The sum for each good, without those that cancel.
fn netted<'a>(lots: impl IntoIterator<Item = (&'a str, f64)>) -> Vec<(&'a str, f64)> {
    let mut sums = BTreeMap::<_, [f64; 2]>::new();
    for (good, amount) in lots {
        let [net, gross] = sums.entry(good).or_default();
        *net += amount;
        *gross += amount.abs();
    }
    let left = sums.into_iter().filter(|(_, [net, gross])| net.abs() > ROUNDING * gross);
    left.map(|(good, [net, _])| (good, net)).collect()
}

/// One edge for each pair of places. Of several trades, it keeps the name of none.
fn joined<'a>(edges: Vec<Edge<Place<'a>, Cargo<'a>>>) -> Vec<Edge<Place<'a>, Cargo<'a>>> {
    let mut pairs = BTreeMap::new();
    for edge in edges {
        let add = |sum: &mut Edge<_, Cargo>| {
            sum.worth += edge.worth;
            sum.cargo.amount += edge.cargo.amount;
            sum.cargo.trade = None;
        };
        pairs.entry((edge.from, edge.to)).and_modify(add).or_insert(edge);
    }
    pairs.into_values().collect()
}
