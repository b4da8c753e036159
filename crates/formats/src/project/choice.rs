//! Which of the files in folders are read, and which of the others could hide a loop.
//!
//! Each file is judged by itself first. Then readers share out those that they could take, and
//! what is left is judged by its company.

use std::{io, path::Path};

use multiagent_model::Error;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    disk::{Disk, Entry, extension},
    is_project, looks, packs,
    problem::plain,
    walk::Found,
    why::Why,
};
use crate::{
    File, Options, encoding,
    file::Format,
    game::Kind,
    limits,
    reader::{Readers, archive::is_archive, is_program},
    write,
};

/// The bytes of a file that are enough to show its header.
const HEAD_BYTES: usize = 64 << 10;

const TEXT_TABLES: [&str; 2] = ["csv", "tsv"];
const WORKBOOKS: [&str; 4] = ["xlsx", "xlsm", "xls", "ods"];
const OTHER_SPREADSHEETS: [&str; 4] = ["xlsb", "fods", "numbers", "gsheet"];
/// The files that are read without a reader, if they are of a known kind.
const MODELS: [&str; 5] = ["econ", "pnml", "json", "yml", "yaml"];
/// Other files in which games keep prices and recipes.
const DATA: [&str; 19] = [
    "json5",
    "jsonc",
    "hjson",
    "toml",
    "xml",
    "ron",
    "snbt",
    "conf",
    "cfg",
    "ini",
    "properties",
    "txt",
    "lua",
    "sk",
    "zs",
    "js",
    "gd",
    "tres",
    "asset",
];

/// Whether a file is looked into, though no reader asks for it.
pub(super) fn is_data(path: &str) -> bool {
    let known = [&TEXT_TABLES[..], &WORKBOOKS, &OTHER_SPREADSHEETS, &MODELS, &DATA];
    known.concat().contains(&&*extension(path.as_ref()))
}

/// What is made of one file, before the others are known.
#[derive(Clone, PartialEq)]
enum Verdict {
    Read,
    /// A reader takes it.
    Claimed,
    /// It is read if it has the files that its kind needs.
    Game(Kind),
    /// It is read if nothing else is.
    Whole,
    Passed(Why),
}

/// A verdict, and the contents unless nothing can have a use for them.
type Judged = (Verdict, Option<File>);

/// For each thing that was found, its contents or why it is not read. `named` are read in any case.
pub(super) fn choose(
    disk: &dyn Disk,
    found: &[&Found],
    named: &[File],
    options: &Options,
) -> Result<Vec<Result<File, Why>>, Error> {
    let programs = found.iter().filter(|it| it.passed.is_none()).map(|it| &it.path);
    let programs = programs.filter(|path| is_program(&path.to_string_lossy()));
    let programs = programs.filter_map(|path| load(disk, path, limits::FILE_BYTES).ok());
    let programs = programs.filter(|file| looks::like_reader(&text_of(&file.bytes)));
    let own = named.iter().filter(|file| is_program(&file.name)).cloned();
    let readers = Readers::new(&own.chain(programs).collect::<Vec<_>>())?;

    let judge = Judge { disk, readers: &readers, options };
    let is_asked_for = |found: &Found| readers.own_may_read(&found.path.to_string_lossy());
    let judged = found.iter().map(|found| match &found.passed {
        Some(why) if *why != Why::Player || !is_asked_for(found) => {
            (Verdict::Passed(why.clone()), None)
        }
        _ => (judge.file(&found.path))
            .unwrap_or_else(|cause| (Verdict::Passed(Why::Unreadable(plain(&cause))), None)),
    });
    let (mut verdicts, files): (Vec<_>, Vec<_>) = judged.unzip();
    let has_rows = share_out(&readers, &mut verdicts, &files, named)?;
    part_from_company(&mut verdicts, named, has_rows);

    let matters = |it: &&Verdict| !matches!(it, Verdict::Passed(why) if !why.could_hide_loop());
    let is_only_one = named.is_empty() && verdicts.iter().filter(matters).count() == 1;
    let outcome = |(verdict, file): Judged| match verdict {
        Verdict::Whole if !is_only_one => Err(Why::Whole),
        Verdict::Passed(why) => Err(why),
        _ => Ok(file.expect("only a file that is passed over is let go")),
    };
    let mut outcomes: Vec<_> = verdicts.into_iter().zip(files).map(outcome).collect();
    doubt_neighbours(found, &mut outcomes);
    doubt_strays(found, is_asked_for, &mut outcomes);
    Ok(outcomes)
}

