use std::fs;

use serde_json::json;

use crate::{Desk, Ran, SHOP};

#[test]
fn bad_usage_exits_2_and_is_json_when_asked() {
    let desk = Desk::new();
    desk.write("bare.econ", "asset egg\naccount player: egg\n");
    for (line, due) in [
        ("", "usage"),
        ("audit", "usage"),
        ("adit shop.econ", "usage"),
        ("audit shop.econ --depth 3", "usage"),
        ("audit shop.econ --stock some", "usage"),
        ("audit shop.econ --max-memory lots", "usage"),
        ("audit shop.econ --max-seconds -1", "usage"),
        ("audit shop.econ --max-seconds nan", "usage"),
        ("audit shop.econ --max-states 0", "usage"),
        ("audit shop.econ --max-digits 0", "usage"),
        ("audit shop.econ --threads 0", "usage"),
        ("search shop.econ --depth 3", "usage"),
        ("search shop.econ --highest", "usage"),
        ("search shop.econ --depth 3 --highest --min-gain 1", "usage"),
        ("search shop.econ --depth 3 --min-gain 0", "bad-amount"),
        ("search shop.econ --depth 3 --min-gain -1", "negative-amount"),
        ("audit gift.econ --max-gain 0.001", "too-many-decimals"),
        ("audit shop.econ --start 5", "bad-option"),
        ("audit shop.econ --target glod", "unknown-name"),
        ("audit bare.econ --max-gain 1", "no-target"),
        ("audit missing.econ", "unreadable"),
        ("verify .", "not-a-file"),
    ] {
        let (code, report) = desk.json(line);
        assert_eq!((code, &report["error"]["code"]), (2, &json!(due)), "{line}");
        assert_ne!(report["error"]["message"], "", "{line}");
        let ran = desk.run(line);
        assert_eq!(
            (ran.code, ran.stdout.as_str(), ran.stderr.is_empty()),
            (2, "", false),
            "{line}"
        );
    }
}

#[test]
fn an_error_shows_its_line_with_the_word_underlined() {
    let desk = Desk::new();
    desk.write("typo.econ", SHOP.replace("rate sell: potion", "rate 売る:\tpotoin"));
    let shown = "\
error: no asset `potoin` is declared
 --> typo.econ:5:10
  |
5 | rate 売る:    potoin -> 8 gold
  |               ^^^^^^
  = help: did you mean `potion`?
";
    assert_eq!(desk.run("audit typo.econ").stderr, shown);
    let error = json!({
        "code": "unknown-name", "message": "no asset `potoin` is declared",
        "help": "did you mean `potion`?", "file": "typo.econ", "line": 5, "column": 10,
    });
    assert_eq!(desk.json("audit typo.econ"), (2, json!({ "error": error })));
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let desk = Desk::new();
    for (command, limit) in [("check", 128 << 20), ("verify", 512 << 20)] {
        fs::File::create(desk.path("huge")).unwrap().set_len(limit + 1).unwrap();
        assert_eq!(desk.json(&format!("{command} huge")).1["error"]["code"], "too-large");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_read_unless_it_is_endless_or_silent() {
    use std::{io::Write, process::Stdio};

    let desk = Desk::new();
    let through = |flags: &str, feed: fn(&mut dyn Write), close: bool| {
        let mut command = desk.command(&format!("audit /dev/stdin --json {flags}"));
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        feed(&mut pipe);
        let _open = (!close).then_some(pipe);
        Ran::from(child.wait_with_output().unwrap()).json().1
    };
    let whole = through("", |pipe| pipe.write_all(SHOP.as_bytes()).unwrap(), true);
    assert_eq!(whole["verdict"], "unbounded");
    let endless = through("", |pipe| while pipe.write_all(&[b'\n'; 1 << 16]).is_ok() {}, false);
    assert_eq!(endless["error"]["code"], "too-large");
    assert_eq!(through("--max-seconds 0.1", |_| {}, false)["error"]["code"], "unreadable");
}

#[cfg(unix)]
#[test]
fn no_control_character_of_a_user_reaches_the_terminal() {
    const STEERING: &str = "\u{1b}[2J\u{9b}\u{7}\u{202e}";
    let desk = Desk::new();
    let rulebook = fs::read_to_string(format!("{}/cafe.json", crate::EXAMPLES)).unwrap();
    let mut rulebook: serde_json::Value = serde_json::from_str(&rulebook).unwrap();
    rulebook["name"] = json!(STEERING);
    rulebook["assumptions"] = json!([{ "id": "a", "text": STEERING, "resolved": false }]);
    desk.write("cafe.json", rulebook.to_string());
    desk.write(&format!("{STEERING}.econ"), SHOP);
    desk.write("broken.econ", format!("asset {STEERING}"));
    for line in [
        "check cafe.json",
        "audit cafe.json",
        "audit STEERING.econ",
        "review STEERING.econ",
        "audit broken.econ",
        "audit STEERING",
        "audit shop.econ --target STEERING",
        "audit shop.econ --max-memory STEERING",
    ] {
        for flag in ["", " --json"] {
            let mut command = desk.command(&(line.replace("STEERING", STEERING) + flag));
            // With colours forced, nothing is stripped on the way out, as on a terminal.
            let ran = Ran::from(command.env("CLICOLOR_FORCE", "1").output().unwrap());
            let shown = ran.stdout + &ran.stderr;
            let leaked = ["\u{1b}[2J", "\u{9b}", "\u{7}", "\u{202e}"].map(|it| shown.contains(it));
            assert!(!shown.is_empty() && leaked == [false; 4], "{line}{flag}: {shown:?}");
        }
    }
}

#[test]
fn every_error_of_a_file_is_shown_at_once() {
    let desk = Desk::new();
    desk.write("a.econ", "currency gold\nrate a: glod -> 2 gold\nrate b: gold -> gld\n");
    let (code, report) = desk.json("check a.econ");
    assert_eq!((code, &report["error"]["line"]), (2, &2.into()));
    assert_eq!(report["error"]["others"][0]["line"], 3);
    let stderr = desk.run("check a.econ").stderr;
    assert!(stderr.contains("a.econ:2:9") && stderr.contains("a.econ:3:17"), "{stderr}");
}
