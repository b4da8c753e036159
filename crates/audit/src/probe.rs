//! The question that every rung asks of the *relaxation*: the linear program in which moves fire in
//! any fractions and in no order. Either prices exist under which no move adds value, or by duality
//! some mix of moves pays.

use multiagent_evidence::Prices;
use multiagent_kernel::{MoveId, Stop};
use multiagent_solve::lp::Effort;

use crate::{
    costs::{self, Costs},
    mix,
    play::Counts,
    program::{Answer, Flows, Rows},
    scope::Scope,
};

/// What some moves come to in the relaxation.
pub(crate) enum Probe {
    Proved(Prices),
    /// There may be none, if the effort ran out.
    Mixes(Vec<Counts>),
}

/// Looks for prices, or else for mixes that pay. `rows` says how hard.
pub(crate) fn probe(
    scope: &Scope,
    moves: &[MoveId],
    rows: Rows,
    effort: &mut Effort,
) -> Result<Probe, Stop> {
    let rows = Rows { gain: Some(scope.target), ..rows };
    let solve = |moves, effort: &mut _| Flows::new(scope, &scope.ranges, moves, rows).solve(effort);
    let suspects = match costs::propagate(scope, moves)? {
        Costs::Proved(prices) => return Ok(Probe::Proved(prices)),
        Costs::Suspects(suspects) => suspects,
    };
    effort.spend(20 * moves.len());
    let mut mixes = Vec::new();
    for suspects in &suspects {
        if let Answer::Ray(ray) = solve(suspects, effort)? {
            mixes.push(mix::whole(scope, &ray));
        }
    }
    if mixes.is_empty()
        && let Some(prices) = costs::with_stocks(scope, moves)?
    {
        return Ok(Probe::Proved(prices));
    }
    // A suspect may pay only because its own few moves were not worth following level by level.
    if mixes.is_empty() || rows.levels {
        match solve(moves, effort)? {
            Answer::Best(best) if rows.pinned.is_empty() => return Ok(Probe::Proved(best.prices)),
            Answer::Best(_) => mixes.clear(),
            Answer::Ray(ray) => {
                let mix = mix::whole(scope, &ray);
                mixes.retain(|other| *other != mix);
                mixes.insert(0, mix);
            }
            Answer::GaveUp => {}
        }
    }
    Ok(Probe::Mixes(mixes))
}
