//! The course of a mend: plain amounts first, and dials where those are not enough.

use std::collections::BTreeMap;

use multiagent_audit::{self as audit, Listed, PriceChange, Ratio, Report};
use multiagent_evidence::Verdict;
use multiagent_formats::Dials;
use multiagent_kernel::{Budget, Integer, Phase, RateId, SlotId};

use super::{
    Unmended,
    path::Values,
    search::Search,
    share::{Halt, Share},
};
use crate::{AuditOptions, Error, Model, Stop};

/// How often dials are turned for loops that show only once the plain amounts are changed.
const ROUNDS: usize = 3;
/// The states that the audit of a copy gets at first. Any bound will do, so more would only be
/// spent on tightening one.
const STATES: u64 = 50_000;

/// What one firing of each of some rates is to add to a slot.
pub(super) type Prices = BTreeMap<(RateId, SlotId), Integer>;

/// Some changes, and what the audit of a copy with them says.
pub(super) struct Draft {
    pub(super) values: Values,
    pub(super) amounts: Vec<PriceChange>,
    pub(super) model: Model,
    pub(super) proof: Proof,
}

#[derive(Clone, Copy)]
pub(super) struct Proof {
    pub(super) is_proved: bool,
    pub(super) verdict: Verdict,
    pub(super) stop: Option<Stop>,
}

impl Draft {
    pub(super) fn prices(&self) -> Prices {
        self.amounts.iter().map(|change| ((change.rate, change.slot), change.to.clone())).collect()
    }
}

/// What a mend has come to.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) draft: Option<Draft>,
    /// Those that the values of the draft are of.
    pub(super) dials: Option<Dials>,
    /// What last stood in the way.
    pub(super) obstacle: Option<Unmended>,
}

impl Outcome {
    fn is_proved(&self) -> bool {
        self.draft.as_ref().is_some_and(|draft| draft.proof.is_proved)
    }

    /// Takes a later draft, unless that would give up a proof.
    fn consider(&mut self, draft: Draft) {
        if draft.proof.is_proved || !self.is_proved() {
            self.draft = Some(draft);
        }
    }
}

pub(super) struct Mender<'a> {
    pub(super) model: &'a Model,
    pub(super) options: &'a AuditOptions,
    pub(super) margin: Ratio,
    pub(super) budget: &'a Budget<'a>,
    /// Each has its own, so that a long search for dials cannot cost a mend of plain amounts.
    pub(super) for_amounts: Share,
    pub(super) for_dials: Share,
}

