//! A plan as an order of work: which steps keep to a share, which follow their goods, which are only
//! purchases for others, and what may be done with all that is left over.
//!
//! No move of a best plan loses anything at the plan's own prices. So any order earns as much, provided
//! that it lets no limit lapse and no good pile up.

use std::collections::{BTreeMap, BTreeSet};

use super::{Amounts, Chore, Footing, ROUNDING, chore::amount};

/// Chores, and how often each is done in a period.
pub type Plan = Vec<(Chore, f64)>;

/// A stock is ample once it lasts for so many refills, besides the time that goods are on their way.
const AMPLE: f64 = 2.0;

/// What a routine needs to know besides its plans.
#[derive(Default)]
pub struct Stores<'a> {
    /// The best sale of each good that the player may come to hold.
    pub sales: Vec<&'a Chore>,
    /// The cheapest purchase of each good.
    pub purchases: BTreeMap<usize, &'a Chore>,
    /// What is to be saved up, and is never spare.
    pub hoard: Amounts,
}

/// What a follower does from day to day.
#[derive(Debug, Default)]
pub struct Routine {
    /// Those of the plan, and then those that only use what it leaves.
    pub(super) steps: Vec<Step>,
    /// How many are of the plan.
    pub(super) planned: usize,
    /// The dearest good first.
    pub(super) sales: Vec<Sale>,
    /// The money with which each step that earns can be done once, and the rent be paid.
    pub cushion: f64,
}

#[derive(Debug)]
pub(super) struct Step {
    pub(super) chore: Chore,
    /// The periods from one firing to the next.
    pub(super) gap: f64,
    /// How many periods it may fall behind, or run ahead, before the rest is forgotten.
    pub(super) slack: f64,
    /// What it needs, with the purchase that makes up for a lack.
    pub(super) needs: Vec<(usize, f64, Option<Purchase>)>,
    /// The goods that nothing else uses. It is due whenever it has enough of one.
    pub(super) follows: Amounts,
    /// What it must have to spare to run ahead of its share, if it ever may.
    pub(super) spares: Option<Vec<Spare>>,
    /// It is left undone while each of these goods is ample, if there are any.
    pub(super) ample: Amounts,
    /// The place where it is done, unless that is anywhere.
    pub(super) place: Option<usize>,
    /// Whether it leads to money.
    earns: bool,
    /// The money that it leaves alone.
    pub(super) reserve: f64,
}

/// How to sell a good that the plan has no use for, or that a player who is broke must part with.
#[derive(Debug)]
pub(super) struct Sale {
    pub(super) good: usize,
    /// The stock above which it is sold, and the same for a player who is broke.
    pub(super) glut: f64,
    pub(super) least: f64,
    pub(super) chore: Chore,
}

/// How to buy one good.
#[derive(Debug)]
pub(super) struct Purchase {
    pub(super) chore: Chore,
    amount: f64,
    price: f64,
    /// If not, it only starts a cycle that then feeds itself, as a first seed does.
    pub(super) is_planned: bool,
}

#[derive(Debug)]
pub(super) struct Spare {
    pub(super) slot: usize,
    /// The stock above which it is spare.
    pub(super) above: f64,
    /// The same for a player who can afford the plan.
    pub(super) above_if_rich: f64,
    /// The time between two refills. Nothing is spare while the player will wake before the next.
    pub(super) renewal: f64,
}

/// What one plan does with a slot in a period.
#[derive(Clone, Copy, Default)]
struct Usage {
    made: f64,
    used: f64,
    /// The most that one firing needs, and that one gives.
    batch: f64,
    lump: f64,
    users: usize,
    is_used_by_others: bool,
}

/// A plan, read slot by slot.
struct Reading<'a> {
    footing: &'a Footing,
    stores: &'a Stores<'a>,
    plan: &'a Plan,
    usages: BTreeMap<usize, Usage>,
    makers: BTreeMap<usize, Vec<&'a Chore>>,
    /// The periods for which an ample stock lasts.
    cover: f64,
}

impl Routine {
    /// The fillers are plans for what the first leaves unused, and for a player who cannot afford it.
    pub fn new(footing: &Footing, plan: &Plan, fillers: &[Plan], stores: &Stores) -> Self {
        let main = Reading::new(footing, stores, plan);
        let mut steps = main.steps(None);
        let planned = steps.len();
        let fillers: Vec<_> = fillers.iter().map(|it| Reading::new(footing, stores, it)).collect();
        for step in fillers.iter().flat_map(|filler| filler.steps(Some(&main))) {
            if step.spares.is_some() && steps.iter().all(|known| known.chore != step.chore) {
                steps.push(step);
            }
        }
        let sale = |chore: &&Chore| {
            let good = chore.sold(footing.money)?;
            let ample = fillers.iter().map(|it| it.ample(good)).fold(main.ample(good), f64::max);
            let hoard = main.hoard(good);
            // The plan's own steps have the first claim on a stock that is only ample.
            let glut = (2.0 * ample - hoard).min(main.room(good)).max(hoard);
            let least = hoard + chore.needed(good) - 1.0;
            let glut = if ample > hoard { glut } else { least };
            footing.limit(good).is_none().then(|| Sale {
                good,
                glut,
                least,
                chore: (*chore).clone(),
            })
        };
        let earning = steps[..planned].iter().filter(|step| step.earns);
        let cushion = earning.map(|step| step.outlay(footing.money)).sum::<f64>() + footing.rent();
        for step in &mut steps {
            step.reserve = match step.earns {
                true if step.chore.after > 0.0 => footing.rent(),
                true => 0.0,
                false => cushion,
            };
        }
        let mut sales = Vec::from_iter(stores.sales.iter().filter_map(sale));
        let price = |sale: &Sale| footing.money.map_or(0.0, |money| sale.chore.added(money));
        sales.sort_by(|one, other| price(other).total_cmp(&price(one)));
        Self { steps, planned, sales, cushion }
    }
}

