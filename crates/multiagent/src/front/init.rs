//! A new project: its file, and a reader to finish if the game is unknown.

use std::path::{Path, PathBuf};

use multiagent_formats::{
    coverage::Unread,
    project::{self, Draft, Records},
};
use serde::Serialize;

use super::{Disk, Files, Reading};
use crate::{Error, File};

/// What `init` makes of a folder. It serializes to what the report adds to that of `check`.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NewProject {
    /// Where the project file goes.
    pub(crate) project: String,
    /// Where the draft of a reader goes, if there is one.
    pub(crate) reader: Option<String>,
    pub(crate) records: Vec<Records>,
    /// Whether any file is read without the draft, which is then left out of the project.
    pub(crate) known: bool,
    /// Why the draft gives no model yet.
    pub(crate) draft_error: Option<String>,
    #[serde(skip)]
    pub(crate) unread: Vec<Unread>,
    #[serde(skip)]
    files: Vec<(PathBuf, String)>,
}

impl NewProject {
    /// The path of a folder's project file.
    pub fn path(folder: &Path) -> PathBuf {
        let path = folder.join(project::FILE_NAME);
        path.strip_prefix(".").map_or(path.clone(), Path::to_owned)
    }

    /// Looks through a folder, and gives the files of its project too, which lack the draft.
    pub fn new(
        folder: &Path,
        exclude: &[String],
        reading: &Reading,
        disk: &dyn Disk,
    ) -> Result<(Self, Files), Error> {
        let (path, name) = (Self::path(folder), |path: &Path| path.display().to_string());
        // The options stay flags for now, so that no error cites a file that is never written.
        let bare = File::new(name(&path), project::template(&Default::default(), &[], exclude));
        let found = Files::gather(vec![(path.clone(), Some(bare))], reading, disk)?;
        let (draft, known) = (found.0.draft(disk), found.0.lack.is_none());
        if !known && draft.is_none() {
            return Err(Error(found.0.no_records(folder)));
        }
        let (mut readers, mut exclude) = (Vec::new(), exclude.to_vec());
        let (mut files, mut records) = (Vec::new(), Vec::new());
        if let Some(Draft { text, records: seen }) = draft {
            let names = (1..).map(|at| format!("reader-{at}.jq").replace("-1.", "."));
            let is_free = |name: &String| disk.look(&folder.join(name)).is_err();
            let reader = { names }.find(is_free).expect("there is no end of them");
            files.push((path.with_file_name(&reader), text));
            (if known { &mut exclude } else { &mut readers }).push(reader);
            records = seen;
        }
        let reader = files.first().map(|(path, _)| name(path));
        files.push((path.clone(), project::template(&reading.options()?.0, &readers, &exclude)));
        let (project, unread) = (name(&path), found.0.unread.clone().unwrap_or_default());
        Ok((Self { project, reader, records, known, draft_error: None, unread, files }, found))
    }

    /// Whether any file is read without the draft.
    pub fn is_known(&self) -> bool {
        self.known
    }

    /// Each file to write, with its text.
    pub fn files(&self) -> &[(PathBuf, String)] {
        &self.files
    }
}
