//! The `audit` command. The doc comments on its flags are the text of `--help`.

mod export;

use multiagent::{AuditOptions, Conclusion};

use self::export::Exports;
use crate::{
    args::{Args, Job},
    commands::{Ready, show},
    failure::Failure,
    report,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Audit {
    /// Fail if more than this can be gained, in major units such as 12.50
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) max_gain: Option<String>,
    #[command(flatten)]
    exports: Exports,
    #[command(flatten)]
    pub(crate) job: Job,
}

pub(crate) fn run(args: &Args, flags: &Audit) -> Result<Conclusion, Failure> {
    let Audit { max_gain, exports, job } = flags;
    let exports = exports.check(&job.model.inputs.files, &[job.evidence.as_deref()])?;
    let ready = Ready::new(job)?;
    let mut options = AuditOptions::new().target(&ready.target).limits(ready.watch.limits());
    if let Some(gain) = max_gain {
        options = options.max_gain(ready.amount("--max-gain", gain)?);
    }
    let report = multiagent::audit(&ready.model, &options)?;
    let standing = ready.finish(|| report.evidence())?;
    exports.write(report.model(), &[&report], report.conclusion())?;
    show(args, &report, |page| report::audit(page, &report, &standing))?;
    Ok(report.conclusion())
}
