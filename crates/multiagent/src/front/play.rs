//! Playing by hand. The state is never kept: it is what the moves so far lead to.

use serde::{Deserialize, Serialize};

use super::Misuse;
use crate::{Amount, Error, Exchange, Model, Receipt, Refusal, page::refusal::refused};

/// The moves so far.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Moves {
    seed: u64,
    moves: Vec<Exchange>,
    /// The exchanges to ask about.
    offers: Vec<Exchange>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Played {
    /// For each move, its receipt and that of any outcome.
    #[cfg_attr(
        test,
        ts(type = "{ exchange: Exchange, changes: \
                   { account: string, asset: string, before: Amount, after: Amount }[] }[][]")
    )]
    receipts: Vec<Vec<Receipt>>,
    /// For each offer, why it would be refused.
    refusals: Vec<Option<String>>,
    turns_left: Option<Amount>,
    goal_reached: bool,
}

impl Moves {
    pub(super) fn play(&self, model: &Model) -> Result<Played, Error> {
        let mut economy = model.open_with_seed(self.seed.into());
        let receipts = self.moves.iter().map(|exchange| {
            let mut receipts = vec![economy.apply(exchange)?];
            while let Some(outcome) = economy.pending_outcome() {
                receipts.push(economy.apply(&outcome)?);
            }
            Ok(receipts)
        });
        let receipts: Result<_, Refusal> = receipts.collect();
        let refusals =
            self.offers.iter().map(|offer| Some(refused(model, economy.assess(offer).err()?)));
        Ok(Played {
            receipts: receipts.map_err(|refusal| Error::of(Misuse::Refused(refusal)))?,
            refusals: refusals.collect(),
            turns_left: economy.turns_left(),
            goal_reached: !model.goal().is_empty() && economy.matches(&model.goal())?,
        })
    }
}
