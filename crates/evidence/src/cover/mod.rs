//! The cover of a model with formulas, time or a sum: the net of constant moves that audits work on.
//!
//! Whatever a play from the opening state adds to the slots in all, some mix of these moves adds too.
//! So prices under which no move adds value hold for the model. A mix that pays is only a hint, until
//! the kernel has replayed it.
//!
//! - A rate with few [cases](Rules::cases) has a move for each.
//! - The rates of a fair [price curve](curve) or [pool](pool) become one shop at its opening prices.
//! - Any other rate has the [corners](corners) of what it can do, and a ray for each way without end.
//! - Time is a good that `wait` gives and that work takes. Goods arrive at once, and the clock's
//!   rates fire whenever there is time.
//!
//! The slots that only totals are known of are [loose](Net::loose). A proof may use their caps, and
//! nothing else about their balances.

mod corners;
mod curve;
mod hull;
mod market;
mod pool;
mod scarcity;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use multiagent_kernel::{
    AccountId, AssetId, Case, Comparison, Folding, Integer, Move, Net, NoNet, Quantity, RateId,
    Ratio, Rules, Share, SlotId, Term,
};

use self::market::Markets;
use crate::sketch::{Sketch, leave_out_the_clock};

/// The regions that are looked at for the cases of all rates, and the least and most for one.
const REGIONS: usize = 200_000;
const REGIONS_EACH: [usize; 2] = [64, 12_000];
/// The same for the pieces that corners are taken of.
const PIECES: usize = 10_000;
const PIECES_EACH: [usize; 2] = [4, 400];
/// A sum opens with so many digits in the net, so that no planner finds it short.
const SUM_DIGITS: usize = 30;
/// So many of a slot that a rationed ray rests on count as one of the target.
const GRAINS: u32 = 1_000_000_000;

/// What a move of a cover stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// One firing that the kernel accepts, wherever the terms admit it and its goods have come.
    #[default]
    Firing,
    /// An extreme of what so many firings may do.
    Corner,
    /// A direction in which one firing may go without end.
    Ray,
    /// The same, where each firing uses up something that only time or income brings.
    RationedRay,
    /// No firing at all. It gives a price to a slot that a rationed ray rests on, so that this slot
    /// cannot grow from nothing unseen.
    Pledge,
}

/// What is known of a move besides its terms.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    /// What it stands for.
    pub shape: Shape,
    /// How many firings. A ray stands for none.
    pub firings: Integer,
    /// How long they keep their worker busy.
    pub takes: Integer,
    /// How much longer the goods of one take, at the least.
    pub after: Integer,
    /// What they surely have on its way meanwhile.
    pub sends: Vec<(SlotId, Integer)>,
    /// Where it is one of several for a firing, what that may take and what it may give.
    pub(crate) goods: Option<Arc<[Vec<SlotId>; 2]>>,
    /// The slots that a firing surely lowers or ties up.
    uses: Vec<SlotId>,
    /// Those that it surely lowers, where it is a ray.
    lowers: Vec<SlotId>,
}

impl Piece {
    /// Whether each firing behind a move takes time.
    pub(crate) fn uses_time(&self, step: &Move, time: SlotId) -> bool {
        self.uses.contains(&time) || step.delta(time) < Integer::ZERO
    }
}

/// A net that covers a model.
#[derive(Debug)]
pub(crate) struct Cover {
    pub(crate) net: Net,
    /// One for each move.
    pub(crate) pieces: Vec<Piece>,
    /// The assets of which it takes for granted that no player finds any.
    pub(crate) unfound: BTreeSet<AssetId>,
}

/// What something adds to some slots. None is zero.
type Vector = BTreeMap<SlotId, Ratio>;

/// A move of a cover, in fractions.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Extreme {
    is_ray: bool,
    /// The weight and the changes of each outcome, with its position. With no draw, there is one.
    outcomes: Vec<(Option<usize>, Ratio, Vector)>,
}

impl Extreme {
    fn certain(is_ray: bool, changes: impl IntoIterator<Item = (SlotId, Ratio)>) -> Self {
        let changes = changes.into_iter().filter(|(_, change)| !change.is_zero()).collect();
        Self { is_ray, outcomes: vec![(None, Ratio::ONE, changes)] }
    }
}

