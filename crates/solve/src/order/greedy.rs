//! A greedy search for an order, which repeats any pattern that shows.
//!
//! Where nothing can fire, it may take credit, by supposing that it had started with what is lacking.

use multiagent_kernel::{Budget, Integer, MoveId, Net, Phase, SlotId, Stop};

use super::{Order, Play, Summary, agenda::Agenda, credit::Credit, demand::Demand, rounds, times};
use crate::Interval;

/// How many plays an order may take, besides a few for each move.
const PLAYS: usize = 1_000;
/// The longest pattern that is repeated, in plays.
const PATTERN: usize = 24;

/// Which move an order fires next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Only one that can fire all at once, so that each move stands once in the plan.
    Once,
    /// One that can fire all at once, or else each in turn as often as it can.
    Batches,
    /// The same, but it repeats an equal share of every count where it can.
    Rounds,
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
    let mut order = Order::new(net, counts, |slot| Some((manner.start)(slot)));
    if manner.pace == Pace::Once && as_single_firings(&mut order).is_none() {
        return Ok(Ordered { plays: Vec::new(), is_whole: false, choices: 0 });
    }
    let mut search = Search::new(order, manner);
    for _ in 0..PLAYS + 8 * counts.len() {
        budget.check(Phase::Loops, 0)?;
        let Some(play) = search.next(manner) else { break };
        search.push(play);
        // Running on with a pattern stocks up for later, which on demand is a last resort.
        if manner.pace != Pace::OnDemand || search.order.plays.len() > PLAYS / 2 {
            search.repeat_pattern();
        }
    }
    let is_whole = search.order.pending().next().is_none();
    let plays = named(search.order.plays, counts, manner.pace);
    Ok(Ordered { plays, is_whole, choices: search.credit.map_or(0, |credit| credit.choices) })
}

/// Makes all the firings of each move one firing, unless no balance would allow them in a row.
fn as_single_firings(order: &mut Order) -> Option<()> {
    for (step, left) in order.net.moves.iter_mut().zip(&mut order.left) {
        for term in &mut step.terms {
            *term = term.repeated(left.clone())?;
        }
        *left = left.signum();
    }
    Some(())
}

struct Search {
    order: Order,
    /// Which moves can fire all that is left of them.
    all_at_once: Agenda,
    /// Which can fire at all.
    at_all: Agenda,
    demand: Option<Demand>,
    credit: Option<Credit>,
    /// The move after the last that fired.
    turn: usize,
    /// How many uneven batches are to fire before it looks for equal rounds again.
    patience: usize,
}

impl Search {
    fn new(order: Order, manner: &Manner) -> Self {
        let money = order.slots.binary_search(&manner.money).ok().map(SlotId::new);
        Self {
            all_at_once: Agenda::new(order.pending(), order.slots.len()),
            at_all: Agenda::new(order.pending(), order.slots.len()),
            demand: (manner.pace == Pace::OnDemand).then(|| Demand::new(&order, money)),
            credit: Credit::new(&order, money, manner),
            turn: 0,
            patience: 0,
            order,
        }
    }

    fn next(&mut self, manner: &Manner) -> Option<Play> {
        let wanted = self.demand.as_mut().and_then(|demand| demand.wanted(&self.order));
        let batch = wanted.or_else(|| self.whole_batch());
        if batch.is_none()
            && manner.pace == Pace::Rounds
            && let Some(rounds) = self.rounds()
        {
            return Some(rounds);
        }
        let (at, units) = batch.or_else(|| self.partial_batch()).or_else(|| self.on_credit())?;
        self.turn = at + 1;
        Some(Play::Fire(MoveId::new(at), units))
    }

    /// The first move that can fire all at once.
    fn whole_batch(&mut self) -> Option<(usize, Integer)> {
        let Order { net, left, .. } = &self.order;
        self.all_at_once.first(0, &net.moves, &net.opening, |at| left[at].clone())
    }

