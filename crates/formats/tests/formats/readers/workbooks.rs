use multiagent_formats::{File, Loader, Options, read};
use multiagent_model::Side;

use crate::readers::{
    open_assumptions, rate,
    rewrite::{change_each_amount, rewritten},
    start, version,
    xlsx::{edit, pack, parts, unpack, workbook},
};

/// It has a merged title, euro formats, formulas, a heading and a footnote.
const BAKERY: &[u8] = include_bytes!("../../samples/libreoffice/bakery.xlsx");

fn settled() -> Options {
    Options { unlimited_stock: true, ..start("100") }
}

fn file(name: &str, bytes: &[u8]) -> File {
    File { name: name.into(), bytes: bytes.into() }
}

fn version_of(files: &[File]) -> String {
    read(files, &settled()).unwrap_or_else(|error| panic!("{error}")).model.version().into()
}

#[test]
fn what_libreoffice_saves_reads_like_the_clean_tables() {
    let clean = [
        ("p.csv", "item,buy,sell\nwheat,2.1,1\ncrème fraîche,2.1,0.1\noven,1200.5,\ncake,,12"),
        ("r.csv", "recipe,inputs,outputs,tools\nbake,3 wheat + crème fraîche,cake,oven"),
    ];
    let german = [
        file("p.csv", include_bytes!("../../samples/libreoffice/prices-de.csv")),
        file("r.csv", include_bytes!("../../samples/libreoffice/recipes-de.csv")),
    ];
    for files in [&german[..], &[file("bakery.xlsx", BAKERY)], &[file("-", BAKERY)]] {
        assert_eq!(version_of(files), version(&clean, &settled()));
        assert_eq!(change_each_amount(files, &settled()), 9);
    }
}

#[test]
fn a_number_is_the_decimal_that_was_typed() {
    let cases = [
        ("2.0999999999999996", "2.1"),
        ("0.30000000000000004", "0.3"),
        ("1.234", "1.234"),
        ("1.00000000000001", "1.00000000000001"),
        ("1E-7", "0.0000001"),
        ("1.5E+21", "1500000000000000000000"),
        ("<c><f>100.1-100</f><v>9.9999999999994316E-2</v></c>", "0.1"),
        ("<c><f>10/3</f><v>3.3333333333333335</v></c>", "3.33333333333333"),
        ("<c t=\"str\"><f>\"\"</f><v></v></c>", ""),
        ("<c s=\"4\"><v>1200.5</v></c>", "1200.5"),
        ("'1.200,5 €", "1200.5"),
    ];
    for (cell, plain) in cases {
        let book =
            workbook(&[("P", &format!("item|buy|sell|stock\na|{cell}|1|<c s=\"5\"><v>7</v></c>"))]);
        let clean = format!("item,buy,sell,stock\na,{plain},1,7");
        let read = read(&book, &start("1")).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(read.model.version(), version(&[("p.csv", &clean)], &start("1")), "{cell}");
    }
}

