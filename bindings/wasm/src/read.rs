//! Reading the files of a draft.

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

pub(crate) fn read(files: Vec<File>, options: &Options) -> Result<Model, Error> {
    Model::read(files, &options.lower())
}
