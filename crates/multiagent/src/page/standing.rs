//! What any answer rests on: the review, the assumptions and the limits.

use super::{ReviewSource, Rule, Setting, Writer, phrases::short, setting::for_project};
use crate::{Assumption, Conclusion, Model, Status, Stop};

/// Names of one assumption that a brief page lists.
const NAMES: usize = 20;
/// Names with no price that it lists.
const UNPRICED: usize = 60;
/// Unread files that it lists.
const FILES: usize = 6;
/// Open assumptions that it lists.
const ASSUMPTIONS: usize = 20;

/// A headline that says so if it is provisional.
pub(super) fn headline(page: &mut Writer, conclusion: Conclusion, status: Status, answer: &str) {
    let provisional = if status == Status::Definitive { "" } else { " (provisional)" };
    page.headline(conclusion, format!("{answer}{provisional}."));
    page.page.status = Some(status);
}

/// The page of a run that was stopped before it had read its input.
pub(crate) fn unread(page: &mut Writer, stop: Stop) {
    page.headline(Conclusion::Undecided, "Undecided: the input was not worked through to its end.");
    stopped(page, Some(stop));
    page.gap();
    page.note("Nothing is known of it, and no file was written.");
}

pub(super) fn stopped(page: &mut Writer, stop: Option<Stop>) {
    let Some(stop) = stop else { return };
    let limit = match stop {
        Stop::States => Some(Setting::MaxStates),
        Stop::Time => Some(Setting::MaxSeconds),
        Stop::Memory => Some(Setting::MaxMemory),
        Stop::Digits => Some(Setting::MaxDigits),
        Stop::Interrupt => None,
    };
    let advice = limit.map(|limit| format!("; raise it with {}", page.option(limit)));
    page.gap();
    page.field("Stopped", format!("{stop}{}", advice.unwrap_or_default()))
        .alert(Rule::Stopped, &[]);
}

/// Who vouches for a model, or how to.
pub(super) fn reviewer(page: &mut Writer, model: &Model) {
    let state = match (&page.options.review, model.is_reviewed()) {
        (ReviewSource::Recorded(file), true) => format!("recorded in {file}"),
        (_, true) => format!("vouched for by {}", page.option(Setting::Reviewed)),
        (ReviewSource::Outdated(file), false) => {
            format!("the model has changed since the review in {file}.")
        }
        (_, false) => "this model is not reviewed.".to_owned(),
    };
    let field = page.field("Review", state);
    if !model.is_reviewed() {
        field.alert(Rule::Unreviewed, &[]);
        page.field("", "Check that it says what the real rules say, then record that with:");
        page.field("", format!("  {}", page.option(Setting::Review)));
    }
}

pub(super) fn assumptions(page: &mut Writer, open: &[Assumption]) {
    page.some(open, ASSUMPTIONS, "open assumption", |page, assumption| {
        let (id, text) = (assumption.id(), assumption.text());
        let text = page.project().map_or(text.to_owned(), |file| for_project(text, file));
        let text = page.options.spelling.respell(&text);
        let most = match id {
            "unpriced" => UNPRICED,
            "unread" => FILES,
            _ => NAMES,
        };
        let text: String = text.split_inclusive(". ").map(|it| abridged(page, it, most)).collect();
        page.prose("Assumed", format!("{id}: {text}")).alert(Rule::OpenAssumption, &[id]);
    });
}

/// A real game has hundreds of names in one sentence, which would push the answer off the screen.
fn abridged(page: &Writer, sentence: &str, most: usize) -> String {
    let names: Vec<_> = sentence.split(", `").collect();
    match names.split_at(page.room(names.len(), most)) {
        (_, []) => sentence.to_owned(),
        (shown, rest) => {
            let (shown, all) = (shown.join(", `"), page.option(Setting::All));
            format!("{shown} and {} more; {all} lists them. ", rest.len())
        }
    }
}

/// What a report rests on and speaks of. `done` is what was done for a model that is settled.
pub(super) fn footer(page: &mut Writer, model: &Model, open: &[Assumption], done: &str) {
    page.gap();
    if !model.is_reviewed() {
        reviewer(page, model);
    }
    assumptions(page, open);
    let is_settled = model.is_reviewed() && open.is_empty();
    let done = if is_settled { done } else { "Provisional, with no certificate," };
    scope(page, &format!("{done} for"), model.version());
}

/// The last words of a page, such as `Replayed for model 3f9a1c, as written.`
pub(super) fn scope(page: &mut Writer, opening: &str, version: &str) {
    page.gap();
    page.note(format!("{opening} model {}, as written.", short(version)));
    page.note(SCOPE);
}

const SCOPE: &str = "This speaks of the model, not of any program that implements it.";

impl Rule {
    pub(super) const ALL: [Self; 7] = [
        Self::Loop,
        Self::MaxGain,
        Self::Undecided,
        Self::Stopped,
        Self::HiddenLoop,
        Self::Unreviewed,
        Self::OpenAssumption,
    ];

    /// Whether an alert of this kind is a finding, or a mere doubt.
    pub(super) fn conclusion(self) -> Conclusion {
        match self {
            Self::Loop | Self::MaxGain => Conclusion::Finding,
            _ => Conclusion::Undecided,
        }
    }

    /// Its title, and what it means.
    pub(super) fn explained(self) -> (&'static str, String) {
        let (title, meaning) = match self {
            Self::Loop => (
                "A loop makes something from nothing",
                "Some steps raise the target and use up nothing but limits. They were replayed \
                 exactly. Make one of the fixes, then audit again.",
            ),
            Self::MaxGain => (
                "More can be gained than is allowed",
                "Steps that were replayed gain more than the audit was told to allow.",
            ),
            Self::Undecided => (
                "The audit left a question open",
                "Something was neither found nor ruled out, so this is no all-clear.",
            ),
            Self::Stopped => (
                "The audit stopped early",
                "A limit or an interrupt ended the audit, so it may have missed something.",
            ),
            Self::HiddenLoop => {
                ("A loop could be hidden", "Some kind of loop was neither found nor ruled out.")
            }
            Self::Unreviewed => (
                "The model is not reviewed",
                "Nobody has vouched for this version of the model, so every result is provisional.",
            ),
            Self::OpenAssumption => (
                "An assumption is open",
                "The model takes something for granted, so every result is provisional. Confirm \
                 it, or change the model so that it is not needed.",
            ),
        };
        (title, format!("{meaning} {SCOPE}"))
    }
}
