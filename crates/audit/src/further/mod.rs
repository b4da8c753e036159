//! Takes the queries of an [`Inquiry`] in turn, and searches in the setting of each.

mod listing;
mod phased;
mod ways;

use std::collections::BTreeSet;

use multiagent_evidence::{
    Allowed, Answer, Ask, CheckedModel, Clearance, Control, Exemptions, Flaw, Inquiry, Loop,
    Premises, Prices, Proof, Query, Review, Setting,
};
use multiagent_kernel::{Budget, Integer, SlotId, Stop};
use tracing::info_span;

use self::listing::Listing;
use crate::{
    advice::{self, UNPLAYED},
    effort::Task,
    growth,
    ladder::TargetAudit,
    loops::{LoopList, LoopSearch},
    market::Probe,
    means::Means,
    notes::{LoopNotes, Unplayed},
    pace::Pacemaker,
    play::Play,
    program::Rows,
    scope::{Scope, passed},
};

/// After so many queries with no answer, the others are not asked.
const FAILURES: usize = 4;
/// How many earlier proofs are tried on each query.
const KNOWN: usize = 2;

/// Whether a loop on some target is known and accepted.
pub type Accepts<'a> = &'a dyn Fn(SlotId, &Loop, &LoopNotes) -> bool;

/// What an inquiry goes on from.
pub struct Brief<'a> {
    /// What is taken as given.
    pub premises: Premises,
    /// Whether someone vouches for the model.
    pub review: Review,
    /// The audits that were made.
    pub audits: &'a [&'a TargetAudit<'a>],
    /// The proof for the slots that needed no audit.
    pub clearance: Option<&'a Clearance>,
    /// The payer of a loop that this accepts is not set aside, so any other way to it is listed.
    pub accepts: Accepts<'a>,
    /// Whether other loops may be excused too, so that every one must be listed at any cost.
    pub is_thorough: bool,
}

/// The loops that no verdict speaks of: out of reach, limited, bought, or on another target.
#[derive(Debug)]
pub struct Further {
    /// The loops and the proofs.
    pub inquiry: Inquiry,
    /// Advice on each of its loops, in the same order.
    pub notes: Vec<LoopNotes>,
    /// The goods that sell outright for far less than trade makes them worth.
    pub underpriced: BTreeSet<SlotId>,
    /// The queries that are open for any other reason.
    pub unsettled: BTreeSet<Query>,
    /// Mixes that pay in the relaxation and that no way was found to play, each with its target.
    pub unplayed: Vec<(SlotId, Unplayed)>,
    /// The limit that ended it early.
    pub stop: Option<Stop>,
}

/// Lists the loops that no verdict speaks of, and proves that there are no more.
pub fn inquire(model: &CheckedModel, brief: Brief, budget: &Budget) -> Result<Further, Flaw> {
    let _span = info_span!("other kinds of loop").entered();
    let Brief { premises, review, audits, clearance, accepts, is_thorough } = brief;
    let findings: Vec<_> = audits.iter().map(|audit| &audit.findings).collect();
    let mut inquiry = Inquiry::new(model, review, premises, &findings)?;
    let paced = settle_allowed(model, &mut inquiry, budget);
    let is_thorough = is_thorough || inquiry.allowed().iter().any(Allowed::is_kept);
    let listing = Listing::new((model, inquiry), audits, accepts, is_thorough);
    let pending =
        listing.inquiry.open().iter().copied().chain(listing.accepted_queries()).collect();
    let passes = audits.iter().flat_map(|audit| &audit.lassos).cloned().collect();
    let proofs = audits.iter().flat_map(|TargetAudit { findings, .. }| {
        findings.rest().map(|(_, proof)| proof).or(findings.proof())
    });
    let proofs =
        proofs.filter_map(|proof| if let Proof::Prices(it) = proof { Some(it) } else { None });
    let known = proofs.chain(clearance.map(Clearance::proof)).take(KNOWN);
    let known = known.map(|proof| proof.prices.clone()).collect();
    let (failed, underpriced, unplayed) = Default::default();
    let mut inquirer =
        Inquirer { model, budget, listing, passes, known, pending, failed, underpriced, unplayed };

    let stop = paced.and_then(|()| inquirer.ask_all()).err();
    let Inquirer { listing, pending, failed, underpriced, unplayed, .. } = inquirer;
    let Listing { inquiry, notes, .. } = listing;
    Ok(Further { inquiry, notes, underpriced, unsettled: &pending | &failed, unplayed, stop })
}

