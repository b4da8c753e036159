//! Which reader takes which file.

use std::sync::LazyLock;

use encoding_rs::UTF_8;
use multiagent_model::{Error, Sources};
use multiagent_readers::SHIPPED;

use super::{archive, header::Header, is_program, meter, problem::ReaderProblem, program::Program};
use crate::{File, encoding, limits, project::is_project};

/// A user's own readers, and then those that come with the product.
pub(crate) struct Readers {
    own: Vec<Reader>,
}

pub(super) struct Reader {
    pub(super) header: Header,
    origin: Origin,
}

enum Origin {
    /// The position of a file among the model's.
    Given(usize),
    Shipped {
        path: &'static str,
        text: &'static str,
    },
}

/// A file that a reader takes.
pub(super) struct Claim {
    /// The position of the file, or of its archive.
    pub(super) given: usize,
    /// The file, if it lies in an archive.
    pub(super) packed: Option<File>,
    /// A position among [all the readers](Readers::all).
    pub(super) reader: usize,
    pub(super) group: usize,
}

static BUILT_IN: LazyLock<Vec<Reader>> = LazyLock::new(|| {
    let reader = |&(path, text): &(&'static str, &'static str)| {
        let header = header(&File { name: path.into(), bytes: text.into() });
        Reader {
            header: header.expect("a test reads each"),
            origin: Origin::Shipped { path, text },
        }
    };
    SHIPPED.iter().map(reader).collect()
});

fn header(file: &File) -> Result<Header, Error> {
    let mut sources = Sources::default();
    let file = file.decode(&mut sources)?;
    meter::with_stack(|| Header::of(Program { sources: &sources, file }))
}

/// Whether the glob of any of some readers matches a path.
fn any_matches<'a>(readers: impl Iterator<Item = &'a Reader>, path: &str) -> bool {
    let path = path.replace('\\', "/");
    readers.flat_map(|reader| &reader.header.groups).any(|group| group.matches(&path))
}

impl Readers {
    /// The user's own are the `.jq` files among these.
    pub(crate) fn new(files: &[File]) -> Result<Self, Error> {
        let programs = files.iter().enumerate().filter(|(_, file)| is_program(&file.name));
        let own = programs
            .map(|(at, file)| Ok(Reader { header: header(file)?, origin: Origin::Given(at) }));
        Ok(Self { own: own.collect::<Result<_, Error>>()? })
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Reader> {
        self.own.iter().chain(BUILT_IN.iter())
    }

    /// Whether a user's own reader may take a file, by its path alone.
    pub(crate) fn own_may_read(&self, path: &str) -> bool {
        any_matches(self.own.iter(), path)
    }

    /// Whether a file is worth loading, by its path alone.
    pub(crate) fn may_read(&self, path: &str) -> bool {
        archive::is_archive(path) || any_matches(self.all(), path)
    }

    /// Whether a reader might take a file, or a file in it, beside the right others.
    pub(crate) fn could_take(&self, file: &File) -> bool {
        archive::is_archive(&file.name) || !self.takers(file).is_empty()
    }

    /// For each file, whether a reader takes it or a file in it.
    pub(crate) fn claims(&self, files: &[&File]) -> Result<Vec<bool>, Error> {
        let mut claims = vec![false; files.len()];
        self.choose(files)?.into_iter().for_each(|claim| claims[claim.given] = true);
        Ok(claims)
    }

    pub(super) fn choose(&self, files: &[&File]) -> Result<Vec<Claim>, Error> {
        let unpacked = files.iter().map(|file| self.unpack(file));
        Ok(self.share_out(files, unpacked.collect::<Result<_, _>>()?))
    }

    /// The files of an archive that some reader might take.
    fn unpack(&self, file: &File) -> Result<Vec<File>, Error> {
        match archive::is_archive(&file.name) {
            true => archive::unpack(file, &|path| self.may_read(path)),
            false => Ok(Vec::new()),
        }
    }

    /// A file goes to the first reader that needs it, or else to the first that runs and can use it.
    fn share_out(&self, files: &[&File], unpacked: Vec<Vec<File>>) -> Vec<Claim> {
        let readers = Vec::from_iter(self.all());
        let is_needed =
            |&(reader, group): &(usize, usize)| !readers[reader].header.groups[group].is_optional;
        let (mut offers, mut is_running) = (Vec::new(), vec![false; readers.len()]);
        for (given, (file, unpacked)) in files.iter().zip(unpacked).enumerate() {
            let is_plain = !archive::is_archive(&file.name)
                && !is_program(&file.name)
                && !is_project(&file.name);
            for packed in unpacked.into_iter().map(Some).chain(is_plain.then_some(None)) {
                let mut takers = self.takers(packed.as_ref().unwrap_or(file));
                if let Some(first) = takers.iter().copied().find(is_needed) {
                    (is_running[first.0], takers) = (true, vec![first]);
                }
                offers.extend((!takers.is_empty()).then_some((given, packed, takers)));
            }
        }
        let claim = |(given, packed, takers): (_, _, Vec<(usize, usize)>)| {
            let (reader, group) = takers.into_iter().find(|&(reader, _)| is_running[reader])?;
            Some(Claim { given, packed, reader, group })
        };
        offers.into_iter().filter_map(claim).collect()
    }

    /// Each reader whose header matches a file, with the group that does.
    fn takers(&self, file: &File) -> Vec<(usize, usize)> {
        if !self.may_read(&file.name) || file.bytes.len() > limits::FILE_BYTES {
            return Vec::new();
        }
        let path = file.name.replace('\\', "/");
        // It takes long to tell a code page, and they all agree on ASCII.
        let is_ascii = self.own.iter().all(|reader| reader.header.asks_for_ascii());
        let encoding = if is_ascii { UTF_8 } else { encoding::of(&file.bytes) };
        let text = encoding.decode(&file.bytes).0;
        // The prose of a rulebook may hold any word that a game's files do.
        let asked = match text.trim() {
            "" => 0,
            text if text.starts_with('{') && text.contains("\"schemaVersion\"") => self.own.len(),
            _ => usize::MAX,
        };
        let readers = self.all().enumerate().take(asked);
        readers.filter_map(|(at, reader)| Some((at, reader.header.group(&path, &text)?))).collect()
    }
}

impl Reader {
    /// The position of its text among the sources.
    pub(super) fn source(&self, sources: &mut Sources) -> usize {
        match self.origin {
            Origin::Given(file) => file,
            Origin::Shipped { path, text } => sources.add(path.into(), text.into()),
        }
    }

    pub(super) fn is_own(&self) -> bool {
        matches!(self.origin, Origin::Given(_))
    }

    /// Refuses a user's reader that lacks some of its files, since the rest could then be all clear.
    pub(super) fn check_groups(
        &self,
        has_files: impl Fn(usize) -> bool,
        sources: &Sources,
    ) -> Result<(), Error> {
        let Origin::Given(file) = self.origin else { return Ok(()) };
        let groups = self.header.groups.iter().enumerate();
        let lacking = groups.filter(|&(at, group)| !group.is_optional && !has_files(at));
        match Vec::from_iter(lacking.map(|(_, group)| group.glob.clone())) {
            globs if globs.is_empty() => Ok(()),
            globs => Err(Error::in_file(ReaderProblem::NoFiles(globs), sources.name(file))),
        }
    }
}
