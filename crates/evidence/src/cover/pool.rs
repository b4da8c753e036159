//! Pools: two reserves whose product no firing lowers.
//!
//! If `x * y` is never below `x0 * y0`, then `x / x0 + y / y0` is never below 2. So whatever leaves one
//! reserve has been paid for in the other, at no less than the opening price.

use multiagent_kernel::{Operator, Ratio, Rules, SlotId};

use super::market::Directions;
use crate::{
    polynomial::Depth,
    sketch::{Sketch, balance},
};

/// The directions of the reserves, if it can be shown that none of the rates that change them lowers
/// their product. With each rounding anywhere within its error, that is a polynomial with no negative term.
pub(super) fn directions(
    rules: &Rules,
    members: &[&Sketch],
    reserves: [SlotId; 2],
) -> Option<Directions> {
    let [x, y] = reserves.map(|slot| Ratio::from(rules.slot(slot).opening.clone()));
    let keeps_product = |sketch: &&Sketch| {
        let after = reserves.map(|slot| Operator::Add.of([balance(slot), sketch.change(slot)]));
        let rise = Operator::Subtract
            .of([after, reserves.map(balance)].map(|it| Operator::Multiply.of(it)));
        sketch.expansion(&sketch.region, Depth::Quotients).is_at_least_zero(&rise)
    };
    let is_pool = !x.is_zero() && !y.is_zero() && members.iter().all(keeps_product);
    is_pool.then(|| {
        let price = x / y;
        vec![[price.clone(), Ratio::NEG_ONE], [-price, Ratio::ONE], [Ratio::ONE, Ratio::ZERO]]
    })
}
