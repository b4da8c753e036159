//! A few faulty rates that explain every mix that pays.
//!
//! One cheap offer makes hundreds of sales pay, and one dear sale pays after hundreds of purchases.
//! So this takes out the rates that most of the known mixes share, and looks for mixes that are left.
//! A rate that was only in the way, as a common exchange is, loses its place once mixes go round it.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use multiagent_evidence::Prices;
use multiagent_kernel::{Integer, MoveId, RateId, Stop};
use multiagent_solve::lp::{Effort, Ray, Verdict};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    effort::Task,
    market::Market,
    play::Counts,
    program::{Fractions, Rows},
    scope::{Scope, raises},
};

/// How often the causes are chosen anew. What is left after that is for the next diagnosis.
const ROUNDS: usize = 12;
/// The most mixes that are kept for one cause.
const MIXES: usize = 256;

/// A faulty rate.
pub(crate) struct Cause {
    pub(crate) rate: RateId,
    /// Mixes that pay because of it, those with the fewest moves first.
    pub(crate) mixes: Vec<Counts>,
    /// The rates that pay in those, and in any that were not kept.
    pub(crate) payers: BTreeSet<RateId>,
}

pub(crate) struct Diagnosis {
    pub(crate) causes: Vec<Cause>,
    /// Prices for all the other moves, where those were found.
    pub(crate) prices: Option<Prices>,
}

/// A mix that pays, and the moves that could be at fault in it.
struct Symptom {
    ray: Ray,
    payer: MoveId,
    suspects: Vec<MoveId>,
}

pub(crate) fn diagnose(
    scope: &Scope,
    moves: &[MoveId],
    rows: Rows,
    effort: &mut Effort,
) -> Result<Diagnosis, Stop> {
    let mut market = Market::new(scope, moves, Rows { gain: Some(scope.target), ..rows }, effort);
    let mut prices = if scope.setting.is_none() { market.without_stock(effort)? } else { None };
    let (mut symptoms, mut chosen) = (Vec::<Symptom>::new(), Vec::new());
    let allowance = effort.0.min(Task::Bound.effort().0);
    let (mut later, mut payers) = (Effort(allowance), BTreeSet::new());
    for round in 0..ROUNDS {
        if prices.is_some() {
            break;
        }
        match market.solve(if round == 0 { effort } else { &mut later })? {
            Verdict::Priced(found) => prices = Some(found),
            Verdict::GaveUp => break,
            Verdict::Rays(rays) => {
                let known = payers.len();
                symptoms.extend(rays.into_iter().filter_map(|ray| Symptom::of(&market, ray)));
                payers.extend(symptoms.iter().map(|symptom| symptom.payer));
                // The same sales pay by ever new ways, so those ways are no few causes.
                if round + 1 == ROUNDS && payers.len() == known {
                    let sales = symptoms.iter_mut().filter(|it| it.suspects.contains(&it.payer));
                    sales.for_each(|symptom| symptom.suspects = vec![symptom.payer]);
                }
                chosen.iter().for_each(|&id| market.set_in_play(id, true));
                chosen = cover(scope, &symptoms);
                chosen.iter().for_each(|&id| market.set_in_play(id, false));
            }
        }
    }
    effort.spend((allowance - later.0) as usize);

    let places: FxHashMap<_, _> =
        chosen.iter().zip(0..).map(|(&id, at)| (scope.net[id].rate, at)).collect();
    let mut explained: Vec<Vec<_>> = vec![Vec::new(); chosen.len()];
    for symptom in &symptoms {
        let mix = market.fractions(&symptom.ray);
        let causes: BTreeSet<usize> =
            mix.iter().filter_map(|it| places.get(&scope.net[it.0].rate)).copied().collect();
        causes.first().inspect(|&&at| explained[at].push((causes.len(), symptom)));
    }
    let cause = |(&id, mut symptoms): (&MoveId, Vec<(usize, &Symptom)>)| {
        // A mix that no other cause has a part in shows this one best.
        symptoms.sort_by_key(|(causes, symptom)| (*causes, symptom.ray.mix.len()));
        let mixes = symptoms.iter().take(MIXES).map(|(_, it)| market.whole(&it.ray));
        Ok(Cause {
            rate: scope.net[id].rate,
            mixes: mixes.collect::<Result<_, Stop>>()?,
            payers: symptoms.iter().map(|(_, it)| scope.net[it.payer].rate).collect(),
        })
    };
    Ok(Diagnosis {
        causes: chosen.iter().zip(explained).map(cause).collect::<Result<_, Stop>>()?,
        prices,
    })
}

