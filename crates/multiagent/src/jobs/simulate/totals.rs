//! The totals of some runs as a file, so that ranges of runs can be played apart and merged.

use std::collections::BTreeMap;

use multiagent_evidence::{Digits, fingerprint};
use multiagent_kernel::Integer;
use multiagent_model::Problem;
use multiagent_solve::play::{Tally, Totals};
use serde::{Deserialize, Serialize};

use super::{Ending, SimulateReport};
use crate::{Error, File, Limits, Model};

/// The format of totals that this engine writes.
const SCHEMA_VERSION: u32 = 1;

/// All that a run depends on, besides the model and its number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Settings {
    pub(super) seed: String,
    pub(super) max_steps: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) max_days: Option<u64>,
    /// The rate whose firings are counted as days.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) day_rate: Option<String>,
    pub(super) until: Option<String>,
    pub(super) policies: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Stored {
    schema_version: u32,
    version: String,
    /// The hash of the whole file with this field empty, which shows damage.
    digest: String,
    settings: Settings,
    ranges: Vec<[u64; 2]>,
    endings: BTreeMap<Ending, u64>,
    steps: StoredTally,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    days: Option<StoredTally>,
    balances: BTreeMap<String, StoredTally>,
    rewards: BTreeMap<String, StoredTally>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredTally {
    sum: Digits<Integer>,
    squares: Digits<Integer>,
    range: Option<[Digits<Integer>; 2]>,
    bits: Option<usize>,
    values: Vec<(Digits<Integer>, u64)>,
}

impl StoredTally {
    fn of(Tally { sum, squares, range, bits, values, count: _ }: &Tally) -> Self {
        Self {
            sum: Digits(sum.clone()),
            squares: Digits(squares.clone()),
            range: range.clone().map(|(least, most)| [least, most].map(Digits)),
            bits: *bits,
            values: values.iter().map(|(value, &runs)| (Digits(value.clone()), runs)).collect(),
        }
    }

    /// There is none unless it could be a tally of this many runs.
    fn resolve(self, count: u64) -> Option<Tally> {
        let values: BTreeMap<_, _> =
            self.values.into_iter().map(|(it, runs)| (it.0, runs)).collect();
        let range = self.range.map(|[least, most]| (least.0, most.0));
        let fits = adds_up(values.values(), count)
            && range.as_ref().map_or(count == 0, |(least, most)| least <= most)
            && self.bits != Some(0);
        fits.then_some(Tally {
            count,
            sum: self.sum.0,
            squares: self.squares.0,
            range,
            bits: self.bits,
            values,
        })
    }
}

fn adds_up<'a>(parts: impl Iterator<Item = &'a u64>, whole: u64) -> bool {
    parts.map(|&part| u128::from(part)).sum::<u128>() == u128::from(whole)
}

impl SimulateReport {
    /// All that is kept of its runs, as JSON for [`merge`]. It has no flows and no groups.
    pub fn totals(&self) -> String {
        let Totals { steps, days, closing, rewards, .. } = &self.totals;
        let balance =
            |slot| (self.model.checked().slot_name(slot), StoredTally::of(&closing[slot.index()]));
        let stored = Stored {
            schema_version: SCHEMA_VERSION,
            version: self.model.version().to_owned(),
            digest: String::new(),
            settings: self.settings.clone(),
            ranges: self.ranges.clone(),
            endings: self.endings().collect(),
            steps: StoredTally::of(steps),
            days: self.days().map(|_| StoredTally::of(days)),
            balances: self.slots().map(balance).collect(),
            rewards: self
                .model
                .players()
                .map(str::to_owned)
                .zip(rewards.iter().map(StoredTally::of))
                .collect(),
        };
        let sealed = Stored { digest: fingerprint(&stored), ..stored };
        serde_json::to_string(&sealed).expect("every key is a string") + "\n"
    }
}

/// Joins the [totals](SimulateReport::totals) of different runs of one simulation. The report is the
/// one that playing them all at once would have given.
pub fn merge(model: &Model, totals: &[File]) -> Result<SimulateReport, Error> {
    let mut merged = None;
    for file in totals {
        let joined = read(model, file).and_then(|part| join(merged.take(), part));
        merged = Some(joined.map_err(|cause| Error::in_file(cause, file.name()))?);
    }
    merged.ok_or_else(|| Error::of(Unmergeable::Nothing))
}

