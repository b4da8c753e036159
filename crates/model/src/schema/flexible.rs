//! `up to` and `all`, as formulas.
//!
//! The other amounts of a rate come first. A flexible one then takes from what is left above what
//! the rate keeps, and after that a flexible one gives into the room that is left under the cap.

use std::collections::BTreeMap;

use multiagent_evidence::document::{Formula, Good, Part, Place, Rate, Variable, Varying};
use multiagent_kernel::Operator;

use crate::algebra::apply;

/// An amount that depends on a balance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flex {
    /// Consume this much, or as much as is held.
    TakeUpTo(Formula),
    /// Consume whatever is held, which may be nothing.
    TakeAll,
    /// Produce this much, or as much as fits under the cap.
    GiveUpTo(Formula),
}

/// A flexible amount of an asset, and whose it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flexible {
    /// An account, or a role of the rate. The player's where it is absent.
    pub of: Option<String>,
    /// Of what.
    pub asset: String,
    /// How much.
    pub flex: Flex,
}

/// What the flexible goods of one slot ask for.
#[derive(Default)]
struct Wanted {
    takes_all: bool,
    takes: Vec<Formula>,
    gives: Vec<Formula>,
}

/// Adds flexible goods to a rate that has all its others.
pub fn flex(rate: &mut Rate, goods: Vec<Flexible>, player: &str) {
    let mut slots = BTreeMap::<_, Wanted>::new();
    for Flexible { of, asset, flex } in goods {
        let wanted = slots.entry(Place { of: of.filter(|of| of != player), asset }).or_default();
        match flex {
            Flex::TakeAll => wanted.takes_all = true,
            Flex::TakeUpTo(most) => wanted.takes.push(most),
            Flex::GiveUpTo(most) => wanted.gives.push(most),
        }
    }
    for (place, Wanted { takes_all, takes, gives }) in slots {
        let slot = Slot { place: &place, player };
        if takes_all || !takes.is_empty() {
            let consumed = slot.sum(&rate.consume, &rate.formulas, Part::Consume);
            let needed = add([consumed, slot.sum(&rate.keep, &rate.formulas, Part::Keep)]);
            let spare = left(Formula::Variable(Variable::Balance(place.clone())), needed);
            let formula = if takes_all { spare } else { apply(Operator::Min, [add(takes), spare]) };
            rate.formulas.push(Varying { part: Part::Consume(place.clone()), formula });
        }
        if !gives.is_empty() {
            // The kernel refuses a firing unless each of its outcomes would fit.
            let tops = rate.draws().map(|draw| {
                apply(
                    Operator::Max,
                    draw.iter().map(|it| slot.sum(&it.produce, &it.formulas, Part::Produce)),
                )
            });
            let given = add(tops.chain([slot.sum(&rate.produce, &rate.formulas, Part::Produce)]));
            let freed = slot.sum(&rate.consume, &rate.formulas, Part::Consume);
            let room = left(add([Formula::Variable(Variable::Room(place.clone())), freed]), given);
            let formula = apply(Operator::Min, [add(gives), room]);
            rate.formulas.push(Varying { part: Part::Produce(place), formula });
        }
    }
}

struct Slot<'a> {
    place: &'a Place,
    player: &'a str,
}

impl Slot<'_> {
    /// How much of it some goods come to, with the formulas of the same side.
    fn sum(&self, goods: &[Good], formulas: &[Varying], side: fn(Place) -> Part) -> Formula {
        let is_it = |of: &Option<String>, asset: &String| {
            *asset == self.place.asset
                && of.as_deref().filter(|of| *of != self.player) == self.place.of.as_deref()
        };
        let constant = goods.iter().filter(|good| is_it(&good.of, &good.asset));
        let varying = formulas.iter().filter(|Varying { part, .. }| {
            part.place().is_some_and(|it| is_it(&it.of, &it.asset) && *part == side(it.clone()))
        });
        let constant = constant.map(|good| Formula::number(good.amount.0.clone()));
        add(constant.chain(varying.map(|it| it.formula.clone())))
    }
}

fn add(terms: impl IntoIterator<Item = Formula>) -> Formula {
    apply(Operator::Add, terms)
}

/// It stops at 0, so that a rate which cannot fire is refused for what it lacks.
fn left(whole: Formula, used: Formula) -> Formula {
    if used == Formula::number(0) {
        return whole;
    }
    apply(Operator::Max, [Formula::number(0), apply(Operator::Subtract, [whole, used])])
}
