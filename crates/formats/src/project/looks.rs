//! What a file looks like, where nobody has said that it is a model's.
//!
//! A file that is named gets the benefit of the doubt, and an error if it is something else. One
//! that merely lies in a folder must prove itself, so these tests are stricter.

use std::{iter, path::Path, sync::LazyLock};

use multiagent_model::Sources;
use regex::bytes::Regex;

use crate::{File, Options, game::Kind, table::Sheets};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Evidence, a baseline, a report, totals or trajectories.
pub(super) fn like_own_output(head: &str) -> bool {
    static OWN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?x-u) "engine":\s*"multiagent\x20 | "digest":\s*"sha256: | "kind":\s*"baseline"
            | \A\s*\{\s*"schemaVersion":\s*1,\s*"loops" | sarif-2\.1\.0 | \Arun,step,rate,roles,"#,
        )
    });
    let is_json = head.trim_start().starts_with('{');
    (is_json && head.contains("schema") || head.starts_with("run,"))
        && OWN.is_match(head.as_bytes())
}

/// Whether a `.jq` file is a reader, and no other script.
pub(super) fn like_reader(text: &str) -> bool {
    static HEADER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\s*module\b"));
    HEADER.is_match(text.as_bytes())
}

/// Whether some key in a file names a price or the ingredients of a recipe, or a script adds one.
pub(super) fn like_trade(text: &str) -> bool {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?xi-u) (buy | sell | price | worth | cost | payout | income | discount) [-_a-z]{0,8} ["'\]]* [\x20\t]*
                [:=>] [\x20\t]* ["'$]? [0.]* [1-9]
            | \b (ingredients? | inputs | outputs | (buy|sell)[-_]?prices | prices) ["'\]]* [\x20\t]* [:=>]
            | < (recipe | ingredient) s? [\s>]
            | \b (balance\x20of | eco\x20give) \b
            | (add | \.) shape(d|less) \( | ServerEvents\.recipes"#,
        )
    });
    KEY.is_match(text.as_bytes())
}

/// Whether a file has the header of a table. A workbook that cannot even be opened may well have.
pub(super) fn like_table(file: &File, options: &Options) -> bool {
    let mut sources = Sources::default();
    match file.open_table(&mut sources) {
        Ok(at) => Sheets::open(&sources, iter::once(at), &options.columns)
            .is_ok_and(|sheets| sheets.any_fits()),
        Err(error) => error.code() != "empty" && !file.name.ends_with("sv"),
    }
}

/// Whether a file is beyond doubt of the kind that it would be taken for if it were named.
pub(super) fn like_kind(kind: Kind, path: &Path, text: &str) -> bool {
    static SHOP_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?m)^\s*(?:["']?pages["']?:|["']?type["']?:\s*["']?(?:SHOP|shop)\b)"#)
    });
    static OTHER_ROOT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?m)^["']?([\w-]+)["']?\s*:"#));
    let name = path.to_string_lossy().to_lowercase();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let has = |words: &[&str]| words.iter().all(|word| text.contains(word));
    let roots = || OTHER_ROOT.captures_iter(text.as_bytes()).map(|it| it.extract::<1>().1[0]);
    match kind {
        Kind::Yaml if roots().any(|key| key.starts_with(b"worth")) => {
            stem.contains("worth") || roots().all(|key| key.starts_with(b"worth"))
        }
        Kind::Yaml => {
            let is_named = name.contains("guishop") || stem == "shops";
            (has(&["buy-price", "id"]) || has(&["sell-price", "id"]))
                && (is_named || SHOP_ENTRY.is_match(text.as_bytes()))
        }
        // Shop plugins have `sell-multipliers` too.
        Kind::Settings => has(&["ops-name-color"]) || roots().eq([b"sell-multipliers"]),
        Kind::Items => has(&["\"id\"", "\"name\"", "\"stackSize\""]) && !has(&["\"boundingBox\""]),
        Kind::Recipes => {
            has(&["\"result\"", "\"inShape\""]) || has(&["\"result\"", "\"ingredients\""])
        }
        Kind::Flattening => has(&["\"1:0\"", "minecraft:"]),
        _ => true,
    }
}
