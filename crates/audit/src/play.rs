//! Plays as steps for the kernel, and the balances that they lead to.

use multiagent_evidence::CheckedModel;
use multiagent_kernel::{Integer, MoveId, Net, Quantity, SlotId, Step, Term};
use multiagent_solve::order;
use rustc_hash::FxHashMap;

pub(crate) use multiagent_solve::order::{Counts, Play, Summary, nearest};

/// The plan for the kernel. If it stops between the draws of a firing, those are made too.
pub(crate) fn steps(model: &CheckedModel, net: &Net, plays: &[Play]) -> Vec<Step> {
    let left = draws_left(net, plays).into_iter().flat_map(|id| net[id].steps(Quantity::ONE));
    exact_steps(model, net, plays).into_iter().chain(left).collect()
}

/// An outcome for each draw that is still pending after some plays.
pub(crate) fn draws_left(net: &Net, plays: &[Play]) -> Vec<MoveId> {
    match plays.last() {
        Some(Play::Fire(id, _)) => net.draws_after(*id).collect(),
        Some(Play::Repeat(_, pass)) => draws_left(net, pass),
        None => Vec::new(),
    }
}

pub(crate) fn exact_steps(model: &CheckedModel, net: &Net, plays: &[Play]) -> Vec<Step> {
    let count = |number: &Integer| Quantity::try_from(number.clone()).unwrap_or_default();
    let step = |play: &Play| match play {
        // A batch must hold all that it consumes at the start, which single firings need not.
        Play::Fire(id, units) if !units.is_one() && feeds_itself(model, net, *id) => {
            vec![Step::Repeat { times: count(units), steps: net[*id].steps(Quantity::ONE) }]
        }
        Play::Fire(id, units) => net[*id].steps(count(units)),
        Play::Repeat(times, plays) => {
            vec![Step::Repeat { times: count(times), steps: exact_steps(model, net, plays) }]
        }
    };
    Play::tidy(plays).iter().flat_map(step).collect()
}

fn feeds_itself(model: &CheckedModel, net: &Net, id: MoveId) -> bool {
    let bound = model.rules().bind(net[id].rate, &net[id].accounts);
    model.rules().is_constant(net[id].rate)
        && bound
            .iter()
            .flat_map(|it| &it.effects)
            .any(|it| !it.consume.is_zero() && !it.produce.is_zero())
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
        order::times(terms, |slot| self.get(slot), limit)
    }

    pub(crate) fn fire<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>, times: &Integer) {
        for term in terms.into_iter().filter(|term| !term.delta.is_zero()) {
            self.set(term.slot, self.get(term.slot) + &term.delta * times);
        }
    }
}
