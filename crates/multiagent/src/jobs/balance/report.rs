//! What a balance has shown, by names.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_audit::balance::{Details, Period, Schedule};
use multiagent_kernel::{MoveId, SlotId};
use serde::Serialize;

use super::{
    Activity, Draw, Item, Limit, Margin, Perk, PlanEntry, Scale, dead::Dead, margins::Margins,
    perks::Ranks,
};
use crate::{
    AuditReport, Conclusion, Loop, Model, Status, Stop,
    jobs::{Head, Standing},
};

/// What [`balance`](crate::balance) has shown. Figures are in major units, for one period.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct BalanceReport {
    pub(crate) body: Body,
    #[serde(skip)]
    model: Model,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Body {
    #[serde(flatten)]
    pub(crate) head: Head,
    conclusion: Conclusion,
    #[serde(flatten)]
    pub(in crate::jobs) standing: Standing,
    pub(crate) target: String,
    /// There is none in a model where nothing comes again.
    pub(crate) per: Option<String>,
    pub(crate) without: Vec<String>,
    pub(crate) income: Option<f64>,
    /// Whether the income is only that of the best plan that was found, so that another may earn more.
    pub(crate) at_least: bool,
    /// Whether checked prices bound the income.
    pub(crate) proved: bool,
    /// What a replay has earned.
    pub(crate) reached: Option<f64>,
    /// Whether both hold of the income itself.
    pub(crate) exact: bool,
    pub(crate) plan: Vec<PlanEntry>,
    pub(crate) limits: Vec<Limit>,
    pub(crate) values: BTreeMap<String, f64>,
    pub(crate) items: Vec<Item>,
    pub(crate) activities: Vec<Activity>,
    pub(crate) perks: Vec<Perk>,
    /// The income with no modified price.
    pub(crate) without_perks: Option<f64>,
    #[serde(flatten)]
    pub(crate) margins: Margins,
    pub(crate) draws: Vec<Draw>,
    #[serde(flatten)]
    pub(crate) dead: Dead,
    /// Those that nothing paces come first.
    pub(crate) loops: Vec<Loop>,
    pub(crate) unpaced_loops: usize,
    /// Whether the audit has proved that there is no other.
    pub(crate) complete: bool,
    /// Whether it has proved that there is none at all.
    #[serde(skip)]
    pub(super) is_clear: bool,
    /// Rates that would pay without end, where no loop of theirs is listed.
    pub(crate) unpaced: BTreeSet<String>,
}

impl Body {
    pub(super) fn new(model: &Model, target: SlotId, period: &Period, without: &[String]) -> Self {
        Self {
            head: Head::new(model.version(), None),
            conclusion: Conclusion::Undecided,
            standing: Standing::of(model),
            target: model.label(target),
            per: model.period_name(period),
            without: without.to_vec(),
            income: None,
            at_least: false,
            proved: false,
            reached: None,
            exact: false,
            plan: Vec::new(),
            limits: Vec::new(),
            values: BTreeMap::new(),
            items: Vec::new(),
            activities: Vec::new(),
            perks: Vec::new(),
            without_perks: None,
            margins: Margins::default(),
            draws: Vec::new(),
            dead: Dead::default(),
            loops: Vec::new(),
            unpaced_loops: 0,
            complete: false,
            is_clear: false,
            unpaced: BTreeSet::new(),
        }
    }

    /// Takes the loops of an audit, but for those through a `barred` rate. Others may hide behind those.
    pub(super) fn heed(
        &mut self,
        audit: &AuditReport,
        barred: &BTreeSet<String>,
        is_unpaced: impl Fn(&Loop) -> bool,
    ) {
        let loops = audit.loops().iter().filter(|it| !it.rates().any(|rate| barred.contains(rate)));
        let (unpaced, paced): (Vec<_>, Vec<_>) = loops.cloned().partition(is_unpaced);
        (self.unpaced_loops, self.complete) = (unpaced.len(), audit.is_complete());
        self.is_clear = self.complete && audit.loops().is_empty();
        self.loops = [unpaced, paced].concat();
    }

    /// Notes some moves that pay without end.
    pub(super) fn outrun(&mut self, model: &Model, moves: &[MoveId]) {
        let net = model.checked().audited();
        let rates =
            net.iter().flat_map(|net| moves.iter().map(|&id| model.rate_name(net[id].rate)));
        let rates = BTreeSet::from_iter(rates.filter(|rate| !model.is_of_set(rate)));
        // Time does not pace a loop of which any number can be under way at once, or that compounds.
        let is_among =
            |found: &Loop| rates.contains(found.payer()) || rates.contains(found.cause());
        self.loops.sort_by_key(|found| !is_among(found));
        self.unpaced_loops = self.loops.iter().filter(|found| is_among(found)).count();
        if self.unpaced_loops == 0 {
            self.unpaced = rates;
        }
    }

