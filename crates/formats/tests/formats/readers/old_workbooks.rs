//! Workbooks in the formats of OpenDocument and of Excel 97.

use multiagent_formats::{File, read};
use multiagent_model::Side;

use crate::readers::{rewrite::rewritten, typed::settled, version, xlsx::pack};

/// Written by `xlwt`. Its wheat has the format `0" per 64"`, and its cake is in euros.
const STACKS: &[u8] = include_bytes!("../../samples/xls/stacks.xls");
const CLEAN: &str = "item,quantity,buy,sell\nwheat,64,128,64\negg,,3,\ncake,,,12.5";

/// A sheet from lines of cells parted by `|`. A cell is XML, a number, or else text.
fn ods(table: &str) -> File {
    let cell = |cell: &str| match cell {
        "" => "<table:table-cell/>".to_owned(),
        _ if cell.starts_with('<') => cell.to_owned(),
        _ if cell.parse::<f64>().is_ok() => shown("float", cell, cell),
        _ => shown("string", "", cell).replace(" office:value=\"\"", ""),
    };
    let row = |line: &str| {
        let cells: String = line.split('|').map(cell).collect();
        format!("<table:table-row>{cells}</table:table-row>")
    };
    let rows: String = table.lines().map(row).collect();
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet>\
         <table:table table:name=\"Prices\">{rows}</table:table>\
         </office:spreadsheet></office:body></office:document-content>"
    );
    let parts = [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ];
    let parts = parts.map(|(path, text)| (path.to_owned(), text.into())).into();
    File { name: "book.ods".into(), ..pack(&parts) }
}

fn shown(kind: &str, value: &str, text: &str) -> String {
    format!(
        "<table:table-cell office:value-type=\"{kind}\" office:value=\"{value}\">\
         <text:p>{text}</text:p></table:table-cell>"
    )
}

fn version_of(file: File) -> String {
    read(&[file], &settled()).unwrap_or_else(|error| panic!("{error}")).model.version().into()
}

#[test]
fn a_number_format_counts_as_it_does_in_xlsx() {
    let clean = version(&[("p.csv", CLEAN)], &settled());
    assert_eq!(version_of(File { name: "p.xls".into(), bytes: STACKS.into() }), clean);
    let [buy, sell] = ["128", "64"].map(|it| shown("float", it, &format!("{it} per 64")));
    let cake = shown("currency", "12.5", "12,50 €");
    assert_eq!(
        version_of(ods(&format!("item|buy|sell\nwheat|{buy}|{sell}\negg|3\ncake||{cake}"))),
        clean
    );
    for (kind, text) in [("float", "1.5K"), ("float", "1.50E+03"), ("currency", "R 1,500.00")] {
        let book = ods(&format!("item|buy|sell\ngem|{}|1", shown(kind, "1500", text)));
        assert_eq!(
            version_of(book),
            version(&[("p.csv", "item,buy,sell\ngem,1500,1")], &settled())
        );
    }
}

#[test]
fn a_cell_may_state_no_type_and_may_have_a_remark() {
    let cell = |inside: &str| format!("<table:table-cell>{inside}</table:table-cell>");
    let name = cell("<text:p>salt<text:s/>&amp; <text:span>pepper</text:span></text:p>");
    let price =
        cell("<office:annotation><text:p>was 7</text:p></office:annotation><text:p>2,5</text:p>");
    let clean = version(&[("p.csv", "item,buy,sell\nsalt & pepper,2.5,")], &settled());
    assert_eq!(
        version_of(ods(&format!("item|buy|sell\n{name}|{price}|{}", cell("<text:p/>")))),
        clean
    );
}

#[test]
fn a_time_cell_gives_its_value_whatever_it_shows() {
    let time = "<table:table-cell office:value-type=\"time\" office:time-value=\"PT25H01M30.5S\">\
                <text:p>01:01 AM</text:p></table:table-cell>";
    let book = ods(&format!("item|buy|sell|inputs|time\nore|1|\nbar||2|ore|{time}"));
    let plain = "item,buy,sell,inputs,seconds\nore,1,,,\nbar,,2,ore,90090.5";
    assert_eq!(version_of(book), version(&[("t.csv", plain)], &settled()));
}

#[test]
fn errors_cite_the_cell() {
    let merged = shown("float", "5", "5").replacen(' ', " table:number-columns-spanned=\"2\" ", 1);
    let rows = [
        format!("gem|5|{}", shown("percentage", "0.5", "50%")),
        format!("gem|5|{}", shown("float", "5", "5K")),
        "gem|5|<table:table-cell table:formula=\"of:=1+1\"/>".to_owned(),
        format!("gem|{merged}|<table:covered-table-cell/>"),
        format!("gem|{}|{}", shown("currency", "5", "$5"), shown("currency", "3", "€3")),
    ];
    for row in rows {
        let error = read(&[ods(&format!("item|buy|sell\n{row}"))], &settled()).expect_err(&row);
        assert!(error.to_string().contains("Prices!C2"), "{error}");
    }
}

#[test]
fn a_cell_that_is_repeated_without_end_is_refused() {
    let far =
        shown("float", "1", "1").replacen(' ', " table:number-columns-repeated=\"4000000000\" ", 1);
    let error = read(&[ods(&format!("item|buy|sell\ngem|{far}"))], &settled()).unwrap_err();
    assert_eq!(error.code(), "too-large");
}

#[test]
fn a_damaged_file_is_read_or_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let refused = (0..2_000).filter(|_| {
        let mut bytes = STACKS.to_vec();
        (0..4).for_each(|_| bytes[random.usize(8..STACKS.len())] = random.u8(..));
        read(&[File { name: "p.xls".into(), bytes }], &settled()).is_err()
    });
    assert!(refused.count() > 0);
}

#[test]
fn a_mended_copy_is_refused() {
    for file in [ods("item|buy|sell\negg|3|4"), File { name: "p.xls".into(), bytes: STACKS.into() }]
    {
        let copy = rewritten(&[file], &settled(), &[("buy(egg)", Side::Consume, "money", 4)]);
        assert!(copy.unwrap_err().to_string().contains("save it as .xlsx"));
    }
}
