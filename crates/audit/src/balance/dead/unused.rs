//! The recipes that are never worth making, whatever time and energy are worth.

use multiagent_kernel::{Part, RateId, SlotId};
use rustc_hash::FxHashMap;

use super::{
    Useless,
    firings::{Firing, Game},
    worths::Worths,
};

/// Two floats are taken to be equal where they differ by less than this share.
const TOLERANCE: f64 = 1e-9;
/// The most other ways to its goods that a recipe is held against.
const RIVALS: usize = 64;

/// A recipe that no best plan has.
#[derive(Clone, Debug)]
pub struct Unused {
    /// The recipe.
    pub rate: RateId,
    /// Why.
    pub waste: Waste,
}

/// Why a recipe is never worth making.
#[derive(Clone, Debug, PartialEq)]
pub enum Waste {
    /// It makes only these goods, which are useless.
    MakesUseless(Vec<SlotId>),
    /// One firing loses, in minor units of the target.
    Loses {
        /// The least that its inputs sell for, or cost.
        inputs: f64,
        /// The most that its outputs fetch, or can be bought for.
        outputs: f64,
    },
    /// It makes only these goods, and no use of them fetches anything.
    LeadsNowhere(Vec<SlotId>),
    /// This rate gives as much for less.
    Outdone(RateId),
}

/// In the order of the rates. A rate with roles is among them only if each of its bindings is.
pub(super) fn find(
    game: &Game,
    can_fire: &[bool],
    useless: &[Useless],
    is_sink: &[bool],
) -> Vec<Unused> {
    let worths = Worths::new(game, can_fire, is_sink);
    let is_useless = |slot: &SlotId| useless.binary_search_by_key(slot, |it| it.slot).is_ok();
    let mut ways = FxHashMap::<_, Vec<_>>::default();
    for (firing, _) in game.firings.iter().zip(can_fire).filter(|it| *it.1 && is_rival(game, it.0))
    {
        ways.entry(products(firing)).or_default().push(firing);
    }

    let waste = |firing: &Firing| {
        let (made, inputs) = (products(firing), worths.cost(&firing.takes).total());
        // To be rid of a burden is a use in itself.
        if !is_recipe(game, firing) || inputs < 0.0 {
            return None;
        } else if made.iter().all(is_useless) && !sets_anything(game, firing) {
            return Some(Waste::MakesUseless(made));
        } else if firing.varies {
            return None;
        }
        let outputs = worths.proceeds(&firing.gives).total();
        if outputs == 0.0 {
            Some(Waste::LeadsNowhere(made))
        } else if is_less(outputs, inputs) {
            Some(Waste::Loses { inputs, outputs })
        } else {
            let mut rivals =
                ways.get(&made).filter(|_| is_rival(game, firing))?.iter().take(RIVALS);
            rivals.find(|rival| outdoes(rival, firing)).map(|rival| Waste::Outdone(rival.rate))
        }
    };
    let rates = game.firings.chunk_by(|one, next| one.rate == next.rate);
    let unused = rates.filter_map(|bindings| {
        let wastes: Vec<_> = bindings.iter().map(&waste).collect::<Option<_>>()?;
        Some(Unused { rate: bindings[0].rate, waste: wastes.into_iter().next()? })
    });
    unused.collect()
}

fn products(firing: &Firing) -> Vec<SlotId> {
    firing.gives.iter().map(|lot| lot.0).collect()
}

/// Whether the player chooses to turn goods into goods by it.
fn is_recipe(game: &Game, firing: &Firing) -> bool {
    let has_wares = |lots| game.wares(lots).next().is_some();
    !firing.is_forced
        && !game.fills_a_set(firing)
        && has_wares(&firing.takes)
        && has_wares(&firing.gives)
}

fn sets_anything(game: &Game, firing: &Firing) -> bool {
    let law = &game.model.rules().rates()[firing.rate.index()];
    law.formulas.iter().any(|(part, _)| matches!(part, Part::Set(_)))
}

/// Whether a firing can be held against others amount by amount, with more always the better.
fn is_rival(game: &Game, firing: &Firing) -> bool {
    let mut lots = firing.takes.iter().chain(&firing.gives);
    !firing.varies
        && !firing.is_forced
        && !firing.takes.is_empty()
        && lots.all(|lot| !game.good(lot.0).is_burden && lot.1 > 0.0)
}

/// Whether some firings of a rival give all that a recipe gives, for no more of anything and less of something.
fn outdoes(rival: &Firing, recipe: &Firing) -> bool {
    let given = recipe.gives.iter().zip(&rival.gives);
    let times = given.map(|(own, other)| own.1 / other.1).fold(0.0, f64::max);
    let taken = |firing: &Firing, slot| {
        firing.takes.iter().find(|lot| lot.0 == slot).map_or(0.0, |lot| lot.1)
    };
    let slots = recipe.takes.iter().chain(&rival.takes).map(|lot| lot.0);
    let durations = rival.durations.into_iter().zip(recipe.durations);
    let mut spent = slots.map(|slot| (taken(rival, slot), taken(recipe, slot))).chain(durations);
    let need = |firing: &'_ Firing, slot| {
        firing.needs.iter().find(|it| it.0 == slot).map(|it| it.1.clone())
    };
    let asks_no_more =
        |&slot: &SlotId| recipe.reads.contains(&slot) && need(rival, slot) <= need(recipe, slot);
    spent.clone().all(|(other, own)| !is_less(own, other * times))
        && spent.any(|(other, own)| is_less(other * times, own))
        && rival.reads.iter().all(asks_no_more)
}

fn is_less(one: f64, other: f64) -> bool {
    one < other - TOLERANCE * other.abs()
}
