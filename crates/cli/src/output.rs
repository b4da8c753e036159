//! Writing a file whole or not at all.

use std::{
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::failure::Failure;

/// Files that a report never replaces. `--evidence a.csv b.csv` has lost a word, not chosen one.
const MODELS: [&str; 8] = ["econ", "pnml", "csv", "tsv", "xlsx", "yml", "yaml", "review"];
/// How a ledger and a secret key begin. Neither can be made again, so nothing replaces them.
const UNIQUE: [&str; 2] = ["redb\x1a", "multiagent-secret-key"];
/// The JSON that a flag writes has one of these near its start, and a rulebook or a game's has none.
const OWN_FIELDS: [&str; 6] =
    ["\"engine\"", "\"digest\"", "\"loops\"", "\"runs\"", "\"run\"", "\"sequence\""];

/// A path that could be written when it was checked.
pub(crate) struct Destination {
    named: PathBuf,
    /// The file that is replaced, behind any link. A pipe or a device is written in place.
    file: Option<PathBuf>,
}

impl Destination {
    /// Where a flag writes, if it is given. `taken` is what the command's other flags name.
    pub(crate) fn of_flag(
        flag: &'static str,
        path: &Option<PathBuf>,
        inputs: &[PathBuf],
        taken: &[&Option<PathBuf>],
    ) -> Result<Option<Self>, Failure> {
        path.as_ref().map(|path| Self::replacing(flag, path, inputs, taken, |_| false)).transpose()
    }

    /// The same for a flag that writes a kind of file that models are written in too. `is_own`
    /// knows a file that the flag has written before, which may be replaced unless it is an input.
    pub(crate) fn replacing(
        flag: &'static str,
        path: &Path,
        inputs: &[PathBuf],
        taken: &[&Option<PathBuf>],
        is_own: impl FnOnce(&Path) -> bool,
    ) -> Result<Self, Failure> {
        if taken.iter().copied().flatten().any(|other| is_same_place(path, other)) {
            return Err(Failure::NamedTwice(flag, path.to_owned()));
        }
        let extension = path.extension().unwrap_or_default();
        let is_model = MODELS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        let is_others_json = || {
            let head = head(path);
            // One that is this short holds no model.
            head.len() > 64 && !OWN_FIELDS.iter().any(|field| head.contains(field))
        };
        let is_model = is_model || extension.eq_ignore_ascii_case("json") && is_others_json();
        if path.is_file() && (is_model && !is_own(path) || is_one_of(path, inputs)) {
            return Err(Failure::Overwrite(flag, path.to_owned()));
        }
        Self::new(path)
    }

    pub(crate) fn new(path: &Path) -> Result<Self, Failure> {
        let named = path.to_owned();
        let unwritable = |cause| Failure::Write(path.to_owned(), cause);
        let file = match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(Failure::Folder(named)),
            Ok(found) if !found.is_file() => return Ok(Self { named, file: None }),
            Ok(_) if is_unique(&head(path)) => {
                return Err(Failure::Irreplaceable(named));
            }
            Ok(found) if found.permissions().readonly() => {
                return Err(unwritable(io::ErrorKind::PermissionDenied.into()));
            }
            Ok(_) => fs::canonicalize(path).map_err(unwritable)?,
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(unwritable(cause)),
            Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(Failure::Folder(named));
            }
            Err(_) => std::path::absolute(path).map_err(unwritable)?,
        };
        // The trial file is gone at once, so a run that is killed leaves nothing behind.
        draft_of(&file).map_err(unwritable)?;
        Ok(Self { named, file: Some(file) })
    }

    pub(crate) fn write(&self, text: &str) -> Result<(), Failure> {
        self.stream(|file| file.write_all(text.as_bytes()).map_err(|it| self.unwritable(it)))
    }

    /// Writes piece by piece. The old file stays until `fill` has succeeded.
    pub(crate) fn stream<T>(
        &self,
        fill: impl FnOnce(&mut fs::File) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let unwritable = |cause| self.unwritable(cause);
        let Some(file) = &self.file else {
            return fill(&mut fs::File::create(&self.named).map_err(unwritable)?);
        };
        let mut draft = draft_of(file).map_err(unwritable)?;
        if let Ok(old) = fs::metadata(file) {
            draft.as_file().set_permissions(old.permissions()).map_err(unwritable)?;
        }
        let filled = fill(draft.as_file_mut())?;
        draft.as_file().sync_all().map_err(unwritable)?;
        draft.persist(file).map_err(|it| unwritable(it.error))?;
        Ok(filled)
    }

    pub(crate) fn unwritable(&self, cause: io::Error) -> Failure {
        Failure::Write(self.named.clone(), cause)
    }
}

fn is_unique(head: &str) -> bool {
    UNIQUE.iter().any(|start| head.starts_with(start))
}

/// The first bytes of a plain file, or as many as can be read.
fn head(path: &Path) -> String {
    let (file, mut bytes) = (path.is_file().then(|| fs::File::open(path)), Vec::new());
    _ = file.map(|file| file?.take(256).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Whether a path leads to one of some files on disk, by any name or link.
pub(crate) fn is_one_of(path: &Path, files: &[PathBuf]) -> bool {
    let is_it = |it: &PathBuf| it.is_file() && same_file::is_same_file(it, path).unwrap_or(false);
    path.is_file() && files.iter().any(is_it)
}

/// Whether two paths lead to one file, which need not exist yet.
fn is_same_place(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        fs::canonicalize(path).ok().or_else(|| {
            let path = std::path::absolute(path).ok()?;
            Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?))
        })
    };
    one == other || place(one).is_some_and(|it| Some(it) == place(other))
}

/// A new file beside another, with the permissions of any new file rather than private ones.
fn draft_of(file: &Path) -> io::Result<NamedTempFile> {
    let folder = file.parent().ok_or(io::ErrorKind::InvalidInput)?;
    tempfile::Builder::new().prefix(".multiagent-").make_in(folder, |it| fs::File::create_new(it))
}
