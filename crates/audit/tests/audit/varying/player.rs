//! A player on the naive machine, who looks for more gain than an audit has allowed for.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use multiagent_evidence::{Document, document::Timing};
use multiagent_kernel::{Exchange, Integer, Ratio, Step};
use multiagent_model::Model;
use multiagent_testkit::{Firing, Reference, State, firing_of};

const GOLD: (&str, &str) = ("player", "gold");
/// The states that are mapped, and the firings of a greedy play.
const PLACES: usize = 100;
const STEPS: usize = 30;
/// A cycle is believed once it has been played so often, which no small cap or end allows.
const PASSES: usize = 40;

/// A firing between two places of the map.
struct Edge<'a> {
    ends: [usize; 2],
    firing: Firing<'a>,
    gain: Integer,
    elapsed: Integer,
}

pub(super) struct Player<'a> {
    pub(super) machine: Reference<'a>,
    document: &'a Document,
    /// The states nearest to the opening that differ in more than gold and the date.
    places: Vec<State<'a>>,
    edges: Vec<Edge<'a>>,
    /// The highest gain in any state that it has seen.
    pub(super) highest: Integer,
}

impl<'a> Player<'a> {
    pub(super) fn new(document: &'a Document, rng: &mut Rng) -> Self {
        let machine = Reference::new(document);
        let places = vec![machine.opening()];
        let mut player =
            Self { machine, document, places, edges: Vec::new(), highest: Integer::ZERO };
        player.map(rng);
        (0..6).for_each(|_| player.play_greedily(rng));
        player
    }

    /// The target. A debt that is on its way is owed already.
    pub(super) fn worth(&self, state: &State<'a>) -> Integer {
        match &self.document.target[..] {
            [] => state.balance(GOLD),
            sum => {
                let debts = sum.iter().filter(|term| term.weight.0 < Integer::ZERO);
                let owed =
                    debts.map(|it| state.calendar.on_the_way((GOLD.0, &it.asset)) * &it.weight.0);
                self.machine.worth(sum, state) + owed.sum::<Integer>()
            }
        }
    }

