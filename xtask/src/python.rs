//! Building, testing and measuring the Python package.

use std::{fs, path::PathBuf, process::Command};

use anyhow::{Context, Result};

use crate::shell::{binary, command, in_repository, root, run, target};

const PIP: &str = "pip install --quiet --no-compile --disable-pip-version-check";
const BUILD: &str = "maturin build --locked --manifest-path bindings/python/Cargo.toml";
/// Holds `balance` against HiGHS, which only Python has here.
const AGAINST_HIGHS: [&str; 3] = ["benches/balance.py", "--games", "24"];
/// Runs the rest of its words where there is no network but loopback.
const ISOLATED: [&str; 6] =
    ["--map-root-user", "--net", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh"];

pub(crate) fn test(flags: &[String]) -> Result<()> {
    let mut maturin = module(BUILD);
    // Elsewhere the library needs flags for the linker, which only maturin's own build passes.
    if cfg!(target_os = "linux") {
        maturin.env("CARGO", root().join("xtask/workspace-cargo"));
    }
    install(&mut maturin)?;
    for linter in ["ruff check .", "ruff format --check .", "mypy"] {
        run(&mut module(linter))?;
    }
    let probe = command("unshare").and_then(|mut it| Ok(it.args(ISOLATED).arg("true").output()?));
    let mut pytest = if probe.is_ok_and(|it| it.status.success()) {
        let mut unshare = command("unshare")?;
        unshare.args(ISOLATED).arg(python()).args(["-m", "pytest"]);
        unshare
    } else {
        eprintln!("no network namespace can be made here, so the tests share this machine's");
        module("pytest")
    };
    let binary = binary()?;
    run(pytest.args(flags).current_dir(root().join("bindings/python")).env("MULTIAGENT", &binary))?;
    run(in_repository(python()).args(AGAINST_HIGHS).env("MULTIAGENT", &binary))
}

pub(crate) fn bench() -> Result<()> {
    install(module(BUILD).arg("--release"))?;
    run(Command::new(python()).arg(root().join("benches/environment.py")))
}

/// Makes the virtual environment, with all but the package itself.
pub(crate) fn environment() -> Result<()> {
    if !python().exists() {
        let venv = command("python3 -m venv").or_else(|_| command("python -m venv"));
        run(venv.context("this needs Python 3.11 or later")?.arg(target().join("python")))?;
    }
    run(module(PIP).args(["--requirement", "bindings/python/requirements.txt"]))
}

/// Builds a new wheel, and installs it into the virtual environment.
fn install(maturin: &mut Command) -> Result<()> {
    environment()?;
    let wheels = target().join("wheels");
    if wheels.exists() {
        fs::remove_dir_all(&wheels)?;
    }
    run(maturin.arg("--interpreter").arg(python()).arg("--out").arg(&wheels))?;
    let wheel = fs::read_dir(&wheels)?.next().context("no wheel was built")??.path();
    run(module(PIP).args(["--force-reinstall", "--no-deps"]).arg(wheel))
}

fn python() -> PathBuf {
    target().join(if cfg!(windows) { "python/Scripts/python.exe" } else { "python/bin/python" })
}

/// A module of the virtual environment and its words, to be run in the repository.
fn module(line: &str) -> Command {
    let mut command = in_repository(python());
    command.arg("-m").args(line.split(' '));
    command
}
