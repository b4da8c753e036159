//! Loops that a team knows of and accepts, so that only a new one is a finding.

use std::collections::BTreeSet;

use multiagent_audit::{Audit, LoopNotes, Ratio};
use multiagent_evidence::{self as evidence, Clearance, Digits};
use multiagent_formats::limits::FILE_BYTES;
use multiagent_kernel::{Budget, Integer, Quantity, SlotId, limits};
use multiagent_model::{Problem, Sources, Span};
use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::{Further, Loop, Reach};
use crate::{Error, File, Model};

const SCHEMA_VERSION: u32 = 2;

/// Loops that are accepted, each with its gain. It is made to be committed beside the model.
///
/// A loop stays accepted while it fires the same rates, gains no more and keeps its limits.
/// Any other way to the same payer is new.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Baseline {
    loops: BTreeSet<Entry>,
    is_outdated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    target: String,
    payer: String,
    id: String,
    rates: BTreeSet<String>,
    /// Version 1 has no margin, and none of the fields after it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    margin: Option<Margin>,
    #[serde(default)]
    gain: Whole,
    #[serde(default)]
    decimals: u32,
    #[serde(default)]
    limited_by: Vec<Limit>,
    #[serde(default)]
    endless: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "Digits<Integer>", into = "Digits<Integer>")]
struct Whole(Integer);

impl From<Digits<Integer>> for Whole {
    fn from(digits: Digits<Integer>) -> Self {
        Self(digits.0)
    }
}

impl From<Whole> for Digits<Integer> {
    fn from(gain: Whole) -> Self {
        Self(gain.0)
    }
}

/// The most that the rates of a loop gain together, for so many firings of its payer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Margin {
    gain: Whole,
    firings: Whole,
}

impl Margin {
    pub(super) fn of(margin: &Ratio) -> Self {
        let (gain, firings) = margin.clone().into_parts();
        Self { gain: Whole(gain), firings: Whole(firings.into()) }
    }

    /// What the payer must give less, if the loop is only to break even.
    pub(super) fn rounded_up(&self) -> Integer {
        (&self.gain.0 + &self.firings.0 - 1u8) / &self.firings.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Limit {
    account: String,
    asset: String,
}

impl Entry {
    /// Whether a loop is no worse than it was. Its prices may since have other decimal places.
    fn covers(&self, now: &Self) -> bool {
        let (Some(was), Some(is)) = (&self.margin, &now.margin) else { return true };
        let [then, today] = [self, now].map(|it| Quantity::from(10u8).pow(it.decimals as usize));
        self.id == now.id
            && &now.gain.0 * &then <= &self.gain.0 * &today
            && &is.gain.0 * &was.firings.0 * &then <= &was.gain.0 * &is.firings.0 * &today
            && (self.limited_by.is_empty() || !now.limited_by.is_empty())
            && (self.endless || !now.endless)
    }
}

#[derive(Debug, thiserror::Error)]
enum Unreadable {
    #[error("this is not a baseline: {0}")]
    Shape(String),
    #[error("baseline schemaVersion {0} is not one that this engine reads")]
    Version(u32),
    #[error("the baseline is larger than {} MiB", FILE_BYTES >> 20)]
    TooLarge,
}

impl Problem for Unreadable {
    fn code(&self) -> &'static str {
        match self {
            Self::Shape(_) => "bad-baseline",
            Self::Version(_) => "unknown-version",
            Self::TooLarge => "too-large",
        }
    }

    fn help(&self) -> Option<String> {
        Some("`audit --write-baseline FILE` writes one".to_owned())
    }
}

impl Baseline {
    /// Accepts these loops. The baseline of a [report](crate::AuditReport::baseline) also has the
    /// loops that these hide, by sharing a payer with them.
    pub fn of<'a>(loops: impl IntoIterator<Item = &'a Loop>) -> Self {
        let entry = |found: &Loop| Entry {
            target: found.target().to_owned(),
            payer: found.payer().to_owned(),
            id: found.id().to_owned(),
            rates: found.rates().map(str::to_owned).collect(),
            margin: Some(found.margin().clone()),
            gain: Whole(found.gain().0.clone()),
            decimals: found.decimals(),
            limited_by: (found.limited_by().iter())
                .map(|it| Limit { account: it.account().to_owned(), asset: it.asset().to_owned() })
                .collect(),
            endless: found.is_endless(),
        };
        Self { loops: loops.into_iter().map(entry).collect(), is_outdated: false }
    }

    /// Accepts the loops of some audits, and all that an inquiry then finds behind them.
    pub(in crate::jobs) fn complete(
        model: &Model,
        reach: &Reach,
        made @ (audits, _): (&[&Audit], Option<&Clearance>),
        budget: &Budget,
    ) -> Result<Self, Error> {
        let mut loops =
            Further::run(model, reach, made, (&|_, _, _| true, true), budget)?.loops(model, None);
        for Audit { findings, notes, .. } in audits {
            let listed = findings.loops().iter().zip(notes);
            let target = findings.subject().2;
            loops.extend(listed.map(|(found, notes)| Loop::new(model, target, found, notes, None)));
        }
        Ok(Self::of(&loops))
    }

