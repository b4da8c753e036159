//! From a mix that pays in a cover to a loop that the kernel accepts.
//!
//! The rates of the mix are put in some orders. The balances that they read are left alone, moved in
//! the set-up, or moved within the pass. Each such route is played by rules of thumb, and then with the
//! telling values for one leg after another.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{Lasso, Loop, Review};
use multiagent_kernel::{Economy, Integer, MoveId, Quantity, Ratio, SlotId, Step, Stop};

use super::{
    Actor, Trials,
    action::Action,
    route::{Ground, Leg, Map, Size},
    sizes::{Sizes, last_where},
};
use crate::{
    play::Counts,
    scope::{Scope, passed},
};

/// Up to so many rates are tried in every order.
const PERMUTED: usize = 4;
/// How many of the actions that could provide a slot are tried.
const VARIANTS: usize = 3;
/// How many of the best passes of a route are checked.
const CHECKED: usize = 12;
/// The digits of the money that a richer player is given, in turn.
const RICHES: [usize; 3] = [4, 9, 15];
/// How often a pass is played into the set-up, to see whether its prices settle.
const WARM_UPS: [usize; 8] = [1, 1, 2, 4, 8, 16, 32, 64];
/// How many levels that formulas compare a balance with are gone to.
const KINKS: usize = 3;
/// The counts that are tried for a leg.
const TIMES: [u16; 9] = [1, 2, 3, 4, 5, 10, 20, 50, 100];

type Needs = BTreeMap<SlotId, Integer>;

/// A loop that has passed its check.
pub(crate) struct Found {
    pub(crate) checked: Loop,
    /// Where it gains more the more a slot holds, that slot and the least at which it gains at all.
    pub(crate) compounds: Option<(SlotId, Integer)>,
}

#[derive(Clone)]
struct Route<'a> {
    /// The legs of the set-up, and then those of the pass.
    legs: Vec<Leg<'a>>,
    first_of_pass: usize,
    /// Whether the pass starts with a wait.
    waits: bool,
    warm_ups: usize,
}

/// A route as it was played.
struct Run<'a> {
    route: Route<'a>,
    lasso: Lasso,
    /// The state in which its pass began.
    start: Actor<'a>,
    gain: Integer,
}

struct Search<'a> {
    scope: &'a Scope<'a>,
    actions: &'a [Action],
    spent: &'a BTreeSet<SlotId>,
    trials: &'a Trials<'a>,
    /// The rates of the mix, one of which a loop must use.
    core: Vec<&'a Action>,
}

/// Looks for a loop through the rates of a mix. `repeats` says whether a pass may use a move.
pub(crate) fn search(
    scope: &Scope,
    mix: &Counts,
    repeats: impl Fn(MoveId) -> bool,
    trials: &Trials,
) -> Result<Option<Found>, Stop> {
    let actions = Action::all(scope, repeats);
    let mut moves = Vec::from_iter(mix.keys().copied());
    moves.sort_by_key(|&id| (scope.pay(id) > Integer::ZERO, scope.rank(id)));
    let mut core = Vec::<&Action>::new();
    for action in moves.iter().filter_map(|&id| actions.iter().find(|it| it.is_of(scope, id))) {
        core.extend(core.iter().all(|it| it.id != action.id).then_some(action));
    }
    let limits = scope.setting.into_iter().flat_map(|setting| setting.limits().keys().copied());
    let is_the_house =
        |slot: &SlotId| scope.model.rules().is_declared(*slot) && !scope.model.is_a_players(*slot);
    let markets = core.iter().flat_map(|it| it.reads()).filter(is_the_house);
    let spent = &limits.chain(markets).chain([scope.target]).collect();
    let search = Search { scope, actions: &actions, spent, trials, core };
    let found = search
        .starts()
        .into_iter()
        .find_map(|needs| search.from(&needs).transpose())
        .transpose()?;
    trials.check()?;
    Ok(found)
}

