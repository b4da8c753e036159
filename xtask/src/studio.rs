//! Building, serving and testing the studio.

use std::{env, fs, path::Path, process::Command};

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use crate::shell::{command, root, run, target};

const WASM: &str = "wasm32-unknown-unknown";
/// The Rust that conda-forge supplies, where rustup cannot add the target.
const CONDA_RUST: &str = "1.96.0";

pub(crate) fn serve(flags: &[String]) -> Result<()> {
    build()?;
    run(command("cargo run --locked --package multiagent-cli -- studio")?.args(flags))
}

pub(crate) fn test(flags: &[String]) -> Result<()> {
    build()?;
    run(&mut npm("run lint")?)?;
    // With the features of the whole workspace, this reuses what `cargo test --workspace` has built.
    run(&mut command("cargo test --locked --workspace --test cli --no-run")?)?;
    let binary = target().join(format!("debug/multiagent{}", env::consts::EXE_SUFFIX));
    run(npm("test --")?.args(flags).env("MULTIAGENT", binary))
}

pub(crate) fn build() -> Result<()> {
    let studio = root().join("studio");
    let flags = format!("build --locked --package multiagent-wasm --profile wasm --target {WASM}");
    run(cargo_for_wasm()?.args(flags.split(' ')))?;
    let module = target().join(WASM).join("wasm/multiagent_wasm.wasm");
    Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .typescript(true)
        .remove_name_section(true)
        .web(true)?
        .generate(studio.join("engine"))?;

    let changed = |path| fs::metadata(studio.join(path)).and_then(|it| it.modified()).ok();
    if changed("node_modules/.package-lock.json") < changed("package-lock.json") {
        run(&mut npm("ci")?)?;
    }
    run(&mut npm("run build")?)?;
    let bundle = root().join("crates/cli/bundle");
    if bundle.join("assets").exists() {
        fs::remove_dir_all(bundle.join("assets"))?;
    }
    copy(&studio.join("dist"), &bundle)
}

fn npm(words: &str) -> Result<Command> {
    let mut npm =
        command(&format!("npm {words}")).context("the studio needs Node.js 20.19 or later")?;
    npm.current_dir(root().join("studio"));
    Ok(npm)
}

/// A Cargo that can build for WebAssembly.
fn cargo_for_wasm() -> Result<Command> {
    let library =
        command(&format!("rustc --print target-libdir --target {WASM}"))?.output()?.stdout;
    let (conda, add) = (target().join("wasm-toolchain"), format!("rustup target add {WASM}"));
    if Path::new(String::from_utf8(library)?.trim()).is_dir() {
        return command("cargo");
    }
    if !conda.join("bin/cargo").exists() {
        if command(&add).and_then(|mut rustup| run(&mut rustup)).is_ok() {
            return command("cargo");
        }
        let create = format!(
            "micromamba create -y -q -c conda-forge rust={CONDA_RUST} rust-std-{WASM}={CONDA_RUST} -p"
        );
        let mut create =
            command(&create).with_context(|| format!("run `{add}`, or install micromamba"))?;
        run(create.arg(&conda))?;
    }
    let mut cargo = command("cargo")?;
    cargo.env("RUSTC", conda.join("bin/rustc"));
    Ok(cargo)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
