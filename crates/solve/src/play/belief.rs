//! The states that a player may be in, and how likely each is, from its view alone.
//!
//! The rules and the opening state are known to all. So probability is pushed forward from the
//! opening, with true odds for draws and even ones for choices, and what arrives at the view is the
//! belief. A visible slot that moves only one way cuts off whatever has passed it, which keeps most
//! games small enough for this to be exact. Where it does not, each layer is thinned by sampling.

use multiagent_kernel::{Budget, Dice, Draws, Integer, MoveId, Phase};
use rustc_hash::FxHashMap;

use super::{
    Game, Seat,
    book::{Book, is_action},
    number::{Halt, Number},
    referee::Referee,
    sieve::Sieve,
};
use crate::lp::Ratio;

/// The most states in a layer.
const WIDTH: usize = 512;
/// The most balances that may be copied in all.
const WORK: usize = 8_000_000;
/// How many of those a firing by the kernel counts for.
const KERNEL_WORK: usize = 256;
/// The search ends once what is still on its way is this small a part of what has arrived.
const NEGLIGIBLE: f64 = 1e-4;

/// States with weights, in the order in which they came.
pub(super) struct Belief<N> {
    states: Vec<(Vec<N>, f64)>,
    positions: FxHashMap<Vec<N>, usize>,
    total: f64,
}

impl<N: Number> Belief<N> {
    pub(super) fn new(
        game: &Game,
        book: &Book<N>,
        seat: &Seat,
        sight: &[N],
        dice: &mut Dice,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let (mut rises, mut falls) = (vec![false; sight.len()], vec![false; sight.len()]);
        for term in game.net.move_ids().flat_map(|id| Draws(game.net.draw(id)).terms()) {
            rises[term.slot.index()] |= term.delta > Integer::ZERO;
            falls[term.slot.index()] |= term.delta < Integer::ZERO;
        }
        for (slot, may_fall) in book.referee.iter().flat_map(Referee::unsettled) {
            rises[slot.index()] = true;
            falls[slot.index()] |= may_fall;
        }
        let seen: Vec<_> = (0..sight.len()).filter(|&slot| seat.sees[slot]).collect();
        let overlaid = |state: &[N]| {
            let mut state = state.to_vec();
            seen.iter().for_each(|&slot| state[slot] = sight[slot].clone());
            state
        };
        if (0..sight.len()).all(|slot| seat.sees[slot] || !rises[slot] && !falls[slot]) {
            return Ok(Self::of([(overlaid(&book.opening), 1.0)]));
        }
        let has_passed = |state: &[N], &slot: &usize| {
            state[slot] > sight[slot] && !falls[slot] || state[slot] < sight[slot] && !rises[slot]
        };

        // Where no state that is found matches the view, those that differ in fewest slots stand in.
        let (mut closest, mut distance, mut news) = (Self::of([]), usize::MAX, 0);
        let (mut layer, mut work) = (Self::of([(book.opening.clone(), 1.0)]), 0);
        for depth in 0.. {
            let mut next = Self::of([]);
            for (state, weight) in &layer.states {
                budget.check(Phase::States, 0)?;
                let (is_house, steps) = steps(game, book, state);
                let differing = seen.iter().filter(|&&slot| state[slot] != sight[slot]).count();
                // No player is asked while the house has a move.
                if !is_house && differing <= distance {
                    if differing < distance {
                        (closest, distance) = (Self::of([]), differing);
                    }
                    if closest.add(overlaid(state), *weight) {
                        news = depth;
                    }
                }
                for (step, chance) in steps {
                    let mut arrive = |after: Vec<N>, chance: f64, effort: usize| {
                        work += after.len() + effort;
                        // A later draw may give back what its firing has taken.
                        let is_lost = seen.iter().any(|slot| has_passed(&after, slot))
                            && game.net.draws_after(step).next().is_none();
                        if work <= WORK && !is_lost {
                            next.add(after, weight * chance);
                        }
                    };
                    if let Some(referee) = book.referee_of(step) {
                        for (after, share) in referee.branches(step, state, dice)? {
                            arrive(after, chance * share, KERNEL_WORK);
                        }
                    } else {
                        let mut after = state.clone();
                        book.fire(step, &mut after)?;
                        arrive(after, chance, 8);
                    }
                }
                if work > WORK {
                    break;
                }
            }
            let is_settled = next.total < NEGLIGIBLE * closest.total || depth > 2 * news + 16;
            if next.total == 0.0 || work > WORK || distance == 0 && is_settled {
                break;
            }
            // Only proportions count, and a long game would wear the weights down to zero.
            let scale = next.total;
            layer = next.thinned(dice).scaled(scale);
            if distance == 0 {
                closest = closest.scaled(scale);
            }
        }
        Ok(if closest.states.is_empty() {
            Self::of([(overlaid(&book.opening), 1.0)])
        } else {
            closest
        })
    }

