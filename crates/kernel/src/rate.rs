//! The laws of a model, as data.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use crate::{
    AccountId, AssetId, Basket, Formula, Integer, InvariantId, Part, Place, Quantity, Timing,
    Variable, Worker,
};

/// How a guard compares a balance with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Comparison {
    /// `>=`
    AtLeast,
    /// `<=`
    AtMost,
    /// `==`
    Exactly,
}

/// A test of one balance.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Guard {
    /// How the balance is compared.
    pub comparison: Comparison,
    /// What it is compared with.
    pub value: Quantity,
}

impl Guard {
    /// Whether a balance passes.
    pub fn admits(&self, balance: &Quantity) -> bool {
        match self.comparison {
            Comparison::AtLeast => *balance >= self.value,
            Comparison::AtMost => *balance <= self.value,
            Comparison::Exactly => *balance == self.value,
        }
    }
}

/// A guard on one slot. A goal is a list of these, all of which must hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// Whose balance is tested.
    pub account: AccountId,
    /// Which balance is tested.
    pub asset: AssetId,
    /// The test.
    pub guard: Guard,
}

/// Which account plays a role.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Holder {
    /// Always this one.
    Fixed(AccountId),
    /// The one of these that the exchange names. They are in rising order.
    OneOf(Arc<[AccountId]>),
}

impl Holder {
    /// Every account that may play the role.
    pub fn accounts(&self) -> &[AccountId] {
        match self {
            Self::Fixed(account) => core::slice::from_ref(account),
            Self::OneOf(accounts) => accounts,
        }
    }
}

/// What one firing of a rate asks of one account, and does to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Role {
    /// Who plays the role.
    pub holder: Holder,
    /// What it gives up.
    pub consume: Basket,
    /// What it receives.
    pub produce: Basket,
    /// What it must hold on top of what it gives up, and still holds afterwards.
    pub keep: Basket,
    /// What must be true of its balances before the firing.
    pub guards: Vec<(AssetId, Guard)>,
}

impl Role {
    /// A role that asks for nothing and does nothing yet.
    pub fn new(holder: Holder) -> Self {
        let [consume, produce, keep] = Default::default();
        Self { holder, consume, produce, keep, guards: Vec::new() }
    }
}

/// One of the outcomes of a rate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chance {
    /// How likely it is, against the other outcomes of its draw. It is above 0.
    pub weight: Quantity,
    /// What it gives to each role, in the order of the roles.
    pub produce: Vec<Basket>,
}

/// A law: which balances may become which others.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rate {
    /// The parties. Distinct roles take distinct accounts.
    pub roles: Vec<Role>,
    /// A firing is followed by one outcome of each draw, and needs room for any that may come.
    pub outcomes: Vec<Chance>,
    /// Where the outcomes of each draw after the first begin, in rising order.
    pub later_draws: Vec<usize>,
    /// The invariants whose sum this rate may raise.
    pub mints: Vec<InvariantId>,
    /// The invariants whose sum this rate may lower.
    pub burns: Vec<InvariantId>,
    /// The least and the most of each whole number that an exchange chooses. They may read earlier ones.
    pub choose: Vec<[Formula<Variable>; 2]>,
    /// The parts that follow the state, in the order in which they are worked out.
    pub formulas: Vec<(Part, Formula<Variable>)>,
    /// When it fires, and for how long, unless it is any time and at once.
    pub timing: Option<Box<Timing>>,
    /// Who fires it.
    pub by: Worker,
}

impl Rate {
    /// A two-party trade: for each unit the buyer pays `debit` to the seller, and gets `credit`.
    pub fn trade(buyer: Holder, seller: Holder, credit: Basket, debit: Basket) -> Self {
        let buyer = Role { consume: debit.clone(), produce: credit.clone(), ..Role::new(buyer) };
        let seller = Role { consume: credit, produce: debit, ..Role::new(seller) };
        Self { roles: vec![buyer, seller], ..Self::default() }
    }

    /// Each role, with every asset of its that the rate may read or change, once each and in order.
    pub fn parts(&self) -> impl Iterator<Item = (&Role, Vec<AssetId>)> {
        self.roles.iter().enumerate().map(|(at, role)| {
            let prizes = self.outcomes.iter().map(|outcome| &outcome.produce[at]);
            let baskets = [&role.consume, &role.produce, &role.keep].into_iter().chain(prizes);
            let mut assets = Vec::with_capacity(baskets.clone().map(Basket::len).sum());
            baskets.for_each(|basket| assets.extend(basket.iter().map(|entry| entry.0)));
            assets.extend(role.guards.iter().map(|entry| entry.0));
            if self.has_formulas() {
                assets.extend(self.places().filter(|place| place.0 == at).map(|place| place.1));
            }
            assets.sort_unstable();
            assets.dedup();
            (role, assets)
        })
    }

    /// Each place that a firing or an outcome may give to, apart from what it sets.
    pub fn given(&self) -> impl Iterator<Item = Place> {
        let prizes = self.outcomes.iter().flat_map(|outcome| outcome.produce.iter().enumerate());
        let baskets = self.roles.iter().map(|role| &role.produce).enumerate().chain(prizes);
        let constant =
            baskets.flat_map(|(role, it)| it.iter().map(move |(asset, _)| (role, asset)));
        constant.chain(self.formulas.iter().filter_map(|(part, _)| match part {
            Part::Produce(place) | Part::Prize(_, place) => Some(*place),
            _ => None,
        }))
    }

    /// The roles that an exchange has to bind, in order.
    pub fn bound_roles(&self) -> impl Iterator<Item = &Role> {
        self.roles.iter().filter(|role| matches!(role.holder, Holder::OneOf(_)))
    }
}

/// A weighted sum of slots that only a rate which mints or burns it may change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invariant {
    /// The weight of each slot in the sum.
    pub weights: Vec<(AccountId, AssetId, Integer)>,
}
