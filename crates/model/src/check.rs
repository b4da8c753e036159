//! Checks a document as it was written, and finds what is wrong with it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use multiagent_evidence::{
    Digits, Document,
    document::{Good, Guard, Holding, Part, Rate, Role, Supply, Weight},
};
use multiagent_kernel::{self as kernel, AccountId, AssetId, Condition, Integer, Quantity, limits};

use crate::{Cause, Fault, Kind, Names, Place, names::check_name};

/// The distinct quotes of a model, times the bytes of the source that each is looked for in.
pub const QUOTE_SEARCH: usize = 2_000_000_000;

/// Looks up the names of one document, and holds its amounts to their limit.
pub(crate) struct Checker<'a> {
    pub(crate) document: &'a Document,
    pub(crate) names: &'a Names,
    player: AccountId,
    too_long: Quantity,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(document: &'a Document, names: &'a Names) -> Result<Self, Fault> {
        let player = names.account(&document.player).map_err(|cause| cause.at(Place::Player))?;
        Ok(Self { document, names, player, too_long: Quantity::from(10u8).pow(limits::DIGITS) })
    }

    /// Checks each declaration that the rules are made from.
    pub(crate) fn check_rules(&self) -> Result<(), Fault> {
        let document = self.document;
        if let Some(currency) = &document.currency {
            self.names.asset(currency).map_err(|cause| cause.at(Place::Currency))?;
        }
        each(&document.assets, Place::Asset, |asset| {
            if asset.decimals > limits::DECIMALS {
                return Err(Cause::TooManyDecimals);
            }
            asset.max.iter().try_for_each(|max| self.amount(max).map(drop))
        })?;
        each(&document.accounts, Place::Account, |account| self.check_held(&account.holds))?;
        each(&document.accounts, Place::Account, |account| self.check_held(&account.caps))?;
        let mut quoted = HashSet::new();
        each(&document.rates, Place::Rate, |rate| {
            self.check_rate(rate)?;
            self.check_grounds(rate, &mut quoted)
        })?;
        each(&document.invariants, Place::Invariant, |sum| self.check_sum(&sum.weights))?;
        if let Some(turns) = &document.turns {
            self.amount(turns).map_err(|cause| cause.at(Place::Turns))?;
        }
        self.check_aims()?;
        self.ends().map(drop)
    }

    /// The fault of each account and rate that has one.
    pub(crate) fn faults(&self) -> impl Iterator<Item = Fault> {
        let accounts = self.document.accounts.iter().enumerate().filter_map(|(at, account)| {
            let checked = self.check_held(&account.holds).and(self.check_held(&account.caps));
            Some(checked.err()?.at(Place::Account(at)))
        });
        let rates = self.document.rates.iter().enumerate();
        accounts.chain(
            rates.filter_map(|(at, rate)| Some(self.check_rate(rate).err()?.at(Place::Rate(at)))),
        )
    }

    /// Amounts of one asset are added up when a document is given its one spelling, and the sum may
    /// be too long where no part was.
    pub(crate) fn check_sums(&self) -> Result<(), Fault> {
        each(&self.document.accounts, Place::Account, |account| self.check_held(&account.holds))?;
        each(&self.document.rates, Place::Rate, |rate| {
            let prizes = rate.outcomes.iter().map(|outcome| &outcome.produce);
            let mut goods = prizes.chain([&rate.consume, &rate.produce, &rate.keep]).flatten();
            goods.try_for_each(|good| self.amount(&good.amount).map(drop))
        })
        .map(drop)
    }

    pub(crate) fn goal(&self) -> Result<Vec<Condition>, Fault> {
        each(&self.document.goal, Place::Goal, |part| self.condition(part))
    }

    pub(crate) fn ends(&self) -> Result<Vec<Condition>, Fault> {
        if self.document.ends.len() > limits::ENDS {
            let cause = Cause::TooLarge { what: "conditions that end play", limit: limits::ENDS };
            return Err(cause.at(Place::End(limits::ENDS)));
        }
        each(&self.document.ends, Place::End, |end| self.condition(end))
    }

    pub(crate) fn estimates(&self) -> Result<Vec<(Vec<Condition>, Quantity)>, Fault> {
        each(&self.document.estimates, Place::Estimate, |estimate| {
            Ok((self.conditions(&estimate.guards)?, self.amount(&estimate.value)?))
        })
    }

    pub(crate) fn conditions(&self, guards: &[Guard]) -> Result<Vec<Condition>, Cause> {
        guards.iter().map(|guard| self.condition(guard)).collect()
    }

    pub(crate) fn weights(
        &self,
        terms: &[Weight],
    ) -> Result<Vec<(AccountId, AssetId, Integer)>, Cause> {
        let weights = terms.iter().map(|term| {
            self.amount(&Digits(term.weight.0.clone().into_parts().1))?;
            Ok((
                self.account(&term.of)?,
                self.names.asset_or_time(&term.asset)?,
                term.weight.0.clone(),
            ))
        });
        weights.collect()
    }

    /// Checks a sum in which the time has no place.
    pub(crate) fn check_sum(&self, terms: &[Weight]) -> Result<(), Cause> {
        terms.iter().try_for_each(|term| self.names.asset(&term.asset).map(drop))?;
        self.weights(terms).map(drop)
    }

    fn condition(&self, guard: &Guard) -> Result<Condition, Cause> {
        let (account, value) = (self.account(&guard.of)?, self.amount(&guard.value)?);
        let asset = self.names.asset_or_time(&guard.asset)?;
        Ok(Condition { account, asset, guard: kernel::Guard { comparison: guard.op, value } })
    }

    pub(crate) fn amount(&self, amount: &Digits<Quantity>) -> Result<Quantity, Cause> {
        if amount.0 < self.too_long { Ok(amount.0.clone()) } else { Err(Cause::TooManyDigits) }
    }

    pub(crate) fn account(&self, of: &Option<String>) -> Result<AccountId, Cause> {
        of.as_ref().map_or(Ok(self.player), |name| self.names.account(name))
    }

    fn check_held(&self, holdings: &[Holding]) -> Result<(), Cause> {
        holdings
            .iter()
            .try_for_each(|it| self.names.asset(&it.asset).and(self.amount(&it.amount)).map(drop))
    }

    fn check_rate(&self, rate: &Rate) -> Result<(), Cause> {
        let mut parameters: Vec<_> = rate.args.0.iter().map(|(name, _)| name).collect();
        parameters.sort_unstable();
        if let Some(pair) = parameters.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Cause::Duplicate { kind: Kind::Parameter, name: pair[0].clone() });
        }
        if let Some(name) = rate.by.clone().filter(|_| self.document.players.is_empty()) {
            return Err(Cause::Unknown { kind: Kind::Player, name });
        }
        self.check_roles(&rate.roles)?;
        let check_party = |of: &Option<String>| {
            let is_role = rate.roles.iter().any(|role| Some(&role.name) == of.as_ref());
            if is_role { Ok(()) } else { self.account(of).map(drop) }
        };
        check_party(&rate.by)?;
        let check_good = |good: &Good| {
            check_party(&good.of)?;
            self.names.asset(&good.asset).and(self.amount(&good.amount)).map(drop)
        };
        let goods = [&rate.consume, &rate.produce, &rate.keep].into_iter().flatten();
        goods.clone().try_for_each(check_good)?;
        for guard in &rate.guards {
            check_party(&guard.of)?;
            self.amount(&guard.value).and(self.names.asset(&guard.asset))?;
        }
        self.check_formulas(rate, &check_party)?;
        self.check_timing(rate)?;
        if !rate.offers.is_empty() {
            let given = rate.consume.iter().chain(&rate.keep).filter(|it| !it.amount.0.is_zero());
            let varying = rate.formulas.iter().filter_map(|it| match &it.part {
                Part::Consume(place) | Part::Keep(place) | Part::Set(place) => Some(&place.of),
                _ => None,
            });
            let givers: BTreeSet<_> =
                given.map(|good| &good.of).chain(varying).map(|of| self.party(of)).collect();
            if let Some(offer) = rate.offers.iter().find(|offer| !givers.contains(offer)) {
                check_party(&Some(offer.clone()))?;
                return Err(Cause::NothingOffered(offer.clone()));
            }
        }
        for outcome in &rate.outcomes {
            outcome.produce.iter().try_for_each(check_good)?;
            self.amount(&outcome.weight)?;
        }
        if !rate.outcomes.is_empty() {
            let goods = goods.chain(rate.outcomes.iter().flat_map(|outcome| &outcome.produce));
            let named = goods.map(|it| &it.of).chain(rate.guards.iter().map(|it| &it.of));
            let roles = rate.roles.iter().map(|role| &role.name);
            let parties: BTreeSet<_> = named.map(|of| self.party(of)).chain(roles).collect();
            let outcomes = rate.outcomes.iter().filter(|it| !it.weight.0.is_zero()).count();
            if rate.draws().any(|draw| draw.iter().all(|it| it.weight.0.is_zero())) {
                return Err(Cause::NoOutcome);
            } else if rate.draws().enumerate().any(|(at, draw)| draw[0].draw != at) {
                return Err(Cause::DrawOrder);
            } else if outcomes.saturating_mul(parties.len()) > limits::MENTIONS {
                let what = "for the outcomes of a rate times its accounts";
                return Err(Cause::TooLarge { what, limit: limits::MENTIONS });
            }
        }
        rate.mints
            .iter()
            .chain(&rate.burns)
            .try_for_each(|name| self.names.invariant(name).map(drop))
    }

    /// The role or the account that a good is of.
    pub(crate) fn party<'b>(&'b self, of: &'b Option<String>) -> &'b String {
        of.as_ref().unwrap_or(&self.document.player)
    }

    fn check_roles(&self, roles: &[Role]) -> Result<(), Cause> {
        if roles.len() > limits::BOUND_ROLES {
            return Err(Cause::TooLarge { what: "roles in one rate", limit: limits::BOUND_ROLES });
        }
        for (at, Role { name, accounts }) in roles.iter().enumerate() {
            check_name(Kind::Role, name)?;
            if roles[..at].iter().any(|earlier| earlier.name == *name) {
                return Err(Cause::Duplicate { kind: Kind::Role, name: name.clone() });
            } else if self.names.account(name).is_ok() {
                return Err(Cause::RoleIsAccount(name.clone()));
            } else if accounts.is_empty() {
                return Err(Cause::EmptyRole(name.clone()));
            }
            accounts.iter().try_for_each(|account| self.names.account(account).map(drop))?;
        }
        Ok(())
    }

    /// Checks what a rate says of the prose and of its supply. A quote is looked for only once.
    fn check_grounds(&self, rate: &Rate, quoted: &mut HashSet<String>) -> Result<(), Cause> {
        let unlimited = match &rate.supply {
            Some(Supply::Unlimited(quote)) => Some(quote),
            Some(Supply::Resource(asset)) => {
                self.names.asset(asset)?;
                let mut changes = BTreeMap::<_, Integer>::new();
                for (goods, sign) in [(&rate.consume, -1), (&rate.produce, 1)] {
                    for good in goods.iter().filter(|good| good.asset == *asset) {
                        let owner = self.party(&good.of);
                        *changes.entry(owner).or_default() += Integer::from(sign) * &good.amount.0;
                    }
                }
                if changes.values().all(Integer::is_zero) {
                    return Err(Cause::SupplyUnchanged(asset.clone()));
                }
                None
            }
            None => None,
        };
        let source = self.document.source.as_deref().unwrap_or_default();
        for quote in rate.clauses.iter().chain(unlimited) {
            if quote.trim().is_empty() {
                return Err(Cause::BlankQuote);
            }
            if quoted.len().saturating_mul(source.len()) > QUOTE_SEARCH {
                let what = "for its distinct quotes times the bytes of its source";
                return Err(Cause::TooLarge { what, limit: QUOTE_SEARCH });
            }
            if quoted.insert(quote.clone()) && !source.contains(quote) {
                return Err(Cause::NotInSource(quote.clone()));
            }
        }
        Ok(())
    }
}

/// Checks each of a list of declarations, and places a fault at the one that has it.
pub(crate) fn each<T, U>(
    items: impl IntoIterator<Item = T>,
    place: fn(usize) -> Place,
    mut check: impl FnMut(T) -> Result<U, Cause>,
) -> Result<Vec<U>, Fault> {
    let placed = |(at, item)| check(item).map_err(|cause| cause.at(place(at)));
    items.into_iter().enumerate().map(placed).collect()
}
