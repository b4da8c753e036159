//! Markets: rates whose prices move with a stock that they share, covered together.
//!
//! Alone, a purchase at its lowest price and a sale at its highest would seem to pay. A [curve] or a
//! [pool] shows that over any play from the opening state, the changes of two slots add up to no
//! more than trade at the opening prices would give. What the rates do to other slots follows from those.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{
    AccountId, Case, Formula, Operator, Quantity, Ratio, Reading, Rules, SlotId,
};

use super::{Extreme, curve, may_be_a_burden, pool};
use crate::{
    polynomial::{Depth, Expansion},
    sketch::Sketch,
};

/// A stock with no more levels than this is left to its cases, which say more.
const FEW_LEVELS: u16 = 1_024;

/// The markets of a model.
#[derive(Default)]
pub(super) struct Markets {
    /// The moves of each sketch that is part of one, by its position.
    pub(super) moves: BTreeMap<usize, Vec<Extreme>>,
    /// Their stocks.
    pub(super) slots: BTreeSet<SlotId>,
}

/// The directions in which two slots can have changed in all.
pub(super) type Directions = Vec<[Ratio; 2]>;

impl Markets {
    pub(super) fn find(
        (rules, players): (&Rules, &BTreeSet<AccountId>),
        sketches: &[Sketch],
        cases: &[Option<Vec<Case>>],
        ceilings: &[Option<Quantity>],
        is_intended: &dyn Fn(&Sketch) -> bool,
    ) -> Self {
        let mut markets = Self::default();
        let moved = |sketch: &Sketch| {
            let changed = sketch.changed();
            let read = sketch
                .read()
                .filter(|slot| changed.contains(slot) && rules.slot(*slot).coming.is_none());
            read.collect::<Vec<_>>()
        };
        let stocks: BTreeSet<_> = sketches
            .iter()
            .filter(|it| it.law.has_formulas() && !is_intended(it))
            .map(moved)
            .collect();
        let mut changers =
            BTreeMap::from_iter(stocks.iter().flatten().map(|&slot| (slot, BTreeSet::new())));
        for (at, sketch) in sketches.iter().enumerate().filter(|_| !stocks.is_empty()) {
            for slot in sketch.changed() {
                changers.entry(slot).and_modify(|all| all.extend([at]));
            }
        }
        let is_house = |slot: &&SlotId| !players.contains(&rules.slot(**slot).account);
        let pools = stocks.iter().filter_map(|slots| {
            <[SlotId; 2]>::try_from(Vec::from_iter(slots.iter().filter(is_house).copied())).ok()
        });
        for slots in BTreeSet::from_iter(pools) {
            let members = &changers[&slots[0]] | &changers[&slots[1]];
            let all: Vec<_> = members.iter().map(|&at| &sketches[at]).collect();
            if members.iter().any(|&at| cases[at].is_none()) && markets.is_free(&members, sketches)
            {
                let moves = pool::directions(rules, &all, slots)
                    .and_then(|it| spread((rules, players), &all, slots, &it, ceilings));
                markets.add(&members, &slots, moves);
            }
        }
        let mut changers = Vec::from_iter(changers);
        changers.sort_by_key(|(slot, _)| !is_house(&slot));
        for (stock, all) in changers {
            let is_wide =
                ceilings[stock.index()].as_ref().is_none_or(|most| *most > FEW_LEVELS.into());
            let is_hard =
                |&at: &usize| cases[at].as_ref().is_none_or(|cases| is_wide && cases.len() > 1);
            let (movers, members): (BTreeSet<_>, _) =
                all.iter().partition(|&&at| is_intended(&sketches[at]));
            if !all.iter().any(is_hard)
                || !is_wide && !is_house(&&stock)
                || !markets.is_free(&members, sketches)
                || markets.slots.contains(&stock)
            {
                continue;
            }
            let [traders, movers] =
                [&members, &movers].map(|all| Vec::from_iter(all.iter().map(|&at| &sketches[at])));
            let changed: BTreeSet<_> = traders.iter().flat_map(|it| it.changed()).collect();
            let is_price = |slot: &&SlotId| {
                !is_house(slot) && **slot != stock && link(&traders, **slot, [stock; 2]).is_none()
            };
            let varies = |slot: &&SlotId| {
                traders.iter().any(|it| it.bounds(&it.change(**slot)).point().is_none())
            };
            let Some(&money) = changed.iter().filter(is_price).find(varies) else { continue };
            let slots = [money, stock];
            // What the rates do elsewhere is quick to settle, and a sweep is not.
            let moves = spread((rules, players), &traders, slots, &[], ceilings)
                .and_then(|_| curve::directions(rules, [&traders, &movers], slots, ceilings))
                .and_then(|directions| {
                    spread((rules, players), &traders, slots, &directions, ceilings)
                });
            markets.add(&members, &[stock], moves);
        }
        markets
    }

