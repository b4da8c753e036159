//! From the paths that a user gives to the files of a model.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use globset::{GlobBuilder, GlobMatcher};
use multiagent_model::Error;
use rustc_hash::FxHashSet;

use super::{
    FILE_NAME, Project,
    choice::{choose, is_data},
    disk::{Disk, Entry, collapsed, slashed, stays_inside, tidy, usable},
    file::Written,
    packs,
    problem::ProjectProblem,
    walk::{Found, Rule, walk},
    why::Why,
    zipped::Zipped,
};
use crate::{
    File, Options,
    coverage::Unread,
    file::composed,
    limits,
    reader::{Readers, is_program},
};

/// The review of a folder or a project.
const REVIEW: &str = "multiagent.review";

/// One path that a user gives.
pub enum Given {
    /// A file, which the front has loaded, since it may be a pipe.
    File(PathBuf, File),
    /// A folder.
    Folder(PathBuf),
}

/// One file of a model.
#[derive(Clone, Debug)]
pub struct Input {
    /// Where it was read from.
    pub path: PathBuf,
    /// Its path within its folder or its project. One that is named by itself has only its name.
    pub(super) inner: PathBuf,
    /// The real path of the folder that `inner` starts at.
    pub(super) home: Option<PathBuf>,
}

/// What some paths stand for.
#[derive(Debug, Default)]
pub struct Gathered {
    /// The files of the model. A project file is the last.
    pub files: Vec<File>,
    /// Where each of them lies.
    pub inputs: Vec<Input>,
    /// What else lies in the folders, if any was looked through.
    pub unread: Option<Vec<Unread>>,
    /// The project, if there is one.
    pub project: Option<Project>,
    /// The baseline that it names.
    pub baseline: Option<Input>,
    /// Where a review may lie: in each folder that is given, and beside each file that is named.
    pub reviews: Vec<PathBuf>,
    /// The real paths of the folders that were looked through.
    pub folders: Vec<PathBuf>,
    /// Why the files cannot be all that was meant: a folder has none that is known.
    pub lack: Option<Error>,
    /// The files that a new reader might take: those in doubt, or if none is read, all with data.
    pub(super) strangers: Vec<Input>,
    /// Whether all that the project names lies in its folder, so that a copy of it finds copies.
    pub(super) is_self_contained: bool,
}

/// A folder to look through.
struct Root {
    path: PathBuf,
    /// The folder that the inner paths of its files start at: itself, or its project's.
    home: PathBuf,
    /// What a file, or a folder above it, must match.
    pattern: Option<GlobMatcher>,
    /// Where the project names it.
    written: Option<Written>,
}

enum Part {
    File(File, Input),
    Folder(Root),
}

/// Finds the files that some paths stand for. With no path, the current folder must have a project.
pub fn gather(
    mut given: Vec<Given>,
    options: &Options,
    disk: &dyn Disk,
) -> Result<Gathered, Error> {
    let mut gathering = Gathering::new(disk);
    if given.is_empty() {
        disk.look(FILE_NAME.as_ref()).map_err(|_| Error::new(ProjectProblem::NoInput))?;
        given.push(Given::Folder(PathBuf::new()));
    }
    given.into_iter().try_for_each(|given| gathering.add(given))?;
    gathering.finish(options)
}

struct Gathering<'a> {
    disk: Zipped<'a>,
    parts: Vec<Part>,
    /// The project file, which joins the others at the end.
    own: Option<(File, Input)>,
    /// The folder of the project.
    base: PathBuf,
    excluded: Vec<GlobMatcher>,
    gathered: Gathered,
}

impl<'a> Gathering<'a> {
    fn new(disk: &'a dyn Disk) -> Self {
        let (parts, own, base, excluded) = Default::default();
        let gathered = Gathered { is_self_contained: true, ..Gathered::default() };
        Self { disk: Zipped::new(disk), parts, own, base, excluded, gathered }
    }

