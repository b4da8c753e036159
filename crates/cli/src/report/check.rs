//! The reports on a model itself: that it is valid, what is now accepted, and that it is reviewed.

use multiagent::{CheckReport, Conclusion, Model};

use super::{Page, assumptions, count, coverage, reviewer, scope, short};
use crate::{review::Standing, wording::Place};

/// Schemas that an abridged report lists.
const SCHEMAS: usize = 30;

pub(crate) fn check(page: &mut Page, model: &Model, report: &CheckReport, standing: &Standing) {
    let mut sizes = vec![
        count(report.rates(), "rate"),
        count(report.assets(), "asset"),
        count(report.accounts(), "account"),
        count(report.slots(), "slot"),
    ];
    sizes.extend((report.invariants() > 0).then(|| count(report.invariants(), "invariant")));
    sizes.extend((report.players() > 0).then(|| count(report.players(), "player")));
    sizes.extend(match report.policies() {
        0 => None,
        1 => Some("1 policy".to_owned()),
        many => Some(format!("{many} policies")),
    });
    page.headline(Conclusion::Clear, format!("Valid model: {}.", sizes.join(", ")));
    coverage(page, model);
    page.gap();
    if let Some(name) = report.name() {
        page.field("Name", name);
    }
    page.field("Version", model.version());
    page.field("Currency", model.currency().unwrap_or("none, so an audit needs --target"));
    if let Some(turns) = report.turns() {
        page.field("Turns", page.number(turns, 0));
    }
    page.some(report.schemas(), SCHEMAS, "schema", |page, it| {
        let place = it.location().map(|at| format!(" ({})", Place::of_location(at).text()));
        let size = count(it.count(), it.kind());
        page.field("Expands", format!("{} to {size}{}", it.name(), place.unwrap_or_default()));
    });
    reviewer(page, standing);
    assumptions(page, model);
    page.gap();
    scope(page, &format!("Only the form was checked for model {}", short(model.version())));
}

/// `before` and `after` are the model without and with what was written to the file, if anything.
pub(crate) fn accepted(page: &mut Page, before: &Model, after: &Model, file: Option<&str>) {
    let headline = match file {
        Some(file) => format!("Accepted: give {file} with the other files, and commit it."),
        None => "No name in a table is in doubt, so nothing was written.".to_owned(),
    };
    page.headline(Conclusion::Clear, headline);
    page.gap();
    let open = after.open_assumptions();
    for settled in before.open_assumptions().iter().filter(|it| !open.contains(it)) {
        // The last sentence says how to settle it.
        let claim = settled.text().rsplit_once(". ").map_or(settled.text(), |(claim, _)| claim);
        page.prose("Accepted", format!("{}: {claim}.", settled.id()));
    }
    assumptions(page, after);
    if file.is_some() {
        page.gap();
        page.line("Read each name: a slip that is accepted can hide a loop. To take one back,");
        page.line("delete its row.");
    }
}

pub(crate) fn review(page: &mut Page, model: &Model, file: &str) {
    page.headline(Conclusion::Clear, format!("Reviewed: commit {file} with the model."));
    page.gap();
    page.field("Version", model.version());
    page.field("Ends", "with any change of the model, comments and layout aside");
    assumptions(page, model);
    page.gap();
    if !model.open_assumptions().is_empty() {
        page.line("Findings stay provisional while an assumption is open.");
    }
    scope(page, &format!("You vouch for model {}", short(model.version())));
}

pub(crate) fn draft(page: &mut Page, model: &Model, report: &CheckReport, file: &str) {
    let actions = count(report.rates(), "action");
    page.headline(
        Conclusion::Undecided,
        format!("Drafted {file}, with {actions}. It is not reviewed."),
    );
    page.gap();
    assumptions(page, model);
    page.gap();
    page.line(
        "A language model wrote it, and may have misread or left out any rule. Check each action",
    );
    page.line(
        "against its quotes and resolve each assumption, then run `multiagent review` on it.",
    );
}