    /// The numbers that are worth a try: all of a short range, or else its ends, what is held, the
    /// most that is accepted, and some at random.
    fn choices(&self, state: &State<'a>, firing: &Firing<'a>, rng: &mut Rng) -> Vec<Firing<'a>> {
        if self.machine.rate(firing).choose.len() != 1 {
            return self.machine.choices(state, firing);
        }
        let Some([least, most]) = self.machine.range(state, firing) else { return Vec::new() };
        let (mut accepted, mut refused) = (least.clone(), &most + 1);
        while &accepted + 1 < refused {
            let middle: Integer = (&accepted + &refused) / 2;
            let is_accepted = self.machine.fire(state, &firing.choosing(middle.clone())).is_some();
            *(if is_accepted { &mut accepted } else { &mut refused }) = middle;
        }
        let share = &accepted * rng.u8(..) / 256;
        let near = [0, 1, rng.u8(2..12)].map(|more| &least + more);
        let numbers = near
            .into_iter()
            .chain([share, accepted, most.clone()])
            .chain(state.balances.values().cloned());
        let numbers: BTreeSet<_> = numbers.filter(|it| (&least..=&most).contains(&it)).collect();
        numbers.into_iter().map(|it| firing.choosing(it)).collect()
    }

    fn successors(&mut self, state: &State<'a>, rng: &mut Rng) -> Vec<(Firing<'a>, State<'a>)> {
        let mut all = Vec::new();
        // Much longer numbers would only slow it down.
        let is_tame = state.balances.values().all(|held| *held < Integer::from(10).pow(20));
        for bare in self.machine.firings().filter(|_| is_tame) {
            for chosen in self.choices(state, bare, rng) {
                for (firing, _) in self.machine.falls(state, &chosen) {
                    all.extend(self.machine.fire(state, &firing).map(|next| (firing, next)));
                }
            }
        }
        let opening = self.worth(&self.places[0]);
        let gains = all.iter().map(|(_, next)| self.worth(next) - &opening);
        self.highest = gains.fold(self.highest.clone(), Ord::max);
        all
    }

    /// All that decides what can happen next, but for the gold and the turn.
    fn place_of(&self, state: &State<'a>) -> (State<'a>, Vec<Integer>) {
        let (mut place, now) = (State { turn: 0, ..state.clone() }, &state.calendar.now);
        place.balances.remove(&GOLD);
        place.calendar.busy.values_mut().for_each(|until| *until -= now);
        let coming = state.calendar.coming.iter();
        place.calendar.coming =
            coming.map(|((date, to), it)| ((date - now, *to), it.clone())).collect();
        place.calendar.now = Integer::ZERO;
        let phases =
            self.document.rates.iter().filter_map(|rate| match rate.timing.as_deref()? {
                Timing::Every(period) => Some(now % &period.0),
                _ => None,
            });
        (place, phases.collect())
    }

    fn map(&mut self, rng: &mut Rng) {
        let mut known = BTreeMap::from([(self.place_of(&self.places[0]), 0)]);
        for from in 0..PLACES {
            let Some(state) = self.places.get(from).cloned() else { return };
            for (firing, next) in self.successors(&state, rng) {
                let gain = self.worth(&next) - self.worth(&state);
                let elapsed = &next.calendar.now - &state.calendar.now;
                let to = *known.entry(self.place_of(&next)).or_insert_with(|| {
                    self.places.push(next);
                    self.places.len() - 1
                });
                let is_kept = to < PLACES && firing.outcomes.is_empty();
                self.edges.extend(is_kept.then_some(Edge {
                    ends: [from, to],
                    firing,
                    gain,
                    elapsed,
                }));
            }
        }
    }

    /// Turn about, it takes a few steps at random and then the best few for the target.
    fn play_greedily(&mut self, rng: &mut Rng) {
        let (mut state, spell) = (self.places[0].clone(), rng.usize(1..=6));
        for step in 0..STEPS {
            let mut all = self.successors(&state, rng);
            rng.shuffle(&mut all);
            let next = all.into_iter().map(|(_, next)| next);
            let is_greedy = step / spell % 2 == 1;
            let Some(next) = next.max_by_key(|it| is_greedy.then(|| self.worth(it))) else {
                return;
            };
            state = next;
        }
    }

    /// A pass with no draw that gains more than some pace for each millisecond, again and again. With
    /// no pace, it is one that takes no time. It has income only if that `counts`.
    pub(super) fn outruns(&self, pace: Option<&Ratio>, counts: bool) -> Option<Vec<&Firing<'a>>> {
        let is_open = |edge: &&Edge<'a>| {
            (pace.is_some() || edge.elapsed.is_zero())
                && (counts || !self.machine.rate(&edge.firing).intended)
        };
        let pace = pace.cloned().unwrap_or_default();
        let surplus = |gain: &Integer, elapsed: &Integer| {
            gain * pace.denominator() - elapsed * pace.numerator()
        };
        let edges: Vec<_> = self
            .edges
            .iter()
            .filter(is_open)
            .map(|it| (it, surplus(&it.gain, &it.elapsed)))
            .collect();
        let (mut best, mut via, mut raised) =
            (vec![Integer::ZERO; PLACES], vec![None; PLACES], None);
        for _ in 0..PLACES {
            raised = None;
            for (edge @ Edge { ends: [from, to], .. }, surplus) in &edges {
                let reached = &best[*from] + surplus;
                if reached > best[*to] {
                    (best[*to], via[*to], raised) = (reached, Some(*edge), Some(*to));
                }
            }
            raised?;
        }
        let back = |edge: &&Edge<'a>| via[edge.ends[0]];
        let mut trail = std::iter::successors(via[raised?], back).skip(PLACES);
        let last = trail.next()?;
        let mut pass: Vec<_> =
            [last].into_iter().chain(trail.take_while(|it| it.ends[1] != last.ends[1])).collect();
        pass.reverse();
        let mut state = self.places[pass[0].ends[0]].clone();
        for _ in 0..PASSES {
            let next = pass
                .iter()
                .try_fold(state.clone(), |it, edge| self.machine.fire(&it, &edge.firing))?;
            let elapsed = &next.calendar.now - &state.calendar.now;
            let gains =
                surplus(&(self.worth(&next) - self.worth(&state)), &elapsed) > Integer::ZERO;
            state = (gains && self.place_of(&next) == self.place_of(&state)).then_some(next)?;
        }
        Some(pass.into_iter().map(|edge| &edge.firing).collect())
    }

    /// Where a plan of the kernel's leads. Each of its firings must be allowed.
    pub(super) fn replay(&self, model: &'a Model, state: State<'a>, plan: &[Step]) -> State<'a> {
        let mut firings = Vec::new();
        write_out(model, plan, &mut firings);
        firings.iter().fold(state, |state, firing| {
            self.machine.fire(&state, firing).unwrap_or_else(|| panic!("{firing:?} in {state:?}"))
        })
    }
}

fn write_out<'a>(model: &'a Model, plan: &[Step], firings: &mut Vec<Firing<'a>>) {
    for step in plan {
        match step {
            Step::Exchange(Exchange { outcome: Some(at), .. }) => {
                firings.last_mut().unwrap().outcomes.push(*at)
            }
            Step::Exchange(it) => {
                firings.extend(vec![firing_of(model, it); (&it.units).try_into().unwrap()])
            }
            Step::Repeat { times, steps } => {
                (0..u64::try_from(times).unwrap()).for_each(|_| write_out(model, steps, firings));
            }
        }
    }
}