struct Builder<'a> {
    rules: &'a Rules,
    ceilings: Vec<Option<Quantity>>,
    folding: Folding<'a>,
    pieces: Vec<Piece>,
    loose: BTreeSet<SlotId>,
    /// The slots that a market's rates may raise, though its moves show only what is left in the end.
    netted: BTreeSet<SlotId>,
}

impl Cover {
    /// `money` is the slots that a richer player has more in.
    pub(crate) fn new(
        rules: &Rules,
        players: &BTreeSet<AccountId>,
        money: &[SlotId],
        is_intended: &dyn Fn(RateId) -> bool,
    ) -> Result<Self, NoNet> {
        let folding = Folding::new(rules)?;
        let varying = || rules.rate_ids().filter(|it| rules.rates()[it.index()].has_formulas());
        let count = varying().flat_map(|rate| rules.bindings(rate)).count();
        let ceilings = |is_found: &dyn Fn(SlotId) -> bool| match count {
            0 => rules.slots().iter().map(|slot| slot.cap.clone()).collect(),
            _ => rules.ceilings(is_found),
        };
        let widest = ceilings(&|slot| players.contains(&rules.slot(slot).account));
        let ceilings = ceilings(&|slot| money.contains(&slot));
        let sketches = Sketch::all(rules, &ceilings);
        let share = |all: usize, [least, most]: [usize; 2]| (all / count.max(1)).clamp(least, most);
        let cases =
            sketches.iter().map(|it| cases(rules, it, &ceilings, share(REGIONS, REGIONS_EACH)));
        let cases: Vec<_> = cases.collect();
        let mut markets = Markets::find((rules, players), &sketches, &cases, &ceilings, &|it| {
            is_intended(it.bound.rate)
        });

        let (pieces, loose, netted) = Default::default();
        let mut builder = Builder { rules, ceilings, folding, pieces, loose, netted };
        for (at, (sketch, cases)) in sketches.iter().zip(cases).enumerate() {
            match (markets.moves.remove(&at), cases) {
                (Some(extremes), _) => {
                    let may_rise = |slot: &SlotId| {
                        !sketch.bounds(&sketch.change(*slot)).is_at_most(&Ratio::ZERO)
                    };
                    builder.netted.extend(sketch.changed().into_iter().filter(may_rise));
                    builder.add_extremes(sketch, extremes, None);
                }
                (None, Some(cases)) => builder.add_cases(sketch, cases)?,
                (None, None) => {
                    let (extremes, goods) =
                        corners::of(rules, sketch, &builder.ceilings, share(PIECES, PIECES_EACH));
                    builder.add_extremes(sketch, extremes, Some(Arc::new(goods)));
                    builder.add_cases(sketch, corners::real_ends(rules, sketch))?;
                }
            }
            builder.loosen_awaited(sketch);
        }
        builder.loose.extend(markets.slots);
        let read = sketches.iter().flat_map(Sketch::read).chain(builder.loose.iter().copied());
        let leant_on = read.filter(|slot| builder.ceilings[slot.index()] != widest[slot.index()]);
        let unfound = leant_on.map(|slot| rules.slot(slot).asset).collect();
        let (net, pieces) = builder.finish(&sketches, money, is_intended);
        Ok(Self { net, pieces, unfound })
    }
}

/// Whether the sum that is audited is less where a slot holds more.
fn is_a_debt(rules: &Rules, slot: SlotId) -> bool {
    rules
        .sum()
        .is_some_and(|(_, terms)| terms.iter().any(|it| it.0 == slot && it.1 < Integer::ZERO))
}

/// Whether prices could make more in a slot worth less.
fn may_be_a_burden(rules: &Rules, ceilings: &[Option<Quantity>], slot: SlotId) -> bool {
    ceilings[slot.index()].is_some() || is_a_debt(rules, slot)
}

