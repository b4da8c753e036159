//! Why a command has no report, and how that is shown.

use std::{
    fmt::Write,
    io,
    ops::Range,
    path::{Path, PathBuf},
};

use clap::error::ErrorKind as UsageKind;
use multiagent::{Error, ErrorKind, Stop};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::{
    interpret::Setback,
    terminal::{self, BOLD, RED, printable},
};

const BAD_INPUT: u8 = 2;
/// `EX_SOFTWARE`, which no answer has.
const BUG: u8 = 70;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{}", .0.message())]
    Library(#[from] Error),
    #[error("{}", .1.message())]
    InFile(PathBuf, Error),
    #[error("{1}")]
    Interpret(Option<PathBuf>, Setback),
    #[error("{} not be read; the first is line {}", multiagent::front::count(.0, "line") + " could", .1)]
    BadLines(u64, u64),
    #[error("line {0} cannot be signed: {1}")]
    Unsignable(u64, String),
    #[error("this binary was built without the studio")]
    NoStudio,
    #[error("cannot serve on 127.0.0.1:{}: {}", .0, plain(.1))]
    Serve(u16, io::Error),
    #[error("{}", usage_message(.0))]
    Usage(clap::Error),
    #[error("--trajectories cannot tell a format from the name `{}`", .0.display())]
    TrajectoryFormat(PathBuf),
    #[error("cannot read the file: {}", plain(.1))]
    Read(PathBuf, io::Error),
    #[error("this is a folder, not a file")]
    Folder(PathBuf),
    #[error("the file is larger than {} MiB", .1 >> 20)]
    TooLarge(PathBuf, usize),
    #[error("the pipe did not end within the time limit")]
    Silent(PathBuf),
    /// `commands::run` makes a report of this, as a limit is no fault of the input.
    #[error("{0}")]
    Stopped(Stop),
    #[error("cannot write the file: {}", plain(.1))]
    Write(PathBuf, io::Error),
    #[error("{0} would overwrite a file that it did not write, or that has been edited since")]
    Overwrite(&'static str, PathBuf),
    #[error("{0} names a file that another flag names too")]
    NamedTwice(&'static str, PathBuf),
    #[error("{0} would overwrite an input")]
    OverwriteInput(&'static str, PathBuf),
    #[error("the extension is that of another format, so the file would not be read back")]
    Extension(PathBuf),
    #[error("only a model in a file on disk can be reviewed")]
    Unreviewable(PathBuf),
    #[error("cannot print the report: {}", plain(.0))]
    Print(io::Error),
    #[error("multiagent failed, so there is no result")]
    Panic,
}

/// The parts of a failure, which are also its JSON.
#[derive(Serialize)]
struct Shown<'a> {
    code: &'a str,
    message: String,
    help: Option<&'a str>,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    #[serde(skip)]
    snippet: Option<(&'a str, Range<usize>)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    others: Vec<Shown<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unlisted: bool,
}

impl Failure {
    /// Tells the user, and gives the exit code.
    pub(crate) fn report(&self, json: bool) -> u8 {
        #[derive(Serialize)]
        struct Wrapped<'a> {
            error: &'a Shown<'a>,
        }
        let others: Vec<_> = match self {
            Self::Library(error) => error.others().map(Self::Library).collect(),
            _ => Vec::new(),
        };
        let shown = Shown { others: others.iter().map(Self::parts).collect(), ..self.parts() };
        // Standard output has exactly one line for each order.
        if !json
            || matches!(self, Self::BadLines(..))
            || terminal::print_json(&Wrapped { error: &shown }).is_err()
        {
            terminal::complain(&match self {
                Self::Usage(usage) => {
                    usage.to_string().lines().map(|line| printable(line) + "\n").collect()
                }
                _ => shown.to_text(),
            });
        }
        match self {
            Self::Panic => BUG,
            Self::Library(error) if error.kind() == ErrorKind::Internal => BUG,
            _ => BAD_INPUT,
        }
    }

    fn parts(&self) -> Shown<'_> {
        let new = |code, file: Option<&Path>, help| Shown {
            code,
            message: self.to_string(),
            help,
            file: file.map(|file| file.display().to_string()),
            line: None,
            column: None,
            snippet: None,
            others: Vec::new(),
            unlisted: false,
        };
        match self {
            Self::Library(error) => Shown {
                file: error.file().map(str::to_owned),
                line: error.line(),
                column: error.column(),
                snippet: error.snippet(),
                unlisted: error.has_unlisted(),
                ..new(error.code(), None, error.help())
            },
            Self::InFile(file, error) => new(error.code(), Some(file), error.help()),
            Self::Usage(_) => new("usage", None, Some("see `multiagent --help`")),
            Self::TrajectoryFormat(_) => new("usage", None, Some("end it in `.csv` or `.jsonl`")),
            Self::Interpret(file, setback) => new(setback.code(), file.as_deref(), setback.help()),
            Self::BadLines(..) | Self::Unsignable(..) => new("bad-order", None, None),
            Self::NoStudio => new(
                "no-studio",
                None,
                Some(
                    "run `cargo xtask studio` in a clone of the repository; a binary that is built after that has it",
                ),
            ),
            Self::Serve(..) => new(
                "unserved",
                None,
                Some("choose another with `--port`, or any free one with `--port 0`"),
            ),
            Self::Read(file, _) | Self::Silent(file) => new("unreadable", Some(file), None),
            Self::Folder(file) => new("not-a-file", Some(file), Some("name a file in it")),
            Self::TooLarge(file, _) => new("too-large", Some(file), None),
            Self::Write(file, _) => new("unwritable", Some(file), None),
            Self::Overwrite(_, file) => new(
                "unwritable",
                Some(file),
                Some("name another file, or delete this one if it is not needed"),
            ),
            Self::NamedTwice(_, file) | Self::OverwriteInput(_, file) => {
                new("unwritable", Some(file), Some("name another file"))
            }
            Self::Extension(file) => new(
                "unwritable",
                Some(file),
                Some("end its name in `.econ`, or in `.pnml` for PNML"),
            ),
            Self::Unreviewable(file) => {
                new("not-a-file", Some(file), Some("`--reviewed` vouches for a model in one run"))
            }
            Self::Stopped(_) => new("stopped", None, None),
            Self::Print(_) => new("unwritable", None, None),
            Self::Panic => {
                new("internal", None, Some("this is a bug; please report it, with the model"))
            }
        }
    }
}

impl Shown<'_> {
    fn to_text(&self) -> String {
        let mut text = format!("{RED}error{RED:#}: {BOLD}{}{BOLD:#}\n", printable(&self.message));
        let number = self.line.map(|line| line.to_string()).unwrap_or_default();
        let margin = " ".repeat(number.len().max(1));
        if let Some(file) = &self.file {
            let place: String =
                self.line.iter().chain(&self.column).map(|n| format!(":{n}")).collect();
            _ = writeln!(text, "{margin}--> {}{place}", printable(file));
        }
        if let Some((line, Range { start, end })) = self.snippet.clone() {
            let [before, word, after] = [&line[..start], &line[start..end], &line[end..]]
                .map(|part| printable(&part.replace('\t', "    ")));
            let (gap, marks) = (" ".repeat(before.width()), "^".repeat(word.width().max(1)));
            _ = writeln!(text, "{margin} |\n{number} | {before}{word}{after}");
            _ = writeln!(text, "{margin} | {gap}{RED}{marks}{RED:#}");
        }
        if let Some(help) = self.help {
            _ = writeln!(text, "{margin} = {BOLD}help{BOLD:#}: {}", printable(help));
        }
        text.extend(self.others.iter().map(|other| format!("\n{}", other.to_text())));
        if self.unlisted {
            text += "\nThere are more errors than these.\n";
        }
        text
    }
}

/// The first paragraph of what clap would print, as one line.
fn usage_message(usage: &clap::Error) -> String {
    if usage.kind() == UsageKind::DisplayHelpOnMissingArgumentOrSubcommand {
        return "no command was given".to_owned();
    }
    let text = usage.to_string();
    let lines = text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty());
    lines.map(str::trim).collect::<Vec<_>>().join(" ")
}

/// The system's message without its number.
fn plain(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_lowercase()
}
