//! Amounts, suggestions, and errors in documents that were made in Rust.

use std::sync::Arc;

use multiagent_evidence::{
    Digits, Document,
    document::{Account, Asset, Good, Rate},
};
use multiagent_kernel::{Integer, Quantity, RateId, limits};
use multiagent_model::{
    AmountError, Draft, Error, Sources, Span, build, format_amount, nearest, parse_amount,
};

#[test]
fn major_units_become_minor_units() {
    let cases = [
        ("12.50", 2, 1250),
        ("12.5", 2, 1250),
        ("12", 2, 1200),
        (".5", 1, 5),
        ("0", 3, 0),
        ("007", 0, 7),
        ("18446744073709551616", 0, 1u128 << 64),
        ("99999999999999999.99", 2, 9_999_999_999_999_999_999),
    ];
    for (text, decimals, minor) in cases {
        assert_eq!(parse_amount(text, decimals), Ok(Quantity::from(minor)), "{text}");
    }
}

#[test]
fn an_amount_is_never_rounded() {
    for (text, decimals) in [("12.505", 2), ("0.5", 0), ("1.000", 0)] {
        let refusal = AmountError::TooManyDecimals { text: text.into(), decimals };
        assert_eq!(parse_amount(text, decimals), Err(refusal));
    }
}

#[test]
fn only_plain_digits_are_an_amount() {
    for text in
        [".", "5.", "1.2.3", "+5", " 5", "1e3", "0x10", "1_000", "５", "$5", "NaN", "-", ","]
    {
        assert_eq!(parse_amount(text, 2), Err(AmountError::Malformed(text.into())));
    }
    assert_eq!(parse_amount("", 2), Err(AmountError::Empty));
    assert_eq!(parse_amount("-5", 2), Err(AmountError::Negative("-5".into())));
    assert_eq!(parse_amount("1,000", 2), Err(AmountError::Comma("1,000".into())));
}

#[test]
fn the_limit_on_digits_counts_minor_units() {
    let nines = "9".repeat(limits::DIGITS);
    assert_eq!(parse_amount(&nines, 0), Ok(Quantity::from(10u8).pow(limits::DIGITS) - 1u8));
    assert_eq!(parse_amount(&nines, 1), Err(AmountError::TooManyDigits));
}

#[test]
fn an_amount_is_shown_with_every_decimal_place() {
    let cases =
        [(1250, 2, "12.50"), (5, 3, "0.005"), (-50, 2, "-0.50"), (0, 1, "0.0"), (-7, 0, "-7")];
    for (minor, decimals, text) in cases {
        assert_eq!(format_amount(&Integer::from(minor), decimals), text);
    }
}

#[test]
fn a_shown_amount_reads_back_as_itself() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let (minor, decimals) = (random.u128(..) >> random.u32(..128), random.u32(..=36));
        assert_eq!(
            parse_amount(&format_amount(&minor.into(), decimals), decimals),
            Ok(minor.into())
        );
    }
}

#[test]
fn a_suggestion_is_close_or_absent() {
    let names = ["potion", "portion", "gold", "bold", "a", "épée"];
    let cases = [
        ("potoin", Some("potion")),
        ("GOLD", Some("gold")),
        ("cold", Some("bold")),
        ("epée", Some("épée")),
        ("sword", None),
        ("b", None),
        ("", None),
    ];
    for (typo, meant) in cases {
        assert_eq!(nearest(typo, names), meant, "{typo}");
    }
}

fn sale_of(asset: &str) -> Document {
    let mut document = Document::new("player");
    document.accounts.push(Account { name: "player".into(), ..Account::default() });
    document.assets.push(Asset { name: "potion".into(), ..Asset::default() });
    let consume = vec![Good { of: None, asset: asset.into(), amount: Digits(Quantity::ONE) }];
    document.rates.push(Rate { name: "sell".into(), consume, ..Rate::default() });
    document
}

#[test]
fn a_document_from_rust_has_no_origins() {
    assert_eq!(build(sale_of("potion")).unwrap().origins.rate(RateId::new(0)), None);
}

#[test]
fn a_fault_in_a_document_from_rust_names_its_declaration() {
    let error = build(sale_of("potoin")).unwrap_err();
    assert_eq!(
        error.to_string(),
        "rate `sell`: no asset `potoin` is declared (did you mean `potion`?)"
    );
    assert_eq!((error.code(), error.file(), error.line()), ("unknown-name", None, None));
}

/// An error that quotes the word that it points at.
fn error_at(text: &str, word: &str) -> Error {
    let (mut sources, start) = (Sources::default(), text.find(word).unwrap());
    let span = Span::new(sources.add("f\u{1b}".into(), text.into()), start..start + word.len());
    Draft::new(Document::new("player"), Arc::new(sources))
        .error(AmountError::Malformed(word.into()), span)
}

#[test]
fn lines_end_in_any_break_and_columns_count_characters() {
    let error = error_at("a\r\nb\rc\néé word \r\nd", "word");
    let snippet = error.snippet().unwrap();
    assert_eq!((error.line(), error.column()), (Some(4), Some(4)));
    assert_eq!((snippet.text.as_str(), snippet.underline.clone()), ("éé word ", 5..9));
}

#[test]
fn a_huge_line_and_a_huge_word_are_clipped() {
    let wide = "é".repeat(100_000);
    let error = error_at(&format!("{wide}word{wide}"), "word");
    let snippet = error.snippet().unwrap();
    assert_eq!((&snippet.text[snippet.underline.clone()], error.column()), ("word", Some(100_001)));
    assert!(
        snippet.text.len() < 1_000 && snippet.text.starts_with('…') && snippet.text.ends_with('…')
    );
    let error = error_at(&wide, &wide);
    assert!(error.message().len() < 1_000 && error.message().ends_with("is not an amount"));
}

#[test]
fn no_text_of_an_error_can_steer_a_terminal() {
    let error = error_at("\u{7}\u{202e} \u{1b}[2J", "\u{1b}[2J");
    let snippet = error.snippet().unwrap();
    assert!(!format!("{error}{}", snippet.text).contains(['\u{7}', '\u{1b}', '\u{202e}']));
    assert_eq!(&snippet.text[snippet.underline.clone()], "\u{fffd}[2J");
}

#[test]
fn a_position_counts_lines_and_characters() {
    let (mut sources, long) = (Sources::default(), "€".repeat(1024));
    let text = format!("é,b\r\n\"c\rd\",{long}x\n");
    let file = sources.add("a.csv".into(), text.clone());
    let bytes = ['é', 'b', 'c', 'd', 'x'].map(|letter| text.find(letter).unwrap());
    let due = [(1, 1), (1, 3), (2, 2), (3, 1), (3, 1028)];
    assert_eq!(bytes.map(|byte| sources.position(file, byte)), due);
    assert_eq!(sources.position(file, text.len()), (4, 1));
}
