//! Rollouts against the kernel, and tree search against games whose best play is known.

mod rollouts;
mod search;
mod varying;
mod words;

use multiagent_kernel::Net;
use multiagent_solve::play::{Game, Seat};

/// One player, who makes every move and sees everything.
fn alone(net: &Net) -> Game<'_> {
    let seats = vec![Seat { sees: vec![true; net.opening.len()], rewards: Vec::new() }];
    let movers = vec![Some(0); net.moves.len()];
    Game { net, varying: None, seats, movers, ends: Vec::new(), until: None }
}