fn settle_allowed(
    model: &CheckedModel,
    inquiry: &mut Inquiry,
    budget: &Budget,
) -> Result<(), Stop> {
    if inquiry.allowed().is_empty() {
        return Ok(());
    }
    Pacemaker::new(model, inquiry.premises(), budget)?.map_or(Ok(()), |it| it.settle(inquiry))
}

struct Inquirer<'a> {
    model: &'a CheckedModel,
    budget: &'a Budget<'a>,
    listing: Listing<'a>,
    /// The loops of the audits, which may pay for set-ups.
    passes: Vec<[Vec<Play>; 2]>,
    /// Prices that have held elsewhere, the likeliest to hold again first.
    known: Vec<Prices>,
    pending: BTreeSet<Query>,
    failed: BTreeSet<Query>,
    underpriced: BTreeSet<SlotId>,
    unplayed: Vec<(SlotId, Unplayed)>,
}

impl Inquirer<'_> {
    fn setting(&self, query: Query) -> Setting {
        self.listing.inquiry.setting(self.model, query).expect("the inquiry has such a query")
    }

    fn is_money(&self, query: &Query) -> bool {
        self.listing.inquiry.money().contains(&query.target)
    }

    /// Money comes first, since the goods that grow with it have the same cause.
    fn ask_all(&mut self) -> Result<(), Stop> {
        let (money, goods): (Vec<Query>, _) = self.pending.iter().partition(|it| self.is_money(it));
        money.into_iter().try_for_each(|query| self.settle(query))?;
        if !self.failed.is_empty() && self.listing.has_enough() {
            return Ok(());
        }
        // In the widest setting, one proof can answer for every good that does not grow.
        let mut likeliest = Vec::new();
        if let Some(&first) = self.pending.first().filter(|query| query.ask <= Ask::Copying) {
            let setting = self.setting(Query { ask: Ask::Endless, ..first });
            likeliest = self.clear(&Scope::within(self.model, &setting, self.budget)?)?;
        }
        let likeliest = likeliest.into_iter().map(|target| Query { ask: Ask::Copying, target });
        likeliest.chain(goods).try_for_each(|query| self.settle(query))
    }

    fn settle(&mut self, query: Query) -> Result<(), Stop> {
        if !self.pending.contains(&query) || self.failed.len() >= FAILURES {
            return Ok(());
        }
        let target = self.model.slot_name(query.target);
        let _span = info_span!("query", kind = ?query.ask, target).entered();
        let setting = self.setting(query);
        let scope = Scope::within(self.model, &setting, self.budget)?;
        self.clear(&scope)?;
        if self.pending.contains(&query) {
            self.ask(&setting, scope)?;
        }
        if self.pending.remove(&query) {
            self.failed.insert(query);
        }
        Ok(())
    }

    /// Answers what it can in a setting without a search for loops. Most often, prices that were found
    /// before still hold. Otherwise one proof clears all of its goods but those that grow in the
    /// relaxation, which it gives.
    fn clear(&mut self, scope: &Scope) -> Result<Vec<SlotId>, Stop> {
        let setting = scope.setting.expect("a query is asked in a setting");
        let exemptions = self.listing.exemptions(setting.query());
        // Behind an accepted loop, the other ways to its payer must still be listed.
        for at in (0..self.known.len()).filter(|_| exemptions.levies.is_empty()) {
            if self.pending.iter().any(|&query| setting.serves(query)) {
                self.offer(
                    scope,
                    exemptions.clone(),
                    Control::default(),
                    vec![self.known[at].clone()],
                )?;
            }
        }
        let goods = self.pending.iter().filter(|it| setting.serves(**it) && !self.is_money(it));
        let goods = Vec::from_iter(BTreeSet::from_iter(goods.map(|query| query.target)));
        if goods.len() < 2 || self.is_money(&setting.query()) {
            return Ok(Vec::new());
        }
        let means = Means::of(scope.net);
        let averaged = means.as_ref().map(|means| scope.averaged(means));
        let relaxed = averaged.as_ref().unwrap_or(scope);
        let moves = LoopSearch::new(scope.net, &[], exemptions.clone()).candidates(relaxed);
        let sort = |levied: &Scope| growth::sort(&mut growth::market(levied, &moves, &goods));
        let sorting = relaxed.levied(&exemptions, sort)?;
        self.offer(scope, exemptions, Control::default(), vec![sorting.prices])?;
        Ok(sorting.suspects)
    }

    fn ask(&mut self, setting: &Setting, scope: Scope) -> Result<(), Stop> {
        let query = setting.query();
        let means = Means::of(setting.net());
        let mut scope = scope;
        let mut search = LoopSearch::new(scope.net, &self.passes, self.listing.exemptions(query));
        let prices = if query.ask == Ask::Wage {
            relaxation(&mut search, &scope, means.as_ref())?
        } else {
            search.run(&mut scope, means.as_ref(), &mut self.listing)?
        };
        let averaged = means.as_ref().map(|means| scope.averaged(means));
        let relaxed = averaged.as_ref().unwrap_or(&scope);
        let proof = match prices {
            Some(prices) => Some((Control::default(), vec![prices])),
            None => phased::prove(&search, [&scope, relaxed])?,
        };
        if let Some((control, prices)) = proof {
            self.known.splice(..0, prices.first().cloned());
            self.known.truncate(KNOWN);
            self.offer(&scope, search.exemptions.clone(), control, prices)?;
        }
        if !self.pending.contains(&query) {
            return ways::list_others(&mut self.listing, &self.passes, [&scope, relaxed]);
        }

        let mixes = search.unplayed.iter().take(UNPLAYED);
        let supplies = mixes.clone().flat_map(|it| it.0.keys()).filter(|&&id| !scope.is_real(id));
        let paid_for = supplies.filter(|&&id| scope.pay(id) < Integer::ZERO);
        let wages: Vec<_> = paid_for.flat_map(|&id| scope.goods(id)).map(|it| it.slot).collect();
        if wages.is_empty() {
            let unplayed =
                mixes.map(|(counts, order)| advice::unplayed(relaxed, counts, order.as_ref()));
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
        control: Control,
        prices: Vec<Prices>,
    ) -> Result<(), Stop> {
        let setting = scope.setting.expect("a query is asked in a setting");
        let (query, ceilings) = (setting.query(), scope.proof(Prices::new()).ceilings);
        // The cause of one player's loop may be part of a greater loop for another.
        let is_whole = exemptions == Exemptions::default();
        let answer = Answer { query, exemptions, ceilings, control, prices };
        let listing = &mut self.listing;
        if let Some(cleared) = passed(listing.inquiry.add_answer(setting, answer, self.budget))? {
            let is_told = |it: &Query| is_whole || listing.speaks_for(query.target, it.target);
            self.pending
                .retain(|it| !(setting.serves(*it) && cleared[it.target.index()] && is_told(it)));
        }
        Ok(())
    }
}

