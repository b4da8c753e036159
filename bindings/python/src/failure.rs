//! Errors, on their way to the package's exception classes.

use multiagent::{Error, Refusal};
use pyo3::prelude::*;
use serde_json::{Value, json};

/// The JSON of an error.
pub(crate) struct Failure(pub(crate) Value);

impl Failure {
    pub(crate) fn new(code: &str, message: impl ToString) -> Self {
        Self(json!({ "code": code, "message": message.to_string() }))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(json!(error))
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(json!({ "code": "refused", "message": refusal.to_string(), "refusal": refusal }))
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        Python::attach(|py| {
            let errors = py.import("multiagent_economy._errors")?;
            errors.call_method1("from_json", (failure.0.to_string(),)).map(Self::from_value)
        })
        .unwrap_or_else(|cause| cause)
    }
}
