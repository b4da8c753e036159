//! A whole model: its rules, and all that says how to plan or play in it.

use std::{borrow::Cow, ops::Deref};

use multiagent_evidence::{
    CheckedModel, Defect, Document, Flaw,
    document::{FORMAT, Guard},
};
use multiagent_kernel::{AccountId, Condition, Quantity, RateId, RulesError, SlotId};

use crate::{
    Cause, Choice, Cost, Fault, Names, Place, Player,
    check::Checker,
    costs,
    players::Players,
    policies,
    spelling::normalize,
    varying::{add_wait, uncapped},
};

/// A document that has passed every check. It never changes.
///
/// It dereferences to the [`CheckedModel`] that findings are about. No verdict rests on the rest.
#[derive(Debug)]
pub struct Model {
    checked: CheckedModel,
    names: Names,
    currency: Option<SlotId>,
    goal: Vec<Condition>,
    costs: Vec<Cost>,
    estimates: Vec<(Vec<Condition>, Quantity)>,
    players: Players,
    ends: Vec<Condition>,
    policies: Vec<Vec<Choice>>,
}

impl Model {
    /// Checks a document. This is the one way in, for files, Rust programs and evidence alike.
    pub fn new(document: Document) -> Result<Self, Fault> {
        Self::check(document, |fault, _| fault)
    }

    /// As [`new`](Self::new), and shows `refuse` the document that a fault is in.
    pub(crate) fn check<E>(
        mut document: Document,
        refuse: impl Fn(Fault, &Document) -> E,
    ) -> Result<Self, E> {
        add_wait(&mut document);
        let refuse_written = |fault| refuse(fault, &document);
        if document.format != FORMAT {
            return Err(refuse_written(Cause::Format(document.format).at(Place::Whole)));
        }
        // Spelling drops amounts of zero and sorts lists. Before that, even an amount of zero must
        // name a declared asset, and a fault is placed where its declaration was written.
        let names = Names::new(&document).map_err(refuse_written)?;
        let checker = Checker::new(&document, &names).map_err(refuse_written)?;
        checker.check_rules().map_err(refuse_written)?;
        let (written_goal, written_ends) = (checker.goal(), document.ends.clone());
        normalize(&mut document);

        let checked = CheckedModel::new(document).map_err(|(defect, document)| {
            refuse(explain(defect, &document, written_ends), &document)
        })?;
        let (document, rules) = (checked.document(), checked.rules());
        let refuse = |fault| refuse(fault, document);
        let checker = Checker::new(document, &names).map_err(refuse)?;
        written_goal.and_then(|_| checker.check_sums()).map_err(refuse)?;
        let currency = document.currency.as_ref().and_then(|name| names.asset(name).ok());
        let ends = checker.ends().map_err(refuse)?;
        let target =
            checker.weights(&document.target).and_then(|it| costs::sum(&checker, it, rules));
        target.map_err(|cause| refuse(cause.at(Place::Target)))?;
        Ok(Self {
            currency: currency.and_then(|asset| rules.slot_of(checked.player(), asset)),
            goal: checker.goal().map_err(refuse)?,
            costs: costs::lower(&checker, rules).map_err(refuse)?,
            estimates: checker.estimates().map_err(refuse)?,
            players: Players::new(&checker, rules, &ends).map_err(refuse)?,
            policies: policies::lower(&checker).map_err(refuse)?,
            ends,
            names,
            checked,
        })
    }

    /// The id of every name.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The player's slot for the currency, if the model has one.
    pub fn currency(&self) -> Option<SlotId> {
        self.currency
    }

    /// What must all hold for the goal to be reached.
    pub fn goal(&self) -> &[Condition] {
        &self.goal
    }

    /// What a plan to the goal keeps low, the most important first.
    pub fn costs(&self) -> &[Cost] {
        &self.costs
    }

    /// Where each estimate applies, and its value, in the order of the document.
    pub fn estimates(&self) -> &[(Vec<Condition>, Quantity)] {
        &self.estimates
    }

    /// Whether any rate has outcomes.
    pub fn has_chance(&self) -> bool {
        self.rules().nature().is_some()
    }

    /// Who makes choices, in the order of their declaration. There is always one.
    pub fn players(&self) -> &[Player] {
        &self.players.list
    }

    /// The position of the player who fires a rate with these accounts, unless the house does.
    pub fn mover(&self, rate: RateId, accounts: &[AccountId]) -> Option<usize> {
        self.players.mover(rate, accounts)
    }

    /// Play is over once any one of these holds. The rules already refuse every firing then.
    pub fn ends(&self) -> &[Condition] {
        &self.ends
    }

    /// The entries of the policy with this name.
    pub fn policy(&self, name: &str) -> Option<&[Choice]> {
        let at = self.document().policies.iter().position(|policy| policy.name == name)?;
        Some(&self.policies[at])
    }

