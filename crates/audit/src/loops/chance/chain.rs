//! The states of the followed slots as a Markov chain, and how often to make each choice in it.
//!
//! A program asks that no state is left more often than it is entered, and that no stock falls. Its
//! ray may circle in several places at once, so those are then joined to the start.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use multiagent_kernel::{Draws, Integer, MoveId, SlotId, Stop, Term};
use multiagent_solve::lp::{Effort, Program, Solution, common_factor, whole};

use crate::{effort::Task, scope::Scope};

/// The most states, and the most programs for joining.
const STATES: usize = 800;
const LINKS: usize = 48;

type State = Vec<Integer>;

/// Which of the draws that change the state a player considers. The fewer, the fewer states.
#[derive(Clone, Copy)]
enum Habit {
    /// Only the one that is furthest down the chain of supply, such as a sale.
    Tidy,
    /// One that piles something up only where there is no other.
    Thrifty,
    Any,
}

/// A draw, over the fewest firings that make its amounts whole.
struct Law {
    id: MoveId,
    firings: Integer,
    /// What it asks of followed slots, by their positions.
    reads: Vec<(usize, Term)>,
    /// What a firing may add to the followed slots, and how many do.
    jumps: BTreeMap<State, Integer>,
    /// What they all add to the other slots.
    changes: BTreeMap<SlotId, Integer>,
}

struct Edge<'a> {
    from: usize,
    law: &'a Law,
    /// Where each of the law's jumps leads.
    to: Vec<usize>,
}

struct Chain<'a> {
    scope: &'a Scope<'a>,
    states: Vec<State>,
    edges: Vec<Edge<'a>>,
}

/// Each state, what fires there, and how often in a pass that pays on average.
pub(super) type Choices = Vec<(State, MoveId, Integer)>;

pub(super) fn solve(
    scope: &Scope,
    draws: &BTreeSet<MoveId>,
    followed: &[SlotId],
    start: State,
) -> Result<Option<Choices>, Stop> {
    let laws: Vec<_> = draws.iter().filter_map(|&id| Law::new(scope, id, followed)).collect();
    for habit in [Habit::Tidy, Habit::Thrifty, Habit::Any] {
        let chain = Chain::explore(scope, &laws, start.clone(), habit);
        if let Some(counts) = chain.paying(&mut Task::Proof.effort())? {
            let used = chain.edges.iter().zip(counts).filter(|(_, count)| !count.is_zero());
            let choice = |(edge, count): (&Edge, Integer)| {
                (chain.states[edge.from].clone(), edge.law.id, count * &edge.law.firings)
            };
            return Ok(Some(used.map(choice).collect()));
        }
    }
    Ok(None)
}

impl Law {
    /// There is none for draws that can change the state in too many ways.
    fn new(scope: &Scope, id: MoveId, followed: &[SlotId]) -> Option<Self> {
        let draws = Draws(scope.net.draw(id));
        let mut jumps = draws.jumps(followed)?;
        let mut reads = Vec::new();
        let mut changes = BTreeMap::new();
        for term in draws.swings().map(|swing| swing.term) {
            if let Ok(at) = followed.binary_search(&term.slot) {
                reads.push((at, term));
            } else if Some(term.slot) != scope.net.clock && !term.delta.is_zero() {
                changes.insert(term.slot, term.delta);
            }
        }
        let common = common_factor(jumps.values().chain(changes.values()));
        jumps.values_mut().chain(changes.values_mut()).for_each(|it| *it /= &common);
        Some(Self { id, firings: jumps.values().sum(), reads, jumps, changes })
    }

    /// Whether it piles something up on average, and uses nothing that is followed for that.
    fn extra_starts(&self) -> bool {
        let drift = |at: usize| self.jumps.iter().map(|(jump, n)| &jump[at] * n).sum::<Integer>();
        let drifts: Vec<_> = self.reads.iter().map(|(at, _)| drift(*at)).collect();
        drifts.iter().any(|it| *it > Integer::ZERO) && drifts.iter().all(|it| *it >= Integer::ZERO)
    }

    fn is_still(&self) -> bool {
        self.jumps.keys().flatten().all(Integer::is_zero)
    }
}

