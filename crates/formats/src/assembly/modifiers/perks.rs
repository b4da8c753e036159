//! Modifiers that `keep` an asset, the *perk*, and so are only for a player who holds it.
//!
//! A player may hold any of the perks that reach a price, so the price gets a rate for each set of them.

use std::collections::BTreeSet;

use multiagent_evidence::{
    Digits,
    document::{Good, Rate},
};
use multiagent_model::{Error, Errors, Side, nearest};

use super::{Groups, Modifier};
use crate::assembly::{Assembly, problem::AssemblyProblem, unit};

/// Sets of perks for one price: six perks that all stack, or more that are ranks of a group.
const HOLDINGS: usize = 64;

/// Some perks that a player holds.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Held<'a>(BTreeSet<&'a str>);

impl<'a> Held<'a> {
    pub(super) fn for_mix(mix: &[&'a Modifier]) -> Self {
        Self(mix.iter().filter_map(|it| it.keep.as_deref()).collect())
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|name| &**name)
    }

    /// The modifiers that are open to that player.
    pub(super) fn unlock(&self, groups: &Groups<'a>) -> Vec<Vec<&'a Modifier>> {
        let is_open = |it: &&Modifier| it.keep.as_deref().is_none_or(|perk| self.0.contains(perk));
        groups.iter().map(|group| group.iter().copied().filter(is_open).collect()).collect()
    }
}

impl Assembly {
    /// A slip in a perk's name would shut its prices, and hide their loops.
    pub(super) fn check_perks(&self, all: &[Modifier]) -> Result<(), Error> {
        let perks = all.iter().filter_map(|it| Some((it.span, it.keep.as_ref()?)));
        Errors::each(BTreeSet::from_iter(perks), |(span, name)| {
            let problem = match self.asset(name) {
                Some(_) if self.is_set(name) => AssemblyProblem::SetIsPerk(name.clone()),
                Some(_) => return Ok(()),
                None => {
                    let assets = self.draft.document.assets.iter().map(|it| &*it.name);
                    let near = nearest(name, assets).map(str::to_owned);
                    AssemblyProblem::NoSuchPerk { name: name.clone(), near }
                }
            };
            Err(self.draft.error(problem, span))
        })
    }

    /// Each set of perks that one mix could need, the empty one first. A mix has one modifier of a
    /// group at most.
    pub(super) fn holdings<'a>(
        &self,
        groups: &Groups<'a>,
        side: Side,
    ) -> Result<BTreeSet<Held<'a>>, Error> {
        let mut holdings = BTreeSet::from([Held::default()]);
        for group in groups {
            let before = holdings.clone();
            for &modifier in group.iter().filter(|it| it.factor(side).is_some()) {
                let Some(perk) = modifier.keep.as_deref() else { continue };
                holdings.extend(before.iter().cloned().map(|mut held| {
                    held.0.insert(perk);
                    held
                }));
                if holdings.len() > HOLDINGS {
                    let what = "ways to combine the modifiers with `keep` on one price";
                    let problem = AssemblyProblem::TooMany { what, limit: HOLDINGS };
                    return Err(self.draft.error(problem, modifier.span));
                }
            }
        }
        Ok(holdings)
    }

    /// Makes a rate keep one of each perk, in the account or the role that has the money.
    pub(super) fn keep_perks(&self, rate: &mut Rate, held: &Held, of: Option<&str>) {
        for perk in held.names() {
            let one = unit(self.decimals(perk));
            match rate.keep.iter_mut().find(|it| it.asset == perk && it.of.as_deref() == of) {
                Some(kept) => kept.amount.0 = one.max(kept.amount.0.clone()),
                None => rate.keep.push(Good {
                    of: of.map(str::to_owned),
                    asset: perk.to_owned(),
                    amount: Digits(one),
                }),
            }
        }
    }
}
