//! The moves that plans are made of, as the chores that a follower makes.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use multiagent_audit::balance::{Period, Schedule};
use multiagent_evidence::Shape;
use multiagent_kernel::{
    AccountId, Draws, Formula, Integer, Move, MoveId, Net, Quantity, RateId, SlotId,
};
use multiagent_solve::play::{
    Game,
    follow::{Amounts, Chore, Plan},
};

use crate::{Error, Model, error::Misuse};

/// A rate with an account for each role.
type Binding<'a> = (RateId, &'a [AccountId]);

/// One firing of the audited net.
pub(super) struct Entry {
    pub(super) id: MoveId,
    pub(super) rate: RateId,
    /// The period's own rate has no actions here, since no plan chooses it.
    pub(super) chore: Chore,
    /// The tools that it needs and does not use up.
    pub(super) tools: Amounts,
    /// Whether it is the clock's, or ends the period.
    pub(super) is_given: bool,
    /// Whether another player would have to make it.
    pub(super) is_foreign: bool,
    /// Whether it is one real firing, and not just an extreme of what a formula may do.
    is_real: bool,
    /// How many firings its move stands for.
    firings: f64,
}

pub(super) struct Chores<'a> {
    pub(super) model: &'a Model,
    pub(super) period: &'a Period,
    /// In the order of their moves.
    pub(super) entries: Vec<Entry>,
    pub(super) opening: Vec<f64>,
    pub(super) caps: Vec<f64>,
    /// The slot of the time and the milliseconds of a period, where that has a length.
    pub(super) clock: Option<(usize, f64)>,
    /// The firing of the period's rate, if the player makes it.
    pub(super) rest: Option<Chore>,
    net: &'a Net,
    cases: BTreeMap<Binding<'a>, Vec<usize>>,
}

pub(super) fn float(number: &Integer) -> f64 {
    number.to_f64().value()
}

fn binding(step: &Move) -> Binding<'_> {
    (step.rate, &step.accounts)
}