impl<'a> Search<'a> {
    /// What is added to the start: nothing, and then ever more money, with any item that is lacking.
    fn starts(&self) -> Vec<Needs> {
        let finds =
            self.scope.setting.into_iter().flat_map(|setting| setting.finds().keys().copied());
        let is_wanted = |slot: &SlotId| {
            self.scope.is_money(*slot)
                || self.core.iter().any(|it| it.needs().any(|it| it.0 == *slot))
        };
        let slots: Vec<_> = finds.filter(is_wanted).collect();
        let riches = RICHES.into_iter().filter(|_| !slots.is_empty()).map(|digits| {
            let plenty = |&slot: &SlotId| {
                let plenty =
                    Integer::from(10).pow(digits + self.scope.model.decimals(slot) as usize);
                let room = self.scope.net.caps[slot.index()]
                    .as_ref()
                    .map(|cap| cap / 2u8 - self.scope.opening(slot));
                Some((slot, room.map_or(plenty.clone(), |room| room.min(plenty))))
                    .filter(|it| it.1 > Integer::ZERO)
            };
            slots.iter().filter_map(plenty).collect()
        });
        [Needs::new()].into_iter().chain(riches).collect()
    }

    /// Each start gets a third of the trials that are left.
    fn from(&self, needs: &Needs) -> Result<Option<Found>, Stop> {
        let Some(opening) = Actor::open(self.scope.model, needs, self.trials) else {
            return Ok(None);
        };
        let (routes, reserve) = (self.routes(&opening), self.trials.left() / 3 * 2);
        for scanned in [0..0, 0..1, 1..usize::MAX] {
            for route in routes.iter().take_while(|_| self.trials.left() > reserve) {
                let mut runs = self.scan(&opening, route, scanned.clone());
                if let Some(found) = self.best(needs, &mut runs)? {
                    return self.polish(needs, found).map(Some);
                }
            }
        }
        Ok(None)
    }