    fn add(&mut self, given: Given) -> Result<(), Error> {
        match given {
            Given::File(path, file) if super::is_project(&file.name) => {
                self.add_project(path, file)
            }
            Given::File(path, file) => {
                self.gathered.reviews.push(review_beside(&path));
                let inner = path.file_name().unwrap_or_default().into();
                self.parts.push(Part::File(file, Input { path, inner, home: None }));
                Ok(())
            }
            Given::Folder(path) => {
                let path = tidy(&path);
                let own = path.join(FILE_NAME);
                let has_project = self
                    .disk
                    .list(usable(&path))
                    .is_ok_and(|names| names.iter().any(|(name, _)| name == FILE_NAME));
                if has_project {
                    let file = self.load(&own).map_err(Error::new)?;
                    return self.add_project(own, file);
                }
                self.gathered.reviews.push(path.join(REVIEW));
                let home = path.clone();
                self.parts.push(Part::Folder(Root { path, home, pattern: None, written: None }));
                Ok(())
            }
        }
    }

    fn add_project(&mut self, path: PathBuf, file: File) -> Result<(), Error> {
        if let Some((first, _)) = &self.own {
            return Err(Error::in_file(ProjectProblem::TwoProjects(file.name), &first.name));
        }
        let project = Project::open(&file)?;
        self.base = tidy(path.parent().unwrap_or(Path::new("")));
        self.gathered.reviews.push(self.base.join(REVIEW));
        for written in &project.exclude {
            let refuse = |problem| project.refuse(problem, written.span);
            let path = slashed(&tidy(written.text.as_ref()));
            // Brackets may be part of a name.
            for pattern in [globset::escape(&path), path] {
                self.excluded.push(glob(&pattern).map_err(refuse)?);
            }
        }
        for written in project.inputs.iter().flatten().chain(&project.readers) {
            self.add_written(written).map_err(|problem| project.refuse(problem, written.span))?;
        }
        if project.inputs.is_none() {
            let (path, home) = (self.base.clone(), self.base.clone());
            self.parts.push(Part::Folder(Root { path, home, pattern: None, written: None }));
        }
        self.gathered.baseline = project.baseline.as_ref().map(|it| self.input(it.text.as_ref()));
        let own = Input { path, ..self.input(FILE_NAME.as_ref()) };
        (self.own, self.gathered.project) = (Some((file, own)), Some(project));
        Ok(())
    }

    /// A file that the project names.
    fn input(&mut self, written: &Path) -> Input {
        let path = tidy(&self.base.join(written));
        if stays_inside(written) {
            return Input { path, inner: collapsed(written), home: self.real(&self.base) };
        }
        self.gathered.is_self_contained = false;
        Input { inner: path.file_name().unwrap_or_default().into(), path, home: None }
    }

    fn add_written(&mut self, written: &Written) -> Result<(), ProjectProblem> {
        let whole = tidy(written.text.as_ref());
        let entry = self.disk.look(usable(&self.base.join(&whole)));
        let is_plain = |part: &str| !part.contains(['*', '?', '[', '{']);
        let (folder, pattern) = match entry {
            Ok(Entry::Folder) => (whole, None),
            Err(_) if !is_plain(&written.text) => {
                let plain = whole.iter().take_while(|part| is_plain(&part.to_string_lossy()));
                let folder: PathBuf = plain.collect();
                let pattern = glob(&slashed(whole.strip_prefix(&folder).unwrap_or(&whole)))?;
                (folder, Some(pattern))
            }
            _ => {
                let input = self.input(&whole);
                self.gathered.reviews.push(review_beside(&input.path));
                self.parts.push(Part::File(self.load(&input.path)?, input));
                return Ok(());
            }
        };
        let path = tidy(&self.base.join(&folder));
        let home = if stays_inside(&folder) { self.base.clone() } else { path.clone() };
        self.gathered.is_self_contained &= stays_inside(&folder);
        self.parts.push(Part::Folder(Root { path, home, pattern, written: Some(written.clone()) }));
        Ok(())
    }

    fn load(&self, path: &Path) -> Result<File, ProjectProblem> {
        let name = path.display().to_string();
        let bytes = match self.disk.look(path) {
            Ok(Entry::File(size)) if size <= limits::FILE_BYTES as u64 => {
                self.disk.read(path, 0..size)
            }
            Ok(Entry::File(_)) => return Err(ProjectProblem::TooLarge(name)),
            Ok(_) => return Err(ProjectProblem::NotFile(name)),
            Err(cause) => Err(cause),
        };
        match bytes {
            Ok(bytes) => Ok(File { name, bytes }),
            Err(cause) => Err(ProjectProblem::Unreadable(name, cause)),
        }
    }

    fn real(&self, path: &Path) -> Option<PathBuf> {
        self.disk.real(usable(path)).ok()
    }

