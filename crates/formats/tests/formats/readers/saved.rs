//! Tables as people save them. Each must give the version of the clean file.

use multiagent_formats::{DecimalMark, File, Options, read};
use multiagent_model::Side;

use crate::readers::{document, open_assumptions, opening, rate, read_texts, start, version};

const CLEAN: &str = "item,buy,sell\ncafé au lait,2.5,1\ncake,,1200.75\negg,3,\n";
const RECIPES: &str = "recipe,inputs,outputs\nbake,1200 egg + 0.5 café au lait,cake\n";

/// UTF-8 with and without a mark, both kinds of UTF-16, and Windows-1252.
pub(crate) fn encodings(text: &str) -> Vec<Vec<u8>> {
    let latin = text.chars().map(|c| if c == '€' { 0x80 } else { u8::try_from(c).unwrap() });
    let mut forms = vec![latin.collect()];
    let marked = format!("\u{feff}{text}");
    forms.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
    forms.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
    forms.extend([text.into(), marked.into()]);
    forms
}

fn read_alike(clean: &str, saved: &[impl AsRef<str>]) {
    let options = Options::default();
    for text in saved.iter().map(AsRef::as_ref) {
        let built = read_texts(&[("a.csv", text)], &options);
        let built = built.unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(built.model.version(), version(&[("b.csv", clean)], &options), "{text}");
    }
}

#[test]
fn every_encoding_reads_alike() {
    for bytes in encodings(
        "item\tbuy\tsell\r\ncafé au lait\t2,50 €\t1 €\r\ncake\t\t1\u{a0}200,75 €\r\negg\t3 €\t\r\n",
    ) {
        let built = read(&[File { name: "a.txt".into(), bytes }], &start("1")).unwrap();
        assert_eq!(built.model.version(), version(&[("b.csv", CLEAN)], &start("1")));
    }
}

#[test]
fn every_style_of_number_and_sign_reads_alike() {
    let styles = [
        ["2.50", "1.00", "1200.750", "3.0"],
        ["2,5", "1", "1200,75", "3"],
        ["25e-1", "1E0", "1.20075E+03", "0.003e3"],
        ["$2.50", "$1", "$1,200.75", "$ 3.00"],
        ["2,50 €", "1,00 €", "1.200,75 €", "3,000€"],
        ["EUR 2,5", "€1", "1 200,75 eur", "3"],
        ["2,5\u{a0}zł", "1 PLN", "1\u{a0}200,75\u{a0}zł", "3 zł"],
        ["2,5", "1", "1\u{202f}200,75", "3"],
        ["Fr. 2.50", "Fr.1", "Fr. 1'200.75", "3"],
        ["CHF 2.50", "CHF 1", "CHF 1’200.75", "3 CHF"],
        ["R$ 2,50", "R$ 1", "R$ 1.200,75", "R$3"],
        ["$2.50 USD", "1 USD", "US$1,200.75", "3"],
        ["2.5 coins", "1 coin", "1,200.75 Coins", "3 coins"],
    ];
    for [a, b, c, d] in styles {
        let table =
            format!("item|buy|sell\ncafé au lait|\"{a}\"|\"{b}\"\ncake||\"{c}\"\negg|\"{d}\"|\n");
        let bare = table.replace('"', "");
        let declared = format!("sep=|\r\n{bare}");
        read_alike(
            CLEAN,
            &[table.replace('|', ","), bare.replace('|', ";"), bare.replace('|', "\t"), declared],
        );
    }
    read_alike("item,buy,sell\na,12345678,0.5", &["item;buy;sell\na;₹1,23,45,678;.5"]);
    read_alike("item,buy,sell\na,1200,5", &["item,buy,sell\na,\"$1,200\",$5"]);
}

#[test]
fn sums_take_the_same_numbers() {
    let sums = ["1.200 egg + 0,5", "1\u{a0}200 egg+0,50", "1'200\u{a0}egg + 0.5", "1,200 egg + .5"];
    let saved = sums
        .map(|it| format!("Name;Ingredients;Result\nbake;{it} cafe\u{301} au\u{a0}lait;1 cake"));
    read_alike(RECIPES, &saved);
}

#[test]
fn the_flag_settles_only_what_is_in_doubt() {
    let price = |row: &str, mark| {
        let options = Options { decimal: Some(mark), ..start("1") };
        let built = read_texts(&[("p.csv", &format!("item;buy;sell\n{row}"))], &options);
        built.map(|it| rate(it.model.document(), "buy(a)")).map_err(|error| error.code())
    };
    assert_eq!(price("a;1.200;", DecimalMark::Comma), Ok("1200 money -> 1 a".into()));
    assert_eq!(price("a;1,200;", DecimalMark::Point), Ok("1200 money -> 1 a".into()));
    assert_eq!(price("a;1.200;", DecimalMark::Point), Ok("120 money -> 1 a".into()));
    assert_eq!(price("a;1,2;", DecimalMark::Point), Ok("120 money -> 1 a".into()));
    assert_eq!(price("a;1.200;1,2", DecimalMark::Point), Err("ambiguous-amount"));
}

