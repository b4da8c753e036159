//! Tables in the code pages that spreadsheets save.

use encoding_rs::{Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use multiagent_formats::{File, read};
use multiagent_model::Side;

use crate::readers::{rewrite::rewritten, start, version};

/// A table must read as it does in UTF-8, and its mended copy keep its encoding.
fn keeps_its_names(encoding: &'static Encoding, names: &[&str], price: &str) {
    let table = |first: &str| {
        let rows = names[1..].iter().map(|name| format!("{name};{price};\r\n"));
        format!("item;buy;sell\r\n{};{first};\r\n{}", names[0], rows.collect::<String>())
    };
    let save = |text: &str| [File { name: "p.csv".into(), bytes: encoding.encode(text).0.into() }];
    let (text, options) = (table(price), start("1"));
    let built = read(&save(&text), &options).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(built.model.version(), version(&[("p.csv", &text)], &options), "{text}");
    let rate = format!("buy({})", names[0]);
    let copy = rewritten(&save(&text), &options, &[(&rate, Side::Consume, "money", 7)]);
    assert_eq!(copy.unwrap(), save(&table(&price.replace('5', "7"))));
}

#[test]
fn a_table_in_a_code_page_has_its_true_names() {
    keeps_its_names(WINDOWS_1251, &["Меч", "Зелье", "Железная руда", "хлеб"], "5");
    keeps_its_names(SHIFT_JIS, &["鉄の剣", "薬草", "ポーション", "木材"], "5");
    keeps_its_names(GBK, &["铁剑", "木材", "药水", "苹果", "面包"], "5");
}

#[test]
fn one_accent_or_sign_in_windows_1252_is_not_taken_for_another_alphabet() {
    let names =
        ["axe", "café", "maçã", "œuf", "naïve", "Ø", "þorn", "poções", "Größe", "Mage’s hat"];
    for name in names {
        for price in ["5", "£5", "¥5", "5 €", "5\u{a0}€", "€\u{a0}5"] {
            keeps_its_names(WINDOWS_1252, &[name], price);
            keeps_its_names(WINDOWS_1252, &[name, "egg", "Äpfel"], price);
        }
    }
}
