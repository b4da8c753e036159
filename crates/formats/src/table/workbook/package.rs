//! The zip archive of a workbook, and which part of it holds which sheet.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::Event;
use roxmltree::{Document, Node};
use rustc_hash::FxHashSet;
use zip::ZipArchive;

use super::{SHEETS, UNPACKED, WorkbookProblem, damaged};

/// Bytes in a part that only lists other parts or sheets.
const LIST_BYTES: u64 = 16 << 20;

pub(super) struct Package<'a> {
    pub(super) archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The name of each sheet, and the path of its part.
    pub(super) sheets: Vec<(String, String)>,
    /// The path of the part that lists the workbook's other parts.
    pub(super) relations: String,
    /// The path of the part that lists the sheets.
    pub(super) main: String,
    pub(super) calculation: Calculation,
}

/// What a workbook says of the saved values of its formulas.
#[derive(Clone, Copy, Default)]
pub(super) struct Calculation {
    /// `fullCalcOnLoad`: the program that saved it left them to be worked out.
    pub(super) is_requested: bool,
    /// `calcCompleted="0"`: they were worked out, and cells have changed since.
    pub(super) is_unfinished: bool,
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, WorkbookProblem> {
        let archive = archive(bytes)?;
        let (sheets, relations, main, calculation) = Default::default();
        let mut package = Self { archive, sheets, relations, main, calculation };
        package.list_sheets()?;
        Ok(package)
    }

    fn list_sheets(&mut self) -> Result<(), WorkbookProblem> {
        let root =
            self.text("_rels/.rels", LIST_BYTES).map_err(|_| WorkbookProblem::NotAWorkbook)?;
        let root = parse(&root)?;
        let main = elements(&root, "Relationship")
            .find(|it| it.attribute("Type").is_some_and(|it| it.ends_with("/officeDocument")))
            .and_then(|it| it.attribute("Target"))
            .filter(|path| path.ends_with("workbook.xml"))
            .ok_or(WorkbookProblem::NotAWorkbook)?
            .trim_start_matches('/');
        let folder = main.trim_end_matches("workbook.xml");
        self.relations = format!("{folder}_rels/workbook.xml.rels");
        let relations = self.text(&self.relations.clone(), LIST_BYTES)?;
        let book = self.text(main, LIST_BYTES)?;
        let (book, relations) = (parse(&book)?, parse(&relations)?);
        let says = |name, values: [&str; 2]| {
            elements(&book, "calcPr")
                .filter_map(|it| it.attribute(name))
                .any(|it| values.contains(&it))
        };
        self.calculation = Calculation {
            is_requested: says("fullCalcOnLoad", ["1", "true"]),
            is_unfinished: says("calcCompleted", ["0", "false"]),
        };
        self.main = main.to_owned();
        if elements(&book, "sheet").count() > SHEETS {
            return Err(WorkbookProblem::Sheets);
        }
        let (mut names, mut paths) = (FxHashSet::default(), FxHashSet::default());
        for sheet in elements(&book, "sheet") {
            let name = sheet.attribute("name").unwrap_or_default();
            let id = sheet.attributes().find(|it| it.name() == "id").map(|it| it.value());
            let target = elements(&relations, "Relationship").find(|it| it.attribute("Id") == id);
            let target = target.and_then(|it| it.attribute("Target")).unwrap_or_default();
            let path = target.strip_prefix('/').map_or(format!("{folder}{target}"), str::to_owned);
            if !names.insert(name) || !paths.insert(path.to_lowercase()) {
                return Err(WorkbookProblem::Damaged(format!("sheet `{name}` is in it twice")));
            }
            self.sheets.push((name.to_owned(), path));
        }
        Ok(())
    }

    /// Whether one sheet asks for its formulas to be worked out, as the whole workbook may.
    pub(super) fn sheet_requests_calculation(
        &mut self,
        sheet: &str,
    ) -> Result<bool, WorkbookProblem> {
        let path = self.sheets.iter().find(|(name, _)| name == sheet).map_or("", |(_, path)| path);
        let Ok(part) = self.archive.by_name(path) else { return Ok(false) };
        let (mut reader, mut bytes) =
            (quick_xml::Reader::from_reader(BufReader::new(part)), Vec::new());
        loop {
            bytes.clear();
            match reader.read_event_into(&mut bytes).map_err(damaged)? {
                Event::Start(it) | Event::Empty(it)
                    if it.local_name().as_ref() == "sheetCalcPr" =>
                {
                    let flag = it.try_get_attribute("fullCalcOnLoad").map_err(damaged)?;
                    return Ok(flag.is_some_and(|it| matches!(&*it.value, "1" | "true")));
                }
                Event::Eof => return Ok(false),
                _ => {}
            }
        }
    }

    /// The text of a part that has at most this many bytes.
    pub(super) fn text(&mut self, path: &str, most: u64) -> Result<String, WorkbookProblem> {
        let part = self.archive.by_name(path).map_err(damaged)?;
        if part.size() > most {
            return Err(WorkbookProblem::Damaged(format!("`{path}` is too large")));
        }
        io::read_to_string(part.take(most)).map_err(damaged)
    }
}

/// Refuses an archive that unpacks to too much, whatever sizes it claims.
pub(super) fn archive(bytes: &[u8]) -> Result<ZipArchive<Cursor<&[u8]>>, WorkbookProblem> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut room = UNPACKED;
    for at in 0..archive.len() {
        let part = archive.by_index(at).map_err(damaged)?;
        if part.size() > room {
            return Err(WorkbookProblem::Unpacked);
        }
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or(WorkbookProblem::Unpacked)?;
    }
    Ok(archive)
}

/// The parser recurses, so the depth is checked first.
pub(super) fn parse(xml: &str) -> Result<Document<'_>, WorkbookProblem> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut depth = 0;
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Eof => return Document::parse(xml).map_err(damaged),
            _ => {}
        }
        if depth > crate::limits::NESTING {
            return Err(WorkbookProblem::Damaged("its XML is nested too deeply".to_owned()));
        }
    }
}

pub(super) fn elements<'a, 'x>(
    document: &'a Document<'x>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'x>> {
    document.descendants().filter(move |node| node.has_tag_name(name))
}