    /// Whether a loop is accepted, by a baseline if there is one.
    pub(in crate::jobs) fn test(
        baseline: Option<&Self>,
        model: &Model,
    ) -> impl Fn(SlotId, &evidence::Loop, &LoopNotes) -> bool {
        move |target, found, notes| {
            baseline.is_some_and(|it| it.accepts(model, target, found, notes))
        }
    }

    /// Reads what [`Self::to_json`] wrote, or the JSON report of an audit.
    pub fn read(file: &File) -> Result<Self, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "a baseline")]
        struct Head {
            schema_version: u32,
            /// Only a report has one, and its version is that of reports.
            engine: Option<IgnoredAny>,
        }
        #[derive(Deserialize)]
        #[serde(expecting = "a baseline, or the JSON report of an audit")]
        struct Body {
            loops: BTreeSet<Entry>,
        }
        let refuse = |problem| Error(multiagent_model::Error::in_file(problem, file.name()));
        if file.bytes().len() > FILE_BYTES {
            return Err(refuse(Unreadable::TooLarge));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(file.bytes());
        let misshapen = |cause| misshapen(file.name(), &text, &cause);
        let Head { schema_version, engine } = serde_json::from_str(&text).map_err(misshapen)?;
        if !(1..=SCHEMA_VERSION).contains(&schema_version) {
            return Err(refuse(Unreadable::Version(schema_version)));
        }
        let Body { loops } = serde_json::from_str(&text).map_err(misshapen)?;
        let is_sound = |entry: &&Entry| {
            entry.decimals <= limits::DECIMALS
                && entry.margin.iter().all(|margin| margin.firings.0 > Integer::ZERO)
        };
        if let Some(entry) = loops.iter().find(|entry| !is_sound(entry)) {
            let id = entry.id.escape_debug();
            return Err(refuse(Unreadable::Shape(format!("loop `{id}` has impossible numbers"))));
        }
        let is_outdated = schema_version == 1 && engine.is_none()
            || loops.iter().any(|entry| entry.margin.is_none());
        Ok(Self { loops, is_outdated })
    }

    /// The file, in an order that keeps its changes small.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Written<'a> {
            schema_version: u32,
            kind: &'static str,
            loops: &'a BTreeSet<Entry>,
        }
        let schema_version = if self.is_outdated { 1 } else { SCHEMA_VERSION };
        let written = Written { schema_version, kind: "baseline", loops: &self.loops };
        serde_json::to_string_pretty(&written).expect("every key is a string") + "\n"
    }

    /// Whether it is of version 1, which records no gains. No audit with such a one is clear.
    pub fn is_outdated(&self) -> bool {
        self.is_outdated
    }

    pub(super) fn accepts(
        &self,
        model: &Model,
        target: SlotId,
        found: &evidence::Loop,
        notes: &LoopNotes,
    ) -> bool {
        let limit = |&slot: &SlotId| {
            let (account, asset) = model.names_of(slot);
            Limit { account, asset }
        };
        let first = Entry {
            target: model.label(target),
            payer: model.rate_name(notes.payer),
            id: String::new(),
            rates: BTreeSet::new(),
            margin: Some(Margin::of(&notes.margin)),
            gain: Whole(found.gain.clone()),
            decimals: model.decimals_of(target),
            limited_by: found.limited_by.keys().map(limit).collect(),
            endless: false,
        };
        let now = Entry { id: notes.id.clone(), endless: found.is_endless(), ..first.clone() };
        let same_payer = |it: &&Entry| (&it.target, &it.payer) == (&now.target, &now.payer);
        self.loops.range(first..).take_while(same_payer).any(|entry| entry.covers(&now))
    }

    /// The ids of its loops that are not among some, on the targets that were looked at.
    pub(in crate::jobs) fn stale(&self, loops: &[Loop], only: Option<&str>) -> Vec<String> {
        let used: BTreeSet<_> = loops.iter().flat_map(Loop::rates).collect();
        let is_gone = |entry: &&Entry| {
            only.is_none_or(|target| target == entry.target) && !used.contains(&*entry.payer)
        };
        self.loops.iter().filter(is_gone).map(|entry| entry.id.clone()).collect()
    }
}

fn misshapen(name: &str, text: &str, cause: &serde_json::Error) -> Error {
    let lines = text.split_inclusive('\n').take(cause.line().saturating_sub(1));
    let mut at =
        (lines.map(str::len).sum::<usize>() + cause.column().saturating_sub(1)).min(text.len());
    while !text.is_char_boundary(at) {
        at -= 1;
    }
    let mut sources = Sources::default();
    let span = Span::new(sources.add(name.to_owned(), text.to_owned()), at..at);
    let message = cause.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(what, _)| what);
    Error(multiagent_model::Error::at(Unreadable::Shape(message.to_owned()), &sources, span))
}
