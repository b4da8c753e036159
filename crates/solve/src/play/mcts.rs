//! Monte Carlo tree search with upper confidence bounds (UCT), for any number of players.
//!
//! Each iteration samples a state that the searcher's view allows, and plays it out. A node is a
//! depth, a player and what that player sees, so nobody in the tree acts on what it could not know,
//! and two ways to one position share their statistics. An edge with a draw is a chance node: it is
//! sampled by the true odds, and each outcome that can be seen leads to a node of its own.
//!
//! All that is remembered is whole numbers, and iteration `k` has its own random words. So a search
//! that is resumed from its [`Statistics`] goes on as if it had not stopped.

use multiagent_kernel::{Budget, Dice, Integer, MoveId, Phase, SlotId, Stop};
use rustc_hash::FxHashMap;

use super::{
    Game,
    belief::Belief,
    book::{Book, pick},
    number::{Halt, Number},
};

/// The lanes of the belief's words, and of the iterations'.
const BELIEF: u64 = 2;
const ITERATIONS: u64 = 3;
/// The weight of doubt against a node's range of gains.
const EXPLORATION: f64 = 0.7;

/// How hard to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mcts {
    /// The games that are played out for each choice.
    pub iterations: u64,
    /// The most single firings in each.
    pub depth: u64,
}

/// A choice to be made. Nothing here is hidden from the player, and the seed is not Nature's.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    /// Who chooses.
    pub player: usize,
    /// The balance of each slot. Those that the player does not see are not read.
    pub sight: &'a [Integer],
    /// The seed of the search.
    pub seed: u64,
    /// The most single firings to look ahead.
    pub depth: u64,
}

/// All that a search has learnt.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// The iterations so far.
    pub iterations: u64,
    /// The nodes, in the order in which they were made. The first is the root.
    pub nodes: Vec<Node>,
}

/// A player's choice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// The choices that were made between the root and here.
    pub depth: u64,
    /// Who chooses.
    pub player: usize,
    /// The balances that it sees and that are not zero, in order.
    pub sight: Vec<(SlotId, Integer)>,
    /// The lowest and the highest gain that it has had from here on.
    pub range: (Integer, Integer),
    /// Its enabled actions, in order.
    pub edges: Vec<Edge>,
}

/// An action at a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The action.
    pub action: MoveId,
    /// How often it was taken.
    pub visits: u64,
    /// What the player's reward rose by from there on, over all visits.
    pub gain: Integer,
}

impl Statistics {
    /// The action at the root that was taken most, and of those the one that gained most.
    pub fn best(&self) -> Option<MoveId> {
        let edges = self.nodes.first()?.edges.iter().rev();
        edges.max_by_key(|edge| (edge.visits, &edge.gain)).map(|edge| edge.action)
    }

    /// Goes on with a search for so many more iterations. After a stop, it is as it was.
    ///
    /// The statistics must be of this game, with slots and players that exist. A node whose edges
    /// are not the actions there starts afresh.
    pub fn extend(
        &mut self,
        game: &Game,
        question: &Question,
        iterations: u64,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let words = Book::<i64>::new(game, budget).ok_or(Halt::Outgrown);
        *self = match words
            .and_then(|book| Tree::grow(game, &book, question, self, iterations, budget))
        {
            Err(Halt::Outgrown) => {
                let book = Book::<Integer>::new(game, budget).expect("every number fits");
                Tree::grow(game, &book, question, self, iterations, budget)
            }
            grown => grown,
        }?;
        Ok(())
    }
}

