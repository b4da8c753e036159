//! What an audit has replayed, by names.

use std::collections::BTreeSet;

use multiagent_audit::LoopNotes;
use multiagent_evidence::{self as evidence, Played};
use multiagent_kernel::{self as kernel, Integer, RateId, SlotId};
use serde::Serialize;

use crate::{
    Amount, Basis, Certificate, Good, Model, Step, Withheld,
    reprice::{Price, Repricing},
};

/// Steps that raise the target, and use nothing else up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Loop {
    id: String,
    target: String,
    decimals: u32,
    accepted: bool,
    setup: Vec<Step>,
    steps: Vec<Step>,
    gain: Amount,
    basis: Basis,
    certificate: Option<Certificate>,
    withheld: Vec<Withheld>,
    endless: bool,
    payer: String,
    location: Option<Location>,
    rates: BTreeSet<String>,
    capital: Amount,
    leftovers: Vec<Good>,
    fixes: Vec<Fix>,
}

impl Loop {
    pub(super) fn new(
        model: &Model,
        target: SlotId,
        found: &evidence::Loop,
        notes: &LoopNotes,
        accepted: bool,
    ) -> Self {
        let exchanges = kernel::Step::totals(&found.pass.steps).into_iter();
        // A price that follows from another, as by a markup, cannot be changed alone in its file.
        let repricing = Repricing::new(model);
        let written = |fix: &multiagent_audit::Fix| repricing.can_set(fix.rate, target);
        let none_written = !notes.fixes.iter().any(written);
        let fixes = notes.fixes.iter().filter(|fix| none_written || written(fix));
        let leftovers = found.leftovers.iter();
        Self {
            id: notes.id.clone(),
            target: model.label(target),
            decimals: model.decimals_of(target),
            accepted,
            setup: Step::of(model, &found.setup.steps),
            steps: Step::of(model, &found.pass.steps),
            gain: Amount(found.pass.gain.clone()),
            basis: Basis::Certain,
            certificate: found.certificate.map(Certificate::of),
            withheld: found.withheld.iter().map(Withheld::of).collect(),
            endless: found.is_endless(),
            payer: model.rate_name(notes.payer),
            location: model.origins().rate(notes.payer).map(Location::of),
            rates: exchanges.map(|(exchange, _)| model.rate_name(exchange.rate)).collect(),
            capital: Amount(notes.capital.clone()),
            leftovers: leftovers.map(|(&slot, it)| Good::new(model, slot, it.clone())).collect(),
            fixes: fixes.map(|fix| Fix::new(model, target, fix.rate, fix.to.clone())).collect(),
        }
    }

    /// A short hash of the names of its target and its rates, which does not change with their prices.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What it raises: an asset of the player's, or `account.asset`.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The decimal places of the target's major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// Whether a [`Baseline`](crate::Baseline) accepts it.
    pub fn is_accepted(&self) -> bool {
        self.accepted
    }

    /// The rates that one pass fires, in the order of their names.
    pub fn rates(&self) -> impl Iterator<Item = &str> {
        self.rates.iter().map(String::as_str)
    }

    /// Where its payer is written.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// From the opening state to where the loop starts.
    pub fn setup(&self) -> &[Step] {
        &self.setup
    }

    /// One pass.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// What one pass adds to the target.
    pub fn gain(&self) -> &Amount {
        &self.gain
    }

    /// In what sense it pays.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// Why it repeats forever, unless that is [withheld](Self::withheld).
    pub fn certificate(&self) -> Option<Certificate> {
        self.certificate
    }

    /// Every reason that it has no certificate.
    pub fn withheld(&self) -> &[Withheld] {
        &self.withheld
    }

    /// Whether it repeats forever in the model as written, reviewed or not.
    pub fn is_endless(&self) -> bool {
        self.endless
    }

    /// The rate that pays at a profit.
    pub fn payer(&self) -> &str {
        &self.payer
    }

    /// The least that the target must hold for a pass to start.
    pub fn capital(&self) -> &Amount {
        &self.capital
    }

    /// What each pass leaves over, besides its gain.
    pub fn leftovers(&self) -> &[Good] {
        &self.leftovers
    }

    /// Changes of one price, any one of which ends its profit. The payer's is first.
    pub fn fixes(&self) -> &[Fix] {
        &self.fixes
    }
}

/// A change of how much of the target one rate gives or takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fix {
    rate: String,
    from: Amount,
    to: Amount,
    net: bool,
    #[serde(flatten)]
    location: Option<Location>,
}

impl Fix {
    pub(in crate::jobs) fn new(model: &Model, target: SlotId, rate: RateId, to: Integer) -> Self {
        let (price, origins) = (Price::new(model, rate, target), model.origins());
        let place = origins.amount(rate, price.side(), price.of.as_deref(), &price.asset);
        let moves = model.checked().net().into_iter().flat_map(|net| &net.moves);
        // A price that is paid through a role shows only once the role is bound.
        let bound = || {
            moves.filter(|it| it.rate == rate).map(|it| it.delta(target)).find(|it| !it.is_zero())
        };
        let from = Some(&price.gives - &price.takes).filter(|it| !it.is_zero()).or_else(bound);
        Self {
            rate: model.rate_name(rate),
            from: Amount(from.unwrap_or_default()),
            to: Amount(to),
            net: !price.takes.is_zero() && !price.gives.is_zero(),
            location: place.or_else(|| origins.rate(rate)).map(Location::of),
        }
    }

    /// The full name of the rate.
    pub fn rate(&self) -> &str {
        &self.rate
    }

    /// What one firing adds to the target now. It is negative for a cost.
    pub fn from(&self) -> &Amount {
        &self.from
    }

    /// The most that it may add.
    pub fn to(&self) -> &Amount {
        &self.to
    }

    /// Whether the rate both takes and gives the target, so that these are its net amounts.
    pub fn is_net(&self) -> bool {
        self.net
    }

    /// The file that the price was read from.
    pub fn file(&self) -> Option<&str> {
        self.location.as_ref().map(Location::file)
    }

    /// Its line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.location.as_ref().map(Location::line)
    }

    /// Its column, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.location.as_ref().map(Location::column)
    }

    /// Its cell, in a table.
    pub fn cell(&self) -> Option<&str> {
        self.location.as_ref()?.cell()
    }
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Location {
    file: String,
    line: usize,
    column: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<String>,
}

impl Location {
    pub(crate) fn of(
        multiagent_model::Location { file, line, column, cell }: multiagent_model::Location,
    ) -> Self {
        Self { file, line, column, cell }
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, or the row of a sheet, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column, in characters from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// In a table, the cell: `B7`, or `Prices!B7` in a workbook.
    pub fn cell(&self) -> Option<&str> {
        self.cell.as_deref()
    }
}

/// Steps from the opening state, and what they gain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Plan {
    gain: Amount,
    steps: Vec<Step>,
}

impl Plan {
    pub(super) fn new(model: &Model, played: &Played) -> Self {
        Self { gain: Amount(played.gain.clone()), steps: Step::of(model, &played.steps) }
    }

    /// By how much they raise the target.
    pub fn gain(&self) -> &Amount {
        &self.gain
    }

    /// The steps. There are none where nothing is gained.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}
