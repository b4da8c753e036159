//! The audit that a model must pass before a ledger with owners runs it.

use std::collections::HashSet;

use multiagent_evidence::{Digits, Document, document::Holding};
use multiagent_kernel::SlotId;
use multiagent_ledger::{Books, Epoch, FIRST_FORMAT};
use multiagent_model::Built;

use super::problem::LedgerProblem;
use crate::{
    AuditReport, Conclusion, Error, Limits, Loop, Model, Status, Stop, SurveyOptions, TargetReport,
    Verdict, survey,
};

/// Audits a model as it is written, and from the balances that a move would leave it with, both
/// before and after the goods that are on their way have arrived.
///
/// A move that keeps the model of a ledger with owners is not audited, so that no loop stands in
/// the way of an upgrade, or of replacing a key or a secret.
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
    Admission { start: "", limits }.require_no_loop(model)?;
    if old.is_some() {
        let (now, later) = (opening_at(books, false), opening_at(books, true));
        for document in (later != now).then_some(later).into_iter().chain([now]) {
            let moved = rebuilt(document, model.currencies())?;
            Admission { start: " from the ledger's balances", limits }.require_no_loop(&moved)?;
        }
    }
    Ok(())
}

struct Admission<'a> {
    /// Where play starts, in the words of an error.
    start: &'static str,
    limits: &'a Limits,
}

impl Admission<'_> {
    fn require_no_loop(&self, model: &Model) -> Result<(), Error> {
        let report = self.survey(model)?;
        if let Some(broken) = report.allow().iter().find(|it| it.is_kept() == Some(false)) {
            let target = broken.target().to_owned();
            return Err(Error::of(LedgerProblem::Excess { start: self.start, target }));
        } else if report.conclusion() == Conclusion::Finding {
            return Err(self.found(report.loops().first()));
        }
        // Open assumptions do not count: a ledger runs the model itself, and no game that the
        // model might misstate.
        let is_open = report.conclusion() != Conclusion::Clear
            && report.status() == Status::Definitive
            || report.allow().iter().any(|it| it.is_kept().is_none());
        if is_open || report.stop().is_some() || report.verdict() == Verdict::Unknown {
            return Err(self.undecided(report.stop()));
        }
        self.require_none_for_others(model)
    }

    /// An audit is about the player's money, but in a ledger any account may send orders. With no
    /// currency named, a survey is about all that can grow from nothing, in every account.
    fn require_none_for_others(&self, model: &Model) -> Result<(), Error> {
        let purses = purses_of_others(model);
        if purses.is_empty() {
            return Ok(());
        }
        let document =
            Document { currency: None, target: Vec::new(), ..model.checked().document().clone() };
        let report = self.survey(&rebuilt(document, [])?)?;
        let audits = || report.targets().iter().filter(|audit| purses.contains(audit.target()));
        let is_open = |audit: &TargetReport| audit.verdict() == Verdict::Unknown;
        if let Some(audit) = audits().find(|audit| audit.conclusion == Conclusion::Finding) {
            Err(self.found(report.loops().iter().find(|found| found.target() == audit.target())))
        } else if audits().any(is_open) || report.unsettled().iter().any(|it| purses.contains(it)) {
            Err(self.undecided(report.stop()))
        } else {
            Ok(())
        }
    }

    fn survey(&self, model: &Model) -> Result<AuditReport, Error> {
        let options = SurveyOptions::new().limits(self.limits.clone());
        survey(&model.clone().reviewed(), &options).map_err(|error| match error.code() {
            "too-large" => self.undecided_since(error.message().to_owned()),
            _ => error,
        })
    }

    fn found(&self, first: Option<&Loop>) -> Error {
        let first = first.map(|found| {
            let rates: Vec<_> = found.rates().map(|rate| format!("`{rate}`")).collect();
            format!(", which gains {} by {}", found.target(), rates.join(", "))
        });
        Error::of(LedgerProblem::Loop { start: self.start, first: first.unwrap_or_default() })
    }

    fn undecided(&self, stop: Option<Stop>) -> Error {
        let why = stop.map(|stop| stop.to_string());
        self.undecided_since(why.unwrap_or_else(|| "it found no loop and no proof".to_owned()))
    }

    fn undecided_since(&self, why: String) -> Error {
        Error::of(LedgerProblem::Undecided { start: self.start, why })
    }
}

/// The names of the slots in which accounts other than the player hold a currency.
fn purses_of_others(model: &Model) -> HashSet<String> {
    let checked = model.checked();
    let is_purse = |&slot: &SlotId| {
        checked.rules().slot(slot).account != checked.player()
            && checked
                .asset_of(slot)
                .is_some_and(|it| model.currencies().any(|name| name == it.name))
    };
    checked.rules().slot_ids().filter(is_purse).map(|slot| model.label(slot)).collect()
}

/// The model of some books, but that it opens with their balances, and perhaps with all that is on
/// its way to those.
fn opening_at(books: &Books, has_arrived: bool) -> Document {
    let model = &books.epoch.model;
    let mut document = model.document().clone();
    document.accounts.iter_mut().for_each(|account| account.holds.clear());
    let economy = books.state.economy();
    for slot in model.rules().declared_slots() {
        let coming = if has_arrived { economy.coming(slot) } else { Default::default() };
        let balance = coming + economy.balance(slot);
        if let Some(asset) = model.asset_of(slot).filter(|_| !balance.is_zero()) {
            let holding = Holding { asset: asset.name.clone(), amount: Digits(balance) };
            document.accounts[model.rules().slot(slot).account.index()].holds.push(holding);
        }
    }
    document
}

fn rebuilt<'a>(
    document: Document,
    currencies: impl IntoIterator<Item = &'a str>,
) -> Result<Model, Error> {
    let currencies = currencies.into_iter().map(str::to_owned).collect();
    Ok(Model::new(Built { currencies, ..multiagent_model::build(document).map_err(Error)? }))
}
