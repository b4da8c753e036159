//! The moves of a model for play, whether or not it has a net.
//!
//! A rate is folded into constant moves wherever that is exact. Any other firing is one move whose
//! terms only say what it needs at the least, and the kernel plays it.
//!
//! A firing that chooses numbers stands for a row of moves: one with any numbers, one with the
//! highest, and then its **menu**, for those who choose among a fixed list of actions.

use std::{ops::Range, sync::Arc};

use multiagent_kernel::{
    BoundRate, Comparison, Economy, Effect, Exchange, Folding, Formulas, Integer, Move, MoveId,
    Net, NoNet, Quantity, Reading, Region, Rules, Term, limits,
};

use super::chooser::Chooser;

/// The most choices that a menu lists one by one.
const MENU: usize = 128;
/// The share of the effort that is left which the cases of one firing may take is one in this many.
const EFFORT_SHARE: usize = 2;

/// The moves of a model, and which of them the kernel plays.
#[derive(Clone, Debug)]
pub struct Playbook {
    /// They are in the order of their rates, but that the one which waits is last.
    pub net: Net,
    /// There is none where every move is constant.
    pub varying: Option<Arc<Varying>>,
}

/// The moves that the kernel plays.
#[derive(Debug)]
pub struct Varying {
    pub(super) opening: Economy,
    /// For each move that it plays, its firing and how that gets its numbers.
    ways: Vec<Option<(usize, Pick)>>,
    pub(super) firings: Vec<Firing>,
    pub(super) wait: Option<MoveId>,
}

#[derive(Debug)]
pub(super) struct Firing {
    pub(super) bound: BoundRate,
    pub(super) formulas: Formulas,
    /// Whether the terms of its move say all that it needs.
    pub(super) is_sure: bool,
    /// The moves of its menu. With nothing to choose, that is its one move.
    pub(super) menu: Range<usize>,
}

/// Which of the numbers that are valid in a state a move chooses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Pick {
    /// Any, each as likely as any other.
    Any,
    /// The highest that is at most this many tenths of the way from the lowest to the highest.
    Tenths(u8),
    Exactly(Vec<Quantity>),
}

/// The moves of a play, and what the kernel's need besides to be played again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub(super) moves: Vec<MoveId>,
    /// For each of the kernel's in turn, the chosen numbers and then the outcome of each draw.
    pub(super) numbers: Vec<Quantity>,
}

impl Playbook {
    /// It is an error if the roles can be bound in too many ways.
    pub fn new(rules: &Arc<Rules>) -> Result<Self, NoNet> {
        let opening = Economy::open(rules.clone());
        let mut varying = Varying { opening, ways: Vec::new(), firings: Vec::new(), wait: None };
        let (mut folding, mut ceilings, mut effort) = (Folding::new(rules)?, None, limits::CASES);
        for (rate, law) in rules.rate_ids().zip(rules.rates()) {
            for bound in rules.bindings(rate).filter(|_| !law.waits() && law.period().is_none()) {
                let is_foldable = is_foldable(rules, &bound);
                if !law.has_formulas() {
                    match is_foldable {
                        true => folding.add(bound, Vec::new())?,
                        false => varying.add(&mut folding.net, bound, &Region::new()),
                    }
                    continue;
                }
                let ceilings = ceilings.get_or_insert_with(|| rules.ceilings(|_| false));
                let mut share = if is_foldable { effort / EFFORT_SHARE } else { 0 };
                effort -= share;
                let cases = rules.cases(&bound, ceilings, &mut share);
                effort += share;
                if let Some(cases) = cases.filter(|it| it.len() <= 1 || law.later_draws.is_empty())
                {
                    cases.into_iter().try_for_each(|it| folding.add(it.firing, it.chosen))?;
                } else if let Some(region) = rules.region(&bound, &rules.formulas(&bound), ceilings)
                {
                    varying.add(&mut folding.net, bound, &region);
                }
            }
        }
        let mut net = folding.net;
        for bound in
            rules.time().iter().filter(|it| !it.is_simple).flat_map(|it| rules.bindings(it.wait))
        {
            varying.wait = Some(MoveId::new(net.moves.len()));
            varying.add(&mut net, bound, &Region::new());
        }
        Ok(Self { net, varying: (!varying.firings.is_empty()).then(|| Arc::new(varying)) })
    }

