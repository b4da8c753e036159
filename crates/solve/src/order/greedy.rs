//! A greedy search for an order, which repeats any pattern that shows.
//!
//! Where nothing can fire, it may take credit, by supposing that it had started with what is lacking.

use std::collections::BTreeSet;

use dashu_base::Abs;
use multiagent_kernel::{Budget, Integer, MoveId, Net, Phase, SlotId, Stop, Term};

use super::{Order, Play, Summary, nearest, times};
use crate::Interval;

/// How many plays an order may take, besides a few for each move.
const PLAYS: usize = 1_000;
/// The longest pattern that is repeated, in plays.
const PATTERN: usize = 24;

/// Which move an order fires next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// One that can fire all at once, which makes the shortest plan to read.
    Batches,
    /// One that the next sale is waiting for, which ties up the least money.
    OnDemand,
}

/// How [`greedy`] goes about it.
pub struct Manner<'a> {
    /// Which move it fires next.
    pub pace: Pace,
    /// The slot that a sale raises.
    pub money: SlotId,
    /// The balance that each slot starts with.
    pub start: &'a dyn Fn(SlotId) -> Integer,
    /// If it may take credit, which of its [choices](Ordered::choices) it takes the first time.
    pub credit: Option<usize>,
    /// The balances that credit may suppose a slot to have started with.
    pub range: &'a dyn Fn(SlotId) -> Interval,
}

/// The result of [`greedy`].
#[derive(Clone, Debug)]
pub struct Ordered {
    /// As much as it could order.
    pub plays: Vec<Play>,
    /// Whether that is all of the counts.
    pub is_whole: bool,
    /// Between how many moves it could choose when it first took credit.
    pub choices: usize,
}

/// Orders as much as it can of some counts, which list suppliers before the moves that they supply.
pub fn greedy(
    net: &Net,
    counts: &[(MoveId, Integer)],
    manner: &Manner,
    budget: &Budget,
) -> Result<Ordered, Stop> {
    let order = Order::new(net, counts, |slot| Some((manner.start)(slot)));
    let unplayed = |(at, &slot)| {
        let Interval { least, most, .. } = (manner.range)(slot);
        Some(Term { slot: SlotId::new(at), least, most, delta: Integer::ZERO })
    };
    let whole = order.slots.iter().enumerate().map(unplayed).collect();
    let money = order.slots.binary_search(&manner.money).ok().map(SlotId::new);
    let mut search = Search { order, whole, money, choices: 0 };
    let mut last = None;
    for _ in 0..PLAYS + 8 * counts.len() {
        budget.check(Phase::Loops, 0)?;
        let wanted = (manner.pace == Pace::OnDemand).then(|| search.wanted()).flatten();
        let next = wanted.or_else(|| search.next(last)).or_else(|| search.borrow(manner.credit?));
        let Some((at, units)) = next else { break };
        last = Some(at);
        search.push(Play::Fire(MoveId::new(at), units));
        // Running on with a pattern stocks up for later, which on demand is a last resort.
        if manner.pace == Pace::Batches || search.order.plays.len() > PLAYS / 2 {
            search.repeat_pattern();
        }
    }
    let is_whole = search.order.pending().next().is_none();
    Ok(Ordered { plays: named(search.order.plays, counts), is_whole, choices: search.choices })
}

struct Search {
    order: Order,
    /// For each slot, the plays so far as one term: the starts within its range that allow them, if any.
    whole: Vec<Option<Term>>,
    money: Option<SlotId>,
    choices: usize,
}

impl Search {
    /// The first move that can fire all at once, or else the next in turn that can fire at all.
    fn next(&self, last: Option<usize>) -> Option<(usize, Integer)> {
        let mut partial = Vec::new();
        for at in self.order.pending() {
            let times = self.order.admitted(at);
            if times == self.order.left[at] {
                return Some((at, times));
            }
            partial.extend((!times.is_zero()).then_some((at, times)));
        }
        partial.into_iter().min_by_key(|&(at, _)| Some(at) <= last)
    }

    /// A sale that can be made now, or else the first thing that the last move in line waits for.
    fn wanted(&self) -> Option<(usize, Integer)> {
        let order = &self.order;
        let delta = |at: usize, slot: Option<SlotId>| {
            slot.map_or(Integer::ZERO, |slot| order.net.moves[at].delta(slot))
        };
        let sales = order.pending().filter(|&at| delta(at, self.money) > Integer::ZERO);
        let mut ready = sales.clone().map(|at| (at, order.admitted(at)));
        if let Some(sale) = ready.find(|(_, times)| !times.is_zero()) {
            return Some(sale);
        }
        let best_sale = sales.max_by_key(|&at| delta(at, self.money) * &order.left[at]);
        let (mut at, mut units) = (best_sale.or(order.pending().next_back())?, Integer::ONE);
        let mut waiting = BTreeSet::from([at]);
        while order.admitted(at).is_zero() {
            let (slot, gap) = self.lacks(at).next()?;
            let helps = |at: usize| delta(at, Some(slot)).signum() == gap.signum();
            at = order.pending().find(|&at| helps(at) && waiting.insert(at))?;
            let enough = (gap.abs() - 1u8) / delta(at, Some(slot)).abs() + 1u8;
            units = enough.min(order.left[at].clone());
        }
        Some((at, times(order.terms(at), |slot| order.balance(slot), &units)))
    }

