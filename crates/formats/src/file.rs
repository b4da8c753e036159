//! From the bytes of a file to its text and its format.

use std::borrow::Cow;

use encoding_rs::Encoding;
use multiagent_kernel::limits;
use multiagent_model::{Error, Problem, Sources, Span};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::{econ, pnml};

/// A file that the caller has loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// What errors call it. Its extension, if it is a known one, decides the format.
    pub name: String,
    /// UTF-8, or UTF-16 with a byte order mark. XML may declare another encoding.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Econ,
    Pnml,
    Rulebook,
    Table,
}

#[derive(Debug, thiserror::Error)]
enum FileProblem {
    #[error("the file is larger than {} MiB", limits::FILE_BYTES >> 20)]
    TooLarge,
    #[error("the file is empty")]
    Empty,
    #[error("the file is not text")]
    Binary,
    #[error("the text is not valid {0}")]
    Encoding(&'static str),
    #[error("the file is not in a known format")]
    UnknownFormat,
}

impl Problem for FileProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::TooLarge => "too-large",
            Self::Empty => "empty",
            Self::Binary | Self::Encoding(_) => "bad-encoding",
            Self::UnknownFormat => "unknown-format",
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::TooLarge | Self::Empty => return None,
            Self::Binary => "save it as UTF-8 text; for a workbook, save each sheet as CSV",
            Self::Encoding(_) => "save the file as UTF-8",
            Self::UnknownFormat => {
                "a model is a .econ file, a .json rulebook, a .pnml net, or .csv or .tsv tables"
            }
        };
        Some(help.to_owned())
    }
}

impl File {
    /// Adds the text of the file to the sources, and says what to read it as.
    pub(crate) fn open(&self, sources: &mut Sources) -> Result<Format, Error> {
        let refuse = |problem| Error::in_file(problem, &self.name);
        if self.bytes.len() > limits::FILE_BYTES {
            return Err(refuse(FileProblem::TooLarge));
        }
        let (encoding, mark) =
            Encoding::for_bom(&self.bytes).unwrap_or_else(|| (pnml::encoding(&self.bytes), 0));
        let (text, damaged) = encoding.decode_without_bom_handling(&self.bytes[mark..]);
        if text.contains('\0') {
            return Err(refuse(FileProblem::Binary));
        }
        let file = sources.add(self.name.clone(), text.into_owned());
        let text = sources.text(file);
        if damaged {
            let (at, mark) =
                text.match_indices(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            let span = Span::new(file, at..at + mark.len());
            return Err(Error::at(FileProblem::Encoding(encoding.name()), sources, span));
        }
        if text.trim().is_empty() {
            return Err(refuse(FileProblem::Empty));
        }
        by_extension(&self.name)
            .or_else(|| by_content(text))
            .ok_or_else(|| refuse(FileProblem::UnknownFormat))
    }
}

fn by_extension(name: &str) -> Option<Format> {
    match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "econ" => Some(Format::Econ),
        "pnml" => Some(Format::Pnml),
        "json" => Some(Format::Rulebook),
        "csv" | "tsv" => Some(Format::Table),
        _ => None,
    }
}

fn by_content(text: &str) -> Option<Format> {
    let mut lines = text.split(['\n', '\r']).map(str::trim);
    let Some(first) = lines.find(|line| !line.is_empty() && !line.starts_with('#')) else {
        return Some(Format::Econ);
    };
    // `currency` also heads a column, but then a delimiter follows it.
    let (word, rest) = first.split_once(' ').unwrap_or((first, ""));
    if first.starts_with(['{', '[']) {
        Some(Format::Rulebook)
    } else if first.starts_with('<') {
        Some(Format::Pnml)
    } else if econ::starts_statement(word)
        && !rest.trim_start_matches(' ').starts_with([',', ';', '\t'])
    {
        Some(Format::Econ)
    } else {
        first.contains([',', ';', '\t']).then_some(Format::Table)
    }
}

/// One spelling for an accented name, which some systems save as a letter and a separate accent.
pub(crate) fn composed(name: Cow<'_, str>) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(&name) { name } else { Cow::Owned(name.nfc().collect()) }
}
