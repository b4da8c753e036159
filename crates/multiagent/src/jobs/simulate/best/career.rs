//! Which tools a player gets, in which order, and when it turns to its goal.
//!
//! Of the tools that pay, the next is the one that pays for itself soonest. With a goal, a tool pays if
//! the goal then comes sooner. With an end of play, it pays if the player then ends richer.

use std::collections::BTreeMap;

use multiagent_audit::balance::Schedule;
use multiagent_solve::play::follow::{Amounts, Chore, Errand, Footing, Plan, Want};

use super::{
    Unplanned,
    aim::Aim,
    chores::Chores,
    plans::{BySlot, Plans, Without, income},
    ways::{Price, Ways},
};

/// Tools are weighed one by one until plans with so many moves in all have been solved, and then together.
const WEIGHED_MOVES: usize = 300_000;
/// What a plan counts as there, besides its moves.
const PLAN_MOVES: usize = 200;
/// Of a tool with levels, so many of the next are weighed, and the last.
const LEVELS: usize = 2;
/// Plots are added one at a time, or by this share where there are many.
const GROWTH: f64 = 0.125;
/// The most times that a player gets tools.
const LEGS: usize = 200;
/// A gain of less than this share is none.
const SLIGHT: f64 = 1e-9;

/// A stretch of play with the same tools.
pub(super) struct Leg {
    /// The opening balances, with the tools that have been got.
    pub(super) owned: Vec<f64>,
    pub(super) plan: Plan,
    /// The plan that earns most with those tools.
    pub(super) earning: Option<Schedule>,
    /// It ends when these hold.
    pub(super) ends: Vec<Want>,
    /// The ways to the goal, and the way to the next tools.
    pub(super) errands: Vec<Errand>,
    pub(super) purchase: Option<Errand>,
    /// What the goal takes.
    pub(super) hoard: Amounts,
}

/// What a player has, as it is expected to be.
#[derive(Clone)]
struct Standing {
    owned: Vec<f64>,
    earning: Option<Schedule>,
    purse: f64,
    elapsed: f64,
}

struct Goal {
    wants: Vec<Want>,
    /// The goods of it that a plan can bring, and the errand that makes it of those.
    basket: Amounts,
    assembly: Errand,
}

/// How long a goal takes: first a price is paid, and then a plan is played.
#[derive(Default)]
struct Road {
    toll: Price,
    income: f64,
    periods: f64,
    /// What each unit of money in hand takes off those periods.
    shortcut: f64,
    parts: Vec<(Schedule, f64)>,
}

pub(super) struct Career<'a, 'p> {
    chores: &'a Chores<'a>,
    footing: &'a Footing,
    plans: &'a mut Plans<'p>,
    /// The opening balances, with the most of each tool that anything needs.
    equipped: Vec<f64>,
    now: Standing,
    legs: Vec<Leg>,
}

impl Standing {
    fn income(&self) -> f64 {
        self.earning.as_ref().map_or(0.0, income)
    }
}

impl Road {
    fn time(&self, purse: f64) -> f64 {
        let left = (purse - self.toll.money).max(0.0);
        self.toll.wait(self.income, purse) + (self.periods - left * self.shortcut).max(0.0)
    }
}

impl<'a, 'p> Career<'a, 'p> {
    pub(super) fn new(
        chores: &'a Chores,
        footing: &'a Footing,
        plans: &'a mut Plans<'p>,
    ) -> Result<Self, Unplanned> {
        let (mut owned, mut equipped) = (chores.opening.clone(), chores.opening.clone());
        // No way has to get a place, since the player goes there when it is needed.
        footing.routes.keys().for_each(|&place| (owned[place], equipped[place]) = (1.0, 1.0));
        for &(slot, least) in chores.entries.iter().flat_map(|entry| &entry.tools) {
            equipped[slot] = equipped[slot].max(least);
        }
        chores.plots().into_iter().for_each(|plot| equipped[plot] = f64::INFINITY);
        let purse = footing.money.map_or(0.0, |money| owned[money]);
        let now = Standing {
            earning: plans.earning(&owned, Without::Nothing)?,
            owned,
            purse,
            elapsed: 0.0,
        };
        Ok(Self { chores, footing, plans, equipped, now, legs: Vec::new() })
    }

