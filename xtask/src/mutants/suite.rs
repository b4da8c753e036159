//! The tests that are held against the mutants, each run on its own.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wait_timeout::ChildExt;

use crate::shell::{command, output};

/// The tests of the kernel, of the evidence, of the audit and of the library.
const TARGETS: &str = "machine model players witnesses chance evidence soundness survey library";

#[derive(Clone)]
pub(super) struct Test {
    binary: PathBuf,
    package: PathBuf,
    name: String,
    pub(super) time: Duration,
    /// The mutants that would make it take another path.
    pub(super) needs: HashSet<usize>,
}

pub(super) fn build(tree: &Path) -> Result<Vec<Test>> {
    let mut cargo = command(
        "cargo test --workspace --locked --no-run --message-format json-render-diagnostics",
    )?;
    cargo.args(TARGETS.split(' ').flat_map(|name| ["--test", name]));
    cargo.current_dir(tree).env("CARGO_TARGET_DIR", tree.with_file_name("target"));
    let mut tests = Vec::new();
    for line in output(&mut cargo)?.lines() {
        let built: Value = serde_json::from_str(line)?;
        let binary = built["executable"].as_str().filter(|_| built["profile"]["test"] == true);
        let Some(binary) = binary else { continue };
        let manifest = Path::new(built["manifest_path"].as_str().context("no manifest")?);
        let listed = output(Command::new(binary).args(["--list", "--format", "terse"]))?;
        tests.extend(listed.lines().filter_map(|line| line.strip_suffix(": test")).map(|name| {
            Test {
                binary: binary.into(),
                package: manifest.with_file_name(""),
                name: name.into(),
                time: Duration::ZERO,
                needs: HashSet::new(),
            }
        }));
    }
    Ok(tests)
}

impl Test {
    /// Runs it with every check in place.
    pub(super) fn survey(&self) -> Result<Self> {
        let (log, start) = (tempfile::NamedTempFile::new()?, Instant::now());
        let status = self.command().env("MUTANT_LOG", log.path()).status()?;
        ensure!(status.success(), "`{}` fails with no mutant", self.name);
        let needs = fs::read_to_string(log)?.lines().map(str::parse).collect::<Result<_, _>>()?;
        Ok(Self { time: start.elapsed(), needs, ..self.clone() })
    }

    /// A test that no longer ends has failed.
    pub(super) fn passes_without(&self, mutant: usize) -> Result<bool> {
        let mut child = self.command().env("MUTANT", mutant.to_string()).spawn()?;
        if child.wait_timeout(self.time * 5 + Duration::from_secs(3))?.is_none() {
            child.kill()?;
        }
        Ok(child.wait()?.success())
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(["--exact", &self.name]).current_dir(&self.package);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    }
}
