//! Makes in machine words the firings that no constant move can stand for: those that take time,
//! give late or have formulas, and waiting. It does just what the kernel would, in the same order.
//!
//! A firing that is no [`Task`] is left to the kernel. Where a number outgrows its word, or comes
//! near a limit of the kernel's, the run is played again without a clerk.

use multiagent_kernel::{Budget, Dice, Quantity, SlotId, limits};

use super::{
    Varying,
    agenda::Agenda,
    diary::{Diary, Notes},
    number::{Halt, Number},
    task::{Effect, Task},
};

pub(super) struct Clerk {
    pub(super) agenda: Agenda,
    /// For each firing of the playbook, its task if it is one.
    tasks: Vec<Option<Task>>,
    /// There is none where nothing is ever due.
    clock: Option<Clock>,
    largest: i64,
}

struct Clock {
    time: usize,
    /// The position of the firing that waits.
    wait: usize,
    timers: Vec<Timer>,
    busy: Vec<usize>,
    is_solo: bool,
    /// The last date at which anything can fire.
    last: i64,
}

struct Timer {
    task: Task,
    period: i64,
    next: usize,
}

impl Clerk {
    /// There is none where the clock fires a rate that is no task.
    pub(super) fn new(varying: &Varying, budget: &Budget) -> Option<Self> {
        let rules = varying.opening.rules();
        let firings = varying.firings.iter();
        let mut tasks: Vec<_> = firings.map(|firing| Task::new(rules, &firing.bound)).collect();
        let clock = match rules.time().filter(|clock| !clock.is_simple) {
            None => None,
            Some(clock) => {
                let timers = clock.timers.iter().map(|timer| {
                    Some(Timer {
                        task: Task::new(rules, &rules.bind(timer.rate, &[]).ok()?)?,
                        period: i64::of(&timer.period.clone().into())?,
                        next: timer.next.index(),
                    })
                });
                let (time, wait) = (clock.time.index(), tasks.len().checked_sub(1)?);
                Some(Clock {
                    time,
                    wait,
                    timers: timers.collect::<Option<_>>()?,
                    busy: clock.busy.iter().map(|worker| worker.1.index()).collect(),
                    is_solo: clock.is_solo,
                    last: tasks[wait].as_ref()?.effect(time).map_or(i64::MAX, |it| it.most),
                })
            }
        };
        for task in &mut tasks {
            task.take_if(|task| clock.as_ref().is_some_and(|clock| clock.is_too_long(task)));
        }
        let largest = i64::largest(&budget.largest.clone().into());
        Some(Self { agenda: Agenda::new(rules), tasks, clock, largest })
    }

    /// Whether the rules allow the firing at a position, unless only the kernel can say.
    #[inline]
    pub(super) fn allows(&self, firing: usize, state: &[i64]) -> Option<bool> {
        Some(self.tasks[firing].as_ref()?.assess(state).ok()?.is_some())
    }

    #[inline]
    pub(super) fn makes(&self, firing: usize) -> bool {
        self.tasks[firing].is_some()
    }