    fn is_free(&self, members: &BTreeSet<usize>, sketches: &[Sketch]) -> bool {
        members
            .iter()
            .all(|at| !self.moves.contains_key(at) && sketches[*at].law.outcomes.is_empty())
    }

    fn add(
        &mut self,
        members: &BTreeSet<usize>,
        stocks: &[SlotId],
        moves: Option<Vec<Vec<Extreme>>>,
    ) {
        if let Some(moves) = moves {
            self.moves.extend(members.iter().copied().zip(moves));
            self.slots.extend(stocks);
        }
    }
}

/// What a firing adds to a slot beyond some multiples of what it adds to two others.
fn residue(
    sketch: &Sketch,
    slot: SlotId,
    base: [SlotId; 2],
    multiples: &[Ratio; 2],
) -> Formula<Reading> {
    let part = |at: usize| {
        Operator::Multiply.of([Formula::number(multiples[at].clone()), sketch.change(base[at])])
    };
    Operator::Subtract.of([sketch.change(slot), Operator::Add.of([part(0), part(1)])])
}

/// The multiples of the changes of two slots that the change of another always is, if there are any.
fn link(members: &[&Sketch], slot: SlotId, base: [SlotId; 2]) -> Option<[Ratio; 2]> {
    let ratio = members.iter().find_map(|sketch| {
        let mut expansion = Expansion::new(&sketch.region, Depth::Products);
        let (atoms, each) = expansion.polynomial(&sketch.change(base[1])).0.pop_last()?;
        Some(expansion.polynomial(&sketch.change(slot)).0.remove(&atoms)? / each)
    });
    let guesses = [[Ratio::ZERO, ratio.unwrap_or_default()], [Ratio::NEG_ONE, Ratio::ZERO]];
    guesses.into_iter().find(|multiples| {
        members.iter().all(|sketch| {
            let rest = residue(sketch, slot, base, multiples);
            Expansion::new(&sketch.region, Depth::Products).polynomial(&rest).0.is_empty()
        })
    })
}

/// The moves of each member: the directions that it can go in, with what those mean for other slots.
/// Whatever else it may give, such as a stamp, is taken to be free.
fn spread(
    (rules, players): (&Rules, &BTreeSet<AccountId>),
    members: &[&Sketch],
    base: [SlotId; 2],
    directions: &[[Ratio; 2]],
    ceilings: &[Option<Quantity>],
) -> Option<Vec<Vec<Extreme>>> {
    let mut links = BTreeMap::from([
        (base[0], [Ratio::ONE, Ratio::ZERO]),
        (base[1], [Ratio::ZERO, Ratio::ONE]),
    ]);
    let mut moves = vec![Vec::new(); members.len()];
    let changed: BTreeSet<_> = members.iter().flat_map(|sketch| sketch.changed()).collect();
    for slot in changed.into_iter().filter(|slot| !base.contains(slot)) {
        let is_paid = |to: SlotId| {
            players.contains(&rules.slot(slot).account)
                && rules.slot(to).asset == rules.slot(slot).asset
        };
        let multiples = link(members, slot, base)
            .unwrap_or_else(|| base.map(|it| -Ratio::from(u8::from(is_paid(it)))));
        for (sketch, moves) in members.iter().zip(&mut moves) {
            let rest = residue(sketch, slot, base, &multiples);
            let mut expansion = sketch.expansion(&sketch.region, Depth::Products);
            if !expansion
                .is_at_least_zero(&Operator::Subtract.of([Formula::number(0), rest.clone()]))
            {
                // A good that trade needs would then be free, and nothing could be proved.
                multiples.iter().all(Ratio::is_zero).then_some(())?;
                moves.push(Extreme::certain(true, [(slot, Ratio::ONE)]));
            }
            if may_be_a_burden(rules, ceilings, slot) && !expansion.is_at_least_zero(&rest) {
                moves.push(Extreme::certain(true, [(slot, Ratio::NEG_ONE)]));
            }
        }
        links.insert(slot, multiples);
    }
    for (sketch, moves) in members.iter().zip(&mut moves) {
        let stock = sketch.bounds(&sketch.change(base[1]));
        for direction @ [_, moved] in directions {
            let is_barred = *moved > Ratio::ZERO && stock.is_at_most(&Ratio::ZERO)
                || *moved < Ratio::ZERO && stock.is_at_least(&Ratio::ZERO);
            let changes =
                links.iter().map(|(slot, it)| (*slot, &it[0] * &direction[0] + &it[1] * moved));
            moves.extend((!is_barred).then(|| Extreme::certain(true, changes)));
        }
    }
    Some(moves)
}