impl<'a> Chain<'a> {
    /// The states nearest to the start.
    fn explore(scope: &'a Scope<'a>, laws: &'a [Law], start: State, habit: Habit) -> Self {
        let mut places = BTreeMap::from([(start.clone(), 0)]);
        let (mut states, mut edges) = (vec![start], Vec::new());
        for from in 0.. {
            let Some(state) = states.get(from).cloned() else { break };
            let is_open = |law: &&Law| {
                (from == 0 || !law.reads.is_empty())
                    && law.reads.iter().all(|(at, term)| term.admits(&state[*at]))
            };
            let mut open: Vec<_> = laws.iter().filter(is_open).collect();
            let using = open.iter().filter(|law| !law.extra_starts() && !law.is_still());
            match (habit, using.map(|law| law.id).max_by_key(|&id| scope.rank(id))) {
                (Habit::Tidy, Some(last)) => open.retain(|law| law.id == last || law.is_still()),
                (Habit::Thrifty, Some(_)) => open.retain(|law| !law.extra_starts()),
                _ => {}
            }
            for law in open {
                let place = |jump: &State| {
                    let next: State = state.iter().zip(jump).map(|(held, it)| held + it).collect();
                    if !places.contains_key(&next) && states.len() < STATES {
                        places.insert(next.clone(), states.len());
                        states.push(next.clone());
                    }
                    places.get(&next).copied()
                };
                let to: Option<_> = law.jumps.keys().map(place).collect();
                edges.extend(to.map(|to| Edge { from, law, to }));
            }
        }
        Self { scope, states, edges }
    }

    /// How often to take each edge, so that all of them hang together with the start, and pay.
    fn paying(&self, effort: &mut Effort) -> Result<Option<Vec<Integer>>, Stop> {
        let pay = |at: usize| {
            self.edges[at].law.changes.get(&self.scope.target).cloned().unwrap_or_default()
        };
        let gain =
            |counts: &[Integer]| (0..).zip(counts).map(|(at, n)| pay(at) * n).sum::<Integer>();
        let Some(ray) = self.flow(&pay, effort)? else { return Ok(None) };
        let (mut links, mut barred) = (vec![Integer::ZERO; ray.len()], BTreeSet::new());
        for _ in 0..LINKS {
            let is_used = |at: usize| !ray[at].is_zero() || !links[at].is_zero();
            let joined = self.ways(is_used);
            let apart = (0..ray.len()).filter(|&at| is_used(at)).map(|at| self.edges[at].from);
            let Some(mut state) = apart.into_iter().find(|state| !joined.contains_key(state))
            else {
                let times = (-gain(&links)).max(Integer::ZERO) / gain(&ray) + 1u8;
                return Ok(Some(
                    ray.iter().zip(links).map(|(n, link)| n * &times + link).collect(),
                ));
            };
            let (ways, mut link) = (self.ways(|at| !barred.contains(&at)), None);
            while !joined.contains_key(&state) {
                let Some(&Some(at)) = ways.get(&state) else { return Ok(None) };
                (state, link) = (self.edges[at].from, Some(at));
            }
            match self.flow(&|at| u8::from(Some(at) == link).into(), effort)? {
                Some(flow) => links.iter_mut().zip(flow).for_each(|(sum, n)| *sum += n),
                None => barred.extend(link),
            }
        }
        Ok(None)
    }

    /// Each state that some edges lead to from the start, with the last edge of a shortest way.
    fn ways(&self, may_take: impl Fn(usize) -> bool) -> BTreeMap<usize, Option<usize>> {
        let (mut ways, mut queue) = (BTreeMap::from([(0, None)]), VecDeque::from([0]));
        while let Some(state) = queue.pop_front() {
            let first = self.edges.partition_point(|edge| edge.from < state);
            let leaving = (first..).zip(&self.edges[first..]).take_while(|it| it.1.from == state);
            for (at, edge) in leaving.filter(|(at, _)| may_take(*at)) {
                for &to in &edge.to {
                    ways.entry(to).or_insert_with(|| {
                        queue.push_back(to);
                        Some(at)
                    });
                }
            }
        }
        ways
    }

    /// Whole counts that can be kept up, and that gain by some measure of each edge.
    fn flow(
        &self,
        gain: &dyn Fn(usize) -> Integer,
        effort: &mut Effort,
    ) -> Result<Option<Vec<Integer>>, Stop> {
        let (mut program, mut stocks) = (Program::default(), BTreeMap::new());
        self.states.iter().for_each(|_| _ = program.row(Integer::ZERO));
        for (at, Edge { from, law, to }) in self.edges.iter().enumerate() {
            let mut uses = BTreeMap::from([(*from, law.firings.clone())]);
            to.iter()
                .zip(law.jumps.values())
                .for_each(|(to, n)| *uses.entry(*to).or_default() -= n);
            for (&slot, change) in law.changes.iter().filter(|it| *it.0 != self.scope.target) {
                uses.insert(
                    *stocks.entry(slot).or_insert_with(|| program.row(Integer::ZERO)),
                    -change,
                );
            }
            program.column(gain(at), uses.into_iter().filter(|(_, n)| !n.is_zero()).collect());
        }
        let Solution::Ray(ray) = program.maximize(effort, self.scope.budget)? else {
            return Ok(None);
        };
        let mut counts = vec![Integer::ZERO; self.edges.len()];
        whole(&ray).for_each(|(at, count)| counts[at] = count);
        Ok(Some(counts))
    }
}
