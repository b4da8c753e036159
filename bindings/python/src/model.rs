//! Models, from files that Python has loaded or from a builder's calls.

use std::{
    collections::HashMap,
    io,
    sync::{Arc, OnceLock},
};

use multiagent::{File, Format, ReadOptions, Reviews};
use pyo3::{prelude::*, pybacked::PyBackedBytes};
use serde::Deserialize;
use serde_json::json;

use crate::{build::build, failure::Failure, parse, to_json, wait::wait};

/// The name and the bytes of a file.
type Named = (String, PyBackedBytes);
/// The `.econ` file of a `table` statement, and the path that it writes.
type Wanted = (String, String);

#[derive(FromPyObject)]
pub(crate) enum Table {
    Loaded(String, PyBackedBytes),
    /// Why it cannot be loaded.
    Missing(String),
}

#[derive(IntoPyObject)]
pub(crate) enum Read {
    Model(Model),
    Wants(Wanted),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mark {
    Point,
    Comma,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stock {
    Unlimited,
}

#[derive(Deserialize)]
struct Options {
    set: Vec<(String, String)>,
    start: Option<String>,
    /// Each is like `gold=200`.
    #[serde(default)]
    starts: Vec<String>,
    markup: Option<String>,
    stock: Option<Stock>,
    decimal: Option<Mark>,
}

impl Options {
    fn lower(self) -> ReadOptions {
        let mut it =
            self.set.into_iter().fold(ReadOptions::new(), |it, (name, value)| it.set(name, value));
        it = self.start.into_iter().chain(self.starts).fold(it, ReadOptions::start);
        it = self.markup.into_iter().fold(it, ReadOptions::markup);
        it = self.stock.into_iter().fold(it, |it, Stock::Unlimited| it.unlimited_stock());
        match self.decimal {
            Some(Mark::Point) => it.decimal_point(),
            Some(Mark::Comma) => it.decimal_comma(),
            None => it,
        }
    }
}

fn file((name, bytes): &Named) -> File {
    File::new(name, bytes.to_vec())
}

#[pyclass(frozen, module = "multiagent_economy._engine")]
pub(crate) struct Model(pub(crate) multiagent::Model);

#[pymethods]
impl Model {
    /// The model, or else the first table that it needs and was not given. So no thread of the
    /// engine ever calls into Python, and all that a model was read from can be pickled.
    #[staticmethod]
    fn read(
        py: Python<'_>,
        files: Vec<Named>,
        tables: HashMap<Wanted, Table>,
        options: &str,
    ) -> PyResult<Read> {
        let files: Vec<_> = files.iter().map(file).collect();
        let tables = tables.into_iter().map(|(wanted, table)| match table {
            Table::Loaded(name, bytes) => (wanted, Ok(file(&(name, bytes)))),
            Table::Missing(why) => (wanted, Err(why)),
        });
        let (tables, wants): (HashMap<_, _>, _) = (tables.collect(), Arc::new(OnceLock::new()));
        let noted = Arc::clone(&wants);
        let options = parse::<Options>(options)?.lower().tables(move |model, path| {
            let wanted = (model.to_owned(), path.to_owned());
            let table = tables.get(&wanted).cloned().unwrap_or_else(|| {
                noted.get_or_init(|| wanted);
                Err("it has not been loaded".to_owned())
            });
            table.map_err(io::Error::other)
        });
        wait(py, move |_| {
            let model = multiagent::Model::read(files, &options);
            Ok(match wants.get() {
                Some(wanted) => Read::Wants(wanted.clone()),
                None => Read::Model(Self(model?)),
            })
        })
    }

    #[staticmethod]
    fn build(py: Python<'_>, calls: String) -> PyResult<Self> {
        wait(py, move |_| Ok(Self(build(parse(&calls)?)?)))
    }

    /// The same model, marked as reviewed if any of some review files vouches for it.
    fn under(&self, reviews: Vec<Named>) -> Result<Self, Failure> {
        let reviews =
            reviews.iter().map(|it| Reviews::read(&file(it))).collect::<Result<Vec<_>, _>>()?;
        Ok(if reviews.iter().any(|it| it.vouches_for(&self.0)) {
            self.reviewed()
        } else {
            Self(self.0.clone())
        })
    }

    fn reviewed(&self) -> Self {
        Self(self.0.clone().reviewed())
    }

    fn describe(&self) -> String {
        let players: Vec<_> = self.0.players().collect();
        to_json(&json!({ "check": multiagent::check(&self.0), "players": players }))
    }

    fn decimals(&self, slot: &str) -> Result<u32, Failure> {
        Ok(self.0.decimals(slot)?)
    }

    fn document(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_json())
    }

    fn econ(&self, py: Python<'_>) -> Result<String, Failure> {
        py.detach(|| Ok(multiagent::convert(&self.0, Format::Econ)?.text().to_owned()))
    }
}
