//! How fast play can earn: the proof or the refutation of each `allow`, and the pace of a loop.
//!
//! Both are one linear program over a [`Pacing`]: the most that some moves gain in a millisecond.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{CheckedModel, Inquiry, PaceProof, Pacing, Premises, Tie};
use multiagent_kernel::{Budget, Integer, MoveId, RateId, Ratio, SlotId, Stop};
use multiagent_solve::lp::{self, Effort};
use tracing::info_span;

use crate::{
    effort::Task,
    means::Means,
    notes::Listed,
    program::{Answer, Flows, Rows},
    scope::{Scope, passed},
    trials::{Trials, routine::Mix},
};

/// How much a loop gains at full tilt, and what keeps it from gaining more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pace {
    /// In a millisecond.
    pub gain: Ratio,
    /// All that it uses in full.
    pub pacers: Vec<Pacer>,
    /// What a pass gains in a millisecond of its work, unless it waits for goods.
    pub at_work: Option<Ratio>,
}

/// What holds a loop to its pace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pacer {
    /// The time that its work takes, or that it waits.
    Time,
    /// What a rate of the clock's brings.
    Every(RateId),
    /// How much of a slot can be tied up at once.
    Stock(SlotId, Integer),
}

/// A model's cover with its ties.
pub(crate) struct Pacemaker<'a> {
    model: &'a CheckedModel,
    ties: BTreeMap<SlotId, Tie>,
    pacing: Pacing,
    means: Option<Means>,
    budget: &'a Budget<'a>,
}

impl<'a> Pacemaker<'a> {
    /// There is none for a model without time.
    pub(crate) fn new(
        model: &'a CheckedModel,
        premises: &Premises,
        budget: &'a Budget<'a>,
    ) -> Result<Option<Self>, Stop> {
        let Some(ties) = ties(model, premises, budget)? else { return Ok(None) };
        let pacing = Pacing::new(model, premises, &ties).ok();
        Ok(pacing.map(|pacing| Self { model, ties, means: Means::of(&pacing.net), pacing, budget }))
    }

    /// Solves for the moves that pass a test, and hands over the scope of the program with its answer.
    fn solve<T>(
        &self,
        target: SlotId,
        is_used: impl Fn(MoveId) -> bool,
        mut effort: Effort,
        then: impl FnOnce(&Scope, Answer) -> T,
    ) -> Result<T, Stop> {
        let mut scope =
            Scope::new(self.model, &self.pacing.net, target, &BTreeSet::new(), self.budget)?;
        scope.tick = Some(self.pacing.tick);
        let averaged = self.means.as_ref().map(|means| scope.averaged(means));
        let scope = averaged.as_ref().unwrap_or(&scope);
        let moves = scope
            .live
            .iter()
            .copied()
            .filter(|&id| id == self.pacing.tick || self.pacing.repeats(id) && is_used(id));
        let rows = Rows { gain: Some(target), income: true, levels: true, ..Rows::default() };
        let answer =
            Flows::new(scope, &scope.ranges, &Vec::from_iter(moves), rows).solve(&mut effort)?;
        Ok(then(scope, answer))
    }

    /// Proves or refutes each `allow`, as far as it can.
    pub(crate) fn settle(&self, inquiry: &mut Inquiry) -> Result<(), Stop> {
        let _span = info_span!("allow").entered();
        let Self { model, budget, .. } = *self;
        for at in 0..inquiry.allowed().len() {
            let (target, pace) = (inquiry.allowed()[at].target, inquiry.allowed()[at].pace.clone());
            let (proof, mix) = self.solve(
                target,
                |_| true,
                Effort::UNLIMITED,
                |scope, answer| {
                    let firings = |mix: Vec<(MoveId, Ratio)>| {
                        Vec::from_iter(mix.into_iter().map(|(id, it)| (id, it * scope.batch(id))))
                    };
                    match answer {
                        Answer::Best(best) => {
                            (Some(scope.proof(best.prices)), Some((firings(best.plan), true)))
                        }
                        // Where the clock pays ever more, as interest does, its rate sets the pace.
                        Answer::Ray(ray) => {
                            let law =
                                |id: MoveId| model.rules().rates().get(scope.net[id].rate.index());
                            let period = ray.iter().find_map(|(id, _)| law(*id)?.period());
                            let span = Integer::from(period.cloned().unwrap_or(1u8.into()));
                            let mix = lp::whole(&ray).map(|(id, it)| (id, Ratio::from(it) / &span));
                            (None, Some((firings(mix.collect()), period.is_some())))
                        }
                        Answer::GaveUp => (None, None),
                    }
                },
            )?;
            if let Some(proof) = proof {
                passed(inquiry.add_pace(
                    model,
                    at,
                    PaceProof { ties: self.ties.clone(), proof },
                    budget,
                ))?;
            }
            let Some((firings, is_timed)) = mix.filter(|_| !inquiry.allowed()[at].is_kept()) else {
                continue;
            };
            let (money, findable) = (
                Vec::from_iter(inquiry.money().iter().copied()),
                model.findable(inquiry.premises()),
            );
            let mut scope = Scope::new(
                model,
                model.audited().expect("it has a pacing"),
                target,
                &BTreeSet::new(),
                budget,
            )?;
            scope.money = &money;
            let trials = Trials::new(Task::Proof.trials(), budget);
            let mix = Mix { scope: &scope, firings, is_timed, ties: &self.ties, findable };
            mix.play(&pace, &trials, |proposal| {
                inquiry.add_excess(model, at, proposal, budget).is_ok()
            });
            trials.check()?;
        }
        Ok(())
    }

