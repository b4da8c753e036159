//! The loops that a verdict does not speak of, and the proofs that there are no more.
//!
//! A verdict is about one target from one start. An all-clear must mean more: that no loop waits for
//! a richer player or a found item, is held back only by time or stock, or pays in something else.
//! Each of these is a [`Query`], which is asked in a [`Setting`] and ends with an [`Answer`].

mod answer;
mod goods;
mod sets;
mod setting;
mod trade;

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{AssetId, Budget, Integer, MoveId, Net, RateId, SlotId};
use serde::{Deserialize, Serialize};

pub use self::{
    answer::{Answer, Control, Exemptions, phases},
    goods::{Goods, Limit},
    setting::{Setting, WAGE_FACTOR},
    trade::{Circles, Trade, downstream},
};
use crate::{
    Allowed, CheckedModel, Findings, Lasso, Loop, PaceProof, Proof, Rejection, Review, Routine,
    Verdict, rejection::Flaw,
};

/// What is taken as given about the game that a model is part of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Premises {
    /// The one slot that is asked about, if the others are of no concern.
    pub only: Option<SlotId>,
    /// The assets that are money.
    pub currencies: BTreeSet<AssetId>,
    /// The assets that a player may come by in ways that the model does not show.
    pub items: BTreeSet<AssetId>,
    /// The assets that only stand for their members, such as "any planks". None is a target.
    pub sets: BTreeSet<AssetId>,
    /// Whether the start is all there is, so that no more money or item is ever found.
    pub closed: bool,
}

/// A kind of loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ask {
    /// It uses nothing up. It may run through an intended rate that takes only what money buys.
    Endless,
    /// It takes a good, and gives back more of it at no cost.
    Copying,
    /// It spends its target, gets more back, and uses up nothing but limits.
    Limited,
    /// The same, where the player's limits include those that trade fills again. Those are asked
    /// about apart, since they may as well be wares that the player starts with.
    Refilled,
    /// The same, where it fills a shop's stock and does not empty it, as in selling down a price.
    Filling,
    /// The same, where it empties one shop's stock and fills another's.
    Sliding,
    /// The same, even if it pays [ten times](WAGE_FACTOR) the outright price for each good that an
    /// intended rate gives. That is no loop, but the sale could hide one.
    Wage,
}

/// Whether there is a loop of one kind on one slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Query {
    /// The kind.
    pub ask: Ask,
    /// The slot that it would raise.
    pub target: SlotId,
}

/// What is known about each query. Each part is checked as it is added, so none can be wrong.
#[derive(Debug)]
pub struct Inquiry {
    premises: Premises,
    review: Review,
    goods: Goods,
    open: BTreeSet<Query>,
    /// The rates of every loop that is listed, here or by an audit.
    used: BTreeSet<RateId>,
    loops: Vec<(Query, Loop)>,
    answers: Vec<Answer>,
    allowed: Vec<Allowed>,
    /// Why no answer can be accepted, if none can.
    bar: Option<Flaw>,
}

impl Inquiry {
    /// Works out what must be asked, beyond what some audits of the model have decided.
    pub fn new(
        model: &CheckedModel,
        review: Review,
        premises: Premises,
        audits: &[&Findings],
    ) -> Result<Self, Flaw> {
        if premises.only.is_some_and(|slot| !model.is_target(slot)) {
            return Err(Flaw::Target);
        }
        let net = model.audited()?;
        let goods = Goods::new(model, net, &premises);
        let used = audits.iter().flat_map(|it| it.loops()).flat_map(Loop::rates).collect();
        let (open, loops, answers) = Default::default();
        let is_asked = |it: &Allowed| {
            premises.only.is_none_or(|only| only == it.target || !model.rules().is_declared(only))
        };
        let (allowed, bar) =
            (model.allowed().filter(is_asked).collect(), model.found(&premises).err());
        let mut inquiry =
            Self { premises, review, goods, open, used, loops, answers, allowed, bar };
        inquiry.open = inquiry.queries((model, net));
        audits.iter().for_each(|audit| inquiry.heed_barrier(model, audit));

        // With nothing to find and no income to buy, an audit has asked just the same.
        let mut intended = inquiry.goods.trades.iter().filter(|trade| trade.intended);
        if inquiry.premises.closed && !intended.any(|trade| inquiry.goods.is_repeatable(trade)) {
            let is_settled = |audit: &&&Findings| match audit.verdict() {
                Verdict::Unbounded | Verdict::Bounded => true,
                Verdict::Fair => audit.is_complete(),
                Verdict::Unknown => false,
            };
            for audit in audits.iter().filter(is_settled) {
                inquiry.open.remove(&Query { ask: Ask::Endless, target: audit.subject().2 });
            }
        }
        Ok(inquiry)
    }

