//! Checking that the contract profile is as portable as it says.

use std::fs;

use anyhow::{Result, ensure};

use crate::{
    shell::{command, root, run, target},
    toolchain::{BARE, OLDEST_RUST, WASM, cargo_for, cargo_with},
};

/// The module is given no import, so it can reach no clock and no random source.
const PLAY: &str = "
    const module = new WebAssembly.Module(require('fs').readFileSync(process.argv[1]));
    const { state_hash } = new WebAssembly.Instance(module, {}).exports;
    console.log(Buffer.from(Array.from({ length: 32 }, (_, at) => state_hash(at))).toString('hex'));";

pub(crate) fn check() -> Result<()> {
    let check = ["check", "--locked", "--package", "multiagent-contract"];
    run(cargo_for(BARE)?.args(check).args(["--target", BARE]))?;
    run(cargo_with(OLDEST_RUST)?.args(check).arg("--target-dir").arg(target().join("oldest")))?;

    let flags = format!(
        "build --locked --package multiagent-contract --example probe --profile wasm --target {WASM}"
    );
    run(cargo_for(WASM)?.args(flags.split(' ')))?;
    let module = target().join(WASM).join("wasm/examples/probe.wasm");
    let played = command("node -e")?.arg(PLAY).arg(&module).output()?;
    let native = fs::read_to_string(root().join("crates/contract/tests/probe.sha256"))?;
    let (hash, errors) = (String::from_utf8(played.stdout)?, String::from_utf8(played.stderr)?);
    ensure!(hash.trim() == native.trim(), "WebAssembly ends in another state: {hash}{errors}");
    println!(
        "The same state natively and in {} KiB of WebAssembly.",
        module.metadata()?.len() >> 10
    );
    Ok(())
}
