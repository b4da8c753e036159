//! One model that several files add to.

use std::sync::Arc;

use multiagent_evidence::{
    Digits, Document,
    document::{Account, Asset, Holding, Rate},
};
use multiagent_kernel::{Quantity, limits};
use multiagent_model::{AmountError, Draft, Error, Place, Problem, Sources, Span, parse_amount};
use rustc_hash::FxHashMap;

/// The account that a model gets if it declares none.
pub(crate) const PLAYER: &str = "player";
/// The currency of a model that declares none, and whose prices name none.
pub(crate) const MONEY: &str = "money";

/// An opening amount that pays a price of so many digits a million times, and is a billion at least.
pub(crate) fn ample(digits: usize) -> String {
    let zeros = (digits + 6).clamp(9, limits::DIGITS - limits::DECIMALS as usize - 1);
    format!("1{}", "0".repeat(zeros))
}

/// A draft, with its assets by name: an amount in major units needs its asset's decimal places.
pub(crate) struct Assembly {
    pub(crate) draft: Draft,
    assets: FxHashMap<String, usize>,
    /// Only those that are not 0. There are few, so the look-up for each amount stays in the cache.
    decimals: FxHashMap<String, u32>,
}

impl Assembly {
    pub(crate) fn new(sources: Arc<Sources>) -> Self {
        let draft = Draft::new(Document::new(PLAYER), sources);
        Self { draft, assets: FxHashMap::default(), decimals: FxHashMap::default() }
    }

    pub(crate) fn asset(&self, name: &str) -> Option<&Asset> {
        self.assets.get(name).map(|&at| &self.draft.document.assets[at])
    }

    /// An asset that is unknown has none.
    pub(crate) fn decimals(&self, asset: &str) -> u32 {
        self.decimals.get(asset).copied().unwrap_or(0)
    }

    pub(crate) fn add_asset(&mut self, asset: Asset, span: Span) {
        let at = self.draft.document.assets.len();
        self.assets.entry(asset.name.clone()).or_insert(at);
        if asset.decimals > 0 {
            self.decimals.insert(asset.name.clone(), asset.decimals);
        }
        self.draft.document.assets.push(asset);
        self.draft.declare(Place::Asset(at), span);
    }

    /// Gives a declared asset at least these decimal places, before any amount of it is read.
    pub(crate) fn widen(&mut self, name: &str, decimals: u32) {
        let asset = &mut self.draft.document.assets[self.assets[name]];
        asset.decimals = asset.decimals.max(decimals);
        self.decimals.insert(name.to_owned(), asset.decimals);
    }

    /// The first account is the player, until [another is](Self::provide_player).
    pub(crate) fn add_account(&mut self, account: Account, span: Span) {
        let at = self.draft.document.accounts.len();
        if at == 0 {
            self.draft.document.player.clone_from(&account.name);
        }
        self.draft.document.accounts.push(account);
        self.draft.declare(Place::Account(at), span);
    }

    /// Settles who the player is, once the accounts are declared: the one called so, if any is.
    /// A model that has declared none gets an empty one.
    pub(crate) fn provide_player(&mut self) {
        let Document { accounts, player, .. } = &mut self.draft.document;
        if accounts.is_empty() {
            accounts.push(Account { name: PLAYER.into(), ..Account::default() });
        } else if accounts.iter().any(|account| account.name == PLAYER) {
            PLAYER.clone_into(player);
        }
    }

    /// The position of the player's account.
    pub(crate) fn player(&self) -> usize {
        let Document { accounts, player, .. } = &self.draft.document;
        accounts.iter().position(|account| account.name == *player).unwrap_or_default()
    }

    /// Adds to an account that is already declared. An error in them will point at it.
    pub(crate) fn add_holdings(&mut self, account: usize, holdings: Vec<Holding>) {
        self.draft.document.accounts[account].holds.extend(holdings);
        self.draft.discard_marks();
    }

    pub(crate) fn add_rate(&mut self, rate: Rate, span: Span) {
        self.draft.declare(Place::Rate(self.draft.document.rates.len()), span);
        self.draft.document.rates.push(rate);
    }

    /// The minor units in an amount of an asset.
    ///
    /// If the asset is unknown any number will do, since the fault to report is its name.
    pub(crate) fn amount(
        &self,
        text: &str,
        asset: &str,
        span: Span,
    ) -> Result<Digits<Quantity>, Error> {
        let amount = match parse_amount(text, self.decimals(asset)) {
            Err(AmountError::TooManyDecimals { .. }) if self.asset(asset).is_none() => {
                Ok(Quantity::ONE)
            }
            Err(cause @ AmountError::TooManyDecimals { .. }) => {
                return Err(self.draft.error(TooFine { cause, asset }, span));
            }
            amount => amount,
        };
        amount.map(Digits).map_err(|problem| self.draft.error(problem, span))
    }
}

/// An amount with more decimal places than its asset has.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
struct TooFine<'a> {
    cause: AmountError,
    asset: &'a str,
}

impl Problem for TooFine<'_> {
    fn code(&self) -> &'static str {
        self.cause.code()
    }

    fn help(&self) -> Option<String> {
        Some(format!(
            "nothing is rounded; `decimals N` in the declaration of `{}` gives it more",
            self.asset
        ))
    }
}
