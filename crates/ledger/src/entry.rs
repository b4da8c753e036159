//! The entries of a journal, and their bytes, which are what is hashed.

use std::{fmt, sync::Arc};

use multiagent_contract::{
    Consent, Movement, Order, Receipt, Signature,
    wire::{Reader, put_bytes, put_number, put_quantity},
};
use multiagent_kernel::{AccountId, Delivery, Exchange, RateId, SlotId, Step, limits};
use sha2::{Digest, Sha256};

use crate::{Charter, Epoch, Proof, keys};

const CHARTER: u8 = 0;
const POSTING: u8 = 1;
/// A posting that ends in the proof of its draw.
const PROVED: u8 = 2;
/// What is added to either where a number is chosen or goods are sent. Each exchange then ends in its
/// numbers, and the receipt in its deliveries.
const EXTENDED: u8 = 2;

/// What it takes to check a proof, against the [cost](Receipt::cost) of an order.
const PROOF_COST: u64 = 2_000;

/// A link of the chain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hash(pub [u8; 32]);

impl Hash {
    /// The hash of an entry's bytes, given that of the entry before.
    pub(crate) fn then(self, sequence: u64, body: &[u8]) -> Self {
        Self(
            Sha256::new()
                .chain_update(self.0)
                .chain_update(sequence.to_be_bytes())
                .chain_update(body)
                .finalize()
                .into(),
        )
    }

    /// The hash that is written so. `sha256:` may be left out.
    pub fn parse(text: &str) -> Option<Self> {
        keys::bytes(text.strip_prefix("sha256:").unwrap_or(text)).map(Self)
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "sha256:{}", hex::encode(self.0))
    }
}

/// An order that was taken, and what it did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Posting {
    /// The order.
    pub order: Order,
    /// What makes a retry of it safe.
    pub key: Option<String>,
    /// What it did.
    pub receipt: Receipt,
    /// The proof of its draw, if that came from a secret.
    pub proof: Option<Proof>,
}

impl Posting {
    /// The cost of taking it again.
    pub(crate) fn cost(&self) -> u64 {
        self.receipt.cost + self.proof.as_ref().map_or(0, |_| PROOF_COST)
    }
}

/// What an entry says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "nearly every record is a posting")]
pub enum Record {
    /// The model and the owners from here on.
    Charter(Box<Charter>),
    /// An exchange.
    Posting(Posting),
}

/// A record in its place.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its number. The first charter is 0.
    pub sequence: u64,
    /// The hash of it and of all before it.
    pub hash: Hash,
    /// The model that its ids are of.
    pub epoch: Arc<Epoch>,
    /// What it says.
    pub record: Record,
}

impl Entry {
    /// Its order and receipt, unless it is a charter.
    pub fn posting(&self) -> Option<&Posting> {
        if let Record::Posting(posting) = &self.record { Some(posting) } else { None }
    }
}

