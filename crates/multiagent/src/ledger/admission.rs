//! The audit that a model must pass before a ledger with owners runs it.

use multiagent_evidence::{Digits, document::Holding};
use multiagent_ledger::{Books, Epoch, FIRST_FORMAT};
use multiagent_model::Built;

use super::problem::LedgerProblem;
use crate::{Conclusion, Error, Limits, Model, SurveyOptions, Verdict, survey};

/// Audits a model as it is written, and from the balances that a move would leave it with.
///
/// A move that keeps the model of a ledger with owners is not audited, so that no loop stands in
/// the way of replacing a key or a secret.
pub(super) fn check(
    model: &Model,
    old: Option<&Epoch>,
    books: &Books,
    limits: &Limits,
) -> Result<(), Error> {
    let new = &books.epoch;
    let is_running = old
        .is_some_and(|old| !old.terms.owners.is_empty() && old.terms.version == new.terms.version);
    if new.terms.owners.is_empty() || new.format == FIRST_FORMAT || is_running {
        return Ok(());
    }
    require_no_loop(model, "", limits)?;
    if old.is_some() {
        require_no_loop(&opening_at(model, books)?, " from the ledger's balances", limits)?;
    }
    Ok(())
}

/// An all-clear that is only provisional will do: a ledger runs the model itself, and no game that
/// the model might misstate.
fn require_no_loop(model: &Model, start: &'static str, limits: &Limits) -> Result<(), Error> {
    let undecided = |why: String| Error::of(LedgerProblem::Undecided { start, why });
    let report = match survey(model, &SurveyOptions::new().limits(limits.clone())) {
        Err(error) if error.code() == "too-large" => Err(undecided(error.message().to_owned())),
        other => other,
    }?;
    if report.conclusion() == Conclusion::Finding {
        let first = report.loops().next().map(|found| {
            let rates: Vec<_> = found.rates().map(|rate| format!("`{rate}`")).collect();
            format!(", which gains {} by {}", found.target(), rates.join(", "))
        });
        Err(Error::of(LedgerProblem::Loop { start, first: first.unwrap_or_default() }))
    } else if let Some(stop) = report.stop() {
        Err(undecided(stop.to_string()))
    } else if report.verdict() == Verdict::Unknown {
        Err(undecided("it found neither a loop nor a proof".to_owned()))
    } else {
        Ok(())
    }
}

/// The same model, but that it opens with the balances of some books.
fn opening_at(model: &Model, books: &Books) -> Result<Model, Error> {
    let (ledgers, mut document) = (&books.epoch.model, books.epoch.model.document().clone());
    document.accounts.iter_mut().for_each(|account| account.holds.clear());
    for (slot, balance) in books.state.economy().snapshot().0 {
        if let Some(asset) = ledgers.asset_of(slot) {
            let holding = Holding { asset: asset.name.clone(), amount: Digits(balance) };
            document.accounts[ledgers.rules().slot(slot).account.index()].holds.push(holding);
        }
    }
    let built = multiagent_model::build(document).map_err(Error)?;
    Ok(Model::new(Built { currencies: model.built().currencies.clone(), ..built }))
}
