//! Moving a ledger to another model or other owners. Balances go by their names.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_contract::{Message, Party, Signer, SigningKey, State, Timekeeper, VerifyingKey};
use multiagent_evidence::{
    Pairs,
    document::{Formula, Invariant, Variable},
};
use multiagent_kernel::{AccountId, Economy, Integer, Quantity, RateId, SlotId, Snapshot, Timer};
use multiagent_model::Model;

use crate::{
    Books, Charter, Epoch, FIRST_FORMAT, Objection,
    keys::{signature_from_text, signature_to_text},
};

/// What the owners sign. It holds the last hash, so it is good for this one moment.
fn message(books: &Books, new: &Epoch, charter: &Charter) -> Message {
    let mut message = Message::new(&format!("multiagent migration {}", new.format));
    message.push(&books.head.to_string());
    message.push(&new.terms.version);
    if let Some(seed) = new.public_seed {
        message.push(&seed.to_string());
    } else {
        message.push(charter.draw_key.as_deref().unwrap_or_default());
        message.push(&serde_json::to_string(&charter.open).expect("every key is a string"));
    }
    let owners = charter.owners.0.iter().flat_map(|(account, key)| [account, key]);
    owners.for_each(|text| message.push(text));
    message
}

/// The signature of each owner who must agree to a move, and whose key is one of these.
pub(crate) fn sign(
    books: &Books,
    charter: &Charter,
    keys: &[&SigningKey],
) -> Result<Pairs, Objection> {
    let (old, new) = (&books.epoch, Epoch::new(charter, 0, books.ledger)?);
    let message = message(books, &new, charter);
    let signatures = signers(old, &new).into_keys().filter_map(|account| {
        let key = keys.iter().find(|key| key.verifying_key() == old.terms.owners[&account])?;
        let signature = signature_to_text(&key.sign(message.bytes()));
        Some((old.model.account_name(account).to_owned(), signature))
    });
    Ok(Pairs(signatures.collect()))
}

/// The owners who must agree to a move, each with the reason.
fn signers(old: &Epoch, new: &Epoch) -> BTreeMap<AccountId, &'static str> {
    let governors = old.terms.owners.keys().filter_map(|&account| match &old.open.migrator {
        _ if old.format == FIRST_FORMAT => None,
        Some(name) if name == old.model.account_name(account) => {
            Some((account, "it is the ledger's migrator"))
        }
        Some(_) => None,
        None => Some((account, "the ledger has no migrator, and so a move needs every owner")),
    });
    let affected = affected(old, new).into_iter();
    governors
        .chain(affected.map(|it| {
            (it, "this changes its key or its standing offers, or what the clock takes from it")
        }))
        .collect()
}

/// The owners from whom a move takes the account, or in whose name it makes or changes an offer. A
/// rate of the clock's is an offer of each account that it takes from, and changes with who keeps the
/// time. Any other rate that touches them will need their signature over the new version.
fn affected(old: &Epoch, new: &Epoch) -> BTreeSet<AccountId> {
    let mut offering = BTreeSet::new();
    for (id, clause) in new.model.rules().rate_ids().zip(&new.terms.clauses) {
        let (rate, law) = (new.model.rate(id), &new.model.rules().rates()[id.index()]);
        let is_clocked = law.period().is_some();
        let is_new =
            || !has_rate(&old.model, &new.model, id) || is_clocked && keeper(old) != keeper(new);
        if !((is_clocked || !rate.offers.is_empty()) && is_new()) {
            continue;
        }
        for party in &rate.offers {
            let role = rate.roles.iter().find(|role| role.name == *party);
            offering.extend(
                role.map_or(std::slice::from_ref(party), |role| &role.accounts).iter().cloned(),
            );
        }
        offering.extend(clause.parties(law).filter_map(|party| match party {
            Party::Account(account) if is_clocked => {
                Some(new.model.account_name(account).to_owned())
            }
            _ => None,
        }));
    }
    let affected = old.terms.owners.iter().filter(|&(&account, key)| {
        let name = old.model.account_name(account);
        let next = new.model.names().account(name).ok().and_then(|it| new.terms.owners.get(&it));
        next != Some(key) || offering.contains(name)
    });
    affected.map(|(&account, _)| account).collect()
}

