//! A checked model: its slots, its opening state and its rate book. It never changes.

use alloc::{vec, vec::Vec};

use crate::{
    AccountId, AssetId, Clock, Condition, Formula, Guard, Holder, Integer, Invariant, InvariantId,
    Nature, Part, Quantity, Rate, RateId, SlotId, Variable, limits,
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
    /// What must hold before every firing. Play is over once one of these fails.
    pub provided: Vec<Condition>,
    /// A weighted sum that gets a slot of its own to be known by, if it has any term.
    pub sum: Vec<(AccountId, AssetId, Integer)>,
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
    /// An outcome has no weight or not one basket for each role, or a draw has no outcome.
    #[error("an outcome of a rate is malformed")]
    Outcomes(RateId),
    /// A formula is malformed, names what its rate lacks, or reads the room of a slot with no cap.
    #[error("a formula of a rate is malformed")]
    Formula(RateId),
    /// A rate has a time and no rate waits, or a rate of the clock's needs what the clock cannot give.
    #[error("the time of a rate is malformed")]
    Timing(RateId),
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
    /// The slot of the clock that lists what is on its way here, if anything can be.
    pub coming: Option<SlotId>,
    pub(crate) weights: Vec<(InvariantId, Integer)>,
}

impl Slot {
    fn empty(account: AccountId, asset: AssetId, cap: Option<Quantity>) -> Self {
        Self { account, asset, opening: Quantity::ZERO, cap, coming: None, weights: Vec::new() }
    }
}

/// A checked model.
///
/// Slots are in the order of their account, then their asset. After them come those that no rate
/// can name: [`Nature`]'s where there is chance, the [`Clock`]'s where there is time, one for a sum,
/// and last the turns left, where turns are capped.
#[derive(Debug)]
pub struct Rules {
    slots: Vec<Slot>,
    /// Where each account's slots begin, and where the last one's end.
    first_slots: Vec<usize>,
    assets: usize,
    rates: Vec<Rate>,
    nature: Option<Nature>,
    time: Option<Clock>,
    sum: Option<(SlotId, Vec<(SlotId, Integer)>)>,
    clock: Option<SlotId>,
    pub(crate) provided: Vec<(SlotId, Guard)>,
    pub(crate) has_invariants: bool,
}

impl Rules {
    /// Checks a blueprint.
    pub fn new(blueprint: Blueprint) -> Result<Self, RulesError> {
        for (index, rate) in blueprint.rates.iter().enumerate() {
            check_rate(RateId::new(index), rate, blueprint.invariants.len())?;
        }
        check_sizes(&blueprint)?;
        let mentioned = mentioned_assets(&blueprint)?;
        let declared = mentioned.iter().map(Vec::len).sum();
        within(declared, limits::SLOTS, "slots")?;
        let mut slots = Vec::with_capacity(declared);
        let mut first_slots = vec![0];
        for (account, assets) in mentioned.into_iter().enumerate() {
            for asset in assets {
                let cap = blueprint.asset_caps.get(asset.index()).ok_or(RulesError::UnknownId)?;
                slots.push(Slot::empty(AccountId::new(account), asset, cap.clone()));
            }
            first_slots.push(slots.len());
        }
        let mut rules = Self {
            slots,
            first_slots,
            assets: blueprint.asset_caps.len(),
            rates: blueprint.rates,
            nature: None,
            time: None,
            sum: None,
            clock: None,
            provided: Vec::new(),
            has_invariants: !blueprint.invariants.is_empty(),
        };
        rules.add_unnamed(blueprint.sum, blueprint.turns);
        for Condition { account, asset, guard } in blueprint.provided {
            let slot = rules.slot_of(account, asset).ok_or(RulesError::UnknownId)?;
            rules.provided.push((slot, guard));
        }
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
        rules.complete_rates()?;
        if rules.has_invariants {
            rules.declare(blueprint.invariants)?;
        }
        Ok(rules)
    }

