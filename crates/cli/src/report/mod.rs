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
    audit::{audit, survey},
    check::{check, draft, review},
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
    page.some(&model.open_assumptions(), ASSUMPTIONS, "open assumption", |page, it| {
        page.prose("Assumed", format!("{}: {}", it.id(), it.text()));
    });
}

/// What a report rests on and speaks of. `done` is what was done for a model that is settled.
fn footer(page: &mut Page, model: &Model, standing: &Standing, done: &str) {
    page.gap();
    let version = short(model.version());
    if model.status() == multiagent::Status::Definitive {
        return scope(page, &format!("{done} for model {version}"));
    }
    if !model.is_reviewed() {
        reviewer(page, standing);
    }
    assumptions(page, model);
    page.gap();
    scope(page, &format!("Provisional, with no certificate, for model {version}"));
}

fn scope(page: &mut Page, sentence: &str) {
    page.line(format!("{sentence}, as written."));
    page.line("This speaks of the model, not of any program that implements it.");
}
