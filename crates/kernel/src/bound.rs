//! A rate with an account for each role, and so with an effect on each of its slots.

use alloc::{vec, vec::Vec};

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
    /// What each outcome of the rate then adds. It may be empty, where none adds anything.
    pub prizes: Vec<Quantity>,
}

impl Effect {
    /// An effect that asks for nothing and does nothing yet.
    fn on(slot: SlotId) -> Self {
        let [consume, produce, keep] = [Quantity::ZERO; 3];
        Self { slot, consume, produce, keep, guards: Vec::new(), prizes: Vec::new() }
    }

    /// What an outcome adds to the slot.
    pub fn prize(&self, outcome: usize) -> &Quantity {
        static NOTHING: Quantity = Quantity::ZERO;
        self.prizes.get(outcome).unwrap_or(&NOTHING)
    }

    /// The most that any outcome adds. A firing has to leave room for it.
    pub fn top_prize(&self) -> Quantity {
        self.prizes.iter().max().cloned().unwrap_or_default()
    }

    /// By how much one firing changes the slot.
    pub fn delta(&self) -> Integer {
        Integer::from(self.produce.clone()) - &self.consume
    }
}

/// A rate with an account for each role.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoundRate {
    /// The rate.
    pub rate: RateId,
    /// The accounts of the roles that are not fixed, in the order of the roles.
    pub accounts: Vec<AccountId>,
    /// One effect for each slot that is read or changed, the clock included, in slot order. Nature's
    /// slots are not among them.
    pub effects: Vec<Effect>,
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
            (accounts.iter().copied().enumerate(), 1 + self.provided.len());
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
                prizes: law.outcomes.iter().map(|it| it.produce[at].get(asset)).collect(),
            }));
            for (asset, guard) in &role.guards {
                effects[first + assets.partition_point(|a| a < asset)].guards.push(guard.clone());
            }
        }
        for (slot, guard) in &self.provided {
            let at =
                effects.binary_search_by_key(slot, |effect| effect.slot).unwrap_or_else(|at| {
                    effects.insert(at, Effect::on(*slot));
                    at
                });
            effects[at].guards.push(guard.clone());
        }
        effects
            .extend(self.clock().map(|slot| Effect { consume: Quantity::ONE, ..Effect::on(slot) }));
        Ok(BoundRate { rate, accounts: accounts.to_vec(), effects })
    }

    /// The effects of a firing that leaves a draw pending, or else of one of its outcomes.
    pub fn with_nature(&self, bound: &BoundRate, outcome: Option<usize>) -> Vec<Effect> {
        let nature = self.nature().expect("the rate has outcomes");
        let (ticket, pending) =
            (self.ticket(bound.rate, &bound.accounts), Effect::on(nature.pending));
        let mut effects: Vec<_> = match outcome {
            None => bound
                .effects
                .iter()
                .cloned()
                .chain([Effect { produce: ticket, ..pending }])
                .collect(),
            Some(outcome) => {
                let given = bound.effects.iter().map(|it| (it.slot, it.prize(outcome).clone()));
                let given =
                    given.filter(|it| !it.1.is_zero()).chain([(nature.draws, Quantity::ONE)]);
                let given = given.map(|(slot, produce)| Effect { produce, ..Effect::on(slot) });
                given.chain([Effect { consume: ticket, ..pending }]).collect()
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
        let of_role = |(role, assets): (&Role, Vec<AssetId>)| {
            let of_account = |&account: &AccountId| -> usize {
                let slots = assets.iter().filter_map(|&asset| self.slot_of(account, asset));
                slots.map(|slot| self.slot(slot).weights.len()).sum()
            };
            role.holder.accounts().iter().map(of_account).max()
        };
        let terms = rate.parts().filter_map(of_role).fold(0, usize::saturating_add);
        terms.saturating_mul(rate.outcomes.len().max(1))
    }

    /// By how much one firing, with one of its outcomes, changes each invariant that it changes.
    pub(crate) fn invariant_changes(
        &self,
        bound: &BoundRate,
        outcome: usize,
    ) -> impl Iterator<Item = (InvariantId, Integer)> + use<> {
        let mut changes: Vec<(InvariantId, Integer)> = Vec::new();
        for effect in &bound.effects {
            for (invariant, weight) in &self.slot(effect.slot).weights {
                let mut change = effect.delta();
                if let Some(prize) = effect.prizes.get(outcome) {
                    change += prize;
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

    /// The changes of invariants that the rate has not declared, by the first outcome that has any.
    pub(crate) fn broken_invariants(&self, bound: &BoundRate) -> Vec<(InvariantId, Integer)> {
        let rate = &self.rates()[bound.rate.index()];
        let is_undeclared = |(invariant, change): &(InvariantId, Integer)| {
            let declared = if *change > Integer::ZERO { &rate.mints } else { &rate.burns };
            declared.binary_search(invariant).is_err()
        };
        let outcomes = 0..if self.has_invariants { rate.outcomes.len().max(1) } else { 0 };
        let mut broken =
            outcomes.map(|it| self.invariant_changes(bound, it).filter(is_undeclared).collect());
        broken.find(|it: &Vec<_>| !it.is_empty()).unwrap_or_default()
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
