//! Checks a document, and lowers it to the kernel's rules.

use std::collections::{BTreeMap, HashSet};

use multiagent_kernel as kernel;
use multiagent_kernel::{
    AccountId, AssetId, Blueprint, Condition, Holder, Integer, Quantity, Rules, RulesError, limits,
};

use crate::{
    Cause, Cost, Digits, Document, Fault, Kind, Names, Place,
    document::{Guard, Holding, Rate, Supply, Weight},
    ending::negate,
    names::check_name,
};

pub(crate) struct Lowering<'a> {
    pub(crate) document: &'a Document,
    pub(crate) names: &'a Names,
    pub(crate) player: AccountId,
    too_long: Quantity,
}

/// Whose a good is. Bound roles come first, in the order of their declaration.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Party {
    Bound(usize),
    Fixed(AccountId),
}

/// What a party consumes, produces and keeps, and its guards.
type Part = ([Vec<(AssetId, Quantity)>; 3], Vec<(AssetId, kernel::Guard)>);

impl<'a> Lowering<'a> {
    pub(crate) fn new(document: &'a Document, names: &'a Names) -> Result<Self, Fault> {
        let player = names.account(&document.player).map_err(|cause| cause.at(Place::Player))?;
        Ok(Self { document, names, player, too_long: Quantity::from(10u8).pow(limits::DIGITS) })
    }

