//! How numbers and pairs are spelt in JSON.

use multiagent_evidence::{Digits, Pairs};
use multiagent_kernel::{Integer, limits};
use serde_json::json;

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
fn a_number_of_any_size_is_written_as_its_digits() {
    for text in ["0", "7", "-7", "18446744073709551615", "18446744073709551616", &"9".repeat(60)] {
        assert_eq!(json!(Digits(text.parse::<Integer>().unwrap())), json!(text));
    }
}
