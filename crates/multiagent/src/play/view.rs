//! What a player or a solver sees of an economy, and what it may try things on.
//!
//! A view holds a copy of the state in which every hidden slot is empty, so there is nothing in it
//! to leak. The model has checked that a player's rates read none of those. The clock's
//! rates may, so a player is told only what they came to in the slots that it sees.

use std::{
    fmt,
    hash::{Hash, Hasher},
    ops::RangeInclusive,
    sync::Arc,
};

use multiagent_kernel::{self as kernel, Budget, Dice, Integer, Quantity, SlotId, Unwatched};
use multiagent_solve::play::Question;

use super::{applicable, choosing::Choosing, named};
use crate::{
    Amount, Due, Economy, Error, Exchange, Good, Model, Name, Receipt, Refusal, Slot, jobs::game,
};

impl Economy {
    /// What a player sees. That is never the seed, nor whether a draw is pending.
    pub fn view(&self, player: impl Name) -> Result<View<'_>, Error> {
        Ok(View::of_seat(&self.model, self.model.seat(&player.name())?, |slot| {
            self.state.balance(slot).clone()
        }))
    }

    /// Commits an exchange that is this player's to make. The receipt and the refusal tell only of
    /// what the player sees.
    pub fn apply_as(&mut self, player: impl Name, exchange: &Exchange) -> Result<Receipt, Refusal> {
        let seat = self.model.seat(&player.name());
        let seat = seat.map_err(|_| Refusal::NotTheirs { player: player.name().into() })?;
        let view = View::of_seat(&self.model, seat, |slot| self.state.balance(slot).clone());
        let exchange = view.lower(exchange)?;
        let answer = self.state.apply(&exchange).map_err(|refusal| match refusal {
            kernel::Refusal::DrawPending => view.state.assess(&exchange).err().unwrap_or(refusal),
            refusal => refusal,
        });
        named(&self.model, answer.map(|receipt| view.shown(receipt)))
    }
}

/// An economy as one player sees it, or the whole of it as a [`Solver`](crate::Solver) does.
/// Nothing can be changed through it.
#[derive(Clone)]
pub struct View<'a> {
    model: &'a Model,
    state: kernel::Economy,
    seat: Option<usize>,
    /// In a simulation every player may say that it waits, though only the house lets time pass.
    may_wait: bool,
}

impl<'a> View<'a> {
    /// A view of everything, in which every rate may be fired.
    pub(crate) fn new(model: &'a Model, state: &kernel::Economy) -> Self {
        Self { model, state: state.fork(), seat: None, may_wait: false }
    }

    /// What a player of a simulation sees.
    pub(crate) fn of_sight(model: &'a Model, seat: usize, sight: &[Integer]) -> Self {
        let view = Self::of_seat(model, seat, |slot| sight[slot.index()].clone().into_parts().1);
        Self { may_wait: true, ..view }
    }

    fn of_seat(model: &'a Model, seat: usize, held: impl Fn(SlotId) -> Quantity) -> Self {
        let (rules, player) = (model.checked().rules(), &model.checked().players()[seat]);
        let state =
            holding(
                model,
                |slot| if player.sees(rules, slot) { held(slot) } else { Quantity::ZERO },
            );
        Self { model, state, seat: Some(seat), may_wait: false }
    }

    /// The model, the player, and each balance. A view of everything counts as the first player's.
    pub(crate) fn sight(&self) -> (&'a Model, usize, Vec<Integer>) {
        let (rules, seat) = (self.state.rules(), self.seat.unwrap_or(0));
        let seen = Self::of_seat(self.model, seat, |slot| self.state.balance(slot).clone()).state;
        (self.model, seat, rules.slot_ids().map(|slot| seen.balance(slot).clone().into()).collect())
    }

