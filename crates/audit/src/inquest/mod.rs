//! Takes the queries of an [`Inquiry`] in turn, and hunts in the setting of each.

mod clerk;
mod phased;
mod ways;

use std::collections::BTreeSet;

use multiagent_evidence::{
    Answer, Ask, CheckedModel, Clearance, Exemptions, Flaw, Inquiry, Loop, Premises, Prices, Proof,
    Query, Review, Setting,
};
use multiagent_kernel::{Budget, Integer, SlotId, Stop};
use multiagent_solve::lp::Effort;

use self::clerk::Clerk;
use crate::{
    Audit, LoopNotes, UNPLAYED, Unplayed, advice,
    chance::Means,
    hunt::{Docket, Hunt, Probe},
    play::Play,
    program::Rows,
    scope::{Scope, passed},
    survey,
};

/// After so many queries with no answer, the others are not asked.
const FAILURES: usize = 4;

/// Whether a loop on some target is known and accepted.
pub type Accepts<'a> = &'a dyn Fn(SlotId, &Loop, &LoopNotes) -> bool;

/// What an inquiry goes on from.
pub struct Brief<'a> {
    /// What is taken as given.
    pub premises: Premises,
    /// Whether someone vouches for the model.
    pub review: Review,
    /// The audits that were made.
    pub audits: &'a [&'a Audit<'a>],
    /// The proof for the slots that needed no audit.
    pub clearance: Option<&'a Clearance>,
    /// The payer of a loop that this accepts is not set aside, so any other way to it is listed.
    pub accepts: Accepts<'a>,
    /// Whether other loops may be excused too, so that every one must be listed at any cost.
    pub is_thorough: bool,
}

/// The result of an inquiry.
#[derive(Debug)]
pub struct Inquest {
    /// The loops and the proofs.
    pub inquiry: Inquiry,
    /// Advice on each of its loops, in the same order.
    pub notes: Vec<LoopNotes>,
    /// The goods that sell outright for far less than trade makes them worth.
    pub underpriced: BTreeSet<SlotId>,
    /// The queries that are open for any other reason.
    pub unsettled: BTreeSet<Query>,
    /// Mixes that pay on paper and that no way was found to play, each with its target.
    pub unplayed: Vec<(SlotId, Unplayed)>,
    /// The limit that ended it early.
    pub stop: Option<Stop>,
}

/// Lists the loops that no verdict speaks of, and proves that there are no more.
pub fn inquire(model: &CheckedModel, brief: Brief, budget: &Budget) -> Result<Inquest, Flaw> {
    let Brief { premises, review, audits, clearance, accepts, is_thorough } = brief;
    let findings: Vec<_> = audits.iter().map(|audit| &audit.findings).collect();
    let clerk =
        Clerk::new(Inquiry::new(model, review, premises, &findings)?, audits, accepts, is_thorough);
    let pending = clerk.inquiry.open().iter().copied().chain(clerk.accepted_queries()).collect();
    let pumps = audits.iter().flat_map(|audit| &audit.lassos).cloned().collect();
    let (failed, underpriced, unplayed) = Default::default();
    let mut asker = Asker { model, budget, clerk, pumps, pending, failed, underpriced, unplayed };

    let stop = asker.reuse(audits, clearance).and_then(|()| asker.ask_all()).err();
    let Asker { clerk, pending, failed, underpriced, unplayed, .. } = asker;
    let Clerk { inquiry, notes, .. } = clerk;
    Ok(Inquest { inquiry, notes, underpriced, unsettled: &pending | &failed, unplayed, stop })
}

struct Asker<'a> {
    model: &'a CheckedModel,
    budget: &'a Budget<'a>,
    clerk: Clerk<'a>,
    /// The loops of the audits, which may pay for set-ups.
    pumps: Vec<[Vec<Play>; 2]>,
    pending: BTreeSet<Query>,
    failed: BTreeSet<Query>,
    underpriced: BTreeSet<SlotId>,
    unplayed: Vec<(SlotId, Unplayed)>,
}