impl Purchase {
    pub(super) fn price_of(&self, missing: f64) -> f64 {
        (missing / self.amount).ceil() * self.price
    }
}

impl Step {
    /// The money that one firing takes, with all its purchases.
    fn outlay(&self, money: Option<usize>) -> f64 {
        let Some(money) = money else { return 0.0 };
        let bought = self.needs.iter().filter_map(|(_, least, purchase)| {
            purchase.as_ref().filter(|it| it.is_planned).map(|it| it.price_of(*least))
        });
        bought.sum::<f64>() + self.chore.needed(money)
    }
}

impl<'a> Reading<'a> {
    fn new(footing: &'a Footing, stores: &'a Stores, plan: &'a Plan) -> Self {
        let mut usages = BTreeMap::<usize, Usage>::new();
        let mut makers = BTreeMap::<_, Vec<_>>::new();
        for (chore, times) in plan {
            for (slot, made) in chore.outputs() {
                let usage = usages.entry(slot).or_default();
                usage.made += made * times;
                makers.entry(slot).or_default().push(chore);
                // With luck it gives more than its average, and needs room for that.
                let room =
                    Some(footing.caps[slot] - chore.allowed(slot)).filter(|it| it.is_finite());
                usage.lump = usage.lump.max(room.unwrap_or(made));
            }
            for (slot, used) in chore.inputs() {
                let usage = usages.entry(slot).or_default();
                usage.used += used * times;
                usage.users += 1;
                match chore.is_own() {
                    true => usage.batch = usage.batch.max(used).max(chore.needed(slot)),
                    false => usage.is_used_by_others = true,
                }
            }
        }
        let lead = plan.iter().map(|(chore, _)| chore.after).fold(0.0, f64::max);
        Self { footing, stores, plan, usages, makers, cover: lead + AMPLE * footing.beat() }
    }

    fn usage(&self, slot: usize) -> Usage {
        self.usages.get(&slot).copied().unwrap_or_default()
    }

    fn hoard(&self, slot: usize) -> f64 {
        amount(&self.stores.hoard, slot).unwrap_or(0.0)
    }

    /// The stock above which the cap is in the way of making more.
    fn room(&self, slot: usize) -> f64 {
        self.footing.caps[slot] - self.usage(slot).lump
    }

    fn ample(&self, slot: usize) -> f64 {
        let (Usage { used, batch, .. }, hoard) = (self.usage(slot), self.hoard(slot));
        // Of what goes into one rare firing, as planks do into a house, one batch is enough.
        let running = used * self.cover;
        let ample = (running + 2.0 * batch.min(running)).max(batch);
        (ample + hoard).min(self.room(slot)).max(hoard)
    }

    fn is_good(&self, slot: usize) -> bool {
        self.footing.money != Some(slot) && self.footing.limit(slot).is_none()
    }

    /// Whether a chore is a purchase that is made only when another step lacks its goods. One that tops up
    /// what the plan also makes keeps to its share, or it would be made before the making.
    fn is_pulled(&self, chore: &Chore) -> bool {
        let is_input = |(slot, _)| self.is_good(slot) && self.usage(slot).users > 0;
        let is_made =
            |slot| self.makers[&slot].iter().any(|it| !it.is_purchase(self.footing.money));
        let is_awaited =
            |(slot, _)| self.usage(slot).is_used_by_others || self.is_saved(slot) || is_made(slot);
        chore.is_purchase(self.footing.money)
            && chore.outputs().any(is_input)
            && !chore.outputs().any(|it| is_input(it) && is_awaited(it))
    }

    fn purchase(&self, chore: &Chore, slot: usize) -> Option<Purchase> {
        let money = self.footing.money.filter(|_| self.is_good(slot))?;
        let mut chores = self.plan.iter().map(|(chore, _)| chore);
        let planned = chores.find(|it| it.added(slot) > 0.0 && self.is_pulled(it));
        let feeds_itself = |_: &&Chore| {
            let sources = self.sources([slot], |slot| self.is_good(slot));
            chore.outputs().any(|it| sources.contains(&it.0))
        };
        let first = || self.stores.purchases.get(&slot).copied().filter(feeds_itself);
        planned.or_else(first).map(|chore| Purchase {
            chore: chore.clone(),
            amount: chore.added(slot),
            price: -chore.added(money),
            is_planned: planned.is_some(),
        })
    }

