//! The report on the way to a goal, and on its evidence.

use multiagent_evidence::document::TIME_DECIMALS;

use super::{
    Writer,
    coverage::coverage,
    phrases::count,
    plan::{Plans, length},
    standing::{self, footer, stopped},
    writer::Unit,
};
use crate::{Amount, Measure, SolveOutcome, SolveReport, jobs::verify::SolveClaim, play::duration};

/// Plans that an abridged report lists.
const PLANS: usize = 8;
/// Bytes in the longest sum that stands as the unit of a cost.
const LONGEST_SUM: usize = 40;

/// What the solver was asked for.
pub(crate) struct Asked {
    /// Whether it looked for the fewest steps, whatever they cost.
    pub(crate) is_by_steps: bool,
    pub(crate) pareto: bool,
}

pub(crate) fn write(page: &mut Writer, report: &SolveReport, asked: &Asked) {
    let pareto = asked.pareto;
    let measures = report.measures();
    let unit = Unit { name: measures[0].name().unwrap_or_default(), decimals: 0 };
    let plans = Plans { model: report.model(), unit };
    let answer = answer(page, report, asked);
    standing::headline(page, report.conclusion(), report.status(), &answer);
    coverage(page, report.model());
    stopped(page, report.stop());
    if let Some(estimate) = report.unproved_estimate() {
        page.gap();
        page.prose("Warning", estimate.to_string());
    }

    if let Some(reason) = report.rejection() {
        page.gap();
        page.prose("Reason", reason);
    }

    page.gap();
    let numbered: Vec<_> = (1..).zip(report.plans()).collect();
    page.some(&numbered, PLANS, "plan", |page, (number, plan)| {
        let label = match report.outcome() {
            _ if pareto => format!("Plan {number}"),
            SolveOutcome::Found => "Plan".to_owned(),
            _ => "Best".to_owned(),
        };
        let mut summary = length(page, plan.steps());
        if measures[0].name().is_some() {
            summary = format!("{}, in {summary}", costs(page, measures, plan.costs()));
        }
        page.field(&label, summary);
        plans.played(page, plan.steps());
        if pareto {
            page.gap();
        }
    });
    if report.states() > 0 {
        let states = count(report.states(), "state");
        page.field("Searched", format!("{states} stored, {} expanded", report.expanded()));
    }
    if let Some(bound) = report.lower_bound().filter(|_| !report.is_optimal()) {
        let bound = costs(page, measures, std::slice::from_ref(bound));
        page.field("Bound", format!("no plan takes less than {bound}"));
    }
    if let Some(rejected @ 1..) = report.rejected_proposals() {
        page.field("Cut off", format!("{} that found no order", count(rejected, "proposal")));
    }
    let done = match report.outcome() {
        _ if !report.plans().is_empty() => "Replayed",
        SolveOutcome::Unreachable => "Searched",
        SolveOutcome::Rejected => "Checked",
        _ => "Nothing is decided",
    };
    footer(page, report.model(), &report.model().open_assumptions(), done);
}

fn answer(page: &Writer, report: &SolveReport, &Asked { is_by_steps, pareto }: &Asked) -> String {
    let Some(best) = report.plans().first() else {
        return match report.outcome() {
            SolveOutcome::Unreachable => "Unreachable: no plan reaches the goal",
            SolveOutcome::Rejected => "Rejected: the solution is not a plan that reaches the goal",
            _ => "Undecided: no plan was found before the stop",
        }
        .to_owned();
    };
    let cost = costs(page, report.measures(), best.costs());
    let plans = count(report.plans().len(), "trade-off");
    let counts_steps = report.measures()[0].name().is_none();
    match (report.outcome(), report.is_optimal()) {
        (SolveOutcome::Found, true) if pareto => format!("Solved: the Pareto front has {plans}"),
        (SolveOutcome::Found, false) if pareto => {
            format!("Solved: {plans} found; there may be better ones")
        }
        (SolveOutcome::Found, true) if counts_steps => format!("Solved: {cost}, the fewest"),
        (SolveOutcome::Found, optimal) if is_by_steps => {
            let quality = if optimal { "is the least" } else { "may not be the least" };
            format!("Solved in the fewest steps, for {cost}, which {quality}")
        }
        (SolveOutcome::Found, true) => format!("Solved: the least cost is {cost}"),
        (SolveOutcome::Found, false) => format!("Solved for {cost}, which may not be the least"),
        _ if pareto => format!("Undecided: {plans} found before the stop"),
        _ => format!("Undecided: the best plan before the stop takes {cost}"),
    }
}

/// `12 miles and 3.50 toll`.
fn costs(page: &Writer, measures: &[Measure], costs: &[Amount]) -> String {
    let one = |(measure, cost): (&Measure, &Amount)| {
        let number = page.number(cost, measure.decimals());
        match measure.name() {
            None => count(number, "step"),
            Some(_) if measure.is_time() => {
                duration(&(cost.clone() * 10u32.pow(TIME_DECIMALS - measure.decimals())))
            }
            Some(name) if !name.contains(' ') => format!("{number} {name}"),
            Some(sum) if sum.len() > LONGEST_SUM && sum.contains(" + ") => {
                format!("{number} ({} + …)", sum.split(" + ").next().unwrap_or_default())
            }
            Some(sum) => format!("{number} ({sum})"),
        }
    };
    measures.iter().zip(costs).map(one).collect::<Vec<_>>().join(" and ")
}

/// What valid evidence proves.
pub(super) fn proved(page: &Writer, claim: &SolveClaim) -> String {
    match &claim.costs[..] {
        [] => "it holds no plan, and so proves nothing of the goal".to_owned(),
        [plan] => format!("a plan reaches the goal with {}", costs(page, &claim.minimize, plan)),
        plans => format!("{} reach the goal", count(plans.len(), "plan")),
    }
}

pub(super) fn proved_parts(page: &mut Writer, claim: &SolveClaim) {
    let numbered: Vec<_> = (1..).zip(&claim.costs).collect();
    if numbered.len() > 1 {
        page.some(&numbered, PLANS, "plan", |page, (number, plan)| {
            page.field(&format!("Plan {number}"), costs(page, &claim.minimize, plan));
        });
    }
    if !numbered.is_empty() {
        page.field("Unproved", "that no other plan costs less");
    }
}

#[cfg(feature = "cp")]
pub(crate) fn mps(page: &mut Writer) {
    page.headline(
        crate::Conclusion::Clear,
        "Written as an integer program. Nothing is solved yet.",
    );
    let solution = page.option(super::Setting::Solution);
    page.note(format!("Solve again with an outside solver's answer as {solution}."));
}
