//! Finds joint prices, where a mix pays in the relaxation only by being in two states at once.
//!
//! It unfolds the net by the small slots that such a mix uses, and asks again. Each further mix gets
//! a joint of its own, so that the states of separate games add up and do not multiply.

use std::collections::BTreeSet;

use multiagent_evidence::{Joint, Prices, Proof, Unfolded};
use multiagent_kernel::{Budget, Integer, MoveId, SlotId, Stop};
use multiagent_solve::lp::Effort;

use super::{
    Ladder,
    gauges::{Grain, Uses},
    outline::fitting,
};
use crate::{
    effort::Task,
    loops::LoopSearch,
    market::Probe,
    means::Means,
    program::{Answer, Flows, Rows},
    scope::{Scope, passed},
};

/// The most joints in one proof, and the most bytes of each.
const JOINTS: usize = 32;
const BYTES: u64 = 256 << 20;

/// Which slots are read. Any other that their moves use is carried.
#[derive(Clone, Copy)]
enum Choice {
    /// Those that seem to have a ceiling, of up to so many steps.
    Bounded(u16),
    /// Those with no ceiling that a move minds too much of. They are read finely.
    Guarded(u16),
    /// Any but the target, where the guards tell no more than so many steps apart.
    Small(u16, Grain),
    /// The same, and the target.
    WithTarget(u16, Grain),
}

/// The fewest states come first.
const CHOICES: [Choice; 9] = [
    Choice::Bounded(2),
    Choice::Bounded(8),
    Choice::Bounded(256),
    Choice::Guarded(64),
    Choice::Small(64, Grain::Coarse),
    Choice::Small(64, Grain::Fine),
    Choice::WithTarget(0, Grain::Coarse),
    Choice::WithTarget(64, Grain::Coarse),
    Choice::WithTarget(64, Grain::Fine),
];

/// Prices on an unfolded net, under which no move that a pass may use adds value on average.
pub(crate) struct JointPrices {
    unfolded: Unfolded,
    /// Each joint, still without its values, and how many slots it adds.
    joints: Vec<(Joint, usize)>,
    prices: Prices,
}

impl Ladder<'_, '_, '_> {
    /// Proves by joint prices that the target is fair, and then bounds it where the same joints can.
    pub(super) fn joint_prices(&mut self) -> Result<(), Stop> {
        let found = match JointPrices::find(&self.scope, &LoopSearch::default())? {
            Reply::Proved(found) => found,
            Reply::Pays(mix) => return self.play_only(&mix),
        };
        let Self { scope, findings, .. } = self;
        let Unfolded { net, origins } = &found.unfolded;
        let lucky = scope.over(net, scope.target, net.move_ids().collect());
        let means = Means::of(net);
        let averaged = means.as_ref().map(|means| lucky.averaged(means));
        let best = |scope: &Scope, income: bool| {
            let rows = Rows { gain: Some(scope.target), income, levels: true, ..Rows::default() };
            let flows = Flows::new(scope, &scope.ranges, &scope.live, rows);
            Ok::<_, Stop>(match flows.solve(&mut Task::Bound.effort())? {
                Answer::Best(best) => Some(best.prices),
                Answer::Ray(_) | Answer::GaveUp => None,
            })
        };
        let has_income = origins.iter().any(|origin| scope.is_income(origin.id));
        let least_income =
            if has_income { best(averaged.as_ref().unwrap_or(&lucky), true)? } else { None };
        // The least income may rest on a carry that adds value, and is then not accepted.
        for prices in
            least_income.into_iter().chain([found.prices.clone()]).chain(best(&lucky, false)?)
        {
            let (prices, joints) = found.split(scope, prices);
            passed(findings.add_proof(Proof::Joint(scope.proof(prices), joints), scope.budget))?;
        }
        Ok(())
    }

    /// A mix that still pays with the states in sight is likely a true one, such as a single bet where
    /// the relaxation had a bet on every pocket. It lacks the moves that only get play from state to
    /// state, so all that use its goods are added, but for other stakes.
    fn play_only(&mut self, mix: &BTreeSet<MoveId>) -> Result<(), Stop> {
        let Self { scope, means: Some(means), search, findings, .. } = self else { return Ok(()) };
        let relaxed = scope.averaged(means);
        let goods = |id: MoveId| {
            let terms = scope.net.draw(id).iter().flat_map(|outcome| &outcome.terms);
            terms.map(|term| term.slot).filter(|&slot| slot != scope.target)
        };
        let its_goods: BTreeSet<_> = mix.iter().flat_map(|&id| goods(id)).collect();
        let is_other_stake =
            |id: &MoveId| !mix.contains(id) && relaxed.written(*id, relaxed.target) < Integer::ZERO;
        let (stakes, mut moves): (Vec<_>, Vec<_>) =
            search.candidates(&relaxed).into_iter().partition(is_other_stake);
        moves.retain(|&id| goods(id).any(|slot| its_goods.contains(&slot)));
        if !moves.iter().any(|&id| relaxed.is_mean(id)) {
            return Ok(());
        }

        let exemptions = search.exemptions.clone();
        let unplayed = search.unplayed.len();
        search.exemptions.without.extend(stakes.iter().map(|&id| scope.net[id].rate));
        let counts = moves.into_iter().map(|id| (id, Integer::ONE)).collect();
        let tried =
            search.try_on_average([scope, &relaxed], *findings, &counts, &mut Task::Loop.effort());
        search.exemptions = exemptions;
        search.unplayed.truncate(unplayed);
        tried
    }
}