    /// Whose view it is, unless it is of everything.
    pub fn player(&self) -> Option<&'a str> {
        self.seat.map(|seat| self.model.seat_name(seat))
    }

    /// What a slot holds. One that is hidden or not declared is an error, not a zero.
    pub fn balance(&self, slot: impl Into<Slot>) -> Result<Amount, Error> {
        let (account, asset) = self.model.resolve_or_time(&slot.into())?;
        match self.seat.filter(|_| !self.sees(account, asset)) {
            Some(seat) => Err(self.model.hidden(seat, account, asset)),
            None => Ok(Amount::of(self.state.balance_of(account, asset))),
        }
    }

    /// What each slot that it shows holds, in the order of the accounts.
    pub fn balances(&self) -> Vec<Good> {
        let rules = self.state.rules();
        let seen = rules
            .declared_slots()
            .zip(rules.slots())
            .filter(|(_, it)| self.sees(it.account, it.asset));
        seen.map(|(id, _)| Good::new(self.model, id, self.state.balance(id).clone())).collect()
    }

    /// How many single firings are left, where turns are capped.
    pub fn turns_left(&self) -> Option<Amount> {
        self.state.rules().clock().map(|clock| Amount::of(self.state.balance(clock).clone()))
    }

    /// The milliseconds that have passed, in a model with time.
    pub fn time(&self) -> Option<Amount> {
        self.model.time_slot().map(|time| Amount::of(self.state.balance(time).clone()))
    }

    /// What the clock will do next, the soonest first. A player sees goods on their way to a slot
    /// that it sees, and the work of an account that is its own or all of which it sees.
    pub fn due(&self) -> Vec<Due> {
        Due::all(self.model, &self.state)
    }

    /// Every exchange of one unit that the player could make now, as
    /// [`Economy::applicable_exchanges`] lists them.
    pub fn applicable_exchanges(&self) -> impl Iterator<Item = Exchange> {
        let own = applicable(&self.state, |bound| self.may_fire(bound.rate, &bound.accounts));
        own.map(|exchange| Exchange::of(self.model, &exchange))
    }

    /// What the player may choose for a number of an exchange, as [`Economy::range`] gives it.
    pub fn range(
        &self,
        exchange: &Exchange,
        number: impl Name,
    ) -> Result<Option<RangeInclusive<Amount>>, Refusal> {
        let kernel::Exchange { rate, accounts, .. } =
            self.own(exchange.lower_unchosen(self.model)?)?;
        let (choose, name) = (&self.model.checked().rate(rate).choose, number.name());
        let at = choose.iter().position(|it| it.name == name);
        let at = at.ok_or_else(|| Refusal::UnknownChoice { name: name.into() })?;
        let bound = self.state.rules().bind(rate, &accounts);
        let bound = bound.map_err(|refusal| Refusal::of(self.model, refusal))?;
        let mut choosing = Choosing::new(&self.state, &bound);
        for (other, given) in exchange.numbers(choose)?.into_iter().enumerate() {
            if let Some(given) = given.filter(|_| other != at) {
                choosing.fix(other, given);
            }
        }
        Ok(choosing.ends(at).map(|[least, most]| Amount::of(least)..=Amount::of(most)))
    }

    /// The receipt that an exchange would get, as far as the player sees it. Where it lets time
    /// pass, the clock's rates are worked out as if each hidden slot were empty.
    pub fn assess(&self, exchange: &Exchange) -> Result<Receipt, Refusal> {
        let receipt = self.state.assess(&self.lower(exchange)?);
        named(self.model, receipt.map(|receipt| self.shown(receipt)))
    }

    /// What the player may know of a receipt.
    fn shown(&self, mut receipt: kernel::Receipt) -> kernel::Receipt {
        let Some(seat) = self.seat else { return receipt };
        let (rules, player) = (self.state.rules(), &self.model.checked().players()[seat]);
        receipt.changes.retain(|change| player.sees(rules, change.slot));
        let Some(clock) = rules.time() else { return receipt };
        let is_secret = |timer: &kernel::Timer| {
            let mut effects = rules.bindings(timer.rate).flat_map(|bound| bound.effects);
            effects.any(|effect| !player.sees(rules, effect.slot))
        };
        let passes = receipt.changes.iter().any(|it| it.slot == clock.time && it.after > it.before);
        if passes && clock.timers.iter().any(is_secret) {
            // Even whether such a rate has fired would tell of a hidden slot.
            (receipt.due, receipt.minted) = Default::default();
            receipt.changes.retain(|change| change.before != change.after);
            for change in &mut receipt.changes {
                let common = (&change.before).min(&change.after);
                (change.consumed, change.produced) =
                    (&change.before - common, &change.after - common);
                change.kept = Quantity::ZERO;
            }
        }
        receipt
    }

    /// Whether the model's goal is seen to hold.
    pub fn goal_holds(&self) -> bool {
        let goal = self.model.checked().goal();
        goal.iter().all(|part| self.sees(part.account, part.asset)) && self.state.matches(goal)
    }

    /// An isolated state to look ahead from, which agrees with all that this view shows.
    ///
    /// The seed decides its draws, and what is hidden: that is drawn by how likely it is to have
    /// come about, where players choose at random. In a long game this is only approximate.
    pub fn sample(&self, seed: u64) -> Sample {
        let (model, rules) = (self.model, self.state.rules());
        if self.seat.is_none() && rules.nature().is_none() {
            return Sample(Economy { model: model.clone(), state: self.state.fork() });
        }
        let imagined = self.seat.and_then(|player| {
            let question = Question { player, sight: &self.sight().2, seed, depth: 0 };
            question.imagine(&game(model, None).ok()?, &Budget::new(&Unwatched)).ok()
        });
        let state = holding(model, |id| match (&imagined, rules.slot(id)) {
            _ if rules.nature().is_some_and(|it| it.seed == id) => {
                Dice::new(seed.into(), Dice::NATURE, 0).word().into()
            }
            (Some(imagined), _) => imagined[id.index()].clone().into_parts().1,
            (None, slot) if rules.is_declared(id) && !self.sees(slot.account, slot.asset) => {
                slot.opening.clone()
            }
            (None, _) => self.state.balance(id).clone(),
        });
        Sample(Economy { model: model.clone(), state })
    }

    /// An exchange in the kernel's ids, if it is the player's to make.
    pub(crate) fn lower(&self, exchange: &Exchange) -> Result<kernel::Exchange, Refusal> {
        self.own(exchange.lower(self.model)?)
    }

    fn own(&self, exchange: kernel::Exchange) -> Result<kernel::Exchange, Refusal> {
        let is_own = exchange.outcome.is_none() && self.may_fire(exchange.rate, &exchange.accounts);
        match self.player().filter(|_| !is_own) {
            Some(player) => Err(Refusal::NotTheirs { player: player.to_owned() }),
            None => Ok(exchange),
        }
    }

    fn may_fire(&self, rate: kernel::RateId, accounts: &[kernel::AccountId]) -> bool {
        self.seat.is_none()
            || self.model.checked().mover(rate, accounts) == self.seat
            || self.may_wait && self.state.rules().rates()[rate.index()].waits()
    }

    /// Everybody sees the time.
    fn sees(&self, account: kernel::AccountId, asset: kernel::AssetId) -> bool {
        let sees = |seat: usize| self.model.checked().players()[seat].sees_in(account, asset);
        self.seat.is_none_or(sees) || asset == self.state.rules().unnamed_asset()
    }
}