#[test]
fn errors_cite_the_sheet_and_the_cell() {
    let rows = [
        "a|5|<c s=\"1\"><v>0.07</v></c>",
        "a|5|<c s=\"2\"><v>45414</v></c>",
        "<c s=\"2\"><v>45414</v></c>|5|3",
        "a|5|<c t=\"e\"><f>1/0</f><v>#DIV/0!</v></c>",
        "a|5|<c><f>B3/2</f><v/></c>",
        "a|5|<c t=\"b\"><v>1</v></c>",
        "a, b|-5|3",
        "a|'1,200|3",
        "a|<c s=\"3\"><v>5</v></c>|<c s=\"4\"><v>3</v></c>",
        "a|5|3\nb||2\n--\n<mergeCells><mergeCell ref=\"B3:B4\"/></mergeCells>",
        "a|5|3\na|4|3",
    ];
    let errors = rows.map(|row| {
        let book = workbook(&[("Ana's prices", &format!("Title\nitem|buy|sell\n{row}"))]);
        let error = read(&book, &settled()).expect_err(row);
        format!("{}: {error}", error.code())
    });
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn a_zero_that_stands_for_a_formula_not_worked_out_is_refused() {
    let mut parts = parts(&[("P", "item|buy|sell\na|5|<c><f>B2*2</f><v>0</v></c>")]);
    assert!(read(&[pack(&parts)], &settled()).is_ok());
    edit(&mut parts, "xl/workbook.xml", "calcPr", "calcPr fullCalcOnLoad=\"1\"");
    assert_eq!(read(&[pack(&parts)], &settled()).unwrap_err().code(), "bad-value");
}

#[test]
fn a_sheet_that_is_no_table_is_named() {
    let prices = ("P", "item|buy|sell\na|5|3");
    let book =
        workbook(&[("Read me", "Hello"), prices, ("Empty", ""), ("Mass", "name|value\na|3")]);
    let built = read(&book, &settled()).unwrap();
    assert_eq!(open_assumptions(built.model.document()), ["sheets"]);
    assert!(built.model.document().assumptions[0].text.contains(": `Mass`, `Read me`. "));
    assert_eq!(
        version_of(&workbook(&[prices, ("#Old", prices.1)])),
        version_of(&workbook(&[prices]))
    );
    let code = |sheets: &[_]| read(&workbook(sheets), &settled()).unwrap_err().code();
    assert_eq!(code(&[("Read me", "Hello")]), "unknown-format");
    assert_eq!(code(&[("P", "buy|sell\n5|3")]), "missing-column");
    assert_eq!(code(&[prices, ("Q", "item|buy|sel\nb|5|3")]), "unknown-column");
}

#[test]
fn a_sheet_that_only_shares_words_with_a_table_is_not_read() {
    let others = [
        "action|item|qty|chance\nchop|a|6|0.9",
        "from|to|miles\nashby|brook|30",
        "perk|cost|effect\nhaggler|2000|cheaper",
        "seed|crop|yield\na|b|3",
    ];
    for other in others {
        let book = workbook(&[("P", "item|buy|sell\na|5|3"), ("Other", other)]);
        let built = read(&book, &settled()).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(open_assumptions(built.model.document()), ["sheets"], "{other}");
    }
}

#[test]
fn a_place_names_its_sheet_and_cell() {
    let files = [file("a.econ", b"asset salt"), file("bakery.xlsx", BAKERY)];
    let built = read(&files, &settled()).unwrap();
    let place = built.origins.rate(built.model.names().rate("sell(cake)").unwrap()).unwrap();
    assert_eq!((place.line, place.column, place.cell.as_deref()), (9, 3, Some("Prices!C9")));
    assert_eq!(place.to_string(), "bakery.xlsx:Prices!C9");
}

#[test]
fn a_bomb_or_a_huge_range_is_refused() {
    let table = "item|buy|sell\na|5|3";
    let mut bomb = parts(&[("P", table)]);
    bomb.push(("xl/sharedStrings.xml".into(), vec![b' '; 257 << 20]));
    let far: String = (3..9000).map(|row| format!("\n<c r=\"XFD{row}\"><v>1</v></c>")).collect();
    let merged = format!("{table}\n--\n<mergeCells><mergeCell ref=\"B2:D1048576\"/></mergeCells>");
    let books = [
        [pack(&bomb)],
        workbook(&[("P", &(table.to_owned() + &far))]),
        workbook(&[("P", &merged)]),
    ];
    assert_eq!(books.map(|it| read(&it, &settled()).unwrap_err().code()), ["too-large"; 3]);
    let stray = format!("{table}\n<c r=\"XFD1048576\" t=\"str\"><v>x</v></c>");
    assert_eq!(version_of(&workbook(&[("P", &stray)])), version_of(&workbook(&[("P", table)])));
}

#[test]
fn cells_are_counted_over_all_sheets_even_if_they_are_empty() {
    let blank = format!("\n{}", "<c/>".repeat(2_600)).repeat(1_000);
    let table = format!("item|buy|sell\na|5|3{blank}");
    let error = read(&workbook(&[("P", &table), ("Q", &blank)]), &settled()).unwrap_err();
    assert!(error.code() == "too-large" && error.to_string().contains("`Q`"), "{error}");
}

#[test]
fn a_copy_differs_in_one_cell_of_one_part() {
    let files = [file("bakery.xlsx", BAKERY)];
    let copy = rewritten(&files, &settled(), &[("sell(wheat)", Side::Produce, "money", 95)]);
    let mut expected = unpack(&files[0]);
    let (_, sheet) = expected.iter_mut().find(|(path, _)| path.ends_with("sheet1.xml")).unwrap();
    let old = r#"<c r="C4" s="2" t="n"><f aca="false">B4-1.1</f><v>1</v></c>"#;
    *sheet =
        String::from_utf8_lossy(sheet).replace(old, r#"<c r="C4" s="2"><v>0.95</v></c>"#).into();
    assert!(unpack(&copy.unwrap()[0]) == expected);
}

#[test]
fn a_formula_that_was_filled_down_outlives_its_first_cell() {
    let first = r#"<c><f t="shared" ref="C2:C3" si="0">B2*$E$1</f><v>10</v></c>"#;
    let next = r#"<c><f t="shared" si="0"/><v>14</v></c>"#;
    let book = workbook(&[("P", &format!("item|buy|sell\na|5|{first}\nb|7|{next}"))]);
    let copy = rewritten(&book, &settled(), &[("sell(a)", Side::Produce, "money", 4)]).unwrap();
    assert_eq!(
        version_of(&copy),
        version(&[("p.csv", "item,buy,sell\na,5,4\nb,7,14")], &settled())
    );
    let parts = unpack(&copy[0]);
    assert!(String::from_utf8_lossy(&parts[0].1).contains("<c><f>B3*$E$1</f><v>14</v></c>"));
    let names_chain = |text: &str| text.contains("calcChain");
    assert!(
        !parts
            .iter()
            .any(|(path, xml)| names_chain(path) || names_chain(&String::from_utf8_lossy(xml)))
    );
}

#[test]
fn a_cell_of_an_array_formula_is_not_changed() {
    let first = r#"<c><f t="array" ref="C2:C3">B2:B3*2</f><v>10</v></c>"#;
    let book = workbook(&[("P", &format!("item|buy|sell\na|5|{first}\nb|7|14"))]);
    let copy = rewritten(&book, &settled(), &[("sell(b)", Side::Produce, "money", 4)]);
    assert_eq!(copy.unwrap_err().code(), "cannot-rewrite");
}

#[test]
fn an_amount_too_long_for_a_float_is_written_as_text() {
    let book = workbook(&[("P", "item|buy|sell\na &amp; b|<c s=\"3\"><v>5</v></c>|")]);
    let wanted = [("buy(a & b)", Side::Consume, "money", 1_000_000_000_000_000_001)];
    let copy = read(&rewritten(&book, &settled(), &wanted).unwrap(), &settled()).unwrap();
    assert_eq!(rate(copy.model.document(), "buy(a & b)"), "1000000000000000001 money -> 1 a & b");
}

fn open_in(files: &[File], options: &Options) -> Vec<String> {
    let built = read(files, options).unwrap_or_else(|error| panic!("{error}"));
    open_assumptions(built.model.document()).into_iter().map(str::to_owned).collect()
}

/// A workbook of one sheet, with these attributes in its `calcPr`.
fn flagged(table: &str, flags: &str) -> File {
    let mut parts = parts(&[("P", table)]);
    edit(&mut parts, "xl/workbook.xml", "calcPr", &format!("calcPr {flags}"));
    pack(&parts)
}

#[test]
fn formulas_that_a_workbook_calls_stale_are_an_assumption() {
    let formula = "<c><f>B2/2</f><v>3</v></c>";
    let priced = format!("item|buy|sell\na|6|{formula}");
    for flags in ["calcCompleted=\"0\"", "calcCompleted=\"false\"", "fullCalcOnLoad=\"1\""] {
        assert_eq!(open_in(&[flagged(&priced, flags)], &settled()), ["stale"], "{flags}");
        let beside = format!("item|buy|sell|# half\na|6|3|{formula}");
        assert!(open_in(&[flagged(&beside, flags)], &settled()).is_empty(), "{flags}");
    }
    assert!(open_in(&[flagged(&priced, "calcCompleted=\"1\"")], &settled()).is_empty());
    let by_sheet = format!("{priced}\n--\n<sheetCalcPr fullCalcOnLoad=\"1\"/>");
    assert_eq!(open_in(&[flagged(&by_sheet, "")], &settled()), ["stale"]);
    let spilt = "# id|item|buy|sell\n<c><f t=\"array\" ref=\"A2:D2\">Q!A1:D1</f><v>1</v></c>|a|6|3";
    assert_eq!(open_in(&[flagged(spilt, "fullCalcOnLoad=\"1\"")], &settled()), ["stale"]);
}

#[test]
fn a_table_statement_asks_about_stale_formulas_too() {
    let book = flagged("item|cost\na|<c><f>2*3</f><v>6</v></c>", "calcCompleted=\"0\"");
    let rules = b"table costs(item, cost) from \"book.xlsx\"\ncurrency gold\n\
                  rate sell(item) for costs(item, cost): nothing -> cost gold";
    let loader = Some(Loader::new(move |_, _| Ok(book.clone())));
    let options = Options { loader, ..Options::default() };
    assert_eq!(open_in(&[file("a.econ", rules)], &options), ["stale"]);
}

#[test]
fn a_copy_is_stale_if_a_formula_may_read_a_changed_cell() {
    let copy_with = |formula: &str| {
        let table = format!("item|buy|sell\na|5|9\nb|<c><f>{formula}</f><v>7</v></c>|1");
        let wanted = [("sell(a)", Side::Produce, "money", 4)];
        rewritten(&workbook(&[("P", &table)]), &settled(), &wanted).unwrap()
    };
    for formula in [
        "C2-2",
        "$c$2",
        "'P'!C2",
        "SUM(A1:D2)",
        "MAX(C:C)",
        "SUM(2:2)",
        "INDIRECT(E1)",
        "T[sell]",
        "fee",
    ] {
        let copy = copy_with(formula);
        assert_eq!(open_in(&copy, &settled()), ["changed-cells"], "{formula}");
        let asks = |xml: &[u8]| String::from_utf8_lossy(xml).contains("fullCalcOnLoad=\"1\"");
        assert!(unpack(&copy[0]).iter().any(|(_, xml)| asks(xml)), "{formula}");
    }
    for formula in ["B2+2", "ROUND(C3*7,0)", "Other!C2", "SUM(D:E)", "IF(A2=\"C2\",1,7)"] {
        assert!(open_in(&copy_with(formula), &settled()).is_empty(), "{formula}");
    }
}

#[test]
fn a_format_never_changes_what_a_number_is_taken_for() {
    let shown_as = |format: &str| {
        let mut parts = parts(&[("P", "item|buy|sell\na|<c s=\"5\"><v>1500</v></c>|")]);
        edit(&mut parts, "xl/styles.xml", "0&quot; left&quot;", &format.replace('"', "&quot;"));
        let built = read(&[pack(&parts)], &settled()).map_err(|error| error.code())?;
        Ok(rate(built.model.document(), "buy(a)"))
    };
    for format in [
        "[$R-1C09] #,##0.00",
        "[$S/-280A]0",
        "[$-409]#,##0",
        r#"[>=1000000]0.0,,"M";[>=1000]0.0,"K";0"#,
        r#"#,##0," K €""#,
        r#"[=0]"n/a";0"#,
    ] {
        assert_eq!(shown_as(format), Ok("1500 money -> 1 a".to_owned()), "{format}");
    }
    for format in [r#"0" per 64""#, r#"0"/64""#, r#"[=0]0;0" per 64""#] {
        assert_eq!(shown_as(format), Ok("1500 money -> 64 a".to_owned()), "{format}");
    }
    for format in [r#"0"000""#, r#"0"K""#, r#"0" for 2 or 3""#] {
        assert_eq!(shown_as(format), Err("bad-amount"), "{format}");
    }
}

fn merged(table: &str, regions: &[&str]) -> [File; 1] {
    let regions: String = regions.iter().map(|it| format!("<mergeCell ref=\"{it}\"/>")).collect();
    workbook(&[("P", &format!("{table}\n--\n<mergeCells>{regions}</mergeCells>"))])
}

#[test]
fn a_price_over_buy_and_sell_is_refused_even_as_text() {
    for table in ["item|buy|sell\na|$5", "item|buy|sell\na|'5", "item|buy|sell\na|5"] {
        assert_eq!(read(&merged(table, &["B2:C2"]), &settled()).unwrap_err().code(), "bad-value");
    }
    let first = merged("buy|sell|item\n$5||a", &["A2:B2"]);
    assert_eq!(read(&first, &settled()).unwrap_err().code(), "bad-value");
}

#[test]
fn a_header_may_take_two_rows() {
    let clean = version(&[("p.csv", "item,buy,sell\na,10,12")], &settled());
    let tall = merged("item|buy|sell|# kg\n\na|10|12|3", &["A1:A2", "B1:B2", "C1:C2", "D1:D2"]);
    let grouped = |group| merged(&format!("Item|{group}\n|Buy|Sell\na|10|12"), &["A1:A2", "B1:C1"]);
    assert_eq!([version_of(&tall), version_of(&grouped("Price"))], [clean.clone(), clean]);
    assert!(read(&grouped("Price per stack"), &settled()).is_err());
}