    /// Adds the slots that no rate can name.
    fn add_unnamed(&mut self, sum: Vec<(AccountId, AssetId, Integer)>, turns: Option<Quantity>) {
        let (account, asset) = (AccountId::new(self.accounts()), self.unnamed_asset());
        let (mut slots, declared) = (Vec::new(), self.slots.len());
        let mut add = |opening| {
            slots.push(Slot { opening, ..Slot::empty(account, asset, None) });
            SlotId::new(declared + slots.len() - 1)
        };
        let drawn = || self.rates.iter().filter(|rate| !rate.outcomes.is_empty());
        self.nature = drawn().next().map(|_| {
            let odds = drawn().any(Rate::has_formulas).then(|| add(Quantity::ZERO));
            let [seed, draws, pending] = [Quantity::ZERO; 3].map(&mut add);
            let stages = drawn().flat_map(|rate| &rate.later_draws).map(|_| add(Quantity::ZERO));
            Nature { seed, draws, pending, odds, stages: stages.count() }
        });
        self.time = Clock::new(self, &mut add);
        let term = |(account, asset, weight)| Some((self.slot_of(account, asset)?, weight));
        self.sum = (!sum.is_empty())
            .then(|| (add(Quantity::ZERO), sum.into_iter().filter_map(term).collect()));
        self.clock = turns.map(add);
        self.slots.extend(slots);
        for &(slot, list) in self.time.iter().flat_map(|clock| &clock.queues) {
            self.slots[slot.index()].coming = Some(list);
        }
    }