    pub(crate) fn rules(&self) -> Result<Rules, Fault> {
        let document = self.document;
        let asset_caps = each(&document.assets, Place::Asset, |asset| {
            if asset.decimals > limits::DECIMALS {
                return Err(Cause::TooManyDecimals);
            }
            asset.max.as_ref().map(|max| self.amount(max)).transpose()
        })?;
        let holds = each(&document.accounts, Place::Account, |it| self.held(&it.name, &it.holds))?;
        let caps = each(&document.accounts, Place::Account, |it| self.held(&it.name, &it.caps))?;
        let turns = document.turns.as_ref().map(|turns| self.amount(turns)).transpose();
        // The player has a slot for every asset, so that any of them can be a target.
        let empty = (0..asset_caps.len()).map(|at| (self.player, AssetId::new(at), Quantity::ZERO));
        let mut quoted = HashSet::new();
        let mut blueprint = Blueprint {
            accounts: document.accounts.len(),
            opening: holds.into_iter().flatten().chain(empty).collect(),
            asset_caps,
            slot_caps: caps.into_iter().flatten().collect(),
            rates: each(document.rates.each(), Place::Rate, |rate| {
                let lowered = self.rate(&rate)?;
                self.check_grounds(&rate, &mut quoted).map(|()| lowered)
            })?,
            invariants: each(&document.invariants, Place::Invariant, |sum| {
                Ok(kernel::Invariant { weights: self.weights(&sum.weights)? })
            })?,
            turns: turns.map_err(|cause| cause.at(Place::Turns))?,
            provided: Vec::new(),
        };
        blueprint.provided = each(self.ends()?, Place::End, |end| negate(&end, &blueprint))?;
        Rules::new(blueprint).map_err(|error| self.explain(error))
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

    pub(crate) fn costs(&self, rules: &Rules) -> Result<Vec<Cost>, Fault> {
        each(&self.document.minimize, Place::Cost, |cost| {
            let terms = self.weights(&cost.weights)?;
            if terms.is_empty() || terms.iter().any(|term| term.2 <= Integer::ZERO) {
                return Err(Cause::CostWeight);
            }
            self.sum(terms, rules)
        })
    }

    /// A slot that does not exist holds nothing for good, and so is left out.
    pub(crate) fn sum(
        &self,
        terms: Vec<(AccountId, AssetId, Integer)>,
        rules: &Rules,
    ) -> Result<Cost, Cause> {
        let assets: Vec<_> = terms.iter().map(|it| &self.document.assets[it.1.index()]).collect();
        if let Some(other) = assets.iter().find(|other| other.decimals != assets[0].decimals) {
            return Err(Cause::CostDecimals(assets[0].name.clone(), other.name.clone()));
        }
        let mut weights = BTreeMap::<_, Integer>::new();
        for (account, asset, weight) in terms {
            if let Some(slot) = rules.slot_of(account, asset) {
                *weights.entry(slot).or_default() += weight;
            }
        }
        let decimals = assets.first().map_or(0, |asset| asset.decimals);
        Ok(Cost { weights: weights.into_iter().collect(), decimals })
    }

    pub(crate) fn conditions(&self, guards: &[Guard]) -> Result<Vec<Condition>, Cause> {
        guards.iter().map(|guard| self.condition(guard)).collect()
    }

    fn condition(&self, guard: &Guard) -> Result<Condition, Cause> {
        let account = self.account(&guard.of)?;
        self.guard(guard).map(|(asset, guard)| Condition { account, asset, guard })
    }

    fn amount(&self, amount: &Digits<Quantity>) -> Result<Quantity, Cause> {
        if amount.0 < self.too_long { Ok(amount.0.clone()) } else { Err(Cause::TooManyDigits) }
    }

    fn account(&self, of: &Option<String>) -> Result<AccountId, Cause> {
        of.as_ref().map_or(Ok(self.player), |name| self.names.account(name))
    }

    fn held(
        &self,
        account: &str,
        holdings: &[Holding],
    ) -> Result<Vec<(AccountId, AssetId, Quantity)>, Cause> {
        let account = self.names.account(account)?;
        (holdings.iter())
            .map(|it| Ok((account, self.names.asset(&it.asset)?, self.amount(&it.amount)?)))
            .collect()
    }

    fn guard(&self, guard: &Guard) -> Result<(AssetId, kernel::Guard), Cause> {
        let value = self.amount(&guard.value)?;
        Ok((self.names.asset(&guard.asset)?, kernel::Guard { comparison: guard.op, value }))
    }

    pub(crate) fn weights(
        &self,
        terms: &[Weight],
    ) -> Result<Vec<(AccountId, AssetId, Integer)>, Cause> {
        let weights = terms.iter().map(|term| {
            self.amount(&Digits(term.weight.0.clone().into_parts().1))?;
            Ok((self.account(&term.of)?, self.names.asset(&term.asset)?, term.weight.0.clone()))
        });
        weights.collect()
    }

    fn rate(&self, rate: &Rate) -> Result<kernel::Rate, Cause> {
        let mut parameters: Vec<_> = rate.args.0.iter().map(|(name, _)| name).collect();
        parameters.sort_unstable();
        if let Some(pair) = parameters.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Cause::Duplicate { kind: Kind::Parameter, name: pair[0].clone() });
        }
        if let Some(name) = rate.by.clone().filter(|_| self.document.players.is_empty()) {
            return Err(Cause::Unknown { kind: Kind::Player, name });
        }
        let holders = self.holders(rate)?;
        let party = |of: &Option<String>| {
            let role = rate.roles.iter().position(|role| Some(&role.name) == of.as_ref());
            role.map_or_else(|| self.account(of).map(Party::Fixed), |at| Ok(Party::Bound(at)))
        };
        let mut parts: BTreeMap<_, Part> =
            (0..holders.len()).map(|at| (Party::Bound(at), Part::default())).collect();
        for (side, goods) in [&rate.consume, &rate.produce, &rate.keep].into_iter().enumerate() {
            for good in goods {
                let part = parts.entry(party(&good.of)?).or_default();
                part.0[side].push((self.names.asset(&good.asset)?, self.amount(&good.amount)?));
            }
        }
        for guard in &rate.guards {
            parts.entry(party(&guard.of)?).or_default().1.push(self.guard(guard)?);
        }
        for offer in &rate.offers {
            let gives = |part: &Part| {
                [&part.0[0], &part.0[2]].into_iter().flatten().any(|it| !it.1.is_zero())
            };
            if !parts.get(&party(&Some(offer.clone()))?).is_some_and(gives) {
                return Err(Cause::NothingOffered(offer.clone()));
            }
        }
        let mut prizes = Vec::new();
        for outcome in &rate.outcomes {
            let mut given = BTreeMap::<_, Vec<_>>::new();
            for good in &outcome.produce {
                let party = party(&good.of)?;
                parts.entry(party).or_default();
                given
                    .entry(party)
                    .or_default()
                    .push((self.names.asset(&good.asset)?, self.amount(&good.amount)?));
            }
            prizes.push((self.amount(&outcome.weight)?, given));
        }
        prizes.retain(|(weight, _)| !weight.is_zero());
        if prizes.is_empty() && !rate.outcomes.is_empty() {
            return Err(Cause::NoOutcome);
        } else if prizes.len().saturating_mul(parts.len()) > limits::MENTIONS {
            return Err(Cause::TooLarge {
                what: "for the outcomes of a rate times its accounts",
                limit: limits::MENTIONS,
            });
        }
        let outcomes = prizes.into_iter().map(|(weight, mut given)| {
            let produce =
                parts.keys().map(|party| given.remove(party).into_iter().flatten().collect());
            kernel::Chance { weight, produce: produce.collect() }
        });
        let outcomes = outcomes.collect();
        let mut roles = Vec::with_capacity(parts.len());
        let lowered = parts.into_iter().map(|(party, (sides, mut guards))| {
            guards.sort_by_cached_key(|(asset, it)| (*asset, it.comparison, it.value.clone()));
            guards.dedup();
            let holder = match party {
                Party::Bound(at) => holders[at].clone(),
                Party::Fixed(account) => Holder::Fixed(account),
            };
            let [consume, produce, keep] = sides.map(|goods| goods.into_iter().collect());
            kernel::Role { holder, consume, produce, keep, guards }
        });
        roles.extend(lowered);
        let invariants = |names: &[String]| -> Result<_, Cause> {
            names.iter().map(|name| self.names.invariant(name)).collect()
        };
        let (mints, burns) = (invariants(&rate.mints)?, invariants(&rate.burns)?);
        Ok(kernel::Rate { roles, outcomes, mints, burns })
    }

    fn holders(&self, rate: &Rate) -> Result<Vec<Holder>, Cause> {
        if rate.roles.len() > limits::BOUND_ROLES {
            return Err(Cause::TooLarge { what: "roles in one rate", limit: limits::BOUND_ROLES });
        }
        let holders = rate.roles.iter().enumerate().map(|(at, role)| {
            check_name(Kind::Role, &role.name)?;
            let name = role.name.clone();
            if rate.roles[..at].iter().any(|earlier| earlier.name == name) {
                return Err(Cause::Duplicate { kind: Kind::Role, name });
            }
            if self.names.account(&name).is_ok() {
                return Err(Cause::RoleIsAccount(name));
            }
            let accounts = role.accounts.iter().map(|account| self.names.account(account));
            let mut accounts = accounts.collect::<Result<Vec<_>, _>>()?;
            accounts.sort_unstable();
            accounts.dedup();
            if accounts.is_empty() {
                return Err(Cause::EmptyRole(name));
            }
            Ok(Holder::OneOf(accounts.into()))
        });
        holders.collect()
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
                        let owner = good.of.as_ref().unwrap_or(&self.document.player);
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
            if quoted.len().saturating_mul(source.len()) > limits::QUOTE_SEARCH {
                let what = "for its distinct quotes times the bytes of its source";
                return Err(Cause::TooLarge { what, limit: limits::QUOTE_SEARCH });
            }
            if quoted.insert(quote.clone()) && !source.contains(quote) {
                return Err(Cause::NotInSource(quote.clone()));
            }
        }
        Ok(())
    }

    fn explain(&self, error: RulesError) -> Fault {
        let Document { accounts, assets, rates, invariants, .. } = self.document;
        match error {
            RulesError::TooLarge { what, limit } => {
                Cause::TooLarge { what, limit }.at(Place::Whole)
            }
            RulesError::OpeningAboveCap(account, asset) => Cause::OpeningAboveCap {
                account: accounts[account.index()].name.clone(),
                asset: assets[asset.index()].name.clone(),
            }
            .at(Place::Account(account.index())),
            RulesError::BreaksInvariant(rate, invariant, change) => Cause::BreaksInvariant {
                rate: rates.name(rate.index()).to_owned(),
                invariant: invariants[invariant.index()].name.clone(),
                change,
            }
            .at(Place::Rate(rate.index())),
            RulesError::UnknownId | RulesError::Roles(_) | RulesError::Outcomes(_) => {
                unreachable!("every id was looked up, and every role and outcome was checked")
            }
        }
    }
}

pub(crate) fn each<T, U>(
    items: impl IntoIterator<Item = T>,
    place: fn(usize) -> Place,
    mut lower: impl FnMut(T) -> Result<U, Cause>,
) -> Result<Vec<U>, Fault> {
    let placed = |(at, item)| lower(item).map_err(|cause| cause.at(place(at)));
    items.into_iter().enumerate().map(placed).collect()
}
