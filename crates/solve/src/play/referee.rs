//! Has the kernel judge and make the moves that are not constant, on the states of a compiled game.
//! Where it has a [`Clerk`], that does all that it can in the kernel's place.

use std::{cell::LazyCell, sync::Arc};

use multiagent_kernel::{
    Budget, Dice, Economy, Exchange, Integer, MoveId, Quantity, Ratio, Refusal, SlotId, Stop,
};

use super::{
    Game, Varying,
    chooser::Chooser,
    clerk::Clerk,
    diary::{Deed, Notes},
    number::{Halt, Number},
    playbook::{Firing, Pick},
};

/// The most states that one action is followed to, where each has to be listed.
const BRANCHES: usize = 256;

pub(super) struct Referee {
    varying: Arc<Varying>,
    /// The opening state, under the limit on digits.
    opening: Economy,
    /// The slots that hold something only while anything is due.
    due: Vec<SlotId>,
    /// Those that each player sees.
    seen_due: Vec<Vec<SlotId>>,
    /// With one, states are words, and have its [agenda](super::agenda).
    clerk: Option<Clerk>,
}

impl Referee {
    pub(super) fn of(game: &Game, budget: &Budget) -> Option<Self> {
        let varying = game.varying.clone()?;
        let opening = varying.opening.fork().with_largest(budget.largest.clone());
        let clock = opening.rules().time();
        let is_due = |&slot: &SlotId| clock.is_some_and(|it| it.has(slot) && it.time != slot);
        let due: Vec<_> = game.net.slot_ids().filter(is_due).collect();
        let seen = |sees: &[bool]| due.iter().copied().filter(|slot| sees[slot.index()]).collect();
        let seen_due = game.seats.iter().map(|seat| seen(&seat.sees)).collect();
        Some(Self { varying, opening, due, seen_due, clerk: None })
    }

    /// From now on, every state must be of words.
    pub(super) fn hire_clerk(&mut self, budget: &Budget) {
        self.clerk = Clerk::new(&self.varying, budget);
    }