impl<'a> Chores<'a> {
    pub(super) fn new(
        (model, game, seat): (&'a Model, &Game, usize),
        period: &'a Period,
    ) -> Result<Self, Error> {
        let (checked, rules) = (model.checked(), model.checked().rules());
        let net = checked.audited().map_err(|cause| Error::of(Misuse::NoNet(cause)))?;
        let slots = rules.slots().iter();
        let cap =
            |cap: &Option<Quantity>| cap.as_ref().map_or(f64::INFINITY, |it| it.to_f64().value());
        let time = rules.time().map(|clock| clock.time.index());
        let mut chores = Self {
            model,
            period,
            entries: Vec::new(),
            opening: slots.clone().map(|slot| slot.opening.to_f64().value()).collect(),
            caps: slots.map(|slot| cap(&slot.cap)).collect(),
            clock: time.zip(period.time.as_ref().map(float)),
            rest: None,
            net,
            cases: BTreeMap::new(),
        };
        let (actions, account) = (actions(model, game, seat), checked.players()[seat].account);
        let mut rest = None;
        for id in net.move_ids().filter(|&id| !net.draw(id).is_empty()) {
            let (step, law) = (&net[id], &rules.rates()[net[id].rate.index()]);
            if law.waits() || checked.shape(id) == Shape::Pledge {
                continue;
            }
            let firings = checked.piece(id).map_or(1.0, |piece| float(&piece.firings).max(1.0));
            let mut chore = chores.chore(id, firings);
            let own = actions.get(&binding(step)).cloned().unwrap_or_default();
            match period.rate == Some(step.rate) {
                true if !own.is_empty() => rest = rest.or(Some((chores.entries.len(), own))),
                true => {}
                false => chore.actions = own,
            }
            let is_tool = |&(slot, _): &(usize, f64)| {
                let is_threshold = chore.added(slot) > 0.0 && chore.allowed(slot).is_infinite();
                (chore.added(slot) == 0.0 || is_threshold) && rules.slots()[slot].account == account
            };
            chores.cases.entry(binding(step)).or_default().push(chores.entries.len());
            chores.entries.push(Entry {
                id,
                rate: step.rate,
                tools: chore.least.iter().copied().filter(is_tool).collect(),
                chore,
                is_given: period.rate == Some(step.rate) || law.period().is_some(),
                is_foreign: law.period().is_none()
                    && checked.mover(step.rate, &step.accounts).is_some_and(|it| it != seat),
                is_real: checked.shape(id) == Shape::Firing,
                firings,
            });
        }
        // What work adds to is a tool only if it is never used up, as experience is not.
        let spent = chores.entries.iter().flat_map(|entry| entry.chore.inputs());
        let spent = BTreeSet::from_iter(spent.map(|(slot, _)| slot));
        for Entry { tools, chore, .. } in &mut chores.entries {
            tools.retain(|(slot, _)| chore.added(*slot) == 0.0 || !spent.contains(slot));
        }
        chores.rest =
            rest.map(|(at, actions)| Chore { actions, ..chores.refill(&chores.entries[at]) });
        Ok(chores)
    }

    /// What one of the firings behind a move does on average.
    fn chore(&self, id: MoveId, firings: f64) -> Chore {
        let (checked, rules) = (self.model.checked(), self.model.checked().rules());
        let (draws, mut chore) = (Draws(self.net.draw(id)), Chore::default());
        let (total, is_real) = (float(&draws.total()), checked.shape(id) == Shape::Firing);
        for term in draws.swings().map(|it| it.term).filter(|it| rules.is_declared(it.slot)) {
            let (slot, added) = (term.slot.index(), float(&term.delta) / total / firings);
            let is_exact = is_real || added == 0.0;
            let least = float(&term.least) / if is_exact { 1.0 } else { firings };
            let most = term.most.as_ref().map(float).filter(|it| is_exact && *it < self.caps[slot]);
            chore.least.extend((least > 0.0).then_some((slot, least)));
            chore.most.extend(most.map(|most| (slot, most)));
            chore.adds.extend((added != 0.0).then_some((slot, added)));
        }
        if let Some((piece, (time, period))) = checked.piece(id).zip(self.clock) {
            let is_tied = |slot: &usize| chore.needed(*slot) > 0.0 && chore.added(*slot) == 0.0;
            chore.ties = piece.sends.iter().map(|(slot, _)| slot.index()).filter(is_tied).collect();
            chore.after = float(&piece.after) / period;
            chore
                .adds
                .extend((!piece.takes.is_zero()).then(|| (time, -float(&piece.takes) / firings)));
        }
        chore.chosen = self.net[id].chosen.clone();
        if chore.chosen.is_empty() {
            let smallest = |[least, _]: &[Formula<_>; 2]| match least {
                Formula::Number(least) => least.ceil().into_parts().1.max(Quantity::ONE),
                _ => Quantity::ONE,
            };
            chore.chosen =
                rules.rates()[self.net[id].rate.index()].choose.iter().map(smallest).collect();
        }
        chore
    }

    /// The entries of the same rate and accounts, with the entry itself.
    fn cases(&self, entry: &Entry) -> impl Iterator<Item = &Entry> + Clone {
        self.cases[&binding(&self.net[entry.id])].iter().map(|&at| &self.entries[at])
    }

    /// The chore of an entry, with only the bounds that each case of its firing has.
    fn any_case(&self, entry: &Entry) -> Chore {
        let cases = || self.cases(entry).map(|case| &case.chore);
        let least = |&(slot, own): &(usize, f64)| {
            Some((slot, cases().map(|it| it.needed(slot)).fold(own, f64::min)))
                .filter(|it| it.1 > 0.0)
        };
        let most = |&(slot, own): &(usize, f64)| {
            let most = cases().map(|it| it.allowed(slot)).fold(own, f64::max);
            (most < self.caps[slot]).then_some((slot, most))
        };
        Chore {
            least: entry.chore.least.iter().filter_map(least).collect(),
            most: entry.chore.most.iter().filter_map(most).collect(),
            ..entry.chore.clone()
        }
    }

    /// The same for the period's rate. A most that no refill passes is only the last of the cases of a `set`.
    fn refill(&self, entry: &Entry) -> Chore {
        let mut chore = self.any_case(entry);
        chore.most.retain(|&(slot, most)| {
            self.cases(entry).any(|case| case.chore.allowed(slot) + case.chore.added(slot) > most)
        });
        chore
    }

    /// The real firing that is most like an entry with chosen numbers, and how many of it make one.
    fn nearest<'s>(&'s self, entry: &'s Entry) -> (&'s Entry, f64) {
        let dot = |one: &Chore, other: &Chore| -> f64 {
            one.adds.iter().map(|(slot, added)| added * other.added(*slot)).sum()
        };
        let mut nearest = (0.0, (entry, 1.0));
        for case in self.cases(entry).filter(|case| case.is_real) {
            let (shared, own) = (dot(&case.chore, &entry.chore), dot(&case.chore, &case.chore));
            // Of two that are alike, the first and smaller is the easier to afford.
            if shared / own.sqrt() > nearest.0 * (1.0 + 1e-12) {
                nearest = (shared / own.sqrt(), (case, shared / own));
            }
        }
        nearest.1
    }

