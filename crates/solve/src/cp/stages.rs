//! Stages of a flow: where the token meets the rest of the net in a fixed number of steps.
//!
//! A move that touches slots outside the flow is work, and the others only carry the token. If
//! every way to a slot does the same number of works, the `k`th work is one choice from a list.
//! With each list in order, a late choice rules out the early ones of the next stage, and the
//! solver can learn "no later than" where it would otherwise learn of one move at a time.

use std::collections::{BTreeMap, BTreeSet};

use super::{flows::Flow, task::Task};

/// One choice, which may also be left unmade. That counts as the option after the last.
#[derive(Debug, Default)]
pub(super) struct Stage {
    /// Each option is some moves that do the same outside the flow. One move fires at most.
    pub(super) options: Vec<Vec<usize>>,
    /// For each option, the first of the next stage that can follow it or any later one.
    pub(super) next: Vec<usize>,
    /// For each option, one past the last of the next stage that can follow it or any earlier one.
    pub(super) end: Vec<usize>,
    /// Whether the goal needs something that only this stage makes.
    pub(super) is_needed: bool,
}

/// The stages of a flow in order, if it has several. One that is unmade leaves the rest unmade.
pub(super) fn of(task: &Task, flow: &Flow) -> Option<Vec<Stage>> {
    if flow.acyclic < flow.slots.len() {
        return None;
    }
    let inside: BTreeSet<_> =
        flow.slots.iter().copied().chain(task.net.clock.map(|it| it.index())).collect();
    let outside =
        |mover: usize| task.moves[mover].iter().filter(|it| !inside.contains(&it.slot.index()));

    let mut depth = vec![None; flow.slots.len()];
    depth[flow.slots.iter().position(|&slot| task.net.opening[slot].is_one())?] = Some(0);
    // Each edge that the token can come to, with its stage if it is work.
    let mut edges = Vec::new();
    for edge in &flow.edges {
        let Some(here) = depth[edge.tail] else { continue };
        let is_work = outside(edge.mover).next().is_some();
        let there = here + usize::from(is_work);
        if edge.head.is_some_and(|head| *depth[head].get_or_insert(there) != there) {
            return None;
        }
        edges.push((edge, is_work.then_some(here)));
    }
    let count = edges.iter().filter_map(|(_, stage)| *stage).max().filter(|&last| last > 0)? + 1;

    // The logarithm of the number of ways on from each slot, which is more for an earlier one.
    // It only sorts the options, and any order would be sound.
    let mut ways = vec![0f64; flow.slots.len()];
    for (edge, _) in edges.iter().rev() {
        let (here, there) = (ways[edge.tail], edge.head.map_or(0., |head| ways[head]));
        ways[edge.tail] = here.max(there) + (-(here - there).abs()).exp().ln_1p();
    }
    let mut alike = BTreeMap::new();
    for &(edge, stage) in &edges {
        let Some(stage) = stage else { continue };
        let effect: Vec<_> =
            outside(edge.mover).map(|it| (it.slot, &it.least, &it.delta)).collect();
        let (after, before, movers) =
            alike.entry((stage, effect)).or_insert((0., f64::MAX, Vec::new()));
        *after = edge.head.map_or(0., |head| ways[head]).max(*after);
        *before = ways[edge.tail].min(*before);
        movers.push(edge.mover);
    }
    let mut alike: Vec<_> = alike.into_iter().map(|((stage, _), it)| (stage, it)).collect();
    alike.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));

    let mut stages: Vec<_> = (0..count).map(|_| Stage::default()).collect();
    let mut option_of = BTreeMap::new();
    for (stage, (_, _, movers)) in alike {
        let stage = &mut stages[stage];
        option_of.extend(movers.iter().map(|&mover| (mover, stage.options.len())));
        stage.options.push(movers);
        stage.next.push(usize::MAX);
        stage.end.push(0);
    }
    // The first option that the token can be carried to from each slot, and one past the last.
    let nowhere = (usize::MAX, 0);
    let mut reach = vec![nowhere; flow.slots.len()];
    for &(edge, stage) in edges.iter().rev() {
        let (mut first, mut end) = edge.head.map_or(nowhere, |head| reach[head]);
        if let Some(stage) = stage {
            let (stage, option) = (&mut stages[stage], option_of[&edge.mover]);
            stage.next[option] = first.min(stage.next[option]);
            stage.end[option] = end.max(stage.end[option]);
            (first, end) = (option, option + 1);
        }
        reach[edge.tail] = (first.min(reach[edge.tail].0), end.max(reach[edge.tail].1));
    }
    stages.iter_mut().for_each(|stage| stage.complete(task));
    Some(stages)
}

impl Stage {
    fn complete(&mut self, task: &Task) {
        let count = self.options.len();
        for option in 1..count {
            let earlier = count - 1 - option;
            self.next[earlier] = self.next[earlier + 1].min(self.next[earlier]);
            self.end[option] = self.end[option - 1].max(self.end[option]);
        }
        let movers: BTreeSet<_> = self.options.iter().flatten().collect();
        let mut slots = task.moves[self.options[0][0]].iter().map(|term| term.slot.index());
        self.is_needed = slots.any(|slot| {
            task.goal[slot].least > task.net.opening[slot]
                && task.shifters(slot, true).all(|(at, _)| movers.contains(&at))
        });
    }
}
