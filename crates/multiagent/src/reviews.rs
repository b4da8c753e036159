//! Reviews: a small text file beside a model, which names the versions that someone vouches for.

use std::fmt;

use multiagent_model::Problem;

use crate::{Error, File, Model};

const NOTE: &str = "\
# Written by `multiagent review`, to be committed with the model.
# Each line is a version that someone has checked against the real rules.";
const MAGIC: &str = "multiagent-review";
const FORMAT: u32 = 1;

/// The contents of a `.review` file, which is what it displays as.
///
/// Only the version decides whether a model is reviewed. Its **subject** says which files and
/// options it was, so that a new review replaces the old one, and a change can be told as such.
#[derive(Clone, Debug, Default)]
pub struct Reviews(Vec<Entry>);

#[derive(Clone, Debug)]
struct Entry {
    version: String,
    subject: String,
}

impl Reviews {
    /// The most bytes in such a file.
    pub const MAX_BYTES: usize = 1 << 20;

    /// Reads one.
    pub fn read(file: &File) -> Result<Self, Error> {
        let (text, ..) = encoding_rs::UTF_8.decode(file.bytes());
        parse(&text).map(Self).map_err(|(line, damage)| {
            let start = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
            Error::at(damage, file.name(), &text, start..start)
        })
    }

    /// Whether it names this very version.
    pub fn vouches_for(&self, model: &Model) -> bool {
        self.0.iter().any(|entry| entry.version == model.version())
    }

    /// Whether it names any version of a subject.
    pub fn has_subject(&self, subject: &str) -> bool {
        self.0.iter().any(|entry| entry.subject == subject)
    }

    /// Names a version, in place of any other of the same subject, which is one line.
    pub fn record(&mut self, model: &Model, subject: String) {
        self.0.retain(|entry| entry.subject != subject);
        self.0.push(Entry { version: model.version().to_owned(), subject });
        self.0.sort_by(|a, b| a.subject.cmp(&b.subject));
    }
}

impl fmt::Display for Reviews {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{NOTE}\n{MAGIC} {FORMAT}")?;
        self.0.iter().try_for_each(|it| writeln!(formatter, "{} {}", it.version, it.subject))
    }
}

#[derive(Debug, thiserror::Error)]
enum Damage {
    #[error("the review does not start with `{MAGIC} {FORMAT}`")]
    Header,
    #[error("review format {0} is newer than this program, which reads format {FORMAT}")]
    Newer(u32),
    #[error("this line of the review is not a version followed by file names")]
    Line,
}

impl Problem for Damage {
    fn code(&self) -> &'static str {
        "bad-review"
    }

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::Newer(_) => "upgrade multiagent".into(),
            Self::Header | Self::Line => {
                "restore the file, or delete it and review the model again".into()
            }
        })
    }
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