impl Record {
    /// The bytes that are stored and hashed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Posting { order, key, receipt, proof } = match self {
            Self::Posting(posting) => posting,
            Self::Charter(charter) => {
                let mut bytes = vec![CHARTER];
                serde_json::to_writer(&mut bytes, charter).expect("every key is a string");
                return bytes;
            }
        };
        let mut bytes = Vec::with_capacity(64);
        let is_extended = chooses(&order.step) || !receipt.sent.is_empty();
        bytes.push(
            if proof.is_some() { PROVED } else { POSTING } + EXTENDED * u8::from(is_extended),
        );
        put_step(&mut bytes, &order.step, is_extended);
        put_number(&mut bytes, order.consents.len() as u64);
        for (account, consent) in &order.consents {
            put_number(&mut bytes, account.index() as u64);
            put_number(&mut bytes, consent.nonce);
            bytes.extend(consent.signature.to_bytes());
        }
        put_bytes(&mut bytes, key.as_deref().unwrap_or_default().as_bytes());
        put_number(&mut bytes, receipt.cost);
        put_number(&mut bytes, receipt.outcome.map_or(0, |at| at as u64 + 1));
        put_number(&mut bytes, receipt.movements.len() as u64);
        for Movement { slot, before, after } in &receipt.movements {
            put_number(&mut bytes, slot.index() as u64);
            put_quantity(&mut bytes, before);
            put_quantity(&mut bytes, after);
        }
        if is_extended {
            put_number(&mut bytes, receipt.sent.len() as u64);
            for Delivery { slot, amount, after } in &receipt.sent {
                put_number(&mut bytes, slot.index() as u64);
                put_quantity(&mut bytes, amount);
                put_quantity(&mut bytes, after);
            }
        }
        bytes.extend(proof.iter().flat_map(|proof| *proof.0));
        bytes
    }

    /// The record that has these bytes, if there is one.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&kind, rest) = bytes.split_first()?;
        let is_extended = kind > PROVED;
        let (mut reader, proof) = match kind - EXTENDED * u8::from(is_extended) {
            CHARTER => return serde_json::from_slice(rest).ok().map(Self::Charter),
            POSTING => (Reader(rest), None),
            PROVED => {
                let (rest, proof) = rest.split_last_chunk()?;
                (Reader(rest), Some(Proof(Box::new(*proof))))
            }
            _ => return None,
        };
        let step = step(&mut reader, 0, is_extended)?;
        let consents = reader.list(|it| {
            let (account, nonce) = (AccountId::new(it.index()?), it.number()?);
            Some((account, Consent { nonce, signature: Signature::from_slice(it.take(64)?).ok()? }))
        })?;
        let key = Some(str::from_utf8(reader.bytes()?).ok()?)
            .filter(|key| !key.is_empty())
            .map(str::to_owned);
        let (cost, outcome) = (reader.number()?, reader.index()?.checked_sub(1));
        let movements = reader.list(|it| {
            Some(Movement {
                slot: SlotId::new(it.index()?),
                before: it.quantity()?,
                after: it.quantity()?,
            })
        })?;
        let delivery = |it: &mut Reader| {
            Some(Delivery {
                slot: SlotId::new(it.index()?),
                amount: it.quantity()?,
                after: it.quantity()?,
            })
        };
        let sent = if is_extended { reader.list(delivery)? } else { Vec::new() };
        let (order, receipt) = (
            Order { step, consents: consents.into_iter().collect() },
            Receipt { cost, outcome, movements, sent },
        );
        reader.0.is_empty().then_some(Self::Posting(Posting { order, key, receipt, proof }))
    }
}

fn chooses(step: &Step) -> bool {
    match step {
        Step::Exchange(exchange) => !exchange.chosen.is_empty(),
        Step::Repeat { steps, .. } => steps.iter().any(chooses),
    }
}

/// A repeat opens with 0, and an exchange with one more than its rate.
fn put_step(bytes: &mut Vec<u8>, step: &Step, is_extended: bool) {
    match step {
        Step::Exchange(exchange) => {
            put_number(bytes, exchange.rate.index() as u64 + 1);
            put_quantity(bytes, &exchange.units);
            put_number(bytes, exchange.accounts.len() as u64);
            exchange.accounts.iter().for_each(|account| put_number(bytes, account.index() as u64));
            if is_extended {
                put_number(bytes, exchange.chosen.len() as u64);
                exchange.chosen.iter().for_each(|number| put_quantity(bytes, number));
            }
        }
        Step::Repeat { times, steps } => {
            put_number(bytes, 0);
            put_quantity(bytes, times);
            put_number(bytes, steps.len() as u64);
            steps.iter().for_each(|step| put_step(bytes, step, is_extended));
        }
    }
}

fn step(reader: &mut Reader, depth: usize, is_extended: bool) -> Option<Step> {
    let (rate, count) = (reader.index()?.checked_sub(1), reader.quantity()?);
    Some(match rate {
        Some(rate) => {
            let accounts = reader.list(|it| it.index().map(AccountId::new))?;
            Step::Exchange(Exchange {
                rate: RateId::new(rate),
                accounts,
                units: count,
                outcome: None,
                chosen: if is_extended { reader.list(Reader::quantity)? } else { Vec::new() },
            })
        }
        None if depth > limits::REPEAT_NESTING => return None,
        None => Step::Repeat {
            times: count,
            steps: reader.list(|it| step(it, depth + 1, is_extended))?,
        },
    })
}