    /// Some slots, and those that the plan turns into them in any number of steps, by slots that pass a test.
    fn sources(
        &self,
        slots: impl IntoIterator<Item = usize>,
        passes: impl Fn(usize) -> bool,
    ) -> BTreeSet<usize> {
        let (mut waiting, mut sources) = (Vec::from_iter(slots), BTreeSet::new());
        while let Some(slot) = waiting.pop() {
            if sources.insert(slot) {
                let makers = self.makers.get(&slot).into_iter().flatten();
                waiting.extend(
                    makers.flat_map(|it| it.inputs()).map(|it| it.0).filter(|it| passes(*it)),
                );
            }
        }
        sources
    }

    /// `main` is the plan that this one fills in for, if it does.
    fn steps(&self, main: Option<&Self>) -> Vec<Step> {
        let earning = self.sources(self.footing.money, |_| true);
        let own = self.plan.iter().filter(|(chore, _)| chore.is_own() && !self.is_pulled(chore));
        let step = |(chore, times): &(Chore, f64)| {
            let is_place =
                |slot: &usize| self.footing.routes.contains_key(slot) && chore.added(*slot) == 0.0;
            let needs = chore.least.iter().filter(|(slot, _)| !is_place(slot));
            let needs = needs.map(|&(at, least)| (at, least, self.purchase(chore, at)));
            let follows = chore.inputs().filter(|(slot, _)| self.is_followed(*slot, main));
            let ample = |(slot, _)| {
                let ample = self.ample(slot).max(main.map_or(0.0, |main| main.ample(slot)));
                (self.is_good(slot) && ample > 0.0).then_some((slot, ample))
            };
            Step {
                chore: chore.clone(),
                gap: times.recip(),
                slack: self.cover + times.recip(),
                needs: needs.collect(),
                follows: follows.map(|(slot, used)| (slot, used.max(chore.needed(slot)))).collect(),
                spares: self.spares(chore, main),
                ample: chore.outputs().map(ample).collect::<Option<_>>().unwrap_or_default(),
                place: chore.least.iter().map(|(slot, _)| *slot).find(is_place),
                earns: chore.outputs().any(|(slot, _)| earning.contains(&slot)),
                reserve: 0.0,
            }
        };
        own.map(step).collect()
    }

    /// Whether the plan makes more of a good than it uses, because that is wanted.
    fn is_saved(&self, slot: usize) -> bool {
        let Usage { made, used, .. } = self.usage(slot);
        self.hoard(slot) > 0.0 && made > used * (1.0 + ROUNDING)
    }

    /// Whether one step takes all that there is of a good.
    fn is_followed(&self, slot: usize, main: Option<&Self>) -> bool {
        let is_claimed = |main: &Self| main.usage(slot).users > 0 || main.hoard(slot) > 0.0;
        self.is_good(slot)
            && self.usage(slot).users == 1
            && !self.is_saved(slot)
            && !main.is_some_and(is_claimed)
    }

    fn spares(&self, chore: &Chore, main: Option<&Self>) -> Option<Vec<Spare>> {
        let is_bought = |slot| {
            self.footing.money == Some(slot)
                || self.purchase(chore, slot).is_some_and(|it| it.is_planned)
        };
        let spare = |(slot, _)| {
            let Some(limit) = self.footing.limit(slot) else {
                let above = match main {
                    _ if self.is_followed(slot, main) => 0.0,
                    Some(main) => main.ample(slot),
                    None => self.ample(slot),
                };
                return Spare { slot, above, above_if_rich: above, renewal: 0.0 };
            };
            // A large batch has to be saved up for. So has what the plan may yet catch up with.
            let batch = main.unwrap_or(self).usage(slot).batch;
            let backlog = main.filter(|main| main.usage(slot).users > 0);
            let backlog = backlog.map_or(0.0, |main| main.cover * limit.supply + batch);
            let [above, above_if_rich] = [batch - 1.0, batch - 1.0 + backlog].map(|it| {
                if self.footing.is_time(slot) {
                    -1.0
                } else {
                    (it + self.hoard(slot)).min(limit.lasting)
                }
            });
            Spare { slot, above, above_if_rich, renewal: limit.renewal }
        };
        let spares: Vec<_> = chore.inputs().filter(|it| !is_bought(it.0)).map(spare).collect();
        let is_paced = chore.inputs().any(|(slot, _)| self.footing.limit(slot).is_some());
        // Goods alone let a step of the plan run ahead only where they pile up. Else it could go in circles.
        let piled = |spare: Spare| match main.is_none() && !is_paced && chore.ties.is_empty() {
            true => {
                let above = self.ample(spare.slot);
                Spare { above, above_if_rich: above, ..spare }
            }
            false => spare,
        };
        (!spares.is_empty() || !chore.ties.is_empty())
            .then(|| spares.into_iter().map(piled).collect())
    }
}
