//! What each tool or perk adds: the best income, less that of the moves which do without it.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Integer, MoveId, RateId, SlotId, Stop};

use super::{
    planner::{Planner, Solved},
    worths::{Worths, float},
};
use crate::effort::Task;

/// A good that is needed, and not used up.
#[derive(Clone, Debug)]
pub struct Tool {
    /// The good.
    pub slot: SlotId,
    /// How much less a period earns without it. There is none where the effort ran out.
    pub adds: Option<f64>,
    /// What the cheapest way to enough of it costs.
    pub cost: Option<f64>,
}

/// Each tool, and the income without each of some sets of rates.
pub(super) fn tools(
    planner: &Planner,
    solved: &Solved,
    worths: &Worths,
    perks: &[BTreeSet<RateId>],
) -> Result<(Vec<Tool>, Vec<Option<f64>>), Stop> {
    let Solved { scope, moves, program, optimum, .. } = solved;
    let (income, mut effort) = (optimum.gain.to_f64_fast(), Task::Bound.effort());
    let mut without = |is_lost: &dyn Fn(MoveId) -> bool| {
        let is_kept = |column: &usize| moves.get(*column).is_none_or(|&id| !is_lost(id));
        if optimum.amounts.iter().all(|(column, _)| is_kept(column)) {
            return Ok(Some(income));
        } else if effort.0 == 0 {
            return Ok(None);
        }
        let columns = Vec::from_iter((0..program.width()).filter(is_kept));
        let most = program.most_of(&columns, &mut effort, planner.budget)?;
        Ok::<_, Stop>(most.map(|most| most.to_f64_fast()))
    };
    let perks = perks.iter().map(|rates| without(&|id| rates.contains(&scope.net[id].rate)));
    let perks = perks.collect::<Result<_, _>>()?;

    // Each has the most that the plan needs of it, or else the least that any rate does.
    let mut needs = BTreeMap::<SlotId, &Integer>::new();
    let tools_of = |id: MoveId| scope.net[id].terms.iter().filter(|term| planner.is_tool(term));
    for term in moves[..solved.live].iter().flat_map(|&id| tools_of(id)) {
        needs.entry(term.slot).and_modify(|it| *it = (*it).min(&term.least)).or_insert(&term.least);
    }
    let planned = optimum.amounts.iter().filter_map(|(column, _)| moves.get(*column));
    for term in planned.flat_map(|&id| tools_of(id)) {
        needs.entry(term.slot).and_modify(|it| *it = (*it).max(&term.least));
    }
    let mut tools = Vec::new();
    for (slot, need) in needs {
        let rest = without(&|id| scope.net[id].term(slot).is_some_and(|it| planner.is_tool(it)))?;
        let lacking = float(&(need - scope.opening(slot)).max(Integer::ZERO));
        let cost =
            if lacking == 0.0 { Some(0.0) } else { worths.cost(slot).map(|it| it * lacking) };
        tools.push(Tool { slot, adds: rest.map(|rest| income - rest), cost });
    }
    Ok((tools, perks))
}
