//! Shortens a plan by joining batches of the same move.
//!
//! Two batches can be joined at the place of either. Only the slots of their move are then any
//! different, and only between the two places, so nothing else has to be tested.

use std::collections::BTreeMap;

use multiagent_kernel::{Integer, MoveId, Net, SlotId, Term};
use rustc_hash::FxHashMap;

use super::{Play, Summary};

/// How often a plan is gone through. Each join may make room for another.
const SWEEPS: usize = 4;

/// The same firings in as few batches as it finds, for a start that allows the plan as it is.
pub fn gather(net: &Net, plays: &[Play], start: &dyn Fn(SlotId) -> Integer) -> Vec<Play> {
    let mut plays = Play::tidy(plays);
    for _ in 0..SWEEPS {
        match sweep(net, &plays, start) {
            Some(fewer) if Play::lines(&fewer) < Play::lines(&plays) => plays = Play::tidy(&fewer),
            _ => break,
        }
    }
    plays
}

/// What the plan so far does with one slot.
struct Track {
    /// The term of each play that names the slot, by its place in the plan.
    terms: BTreeMap<usize, Term>,
    /// The balance after them all.
    balance: Integer,
}

impl Track {
    /// Whether a batch may stand at the place `first`, and whether at `last`, in place of the two
    /// that are there. `last` is the end of the plan so far.
    fn admits(&self, batch: &Term, first: usize, last: usize) -> Option<[bool; 2]> {
        let idle =
            Term { slot: batch.slot, least: Integer::ZERO, most: None, delta: Integer::ZERO };
        let mut between = self.terms.range(first + 1..last);
        let between = between.try_fold(idle, |sum, (_, term)| sum.then(term))?;
        let before = &self.balance - &batch.delta - &between.delta;
        let both_ways = [batch.then(&between), between.then(batch)];
        Some(both_ways.map(|term| term.is_some_and(|term| term.admits(&before))))
    }
}

fn sweep(net: &Net, plays: &[Play], start: &dyn Fn(SlotId) -> Integer) -> Option<Vec<Play>> {
    let mut kept: Vec<_> = plays.iter().cloned().map(Some).collect();
    let mut tracks = FxHashMap::<SlotId, Track>::default();
    let mut latest = FxHashMap::<MoveId, (usize, Integer)>::default();
    for (last, play) in plays.iter().enumerate() {
        for term in Summary::of(net, std::slice::from_ref(play))?.terms() {
            let unused = || Track { terms: BTreeMap::new(), balance: start(term.slot) };
            let track = tracks.entry(term.slot).or_insert_with(unused);
            track.balance += &term.delta;
            track.terms.insert(last, term.clone());
        }
        let Play::Fire(id, units) = play else { continue };
        let Some((first, earlier)) = latest.insert(*id, (last, units.clone())) else { continue };
        let units = earlier + units;
        let batch = net[*id].terms.iter().map(|term| term.repeated(units.clone()));
        let Some(batch) = batch.collect::<Option<Vec<_>>>() else { continue };
        let places = batch.iter().try_fold([true; 2], |[early, late], term| {
            let [here_early, here_late] = tracks[&term.slot].admits(term, first, last)?;
            Some([early && here_early, late && here_late]).filter(|places| places.contains(&true))
        });
        let Some([early, _]) = places else { continue };
        let (place, vacated) = if early { (first, last) } else { (last, first) };
        for term in batch {
            let terms = &mut tracks.get_mut(&term.slot)?.terms;
            terms.remove(&vacated);
            terms.insert(place, term);
        }
        kept[vacated] = None;
        kept[place] = Some(Play::Fire(*id, units.clone()));
        latest.insert(*id, (place, units));
    }
    Some(kept.into_iter().flatten().collect())
}