    pub(super) fn legs(mut self, aim: &Aim) -> Result<Vec<Leg>, Unplanned> {
        let earning = self.plans.earning(&self.equipped, Without::Nothing)?;
        let mut useful = Vec::from_iter(earning.iter().flat_map(|plan| self.chores.tools_of(plan)));
        let goal =
            self.goal(aim, Standing { owned: self.equipped.clone(), earning, ..self.now })?;
        if let Some(goal) = &goal {
            let road =
                self.pace(goal, &self.equipped.clone(), Without::Nothing)?.unwrap_or_default();
            useful.extend(road.parts.iter().flat_map(|(plan, _)| self.chores.tools_of(plan)));
            while self.equip(Some(goal), &useful, f64::INFINITY)? {}
            self.reach(goal)?;
            if aim.is_final {
                return Ok(self.legs);
            }
        }
        let date = |date: &Want| {
            let pace = self.footing.limit(date.slot)?.supply;
            Some(date.distance(self.chores.opening[date.slot]) / pace)
        };
        let end = aim.dates.iter().filter_map(date).fold(f64::INFINITY, f64::min);
        let reached = self.legs.len();
        while self.equip(None, &useful, end)? {}
        self.legs.push(self.leg(None, Vec::new()));
        for leg in &mut self.legs[reached..] {
            leg.hoard = goal.iter().flat_map(Goal::floors).collect();
        }
        Ok(self.legs)
    }