/// Whether a model has a rate of another, with the same meaning.
fn has_rate(old: &Model, new: &Model, id: RateId) -> bool {
    let rate = new.rate(id);
    let decimals = |model: &Model, asset| {
        model.names().asset(asset).map(|it| model.document().assets[it.index()].decimals)
    };
    let read = rate.all_formulas().flat_map(Formula::variables).filter_map(|it| match it {
        Variable::Balance(place) | Variable::Room(place) => Some(place),
        Variable::Chosen(_) => None,
    });
    let places = rate.varying().filter_map(|it| it.part.place()).chain(read);
    let goods = rate.consume.iter().chain(&rate.produce).map(|good| &good.asset);
    let mut assets = goods.chain(places.map(|place| &place.asset));
    old.names().rate(&rate.name).is_ok_and(|it| old.rate(it) == rate)
        && old.document().player == new.document().player
        && assets.all(|asset| decimals(old, asset) == decimals(new, asset))
}

/// Whether anyone may let time pass, and else the key of whoever may.
fn keeper(epoch: &Epoch) -> (bool, Option<&VerifyingKey>) {
    match epoch.terms.timekeeper {
        Timekeeper::Owner(account) => (false, epoch.terms.owners.get(&account)),
        keeper => (keeper == Timekeeper::Anyone, None),
    }
}

pub(crate) fn check_consent(
    books: &Books,
    new: &Epoch,
    charter: &Charter,
) -> Result<(), Objection> {
    let old = &books.epoch;
    if new.format < old.format {
        return Err(Objection::Downgrade);
    } else if is_same(old, new) {
        return Err(Objection::Same);
    }
    let (message, signers) = (message(books, new, charter), signers(old, new));
    let given: BTreeMap<_, _> =
        charter.signatures.0.iter().map(|(account, it)| (account.as_str(), it)).collect();
    for (&account, &why) in &signers {
        let name = old.model.account_name(account);
        let signature = given.get(name).and_then(|text| signature_from_text(text));
        if !signature.is_some_and(|it| message.is_signed(&old.terms.owners[&account], &it)) {
            return Err(Objection::Unsigned(name.to_owned(), why));
        }
    }
    if given.len() > signers.len() { Err(Objection::Needless) } else { Ok(()) }
}

fn is_same(old: &Epoch, new: &Epoch) -> bool {
    (old.format, &old.terms.version, &old.terms.owners, &old.open, old.draw_key)
        == (new.format, &new.terms.version, &new.terms.owners, &new.open, new.draw_key)
}

/// The state under a new model. Only an account or an asset that is new gets its opening balance.
pub(crate) fn carry(books: &Books, new: &Epoch) -> Result<State, Objection> {
    let seed = new.public_seed.unwrap_or_default();
    let (old, new, before) = (&books.epoch.model, &new.model, books.state.economy());
    let rules = new.rules();
    let mut held = BTreeMap::new();
    for (slot, opening) in new.open().snapshot().0 {
        let is_new = |asset: &str| {
            old.names().asset(asset).is_err()
                || old.names().account(new.account_name(rules.slot(slot).account)).is_err()
        };
        if new.asset_of(slot).is_some_and(|asset| is_new(&asset.name)) {
            held.insert(slot, opening);
        }
    }
    for (slot, balance) in before.snapshot().0 {
        let Some(asset) = old.asset_of(slot) else { continue };
        let name = old.slot_name(slot);
        let place = new.slot_named(&name).ok_or(Objection::Lost(name))?;
        if new.asset_of(place).is_some_and(|it| it.decimals != asset.decimals) {
            return Err(Objection::Decimals(asset.name.clone()));
        }
        held.insert(place, balance);
    }
    held.extend(rules.nature().map(|nature| (nature.seed, seed.into())));
    carry_time((old, before), new, &mut held)?;
    if let Some(clock) = rules.clock() {
        let taken = old
            .rules()
            .clock()
            .map_or(Quantity::ZERO, |it| &old.rules().slot(it).opening - before.balance(it));
        let left = Integer::from(rules.slot(clock).opening.clone()) - taken;
        held.insert(clock, left.try_into().map_err(|_| Objection::Turns)?);
    }
    let above = |slot: SlotId| {
        let awaiting = rules.time().and_then(|clock| clock.queues.iter().find(|it| it.1 == slot));
        Objection::AboveCap(new.slot_name(awaiting.map_or(slot, |it| it.0)))
    };
    let after =
        Economy::resume(rules.clone(), &Snapshot(held.into_iter().collect())).map_err(above)?;
    check_invariants((old, before), (new, &after))?;

    // An account that came back with its nonce at 0 would have its old orders taken again.
    let accounts =
        (0..old.rules().accounts()).map(AccountId::new).filter(|&it| books.state.nonce(it) > 0);
    let nonces = accounts.map(|account| {
        let name = old.account_name(account);
        let place = new
            .names()
            .account(name)
            .map_err(|_| Objection::Lost(format!("the nonce of {name}")))?;
        Ok((place, books.state.nonce(account).into()))
    });
    let nonces = nonces.collect::<Result<BTreeMap<_, _>, Objection>>()?;
    Ok(State::new(after).with_nonces(nonces).expect("they are in order, and each is an account's"))
}

