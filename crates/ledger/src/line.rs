//! Orders and entries by names, as lines of JSON.

use multiagent_claims::{NamedStep, StepError};
use multiagent_contract::{Consent, Movement, Order, Signer, SigningKey};
use multiagent_evidence::{Digits, Pairs};
use multiagent_kernel::{AccountId, Delivery, Quantity, Step};
use serde::{Deserialize, Serialize};

use crate::{Charter, Entry, Epoch, Proof, Rejection, entry::Record, keys};

/// The most bytes in a line that holds an order.
pub const MAX_ORDER_BYTES: usize = 64 << 10;
/// The most bytes in an idempotency key.
pub const MAX_KEY_BYTES: usize = 256;

/// A step, with what a ledger asks for besides. In JSON they are one object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Flat")]
pub struct NamedOrder {
    /// The step.
    #[serde(flatten)]
    pub step: NamedStep,
    /// What makes a retry safe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// The nonce of each signer.
    #[serde(skip_serializing_if = "Pairs::is_empty")]
    pub nonces: Pairs,
    /// The signature of each.
    #[serde(skip_serializing_if = "Pairs::is_empty")]
    pub signatures: Pairs,
}

/// Written out, since serde refuses no unknown field of a struct that is flattened.
#[derive(Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = r#"a step, such as {"rate": "buy", "units": "3"}"#
)]
struct Flat {
    rate: Option<String>,
    units: Option<Digits<Quantity>>,
    args: Pairs,
    roles: Pairs,
    chosen: Pairs,
    outcome: Option<std::num::NonZeroUsize>,
    repeat: Option<Digits<Quantity>>,
    steps: Vec<NamedStep>,
    key: Option<String>,
    nonces: Pairs,
    signatures: Pairs,
}

impl From<Flat> for NamedOrder {
    fn from(
        Flat { rate, units, args, roles, chosen, outcome, repeat, steps, key, nonces, signatures }: Flat,
    ) -> Self {
        let mut step = NamedStep::default();
        (step.rate, step.units, step.args, step.roles) = (rate, units, args, roles);
        (step.chosen, step.outcome, step.repeat, step.steps) = (chosen, outcome, repeat, steps);
        Self { step, key, nonces, signatures }
    }
}

impl NamedOrder {
    /// Its step in a model's ids. `args` that are not the rate's own would be a misreading.
    pub(crate) fn step_in(&self, epoch: &Epoch) -> Result<Step, Rejection> {
        fn agrees(named: &NamedStep, step: &Step, epoch: &Epoch) -> bool {
            match step {
                Step::Exchange(it) => {
                    named.args.0.iter().all(|arg| epoch.model.rate(it.rate).args.0.contains(arg))
                }
                Step::Repeat { steps, .. } => {
                    named.args.is_empty()
                        && named.roles.is_empty()
                        && named.chosen.is_empty()
                        && named.steps.iter().zip(steps).all(|(a, b)| agrees(a, b, epoch))
                }
            }
        }
        let step = self.step.resolve(&epoch.model)?;
        agrees(&self.step, &step, epoch).then_some(step).ok_or(Rejection::Malformed(
            "its `args`, `roles` or `chosen` are not those of its rate",
        ))
    }

    fn nonces_in(&self, epoch: &Epoch) -> Result<Vec<(AccountId, u64)>, Rejection> {
        let nonces = self.nonces.0.iter().map(|(account, nonce)| {
            let nonce = nonce
                .parse()
                .map_err(|_| Rejection::Malformed("a nonce is a whole number in a string"))?;
            Ok((epoch.model.names().account(account).map_err(StepError::from)?, nonce))
        });
        nonces.collect()
    }

    /// The same order by ids.
    pub fn resolve(&self, epoch: &Epoch) -> Result<Order, Rejection> {
        if self.key.as_ref().is_some_and(|key| !(1..=MAX_KEY_BYTES).contains(&key.len())) {
            return Err(Rejection::Malformed("a key has 1 to 256 bytes"));
        }
        let (step, nonces) = (self.step_in(epoch)?, self.nonces_in(epoch)?);
        let consents = self.signatures.0.iter().map(|(name, signature)| {
            let at = self
                .nonces
                .0
                .iter()
                .position(|it| it.0 == *name)
                .ok_or(Rejection::Malformed("a signature has no nonce"))?;
            let signature = keys::signature_from_text(signature)
                .ok_or(Rejection::Malformed("a signature is 128 hexadecimal digits"))?;
            Ok((nonces[at].0, Consent { nonce: nonces[at].1, signature }))
        });
        Ok(Order { step, consents: consents.collect::<Result<_, Rejection>>()? })
    }

