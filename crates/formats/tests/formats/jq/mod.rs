//! Readers that users write, from their files to a model or an error.

mod errors;
mod language;
mod rows;
mod syntaxes;

use multiagent_formats::{File, Options, read};
use multiagent_model::{Built, Error};

fn files(texts: &[(&str, &str)]) -> Vec<File> {
    texts.iter().map(|&(name, text)| File { name: name.into(), bytes: text.into() }).collect()
}

/// A reader whose input is what one file holds.
fn reader(glob: &str, body: &str) -> String {
    format!("module {{files: {{all: \"{glob}\"}}}}; $all[].data |\n{body}")
}

fn attempt(body: &str, (name, text): (&str, &str)) -> Result<Built, Error> {
    read(&files(&[("game.jq", &reader(name, body)), (name, text)]), &Options::default())
}
