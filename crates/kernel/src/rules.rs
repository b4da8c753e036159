//! A checked model: its slots, its opening state and its rate book. It never changes.

use alloc::{vec, vec::Vec};

use crate::{
    AccountId, AssetId, Holder, Integer, Invariant, InvariantId, Quantity, Rate, RateId, SlotId,
    limits,
};

/// Everything that [`Rules`] are made from, not yet checked.
#[derive(Clone, Debug, Default)]
pub struct Blueprint {
    /// How many accounts there are.
    pub accounts: usize,
    /// For each asset, the most that any one account may hold.
    pub asset_caps: Vec<Option<Quantity>>,
    /// Caps on single slots. Where several caps apply, the lowest holds.
    pub slot_caps: Vec<(AccountId, AssetId, Quantity)>,
    /// The opening balances. A zero makes a slot that nothing else has to mention.
    pub opening: Vec<(AccountId, AssetId, Quantity)>,
    /// The rate book.
    pub rates: Vec<Rate>,
    /// The declared invariants.
    pub invariants: Vec<Invariant>,
    /// How many single firings there may be in all.
    pub turns: Option<Quantity>,
}

/// Why a [`Blueprint`] is not a model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    /// An account, asset or invariant is used that the blueprint does not count.
    #[error("an id is out of range")]
    UnknownId,
    /// The model is past one of [`limits`].
    #[error("the model has more than {limit} {what}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How much is allowed.
        limit: usize,
    },
    /// A slot opens with more than it may hold.
    #[error("an opening balance is above its cap")]
    OpeningAboveCap(AccountId, AssetId),
    /// A role's accounts are none or out of order, or two roles are fixed to one account.
    #[error("a rate's roles cannot be given distinct accounts")]
    Roles(RateId),
    /// A rate with fixed roles changes an invariant, and does not mint or burn it.
    #[error("a rate changes an invariant that it does not mint or burn")]
    BreaksInvariant(RateId, InvariantId, Integer),
}

/// One asset in one account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The account.
    pub account: AccountId,
    /// The asset.
    pub asset: AssetId,
    /// What it holds at the start.
    pub opening: Quantity,
    /// The most that it may hold.
    pub cap: Option<Quantity>,
    pub(crate) weights: Vec<(InvariantId, Integer)>,
}

impl Slot {
    fn empty(account: AccountId, asset: AssetId, cap: Option<Quantity>) -> Self {
        Self { account, asset, opening: Quantity::ZERO, cap, weights: Vec::new() }
    }
}

/// A checked model.
///
/// Slots are in the order of their account, then their asset. Where turns are capped, the last
/// slot is the clock: the turns that are left, in an account that no rate can name.
#[derive(Debug)]
pub struct Rules {
    slots: Vec<Slot>,
    /// Where each account's slots begin, and where the last one's end.
    first_slots: Vec<usize>,
    assets: usize,
    rates: Vec<Rate>,
    clock: Option<SlotId>,
    pub(crate) has_invariants: bool,
}

impl Rules {
    /// Checks a blueprint.
    pub fn new(blueprint: Blueprint) -> Result<Self, RulesError> {
        check_sizes(&blueprint)?;
        for (index, rate) in blueprint.rates.iter().enumerate() {
            check_rate(RateId::new(index), rate, blueprint.invariants.len())?;
        }
        let mut slots = Vec::new();
        let mut first_slots = vec![0];
        for (account, assets) in mentioned_assets(&blueprint)?.into_iter().enumerate() {
            within(slots.len() + assets.len(), limits::SLOTS, "slots")?;
            for asset in assets {
                let cap = blueprint.asset_caps.get(asset.index()).ok_or(RulesError::UnknownId)?;
                slots.push(Slot::empty(AccountId::new(account), asset, cap.clone()));
            }
            first_slots.push(slots.len());
        }
        let clock = blueprint.turns.map(|turns| {
            let account = AccountId::new(blueprint.accounts);
            let asset = AssetId::new(blueprint.asset_caps.len());
            slots.push(Slot { opening: turns, ..Slot::empty(account, asset, None) });
            SlotId::new(slots.len() - 1)
        });

        let has_invariants = !blueprint.invariants.is_empty();
        let assets = blueprint.asset_caps.len();
        let mut rules =
            Self { slots, first_slots, assets, rates: blueprint.rates, clock, has_invariants };
        for (account, asset, quantity) in blueprint.opening {
            rules.mentioned(account, asset).opening += quantity;
        }
        for (account, asset, cap) in blueprint.slot_caps {
            let slot = rules.mentioned(account, asset);
            slot.cap = slot.cap.take().into_iter().chain([cap]).min();
        }
        let overfull = |slot: &&Slot| slot.cap.as_ref().is_some_and(|cap| slot.opening > *cap);
        if let Some(slot) = rules.slots.iter().find(overfull) {
            return Err(RulesError::OpeningAboveCap(slot.account, slot.asset));
        }
        if has_invariants {
            rules.declare(blueprint.invariants)?;
        }
        Ok(rules)
    }