impl JointPrices {
    /// Looks for them for the moves that a search still allows. Failing that, it gives the last
    /// mix that paid under the plainest joints.
    pub(crate) fn find(scope: &Scope, search: &LoopSearch) -> Result<Reply<Self>, Stop> {
        let uses = Uses::new(scope);
        let mut tried = Vec::new();
        // States are numbered as they are met, so the moves must come in the verifier's order.
        let mut live = scope.live.clone();
        live.sort_unstable();
        let real = Unfolded::new(scope.net, &live);
        let first_mix = match ask(scope, search, &real, &mut Task::Bound.effort())? {
            Reply::Proved(prices) => {
                return Ok(Reply::Proved(Self { unfolded: real, joints: vec![], prices }));
            }
            Reply::Pays(mix) => mix,
        };
        let mut likeliest = None;
        for choice in CHOICES {
            let (readable, grain) = choice.readable(scope, &uses);
            // A reading of the target would lean on its guards, and so rule out no loop on it.
            let is_blind = scope.setting.is_some() && readable.contains(&scope.target);
            if is_blind || tried.contains(&(readable.clone(), grain)) {
                continue;
            }
            let (states, mut effort) = choice.limits();
            let mut unfolded = real.clone();
            let mut joints = Vec::<(Joint, usize)>::new();
            let mut unread = readable.clone();
            let mut mix = first_mix.clone();
            while joints.len() < JOINTS && effort.spend(20 * unfolded.net.moves.len()) {
                let read = take_linked(&uses, &mix, &mut unread);
                if read.is_empty() {
                    break;
                }
                let joint = propose(scope, &uses, &read, &readable, grain);
                let budget =
                    Budget { memory: scope.budget.memory.min(BYTES), ..scope.budget.clone() };
                let Some(wider) = fitting(unfolded.by(&joint, states, &budget))? else {
                    break;
                };
                joints.push((joint, wider.net.opening.len() - unfolded.net.opening.len()));
                unfolded = wider;
                match ask(scope, search, &unfolded, &mut effort)? {
                    Reply::Proved(prices) => {
                        return Ok(Reply::Proved(Self { unfolded, joints, prices }));
                    }
                    Reply::Pays(next) => mix = next,
                }
            }
            likeliest = likeliest.or((!joints.is_empty()).then_some(mix));
            tried.push((readable, grain));
        }
        Ok(Reply::Pays(likeliest.unwrap_or_default()))
    }

    /// The plain prices, and the joints with their values.
    pub(crate) fn into_parts(self, scope: &Scope) -> (Prices, Vec<Joint>) {
        self.split(scope, self.prices.clone())
    }

    fn split(&self, scope: &Scope, mut prices: Prices) -> (Prices, Vec<Joint>) {
        let real_slots = scope.net.opening.len();
        let added = prices.split_off(&SlotId::new(real_slots));
        let value = |slot| added.get(&SlotId::new(slot)).map(|price| price.each.clone());
        let mut values = (real_slots..).map(|slot| value(slot).unwrap_or_default());
        let joints = self.joints.iter().map(|(joint, slots)| {
            let values: Vec<Integer> = values.by_ref().take(*slots).collect();
            let values = values.chunks(1 + joint.carried.len()).map(<[_]>::to_vec).collect();
            Joint { values, ..joint.clone() }
        });
        (prices, joints.collect())
    }
}

