//! Errors point into the reader and into the data, and a reader reaches nothing else.

use super::*;

const SHOP: (&str, &str) = ("a.yml", "egg:\n  price: 2\nham:\n  price: lots\n");

#[track_caller]
fn refusal(body: &str) -> Error {
    attempt(body, SHOP).map(drop).unwrap_err()
}

#[test]
fn a_slip_in_the_reader_is_shown_there() {
    for (marked, code, cause) in [
        (".[] | {item: «}", "syntax", "not valid jq"),
        (".[] | «to_entrys", "unknown-name", "did you mean `to_entries`?"),
        ("«$shops", "unknown-name", "$shops"),
    ] {
        let error = refusal(&marked.replace('«', ""));
        let place = (Some("game.jq"), Some(2), marked.find('«').map(|at| at + 1));
        assert_eq!((error.file(), error.line(), error.column()), place, "{error}");
        assert!(error.code() == code && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_value_that_does_not_fit_is_shown_in_the_data_with_the_place_in_the_reader() {
    for (body, line, cause) in [
        ("to_entries[] | {item: .key, sell: .value.price}", 4, "`sell` is \"lots\""),
        ("to_entries[] | {item: .key, sell: (.value.price * 2)}", 4, "lots"),
        ("to_entries[] | {item: .key, sell: (.value.price | tonumber)}", 4, "number"),
        ("to_entries[] | {item: .key, sel: .value.price}", 1, "no field `sel`"),
        (".egg | {item: .name, sell: .price}", 2, "has no `item`"),
        (r#"{item: "egg", sell: (.egg.price / 3)}"#, 2, "rounded"),
        (r#"{item: "egg", sell: -.egg.price}"#, 2, "0 or more"),
        (r#"fail(.ham.price; "too vague")"#, 4, "too vague"),
        (".egg.price", 2, "an object with `item`"),
    ] {
        let error = refusal(body);
        assert_eq!((error.file(), error.line()), (Some("a.yml"), Some(line)), "{error}");
        assert!(error.message().contains(cause), "{error}");
        assert!(error.to_string().contains("the reader was at game.jq:2:"), "{error}");
    }
}

#[test]
fn a_reader_reaches_nothing_but_its_files() {
    for word in ["env", "$ENV", "input", "inputs", "now", "halt", "input_filename", "$__loc__"] {
        assert_eq!(refusal(word).code(), "unknown-name", "{word}");
    }
    let importing = files(&[("game.jq", "module {files: {a: \"*\"}}; include \"x\"; ."), SHOP]);
    let error = read(&importing, &Options::default()).unwrap_err();
    assert!(error.message().contains("cannot load"), "{error}");
}

#[test]
fn a_reader_that_would_never_end_is_stopped() {
    for (body, cause) in [
        ("def f: 1 + f; f", "without end"),
        (r#""ab" | until(false; . + .)"#, "steps"),
        ("until(false; [.])", "levels deep"),
        ("2 | until(false; . * .)", "digits"),
    ] {
        let error = refusal(body);
        assert!(error.code() == "too-large" && error.message().contains(cause), "{body}: {error}");
    }
}

#[test]
fn a_reader_that_does_nothing_is_an_error_and_no_all_clear() {
    assert_eq!(refusal("empty").code(), "empty");
    let prices = ("p.csv", "item,buy,sell\negg,2,1");
    let idle = files(&[("game.jq", &reader("shops/*.yml", ".")), prices]);
    let error = read(&idle, &Options::default()).unwrap_err();
    assert!(error.message().contains("no file for `shops/*.yml`"), "{error}");
    let program = r#"module {files: {a: "a.yml", b: "recipe/*.xml"}}; {item: "egg", sell: 1}"#;
    let error = read(&files(&[("game.jq", program), SHOP]), &Options::default()).unwrap_err();
    assert!(error.message().ends_with("no file for `recipe/*.xml`"), "{error}");
}

#[test]
fn a_header_is_checked() {
    for (program, cause) in [
        (".", "does not say which files"),
        (r#"module {file: {a: "*"}}; ."#, "unknown field `file`"),
        (r#"module {files: {a: {glob: "*", as: "lua"}}}; ."#, "unknown variant `lua`"),
        (r#"module {files: {a: {glob: "*", has: "("}}}; ."#, "not a regular expression"),
        (r#"module {files: {a: {glob: "*", optional: true}}}; ."#, "none that is not optional"),
    ] {
        let error = read(&files(&[("game.jq", program), SHOP]), &Options::default()).unwrap_err();
        assert!(error.file() == Some("game.jq") && error.message().contains(cause), "{error}");
    }
}