    /// The ways of a player, to whom money is worth some share of the time that it takes to earn.
    fn ways<'s>(&self, standing: &'s Standing, thrift: f64) -> Ways<'s>
    where
        'a: 's,
    {
        let earned = standing.earning.as_ref().filter(|it| income(it) > 0.0);
        // What only a tool brings, as a hen does eggs, does not come to a player who has none.
        let refills = self.chores.given().filter(|entry| entry.is_equipped(&standing.owned));
        let brought = refills.flat_map(|entry| entry.chore.outputs()).chain(self.footing.clock);
        let brought = BySlot::from_iter(brought);
        let limits =
            self.footing.limits.iter().filter(|it| brought.contains_key(&it.slot)).map(|limit| {
                let worth = earned.map(|it| it.worths[limit.slot].to_f64().value() / income(it));
                let supply = limit.supply * self.plans.shares.get(&limit.slot).unwrap_or(&1.0);
                (limit.slot, worth.filter(|it| *it > 0.0).unwrap_or(supply.recip()))
            });
        let money = self.footing.money.zip(earned).map(|(money, it)| (money, thrift / income(it)));
        Ways::new(
            self.chores,
            self.footing,
            &standing.owned,
            &BySlot::from_iter(limits.chain(money)),
        )
    }

    /// The goal that seems nearest to a player with all tools.
    fn goal(&mut self, aim: &Aim, equipped: Standing) -> Result<Option<Goal>, Unplanned> {
        if aim.goals.is_empty() {
            return Ok(None);
        }
        let prospect = Standing { earning: equipped.earning, ..self.now.clone() };
        let ways = self.ways(&prospect, 1.0);
        let time = |wants: &Vec<Want>| {
            let price = ways.price(&ways.whole(wants, f64::INFINITY));
            price.map_or(f64::INFINITY, |it| it.wait(prospect.income(), prospect.purse))
        };
        let goals = aim.goals.iter().map(|wants| (time(wants), wants));
        let (_, wants) =
            goals.min_by(|one, other| one.0.total_cmp(&other.0)).expect("there is one");
        let (footing, mut planned) = (self.footing, Vec::new());
        let assembly = ways.errand(wants, f64::INFINITY, |slot| {
            if footing.limit(slot).is_some_and(|it| it.lasting.is_finite()) {
                return Ok(false);
            }
            let plan = self.plans.best(slot, &equipped.owned, Without::Nothing)?;
            planned.extend(plan.filter(|it| income(it) > 0.0).map(|_| slot));
            Ok(planned.last() == Some(&slot))
        })?;
        let mut basket = assembly.bill(&prospect.owned);
        basket.retain(|(slot, amount)| planned.contains(slot) && *amount > 0.0);
        Ok(Some(Goal { wants: wants.clone(), basket, assembly }))
    }

    /// The plans that bring the basket of a goal, each with its share of the time, if there are such.
    fn pace(
        &mut self,
        goal: &Goal,
        owned: &[f64],
        without: Without,
    ) -> Result<Option<Road>, Unplanned> {
        let (mut road, money) = (Road::default(), self.footing.money);
        for &(slot, amount) in &goal.basket {
            let missing = if money == Some(slot) { amount } else { amount - owned[slot] };
            if missing > 0.0 {
                let plan = self.plans.best(slot, owned, without)?;
                let Some(plan) = plan.filter(|it| income(it) > 0.0) else { return Ok(None) };
                let (pace, worth) =
                    (income(&plan), money.map_or(0.0, |it| plan.worths[it].to_f64().value()));
                road.periods += missing / pace;
                road.shortcut = road.shortcut.max(worth / pace);
                road.parts.push((plan, missing / pace));
            }
        }
        road.parts.iter_mut().for_each(|(_, share)| *share /= road.periods);
        Ok(Some(road).filter(|road| !road.parts.is_empty()))
    }

    /// The tools that the cheapest way to a goal needs, and that are not owned.
    fn keys(&self, goal: &Goal, standing: &Standing, ways: &Ways) -> Vec<Want> {
        let errand = ways.whole(&goal.wants, f64::INFINITY);
        let chores = errand.0.iter().filter_map(|line| line.ways.first());
        let kept =
            chores.flat_map(|chore| chore.least.iter().filter(|it| chore.added(it.0) == 0.0));
        lacking(kept.copied(), &standing.owned)
    }

    /// A player who has no plan towards a goal first gets the keys to it, or else it runs one long errand.
    fn road(&mut self, goal: &Goal, standing: &Standing) -> Result<Road, Unplanned> {
        if let Some(road) = self.pace(goal, &standing.owned, Without::Nothing)? {
            return Ok(road);
        }
        let (ways, income) = (self.ways(standing, 1.0), standing.income());
        let keys = self.keys(goal, standing, &ways);
        let fetch = ways.whole(&keys, f64::INFINITY);
        if let Some(toll) = ways.price(&fetch).filter(|_| !keys.is_empty())
            && let Some(road) =
                self.pace(goal, &after(&standing.owned, &keys, &fetch), Without::Nothing)?
        {
            return Ok(Road { toll, income, ..road });
        }
        let never = Price { money: 0.0, periods: f64::INFINITY };
        let toll = ways.price(&ways.whole(&goal.wants, f64::INFINITY)).unwrap_or(never);
        Ok(Road { toll, income, ..Road::default() })
    }

    /// The sets of tools that are worth weighing: what each chore lacks, more plots, and all that is useful.
    fn bundles(&self, useful: &Amounts) -> Vec<Vec<Want>> {
        let (mut bundles, owned) = (BTreeMap::<_, Vec<Vec<Want>>>::new(), &self.now.owned);
        let effort = self.plans.solved * (self.chores.entries.len() + PLAN_MOVES);
        let entries =
            self.chores.entries.iter().filter(|it| !it.is_foreign && effort < WEIGHED_MOVES);
        for bundle in entries.map(|entry| lacking(entry.tools.iter().copied(), owned)) {
            bundles
                .entry(Vec::from_iter(bundle.iter().map(|it| it.slot)))
                .or_default()
                .push(bundle);
        }
        let size = |bundle: &Vec<Want>| bundle.iter().map(|want| want.amount).sum::<f64>();
        let levels = bundles.into_values().flat_map(|mut levels| {
            levels.sort_by(|one, other| size(one).total_cmp(&size(other)));
            levels.dedup();
            levels.drain(LEVELS.min(levels.len() - 1)..levels.len() - 1);
            levels
        });
        let more = |plot: usize| {
            Want::at_least(plot, owned[plot] + (owned[plot] * GROWTH).floor().max(1.0))
        };
        let is_useful =
            |want: &Want| useful.iter().any(|it| it.0 == want.slot && it.1 >= want.amount);
        let plots = self.chores.plots().into_iter().map(more).filter(is_useful);
        let mut bundles = Vec::from_iter(levels.chain(plots.map(|want| vec![want])));
        // The useful ones first, should the effort not last for all.
        bundles.sort_by_key(|bundle| !bundle.iter().all(is_useful));
        bundles.truncate(
            WEIGHED_MOVES.saturating_sub(effort) / (self.chores.entries.len() + PLAN_MOVES),
        );
        let all = lacking(useful.iter().copied(), owned);
        bundles.extend(Some(all).filter(|all| !bundles.contains(all)));
        bundles.retain(|bundle| !bundle.is_empty());
        bundles
    }

    /// Adds a leg for the next tools, and says whether any pay. `end` is the date at which play ends.
    fn equip(
        &mut self,
        goal: Option<&Goal>,
        useful: &Amounts,
        end: f64,
    ) -> Result<bool, Unplanned> {
        let now = self.now.clone();
        let (ways, mut bundles) = (self.ways(&now, 1.0), self.bundles(useful));
        let road = goal.map(|goal| self.road(goal, &now)).transpose()?;
        let is_locked = road
            .as_ref()
            .is_some_and(|it| it.toll.money + it.toll.periods > 0.0 && !it.parts.is_empty());
        let keys = goal.filter(|_| is_locked).map(|goal| self.keys(goal, &now, &ways));
        bundles.extend(keys.clone());
        let mut best: Option<(f64, Vec<Want>, Errand, Standing)> = None;
        for bundle in bundles {
            let errand = ways.whole(&bundle, f64::INFINITY);
            let price =
                ways.price(&errand).map(|price| (price, price.wait(now.income(), now.purse)));
            let Some((price, wait)) = price.filter(|(_, wait)| wait.is_finite()) else { continue };
            let owned = after(&now.owned, &bundle, &errand);
            let (earning, purse) =
                (self.plans.earning(&owned, Without::Nothing)?, (now.purse - price.money).max(0.0));
            let then = Standing { owned, earning, purse, elapsed: now.elapsed + wait };
            let gain = match goal.zip(road.as_ref()) {
                Some((goal, road)) => {
                    let (time, next) = (road.time(now.purse), self.road(goal, &then)?);
                    let is_sooner = wait + next.time(purse) < time * (1.0 - SLIGHT);
                    is_sooner.then(|| next.time(now.purse).recip() - time.recip())
                }
                None => {
                    let gain = then.income() - now.income();
                    let repays =
                        gain * (end - then.elapsed) > price.money + price.periods * now.income();
                    (gain > SLIGHT * now.income().abs() && repays).then_some(gain)
                }
            };
            let cost = price.money + price.periods * now.income().max(SLIGHT);
            // Of two that pay alike, the first is the smaller and starts to pay sooner. The keys have
            // to be got in any case, and come after all that pays.
            let last = (keys.as_ref() == Some(&bundle)).then_some(f64::MAX);
            if let Some(payback) = gain.map(|gain| cost / gain).or(last)
                && best.as_ref().is_none_or(|best| payback < best.0 * (1.0 - SLIGHT))
            {
                best = Some((payback, bundle, errand, then));
            }
        }
        let Some((_, bundle, errand, then)) = best.filter(|_| self.legs.len() < LEGS) else {
            return Ok(false);
        };
        self.legs.push(Leg { purchase: Some(errand), ..self.leg(goal, bundle) });
        self.now = then;
        Ok(true)
    }

    /// A leg that earns money. It takes the goal as soon as that is near at hand, by the cheapest way or
    /// by buying what it can.
    fn leg(&self, goal: Option<&Goal>, ends: Vec<Want>) -> Leg {
        let finish = |goal: &Goal| {
            [1.0, SLIGHT]
                .map(|thrift| self.ways(&self.now, thrift).whole(&goal.wants, self.footing.beat()))
        };
        Leg {
            owned: self.now.owned.clone(),
            plan: self.chores.plan(self.now.earning.iter().map(|plan| (plan, 1.0))),
            earning: self.now.earning.clone(),
            ends,
            errands: goal.into_iter().flat_map(finish).collect(),
            purchase: None,
            hoard: goal
                .into_iter()
                .flat_map(|goal| goal.floors().chain(goal.basket.clone()))
                .collect(),
        }
    }

    /// Adds the leg that ends with the goal.
    fn reach(&mut self, goal: &Goal) -> Result<(), Unplanned> {
        let (mut leg, now) = (self.leg(Some(goal), goal.wants.clone()), self.now.clone());
        let Some(mut road) = self.pace(goal, &now.owned, Without::Nothing)? else {
            leg.errands.push(self.ways(&now, 1.0).whole(&goal.wants, f64::INFINITY));
            self.legs.push(leg);
            return Ok(());
        };
        // Nothing is started whose goods would come after the goal.
        loop {
            leg.plan = self.chores.plan(road.parts.iter().map(|(plan, share)| (plan, *share)));
            let longest = leg.plan.iter().map(|(chore, _)| chore.after).fold(0.0, f64::max);
            let is_slow = |chore: &Chore| chore.after >= longest;
            let quicker = match longest > 0.0 {
                true => self.pace(goal, &now.owned, Without::Chores(&is_slow))?,
                false => None,
            };
            let is_own = leg.plan.iter().any(|(chore, _)| chore.is_own() && is_slow(chore));
            let Some(quicker) = quicker.filter(|it| is_own && it.time(now.purse) <= longest) else {
                break;
            };
            road = quicker;
        }
        leg.errands.push(goal.assembly.clone());
        self.legs.push(leg);
        self.now = Standing { purse: 0.0, elapsed: now.elapsed + road.time(now.purse), ..now };
        Ok(())
    }
}

impl Goal {
    fn floors(&self) -> impl Iterator<Item = (usize, f64)> {
        self.wants.iter().filter(|want| !want.is_ceiling).map(|want| (want.slot, want.amount))
    }
}

/// The most that is asked of each slot, where that is more than is owned.
fn lacking(needs: impl Iterator<Item = (usize, f64)>, owned: &[f64]) -> Vec<Want> {
    let mut most = BySlot::new();
    for (slot, least) in needs.filter(|&(slot, least)| owned[slot] < least) {
        most.entry(slot).and_modify(|most| *most = most.max(least)).or_insert(least);
    }
    most.into_iter().map(|(slot, least)| Want::at_least(slot, least)).collect()
}

/// What is owned after an errand. A tool that it makes into a better one is gone.
fn after(owned: &[f64], wants: &[Want], errand: &Errand) -> Vec<f64> {
    let mut then = owned.to_vec();
    let ways = errand.0.iter().filter_map(|line| line.ways.first());
    for (slot, used) in ways.flat_map(Chore::inputs).filter(|&(slot, used)| owned[slot] == used) {
        then[slot] = owned[slot] - used;
    }
    wants.iter().for_each(|want| then[want.slot] = want.amount);
    then
}