impl Question<'_> {
    /// One state that the view allows, drawn by how likely it is.
    pub fn imagine(&self, game: &Game, budget: &Budget) -> Result<Vec<Integer>, Stop> {
        let book = Book::<Integer>::new(game, budget).expect("every number fits");
        let mut dice = Dice::new(self.seed.into(), ITERATIONS, 0);
        Ok(self.belief(game, &book, budget)?.sample(&mut dice).to_vec())
    }

    fn belief<N: Number>(
        &self,
        game: &Game,
        book: &Book<N>,
        budget: &Budget,
    ) -> Result<Belief<N>, Halt> {
        if let Some(referee) = book.referee.as_ref().filter(|it| it.has_agenda()) {
            let belief = self.belief(game, book.plain(game, budget), budget)?;
            return belief.convert(|balances| referee.state_of(balances));
        }
        let seat = &game.seats[self.player];
        let sight = seat.sight(self.sight).iter().map(N::of).collect::<Option<Vec<_>>>();
        let mut dice = Dice::new(self.seed.into(), BELIEF, 0);
        Belief::new(game, book, seat, &sight.ok_or(Halt::Outgrown)?, &mut dice, budget)
    }
}

pub(super) fn choose<N: Number>(
    game: &Game,
    book: &Book<N>,
    question: &Question,
    iterations: u64,
    budget: &Budget,
) -> Result<Option<MoveId>, Halt> {
    Ok(Tree::grow(game, book, question, &Statistics::default(), iterations.max(1), budget)?.best())
}

/// A depth, a player, and the balances that it sees and that are not zero.
type Key<N> = (u64, usize, Vec<(SlotId, N)>);

struct Tree<'a, N> {
    game: &'a Game<'a>,
    book: &'a Book<N>,
    nodes: Vec<Node>,
    positions: FxHashMap<Key<N>, usize>,
    bytes: u64,
}

impl<'a, N: Number> Tree<'a, N> {
    fn grow(
        game: &'a Game<'a>,
        book: &'a Book<N>,
        question: &Question,
        from: &Statistics,
        iterations: u64,
        budget: &Budget,
    ) -> Result<Statistics, Halt> {
        let mut tree = Self {
            game,
            book,
            nodes: from.nodes.clone(),
            positions: FxHashMap::default(),
            bytes: 0,
        };
        for (at, node) in from.nodes.iter().enumerate() {
            let sight = node.sight.iter().map(|(slot, held)| Some((*slot, N::of(held)?)));
            let sight = sight.collect::<Option<_>>().ok_or(Halt::Outgrown)?;
            tree.positions.insert((node.depth, node.player, sight), at);
        }
        let belief = question.belief(game, book, budget)?;
        let end = from.iterations.saturating_add(iterations);
        for iteration in from.iterations..end {
            if tree.bytes > budget.memory {
                return Err(Stop::Memory.into());
            }
            let mut dice = Dice::new(question.seed.into(), ITERATIONS, iteration.into());
            tree.iterate(belief.sample(&mut dice).to_vec(), question, &mut dice, budget)?;
        }
        Ok(Statistics { iterations: end, nodes: tree.nodes })
    }

    /// Follows the tree, adds one node to it, plays on at random, and books what came of that.
    fn iterate(
        &mut self,
        mut state: Vec<N>,
        question: &Question,
        dice: &mut Dice,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let (book, seats) = (self.book, &self.game.seats);
        let (mut actions, mut mover) = (Vec::new(), Some(question.player));
        book.sift((&book.seats[question.player], mover), &state, &mut actions);
        let (mut visited, mut is_in_tree, mut left) = (Vec::new(), true, question.depth.max(1));
        let (mut spare, mut waiting) = (0, Vec::new());
        while !actions.is_empty() {
            if (question.depth.max(1) - left).is_multiple_of(256) {
                budget.check(Phase::States, 0)?;
            }
            if is_in_tree && mover.is_some() {
                book.spell_out(&state, &mut actions);
            }
            let choice = match mover
                .filter(|_| is_in_tree && (actions.len() > 1 || visited.is_empty()))
            {
                Some(player) => {
                    let (node, is_new) = self.node(visited.len() as u64, player, &state, &actions);
                    let edge = select(&self.nodes[node], dice);
                    visited.push((node, edge, seats[player].reward(&state)));
                    is_in_tree = !is_new;
                    edge
                }
                None => pick(actions.len(), dice),
            };
            if !book.defers((actions[choice], mover), &mut waiting) {
                book.imagine(actions[choice], &mut state, dice)?;
                left -= 1;
            }
            if book.is_reached(&state)? {
                spare = left.saturating_add(question.depth);
                break;
            } else if left == 0 {
                break;
            }
            mover = book.next(&state, &waiting, dice, &mut actions);
        }
        for (node, edge, before) in visited {
            let Node { player, range, edges, .. } = &mut self.nodes[node];
            let seat = &seats[*player];
            let gain =
                if seat.rewards.is_empty() { spare.into() } else { seat.reward(&state) - before };
            if edges.iter().all(|edge| edge.visits == 0) {
                *range = (gain.clone(), gain.clone());
            } else if gain < range.0 {
                range.0 = gain.clone();
            } else if gain > range.1 {
                range.1 = gain.clone();
            }
            edges[edge].visits = edges[edge].visits.saturating_add(1);
            edges[edge].gain += gain;
        }
        Ok(())
    }

