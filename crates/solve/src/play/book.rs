//! A game compiled for one kind of number: its actions, their odds, and who has which.

use std::sync::OnceLock;

use multiagent_kernel::{Budget, Dice, Draws, Integer, Move, MoveId, Quantity, SlotId};

use super::{
    Game, Test,
    diary::Notes,
    number::{Halt, Number},
    referee::Referee,
    sieve::Sieve,
};
use crate::Interval;

/// The balances that one slot must be within.
#[derive(Clone)]
pub(super) struct Need<N> {
    pub(super) slot: usize,
    pub(super) least: N,
    pub(super) most: N,
}

impl<N: Number> Need<N> {
    fn new(slot: SlotId, least: &Integer, most: Option<&Integer>) -> Option<Self> {
        let (least, most) = match most {
            Some(most) if *most < Integer::ZERO => (N::of(&Integer::ONE)?, N::default()),
            most => (N::of(least)?, N::of(&most.cloned().unwrap_or(Integer::NEG_ONE))?),
        };
        Some(Self { slot: slot.index(), least, most })
    }

    /// All that a move needs.
    pub(super) fn of(step: &Move) -> Option<Vec<Self>> {
        let read = step.terms.iter().filter(|it| !it.least.is_zero() || it.most.is_some());
        read.map(|term| Self::new(term.slot, &term.least, term.most.as_ref())).collect()
    }

    pub(super) fn all(intervals: &[Interval]) -> Option<Vec<Self>> {
        intervals.iter().map(|it| Self::new(it.slot, &it.least, it.most.as_ref())).collect()
    }

    #[inline(always)]
    pub(super) fn is_met(&self, state: &[N]) -> bool {
        state[self.slot].is_within(&self.least, &self.most)
    }
}

/// For each outcome, the weight of those up to it.
enum Odds {
    Certain,
    Words(Box<[u64]>),
    Exact(Box<[Quantity]>),
}

enum Check<N> {
    All(Vec<Self>),
    Any(Vec<Self>),
    Slot(Need<N>),
    Sum(Vec<(usize, N)>, N, Option<N>),
}

impl<N: Number> Check<N> {
    fn new(test: &Test) -> Option<Self> {
        let each = |parts: &[Test]| parts.iter().map(Self::new).collect::<Option<_>>();
        Some(match test {
            Test::All(parts) => Self::All(each(parts)?),
            Test::Any(parts) => Self::Any(each(parts)?),
            Test::Within { sum, least, most } => match &sum[..] {
                [(slot, weight)] if weight.is_one() => {
                    Self::Slot(Need::new(*slot, least, most.as_ref())?)
                }
                _ => {
                    let sum = sum.iter().map(|(slot, weight)| Some((slot.index(), N::of(weight)?)));
                    let most = most.as_ref().map_or(Some(None), |most| N::of(most).map(Some))?;
                    Self::Sum(sum.collect::<Option<_>>()?, N::of(least)?, most)
                }
            },
        })
    }

    /// There is no answer where a sum overflows.
    fn holds(&self, state: &[N]) -> Option<bool> {
        match self {
            Self::All(parts) => {
                parts.iter().try_fold(true, |all, it| Some(all && it.holds(state)?))
            }
            Self::Any(parts) => {
                parts.iter().try_fold(false, |any, it| Some(any || it.holds(state)?))
            }
            Self::Slot(need) => Some(need.is_met(state)),
            Self::Sum(terms, least, most) => {
                let add =
                    |sum: N, (slot, weight): &(usize, N)| sum.add_weighted(&state[*slot], weight);
                let sum = terms.iter().try_fold(N::default(), add)?;
                Some(sum >= *least && most.as_ref().is_none_or(|most| sum <= *most))
            }
        }
    }
}

struct Compiled<N> {
    deltas: Box<[(usize, N)]>,
    /// Only the first move of a draw has them.
    odds: Odds,
    /// The same for the first move of the draw that follows.
    next_draw: Option<MoveId>,
}

