//! Reports for people. Each leads with the answer, in the user's own names and units.

mod audit;
mod check;
mod convert;
mod explore;
mod ledger;
mod page;
mod plan;
mod search;
mod simulate;
mod solve;
mod unread;
mod verify;

use multiagent::{Model, Stop};

pub(crate) use self::{
    audit::{audit, renewal, survey},
    check::{accepted, check, draft, review},
    convert::convert,
    explore::explore,
    ledger::{entry, statement, verification},
    page::Page,
    search::{Asked, search},
    simulate::{simulate, sweep},
    solve::{mps, solve},
    unread::{unread, unread_json},
    verify::verify,
};
use crate::{
    review::Standing,
    wording::{count, obstacles},
};

/// Names with no price that are listed in an abridged report.
const NAMES: usize = 60;
/// Open assumptions that are listed in an abridged report.
const ASSUMPTIONS: usize = 20;

/// Enough of a version to tell it from others by eye.
fn short(version: &str) -> String {
    version.trim_start_matches("sha256:").chars().take(6).collect()
}

fn stopped(page: &mut Page, stop: Option<Stop>) {
    let Some(stop) = stop else { return };
    let flag = match stop {
        Stop::States => "; raise it with --max-states",
        Stop::Time => "; raise it with --max-seconds",
        Stop::Memory => "; raise it with --max-memory",
        Stop::Digits => "; raise it with --max-digits",
        _ => "",
    };
    page.gap();
    page.field("Stopped", format!("{stop}{flag}"));
}

/// Who vouches for a model, or what to type.
fn reviewer(page: &mut Page, standing: &Standing) {
    let (state, command) = match standing {
        Standing::Vouched => return page.field("Review", "vouched for by --reviewed"),
        Standing::Reviewed(file) => {
            return page.field("Review", format!("recorded in {}", file.display()));
        }
        Standing::Changed { file, command } => {
            (format!("the model has changed since the review in {}", file.display()), command)
        }
        Standing::Unreviewed { command } => ("this model is not reviewed".to_owned(), command),
    };
    page.field("Review", format!("{state}."));
    page.field("", "Check that it says what the real rules say, then run:");
    page.field("", format!("  {command}"));
}

/// How much of a game's own files the answer speaks of.
fn coverage(page: &mut Page, model: &Model) {
    let Some(coverage) = model.coverage() else { return };
    let mut parts = Vec::new();
    if coverage.prices() > 0 {
        let (matched, prices) = (coverage.matched(), count(coverage.prices(), "price"));
        parts.push(format!("{matched} of {prices} matched an item"));
        parts.extend((coverage.buyable() == 0).then(|| "nothing can be bought".to_owned()));
    }
    parts
        .extend((coverage.disabled() > 0).then(|| format!("{} switched off", coverage.disabled())));
    parts.push(count(coverage.recipes(), "recipe"));
    page.gap();
    page.prose("Coverage", parts.join("; "));
}

fn assumptions(page: &mut Page, model: &Model) {
    list_assumptions(page, &model.open_assumptions());
}

fn list_assumptions(page: &mut Page, open: &[multiagent::Assumption]) {
    page.some(open, ASSUMPTIONS, "open assumption", |page, it| {
        let text =
            if it.id() == "unpriced" { abridged(page, it.text()) } else { it.text().to_owned() };
        page.prose("Assumed", format!("{}: {text}", it.id()));
    });
}

/// A real game has hundreds of names with no price, which would push the answer off the screen.
fn abridged(page: &Page, text: &str) -> String {
    let (list, remedy) = text.rsplit_once(". ").unwrap_or((text, ""));
    let names: Vec<_> = list.split(", `").collect();
    match names.split_at(page.room(names.len(), NAMES)) {
        (_, []) => text.to_owned(),
        (shown, rest) => {
            format!("{} and {} more; --all lists them. {remedy}", shown.join(", `"), rest.len())
        }
    }
}

/// What a report rests on and speaks of. `done` is what was done for a model that is settled.
fn footer(page: &mut Page, model: &Model, standing: &Standing, done: &str) {
    footer_with(page, model, &model.open_assumptions(), standing, done);
}

/// The same, for a job that may have opened assumptions of its own.
fn footer_with(
    page: &mut Page,
    model: &Model,
    open: &[multiagent::Assumption],
    standing: &Standing,
    done: &str,
) {
    page.gap();
    let version = short(model.version());
    if model.is_reviewed() && open.is_empty() {
        return scope(page, &format!("{done} for model {version}"));
    }
    if !model.is_reviewed() {
        reviewer(page, standing);
    }
    list_assumptions(page, open);
    page.gap();
    scope(page, &format!("Provisional, with no certificate, for model {version}"));
}

fn scope(page: &mut Page, sentence: &str) {
    page.line(format!("{sentence}, as written."));
    page.line("This speaks of the model, not of any program that implements it.");
}
