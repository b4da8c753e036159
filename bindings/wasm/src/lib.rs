//! The library as WebAssembly, for the studio's workers. It holds no rule of the machine.
//!
//! Requests and answers are JSON text. A failure is thrown as the JSON of an error.

mod jobs;
mod play;
mod read;
mod walk;

use multiagent::{Amount, Error, File, Model};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{json, value::RawValue};
use wasm_bindgen::prelude::*;

/// The JSON of an error.
pub struct Failure(String);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(to_json(&error))
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0.into()
    }
}

impl Failure {
    fn usage(message: impl ToString) -> Self {
        Self(json!({ "code": "usage", "message": message.to_string() }).to_string())
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Failure> {
    serde_json::from_str(text).map_err(Failure::usage)
}

/// The files of a model.
#[wasm_bindgen]
#[derive(Default)]
pub struct Files(Vec<File>);

#[wasm_bindgen]
impl Files {
    /// None yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// One more.
    pub fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.0.push(File::new(name, bytes));
    }

    /// The contents of the one with a name.
    pub fn bytes(&self, name: &str) -> Option<Vec<u8>> {
        self.0.iter().find(|file| file.name() == name).map(|file| file.bytes().to_vec())
    }
}

/// A model that has been read.
#[wasm_bindgen]
pub struct Loaded(Model);

#[wasm_bindgen]
impl Loaded {
    /// Reads files as one model.
    #[wasm_bindgen(constructor)]
    pub fn new(files: Files, options: &str) -> Result<Self, Failure> {
        Ok(Self(read::read(files.0, &parse(options)?)?))
    }

    /// The report of `check`, and the model by names.
    pub fn describe(&self) -> Result<String, Failure> {
        #[derive(Serialize)]
        struct Described<T> {
            check: T,
            document: Box<RawValue>,
        }
        let document = RawValue::from_string(self.0.to_json()).map_err(Failure::usage)?;
        Ok(to_json(&Described { check: multiagent::check(&self.0), document }))
    }

    /// Does a job. A review counts only if it is of this very version.
    pub fn run(&self, job: &str, caps: &str, reviewed: &str) -> Result<String, Failure> {
        let model = self.0.clone();
        let model = if model.version() == reviewed { model.reviewed() } else { model };
        jobs::run(&model, parse(job)?, &parse::<jobs::Caps>(caps)?.limits())
    }

    /// Replays a plan, and gives the balances along the way.
    pub fn walk(&self, request: &str) -> Result<String, Failure> {
        Ok(to_json(&walk::walk(&self.0, &parse(request)?)?))
    }

    /// What each exchange of a plan does over all of it.
    pub fn totals(&self, plan: &str) -> Result<String, Failure> {
        Ok(to_json(&walk::totals(&self.0, &parse::<Vec<_>>(plan)?)))
    }

    /// Makes some moves, and says which of some others could be next.
    pub fn play(&self, request: &str) -> Result<String, Failure> {
        Ok(to_json(&play::play(&self.0, &parse(request)?)?))
    }

    /// Its files with some prices changed. Each is a rate, a target and an amount.
    pub fn repriced(&self, prices: &str) -> Result<Files, Failure> {
        let prices: Vec<(String, String, Amount)> = parse(prices)?;
        let prices =
            prices.iter().map(|(rate, target, to)| (rate.as_str(), target.as_str(), to.clone()));
        Ok(Files(self.0.repriced(prices)?.files()))
    }
}

/// Evidence that has been checked.
#[wasm_bindgen]
pub struct Verified(multiagent::VerifyReport);

#[wasm_bindgen]
impl Verified {
    /// Checks it, trusting nothing in it.
    #[wasm_bindgen(constructor)]
    pub fn new(evidence: &str, caps: &str) -> Result<Self, Failure> {
        Ok(Self(multiagent::verify(evidence, &parse::<jobs::Caps>(caps)?.limits())?))
    }

    /// The report of `verify`.
    pub fn report(&self) -> String {
        to_json(&self.0)
    }

    /// The model that it is about, if it is valid.
    pub fn model(&self) -> Option<Loaded> {
        self.0.model().cloned().map(Loaded)
    }
}