    /// The pace of a loop that time holds back.
    pub(crate) fn of(
        &self,
        Listed { target, found, notes, .. }: &Listed,
    ) -> Result<Option<Pace>, Stop> {
        let (rules, net) = (self.model.rules(), &self.pacing.net);
        let clock = rules.time().expect("it has a pacing");
        let replayed =
            found.limited_by.get(&clock.time).map(|time| Ratio::from(found.gain.clone()) / time);
        if notes.varies() || found.limited_by.is_empty() {
            return Ok(replayed.map(|gain| Pace {
                gain,
                pacers: vec![Pacer::Time],
                at_work: None,
            }));
        }
        let work = notes.counts.iter().map(|(&id, count)| {
            let piece = self.model.piece(id).filter(|it| it.after.is_zero())?;
            Some(&piece.takes * count)
        });
        let work =
            work.sum::<Option<Integer>>().filter(|it| !it.is_zero() && found.strategy.is_none());
        let at_work = work.map(|work| Ratio::from(found.gain.clone()) / work);
        let mut rates = found.rates();
        let renews = |id: MoveId| {
            rules.rates().get(net[id].rate.index()).is_some_and(|law| law.period().is_some())
                && net[id]
                    .terms
                    .iter()
                    .any(|it| !it.delta.is_zero() && found.limited_by.contains_key(&it.slot))
        };
        // A limit that no rate of the clock's renews is taken to last.
        rates.extend(net.move_ids().filter(|&id| renews(id)).map(|id| net[id].rate));
        let is_used = |id: MoveId| rates.contains(&net[id].rate);
        // What the clock gives may sell by the same rates, and is no gain of the loop's.
        let spends = |id: MoveId| net[id].delta(*target) < Integer::ZERO;
        let income = match notes.counts.keys().any(|&id| spends(id)) {
            true => self.solve(
                *target,
                |id| is_used(id) && !spends(id),
                Task::Extra.effort(),
                |_, it| {
                    if let Answer::Best(best) = it { best.gain } else { Ratio::ZERO }
                },
            )?,
            false => Ratio::ZERO,
        };
        self.solve(*target, is_used, Task::Extra.effort(), |_, answer| {
            let Answer::Best(best) = answer else { return None };
            if best.gain <= income {
                return replayed.map(|gain| Pace {
                    gain,
                    pacers: vec![Pacer::Time],
                    at_work: None,
                });
            }
            let binds = |slot: &SlotId| {
                best.prices.get(slot).is_some_and(|price| price.each > Integer::ZERO)
            };
            let is_busy = binds(&clock.time) || clock.busy.iter().any(|it| binds(&it.1));
            let timers =
                clock.timers.iter().filter(|it| binds(&it.next)).map(|it| Pacer::Every(it.rate));
            let ties = self
                .ties
                .iter()
                .filter(|(slot, _)| rules.slot(**slot).coming.as_ref().is_some_and(binds));
            let ties = ties.map(|(&slot, tie)| {
                let (slot, weight) = tie.held(net).unwrap_or((slot, Integer::ONE));
                Pacer::Stock(slot, &tie.total / weight)
            });
            let mut pacers: Vec<_> =
                is_busy.then_some(Pacer::Time).into_iter().chain(timers).chain(ties).collect();
            pacers.dedup();
            Some(Pace { gain: best.gain - &income, pacers, at_work })
        })
    }
}

/// For each slot that goods are sent to, the least limit on how much of it there can be. There are
/// none for a model without time.
pub(crate) fn ties(
    model: &CheckedModel,
    premises: &Premises,
    budget: &Budget,
) -> Result<Option<BTreeMap<SlotId, Tie>>, Stop> {
    let Ok(Pacing { net, .. }) = &Pacing::new(model, premises, &BTreeMap::new()) else {
        return Ok(None);
    };
    let scope = &Scope::new(model, net, SlotId::new(net.opening.len()), &BTreeSet::new(), budget)?;
    let pieces = scope.live.iter().filter_map(|&id| scope.model.piece(id));
    let sent: BTreeSet<_> = pieces.flat_map(|piece| &piece.sends).map(|(slot, _)| *slot).collect();
    let (rules, mut effort) = (scope.model.rules(), Task::Bound.effort());
    let mut ties = BTreeMap::<_, Tie>::new();
    for slot in sent {
        let rows = Rows { gain: Some(slot), ..Rows::default() };
        let cap = rules.slot(slot).cap.clone().map(Integer::from);
        let by_weights =
            match Flows::new(scope, &scope.ranges, &scope.live, rows).solve(&mut effort)? {
                Answer::Best(best)
                    if cap
                        .as_ref()
                        .is_none_or(|cap| *cap >= scope.opening(slot) + best.gain.floor()) =>
                {
                    Some(best.weighting())
                }
                _ => None,
            };
        let by_weights = by_weights.and_then(|weights| {
            let room = weights.iter().map(|(slot, weight)| {
                let least = if *weight < Integer::ZERO {
                    scope.ranges[slot.index()].ceiling.as_ref()?
                } else {
                    &Integer::ZERO
                };
                rules.is_declared(*slot).then(|| weight * (scope.opening(*slot) - least))
            });
            Some(Tie { total: room.sum::<Option<_>>()?, weights })
        });
        let tie = by_weights.or(cap.map(|total| Tie { weights: BTreeMap::new(), total }));
        if let Some(tie) =
            tie.filter(|tie| tie.weights.is_empty() || ties.values().all(|other| other != tie))
        {
            ties.insert(slot, tie);
        }
    }
    Ok(Some(ties))
}
