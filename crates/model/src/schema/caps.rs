//! What a flexible amount needs to know of the assets and accounts.

use multiagent_evidence::{Document, document::Role};
use multiagent_kernel::Quantity;
use rustc_hash::FxHashMap;

use super::SplitError;

/// The cap of every slot that has one, by name.
#[derive(Clone, Debug)]
pub struct Caps {
    pub(super) player: String,
    /// Only the assets that have a cap somewhere, or decimals.
    assets: FxHashMap<String, Capped>,
}

#[derive(Clone, Debug, Default)]
struct Capped {
    decimals: u32,
    everywhere: Option<Quantity>,
    by_account: FxHashMap<String, Quantity>,
}

impl Caps {
    /// The caps of a document whose assets and accounts are all in. Its rates are not read.
    pub fn new(document: &Document) -> Self {
        let mut assets = FxHashMap::<_, Capped>::default();
        for asset in document.assets.iter().filter(|it| it.max.is_some() || it.decimals > 0) {
            let capped = assets.entry(asset.name.clone()).or_default();
            capped.decimals = asset.decimals;
            capped.everywhere = asset.max.clone().map(|max| max.0);
        }
        for account in &document.accounts {
            for cap in &account.caps {
                let caps = &mut assets.entry(cap.asset.clone()).or_default().by_account;
                let least = caps.entry(account.name.clone()).or_insert(cap.amount.0.clone());
                *least = least.clone().min(cap.amount.0.clone());
            }
        }
        Self { player: document.player.clone(), assets }
    }

    pub(super) fn decimals(&self, asset: &str) -> u32 {
        self.assets.get(asset).map_or(0, |capped| capped.decimals)
    }

    fn of(&self, account: &str, asset: &str) -> Option<&Quantity> {
        let capped = self.assets.get(asset)?;
        capped.everywhere.iter().chain(capped.by_account.get(account)).min()
    }

    /// The highest cap among the accounts that may be meant. To `fill` up to it, all must agree.
    pub(super) fn highest(
        &self,
        roles: &[Role],
        (of, asset): (&str, &str),
        fill: Option<usize>,
    ) -> Result<Option<Quantity>, SplitError> {
        let Some(role) = roles.iter().find(|role| role.name == of) else {
            return Ok(self.of(of, asset).cloned());
        };
        let caps: Option<Vec<_>> = role.accounts.iter().map(|it| self.of(it, asset)).collect();
        let Some(caps) = caps else { return Ok(None) };
        match fill {
            Some(good) if caps.iter().min() != caps.iter().max() => {
                Err(SplitError::UnequalCaps { good, role: of.to_owned(), asset: asset.to_owned() })
            }
            _ => Ok(caps.into_iter().max().cloned()),
        }
    }
}
