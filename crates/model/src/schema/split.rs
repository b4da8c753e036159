//! `up to` and `all`, as rates with constant amounts.
//!
//! The fixed amounts of a rate come first. A flexible one then takes from what is left above what
//! the rate keeps, and after that a flexible one gives into the room that is left under the cap.
//!
//! So each amount depends on one balance. Over one stretch of that balance nothing runs short and
//! everything fits: one variant covers it, and needs no guard, since the kernel refuses it anywhere
//! else. Every other balance gets a variant of its own, with an `==` guard.

use multiagent_evidence::{
    Digits,
    document::{Good, Guard, Rate},
};
use multiagent_kernel::{Comparison, Integer, Quantity};

use super::{Caps, name_instance};
use crate::{Problem, format_amount};

/// An amount that depends on a balance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flex {
    /// Consume this much, or as much as is held.
    TakeUpTo(Quantity),
    /// Consume whatever is held, which may be nothing.
    TakeAll,
    /// Produce this much, or as much as fits under the cap.
    GiveUpTo(Quantity),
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

/// Why a rate cannot be split. `good` is a position among its flexible goods.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum SplitError {
    #[error("`all {asset}` needs a limit on how much `{asset}` can be held")]
    AllOfUncapped { good: usize, asset: String },
    #[error("`up to` gives as much `{asset}` as fits, and `{asset}` has no max")]
    FillUncapped { good: usize, asset: String },
    #[error("`up to` gives as much `{asset}` as fits, and its max differs among those in `{role}`")]
    UnequalCaps { good: usize, role: String, asset: String },
}

impl SplitError {
    /// The position of the flexible good that is at fault.
    pub fn good(&self) -> usize {
        let (Self::AllOfUncapped { good, .. }
        | Self::FillUncapped { good, .. }
        | Self::UnequalCaps { good, .. }) = self;
        *good
    }
}

impl Problem for SplitError {
    fn code(&self) -> &'static str {
        "needs-max"
    }

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::AllOfUncapped { asset, .. } | Self::FillUncapped { asset, .. } => {
                format!("declare it with one, as in `asset {asset} max 100`")
            }
            Self::UnequalCaps { .. } => "write one rate for each max".to_owned(),
        })
    }
}

/// The variants of one rate, counted and not yet made. At most one applies in any state.
#[derive(Clone, Debug)]
pub struct Split {
    rate: Rate,
    /// Each with its decimals.
    goods: Vec<(Flexible, u32)>,
    slots: Vec<Cases>,
}

/// The balances of one slot at which the rate can fire, in runs that have equal amounts.
#[derive(Clone, Debug)]
struct Cases {
    /// The positions of the flexible goods in this slot.
    goods: Vec<usize>,
    /// What the fixed amounts need to be there, and what they add.
    needed: Integer,
    added: Integer,
    cap: Option<Integer>,
    lowest: Integer,
    /// Where every amount is at its limit. A stretch with no end is cut to its first balance.
    stretch: Option<(Integer, Integer)>,
    count: Quantity,
}

impl Split {
    /// Splits a rate that has the bare name of its schema, its `args` and its fixed amounts.
    /// Flexible goods of one slot and side are served in order. With none, there is one variant.
    pub fn new(mut rate: Rate, mut goods: Vec<Flexible>, caps: &Caps) -> Result<Self, SplitError> {
        for good in &mut goods {
            good.of.take_if(|of| *of == caps.player);
        }
        let mut slots = Vec::<Vec<usize>>::new();
        for (at, good) in goods.iter().enumerate() {
            let shares = |other: &Flexible| other.of == good.of && other.asset == good.asset;
            match slots.iter_mut().find(|slot| shares(&goods[slot[0]])) {
                Some(slot) => slot.push(at),
                None => slots.push(vec![at]),
            }
            let mut name = good.of.iter().fold(good.asset.clone(), |it, of| format!("{of}.{it}"));
            while rate.args.0.iter().any(|(taken, _)| *taken == name) {
                name.push('\'');
            }
            rate.args.0.push((name, String::new()));
        }
        let slots = slots.into_iter().map(|slot| Cases::new(&rate, &goods, slot, caps));
        let slots = slots.collect::<Result<_, _>>()?;
        let goods = goods.into_iter().map(|good| (caps.decimals(&good.asset), good));
        Ok(Self { rate, goods: goods.map(|(decimals, good)| (good, decimals)).collect(), slots })
    }

    /// How many variants there are. It is 0 if the rate can never fire.
    pub fn count(&self) -> Quantity {
        self.slots.iter().map(|slot| &slot.count).product()
    }

    /// The variants, with their full names. Each flexible amount is a further argument.
    pub fn rates(&self) -> impl Iterator<Item = Rate> {
        let count = usize::try_from(self.count()).unwrap_or(usize::MAX);
        (0..count).map(|mut index| {
            let mut rate = self.rate.clone();
            for slot in self.slots.iter().rev() {
                let cases = usize::try_from(&slot.count).unwrap_or(usize::MAX);
                self.fix(&mut rate, slot, index % cases);
                index /= cases;
            }
            name_instance(&mut rate);
            rate
        })
    }

