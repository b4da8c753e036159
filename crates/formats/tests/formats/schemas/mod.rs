//! The parts of `.econ` that expand. Each is held against the same model in the core language.

mod errors;
mod files;
mod given;
mod meaning;
mod play;
mod random;

use std::io;

use multiagent_formats::{File, Loader, Options, read};
use multiagent_model::{Built, Error};
use serde_json::Value;

fn read_with(text: &str, options: &Options) -> Result<Built, Error> {
    read(&[File { name: "a.econ".into(), bytes: text.into() }], options)
}

fn built(text: &str) -> Built {
    read_with(text, &Options::default()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Options under which `t.csv` has these bytes.
fn table(bytes: impl Into<Vec<u8>>) -> Options {
    let file = File { name: "t.csv".into(), bytes: bytes.into() };
    let load = move |_: &str, path: &str| match path {
        "t.csv" => Ok(file.clone()),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    Options { loader: Some(Loader::new(load)), ..Options::default() }
}

/// The document without the `args` of its rates, which the core language cannot say.
fn flat(built: &Built) -> Value {
    let mut json = serde_json::to_value(built.model.document()).unwrap();
    for rate in json["rates"].as_array_mut().unwrap() {
        rate.as_object_mut().unwrap().remove("args");
    }
    json
}

#[track_caller]
fn same(schema: &str, written_out: &str) {
    assert_eq!(flat(&built(schema)), flat(&built(written_out)), "{schema}");
}

fn assets(built: &Built) -> Vec<&str> {
    built.model.document().assets.iter().map(|asset| &*asset.name).collect()
}
