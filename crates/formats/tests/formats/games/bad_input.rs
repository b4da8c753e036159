//! Files that are refused, and where the error points.

use super::*;

/// The text must be refused with this code, at the place of its `«`.
#[track_caller]
fn refused(others: &[Text], name: &str, code: &str, marked: &str) {
    let text = marked.replace('«', "");
    let files = [others, &[(name, &text)]].concat();
    let Err(error) = attempt(&files, &Options::default()) else { panic!("read: {marked}") };
    assert_eq!((error.code(), error.file()), (code, Some(name)), "{error}");
    let before: Vec<_> = marked.split_once('«').expect("a mark").0.split('\n').collect();
    let place = (Some(before.len()), Some(before[before.len() - 1].chars().count() + 1));
    assert_eq!((error.line(), error.column()), place, "{error}");
}

#[test]
fn yaml_errors_point_at_the_value() {
    for (code, text) in [
        ("duplicate", "worth:\n  égg: 1\n  «égg: 2"),
        ("ambiguous-amount", "worth:\n  egg: «1,000"),
        ("ambiguous-amount", "worth:\n  egg: «010"),
        ("bad-amount", "worth:\n  egg: «$5"),
        ("bad-amount", "worth:\n  egg: «.inf"),
        ("too-large", "worth:\n  egg: «1e9999"),
        ("too-many-decimals", "worth:\n  egg: «1e-40"),
        ("bad-value", "worth:\n  egg: «[1]"),
        ("bad-value", "worth:\n  egg:\n    «ham: 1"),
        ("bad-value", "worth: «5"),
        ("bad-name", "worth:\n  «money: 5"),
        ("syntax", "worth:\n  egg: 1\n    ham«: 2"),
        ("syntax", "worth: { egg: 1 }\n---\n«more"),
        ("negative-amount", "A:\n  '1':\n    id: EGG\n    buy-price: «-1"),
        ("bad-amount", "A:\n  '1':\n    id: EGG\n    sell-price: «true"),
        ("bad-value", "A:\n  '«1':\n    buy-price: 1"),
        ("duplicate", "A:\n  '1':\n    id: EGG\n    buy-price: 1\n    «Buy-Price: 2"),
    ] {
        refused(&[], "f.yml", code, text);
    }
}

#[test]
fn yaml_that_would_blow_up_is_refused() {
    let level = |at| format!("a{}: &a{0} [{}]\n", at + 1, format!("*a{at}, ").repeat(10));
    let wide = format!("a0: &a0 x\n{}", (0..12).map(level).collect::<String>());
    let link = |at| format!("a{}: &a{0} [*a{at}]\n", at + 1);
    let chain = format!("a0: &a0 x\n{}", (0..1000).map(link).collect::<String>());
    let (deep, own) = ("- ".repeat(100_000), "worth: &a { egg: *a }".to_owned());
    for text in [wide, chain, deep, own] {
        let text = format!("worth-1: 1\nx:\n  {}", text.replace('\n', "\n  "));
        let error = attempt(&[("f.yml", &text)], &Options::default()).unwrap_err();
        assert_eq!(error.code(), "too-large", "{error}");
    }
}

#[test]
fn recipe_errors_point_at_the_recipe() {
    for (code, text) in [
        ("unknown-name", r#"{"2": [«{"ingredients": [999], "result": 2}]}"#),
        ("not-supported", r#"{"2": [«{"ingredients": [[1, 3]], "result": 2}]}"#),
        ("bad-value", r#"{"2": [«{"ingredients": [1], "result": 2, "fuel": 1}]}"#),
        ("bad-value", r#"{"2": [«{"ingredients": [null], "result": 2}]}"#),
        ("bad-value", r#"{"2": [«{"ingredients": [1], "result": {"id": 2, "count": -1}}]}"#),
        ("duplicate", r#"{"2": [], «"2": []}"#),
        ("syntax", "{\"2\": [],\n \"3\": [«}"),
    ] {
        refused(&[ITEMS], "r.json", code, text);
    }
    refused(
        &[RECIPES],
        "b.json",
        "bad-files",
        r#"[«{"id": 0, "name": "air", "stackSize": 0, "boundingBox": ""}]"#,
    );
}

#[test]
fn list_errors_point_at_the_row() {
    for (code, text) in [
        ("unknown-name", "alias,item\r\n\r\n«oldrelic,caek"),
        ("bad-row", "alias,item\n«oldrelic,"),
        ("bad-row", "alias,item\n«oldrelic,cake,bread"),
        ("unknown-name", "assumption,name\n«smelt,"),
        ("bad-row", "assumption,name\n«unmatched,"),
    ] {
        refused(&[WORTH, ITEMS, RECIPES], "t.csv", code, text);
    }
}

#[test]
fn a_file_or_an_option_that_would_have_no_effect_is_refused() {
    let message =
        |files: &[Text], markup| attempt(files, &options(markup)).unwrap_err().to_string();
    let due = "recipes.json: this is minecraft-data's recipes.json, which is read only together \
               with minecraft-data's items.json (pass both files)";
    assert_eq!(message(&[WORTH, RECIPES], None), due);
    assert!(message(&[WORTH, ITEMS], None).contains("together with minecraft-data's recipes.json"));
    assert!(message(&[WORTH, ITEMS, RECIPES, ITEMS], None).contains("an earlier file"));
    assert!(message(&[WORTH, ("i.csv", "EGG,1")], None).contains("legacy.json"));
    assert!(message(&[("config.yml", "debug: true")], None).contains("not in a known format"));
    assert!(message(&[SHOPS], Some("2")).contains("applies only to EssentialsX's worth.yml"));
    for markup in ["0", "-1", "210%", "2,1", ""] {
        assert!(message(&[WORTH], Some(markup)).contains("is not a factor above 0"));
    }
}

#[test]
fn a_damaged_file_is_read_or_refused_and_never_panics() {
    let mut random = fastrand::Rng::with_seed(2);
    let pieces =
        ["", "é", ":", "\n", "'", "\"", "[", "}", "&a ", "*a", "- ", "|", "%é", "\r", "#", "9"];
    let mut outcomes = [0; 2];
    for _ in 0..2_000 {
        let mut files = [WORTH, SHOPS, ITEMS, RECIPES];
        let at = random.usize(..files.len());
        let mut chars: Vec<_> = files[at].1.chars().collect();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..chars.len() - 3);
            chars.splice(start..start + random.usize(..3), random.choice(pieces).unwrap().chars());
        }
        let text = String::from_iter(chars);
        files[at].1 = &text;
        outcomes[usize::from(attempt(&files, &options(Some("1"))).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
