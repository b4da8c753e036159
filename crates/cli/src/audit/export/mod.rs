//! Reports in files: a page for people, and SARIF for code scanning.

mod html;
mod sarif;

use std::path::PathBuf;

use multiagent::{
    Assumption, AuditReport, Conclusion, Loop, MendReport, Model, Status, Stop, SurveyReport,
    Warning,
};

use crate::{
    failure::Failure,
    output::{Destination, Output},
    wording,
};

// The doc comments on the flags are the text of `--help`.
#[derive(Debug, clap::Args)]
pub(crate) struct Exports {
    /// Write the report as one self-contained page, with each loop drawn
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the findings as SARIF, for code scanning
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
}

/// Where the reports go.
pub(crate) struct Destinations {
    html: Option<Destination>,
    sarif: Option<Destination>,
    inputs: Vec<PathBuf>,
}

/// All that one command has shown.
struct Run<'a> {
    inputs: &'a [PathBuf],
    model: &'a Model,
    reports: &'a [&'a AuditReport],
    conclusion: Conclusion,
    mend: Option<&'a MendReport>,
    /// The whole that the reports are part of, where no single target was audited.
    survey: Option<&'a SurveyReport>,
}

impl Exports {
    /// Checks the paths before the work. `taken` is every other file that the run reads or writes.
    pub(crate) fn check(
        &self,
        inputs: &[PathBuf],
        taken: &[&Option<PathBuf>],
    ) -> Result<Destinations, Failure> {
        let check = |output, path, sibling| {
            Destination::of_flag(output, path, inputs, &[taken, &[sibling]].concat())
        };
        Ok(Destinations {
            html: check(Output::Html, &self.html, &self.sarif)?,
            sarif: check(Output::Sarif, &self.sarif, &self.html)?,
            inputs: inputs.to_owned(),
        })
    }
}

impl Destinations {
    /// Writes what was asked for, about the audits of any number of targets of one model.
    pub(crate) fn write(
        &self,
        model: &Model,
        reports: &[&AuditReport],
        conclusion: Conclusion,
        mend: Option<&MendReport>,
        survey: Option<&SurveyReport>,
    ) -> Result<(), Failure> {
        let run = Run { inputs: &self.inputs, model, reports, conclusion, mend, survey };
        self.sarif.iter().try_for_each(|file| file.write(&sarif::log(&run)))?;
        self.html.iter().try_for_each(|file| file.write(&html::page(&run)))
    }
}

impl<'a> Run<'a> {
    fn stop(&self) -> Option<Stop> {
        let of_survey = self.survey.and_then(SurveyReport::stop);
        of_survey.or_else(|| self.reports.iter().find_map(|report| report.stop()))
    }

    /// Says which targets there was no time for.
    fn unsettled(&self) -> Option<String> {
        let targets = self.survey.map(SurveyReport::unsettled).filter(|it| !it.is_empty())?;
        Some(format!("There was no time to audit {}.", wording::names(targets, 8)))
    }

    /// What a survey says of the whole, or else what the one report does.
    fn whole<T: Default>(
        &self,
        of_survey: fn(&'a SurveyReport) -> T,
        of_one: fn(&'a AuditReport) -> T,
    ) -> T {
        self.survey.map(of_survey).or(self.reports.first().copied().map(of_one)).unwrap_or_default()
    }

    /// The loops of every target.
    fn loops(&self) -> Vec<&'a Loop> {
        self.whole(|it| it.loops().collect(), |it| it.loops().iter().collect())
    }

    fn open_assumptions(&self) -> &'a [Assumption] {
        self.whole(SurveyReport::open_assumptions, AuditReport::open_assumptions)
    }

    fn status(&self) -> Status {
        if self.open_assumptions().is_empty() { self.model.status() } else { Status::Provisional }
    }

    /// The warnings that belong to no single report.
    fn warnings(&self) -> &'a [Warning] {
        self.whole(SurveyReport::warnings, |_| &[])
    }
}
