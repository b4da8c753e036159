//! The zip archive of a workbook, and which part of it holds which sheet.

use std::io::{self, Cursor, Read};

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
    /// Whether the program that saved it left its formulas to be worked out.
    pub(super) needs_calculation: bool,
}

impl<'a> Package<'a> {
    /// Refuses an archive that unpacks to too much, whatever sizes it claims.
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, WorkbookProblem> {
        if !bytes.starts_with(b"PK") {
            return Err(WorkbookProblem::NotXlsx);
        }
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
        let (sheets, relations, needs_calculation) = Default::default();
        let mut package = Self { archive, sheets, relations, needs_calculation };
        package.list_sheets()?;
        Ok(package)
    }

    fn list_sheets(&mut self) -> Result<(), WorkbookProblem> {
        let root = self.text("_rels/.rels", LIST_BYTES).map_err(|_| WorkbookProblem::NotXlsx)?;
        let root = parse(&root)?;
        let main = elements(&root, "Relationship")
            .find(|it| it.attribute("Type").is_some_and(|it| it.ends_with("/officeDocument")))
            .and_then(|it| it.attribute("Target"))
            .filter(|path| path.ends_with("workbook.xml"))
            .ok_or(WorkbookProblem::NotXlsx)?
            .trim_start_matches('/');
        let folder = main.trim_end_matches("workbook.xml");
        self.relations = format!("{folder}_rels/workbook.xml.rels");
        let relations = self.text(&self.relations.clone(), LIST_BYTES)?;
        let book = self.text(main, LIST_BYTES)?;
        let (book, relations) = (parse(&book)?, parse(&relations)?);
        self.needs_calculation = elements(&book, "calcPr")
            .any(|it| matches!(it.attribute("fullCalcOnLoad"), Some("1" | "true")));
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

    /// The text of a part that has at most this many bytes.
    pub(super) fn text(&mut self, path: &str, most: u64) -> Result<String, WorkbookProblem> {
        let part = self.archive.by_name(path).map_err(damaged)?;
        if part.size() > most {
            return Err(WorkbookProblem::Damaged(format!("`{path}` is too large")));
        }
        io::read_to_string(part.take(most)).map_err(damaged)
    }
}

/// The parser recurses, so the depth is checked first.
pub(super) fn parse(xml: &str) -> Result<Document<'_>, WorkbookProblem> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut depth = 0;
    loop {
        match reader.read_event().map_err(damaged)? {
            quick_xml::events::Event::Start(_) => depth += 1,
            quick_xml::events::Event::End(_) => depth -= 1,
            quick_xml::events::Event::Eof => return Document::parse(xml).map_err(damaged),
            _ => {}
        }
        if depth > multiagent_kernel::limits::NESTING {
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
