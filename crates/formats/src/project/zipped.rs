//! A disk on which some `.zip` files are folders.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    io,
    ops::Range,
    path::{Component, Path, PathBuf},
};

use multiagent_model::Error;

use super::disk::{Disk, Entry, tidy};
use crate::{File, reader::archive};

pub(super) struct Zipped<'a> {
    disk: &'a dyn Disk,
    archives: Vec<PathBuf>,
    /// Each path starts with that of its archive. A file that is not unpacked is empty.
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl<'a> Zipped<'a> {
    pub(super) fn new(disk: &'a dyn Disk) -> Self {
        Self { disk, archives: Vec::new(), files: BTreeMap::new() }
    }

    /// Makes a folder of the archive at a tidy path. Only the wanted files get their contents.
    pub(super) fn open(
        &mut self,
        path: &Path,
        file: &File,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<(), Error> {
        let others = RefCell::new(Vec::new());
        let unpacked = archive::unpack_top(file, &|name| {
            others.borrow_mut().push(File { name: name.to_owned(), bytes: Vec::new() });
            is_wanted(name)
        })?;
        for File { name, bytes } in others.into_inner().into_iter().chain(unpacked) {
            // No name may lead out of the archive, since mended copies are written by it.
            let inner = Path::new(&name[file.name.len()..]).components();
            let inner: PathBuf = inner.filter(|it| matches!(it, Component::Normal(_))).collect();
            self.files.insert(path.join(inner), bytes);
        }
        self.files.remove(path);
        self.archives.push(path.to_owned());
        Ok(())
    }

    /// The archive that a path leads to or into.
    fn archive(&self, path: &Path) -> Option<&Path> {
        self.archives.iter().map(PathBuf::as_path).find(|it| tidy(path).starts_with(it))
    }

    /// The paths of the files below a folder, from that folder on.
    fn below<'s>(&'s self, folder: &'s Path) -> impl Iterator<Item = &'s Path> {
        let later = self.files.range(folder.to_owned()..);
        later.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }
}

impl Disk for Zipped<'_> {
    fn look(&self, path: &Path) -> io::Result<Entry> {
        match (self.archive(path), self.files.get(path)) {
            (None, _) => self.disk.look(path),
            (_, Some(bytes)) => Ok(Entry::File(bytes.len() as u64)),
            (_, None) => Ok(Entry::Folder),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        if self.archive(folder).is_none() {
            return self.disk.list(folder);
        }
        let names = self.below(folder).filter_map(|inner| {
            let mut parts = inner.iter();
            Some((parts.next()?.to_owned(), parts.next().is_none()))
        });
        Ok(names.collect::<BTreeSet<_>>().into_iter().collect())
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        match self.archive(path).and_then(|it| Some((it, path.strip_prefix(it).ok()?))) {
            Some((archive, inner)) => Ok(self.disk.real(archive)?.join(inner)),
            None => self.disk.real(path),
        }
    }

    fn read(&self, path: &Path, bytes: Range<u64>) -> io::Result<Vec<u8>> {
        let Some(file) = self.files.get(path) else { return self.disk.read(path, bytes) };
        let [start, end] = [bytes.start, bytes.end].map(|at| at.min(file.len() as u64) as usize);
        Ok(file[start..end].to_vec())
    }
}