pub(super) struct Book<N> {
    pub(super) opening: Vec<N>,
    pub(super) house: Option<Sieve<N>>,
    pub(super) referee: Option<Referee>,
    /// The move that waits, and a sieve of it alone.
    wait: Option<(MoveId, Sieve<N>)>,
    pub(super) seats: Vec<Sieve<N>>,
    /// The first move of each later draw of a rate.
    pub(super) later_draws: Sieve<N>,
    moves: Vec<Compiled<N>>,
    ends: Vec<Need<N>>,
    until: Option<Check<N>>,
    largest: N,
    /// The same game, with states that are just the kernel's balances.
    plain: OnceLock<Box<Book<Integer>>>,
}

impl<N: Number> Book<N> {
    /// There is none where a number of the game does not fit.
    pub(super) fn new(game: &Game, budget: &Budget) -> Option<Self> {
        let net = game.net;
        let compile = |id: MoveId| {
            let changed = net[id].terms.iter().filter(|term| !term.delta.is_zero());
            let deltas = changed.map(|term| Some((term.slot.index(), N::of(&term.delta)?)));
            Some(Compiled {
                deltas: deltas.collect::<Option<_>>()?,
                odds: Odds::Certain,
                next_draw: None,
            })
        };
        let mut moves: Vec<_> = net.move_ids().map(compile).collect::<Option<_>>()?;
        let mut later_draws = Vec::new();
        for action in net.move_ids().filter(|&id| is_action(&net[id])) {
            let mut first = action;
            for draw in Draws(net.draw(action)).each() {
                let next_draw = net.draws_after(first).next();
                moves[first.index()].odds = odds(draw);
                moves[first.index()].next_draw = next_draw;
                later_draws.extend(next_draw);
                first = next_draw.unwrap_or(first);
            }
        }
        let house = game.actions(None);
        let seats = (0..game.seats.len()).map(|at| Self::sieve(game, &game.actions(Some(at))));
        let wait = game.wait().map(|wait| Some((wait, Self::sieve(game, &[wait])?)));
        Some(Self {
            opening: net.opening.iter().map(N::of).collect::<Option<_>>()?,
            house: Some(Self::sieve(game, &house)?).filter(|_| !house.is_empty()),
            referee: Referee::of(game, budget),
            wait: wait.map_or(Some(None), |wait| wait.map(Some))?,
            seats: seats.collect::<Option<_>>()?,
            later_draws: Self::sieve(game, &later_draws)?,
            moves,
            ends: Need::all(&game.ends)?,
            until: game.until.as_ref().map_or(Some(None), |it| Check::new(it).map(Some))?,
            largest: N::largest(&budget.largest.clone().into()),
            plain: OnceLock::new(),
        })
    }

    pub(super) fn plain(&self, game: &Game, budget: &Budget) -> &Book<Integer> {
        self.plain.get_or_init(|| Book::new(game, budget).expect("every number fits").into())
    }

    /// The balances of a state as the kernel holds them.
    pub(super) fn exact(&self, state: &[N]) -> Vec<Integer> {
        match &self.referee {
            Some(referee) => referee.exact(state),
            None => state.iter().map(N::exact).collect(),
        }
    }

    /// How much is on its way to a slot.
    #[inline]
    pub(super) fn coming(&self, state: &[N], slot: SlotId) -> N {
        self.referee.as_ref().map_or(N::default(), |referee| referee.coming(state, slot))
    }

    pub(super) fn sieve(game: &Game, actions: &[MoveId]) -> Option<Sieve<N>> {
        let needs = |&action: &MoveId| Some((action, Need::of(&game.net[action])?));
        actions.iter().map(needs).collect::<Option<_>>().map(Sieve::new)
    }

