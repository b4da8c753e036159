//! What a whole firing of a net does, by the odds of its draws.
//!
//! The draws of a firing are independent, so averages and extremes are sums over them. Only the
//! chance of an exact amount needs them multiplied out, and then only on the slots in question.

use alloc::{borrow::Cow, collections::BTreeMap, vec, vec::Vec};

use crate::{Integer, Move, SlotId, Term};

/// The most pairs of amounts that are added up to join one more draw to those before it.
const PAIRS: usize = 1 << 14;

/// Each thing that may come, with its weight.
type Weights<T> = BTreeMap<T, Integer>;

/// The [moves of one firing](crate::Net::draw). A certain move is one draw of one outcome.
#[derive(Clone, Copy, Debug)]
pub struct Draws<'a>(pub &'a [Move]);

/// What a firing may do to one slot.
#[derive(Clone, Debug)]
pub struct Swing {
    /// What the firing asks of the slot, and what [so many](Draws::total) firings add on average.
    pub term: Term,
    /// For each draw that names the slot, the amounts that it may add.
    draws: Vec<Weights<Integer>>,
    total: Integer,
}

impl<'a> Draws<'a> {
    /// The outcomes of each draw, in turn.
    pub fn each(self) -> impl Iterator<Item = &'a [Move]> {
        self.0.chunk_by(|one, next| one.draw() == next.draw())
    }

    /// A number of firings among which each way for the draws to fall has a whole share.
    pub fn total(self) -> Integer {
        self.each().map(weight_of).product()
    }

    /// What some measure of a move comes to over [so many](Self::total) firings, on average.
    pub fn sum(self, measure: impl Fn(&Move) -> Integer) -> Integer {
        let total = self.total();
        let of_draw = |draw: &[Move]| {
            let sum: Integer = draw.iter().map(|outcome| measure(outcome) * outcome.weight()).sum();
            sum * (&total / weight_of(draw))
        };
        self.each().map(of_draw).sum()
    }

    /// One for each slot that is read or changed, in slot order.
    pub fn swings(self) -> impl Iterator<Item = Swing> + use<> {
        let total = self.total();
        let mut swings = BTreeMap::new();
        for draw in self.each() {
            let mut by_slot = BTreeMap::<_, Weights<_>>::new();
            for outcome in draw {
                for term in &outcome.terms {
                    let amounts = by_slot.entry(term.slot).or_default();
                    *amounts.entry(term.delta.clone()).or_default() += outcome.weight();
                }
            }
            let weight = weight_of(draw);
            let scale = &total / &weight;
            for (slot, mut amounts) in by_slot {
                let untouched = &weight - amounts.values().sum::<Integer>();
                if !untouched.is_zero() {
                    *amounts.entry(Integer::ZERO).or_default() += untouched;
                }
                let swing = swings.entry(slot).or_insert_with(|| {
                    let asked = self.0[0].term(slot).cloned().unwrap_or(Term::idle(slot));
                    let term = Term { delta: Integer::ZERO, ..asked };
                    Swing { term, draws: Vec::new(), total: total.clone() }
                });
                let sum: Integer = amounts.iter().map(|(amount, weight)| amount * weight).sum();
                swing.term.delta += sum * &scale;
                swing.draws.push(amounts);
            }
        }
        swings.into_values()
    }

    /// Each term that the firing may come to with all of its outcomes, where it does anything to
    /// the slot. Of a slot with too many, there are those that add least and most.
    pub fn terms(self) -> impl Iterator<Item = Cow<'a, Term>> {
        let is_single = self.0.last().is_none_or(|last| last.draw() == 0);
        let own = self.0.iter().filter(move |_| is_single).flat_map(|outcome| &outcome.terms);
        let joined = (!is_single).then(|| self.swings()).into_iter().flatten().flat_map(|swing| {
            let amounts = match swing.odds() {
                Some(odds) => odds.into_keys().collect(),
                None => swing.ends().to_vec(),
            };
            amounts.into_iter().map(move |delta| Cow::Owned(Term { delta, ..swing.term.clone() }))
        });
        own.map(Cow::Borrowed).chain(joined)
    }

    /// What the firing may add to some slots together, and in how many of [so many](Self::total)
    /// firings it does. There is no answer where there are too many ways.
    pub fn jumps(self, slots: &[SlotId]) -> Option<Weights<Vec<Integer>>> {
        let start = Weights::from([(vec![Integer::ZERO; slots.len()], self.total())]);
        self.each().try_fold(start, |earlier, draw| {
            let mut jumps = Weights::<Vec<_>>::new();
            for outcome in draw {
                let jump = slots.iter().map(|&slot| outcome.delta(slot)).collect();
                *jumps.entry(jump).or_default() += outcome.weight();
            }
            join(&earlier, &jumps, |one, other| one.iter().zip(other).map(|(a, b)| a + b).collect())
        })
    }
}

impl Swing {
    /// Each amount that a firing may add, and in how many of [so many](Draws::total) firings it
    /// does. There is no answer where there are too many.
    pub fn odds(&self) -> Option<Weights<Integer>> {
        let start = Weights::from([(Integer::ZERO, self.total.clone())]);
        self.draws.iter().try_fold(start, |earlier, draw| join(&earlier, draw, |a, b| a + b))
    }

    /// The least and the most that a firing may add.
    fn ends(&self) -> [Integer; 2] {
        let amounts = self.draws.iter().map(BTreeMap::keys);
        [amounts.clone().filter_map(Iterator::min).sum(), amounts.filter_map(Iterator::max).sum()]
    }
}

fn weight_of(draw: &[Move]) -> Integer {
    draw[0].share.as_ref().map_or(Integer::ONE, |share| share.total.clone().into())
}

/// Shares out the weight of each earlier result among those of one more draw.
fn join<T: Ord>(
    earlier: &Weights<T>,
    draw: &Weights<T>,
    add: impl Fn(&T, &T) -> T,
) -> Option<Weights<T>> {
    if earlier.len().min(draw.len()) > 1 && earlier.len().saturating_mul(draw.len()) > PAIRS {
        return None;
    }
    let total: Integer = draw.values().sum();
    let mut joined = Weights::new();
    for (before, firings) in earlier {
        let unit = firings / &total;
        for (more, weight) in draw {
            *joined.entry(add(before, more)).or_default() += &unit * weight;
        }
    }
    Some(joined)
}