/// The state with some balances, each of which is zero or one that its slot has held.
fn holding(model: &Model, held: impl Fn(SlotId) -> Quantity) -> kernel::Economy {
    let rules = model.checked().rules();
    let balances = rules.slot_ids().map(|slot| (slot, held(slot)));
    let snapshot = kernel::Snapshot(balances.filter(|it| !it.1.is_zero()).collect());
    kernel::Economy::resume(rules.clone(), &snapshot).expect("each balance is within its cap")
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("View").field("model", self.model).finish_non_exhaustive()
    }
}

/// A state to try exchanges on, which has no effect on the real one. A clone takes constant time.
///
/// Samples of one model are equal if their balances are, so a search can keep them in a set.
#[derive(Clone, Debug)]
#[must_use]
pub struct Sample(Economy);

impl Sample {
    /// All of it, with every player's exchanges and the house's. While a draw is pending, the only
    /// one that applies is its outcome.
    pub fn view(&self) -> View<'_> {
        self.0.whole()
    }

    /// Commits an exchange whole, or changes nothing.
    pub fn apply(&mut self, exchange: &Exchange) -> Result<Receipt, Refusal> {
        self.0.apply(exchange)
    }
}

impl PartialEq for Sample {
    fn eq(&self, other: &Self) -> bool {
        let (own, other) = (&self.0.state, &other.0.state);
        Arc::ptr_eq(own.rules(), other.rules()) && own.snapshot() == other.snapshot()
    }
}

impl Eq for Sample {}

impl Hash for Sample {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.state.snapshot().hash(state);
    }
}