#[test]
fn headers_have_other_names() {
    let headers = [
        "Item Name,Buy price,Sell price",
        "NAME,buy_price,sellPrice",
        "Product,Cost,Value",
        "item,Buy (€),Sell Price [EUR]",
        "item,Buy price in EUR,Sell €",
        "item,Buying price (gold),Selling price (gold)",
    ];
    read_alike(CLEAN, &headers.map(|it| CLEAN.replace("item,buy,sell", it)));
}

#[test]
fn titles_headings_notes_and_totals_are_passed_over() {
    let saved = [
        format!("Shop prices, buy and sell\nVersion,3\nBy,Ana,for the team\n,,\n{CLEAN}"),
        format!("{CLEAN}\n,,\nAll prices are before tax\n# Ana, 2024\n"),
        format!("{CLEAN}Total,5.5,1201.75\n"),
        CLEAN.replace("cake", "\nCake,,\nitem,buy,sell\nTier 2\ncake"),
        "sell,buy,item\nDrinks,,\n1,2.5,café au lait\n1200.75,,cake\n,3,egg\nThe end,,".into(),
        ";;;\n;Prices;;\n;item;buy;sell\n;café au lait;2,5;1;;ask Ana\n;cake;;1200,75\n;egg;3"
            .into(),
    ];
    read_alike(CLEAN, &saved);
    read_alike(RECIPES, &[RECIPES.replace("bake", "Cakes,,\n\nbake") + "Last changed in May\n"]);
}

#[test]
fn a_row_with_a_price_is_never_taken_for_a_note() {
    read_alike("item,buy,sell\na,5,3", &["notes,item,buy,sell\n# best seller,a,5,3"]);
    for row in ["b;5", "b\t5\t3", "b 5 3"] {
        let built = read_texts(&[("p.csv", &format!("item,buy,sell\na,5,3\n{row}"))], &start("1"));
        assert_eq!(built.unwrap_err().code(), "bad-row", "{row}");
    }
}

#[test]
fn a_total_that_is_no_sum_is_an_item() {
    let model = document(&[("p.csv", "item,buy,sell\na,5,3\nTotal,5,4")], &start("1"));
    assert_eq!(rate(&model, "sell(Total)"), "1 Total -> 4 money");
}

#[test]
fn a_harmless_column_changes_nothing() {
    let headers =
        ["Weight", "stack size", "SKU", "Level", "shop notes", "Margin %", "Bemerkung", "name"];
    let saved = headers
        .map(|it| format!("item,buy,sell,{it}\ncafé au lait,2.5,1,high\ncake,,1200.75,x\negg,3,,"));
    read_alike(CLEAN, &saved);
    read_alike(CLEAN, &[",item,buy,sell\n0,café au lait,2.5,1\n1,cake,,1200.75\n2,egg,3,"]);
}

#[test]
fn data_that_is_not_read_is_an_assumption() {
    let options = Options { unlimited_stock: true, ..start("1") };
    let cases = [
        ("apple,1,2\nitem,buy,sell\npear,5,3", "rows"),
        ("item;buy;sell\npear;5;3;64", "columns"),
        ("item,buy,sell,,before,after\npear,5,3,,pear,2 pear", "columns"),
    ];
    for (table, id) in cases {
        assert_eq!(open_assumptions(&document(&[("p.csv", table)], &options)), [id], "{table}");
    }
}

#[test]
fn each_currency_may_have_its_own_sign() {
    let table = "item,buy,sell,currency\na,$5,,USD\na,,4 €,EUR\nb,2 gems,,gem";
    let built = read_texts(&[("p.csv", table)], &start("1")).unwrap();
    assert_eq!(built.currencies, ["EUR", "USD", "gem"]);
    assert_eq!(rate(built.model.document(), "sell(a, EUR)"), "1 a -> 4 EUR");
    let declared = read_texts(&[("p.csv", table), ("a.econ", "currency gem")], &start("1"));
    assert_eq!(declared.unwrap().currencies, ["gem", "EUR", "USD"]);
}

#[test]
fn a_place_names_its_cell() {
    let table = "sep=;\nPrices\n\nnotes;item;buy;sell\n\"two\nlines\";a;5;3\n;b;€ 7;";
    let built = read_texts(&[("p.csv", table)], &start("1")).unwrap();
    let buy = built.model.names().rate("buy(b)").unwrap();
    let place = built.origins.amount(buy, Side::Consume, None, "money").unwrap();
    assert_eq!((place.line, place.column, place.cell.as_deref()), (7, 6, Some("C5")));
}

#[test]
fn with_recipes_alone_the_player_starts_with_every_item() {
    let files = [("r.csv", "recipe,inputs,outputs,tools\nsplit,block,9 ingot,saw")];
    let assumed = document(&files, &Options::default());
    assert_eq!(open_assumptions(&assumed), ["start"]);
    assert_eq!(opening(&assumed)[0], "1000000000 player.block");
    let given = document(&files, &start("5"));
    assert_eq!(opening(&given), ["5 player.block", "5 player.ingot", "5 player.saw"]);
    assert!(given.assumptions.is_empty());
    let stated = [files[0], ("a.econ", "account me: 2 block + saw")];
    assert_eq!(opening(&document(&stated, &Options::default())), ["2 me.block", "1 me.saw"]);
}
