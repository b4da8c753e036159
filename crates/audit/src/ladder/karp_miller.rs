//! Karp and Miller's search for stages that raise the target without end.
//!
//! A stretch of play that leaves more of some slots and less of none can be repeated, unless a step
//! of it minds too much of them. Those slots are then *plentiful*: they count as holding any amount,
//! which meets every need and fails every most. The search ends when the target is plentiful.
//!
//! A short stretch that can be repeated only so often is a *run*. It is taken in one go, to its end or
//! to a balance that a guard asks for exactly, so that a pass of 10^18 firings is a few nodes deep.

use std::{collections::BTreeSet, rc::Rc};

use multiagent_evidence::Stage;
use multiagent_kernel::{Integer, MoveId, Phase, SlotId, Stop, Term};
use multiagent_solve::lp::Effort;
use rustc_hash::FxHashSet;

use super::gauges::asks;
use crate::{
    effort::Task,
    play::{Play, Summary},
    scope::{Scope, ceil_div},
};

/// The most legs in a pass, and in the stretch that a run repeats.
const PASS_LEGS: usize = 1_024;
const RUN_LEGS: usize = 12;
/// The fewest repeats that make a run, and how deeply runs may be nested.
const RUN_REPEATS: u8 = 100;
const RUN_NESTING: usize = 2;
/// About the bytes of one balance in a node.
const BALANCE_BYTES: usize = 48;

type Stages = Vec<Stage<Vec<Play>>>;

/// A balance for each slot that matters, or none where it is plentiful.
type Balances = Rc<[Option<Integer>]>;

/// A move or a run.
struct Leg {
    plays: Vec<Play>,
    /// Its terms on the slots that matter, each with its place among those.
    terms: Vec<(usize, Term)>,
    /// Whether it needs neither income nor luck, and so may be in a pass.
    is_free: bool,
}

struct Node {
    balances: Balances,
    origin: Origin,
}

enum Origin {
    Opening,
    /// A leg was played from an earlier node.
    Played(usize, Rc<Leg>),
    /// The stretch between two earlier nodes was repeated without end.
    Repeated {
        from: usize,
        to: usize,
    },
}

struct Tree<'a> {
    scope: &'a Scope<'a>,
    /// The target, and the slots that the moves ask anything of, in order.
    slots: Vec<SlotId>,
    /// For each of those, whether some move minds too much of it.
    is_guarded: Vec<bool>,
    highest_most: Integer,
    /// Each balance that some move asks for exactly, with its place.
    marks: BTreeSet<(usize, &'a Integer)>,
    nodes: Vec<Node>,
    seen: FxHashSet<Balances>,
    has_runs: bool,
    /// The nodes that wait, each after its rank.
    queue: BTreeSet<(isize, usize)>,
}

/// Searches with only some moves: breadth first, and then, if there are runs, from run to run. Runs end
/// in few places, so that way soon comes round to one again.
pub(super) fn search(
    scope: &Scope,
    moves: &BTreeSet<MoveId>,
    effort: &mut Effort,
) -> Result<Option<Stages>, Stop> {
    for run_rank in [1, -(RUN_LEGS as isize)] {
        let allowance = Task::Advice.effort().0 / 4;
        let mut share = Effort(allowance);
        let mut tree = Tree::new(scope, moves);
        let found = grow(&mut tree, moves, run_rank, &mut share)?;
        effort.spend((allowance - share.0) as usize);
        if found.is_some() || !tree.has_runs {
            return Ok(found);
        }
    }
    Ok(None)
}

/// A move adds 1 to the rank of a node, and a run adds `run_rank`. The least rank goes first.
fn grow(
    tree: &mut Tree,
    moves: &BTreeSet<MoveId>,
    run_rank: isize,
    effort: &mut Effort,
) -> Result<Option<Stages>, Stop> {
    let scope = tree.scope;
    let legs = moves.iter().filter_map(|&id| tree.leg(vec![Play::Fire(id, Integer::ONE)]));
    let legs: Vec<_> = legs.collect();
    let node_bytes = BALANCE_BYTES * (2 + tree.slots.len());
    let most = scope.budget.states.min(scope.budget.memory / node_bytes as u64);
    while let Some((rank, at)) = tree.queue.pop_first() {
        scope.budget.check(Phase::Loops, at as u64)?;
        let runs = tree.runs(at, effort);
        tree.has_runs |= !runs.is_empty();
        let runs = runs.into_iter().map(|run| (run, rank + run_rank));
        for (leg, rank) in legs.iter().map(|leg| (leg.clone(), rank + 1)).chain(runs) {
            if tree.nodes.len() as u64 >= most || !effort.spend(2) {
                return Ok(None);
            }
            let Some(balances) = tree.after(at, &leg) else { continue };
            effort.spend(node_bytes / 16);
            let Some(to) = tree.add(balances, Origin::Played(at, leg)) else { continue };
            if tree.settle(to, rank, effort) {
                return Ok(tree.stages());
            }
        }
    }
    Ok(None)
}

