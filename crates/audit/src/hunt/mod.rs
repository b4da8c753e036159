//! Lists a loop for each rate that pays at a profit, until prices prove that none is left.
//!
//! Loops that need no luck come first. Then it goes round again, with each draw as its average.

mod docket;
mod imagined;

use std::collections::{BTreeSet, VecDeque};

use multiagent_evidence::{Exemptions, Lasso, Prices, Strategy};
use multiagent_kernel::{Integer, MoveId, Net, SlotId, Stop, Term};
use multiagent_solve::lp::Effort;

pub(crate) use self::docket::{Docket, Fate};
use self::imagined::split_finds;
use crate::{
    LoopNotes, advice,
    atlas::{Atlas, Test},
    chance::{self, Gamble, Means},
    costs::{self, Costs},
    mix,
    order::{Credit, Order, Pace},
    play::{Counts, Play, State, Summary},
    program::{Answer, Flows, Rows},
    scope::Scope,
    setup::{self, Pump},
};

/// A model with no more live moves than this is searched for its shortest loops.
const SMALL: usize = 64;
/// The states of the atlas for shortening a loop, and of the one for finding any at all.
const ATLAS_STATES: [usize; 2] = [3_000, 60_000];
/// How many other mixes are tried when one cannot be played.
const DETOURS: usize = 24;
/// What a hunt may spend once its docket has enough.
const SPARE: Effort = Effort(10_000_000);

/// The ways to order a mix, those that give the plainest loops first.
const MANNERS: [(Pace, Credit); 3] = [
    (Pace::Batches, Credit::Ample),
    (Pace::Batches, Credit::Sparing),
    (Pace::OnDemand, Credit::Ample),
];

/// What some moves come to on paper.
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

#[derive(Default)]
pub(crate) struct Hunt {
    /// What has become of the payers of the loops that are listed.
    pub(crate) exemptions: Exemptions,
    /// How often those have changed.
    progress: usize,
    pub(crate) notes: Vec<LoopNotes>,
    /// The set-up of each loop that is listed, and its pass.
    pub(crate) setups: Vec<Vec<Play>>,
    pub(crate) pumps: Vec<Pump>,
    /// Mixes that were not played, each with what its likeliest order asks for.
    pub(crate) unplayed: Vec<(Counts, Option<Summary>)>,
    /// Whether the ceilings are the precise ones, and programs follow levels.
    pub(crate) sharp: bool,
    /// Whether only loops that can be certified are wanted.
    strict: bool,
    atlases: [Option<Atlas>; 2],
    /// The sets of slots that a start may be given more of, once they are needed.
    hoards: Vec<Vec<SlotId>>,
}

impl Hunt {
    /// A hunt that knows some loops, each as its set-up and its pass.
    pub(crate) fn new(net: &Net, lassos: &[[Vec<Play>; 2]], exemptions: Exemptions) -> Self {
        let pump = |[setup, pass]: &[Vec<Play>; 2]| {
            Some((setup.clone(), Pump { plays: pass.clone(), summary: Summary::of(net, pass)? }))
        };
        let (setups, pumps) = lassos.iter().filter_map(pump).unzip();
        Self { exemptions, setups, pumps, ..Self::default() }
    }