    /// Checks what needs the slots, and fits the gifts of the clock's rates under their caps.
    fn complete_rates(&mut self) -> Result<(), RulesError> {
        for id in self.rate_ids() {
            let rate = &self.rates[id.index()];
            let is_timed = rate.timing.is_some() || rate.may_take_time() || rate.may_come_after();
            if is_timed && self.time.as_ref().is_none_or(|it| rate.waits() && it.wait != id) {
                return Err(RulesError::Timing(id));
            }
            let has_no_room = |variable: &Variable| {
                let Variable::Room((role, asset)) = *variable else { return false };
                let slots = rate.roles[role].holder.accounts().iter();
                slots
                    .filter_map(|&it| self.slot_of(it, asset))
                    .any(|it| self.slot(it).cap.is_none())
            };
            if rate.all_formulas().flat_map(Formula::variables).any(has_no_room) {
                return Err(RulesError::Formula(id));
            } else if rate.period().is_some() {
                self.rates[id.index()] = self.fitted(rate);
            }
        }
        Ok(())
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
            let is_varied = |(part, _): &(Part, _)| !matches!(part, Part::When | Part::Keep(_));
            let is_constant = !self.rates[rate.index()].formulas.iter().any(is_varied);
            let Some(bound) = self.bind(rate, &[]).ok().filter(|_| is_constant) else { continue };
            if let Some((invariant, change)) = self.broken_invariants(&bound).into_iter().next() {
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
    /// its balance is always zero. The [unnamed asset](Self::unnamed_asset) of any account is the time.
    pub fn slot_of(&self, account: AccountId, asset: AssetId) -> Option<SlotId> {
        if asset == self.unnamed_asset() {
            return self.time().map(|clock| clock.time);
        }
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

    /// The id after that of the last asset. Every slot that no rate can name has it.
    pub fn unnamed_asset(&self) -> AssetId {
        AssetId::new(self.assets)
    }

    /// The slots of time, where a rate waits.
    pub fn time(&self) -> Option<&Clock> {
        self.time.as_ref()
    }

    /// The slot that stands for a sum, and the terms of the sum. The slot itself stays empty.
    pub fn sum(&self) -> Option<(SlotId, &[(SlotId, Integer)])> {
        self.sum.as_ref().map(|(slot, terms)| (*slot, &terms[..]))
    }

    /// Whether every firing of a rate does the same, whatever the state, and ends at once.
    #[inline]
    pub fn is_constant(&self, rate: RateId) -> bool {
        let law = &self.rates[rate.index()];
        let is_timeless = || !law.waits() && self.time().is_some_and(|clock| clock.is_simple);
        !law.has_formulas() && (law.timing.is_none() || is_timeless())
    }

    /// Whether it declares any invariant.
    pub fn has_invariants(&self) -> bool {
        self.has_invariants
    }

    /// Nature's slots, where a rate has outcomes.
    pub fn nature(&self) -> Option<Nature> {
        self.nature
    }

    /// Whether a slot is an asset of a declared account, and not Nature's or the clock.
    pub fn is_declared(&self, slot: SlotId) -> bool {
        slot.index() < self.first_slots[self.accounts()]
    }

    /// How many accounts are declared.
    pub fn accounts(&self) -> usize {
        self.first_slots.len() - 1
    }

    /// The rate book, by id.
    pub fn rates(&self) -> &[Rate] {
        &self.rates
    }

    /// The id of every slot.
    pub fn slot_ids(&self) -> impl Iterator<Item = SlotId> + use<> {
        (0..self.slots.len()).map(SlotId::new)
    }

    /// The ids of those that are [declared](Self::is_declared).
    pub fn declared_slots(&self) -> impl Iterator<Item = SlotId> + use<> {
        (0..self.first_slots[self.accounts()]).map(SlotId::new)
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
        for (role, assets) in rate.parts() {
            let ways = role.holder.accounts().len();
            mentions = mentions.saturating_add(ways.saturating_mul(assets.len().max(1)));
        }
        within(rate.draws().count(), limits::DRAWS, "draws in one rate")?;
        if rate.has_formulas() {
            within(rate.choose.len(), limits::CHOSEN, "chosen numbers in one rate")?;
            within(
                rate.formula_size(),
                limits::FORMULA_NODES,
                "parts in the formulas of one rate",
            )?;
            mentions = mentions.saturating_add(rate.formula_size());
        }
        mentions = mentions.saturating_add(blueprint.provided.len());
    }
    within(mentions, limits::MENTIONS, "mentions of slots in its rates")
}

fn check_rate(id: RateId, rate: &Rate, invariants: usize) -> Result<(), RulesError> {
    if rate.mints.iter().chain(&rate.burns).any(|invariant| invariant.index() >= invariants) {
        return Err(RulesError::UnknownId);
    }
    if rate.outcomes.iter().any(|it| it.weight.is_zero() || it.produce.len() != rate.roles.len()) {
        return Err(RulesError::Outcomes(id));
    }
    if rate.draws().any(|outcomes| outcomes.is_empty()) {
        return Err(RulesError::Outcomes(id));
    }
    if !rate.has_sound_formulas() {
        return Err(RulesError::Formula(id));
    } else if !rate.has_sound_timing() {
        return Err(RulesError::Timing(id));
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
        let known = mentioned.get_mut(account.index()).ok_or(RulesError::UnknownId)?;
        for asset in assets {
            // The player opens with every asset in order, so most mentions need not be sorted.
            if known.get(asset.index()) != Some(asset) {
                known.push(*asset);
            }
        }
        Ok(())
    };
    for (account, asset, _) in blueprint.opening.iter().chain(&blueprint.slot_caps) {
        mention(*account, &[*asset])?;
    }
    for (account, asset, _) in blueprint.invariants.iter().flat_map(|sum| &sum.weights) {
        mention(*account, &[*asset])?;
    }
    // The time is no asset of an account.
    for condition in
        blueprint.provided.iter().filter(|it| it.asset.index() != blueprint.asset_caps.len())
    {
        mention(condition.account, &[condition.asset])?;
    }
    for (role, assets) in blueprint.rates.iter().flat_map(Rate::parts) {
        role.holder.accounts().iter().try_for_each(|account| mention(*account, &assets))?;
    }
    for assets in &mut mentioned {
        assets.sort_unstable();
        assets.dedup();
    }
    Ok(mentioned)
}