/// Marks each file that a reader takes, and says whether one takes any, the named ones included.
fn share_out(
    readers: &Readers,
    verdicts: &mut [Verdict],
    files: &[Option<File>],
    named: &[File],
) -> Result<bool, Error> {
    let loaded = verdicts.iter_mut().zip(files).filter(|(_, file)| file.is_some());
    let claims = readers.claims(&files.iter().flatten().chain(named).collect::<Vec<_>>())?;
    for ((verdict, _), _) in loaded.zip(&claims).filter(|(_, is_claimed)| **is_claimed) {
        *verdict = Verdict::Claimed;
    }
    Ok(claims.contains(&true))
}

/// Leaves out each game file that would be refused for lack of another.
fn part_from_company(verdicts: &mut [Verdict], named: &[File], has_rows: bool) {
    let kind_of = |file: &File| match Format::of(&file.name, &text_of(&file.bytes)) {
        Some(Format::Game(kind)) => Some(kind),
        _ => None,
    };
    let named = named.iter().filter(|file| !is_archive(&file.name));
    let named: Vec<_> = named.filter_map(kind_of).collect();
    // A file may need one that needs a third.
    for _ in 0..3 {
        let found = verdicts.iter().filter_map(|it| match it {
            Verdict::Game(kind) => Some(*kind),
            _ => None,
        });
        let present: Vec<_> = found.chain(named.iter().copied()).collect();
        for verdict in &mut *verdicts {
            if let Verdict::Game(kind) = *verdict
                && !(has_rows && kind == Kind::Aliases)
                && !kind.needs().iter().all(|any| any.iter().any(|it| present.contains(it)))
            {
                *verdict = Verdict::Passed(match kind {
                    Kind::Numbers => Why::NoHeader,
                    _ => Why::Alone { has_recipes: kind == Kind::Recipes },
                });
            }
        }
    }
}

/// Where one shop file of ten is not understood, the tenth shop is missing from the model. Where
/// most files are not, the folder is one of settings.
fn doubt_neighbours(found: &[&Found], outcomes: &mut [Result<File, Why>]) {
    let group = |found: &Found| (found.path.parent().map(Path::to_owned), file_type(&found.path));
    let mut lead_of_read = FxHashMap::<_, isize>::default();
    for (found, outcome) in found.iter().zip(&*outcomes) {
        *lead_of_read.entry(group(found)).or_default() += match outcome {
            Ok(_) => 1,
            Err(Why::Unknown) => -1,
            Err(_) => 0,
        };
    }
    for (found, outcome) in found.iter().zip(outcomes) {
        if *outcome == Err(Why::Unknown) && lead_of_read[&group(found)] > 0 {
            *outcome = Err(Why::Beside);
        }
    }
}

/// A game may load all the files of a type from a folder and from those below it, where a user's
/// reader names only some.
fn doubt_strays(
    found: &[&Found],
    is_asked_for: impl Fn(&Found) -> bool,
    outcomes: &mut [Result<File, Why>],
) {
    let read = found.iter().zip(&*outcomes).filter(|(found, it)| it.is_ok() && is_asked_for(found));
    let homes: FxHashSet<_> = read.map(|(it, _)| (it.path.parent(), file_type(&it.path))).collect();
    for (Found { path, .. }, outcome) in found.iter().zip(outcomes) {
        let is_home = |folder| homes.contains(&(Some(folder), file_type(path)));
        if *outcome == Err(Why::Unknown) && path.ancestors().any(is_home) {
            *outcome = Err(Why::Beside);
        }
    }
}

fn file_type(path: &Path) -> String {
    extension(path).replace("yaml", "yml")
}

struct Judge<'a> {
    disk: &'a dyn Disk,
    readers: &'a Readers,
    options: &'a Options,
}