    /// Takes the best plan.
    pub(super) fn earn(
        &mut self,
        model: &Model,
        target: SlotId,
        ranks: &Ranks,
        schedule: &Schedule,
        details: Details,
    ) {
        let (money, income) = (Scale::of(model, target), schedule.income.to_f64_fast());
        self.income = Some(money.major(income));
        (self.at_least, self.proved) = (details.is_cut_short, details.is_proved);
        self.reached = details.reached.as_ref().map(|it| money.major(it.to_f64_fast()));
        self.exact = self.proved && details.reached.as_ref() == Some(&schedule.income);
        self.plan = PlanEntry::all(model, &schedule.flows);
        (self.perks, self.without_perks) = ranks.perks(money, income, &details);

        self.limits = details.limits.iter().map(|it| Limit::new(model, money, it)).collect();
        self.limits.sort_by(|a, b| (b.amount * b.worth).total_cmp(&(a.amount * a.worth)));
        let items = details.items.iter().map(|it| Item::new(model, money, it));
        self.items = items.filter(|item| !model.is_set(&item.asset)).collect();
        self.items.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        self.values = self.items.iter().map(|item| (item.asset.clone(), item.worth)).collect();

        let activities =
            details.activities.iter().map(|it| Activity::new(model, money, schedule, it));
        self.activities = activities.collect();
        let income = |activity: &Activity| activity.income.unwrap_or(f64::NEG_INFINITY);
        self.activities.sort_by(|a, b| income(b).total_cmp(&income(a)).then(a.rate.cmp(&b.rate)));
        self.draws = details.draws.iter().map(|it| Draw::new(model, money, it)).collect();
        self.draws.sort_by(|a, b| b.best.total_cmp(&a.best));
    }
}

impl BalanceReport {
    pub(super) fn new(model: &Model, mut body: Body) -> Self {
        body.conclusion = match (body.unpaced_loops, body.income, body.head.stop) {
            (1.., ..) => Conclusion::Finding,
            (0, Some(_), None) => Conclusion::Clear,
            _ => Conclusion::Undecided,
        };
        Self { body, model: model.clone() }
    }

    /// A loop that nothing paces is a finding. It is clear if there is an income, even a provisional one.
    pub fn conclusion(&self) -> Conclusion {
        self.body.conclusion
    }

    /// How far it can be relied on.
    pub fn status(&self) -> Status {
        self.body.standing.status
    }

    /// The limit that ended the job early.
    pub fn stop(&self) -> Option<Stop> {
        self.body.head.stop
    }

    /// The model that it is about.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The most that play can earn in the long run. There is none where nothing paces it.
    pub fn income(&self) -> Option<f64> {
        self.body.income
    }

    /// What the plan has earned in a replay on the kernel. That is less than the income where its
    /// firings do not fit whole into each period.
    pub fn reached(&self) -> Option<f64> {
        self.body.reached
    }

    /// Each rate of the best plan, and how often it fires.
    pub fn plan(&self) -> impl Iterator<Item = (&str, f64)> {
        self.body.plan.iter().map(|entry| (&*entry.rate, entry.times))
    }

    /// What one more of a good or a limit adds to the income. That of `time` is for a minute.
    pub fn worth(&self, asset: &str) -> Option<f64> {
        let limit = self.body.limits.iter().find(|limit| limit.asset == asset);
        limit.map(|limit| limit.worth).or_else(|| self.body.values.get(asset).copied())
    }

    /// The sales that are nearest to a loop, the thinnest first.
    pub fn margins(&self) -> &[Margin] {
        &self.body.margins.sales
    }

    /// The items that no play can get, without those that are only lost with one of them.
    pub fn unobtainable(&self) -> &[String] {
        &self.body.dead.unobtainable
    }

    /// The items that nothing uses or buys.
    pub fn useless(&self) -> &[String] {
        &self.body.dead.useless
    }

    /// The recipes that are never worth making, whatever time and energy are worth.
    pub fn unused(&self) -> &[String] {
        &self.body.dead.unused
    }

    /// The loops of the model. Those that time or a limit paces count in the income.
    pub fn loops(&self) -> &[Loop] {
        &self.body.loops
    }
}