    /// The plan that gives each schedule a share of the time. The cases of one firing become one chore,
    /// since it is the state that picks among them.
    pub(super) fn plan<'s>(&self, parts: impl IntoIterator<Item = (&'s Schedule, f64)>) -> Plan {
        let mut merged = BTreeMap::<_, (Chore, BTreeMap<usize, f64>, f64)>::new();
        for (schedule, share) in parts {
            for (id, times) in &schedule.firings {
                let Some(entry) = self.entry(*id) else { continue };
                let is_chosen = !entry.chore.chosen.is_empty();
                let (case, scale) = if is_chosen { self.nearest(entry) } else { (entry, 1.0) };
                let times = times.to_f64().value() * entry.firings * scale * share;
                let chore = || if is_chosen { case.chore.clone() } else { self.any_case(case) };
                let key = (binding(&self.net[*id]), &case.chore.chosen);
                let (_, adds, all) =
                    merged.entry(key).or_insert_with(|| (chore(), BTreeMap::new(), 0.0));
                case.chore
                    .adds
                    .iter()
                    .for_each(|(slot, it)| *adds.entry(*slot).or_default() += it * times);
                *all += times;
            }
        }
        let mean = |(chore, adds, times): (Chore, BTreeMap<usize, f64>, f64)| {
            let is_plain = adds.len() == chore.adds.len()
                && chore.adds.iter().all(|(slot, it)| (adds[slot] / times / it - 1.0).abs() < 1e-9);
            let adds = adds.into_iter().map(|(slot, added)| (slot, added / times));
            (if is_plain { chore } else { Chore { adds: adds.collect(), ..chore } }, times)
        };
        merged.into_values().filter(|it| it.2 > 0.0).map(mean).collect()
    }

    fn entry(&self, id: MoveId) -> Option<&Entry> {
        self.entries.binary_search_by_key(&id, |entry| entry.id).ok().map(|at| &self.entries[at])
    }

    /// The chores that the player may choose.
    pub(super) fn own(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().filter(|entry| entry.chore.is_own())
    }

    /// Those that the periods bring.
    pub(super) fn given(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().filter(|entry| entry.is_given && !entry.is_foreign)
    }

    /// The goods that work ties up, as it does plots, and that only the player gets more of.
    pub(super) fn plots(&self) -> BTreeSet<usize> {
        let tied = BTreeSet::from_iter(self.own().flat_map(|entry| entry.chore.ties.clone()));
        let is_got = |slot: &usize| {
            let gives = |entry: &Entry| entry.chore.added(*slot) > 0.0;
            self.own().any(gives) && !self.given().any(gives)
        };
        tied.into_iter().filter(is_got).collect()
    }

    /// The tools that a schedule needs, and how many of each plot it has tied up at once.
    pub(super) fn tools_of(&self, schedule: &Schedule) -> Amounts {
        let (plan, entries) = (self.plan([(schedule, 1.0)]), schedule.firings.iter());
        let tied = |slot: usize| {
            let of_chore = |(chore, times): &(Chore, f64)| {
                let takes = self.clock.map_or(0.0, |(time, period)| -chore.added(time) / period);
                times * chore.needed(slot) * (takes + chore.after)
            };
            let users = plan.iter().filter(|(chore, _)| chore.ties.contains(&slot));
            (slot, (users.map(of_chore).sum::<f64>() - 1e-9).ceil())
        };
        let tools = entries.filter_map(|(id, _)| self.entry(*id)).flat_map(|it| it.tools.clone());
        tools.chain(self.plots().into_iter().map(tied)).collect()
    }

    /// The slots that some chore uses up.
    pub(super) fn used(&self) -> BTreeSet<usize> {
        self.own().flat_map(|entry| entry.chore.inputs()).map(|(slot, _)| slot).collect()
    }

    pub(super) fn label(&self, slot: usize) -> String {
        self.model.label(SlotId::new(slot))
    }
}

impl Entry {
    /// Whether a player with some balances has its tools.
    pub(super) fn is_equipped(&self, owned: &[f64]) -> bool {
        self.tools.iter().all(|&(slot, least)| owned[slot] >= least)
    }
}

/// A player's actions, by the firing that they are cases of.
fn actions<'g>(
    model: &Model,
    game: &Game<'g>,
    seat: usize,
) -> BTreeMap<Binding<'g>, Arc<[MoveId]>> {
    let (net, mut actions) = (game.net, BTreeMap::<_, Vec<_>>::new());
    for id in net
        .move_ids()
        .filter(|&id| game.movers[id.index()] == Some(seat) && !net.draw(id).is_empty())
    {
        // The first move of a firing that chooses numbers takes any, and the others are its menu.
        let chooses = !model.checked().rules().rates()[net[id].rate.index()].choose.is_empty();
        let cases = actions.entry(binding(&net[id])).or_default();
        cases.extend((!chooses || cases.is_empty()).then_some(id));
    }
    actions.into_iter().map(|(binding, cases)| (binding, cases.into())).collect()
}
