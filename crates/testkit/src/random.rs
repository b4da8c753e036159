//! Seeded random models.

mod formula;
mod shop;
mod small;
mod varying;
mod wild;

use fastrand::Rng;
use multiagent_evidence::{
    Digits, Document,
    document::{Account, Asset, Good, Guard, Holding, Rate, Timing, Weight},
};
use multiagent_kernel::{Comparison, Quantity};

pub use formula::random_formula;

const GOLD: &str = "gold";
const PLAYER: &str = "player";
const SHOP: &str = "shop";

/// A family of random models. In each, the currency is `gold` and the first account is `player`.
#[derive(Clone, Copy, Debug)]
pub struct Shape(fn(&mut Rng) -> Document);

impl Shape {
    /// 2 to 5 assets and 2 to 7 rates with small amounts, some caps, keeps and guards, and now and
    /// then a cap on turns or a second account.
    pub fn small() -> Self {
        Self(small::document)
    }

    /// Buying, crafting and selling near break-even, with by-products, tools, stock and one-off
    /// rewards.
    pub fn shop() -> Self {
        Self(shop::document)
    }

    /// Several accounts, bound roles, invariants, intended rates, huge amounts, guards on the
    /// currency, and goods that are zero or stated twice.
    pub fn wild() -> Self {
        Self(wild::document)
    }

    /// Formulas in every part of a rate, chosen numbers, `set` and draws, with small amounts and no
    /// care for making sense. Some formulas have no value in some states.
    pub fn varying() -> Self {
        Self(varying::document)
    }

    /// The same with time: rates that take it or give late, rates of the clock's, and now and then
    /// several workers or an end. Durations are a few milliseconds, so that things fall due together.
    pub fn timed() -> Self {
        Self(varying::timed)
    }
}

/// The valid model that a seed stands for.
pub fn random_document(seed: u64, shape: &Shape) -> Document {
    shape.0(&mut Rng::with_seed(seed))
}

fn chance(rng: &mut Rng, percent: u64) -> bool {
    rng.u64(0..100) < percent
}

/// Drawn as a `u64`, so that a seed means the same on every platform.
fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.u64(0..items.len() as u64) as usize]
}

fn comparison(rng: &mut Rng) -> Comparison {
    use Comparison::{AtLeast, AtMost, Exactly};
    pick(rng, &[AtLeast, AtLeast, AtMost, AtMost, Exactly])
}

/// A model with only the currency and the player.
fn with_gold(gold: impl Into<Quantity>) -> Document {
    let mut document = Document::new(PLAYER);
    document.currency = Some(GOLD.to_owned());
    declare(&mut document, GOLD, None);
    give(&mut document, PLAYER, GOLD, gold);
    document
}

fn declare(document: &mut Document, name: &str, max: Option<u64>) {
    let max = max.map(|max| Digits(max.into()));
    document.assets.push(Asset { name: name.to_owned(), decimals: 0, max });
}

fn account<'a>(document: &'a mut Document, name: &str) -> &'a mut Account {
    let accounts = &mut document.accounts;
    let at = accounts.iter().position(|it| it.name == name).unwrap_or_else(|| {
        accounts.push(Account { name: name.to_owned(), ..Account::default() });
        accounts.len() - 1
    });
    &mut accounts[at]
}

fn give(document: &mut Document, to: &str, asset: &str, amount: impl Into<Quantity>) {
    let holding = Holding { asset: asset.to_owned(), amount: Digits(amount.into()) };
    account(document, to).holds.extend(Some(holding).filter(|it| !it.amount.0.is_zero()));
}

fn good(asset: &str, amount: impl Into<Quantity>) -> Good {
    Good { of: None, asset: asset.to_owned(), amount: Digits(amount.into()) }
}

fn good_of(owner: &str, asset: &str, amount: impl Into<Quantity>) -> Good {
    Good { of: Some(owner.to_owned()), ..good(asset, amount) }
}

fn guard(asset: &str, op: Comparison, value: impl Into<Quantity>) -> Guard {
    Guard { of: None, asset: asset.to_owned(), op, value: Digits(value.into()) }
}

fn rate(name: impl Into<String>, consume: Vec<Good>, produce: Vec<Good>) -> Rate {
    Rate { name: name.into(), consume, produce, ..Rate::default() }
}

fn weight(asset: &str, weight: i8) -> Weight {
    Weight { of: None, asset: asset.to_owned(), weight: Digits(weight.into()) }
}

/// The rate that every model with time has.
fn waiting() -> Rate {
    Rate { timing: Some(Box::new(Timing::Wait)), ..rate("wait", Vec::new(), Vec::new()) }
}
