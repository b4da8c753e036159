//! The report on the way to a goal, and on its evidence.

use multiagent::{Algorithm, Amount, Measure, SolveClaim, SolveOutcome, SolveReport, Status};

use super::{Page, count, coverage, footer, page::Unit, plan::Plans, stopped};
use crate::review::Standing;

/// Plans that an abridged report lists.
const PLANS: usize = 8;
/// Bytes in the longest sum that stands as the unit of a cost.
const LONGEST_SUM: usize = 40;

pub(crate) fn solve(
    page: &mut Page,
    report: &SolveReport,
    algorithm: Algorithm,
    pareto: bool,
    standing: &Standing,
) {
    let measures = report.measures();
    let unit = Unit { name: measures[0].name().unwrap_or_default(), decimals: 0 };
    let plans = Plans { model: report.model(), unit };
    let provisional = if report.status() == Status::Definitive { "" } else { " (provisional)" };
    let answer = answer(page, report, algorithm, pareto);
    page.headline(report.conclusion(), format!("{answer}{provisional}."));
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
        let mut summary = plans.length(page, plan.steps());
        if measures[0].name().is_some() {
            summary = format!("{}, in {summary}", costs(page, measures, plan.costs()));
        }
        page.field(&label, summary);
        plans.table(page, plan.steps());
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
    footer(page, report.model(), standing, done);
}

fn answer(page: &Page, report: &SolveReport, algorithm: Algorithm, pareto: bool) -> String {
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
        (SolveOutcome::Found, optimal) if algorithm == Algorithm::Bfs => {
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
fn costs(page: &Page, measures: &[Measure], costs: &[Amount]) -> String {
    let one = |(measure, cost): (&Measure, _)| {
        let number = page.number(cost, measure.decimals());
        match measure.name() {
            None => count(number, "step"),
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
pub(super) fn proved(page: &Page, claim: &SolveClaim) -> String {
    match claim.costs() {
        [] => "it holds no plan, and so proves nothing of the goal".to_owned(),
        [plan] => format!("a plan reaches the goal with {}", costs(page, claim.measures(), plan)),
        plans => format!("{} reach the goal", count(plans.len(), "plan")),
    }
}

pub(super) fn proved_parts(page: &mut Page, claim: &SolveClaim) {
    let numbered: Vec<_> = (1..).zip(claim.costs()).collect();
    if numbered.len() > 1 {
        page.some(&numbered, PLANS, "plan", |page, (number, plan)| {
            page.field(&format!("Plan {number}"), costs(page, claim.measures(), plan));
        });
    }
    if !numbered.is_empty() {
        page.field("Unproved", "that no other plan costs less");
    }
}

pub(crate) fn mps(page: &mut Page, path: &str) {
    page.line(format!("Wrote {path}. Nothing is solved yet."));
    page.line("Give an outside solver's answer to `multiagent solve` with `--solution FILE`.");
}
