//! Checking the Lean proofs, and that the Rust code agrees with the definitions in them.

use std::env;

use anyhow::Result;

use crate::{
    shell::{command, root, run},
    toolchain::lake,
};

pub(crate) fn check() -> Result<()> {
    let proofs = root().join("proofs");
    run(lake()?.arg("build").current_dir(&proofs))?;

    let oracle = proofs.join(format!(".lake/build/bin/oracle{}", env::consts::EXE_SUFFIX));
    let test = "cargo test --locked --workspace --test audit -- --ignored --nocapture lean::";
    let models = env::var_os("MODELS").unwrap_or("1000".into());
    run(command(test)?.env("LEAN_ORACLE", oracle).env("MODELS", models))
}
