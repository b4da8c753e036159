//! Balancing: the best income in the long run, what each good and activity is worth to it, and how
//! near each price is to a loop.
//!
//! All of it is read from the audit's own programs. The income is the optimum of
//! the one that settles an `allow`, and a margin is the slack of the one that rules out limited loops.

mod activities;
pub mod dead;
mod margins;
mod planner;
pub(crate) mod timetable;
mod tools;
mod worths;

use std::collections::BTreeSet;

use multiagent_kernel::{RateId, Ratio, Stop};
use multiagent_solve::lp::{Appraisal, Effort};
use tracing::info_span;

pub use self::{
    activities::Activity,
    margins::{Margin, Margins, Sweep, margins},
    planner::{Flow, Handicap, Outlook, Planner, Schedule},
    timetable::Period,
    tools::Tool,
    worths::{Draw, Item, Limit},
};
use self::{
    planner::{Form, Solved},
    worths::Worths,
};
use crate::effort::Task;

/// What is known of the best plan besides its schedule. Floats are in minor units.
#[derive(Clone, Debug, Default)]
pub struct Details {
    /// Whether the effort ran out, so that a better plan may exist. Only the replay is then known.
    pub is_cut_short: bool,
    /// Whether the evidence has checked prices under which no play earns more.
    pub is_proved: bool,
    /// What a period has earned in a replay on the kernel.
    pub reached: Option<Ratio>,
    /// What a period brings.
    pub limits: Vec<Limit>,
    /// The player's goods.
    pub items: Vec<Item>,
    /// The rates that use a limit, or are intended.
    pub activities: Vec<Activity>,
    /// The goods that are needed and not used up.
    pub tools: Vec<Tool>,
    /// The income without each of the sets of rates that were asked about.
    pub without: Vec<Option<f64>>,
    /// The rates with chance.
    pub draws: Vec<Draw>,
}

impl Planner<'_> {
    /// The best plan with its details, if it has an income. `perks` are sets of rates to do without.
    pub fn explain(
        &self,
        handicap: &Handicap,
        perks: &[BTreeSet<RateId>],
    ) -> Result<(Outlook, Details), Stop> {
        let mut details = Details::default();
        // A good plan is found early, and the proof that none is better can take far longer.
        let effort =
            if self.is_large() { Effort(Task::Proof.effort().0 / 2) } else { Effort::UNLIMITED };
        let outlook = self.outlook(handicap, effort, |solved| {
            details.reached = info_span!("replay").in_scope(|| self.replay(solved))?;
            details.is_cut_short = !solved.is_optimal();
            if details.is_cut_short {
                return Ok(());
            }
            details.is_proved = self.is_proved(solved)?;
            // One more of a good needs its uses, and has no place among the rows of its levels.
            let wide = self.starved(solved.scope).next().map(|_| Form::Wide);
            for form in wide.into_iter().chain(solved.flows.has_levels().then_some(Form::Plain)) {
                let mut is_done = false;
                self.solve(handicap, form, effort, |other| {
                    is_done = other.is_optimal() && other.is_playable();
                    if is_done {
                        self.appraise([solved, other], perks, &mut details)
                    } else {
                        Ok(())
                    }
                })?;
                if is_done {
                    return Ok(());
                }
            }
            self.appraise([solved; 2], perks, &mut details)
        })?;
        Ok((outlook, details))
    }

    /// Incomes are those of the first program, and worths those of the second.
    fn appraise(
        &self,
        [solved, appraised]: [&Solved; 2],
        perks: &[BTreeSet<RateId>],
        details: &mut Details,
    ) -> Result<(), Stop> {
        let _span = info_span!("worths").entered();
        let Solved { program, optimum, .. } = appraised;
        let appraisal = Appraisal::of_optimum(program, optimum, &mut Task::Extra.effort());
        let worths = Worths::new(self, appraised, &appraisal)?;
        details.activities = activities::ranked(self, solved, (appraised, &appraisal))?;
        (details.tools, details.without) = tools::tools(self, solved, &worths, perks)?;
        details.draws = worths.draws(self, solved);
        (details.limits, details.items) = (worths.limits, worths.items);
        Ok(())
    }
}