    /// An error about a folder, at the line that names it if there is one.
    fn refuse(&self, root: &Root, problem: ProjectProblem) -> Error {
        match self.gathered.project.as_ref().zip(root.written.as_ref()) {
            Some((project, written)) => project.refuse(problem, written.span),
            None => Error::in_file(problem, &usable(&root.path).display().to_string()),
        }
    }

    fn walk(&self, root: &Root) -> Result<Vec<Found>, Error> {
        let rule = |path: &Path, is_folder: bool| {
            let from_project = path.strip_prefix(&self.base).unwrap_or(path);
            if !root.covers(path, is_folder) {
                Rule::Ignore
            } else if self.excluded.iter().any(|pattern| pattern.is_match(from_project)) {
                Rule::Exclude
            } else {
                Rule::Take
            }
        };
        let name = || usable(&root.path).display().to_string();
        let found = walk(&self.disk, &root.path, &rule);
        let found =
            found.map_err(|it| self.refuse(root, ProjectProblem::Unreadable(name(), it)))?;
        match root.written.as_ref().filter(|_| root.pattern.is_some() && found.is_empty()) {
            Some(written) => Err(self.refuse(root, ProjectProblem::NoMatch(written.text.clone()))),
            None => Ok(found),
        }
    }

    fn finish(mut self, options: &Options) -> Result<Gathered, Error> {
        let (mut roots, own) = (Vec::new(), self.own.take());
        let programs = self.parts.iter().filter_map(|part| match part {
            Part::File(file, _) if is_program(&file.name) => Some(file.clone()),
            _ => None,
        });
        let programs: Vec<_> = programs.collect();
        // What is named comes first, so that it is read even where a folder would pass it over.
        for part in std::mem::take(&mut self.parts) {
            match part {
                Part::File(file, input) if packs::is_zipped_folder(&file) => {
                    roots.push(self.unzip(&file, &input, &Readers::new(&programs)?)?);
                }
                Part::File(file, input) => self.gathered.push(file, input),
                Part::Folder(root) => roots.push(root),
            }
        }
        if !roots.is_empty() {
            let project = self.gathered.project.as_ref();
            let options = project.map_or_else(|| options.clone(), |it| it.overruled_by(options));
            self.look_through(&roots, own.as_ref().map(|(_, input)| input), &options)?;
        }
        own.into_iter().for_each(|(file, input)| self.gathered.push(file, input));
        Ok(self.gathered)
    }

    fn unzip(&mut self, file: &File, input: &Input, readers: &Readers) -> Result<Root, Error> {
        let path = tidy(&input.path);
        let is_wanted = |name: &str| is_data(name) || is_program(name) || readers.may_read(name);
        self.disk.open(&path, file, &is_wanted)?;
        // Its copies are loose files, which a project that names the archive would not find.
        self.gathered.is_self_contained = false;
        Ok(Root { home: path.clone(), path, pattern: None, written: None })
    }

