//! The reports on a model itself: that it is valid, accepted, reviewed, drafted or converted.

use super::{
    Setting, Writer,
    coverage::coverage,
    phrases::{cited, count, short},
    standing::{assumptions, reviewer, scope},
};
use crate::{CheckReport, Conclusion, Model};

/// Schemas that an abridged report lists.
const SCHEMAS: usize = 30;

pub(crate) fn check(page: &mut Writer, model: &Model, report: &CheckReport) {
    let mut sizes = vec![
        count(report.rates(), "rate"),
        count(report.assets(), "asset"),
        count(report.accounts(), "account"),
        count(report.slots, "slot"),
    ];
    sizes.extend((report.invariants > 0).then(|| count(report.invariants, "invariant")));
    sizes.extend((report.players > 0).then(|| count(report.players, "player")));
    sizes.extend(match report.policies {
        0 => None,
        1 => Some("1 policy".to_owned()),
        many => Some(format!("{many} policies")),
    });
    page.headline(Conclusion::Clear, format!("Valid model: {}.", sizes.join(", ")));
    coverage(page, model);
    page.gap();
    if let Some(name) = report.name.as_deref() {
        page.field("Name", name);
    }
    page.field("Version", model.version());
    let none = format!(
        "none, so an audit covers every asset, or the one of {}",
        page.option(Setting::Target)
    );
    page.field("Currency", model.currency().unwrap_or(&none));
    if let Some(turns) = report.turns.as_ref() {
        page.field("Turns", page.number(turns, 0));
    }
    page.some(report.schemas(), SCHEMAS, "schema", |page, it| {
        let size = count(it.count(), it.kind());
        page.field("Expands", format!("{} to {size}{}", it.name(), cited(it.location())));
    });
    reviewer(page, model);
    assumptions(page, &model.open_assumptions());
    scope(page, "Only the form was checked for", model.version());
}

/// `before` and `after` are the model without and with what was written to the file, if anything.
pub(crate) fn accepted(page: &mut Writer, before: &Model, after: &Model, file: Option<&str>) {
    let is_found = page.project().is_some() || after.is_from_folder();
    let headline = match file {
        Some(file) if is_found => format!("Accepted: commit {file} with the model."),
        Some(file) => format!("Accepted: give {file} with the other files, and commit it."),
        None => "No name is in doubt, so nothing was written.".to_owned(),
    };
    page.headline(Conclusion::Clear, headline);
    page.gap();
    let open = after.open_assumptions();
    for settled in before.open_assumptions().iter().filter(|it| !open.contains(it)) {
        // The last sentence says how to settle it.
        let claim = settled.text().rsplit_once(". ").map_or(settled.text(), |(claim, _)| claim);
        page.prose("Accepted", format!("{}: {claim}.", settled.id()));
    }
    assumptions(page, &open);
    if file.is_some() {
        page.gap();
        page.note("Read each name: a slip that is accepted can hide a loop. To take one back, delete its line.");
    }
}

pub(crate) fn review(page: &mut Writer, model: &Model, file: &str) {
    page.headline(Conclusion::Clear, format!("Reviewed: commit {file} with the model."));
    page.gap();
    page.field("Version", model.version());
    page.field("Ends", "with any change of the model, comments and layout aside");
    assumptions(page, &model.open_assumptions());
    page.gap();
    if !model.open_assumptions().is_empty() {
        page.note("Findings stay provisional while an assumption is open.");
    }
    scope(page, "You vouch for", model.version());
}

pub(crate) fn draft(page: &mut Writer, model: &Model, report: &CheckReport, file: &str) {
    let actions = count(report.rates(), "action");
    page.headline(
        Conclusion::Undecided,
        format!("Drafted {file}, with {actions}. It is not reviewed."),
    );
    page.gap();
    assumptions(page, &model.open_assumptions());
    page.gap();
    page.note(format!(
        "A language model wrote it, and may have misread or left out any rule. Check each action \
         against its quotes and resolve each assumption, then record that with {}.",
        page.option(Setting::Review)
    ));
}

pub(crate) fn converted(page: &mut Writer, model: &Model, file: Option<&str>) {
    let (version, to) = (short(model.version()), file.map(|file| format!(" to {file}")));
    page.headline(Conclusion::Clear, format!("Wrote model {version}{}.", to.unwrap_or_default()));
    let open = model.open_assumptions();
    if !open.is_empty() {
        page.field("Holds", count(open.len(), "open assumption"));
        assumptions(page, &open);
    }
}