    /// The position of a node, and whether it is new.
    fn node(
        &mut self,
        depth: u64,
        player: usize,
        state: &[N],
        actions: &[MoveId],
    ) -> (usize, bool) {
        let sees = &self.game.seats[player].sees;
        let deliveries = self.book.referee.iter().flat_map(|referee| referee.deliveries(state));
        let coming = deliveries.flat_map(|(list, numbers)| {
            numbers.map(|number| (list, N::of(&number.into()).expect("it is a word")))
        });
        let held = state[..sees.len()].iter().cloned().enumerate().chain(coming);
        let seen = held.filter(|(slot, held)| sees[*slot] && *held != N::default());
        let key = (depth, player, seen.map(|(slot, held)| (SlotId::new(slot), held)).collect());
        let edges = || {
            actions.iter().map(|&action| Edge { action, visits: 0, gain: Integer::ZERO }).collect()
        };
        if let Some(&at) = self.positions.get(&key) {
            if !self.nodes[at].edges.iter().map(|edge| &edge.action).eq(actions) {
                self.nodes[at].edges = edges();
            }
            return (at, false);
        }
        let sight: Vec<_> = key.2.iter().map(|(slot, held)| (*slot, held.exact())).collect();
        self.bytes += (2 * size_of::<Node>()
            + 2 * size_of_val(&sight[..])
            + actions.len() * size_of::<Edge>()) as u64;
        self.nodes.push(Node { depth, player, sight, range: Default::default(), edges: edges() });
        self.positions.insert(key, self.nodes.len() - 1);
        (self.nodes.len() - 1, true)
    }
}

/// An edge that was never taken, or else the one with the highest upper bound.
fn select(Node { edges, range, .. }: &Node, dice: &mut Dice) -> usize {
    let untried = || (0..edges.len()).filter(|&at| edges[at].visits == 0);
    if let count @ 1.. = untried().count() {
        return untried().nth(pick(count, dice)).expect("they were counted");
    }
    let doubt = logarithm(edges.iter().fold(0, |sum, edge| edge.visits.saturating_add(sum)));
    let span = (&range.1 - &range.0).max(Integer::ONE);
    // Scaled as whole numbers, since gains may be too long for a float.
    let score = |edge: &Edge| {
        let share = ((&edge.gain - &range.0 * edge.visits) << 24) / (&span * edge.visits);
        share.to_f64().value() / f64::from(1 << 24)
            + EXPLORATION * (doubt / edge.visits as f64).sqrt()
    };
    let scores = edges.iter().map(score).enumerate().rev();
    scores.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at)
}

/// The natural logarithm, straight between powers of two. The library's differs among platforms.
fn logarithm(count: u64) -> f64 {
    let whole = count.ilog2();
    (f64::from(whole) + count as f64 / (1u64 << whole) as f64 - 1.0) * std::f64::consts::LN_2
}
