//! What is signed: texts, each after its length, so that no two lists of them are the same bytes.

use alloc::{string::ToString, vec::Vec};

use multiagent_kernel::{AccountId, Step};

use crate::{Signature, Terms, VerifyingKey};

/// The bytes to sign.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message(Vec<u8>);

impl Message {
    /// One that holds only what it is for.
    pub fn new(purpose: &str) -> Self {
        let mut message = Self(Vec::new());
        message.push(purpose);
        message
    }

    /// Adds a text.
    pub fn push(&mut self, text: &str) {
        self.0.extend((text.len() as u64).to_be_bytes());
        self.0.extend(text.as_bytes());
    }

    /// What is signed.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Whether a key has signed it. No signature has a second spelling.
    pub fn is_signed(&self, key: &VerifyingKey, signature: &Signature) -> bool {
        key.verify_strict(&self.0, signature).is_ok()
    }
}

impl Terms {
    /// What every signer of a step signs. The step's ids must be the model's, as [`Self::cost`] checks.
    pub fn message(
        &self,
        step: &Step,
        nonces: impl IntoIterator<Item = (AccountId, u64)>,
    ) -> Message {
        let mut message = Message::new("multiagent exchange 1");
        message.push(&self.ledger);
        message.push(&self.version);
        let mut nonces: Vec<_> =
            nonces.into_iter().map(|(it, n)| (&self.accounts[it.index()], n)).collect();
        nonces.sort_unstable();
        message.push(&nonces.len().to_string());
        for (account, nonce) in nonces {
            message.push(account);
            message.push(&nonce.to_string());
        }
        self.spell(step, &mut message);
        message
    }

    fn spell(&self, step: &Step, message: &mut Message) {
        match step {
            Step::Exchange(exchange) => {
                message.push("rate");
                message.push(&self.clauses[exchange.rate.index()].name);
                message.push(&exchange.units.to_string());
                message.push(&exchange.accounts.len().to_string());
                exchange.accounts.iter().for_each(|it| message.push(&self.accounts[it.index()]));
                if !exchange.chosen.is_empty() {
                    message.push("chosen");
                    message.push(&exchange.chosen.len().to_string());
                    exchange.chosen.iter().for_each(|number| message.push(&number.to_string()));
                }
            }
            Step::Repeat { times, steps } => {
                message.push("repeat");
                message.push(&times.to_string());
                message.push(&steps.len().to_string());
                steps.iter().for_each(|step| self.spell(step, message));
            }
        }
    }
}