    /// Makes an enabled firing that it [makes](Self::makes), with the outcomes that Nature's seed
    /// gives from some count of draws on.
    pub(super) fn act(
        &self,
        firing: usize,
        state: &mut Vec<i64>,
        (seed, draws): (u128, &mut u64),
        notes: &mut Notes,
    ) -> Result<(), Halt> {
        let task = self.tasks[firing].as_ref().expect("it is a task");
        let effects = task.assess(state)?.ok_or(Halt::Outgrown)?;
        self.commit(task, &effects, state, &mut notes.diary)?;
        for draw in &task.draws {
            let mut dice = Dice::new(seed, Dice::NATURE, (*draws).into());
            let roll = dice.below_word(draw.odds[draw.odds.len() - 1]);
            let outcome = draw.odds.partition_point(|sum| *sum <= roll);
            *draws += 1;
            if let Some(record) = &mut notes.record {
                record.numbers.push((draw.first + outcome).into());
            }
            for &(at, amount) in &draw.prizes[outcome] {
                self.give(task, (&effects[at], amount), state, &mut notes.diary)?;
            }
        }
        let Some(clock) = &self.clock else { return Ok(()) };
        if firing == clock.wait {
            let left = (clock.last - state[clock.time]).saturating_add(1);
            let span = self.next_due(state).expect("there is something to wait for");
            self.pass(clock, span.min(left), state, &mut notes.diary)?;
        } else if let Some(busy) = task.busy.filter(|_| task.takes > 0) {
            state[busy] = task.takes;
            while clock.is_solo && state[busy] > 0 {
                let span = self.next_due(state).expect("the worker will be free");
                self.pass(clock, span, state, &mut notes.diary)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn commit(
        &self,
        task: &Task,
        effects: &[Effect],
        state: &mut Vec<i64>,
        diary: &mut Option<Diary>,
    ) -> Result<(), Halt> {
        diary.iter_mut().for_each(|diary| diary.fire(task.rate));
        for effect in effects {
            if effect.reach(state) > self.largest {
                return Err(Halt::Outgrown);
            }
            state[effect.slot] -= effect.consume;
            if let Some(diary) = diary.as_mut().filter(|_| effect.consume > 0) {
                diary.take(task.rate, SlotId::new(effect.slot), &quantity(effect.consume));
            }
            self.give(task, (effect, effect.produce), state, diary)?;
        }
        Ok(())
    }

    #[inline]
    fn give(
        &self,
        task: &Task,
        (effect, amount): (&Effect, i64),
        state: &mut Vec<i64>,
        diary: &mut Option<Diary>,
    ) -> Result<(), Halt> {
        if amount == 0 {
            return Ok(());
        }
        if let Some(diary) = diary {
            let delay = quantity(if effect.is_set { 0 } else { task.delay });
            diary.give(task.rate, SlotId::new(effect.slot), &quantity(amount), &delay);
        }
        match effect.queue {
            Some(queue) => return self.agenda.send(state, queue, [task.delay, amount]),
            None => state[effect.slot] += amount,
        }
        Ok(())
    }

    /// The time until goods arrive, a worker is free or the clock fires a rate, if any of them will.
    #[inline]
    pub(super) fn next_due(&self, state: &[i64]) -> Option<i64> {
        let clock = self.clock.as_ref()?;
        let counting = clock.timers.iter().map(|timer| &timer.next).chain(&clock.busy);
        let counting = counting.map(|&slot| state[slot]).filter(|&left| left > 0);
        let arrival = self.agenda.next(state).map(|due| due - state[clock.time]);
        counting.chain(arrival).min()
    }

    /// Lets some time pass, within which nothing is due. At its end the clock fires its rates, and
    /// then goods arrive.
    fn pass(
        &self,
        clock: &Clock,
        span: i64,
        state: &mut Vec<i64>,
        diary: &mut Option<Diary>,
    ) -> Result<(), Halt> {
        clock.busy.iter().for_each(|&busy| state[busy] = (state[busy] - span).max(0));
        if !state[clock.time].grow(&span, &self.largest) {
            return Err(Halt::Outgrown);
        }
        // An end by the clock stops what is due after it, but not what is due just then.
        state[clock.time] -= 1;
        for Timer { task, period, next } in &clock.timers {
            state[*next] -= span;
            if state[*next] == 0 {
                state[*next] = *period;
                if let Some(effects) = task.assess(state)? {
                    diary.iter_mut().for_each(|it| it.pass_time(quantity(state[clock.time])));
                    self.commit(task, &effects, state, diary)?;
                }
            }
        }
        state[clock.time] += 1;
        self.agenda.deliver(state, self.largest)
    }
}

impl Clock {
    /// Whether so many rates may fall due during a task that the kernel could refuse it.
    fn is_too_long(&self, task: &Task) -> bool {
        let due = self.timers.iter().map(|timer| task.takes / timer.period + 1);
        self.is_solo && due.fold(0, i64::saturating_add) >= limits::STEPWISE as i64
    }
}

fn quantity(word: i64) -> Quantity {
    (word as u64).into()
}