    /// A rate that could never fire is more likely a mistake than a rule, so it is an error.
    fn declare(&mut self, invariants: Vec<Invariant>) -> Result<(), RulesError> {
        for (index, invariant) in invariants.into_iter().enumerate() {
            for (account, asset, weight) in invariant.weights {
                self.mentioned(account, asset).weights.push((InvariantId::new(index), weight));
            }
        }
        let terms = self.rates.iter().map(|rate| self.invariant_terms(rate));
        let terms = terms.fold(0, usize::saturating_add);
        within(terms, limits::MENTIONS, "terms of invariants on the slots of its rates")?;
        // Each firing looks its changes up in these.
        for rate in &mut self.rates {
            rate.mints.sort_unstable();
            rate.burns.sort_unstable();
        }
        for rate in self.rate_ids() {
            let Ok(bound) = self.bind(rate, &[]) else { continue };
            if let Some((invariant, change)) = self.broken_invariants(&bound).next() {
                return Err(RulesError::BreaksInvariant(rate, invariant, change));
            }
        }
        Ok(())
    }

    fn mentioned(&mut self, account: AccountId, asset: AssetId) -> &mut Slot {
        let slot = self.slot_of(account, asset).expect("every mention has made a slot");
        &mut self.slots[slot.index()]
    }

    /// The slot of an asset in an account. One that the model never mentions does not exist, and
    /// its balance is always zero.
    pub fn slot_of(&self, account: AccountId, asset: AssetId) -> Option<SlotId> {
        let &[first, end] = self.first_slots.get(account.index()..)?.first_chunk()?;
        // An account with a slot for every asset, as the player has, needs no search.
        if end - first == self.assets {
            return (asset.index() < self.assets).then(|| SlotId::new(first + asset.index()));
        }
        let at = self.slots[first..end].binary_search_by_key(&asset, |slot| slot.asset).ok()?;
        Some(SlotId::new(first + at))
    }

    /// Every slot, by its id.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// One slot.
    pub fn slot(&self, slot: SlotId) -> &Slot {
        &self.slots[slot.index()]
    }

    /// The slot that holds the turns left, where turns are capped.
    pub fn clock(&self) -> Option<SlotId> {
        self.clock
    }

    /// The rate book, by id.
    pub fn rates(&self) -> &[Rate] {
        &self.rates
    }

    /// The id of every rate.
    pub fn rate_ids(&self) -> impl Iterator<Item = RateId> + use<> {
        (0..self.rates.len()).map(RateId::new)
    }
}

fn within(count: usize, limit: usize, what: &'static str) -> Result<(), RulesError> {
    if count > limit { Err(RulesError::TooLarge { what, limit }) } else { Ok(()) }
}

fn check_sizes(blueprint: &Blueprint) -> Result<(), RulesError> {
    within(blueprint.accounts, limits::SLOTS, "accounts")?;
    within(blueprint.asset_caps.len(), limits::SLOTS, "assets")?;
    within(blueprint.rates.len(), limits::RATES, "rates")?;
    let mut mentions = 0usize;
    for rate in &blueprint.rates {
        within(rate.bound_roles().count(), limits::BOUND_ROLES, "bound roles in one rate")?;
        for role in &rate.roles {
            let slots = role.holder.accounts().len().saturating_mul(role.assets().len().max(1));
            mentions = mentions.saturating_add(slots);
        }
    }
    within(mentions, limits::MENTIONS, "mentions of slots in its rates")
}

fn check_rate(id: RateId, rate: &Rate, invariants: usize) -> Result<(), RulesError> {
    if rate.mints.iter().chain(&rate.burns).any(|invariant| invariant.index() >= invariants) {
        return Err(RulesError::UnknownId);
    }
    let mut fixed = Vec::new();
    for role in &rate.roles {
        match &role.holder {
            Holder::Fixed(account) => fixed.push(*account),
            Holder::OneOf(set) if !set.is_empty() && set.is_sorted_by(|a, b| a < b) => {}
            Holder::OneOf(_) => return Err(RulesError::Roles(id)),
        }
    }
    fixed.sort_unstable();
    if fixed.is_sorted_by(|a, b| a < b) { Ok(()) } else { Err(RulesError::Roles(id)) }
}

/// For each account, the assets that anything in the blueprint mentions there.
fn mentioned_assets(blueprint: &Blueprint) -> Result<Vec<Vec<AssetId>>, RulesError> {
    let mut mentioned = vec![Vec::new(); blueprint.accounts];
    let mut mention = |account: AccountId, assets: &[AssetId]| {
        let known = mentioned.get_mut(account.index()).ok_or(RulesError::UnknownId);
        known.map(|known| known.extend_from_slice(assets))
    };
    for (account, asset, _) in blueprint.opening.iter().chain(&blueprint.slot_caps) {
        mention(*account, &[*asset])?;
    }
    for (account, asset, _) in blueprint.invariants.iter().flat_map(|sum| &sum.weights) {
        mention(*account, &[*asset])?;
    }
    for role in blueprint.rates.iter().flat_map(|rate| &rate.roles) {
        let assets = role.assets();
        role.holder.accounts().iter().try_for_each(|account| mention(*account, &assets))?;
    }
    for assets in &mut mentioned {
        assets.sort_unstable();
        assets.dedup();
    }
    Ok(mentioned)
}