/// Carries the time, and all that is due. A rate of the clock's is next due as it was, or after its new
/// period if that is sooner.
fn carry_time(
    (old, before): (&Model, &Economy),
    new: &Model,
    held: &mut BTreeMap<SlotId, Quantity>,
) -> Result<(), Objection> {
    let (was, clock) = (old.rules().time(), new.rules().time());
    let left: BTreeMap<_, _> = (was.iter().flat_map(|it| &it.timers))
        .map(|timer| (&old.rate(timer.rate).name, before.balance(timer.next)))
        .collect();
    for Timer { rate, period, next } in clock.iter().flat_map(|it| &it.timers) {
        let left = left.get(&new.rate(*rate).name).map_or(period, |&left| left.min(period));
        held.insert(*next, left.clone());
    }
    let Some(was) = was else { return Ok(()) };
    held.extend(clock.map(|clock| (clock.time, before.balance(was.time).clone())));
    for &(worker, slot) in was.busy.iter().filter(|it| !before.balance(it.1).is_zero()) {
        // A lone worker is never busy between two orders.
        let place =
            clock.filter(|it| !it.is_solo).and_then(|_| new.slot_named(&old.slot_name(slot)));
        let worker =
            worker.map_or("the house".to_owned(), |it| format!("`{}`", old.account_name(it)));
        let place = place.ok_or_else(|| Objection::Unfinished(format!("{worker} is at work")))?;
        held.insert(place, before.balance(slot).clone());
    }
    for &(slot, list) in was.queues.iter().filter(|it| !before.balance(it.1).is_zero()) {
        let name = old.slot_name(slot);
        let place = new.slot_named(&name).and_then(|it| Some((it, new.rules().slot(it).coming?)));
        let (place, new_list) = place
            .ok_or_else(|| Objection::Unfinished(format!("goods are on their way to `{name}`")))?;
        if new.decimals(place) != old.decimals(slot) {
            return Err(Objection::Decimals(name));
        }
        held.insert(new_list, before.balance(list).clone());
    }
    Ok(())
}

/// An invariant keeps the sum that it had. A new one must have the sum that its model opens with,
/// unless some rate may change it.
fn check_invariants(
    (old, before): (&Model, &Economy),
    (new, after): (&Model, &Economy),
) -> Result<(), Objection> {
    let free: BTreeSet<_> =
        new.document().rates.iter().flat_map(|it| [&it.mints[..], &it.burns].concat()).collect();
    for invariant in &new.document().invariants {
        let due = match old.names().invariant(&invariant.name) {
            Ok(id) => sum(old, &old.document().invariants[id.index()], before),
            Err(_) if free.contains(&invariant.name) => continue,
            Err(_) => sum(new, invariant, &new.open()),
        };
        let sum = sum(new, invariant, after);
        if sum != due {
            return Err(Objection::Invariant { name: invariant.name.clone(), due, sum });
        }
    }
    Ok(())
}

/// Goods that are on their way count where they will arrive.
fn sum(model: &Model, invariant: &Invariant, economy: &Economy) -> Integer {
    let terms = invariant.weights.iter().filter_map(|term| {
        let account = term.of.as_ref().map_or(Ok(model.player()), |it| model.names().account(it));
        let slot = model.rules().slot_of(account.ok()?, model.names().asset(&term.asset).ok()?)?;
        Some(&term.weight.0 * (economy.coming(slot) + economy.balance(slot)))
    });
    terms.sum()
}
