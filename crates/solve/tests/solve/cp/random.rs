//! Random small nets, against every state that the kernel can reach.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;
use multiagent_kernel::{Budget, Comparison, Economy, Integer, Unwatched};
use multiagent_solve::{End, cp};

use crate::cp::sketch::{Case, Sketch};

/// The least costs of any goal state. Nothing, if there are too many states to tell.
fn exhaust(case: &Case) -> Option<Option<Vec<Integer>>> {
    let key = |economy: &Economy| {
        case.net.slot_ids().map(|it| economy.balance(it).clone()).collect::<Vec<_>>()
    };
    let opening = Economy::open(case.rules.clone());
    let (mut seen, mut pending) = (BTreeSet::from([key(&opening)]), VecDeque::from([(opening, 0)]));
    let mut least = None;
    while let Some((economy, firings)) = pending.pop_front() {
        if case.is_goal(&economy) {
            least = least.into_iter().chain([case.costs(&economy, firings)]).min();
        }
        for exchange in economy.applicable_exchanges() {
            let mut next = economy.fork();
            next.apply(&exchange).unwrap();
            if seen.insert(key(&next)) {
                pending.push_back((next, firings + 1));
            }
        }
        if seen.len() > 300 {
            return None;
        }
    }
    Some(least)
}

fn goods(rng: &mut Rng, assets: usize, count: std::ops::Range<usize>) -> String {
    let mut names: Vec<_> = (0..assets).collect();
    rng.shuffle(&mut names);
    let goods = names
        .iter()
        .take(rng.usize(count))
        .map(|at| format!("{} a{at}", 1 + rng.u8(..5) / 3 * rng.u8(1..3)));
    goods.collect::<Vec<_>>().join(" + ")
}

fn guard(sketch: &mut Sketch, rng: &mut Rng, asset: &str) {
    let comparison = [Comparison::AtLeast, Comparison::AtMost, Comparison::Exactly][rng.usize(..3)];
    sketch.when(comparison, &format!("{} {asset}", rng.u8(..3)));
}

/// A few counted assets, with caps, keeps and guards. Costs may be spent again.
fn market(rng: &mut Rng) -> Sketch {
    let (mut sketch, assets) = (Sketch::default(), rng.usize(2..6));
    let capped = rng.u8(1..5);
    for at in 0..assets {
        let opening = rng.u8(..4) * rng.u8(..2);
        sketch.open(&format!("{opening} a{at}"));
        if rng.u8(..4) < capped {
            sketch.cap(&format!("{} a{at}", opening + rng.u8(1..4)));
        }
    }
    let (has_turns, is_priced) = (rng.u8(..3) == 0, rng.bool());
    for _ in 0..rng.usize(2..9) {
        let keep = if rng.u8(..4) == 0 { goods(rng, assets, 1..2) } else { String::new() };
        let price =
            if is_priced && has_turns { format!("{} spent", rng.u8(1..9)) } else { String::new() };
        sketch.rate(&format!(
            "{} -> {} + {price} keep {keep}",
            goods(rng, assets, 0..3),
            goods(rng, assets, 0..3)
        ));
        if rng.u8(..4) == 0 {
            let asset = format!("a{}", rng.usize(..assets));
            guard(&mut sketch, rng, &asset);
        }
    }
    sketch.goal(&goods(rng, assets, 1..3));
    if rng.u8(..3) == 0 {
        sketch.goal_at_most(&format!("{} a{}", rng.u8(..3), rng.usize(..assets)));
    }
    if is_priced && has_turns {
        sketch.minimize("spent");
    }
    for _ in 0..rng.u8(..3) {
        sketch.minimize(&goods(rng, assets, 1..3));
    }
    if has_turns {
        sketch.turns(rng.u32(2..9));
    }
    sketch
}