/// Prices, or else the mixes that pay, which are left as unplayed.
fn relaxation(
    search: &mut LoopSearch,
    scope: &Scope,
    means: Option<&Means>,
) -> Result<Option<Prices>, Stop> {
    let averaged = means.map(|means| scope.averaged(means));
    let relaxed = averaged.as_ref().unwrap_or(scope);
    let rows = Rows { levels: true, ..Rows::default() };
    match search.probe(relaxed, &search.candidates(relaxed), rows, &mut Task::Proof.effort())? {
        Probe::Proved(prices) => return Ok(Some(prices)),
        Probe::Mixes(mixes) => search.unplayed.extend(mixes.into_iter().map(|mix| (mix, None))),
    }
    Ok(None)
}

impl Further {
    /// Whether no loop is left but those that are listed.
    pub fn is_complete(&self) -> bool {
        self.unsettled.is_empty() && self.underpriced.is_empty()
    }

    /// Whether an `allow` is kept that limits how fast a slot can grow.
    pub(crate) fn allows(&self, slot: SlotId) -> bool {
        self.inquiry.allowed().iter().any(|allowed| allowed.limits(slot))
    }

    /// Whether any loop that is left must be a limited one on this target.
    pub(crate) fn leaves_only_limited(&self, target: SlotId) -> bool {
        let is_limited = |ask| !matches!(ask, Ask::Endless | Ask::Copying);
        self.unsettled.iter().all(|query| is_limited(query.ask) && query.target == target)
    }
}