    fn routes(&self, opening: &Actor) -> Vec<Route<'a>> {
        let has_timers =
            self.scope.model.rules().time().is_some_and(|clock| !clock.timers.is_empty());
        let mut routes = Vec::<Route>::new();
        // Whether what is read is moved, and if so in which direction and whether in the pass.
        let levers = [
            None,
            Some((true, true)),
            Some((true, false)),
            Some((false, true)),
            Some((false, false)),
        ];
        for (variant, lever) in
            (0..VARIANTS).flat_map(|variant| levers.map(|lever| (variant, lever)))
        {
            let map = Map { actions: self.actions, spent: self.spent, variant };
            for order in orders(&self.core) {
                let route = self.route(opening, &map, &order, lever);
                let key = |it: &Route| {
                    (it.first_of_pass, Vec::from_iter(it.legs.iter().map(|leg| leg.action.id)))
                };
                if routes.iter().all(|other| key(other) != key(&route)) {
                    let waiting = has_timers.then(|| Route { waits: true, ..route.clone() });
                    routes.extend([route].into_iter().chain(waiting));
                }
            }
        }
        routes
    }

    fn route(
        &self,
        opening: &Actor,
        map: &Map<'a>,
        order: &[&'a Action],
        lever: Option<(bool, bool)>,
    ) -> Route<'a> {
        let (mut legs, mut pass) = (Vec::new(), Vec::<Leg>::new());
        for &action in order {
            for (slot, least) in
                action.needs().filter(|(slot, least)| opening.holds(*slot) < *least)
            {
                let is_given = order.iter().any(|it| it.gives.contains(&slot));
                if !action.takes.contains(&slot)
                    || self.spent.contains(&slot) && !is_given && !self.is_restocked(slot)
                {
                    legs.extend(map.providing(
                        opening,
                        slot,
                        least * if action.takes.contains(&slot) { 100 } else { 1 },
                    ));
                } else if !is_given && !self.spent.contains(&slot) {
                    pass.extend(map.moving(opening, (slot, true), true, order));
                }
            }
            for (slot, (raise, in_pass)) in
                action.reads().into_iter().filter_map(|slot| Some((slot, lever?)))
            {
                let taken: Vec<_> =
                    order.iter().copied().chain(pass.iter().map(|leg| leg.action)).collect();
                let pays = action.gives.iter().any(|it| *it == slot || self.scope.is_money(*it))
                    || order.len() == 1;
                if slot != self.scope.target && (!in_pass || pays) {
                    let has_kink = action.kinks().any(|kink| kink.0 == slot);
                    let taken = if has_kink && !in_pass { &[] } else { &taken[..] };
                    let moving = map.moving(opening, (slot, raise), in_pass, taken);
                    if in_pass { &mut pass } else { &mut legs }.extend(moving);
                }
            }
            pass.push(Leg::new(action));
        }
        map.close(&mut pass);
        let first_of_pass = legs.len();
        legs.extend(pass);
        Route { legs, first_of_pass, waits: false, warm_ups: 0 }
    }

    fn is_restocked(&self, slot: SlotId) -> bool {
        self.actions.iter().any(|action| action.is_scheduled && action.gives.contains(&slot))
    }

    /// Plays the legs from one position up to another. A pass starts at the first of its legs.
    fn play(&self, actor: &mut Actor<'a>, route: &Route, legs: std::ops::Range<usize>) {
        let (start, is_pass) =
            (actor.clone(), legs.start == route.first_of_pass && route.legs.len() > legs.start);
        let (ground, end) = (
            Ground { start: &start, spent: self.spent },
            if is_pass { route.legs.len() } else { route.first_of_pass },
        );
        if is_pass && route.waits {
            actor.wait();
        }
        legs.for_each(|at| ground.play(actor, &route.legs[at..end]));
    }

    fn set_up(&self, opening: &Actor<'a>, route: &Route) -> Actor<'a> {
        let mut actor = opening.clone();
        if route.first_of_pass > 0 {
            self.play(&mut actor, route, 0..route.first_of_pass);
        }
        for _ in 0..route.warm_ups {
            self.play(&mut actor, route, route.first_of_pass..route.legs.len());
        }
        actor.settle();
        actor
    }

    /// One pass from a state, and what it gains, if it leaves no less of what must be restored.
    fn pass(&self, start: &Actor<'a>, route: &Route) -> Option<(Vec<Step>, Integer)> {
        let mut actor = start.clone();
        self.play(&mut actor, route, route.first_of_pass..route.legs.len());
        actor.settle();
        let mut taken = route.legs[route.first_of_pass..].iter().flat_map(|leg| &leg.action.takes);
        let gain = actor.holds(self.scope.target) - start.holds(self.scope.target);
        let is_restored =
            taken.all(|slot| self.spent.contains(slot) || actor.holds(*slot) >= start.holds(*slot));
        (is_restored && gain > Integer::ZERO).then(|| (actor.take_steps(), gain))
    }

    fn run(&self, opening: &Actor<'a>, route: Route<'a>) -> Option<Run<'a>> {
        let mut start = self.set_up(opening, &route);
        let setup = start.take_steps();
        let (steps, gain) = self.pass(&start, &route)?;
        Some(Run { route, lasso: Lasso { setup, steps, strategy: None }, start, gain })
    }

    /// The runs of a route that gain: by rules of thumb, or with other values for some legs. The legs
    /// of the pass are counted first.
    fn scan(
        &self,
        opening: &Actor<'a>,
        route: &Route<'a>,
        scanned: std::ops::Range<usize>,
    ) -> Vec<Run<'a>> {
        let sized = |size: Size| {
            let legs = route.legs.iter().map(|leg| leg.clone().sized(size.clone())).collect();
            Route { legs, ..route.clone() }
        };
        let chooses = route.legs.iter().any(|leg| !leg.action.formulas.choose.is_empty());
        let bases: Vec<_> =
            [sized(Size::Most)].into_iter().chain(chooses.then(|| sized(Size::Bargain))).collect();
        let places = (route.first_of_pass..route.legs.len()).chain(0..route.first_of_pass);
        let mut routes = if scanned.is_empty() { bases.clone() } else { Vec::new() };
        routes.extend(self.at_kinks(opening, route).into_iter().filter(|_| scanned.is_empty()));
        for at in places.skip(scanned.start).take(scanned.len()) {
            routes.extend(self.variations(opening, &bases[0], at));
            routes.extend(
                bases
                    .get(1)
                    .into_iter()
                    .flat_map(|base| TIMES.map(|times| base.with(at, Size::Bargain, Some(times)))),
            );
        }
        routes.into_iter().filter_map(|route| self.run(opening, route)).collect()
    }

    /// The route with a set-up that ends just where a price jumps, since it may pay only there.
    fn at_kinks(&self, opening: &Actor, route: &Route<'a>) -> Vec<Route<'a>> {
        let Some(last) = route.first_of_pass.checked_sub(1) else { return Vec::new() };
        let once = route.with(route.first_of_pass, Size::Most, Some(1));
        let kinks = BTreeSet::from_iter(self.core.iter().flat_map(|it| it.kinks()));
        let to_kink = |(slot, level): (SlotId, Integer)| {
            let step = route.legs[last].action.bound.effect(slot)?.delta();
            let times = (!step.is_zero()).then(|| (level - opening.holds(slot)) / step)?;
            Some(once.with(last, Size::Most, Some(times.try_into().ok()?)))
        };
        kinks.into_iter().filter_map(to_kink).take(KINKS).collect()
    }

    /// The route with each telling size of one leg, once and as often as it can, and with some counts.
    fn variations(&self, opening: &Actor<'a>, route: &Route<'a>, at: usize) -> Vec<Route<'a>> {
        let mut routes = Vec::from(TIMES.map(|times| route.with(at, Size::Most, Some(times))));
        let action = route.legs[at].action;
        if !action.formulas.choose.is_empty() {
            let is_in_pass = at >= route.first_of_pass;
            let mut actor = if is_in_pass { self.set_up(opening, route) } else { opening.clone() };
            self.play(&mut actor, route, if is_in_pass { route.first_of_pass } else { 0 }..at);
            let sizes = Sizes::new(&actor, action, &|_| true)
                .map(|sizes| sizes.telling())
                .unwrap_or_default();
            let with = |size: &Quantity| {
                [Some(1), None].map(|times| route.with(at, Size::Exactly(size.clone()), times))
            };
            routes.extend(sizes.iter().flat_map(with));
        }
        routes
    }

    fn check(&self, needs: &Needs, run: &Run) -> Result<Option<Loop>, Stop> {
        let Scope { model, setting, target, budget, .. } = *self.scope;
        let checked = Loop::check_in(
            (model, setting),
            Review::Reviewed,
            target,
            needs.clone(),
            run.lasso.clone(),
            budget,
        );
        let is_of_the_mix =
            |found: &Loop| self.core.iter().any(|it| found.rates().contains(&it.bound.rate));
        match passed(checked) {
            Err(Stop::Digits | Stop::States) => Ok(None),
            checked => Ok(checked?.filter(is_of_the_mix)),
        }
    }

    /// The run that gains most for its length, of those that pass their check. The shortest are
    /// checked too, since a pass that takes all of a limit cannot be played twice.
    fn best(
        &self,
        needs: &Needs,
        runs: &mut Vec<Run<'a>>,
    ) -> Result<Option<(Run<'a>, Loop)>, Stop> {
        runs.sort_by_cached_key(|run| {
            Ratio::from(run.gain.clone()) / (Step::firings(&run.lasso.steps) + 8u8)
        });
        runs.dedup_by(|one, other| one.lasso == other.lasso);
        for at in 0..3 * CHECKED {
            let Some(last) = runs.len().checked_sub(1) else { break };
            let run = runs.remove(if at < CHECKED { last } else { last / (at - CHECKED + 2) });
            if let Some(found) = self.check(needs, &run)? {
                return Ok(Some((run, found)));
            }
        }
        Ok(None)
    }

    /// Looks for a form of a loop that needs less, and that is sure to go on for ever.
    fn polish(
        &self,
        needs: &Needs,
        (mut run, mut checked): (Run<'a>, Loop),
    ) -> Result<Found, Stop> {
        let attempt = |needs: &Needs, route: &Route<'a>| -> Result<_, Stop> {
            let opening = Actor::open(self.scope.model, needs, self.trials);
            let Some(run) = opening.and_then(|opening| self.run(&opening, route.clone())) else {
                return Ok(None);
            };
            Ok(self.check(needs, &run)?.map(|checked| (run, checked)))
        };
        let mut route = run.route.clone();
        for more in WARM_UPS {
            let is_own =
                |slot: &SlotId| self.scope.model.is_a_players(*slot) && !self.spent.contains(slot);
            if checked.is_endless() || !checked.limited_by.keys().all(is_own) {
                break;
            }
            route.warm_ups += more;
            if let Some(endless) = attempt(needs, &route)?.filter(|(_, it)| it.is_endless()) {
                (run, checked) = endless;
            }
        }
        for (&slot, all) in needs {
            let all = Quantity::try_from(all.clone()).unwrap_or_default();
            last_where([Quantity::ZERO, all.clone()], |less| {
                let mut needs = checked.needs.clone();
                needs.insert(slot, (&all - less).into());
                needs.retain(|_, amount| !amount.is_zero());
                let poorer = attempt(&needs, &run.route)
                    .ok()
                    .flatten()
                    .filter(|it| it.1.is_endless() || !checked.is_endless());
                poorer.map(|poorer| (run, checked) = poorer).is_some()
            });
        }
        Ok(Found { compounds: self.threshold(&run), checked })
    }

    /// If a pass reads a player's balance and gains more for a richer one, the least that is enough.
    fn threshold(&self, Run { route, start, gain, .. }: &Run<'a>) -> Option<(SlotId, Integer)> {
        let model = self.scope.model;
        let pass = &route.legs[route.first_of_pass..];
        let read =
            pass.iter().flat_map(|leg| leg.action.reads()).filter(|slot| model.is_a_players(*slot));
        let read = Some(Vec::from_iter(read)).filter(|read| !read.is_empty())?;
        let stakes = pass
            .iter()
            .flat_map(|leg| &leg.action.takes)
            .copied()
            .filter(|slot| self.scope.is_money(*slot));
        let slot = read.into_iter().chain(stakes).max_by_key(|slot| start.holds(*slot))?;
        let gain_with = |held: &Quantity| {
            let mut balances = BTreeMap::from_iter(start.economy.snapshot().0);
            balances.insert(slot, held.clone());
            let snapshot = multiagent_kernel::Snapshot(
                balances.into_iter().filter(|it| !it.1.is_zero()).collect(),
            );
            let mut actor = start.clone();
            actor.economy = Economy::resume(model.rules().clone(), &snapshot).ok()?;
            Some(self.pass(&actor, route)?.1)
        };
        let held = start.economy.balance(slot);
        gain_with(&(held * 4u8))
            .filter(|richer| *richer > gain * 2u8 && gain_with(&Quantity::ZERO).is_none())?;
        let too_little =
            last_where([Quantity::ZERO, held.clone()], |held| gain_with(held).is_none());
        (self.trials.left() > 0).then(|| (slot, (too_little + 1u8).into()))
    }
}

impl<'a> Route<'a> {
    fn with(&self, at: usize, size: Size, times: Option<u16>) -> Self {
        let mut route = self.clone();
        (route.legs[at].size, route.legs[at].times) = (size, times.map(Into::into));
        route
    }
}

/// Every order of a few actions, or else each rotation of theirs.
fn orders<'a>(actions: &[&'a Action]) -> Vec<Vec<&'a Action>> {
    let rotations = (0..actions.len()).map(|at| [&actions[at..], &actions[..at]].concat());
    if actions.len() > PERMUTED || actions.len() <= 2 {
        return rotations.take(2 * PERMUTED).collect();
    }
    rotations
        .flat_map(|order| {
            orders(&order[1..]).into_iter().map(move |rest| [&order[..1], &rest].concat())
        })
        .collect()
}
