//! Reviews: a small text file beside a model, which names the versions that someone vouches for.
//!
//! Only the version decides whether a model is reviewed. The rest of a line says which files and
//! options it was, so that a new review replaces the old one, and a change can be told as such.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use clap::ValueEnum;
use multiagent::Model;

use crate::{
    args::Check,
    failure::Failure,
    input::{self, Inputs},
    output::Destination,
    terminal::printable,
};

const NOTE: &str = "\
# Written by `multiagent review`, to be committed with the model.
# Each line is a version that someone has checked against the real rules.";
const MAGIC: &str = "multiagent-review";
const FORMAT: u32 = 1;
const MAX_BYTES: usize = 1 << 20;

/// Whether someone vouches for a model, and what to type if not.
pub(crate) enum Standing {
    /// For this run, by `--reviewed`.
    Vouched,
    /// In this file.
    Reviewed(PathBuf),
    /// This file has a review of another version of the same files.
    Changed {
        file: PathBuf,
        command: String,
    },
    Unreviewed {
        command: String,
    },
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Damage {
    #[error("the review does not start with `{MAGIC} {FORMAT}`")]
    Header,
    #[error("review format {0} is newer than this program, which reads format {FORMAT}")]
    Newer(u32),
    #[error("this line of the review is not a version followed by file names")]
    Line,
}

impl Damage {
    pub(crate) fn help(&self) -> &'static str {
        match self {
            Self::Newer(_) => "upgrade multiagent",
            Self::Header | Self::Line => {
                "restore the file, or delete it and review the model again"
            }
        }
    }
}

struct Entry {
    version: String,
    subject: String,
}

/// The model, marked as reviewed if it is so beside any of its files.
pub(crate) fn look_up(model: Model, flags: &Check) -> Result<(Model, Standing), Failure> {
    if flags.reviewed {
        return Ok((model.reviewed(), Standing::Vouched));
    }
    let inputs = &flags.inputs;
    let (mut reviewed, mut changed) = (None, None);
    for file in inputs.files.iter().map(|file| beside(file)) {
        let entries = load(&file)?;
        if entries.iter().any(|entry| entry.version == model.version()) {
            reviewed.get_or_insert(file);
        } else if entries.iter().any(|entry| entry.subject == subject(inputs, &file)) {
            changed.get_or_insert(file);
        }
    }
    let typed = inputs.files.iter().map(|file| file.display().to_string()).collect();
    let command = format!("multiagent review {}", arguments(typed, inputs));
    Ok(match (reviewed, changed) {
        (Some(file), _) => (model.reviewed(), Standing::Reviewed(file)),
        (None, Some(file)) => (model, Standing::Changed { file, command }),
        (None, None) => (model, Standing::Unreviewed { command }),
    })
}

/// Writes the review beside the first file, in place of any older one of the same files.
pub(crate) fn record(model: &Model, inputs: &Inputs) -> Result<PathBuf, Failure> {
    if let Some(pipe) = inputs.files.iter().find(|file| !file.is_file()) {
        return Err(Failure::Unreviewable(pipe.clone()));
    }
    let file = beside(&inputs.files[0]);
    let (mut entries, subject) = (load(&file)?, subject(inputs, &file));
    entries.retain(|entry| entry.subject != subject);
    entries.push(Entry { version: model.version().to_owned(), subject });
    entries.sort_by(|a, b| a.subject.cmp(&b.subject));
    let lines: String =
        entries.iter().map(|it| format!("{} {}\n", it.version, it.subject)).collect();
    Destination::new(&file)?.write(&format!("{NOTE}\n{MAGIC} {FORMAT}\n{lines}"))?;
    Ok(file)
}

fn beside(file: &Path) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(".review");
    name.into()
}

fn load(file: &Path) -> Result<Vec<Entry>, Failure> {
    if !file.exists() {
        return Ok(Vec::new());
    }
    let bytes = input::read(file, MAX_BYTES, Duration::ZERO)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    parse(&text).map_err(|(line, damage)| Failure::Review { file: file.to_owned(), line, damage })
}

fn parse(text: &str) -> Result<Vec<Entry>, (usize, Damage)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let (number, header) = lines.next().unwrap_or((1, ""));
    match header.strip_prefix(MAGIC).and_then(|format| format.trim().parse().ok()) {
        Some(FORMAT) => {}
        Some(format) if format > FORMAT => return Err((number, Damage::Newer(format))),
        _ => return Err((number, Damage::Header)),
    }
    let entry = |line: &str| {
        let (version, subject) = line.split_once(char::is_whitespace)?;
        let hash = version.strip_prefix("sha256:")?;
        let whole =
            hash.len() == 64 && hash.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'));
        whole.then(|| Entry { version: version.to_owned(), subject: subject.trim().to_owned() })
    };
    lines.map(|(number, line)| entry(line).ok_or((number, Damage::Line))).collect()
}

/// The files and options, written the same from any folder and on any system.
fn subject(inputs: &Inputs, review: &Path) -> String {
    let folder = |file: &Path| fs::canonicalize(std::path::absolute(file).ok()?.parent()?).ok();
    let relative = |file: &Path| {
        Some(pathdiff::diff_paths(folder(file)?, folder(review)?)?.join(file.file_name()?))
    };
    let names = inputs.files.iter().map(|file| relative(file).unwrap_or_else(|| file.clone()));
    let mut names: Vec<_> =
        names.map(|name| name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")).collect();
    names.sort();
    arguments(names, inputs)
}

/// Files and the options that are part of the model, as a shell would need them.
fn arguments(mut files: Vec<String>, inputs: &Inputs) -> String {
    files.iter_mut().filter(|file| file.starts_with('-')).for_each(|file| file.insert_str(0, "./"));
    let mut set: Vec<_> =
        inputs.set.iter().map(|(name, value)| format!("{name}={value}")).collect();
    set.sort();
    let mark = inputs.decimal.and_then(|mark| mark.to_possible_value());
    let start = inputs.start.iter().flat_map(|start| ["--start", start]);
    let stock = inputs.stock.iter().flat_map(|_| ["--stock", "unlimited"]);
    let decimal = mark.iter().flat_map(|mark| ["--decimal", mark.get_name()]);
    let markup = inputs.markup.iter().flat_map(|markup| ["--markup", markup]);
    let set = set.iter().flat_map(|setting| ["--set", setting]);
    let quote = |word: &str| {
        let plain = word.chars().all(|c| c.is_alphanumeric() || "-_./:,+@=%".contains(c));
        if plain {
            word.to_owned()
        } else {
            format!("'{}'", printable(word).replace('\'', r"'\''"))
        }
    };
    let words =
        files.iter().map(String::as_str).chain(start).chain(stock).chain(decimal).chain(markup);
    words.chain(set).map(quote).collect::<Vec<_>>().join(" ")
}
