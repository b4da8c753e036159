//! The states nearest to the opening, kept at hand to look for short loops and short set-ups.

use std::{collections::BTreeSet, ops::ControlFlow};

use multiagent_kernel::{Budget, Integer, MoveId, Net, Phase, SlotId, Stop, Term};
use multiagent_solve::{End, visit};
use rustc_hash::FxHashMap;

use crate::{mix, play::Play, scope::Scope};

/// The longest loop that is looked for, in firings.
const ANCESTORS: usize = 128;

/// A test of a pass, by what it adds to each slot.
pub(crate) type Test<'a> = &'a dyn Fn(&dyn Fn(SlotId) -> Integer) -> bool;

/// States in breadth-first order, so that the first to have a property is one of the nearest.
pub(crate) struct NearbyStates(Vec<Node>);

struct Node {
    balances: Vec<Integer>,
    depth: usize,
    /// The state before, and the move from there.
    origin: Option<(usize, MoveId)>,
}

impl NearbyStates {
    /// Up to so many states, and fewer where they are wide.
    pub(crate) fn new(scope: &Scope, states: usize) -> Result<Self, Stop> {
        // Finds and supplies are no part of a set-up.
        let net = scope.setting.and_then(|_| scope.model.audited().ok()).unwrap_or(scope.net);
        let playable = (!net.loose.is_empty()).then(|| playable(scope, net));
        let net = playable.as_ref().unwrap_or(net);
        let room = usize::try_from(scope.budget.memory / 64).unwrap_or(usize::MAX).min(16 * states);
        let states = states.min(room / (net.opening.len() + net.moves.len() / 16));
        let budget =
            Budget { states: scope.budget.states.min(states as u64), ..scope.budget.clone() };
        let (mut nodes, mut places) = (Vec::<Node>::new(), FxHashMap::default());
        let (end, _) = visit(net, &Budget { threads: 1, ..budget }, |visited, id| {
            let balances = visited.balances(id);
            let origin = visited.parent(id).and_then(|parent| {
                let at: usize = places[&parent];
                Some((at, step_between(scope, &nodes[at].balances, &balances)?))
            });
            places.insert(id, nodes.len());
            let depth = origin.map_or(0, |(at, _)| nodes[at].depth + 1);
            nodes.push(Node { balances, depth, origin });
            ControlFlow::Continue(())
        });
        match end {
            End::Stopped(stop @ (Stop::Time | Stop::Interrupt)) => Err(stop),
            _ => Ok(Self(nodes)),
        }
    }

    /// The moves that lead to a state, last first, each with the state that it fires in.
    fn history(&self, at: usize) -> impl Iterator<Item = (usize, MoveId)> {
        std::iter::successors(self.0[at].origin, |(before, _)| self.0[*before].origin)
    }

    fn plays(&self, at: usize, length: usize) -> Vec<Play> {
        let mut moves: Vec<_> = self.history(at).take(length).map(|(_, id)| id).collect();
        moves.reverse();
        Play::path(&moves)
    }

    /// A shortest way to a state that some terms admit.
    pub(crate) fn way_to(&self, needs: &[Term]) -> Option<Vec<Play>> {
        let admitted =
            |node: &Node| needs.iter().all(|it| it.admits(&node.balances[it.slot.index()]));
        self.0.iter().position(admitted).map(|at| self.plays(at, usize::MAX))
    }

    /// The set-up and the pass of the first loop that ends within a depth, and uses only allowed
    /// moves. A loop is a state that has more of the target than an ancestor, and less of nothing.
    pub(crate) fn lasso(
        &self,
        scope: &Scope,
        depth: usize,
        allowed: impl Fn(MoveId) -> bool,
        test: Test,
    ) -> Result<Option<[Vec<Play>; 2]>, Stop> {
        let others: Vec<_> =
            scope.net.slot_ids().filter(|&it| Some(it) != scope.net.clock).collect();
        let mut best = None::<(usize, BTreeSet<&str>, usize, Vec<Play>)>;
        for (at, node) in self.0.iter().enumerate() {
            if node.depth > best.as_ref().map_or(depth, |best| best.0) {
                break;
            }
            if at % 256 == 0 {
                scope.budget.check(Phase::Loops, at as u64)?;
            }
            let history = self.history(at).take(ANCESTORS).take_while(|(_, id)| allowed(*id));
            for (length, (start, _)) in (1..).zip(history) {
                let before = &self.0[start].balances;
                let order = |slot: &SlotId| node.balances[slot.index()].cmp(&before[slot.index()]);
                let may_grow = |slot: &SlotId| *slot == scope.target || !scope.has_ceiling(*slot);
                let kept =
                    |slot: &SlotId| order(slot).is_eq() || order(slot).is_gt() && may_grow(slot);
                let change = |slot: SlotId| &node.balances[slot.index()] - &before[slot.index()];
                if !order(&scope.target).is_gt() || !others.iter().all(kept) || !test(&change) {
                    continue;
                }
                // Names break a tie, so that the order of the rules does not.
                let pass = self.plays(at, length);
                let counts = Play::counts(&pass);
                let names = counts.keys().map(|&id| scope.name(id)).collect();
                if best.as_ref().is_none_or(|best| names < best.1)
                    && mix::obstructive(scope, &counts).is_empty()
                {
                    best = Some((node.depth, names, start, pass));
                }
            }
        }
        Ok(best.map(|(_, _, start, pass)| [self.plays(start, usize::MAX), pass]))
    }
}

/// A move that leads from one state to another. One that a loop may use is preferred.
fn step_between(scope: &Scope, from: &[Integer], to: &[Integer]) -> Option<MoveId> {
    let changed: Vec<_> =
        scope.net.slot_ids().filter(|it| from[it.index()] != to[it.index()]).collect();
    let first = changed.first()?;
    let leads = |id: &MoveId| {
        let terms = &scope.net[*id].terms;
        let fits = |term: &Term| {
            let before = &from[term.slot.index()];
            term.admits(before) && before + &term.delta == to[term.slot.index()]
        };
        terms.iter().all(fits)
            && terms.iter().filter(|it| !it.delta.is_zero()).count() == changed.len()
    };
    let limits = |id: &MoveId| scope.net[*id].terms.iter().filter(|it| it.most.is_some()).count();
    let moves = scope.changers(*first, to[first.index()] > from[first.index()]).iter().copied();
    moves
        .filter(leads)
        .min_by_key(|id| (scope.is_income(*id), scope.net[*id].share.is_some(), limits(id)))
}

/// A cover with only the moves that can be played as they stand.
fn playable(scope: &Scope, net: &Net) -> Net {
    let moves = net.move_ids().filter(|&id| scope.is_exact(id)).map(|id| net[id].clone()).collect();
    let caps = scope.model.rules().slots().iter().map(|slot| slot.cap.clone().map(Into::into));
    Net {
        opening: net.opening.clone(),
        caps: caps.collect(),
        moves,
        clock: net.clock,
        loose: Vec::new(),
    }
}