    /// The slots other than money that hinder a move, each with how far it would have to change.
    fn lacks(&self, at: usize) -> impl Iterator<Item = (SlotId, Integer)> {
        let goods = self.order.terms(at).iter().filter(|term| Some(term.slot) != self.money);
        let gaps = goods.map(|term| (term.slot, self.gap(term)));
        gaps.filter(|(_, gap)| !gap.is_zero())
    }

    /// What has to be added to a balance for a term to admit it.
    fn gap(&self, term: &Term) -> Integer {
        nearest(term, self.order.balance(term.slot)) - self.order.balance(term.slot)
    }

    /// Supposes a start from which one more move can fire, preferring one that lacks least.
    fn borrow(&mut self, first_choice: usize) -> Option<(usize, Integer)> {
        let can_follow = |term: &Term| {
            self.whole[term.slot.index()].as_ref().is_some_and(|whole| whole.then(term).is_some())
        };
        let possible =
            self.order.pending().filter(|&at| self.order.terms(at).iter().all(can_follow));
        let debt = |at: usize| self.lacks(at).map(|(_, gap)| gap.abs()).sum::<Integer>();
        let mut options: Vec<_> = possible.map(|at| (debt(at), at)).collect();
        options.sort();
        let mut choice = 0;
        if self.choices == 0 {
            (choice, self.choices) = (first_choice, options.len());
        }
        let &(_, at) = options.get(choice)?;
        let Net { opening, moves, .. } = &mut self.order.net;
        for term in &moves[at].terms {
            opening[term.slot.index()] = nearest(term, &opening[term.slot.index()]).clone();
        }
        Some((at, Integer::ONE))
    }

    fn push(&mut self, play: Play) {
        let played = std::slice::from_ref(&play);
        for term in Summary::of(&self.order.net, played).iter().flat_map(Summary::terms) {
            let whole = &mut self.whole[term.slot.index()];
            *whole = whole.as_ref().and_then(|whole| whole.then(term));
        }
        Play::counts(played).iter().for_each(|(at, count)| self.order.shift(at.index(), count));
        self.order.plays.push(play);
    }

    /// Where the last few plays echo the few before, goes on with them as long as it can.
    fn repeat_pattern(&mut self) {
        let alike = |pair: (&Play, &Play)| match pair {
            (Play::Fire(a, _), Play::Fire(b, _)) => a == b,
            (a, b) => a == b,
        };
        let order @ Order { plays, net, left, .. } = &self.order;
        for length in 1..=PATTERN.min(plays.len() / 2) {
            let (earlier, pattern) = plays[plays.len() - 2 * length..].split_at(length);
            if !earlier.iter().zip(pattern).all(alike) || Play::nesting(pattern) > 1 {
                continue;
            }
            let Some(pass) = Summary::of(net, pattern) else { continue };
            let passes =
                Play::counts(pattern).iter().map(|(at, count)| &left[at.index()] / count).min();
            let times =
                times(pass.terms(), |slot| order.balance(slot), &passes.unwrap_or_default());
            if times > Integer::ONE {
                let (more, all) = (repeat(&times, pattern), repeat(&(&times + 1u8), pattern));
                self.push(more);
                // The pass that showed the pattern becomes the first of the repeat.
                self.order.plays.truncate(self.order.plays.len() - length - 1);
                return self.order.plays.push(all);
            }
        }
    }
}

fn repeat(times: &Integer, pattern: &[Play]) -> Play {
    match pattern {
        [Play::Fire(at, units)] => Play::Fire(*at, units * times),
        _ => Play::Repeat(times.clone(), pattern.to_vec()),
    }
}

/// The plays of an [`Order`], with the moves numbered as in the whole net.
fn named(plays: Vec<Play>, counts: &[(MoveId, Integer)]) -> Vec<Play> {
    let name = |play| match play {
        Play::Fire(at, units) => Play::Fire(counts[at.index()].0, units),
        Play::Repeat(times, pass) => Play::Repeat(times, named(pass, counts)),
    };
    plays.into_iter().map(name).collect()
}
