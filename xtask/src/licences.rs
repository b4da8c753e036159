//! Checking that all code which is shipped may be used under a permissive licence.

use std::{collections::BTreeSet, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use spdx::{Expression, ParseMode};

use crate::shell::{command, output, root};

/// The last two are for the studio's font and for the list of certificate authorities.
const ALLOWED: [&str; 14] = [
    "0BSD",
    "Apache-2.0",
    "BSD-1-Clause",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "ISC",
    "MIT",
    "MIT-0",
    "Unicode-3.0",
    "Zlib",
    "OFL-1.1",
    "CDLA-Permissive-2.0",
];

pub(crate) fn check() -> Result<()> {
    let shipped = "-p multiagent-cli -p multiagent-python -p multiagent-wasm";
    let mut tree = command(&format!(
        "cargo tree --locked {shipped} --target all --edges no-dev --prefix none"
    ))?;
    let crates = output(tree.args(["--format", "{p}|{l}|"]))?;
    let mut packages: BTreeSet<_> = (crates.lines())
        .filter_map(|line| line.split_once('|'))
        .map(|(name, rest)| (name, rest.split('|').next().unwrap_or_default()))
        .collect();

    let lock: Value = serde_json::from_slice(&fs::read(root().join("studio/package-lock.json"))?)?;
    let bundled = lock["packages"].as_object().context("package-lock.json lists no packages")?;
    let bundled = bundled.iter().filter(|(path, it)| !path.is_empty() && it["dev"] != true);
    packages.extend(
        bundled.map(|(path, it)| (path.as_str(), it["license"].as_str().unwrap_or_default())),
    );

    let is_allowed = |licence: &str| {
        let expression = Expression::parse_mode(licence, ParseMode::LAX);
        expression.is_ok_and(|it| {
            it.evaluate(|part| part.license.id().is_some_and(|id| ALLOWED.contains(&id.name)))
        })
    };
    let refused: Vec<_> = packages.iter().filter(|(_, licence)| !is_allowed(licence)).collect();
    ensure!(refused.is_empty(), "these have no licence that is allowed: {refused:#?}");
    println!("All {} packages have a permissive licence.", packages.len());
    Ok(())
}
