//! Which numbers an exchange may choose now. A range may be too long to walk, so each search halves
//! it, skips the halves that interval arithmetic rules out, and has a limit on its effort.

use multiagent_kernel::{
    BoundRate, Direction, Economy, Exchange, Formulas, Quantity, Reading, Region, Sifted, Stretch,
};

/// The most choices of one rate that are listed one by one.
const LISTED: usize = 1_000;
/// The regions, and the firings of the clock, that one search may look at.
const EFFORT: usize = 16 * LISTED;

/// The choices of a bound rate in one state.
pub(super) struct Choosing<'a> {
    state: &'a Economy,
    bound: &'a BoundRate,
    formulas: Formulas,
    /// It holds every choice that would be accepted, unless there is plainly none.
    whole: Option<Region>,
}

/// Where a search has come to.
enum Found {
    Accepted(Vec<Quantity>),
    /// Its effort is spent, and this is the next region.
    Unsearched(Region),
}

impl<'a> Choosing<'a> {
    pub(super) fn new(state: &'a Economy, bound: &'a BoundRate) -> Self {
        let formulas = state.rules().formulas(bound);
        let is_drawing = state.pending_outcome().is_some();
        let whole = state.choice_region(bound, &formulas).filter(|_| !is_drawing);
        Self { state, bound, formulas, whole }
    }

    /// Keeps to the choices that have this number at a position.
    pub(super) fn fix(&mut self, at: usize, number: Quantity) {
        if let Some(whole) = &mut self.whole {
            whole.insert(Reading::Chosen(at), Stretch::exactly(number));
        }
    }

    /// Every choice that would be accepted or, where those are many, the lowest and the highest.
    pub(super) fn listed(&self) -> Vec<Vec<Quantity>> {
        let mut listed = Vec::new();
        for found in self.search(0, Direction::Rising) {
            match found {
                Found::Accepted(chosen) if listed.len() < LISTED => listed.push(chosen),
                _ => {
                    listed.truncate(1);
                    if let Some(Found::Accepted(last)) = self.search(0, Direction::Falling).next() {
                        listed.push(last);
                    }
                    listed.dedup();
                    break;
                }
            }
        }
        listed
    }

    /// Two numbers between which is the one at a position, in every choice that would be accepted.
    pub(super) fn ends(&self, at: usize) -> Option<[Quantity; 2]> {
        let end = |direction| match self.search(at, direction).next()? {
            Found::Accepted(mut chosen) => Some(chosen.swap_remove(at)),
            Found::Unsearched(mut region) => {
                let Stretch { low, high } = region.remove(&Reading::Chosen(at))?;
                if direction == Direction::Rising { Some(low) } else { high }
            }
        };
        let (least, most) = (end(Direction::Rising)?, end(Direction::Falling)?);
        (least <= most).then_some([least, most])
    }

    /// The choices that would be accepted, in the order of the number at one position and then of
    /// the others.
    fn search(&self, first: usize, direction: Direction) -> impl Iterator<Item = Found> {
        let sift = |whole| self.state.sift((self.bound, &self.formulas), whole, (first, direction));
        let (mut sifted, mut effort) = (self.whole.clone().map(sift), EFFORT);
        std::iter::from_fn(move || {
            loop {
                let chosen = match sifted.as_mut()?.next()? {
                    Sifted::Region(region) if effort == 0 => {
                        sifted = None;
                        return Some(Found::Unsearched(region));
                    }
                    Sifted::Region(_) => {
                        effort -= 1;
                        continue;
                    }
                    Sifted::Choice(chosen) => chosen,
                };
                effort = effort.saturating_sub(1);
                let accounts = self.bound.accounts.clone();
                let exchange = Exchange { accounts, chosen, ..Exchange::once(self.bound.rate) };
                match self.state.assess(&exchange) {
                    Ok(receipt) => {
                        effort = effort.saturating_sub(receipt.due.len());
                        return Some(Found::Accepted(exchange.chosen));
                    }
                    Err(multiagent_kernel::Refusal::TooLong) => effort = 0,
                    Err(_) => {}
                }
            }
        })
    }
}
