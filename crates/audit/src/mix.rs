//! From the proportions of a paying mix to small whole numbers.
//!
//! Scaling the fractions until they are whole can take 10^22 firings. Rounding the suppliers up and
//! keeping the leftovers takes a handful, wherever the margin can bear the waste.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use multiagent_kernel::{Integer, MoveId, SlotId, Term};
use multiagent_solve::lp::{self, Ratio};

use crate::{
    play::Counts,
    program::Fractions,
    scope::{Scope, ceil_div},
};

/// A mix with no waste is easier to follow, and is preferred until it is this many times longer.
const EXACT_BONUS: u8 = 3;
/// A mix with more firings than this is worth so many more steps of rounding.
const HUGE: u32 = 100_000;
const PATIENCE: usize = 20_000;

/// Firing counts that pay and use nothing up.
pub(crate) fn whole(scope: &Scope, fractions: &Fractions) -> Counts {
    let exact: Counts = lp::whole(fractions).collect();

    let size = |counts: &Counts| counts.values().sum::<Integer>();
    let payer = payer(scope, &exact);
    let sales = std::iter::successors(Some(Integer::ONE), |n| Some(n + n / 4u8 + 1u8));
    let sales = sales.take(200).take_while(|sales| *sales < exact[&payer]);
    let attempt = |steps| move |sales: Integer| (sales, steps);
    let brief = sales.clone().map(attempt(100 + 50 * exact.len()));
    // Where a circle that barely gains feeds the others, each shortage is made good only slowly.
    let patient =
        sales.step_by(8).take(8).map(attempt(PATIENCE)).filter(|_| size(&exact) > HUGE.into());
    let rounded = brief
        .chain(patient)
        .find_map(|(sales, steps)| round(scope, &exact, (payer, &sales), steps));
    rounded.filter(|rounded| size(rounded) * EXACT_BONUS < size(&exact)).unwrap_or(exact)
}

/// The goods that a mix leaves over.
pub(crate) fn leftovers(scope: &Scope, fractions: &Fractions) -> BTreeSet<SlotId> {
    let changes = changes(scope, &lp::whole(fractions).collect()).into_iter();
    changes.filter(|(_, change)| *change > Integer::ZERO).map(|(slot, _)| slot).collect()
}

/// Adds to the whole counts of a mix the best sale for money of each good that it leaves over, among
/// some moves. What only rounding has left is sold only if it brings in a tenth of the gain.
pub(crate) fn sell_leftovers(
    scope: &Scope,
    (fractions, counts): (&Fractions, &mut Counts),
    may_fire: impl Fn(MoveId) -> bool,
) {
    let (by_products, crumbs) = (leftovers(scope, fractions), gain(scope, counts) / 10u8);
    if !scope.is_money(scope.target) {
        return;
    }
    for (slot, left) in changes(scope, counts).into_iter().filter(|it| it.1 > Integer::ZERO) {
        let asks_no_more = |term: &Term| {
            let taken = if term.slot == slot { -&term.delta } else { Integer::ZERO };
            term.most.is_none() && term.least == taken
        };
        let sales = scope.changers(slot, false).iter().copied().filter(|&id| {
            let mut terms =
                scope.net[id].terms.iter().filter(|it| Some(it.slot) != scope.net.clock);
            may_fire(id) && !scope.is_mean(id) && terms.all(asks_no_more)
        });
        let takings = sales.map(|id| {
            let times = &left / -scope.net[id].delta(slot);
            (scope.pay(id) * &times, counts.contains_key(&id), Reverse(scope.name(id)), id, times)
        });
        let least = if by_products.contains(&slot) { &Integer::ZERO } else { &crumbs };
        if let Some((.., id, times)) = takings.max().filter(|best| best.0 > *least) {
            *counts.entry(id).or_default() += times;
        }
    }
}

/// The move that brings in most.
pub(crate) fn payer(scope: &Scope, counts: &Counts) -> MoveId {
    let takings = counts.iter().map(|(&id, count)| (scope.pay(id) * count, scope.name(id), id));
    takings.max().expect("a mix that pays is not empty").2
}

pub(crate) fn gain(scope: &Scope, counts: &Counts) -> Integer {
    counts.iter().map(|(&id, count)| scope.pay(id) * count).sum()
}

/// The net change of everything but the target and the clock.
pub(crate) fn changes(scope: &Scope, counts: &Counts) -> BTreeMap<SlotId, Integer> {
    let mut changes = BTreeMap::<_, Integer>::new();
    for (&id, count) in counts {
        scope
            .goods(id)
            .for_each(|term| *changes.entry(term.slot).or_default() += &term.delta * count);
    }
    changes
}

/// The leftovers that would in the end stop a mix, at a cap or a guard.
pub(crate) fn obstructive(scope: &Scope, counts: &Counts) -> Vec<SlotId> {
    let changes = changes(scope, counts);
    let limited = counts.keys().flat_map(|&id| &scope.net[id].terms).filter(|it| it.most.is_some());
    let grows = |slot: &SlotId| changes.get(slot).is_some_and(|change| *change > Integer::ZERO);
    let mut slots: Vec<_> = limited.map(|term| term.slot).filter(grows).collect();
    slots.sort_unstable();
    slots.dedup();
    slots
}

/// The mix scaled down to so many firings of its payer, with each shortage then made good by its
/// main supplier, if that still pays.
fn round(
    scope: &Scope,
    exact: &Counts,
    (payer, sales): (MoveId, &Integer),
    steps: usize,
) -> Option<Counts> {
    let scale = Ratio::from(sales.clone()) / &exact[&payer];
    let mut counts: Counts = exact.iter().map(|(&id, n)| (id, (&scale * n).floor())).collect();
    let mut suppliers = BTreeMap::new();
    for (&id, count) in exact {
        for term in scope.goods(id) {
            let supplier = Some((&term.delta * count, id, &term.delta));
            let main = suppliers.entry(term.slot).or_insert(None);
            *main = main.take().max(supplier);
        }
    }
    let mut changes = changes(scope, &counts);
    let mut suspects: Vec<_> = changes.keys().copied().collect();
    for _ in 0..steps {
        let Some(slot) = suspects.pop() else {
            counts.retain(|_, count| !count.is_zero());
            let pays = gain(scope, &counts) > Integer::ZERO;
            return (pays && obstructive(scope, &counts).is_empty()).then_some(counts);
        };
        if changes[&slot] < Integer::ZERO {
            let (_, id, each) = suppliers[&slot].as_ref()?;
            let more = ceil_div(&-&changes[&slot], each);
            for term in scope.goods(*id) {
                *changes.entry(term.slot).or_default() += &term.delta * &more;
                suspects.push(term.slot);
            }
            *counts.entry(*id).or_default() += more;
        }
    }
    None
}
