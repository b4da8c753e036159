//! The extremes of what one binding of a rate can do.
//!
//! Each change is a [polynomial](crate::polynomial) in which no bounded atom meets itself. So every
//! firing is a weighted average of the corners of the atoms' box, plus any amount of each term that
//! has an unbounded atom. Where that is rough, as with a rounded bill, the ranges are cut into pieces
//! first, and finest where the numbers are small.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use dashu_base::SquareRoot;
use multiagent_kernel::{
    Bounds, Case, Formula, Operator, Part, Quantity, Ratio, Reading, Region, Rules, SlotId, Stretch,
};

use super::{Extreme, Vector, hull, is_a_debt, may_be_a_burden};
use crate::{
    polynomial::{Atom, Depth, Expansion, Polynomial},
    sketch::Sketch,
};

/// The most atoms whose corners are all taken.
const CORNER_ATOMS: usize = 8;
/// A rate is cut into pieces only if no more of its readings than this vary.
const CUT_READINGS: usize = 4;
/// Past this, a range with no end is not cut again.
const FAR: u64 = 1 << 32;

/// A slot that a firing changes, or that one of its outcomes does.
type Coordinate = (Option<usize>, SlotId);
type Changes = BTreeMap<Coordinate, Ratio>;

/// The extremes, and the slots that a firing may take and may give.
pub(super) fn of(
    rules: &Rules,
    sketch: &Sketch,
    ceilings: &[Option<Quantity>],
    pieces: usize,
) -> (Vec<Extreme>, [Vec<SlotId>; 2]) {
    let odds = odds(sketch);
    let mut corners = Corners {
        formulas: changes(rules, sketch, odds.is_some()),
        rules,
        ceilings,
        points: BTreeSet::new(),
        rays: BTreeSet::new(),
        optional: BTreeSet::new(),
        takes: BTreeSet::new(),
        gives: BTreeSet::new(),
    };
    let varying: BTreeSet<_> =
        corners.formulas.values().flat_map(Formula::variables).copied().collect();
    let varying: Vec<_> = varying
        .into_iter()
        .filter(|it| sketch.region.get(it).is_some_and(|it| !it.is_point()))
        .collect();
    let is_rough = |region: &Region| {
        let mut expansion = Expansion::new(region, Depth::Corners);
        corners.formulas.values().for_each(|formula| drop(expansion.polynomial(formula)));
        expansion.is_rough
    };
    let pieces = if varying.len() > CUT_READINGS { 1 } else { pieces };
    for region in cut(sketch, &varying, pieces, is_rough) {
        corners.add(&region);
    }
    let Corners { points, rays, optional, mut takes, gives, .. } = corners;
    takes.extend(
        gives.iter().filter(|slot| !sketch.bounds(&sketch.need(**slot)).is_at_most(&Ratio::ZERO)),
    );

    let vector = |changes: Changes| changes.into_iter().map(|((_, slot), it)| (slot, it)).collect();
    let mut extremes: Vec<_> =
        optional.into_iter().map(|it| Extreme::certain(true, [it])).collect();
    match odds {
        None => {
            let points = hull::of(points.into_iter().map(vector).collect());
            extremes.extend(points.into_iter().map(|point| Extreme::certain(false, point)));
            extremes
                .extend(rays.into_iter().map(|ray| Extreme::certain(true, vector(ray) as Vector)));
        }
        Some(odds) => {
            let all = points.iter().map(|it| (false, it)).chain(rays.iter().map(|it| (true, it)));
            for (is_ray, changes) in all {
                extremes.extend(odds.iter().map(|weights| drawn(is_ray, changes, weights)));
            }
        }
    }
    let declared =
        |slots: BTreeSet<SlotId>| slots.into_iter().filter(|it| rules.is_declared(*it)).collect();
    (extremes, [takes, gives].map(declared))
}

/// Real firings at the two ends of a bet that reads no balance, for a strategy to play.
pub(super) fn real_ends(rules: &Rules, sketch: &Sketch) -> Vec<Case> {
    if sketch.law.draws().count() != 1 || sketch.read().next().is_some() {
        return Vec::new();
    }
    let least = sketch.region.values().map(|it| Some(it.low.clone())).collect();
    let most = sketch.region.values().map(|it| it.high.clone()).collect();
    let case = |chosen: Vec<Quantity>| {
        let read = |it: &Reading| {
            if let Reading::Chosen(at) = it { chosen[*at].clone() } else { Quantity::ZERO }
        };
        Some(Case { firing: rules.resolve(&sketch.bound, &sketch.formulas, &read).ok()?, chosen })
    };
    [least, most].into_iter().filter_map(|chosen: Option<_>| case(chosen?)).collect()
}

