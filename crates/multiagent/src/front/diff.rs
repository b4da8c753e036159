//! The options of a diff. Their doc comments are the text of the command's `--help`.

use serde::Deserialize;

use super::{Audit, Bytes, Misuse, project::Defaults};
use crate::{DiffOptions, Error, Limits, Model, ReadOptions};

/// The options of a diff. The model of its request is the new version.
#[derive(Clone, Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[group(skip)]
pub struct Diff {
    /// What the income is for: an intended rate such as day, or else a time such as hour (default: day)
    #[arg(long, value_name = "PERIOD")]
    pub per: Option<String>,
    /// What is earned: an asset of the player's, or account.asset (default: the currency)
    #[arg(long, value_name = "ASSET")]
    pub target: Option<String>,
    /// Take the start to be all there is, as an audit's --closed does
    #[arg(long)]
    pub closed: bool,
    /// The files of the old version, with those that its `table` statements name.
    #[arg(skip)]
    #[serde(rename = "oldFiles")]
    #[cfg_attr(test, ts(rename = "oldFiles"))]
    pub old_files: Option<Vec<Bytes>>,
    /// The old version in their place, where a front has read it.
    #[arg(skip)]
    #[serde(skip)]
    pub old: Option<Model>,
}

impl Diff {
    /// The library's options, with those of the new version's project where none is given.
    pub(super) fn options(&self, new: &Model, limits: &Limits) -> Result<DiffOptions, Error> {
        let given = Audit { target: self.target.clone(), closed: self.closed, ..Audit::default() };
        let Audit { target, closed, .. } = Defaults::of(new)?.audit(&given);
        let options = DiffOptions::new().closed(closed).limits(limits.clone());
        let options = target.iter().fold(options, DiffOptions::target);
        Ok(self.per.iter().fold(options, DiffOptions::per))
    }

    /// The old version. Its files are read as those of the new one were.
    pub(super) fn old_model(&self, new: &Model) -> Result<Model, Error> {
        let Some(files) = &self.old_files else {
            return self.old.clone().ok_or(Error::of(Misuse::NoModel));
        };
        let mut options = new.files.as_deref().map(|it| it.1.clone()).unwrap_or_default();
        // The new version's loader would give it the new tables, and so hide their changes.
        (options.loader, options.unread) = (None, None);
        Model::read(files.iter().map(|file| file.0.clone()), &ReadOptions(options))
    }
}
