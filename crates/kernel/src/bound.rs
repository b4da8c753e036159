//! A rate with an account for each role, and so with an effect on each of its slots.

use alloc::{collections::BTreeMap, vec, vec::Vec};

use crate::{
    AccountId, AssetId, Guard, Holder, Integer, InvariantId, Quantity, Rate, RateId, Refusal, Role,
    Rules, SlotId,
};

/// What one firing asks of one slot, and does to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    /// The slot.
    pub slot: SlotId,
    /// What leaves it.
    pub consume: Quantity,
    /// What enters it.
    pub produce: Quantity,
    /// What it must hold on top of what leaves it.
    pub keep: Quantity,
    /// What must be true of it before the firing.
    pub guards: Vec<Guard>,
    /// The outcomes of the rate that then add something, in order.
    pub prizes: Vec<Prize>,
}

/// What one outcome adds to a slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prize {
    /// The position of its draw.
    pub draw: usize,
    /// Its own, among all outcomes of the rate.
    pub outcome: usize,
    /// How much.
    pub amount: Quantity,
}

impl Effect {
    /// An effect that asks for nothing and does nothing yet.
    pub(crate) fn on(slot: SlotId) -> Self {
        let [consume, produce, keep] = [Quantity::ZERO; 3];
        Self { slot, consume, produce, keep, guards: Vec::new(), prizes: Vec::new() }
    }

    /// What an outcome adds to the slot.
    pub fn prize(&self, outcome: usize) -> &Quantity {
        static NOTHING: Quantity = Quantity::ZERO;
        let found = self.prizes.binary_search_by_key(&outcome, |prize| prize.outcome);
        found.map_or(&NOTHING, |at| &self.prizes[at].amount)
    }

    /// The most that its draws add together. A firing has to leave room for it.
    pub fn top_prize(&self) -> Quantity {
        self.prizes_by_draw().map(|(_, top)| top).sum()
    }

    /// The prizes of each draw that has any, and the most that one of them adds.
    pub(crate) fn prizes_by_draw(&self) -> impl Iterator<Item = (&[Prize], &Quantity)> {
        let draws = self.prizes.chunk_by(|one, next| one.draw == next.draw);
        draws.filter_map(|draw| Some((draw, draw.iter().map(|prize| &prize.amount).max()?)))
    }

    /// By how much one firing changes the slot.
    pub fn delta(&self) -> Integer {
        Integer::from(self.produce.clone()) - &self.consume
    }
}

/// A rate with an account for each role. Until it is [resolved](Rules::resolve), it has only the
/// constant parts of the rate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoundRate {
    /// The rate.
    pub rate: RateId,
    /// The accounts of the roles that are not fixed, in the order of the roles.
    pub accounts: Vec<AccountId>,
    /// One effect for each slot that is read or changed, the clock included, in slot order. Nature's
    /// slots are not among them.
    pub effects: Vec<Effect>,
    /// How long whoever fires it is busy.
    pub takes: Quantity,
    /// How much longer its goods take to arrive.
    pub after: Quantity,
    /// The weight of each outcome, once it is [resolved](Rules::resolve). Until then there are none.
    pub weights: Vec<Quantity>,
}

impl BoundRate {
    /// The effect on a slot, if it is read or changed.
    pub fn effect(&self, slot: SlotId) -> Option<&Effect> {
        self.effects.binary_search_by_key(&slot, |it| it.slot).ok().map(|at| &self.effects[at])
    }
}

impl Rules {
    /// A rate, if there is an account for each of its roles that is not fixed.
    fn law(&self, rate: RateId, accounts: &[AccountId]) -> Result<&Rate, Refusal> {
        let law = self.rates().get(rate.index()).ok_or(Refusal::UnknownRate)?;
        let (expected, given) = (law.bound_roles().count(), accounts.len());
        if given == expected { Ok(law) } else { Err(Refusal::RoleCount { expected, given }) }
    }

    /// About how many amounts one firing reads or changes, over all of its outcomes. This takes no
    /// arithmetic on any of them.
    pub fn work(&self, rate: RateId, accounts: &[AccountId]) -> Result<usize, Refusal> {
        let law = self.law(rate, accounts)?;
        let (mut given, mut terms) =
            (accounts.iter().copied().enumerate(), 1 + self.provided.len() + law.formula_size());
        for (at, role) in law.roles.iter().enumerate() {
            let account = role.account(&mut given)?;
            let prizes = law.outcomes.iter().map(|outcome| &outcome.produce[at]);
            let goods = [&role.consume, &role.produce, &role.keep]
                .into_iter()
                .chain(prizes)
                .flat_map(|it| it.iter());
            let sums =
                |asset| self.slot_of(account, asset).map_or(0, |it| self.slot(it).weights.len());
            terms += role.guards.len() + goods.map(|(asset, _)| 1 + sums(asset)).sum::<usize>();
        }
        Ok(terms.saturating_mul(1 + law.outcomes.len()))
    }

