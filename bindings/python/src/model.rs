//! Models, from files that Python has loaded or from a builder's calls.

use std::{
    collections::HashMap,
    io,
    sync::{Arc, OnceLock},
};

use multiagent::{
    File, Reviews,
    front::{Audit, Reading},
};
use pyo3::{prelude::*, pybacked::PyBackedBytes};

use crate::{build::build, failure::Failure, parse, wait::wait};

/// The name and the bytes of a file.
pub(crate) type Named = (String, PyBackedBytes);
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

pub(crate) fn file((name, bytes): &Named) -> File {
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
        reading: &str,
    ) -> PyResult<Read> {
        let files: Vec<_> = files.iter().map(file).collect();
        let tables = tables.into_iter().map(|(wanted, table)| match table {
            Table::Loaded(name, bytes) => (wanted, Ok(file(&(name, bytes)))),
            Table::Missing(why) => (wanted, Err(why)),
        });
        let (tables, wants): (HashMap<_, _>, _) = (tables.collect(), Arc::new(OnceLock::new()));
        let noted = Arc::clone(&wants);
        let options = parse::<Reading>(reading)?.options().map_err(Failure::from)?;
        let options = options.tables(move |model, path| {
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

    /// Whether a review file has this version.
    fn is_recorded_in(&self, review: Named) -> Result<bool, Failure> {
        Ok(Reviews::read(&file(&review))?.vouches_for(&self.0))
    }

    fn reviewed(&self) -> Self {
        Self(self.0.clone().reviewed())
    }

    fn version(&self) -> &str {
        self.0.version()
    }

    fn players(&self) -> Vec<&str> {
        self.0.players().collect()
    }

    fn decimals(&self, slot: &str) -> Result<u32, Failure> {
        Ok(self.0.decimals(slot)?)
    }

    /// The slot whose decimals the target of an audit has, unless that is the currency.
    fn unit(&self, target: Option<String>) -> Result<Option<String>, Failure> {
        Ok(Audit { target, ..Audit::default() }.unit(&self.0)?)
    }

    fn document(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_json())
    }
}