    #[inline(always)]
    fn clerk<'a, N: Number>(&self, state: &'a [N]) -> Option<(&Clerk, &'a [i64])> {
        self.clerk.as_ref().zip(N::words(state))
    }

    /// Whether a state lists its deliveries after its slots.
    pub(super) fn has_agenda(&self) -> bool {
        self.clerk.as_ref().is_some_and(|clerk| clerk.agenda.has_queues())
    }

    /// Those deliveries: the slot of the list of each, the time until it is due, and the amount.
    pub(super) fn deliveries<N: Number>(&self, state: &[N]) -> Vec<(usize, [i64; 2])> {
        self.clerk(state).map_or(Vec::new(), |(clerk, words)| clerk.agenda.listed(words).collect())
    }

    /// How much is on its way to a slot.
    #[inline]
    pub(super) fn coming<N: Number>(&self, state: &[N], slot: SlotId) -> N {
        match self.opening.rules().slot(slot).coming.map(|list| &state[list.index()]) {
            Some(total) if self.clerk.is_some() || *total == N::default() => total.clone(),
            Some(_) => {
                let coming = self.economy(state, 0, 0).coming(slot);
                N::of(&coming.into()).expect("it is less than the list")
            }
            None => N::default(),
        }
    }

    /// The balances as the kernel holds them.
    pub(super) fn exact<N: Number>(&self, state: &[N]) -> Vec<Integer> {
        match self.clerk(state) {
            Some((clerk, words)) => clerk.agenda.pack(words),
            None => state.iter().map(N::exact).collect(),
        }
    }

    /// The state in which the kernel holds these balances.
    pub(super) fn state_of<N: Number>(&self, balances: &[Integer]) -> Result<Vec<N>, Halt> {
        let mut state = vec![N::default(); balances.len()];
        let balances: Vec<_> = balances.iter().map(|held| held.clone().into_parts().1).collect();
        let economy = self.opening.imagining(&balances);
        self.copy(&economy, economy.rules().slot_ids(), &mut state).map(|()| state)
    }

    /// Brings some slots of a state up to date.
    fn copy<N: Number>(
        &self,
        economy: &Economy,
        slots: impl Iterator<Item = SlotId>,
        state: &mut Vec<N>,
    ) -> Result<(), Halt> {
        let clock = economy.rules().time().filter(|_| self.clerk.is_some());
        let is_list = |slot: &SlotId| {
            clock.is_some_and(|it| it.queues.binary_search_by_key(slot, |queue| queue.1).is_ok())
        };
        for slot in slots.filter(|slot| self.is_kept(*slot) && !is_list(slot)) {
            let held = N::of(&economy.balance(slot).clone().into());
            state[slot.index()] = held.ok_or(Halt::Outgrown)?;
        }
        let clerk = self.clerk.as_ref().zip(N::words_mut(state));
        clerk.map_or(Ok(()), |(clerk, words)| clerk.agenda.unpack(economy, words))
    }

    #[inline]
    pub(super) fn plays(&self, action: MoveId) -> bool {
        self.varying.way(action).is_some()
    }

    /// Drops from the end of a list the actions that have met their terms and are still refused.
    /// A player may wait only for something that it sees.
    pub(super) fn confirm<N: Number>(
        &self,
        (state, mover): (&[N], Option<usize>),
        actions: &mut Vec<MoveId>,
        from: usize,
    ) {
        let (economy, mut at) = (LazyCell::new(|| self.economy(state, 0, 0)), 0..);
        actions.retain(|&action| match self.varying.way(action) {
            _ if at.next() < Some(from) => true,
            _ if self.varying.wait == Some(action) => {
                let due = mover.map_or(&self.due, |player| &self.seen_due[player]);
                due.iter().any(|slot| state[slot.index()] != N::default())
            }
            Some((firing, _)) if firing.is_sure => true,
            Some((firing, pick)) => (self.clerk(state))
                .and_then(|(clerk, words)| clerk.allows(self.varying.position(action), words))
                .unwrap_or_else(|| Chooser::new(&economy, firing).allows(pick)),
            None => true,
        });
    }

    /// Whether an action that it plays, and that has met its terms, is enabled with some numbers.
    #[inline]
    pub(super) fn allows<N: Number>(
        &self,
        state: &[N],
        action: MoveId,
        chosen: &[Quantity],
    ) -> bool {
        let (firing, _) = self.varying.way(action).expect("the kernel plays it");
        firing.is_sure
            || (self.clerk(state))
                .and_then(|(clerk, words)| clerk.allows(self.varying.position(action), words))
                .unwrap_or_else(|| Chooser::new(&self.economy(state, 0, 0), firing).accepts(chosen))
    }

    /// The milliseconds until the next thing is due, if anything is.
    pub(super) fn next_due<N: Number>(&self, state: &[N]) -> Option<f64> {
        self.opening.rules().time().filter(|clock| !clock.is_simple)?;
        match self.clerk(state) {
            Some((clerk, words)) => clerk.next_due(words).map(|due| due as f64),
            None => self.economy(state, 0, 0).next_due().map(|due| due.to_f64().value()),
        }
    }

    /// Puts the enabled moves of its menu in place of each enabled action.
    pub(super) fn spell_out<N: Number>(&self, state: &[N], actions: &mut Vec<MoveId>) {
        let economy = LazyCell::new(|| self.economy(state, 0, 0));
        let is_enabled = |&option: &MoveId| match self.varying.way(option) {
            Some((firing, Pick::Exactly(chosen))) => Chooser::new(&economy, firing).accepts(chosen),
            _ => true,
        };
        let menus = actions.iter().flat_map(|&action| self.varying.menu(action));
        *actions = menus.filter(is_enabled).collect();
    }

    /// Makes an enabled action, with some numbers or else those that it picks. The outcomes are
    /// those that Nature's seed gives from some count of draws on.
    #[inline(never)]
    pub(super) fn act<N: Number>(
        &self,
        (action, chosen): (MoveId, Option<Vec<Quantity>>),
        state: &mut Vec<N>,
        (seed, draws): (u128, &mut u64),
        dice: &mut Dice,
        notes: &mut Notes,
    ) -> Result<(), Halt> {
        notes.record.iter_mut().for_each(|record| record.moves.push(action));
        let position = self.varying.position(action);
        if let Some(clerk) = self.clerk.as_ref().filter(|clerk| clerk.makes(position))
            && let Some(words) = N::words_mut(state)
        {
            return clerk.act(position, words, (seed, draws), notes);
        }
        let mut economy = self.economy(state, seed, *draws);
        let firing = self.firing(&economy, action, chosen, dice);
        let (before, chosen) = (economy.fork(), firing.chosen.clone());
        let (mut changed, mut outcomes, mut due) = (Vec::new(), Vec::new(), Vec::new());
        let mut next = Some(firing);
        while let Some(exchange) = next {
            let receipt = economy.apply(&exchange).map_err(halt)?;
            changed.extend(receipt.changes.iter().map(|change| change.slot));
            due.extend(receipt.due);
            outcomes.extend(exchange.outcome);
            next = economy.pending_outcome();
        }
        *draws += outcomes.len() as u64;
        self.copy(&economy, changed.into_iter(), state)?;
        if let Some(diary) = &mut notes.diary {
            let (rules, Firing { bound, formulas, .. }) =
                (before.rules(), &self.varying.firings[position]);
            let firing = rules.resolve(bound, formulas, &|it| before.reading(it, &chosen));
            let (firing, prizes) = Deed::all(rules, &firing.expect("the kernel has made it"));
            diary.note(&firing);
            outcomes.iter().for_each(|&outcome| diary.note(&prizes[outcome]));
            diary.note_due(&before, &due);
        }
        if let Some(record) = &mut notes.record {
            record.numbers.extend(chosen);
            record.numbers.extend(outcomes.into_iter().map(Quantity::from));
        }
        Ok(())
    }

    /// The states that an enabled action may lead to, by its menu and its draws, and the chance of each.
    pub(super) fn branches<N: Number>(
        &self,
        action: MoveId,
        state: &[N],
        dice: &mut Dice,
    ) -> Result<Vec<(Vec<N>, f64)>, Halt> {
        let (before, mut options) = (self.economy(state, 0, 0).supposing(), vec![action]);
        self.spell_out(state, &mut options);
        let even = 1.0 / options.len() as f64;
        let start = |&option| (before.fork(), self.firing(&before, option, None, dice), even);
        let (mut waiting, mut branches): (Vec<_>, _) =
            (options.iter().map(start).collect(), Vec::new());
        while let Some((mut economy, exchange, chance)) = waiting.pop()
            && branches.len() < BRANCHES
        {
            economy.apply(&exchange).map_err(halt)?;
            let outcomes = economy.possible_outcomes();
            if outcomes.is_empty() {
                let held = economy.rules().slot_ids().map(|slot| match self.is_kept(slot) {
                    true => N::of(&economy.balance(slot).clone().into()),
                    false => Some(N::default()),
                });
                branches.push((held.collect::<Option<_>>().ok_or(Halt::Outgrown)?, chance));
            }
            let total: Quantity = outcomes.iter().map(|(_, weight)| weight).sum();
            for (outcome, weight) in outcomes {
                let odds = Ratio::from_parts(weight.into(), total.clone()).to_f64().value();
                waiting.push((economy.fork(), outcome, chance * odds));
            }
        }
        Ok(branches)
    }

    /// Each slot that the kernel may change, and whether it may lower it.
    pub(super) fn unsettled(&self) -> Vec<(SlotId, bool)> {
        let rules = self.opening.rules();
        let timers = rules.time().into_iter().flat_map(|clock| &clock.timers);
        let timers: Vec<_> = timers.flat_map(|timer| rules.bindings(timer.rate)).collect();
        let firings = self.varying.firings.iter().map(|firing| &firing.bound).chain(&timers);
        let changed = firings.flat_map(|bound| bound.effects.iter().map(|effect| effect.slot));
        let time = rules.time().map(|clock| clock.time);
        let slots = changed.chain(self.due.iter().copied()).chain(time);
        slots.map(|slot| (slot, Some(slot) != time)).collect()
    }

    fn firing(
        &self,
        economy: &Economy,
        action: MoveId,
        chosen: Option<Vec<Quantity>>,
        dice: &mut Dice,
    ) -> Exchange {
        let (firing, pick) = self.varying.way(action).expect("the kernel plays it");
        let chooser = Chooser::new(economy, firing);
        chooser.exchange(chosen.unwrap_or_else(|| chooser.pick(pick, dice)))
    }

    fn economy<N: Number>(&self, state: &[N], seed: u128, draws: u64) -> Economy {
        let mut balances: Vec<_> =
            self.exact(state).into_iter().map(|it| it.into_parts().1).collect();
        if let Some(nature) = self.opening.rules().nature() {
            balances[nature.seed.index()] = seed.into();
            balances[nature.draws.index()] = draws.into();
        }
        self.opening.imagining(&balances)
    }

    /// In the state of a game, Nature holds nothing between two actions.
    fn is_kept(&self, slot: SlotId) -> bool {
        let nature = self.opening.rules().nature();
        nature.is_none_or(|it| {
            ![it.seed, it.draws, it.pending].contains(&slot) && it.odds != Some(slot)
        })
    }
}

/// Only a limit can be in the way of an action that is enabled.
fn halt(refusal: Refusal) -> Halt {
    Halt::Stopped(refusal.stop().unwrap_or(Stop::Digits))
}
