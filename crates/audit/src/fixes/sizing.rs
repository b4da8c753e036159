//! The gentlest changes of written amounts after which no mix pays.
//!
//! Each mix that pays forces one amount just so far that it, and any better form of it nearby, breaks
//! even. Then the market is asked again. So every change is as far as some mix made it go, and no
//! further.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Integer, MoveId, RateId, SlotId, Stop};
use multiagent_solve::lp::{Effort, Ray, Verdict};

use super::CanSet;
use crate::{
    causes,
    market::Market,
    notes::Fix,
    program::Fractions,
    scope::{Scope, magnitude, raises},
};

/// A cost that must rise more than this many times is offered only where nothing else would do.
const ABSURD: u8 = 100;
/// How many amounts of one mix are tried, and how many offers of the same goods may change together.
const CHOICES: usize = 12;
const TOGETHER: usize = 64;
/// With no more live moves than this, every change is sized once more when all are known.
const SMALL: usize = 256;

/// What one firing of a move adds to a slot.
pub(super) type Amount = (MoveId, SlotId);

/// How much less an amount is to be, and the cause that it is changed for.
#[derive(Clone)]
pub(super) struct Cut {
    pub(super) by: Integer,
    pub(super) cause: RateId,
}

pub(super) type Cuts = BTreeMap<Amount, Cut>;

/// Which amounts may change.
#[derive(Clone, Copy)]
enum Choice<'a> {
    /// Any that suits a mix with one of these causes.
    Best(&'a BTreeSet<RateId>),
    /// This one, and those of other offers of the same goods.
    Like(Amount, RateId),
}

pub(super) struct Sizer<'a> {
    market: Market<'a>,
    can_set: CanSet<'a>,
    sharing: &'a BTreeSet<RateId>,
    pub(super) cuts: Cuts,
}

impl<'a> Sizer<'a> {
    pub(super) fn new(
        market: Market<'a>,
        can_set: CanSet<'a>,
        sharing: &'a BTreeSet<RateId>,
    ) -> Self {
        Self { market, can_set, sharing, cuts: Cuts::new() }
    }

    /// Ends every mix that has one of some causes, as far as written amounts can. The others are
    /// left out of the market.
    pub(super) fn mend(
        &mut self,
        causes: &BTreeSet<RateId>,
        effort: &mut Effort,
    ) -> Result<(), Stop> {
        let mut verdict = self.market.solve(effort)?.map(drop);
        let mut met = Vec::new();
        while let Verdict::Rays(mut rays) = verdict {
            rays.sort_by_cached_key(|ray| self.cuts_in(ray).len());
            let before = self.cuts.len();
            for (at, ray) in rays.into_iter().enumerate() {
                let cuts = self.cuts_in(&ray);
                // A mix that a new change has a part in most likely pays no more.
                if at > 0 && self.cuts.len() > before && !cuts.is_empty() || !effort.spend(0) {
                    continue;
                } else if !self.end(&ray, Choice::Best(causes), at == 0, effort)? {
                    self.leave_out(&ray, causes);
                }
                met.push(ray);
            }
            verdict = self.market.test(effort)?;
        }
        let shared: BTreeSet<_> = if self.cuts.len() > 1 && self.market.scope.live.len() <= SMALL {
            self.cuts.keys().copied().collect()
        } else {
            met.iter().map(|ray| self.cuts_in(ray)).filter(|it| it.len() > 1).flatten().collect()
        };
        // Of two changes in one mix, the later may have made the earlier harsher than it need be.
        for amount in shared {
            let (before, cause) = (self.cuts.clone(), self.cuts[&amount].cause);
            self.set(amount, None);
            let held = self.hold(Choice::Like(amount, cause), effort)?;
            let is_gentler = |(amount, cut): (&Amount, &Cut)| {
                before.get(amount).is_some_and(|was| cut.by <= was.by)
            };
            if !held || !self.cuts.iter().all(is_gentler) {
                self.restore(before);
            }
        }
        Ok(())
    }

