//! From the bytes of a file to its text and its format.

use std::borrow::Cow;

use multiagent_model::{Error, Errors, Notation, Problem, Sources, Span};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::{
    econ, encoding, game, limits, project,
    reader::{self, archive::is_archive},
    rulebook,
    table::workbook,
};

/// A file that the caller has loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// What errors call it. Its extension, if it is a known one, decides the format.
    pub name: String,
    /// A workbook, or text in UTF-8, UTF-16 or a code page such as Windows-1252 or Shift-JIS.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Econ,
    Game(game::Kind),
    Pnml,
    Project,
    /// A jq program.
    Reader,
    /// A file that a reader takes, or an archive of such.
    Rows,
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
            Self::Binary => "save it as UTF-8 text, or as an .xlsx workbook",
            Self::Encoding(_) => "save the file as UTF-8",
            Self::UnknownFormat => {
                "a model is .econ, tables, a rulebook, a .pnml net, or files that a reader takes. \
                 Give the game's whole folder, or run `multiagent init` there: it shows the \
                 records that it sees, and drafts a reader for them"
            }
        };
        Some(help.to_owned())
    }
}

/// The text of each file, at the file's own position, and what to read it as if that is
/// known. The sheets of workbooks come after them.
pub(crate) fn open_all(files: &[File]) -> Result<(Sources, Vec<Option<Format>>), Error> {
    let (mut sources, mut formats) = (Sources::default(), Vec::new());
    Errors::each(files, |file| file.open(&mut sources).map(|format| formats.push(format)))?;
    for (at, file) in files
        .iter()
        .enumerate()
        .filter(|(_, it)| workbook::is_workbook(&it.bytes) && !is_archive(&it.name))
    {
        workbook::unpack(&file.bytes, at, &mut sources)?;
    }
    Ok((sources, formats))
}

impl File {
    /// Its text, in whichever encoding it was saved.
    pub fn text(&self) -> Result<String, Error> {
        let mut sources = Sources::default();
        let file = self.decode(&mut sources)?;
        let text = Some(sources.text(file).to_owned()).filter(|text| !text.is_empty());
        text.ok_or_else(|| Error::in_file(FileProblem::Binary, &self.name))
    }

    fn open(&self, sources: &mut Sources) -> Result<Option<Format>, Error> {
        let file = self.decode(sources)?;
        let text = sources.text(file);
        let format = match text {
            _ if reader::is_program(&self.name) => Some(Format::Reader),
            "" => Some(Format::Table).filter(|_| !is_archive(&self.name)),
            _ => Format::of(&self.name, text),
        };
        match format {
            Some(Format::Econ) => sources.set_notation(file, Notation::Goods),
            Some(Format::Rulebook) => sources.set_notation(file, Notation::Effects),
            _ => {}
        }
        Ok(format)
    }

    pub(crate) fn unknown_format(&self) -> Error {
        Error::in_file(FileProblem::UnknownFormat, &self.name)
    }

    /// Adds a file that is known to be a table, with its sheets, and gives its position.
    pub(crate) fn open_table(&self, sources: &mut Sources) -> Result<usize, Error> {
        let file = self.decode(sources)?;
        if workbook::is_workbook(&self.bytes) {
            workbook::unpack(&self.bytes, file, sources)?;
        }
        Ok(file)
    }

    /// Adds the text of the file, which is empty only for a workbook or an archive, and gives its position.
    pub(crate) fn decode(&self, sources: &mut Sources) -> Result<usize, Error> {
        let refuse = |problem| Error::in_file(problem, &self.name);
        if self.bytes.len() > limits::FILE_BYTES {
            return Err(refuse(FileProblem::TooLarge));
        }
        if workbook::is_workbook(&self.bytes) || is_archive(&self.name) {
            return Ok(sources.add(self.name.clone(), String::new()));
        }
        let (text, encoding, damaged) = encoding::of(&self.bytes).decode(&self.bytes);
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
        Ok(file)
    }
}

impl Format {
    /// The format of a file of text.
    pub(crate) fn of(name: &str, text: &str) -> Option<Self> {
        let extension = name.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase();
        (project::is_project(name).then_some(Self::Project))
            .or_else(|| game::Kind::of(&extension, text).map(Self::Game))
            .or_else(|| by_extension(&extension))
            .or_else(|| by_content(&extension, text))
    }

    /// Who coverage says has read a file of prices, recipes or rules.
    pub(crate) fn reader(self) -> Option<&'static str> {
        use game::Kind::{Items, Recipes, Settings, Yaml};
        match self {
            Self::Econ => Some(".econ"),
            Self::Table => Some("tables"),
            Self::Game(Yaml | Settings) => Some("EssentialsX and GUIShop"),
            Self::Game(Items | Recipes) => Some("minecraft-data"),
            _ => None,
        }
    }
}

/// Files in which games keep their data. A comma in one does not make it a table.
const GAME_DATA: [&str; 9] = ["yml", "yaml", "toml", "xml", "lua", "ini", "cfg", "conf", "json5"];

/// What follows the last point of a path, in lower case.
pub(crate) fn ending(path: &str) -> String {
    path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase()
}

fn by_extension(extension: &str) -> Option<Format> {
    match extension {
        "econ" => Some(Format::Econ),
        "pnml" => Some(Format::Pnml),
        "csv" | "tsv" | "xlsx" | "xls" | "ods" => Some(Format::Table),
        _ => None,
    }
}

fn by_content(extension: &str, text: &str) -> Option<Format> {
    if extension == "json" {
        return rulebook::resembles(text).then_some(Format::Rulebook);
    } else if GAME_DATA.contains(&extension) && !text.trim_start().starts_with(['{', '<']) {
        return None;
    }
    let mut lines = text.split(['\n', '\r']).map(str::trim);
    let Some(first) = lines.find(|line| !line.is_empty() && !line.starts_with('#')) else {
        return Some(Format::Econ);
    };
    // `currency` also heads a column, but then a delimiter follows it.
    let (word, rest) = first.split_once(' ').unwrap_or((first, ""));
    if first.starts_with(['{', '[']) {
        rulebook::resembles(text).then_some(Format::Rulebook)
    } else if first.starts_with('<') {
        text.contains("pnml").then_some(Format::Pnml)
    } else if econ::starts_statement(word)
        && !rest.trim_start_matches(' ').starts_with([',', ';', '\t'])
    {
        Some(Format::Econ)
    } else {
        // A title may stand above the header.
        let is_header = |line: &str| line.matches([',', ';', '\t']).count() > 1;
        (first.contains([',', ';', '\t']) || lines.take(5).any(is_header)).then_some(Format::Table)
    }
}

/// One spelling for an accented name, which some systems save as a letter and a separate accent.
pub(crate) fn composed(name: Cow<'_, str>) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(&name) { name } else { Cow::Owned(name.nfc().collect()) }
}
