//! Plans as the audit builds them, and what a plan asks of the state that it starts from.
//!
//! A whole plan behaves like a single move: each slot must lie in an interval, and changes by a
//! fixed amount. So a plan of any length can be tested, joined and repeated in one go.

use std::collections::BTreeMap;

use multiagent_evidence::CheckedModel;
use multiagent_kernel::{Integer, MoveId, Net, Quantity, SlotId, Step, Term};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Play {
    Fire(MoveId, Integer),
    Repeat(Integer, Vec<Play>),
}

/// How often each move fires.
pub(crate) type Counts = BTreeMap<MoveId, Integer>;

impl Play {
    /// Some plays several times over, written as simply as can be.
    pub(crate) fn repeat(times: &Integer, plays: &[Self]) -> Vec<Self> {
        match plays {
            _ if times.is_zero() => Vec::new(),
            _ if times.is_one() => plays.to_vec(),
            [] => Vec::new(),
            [Self::Fire(id, units)] => vec![Self::Fire(*id, units * times)],
            [Self::Repeat(inner, plays)] => vec![Self::Repeat(inner * times, plays.clone())],
            _ => vec![Self::Repeat(times.clone(), plays.to_vec())],
        }
    }

    /// The same plays with only some of their moves.
    pub(crate) fn retain(plays: &[Self], keep: &dyn Fn(MoveId) -> bool) -> Vec<Self> {
        let kept = |play: &Self| match play {
            Self::Fire(id, _) => Vec::from_iter(keep(*id).then(|| play.clone())),
            Self::Repeat(times, plays) => Self::repeat(times, &Self::retain(plays, keep)),
        };
        plays.iter().flat_map(kept).collect()
    }

    pub(crate) fn path(moves: &[MoveId]) -> Vec<Self> {
        moves.chunk_by(|a, b| a == b).map(|run| Self::Fire(run[0], run.len().into())).collect()
    }

    pub(crate) fn counts(plays: &[Self]) -> Counts {
        let mut counts = Counts::new();
        for play in plays {
            match play {
                Self::Fire(id, units) => *counts.entry(*id).or_default() += units,
                Self::Repeat(times, plays) => {
                    for (id, units) in Self::counts(plays) {
                        *counts.entry(id).or_default() += units * times;
                    }
                }
            }
        }
        counts
    }

    pub(crate) fn firings(plays: &[Self]) -> Integer {
        Self::counts(plays).into_values().sum()
    }

    pub(crate) fn need_luck(net: &Net, plays: &[Self]) -> bool {
        Self::counts(plays).into_keys().any(|id| net[id].share.is_some())
    }

    /// How many lines a plan takes to write down.
    pub(crate) fn lines(plays: &[Self]) -> usize {
        let lines = |play: &Self| match play {
            Self::Fire(..) => 1,
            Self::Repeat(_, plays) => 1 + Self::lines(plays),
        };
        Self::tidy(plays).iter().map(lines).sum()
    }

    /// How deeply repeats are nested.
    pub(crate) fn nesting(plays: &[Self]) -> usize {
        let nesting = |play: &Self| match play {
            Self::Fire(..) => 0,
            Self::Repeat(_, plays) => 1 + Self::nesting(plays),
        };
        plays.iter().map(nesting).max().unwrap_or(0)
    }

    /// Joins neighbours that fire the same move, and folds a stretch that comes again at once.
    pub(crate) fn tidy(plays: &[Self]) -> Vec<Self> {
        let mut tidy: Vec<Self> = Vec::new();
        for play in plays {
            match (tidy.last_mut(), play) {
                (Some(Self::Fire(last, sum)), Self::Fire(id, units)) if last == id => *sum += units,
                (_, Self::Repeat(times, pass)) => {
                    let mut times = times.clone();
                    while !pass.is_empty() && tidy.ends_with(pass) {
                        tidy.truncate(tidy.len() - pass.len());
                        times += 1u8;
                    }
                    tidy.push(Self::Repeat(times, pass.clone()));
                }
                _ => tidy.push(play.clone()),
            }
        }
        let (mut folded, mut rest) = (Vec::new(), tidy.as_slice());
        while let Some(first) = rest.first() {
            let passes = |length: usize| {
                let stretch = rest.get(..length).filter(|it| Self::nesting(it) == 0)?;
                let passes = rest.chunks(length).take_while(|pass| *pass == stretch).count();
                (passes > 1).then_some((length, passes))
            };
            let (length, passes) = (2..=16).find_map(passes).unwrap_or((1, 1));
            folded.push(match passes {
                1 => first.clone(),
                _ => Self::Repeat(passes.into(), rest[..length].to_vec()),
            });
            rest = &rest[length * passes..];
        }
        folded
    }

    /// The plan for the kernel.
    pub(crate) fn steps(model: &CheckedModel, net: &Net, plays: &[Self]) -> Vec<Step> {
        let count = |number: &Integer| Quantity::try_from(number.clone()).unwrap_or_default();
        let step = |play: &Self| match play {
            // A batch must hold all that it consumes at the start, which single firings need not.
            Self::Fire(id, units) if !units.is_one() && feeds_itself(model, net, *id) => {
                vec![Step::Repeat { times: count(units), steps: net[*id].steps(Quantity::ONE) }]
            }
            Self::Fire(id, units) => net[*id].steps(count(units)),
            Self::Repeat(times, plays) => {
                vec![Step::Repeat { times: count(times), steps: Self::steps(model, net, plays) }]
            }
        };
        Self::tidy(plays).iter().flat_map(step).collect()
    }
}

