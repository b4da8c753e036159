//! Cuts counts that are too large to fire at once into equal rounds.
//!
//! Firing all that one can gives batches of uneven size, in which no pattern shows. A round is an
//! n-th of every count, rounded down, so it can be repeated until the rounding has used up the slack.

use std::iter::successors;

use dashu_base::{BitTest, Gcd};
use multiagent_kernel::{Integer, MoveId};

use super::{Order, Play, Summary, agenda::Agenda, times};

/// The sizes of round that are tried go down by one step for every so many bits of the counts.
const BITS: usize = 32;
/// How many rounds that can be played are compared. Finer ones lose more to rounding.
const COMPARED: usize = 8;

/// A repeat that fires most of what is left, with each move once in its pass.
pub(super) fn repeat(order: &Order) -> Option<Play> {
    let counts = order.pending().map(|at| &order.left[at]);
    let largest = counts.clone().max()?;
    let smallest = counts.clone().min()?.clone();
    let common = counts.clone().fold(smallest.clone(), |common, count| common.gcd(count).into());
    let rising = successors(Some(Integer::from(2)), |parts| Some(parts + parts / 2u8));
    let rising = rising.take_while(|parts| parts <= largest);
    let parts = rising.step_by(largest.bit_len().div_ceil(BITS));
    let parts = [common, smallest].into_iter().filter(|parts| !parts.is_one()).chain(parts);

    let rounds = parts.filter_map(|parts| round(order, &parts)).take(COMPARED);
    let repeats = rounds.filter_map(|round| {
        let firings = Play::counts(&round);
        let most = firings.iter().map(|(at, count)| &order.left[at.index()] / count).min()?;
        let summary = Summary::of(&order.net, &round)?;
        let passes = times(summary.terms(), |slot| order.balance(slot), &most);
        let fired = firings.into_values().sum::<Integer>() * &passes;
        (passes > Integer::ONE).then_some((fired, Play::Repeat(passes, round)))
    });
    let (fired, repeat) = repeats.min_by(|(one, _), (other, _)| other.cmp(one))?;
    (fired * 2u8 > counts.sum()).then_some(repeat)
}

/// One of so many parts of what is left, if it can be played now with each move in one batch.
fn round(order: &Order, parts: &Integer) -> Option<Vec<Play>> {
    let moves = &order.net.moves;
    let mut balances = order.net.opening.clone();
    let mut due: Vec<_> = order.left.iter().map(|count| count / parts).collect();
    let mut agenda = Agenda::new(order.pending(), balances.len());
    let mut plays = Vec::new();
    while let Some((at, units)) = agenda.first(0, moves, &balances, |at| due[at].clone()) {
        for term in &moves[at].terms {
            balances[term.slot.index()] += &term.delta * &units;
        }
        due[at] = Integer::ZERO;
        agenda.touch(at, moves, &balances);
        plays.push(Play::Fire(MoveId::new(at), units));
    }
    (plays.len() > 1 && due.iter().all(Integer::is_zero)).then_some(plays)
}
