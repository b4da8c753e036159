//! Fuzzing the readers and the verifier.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::shell::{command, run, target};

/// The names in `fuzz/src/lib.rs`.
const TARGETS: [&str; 10] = [
    "econ", "rulebook", "tables", "workbook", "games", "readers", "pnml", "verifier", "stored",
    "ledger",
];

/// A word that starts with `-` is a flag of libFuzzer, and any other is a target.
pub(crate) fn fuzz(words: &[String]) -> Result<()> {
    command("cargo-fuzz").context("run `cargo install --locked cargo-fuzz`")?;
    let (flags, named): (Vec<_>, Vec<_>) = words.iter().partition(|word| word.starts_with('-'));
    ensure!(named.iter().all(|it| TARGETS.contains(&it.as_str())), "the targets are {TARGETS:?}");
    let mut failed = Vec::new();
    for name in
        TARGETS.into_iter().filter(|it| named.is_empty() || named.iter().any(|name| name == it))
    {
        let folder = target().join("fuzz");
        let corpus = folder.join("corpus").join(name);
        fs::create_dir_all(&corpus)?;
        // There is no `unsafe` code to sanitize, and without a sanitizer stable Rust will do.
        let mut fuzzer = command(
            "cargo fuzz run fuzzer --sanitizer none --features libfuzzer --codegen-units 16",
        )?;
        fuzzer.env("CARGO_PROFILE_RELEASE_LTO", "off");
        fuzzer.env("FUZZ_TARGET", name).env("FUZZ_CORPUS", &corpus).arg(&corpus).arg("--");
        fuzzer.args([
            "-max_total_time=600",
            "-timeout=5",
            "-rss_limit_mb=2000",
            "-print_final_stats=1",
        ]);
        fuzzer.arg(format!("-artifact_prefix={}/{name}-", folder.display())).args(&flags);
        failed.extend(run(&mut fuzzer).err().map(|_| name));
    }
    ensure!(
        failed.is_empty(),
        "{failed:?} failed: keep each input in fuzz/findings, and fix its fault"
    );
    Ok(())
}
