//! Who may fire which rate, and what each player sees.
//!
//! A player's rates may read only what the player sees. That is checked once, here, so that no list
//! of moves and no refusal can depend on a hidden slot.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::document;
use multiagent_kernel::{
    AccountId, AssetId, Condition, Holder, Integer, RateId, Rules, SlotId, limits,
};

use crate::{
    Cause, Fault, Kind, Place,
    check::{Checker, each},
    costs,
};

/// An account that makes choices.
#[derive(Clone, Debug)]
pub struct Player {
    /// Its account.
    pub account: AccountId,
    /// What it wants to raise: each slot once, in order, with its weight.
    pub rewards: Vec<(SlotId, Integer)>,
    /// The decimal places of the major unit of its rewards.
    pub decimals: u32,
    /// `None` stands for any account or any asset.
    view: BTreeSet<(Option<AccountId>, Option<AssetId>)>,
}

impl Player {
    /// Whether a slot is in its view. Nature's slots never are. The clock's are, but what is on its way
    /// to a slot is seen only with that slot, and another's work only with all of that account.
    pub fn sees(&self, rules: &Rules, slot: SlotId) -> bool {
        let (account, asset) = (rules.slot(slot).account, rules.slot(slot).asset);
        if rules.is_declared(slot) {
            self.sees_in(account, asset)
        } else {
            let Some(clock) = rules.time().filter(|clock| clock.has(slot)) else {
                return rules.clock() == Some(slot);
            };
            if let Ok(at) = clock.busy.binary_search_by_key(&slot, |it| it.1) {
                let worker = clock.busy[at].0;
                let is_shown = |account| self.view.contains(&(account, None));
                return clock.is_solo
                    || worker == Some(self.account)
                    || is_shown(worker)
                    || is_shown(None);
            }
            let awaited = clock.queues.binary_search_by_key(&slot, |it| it.1).ok();
            awaited.is_none_or(|at| self.sees(rules, clock.queues[at].0))
        }
    }

    /// Whether it sees how much of an asset an account holds.
    pub fn sees_in(&self, account: AccountId, asset: AssetId) -> bool {
        let (account, asset) = (Some(account), Some(asset));
        [(None, None), (account, None), (None, asset), (account, asset)]
            .iter()
            .any(|it| self.view.contains(it))
    }
}

/// Who fires a rate.
#[derive(Clone, Copy, Debug)]
enum Mover {
    House,
    Player(usize),
    /// Whoever plays the bound role at this position.
    Role(usize),
}

/// The players of a model. One that declares none has one, who sees and fires everything.
#[derive(Debug)]
pub(crate) struct Players {
    pub(crate) list: Vec<Player>,
    positions: BTreeMap<AccountId, usize>,
    /// By rate. It is empty where no player is declared.
    movers: Vec<Mover>,
}

impl Players {
    pub(crate) fn new(checker: &Checker, rules: &Rules, ends: &[Condition]) -> Result<Self, Fault> {
        let document = checker.document;
        let only = [document::Player { account: document.player.clone(), ..Default::default() }];
        let declared = if document.players.is_empty() { &only[..] } else { &document.players };
        if declared.len().saturating_mul(ends.len()) > limits::MENTIONS {
            let what = "for its players times the conditions that end play";
            return Err(Cause::TooLarge { what, limit: limits::MENTIONS }.at(Place::Whole));
        }
        let mut positions = BTreeMap::new();
        let list = each(declared, Place::Contender, |declared| {
            let player = lower(declared, checker, rules, ends)?;
            match positions.insert(player.account, positions.len()) {
                None => Ok(player),
                Some(_) => {
                    Err(Cause::Duplicate { kind: Kind::Player, name: declared.account.clone() })
                }
            }
        })?;
        let mut players = Self { list, positions, movers: Vec::new() };
        if !document.players.is_empty() {
            let is_shared = declared.len() > 1 || document.rates.iter().any(|it| it.by.is_some());
            let (lone, mut work) = (Some(&declared[0].account).filter(|_| !is_shared), 0);
            for (at, rate) in document.rates.iter().enumerate() {
                let mover =
                    players.mover_of((rate, RateId::new(at)), lone, checker, rules, &mut work);
                players.movers.push(mover.map_err(|cause| cause.at(Place::Rate(at)))?);
            }
        }
        Ok(players)
    }