/// Whether rates only ever add to a slot or set it, so that less of it is better.
fn is_a_count(rules: &Rules, slot: SlotId) -> bool {
    let asset = rules.slot(slot).asset;
    let roles = || rules.rates().iter().flat_map(|rate| &rate.roles);
    roles().all(|role| (role.consume.get(asset) + role.keep.get(asset)).is_zero())
        && roles().any(|role| !role.produce.get(asset).is_zero())
}

/// The formula of each change. Where the odds are not followed, each draw gives the most that it can.
fn changes(
    rules: &Rules,
    sketch: &Sketch,
    has_odds: bool,
) -> BTreeMap<Coordinate, Formula<Reading>> {
    let mut changes = BTreeMap::new();
    for slot in sketch.changed() {
        let mut certain = vec![sketch.change(slot)];
        for draw in sketch.law.draws() {
            let prizes = draw.map(|outcome| (outcome, sketch.prize(outcome, slot)));
            if has_odds {
                changes.extend(prizes.map(|(outcome, prize)| ((Some(outcome), slot), prize)));
            } else {
                // The condition reads a number that no formula has, so it may hold or not.
                let unknown = Formula::Variable(Reading::Chosen(usize::MAX - certain.len()));
                let prizes: Vec<_> = prizes.map(|(_, prize)| prize).collect();
                let ends = [Operator::Max.of(prizes.clone()), Operator::Min.of(prizes)];
                certain.push(Operator::If.of([unknown].into_iter().chain(ends)));
            }
        }
        changes.insert((None, slot), Operator::Add.of(certain));
    }
    if let Some(clock) = rules.time().filter(|_| sketch.law.may_take_time()) {
        let takes = sketch.amount(Part::Takes, &sketch.bound.takes);
        changes.insert((None, clock.time), Operator::Subtract.of([Formula::number(0), takes]));
    }
    changes
}

/// The corners of the weights of a rate's one draw, if it has one and they are bounded. They are taken
/// apart from those of the amounts, which covers any way in which the two may go together.
fn odds(sketch: &Sketch) -> Option<BTreeSet<Vec<Ratio>>> {
    (sketch.law.draws().count() == 1).then_some(())?;
    let mut expansion = Expansion::new(&sketch.region, Depth::Corners);
    let weights = sketch.law.outcomes.iter().enumerate().map(|(outcome, chance)| {
        let factors = sketch.formulas.parts.iter().filter(|it| it.0 == Part::Weight(outcome));
        let factors =
            factors.map(|it| it.1.clone()).chain([Formula::number(chance.weight.clone())]);
        expansion.polynomial(&Operator::Multiply.of(factors))
    });
    let weights: Vec<_> = weights.collect();
    let atoms = Vec::from_iter(BTreeSet::from_iter(weights.iter().flat_map(Polynomial::atoms)));
    (atoms.len() <= CORNER_ATOMS / 2).then_some(())?;
    let corners = corners_of(&atoms, &expansion.atoms).map(|corner| {
        let at_corner = |weight: &Polynomial| weight.with(|atom| corner[&atom].clone()).value();
        weights
            .iter()
            .map(|it| at_corner(it).filter(|it| *it >= Ratio::ZERO))
            .collect::<Option<Vec<_>>>()
    });
    let mut corners = corners.collect::<Option<BTreeSet<_>>>()?;
    corners.retain(|weights| !weights.iter().all(Ratio::is_zero));
    Some(corners)
}

fn drawn(is_ray: bool, changes: &Changes, weights: &[Ratio]) -> Extreme {
    let outcomes = weights.iter().enumerate().filter(|(_, weight)| !weight.is_zero()).map(
        |(outcome, weight)| {
            let mut sum = Vector::new();
            for ((_, slot), change) in
                changes.iter().filter(|((of, _), _)| of.is_none_or(|of| of == outcome))
            {
                *sum.entry(*slot).or_default() += change;
            }
            sum.retain(|_, change| !change.is_zero());
            (Some(outcome), weight.clone(), sum)
        },
    );
    Extreme { is_ray, outcomes: outcomes.collect() }
}