impl Mender<'_> {
    pub(super) fn mend(&self, report: &Report) -> Outcome {
        let mut outcome = Outcome::default();
        match self.set_amounts(self.model, report) {
            Ok(draft) => outcome.draft = draft,
            Err(halt) => outcome.obstacle = Some(halt.into()),
        }
        if self.may_need_dials(report, &outcome)
            && let Err(halt) = self.turn_dials(report, &mut outcome)
        {
            outcome.obstacle = Some(halt.into());
        }
        if outcome.draft.is_none() && outcome.obstacle.is_none() {
            let payer = self.model.rate_name(report.loops[0].notes.payer);
            outcome.obstacle =
                Some(self.go_on().map_or_else(Unmended::from, |()| Unmended::Rules(payer)));
        }
        outcome
    }

    /// Only a `.econ` statement has dials. They are of no use where plain amounts do well, unless
    /// a loop's pay is worked out, as from a `let` that is there to be tuned.
    fn may_need_dials(&self, report: &Report, outcome: &Outcome) -> bool {
        let model = self.model;
        let is_worked_out = |listed: &Listed| {
            let mut rates = listed.found.rates().into_iter();
            rates.any(|rate| model.works_out_pay(rate, listed.target))
        };
        let mut amounts = outcome.draft.iter().flat_map(|draft| &draft.amounts);
        let falls_short = !outcome.is_proved() || amounts.any(|change| change.to.is_zero());
        let mut rates = model.checked().rules().rate_ids();
        falls_short && rates.any(|rate| model.origins().is_statement(rate))
            || report.loops.iter().any(is_worked_out)
    }

    fn turn_dials(&self, report: &Report, outcome: &mut Outcome) -> Result<(), Halt> {
        let Some((files, options)) = self.model.files.as_deref() else { return Ok(()) };
        self.go_on()?;
        self.for_dials.spend_reading()?;
        let dials = outcome.dials.insert(Dials::find(files, options).map_err(Error)?);
        if dials.all().is_empty() {
            return Ok(());
        }
        let mut search = Search::new(self, dials, report);
        let mut last = None::<Draft>;
        for round in 0..ROUNDS {
            match last.as_ref().or(outcome.draft.as_ref()) {
                Some(draft) if !draft.proof.is_proved => search.learn_all(&draft.model)?,
                // The plain fixes have made no mend, and so excuse no loop from the search.
                None if round > 0 => search.learn_all(self.model)?,
                _ => {}
            }
            let before = last.as_ref().map(|draft| draft.values.clone()).unwrap_or_default();
            let values = search.end_loops(before.clone())?;
            if values == before {
                if round == 0 && outcome.draft.is_none() && search.any_has_price(report) {
                    continue;
                }
                break;
            }
            let draft = last.insert(self.complete(&search, values)?);
            if draft.proof.is_proved {
                break;
            }
        }
        if let Some(payer) = search.unended() {
            outcome.obstacle = Some(Unmended::NoValue(self.model.rate_name(payer)));
        }
        if let Some(draft) = last {
            let draft = search.relax(draft)?;
            let draft = search.widen(draft)?;
            outcome.consider(draft);
        }
        Ok(())
    }

    /// Adds to some values of dials the plain amounts that end the loops which they leave.
    fn complete(&self, search: &Search, values: Values) -> Result<Draft, Halt> {
        let copy = self.model.turned(search.dials, &values)?;
        let report = self.audit(&copy)?;
        let draft = self.set_amounts(&copy, &report)?.unwrap_or_else(|| {
            let (model, proof) = (copy.clone(), self.proof(&copy, &report));
            Draft { values: Values::new(), amounts: Vec::new(), model, proof }
        });
        let is_proved = draft.proof.is_proved && self.new_assumption(&draft.model).is_none();
        Ok(Draft { values, proof: Proof { is_proved, ..draft.proof }, ..draft })
    }

    /// Mends a copy by its plain amounts. A formula of a workbook gives way only if it must.
    fn set_amounts(&self, copy: &Model, report: &Report) -> Result<Option<Draft>, Halt> {
        let typed = self.set_some(copy, report, &|rate, slot| copy.can_set(rate, slot));
        let is_proved = matches!(&typed, Ok(Some(draft)) if draft.proof.is_proved);
        if is_proved || !copy.origins().sources().has_formulas() {
            return typed;
        }
        match self.set_some(copy, report, &|rate, slot| copy.can_overwrite(rate, slot)) {
            Ok(Some(draft)) if draft.proof.is_proved || !matches!(typed, Ok(Some(_))) => {
                Ok(Some(draft))
            }
            _ => typed,
        }
    }

    fn set_some(
        &self,
        copy: &Model,
        report: &Report,
        can_set: &dyn Fn(RateId, SlotId) -> bool,
    ) -> Result<Option<Draft>, Halt> {
        let with = |prices: &Prices| {
            self.go_on()?;
            self.for_amounts.spend_round()?;
            let mended = copy.with_prices(prices)?;
            let request = self.options.request(&mended)?;
            Ok((mended, request))
        };
        let flawed = |mended: &Model, flaw: &_| Halt::Failed(Error::of_flaw(mended, flaw));
        let mend = audit::mend(
            report,
            can_set,
            &self.margin,
            with,
            |mended| mended.checked(),
            flawed,
            self.budget,
        )?;
        Ok(mend.map(|mend| Draft {
            values: Values::new(),
            amounts: mend.changes,
            model: mend.model,
            proof: Proof {
                is_proved: mend.is_proved,
                verdict: mend.verdict,
                stop: mend.stop.map(Stop::of),
            },
        }))
    }

    /// A reading cannot be stopped, so this is asked before each.
    pub(super) fn go_on(&self) -> Result<(), Halt> {
        self.budget.check(Phase::Loops, 0).map_err(|stop| Halt::Stopped(Stop::of(stop)))
    }

    pub(super) fn audit<'m>(&self, copy: &'m Model) -> Result<Report<'m>, Halt> {
        let within = |states: u64| {
            self.for_dials.spend_audit()?;
            let budget = Budget { states, ..self.budget.clone() };
            let report = audit::audit(copy.checked(), self.options.request(copy)?, &budget);
            let mut report = report.map_err(|flaw| Error::of_flaw(copy, &flaw))?;
            self.for_dials.spend_loops(report.loops.len());
            report.advise(&|rate, slot| copy.can_set(rate, slot), &budget);
            self.go_on().map(|()| report)
        };
        let report = within(self.budget.states.min(STATES))?;
        let lacked_states = report.stop.map(Stop::of) == Some(Stop::States)
            && report.loops.is_empty()
            && !self.proof(copy, &report).is_proved;
        if lacked_states && self.budget.states > STATES {
            within(self.budget.states)
        } else {
            Ok(report)
        }
    }

    pub(super) fn proof(&self, copy: &Model, report: &Report) -> Proof {
        let verdict = report.verdict();
        let is_proved = report.loops.is_empty()
            && report.is_complete()
            && matches!(verdict, Verdict::Bounded | Verdict::Fair)
            && self.new_assumption(copy).is_none();
        Proof { is_proved, verdict, stop: report.stop.map(Stop::of) }
    }

    /// A copy that raises a doubt of its own, as stale formulas do, may not be what was audited.
    pub(super) fn new_assumption(&self, copy: &Model) -> Option<String> {
        let is_old = |id: &String| self.model.checked().open_assumptions().any(|old| old.id == *id);
        copy.checked().open_assumptions().map(|doubt| doubt.id.clone()).find(|id| !is_old(id))
    }
}
