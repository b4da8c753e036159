//! The parts of an economy that share no slot, as several games in one folder do. No mix needs two
//! of them, so each is mended by itself, and one with no loop is left alone.

use std::collections::BTreeMap;

use multiagent_kernel::{MoveId, SlotId};
use petgraph::unionfind::UnionFind;

use crate::{notes::Listed, scope::Scope};

#[derive(Default)]
pub(super) struct Part<'a> {
    pub(super) moves: Vec<MoveId>,
    pub(super) goods: Vec<SlotId>,
    pub(super) loops: Vec<&'a Listed>,
}

/// The parts that have a loop. Everything keeps its order within its part.
pub(super) fn of<'a>(
    scope: &Scope,
    moves: &[MoveId],
    goods: &[SlotId],
    loops: &[&'a Listed],
) -> Vec<Part<'a>> {
    let slots = |id: MoveId| scope.net[id].terms.iter().map(|term| term.slot.index());
    let mut joined = UnionFind::new(scope.net.opening.len());
    for &id in moves {
        slots(id).zip(slots(id).skip(1)).for_each(|(one, next)| _ = joined.union(one, next));
    }
    // A cause is mended as one, though it may be a statement with a rate in each of several parts.
    for listed in loops {
        let ids = listed.with_folded().flat_map(|it| it.notes.counts.keys().copied());
        ids.flat_map(slots).for_each(|slot| _ = joined.union(listed.target.index(), slot));
    }
    let mut parts = BTreeMap::<_, Part>::new();
    for &listed in loops {
        parts.entry(joined.find(listed.target.index())).or_default().loops.push(listed);
    }
    for &id in moves {
        let part = slots(id).next().and_then(|slot| parts.get_mut(&joined.find(slot)));
        part.into_iter().for_each(|part| part.moves.push(id));
    }
    for &good in goods {
        parts.entry(joined.find(good.index())).and_modify(|part| part.goods.push(good));
    }
    parts.into_values().collect()
}
