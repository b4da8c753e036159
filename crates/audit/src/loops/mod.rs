//! Lists the loops of each cause, and sets that cause aside, until prices prove that none is left.
//!
//! Loops that need no luck come first. Then it goes round again, with each draw as its average.

mod chance;
mod imagined;
mod list;
mod realize;
mod round_trip;
mod varying;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use multiagent_evidence::{Exemptions, Lasso, Prices, Strategy};
use multiagent_kernel::{Integer, MoveId, Net, RateId, SlotId, Stop};
use multiagent_solve::lp::Effort;

pub(crate) use self::list::{Fate, LoopList};
use self::{
    chance::Gamble,
    imagined::split_finds,
    realize::{is_plainer, skips_sales},
};
use crate::{
    advice,
    causes::{self, Cause, Diagnosis},
    effort::Task,
    market::{Probe, probe},
    means::Means,
    mix,
    nearby::NearbyStates,
    notes::LoopNotes,
    play::{Counts, Play, Summary},
    program::Rows,
    scope::Scope,
    setup::Pass,
    weightings,
};

/// A model with no more live moves than this is searched for its shortest loops.
const SMALL: usize = 64;
/// How many other mixes are tried when one cannot be played.
const DETOURS: usize = 24;
/// How many moves there may be in all loops whose cause has one already. Past that, their payers are
/// only named.
const REPEATED: usize = 2_000;

/// The loops that are listed so far on one target, and what helps to find the next.
#[derive(Default)]
pub(crate) struct LoopSearch {
    /// What has become of the causes of the loops that are listed.
    pub(crate) exemptions: Exemptions,
    /// How often those have changed.
    progress: usize,
    pub(crate) notes: Vec<LoopNotes>,
    /// The set-up of each loop that is listed, and its pass.
    pub(crate) setups: Vec<Vec<Play>>,
    pub(crate) passes: Vec<Pass>,
    /// Mixes that were not played, each with what its likeliest order asks for.
    pub(crate) unplayed: Vec<(Counts, Option<Summary>)>,
    /// The rates that the last diagnosis found at fault, each with those that pay because of it.
    causes: BTreeMap<RateId, BTreeSet<RateId>>,
    /// How many moves are in listed loops whose cause had one already.
    repeated: usize,
    /// Moves that no pass may use for now.
    barred: BTreeSet<MoveId>,
    nearby: [Option<NearbyStates>; 2],
    /// The sets of slots that a start may be given more of, once they are needed.
    extra_starts: Vec<Vec<SlotId>>,
    /// The sets of rates that were tried on the kernel, and how many exchanges that took.
    tried: BTreeSet<BTreeSet<RateId>>,
    trials: u64,
}

impl LoopSearch {
    /// A search that knows some loops, each as its set-up and its pass.
    pub(crate) fn new(net: &Net, lassos: &[[Vec<Play>; 2]], exemptions: Exemptions) -> Self {
        let known = |[setup, pass]: &[Vec<Play>; 2]| {
            Some((setup.clone(), Pass { plays: pass.clone(), summary: Summary::of(net, pass)? }))
        };
        let (setups, passes) = lassos.iter().filter_map(known).unzip();
        Self { exemptions, setups, passes, ..Self::default() }
    }

    /// Lists a round trip on a price with very many levels, and says whether it has.
    pub(crate) fn list_round_trip(
        &mut self,
        scope: &Scope,
        list: &mut dyn LoopList,
    ) -> Result<bool, Stop> {
        let moves: Vec<_> =
            scope.live.iter().copied().filter(|&id| self.allows(scope, id)).collect();
        round_trip::best(scope, &moves)
            .map_or(Ok(false), |pass| self.list_certain(scope, list, Vec::new(), pass))
    }

