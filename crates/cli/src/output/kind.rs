//! What each output flag writes, and how such a file is known again by what is in it.

use std::{
    fs,
    io::{self, BufReader, Read},
    path::Path,
};

use serde::{Deserialize, de::IgnoredAny};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Output {
    Evidence,
    Baseline,
    Html,
    Sarif,
    Mps,
    Totals,
    Trajectories,
    LedgerExport,
}

/// The fields that tell this program's JSON files apart. Of JSON Lines, those of the first line.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Fields {
    schema_version: Option<u32>,
    kind: String,
    engine: Option<IgnoredAny>,
    digest: Option<IgnoredAny>,
    claim: Option<IgnoredAny>,
    loops: Option<IgnoredAny>,
    settings: Option<IgnoredAny>,
    run: Option<u64>,
    step: Option<u64>,
    balances: Option<IgnoredAny>,
    sequence: Option<u64>,
    charter: Option<IgnoredAny>,
    runs: Vec<SarifRun>,
}

#[derive(Deserialize)]
struct SarifRun {
    tool: serde_json::Value,
}

impl Output {
    pub(super) fn flag(self) -> &'static str {
        match self {
            Self::Evidence => "--evidence",
            Self::Baseline => "--write-baseline",
            Self::Html => "--html",
            Self::Sarif => "--sarif",
            Self::Mps => "--write-mps",
            Self::Totals => "--totals",
            Self::Trajectories => "--trajectories",
            Self::LedgerExport => "--output",
        }
    }

    /// Whether the flag wrote a file. One that cannot be read is someone else's.
    pub(super) fn wrote(self, path: &Path) -> bool {
        let starts = |start: &str| starts_with(path, start).unwrap_or(false);
        let has = |test: fn(Fields) -> bool| fields(path).is_some_and(test);
        match self {
            Self::Evidence => has(|it| it.digest.and(it.claim).is_some()),
            Self::Baseline => has(|it| match it.schema_version {
                // The report of an audit has loops too, but it names its engine.
                Some(1) => it.loops.is_some() && it.engine.is_none(),
                _ => it.kind == "baseline",
            }),
            Self::Html => starts(&multiagent::front::draw::html_opening()),
            Self::Sarif => has(|it| match &it.runs[..] {
                [run] => run.tool["driver"]["name"] == "multiagent",
                _ => false,
            }),
            Self::Mps => starts("* multiagent MPS,"),
            Self::Totals => has(|it| it.digest.and(it.settings).is_some()),
            Self::Trajectories => {
                starts("run,step,rate,roles,outcome")
                    || has(|it| it.run.and(it.step).and(it.balances).is_some())
            }
            Self::LedgerExport => has(|it| it.sequence.and(it.charter).is_some()),
        }
    }
}

fn starts_with(path: &Path, start: &str) -> io::Result<bool> {
    let mut bytes = vec![0; start.len()];
    fs::File::open(path)?.read_exact(&mut bytes)?;
    Ok(bytes == start.as_bytes())
}

fn fields(path: &Path) -> Option<Fields> {
    let file = BufReader::new(fs::File::open(path).ok()?);
    serde_json::Deserializer::from_reader(file).into_iter().next()?.ok()
}
