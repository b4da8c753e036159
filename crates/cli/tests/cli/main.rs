//! The command, through its binary.

mod accept;
mod bad_input;
mod balance;
mod best_play;
mod cases;
mod chance;
mod constraints;
mod convert;
mod diff;
mod evidence;
mod exit_codes;
mod explore;
mod export;
mod folders;
mod formulas;
mod games;
mod init;
mod interpret;
mod ledger;
mod limits;
#[cfg(unix)]
mod manual;
mod mending;
mod minecraft;
mod other_games;
mod outputs;
mod passes;
mod population;
mod project;
mod readers;
mod reports;
mod reviews;
mod scale;
mod schemas;
mod simulate;
mod simulate_files;
mod solve;
mod tables;
mod timed_tables;
mod tune;

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

/// A loop gains 5 gold in 11 steps.
const SHOP: &str = "currency gold\nasset potion, stamp\naccount player: 100 gold\n\
                    rate buy: 10 gold -> potion + stamp\nrate sell: potion -> 8 gold\n\
                    rate redeem: 5 stamp -> 15 gold\n";
/// Just 7.50 can be gained.
const GIFT: &str = "currency eur decimals 2\nasset voucher\naccount player: 3 voucher\n\
                    rate redeem: voucher -> 2.50 eur\n";
/// Only intended income.
const WAGES: &str = "currency gold\nintended rate wages: nothing -> 5 gold\n";
/// A loop that the turns cut short at 30 gold.
const TIMED: &str = "currency gold\nasset potion max 1\nturns 30\naccount player: 10 gold\n\
                     rate buy: 10 gold -> potion\nrate sell: potion -> 12 gold\n";

/// A folder with those four models in it.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        for (name, text) in [("shop", SHOP), ("gift", GIFT), ("wages", WAGES), ("timed", TIMED)] {
            desk.write(&format!("{name}.econ"), text);
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with some words, in this folder.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_multiagent"));
        command.args(line.split_whitespace()).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    /// The exit code and the JSON, which must be all that is printed.
    fn json(&self, line: &str) -> (i32, Value) {
        self.run(&format!("{line} --json")).json()
    }
}

/// Puts a file or a folder on a desk.
fn copy(from: &Path, desk: &Desk, to: &str) {
    match fs::read_dir(from) {
        Ok(entries) => entries.map(Result::unwrap).for_each(|entry| {
            copy(&entry.path(), desk, &format!("{to}/{}", entry.file_name().to_string_lossy()));
        }),
        Err(_) => desk.write(to, fs::read(from).unwrap()),
    }
}

#[derive(Debug)]
struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: output.status.code().expect("no signal ends it"), stdout, stderr }
    }
}

impl Ran {
    fn json(self) -> (i32, Value) {
        assert_eq!(self.stderr, "");
        (self.code, serde_json::from_str(&self.stdout).unwrap())
    }
}
