//! What holds a move back in the long run: time, and goods that only time or income bring.

use std::collections::BTreeSet;

use multiagent_kernel::{Integer, Move, Net, RateId, Rules, SlotId};

use super::{Piece, Shape};

/// Makes time a good. Work takes as much as it lasts. A rate of the clock's takes a little, and so
/// does one whose goods come later, unless any number of them can be under way at once.
pub(super) fn add_time(rules: &Rules, net: &mut Net, pieces: &mut Vec<Piece>, money: &[SlotId]) {
    let Some(clock) = rules.time() else { return };
    let is_scheduled = |step: &Move| rules.rates()[step.rate.index()].period().is_some();
    let has_delays = pieces.iter().any(|piece| !piece.after.is_zero());
    let is_free =
        |at: usize| has_delays && pieces[at].takes.is_zero() && !is_scheduled(&net.moves[at]);
    let plentiful = plentiful(rules, net, is_free, money);
    let mut longest = Integer::ONE;
    for (step, piece) in net.moves.iter_mut().zip(pieces.iter_mut()) {
        let ties_up =
            piece.uses.iter().any(|slot| rules.is_declared(*slot) && !plentiful[slot.index()])
                || piece.sends.iter().any(|(slot, _)| rules.slot(*slot).cap.is_some());
        let is_paced = is_scheduled(step) || !piece.after.is_zero() && ties_up;
        let taken = &piece.takes + &piece.firings * u8::from(is_paced);
        piece.uses.extend(is_paced.then_some(clock.time));
        step.add(clock.time, -&taken);
        longest = longest.max(taken);
    }
    let mut wait = Move {
        rate: clock.wait,
        accounts: Vec::new(),
        terms: Vec::new(),
        share: None,
        chosen: Vec::new(),
    };
    wait.add(clock.time, longest);
    net.moves.push(wait);
    pieces.push(Piece::default());
}

/// For each slot, whether a player with money can fill it with any amount in no time.
fn plentiful(
    rules: &Rules,
    net: &Net,
    is_free: impl Fn(usize) -> bool,
    money: &[SlotId],
) -> Vec<bool> {
    let (mut takers, mut lacking) = (vec![Vec::new(); net.opening.len()], vec![0; net.moves.len()]);
    let mut found = money.to_vec();
    let raised = |at: usize| {
        let terms = net.moves[at].terms.iter();
        terms
            .filter(|it| it.delta > Integer::ZERO && rules.slot(it.slot).cap.is_none())
            .map(|it| it.slot)
    };
    for (at, step) in net.moves.iter().enumerate().filter(|(at, _)| is_free(*at)) {
        for term in
            step.terms.iter().filter(|it| it.delta < Integer::ZERO && rules.is_declared(it.slot))
        {
            takers[term.slot.index()].push(at);
            lacking[at] += 1;
        }
        found.extend(raised(at).filter(|_| lacking[at] == 0));
    }
    let mut plentiful = vec![false; net.opening.len()];
    while let Some(slot) = found.pop() {
        if !std::mem::replace(&mut plentiful[slot.index()], true) {
            for &at in &takers[slot.index()] {
                lacking[at] -= 1;
                found.extend(raised(at).filter(|_| lacking[at] == 0));
            }
        }
    }
    plentiful
}

/// Marks the rays of firings that each use up a *rationed* slot: one that is raised only by the clock,
/// by intended rates that take nothing, or by using up another such slot. It gives their rates.
/// No `netted` slot is one, since a market may raise it unseen.
pub(super) fn ration(
    rules: &Rules,
    (net, netted): (&Net, &BTreeSet<SlotId>),
    pieces: &mut [Piece],
    is_intended: impl Fn(RateId) -> bool,
) -> BTreeSet<RateId> {
    let is_growing = |(step, piece): &(&Move, &Piece)| {
        piece.shape == Shape::Ray && step.terms.iter().any(|term| term.delta > Integer::ZERO)
    };
    if !net.moves.iter().zip(&*pieces).any(|it| is_growing(&it)) {
        return BTreeSet::new();
    }
    let time = rules.time().map(|clock| clock.time);
    // What a firing gives back is not used up.
    let used = |at: usize| -> Vec<SlotId> {
        let (step, piece) = (&net.moves[at], &pieces[at]);
        let lowered = step.terms.iter().filter(|it| it.delta < Integer::ZERO).map(|it| it.slot);
        match piece.shape {
            Shape::Ray => piece
                .lowers
                .iter()
                .copied()
                .chain(time.filter(|it| piece.uses.contains(it)))
                .collect(),
            _ => lowered.filter(|slot| Some(*slot) != net.clock).collect(),
        }
    };
    let (mut users, mut sources) =
        (vec![Vec::new(); net.opening.len()], vec![0; net.opening.len()]);
    let raised = |at: usize| {
        net.moves[at].terms.iter().filter(|it| it.delta > Integer::ZERO).map(|it| it.slot)
    };
    let mut is_rationed = vec![false; net.moves.len()];
    for (at, step) in net.moves.iter().enumerate() {
        let is_gift = is_intended(step.rate)
            && step.terms.iter().all(|it| it.delta >= Integer::ZERO || Some(it.slot) == net.clock);
        is_rationed[at] = is_gift && pieces[at].shape != Shape::Ray;
        used(at).into_iter().for_each(|slot| users[slot.index()].push(at));
        raised(at).filter(|_| !is_rationed[at]).for_each(|slot| sources[slot.index()] += 1);
    }
    netted.iter().for_each(|slot| sources[slot.index()] += 1);
    let mut waiting: Vec<_> = net.slot_ids().filter(|slot| sources[slot.index()] == 0).collect();
    while let Some(slot) = waiting.pop() {
        for &at in &users[slot.index()] {
            if !std::mem::replace(&mut is_rationed[at], true) {
                for slot in raised(at) {
                    sources[slot.index()] -= 1;
                    waiting.extend((sources[slot.index()] == 0).then_some(slot));
                }
            }
        }
    }
    let mut rates = BTreeSet::new();
    for (at, step) in net.moves.iter().enumerate() {
        if pieces[at].shape == Shape::Ray
            && is_rationed[at]
            && net
                .draw(net.first_of_firing(multiagent_kernel::MoveId::new(at)))
                .iter()
                .any(|it| is_growing(&(it, &pieces[at])))
        {
            pieces[at].shape = Shape::RationedRay;
            rates.insert(step.rate);
        }
    }
    rates
}