    /// How far up from its lowest numbers to its highest a move of a menu goes, in hundredths,
    /// unless its numbers are the same in every state.
    pub fn percent(&self, action: MoveId) -> Option<u8> {
        match self.varying.as_ref()?.way(action)? {
            (_, Pick::Tenths(tenths)) => Some(10 * tenths),
            _ => None,
        }
    }

    /// The exchange that an action is in a state. Where no numbers are valid, it chooses zeros.
    pub fn exchange(&self, action: MoveId, state: &[Integer]) -> Exchange {
        let exchange = self.net[action].exchange(Quantity::ONE);
        let Some((varying, percent)) = self.varying.as_ref().zip(self.percent(action)) else {
            return exchange;
        };
        let balances: Vec<_> = state.iter().map(|held| held.clone().into_parts().1).collect();
        let (firing, _) = varying.way(action).expect("it has a share");
        let chosen =
            Chooser::new(&varying.opening.imagining(&balances), firing).tenths(percent / 10);
        let zeros = || vec![Quantity::ZERO; firing.formulas.choose.len()];
        Exchange { chosen: chosen.unwrap_or_else(zeros), ..exchange }
    }

    /// Each firing of a play, and after each draw its outcome.
    pub fn exchanges<'a>(&'a self, record: &'a Record) -> impl Iterator<Item = Exchange> + 'a {
        let mut numbers = record.numbers.iter();
        record.moves.iter().flat_map(move |&id| {
            let step = &self.net[id];
            let (mut firing, mut outcomes) = (step.exchange(Quantity::ONE), Vec::new());
            if let Some(varying) = self.varying.as_ref().filter(|it| it.way(id).is_some()) {
                let law = &varying.opening.rules().rates()[step.rate.index()];
                firing.chosen = numbers.by_ref().take(law.choose.len()).cloned().collect();
                let drawn = numbers.by_ref().take(law.draws().count());
                outcomes.extend(drawn.filter_map(|outcome| usize::try_from(outcome).ok()));
            }
            let outcomes =
                step.share.as_ref().map(|share| share.outcome).into_iter().chain(outcomes);
            let answers = outcomes.map(|outcome| {
                let (outcome, accounts) = (Some(outcome), step.accounts.clone());
                Exchange { outcome, accounts, ..Exchange::once(step.rate) }
            });
            (step.draw() == 0).then_some(firing).into_iter().chain(answers)
        })
    }
}

/// Whether constant moves can say all that a firing does: it chooses nothing, nothing falls due
/// during it, and no cap that it meets counts what is on its way.
fn is_foldable(rules: &Rules, bound: &BoundRate) -> bool {
    let law = &rules.rates()[bound.rate.index()];
    let is_timed = law.timing.is_some() || law.may_take_time() || law.may_come_after();
    law.choose.is_empty()
        && (!is_timed || rules.time().is_some_and(|clock| clock.is_simple))
        && !meets_awaited_cap(rules, bound)
}

fn meets_awaited_cap(rules: &Rules, bound: &BoundRate) -> bool {
    let has_formulas = rules.rates()[bound.rate.index()].has_formulas();
    let rising = bound.effects.iter().filter(|it| has_formulas || rise(it) > Integer::ZERO);
    rising.map(|it| rules.slot(it.slot)).any(|slot| slot.cap.is_some() && slot.coming.is_some())
}

fn rise(effect: &Effect) -> Integer {
    effect.delta() + effect.top_prize()
}

