//! The options that a model's project file gives to a job.

use multiagent_formats::project::Project;

use super::{Audit, Search};
use crate::{Error, Model};

/// The project file among a model's files, if it has one.
pub(super) struct Defaults(Option<Project>);

impl Defaults {
    pub(super) fn of(model: &Model) -> Result<Self, Error> {
        let files = model.files.as_deref().map_or(&[][..], |(files, _)| files);
        Project::among(files).map(Self).map_err(Error)
    }

    /// The options of an audit, with the project's where none is given.
    pub(super) fn audit(&self, given: &Audit) -> Audit {
        let Some(own) = self.0.as_ref().map(|project| &project.audit) else { return given.clone() };
        // The project's gain is an amount of its own target.
        let is_same = given.target.is_none() || given.target == own.target || own.target.is_none();
        Audit {
            target: given.target.clone().or(own.target.clone()),
            max_gain: given.max_gain.clone().or(own.max_gain.clone().filter(|_| is_same)),
            closed: given.closed || own.closed,
            ..given.clone()
        }
    }

    /// The options of a search, with the project's target if none is given.
    pub(super) fn search(&self, given: &Search) -> Search {
        let own = self.0.as_ref().and_then(|project| project.audit.target.clone());
        Search { target: given.target.clone().or(own), ..given.clone() }
    }

    /// Moves an error about an option of an audit to the line of the project that sets it.
    pub(super) fn cite(&self, error: Error, given: &Audit) -> Error {
        let is_given = |key: &str| match key {
            "target" => given.target.is_some(),
            "max-gain" => given.max_gain.is_some(),
            _ => true,
        };
        Error(self.0.iter().fold(error.0, |error, project| project.cite(error, is_given)))
    }
}