/// The cases of a binding, if they are few. The net can keep only one firing's later draws in turn.
fn cases(
    rules: &Rules,
    sketch: &Sketch,
    ceilings: &[Option<Quantity>],
    mut effort: usize,
) -> Option<Vec<Case>> {
    if !sketch.law.has_formulas() {
        return Some(vec![Case { chosen: Vec::new(), firing: sketch.bound.clone() }]);
    }
    let cases = rules.cases(&sketch.bound, ceilings, &mut effort)?;
    (cases.len() <= 1 || sketch.law.later_draws.is_empty()).then_some(cases)
}

impl Builder<'_> {
    fn add_cases(&mut self, sketch: &Sketch, cases: Vec<Case>) -> Result<(), NoNet> {
        for Case { chosen, mut firing } in cases {
            leave_out_the_clock(self.rules, &mut firing);
            let is_sent = |it: &&multiagent_kernel::Effect| {
                !firing.after.is_zero() && !it.produce.is_zero() && !sketch.sets(it.slot)
            };
            let piece = Piece {
                firings: Integer::ONE,
                takes: firing.takes.clone().into(),
                after: firing.after.clone().into(),
                sends: firing
                    .effects
                    .iter()
                    .filter(is_sent)
                    .map(|it| (it.slot, it.produce.clone().into()))
                    .collect(),
                uses: firing
                    .effects
                    .iter()
                    .filter(|it| !it.consume.is_zero())
                    .map(|it| it.slot)
                    .collect(),
                ..Piece::default()
            };
            self.folding.add(firing, chosen)?;
            let added = self.folding.net.moves[self.pieces.len()..].iter();
            let pieces: Vec<_> = added
                .map(|it| if it.draw() == 0 { piece.clone() } else { Piece::default() })
                .collect();
            self.pieces.extend(pieces);
        }
        Ok(())
    }

    fn add_extremes(
        &mut self,
        sketch: &Sketch,
        extremes: Vec<Extreme>,
        goods: Option<Arc<[Vec<SlotId>; 2]>>,
    ) {
        let (rules, changed) = (self.rules, sketch.changed());
        let time = rules.time().map(|clock| clock.time);
        let lowers =
            |slot: &SlotId| sketch.bounds(&sketch.change(*slot)).is_at_most(&Ratio::NEG_ONE);
        let is_tied =
            |slot: &SlotId| sketch.bound.effect(*slot).is_some_and(|it| !it.consume.is_zero());
        let slots = sketch.bound.effects.iter().map(|effect| effect.slot);
        let takes_time = time.filter(|_| !sketch.least_takes().is_zero());
        let lowered: Vec<_> =
            slots.clone().filter(|it| lowers(it) && rules.is_declared(*it)).collect();
        let uses: Vec<_> = slots.filter(|it| lowers(it) || is_tied(it)).chain(takes_time).collect();
        let unchanged =
            sketch.bound.effects.iter().filter(|effect| !changed.contains(&effect.slot));
        let asked: Option<Vec<_>> = unchanged.map(|effect| effect.term(rules)).collect();
        let Some(asked) = asked else { return };
        self.loose.extend(changed);

        for Extreme { is_ray, outcomes } in extremes {
            let unit = hull::denominator(outcomes.iter().flat_map(|it| it.2.values()));
            let weight_unit = hull::denominator(outcomes.iter().map(|it| &it.1));
            let whole_weight = |weight: &Ratio| (weight * &weight_unit).floor().into_parts().1;
            let total: Quantity = outcomes.iter().map(|it| whole_weight(&it.1)).sum();
            let firings = if is_ray { Integer::ZERO } else { unit.clone() };
            for (at, (outcome, weight, mut changes)) in outcomes.into_iter().enumerate() {
                let takes = time.and_then(|time| changes.remove(&time)).unwrap_or_default();
                self.loose.extend(changes.keys());
                let terms =
                    changes.iter().map(|(&slot, it)| self.loose_term(slot, (it * &unit).floor()));
                let asked = asked.iter().filter(|term| !changes.contains_key(&term.slot));
                let mut terms: Vec<_> = terms.chain(asked.cloned()).collect();
                terms.sort_by_key(|term| term.slot);
                let share = outcome.map(|outcome| {
                    let (weight, total) = (whole_weight(&weight), total.clone());
                    Box::new(Share { draw: 0, outcome, is_first: at == 0, weight, total })
                });
                let (rate, accounts) = (sketch.bound.rate, sketch.bound.accounts.clone());
                self.folding.net.moves.push(Move {
                    rate,
                    accounts,
                    terms,
                    share,
                    chosen: Vec::new(),
                });
                self.pieces.push(Piece {
                    shape: if is_ray { Shape::Ray } else { Shape::Corner },
                    takes: (-takes * &unit).floor().max(Integer::ZERO),
                    after: sketch.least_after(),
                    sends: sketch.surely_sent().map(|(slot, it)| (slot, it * &firings)).collect(),
                    firings: firings.clone(),
                    goods: goods.clone(),
                    uses: uses.clone(),
                    lowers: lowered.clone(),
                });
            }
        }
    }

    /// It admits some balance however much it adds, since it may stand for many firings.
    fn loose_term(&self, slot: SlotId, delta: Integer) -> Term {
        let least = (-&delta).max(Integer::ZERO);
        let ceiling = self.ceilings[slot.index()].as_ref().filter(|_| delta > Integer::ZERO);
        let most = ceiling.map(|ceiling| (ceiling - &delta).max(Integer::ZERO));
        Term { slot, least, most, delta }
    }

    /// The net holds goods that are still on their way, so it cannot tell when a slot holds little.
    fn loosen_awaited(&mut self, sketch: &Sketch) {
        let limited = sketch.bound.effects.iter().filter(|effect| {
            effect.guards.iter().any(|guard| guard.comparison != Comparison::AtLeast)
        });
        let told = limited.map(|effect| effect.slot).chain(sketch.read());
        self.loose.extend(told.filter(|slot| self.rules.slot(*slot).coming.is_some()));
    }

    fn finish(
        self,
        sketches: &[Sketch],
        money: &[SlotId],
        is_intended: &dyn Fn(RateId) -> bool,
    ) -> (Net, Vec<Piece>) {
        let Self {
            rules,
            ceilings,
            folding: Folding { mut net, .. },
            mut pieces,
            mut loose,
            netted,
        } = self;
        scarcity::add_time(rules, &mut net, &mut pieces, money);
        let rationed = scarcity::ration(rules, (&net, &netted), &mut pieces, is_intended);
        let mut moves: Vec<_> = std::mem::take(&mut net.moves).into_iter().zip(pieces).collect();

        if let Some((sum, terms)) = rules.sum() {
            // A later draw adds only its prize, so each move counts just what it does itself.
            for (step, _) in &mut moves {
                step.add(sum, terms.iter().map(|(slot, weight)| weight * step.delta(*slot)).sum());
            }
            net.opening[sum.index()] = Integer::from(10).pow(SUM_DIGITS);
            loose.insert(sum);
        }
        let targets: Vec<_> =
            rules.sum().map(|(sum, _)| sum).into_iter().chain(money.iter().copied()).collect();
        let mut pledged = BTreeSet::new();
        for sketch in sketches.iter().filter(|sketch| rationed.contains(&sketch.bound.rate)) {
            let unbounded = sketch.read().filter(|slot| ceilings[slot.index()].is_none());
            for slot in unbounded.filter(|slot| !targets.contains(slot) && pledged.insert(*slot)) {
                let (rate, accounts) = (sketch.bound.rate, sketch.bound.accounts.clone());
                let mut step =
                    Move { rate, accounts, terms: Vec::new(), share: None, chosen: Vec::new() };
                step.add(slot, -Integer::from(GRAINS));
                targets.iter().for_each(|&target| step.add(target, Integer::ONE));
                loose.extend(step.terms.iter().map(|term| term.slot));
                moves.push((step, Piece { shape: Shape::Pledge, ..Piece::default() }));
            }
        }
        for &slot in &loose {
            net.caps[slot.index()] = ceilings[slot.index()].clone().map(Into::into);
        }
        moves.sort_by_key(|(step, _)| step.rate);
        let (moves, pieces) = moves.into_iter().unzip();
        (Net { moves, loose: loose.into_iter().collect(), ..net }, pieces)
    }
}