    /// Gives each role of a rate that is not fixed the next of `accounts`.
    pub fn bind(&self, rate: RateId, accounts: &[AccountId]) -> Result<BoundRate, Refusal> {
        let law = self.law(rate, accounts)?;
        let mut given = accounts.iter().copied().enumerate();
        let mut cast = Vec::with_capacity(law.roles.len());
        for (at, (role, assets)) in law.parts().enumerate() {
            cast.push((role.account(&mut given)?, at, assets));
        }
        cast.sort_unstable_by_key(|part| part.0);
        if let Some(pair) = cast.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Refusal::TwoRoles(pair[0].0));
        }

        let mut effects = Vec::with_capacity(cast.iter().map(|part| part.2.len()).sum());
        for (account, at, assets) in cast {
            let (role, first) = (&law.roles[at], effects.len());
            effects.extend(assets.iter().map(|&asset| Effect {
                slot: self.slot_of(account, asset).expect("every mention has made a slot"),
                consume: role.consume.get(asset),
                produce: role.produce.get(asset),
                keep: role.keep.get(asset),
                guards: Vec::new(),
                prizes: Vec::new(),
            }));
            for (outcome, chance) in law.outcomes.iter().enumerate() {
                for (asset, amount) in chance.produce[at].iter() {
                    let prize =
                        Prize { draw: law.draw_of(outcome), outcome, amount: amount.clone() };
                    effects[first + assets.partition_point(|a| *a < asset)].prizes.push(prize);
                }
            }
            for (asset, guard) in &role.guards {
                effects[first + assets.partition_point(|a| a < asset)].guards.push(guard.clone());
            }
        }
        let (accounts, [takes, after]) = (accounts.to_vec(), [Quantity::ZERO; 2]);
        let mut bound = BoundRate { rate, accounts, effects, takes, after, weights: Vec::new() };
        for (slot, guard) in &self.provided {
            bound.effect_mut(*slot).guards.push(guard.clone());
        }
        if let Some(clock) = self.time() {
            self.bind_time(&mut bound, clock);
        }
        let turns = self.clock().filter(|_| law.period().is_none());
        bound
            .effects
            .extend(turns.map(|slot| Effect { consume: Quantity::ONE, ..Effect::on(slot) }));
        Ok(bound)
    }

    /// The effects of a firing that leaves a draw pending, or else of one of its outcomes.
    pub fn with_nature(&self, bound: &BoundRate, outcome: Option<usize>) -> Vec<Effect> {
        let nature = self.nature().expect("the rate has outcomes");
        let law = &self.rates()[bound.rate.index()];
        let ticket = |draw| self.ticket(bound.rate, &bound.accounts, draw);
        let pending = Effect::on(nature.pending);
        let mut effects: Vec<_> = match outcome {
            None => bound
                .effects
                .iter()
                .cloned()
                .chain([Effect { produce: ticket(0), ..pending }])
                .collect(),
            Some(outcome) => {
                let given = bound.effects.iter().map(|it| (it.slot, it.prize(outcome).clone()));
                let given =
                    given.filter(|it| !it.1.is_zero()).chain([(nature.draws, Quantity::ONE)]);
                let given = given.map(|(slot, produce)| Effect { produce, ..Effect::on(slot) });
                let draw = law.draw_of(outcome);
                let is_last = draw == law.later_draws.len();
                let produce = if is_last { Quantity::ZERO } else { ticket(draw + 1) };
                given.chain([Effect { consume: ticket(draw), produce, ..pending }]).collect()
            }
        };
        effects.sort_by_key(|effect| effect.slot);
        effects
    }

    /// Every way to bind a rate, in the order of the accounts.
    pub fn bindings(&self, rate: RateId) -> impl Iterator<Item = BoundRate> {
        let sets: Vec<_> =
            self.rates()[rate.index()].bound_roles().map(|role| role.holder.accounts()).collect();
        let first = vec![0; sets.len()];
        let sizes: Vec<_> = sets.iter().map(|set| set.len()).collect();
        let choices = core::iter::successors(Some(first), move |choice| {
            let turning = (0..choice.len()).rfind(|&role| choice[role] + 1 < sizes[role])?;
            let mut next = choice.clone();
            next[turning] += 1;
            next[turning + 1..].fill(0);
            Some(next)
        });
        choices.filter_map(move |choice| {
            let accounts: Vec<_> = sets.iter().zip(choice).map(|(set, at)| set[at]).collect();
            self.bind(rate, &accounts).ok()
        })
    }

    /// The most terms of invariants that one firing of a rate has to add up.
    pub(crate) fn invariant_terms(&self, rate: &Rate) -> usize {
        if !self.has_invariants {
            return 0;
        }
        let of_role = |(at, (role, mut assets)): (usize, (&Role, Vec<AssetId>))| {
            let prizes = rate.outcomes.iter().flat_map(|outcome| outcome.produce[at].iter());
            assets.extend(prizes.map(|(asset, _)| asset));
            let of_account = |&account: &AccountId| -> usize {
                let slots = assets.iter().filter_map(|&asset| self.slot_of(account, asset));
                slots.map(|slot| self.slot(slot).weights.len()).sum()
            };
            role.holder.accounts().iter().map(of_account).max()
        };
        rate.parts().enumerate().filter_map(of_role).fold(0, usize::saturating_add)
    }

    /// By how much one firing, with an outcome or with none, changes each invariant that it
    /// changes. An outcome of a later draw counts alone.
    pub(crate) fn invariant_changes(
        &self,
        bound: &BoundRate,
        outcome: Option<usize>,
    ) -> impl Iterator<Item = (InvariantId, Integer)> + use<> {
        let mut changes: Vec<(InvariantId, Integer)> = Vec::new();
        let is_later = outcome.is_some_and(|it| self.rates()[bound.rate.index()].draw_of(it) > 0);
        for effect in &bound.effects {
            for (invariant, weight) in &self.slot(effect.slot).weights {
                let mut change = if is_later { Integer::ZERO } else { effect.delta() };
                if let Some(outcome) = outcome {
                    change += effect.prize(outcome);
                }
                changes.push((*invariant, if weight.is_one() { change } else { change * weight }));
            }
        }
        changes.sort_unstable_by_key(|term| term.0);
        changes.dedup_by(|term, sum| {
            let is_same = term.0 == sum.0;
            if is_same {
                sum.1 += &term.1;
            }
            is_same
        });
        changes.into_iter().filter(|(_, change)| !change.is_zero())
    }

    /// The furthest that a firing may change each invariant in a way that its rate has not declared.
    pub fn broken_invariants(&self, bound: &BoundRate) -> Vec<(InvariantId, Integer)> {
        if !self.has_invariants {
            return Vec::new();
        }
        let rate = &self.rates()[bound.rate.index()];
        let mut drawn = BTreeMap::<_, BTreeMap<_, Integer>>::new();
        for effect in &bound.effects {
            for (invariant, weight) in &self.slot(effect.slot).weights {
                for Prize { draw, outcome, amount } in &effect.prizes {
                    let changes = drawn.entry((*invariant, *draw)).or_default();
                    *changes.entry(outcome).or_default() += weight * amount;
                }
            }
        }
        let certain = self.invariant_changes(bound, None);
        let mut ends: BTreeMap<_, _> = certain.map(|(id, it)| (id, [it.clone(), it])).collect();
        for ((invariant, draw), changes) in drawn {
            let may_come =
                |outcome: &usize| !bound.weights.get(*outcome).is_some_and(Quantity::is_zero);
            let outcomes = rate.outcomes_of(draw).filter(may_come).count();
            let blank = (changes.len() < outcomes).then_some(Integer::ZERO);
            let changes = changes.values().chain(&blank);
            let [least, most] = ends.entry(invariant).or_default();
            *least += changes.clone().min().expect("a draw has outcomes");
            *most += changes.max().expect("a draw has outcomes");
        }
        let undeclared = |(id, [least, most]): (InvariantId, [Integer; 2])| {
            let mints = most > Integer::ZERO && rate.mints.binary_search(&id).is_err();
            let burns = least < Integer::ZERO && rate.burns.binary_search(&id).is_err();
            (mints || burns).then_some((id, if mints { most } else { least }))
        };
        ends.into_iter().filter_map(undeclared).collect()
    }
}

