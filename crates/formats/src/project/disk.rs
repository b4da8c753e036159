//! What a front must be able to do with folders.

use std::{
    ffi::OsString,
    io,
    ops::Range,
    path::{Component, Path, PathBuf},
};

/// What lies at a path, behind any link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A plain file of so many bytes.
    File(u64),
    /// A folder.
    Folder,
    /// A pipe, a socket or a device. To open one could block for good.
    Other,
}

/// A way to look at files and folders.
pub trait Disk {
    /// What lies at a path.
    fn look(&self, path: &Path) -> io::Result<Entry>;

    /// The names in a folder, in any order, each with whether it is a plain file and no link.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>>;

    /// The absolute path, with every link followed.
    fn real(&self, path: &Path) -> io::Result<PathBuf>;

    /// Some bytes of a plain file, or fewer where it ends.
    fn read(&self, path: &Path, bytes: Range<u64>) -> io::Result<Vec<u8>>;
}

/// A path as reports cite it: `./shops` is `shops`, and `.` is empty.
pub(super) fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

/// A [tidy] path as a disk takes it.
pub(super) fn usable(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

/// A path in which each `..` has cancelled the folder before it, as far as there is one.
pub(super) fn collapsed(path: &Path) -> PathBuf {
    let mut collapsed = PathBuf::new();
    for part in tidy(path).components() {
        match collapsed.file_name() {
            Some(_) if part == Component::ParentDir => _ = collapsed.pop(),
            _ => collapsed.push(part),
        }
    }
    collapsed
}

/// Whether a path leads to a place within the folder that it starts at.
pub(super) fn stays_inside(path: &Path) -> bool {
    collapsed(path).components().all(|part| matches!(part, Component::Normal(_)))
}

/// A path as it is written on every system.
pub(super) fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The extension, in lower case.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