impl Judge<'_> {
    fn file(&self, path: &Path) -> io::Result<Judged> {
        let passed = |why| Ok((Verdict::Passed(why), None));
        let name = path.display().to_string();
        if is_project(&name) || extension(path) == "review" {
            return passed(Why::Own);
        } else if !(is_data(&name) || is_program(&name) || self.readers.may_read(&name)) {
            return passed(Why::Unknown);
        }
        let Entry::File(size) = self.disk.look(path)? else { return passed(Why::Unknown) };
        let is_wanted = |name: &str| is_data(name) || self.readers.may_read(name);
        let obstacle = || packs::obstacle(self.disk, (path, size), is_wanted);
        if let Some(why) = is_archive(&name).then(obstacle).flatten() {
            return passed(why);
        } else if size > limits::FILE_BYTES as u64 {
            let is_own =
                looks::like_own_output(&text_of(&load(self.disk, path, HEAD_BYTES)?.bytes));
            return passed(if is_own { Why::Own } else { Why::TooLarge });
        }
        let file = load(self.disk, path, limits::FILE_BYTES)?;
        let verdict =
            if is_archive(&name) { Verdict::Passed(Why::NoData) } else { self.alone(&file) };
        let is_of_use = match &verdict {
            Verdict::Passed(Why::Own) => false,
            Verdict::Passed(_) => self.readers.could_take(&file),
            _ => true,
        };
        Ok((verdict, is_of_use.then_some(file)))
    }

    /// What is made of a file if no reader takes it.
    fn alone(&self, file: &File) -> Verdict {
        let extension = extension(file.name.as_ref());
        let is_one_of = |extensions: &[&str]| extensions.contains(&&*extension);
        if is_one_of(&WORKBOOKS) && looks::like_table(file, self.options) {
            return Verdict::Read;
        } else if is_one_of(&WORKBOOKS) || is_one_of(&OTHER_SPREADSHEETS) {
            return Verdict::Passed(Why::NoHeader);
        }
        let text = text_of(&file.bytes);
        let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
        if text.trim().is_empty() {
            return Verdict::Passed(Why::NoData);
        } else if looks::like_own_output(head) {
            return Verdict::Passed(Why::Own);
        }
        let has_header = || {
            looks::like_table(&File { name: "head.csv".into(), bytes: head.into() }, self.options)
        };
        let is_table = is_one_of(&TEXT_TABLES);
        let format = (is_table || is_one_of(&MODELS)).then(|| Format::of(&file.name, &text));
        match (&*extension, format.flatten()) {
            ("jq", _) if looks::like_reader(&text) => Verdict::Read,
            ("jq", _) => Verdict::Passed(Why::NoData),
            ("txt", _) if has_header() => Verdict::Passed(Why::Unnamed),
            (_, Some(Format::Game(Kind::Accepted))) if is_table => Verdict::Read,
            (_, Some(Format::Game(kind))) if is_table => Verdict::Game(kind),
            _ if is_table && has_header() => Verdict::Read,
            _ if is_table => Verdict::Passed(Why::NoHeader),
            ("econ", _) if write::is_sealed(&text.replace("\r\n", "\n")) => Verdict::Whole,
            ("econ", _) => Verdict::Read,
            (_, Some(Format::Pnml | Format::Rulebook)) => Verdict::Whole,
            (_, Some(Format::Game(kind))) if looks::like_kind(kind, file.name.as_ref(), &text) => {
                Verdict::Game(kind)
            }
            _ if looks::like_trade(&text) => Verdict::Passed(Why::Priced),
            _ => Verdict::Passed(Why::Unknown),
        }
    }
}

/// A plain file, up to so many bytes.
pub(super) fn load(disk: &dyn Disk, path: &Path, most: usize) -> io::Result<File> {
    Ok(File { name: path.display().to_string(), bytes: disk.read(path, 0..most as u64)? })
}

/// The text of some bytes, however damaged they are.
pub(super) fn text_of(bytes: &[u8]) -> String {
    encoding::of(bytes).decode(bytes).0.into_owned()
}
