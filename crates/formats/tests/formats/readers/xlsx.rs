//! Small workbooks, written as the standard lays them out.

use std::io::{Cursor, Read, Write};

use multiagent_formats::File;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// The styles from 1 are a percentage, a date, euros, dollars, and a count with a unit.
const STYLES: &str = r##"<styleSheet><numFmts>
<numFmt numFmtId="164" formatCode="#,##0.00\ [$€-407];[Red]\-#,##0.00\ [$€-407]"/>
<numFmt numFmtId="165" formatCode="_(&quot;$&quot;* #,##0.00_);_(&quot;$&quot;* \(#,##0.00\)"/>
<numFmt numFmtId="166" formatCode="0&quot; left&quot;"/></numFmts><cellXfs><xf numFmtId="0"/>
<xf numFmtId="9"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/>
</cellXfs></styleSheet>"##;

/// Paths and their contents.
pub(crate) type Parts = Vec<(String, Vec<u8>)>;

/// A sheet from lines of cells parted by `|`. A cell is a number, XML, or else text, which `'`
/// may open. What follows a line of `--` stands after the cells.
fn sheet(table: &str) -> String {
    let (table, rest) = table.split_once("\n--\n").unwrap_or((table, ""));
    let cell = |cell: &str| match cell {
        "" => "<c/>".to_owned(),
        _ if cell.starts_with('<') => cell.to_owned(),
        _ if cell.parse::<f64>().is_ok() => format!("<c><v>{cell}</v></c>"),
        _ => format!("<c t=\"inlineStr\"><is><t>{}</t></is></c>", cell.trim_start_matches('\'')),
    };
    let row = |line: &str| format!("<row>{}</row>", line.split('|').map(cell).collect::<String>());
    let rows: String = table.lines().map(row).collect();
    format!("<worksheet xmlns=\"{MAIN}\"><sheetData>{rows}</sheetData>{rest}</worksheet>")
}

pub(crate) fn parts(sheets: &[(&str, &str)]) -> Parts {
    let relation = |id: &str, kind: &str, target: &str| {
        format!("<Relationship Id=\"{id}\" Type=\"{RELATIONS}/{kind}\" Target=\"{target}\"/>")
    };
    let (mut list, mut relations) = (String::new(), relation("c", "calcChain", "calcChain.xml"));
    let mut parts = Vec::new();
    for (at, (name, table)) in sheets.iter().enumerate() {
        list += &format!("<sheet name=\"{name}\" sheetId=\"{at}\" r:id=\"s{at}\"/>");
        relations += &relation(&format!("s{at}"), "worksheet", &format!("worksheets/{at}.xml"));
        parts.push((format!("xl/worksheets/{at}.xml"), sheet(table)));
    }
    let book =
        format!("<workbook xmlns:r=\"{RELATIONS}\"><sheets>{list}</sheets><calcPr/></workbook>");
    let root = relation("b", "officeDocument", "xl/workbook.xml");
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!("<Relationships>{relations}</Relationships>"),
        ),
        ("xl/workbook.xml".into(), book),
        ("xl/styles.xml".into(), STYLES.into()),
        ("xl/calcChain.xml".into(), "<calcChain/>".into()),
    ]);
    parts.into_iter().map(|(path, xml)| (path, xml.into_bytes())).collect()
}

/// Replaces a text in one part.
pub(crate) fn edit(parts: &mut Parts, path: &str, old: &str, new: &str) {
    let (_, xml) = parts.iter_mut().find(|(it, _)| it == path).unwrap();
    *xml = String::from_utf8_lossy(xml).replace(old, new).into();
}

pub(crate) fn pack(parts: &Parts) -> File {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in parts {
        writer.start_file(path, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        writer.write_all(bytes).unwrap();
    }
    File { name: "book.xlsx".into(), bytes: writer.finish().unwrap().into_inner() }
}

pub(crate) fn unpack(file: &File) -> Parts {
    let mut archive = ZipArchive::new(Cursor::new(&file.bytes)).unwrap();
    let part = |at| {
        let (mut part, mut bytes) = (archive.by_index(at).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        (String::from_utf8_lossy(part.name_raw()).into_owned(), bytes)
    };
    (0..ZipArchive::new(Cursor::new(&file.bytes)).unwrap().len()).map(part).collect()
}

pub(crate) fn workbook(sheets: &[(&str, &str)]) -> [File; 1] {
    [pack(&parts(sheets))]
}