impl<'a> Tree<'a> {
    fn new(scope: &'a Scope<'a>, moves: &BTreeSet<MoveId>) -> Self {
        let asked = moves.iter().flat_map(|&id| &scope.net[id].terms).filter(|term| asks(term));
        let slots = asked.clone().map(|term| term.slot).chain([scope.target]);
        let slots = Vec::from_iter(BTreeSet::from_iter(slots));
        let mut is_guarded = vec![false; slots.len()];
        let highest_most =
            asked.clone().filter_map(|term| term.most.clone()).max().unwrap_or_default();
        let mut marks = BTreeSet::new();
        for term in asked {
            let place = slots.partition_point(|&slot| slot < term.slot);
            is_guarded[place] |= term.most.is_some();
            marks.extend(
                term.most.iter().filter(|&most| *most == term.least).map(|most| (place, most)),
            );
        }
        let opening: Balances =
            slots.iter().map(|&slot| Some(scope.opening(slot).clone())).collect();
        let seen = FxHashSet::from_iter([opening.clone()]);
        let nodes = vec![Node { balances: opening, origin: Origin::Opening }];
        Self {
            scope,
            slots,
            is_guarded,
            highest_most,
            marks,
            nodes,
            seen,
            queue: [(0, 0)].into(),
            has_runs: false,
        }
    }

    fn leg(&self, plays: Vec<Play>) -> Option<Rc<Leg>> {
        let placed = |term: &Term| Some((self.slots.binary_search(&term.slot).ok()?, term.clone()));
        let terms = Summary::of(self.scope.net, &plays)?.terms().filter_map(placed).collect();
        let is_free = |id| self.scope.net[id].share.is_none() && !self.scope.is_income(id);
        let is_free = Play::counts(&plays).into_keys().all(is_free);
        Some(Rc::new(Leg { plays, terms, is_free }))
    }

    fn after(&self, at: usize, leg: &Leg) -> Option<Balances> {
        let before = &self.nodes[at].balances;
        let admits = |(place, term): &(usize, Term)| {
            before[*place].as_ref().map_or(term.most.is_none(), |held| term.admits(held))
        };
        let mut after = leg.terms.iter().all(admits).then(|| before.to_vec())?;
        for (place, term) in &leg.terms {
            after[*place].iter_mut().for_each(|held| *held += &term.delta);
        }
        Some(after.into())
    }

    fn add(&mut self, balances: Balances, origin: Origin) -> Option<usize> {
        self.seen.insert(balances.clone()).then(|| {
            self.nodes.push(Node { balances, origin });
            self.nodes.len() - 1
        })
    }

    /// Queues a new node, or what repeating its last stretch makes of it. It says whether the target
    /// is then plentiful.
    fn settle(&mut self, to: usize, rank: isize, effort: &mut Effort) -> bool {
        let Some((from, grown)) = self.stretch(to, effort) else {
            self.queue.insert((rank, to));
            return false;
        };
        // Plenty is never worse than a little, but for a slot that a move minds too much of.
        if grown.iter().any(|&place| self.is_guarded[place]) {
            self.queue.insert((rank, to));
        }
        let mut balances = self.nodes[to].balances.to_vec();
        grown.iter().for_each(|&place| balances[place] = None);
        if let Some(plentiful) = self.add(balances.into(), Origin::Repeated { from, to }) {
            self.queue.insert((rank - 1, plentiful));
        }
        grown.iter().any(|&place| self.slots[place] == self.scope.target)
    }

    /// The legs that lead to a node since a slot last became plentiful, last first, each with the
    /// node before it.
    fn history(&self, at: usize) -> impl Iterator<Item = (usize, &Leg)> {
        let played = |at: usize| match &self.nodes[at].origin {
            Origin::Played(before, leg) => Some((*before, &**leg)),
            Origin::Opening | Origin::Repeated { .. } => None,
        };
        std::iter::successors(played(at), move |(before, _)| played(*before))
    }

    /// The plays of that history, from an earlier node on.
    fn plays(&self, from: usize, to: usize) -> Vec<Play> {
        let legs: Vec<_> = self.history(to).take_while(|(before, _)| *before >= from).collect();
        Play::tidy(&Vec::from_iter(legs.iter().rev().flat_map(|(_, leg)| leg.plays.clone())))
    }