impl Asker<'_> {
    fn setting(&self, query: Query) -> Setting {
        self.clerk.inquiry.setting(self.model, query).expect("the inquiry has such a query")
    }

    /// The setting in which one proof can answer for every good, while any is still to be asked.
    fn widest(&self) -> Option<Setting> {
        let first = self.pending.first().filter(|query| query.ask <= Ask::Copying)?;
        Some(self.setting(Query { ask: Ask::Endless, ..*first }))
    }

    fn is_money(&self, query: &Query) -> bool {
        self.clerk.inquiry.money().contains(&query.target)
    }

    /// Most often the prices that an audit has found still hold, and nothing else need be sought.
    fn reuse(&mut self, audits: &[&Audit], clearance: Option<&Clearance>) -> Result<(), Stop> {
        let audited = audits.iter().filter(|audit| audit.notes.is_empty());
        let audited = audited.filter_map(|audit| match audit.findings.proof()? {
            Proof::Prices(proof) => Some(proof),
            Proof::Exhaustion { .. } => None,
        });
        for proof in clearance.map(Clearance::proof).into_iter().chain(audited).take(FAILURES) {
            let Some(setting) = self.widest() else { break };
            let scope = Scope::within(self.model, &setting, self.budget)?;
            self.offer(&scope, Exemptions::default(), BTreeSet::new(), vec![proof.prices.clone()])?;
        }
        Ok(())
    }

    /// Money comes first, since the goods that grow with it have the same cause.
    fn ask_all(&mut self) -> Result<(), Stop> {
        let (money, goods): (Vec<Query>, _) = self.pending.iter().partition(|it| self.is_money(it));
        money.into_iter().try_for_each(|query| self.settle(query))?;
        if !self.failed.is_empty() && self.clerk.has_enough() {
            return Ok(());
        }
        self.widest().map_or(Ok(()), |setting| self.sort(&setting))?;
        goods.into_iter().try_for_each(|query| self.settle(query))
    }

    fn settle(&mut self, query: Query) -> Result<(), Stop> {
        if !self.pending.contains(&query) || self.failed.len() >= FAILURES {
            return Ok(());
        }
        let setting = self.setting(query);
        self.sort(&setting)?;
        if self.pending.contains(&query) {
            self.ask(&setting)?;
        }
        if self.pending.remove(&query) {
            self.failed.insert(query);
        }
        Ok(())
    }

    /// Answers with one proof for all the goods of a setting but those that grow on paper.
    fn sort(&mut self, setting: &Setting) -> Result<(), Stop> {
        let goods = self.pending.iter().filter(|it| setting.serves(**it) && !self.is_money(it));
        let goods: BTreeSet<_> = goods.map(|query| query.target).collect();
        if goods.len() < 2 || self.is_money(&setting.query()) {
            return Ok(());
        }
        let scope = Scope::within(self.model, setting, self.budget)?;
        let (means, exemptions) = (Means::of(scope.net), self.clerk.exemptions(setting.query()));
        let averaged = means.as_ref().map(|means| scope.averaged(means));
        let paper = averaged.as_ref().unwrap_or(&scope);
        let moves = Hunt::new(scope.net, &[], exemptions.clone()).candidates(paper);
        let sorted = paper.levied(&exemptions, |it| survey::sort(it, &moves, &goods, false))?;
        let prices = sorted.map(|sorting| sorting.proof.prices);
        self.offer(&scope, exemptions, BTreeSet::new(), Vec::from_iter(prices))
    }

    fn ask(&mut self, setting: &Setting) -> Result<(), Stop> {
        let query = setting.query();
        let means = Means::of(setting.net());
        let mut scope = Scope::within(self.model, setting, self.budget)?;
        let mut hunt = Hunt::new(scope.net, &self.pumps, self.clerk.exemptions(query));
        let prices = if query.ask == Ask::Wage {
            on_paper(&mut hunt, &scope, means.as_ref())?
        } else {
            hunt.run(&mut scope, means.as_ref(), &mut self.clerk)?
        };
        let averaged = means.as_ref().map(|means| scope.averaged(means));
        let paper = averaged.as_ref().unwrap_or(&scope);
        let proof = match prices {
            Some(prices) => Some((BTreeSet::new(), vec![prices])),
            None => phased::prove(&hunt, [&scope, paper])?,
        };
        if let Some((control, prices)) = proof {
            self.offer(&scope, hunt.exemptions.clone(), control, prices)?;
        }
        if !self.pending.contains(&query) {
            return ways::list_others(&mut self.clerk, &self.pumps, [&scope, paper]);
        }

        let mixes = hunt.unplayed.iter().take(UNPLAYED);
        let supplies = mixes.clone().flat_map(|it| it.0.keys()).filter(|&&id| !scope.is_real(id));
        let paid_for = supplies.filter(|&&id| scope.pay(id) < Integer::ZERO);
        let wages: Vec<_> = paid_for.flat_map(|&id| scope.goods(id)).map(|it| it.slot).collect();
        if wages.is_empty() {
            let unplayed =
                mixes.map(|(counts, order)| advice::unplayed(paper, counts, order.as_ref()));
            self.unplayed.extend(unplayed.map(|mix| (query.target, mix)));
        } else {
            self.pending.remove(&query);
            self.underpriced.extend(wages);
        }
        Ok(())
    }

    /// Has a proof checked. Prices from another setting may well not hold, which costs nothing.
    fn offer(
        &mut self,
        scope: &Scope,
        exemptions: Exemptions,
        control: BTreeSet<SlotId>,
        prices: Vec<Prices>,
    ) -> Result<(), Stop> {
        let setting = scope.setting.expect("a query is asked in a setting");
        let (query, ceilings) = (setting.query(), scope.proof(Prices::new()).ceilings);
        // The payer of one player's loop may be part of a greater loop for another.
        let is_whole = exemptions == Exemptions::default();
        let answer = Answer { query, exemptions, ceilings, control, prices };
        let inquiry = &mut self.clerk.inquiry;
        if let Some(cleared) = passed(inquiry.add_answer(setting, answer, self.budget))? {
            let is_told = |it: &Query| {
                is_whole || it.target == query.target || !inquiry.money().contains(&it.target)
            };
            self.pending
                .retain(|it| !(setting.serves(*it) && cleared[it.target.index()] && is_told(it)));
        }
        Ok(())
    }
}

/// Prices, or else the mixes that pay, which are left as unplayed.
fn on_paper(hunt: &mut Hunt, scope: &Scope, means: Option<&Means>) -> Result<Option<Prices>, Stop> {
    let averaged = means.map(|means| scope.averaged(means));
    let paper = averaged.as_ref().unwrap_or(scope);
    let rows = Rows { levels: true, ..Rows::default() };
    match hunt.probe(paper, &hunt.candidates(paper), rows, &mut Effort(200_000_000))? {
        Probe::Proved(prices) => return Ok(Some(prices)),
        Probe::Mixes(mixes) => hunt.unplayed.extend(mixes.into_iter().map(|mix| (mix, None))),
    }
    Ok(None)
}