    /// The changes that end the same mixes as some others do, if they start from one amount.
    pub(super) fn instead(
        &mut self,
        undone: &[Amount],
        (amount, cause): (Amount, RateId),
        effort: &mut Effort,
    ) -> Result<Option<Fix>, Stop> {
        let before = self.cuts.clone();
        undone.iter().for_each(|&amount| self.set(amount, None));
        let rest = self.cuts.clone();
        let held = self.hold(Choice::Like(amount, cause), effort)?;
        let is_new =
            |other: &&Amount| rest.get(other).is_none_or(|was| was.by != self.cuts[other].by);
        let changed: Vec<_> = self.cuts.keys().filter(is_new).copied().collect();
        let fix = (held && changed.contains(&amount)).then(|| self.fix(amount, &changed));
        self.restore(before);
        Ok(fix)
    }

    /// One change, with the others among some.
    pub(super) fn fix(&self, amount: Amount, all: &[Amount]) -> Fix {
        let alone = |amount @ (id, slot): Amount| {
            let (scope, with) = (self.market.scope, Vec::new());
            let from = scope.written(id, slot);
            Fix { rate: scope.net[id].rate, slot, to: &from - &self.cuts[&amount].by, from, with }
        };
        let others = all.iter().filter(|&&other| other != amount);
        Fix { with: others.map(|&other| alone(other)).collect(), ..alone(amount) }
    }

