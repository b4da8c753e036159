//! Plans of moves, and what a plan asks of the state that it starts from.
//!
//! A whole plan behaves like a single move: each slot must lie in an interval, and changes by a
//! fixed amount. So a plan of any length can be tested, joined and repeated in one go.

use std::collections::BTreeMap;

use multiagent_kernel::{Integer, MoveId, Net, SlotId, Term};

/// A part of a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Play {
    /// A move, so many times in a row.
    Fire(MoveId, Integer),
    /// So many passes of some plays.
    Repeat(Integer, Vec<Play>),
}

/// How often each move fires.
pub type Counts = BTreeMap<MoveId, Integer>;

impl Play {
    /// Some plays several times over, written as simply as can be.
    pub fn repeat(times: &Integer, plays: &[Self]) -> Vec<Self> {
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
    pub fn retain(plays: &[Self], keep: &dyn Fn(MoveId) -> bool) -> Vec<Self> {
        let kept = |play: &Self| match play {
            Self::Fire(id, _) => Vec::from_iter(keep(*id).then(|| play.clone())),
            Self::Repeat(times, plays) => Self::repeat(times, &Self::retain(plays, keep)),
        };
        plays.iter().flat_map(kept).collect()
    }

    /// Moves in turn, with each run of one move as one play.
    pub fn path(moves: &[MoveId]) -> Vec<Self> {
        moves.chunk_by(|a, b| a == b).map(|run| Self::Fire(run[0], run.len().into())).collect()
    }

    /// How often each move fires in all.
    pub fn counts(plays: &[Self]) -> Counts {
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

    /// How many single firings they are.
    pub fn firings(plays: &[Self]) -> Integer {
        Self::counts(plays).into_values().sum()
    }

    /// Whether any of them is the outcome of a draw.
    pub fn need_luck(net: &Net, plays: &[Self]) -> bool {
        Self::counts(plays).into_keys().any(|id| net[id].share.is_some())
    }

    /// How many lines a plan takes to write down.
    pub fn lines(plays: &[Self]) -> usize {
        let lines = |play: &Self| match play {
            Self::Fire(..) => 1,
            Self::Repeat(_, plays) => 1 + Self::lines(plays),
        };
        Self::tidy(plays).iter().map(lines).sum()
    }

    /// How deeply repeats are nested.
    pub fn nesting(plays: &[Self]) -> usize {
        let nesting = |play: &Self| match play {
            Self::Fire(..) => 0,
            Self::Repeat(_, plays) => 1 + Self::nesting(plays),
        };
        plays.iter().map(nesting).max().unwrap_or(0)
    }

    /// Joins neighbours that fire the same move, and folds a stretch that comes again at once.
    pub fn tidy(plays: &[Self]) -> Vec<Self> {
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
}

/// A plan as a single move.
#[derive(Clone, Debug, Default)]
pub struct Summary(BTreeMap<SlotId, Term>);

impl Summary {
    /// The summary of some plays, unless no state at all would allow them.
    pub fn of(net: &Net, plays: &[Play]) -> Option<Self> {
        let mut summary = Self::default();
        plays.iter().all(|play| summary.extend(net, play)).then_some(summary)
    }

    /// The summary of the same plan several times over.
    pub fn repeated(&self, times: &Integer) -> Option<Self> {
        let terms = self.terms().map(|term| Some((term.slot, term.repeated(times.clone())?)));
        terms.collect::<Option<_>>().map(Self)
    }

    /// Appends a play, and says whether any state still allows the whole. If not, nothing changes.
    pub fn extend(&mut self, net: &Net, play: &Play) -> bool {
        let joined = self.joined(net, play);
        joined.map(|terms| self.0.extend(terms.into_iter().map(|term| (term.slot, term)))).is_some()
    }

    /// The terms that appending a play would change, unless no state would then allow the whole.
    fn joined(&self, net: &Net, play: &Play) -> Option<Vec<Term>> {
        match play {
            Play::Fire(id, units) => net[*id].terms.iter().map(|it| self.join(it, units)).collect(),
            Play::Repeat(times, plays) => {
                Self::of(net, plays)?.terms().map(|term| self.join(term, times)).collect()
            }
        }
    }

    fn join(&self, term: &Term, times: &Integer) -> Option<Term> {
        let more = term.repeated(times.clone())?;
        match self.term(term.slot) {
            Some(earlier) => earlier.then(&more),
            None => Some(more),
        }
    }

    /// A term for each slot that the plan reads or changes.
    pub fn terms(&self) -> impl Iterator<Item = &Term> + Clone {
        self.0.values()
    }

    /// That of one slot.
    pub fn term(&self, slot: SlotId) -> Option<&Term> {
        self.0.get(&slot)
    }

    /// What the plan adds to a slot.
    pub fn delta(&self, slot: SlotId) -> Integer {
        self.term(slot).map_or(Integer::ZERO, |term| term.delta.clone())
    }
}

/// How many times in a row some terms can fire from some balances, up to a limit.
pub fn times<'t, 'b>(
    terms: impl IntoIterator<Item = &'t Term>,
    held: impl Fn(SlotId) -> &'b Integer,
    limit: &Integer,
) -> Integer {
    let mut times = limit.clone();
    for term in terms {
        let balance = held(term.slot);
        if times.is_zero() || !term.admits(balance) {
            return Integer::ZERO;
        }
        let end = if term.delta < Integer::ZERO { Some(&term.least) } else { term.most.as_ref() };
        if let Some(end) = end.filter(|_| !term.delta.is_zero() && !times.is_one()) {
            times = times.min((end - balance) / &term.delta + 1u8);
        }
    }
    times
}

/// The balance nearest to a given one that a term admits.
pub fn nearest<'a>(term: &'a Term, balance: &'a Integer) -> &'a Integer {
    term.most.iter().fold(balance.max(&term.least), Ord::min)
}
