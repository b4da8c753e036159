//! Reading the files of a draft.

use multiagent::{Error, File, Model, ReadOptions};
use serde::Deserialize;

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
        if !self.start.is_empty() {
            options = options.start(&self.start);
        }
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
