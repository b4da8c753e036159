//! The page of a diff.

mod changes;
mod income;
mod loops;
mod pictures;

use super::{
    Writer,
    balance::{dead, each_period},
    coverage::coverage,
    phrases::{count, figure, short},
    standing::{self, footer, stopped},
};
use crate::{Conclusion, DiffReport, jobs::diff::Body};

pub(crate) fn write(page: &mut Writer, report: &DiffReport) {
    let (model, body) = (report.model(), &report.body);
    standing::headline(page, report.conclusion(), report.status(), &headline(page, report));
    stopped(page, report.stop());
    loops::write(page, report);
    income::write(page, model, body);
    pictures::write(page, model, body);
    changes::write(page, &body.changes);
    income::margins(page, &body.margins);
    dead::write(page, &body.new_dead, body.target.as_deref().unwrap_or_default());
    loops::in_full(page, report);
    // A file that was not read could hold the very change that is looked for.
    if body.changes.is_empty() || !page.is_brief() {
        coverage(page, model);
    }
    let done = format!("Compared with model {}", short(&body.old_version));
    footer(page, model, report.audit.open_assumptions(), &format!("{done}, and worked out"));
}

fn headline(page: &Writer, report: &DiffReport) -> String {
    let body = &report.body;
    let grown = body.new_loops.iter().filter(|it| it.before.is_some()).count();
    let counts =
        [(body.new_loops.len() - grown, "open"), (grown, "grow"), (body.ended_loops.len(), "end")];
    let clause = |(loops, verb): (usize, &str)| {
        format!("{} {verb}{}", count(loops, "loop"), if loops == 1 { "s" } else { "" })
    };
    let mut clauses: Vec<_> = counts.into_iter().filter(|it| it.0 > 0).map(clause).collect();
    if body.new_loops.is_empty() {
        let lead = match report.conclusion() {
            Conclusion::Clear if body.changes.is_empty() => {
                return "No number or rule has changed".into();
            }
            Conclusion::Clear => "no loop opens",
            Conclusion::Finding => "gains without end have become possible",
            Conclusion::Undecided
                if report.audit.is_complete() && report.audit.stop().is_none() =>
            {
                "no new loop was found"
            }
            Conclusion::Undecided => "a new loop was neither found nor ruled out",
        };
        clauses.insert(0, lead.to_owned());
    }
    clauses.extend(shift(page, body));
    let undecided = if report.conclusion() == Conclusion::Undecided { "Undecided. " } else { "" };
    let clauses = super::phrases::names(&clauses, clauses.len());
    format!("{undecided}With {}, {clauses}", count(body.changes.len(), "change"))
}

/// `the best income falls from 1,311.7 to 1,211.7 gold a day`.
fn shift(page: &Writer, body: &Body) -> Option<String> {
    if body.has_lost_its_top() && body.head.stop.is_none() {
        return Some("nothing limits the income any more".to_owned());
    }
    let unit =
        format!("{} {}", page.called(body.target.as_ref()?), each_period(body.per.as_deref()));
    let how = match (body.income.before?, body.income.after?) {
        (before, after) if before == after => "stays at".to_owned(),
        (before, after) if before < after => format!("rises from {} to", figure(before)),
        (before, _) => format!("falls from {} to", figure(before)),
    };
    Some(format!("the best income {how} {} {unit}", figure(body.income.after?)))
}