impl Symptom {
    fn of(market: &Market, ray: Ray) -> Option<Self> {
        let (scope, mix) = (market.scope, market.fractions(&ray));
        let takings = |(id, share): &&(MoveId, _)| (share * scope.pay(*id), scope.name(*id));
        let payer = mix.iter().max_by_key::<(multiagent_solve::lp::Ratio, _), _>(takings)?.0;
        Some(Self { ray, payer, suspects: suspects(scope, &mix) })
    }
}

/// The moves of a mix that a maintainer would look at: its prices, or else its recipes. Those that
/// only pass on what the others make from nothing are not at fault.
pub(crate) fn suspects(scope: &Scope, mix: &Fractions) -> Vec<MoveId> {
    let real = mix.iter().map(|(id, _)| *id).filter(|&id| scope.is_real(id));
    let mut moves = engine(scope, real.clone().collect());
    if moves.iter().all(|&id| scope.is_of_set(id)) {
        moves = real.collect();
    }
    let moves = preferred(moves, |id| !scope.is_of_set(id));
    let moves = preferred(moves, |id| !scope.is_transfer(id));
    let moves = preferred(moves, |id| scope.net[id].terms.iter().any(|it| scope.is_price(it)));
    preferred(moves, |id| !is_renaming(scope, id))
}

/// The moves that keep each other going, or else those that need nothing.
pub(crate) fn engine(scope: &Scope, moves: Vec<MoveId>) -> Vec<MoveId> {
    let terms =
        |id: MoveId| scope.net[id].terms.iter().filter(|it| Some(it.slot) != scope.net.clock);
    let inputs = |id| terms(id).filter(|term| term.delta < Integer::ZERO).map(|term| term.slot);
    let mut left = moves.clone();
    loop {
        let used: FxHashSet<_> = left.iter().flat_map(|&id| inputs(id)).collect();
        let count = left.len();
        left.retain(|&id| terms(id).any(|term| raises(term) && used.contains(&term.slot)));
        if left.is_empty() {
            let made = moves.iter().flat_map(|&id| terms(id)).filter(|term| raises(term));
            let made: FxHashSet<_> = made.map(|term| term.slot).collect();
            return preferred(moves, |id| inputs(id).all(|slot| !made.contains(&slot)));
        } else if left.len() == count {
            return left;
        }
    }
}

/// Whether a move turns one of a good into one of another, as a set that is written as recipes does.
fn is_renaming(scope: &Scope, id: MoveId) -> bool {
    let deltas = scope.net[id].terms.iter().map(|term| &term.delta).filter(|it| !it.is_zero());
    matches!(deltas.collect::<Vec<_>>()[..], [a, b] if (a * b) == Integer::NEG_ONE)
}

/// The moves that pass a test, or all of them if none does.
fn preferred(moves: Vec<MoveId>, test: impl Fn(MoveId) -> bool) -> Vec<MoveId> {
    let passing: Vec<_> = moves.iter().copied().filter(|&id| test(id)).collect();
    if passing.is_empty() { moves } else { passing }
}

/// Few moves among which each symptom has a suspect. Of those that explain as many, a sale is first.
fn cover(scope: &Scope, symptoms: &[Symptom]) -> Vec<MoveId> {
    let mut sharers = BTreeMap::<MoveId, Vec<usize>>::new();
    for (at, symptom) in symptoms.iter().enumerate() {
        symptom.suspects.iter().for_each(|&id| sharers.entry(id).or_default().push(at));
    }
    let merit = |id: MoveId, open: &[usize]| {
        let prices = scope.net[id].terms.iter().filter(|term| scope.is_price(term));
        let paid = open.iter().filter(|&&at| symptoms[at].payer == id).count();
        (open.len(), prices.clone().all(raises), paid, Reverse(scope.name(id)))
    };
    let mut queue: BTreeSet<_> = sharers.iter().map(|(&id, all)| (merit(id, all), id)).collect();
    let (mut explanations, mut chosen) = (vec![0u32; symptoms.len()], Vec::new());
    while let Some((stale, id)) = queue.pop_last() {
        let open = Vec::from_iter(sharers[&id].iter().copied().filter(|&at| explanations[at] == 0));
        if open.len() == stale.0 {
            sharers[&id].iter().for_each(|&at| explanations[at] += 1);
            chosen.push(id);
        } else if !open.is_empty() {
            queue.insert((merit(id, &open), id));
        }
    }
    // An early choice may have been made needless by later ones.
    chosen.retain(|id| {
        let is_needed = sharers[id].iter().any(|&at| explanations[at] == 1);
        sharers[id].iter().for_each(|&at| explanations[at] -= u32::from(!is_needed));
        is_needed
    });
    chosen
}
