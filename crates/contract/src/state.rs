//! The state, and the one step that changes it.

use alloc::{collections::BTreeMap, collections::BTreeSet, sync::Arc, vec, vec::Vec};

use multiagent_kernel::{
    AccountId, AssetId, Blueprint, Delivery, Economy, Exchange, Holder, Quantity, Rate, RateId,
    Refusal, Role, Rules, SlotId, Snapshot, Step, StepReceipt,
};
use sha2::{Digest, Sha256};

use crate::{
    Signature, Terms,
    varying::Varying,
    wire::{self, Reader},
};

/// An owner's word for one step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Consent {
    /// The count of the orders that the account has signed before.
    pub nonce: u64,
    /// Of [`Terms::message`].
    pub signature: Signature,
}

/// A step, and the consent of each of its [signers](Terms::signers).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    /// It names no outcome: a draw is made and settled within the one step.
    pub step: Step,
    /// By account.
    pub consents: BTreeMap<AccountId, Consent>,
}

/// A balance that a step has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Movement {
    /// The slot.
    pub slot: SlotId,
    /// What it held.
    pub before: Quantity,
    /// What it holds.
    pub after: Quantity,
}

impl Movement {
    /// Whether a receipt shows a change of a slot: it is declared, or holds the time.
    pub fn may_be_of(rules: &Rules, slot: SlotId) -> bool {
        rules.is_declared(slot) || rules.time().is_some_and(|clock| clock.time == slot)
    }
}

/// What a step has done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// What it has cost.
    pub cost: u64,
    /// What the seed gave, if it was a draw.
    pub outcome: Option<usize>,
    /// Each declared slot that it has changed, in order, and then the time if any has passed.
    pub movements: Vec<Movement>,
    /// The goods that it has sent, and that are still on their way.
    pub sent: Vec<Delivery>,
}

/// Why a step has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Denial {
    #[error(
        "it has more than {} steps, or a number of more than {} bits",
        crate::MAX_STEPS,
        crate::MAX_UNIT_BITS
    )]
    TooLarge,
    #[error("it would cost more than {}", crate::MAX_COST)]
    TooCostly,
    #[error("it fires a rate that is closed")]
    ClosedRate(RateId),
    #[error("it needs the consent of an account that is closed")]
    ClosedAccount(AccountId),
    #[error("it lets time pass, and nobody keeps the time")]
    ClosedClock(RateId),
    #[error("its draw was given no seed that can be relied on")]
    NoSeed,
    #[error("an owner has not signed it")]
    Unsigned(AccountId),
    #[error("it has a signature that it does not need")]
    Needless(AccountId),
    #[error("a nonce is not the account's next")]
    Nonce { account: AccountId, next: u64 },
    #[error("a signature is not the owner's, for this very step, ledger and model")]
    Forged(AccountId),
    #[error(transparent)]
    Refused(#[from] Refusal),
}

/// Every balance and every nonce. A clone takes constant time.
#[derive(Clone, Debug)]
pub struct State {
    economy: Economy,
    /// A nonce is an asset too, in an economy of its own, so that no rate of the model can name it.
    nonces: Economy,
}

impl State {
    /// Some balances, with every nonce at 0.
    pub fn new(economy: Economy) -> Self {
        let accounts = economy.rules().accounts();
        let anyone = Holder::OneOf((0..accounts).map(AccountId::new).collect());
        let role = Role {
            produce: [(AssetId::new(0), Quantity::ONE)].into_iter().collect(),
            ..Role::new(anyone)
        };
        let rates = (accounts > 0)
            .then(|| Rate { roles: vec![role], ..Rate::default() })
            .into_iter()
            .collect();
        let blueprint =
            Blueprint { accounts, asset_caps: vec![None], rates, ..Blueprint::default() };
        let rules = Rules::new(blueprint).expect("it is no larger than the model");
        Self { economy, nonces: Economy::open(Arc::new(rules)) }
    }

