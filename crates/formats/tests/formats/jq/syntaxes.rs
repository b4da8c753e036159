//! Each kind of file gives the same model, and a mend changes only its digits.

use multiagent_formats::{Change, rescaled, rewrite};
use multiagent_model::Side;

use super::*;

const ENTRIES: &str = "to_entries[] | {item: .key, sell: .value}";

/// The price of an egg is 2.50, on the second line.
const SHOPS: [(&str, &str, &str); 6] = [
    ("a.json", "{ // Äpfel\n \"egg\": 2.50, \"ham\": 7, }", ENTRIES),
    ("a.yml", "ham: 7 # Äpfel\r\negg: 2.50\r\n", ENTRIES),
    ("a.toml", "ham = 7 # Äpfel\negg = 2.50", ENTRIES),
    (
        "a.xml",
        "<shop><!-- Äpfel --><ham>7</ham>\n<egg> 2.50 </egg></shop>",
        ".children[] | {item: .tag, sell: (.text | tonumber)}",
    ),
    (
        "b.xml",
        "<shop><a id='ham' pays='7'/>\n<a id=\"egg\" pays=\"2.50\"/></shop>",
        ".children[].attributes | {item: .id, sell: .pays}",
    ),
    (
        "a.txt",
        "HAM, 7, Äpfel\r\nEGG, 2.50",
        r#".[] | ascii_downcase | split(",") | {item: .[0], sell: (.[1] | tonumber)}"#,
    ),
];

fn selling_egg_for(built: &Built, amount: u32) -> Change {
    let rate = built.model.names().rate("sell(egg)").unwrap();
    Change { rate, side: Side::Produce, of: None, asset: "money".into(), amount: amount.into() }
}

#[test]
fn every_syntax_gives_one_model_and_is_mended_in_place() {
    let mut versions = Vec::new();
    for (name, text, body) in SHOPS {
        let files = files(&[("game.jq", &reader(name, body)), (name, text)]);
        let built = read(&files, &Options::default()).unwrap_or_else(|error| panic!("{error}"));
        let change = selling_egg_for(&built, 110);
        let place = built.origins.rate(change.rate).unwrap();
        assert_eq!((&*place.file, place.line), (name, 2));
        let copies = rewrite(&files, &built, &[change]).unwrap();
        assert_eq!(copies[1].bytes, text.replace("2.50", "1.10").as_bytes());
        versions.push(built.model.version().to_owned());
    }
    assert!(versions.iter().all(|version| *version == versions[0]), "{versions:?}");
}

#[test]
fn a_number_that_a_price_is_in_proportion_to_is_rounded_against_the_player() {
    // The price of ham says whether money has cents.
    for (written, price, ham, amount, expected) in [
        ("4000", ". / 2", "1", 1723, "3446"),
        ("31", ". * 2", "1", 41, "20"),
        ("1250", ". / 100", "0.5", 1101, "1101"),
        ("30", ". * 1.5", "0.5", 4400, "29.3"),
        ("3.0", ". * 1.5", "0.5", 100, "0.66"),
    ] {
        let body =
            format!("{{item: \"egg\", sell: (.egg | {price})}}, {{item: \"ham\", sell: .ham}}");
        let text = format!("egg: {written}\nham: {ham}");
        let files = files(&[("game.jq", &reader("a.yml", &body)), ("a.yml", &text)]);
        let built = read(&files, &Options::default()).unwrap();
        let change = selling_egg_for(&built, amount);
        assert_eq!(rescaled(&built, &change), Some((written.into(), expected.into())), "{price}");
        let copies = rewrite(&files, &built, &[change]).unwrap();
        assert_eq!(copies[1].bytes, format!("egg: {expected}\nham: {ham}").as_bytes());
    }
}

#[test]
fn a_sum_is_cited_and_never_mended() {
    let body = r#"{item: "egg", sell: (.base + .tip)}"#;
    let files = files(&[("game.jq", &reader("a.yml", body)), ("a.yml", "tip: 1\nbase: 4")]);
    let built = read(&files, &Options::default()).unwrap();
    let change = selling_egg_for(&built, 3);
    assert_eq!(built.origins.rate(change.rate).unwrap().line, 2);
    assert_eq!(rewrite(&files, &built, &[change]).unwrap_err().code(), "cannot-rewrite");
}

#[test]
fn a_key_that_comes_twice_opens_an_assumption() {
    for file in [("a.json", r#"{"egg": 9, "egg": 1}"#), ("a.yml", "egg: 9\negg: 1")] {
        let built = attempt(ENTRIES, file).unwrap();
        assert_eq!(built.model.document().rates[0].produce[0].amount.0, 1u8.into());
        let doubt = built.model.open_assumptions().find(|it| it.id == "repeated-keys");
        assert!(doubt.unwrap().text.contains("`egg`"));
    }
}

#[test]
fn a_damaged_file_is_read_or_refused_and_never_panics() {
    let mut random = fastrand::Rng::with_seed(3);
    let pieces = ["", "é", ":", "\n", "'", "\"", "[", "}", "<", "&", "=", "-", "\r", "#", "9", "|"];
    let mut outcomes = [0; 2];
    for _ in 0..600 {
        let (name, text, body) = random.choice(SHOPS).unwrap();
        let mut texts = [reader(name, body), text.to_owned()];
        let damaged = &mut texts[random.usize(..2)];
        let mut chars: Vec<_> = damaged.chars().collect();
        let start = random.usize(..chars.len() - 2);
        chars.splice(start..start + random.usize(..3), random.choice(pieces).unwrap().chars());
        *damaged = String::from_iter(chars);
        let files = files(&[("game.jq", &texts[0]), (name, &texts[1])]);
        outcomes[usize::from(read(&files, &Options::default()).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn a_header_finds_its_words_in_a_code_page() {
    for has in ["egg", "Käse"] {
        let program = format!(
            "module {{files: {{a: {{glob: \"*.yml\", has: \"{has}\"}}}}}}; $a[].data | {ENTRIES}"
        );
        let mut files = files(&[("game.jq", &program), ("a.yml", "")]);
        files[1].bytes = b"egg: 1\nK\xe4se: 2".to_vec();
        assert!(
            read(&files, &Options::default()).unwrap().model.names().rate("sell(Käse)").is_ok()
        );
    }
}