    /// Adds the signature of each signer that one of some keys owns. The first to sign fills in every
    /// signer's nonce, from `next`. Returns them all.
    pub fn sign(
        &mut self,
        epoch: &Epoch,
        keys: &[&SigningKey],
        next: impl Fn(AccountId) -> u64,
    ) -> Result<Vec<(AccountId, u64)>, Rejection> {
        let (step, terms) = (self.step_in(epoch)?, &epoch.terms);
        terms.cost(&step, 0)?;
        let name = |account| epoch.model.account_name(account).to_owned();
        let (given, signers) = (self.nonces_in(epoch)?, terms.signers(&step)?);
        let nonce = |account| {
            given.iter().find(|it| it.0 == account).map_or_else(|| next(account), |it| it.1)
        };
        let nonces: Vec<_> = signers.into_iter().map(|account| (account, nonce(account))).collect();
        let message = terms.message(&step, nonces.iter().copied());
        self.nonces = Pairs(
            nonces.iter().map(|&(account, nonce)| (name(account), nonce.to_string())).collect(),
        );
        for &(account, _) in &nonces {
            if let Some(key) = keys.iter().find(|key| key.verifying_key() == terms.owners[&account])
            {
                self.signatures.0.retain(|it| it.0 != name(account));
                self.signatures
                    .0
                    .push((name(account), keys::signature_to_text(&key.sign(message.bytes()))));
            }
        }
        Ok(nonces)
    }
}

/// An entry, as a receipt and an export show it. It has a `charter`, or else an `order` and the rest.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entry of a ledger")]
pub struct Line {
    sequence: u64,
    hash: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) charter: Option<Box<Charter>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) order: Option<NamedOrder>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cost: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    outcome: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    proof: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    changes: Option<Vec<Change>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sent: Vec<Sent>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Sent {
    slot: String,
    amount: Digits<Quantity>,
    after: Digits<Quantity>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    slot: String,
    before: Digits<Quantity>,
    after: Digits<Quantity>,
}

impl Line {
    pub(crate) fn proof(&self) -> Option<Proof> {
        keys::bytes(self.proof.as_ref()?).map(Box::new).map(Proof)
    }

    /// The line of an entry.
    pub fn of(entry: &Entry) -> Self {
        let (sequence, hash, model) = (entry.sequence, entry.hash.to_string(), &entry.epoch.model);
        let bare = Self { sequence, hash, ..Self::default() };
        let posting = match &entry.record {
            Record::Charter(charter) => return Self { charter: Some(charter.clone()), ..bare },
            Record::Posting(posting) => posting,
        };
        let each = |text: fn(&Consent) -> String| {
            Pairs(
                posting
                    .order
                    .consents
                    .iter()
                    .map(|(&account, it)| (model.account_name(account).to_owned(), text(it)))
                    .collect(),
            )
        };
        let order = NamedOrder {
            step: NamedStep::of(model, &posting.order.step),
            key: posting.key.clone(),
            nonces: each(|it| it.nonce.to_string()),
            signatures: each(|it| keys::signature_to_text(&it.signature)),
        };
        let change = |it: &Movement| Change {
            slot: model.slot_name(it.slot),
            before: Digits(it.before.clone()),
            after: Digits(it.after.clone()),
        };
        let sent = |it: &Delivery| Sent {
            slot: model.slot_name(it.slot),
            amount: Digits(it.amount.clone()),
            after: Digits(it.after.clone()),
        };
        let (cost, outcome) =
            (Some(posting.receipt.cost), posting.receipt.outcome.map(|at| at + 1));
        Self {
            order: Some(order),
            cost,
            outcome,
            proof: posting.proof.as_ref().map(|proof| hex::encode(*proof.0)),
            changes: Some(posting.receipt.movements.iter().map(change).collect()),
            sent: posting.receipt.sent.iter().map(sent).collect(),
            ..bare
        }
    }
}
