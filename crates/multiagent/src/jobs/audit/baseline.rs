//! The file of loops that a team knows of and accepts.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use multiagent_audit::{self as audit, Accepted, Ratio, Terms};
use multiagent_evidence::Digits;
use multiagent_formats::limits::FILE_BYTES;
use multiagent_kernel::{Integer, limits};
use multiagent_model::Problem;
use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::Loop;
use crate::{Error, File, Good, Model};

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
pub(super) struct Entry {
    target: String,
    payer: String,
    id: String,
    rates: BTreeSet<String>,
    /// Version 1 has no margin, and none of the fields after it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    margin: Option<Margin>,
    #[serde(default)]
    gain: Digits<Integer>,
    #[serde(default)]
    decimals: u32,
    #[serde(default)]
    limited_by: Vec<Limit>,
    #[serde(default)]
    endless: bool,
    /// Only a report has these: the other loops with the same cause.
    #[serde(default, skip_serializing)]
    folded: Vec<Entry>,
}

/// The most that the rates of a loop gain together, for so many firings of its payer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Margin {
    gain: Digits<Integer>,
    firings: Digits<Integer>,
}

impl Margin {
    pub(super) fn of(margin: &Ratio) -> Self {
        let (gain, firings) = margin.clone().into_parts();
        Self { gain: Digits(gain), firings: Digits(firings.into()) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Limit {
    account: String,
    asset: String,
}

impl Entry {
    pub(super) fn of(found: &Loop) -> Self {
        let limit = |good: &Good| Limit {
            account: good.account().to_owned(),
            asset: good.asset().to_owned(),
        };
        Self {
            target: found.target().to_owned(),
            payer: found.payer().to_owned(),
            id: found.id().to_owned(),
            rates: found.rates().map(str::to_owned).collect(),
            margin: Some(found.margin.clone()),
            gain: Digits(found.gain().0.clone()),
            decimals: found.decimals(),
            limited_by: found.limited_by().iter().map(limit).collect(),
            endless: found.is_endless(),
            folded: Vec::new(),
        }
    }

    /// Prices may have other decimal places today.
    fn accepted(&self, decimals: u32) -> Accepted {
        let [then, today] =
            [self.decimals, decimals].map(|places| Integer::from(10).pow(places as usize));
        let scale = Ratio::from(today) / then;
        let terms = self.margin.as_ref().map(|Margin { gain, firings }| Terms {
            gain: &scale * &self.gain.0,
            margin: &scale * &gain.0 / &firings.0,
            is_limited: !self.limited_by.is_empty(),
            is_endless: self.endless,
        });
        Accepted { id: self.id.clone(), terms }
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
        Some("`--write-baseline FILE` writes one".to_owned())
    }
}

impl Baseline {
    /// Accepts these loops. The baseline of a [report](crate::AuditReport::baseline) also has the
    /// loops that these hide, by sharing a payer with them.
    pub fn of<'a>(loops: impl IntoIterator<Item = &'a Loop>) -> Self {
        let entries = |found: &Loop| [&found.folded[..], &[Entry::of(found)]].concat();
        Self { loops: loops.into_iter().flat_map(entries).collect(), is_outdated: false }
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
            loops: Vec<Entry>,
        }
        let refuse = |problem| Error::in_file(problem, file.name());
        if file.bytes().len() > FILE_BYTES {
            return Err(refuse(Unreadable::TooLarge));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(file.bytes());
        let misshapen = |cause| misshapen(file.name(), &text, &cause);
        let Head { schema_version, engine } = serde_json::from_str(&text).map_err(misshapen)?;
        if !(1..=SCHEMA_VERSION).contains(&schema_version) {
            return Err(refuse(Unreadable::Version(schema_version)));
        }
        let Body { mut loops } = serde_json::from_str(&text).map_err(misshapen)?;
        let folded: Vec<_> =
            loops.iter_mut().flat_map(|it| std::mem::take(&mut it.folded)).collect();
        let loops: BTreeSet<_> = loops.into_iter().chain(folded).collect();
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

    /// The same on the ids of a model, without the loops whose target or payer is gone.
    pub(super) fn on(&self, model: &Model) -> audit::Baseline {
        let slots = model.checked().rules().slot_ids();
        let slots: HashMap<_, _> = slots.map(|slot| (model.label(slot), slot)).collect();
        let mut loops = BTreeMap::<_, Vec<_>>::new();
        for entry in &self.loops {
            let payer = model.checked().names().rate(&entry.payer).ok();
            if let Some((&target, payer)) = slots.get(&entry.target).zip(payer) {
                loops
                    .entry((target, payer))
                    .or_default()
                    .push(entry.accepted(model.decimals_of(target)));
            }
        }
        audit::Baseline { loops, is_outdated: self.is_outdated }
    }

    /// The ids of its loops that are not among some, on the targets that were looked at.
    pub(super) fn stale(&self, loops: &[Loop], only: Option<&str>) -> Vec<String> {
        let used: BTreeSet<_> =
            loops.iter().flat_map(|it| it.rates().chain(it.also_pays())).collect();
        let is_gone = |entry: &&Entry| {
            only.is_none_or(|target| target == entry.target) && !used.contains(&*entry.payer)
        };
        self.loops.iter().filter(is_gone).map(|entry| entry.id.clone()).collect()
    }
}

fn misshapen(name: &str, text: &str, cause: &serde_json::Error) -> Error {
    let lines = text.split_inclusive('\n').take(cause.line().saturating_sub(1));
    let at = text
        .floor_char_boundary(lines.map(str::len).sum::<usize>() + cause.column().saturating_sub(1));
    let message = cause.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(what, _)| what);
    Error::at(Unreadable::Shape(message.to_owned()), name, text, at..at)
}
