//! What an audit has replayed, by names.

use multiagent_audit::LoopNotes;
use multiagent_evidence::{self as evidence, Played, document};
use multiagent_kernel::{Integer, SlotId};
use multiagent_model::Side;
use serde::Serialize;

use crate::{Amount, Basis, Certificate, Good, Model, Step, Withheld};

/// Steps that raise the target, and use nothing else up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Loop {
    id: String,
    setup: Vec<Step>,
    steps: Vec<Step>,
    gain: Amount,
    basis: Basis,
    certificate: Option<Certificate>,
    withheld: Vec<Withheld>,
    endless: bool,
    payer: String,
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
    ) -> Self {
        let leftovers = found.leftovers.iter();
        Self {
            id: notes.id.clone(),
            setup: Step::of(model, &found.setup.steps),
            steps: Step::of(model, &found.pass.steps),
            gain: Amount(found.pass.gain.clone()),
            basis: Basis::Certain,
            certificate: found.certificate.map(Certificate::of),
            withheld: found.withheld.iter().map(Withheld::of).collect(),
            endless: found.is_endless(),
            payer: model.rate_name(notes.payer),
            capital: Amount(notes.capital.clone()),
            leftovers: leftovers.map(|(&slot, it)| Good::new(model, slot, it.clone())).collect(),
            fixes: notes.fixes.iter().map(|fix| Fix::new(model, target, fix)).collect(),
        }
    }

    /// A short hash of the names of its rates, which does not change with their prices.
    pub fn id(&self) -> &str {
        &self.id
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

    /// Changes of one price, any one of which ends its profit. The smallest is first.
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
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
}

impl Fix {
    fn new(model: &Model, target: SlotId, fix: &multiagent_audit::Fix) -> Self {
        let (account, asset) = model.names_of(target);
        let of = Some(account.as_str()).filter(|&account| account != model.player());
        let side = if fix.from > Integer::ZERO { Side::Produce } else { Side::Consume };
        let origins = model.origins();
        let place = origins.amount(fix.rate, side, of, &asset).or_else(|| origins.rate(fix.rate));
        let rate = model.checked().rate(fix.rate);
        let names_target = |goods: &[document::Good]| {
            goods.iter().any(|good| good.asset == asset && good.of.as_deref() == of)
        };
        Self {
            rate: rate.name.clone(),
            from: Amount(fix.from.clone()),
            to: Amount(fix.to.clone()),
            net: names_target(&rate.consume) && names_target(&rate.produce),
            line: place.as_ref().map(|place| place.line),
            column: place.as_ref().map(|place| place.column),
            file: place.map(|place| place.file),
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
        self.file.as_deref()
    }

    /// Its line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Its column, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.column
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