    fn fix(&self, rate: &mut Rate, slot: &Cases, case: usize) {
        let mut balance = &slot.lowest + case;
        let in_stretch = slot.stretch.as_ref().is_some_and(|(first, _)| balance == *first);
        if let Some((first, last)) = slot.stretch.as_ref().filter(|it| balance > it.0) {
            balance += last - first;
        }
        let mut spare = &balance - &slot.needed;
        let mut room =
            slot.cap.as_ref().map(|cap| cap - &balance - &slot.added).unwrap_or_default();
        let first_arg = rate.args.0.len() - self.goods.len();
        let gives = |at: &&usize| matches!(self.goods[**at].0.flex, Flex::GiveUpTo(_));
        for &at in slot.goods.iter().filter(|at| !gives(at)).chain(slot.goods.iter().filter(gives))
        {
            let (Flexible { of, asset, flex }, decimals) = &self.goods[at];
            let (amount, side) = match flex {
                Flex::TakeAll => (spare.clone(), &mut rate.consume),
                Flex::TakeUpTo(most) => (spare.clone().min(most.clone().into()), &mut rate.consume),
                Flex::GiveUpTo(most) => (room.clone().min(most.clone().into()), &mut rate.produce),
            };
            if gives(&&at) {
                room -= &amount;
            } else {
                spare -= &amount;
                room += &amount;
            }
            rate.args.0[first_arg + at].1 = format_amount(&amount, *decimals);
            if !amount.is_zero() {
                side.push(Good { of: of.clone(), asset: asset.clone(), amount: digits(amount) });
            }
        }
        let Flexible { of, asset, .. } = &self.goods[slot.goods[0]].0;
        // Even where it says nothing, the guard names the asset, which must then be declared.
        let named = rate.consume.iter().chain(&rate.produce).any(|good| good.asset == *asset);
        let (op, value) = match in_stretch {
            true if named => return,
            true => (Comparison::AtLeast, Integer::ZERO),
            false => (Comparison::Exactly, balance),
        };
        rate.guards.push(Guard { of: of.clone(), asset: asset.clone(), op, value: digits(value) });
    }
}

fn digits(amount: Integer) -> Digits<Quantity> {
    Digits(amount.try_into().expect("no case lies below what is needed or above the cap"))
}

impl Cases {
    fn new(
        rate: &Rate,
        all: &[Flexible],
        goods: Vec<usize>,
        caps: &Caps,
    ) -> Result<Self, SplitError> {
        let Flexible { of, asset, .. } = &all[goods[0]];
        let owner = of.as_ref().unwrap_or(&caps.player);
        let here = |of: &Option<String>, name: &String| {
            name == asset && of.as_ref().unwrap_or(&caps.player) == owner
        };
        let sum = |side: &Vec<Good>| {
            let amounts = side.iter().filter(|good| here(&good.of, &good.asset));
            Integer::from(amounts.map(|good| &good.amount.0).sum::<Quantity>())
        };
        let [consumed, produced, kept] = [&rate.consume, &rate.produce, &rate.keep].map(sum);
        // The kernel refuses a firing unless each of its outcomes would fit.
        let tops = rate.draws().filter_map(|draw| draw.iter().map(|it| sum(&it.produce)).max());
        let top_prize: Integer = tops.sum();
        let (needed, added) = (&consumed + kept, produced + top_prize - consumed);

        let (mut take, mut give) = (Integer::ZERO, Integer::ZERO);
        let (mut takes_all, mut fills) = (None, None);
        for &at in &goods {
            match &all[at].flex {
                Flex::TakeUpTo(most) => take += most,
                Flex::TakeAll => takes_all = takes_all.or(Some(at)),
                Flex::GiveUpTo(most) => (give, fills) = (give + most, fills.or(Some(at))),
            }
        }
        let cap = caps.highest(&rate.roles, (owner, asset), fills)?.map(Integer::from);
        if let (Some(good), None) = (fills, &cap) {
            return Err(SplitError::FillUncapped { good, asset: asset.clone() });
        }

        let guards = rate.guards.iter().filter(|guard| here(&guard.of, &guard.asset));
        let bounds = |open| {
            let guards = guards.clone().filter(move |guard| guard.op != open);
            guards.map(|guard| Integer::from(guard.value.0.clone()))
        };
        let lowest = bounds(Comparison::AtMost).fold(needed.clone(), Integer::max);
        let mut highest = bounds(Comparison::AtLeast).chain(cap.clone()).min();
        // The stretch ends where the amounts at their limits would pass the cap.
        let mut stretch_end = highest.clone();
        if let (Some(cap), Some(most)) = (&cap, &mut highest) {
            if &needed + &added > *cap {
                *most = Integer::NEG_ONE;
            } else if takes_all.is_none() {
                *most = most.clone().min(cap - &added + &take);
            }
            stretch_end = Some(most.clone().min(cap - &added + &take - give));
        }
        let first = lowest.clone().max(&needed + take);
        let (highest, stretch) = match (highest, takes_all) {
            (None, Some(good)) => {
                return Err(SplitError::AllOfUncapped { good, asset: asset.clone() });
            }
            (Some(highest), Some(_)) => (highest, None),
            (highest, None) => {
                let last = stretch_end.unwrap_or_else(|| first.clone());
                (highest.unwrap_or_else(|| first.clone()), (first <= last).then_some((first, last)))
            }
        };
        let merged = stretch.as_ref().map(|(first, last)| last - first).unwrap_or_default();
        let count = (highest - &lowest + Integer::ONE - merged).try_into().unwrap_or_default();
        Ok(Self { goods, needed, added, cap, lowest, stretch, count })
    }
}
