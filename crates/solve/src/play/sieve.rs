//! Finds the enabled actions of a list, in its order, without testing each.
//!
//! The instances of a schema stand together, and mostly differ in the one balance that each asks
//! for: `pity == 17`. Such a run is looked up by that balance.

use std::collections::BTreeMap;

use multiagent_kernel::MoveId;

use super::{book::Need, number::Number};

/// The fewest actions that are worth a look-up.
const RUN: usize = 3;
/// The most look-ups on the way to an action.
const DEPTH: usize = 8;

type Action<N> = (MoveId, Vec<Need<N>>);

pub(super) enum Sieve<N> {
    One(MoveId, Box<[Need<N>]>),
    Each(Box<[Self]>),
    /// By the balance of a slot, in rising order.
    Switch(usize, Box<[(N, Self)]>),
}

impl<N: Number> Sieve<N> {
    pub(super) fn new(actions: Vec<Action<N>>) -> Self {
        Self::nested(actions, 0)
    }

    fn nested(actions: Vec<Action<N>>, depth: usize) -> Self {
        let (mut parts, mut rest) = (Vec::new(), actions.into_iter());
        while let Some((_, needs)) = rest.as_slice().first() {
            let run =
                |slot| rest.as_slice().iter().take_while(|it| point(&it.1, slot).is_some()).count();
            let longest = needs.iter().map(|need| (run(need.slot), need.slot)).max();
            let Some((length, slot)) = longest.filter(|it| it.0 >= RUN && depth < DEPTH) else {
                parts.extend(rest.next().map(|(action, needs)| Self::One(action, needs.into())));
                continue;
            };
            let mut cases = BTreeMap::<_, Vec<_>>::new();
            for (action, mut needs) in rest.by_ref().take(length) {
                let need = needs.remove(point(&needs, slot).expect("it is of the run"));
                cases.entry(need.least).or_default().push((action, needs));
            }
            let cases = cases.into_iter().map(|(held, case)| (held, Self::nested(case, depth + 1)));
            parts.push(Self::Switch(slot, cases.collect()));
        }
        match <[_; 1]>::try_from(parts) {
            Ok([only]) => only,
            Err(parts) => Self::Each(parts.into()),
        }
    }

    /// Adds the enabled actions to a list.
    #[inline(always)]
    pub(super) fn sift(&self, state: &[N], enabled: &mut Vec<MoveId>) {
        let mut sieve = self;
        loop {
            match sieve {
                Self::One(action, needs) => {
                    if needs.iter().all(|need| need.is_met(state)) {
                        enabled.push(*action);
                    }
                    return;
                }
                Self::Each(parts) => return Self::sift_each(parts, state, enabled),
                Self::Switch(slot, cases) => {
                    let held = &state[*slot];
                    let guess = cases.get(held.above(&cases[0].0)).filter(|case| case.0 == *held);
                    let search = || {
                        cases.binary_search_by(|case| case.0.cmp(held)).ok().map(|at| &cases[at])
                    };
                    let Some((_, case)) = guess.or_else(search) else { return };
                    sieve = case;
                }
            }
        }
    }

    fn sift_each(parts: &[Self], state: &[N], enabled: &mut Vec<MoveId>) {
        parts.iter().for_each(|part| part.sift(state, enabled));
    }
}

/// The position of a need for just one balance of a slot. Needs are in the order of their slots.
fn point<N: Number>(needs: &[Need<N>], slot: usize) -> Option<usize> {
    let at = needs.binary_search_by_key(&slot, |need| need.slot).ok()?;
    (needs[at].least == needs[at].most).then_some(at)
}
