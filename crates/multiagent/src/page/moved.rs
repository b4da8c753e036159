//! What each firing of a plan really moves, where that follows the state or the clock.

use std::collections::{BTreeMap, HashMap};

use multiagent_kernel::{self as kernel, Economy, Integer, Quantity, SlotId};

use crate::{Amount, Exchange, Good, Model, Step};

/// A plan with more such firings than this is not followed.
const FIRINGS: u32 = 200_000;

/// Where a plan starts: what is added to the opening state, and the steps before it.
pub(super) type Start<'a> = (&'a [Good], &'a [Step]);

/// For each exchange that is not constant, what each of its firings adds to the slots and to the time.
#[derive(Default)]
pub(super) struct Moved(HashMap<Exchange, Vec<BTreeMap<SlotId, Integer>>>);

impl Moved {
    /// It knows nothing where the kernel refuses the steps.
    pub(super) fn of(model: &Model, (needs, before): Start, plan: &[Step]) -> Self {
        let follow = || {
            let (rules, plan) = (model.checked().rules(), Step::lower(plan, model, 0).ok()?);
            (!rules.is_constant_plan(&plan) && rules.stepwise(&plan) <= FIRINGS.into())
                .then_some(())?;
            let needs = needs.iter().map(|it| ((it.account(), it.asset()), it.amount().clone()));
            let mut economy = model.open_with(needs).ok()?.supposing().state;
            economy.run(&Step::lower(before, model, 0).ok()?).ok()?;
            let mut moved = Self::default();
            moved.follow(model, &mut economy, &plan).map(|()| moved)
        };
        follow().unwrap_or_default()
    }

    fn follow(
        &mut self,
        model: &Model,
        economy: &mut Economy,
        plan: &[kernel::Step],
    ) -> Option<()> {
        for step in plan {
            match step {
                _ if economy.rules().is_constant_plan(std::slice::from_ref(step)) => {
                    economy.run(std::slice::from_ref(step)).ok()?;
                }
                kernel::Step::Repeat { times, steps } => {
                    (0..usize::try_from(times).ok()?)
                        .try_for_each(|_| self.follow(model, economy, steps))?;
                }
                kernel::Step::Exchange(exchange) => {
                    let once = kernel::Exchange { units: Quantity::ONE, ..exchange.clone() };
                    let firings = self.0.entry(Exchange::of(model, &once)).or_default();
                    for _ in 0..usize::try_from(&exchange.units).ok()? {
                        firings.push(fire(economy, &once)?);
                    }
                }
            }
        }
        Some(())
    }

    /// What the firings of an exchange move together after so many earlier ones, and how long they take.
    pub(super) fn by(
        &self,
        model: &Model,
        exchange: &Exchange,
        earlier: &Amount,
    ) -> Option<(Vec<Good>, Amount)> {
        let [earlier, units] = [earlier, exchange.units()].map(|it| usize::try_from(&it.0).ok());
        let mut total = BTreeMap::<_, Integer>::new();
        for (slot, change) in
            self.0.get(&exchange.clone().times(1))?.get(earlier?..)?.get(..units?)?.iter().flatten()
        {
            *total.entry(*slot).or_default() += change;
        }
        let time = model.checked().rules().time().and_then(|clock| total.remove(&clock.time));
        let changes = total.into_iter().filter(|(_, change)| !change.is_zero());
        Some((
            changes.map(|(slot, change)| Good::new(model, slot, change)).collect(),
            Amount(time.unwrap_or_default()),
        ))
    }
}

/// Goods count for the firing that sends them, and not for the one during which they arrive.
fn fire(economy: &mut Economy, exchange: &kernel::Exchange) -> Option<BTreeMap<SlotId, Integer>> {
    let before = economy.fork();
    let (rules, receipt) = (before.rules(), economy.apply(exchange).ok()?);
    let named =
        rules.bind(exchange.rate, &exchange.accounts).ok()?.effects.into_iter().map(|it| it.slot);
    let slots = named.chain(receipt.changes.iter().map(|change| change.slot));
    let slots = slots
        .filter(|&slot| rules.is_declared(slot) || rules.time().is_some_and(|it| it.time == slot));
    let held = |economy: &Economy, slot| economy.worth(slot) + economy.coming(slot);
    Some(slots.map(|slot| (slot, held(economy, slot) - held(&before, slot))).collect())
}