/// Cuts a rate's region into about so many pieces, always the rough one whose ends are in the highest ratio.
fn cut(
    sketch: &Sketch,
    readings: &[Reading],
    pieces: usize,
    is_rough: impl Fn(&Region) -> bool,
) -> Vec<Region> {
    let spread = |Stretch { low, high }: &Stretch| match high {
        Some(high) => Ratio::from_parts((high + 1u8).into(), low + 1u8),
        None => Ratio::from(if *low < FAR.into() { u128::MAX } else { 1 }),
    };
    let widest = |region: &Region| readings.iter().map(|it| (spread(&region[it]), *it)).max();
    let mut regions = match readings {
        &[reading] if pieces > 1 => cut_where_roundings_start(sketch, reading),
        _ => vec![Some(sketch.region.clone())],
    };
    let first = regions.iter().flatten().zip(0..);
    let mut queue = BinaryHeap::from_iter(first.filter_map(|(it, at)| Some((widest(it)?, at))));
    while let Some(((spread, reading), at)) = queue.pop().filter(|_| regions.len() < 2 * pieces - 1)
    {
        let Some(region) = regions[at].take_if(|region| !spread.is_one() && is_rough(region))
        else {
            continue;
        };
        let Stretch { low, high } = region[&reading].clone();
        let middle = match &high {
            Some(high) => {
                ((&low + 1u8) * (high + 1u8)).sqrt().min(high.clone()).max(&low + 1u8) - 1u8
            }
            None => (&low + 16u8).sqr(),
        };
        for stretch in [Stretch { low: &middle + 1u8, high }, Stretch { low, high: Some(middle) }] {
            let mut part = region.clone();
            part.insert(reading, stretch);
            queue.extend(widest(&part).map(|widest| (widest, regions.len())));
            regions.push(Some(part).filter(|part| !sketch.formulas.rule_out(part)));
        }
    }
    regions.into_iter().flatten().collect()
}

/// Cuts a range just past where each of its first few roundings comes to 0. With its error alone to go by,
/// a small tax that is rounded down would seem to pay out.
fn cut_where_roundings_start(sketch: &Sketch, reading: Reading) -> Vec<Option<Region>> {
    let Stretch { low, high } = sketch.region[&reading].clone();
    let between = |low: &Quantity, high: Option<&Quantity>| {
        let mut part = sketch.region.clone();
        part.insert(reading, Stretch { low: low.clone(), high: high.cloned() });
        part
    };
    let is_rounded = |node: &&Formula<Reading>| {
        matches!(node, Formula::Apply(Operator::Floor | Operator::Ceil | Operator::Round, _))
    };
    let first_above_zero = |rounded: &Formula<Reading>| {
        let is_zero_up_to = |end: &Quantity| {
            let bounds = Expansion::new(&between(&low, Some(end)), Depth::Corners).bounds(rounded);
            bounds.point().is_some_and(Ratio::is_zero)
        };
        let (mut zero, mut above) = (low.clone(), high.clone().unwrap_or(&low + u128::MAX));
        (is_zero_up_to(&zero) && !is_zero_up_to(&above)).then_some(())?;
        while &above - &zero > Quantity::ONE {
            let middle = (&zero + &above) >> 1;
            *(if is_zero_up_to(&middle) { &mut zero } else { &mut above }) = middle.clone();
        }
        Some(above)
    };
    let roundings = sketch.formulas.all().flat_map(Formula::nodes).filter(is_rounded);
    let roundings = BTreeSet::from_iter(roundings).into_iter().take(CUT_READINGS);
    let starts: BTreeSet<_> = roundings.filter_map(first_above_zero).chain([low.clone()]).collect();
    let ends = starts.iter().skip(1).map(|next| Some(next - 1u8)).chain([high.clone()]);
    let parts = starts.iter().zip(ends).map(|(low, high)| between(low, high.as_ref()));
    parts.filter(|part| !sketch.formulas.rule_out(part)).map(Some).collect()
}

/// Each way to put every atom at one of its ends. At an infinite end it stays an atom, from 0 up.
fn corners_of(
    atoms: &[Atom],
    bounds: &[Bounds],
) -> impl Iterator<Item = BTreeMap<Atom, Polynomial>> {
    let ends = |atom: Atom| {
        let (number, free) =
            (|it: &Ratio| Polynomial::constant(it.clone()), Polynomial::atom(atom));
        match (&bounds[atom].low, &bounds[atom].high) {
            (Some(low), Some(high)) => vec![number(low), number(high)],
            (Some(low), None) => vec![&number(low) + &free],
            (None, Some(high)) => vec![&number(high) - &free],
            (None, None) => vec![free.scaled(&Ratio::NEG_ONE), free],
        }
    };
    let extend = |corners: Vec<BTreeMap<_, _>>, &atom: &Atom| {
        let with = |corner: &BTreeMap<_, _>, end| {
            corner.clone().into_iter().chain([(atom, end)]).collect()
        };
        corners
            .iter()
            .flat_map(|corner| ends(atom).into_iter().map(|end| with(corner, end)))
            .collect()
    };
    atoms.iter().fold(vec![BTreeMap::new()], extend).into_iter()
}

