//! Reading files that lie in no folder, and that no command line has sorted.

use std::{
    collections::BTreeSet,
    io,
    sync::{Arc, Mutex},
};

use multiagent::{Error, File, Model, ReadOptions};
use serde::Deserialize;

/// One field holds what the flag is repeated for, as in `gold=200, gems=5`. A comma that no name
/// follows stays in its amount, so `gold=1,000` is refused and never read as 1.
fn starts(field: &str) -> Vec<String> {
    let mut starts = Vec::<String>::new();
    for part in field.split(',') {
        match starts.last_mut().filter(|_| !part.contains('=')) {
            Some(last) => last.extend([",", part]),
            None => starts.push(part.to_owned()),
        }
    }
    starts.iter().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect()
}

/// What the flags for reading say on the command line. An empty text is a flag that is not given.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Options {
    start: String,
    markup: String,
    unlimited_stock: bool,
    decimal: String,
}

impl Options {
    fn lower(&self) -> ReadOptions {
        let mut options = ReadOptions::new();
        options = starts(&self.start).into_iter().fold(options, ReadOptions::start);
        if !self.markup.is_empty() {
            options = options.markup(&self.markup);
        }
        if self.unlimited_stock {
            options = options.unlimited_stock();
        }
        match self.decimal.as_str() {
            "point" => options.decimal_point(),
            "comma" => options.decimal_comma(),
            _ => options,
        }
    }
}

/// Each file is a part of the model, unless a `table` statement loads it. None is ever left out.
pub(crate) fn read(files: &[File], options: &Options) -> Result<Model, Error> {
    let is_rules = |file: &&File| file.name().to_lowercase().ends_with(".econ");
    let rules: Vec<_> = files.iter().filter(is_rules).filter_map(|file| file.text().ok()).collect();
    let is_quoted = |file: &&File| {
        let quotes = ['"', '/', '\\'].map(|before| format!("{before}{}\"", file.name()));
        !is_rules(file) && rules.iter().any(|text| quotes.iter().any(|it| text.contains(it)))
    };
    let quoted: BTreeSet<_> =
        files.iter().filter(is_quoted).map(|it| it.name().to_owned()).collect();
    let (model, loaded) = read_without(files, &quoted, options);
    if loaded.is_superset(&quoted) {
        return model;
    }
    // A quote in a comment loads nothing.
    let (again, _) = read_without(files, &loaded, options);
    again.map_err(|error| model.err().unwrap_or(error))
}

/// Also gives the names of the files that `table` statements have loaded.
fn read_without(
    files: &[File],
    tables: &BTreeSet<String>,
    options: &Options,
) -> (Result<Model, Error>, BTreeSet<String>) {
    let (all, loaded) = (files.to_vec(), Arc::new(Mutex::new(BTreeSet::new())));
    let noted = Arc::clone(&loaded);
    let options = options.lower().tables(move |_, path| {
        let file = all.iter().find(|it| Some(it.name()) == path.rsplit(['/', '\\']).next());
        let file = file.ok_or_else(|| io::Error::other("the draft has no such file"))?;
        noted.lock().expect("no holder panics").insert(file.name().to_owned());
        Ok(file.clone())
    });
    let model =
        Model::read(files.iter().filter(|it| !tables.contains(it.name())).cloned(), &options);
    (model, loaded.lock().expect("no holder panics").clone())
}
