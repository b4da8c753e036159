//! The library as a Python module. It holds no rule of the machine.
//!
//! Requests and answers are JSON text, which the package around it turns into Python's values.

mod build;
mod economy;
mod environment;
mod failure;
mod files;
mod front;
mod model;
mod shard;
mod wait;

use pyo3::prelude::*;

#[pymodule(name = "_engine")]
mod engine {
    use multiagent::{Limits, Reviews};

    #[pymodule_export]
    use crate::{
        economy::Economy,
        environment::{Episodes, Stage},
        files::gather,
        front::{respell, respond},
        model::Model,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_FILE_BYTES: usize = Limits::MAX_FILE_BYTES;
    #[pymodule_export]
    const MAX_EVIDENCE_BYTES: usize = Limits::MAX_EVIDENCE_BYTES;
    #[pymodule_export]
    const MAX_REVIEW_BYTES: usize = Reviews::MAX_BYTES;
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

fn parse<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, failure::Failure> {
    serde_json::from_str(text).map_err(|cause| {
        // The place is in text that the caller has never seen.
        let message = cause.to_string();
        failure::Failure::new("usage", message.split(" at line ").next().unwrap_or_default())
    })
}