struct Corners<'a> {
    formulas: BTreeMap<Coordinate, Formula<Reading>>,
    ceilings: &'a [Option<Quantity>],
    rules: &'a Rules,
    points: BTreeSet<Changes>,
    rays: BTreeSet<Changes>,
    /// Rays of one slot, which lead from the better end of an atom to its other.
    optional: BTreeSet<(SlotId, Ratio)>,
    takes: BTreeSet<SlotId>,
    gives: BTreeSet<SlotId>,
}

impl Corners<'_> {
    fn add(&mut self, region: &Region) {
        for is_apart in [false, true] {
            let mut expansion = Expansion::new(region, Depth::Corners);
            let mut expand =
                |it| if is_apart { expansion.whole(it) } else { expansion.polynomial(it) };
            let mut changes: BTreeMap<_, _> =
                self.formulas.iter().map(|(at, it)| (*at, expand(it))).collect();
            let bounds = expansion.atoms;
            let lone = lone_atoms(&changes);
            let atoms = BTreeSet::from_iter(changes.values().flat_map(Polynomial::atoms));
            let is_crowded = atoms.len() > CORNER_ATOMS / 2;
            let mut pinned = BTreeMap::new();
            for (atom, ((_, slot), is_rising)) in lone {
                let is_capped = may_be_a_burden(self.rules, self.ceilings, slot);
                let wants_more =
                    !is_capped || !is_a_debt(self.rules, slot) && !is_a_count(self.rules, slot);
                let end =
                    if wants_more == is_rising { &bounds[atom].high } else { &bounds[atom].low };
                if let Some(end) = end.clone().filter(|_| is_crowded || !is_capped) {
                    pinned.insert(atom, end);
                    let away = if wants_more { Ratio::NEG_ONE } else { Ratio::ONE };
                    self.optional.extend(is_capped.then_some((slot, away)));
                }
            }
            for change in changes.values_mut() {
                *change = change.with(|it| {
                    pinned.get(&it).cloned().map_or(Polynomial::atom(it), Polynomial::constant)
                });
            }
            let atoms = Vec::from_iter(atoms.into_iter().filter(|atom| !pinned.contains_key(atom)));
            let ended =
                atoms.iter().filter(|&&it| bounds[it].low.is_some() == bounds[it].high.is_some());
            if ended.count() <= CORNER_ATOMS {
                return corners_of(&atoms, &bounds)
                    .for_each(|corner| self.add_corner(&changes, &corner));
            }
        }
        // Nothing is known of so many changes, so each may go either way.
        for (_, slot) in self.formulas.keys() {
            self.optional.extend([(*slot, Ratio::ONE), (*slot, Ratio::NEG_ONE)]);
        }
    }

    fn add_corner(
        &mut self,
        changes: &BTreeMap<Coordinate, Polynomial>,
        corner: &BTreeMap<Atom, Polynomial>,
    ) {
        let mut terms = BTreeMap::from([(Vec::new(), Changes::new())]);
        for (at @ (_, slot), change) in changes {
            for (atoms, each) in change.with(|atom| corner[&atom].clone()).0 {
                if each > Ratio::ZERO { &mut self.gives } else { &mut self.takes }.insert(*slot);
                terms.entry(atoms).or_default().insert(*at, each);
            }
        }
        for (atoms, mut changes) in terms {
            if atoms.is_empty() {
                self.points.insert(changes);
                continue;
            }
            let size = changes.values().map(|it| it.clone().max(-it)).max().unwrap_or(Ratio::ONE);
            changes.values_mut().for_each(|change| *change /= &size);
            self.rays.insert(changes);
        }
    }
}

/// The atoms that stand alone in one change and nowhere else, and whether the change rises with each.
fn lone_atoms(changes: &BTreeMap<Coordinate, Polynomial>) -> BTreeMap<Atom, (Coordinate, bool)> {
    let mut places = BTreeMap::<Atom, Vec<_>>::new();
    for (at, change) in changes {
        for (atoms, each) in &change.0 {
            let place = (atoms.len() == 1).then_some((*at, *each > Ratio::ZERO));
            atoms.iter().for_each(|atom| places.entry(*atom).or_default().push(place));
        }
    }
    places
        .into_iter()
        .filter_map(
            |(atom, places)| if let [place] = places[..] { Some((atom, place?)) } else { None },
        )
        .collect()
}