    /// The same with some nonces, which come in the order of their accounts.
    pub fn with_nonces(
        self,
        nonces: impl IntoIterator<Item = (AccountId, Quantity)>,
    ) -> Option<Self> {
        let held = nonces.into_iter().map(|(account, nonce)| (SlotId::new(account.index()), nonce));
        let nonces =
            Economy::resume(self.nonces.rules().clone(), &Snapshot(held.collect())).ok()?;
        Some(Self { nonces, ..self })
    }

    /// The balances.
    pub fn economy(&self) -> &Economy {
        &self.economy
    }

    /// The nonce that an account's next order must have.
    pub fn nonce(&self, account: AccountId) -> u64 {
        u64::try_from(self.nonces.balance(SlotId::new(account.index()))).unwrap_or(u64::MAX)
    }

    /// Commits an order whole, or changes nothing.
    ///
    /// `seed` gives the seed of a draw, from the count of the draws before it. It is asked only once
    /// no rule of the model can refuse the order, so no refusal tells of an outcome.
    pub fn step(
        &mut self,
        terms: &Terms,
        order: &Order,
        seed: impl FnOnce(&Quantity) -> Option<u128>,
    ) -> Result<Receipt, Denial> {
        let cost = terms.cost(&order.step, order.consents.len())?;
        self.authorize(terms, order)?;
        let receipt = |outcome, movements| Receipt { cost, outcome, movements, sent: Vec::new() };
        let receipt = match &order.step {
            step if !terms.rules.is_constant_plan(core::slice::from_ref(step)) => {
                self.vary(step, cost, seed)?
            }
            Step::Exchange(exchange) => {
                self.sow(exchange, seed)?;
                let (outcome, movements) = self.fire(exchange)?;
                receipt(outcome, movements)
            }
            repeat => receipt(None, self.repeat(repeat)?),
        };
        for &account in order.consents.keys() {
            let tick = Exchange {
                rate: RateId::new(0),
                accounts: vec![account],
                units: Quantity::ONE,
                outcome: None,
                chosen: Vec::new(),
            };
            self.nonces.apply(&tick).expect("nothing limits a nonce");
        }
        Ok(receipt)
    }

    /// The cheap checks come first, so that a replay costs no signature.
    fn authorize(&self, terms: &Terms, Order { step, consents }: &Order) -> Result<(), Denial> {
        let signers = terms.signers(step)?;
        if let Some(&account) = signers.iter().find(|it| !consents.contains_key(it)) {
            return Err(Denial::Unsigned(account));
        }
        for (&account, consent) in consents {
            if !signers.contains(&account) {
                return Err(Denial::Needless(account));
            } else if consent.nonce != self.nonce(account) {
                return Err(Denial::Nonce { account, next: self.nonce(account) });
            }
        }
        if consents.is_empty() {
            return Ok(());
        }
        let message =
            terms.message(step, consents.iter().map(|(&account, it)| (account, it.nonce)));
        let forged = consents
            .iter()
            .find(|(account, it)| !message.is_signed(&terms.owners[account], &it.signature));
        forged.map_or(Ok(()), |(&account, _)| Err(Denial::Forged(account)))
    }

    /// Takes the seed for an exchange, if it is a draw that will be made.
    fn sow(
        &mut self,
        exchange: &Exchange,
        seed: impl FnOnce(&Quantity) -> Option<u128>,
    ) -> Result<(), Denial> {
        let rules = self.economy.rules();
        let is_draw = !rules.rates()[exchange.rate.index()].outcomes.is_empty();
        if let Some(nature) = rules.nature().filter(|_| is_draw) {
            self.economy.assess(exchange)?;
            let seed = seed(self.economy.balance(nature.draws)).ok_or(Denial::NoSeed)?;
            self.economy = self.economy.fork().with_seed(seed);
        }
        Ok(())
    }

    fn fire(&mut self, exchange: &Exchange) -> Result<(Option<usize>, Vec<Movement>), Refusal> {
        let changes = self.economy.apply(exchange)?.changes;
        let drawn = self.economy.pending_outcome();
        while let Some(next) = self.economy.pending_outcome() {
            self.economy.apply(&next).expect("a firing leaves room for each of its outcomes");
        }
        Ok((
            drawn.and_then(|it| it.outcome),
            self.movements(changes.into_iter().map(|it| (it.slot, it.before))),
        ))
    }