    /// The amounts of a mix that could be changed, the likeliest first: prices before recipes, a
    /// rate's own number before a shared one, the cause before others, and what is given before what
    /// is taken.
    pub(super) fn choices(&self, mix: &Fractions, cause: RateId) -> Vec<Amount> {
        let scope = self.market.scope;
        let real: Vec<_> = mix.iter().map(|it| it.0).filter(|&id| scope.is_real(id)).collect();
        let engine: BTreeSet<_> = causes::engine(scope, real.clone()).into_iter().collect();
        // Bindings of one rate share its amounts, so a change to one of them is no fix.
        let is_alone =
            |id: MoveId| scope.moves_of(id).filter(|it| real.binary_search(it).is_ok()).count() < 2;
        let mut ranked = Vec::new();
        for (id, share) in mix.iter().filter(|it| scope.is_real(it.0) && !scope.is_transfer(it.0)) {
            let rate = scope.net[*id].rate;
            for term in
                scope.net[*id].terms.iter().filter(|it| self.market.can_change(*id, it.slot))
            {
                let is_price = scope.is_price(term) || term.slot == scope.target;
                // Where a draw pays too much, its prizes are at fault, and not what it takes.
                let is_recipe = engine.contains(id) && (raises(term) || !scope.is_mean(*id));
                if (is_price || is_recipe) && is_alone(*id) {
                    let part = std::cmp::Reverse(share * magnitude(&term.delta));
                    let is_shared = self.sharing.contains(&rate);
                    let rank = (!is_price, is_shared, rate != cause, !raises(term), part);
                    ranked.push((rank, (*id, term.slot)));
                }
            }
        }
        ranked.sort();
        let is_written = |&(id, slot): &Amount| {
            (self.can_set)(scope.net[id].rate, slot) && !scope.written(id, slot).is_zero()
        };
        let (prices, others): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|it| !it.0.0);
        let first =
            |all: Vec<(_, Amount)>| all.into_iter().map(|it| it.1).filter(is_written).take(CHOICES);
        first(prices).chain(first(others)).collect()
    }

    /// Whether changes of one kind end every mix.
    fn hold(&mut self, choice: Choice, effort: &mut Effort) -> Result<bool, Stop> {
        let most = self.cuts.len() + TOGETHER;
        while self.cuts.len() <= most {
            match self.market.test(effort)? {
                Verdict::Priced(()) => return Ok(true),
                Verdict::Rays(rays) => {
                    // The last is the longest, and the likeliest to go round what has been changed.
                    if !self.end(&rays[0], choice, true, effort)?
                        || !self.end(&rays[rays.len() - 1], choice, false, effort)?
                    {
                        break;
                    }
                }
                Verdict::GaveUp => break,
            }
        }
        Ok(false)
    }

    /// Changes one amount so that a mix pays no more, if any will do. Unless it `pays` for sure, it
    /// may have stopped paying since it was found.
    fn end(
        &mut self,
        ray: &Ray,
        choice: Choice,
        pays: bool,
        effort: &mut Effort,
    ) -> Result<bool, Stop> {
        let (scope, mut mix) = (self.market.scope, self.market.fractions(ray));
        mix.sort_by_key(|(id, _)| *id);
        let (amounts, cause) = match choice {
            Choice::Like(amount, cause) => {
                let alike = mix.iter().map(|(id, _)| (*id, amount.1));
                let alike = alike.filter(|&other| other == amount || self.is_like(other, amount));
                (alike.collect(), cause)
            }
            Choice::Best(causes) => {
                let mut rates = mix.iter().map(|(id, _)| scope.net[*id].rate);
                let Some(cause) = rates.find(|rate| causes.contains(rate)) else {
                    return Ok(false);
                };
                ([self.cuts_in(ray), self.choices(&mix, cause)].concat(), cause)
            }
        };
        let mut last_resort = None;
        for amount @ (id, slot) in amounts {
            let Some(surplus) = self.market.surplus(amount, ray, effort)? else { continue };
            if surplus.is_zero() && !pays {
                return Ok(true);
            }
            // A mix that pays in something else has none of this to spare, so any less ends it.
            let more = surplus.ceil().max(Integer::ONE);
            let by = self.cuts.get(&amount).map_or(more.clone(), |cut| &cut.by + more);
            let from = scope.written(id, slot);
            let left = scope.given(id, slot) - &by;
            let (is_cost, is_absurd) = (from < Integer::ZERO, &from - &by < &from * ABSURD);
            let cut = Cut { by, cause };
            if is_cost && !is_absurd || !is_cost && left > Integer::ZERO {
                self.set(amount, Some(cut));
                return Ok(true);
            } else if is_cost || left.is_zero() {
                last_resort.get_or_insert((amount, cut));
            }
        }
        let last_resort = last_resort.filter(|_| matches!(choice, Choice::Best(_)));
        Ok(last_resort.map(|(amount, cut)| self.set(amount, Some(cut))).is_some())
    }

    /// Whether an amount is the price of another offer of the same goods to the same account.
    fn is_like(&self, (id, slot): Amount, (other, _): Amount) -> bool {
        let scope: &Scope = self.market.scope;
        let owner = |slot: SlotId| scope.model.rules().slot(slot).account;
        let sides = |id: MoveId| {
            let own = scope.net[id].terms.iter().filter(move |it| owner(it.slot) == owner(slot));
            own.filter(|term| !term.delta.is_zero()).map(|term| (term.slot, raises(term)))
        };
        scope.is_real(id)
            && sides(id).eq(sides(other))
            && self.market.can_change(id, slot)
            && (self.can_set)(scope.net[id].rate, slot)
    }

    /// Takes a mix that nothing here ends out of the market, by its cause or else by a suspect.
    fn leave_out(&mut self, ray: &Ray, causes: &BTreeSet<RateId>) {
        let (scope, mix) = (self.market.scope, self.market.fractions(ray));
        let cause = mix.iter().map(|it| it.0).find(|&id| causes.contains(&scope.net[id].rate));
        let others = causes::suspects(scope, &mix).into_iter().chain(mix.iter().map(|it| it.0));
        cause.into_iter().chain(others).take(1).for_each(|id| self.market.set_in_play(id, false));
    }

    fn cuts_in(&self, ray: &Ray) -> Vec<Amount> {
        let of_move =
            |id: MoveId| self.cuts.range((id, SlotId::new(0))..).take_while(move |it| it.0.0 == id);
        self.market.fractions(ray).iter().flat_map(|(id, _)| of_move(*id)).map(|it| *it.0).collect()
    }

    fn set(&mut self, amount @ (id, slot): Amount, cut: Option<Cut>) {
        self.market.lessen(id, slot, cut.as_ref().map_or(&Integer::ZERO, |cut| &cut.by));
        match cut {
            Some(cut) => self.cuts.insert(amount, cut),
            None => self.cuts.remove(&amount),
        };
    }

    /// Makes the changes those that they once were.
    pub(super) fn restore(&mut self, cuts: Cuts) {
        let now: Vec<_> = self.cuts.keys().copied().collect();
        now.into_iter().for_each(|amount| self.set(amount, None));
        cuts.into_iter().for_each(|(amount, cut)| self.set(amount, Some(cut)));
    }
}