    /// The next move in turn that can fire at all.
    fn partial_batch(&mut self) -> Option<(usize, Integer)> {
        let Order { net, left, .. } = &self.order;
        let first =
            |from| self.at_all.first(from, &net.moves, &net.opening, |at| left[at].signum());
        let (at, _) = [self.turn, 0].into_iter().find_map(first)?;
        Some((at, self.order.admitted(at)))
    }

    /// Looking for rounds takes every move, so after a failure each gets a turn first.
    fn rounds(&mut self) -> Option<Play> {
        if self.patience > 0 {
            self.patience -= 1;
            return None;
        }
        let rounds = rounds::repeat(&self.order);
        if rounds.is_none() {
            self.patience = self.order.left.len();
        }
        rounds
    }

    fn on_credit(&mut self) -> Option<(usize, Integer)> {
        Some((self.credit.as_mut()?.take(&mut self.order)?, Integer::ONE))
    }

    fn push(&mut self, play: Play) {
        for (id, count) in Play::counts(std::slice::from_ref(&play)) {
            self.order.shift(id.index(), &count);
            let sales = self.demand.as_mut().map(|demand| &mut demand.agenda);
            for agenda in [&mut self.all_at_once, &mut self.at_all].into_iter().chain(sales) {
                agenda.touch(id.index(), &self.order.net.moves, &self.order.net.opening);
            }
        }
        if let Some(credit) = &mut self.credit {
            credit.book(&self.order, &play);
        }
        self.order.plays.push(play);
    }

    /// Where the last few plays echo the few before, goes on with them as long as it can.
    fn repeat_pattern(&mut self) {
        let alike = |pair: (&Play, &Play)| match pair {
            (Play::Fire(a, _), Play::Fire(b, _)) => a == b,
            (a, b) => a == b,
        };
        for length in 1..=PATTERN.min(self.order.plays.len() / 2) {
            let plays = &self.order.plays;
            let (earlier, pattern) = plays[plays.len() - 2 * length..].split_at(length);
            if !earlier.iter().zip(pattern).all(alike)
                || Play::nesting(pattern) > 1
                || self.is_stuck_within_two_passes(length)
            {
                continue;
            }
            let order @ Order { plays, net, left, .. } = &self.order;
            let pattern = &plays[plays.len() - length..];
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

    /// Plays the last few batches again and takes them back. Most patterns fail at once, and this
    /// finds that out for much less than their summary costs.
    fn is_stuck_within_two_passes(&mut self, length: usize) -> bool {
        let order = &mut self.order;
        let pattern = order.plays.len() - length..order.plays.len();
        let mut fired = Vec::new();
        let mut is_stuck = false;
        for place in pattern.clone().chain(pattern) {
            let Play::Fire(id, units) = &order.plays[place] else { break };
            let (at, units) = (id.index(), units.clone());
            is_stuck = order.admitted(at) < units;
            if is_stuck {
                break;
            }
            order.shift(at, &units);
            fired.push((at, units));
        }
        fired.into_iter().for_each(|(at, units)| order.shift(at, &-units));
        is_stuck
    }
}

fn repeat(times: &Integer, pattern: &[Play]) -> Play {
    match pattern {
        [Play::Fire(at, units)] => Play::Fire(*at, units * times),
        _ => Play::Repeat(times.clone(), pattern.to_vec()),
    }
}

/// The plays of an [`Order`], with the moves numbered as in the whole net.
fn named(plays: Vec<Play>, counts: &[(MoveId, Integer)], pace: Pace) -> Vec<Play> {
    let name = |play| match play {
        Play::Fire(at, units) => {
            let (id, count) = &counts[at.index()];
            Play::Fire(*id, if pace == Pace::Once { count.clone() } else { units })
        }
        Play::Repeat(times, pass) => Play::Repeat(times, named(pass, counts, pace)),
    };
    plays.into_iter().map(name).collect()
}
