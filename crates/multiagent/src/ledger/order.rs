//! What is sent to a ledger, how it is signed, and why it may be turned away.

use std::collections::HashMap;

use multiagent_claims::NamedStep;
use multiagent_contract::Denial;
use multiagent_evidence::{Digits, Pairs};
use multiagent_kernel::{self as kernel, AccountId};
use multiagent_ledger::{self as inner, MAX_ORDER_BYTES, NamedOrder};
use serde::Serialize;

use super::{SecretKey, Statement, problem::LedgerProblem};
use crate::{Amount, Error, Model, Refusal, Step};

/// A step, perhaps with an idempotency key and signatures. Its JSON is that of a [`Step`], with
/// `key`, `nonces` and `signatures` where it has them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
#[must_use]
pub struct Order(pub(super) NamedOrder);

impl Order {
    /// The most bytes in the JSON of one.
    pub const MAX_BYTES: usize = MAX_ORDER_BYTES;

    /// An exchange or a repeat, with no key and no signature.
    pub fn new(step: impl Into<Step>) -> Self {
        Self(NamedOrder { step: named(&step.into()), ..NamedOrder::default() })
    }

    /// Reads one from its JSON.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        if json.as_ref().len() > Self::MAX_BYTES {
            return Err(Error::of(LedgerProblem::LongOrder));
        }
        let cause =
            |it: serde_json::Error| it.to_string().replace(" at line 1 column", " at column");
        serde_json::from_slice(json.as_ref())
            .map(Self)
            .map_err(|it| Error::of(LedgerProblem::Order(cause(it))))
    }

    /// Makes a retry safe: once the ledger has taken it, the same step with this key gets the same
    /// entry and does nothing. A key has 1 to 256 bytes.
    pub fn key(self, key: impl Into<String>) -> Self {
        Self(NamedOrder { key: Some(key.into()), ..self.0 })
    }
}

/// A count below 1 becomes 0, which the kernel refuses as it would that.
fn named(step: &Step) -> NamedStep {
    let (mut it, count) =
        (NamedStep::default(), |it: &Amount| Some(Digits(it.quantity().unwrap_or_default())));
    match step {
        Step::Exchange(exchange) => {
            (it.rate, it.units) = (Some(exchange.rate().to_owned()), count(exchange.units()));
            it.roles = Pairs(
                exchange
                    .roles()
                    .map(|(role, account)| (role.to_owned(), account.to_owned()))
                    .collect(),
            );
            let chosen =
                exchange.chosen().map(|(name, number)| (name.to_owned(), number.to_owned()));
            it.chosen = Pairs(chosen.collect());
            it.outcome = exchange.outcome().and_then(std::num::NonZeroUsize::new);
        }
        Step::Repeat { times, steps } => {
            (it.repeat, it.steps) = (count(times), steps.iter().map(named).collect())
        }
    }
    it
}

/// Signs orders that are to be applied in the same order, each with the next nonces.
#[derive(Debug)]
pub struct Signer<'a> {
    statement: &'a Statement,
    keys: &'a [SecretKey],
    next: HashMap<AccountId, u64>,
}

impl<'a> Signer<'a> {
    /// Starts from the nonces of a statement.
    pub fn new(statement: &'a Statement, keys: &'a [SecretKey]) -> Self {
        Self { statement, keys, next: HashMap::new() }
    }

    /// Adds each signature that the order needs and that one of the keys can give. The first to
    /// sign fills in the nonces of all who must.
    pub fn sign(&mut self, mut order: Order) -> Result<Order, Rejection> {
        let (Statement { books, model }, keys) =
            (self.statement, self.keys.iter().map(|it| &it.0).collect::<Vec<_>>());
        let next = |account| {
            self.next.get(&account).copied().unwrap_or_else(|| books.state.nonce(account))
        };
        let nonces =
            order.0.sign(&books.epoch, &keys, next).map_err(|it| Rejection::of(model, it))?;
        self.next
            .extend(nonces.into_iter().map(|(account, nonce)| (account, nonce.saturating_add(1))));
        Ok(order)
    }
}

/// Why a ledger has not taken an order. Nothing has changed, not even a nonce.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Rejection {
    code: &'static str,
    message: String,
    #[serde(flatten)]
    refusal: Option<Refusal>,
}

impl Rejection {
    pub(super) fn of(model: &Model, rejection: inner::Rejection) -> Self {
        let name = |account| model.checked().account_name(account);
        let plain = |code, message| Self { code, message, refusal: None };
        let denial = match rejection {
            inner::Rejection::Denied(denial) => denial,
            inner::Rejection::KeyReused(_) => return plain("key-reused", rejection.to_string()),
            inner::Rejection::NoSecret(cause) => {
                let help = "put that right, or make a new secret with `multiagent ledger rekey`";
                return plain("no-secret", format!("{cause}; {help}"));
            }
            _ => return plain("bad-step", rejection.to_string()),
        };
        let (code, message) = match denial {
            Denial::TooLarge | Denial::TooCostly => ("too-large", denial.to_string()),
            Denial::NoSeed => ("no-secret", denial.to_string()),
            Denial::ClosedRate(rate) => (
                "closed",
                format!(
                    "`{}` mints or needs nobody's signature, and was not opened with `--open-rate`",
                    model.checked().rate(rate).name
                ),
            ),
            Denial::ClosedClock(rate) => (
                "closed",
                format!(
                    "`{}` lets time pass, and no `--timekeeper` was named",
                    model.checked().rate(rate).name
                ),
            ),
            Denial::ClosedAccount(account) => (
                "closed",
                format!(
                    "`{}` has no owner, and was not opened with `--open-account`",
                    name(account)
                ),
            ),
            Denial::Unsigned(account) => {
                ("unsigned", format!("the owner of `{}` has not signed it", name(account)))
            }
            Denial::Needless(account) => {
                ("bad-signature", format!("it needs no signature for `{}`", name(account)))
            }
            Denial::Nonce { account, next } => {
                ("bad-nonce", format!("the next nonce of `{}` is {next}", name(account)))
            }
            Denial::Forged(account) => (
                "bad-signature",
                format!(
                    "the signature for `{}` is not its owner's, for this very step, ledger and model",
                    name(account)
                ),
            ),
            Denial::Refused(kernel::Refusal::NotInRole { account, .. }) => {
                ("bad-step", format!("`{}` may not play that role", name(account)))
            }
            Denial::Refused(kernel::Refusal::NotDrawn) => {
                ("bad-step", "an order names no outcome: the ledger draws it".to_owned())
            }
            Denial::Refused(refusal) => {
                let refusal = Refusal::of(model, refusal);
                return Self {
                    code: "refused",
                    message: refusal.to_string(),
                    refusal: Some(refusal),
                };
            }
        };
        plain(code, message)
    }

    /// `refused`, `bad-step`, `too-large`, `key-reused`, `closed`, `unsigned`, `bad-nonce`,
    /// `bad-signature` or `no-secret`.
    pub fn code(&self) -> &str {
        self.code
    }

    /// What the model has against it, where the code is `refused`.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.refusal.as_ref()
    }
}
