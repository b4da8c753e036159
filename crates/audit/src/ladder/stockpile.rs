//! Looks for growth without end that no mix of the relaxation has led to.

use std::collections::BTreeSet;

use multiagent_evidence::Stage;
use multiagent_kernel::{MoveId, Stop};

use super::{Ladder, karp_miller};
use crate::{
    effort::Task,
    play::{self, Play},
};

/// How many listed loops, and how many unplayed mixes, are taken as hints.
const HINTS: usize = 6;

impl Ladder<'_, '_, '_> {
    /// Records a stockpile. One of a single stage is a loop, and is listed as that.
    pub(super) fn stockpile(&mut self) -> Result<(), Stop> {
        let Some(mut stages) = self.stages()? else { return Ok(()) };
        let Self { scope, search, findings, .. } = self;
        if stages.len() == 1 {
            let Stage { setup, pass } = stages.remove(0);
            return search.list_certain(scope, *findings, setup, pass).map(drop);
        }
        // Whatever mixes were in doubt, the stages now say more.
        search.unplayed.clear();
        let steps = |plays: &[Play]| play::steps(scope.model, scope.net, plays);
        let stages = stages
            .iter()
            .map(|stage| Stage { setup: steps(&stage.setup), pass: steps(&stage.pass) });
        scope.accepted(findings.add_stockpile(stages.collect(), scope.budget)).map(drop)
    }

    /// A loop that only a guard on the target stops is the likeliest to fill a stockpile, and then a
    /// mix that was not played. Their own moves make far fewer states than all do, so they are tried
    /// alone, and also with each other move.
    fn stages(&self) -> Result<Option<Vec<Stage<Vec<Play>>>>, Stop> {
        let Self { scope, search, .. } = self;
        if scope.net.clock.is_some() || scope.has_ceiling(scope.target) {
            return Ok(None);
        }
        let mut hints = Vec::<BTreeSet<MoveId>>::new();
        for (setup, pass) in search.setups.iter().zip(&search.passes).take(HINTS) {
            hints.push(Play::counts(&[&setup[..], &pass.plays].concat()).into_keys().collect());
        }
        let mixes = search.unplayed.iter().take(HINTS);
        hints.extend(mixes.map(|(counts, _)| counts.keys().copied().collect()));
        let widened =
            hints.iter().flat_map(|moves| scope.live.iter().map(move |&id| moves | &[id].into()));
        let all = BTreeSet::from_iter(scope.live.iter().copied());

        let mut effort = Task::Loop.effort();
        let mut tried = BTreeSet::new();
        for moves in hints.iter().cloned().chain([all]).chain(widened) {
            if !tried.insert(moves.clone()) {
                continue;
            }
            if let Some(stages) = karp_miller::search(scope, &moves, &mut effort)? {
                return Ok(Some(stages));
            }
            if !effort.spend(scope.live.len()) {
                break;
            }
        }
        Ok(None)
    }
}
