//! The `ledger` commands. The doc comments on their flags are the text of `--help`.

mod charter;
mod keys;
mod orders;

use std::{
    fs,
    io::{self, BufReader, BufWriter, Write},
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use multiagent::{
    Conclusion,
    front::{Answer, ledger_line},
    ledger::{self, Entry},
};

use self::charter::{Changes, Terms};
use crate::{
    failure::Failure, flags::Style, input::Inputs, output::Destination, show::show, terminal,
};

pub(crate) const EXIT_CODES: &str = "\
Exit codes:
  0   all is well
  1   an order was refused, or the history does not verify
  2   bad input or usage, a model that fails its audit, a damaged or busy ledger, or a failed disk";

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Ledger {
    /// Start a ledger of a model in a folder. With any owner, the model is audited, and what is not opened by name is closed
    Init {
        #[command(flatten)]
        terms: Terms,
        #[command(flatten, next_help_heading = None)]
        inputs: Inputs,
    },
    /// Read a step from each line of standard input, and print its receipt once that is durable, or its refusal
    Apply {
        dir: PathBuf,
        /// The most orders in one commit. It never waits for more to come
        #[arg(long, value_name = "N", default_value = "4096")]
        batch: NonZeroUsize,
        /// Let nobody read the ledger meanwhile, so that a commit syncs the disk once and not twice
        #[arg(long)]
        exclusive: bool,
    },
    /// Print the balances
    Show {
        dir: PathBuf,
        /// After this entry, where the model is 0
        #[arg(long, value_name = "N")]
        at: Option<u64>,
        /// List the exchanges of this account instead; with --json, one to a line
        #[arg(long, value_name = "NAME", conflicts_with = "at")]
        account: Option<String>,
    },
    /// Take the whole history again, from a ledger's folder or an export
    Verify {
        dir: PathBuf,
        /// A hash that some entry must have, which shows that the history was not cut or replaced
        #[arg(long, value_name = "HASH")]
        head: Option<String>,
    },
    /// Move to a new version of the model, or to other owners or openings
    Migrate {
        #[command(flatten)]
        terms: Terms,
        #[command(flatten, next_help_heading = None)]
        inputs: Inputs,
        #[command(flatten)]
        changes: Changes,
    },
    /// Move a ledger of format 1 to secret draws, and close all that is not opened by name
    Upgrade {
        #[command(flatten)]
        terms: Terms,
        #[command(flatten)]
        changes: Changes,
    },
    /// Give the draws a new secret, in place of one that is lost or may have been seen
    Rekey {
        dir: PathBuf,
        /// The secret key of an owner who must agree. It may be repeated
        #[arg(long = "key", value_name = "FILE")]
        keys: Vec<PathBuf>,
    },
    /// Write every entry as a line of JSON
    Export {
        dir: PathBuf,
        /// The file to write [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Make a ledger of an export, if it verifies
    Import {
        dir: PathBuf,
        /// The export [default: standard input]
        file: Option<PathBuf>,
        /// A hash that some entry must have
        #[arg(long, value_name = "HASH")]
        head: Option<String>,
    },
    /// Write a new secret key to a file, and print its public key
    Keygen { file: PathBuf },
    /// Add nonces and signatures to the step on each line of standard input
    Sign {
        dir: PathBuf,
        /// A secret key. It may be repeated
        #[arg(long = "key", value_name = "FILE", required = true)]
        keys: Vec<PathBuf>,
    },
}

pub(crate) fn run(style: &Style, command: &Ledger) -> Result<Conclusion, Failure> {
    let state = |statement| show(style, &Answer::of_statement(statement)).map(drop);
    match command {
        Ledger::Init { terms, inputs } => state(terms.init(inputs)?.statement())?,
        Ledger::Migrate { terms, inputs, changes } => {
            state(terms.migrate(inputs, changes)?.statement())?
        }
        Ledger::Upgrade { terms, changes } => state(terms.upgrade(changes)?.statement())?,
        Ledger::Rekey { dir, keys } => state(charter::rekey(dir, keys)?.statement())?,
        Ledger::Apply { dir, batch, exclusive } => {
            let opened = if *exclusive {
                ledger::Ledger::open_exclusive(dir)
            } else {
                ledger::Ledger::open(dir)
            };
            return orders::apply(opened?, batch.get());
        }
        Ledger::Show { dir, account: Some(account), .. } => {
            let line = |entry: Entry| {
                if style.json { terminal::json_line(&entry) } else { ledger_line(&entry, account) }
            };
            let ledger = ledger::Ledger::read(dir)?;
            print_all(|out| {
                ledger.history(account, |entry| {
                    out.write_all(line(entry).as_bytes()).map_err(Failure::Print)
                })
            })?;
        }
        Ledger::Show { dir, at: Some(at), .. } => {
            state(ledger::Ledger::read(dir)?.statement_at(*at)?)?
        }
        Ledger::Show { dir, .. } => state(ledger::Ledger::read(dir)?.statement())?,
        Ledger::Verify { dir, head } => return verify(style, dir, head.as_deref()),
        Ledger::Export { dir, output } => export(style, dir, output)?,
        Ledger::Import { dir, file: Some(file), head } => {
            state(ledger::Ledger::import(dir, lines(file)?, head.as_deref())?.statement())?
        }
        Ledger::Import { dir, head, .. } => {
            state(ledger::Ledger::import(dir, io::stdin().lock(), head.as_deref())?.statement())?
        }
        Ledger::Keygen { file } => keys::generate(style, file)?,
        Ledger::Sign { dir, keys } => {
            let statement = ledger::Ledger::read(dir)?.statement();
            orders::sign(&statement, &keys::read(keys)?)?;
        }
    }
    Ok(Conclusion::Clear)
}

fn lines(file: &Path) -> Result<BufReader<fs::File>, Failure> {
    fs::File::open(file).map(BufReader::new).map_err(|cause| Failure::Read(file.to_owned(), cause))
}

/// A reader that has gone, as after `| head`, is no failure.
fn print_all(write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush().map_err(Failure::Print)) {
        Err(Failure::Print(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

fn verify(style: &Style, path: &Path, head: Option<&str>) -> Result<Conclusion, Failure> {
    let report = if path.is_dir() || !path.exists() {
        ledger::verify(path, head)?
    } else {
        ledger::verify_export(lines(path)?, head)
            .map_err(|cause| Failure::InFile(path.to_owned(), cause))?
    };
    show(style, &Answer::of_verification(report, head.is_some()))
}

fn export(style: &Style, dir: &Path, output: &Option<PathBuf>) -> Result<(), Failure> {
    let ledger = ledger::Ledger::read(dir)?;
    let Some(destination) =
        Destination::of_flag(crate::output::Output::LedgerExport, output, &[], &[])?
    else {
        return print_all(|out| {
            ledger.entries(|entry| {
                out.write_all(terminal::json_line(&entry).as_bytes()).map_err(Failure::Print)
            })
        });
    };
    destination.stream(|file| {
        let (mut out, failed) = (BufWriter::new(file), |cause| destination.unwritable(cause));
        ledger.entries(|entry| {
            out.write_all(terminal::json_line(&entry).as_bytes()).map_err(failed)
        })?;
        out.flush().map_err(failed)
    })?;
    if style.json { terminal::print_json(&ledger.statement()) } else { Ok(()) }
}
