//! Compilers that the one on the `PATH` is not.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};

use crate::shell::{command, run, target};

/// The Rust that conda-forge supplies, where rustup cannot add a target.
const CONDA_RUST: &str = "1.96.0";

/// A Cargo that can build for a target.
pub(crate) fn cargo_for(platform: &str) -> Result<Command> {
    let library = command(&format!("rustc --print target-libdir --target {platform}"))?.output()?;
    let (folder, add) = (format!("rust-{platform}"), format!("rustup target add {platform}"));
    let is_installed = Path::new(String::from_utf8(library.stdout)?.trim()).is_dir();
    if is_installed
        || !target().join(&folder).exists() && command(&add).and_then(|mut it| run(&mut it)).is_ok()
    {
        return command("cargo");
    }
    let packages = format!("rust={CONDA_RUST} rust-std-{platform}={CONDA_RUST}");
    with_rustc(
        from_conda(&folder, &packages, "rustc")
            .with_context(|| format!("run `{add}`, or install micromamba"))?,
    )
}

/// A Cargo that builds with an older Rust.
pub(crate) fn cargo_with(version: &str) -> Result<Command> {
    let listed = command("rustup toolchain list").ok().and_then(|mut it| it.output().ok());
    if listed.is_some_and(|it| String::from_utf8_lossy(&it.stdout).contains(version)) {
        return command(&format!("rustup run {version} cargo"));
    }
    let conda = from_conda(&format!("rust-{version}"), &format!("rust={version}"), "rustc");
    with_rustc(conda.with_context(|| {
        format!("run `rustup toolchain install {version}`, or install micromamba")
    })?)
}

/// The path of a program, whose packages are fetched into the target folder once.
pub(crate) fn from_conda(folder: &str, packages: &str, program: &str) -> Result<PathBuf> {
    let folder = target().join(folder);
    let program = folder.join("bin").join(program);
    if !program.exists() {
        run(
            command(&format!("micromamba create -y -q -c conda-forge {packages} -p"))?.arg(&folder)
        )?;
    }
    Ok(program)
}

fn with_rustc(rustc: PathBuf) -> Result<Command> {
    let mut cargo = command("cargo")?;
    cargo.env("RUSTC", rustc);
    Ok(cargo)
}
