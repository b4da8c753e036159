//! Zip and jar files, which readers see as folders.

use std::io::{Cursor, Read};

use multiagent_model::Error;
use zip::ZipArchive;

use super::problem::ReaderProblem;
use crate::{File, file::ending, limits};

/// Archives within archives: a zipped server holds its jar, which holds the game's.
const LEVELS: usize = 3;

pub(crate) fn is_archive(path: &str) -> bool {
    matches!(&*ending(path), "zip" | "jar")
}

/// The files in an archive whose paths are wanted. Each path starts with the archive's own.
pub(super) fn unpack(archive: &File, is_wanted: &dyn Fn(&str) -> bool) -> Result<Vec<File>, Error> {
    Unpacker::run(archive, is_wanted, true)
}

/// As [`unpack`], but an archive in it is a file like any other.
pub(crate) fn unpack_top(
    archive: &File,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<Vec<File>, Error> {
    Unpacker::run(archive, is_wanted, false)
}

struct Unpacker<'a> {
    is_wanted: &'a dyn Fn(&str) -> bool,
    opens_inner: bool,
    room: usize,
    files: Vec<File>,
}

impl Unpacker<'_> {
    fn run(
        archive: &File,
        is_wanted: &dyn Fn(&str) -> bool,
        opens_inner: bool,
    ) -> Result<Vec<File>, Error> {
        let mut unpacker =
            Unpacker { is_wanted, opens_inner, room: limits::UNPACKED_BYTES, files: Vec::new() };
        unpacker.open(archive, 1)?;
        Ok(unpacker.files)
    }

    fn open(&mut self, archive: &File, level: usize) -> Result<(), Error> {
        let refuse = |problem| Error::in_file(problem, &archive.name);
        let damaged = |cause: &dyn ToString| refuse(ReaderProblem::Archive(cause.to_string()));
        let mut zip = ZipArchive::new(Cursor::new(&archive.bytes)).map_err(|it| damaged(&it))?;
        for at in 0..zip.len() {
            let inner =
                zip.name_for_index(at).and_then(Result::ok).unwrap_or_default().replace('\\', "/");
            let name = format!("{}/{inner}", archive.name.replace('\\', "/"));
            let is_inner = self.opens_inner && is_archive(&name);
            let is_wanted = || if is_inner { level < LEVELS } else { (self.is_wanted)(&name) };
            // macOS adds a file of its own for each that it packs.
            if inner.starts_with("__MACOSX/") || inner.ends_with('/') || !is_wanted() {
                continue;
            }
            let mut file = File { name, bytes: Vec::new() };
            let entry = zip.by_index(at).map_err(|it| damaged(&it))?;
            let read = entry.take(self.room as u64 + 1).read_to_end(&mut file.bytes);
            let room = self.room.checked_sub(read.map_err(|it| damaged(&it))?);
            self.room = room.ok_or_else(|| refuse(ReaderProblem::Unpacked))?;
            if is_inner {
                self.open(&file, level + 1)?;
            } else {
                self.files.push(file);
            }
        }
        Ok(())
    }
}
