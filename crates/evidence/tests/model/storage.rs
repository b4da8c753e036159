//! How numbers and pairs are spelt in JSON, and how a long list of rates is kept.

use multiagent_evidence::{
    Digits, Pairs,
    document::{Rate, Rates},
};
use multiagent_kernel::{Integer, Quantity, limits};
use serde_json::json;

use crate::edited;

#[test]
fn a_number_has_one_spelling_and_a_limited_length() {
    let reads = |text: &str| serde_json::from_value::<Digits<Integer>>(json!(text)).is_ok();
    let longest = "9".repeat(limits::EVIDENCE_DIGITS);
    assert_eq!(["0", "-7", &longest].map(reads), [true; 3]);
    assert_eq!(["07", "-0", "+7", "1_0", "", &(longest + "9")].map(reads), [false; 6]);
}

#[test]
fn a_key_comes_once() {
    let error = serde_json::from_str::<Pairs>(r#"{"a": "1", "a": "2"}"#).unwrap_err();
    assert!(error.to_string().contains("duplicate key"), "{error}");
}

#[test]
fn only_a_long_list_of_rates_is_packed_and_it_reads_the_same() {
    let mut first = edited(|_| ()).unwrap().document().rates.to_vec();
    first[0].consume[0].amount = Digits(Quantity::ONE << 200);
    first[0].consume[1].amount = Digits(300u16.into());
    let mut rates = Rates::default();
    assert!(!rates.is_packed());
    rates.extend(first.clone());
    assert!(!rates.is_packed());
    rates.extend(std::iter::repeat_n(Rate::default(), 200_000));
    assert!(rates.each().zip(&first).all(|(read, written)| *read == *written) && rates.is_packed());
    assert!(rates[..2] == first && !rates.is_packed());
}
