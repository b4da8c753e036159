//! The precise ceilings: weighted sums that no move raises.
//!
//! A move that is out of reach may be the very one that raises every useful sum, as a ship that
//! sells at a profit and that nobody can afford. So this starts from no moves at all, and admits
//! one only when the sums that hold for those admitted so far cannot rule it out.

use std::collections::BTreeMap;

use multiagent_evidence::{Ceilings, Range};
use multiagent_kernel::{Integer, MoveId, SlotId, Stop};
use multiagent_solve::lp::Effort;

use crate::{
    effort::Task,
    program::{Answer, Flows, Rows},
    ranges,
    scope::Scope,
};

type Weighting = BTreeMap<SlotId, Integer>;

/// Narrows a scope with weightings, where that is affordable. It is done only once.
pub(crate) fn tighten(scope: &mut Scope) -> Result<(), Stop> {
    if std::mem::replace(&mut scope.is_tightened, true) || !scope.net.loose.is_empty() {
        return Ok(());
    }
    find(scope, &mut Task::Loop.effort())?.map_or(Ok(()), |ceilings| scope.narrow(ceilings))
}

/// Ceilings that hold for the live moves of a scope, unless the effort runs out.
fn find(scope: &Scope, effort: &mut Effort) -> Result<Option<Ceilings>, Stop> {
    let net = scope.net;
    let (mut ranges, mut admitted) = (ranges::opening(net), Vec::new());
    let mut waiting = scope.live.clone();
    let mut weightings = loop {
        let (before, mut weightings) = (admitted.len(), Vec::new());
        for id in std::mem::take(&mut waiting) {
            match obstacle(scope, &ranges, &admitted, id, effort)? {
                None => {
                    net[id]
                        .terms
                        .iter()
                        .for_each(|it| ranges::widen(&mut ranges[it.slot.index()], it));
                    admitted.push(id);
                }
                Some(weighting) => {
                    weightings.push(weighting);
                    waiting.push(id);
                }
            }
            if !effort.spend(1 + net[id].terms.len()) {
                return Ok(None);
            }
        }
        if admitted.len() == before {
            break weightings;
        }
    };

    let claim = ranges::claim(net, &ranges);
    for slot in net.slot_ids() {
        let Range { floor, ceiling } = &ranges[slot.index()];
        if ceiling.as_ref() == Some(floor) || Some(slot) == net.clock || !effort.spend(0) {
            continue;
        }
        let rows = Rows { gain: Some(slot), ..Rows::default() };
        if let Answer::Best(best) = Flows::new(scope, &ranges, &admitted, rows).solve(effort)? {
            let highest = scope.opening(slot) + best.gain.floor();
            if ceiling.as_ref().is_none_or(|ceiling| highest < *ceiling) {
                weightings.push(best.weighting());
                ranges[slot.index()].ceiling = Some(highest);
            }
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    weightings.retain(|weighting| !weighting.is_empty() && seen.insert(weighting.clone()));
    Ok(Some(Ceilings { ranges: claim, weightings }))
}

/// A sum that shows that some moves never let another one fire. It is empty where a range does.
fn obstacle(
    scope: &Scope,
    ranges: &[Range],
    admitted: &[MoveId],
    id: MoveId,
    effort: &mut Effort,
) -> Result<Option<Weighting>, Stop> {
    let terms = &scope.net[id].terms;
    if terms.iter().any(|term| ranges[term.slot.index()].admitted_by(term).is_none()) {
        return Ok(Some(Weighting::new()));
    }
    if terms.iter().all(|term| term.admits(scope.opening(term.slot))) {
        return Ok(None);
    }
    let mut flows = Flows::new(scope, ranges, admitted, Rows { needs: terms, ..Rows::default() });
    flows.seek_needs();
    Ok(match flows.solve(effort)? {
        Answer::Best(best) if best.gain.floor().is_zero() => Some(best.weighting()),
        _ => None,
    })
}