    /// Closes what a barrier answers. Where the target counts a debt, the model itself says how a
    /// player comes by money, so interest on found money is not asked about.
    fn heed_barrier(&mut self, model: &CheckedModel, audit: &Findings) {
        let (Some(Proof::Barrier(barrier)), target) = (audit.proof(), audit.subject().2) else {
            return;
        };
        let borrows = model.terms_of(target).iter().any(|(_, weight)| *weight < Integer::ZERO);
        let repeated = self.goods.trades.iter();
        let repeated = repeated.filter(|it| it.intended && self.goods.is_repeatable(it));
        let holds = self.premises.closed
            || borrows
            || barrier.holds_with_more(&model.findable(&self.premises));
        if holds && audit.bound().is_some_and(Integer::is_zero) {
            self.open.retain(|query| query.target != target);
        }
        if barrier.factor.is_none() && repeated.clone().all(|trade| trade.is_scheduled) {
            self.open.remove(&Query { ask: Ask::Endless, target });
        }
        // A copy that costs nothing would raise the worth.
        if barrier.factor.is_none() && !borrows && repeated.count() == 0 {
            self.open.retain(|it| it.ask != Ask::Copying || !barrier.rises_with(it.target));
        }
    }

    fn queries(&self, whole @ (model, net): (&CheckedModel, &Net)) -> BTreeSet<Query> {
        let (goods, only) = (&self.goods, self.premises.only);
        let owner = |slot: SlotId| model.owner(slot);
        let money = only.map_or_else(|| goods.money.clone(), |slot| BTreeSet::from([slot]));
        let wares = net.slot_ids().filter(|&slot| only.is_none() && goods.may_be_copied(slot));
        let wares = wares.filter(|slot| goods.players.contains(&owner(*slot)));
        let wares: BTreeSet<_> = wares.filter(|slot| !money.contains(slot)).collect();

        let endless = money.iter().map(|&target| Query { ask: Ask::Endless, target });
        let copying = wares.iter().map(|&target| Query { ask: Ask::Copying, target });
        let mut queries: BTreeSet<_> = endless.chain(copying).collect();
        let mut limits = BTreeMap::new();
        for &target in if money.is_empty() { &wares } else { &money } {
            let (plain, all, shelves) = &*limits.entry(owner(target)).or_insert_with(|| {
                let [plain, all, filled] = [Ask::Limited, Ask::Refilled, Ask::Filling]
                    .map(|ask| goods.limits(whole, owner(target), ask));
                let shelves = filled.iter().filter(|it| all.get(it.0) != Some(it.1)).count();
                (plain, all, shelves)
            });
            let count = |it: &BTreeMap<_, _>| it.len() - usize::from(it.contains_key(&target));
            let asks = [
                (Ask::Limited, count(plain) > 0),
                (Ask::Refilled, count(all) > count(plain)),
                (Ask::Filling, *shelves > 0),
                (Ask::Sliding, *shelves > 1),
                (
                    Ask::Wage,
                    !money.is_empty()
                        && self.allowed.iter().all(|it| it.target != target)
                        && !self.wages(whole, target).is_empty(),
                ),
            ];
            queries
                .extend(asks.into_iter().filter(|it| it.1).map(|(ask, _)| Query { ask, target }));
        }
        queries
    }

    /// The wages whose price nobody has confirmed.
    fn wages(
        &self,
        whole: (&CheckedModel, &Net),
        target: SlotId,
    ) -> BTreeMap<SlotId, (Integer, Integer)> {
        let mut wages = self.goods.wages(whole, target);
        let confirmed = whole.0.document().assumptions.iter().filter(|it| it.resolved);
        let confirmed: BTreeSet<_> = confirmed.map(|it| &it.id).collect();
        wages.retain(|&good, _| !confirmed.contains(&Self::wage_assumption(whole.0, good)));
        wages
    }