    fn repeat(&mut self, repeat: &Step) -> Result<Vec<Movement>, Refusal> {
        let mut fork = self.economy.fork();
        let slots = slots_of(fork.run(core::slice::from_ref(repeat))?);
        if fork.pending_outcome().is_some() {
            return Err(Refusal::SeveralDraws);
        }
        let before = core::mem::replace(&mut self.economy, fork);
        Ok(self.movements(slots.into_iter().map(|slot| (slot, before.balance(slot).clone()))))
    }

    /// Commits a step that has a formula or waits on the clock.
    fn vary(
        &mut self,
        step: &Step,
        cost: u64,
        seed: impl FnOnce(&Quantity) -> Option<u128>,
    ) -> Result<Receipt, Denial> {
        let rules = self.economy.rules().clone();
        let totals = Step::totals(core::slice::from_ref(step));
        let draws =
            totals.iter().any(|(it, _)| !rules.rates()[it.rate.index()].outcomes.is_empty());
        if draws && !matches!(step, Step::Exchange(it) if it.units <= Quantity::ONE) {
            return Err(Refusal::SeveralDraws.into());
        }
        let mut play = Varying { economy: self.economy.fork(), cost, slots: BTreeSet::new() };
        play.play(step)?;
        let outcome = match rules.nature().filter(|_| draws) {
            Some(nature) => {
                play.settle(seed(self.economy.balance(nature.draws)).ok_or(Denial::NoSeed)?)?
            }
            None => None,
        };
        let before = core::mem::replace(&mut self.economy, play.economy);
        let ends = |slot| [before.balance(slot), self.economy.balance(slot)];
        let sent = rules.time().into_iter().flat_map(|clock| {
            let [start, end] = ends(clock.time);
            play.slots.iter().flat_map(move |&slot| clock.sent(slot, ends(slot), &(end - start)))
        });
        let befores = play.slots.iter().map(|&slot| (slot, before.balance(slot).clone()));
        Ok(Receipt {
            cost: play.cost,
            outcome,
            movements: self.movements(befores),
            sent: sent.collect(),
        })
    }

    fn movements(&self, befores: impl Iterator<Item = (SlotId, Quantity)>) -> Vec<Movement> {
        let shown = befores.filter(|(slot, _)| Movement::may_be_of(self.economy.rules(), *slot));
        let all = shown.map(|(slot, before)| Movement {
            slot,
            before,
            after: self.economy.balance(slot).clone(),
        });
        all.filter(|it| it.before != it.after).collect()
    }

    /// The same bytes on every platform.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for Snapshot(held) in [self.economy.snapshot(), self.nonces.snapshot()] {
            wire::put_number(&mut bytes, held.len() as u64);
            for (slot, balance) in held {
                wire::put_number(&mut bytes, slot.index() as u64);
                wire::put_quantity(&mut bytes, &balance);
            }
        }
        bytes
    }

    /// The state of a model that has these bytes, if there is one.
    pub fn from_bytes(rules: Arc<Rules>, bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        let held = reader.list(|it| Some((SlotId::new(it.index()?), it.quantity()?)))?;
        let nonces = reader.list(|it| Some((AccountId::new(it.index()?), it.quantity()?)))?;
        Self::new(Economy::resume(rules, &Snapshot(held)).ok()?)
            .with_nonces(nonces)
            .filter(|_| reader.0.is_empty())
    }

    /// The SHA-256 of its bytes.
    pub fn hash(&self) -> [u8; 32] {
        Sha256::digest(self.to_bytes()).into()
    }
}

/// Each slot that a plan of constant rates has read or changed.
pub(crate) fn slots_of(mut receipts: Vec<StepReceipt>) -> BTreeSet<SlotId> {
    let mut slots = BTreeSet::new();
    while let Some(receipt) = receipts.pop() {
        match receipt {
            StepReceipt::Applied(it) => slots.extend(it.changes.iter().map(|change| change.slot)),
            StepReceipt::Repeated { first, .. } => receipts.extend(first),
        }
    }
    slots
}
