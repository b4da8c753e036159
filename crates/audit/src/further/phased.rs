//! Prices that follow some slots, where a mix pays in the relaxation and cannot be played.

use std::collections::BTreeSet;

use multiagent_evidence::{Control, Prices, phases};
use multiagent_kernel::{SlotId, Stop};

use crate::{
    effort::Task,
    ladder::{JointPrices, Reply},
    loops::LoopSearch,
    market::Probe,
    program::Rows,
    scope::{Scope, passed},
};

/// The control slots, and the prices of their phases.
pub(super) type Phased = (Control, Vec<Prices>);

/// Phases are enough where rates shut each other out, and take far smaller programs than joints.
pub(super) fn prove(
    search: &LoopSearch,
    [scope, relaxed]: [&Scope; 2],
) -> Result<Option<Phased>, Stop> {
    if let Some(phased) = by_phases(search, [scope, relaxed])? {
        return Ok(Some(phased));
    }
    if search.unplayed.is_empty() || !scope.net.loose.is_empty() {
        return Ok(None);
    }
    let Reply::Proved(found) = JointPrices::find(scope, search)? else { return Ok(None) };
    let (prices, joints) = found.into_parts(scope);
    Ok(Some((Control::Joints(joints), vec![prices])))
}

/// Follows the bounded slots that the unplayed mixes read, and those that change along with them.
fn by_phases(search: &LoopSearch, [scope, relaxed]: [&Scope; 2]) -> Result<Option<Phased>, Stop> {
    let net = scope.net;
    let is_bounded = |slot: &SlotId| {
        scope.has_ceiling(*slot)
            && !net.is_loose(*slot)
            && *slot != scope.target
            && Some(*slot) != net.clock
    };
    let slots = |id| net[id].terms.iter().map(|term| term.slot).filter(is_bounded);
    let mut pending: Vec<_> =
        search.unplayed.iter().flat_map(|(mix, _)| mix.keys()).flat_map(|&id| slots(id)).collect();
    let mut control = BTreeSet::new();
    while let Some(slot) = pending.pop() {
        if control.insert(slot) {
            let changers = [true, false].into_iter().flat_map(|raise| scope.changers(slot, raise));
            pending.extend(changers.flat_map(|&id| slots(id)));
        }
    }
    let in_pass = |id| search.allows_with_luck(scope, id);
    let Some(phases) = passed(phases(net, &scope.live, in_pass, &control, scope.budget))? else {
        return Ok(None);
    };
    let (mut all, mut effort) = (Vec::new(), Task::Proof.effort());
    for moves in &phases {
        match search.probe(relaxed, moves, Rows { levels: true, ..Rows::default() }, &mut effort)? {
            Probe::Proved(prices) => all.push(prices),
            Probe::Mixes(_) => return Ok(None),
        }
    }
    Ok(Some((Control::Phases(control), all)))
}