impl Choice {
    /// The most states of a joint, and the effort. A wide program over slots with no ceiling seldom
    /// ends in a proof.
    fn limits(self) -> (u64, Effort) {
        match self {
            Self::Bounded(_) => (16_384, Task::Proof.effort()),
            _ => (1_024, Task::Loop.effort()),
        }
    }

    fn readable(self, scope: &Scope, uses: &Uses) -> (BTreeSet<SlotId>, Grain) {
        let small = |steps: u16| {
            uses.slots()
                .filter(move |&slot| slot != scope.target && uses.size(slot) <= steps.into())
        };
        match self {
            Self::Bounded(steps) => (uses.bounded(small(steps)), Grain::Coarse),
            Self::Guarded(steps) => {
                let is_guarded = |&slot: &SlotId| {
                    !scope.has_ceiling(slot) && uses.of(slot).any(|(_, term)| term.most.is_some())
                };
                (small(steps).filter(is_guarded).collect(), Grain::Fine)
            }
            Self::Small(steps, grain) => (small(steps).collect(), grain),
            Self::WithTarget(steps, grain) => (small(steps).chain([scope.target]).collect(), grain),
        }
    }
}

pub(crate) enum Reply<Proof> {
    Proved(Proof),
    /// The real draws of a mix that pays. There are none if the effort ran out.
    Pays(BTreeSet<MoveId>),
}

fn ask(
    scope: &Scope,
    search: &LoopSearch,
    Unfolded { net, origins }: &Unfolded,
    effort: &mut Effort,
) -> Result<Reply<Prices>, Stop> {
    let mut lucky = scope.over(net, scope.target, net.move_ids().collect());
    // A setting knows the real moves by their ids, which these do not keep.
    lucky.setting = None;
    let means = Means::of(net);
    let relaxed = match &means {
        Some(means) => lucky.averaged(means),
        None => lucky,
    };
    // A verdict speaks of income too, which may carry any amount along.
    let counts = |id: &MoveId| {
        let origin = origins[id.index()];
        search.allows_with_luck(scope, origin.id) || origin.is_carry && scope.setting.is_none()
    };
    let moves: Vec<_> = relaxed.live.iter().copied().filter(counts).collect();
    let mut mix = BTreeSet::new();
    // Levels make the program many times larger, and the joints have mostly done their work.
    for levels in [false, true] {
        match search.probe(&relaxed, &moves, Rows { levels, ..Rows::default() }, effort)? {
            Probe::Proved(prices) => return Ok(Reply::Proved(prices)),
            Probe::Mixes(mixes) => {
                let Some(counts) = mixes.first() else { break };
                mix = counts.keys().map(|id| origins[id.index()].id).collect();
            }
        }
    }
    Ok(Reply::Pays(mix))
}

/// Takes out of some slots those that a mix uses, and those that change along with them.
fn take_linked(
    uses: &Uses,
    mix: &BTreeSet<MoveId>,
    slots: &mut BTreeSet<SlotId>,
) -> BTreeSet<SlotId> {
    let mut linked = BTreeSet::new();
    let mut pending = Vec::from_iter(mix.iter().copied());
    while let Some(id) = pending.pop() {
        for slot in uses.slots_of(id).filter(|slot| slots.remove(slot)) {
            linked.insert(slot);
            pending.extend(uses.changers(slot));
        }
    }
    linked
}

/// A joint that reads some slots, and carries the goods that are traded in sight of them.
fn propose(
    scope: &Scope,
    uses: &Uses,
    read: &BTreeSet<SlotId>,
    readable: &BTreeSet<SlotId>,
    grain: Grain,
) -> Joint {
    let moves = read.iter().flat_map(|&slot| uses.of(slot)).map(|(id, _)| id);
    let goods = moves.flat_map(|id| uses.slots_of(id));
    Joint {
        gauges: read.iter().map(|&slot| uses.gauge(slot, grain)).collect(),
        carried: goods.filter(|slot| *slot != scope.target && !readable.contains(slot)).collect(),
        values: Vec::new(),
    }
}