    /// The id of the assumption that a good is fairly priced as it sells outright.
    pub fn wage_assumption(model: &CheckedModel, good: SlotId) -> String {
        format!("worth({})", model.asset_of(good).map_or("", |asset| &asset.name))
    }

    /// The setting of any query, in the model that the inquiry was made for.
    pub fn setting(&self, model: &CheckedModel, query: Query) -> Result<Setting, Flaw> {
        if !model.is_target(query.target) {
            return Err(Flaw::Target);
        }
        Ok(Setting::new(self, (model, model.audited()?), query))
    }

    /// Lists a loop for the query of a setting. `needs` is added to the start.
    pub fn add_loop(
        &mut self,
        (model, setting): (&CheckedModel, &Setting),
        needs: BTreeMap<SlotId, Integer>,
        lasso: Lasso,
        budget: &Budget,
    ) -> Result<&Loop, Rejection> {
        let query @ Query { target, .. } = setting.query;
        let found =
            Loop::check_in((model, Some(setting)), self.review, target, needs, lasso, budget)?;
        self.used.extend(found.rates());
        self.loops.push((query, found));
        Ok(&self.loops[self.loops.len() - 1].1)
    }

    /// Keeps a proof, and closes every query that it holds for. It gives the slots that it clears.
    pub fn add_answer(
        &mut self,
        setting: &Setting,
        answer: Answer,
        budget: &Budget,
    ) -> Result<Vec<bool>, Rejection> {
        let Exemptions { without, levies } = &answer.exemptions;
        let is_levied = |id: MoveId| levies.keys().any(|(rate, _)| *rate == setting.net()[id].rate);
        if let Some(flaw) = &self.bar {
            return Err(flaw.clone().into());
        } else if setting.rays().iter().any(|&id| is_levied(id)) {
            return Err(Flaw::Loose.into());
        }
        let mut exempt = without.iter().chain(levies.keys().map(|(rate, _)| rate));
        if let Some(rate) = exempt.find(|rate| !self.used.contains(rate)) {
            return Err(Flaw::NotInLoop(*rate).into());
        }
        let cleared = answer.check(setting, budget)?;
        self.open.retain(|&query| !(setting.serves(query) && cleared[query.target.index()]));
        self.answers.push(Answer { query: setting.query, ..answer });
        Ok(cleared)
    }

    /// Keeps a proof of how fast the target of an `allow` can gain, if it is the best so far.
    pub fn add_pace(
        &mut self,
        model: &CheckedModel,
        at: usize,
        proof: PaceProof,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        let allowed = self.allowed.get_mut(at).ok_or(Flaw::Pace)?;
        let most = proof.check(model, &self.premises, allowed.target, budget)?;
        if allowed.excess.is_some() && most <= allowed.pace {
            return Err(Flaw::Contradiction.into());
        } else if allowed.most.as_ref().is_none_or(|(known, _)| most < *known) {
            allowed.most = Some((most, proof));
        }
        Ok(())
    }

    /// Keeps a way to earn more than an `allow` lets play earn, with what it adds to the start.
    pub fn add_excess(
        &mut self,
        model: &CheckedModel,
        at: usize,
        proposal: (BTreeMap<SlotId, Integer>, Lasso),
        budget: &Budget,
    ) -> Result<(), Rejection> {
        let allowed = self.allowed.get_mut(at).ok_or(Flaw::Pace)?;
        let routine = Routine::check(model, &self.premises, allowed.target, proposal, budget)?;
        if !allowed.is_passed_by(&routine) {
            return Err(Flaw::NoRoutine.into());
        } else if allowed.is_kept() {
            return Err(Flaw::Contradiction.into());
        }
        allowed.excess = Some(routine);
        Ok(())
    }

    /// Each `allow` that is of concern.
    pub fn allowed(&self) -> &[Allowed] {
        &self.allowed
    }

    /// What is taken as given.
    pub fn premises(&self) -> &Premises {
        &self.premises
    }

    /// The slots that hold the players' money.
    pub fn money(&self) -> &BTreeSet<SlotId> {
        &self.goods.money
    }

    /// The queries that have no answer. With none, no loop is left but those that are listed.
    pub fn open(&self) -> &BTreeSet<Query> {
        &self.open
    }

    /// The loops, in the order in which they were added.
    pub fn loops(&self) -> &[(Query, Loop)] {
        &self.loops
    }

    /// The proofs.
    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }
}
