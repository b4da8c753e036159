//! The `audit` command. The doc comments on its flags are the text of `--help`.

mod copies;
mod export;

use std::path::PathBuf;

use multiagent::{
    AuditOptions, AuditReport, Baseline, Conclusion, File, Limits, MendReport, SurveyOptions,
    SurveyReport,
};
use serde::Serialize;

use self::{copies::Copies, export::Exports};
use crate::{
    args::{Args, Job},
    commands::{Ready, show},
    failure::Failure,
    input,
    output::{Destination, Output},
    report,
};

/// A model with more rates than this is mended only on request, since each try is a new audit.
const MENDED_UNASKED: usize = 20_000;

#[derive(Debug, clap::Args)]
pub(crate) struct Audit {
    /// Fail if more than this can be gained, in major units such as 12.50
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max_gain: Option<String>,
    /// Take the start to be all there is, and list no loop that needs more money or a found item
    #[arg(long)]
    closed: bool,
    /// Accept the loops in this file, and fail only on those that are new or have grown
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write the loops that are found to a file for --baseline
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
    /// Look for one set of changes that ends every loop, also in a large model or for accepted loops
    #[arg(long)]
    mend: bool,
    /// Write copies of the files with those changes made
    #[arg(long, value_name = "FOLDER")]
    write_mended: Option<PathBuf>,
    #[command(flatten)]
    exports: Exports,
    #[command(flatten)]
    job: Job,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Report {
    One(Box<AuditReport>),
    Many(Box<SurveyReport>),
}

pub(crate) fn run(args: &Args, flags: &Audit) -> Result<Conclusion, Failure> {
    #[derive(Serialize)]
    struct Shown<'a> {
        #[serde(flatten)]
        report: &'a Report,
        mend: Option<&'a MendReport>,
    }
    let (job, inputs) = (&flags.job, &flags.job.model.inputs.files);
    let taken = [&job.evidence, &flags.baseline, &flags.write_baseline];
    let exports = flags.exports.check(inputs, &taken)?;
    // A baseline is brought up to date by naming it twice, so only that clash is allowed.
    let known = Destination::of_flag(Output::Baseline, &flags.write_baseline, inputs, &[])?;
    let copies = flags.write_mended.as_ref().map(|it| Copies::new(it, inputs)).transpose()?;
    let baseline = flags.baseline.as_ref().map(|path| {
        let bytes = input::read(path, Limits::MAX_FILE_BYTES, job.limits.max_seconds)?;
        Ok::<_, Failure>(Baseline::read(&File::new(path.display().to_string(), bytes))?)
    });
    let baseline = baseline.transpose()?;
    let ready = Ready::new(job, &[&flags.baseline, &flags.write_baseline])?;
    let (model, limits) = (ready.model.clone(), ready.watch.limits());

    let is_outdated = baseline.as_ref().is_some_and(Baseline::is_outdated);
    let report = Report::new(&ready, flags, baseline)?;
    let conclusion = report.conclusion();
    let small = || multiagent::check(&model).rates() <= MENDED_UNASKED;
    let mend = if flags.mend || copies.is_some() {
        report.mend(&limits)?
    } else if conclusion == Conclusion::Finding && small() {
        // A file that cannot be rewritten must not cost the findings.
        report.mend(&limits).unwrap_or_default()
    } else {
        None
    };
    let mend = mend.as_ref();
    let accepted = known.as_ref().map(|_| report.baseline(&limits)).transpose()?;

    let standing = ready.finish(|| report.evidence())?;
    let audits = report.audits();
    let survey = if let Report::Many(survey) = &report { Some(&**survey) } else { None };
    exports.write(&model, &audits, conclusion, mend, survey)?;
    if let Some((known, accepted)) = known.zip(accepted) {
        known.write(&accepted.to_json())?;
    }
    if let Some(copies) = copies {
        copies.write(mend)?;
    }
    show(args, &Shown { report: &report, mend }, |page| {
        match &report {
            Report::One(report) => report::audit(page, report, mend, &standing),
            Report::Many(report) => report::survey(page, report, mend, &standing),
        }
        if let (Some(path), true, None) = (&flags.baseline, is_outdated, &flags.write_baseline) {
            report::renewal(page, path);
        }
    })?;
    // The process is about to end, and freeing a large model piece by piece takes a while.
    std::mem::forget(model);
    Ok(conclusion)
}

impl Report {
    fn new(ready: &Ready, flags: &Audit, baseline: Option<Baseline>) -> Result<Self, Failure> {
        let (model, limits) = (&ready.model, ready.watch.limits());
        let single = flags.job.target.is_some() || model.currencies().count() == 1;
        if !single && flags.max_gain.is_none() {
            let options = baseline.into_iter().fold(SurveyOptions::new(), SurveyOptions::baseline);
            let options = options.closed(flags.closed).limits(limits);
            return Ok(Self::Many(multiagent::survey(model, &options)?.into()));
        }
        // A target that nobody named leaves loops on the others of concern.
        let named = Some(ready.target()?).filter(|_| flags.job.target.is_some());
        let options = AuditOptions::new().closed(flags.closed).limits(limits);
        let options = named.into_iter().fold(options, AuditOptions::target);
        let mut options = baseline.into_iter().fold(options, AuditOptions::baseline);
        if let Some(gain) = &flags.max_gain {
            options = options.max_gain(ready.amount("--max-gain", gain)?);
        }
        Ok(Self::One(multiagent::audit(model, &options)?.into()))
    }

    fn conclusion(&self) -> Conclusion {
        match self {
            Self::One(report) => report.conclusion(),
            Self::Many(report) => report.conclusion(),
        }
    }

    fn mend(&self, limits: &Limits) -> Result<Option<MendReport>, multiagent::Error> {
        match self {
            Self::One(report) => report.mend(limits),
            Self::Many(report) => report.mend(limits),
        }
    }

    fn baseline(&self, limits: &Limits) -> Result<Baseline, multiagent::Error> {
        match self {
            Self::One(report) => report.baseline(limits),
            Self::Many(report) => report.baseline(limits),
        }
    }

    fn evidence(&self) -> String {
        match self {
            Self::One(report) => report.evidence(),
            Self::Many(report) => report.evidence(),
        }
    }

    fn audits(&self) -> Vec<&AuditReport> {
        match self {
            Self::One(report) => vec![report],
            Self::Many(report) => report.audits().iter().collect(),
        }
    }
}