fn read(model: &Model, file: &File) -> Result<SimulateReport, Unmergeable> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase", expecting = "an object of totals")]
    struct Head {
        schema_version: u32,
    }
    if file.bytes().len() > Limits::MAX_EVIDENCE_BYTES {
        return Err(Unmergeable::TooLarge);
    }
    let (text, ..) = encoding_rs::UTF_8.decode(file.bytes());
    let mut stored: Stored = match serde_json::from_str::<Head>(&text)?.schema_version {
        SCHEMA_VERSION => serde_json::from_str(&text)?,
        other => return Err(Unmergeable::Format(other)),
    };
    if std::mem::take(&mut stored.digest) != fingerprint(&stored) {
        return Err(Unmergeable::Damaged);
    } else if stored.version != model.version() {
        return Err(Unmergeable::OtherModel(stored.version));
    }
    resolve(model, stored).ok_or(Unmergeable::Damaged)
}

fn resolve(model: &Model, mut stored: Stored) -> Option<SimulateReport> {
    stored.settings.seed.parse::<u64>().ok()?;
    let bounds = stored.ranges.as_flattened();
    let runs =
        bounds.is_sorted().then(|| stored.ranges.iter().map(|[first, end]| end - first).sum())?;
    let totals = Totals {
        endings: stored.endings.iter().map(|(ending, &runs)| (ending.lower(), runs)).collect(),
        steps: stored.steps.resolve(runs).filter(|_| adds_up(stored.endings.values(), runs))?,
        days: match stored.settings.day_rate {
            Some(_) => stored.days?.resolve(runs)?,
            None => Tally::default(),
        },
        closing: Vec::new(),
        flows: Default::default(),
        rewards: model
            .players()
            .map(|it| stored.rewards.remove(it)?.resolve(runs))
            .collect::<Option<_>>()?,
    };
    let mut report = SimulateReport::new(model, stored.settings, stored.ranges, totals, None);
    for slot in report.slots() {
        let tally = stored.balances.remove(&model.checked().slot_name(slot))?;
        report.totals.closing[slot.index()] = tally.resolve(runs)?;
    }
    Some(report)
}

fn join(
    earlier: Option<SimulateReport>,
    part: SimulateReport,
) -> Result<SimulateReport, Unmergeable> {
    let Some(mut whole) = earlier else { return Ok(part) };
    if whole.settings != part.settings {
        return Err(Unmergeable::OtherSettings);
    }
    whole.ranges.extend(part.ranges);
    whole.ranges.sort_unstable();
    if let Some(pair) = whole.ranges.windows(2).find(|pair| pair[1][0] < pair[0][1]) {
        return Err(Unmergeable::Overlap(pair[1][0]));
    }
    whole.ranges.dedup_by(|next, first| {
        let is_adjacent = first[1] == next[0];
        first[1] = if is_adjacent { next[1] } else { first[1] };
        is_adjacent
    });
    whole.totals.merge(&part.totals);
    Ok(whole)
}

#[derive(Debug, thiserror::Error)]
enum Unmergeable {
    #[error("there are no totals to merge")]
    Nothing,
    #[error("the file has more than {} bytes", Limits::MAX_EVIDENCE_BYTES)]
    TooLarge,
    #[error("these are not the totals of a simulation: {0}")]
    Json(#[from] serde_json::Error),
    #[error("totals of schemaVersion {0} are not ones that this engine reads")]
    Format(u32),
    #[error("the totals were changed after they were written")]
    Damaged,
    #[error("the totals are of another model, {}", .0.escape_debug())]
    OtherModel(String),
    #[error(
        "the totals have another seed, limit on steps or days, condition or policy than the first"
    )]
    OtherSettings,
    #[error("run {0} would be counted twice")]
    Overlap(u64),
}

impl Problem for Unmergeable {
    fn code(&self) -> &'static str {
        match self {
            Self::TooLarge => "too-large",
            Self::Format(_) => "unknown-version",
            _ => "bad-totals",
        }
    }

    fn help(&self) -> Option<String> {
        matches!(self, Self::Json(_)).then(|| "give a file as `--totals` wrote it".into())
    }
}
