//! The project file that `init` writes. What is not set is there as a comment, ready to be used.

use super::file::{VERSION, acceptance, quoted};
use crate::{DecimalMark, Options};

/// The text of a project file that reads its whole folder with some options.
pub fn template(options: &Options, readers: &[String], exclude: &[String]) -> String {
    let start = match (&options.start, &options.start_of[..]) {
        (bare, []) => bare.as_deref().map(quoted),
        (bare, named) => {
            let others = bare.iter().map(|amount| ("*".to_owned(), amount.clone()));
            table(&others.chain(named.iter().cloned()).collect::<Vec<_>>())
        }
    };
    let decimal = options.decimal.map(|mark| match mark {
        DecimalMark::Point => quoted("point"),
        DecimalMark::Comma => quoted("comma"),
    });
    let stock = options.unlimited_stock.then(|| quoted("unlimited"));
    let markup = options.markup.as_deref().map(quoted);
    let entries = [
        (
            "inputs",
            list(&[".".into()]),
            "",
            "Files, folders and patterns, from this file's folder.",
        ),
        (
            "exclude",
            list(exclude),
            r#"["old/**"]"#,
            "What is not read, and holds no price that counts.",
        ),
        ("readers", list(readers), r#"["my-game.jq"]"#, "Your own readers."),
        ("start", start, "1000", "The player's opening money."),
        ("stock", stock, r#""unlimited""#, "Shops never run out where the files give no stock."),
        ("markup", markup, "1", "The buying price in worth.yml, as a factor of the selling price."),
        ("decimal", decimal, r#""comma""#, "The decimal mark of tables, where it is in doubt."),
        (
            "columns",
            table(&options.columns),
            r#"{ "Shop pays" = "sell" }"#,
            "What the columns of tables hold.",
        ),
        (
            "set",
            table(&options.set),
            r#"{ discount = "10%" }"#,
            "Values for a `let`, or for a reader's setting.",
        ),
        (
            "reviewed",
            None,
            "true",
            "These are the game's own files, so no version waits for `multiagent review`.",
        ),
        (
            "baseline",
            None,
            r#""known-loops.json""#,
            "Accepted loops, from `multiagent audit --write-baseline`.",
        ),
    ];
    let mut text = format!("# The files and options of `multiagent audit`.\nversion = {VERSION}\n");
    for (key, value, example, meaning) in entries {
        text += &match value {
            Some(value) => format!("\n# {meaning}\n{key} = {value}\n"),
            None => format!("\n# {meaning}\n# {key} = {example}\n"),
        };
    }
    text += "\n# An assumption that you have checked, and the names that it is about, if any.\n";
    let example = acceptance("unpriced", &["herb"]);
    text.extend(example.lines().map(|line| format!("# {line}\n")));
    text
}

fn list(texts: &[String]) -> Option<String> {
    let texts: Vec<_> = texts.iter().map(|text| quoted(text)).collect();
    (!texts.is_empty()).then(|| format!("[{}]", texts.join(", ")))
}

fn table(pairs: &[(String, String)]) -> Option<String> {
    let pair = |(name, value): &(String, String)| format!("{} = {}", quoted(name), quoted(value));
    let pairs: Vec<_> = pairs.iter().map(pair).collect();
    (!pairs.is_empty()).then(|| format!("{{ {} }}", pairs.join(", ")))
}