fn feeds_itself(model: &CheckedModel, net: &Net, id: MoveId) -> bool {
    let bound = model.rules().bind(net[id].rate, &net[id].accounts);
    bound.iter().flat_map(|it| &it.effects).any(|it| !it.consume.is_zero() && !it.produce.is_zero())
}

/// A plan as a single move.
#[derive(Clone, Debug, Default)]
pub(crate) struct Summary(BTreeMap<SlotId, Term>);

impl Summary {
    /// The summary of some plays, unless no state at all would allow them.
    pub(crate) fn of(net: &Net, plays: &[Play]) -> Option<Self> {
        let mut summary = Self::default();
        plays.iter().all(|play| summary.extend(net, play)).then_some(summary)
    }

    /// Appends a play, and says whether any state still allows the whole. If not, nothing changes.
    pub(crate) fn extend(&mut self, net: &Net, play: &Play) -> bool {
        let joined = self.joined(net, play);
        joined.map(|terms| self.0.extend(terms.into_iter().map(|term| (term.slot, term)))).is_some()
    }

    /// The terms that appending a play would change, unless no state would then allow the whole.
    pub(crate) fn joined(&self, net: &Net, play: &Play) -> Option<Vec<Term>> {
        match play {
            Play::Fire(id, units) => net[*id].terms.iter().map(|it| self.join(it, units)).collect(),
            Play::Repeat(times, plays) => {
                Self::of(net, plays)?.terms().map(|term| self.join(term, times)).collect()
            }
        }
    }

    fn join(&self, term: &Term, times: &Integer) -> Option<Term> {
        let earlier = self.0.get(&term.slot);
        let first = earlier.map_or(Integer::ZERO, |it| it.delta.clone());
        let last = &first + &term.delta * (times - 1u8);
        let least = &term.least - (&first).min(&last);
        let most = term.most.as_ref().map(|most| most - (&first).max(&last));
        let joined = Term {
            slot: term.slot,
            least: earlier.into_iter().fold(least, |least, it| least.max(it.least.clone())),
            most: most.into_iter().chain(earlier.and_then(|it| it.most.clone())).min(),
            delta: last + &term.delta,
        };
        joined.admits(&joined.least).then_some(joined)
    }

    pub(crate) fn terms(&self) -> impl Iterator<Item = &Term> + Clone {
        self.0.values()
    }

    pub(crate) fn term(&self, slot: SlotId) -> Option<&Term> {
        self.0.get(&slot)
    }

    pub(crate) fn delta(&self, slot: SlotId) -> Integer {
        self.term(slot).map_or(Integer::ZERO, |term| term.delta.clone())
    }
}

/// Balances, held as changes to the opening state so that a large model costs no more to copy.
#[derive(Clone)]
pub(crate) struct State<'a> {
    opening: &'a [Integer],
    changed: FxHashMap<SlotId, Integer>,
}

impl<'a> State<'a> {
    pub(crate) fn open(net: &'a Net) -> Self {
        Self { opening: &net.opening, changed: FxHashMap::default() }
    }

    /// The state after some plays that the opening allows.
    pub(crate) fn after(net: &'a Net, plays: &[Play]) -> Self {
        let mut state = Self::open(net);
        state.fire(Summary::of(net, plays).iter().flat_map(Summary::terms), &Integer::ONE);
        state
    }

    pub(crate) fn get(&self, slot: SlotId) -> &Integer {
        self.changed.get(&slot).unwrap_or(&self.opening[slot.index()])
    }

    pub(crate) fn set(&mut self, slot: SlotId, balance: Integer) {
        self.changed.insert(slot, balance);
    }

    pub(crate) fn admits<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> bool {
        terms.into_iter().all(|term| term.admits(self.get(term.slot)))
    }

    /// How many times in a row some terms can fire, up to a limit.
    pub(crate) fn times<'t>(
        &self,
        terms: impl IntoIterator<Item = &'t Term>,
        limit: &Integer,
    ) -> Integer {
        let mut times = limit.clone();
        for term in terms {
            let held = self.get(term.slot);
            if !term.admits(held) {
                return Integer::ZERO;
            }
            let end =
                if term.delta < Integer::ZERO { Some(&term.least) } else { term.most.as_ref() };
            if let Some(end) = end.filter(|_| !term.delta.is_zero()) {
                times = times.min((end - held) / &term.delta + 1u8);
            }
        }
        times
    }

    pub(crate) fn fire<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>, times: &Integer) {
        for term in terms.into_iter().filter(|term| !term.delta.is_zero()) {
            self.set(term.slot, self.get(term.slot) + &term.delta * times);
        }
    }
}

/// The balance nearest to a given one that a term admits.
pub(crate) fn nearest<'a>(term: &'a Term, balance: &'a Integer) -> &'a Integer {
    term.most.iter().fold(balance.max(&term.least), Ord::min)
}
