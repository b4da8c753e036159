//! The files that some paths stand for, through folders and a project file.

use std::path::PathBuf;

use multiagent::front::{Files, LocalDisk, Reading};
use pyo3::prelude::*;

use crate::{
    model::{Named, file},
    parse, to_json,
    wait::wait,
};

#[derive(IntoPyObject)]
pub(crate) struct Found {
    files: Vec<(String, Vec<u8>)>,
    /// What else lies in the folders, as JSON.
    unread: String,
    reviews: Vec<PathBuf>,
    baseline: Option<PathBuf>,
    target: Option<String>,
    vouched: bool,
}

/// Each path is a folder, or comes with its file.
#[pyfunction]
pub(crate) fn gather(
    py: Python<'_>,
    given: Vec<(PathBuf, Option<Named>)>,
    reading: String,
) -> PyResult<Found> {
    let given = given.into_iter().map(|(path, named)| (path, named.as_ref().map(file))).collect();
    wait(py, move |_| {
        let reading: Reading = parse(&reading)?;
        let mut found = Files::gather(given, &reading, &LocalDisk)?;
        let (files, reading) = found.take(&reading)?;
        Ok(Found {
            files: files.iter().map(|it| (it.name().to_owned(), it.bytes().to_vec())).collect(),
            unread: to_json(&reading.unread),
            reviews: found.reviews().to_vec(),
            baseline: found.baseline().map(PathBuf::from),
            target: found.target().map(str::to_owned),
            vouched: found.is_vouched(),
        })
    })
}
