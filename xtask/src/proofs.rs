//! Checking the Lean proofs, and that the Rust code agrees with the definitions in them.

use std::{env, fs};

use anyhow::{Context, Result};

use crate::{
    shell::{command, in_repository, root, run},
    toolchain::from_conda,
};

pub(crate) fn check() -> Result<()> {
    let proofs = root().join("proofs");
    // A `lake` on the `PATH` is usually elan's, which fetches the version that the proofs name.
    let mut lake = command("lake").or_else(|_| {
        let toolchain = fs::read_to_string(proofs.join("lean-toolchain"))?;
        let (_, version) =
            toolchain.trim().rsplit_once(":v").context("no version of Lean is named")?;
        let lake = from_conda(&format!("lean-{version}"), &format!("lean4={version}"), "lake");
        let lake = lake.context("install elan or micromamba")?;
        let path = env::var_os("PATH").unwrap_or_default();
        let path = lake.parent().map(Into::into).into_iter().chain(env::split_paths(&path));
        let path = env::join_paths(path)?;
        let mut lake = in_repository(lake);
        lake.env("PATH", path);
        anyhow::Ok(lake)
    })?;
    run(lake.arg("build").current_dir(&proofs))?;

    let oracle = proofs.join(format!(".lake/build/bin/oracle{}", env::consts::EXE_SUFFIX));
    let test = "cargo test --locked --workspace --test soundness -- --ignored --nocapture lean::";
    let models = env::var_os("MODELS").unwrap_or("1000".into());
    run(command(test)?.env("LEAN_ORACLE", oracle).env("MODELS", models))
}
