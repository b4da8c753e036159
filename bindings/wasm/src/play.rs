//! Playing by hand. The state is never kept: it is what the moves so far lead to.

use multiagent::{Amount, Exchange, Model, Receipt, Refusal};
use serde::{Deserialize, Serialize};

use crate::Failure;

#[derive(Deserialize)]
pub(crate) struct Request {
    seed: u64,
    moves: Vec<Exchange>,
    /// The exchanges to ask about.
    offers: Vec<Exchange>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Table {
    /// For each move, its receipt and that of any outcome.
    receipts: Vec<Vec<Receipt>>,
    /// For each offer, why it would be refused.
    refusals: Vec<Option<Refusal>>,
    turns_left: Option<Amount>,
    goal_reached: bool,
}

pub(crate) fn play(model: &Model, request: &Request) -> Result<Table, Failure> {
    let mut economy = model.open_with_seed(request.seed.into());
    let receipts = request.moves.iter().map(|exchange| {
        let mut receipts = vec![economy.apply(exchange)?];
        receipts
            .extend(economy.pending_outcome().map(|outcome| economy.apply(&outcome)).transpose()?);
        Ok(receipts)
    });
    let receipts = receipts.collect::<Result<_, Refusal>>().map_err(Failure::usage)?;
    Ok(Table {
        receipts,
        refusals: request.offers.iter().map(|offer| economy.assess(offer).err()).collect(),
        turns_left: economy.turns_left(),
        goal_reached: !model.goal().is_empty() && economy.matches(&model.goal())?,
    })
}
