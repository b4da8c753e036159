//! Every job, as the library's one request and its response.

use multiagent::front::{self, Bytes, Job, Request, Spelling};
use pyo3::prelude::*;

use crate::{failure::Failure, model::Model, parse, to_json, wait::wait};

/// The name and the bytes of each file.
type Files = Vec<(String, Vec<u8>)>;

/// The JSON of the conclusion, the report and the outputs, and then the files. `old` is for a diff.
///
/// The page is left behind, since Python shows it only as the library has drawn it.
#[pyfunction]
pub(crate) fn respond(
    py: Python<'_>,
    model: Option<&Model>,
    request: String,
    old: Option<&Model>,
) -> PyResult<(String, Files)> {
    let [model, old] = [model, old].map(|model| model.map(|model| model.0.clone()));
    wait(py, move |limits| {
        let mut request: Request = parse(&request)?;
        if let Job::Diff(diff) = &mut request.job {
            diff.old = old;
        }
        let response = front::respond(model.as_ref(), &request, limits)?;
        let named = |Bytes(file): &Bytes| (file.name().to_owned(), file.bytes().to_vec());
        let json = to_json(&(response.conclusion, response.report, response.outputs));
        Ok((json, response.files.iter().map(named).collect()))
    })
}

/// A text of the library, with Python's keywords in place of the command's flags.
#[pyfunction]
pub(crate) fn respell(spelling: &str, text: &str) -> Result<String, Failure> {
    Ok(parse::<Spelling>(spelling)?.respell(text))
}