    fn of(states: impl IntoIterator<Item = (Vec<N>, f64)>) -> Self {
        let mut belief = Self { states: Vec::new(), positions: FxHashMap::default(), total: 0.0 };
        states.into_iter().for_each(|(state, weight)| _ = belief.add(state, weight));
        belief
    }

    /// The same states, in another form.
    pub(super) fn convert<M: Number>(
        self,
        to: impl Fn(&[N]) -> Result<Vec<M>, Halt>,
    ) -> Result<Belief<M>, Halt> {
        let states = self.states.iter().map(|(state, weight)| Ok((to(state)?, *weight)));
        let states = states.collect::<Result<_, Halt>>()?;
        Ok(Belief { states, positions: FxHashMap::default(), total: self.total })
    }

    /// Says whether the state is new.
    fn add(&mut self, state: Vec<N>, weight: f64) -> bool {
        self.total += weight;
        if let Some(&at) = self.positions.get(&state) {
            self.states[at].1 += weight;
            return false;
        }
        self.positions.insert(state.clone(), self.states.len());
        self.states.push((state, weight));
        true
    }

    fn scaled(mut self, divisor: f64) -> Self {
        self.states.iter_mut().for_each(|state| state.1 /= divisor);
        self.total /= divisor;
        self
    }

    /// Systematic sampling: marks at even steps along the weights, from a random start.
    fn thinned(self, dice: &mut Dice) -> Self {
        if self.states.len() <= WIDTH {
            return self;
        }
        let (step, mut passed) = (self.total / WIDTH as f64, fraction(dice));
        Self::of(self.states.into_iter().filter_map(|(state, weight)| {
            passed += weight / step;
            let marks = passed.floor();
            passed -= marks;
            (marks > 0.0).then_some((state, marks * step))
        }))
    }

    /// One of the states, by its weight.
    pub(super) fn sample(&self, dice: &mut Dice) -> &[N] {
        let mut left = fraction(dice) * self.total;
        let drawn = self.states.iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        &drawn.unwrap_or(&self.states[0]).0
    }
}

fn fraction(dice: &mut Dice) -> f64 {
    (dice.word() >> 11) as f64 / (1u64 << 53) as f64
}

/// Whether Nature or the house moves next, and each move that may come next with its chance.
fn steps<N: Number>(game: &Game, book: &Book<N>, state: &[N]) -> (bool, Vec<(MoveId, f64)>) {
    let enabled = |sieve: &Sieve<N>, mover| {
        let mut actions = Vec::new();
        book.sift((sieve, mover), state, &mut actions);
        Some(actions).filter(|actions| !actions.is_empty())
    };
    let house = enabled(&book.later_draws, None).or_else(|| enabled(book.house.as_ref()?, None));
    let is_house = house.is_some();
    let players = (0..).zip(&book.seats).filter_map(|(at, sieve)| enabled(sieve, Some(at)));
    let mut movers: Vec<_> = house.map_or_else(|| players.collect(), |it| vec![it]);
    if movers.is_empty() {
        let mut wait = Vec::new();
        book.let_time_pass(state, &mut wait);
        movers.push(wait);
    }
    let mut steps = Vec::new();
    for actions in &movers {
        let even = 1.0 / (movers.len() * actions.len()) as f64;
        let outcomes = |&action: &MoveId| {
            let next_draw = book.next_draw(action);
            let moves = game.net.moves[action.index() + 1..].iter();
            let others = moves.take_while(|step| !is_action(step)).count();
            action.index()..next_draw.map_or(action.index() + 1 + others, MoveId::index)
        };
        for step in actions.iter().flat_map(outcomes).map(MoveId::new) {
            let odds = game.net[step].share.as_ref().map_or(1.0, |share| {
                Ratio::from_parts(share.weight.clone().into(), share.total.clone()).to_f64().value()
            });
            steps.push((step, even * odds));
        }
    }
    (is_house, steps)
}