    /// Adds to a list the actions of a sieve that are enabled for a player, or else for the house.
    #[inline(always)]
    pub(super) fn sift(
        &self,
        (sieve, mover): (&Sieve<N>, Option<usize>),
        state: &[N],
        actions: &mut Vec<MoveId>,
    ) {
        let earlier = actions.len();
        sieve.sift(state, actions);
        if let Some(referee) = &self.referee {
            referee.confirm((state, mover), actions, earlier);
        }
    }

    /// Puts its menu in place of each enabled action that chooses numbers.
    #[inline(always)]
    pub(super) fn spell_out(&self, state: &[N], actions: &mut Vec<MoveId>) {
        if let Some(referee) = &self.referee {
            referee.spell_out(state, actions);
        }
    }

    /// Lists the move that waits if anything is due, for when nobody would move.
    pub(super) fn let_time_pass(&self, state: &[N], actions: &mut Vec<MoveId>) {
        self.wait.iter().for_each(|(_, sieve)| self.sift((sieve, None), state, actions));
    }

    /// Whether a chosen action is only one of several players saying that it waits. `waiting` lists
    /// those who have since time last passed.
    #[inline(always)]
    pub(super) fn defers(
        &self,
        (action, mover): (MoveId, Option<usize>),
        waiting: &mut Vec<usize>,
    ) -> bool {
        if self.wait.as_ref().is_none_or(|(wait, _)| *wait != action) {
            return false;
        }
        let player = mover.filter(|_| self.seats.len() > 1);
        match player {
            Some(player) => waiting.push(player),
            None => waiting.clear(),
        }
        player.is_some()
    }

    /// The kernel, if it is what makes an action.
    #[inline(always)]
    pub(super) fn referee_of(&self, action: MoveId) -> Option<&Referee> {
        self.referee.as_ref().filter(|referee| referee.plays(action))
    }

    /// Makes an enabled action, with the outcomes that Nature's seed gives from some count of draws
    /// on. The dice pick any numbers that are not given.
    #[inline(always)]
    pub(super) fn act(
        &self,
        (action, chosen): (MoveId, Option<Vec<Quantity>>),
        state: &mut Vec<N>,
        (seed, draws): (u128, &mut u64),
        dice: &mut Dice,
        notes: &mut Notes,
    ) -> Result<(), Halt> {
        match self.referee_of(action) {
            Some(referee) => referee.act((action, chosen), state, (seed, draws), dice, notes),
            None => self.act_alone(action, state, (seed, draws), notes),
        }
    }

    /// Whether no action needs the kernel, and none waits.
    pub(super) fn is_constant(&self) -> bool {
        self.referee.is_none() && self.wait.is_none()
    }

    /// Makes an action that needs no kernel.
    #[inline(always)]
    pub(super) fn act_alone(
        &self,
        action: MoveId,
        state: &mut [N],
        (seed, draws): (u128, &mut u64),
        notes: &mut Notes,
    ) -> Result<(), Halt> {
        let mut next = Some(action);
        while let Some(first) = next {
            let mut step = first;
            if !matches!(self.moves[first.index()].odds, Odds::Certain) {
                step = self.roll(first, &mut Dice::new(seed, Dice::NATURE, (*draws).into()));
                *draws += 1;
            }
            notes.record.iter_mut().for_each(|record| record.moves.push(step));
            notes.diary.iter_mut().for_each(|diary| diary.make(step));
            self.fire(step, state)?;
            next = self.next_draw(first);
        }
        Ok(())
    }

    /// Makes an enabled action, with numbers and outcomes that the dice give.
    #[inline(always)]
    pub(super) fn imagine(
        &self,
        action: MoveId,
        state: &mut Vec<N>,
        dice: &mut Dice,
    ) -> Result<(), Halt> {
        if let Some(referee) = self.referee_of(action) {
            let nature = (dice.word().into(), &mut 0);
            return referee.act((action, None), state, nature, dice, &mut Notes::default());
        }
        let mut draws = std::iter::successors(Some(action), |&first| self.next_draw(first));
        draws.try_for_each(|first| self.fire(self.roll(first, dice), state))
    }