impl Varying {
    /// Adds the moves of a firing that is never outside a region.
    fn add(&mut self, net: &mut Net, bound: BoundRate, region: &Region) {
        let rules = self.opening.rules();
        let (law, formulas) = (&rules.rates()[bound.rate.index()], rules.formulas(&bound));
        let is_sure = !law.has_formulas()
            && !meets_awaited_cap(rules, &bound)
            && rules.broken_invariants(&bound).is_empty();
        let need = |effect: &Effect| {
            let values = |except| {
                let guards = effect.guards.iter().filter(move |it| it.comparison != except);
                guards.map(|guard| Integer::from(guard.value.clone()))
            };
            let needed = Integer::from(&effect.consume + &effect.keep);
            let cap = rules.slot(effect.slot).cap.as_ref().filter(|_| is_sure);
            let most = values(Comparison::AtLeast).chain(cap.map(|cap| cap - rise(effect))).min();
            let least = values(Comparison::AtMost).fold(needed, Ord::max);
            Term { slot: effect.slot, least, most, delta: Integer::ZERO }
        };
        let (terms, first): (Vec<_>, _) =
            (bound.effects.iter().map(need).collect(), net.moves.len());
        let mut picks = vec![Pick::Any];
        if !law.choose.is_empty() {
            picks.push(Pick::Tenths(10));
            let listed = listed(region, law.choose.len()).filter(|_| first < limits::CASES);
            picks.extend(listed.unwrap_or_else(|| (0..=10).map(Pick::Tenths).collect()));
        }
        let leads = picks.len().min(2);
        let menu = first + if law.choose.is_empty() { 0 } else { leads }..first + picks.len();
        self.ways.resize(first, None);
        for (at, pick) in picks.into_iter().enumerate() {
            net.moves.push(Move {
                rate: bound.rate,
                accounts: bound.accounts.clone(),
                terms: if at < leads { terms.clone() } else { Vec::new() },
                share: None,
                chosen: if let Pick::Exactly(chosen) = &pick { chosen.clone() } else { Vec::new() },
            });
            self.ways.push(Some((self.firings.len(), pick)));
        }
        self.firings.push(Firing { bound, formulas, is_sure, menu });
    }

    #[inline]
    pub(super) fn way(&self, action: MoveId) -> Option<(&Firing, &Pick)> {
        let (firing, pick) = self.ways.get(action.index())?.as_ref()?;
        Some((&self.firings[*firing], pick))
    }

    /// The position of the firing of a move that it plays.
    #[inline]
    pub(super) fn position(&self, action: MoveId) -> usize {
        self.ways[action.index()].as_ref().expect("the kernel plays it").0
    }

    /// The moves of the menu of an action. With nothing to choose, that is the action alone.
    pub(super) fn menu(&self, action: MoveId) -> impl Iterator<Item = MoveId> + use<> {
        let alone = action.index()..action.index() + 1;
        self.way(action).map_or(alone, |(firing, _)| firing.menu.clone()).map(MoveId::new)
    }

    /// The move that makes an action with the highest numbers that are valid.
    pub(super) fn highest(&self, action: MoveId) -> MoveId {
        let chooses = self.way(action).is_some_and(|(it, _)| !it.formulas.choose.is_empty());
        MoveId::new(action.index() + usize::from(chooses))
    }
}

/// Every choice within a region in rising order, if they are few.
fn listed(region: &Region, count: usize) -> Option<Vec<Pick>> {
    let mut choices = vec![Vec::new()];
    for stretch in (0..count).map(|at| &region[&Reading::Chosen(at)]) {
        let width = usize::try_from(stretch.high.as_ref()? - &stretch.low + 1u8).ok()?;
        Some(width.checked_mul(choices.len())?).filter(|all| *all <= MENU)?;
        let longer = |earlier: &Vec<Quantity>| {
            Vec::from_iter((0..width).map(|above| [earlier, &[&stretch.low + above][..]].concat()))
        };
        choices = choices.iter().flat_map(longer).collect();
    }
    Some(choices.into_iter().map(Pick::Exactly).collect())
}

impl Record {
    /// Each move. Those that the kernel has played have no effect in their terms.
    pub fn moves(&self) -> &[MoveId] {
        &self.moves
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.moves[..]) + size_of_val(&self.numbers[..])
    }
}