impl Role {
    /// Its fixed account, or else the next of those that an exchange gives, which were counted.
    fn account(
        &self,
        given: &mut impl Iterator<Item = (usize, AccountId)>,
    ) -> Result<AccountId, Refusal> {
        match &self.holder {
            Holder::Fixed(account) => Ok(*account),
            Holder::OneOf(allowed) => {
                let (role, account) = given.next().expect("the accounts were counted");
                if is_among(account, allowed) {
                    Ok(account)
                } else {
                    Err(Refusal::NotInRole { role, account })
                }
            }
        }
    }
}

/// Whether an account is one of some that are in rising order.
///
/// Each is at least one above the one before, so the two ends leave only as many positions to
/// search as the set has gaps. A role that is open to a whole run of accounts needs no search.
fn is_among(account: AccountId, set: &[AccountId]) -> bool {
    let (Some(first), Some(last)) = (set.first(), set.last()) else { return false };
    if !(first..=last).contains(&&account) {
        return false;
    }
    let earliest = (set.len() - 1).saturating_sub(last.index() - account.index());
    let latest = (set.len() - 1).min(account.index() - first.index());
    set[earliest..=latest].binary_search(&account).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_admits_exactly_its_accounts_whatever_the_gaps() {
        for members in 0..1u32 << 10 {
            let is_member = |index: &usize| members >> index & 1 == 1;
            let set: Vec<_> = (0..10).filter(is_member).map(AccountId::new).collect();
            for index in 0..12 {
                assert_eq!(is_among(AccountId::new(index), &set), is_member(&index));
            }
        }
    }
}
