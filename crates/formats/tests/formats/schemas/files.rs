//! Tables in files.

use multiagent_formats::{DecimalMark, Options};

use crate::schemas::{assets, read_with, table};

const MODEL: &str =
    "table t(town, miles) from \"t.csv\"\nasset x(town, miles * 1) for t(town, miles)";

#[test]
fn a_table_reads_the_same_however_it_is_saved() {
    let clean = "town,miles\nle mans,1200.5\nnîmes,-3\n";
    let utf16 = format!("\u{feff}{}", clean.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let saved = [
        clean,
        "\u{feff}town,miles\r\nle mans,1200.50\r\n\r\nni\u{302}mes,-3\r\n,\r\n",
        "Roads\n\n Miles ;note;Town\n1.200,5;\"a;b\";le mans\n# more\n-3;;nîmes",
        "sep=;\ntown;miles\nle mans;1200,5\nnîmes;−3",
        "\"town\",\"miles\",\n\"le mans\",\"1,200.5\",\ntown,miles\n nîmes , -3 ,",
    ];
    for bytes in saved.map(Vec::from).into_iter().chain([utf16]) {
        let built = read_with(MODEL, &table(bytes)).unwrap();
        assert_eq!(assets(&built), ["x(le mans, 1200.5)", "x(nîmes, -3)"]);
    }
}

#[test]
fn a_number_in_doubt_needs_its_decimal_mark() {
    let options = table("town;miles\na;1.200");
    assert_eq!(read_with(MODEL, &options).unwrap_err().code(), "ambiguous-amount");
    let options = Options { decimal: Some(DecimalMark::Comma), ..options };
    assert_eq!(assets(&read_with(MODEL, &options).unwrap()), ["x(a, 1200)"]);
    assert_eq!(assets(&read_with(MODEL, &table("town,miles\na,1.414")).unwrap()), ["x(a, 1.414)"]);
}

#[test]
fn an_error_in_a_table_cites_its_cell() {
    for (text, code, line, column) in [
        ("town,mile\na,1", "missing-column", 1, 1),
        ("a,1\nb,2", "missing-column", 1, 1),
        ("a,1\ntown,miles\nb,2", "syntax", 1, 1),
        ("town,miles,Miles\na,1,2", "duplicate", 1, 12),
        ("town,miles\na,1\nb,1,200", "syntax", 3, 5),
        ("town,miles\na", "syntax", 2, 1),
        ("town,miles\na,1\nb,12 km", "bad-value", 3, 3),
        ("town,miles\na,", "bad-value", 2, 3),
        ("town,miles\n,1", "bad-name", 2, 1),
        ("town;miles\na;1.5\nb;2,5", "ambiguous-amount", 3, 3),
    ] {
        let error = read_with(MODEL, &table(text)).expect_err(text);
        let place = (error.file(), error.line(), error.column());
        assert_eq!(
            (error.code(), place),
            (code, (Some("t.csv"), Some(line), Some(column))),
            "{error}"
        );
    }
}

#[test]
fn an_error_in_a_schema_names_the_row() {
    let text = "table t(a) from \"t.csv\"\nasset g\nrate r(a) for t(a): (6 / a) g -> g";
    let error = read_with(text, &table("a\n3\n4")).unwrap_err();
    assert_eq!((error.file(), error.line(), error.column()), (Some("a.econ"), Some(3), Some(21)));
    assert!(error.message().starts_with("for a = 4 (t.csv:3): the amount comes to 1.5"), "{error}");
}

#[test]
fn a_file_that_cannot_be_loaded_is_an_error_at_its_path() {
    for options in [Options::default(), table("a")] {
        let error = read_with("table t(a) from \"other.csv\"", &options).err().unwrap();
        assert_eq!((error.code(), error.column()), ("unreadable", Some(17)));
    }
}

#[test]
fn a_table_that_has_lost_its_rows_is_refused() {
    let error = read_with("table t(a) from \"t.csv\"", &table("a\n")).unwrap_err();
    assert_eq!(error.code(), "empty");
}