    pub(crate) fn mover(&self, rate: RateId, accounts: &[AccountId]) -> Option<usize> {
        match self.movers.get(rate.index()).copied().unwrap_or(Mover::Player(0)) {
            Mover::House => None,
            Mover::Player(at) => Some(at),
            Mover::Role(role) => self.positions.get(accounts.get(role)?).copied(),
        }
    }

    fn mover_of(
        &self,
        (rate, id): (&document::Rate, RateId),
        lone: Option<&String>,
        checker: &Checker,
        rules: &Rules,
        work: &mut usize,
    ) -> Result<Mover, Cause> {
        let Some(by) =
            rate.by.as_ref().or(lone.filter(|_| rules.rates()[id.index()].period().is_none()))
        else {
            return Ok(Mover::House);
        };
        let (law, document) = (&rules.rates()[id.index()], checker.document);
        // Bound roles come first, in the order of their declaration.
        let own = rate.roles.iter().position(|role| role.name == *by);
        let holder = match own {
            Some(role) => law.roles[role].holder.clone(),
            None => Holder::Fixed(checker.names.account(by)?),
        };
        let name = |account: AccountId| document.accounts[account.index()].name.clone();
        let mut mover = Mover::House;
        for &account in holder.accounts() {
            let unknown = || Cause::Unknown { kind: Kind::Player, name: name(account) };
            let &position = self.positions.get(&account).ok_or_else(unknown)?;
            mover = own.map_or(Mover::Player(position), Mover::Role);
            let player = &self.list[position];
            if player.view.contains(&(None, None)) {
                continue;
            }
            for (at, (role, assets)) in law.parts().enumerate() {
                let is_possible =
                    |other: &&AccountId| own.is_none_or(|own| (own == at) == (**other == account));
                let owners = if own == Some(at) { &[account] } else { role.holder.accounts() };
                *work += owners.len() * assets.len().max(1) + law.outcomes.len();
                if *work > limits::MENTIONS {
                    let what = "slots to look up in its players' views";
                    return Err(Cause::TooLarge { what, limit: limits::MENTIONS });
                }
                for (&owner, &asset) in owners
                    .iter()
                    .filter(is_possible)
                    .flat_map(|it| assets.iter().map(move |asset| (it, asset)))
                {
                    let is_read = !(role.consume.get(asset) + role.keep.get(asset)).is_zero()
                        || law.reads((at, asset))
                        || role.guards.binary_search_by_key(&asset, |guard| guard.0).is_ok()
                        || rules
                            .slot_of(owner, asset)
                            .is_some_and(|it| rules.slot(it).cap.is_some());
                    if is_read && !player.sees_in(owner, asset) {
                        let slot =
                            format!("{}.{}", name(owner), document.assets[asset.index()].name);
                        let (rate, player) = (rate.name.clone(), name(account));
                        return Err(Cause::ReadsHidden { rate, player, slot });
                    }
                }
            }
        }
        Ok(mover)
    }
}

/// Without rewards of its own, a player wants the currency. It sees them, and what ends play.
fn lower(
    player: &document::Player,
    checker: &Checker,
    rules: &Rules,
    ends: &[Condition],
) -> Result<Player, Cause> {
    let (names, account) = (checker.names, checker.names.account(&player.account)?);
    let mut terms = checker.weights(&player.rewards)?;
    if let Some(currency) = checker.document.currency.as_ref().filter(|_| terms.is_empty()) {
        terms.push((account, names.asset(currency)?, Integer::ONE));
    }
    let implied =
        terms.iter().map(|it| (it.0, it.1)).chain(ends.iter().map(|it| (it.account, it.asset)));
    let mut view: BTreeSet<_> =
        implied.map(|(account, asset)| (Some(account), Some(asset))).collect();
    for seen in player.view.as_deref().unwrap_or(&[document::Seen::default()]) {
        let account = seen.account.as_ref().map(|name| names.account(name)).transpose()?;
        view.insert((account, seen.asset.as_ref().map(|name| names.asset(name)).transpose()?));
    }
    let sum = costs::sum(checker, terms, rules)?;
    Ok(Player { account, rewards: sum.weights, decimals: sum.decimals, view })
}