    /// The start of the shortest stretch to a node that repeats without end, and the places that it fills.
    fn stretch(&self, to: usize, effort: &mut Effort) -> Option<(usize, Vec<usize>)> {
        let after = &self.nodes[to].balances;
        let mut minded = vec![false; after.len()];
        for (from, leg) in self.history(to).take(PASS_LEGS).take_while(|(_, leg)| leg.is_free) {
            effort.spend(1);
            leg.terms.iter().for_each(|(place, term)| minded[*place] |= term.most.is_some());
            let before = &self.nodes[from].balances;
            let grows = |place: &usize| after[*place] > before[*place];
            let is_kept = |place| after[place] == before[place] || grows(&place) && !minded[place];
            if (0..after.len()).all(is_kept) {
                return Some((from, (0..after.len()).filter(grows).collect()));
            }
        }
        None
    }

    /// The runs that repeat the last few legs to a node.
    fn runs(&self, at: usize, effort: &mut Effort) -> Vec<Rc<Leg>> {
        let balances = &self.nodes[at].balances;
        let is_small = |number: &Integer| *number < RUN_REPEATS.into();
        if is_small(&self.highest_most) && balances.iter().flatten().all(is_small) {
            return Vec::new();
        }
        let mut whole = vec![None::<Term>; balances.len()];
        let mut runs = Vec::new();
        for (from, leg) in self.history(at).take(RUN_LEGS) {
            effort.spend(2 * (leg.terms.len() + whole.len()));
            for (place, term) in &leg.terms {
                whole[*place] =
                    whole[*place].as_ref().map_or(Some(term.clone()), |rest| term.then(rest));
            }
            // For each place that the stretch changes, its term and its balance.
            let change = |place: usize| {
                whole[place]
                    .as_ref()
                    .filter(|term| !term.delta.is_zero())
                    .zip(balances[place].as_ref())
            };
            let ends = (0..whole.len()).filter_map(change).filter_map(|(term, held)| {
                let end =
                    if term.delta < Integer::ZERO { &term.least } else { term.most.as_ref()? };
                Some((end - held) / &term.delta + 1u8)
            });
            let end = ends.min();
            let to_marks = self.marks.iter().filter_map(|&(place, mark)| {
                change(place).map(|(term, held)| (mark - held) / &term.delta)
            });
            let is_possible = |times: &Integer| end.as_ref().is_none_or(|end| times <= end);
            let counts = to_marks.filter(is_possible).chain(end.clone());
            for times in counts.filter(|times| *times >= RUN_REPEATS.into()) {
                effort.spend(50);
                let plays = self.plays(from, at);
                if Play::nesting(&plays) < RUN_NESTING {
                    runs.extend(self.leg(Play::repeat(&times, &plays)));
                }
            }
        }
        runs
    }

    /// The stages that lead to the last node. They are sized from the last to the first, so that each
    /// gathers what the later ones use.
    fn stages(&self) -> Option<Stages> {
        let mut stages = Stages::new();
        let mut at = self.nodes.len() - 1;
        while let Origin::Repeated { from, to } = self.nodes[at].origin {
            let start = self.history(from).last().map_or(from, |(first, _)| first);
            let setup = self.plays(start, from);
            let pass = self.plays(from, to);
            let Demand { times, scales } = self.demand(from, to, &stages)?;
            let pass = Play::repeat(&times, &pass);
            match stages.first_mut().filter(|_| !scales) {
                Some(next) => next.setup = [setup, pass, std::mem::take(&mut next.setup)].concat(),
                None => stages.insert(0, Stage { setup, pass }),
            }
            at = start;
        }
        Some(stages)
    }

    fn demand(&self, from: usize, to: usize, later: &Stages) -> Option<Demand> {
        let net = self.scope.net;
        let whole = later.iter().flat_map(|stage| stage.setup.iter().chain(&stage.pass));
        let whole = Summary::of(net, &Vec::from_iter(whole.cloned()))?;
        let passes = later.iter().map(|stage| Summary::of(net, &stage.pass));
        let passes = passes.collect::<Option<Vec<_>>>()?;
        let mut demand = Demand { times: Integer::ONE, scales: false };
        for (place, &slot) in self.slots.iter().enumerate() {
            let [before, after] = [from, to].map(|at| self.nodes[at].balances[place].as_ref());
            let grown = before.zip(after).filter(|(before, after)| before < after);
            let Some((before, after)) = grown else { continue };
            let used: Integer =
                passes.iter().map(|pass| -pass.delta(slot).min(Integer::ZERO)).sum();
            let lacking = whole.term(slot).map_or(Integer::ZERO, |term| &term.least - before);
            demand.scales |= !used.is_zero();
            demand.times = demand.times.max(ceil_div(&used.max(lacking), &(after - before)));
        }
        Some(demand)
    }
}

/// What later stages ask of a stretch.
struct Demand {
    /// How often it must be played.
    times: Integer,
    /// Whether their passes use up what it gathers, so that it must be repeated along with them.
    scales: bool,
}
