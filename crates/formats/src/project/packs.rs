//! What a `.zip` or `.jar` file is, told from its list of names alone.
//!
//! A server has dozens that the game never reads data from. A plugin holds the shops that it ships
//! with, and a backup holds old ones, so to read them all would audit prices that nobody pays.

use std::{
    io::{self, BufReader, Cursor, Read, Seek, SeekFrom},
    path::Path,
};

use zip::ZipArchive;

use super::{
    disk::{Disk, extension},
    why::Why,
};
use crate::{File, reader::archive::is_archive};

/// The files by which servers know a plugin.
const PLUGINS: [&str; 4] = ["plugin.yml", "paper-plugin.yml", "bungee.yml", "velocity-plugin.json"];
/// The file by which the game knows a pack.
const PACK: &str = "pack.mcmeta";
/// The bytes that are fetched at once.
const BLOCK: usize = 16 << 10;

/// Whether a file is a zipped folder, and no pack that the game would load as it is.
pub(super) fn is_zipped_folder(file: &File) -> bool {
    extension(file.name.as_ref()) == "zip"
        && !ZipArchive::new(Cursor::new(&file.bytes))
            .is_ok_and(|archive| archive.index_for_name(PACK).is_some())
}

/// Why an archive in a folder is not read, unless it is laid out as a pack, a mod or the game.
/// `is_data` says whether a file of some name in it could be read.
pub(super) fn obstacle(
    disk: &dyn Disk,
    (path, size): (&Path, u64),
    is_data: impl Fn(&str) -> bool,
) -> Option<Why> {
    let bytes = BufReader::with_capacity(BLOCK, Stretch { disk, path, size, at: 0 });
    let Ok(archive) = ZipArchive::new(bytes) else {
        return Some(Why::Unreadable("it is no sound archive".to_owned()));
    };
    let has = |name: &str| archive.index_for_name(name).is_some();
    let mut names = archive.file_names().flatten();
    if PLUGINS.into_iter().any(has) {
        Some(Why::Plugin)
    } else if extension(path) == "zip" && !has(PACK) {
        Some(if names.any(|name| is_data(&name)) { Why::Archive } else { Why::NoData })
    } else {
        // The game's own jar lies within the server's, and a mod may bundle others.
        let is_bundled = |name: &str| name.starts_with("META-INF/") && is_archive(name);
        let is_loaded = |name: &str| name.starts_with("data/") || name.contains("/data/");
        let has_data = names.any(|name| is_bundled(&name) || is_loaded(&name) && is_data(&name));
        (!has_data).then_some(Why::NoData)
    }
}

/// A file of which only the bytes that are asked for are loaded.
struct Stretch<'a> {
    disk: &'a dyn Disk,
    path: &'a Path,
    size: u64,
    at: u64,
}

impl Read for Stretch<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let end = self.at.saturating_add(buffer.len() as u64).min(self.size);
        let read = self.disk.read(self.path, self.at.min(end)..end)?.as_slice().read(buffer)?;
        self.at += read as u64;
        Ok(read)
    }
}

impl Seek for Stretch<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::End(by) => self.size.checked_add_signed(by),
            SeekFrom::Current(by) => self.at.checked_add_signed(by),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}