    /// Returns the prices under which none of the remaining rates pays, if it finds any.
    pub(crate) fn run<'a>(
        &mut self,
        scope: &mut Scope<'a>,
        means: Option<&'a Means>,
        list: &mut dyn LoopList,
    ) -> Result<Option<Prices>, Stop> {
        // Setting aside the cause of a loop with no certificate could hide a loop that has one.
        let limiting: BTreeSet<_> =
            scope.live.iter().copied().filter(|&id| scope.limits_target(id)).collect();
        if !limiting.is_empty()
            && scope.net.clock.is_none()
            && scope.net.caps[scope.target.index()].is_none()
        {
            self.barred = limiting;
            self.round(scope, means, list)?;
            self.barred.clear();
        }
        self.round(scope, means, list)
    }

    fn round<'a>(
        &mut self,
        scope: &mut Scope<'a>,
        means: Option<&'a Means>,
        list: &mut dyn LoopList,
    ) -> Result<Option<Prices>, Stop> {
        self.unplayed.clear();
        let prices = self.list_all(scope, None, list)?;
        if means.is_none() { Ok(prices) } else { self.list_all(scope, means, list) }
    }

    fn list_all<'a>(
        &mut self,
        scope: &mut Scope<'a>,
        means: Option<&'a Means>,
        list: &mut dyn LoopList,
    ) -> Result<Option<Prices>, Stop> {
        let (earlier, mut spare) = (self.unplayed.len(), Task::Advice.effort());
        loop {
            let listed = self.progress;
            self.unplayed.truncate(earlier);
            let averaged = means.map(|means| scope.averaged(means));
            let relaxed = averaged.as_ref().unwrap_or(scope);
            let moves = self.candidates(relaxed);
            // Levels make a program larger, and one without them has had all the time it wanted.
            let mut ample =
                if scope.is_tightened { Task::Proof.effort() } else { Effort::UNLIMITED };
            let effort = if list.has_enough() { &mut spare } else { &mut ample };
            let rows = Rows { levels: scope.is_tightened, ..Rows::default() };
            let diagnose = |levied: &Scope| causes::diagnose(levied, &moves, rows, effort);
            let Diagnosis { causes, prices } = relaxed.levied(&self.exemptions, diagnose)?;
            self.causes = causes.iter().map(|it| (it.rate, it.payers.clone())).collect();
            self.try_causes([scope, relaxed], list, &causes)?;
            if prices.is_some()
                && causes.iter().all(|it| self.exemptions.without.contains(&it.rate))
            {
                return Ok(prices);
            }
            let mixes = causes.into_iter().flat_map(|cause| cause.mixes).collect();
            if !spare.spend(0) {
                return Ok(None);
            } else if self.progress > listed {
                continue;
            }
            if !scope.is_tightened {
                weightings::tighten(scope)?;
            } else if list.has_enough() || !self.detour([scope, relaxed], list, &moves, mixes)? {
                return Ok(None);
            }
        }
    }

    /// Lists what one look at the relaxation shows, and proves nothing.
    pub(crate) fn glance(
        &mut self,
        [scope, relaxed]: [&Scope; 2],
        list: &mut dyn LoopList,
    ) -> Result<(), Stop> {
        let (moves, mut effort) = (self.candidates(relaxed), Task::Advice.effort());
        match self.probe(relaxed, &moves, Rows::default(), &mut effort)? {
            Probe::Mixes(mixes) => self.try_all([scope, relaxed], list, &mixes),
            Probe::Proved(_) => Ok(()),
        }
    }

    /// A [`probe`] in which each accepted loop only breaks even.
    pub(crate) fn probe(
        &self,
        relaxed: &Scope,
        moves: &[MoveId],
        rows: Rows,
        effort: &mut Effort,
    ) -> Result<Probe, Stop> {
        relaxed.levied(&self.exemptions, |relaxed| probe(relaxed, moves, rows, effort))
    }

    fn levy(&self, scope: &Scope, id: MoveId) -> Option<&Integer> {
        self.exemptions.levies.get(&(scope.net[id].rate, scope.target))
    }

    /// Whether a mix still pays, after what has become of the payers since it was found.
    fn is_open(&self, relaxed: &Scope, counts: &Counts) -> bool {
        let levy = |(&id, count)| Some(self.levy(relaxed, id)? * relaxed.batch(id) * count);
        counts.keys().all(|&id| self.allows(relaxed, id))
            && mix::gain(relaxed, counts) > counts.iter().filter_map(levy).sum()
    }

    fn allows(&self, scope: &Scope, id: MoveId) -> bool {
        scope.net[id].share.is_none() && self.allows_with_luck(scope, id)
    }

    pub(crate) fn allows_with_luck(&self, scope: &Scope, id: MoveId) -> bool {
        let aside = self.exemptions.without.contains(&scope.net[id].rate) || scope.is_income(id);
        !(aside || self.barred.contains(&id))
    }

    /// The moves that a further loop may use. They are in the order of their names, so that which
    /// of two equally good loops is found does not depend on the order of a file's rows.
    pub(crate) fn candidates(&self, scope: &Scope) -> Vec<MoveId> {
        scope.by_name().iter().copied().filter(|&id| self.allows(scope, id)).collect()
    }

    /// Tries mixes that lack a part of those that could not be played, and then plain search.
    fn detour(
        &mut self,
        [scope, relaxed]: [&Scope; 2],
        list: &mut dyn LoopList,
        moves: &[MoveId],
        mixes: Vec<Counts>,
    ) -> Result<bool, Stop> {
        type Limits = (BTreeSet<MoveId>, BTreeSet<SlotId>);
        let narrower = |(banned, pinned): &Limits, counts: &Counts| -> Vec<Limits> {
            let pins = mix::obstructive(relaxed, counts).into_iter();
            let pins = pins.map(|slot| (banned.clone(), pinned | &[slot].into()));
            pins.chain(counts.keys().map(|&id| (banned | &[id].into(), pinned.clone()))).collect()
        };
        let first = mixes.iter().take(DETOURS).flat_map(|it| narrower(&Limits::default(), it));
        let mut queue: VecDeque<_> = first.collect();
        let (listed, mut effort, mut tried) =
            (self.progress, Task::Bound.effort(), BTreeSet::new());
        let mut seen: BTreeSet<_> = mixes.into_iter().collect();
        let most = seen.len() + DETOURS;
        while let Some(limits) =
            queue.pop_front().filter(|_| effort.spend(200_000) && seen.len() < most)
        {
            if !tried.insert(limits.clone()) {
                continue;
            }
            let moves: Vec<_> = moves.iter().copied().filter(|id| !limits.0.contains(id)).collect();
            let pinned: Vec<_> = limits.1.iter().copied().collect();
            let rows = Rows { levels: true, pinned: &pinned, ..Rows::default() };
            let Probe::Mixes(mut mixes) = self.probe(relaxed, &moves, rows, &mut effort)? else {
                continue;
            };
            queue.extend(mixes.iter().take(1).flat_map(|counts| narrower(&limits, counts)));
            mixes.retain(|counts| seen.insert(counts.clone()));
            self.try_all([scope, relaxed], list, &mixes)?;
            if self.progress > listed {
                return Ok(true);
            }
        }
        if relaxed.is_averaged() {
            return Ok(false);
        }
        match self.shortest(scope, 1, usize::MAX)? {
            Some([setup, pass]) => self.list_certain(scope, list, setup, pass),
            None => Ok(false),
        }
    }

    /// Lists a loop for each payer of each cause, so that a baseline can accept them all.
    fn try_causes(
        &mut self,
        scopes @ [_, relaxed]: [&Scope; 2],
        list: &mut dyn LoopList,
        causes: &[Cause],
    ) -> Result<(), Stop> {
        let mut effort = Task::Loop.effort();
        for Cause { rate, mixes, .. } in causes {
            let first = self.notes.len();
            let mut queue = VecDeque::from_iter(mixes);
            while let Some(counts) = queue.pop_front() {
                let payer = relaxed.net[mix::payer(relaxed, counts)].rate;
                let listed = &self.notes[first..];
                let is_spent = self.repeated > REPEATED && !listed.is_empty();
                if is_spent || listed.iter().any(|notes| notes.payer == payer) {
                    continue;
                }
                // A cause that one of these loops has set aside comes back for the next.
                let is_repeat = listed.iter().any(|notes| notes.cause == *rate);
                let was_aside = is_repeat && self.exemptions.without.remove(rate);
                self.repeated += if was_aside { counts.len() } else { 0 };
                let tried = self.try_mix(scopes, list, (counts, is_repeat), &mut effort);
                self.exemptions.without.extend(was_aside.then_some(*rate));
                tried?;
                // A shorter loop may have taken its place.
                if !is_repeat && self.notes[first..].iter().any(|notes| notes.cause == *rate) {
                    queue.push_front(counts);
                }
            }
        }
        Ok(())
    }

    fn try_all(
        &mut self,
        scopes: [&Scope; 2],
        list: &mut dyn LoopList,
        mixes: &[Counts],
    ) -> Result<(), Stop> {
        // With thousands of mixes out of reach, each gets only a glance.
        let mut effort = Task::Loop.effort();
        mixes.iter().try_for_each(|counts| self.try_mix(scopes, list, (counts, false), &mut effort))
    }

    /// `relaxed` is the scope of the mix, and `scope` the one that it is played in. A mix whose cause
    /// has a loop already is played as it is, or not at all.
    fn try_mix(
        &mut self,
        [scope, relaxed]: [&Scope; 2],
        list: &mut dyn LoopList,
        (counts, is_repeat): (&Counts, bool),
        effort: &mut Effort,
    ) -> Result<(), Stop> {
        let real = counts.keys().filter(|&&id| scope.is_real(id));
        if self.is_open(relaxed, counts)
            && list.explains(scope, &real.map(|&id| scope.net[id].rate).collect())
            && !is_repeat
        {
            self.exemptions.without.insert(scope.net[mix::payer(relaxed, counts)].rate);
            self.progress += 1;
        }
        let unplayed = self.unplayed.len();
        let is_exact = counts.keys().all(|&id| scope.is_exact(id));
        if is_exact && self.is_open(relaxed, counts) && counts.keys().any(|&id| relaxed.is_mean(id))
        {
            self.try_on_average([scope, relaxed], list, counts, effort)?;
        }
        while is_exact && !relaxed.is_averaged() && self.is_open(scope, counts) {
            if !mix::obstructive(scope, counts).is_empty() {
                break;
            }
            let [mut setup, mut pass] = match self.realize(scope, counts, effort)? {
                Ok(lasso) => lasso,
                Err(likeliest) => {
                    self.unplayed.push((counts.clone(), likeliest));
                    break;
                }
            };
            let length = usize::try_from(Play::firings(&setup) + Play::firings(&pass));
            if scope.live.len() <= SMALL
                && !is_repeat
                && let Some(shorter) = self.shortest(scope, 0, length.unwrap_or(usize::MAX) - 1)?
                && is_plainer(scope, &shorter.concat(), &[&setup[..], &pass].concat())
                && !skips_sales(scope, &shorter[1], &pass)
            {
                [setup, pass] = shorter;
            }
            if !self.list_certain(scope, list, setup, pass)? {
                self.unplayed.push((counts.clone(), None));
                break;
            }
        }
        if !scope.net.loose.is_empty() && self.is_open(relaxed, counts) {
            let is_new = !is_repeat && !relaxed.is_averaged();
            if is_new && self.try_on_the_kernel(scope, list, counts)? {
                self.unplayed.truncate(unplayed);
            } else if !is_exact {
                self.unplayed.push((counts.clone(), None));
            }
        }
        if is_repeat {
            self.unplayed.truncate(unplayed);
        }
        Ok(())
    }

    pub(crate) fn try_on_average(
        &mut self,
        [scope, relaxed]: [&Scope; 2],
        list: &mut dyn LoopList,
        mix: &Counts,
        effort: &mut Effort,
    ) -> Result<(), Stop> {
        match chance::realize(self, [scope, relaxed], mix, effort)? {
            Some(Gamble { setup, lucky_pass, strategy, counts }) => {
                let needs = counts.keys().flat_map(|&id| &scope.net[id].terms);
                let notes = advice::notes(relaxed, &counts, needs)?;
                if !self.record(scope, list, [setup, lucky_pass], Some(strategy), notes)? {
                    self.unplayed.push((mix.clone(), None));
                }
            }
            None => self.unplayed.push((mix.clone(), None)),
        }
        Ok(())
    }

    pub(crate) fn list_certain(
        &mut self,
        scope: &Scope,
        list: &mut dyn LoopList,
        setup: Vec<Play>,
        pass: Vec<Play>,
    ) -> Result<bool, Stop> {
        let summary = Summary::of(scope.net, &pass).expect("some state allows the pass");
        let notes = advice::notes(scope, &Play::counts(&pass), summary.terms())?;
        self.record(scope, list, [setup, pass], None, notes)
    }

    /// Has a loop checked, and takes its profit out of the search.
    fn record(
        &mut self,
        scope: &Scope,
        list: &mut dyn LoopList,
        plays: [Vec<Play>; 2],
        mut strategy: Option<Strategy>,
        mut notes: LoopNotes,
    ) -> Result<bool, Stop> {
        let Some([setup, pass]) = self.without_supplies(scope, plays, &mut strategy)? else {
            return Ok(false);
        };
        let (needs, played) = split_finds(scope, &setup);
        let Some([played, steps]) = varying::steps(scope, &needs, [played, &pass]) else {
            return Ok(false);
        };
        let lasso = Lasso { setup: played, steps, strategy };
        let summary = Summary::of(scope.net, &pass).expect("some state allows the pass");
        let rates = notes.counts.keys().map(|&id| scope.net[id].rate);
        let causes = rates.filter_map(|rate| self.causes.get_key_value(&rate));
        if let Some((&cause, payers)) =
            causes.max_by_key(|(_, payers)| payers.contains(&notes.payer))
        {
            let is_first = self.notes.last().is_none_or(|last| last.cause != cause);
            notes.also_pays = if is_first { payers.clone() } else { BTreeSet::new() };
            notes.cause = cause;
        }
        let Some(fate) = list.enter(scope, (needs, lasso), &notes)? else { return Ok(false) };
        fate.apply(scope.target, &mut self.exemptions);
        self.progress += 1;
        self.notes.push(notes);
        self.setups.push(setup);
        self.passes.push(Pass { plays: pass, summary });
        Ok(true)
    }
}