    /// The move that an action or a later draw turns out to be.
    #[inline]
    fn roll(&self, action: MoveId, dice: &mut Dice) -> MoveId {
        let outcome = match &self.moves[action.index()].odds {
            Odds::Certain => 0,
            Odds::Words(sums) => {
                let roll = dice.below_word(sums[sums.len() - 1]);
                sums.partition_point(|sum| *sum <= roll)
            }
            Odds::Exact(sums) => {
                let roll = dice.below(&sums[sums.len() - 1]);
                sums.partition_point(|sum| *sum <= roll)
            }
        };
        MoveId::new(action.index() + outcome)
    }

    /// The draw that follows an action or another draw, if any does.
    #[inline(always)]
    pub(super) fn next_draw(&self, first: MoveId) -> Option<MoveId> {
        self.moves[first.index()].next_draw
    }

    /// Makes an enabled move.
    #[inline(always)]
    pub(super) fn fire(&self, step: MoveId, state: &mut [N]) -> Result<(), Halt> {
        let mut fits = true;
        for (slot, delta) in &self.moves[step.index()].deltas {
            fits &= state[*slot].grow(delta, &self.largest);
        }
        if fits { Ok(()) } else { Err(Halt::Outgrown) }
    }

    /// Whether what runs are waiting for holds.
    #[inline(always)]
    pub(super) fn is_reached(&self, state: &[N]) -> Result<bool, Halt> {
        match &self.until {
            None => Ok(false),
            Some(Check::Slot(need)) => Ok(need.is_met(state)),
            Some(check) => check.holds(state).ok_or(Halt::Outgrown),
        }
    }

    pub(super) fn is_over(&self, state: &[N]) -> bool {
        self.ends.iter().any(|end| end.is_met(state))
    }

    /// Lists the actions of whoever moves next, where each player takes any that it has, and says
    /// which player that is. The list is empty where nobody can move.
    pub(super) fn next(
        &self,
        state: &[N],
        waiting: &[usize],
        dice: &mut Dice,
        actions: &mut Vec<MoveId>,
    ) -> Option<usize> {
        actions.clear();
        self.house.iter().for_each(|house| self.sift((house, None), state, actions));
        if !actions.is_empty() {
            return None;
        }
        // Each able player takes the place of those before it with the chance that is its due.
        let (mut mover, mut able) = (None, 0);
        for (player, sieve) in self.seats.iter().enumerate().filter(|it| !waiting.contains(&it.0)) {
            let earlier = actions.len();
            self.sift((sieve, Some(player)), state, actions);
            if actions.len() > earlier {
                able += 1;
                if pick(able, dice) == 0 {
                    actions.drain(..earlier);
                    mover = Some(player);
                } else {
                    actions.truncate(earlier);
                }
            }
        }
        if mover.is_none() {
            self.let_time_pass(state, actions);
        }
        mover
    }
}

/// A position in a list that is not empty. With no choice, no word is used up.
#[inline(always)]
pub(super) fn pick(length: usize, dice: &mut Dice) -> usize {
    if length == 1 { 0 } else { dice.below_word(length as u64) as usize }
}

pub(super) fn is_action(step: &Move) -> bool {
    step.share.as_ref().is_none_or(|share| share.is_first)
}

/// The odds of the moves of a draw.
fn odds(draw: &[Move]) -> Odds {
    let add = |sum: &mut Quantity, step: &Move| {
        *sum += &step.share.as_ref()?.weight;
        Some(sum.clone())
    };
    let sums: Box<[_]> = draw.iter().scan(Quantity::ZERO, add).collect();
    if sums.is_empty() {
        return Odds::Certain;
    }
    let words = sums.iter().map(|sum| u64::try_from(sum).ok()).collect::<Option<_>>();
    words.map_or(Odds::Exact(sums), Odds::Words)
}