/// Tokens that pass through layers of places, take from shared supplies, and meet.
fn processes(rng: &mut Rng) -> Sketch {
    let mut sketch = Sketch::default();
    let (tokens, layers, width, is_tidy) =
        (rng.usize(1..4), rng.usize(2..4), rng.usize(1..4), rng.bool());
    let place = |rng: &mut Rng, token, layer| format!("p{token}_{layer}_{}", rng.usize(..width));
    sketch.open("s0 + s1 + 2 s2 + s3 + s4 + s5");
    for token in 0..tokens {
        sketch.open(&format!("p{token}_0_0")).goal(&place(rng, token, layers));
        for layer in 0..=layers {
            for at in (1..width).filter(|_| rng.u8(..6) > 0) {
                sketch.rate(&format!("p{token}_{layer}_{} -> p{token}_{layer}_{at}", at - 1));
            }
            for _ in 0..if layer < layers { rng.usize(2..7) } else { 0 } {
                let next =
                    if is_tidy || rng.u8(..4) > 0 { layer + 1 } else { rng.usize(..=layers) };
                let (from, to) = (place(rng, token, layer), place(rng, token, next));
                let (other, depth) = (rng.usize(..tokens), rng.usize(..layers));
                let (here, there) = (place(rng, other, depth), place(rng, other, depth + 1));
                let price =
                    if next > layer { format!("{} spent", rng.u8(1..4)) } else { String::new() };
                match rng.u8(..12) {
                    0 => sketch.rate(&format!("{from} + {here} -> {to} + {there}")),
                    1 => sketch.rate(&format!("{from} -> {to} + {price} keep {here}")),
                    2..5 => sketch.rate(&format!("{from} -> {to} + {price}")),
                    _ => sketch.rate(&format!("{from} + s{} -> {to} + {price}", rng.u8(..6))),
                };
                if rng.u8(..12) == 0 {
                    guard(&mut sketch, rng, &here);
                }
            }
        }
    }
    if rng.u8(..4) > 0 {
        sketch.minimize("spent");
    }
    if rng.u8(..4) == 0 {
        sketch.minimize("s2 + 2 s0");
    }
    if rng.u8(..4) == 0 {
        sketch.turns(rng.u32(4..14));
    }
    sketch
}

fn agrees(make: fn(&mut Rng) -> Sketch, seeds: u64) {
    let budget = Budget { states: 60, ..Budget::new(&Unwatched) };
    let (mut found, mut unreachable, mut undecided, mut rejecting) = (0, 0, 0, 0);
    for seed in 0..seeds {
        let case = make(&mut Rng::with_seed(seed)).build();
        let Some(least) = exhaust(&case) else { continue };
        let Ok(solved) = cp::solve(&case.net, &case.problem, &budget) else {
            assert!(case.net.clock.is_none(), "seed {seed}: turns bound every move");
            undecided += 1;
            continue;
        };
        let costs = solved.proposal.paths.first().map(|path| case.replay(path));
        if let (Some(bound), Some(least)) = (&solved.lower_bound, &least) {
            assert!(*bound <= least[0], "seed {seed}");
        }
        rejecting += u64::from(solved.rejected > 0);
        match solved.proposal.end {
            End::Found if solved.proposal.optimal => found += 1,
            End::Exhausted => unreachable += 1,
            _ => {
                undecided += 1;
                continue;
            }
        }
        assert_eq!(costs, least, "seed {seed}");
    }
    let tally = format!(
        "{found} found, {unreachable} unreachable, {undecided} undecided, {rejecting} with cuts"
    );
    assert!(found > seeds / 8 && unreachable > seeds / 20 && rejecting > seeds / 200, "{tally}");
    assert!(undecided < seeds / 20, "{tally}");
}

#[test]
fn it_agrees_with_the_kernel_on_counted_assets() {
    agrees(market, 2000);
}

#[test]
fn it_agrees_with_the_kernel_on_flows_of_tokens() {
    agrees(processes, 600);
}
