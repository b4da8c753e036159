//! The folders of this computer, for the fronts that have any.

use std::{
    ffi::OsString,
    fs,
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
};

use super::{Disk, Entry};

/// The file system. The library looks at it only where a front hands this over.
#[derive(Clone, Copy, Debug)]
pub struct LocalDisk;

impl Disk for LocalDisk {
    fn look(&self, path: &Path) -> io::Result<Entry> {
        Ok(match fs::metadata(path)? {
            found if found.is_file() => Entry::File(found.len()),
            found if found.is_dir() => Entry::Folder,
            _ => Entry::Other,
        })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        let named =
            |it: fs::DirEntry| (it.file_name(), it.file_type().is_ok_and(|it| it.is_file()));
        fs::read_dir(folder)?.map(|entry| entry.map(named)).collect()
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn read(&self, path: &Path, bytes: Range<u64>) -> io::Result<Vec<u8>> {
        let (mut file, wanted) = (fs::File::open(path)?, bytes.end - bytes.start);
        let mut read = Vec::with_capacity(file.metadata()?.len().min(wanted) as usize);
        file.seek(SeekFrom::Start(bytes.start))?;
        file.take(wanted).read_to_end(&mut read)?;
        Ok(read)
    }
}