    /// The slot that [`CheckedModel::slot_name`] gives this name.
    pub fn slot_named(&self, name: &str) -> Option<SlotId> {
        let (rules, names) = (self.rules(), self.names());
        if !name.contains('.') || name.starts_with("clock.") || rules.sum().is_some() {
            // The slots that no rate can name come last.
            let slots = (0..rules.slots().len()).rev().map(SlotId::new);
            let mut unnamed = slots.take_while(|&slot| !rules.is_declared(slot));
            if let Some(slot) = unnamed.find(|&slot| self.slot_name(slot) == name) {
                return Some(slot);
            }
        }
        let (account, rest) = unquote(name)?;
        let (asset, _) = unquote(rest.strip_prefix('.')?)?;
        let (account, asset) = (names.account(&account).ok()?, names.asset(&asset).ok()?);
        rules.slot_of(account, asset).filter(|&slot| self.slot_name(slot) == name)
    }

    /// The message of a flaw, followed by the names of the rate and the slot that it is about.
    pub fn explain(&self, flaw: &Flaw) -> String {
        let (rate, slot) = match *flaw {
            Flaw::LeavesRange(rate, slot) => (Some(rate), Some(slot)),
            Flaw::OpensOutside(slot)
            | Flaw::NoCeiling(slot)
            | Flaw::NotFound(slot)
            | Flaw::DoesNotScale(slot)
            | Flaw::OnlyOnce(slot) => (None, Some(slot)),
            Flaw::RaisesWeighting(it)
            | Flaw::AddsValue(it)
            | Flaw::IncomeOrLuck(it)
            | Flaw::NotInLoop(it) => (Some(it), None),
            _ => return flaw.to_string(),
        };
        // A find or a supply is of no rate.
        let rate = rate.filter(|rate| rate.index() < self.rules().rates().len());
        let rate = rate.map(|rate| self.rate(rate).name.clone());
        let names: Vec<_> = rate.into_iter().chain(slot.map(|it| self.slot_name(it))).collect();
        format!("{flaw}: `{}`", names.join("`, `"))
    }
}

impl Deref for Model {
    type Target = CheckedModel;

    fn deref(&self) -> &CheckedModel {
        &self.checked
    }
}

/// The fault of a document whose declarations are each sound, but make no rules together.
fn explain(defect: Defect, document: &Document, written_ends: Vec<Guard>) -> Fault {
    let Document { accounts, assets, rates, invariants, .. } = document;
    match defect {
        // The position is one among the sorted ends, so ask again with them as they were written.
        Defect::EndsAtOnce(_) | Defect::EndSkipped(_) if document.ends != written_ends => {
            let again =
                CheckedModel::new(Document { ends: written_ends.clone(), ..document.clone() });
            let (defect, document) = again.expect_err("the same ends have a defect");
            explain(defect, &document, written_ends)
        }
        Defect::EndsAtOnce(at) => Cause::EndsAtOnce.at(Place::End(at)),
        Defect::EndSkipped(at) => Cause::EndSkipped.at(Place::End(at)),
        Defect::Rules(RulesError::TooLarge { what, limit }) => {
            Cause::TooLarge { what, limit }.at(Place::Whole)
        }
        Defect::Rules(RulesError::OpeningAboveCap(account, asset)) => Cause::OpeningAboveCap {
            account: accounts[account.index()].name.clone(),
            asset: assets[asset.index()].name.clone(),
        }
        .at(Place::Account(account.index())),
        Defect::Rules(RulesError::BreaksInvariant(rate, invariant, change)) => {
            Cause::BreaksInvariant {
                rate: rates[rate.index()].name.clone(),
                invariant: invariants[invariant.index()].name.clone(),
                change,
            }
            .at(Place::Rate(rate.index()))
        }
        Defect::Rules(RulesError::Formula(rate)) => {
            let uncapped = uncapped(&rates[rate.index()], document);
            uncapped.map_or(Cause::MalformedFormula, Cause::NoRoom).at(Place::Rate(rate.index()))
        }
        Defect::Rules(RulesError::Timing(rate)) => {
            Cause::MalformedWait.at(Place::Rate(rate.index()))
        }
        Defect::Malformed
        | Defect::Rules(RulesError::UnknownId | RulesError::Roles(_) | RulesError::Outcomes(_)) => {
            unreachable!("every name was looked up, and every role and outcome was checked")
        }
    }
}

/// The name that a text starts with, and the rest of the text.
fn unquote(text: &str) -> Option<(Cow<'_, str>, &str)> {
    if !text.starts_with('"') {
        let (name, rest) = text.split_at(text.find('.').unwrap_or(text.len()));
        return Some((name.into(), rest));
    }
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let name = strings.next()?.ok()?;
    Some((name.into(), &text[strings.byte_offset()..]))
}