    /// Returns the prices under which none of the remaining rates pays, if it finds any.
    pub(crate) fn run<'a>(
        &mut self,
        scope: &mut Scope<'a>,
        means: Option<&'a Means>,
        docket: &mut dyn Docket,
    ) -> Result<Option<Prices>, Stop> {
        // Setting aside the payer of a loop with no certificate could hide a loop that has one.
        let limited = scope.live.iter().any(|&id| scope.limits_target(id));
        if limited && scope.net.clock.is_none() && scope.net.caps[scope.target.index()].is_none() {
            self.strict = true;
            self.round(scope, means, docket)?;
            self.strict = false;
        }
        self.round(scope, means, docket)
    }

    fn round<'a>(
        &mut self,
        scope: &mut Scope<'a>,
        means: Option<&'a Means>,
        docket: &mut dyn Docket,
    ) -> Result<Option<Prices>, Stop> {
        self.unplayed.clear();
        let prices = self.exhaust(scope, None, docket)?;
        if means.is_none() { Ok(prices) } else { self.exhaust(scope, means, docket) }
    }

    fn exhaust<'a>(
        &mut self,
        scope: &mut Scope<'a>,
        means: Option<&'a Means>,
        docket: &mut dyn Docket,
    ) -> Result<Option<Prices>, Stop> {
        let (earlier, mut spare) = (self.unplayed.len(), SPARE);
        loop {
            let listed = self.progress;
            self.unplayed.truncate(earlier);
            let averaged = means.map(|means| scope.averaged(means));
            let paper = averaged.as_ref().unwrap_or(scope);
            let moves = self.candidates(paper);
            // Levels make a program larger, and one without them has had all the time it wanted.
            let mut ample = if self.sharp { Effort(200_000_000) } else { Effort::UNLIMITED };
            let effort = if docket.has_enough() { &mut spare } else { &mut ample };
            let rows = Rows { levels: self.sharp, ..Rows::default() };
            let mixes = match self.probe(paper, &moves, rows, effort)? {
                Probe::Proved(prices) => return Ok(Some(prices)),
                Probe::Mixes(mixes) => mixes,
            };
            self.try_all([scope, paper], docket, &mixes)?;
            if !spare.spend(0) {
                return Ok(None);
            } else if self.progress > listed {
                continue;
            }
            if !std::mem::replace(&mut self.sharp, true) {
                scope.sharpen()?;
            } else if docket.has_enough() || !self.detour([scope, paper], docket, &moves, mixes)? {
                return Ok(None);
            }
        }
    }

    /// Lists what one look at the paper shows, and proves nothing.
    pub(crate) fn glance(
        &mut self,
        [scope, paper]: [&Scope; 2],
        docket: &mut dyn Docket,
    ) -> Result<(), Stop> {
        let (moves, mut effort) = (self.candidates(paper), Effort(5_000_000));
        match self.probe(paper, &moves, Rows::default(), &mut effort)? {
            Probe::Mixes(mixes) => self.try_all([scope, paper], docket, &mixes),
            Probe::Proved(_) => Ok(()),
        }
    }

    /// A [`probe`] in which each accepted loop only breaks even.
    pub(crate) fn probe(
        &self,
        paper: &Scope,
        moves: &[MoveId],
        rows: Rows,
        effort: &mut Effort,
    ) -> Result<Probe, Stop> {
        paper.levied(&self.exemptions, |paper| probe(paper, moves, rows, effort))
    }

    fn levy(&self, scope: &Scope, id: MoveId) -> Option<&Integer> {
        self.exemptions.levies.get(&(scope.net[id].rate, scope.target))
    }

    /// Whether a mix still pays, after what has become of the payers since it was found.
    fn is_open(&self, paper: &Scope, counts: &Counts) -> bool {
        let levy = |(&id, count)| Some(self.levy(paper, id)? * paper.batch(id) * count);
        counts.keys().all(|&id| self.allows(paper, id))
            && mix::gain(paper, counts) > counts.iter().filter_map(levy).sum()
    }

    fn allows(&self, scope: &Scope, id: MoveId) -> bool {
        scope.net[id].share.is_none() && self.allows_with_luck(scope, id)
    }

    pub(crate) fn allows_with_luck(&self, scope: &Scope, id: MoveId) -> bool {
        let aside = self.exemptions.without.contains(&scope.net[id].rate) || scope.is_income(id);
        !(aside || self.strict && scope.limits_target(id))
    }

    /// The moves that a further loop may use. They are in the order of their names, so that which
    /// of two equally good loops is found does not depend on the order of a file's rows.
    pub(crate) fn candidates(&self, scope: &Scope) -> Vec<MoveId> {
        scope.by_name().iter().copied().filter(|&id| self.allows(scope, id)).collect()
    }

    /// Tries mixes that lack a part of those that could not be played, and then plain search.
    fn detour(
        &mut self,
        [scope, paper]: [&Scope; 2],
        docket: &mut dyn Docket,
        moves: &[MoveId],
        mixes: Vec<Counts>,
    ) -> Result<bool, Stop> {
        type Limits = (BTreeSet<MoveId>, BTreeSet<SlotId>);
        let narrower = |(banned, pinned): &Limits, counts: &Counts| -> Vec<Limits> {
            let pins = mix::obstructive(paper, counts).into_iter();
            let pins = pins.map(|slot| (banned.clone(), pinned | &[slot].into()));
            pins.chain(counts.keys().map(|&id| (banned | &[id].into(), pinned.clone()))).collect()
        };
        let first = mixes.iter().take(DETOURS).flat_map(|it| narrower(&Limits::default(), it));
        let mut queue: VecDeque<_> = first.collect();
        let (listed, mut effort, mut tried) = (self.progress, Effort(50_000_000), BTreeSet::new());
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
            let Probe::Mixes(mut mixes) = self.probe(paper, &moves, rows, &mut effort)? else {
                continue;
            };
            queue.extend(mixes.iter().take(1).flat_map(|counts| narrower(&limits, counts)));
            mixes.retain(|counts| seen.insert(counts.clone()));
            self.try_all([scope, paper], docket, &mixes)?;
            if self.progress > listed {
                return Ok(true);
            }
        }
        if paper.is_averaged() {
            return Ok(false);
        }
        match self.shortest(scope, 1, usize::MAX)? {
            Some([setup, pass]) => self.list_certain(scope, docket, setup, pass),
            None => Ok(false),
        }
    }

    /// `paper` is the scope of the mixes, and `scope` the one that they are played in.
    fn try_all(
        &mut self,
        [scope, paper]: [&Scope; 2],
        docket: &mut dyn Docket,
        mixes: &[Counts],
    ) -> Result<(), Stop> {
        // With thousands of mixes out of reach, each gets only a glance.
        let mut effort = Effort(20_000_000);
        for counts in mixes {
            let real = counts.keys().filter(|&&id| scope.is_real(id));
            if self.is_open(paper, counts)
                && docket.explains(scope, &real.map(|&id| scope.net[id].rate).collect())
            {
                self.exemptions.without.insert(scope.net[mix::payer(paper, counts)].rate);
                self.progress += 1;
            }
            if self.is_open(paper, counts) && counts.keys().any(|&id| paper.is_mean(id)) {
                self.try_on_average([scope, paper], docket, counts, &mut effort)?;
            }
            while !paper.is_averaged() && self.is_open(scope, counts) {
                if !mix::obstructive(scope, counts).is_empty() {
                    break;
                }
                let [mut setup, mut pass] = match self.realize(scope, counts, &mut effort)? {
                    Ok(lasso) => lasso,
                    Err(likeliest) => {
                        self.unplayed.push((counts.clone(), likeliest));
                        break;
                    }
                };
                let length = usize::try_from(Play::firings(&setup) + Play::firings(&pass));
                if scope.live.len() <= SMALL
                    && let Some(shorter) =
                        self.shortest(scope, 0, length.unwrap_or(usize::MAX) - 1)?
                    && is_plainer(scope, &shorter.concat(), &[&setup[..], &pass].concat())
                {
                    [setup, pass] = shorter;
                }
                if !self.list_certain(scope, docket, setup, pass)? {
                    self.unplayed.push((counts.clone(), None));
                    break;
                }
            }
        }
        Ok(())
    }

    fn try_on_average(
        &mut self,
        [scope, paper]: [&Scope; 2],
        docket: &mut dyn Docket,
        mix: &Counts,
        effort: &mut Effort,
    ) -> Result<(), Stop> {
        match chance::realize(self, [scope, paper], mix, effort)? {
            Some(Gamble { setup, streak, strategy, counts }) => {
                let needs = counts.keys().flat_map(|&id| &scope.net[id].terms);
                let notes = advice::notes(paper, &counts, needs)?;
                if !self.list(scope, docket, [setup, streak], Some(strategy), notes)? {
                    self.unplayed.push((mix.clone(), None));
                }
            }
            None => self.unplayed.push((mix.clone(), None)),
        }
        Ok(())
    }

    /// Finds an order for a mix and a set-up for that order, or else what its likeliest order asks.
    pub(crate) fn realize(
        &mut self,
        scope: &Scope,
        counts: &Counts,
        effort: &mut Effort,
    ) -> Result<Result<[Vec<Play>; 2], Option<Summary>>, Stop> {
        let (mut best, mut likeliest) = (None::<(_, [Vec<Play>; 2])>, None::<Summary>);
        for manner in MANNERS {
            let (mut choice, mut choices) = (0, 1);
            while choice < choices {
                let order = Order::new(scope, State::open(scope.net), counts, manner, choice)?;
                (choice, choices) =
                    (choice + 1, order.choices.min(if effort.spend(1) { 6 } else { 1 }));
                if !order.is_whole() {
                    continue;
                }
                let needs: Vec<_> = order.summary.terms().cloned().collect();
                if let Some(setup) = self.way_to(scope, &needs, effort)? {
                    let length = (split_finds(scope, &setup).0.len(), Play::firings(&setup));
                    if setup.is_empty() {
                        return Ok(Ok([setup, order.plays]));
                    } else if best.as_ref().is_none_or(|(shortest, _)| length < *shortest) {
                        best = Some((length, [setup, order.plays]));
                    }
                }
                if choice == 1 || likeliest.is_none() {
                    likeliest = Some(order.summary);
                }
            }
        }
        Ok(best.map(|(_, lasso)| lasso).ok_or(likeliest))
    }

    pub(crate) fn way_to(
        &mut self,
        scope: &Scope,
        needs: &[Term],
        effort: &mut Effort,
    ) -> Result<Option<Vec<Play>>, Stop> {
        let allowance = (effort.0 / 64).max(2_000);
        match self.way_from_the_start(scope, needs, allowance, effort)? {
            None => self.way_with_finds(scope, needs, allowance),
            found => Ok(found),
        }
    }

    fn way_from_the_start(
        &mut self,
        scope: &Scope,
        needs: &[Term],
        allowance: u64,
        effort: &mut Effort,
    ) -> Result<Option<Vec<Play>>, Stop> {
        let mut share = Effort(allowance);
        let planned = setup::find(scope, &self.pumps, needs, &mut share)?;
        effort.spend((allowance - share.0) as usize);
        if planned.as_ref().is_some_and(|plays| plays.is_empty() || scope.live.len() > SMALL) {
            return Ok(planned);
        }
        let thorough = self.sharp && planned.is_none() && effort.spend(ATLAS_STATES[1]);
        let searched = self.atlas(scope, usize::from(thorough))?.way_to(needs);
        let plainer =
            |searched: &Vec<_>| planned.as_ref().is_none_or(|it| is_plainer(scope, searched, it));
        Ok(searched.filter(plainer).or(planned))
    }

    fn atlas(&mut self, scope: &Scope, size: usize) -> Result<&Atlas, Stop> {
        let atlas =
            self.atlases[size].take().map_or_else(|| Atlas::new(scope, ATLAS_STATES[size]), Ok)?;
        Ok(self.atlases[size].insert(atlas))
    }

    fn shortest(
        &mut self,
        scope: &Scope,
        size: usize,
        depth: usize,
    ) -> Result<Option<[Vec<Play>; 2]>, Stop> {
        let allowed =
            self.candidates(scope).into_iter().filter(|&id| self.levy(scope, id).is_none());
        let allowed: BTreeSet<_> = allowed.collect();
        self.atlas(scope, size)?.lasso(scope, depth, |id| allowed.contains(&id), &|_| true)
    }

    /// The nearest set-up and pass that gain with some luck, and meet a test.
    pub(crate) fn lucky_lasso(
        &mut self,
        scope: &Scope,
        test: Test,
    ) -> Result<Option<[Vec<Play>; 2]>, Stop> {
        let allowed = scope.live.iter().copied().filter(|&id| self.allows_with_luck(scope, id));
        let allowed: BTreeSet<_> = allowed.collect();
        self.atlas(scope, 1)?.lasso(scope, usize::MAX, |id| allowed.contains(&id), test)
    }

    fn list_certain(
        &mut self,
        scope: &Scope,
        docket: &mut dyn Docket,
        setup: Vec<Play>,
        pass: Vec<Play>,
    ) -> Result<bool, Stop> {
        let summary = Summary::of(scope.net, &pass).expect("some state allows the pass");
        let notes = advice::notes(scope, &Play::counts(&pass), summary.terms())?;
        self.list(scope, docket, [setup, pass], None, notes)
    }

    /// Has a loop checked, and takes its profit out of the hunt.
    fn list(
        &mut self,
        scope: &Scope,
        docket: &mut dyn Docket,
        plays: [Vec<Play>; 2],
        mut strategy: Option<Strategy>,
        notes: LoopNotes,
    ) -> Result<bool, Stop> {
        let Some([setup, pass]) = self.without_supplies(scope, plays, &mut strategy)? else {
            return Ok(false);
        };
        let steps = |plays| Play::steps(scope.model, scope.net, plays);
        let (needs, played) = split_finds(scope, &setup);
        let lasso = Lasso { setup: steps(played), steps: steps(&pass), strategy };
        let summary = Summary::of(scope.net, &pass).expect("some state allows the pass");
        let Some(fate) = docket.enter(scope, (needs, lasso), &notes)? else { return Ok(false) };
        fate.apply(notes.payer, scope.target, &mut self.exemptions);
        self.progress += 1;
        self.notes.push(notes);
        self.setups.push(setup);
        self.pumps.push(Pump { plays: pass, summary });
        Ok(true)
    }
}

/// Whether a shortest plan is also the one to show. A long one tends to interleave its moves in a
/// way that saves a few firings and takes many more lines, or to take a short cut by luck.
fn is_plainer(scope: &Scope, shortest: &[Play], other: &[Play]) -> bool {
    Play::need_luck(scope.net, shortest) <= Play::need_luck(scope.net, other)
        && (Play::firings(shortest) <= 16.into() || Play::lines(shortest) <= Play::lines(other))
}