    fn look_through(
        &mut self,
        roots: &[Root],
        own: Option<&Input>,
        options: &Options,
    ) -> Result<(), Error> {
        let walks = roots.iter().map(|root| self.walk(root)).collect::<Result<Vec<_>, _>>()?;
        let named: Vec<_> =
            self.gathered.inputs.iter().filter_map(|it| self.real(&it.path)).collect();
        let own = own.and_then(|it| self.real(&it.path));
        let mut seen: FxHashSet<_> = named.iter().chain(&own).collect();
        let all =
            walks.iter().enumerate().flat_map(|(at, walk)| walk.iter().map(move |it| (at, it)));
        // A hidden or an excluded link must not take the place of what it leads to.
        let mut all: Vec<_> =
            all.filter(|(_, it)| it.passed.is_some() || seen.insert(&it.real)).collect();
        all.retain(|(_, it)| it.passed.is_none() || !seen.contains(&it.real));
        all.sort_by(|one, other| (one.0, &one.1.path).cmp(&(other.0, &other.1.path)));

        let found: Vec<_> = all.iter().map(|(_, found)| *found).collect();
        let outcomes = choose(&self.disk, &found, &self.gathered.files, options)?;
        let homes: Vec<_> = roots.iter().map(|root| self.real(&root.home)).collect();
        let (mut read, mut passed): (FxHashSet<_>, _) = (named.iter().collect(), Vec::new());
        for ((at, found), outcome) in all.into_iter().zip(outcomes) {
            let inner = collapsed(found.path.strip_prefix(&roots[at].home).unwrap_or(&found.path));
            match outcome {
                Ok(file) => {
                    read.extend((!is_program(&file.name)).then_some(&found.real));
                    let input = Input { path: found.path.clone(), inner, home: homes[at].clone() };
                    self.gathered.push(file, input);
                }
                Err(why) => passed.push((&roots[at], found, inner, why)),
            }
        }
        let is_stranger = |path: &Path, why: &Why| match why {
            Why::Unknown => read.is_empty() && is_data(&path.to_string_lossy()),
            _ => matches!(why, Why::Priced | Why::Beside),
        };
        let strangers = passed.iter().filter(|(_, found, _, why)| is_stranger(&found.path, why));
        let strangers = strangers.map(|(_, found, inner, _)| Input {
            path: found.path.clone(),
            inner: inner.clone(),
            home: None,
        });
        self.gathered.strangers = strangers.collect();
        let unread = self.listed(passed);
        let is_barren =
            |(_, walk): &(_, &Vec<Found>)| !walk.iter().any(|it| read.contains(&it.real));
        self.gathered.lack = roots.iter().zip(&walks).find(is_barren).map(|(root, _)| {
            let is_closest =
                |it: &&Unread| it.doubt.is_some() && Path::new(&it.path).starts_with(&root.path);
            let closest =
                unread.iter().find(is_closest).map(|it| (it.path.clone(), it.why.clone()));
            self.refuse(root, ProjectProblem::NothingKnown { closest })
        });
        self.gathered.folders = roots.iter().filter_map(|root| self.real(&root.path)).collect();
        self.gathered.unread = Some(unread);
        Ok(())
    }

    /// What is not read, with the doubts first. A folder with nothing of note in it is one entry.
    fn listed(&self, passed: Vec<(&Root, &Found, PathBuf, Why)>) -> Vec<Unread> {
        let doubted = passed.iter().filter(|it| it.3.could_hide_loop()).map(|it| &it.1.path);
        let of_note = self.gathered.inputs.iter().map(|it| &it.path).chain(doubted);
        let of_note: FxHashSet<_> = of_note.flat_map(|path| path.ancestors()).collect();
        let mut entries = BTreeMap::new();
        for (root, found, inner, why) in &passed {
            let is_dull = |path: &&Path| *path != root.path && !of_note.contains(path);
            let top = found.path.ancestors().take_while(is_dull).last().unwrap_or(&found.path);
            entries.entry((!why.could_hide_loop(), top)).or_insert_with(|| {
                let end = if found.is_folder || top != found.path { "/" } else { "" };
                let name = || composed(slashed(inner).into()).into_owned() + end;
                Unread {
                    path: format!("{}{end}", top.display()),
                    why: if top == found.path { why.to_string() } else { NOTHING_READ.to_owned() },
                    doubt: why.could_hide_loop().then(name),
                }
            });
        }
        entries.into_values().collect()
    }
}

const NOTHING_READ: &str = "no reader takes anything in it";

impl Gathered {
    /// The error for a folder in which nothing is known, and nothing to draft a reader from.
    pub fn no_records(&self, folder: &Path) -> Error {
        let doubted = self.unread.iter().flatten().find(|it| it.doubt.is_some());
        let closest = doubted.map(|it| (it.path.clone(), it.why.clone()));
        Error::in_file(ProjectProblem::NoRecords { closest }, &folder.display().to_string())
    }

    fn push(&mut self, file: File, input: Input) {
        self.files.push(file);
        self.inputs.push(input);
    }
}

impl Root {
    /// Whether a path in it is asked for, or is a folder that may hold one which is.
    fn covers(&self, path: &Path, is_folder: bool) -> bool {
        let Some(pattern) = &self.pattern else { return true };
        let (within, text) = (path.strip_prefix(&self.path).unwrap_or(path), pattern.glob().glob());
        let may_lead_on = text.contains("**") || within.iter().count() <= text.matches('/').count();
        let mut places = within.ancestors().filter(|it| !it.as_os_str().is_empty());
        is_folder && may_lead_on || places.any(|place| pattern.is_match(place))
    }
}

fn review_beside(file: &Path) -> PathBuf {
    file.with_added_extension("review")
}

fn glob(pattern: &str) -> Result<GlobMatcher, ProjectProblem> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).build();
    Ok(glob.map_err(|cause| ProjectProblem::Glob(cause.kind().to_string()))?.compile_matcher())
}
