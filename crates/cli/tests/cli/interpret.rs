//! `interpret`, against a stand-in for the chat API on this machine.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};

use super::{Desk, EXAMPLES, Ran};

const KEY: &str = "sk-test-0123456789abcdef";

/// The status line with any further headers, and the body. An empty status is never answered.
type Answer = (&'static str, String);

/// Gives its answers in turn, and the last one from then on.
struct StandIn {
    url: String,
    requests: Arc<Mutex<Vec<(String, Value)>>>,
}

impl StandIn {
    fn new(answers: Vec<Answer>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1/", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = Arc::clone(&requests);
        thread::spawn(move || {
            let mut silent = Vec::new();
            for (turn, stream) in listener.incoming().enumerate() {
                let mut reader = BufReader::new(stream.unwrap());
                let lines =
                    reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
                let head = lines.collect::<Vec<_>>().join("\n");
                let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
                let mut body = vec![0; length.unwrap().parse().unwrap()];
                reader.read_exact(&mut body).unwrap();
                seen.lock().unwrap().push((head, serde_json::from_slice(&body).unwrap()));
                match &answers[turn.min(answers.len() - 1)] {
                    ("", _) => silent.push(reader),
                    (status, body) => {
                        let head = format!(
                            "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}",
                            body.len()
                        );
                        _ = write!(reader.get_mut(), "{head}\r\n\r\n{body}");
                    }
                }
            }
        });
        Self { url, requests }
    }

    fn run(&self, desk: &Desk, key: &str, flags: &str) -> Ran {
        let mut command = desk.command(&format!("interpret {flags}"));
        command.envs([
            ("OPENAI_API_KEY", key),
            ("OPENAI_BASE_URL", &self.url),
            ("OPENAI_MODEL", "tiny"),
        ]);
        let ran = Ran::from(command.output().unwrap());
        assert!(!ran.stdout.contains(KEY) && !ran.stderr.contains(KEY), "{ran:?}");
        ran
    }

    fn bodies(&self) -> Vec<Value> {
        self.requests.lock().unwrap().iter().map(|(_, body)| body.clone()).collect()
    }
}

fn arcade() -> Value {
    serde_json::from_slice(&std::fs::read(format!("{EXAMPLES}/arcade.json")).unwrap()).unwrap()
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("rules.txt", arcade()["source"].as_str().unwrap());
    desk
}

fn ending(message: Value, reason: &str) -> Answer {
    ("200 OK", json!({ "choices": [{ "message": message, "finish_reason": reason }] }).to_string())
}

fn reply(content: impl ToString) -> Answer {
    ending(json!({ "content": content.to_string() }), "stop")
}

fn complaint(status: &'static str, message: &str) -> Answer {
    (status, json!({ "error": { "message": message } }).to_string())
}

const FLAGS: &str = "rules.txt -o draft.json --json";

#[test]
fn a_draft_has_the_users_prose_and_resolves_nothing() {
    let (desk, mut boastful) = (desk(), arcade());
    boastful["assumptions"][0]["resolved"] = true.into();
    boastful["source"] = "Other rules.".into();
    let server = StandIn::new(vec![reply(format!("Here it is:\n```json\n{boastful}\n```"))]);
    let ran = server.run(&desk, KEY, "rules.txt -o draft.json");
    insta::assert_snapshot!(ran.stdout);
    assert_eq!(
        (ran.code, serde_json::from_str::<Value>(&desk.read("draft.json")).unwrap()),
        (0, arcade())
    );
    let (code, audit) = desk.json("audit draft.json");
    assert_eq!(
        (code, &audit["status"], &audit["reviewed"]),
        (1, &json!("provisional"), &json!(false))
    );

    let (head, body) = server.requests.lock().unwrap()[0].clone();
    assert!(
        head.starts_with("POST /v1/chat/completions ") && head.contains(&format!("Bearer {KEY}"))
    );
    assert_eq!(
        (&body["model"], &body["messages"][1]["content"]),
        (&json!("tiny"), &arcade()["source"])
    );
    assert!(body["response_format"]["json_schema"]["schema"]["properties"]["actions"].is_object());
}

#[test]
fn prose_reads_the_same_however_it_was_saved() {
    let (desk, server) = (desk(), StandIn::new(vec![reply(arcade())]));
    let version = || server.run(&desk, KEY, FLAGS).json().1["version"].as_str().unwrap().to_owned();
    let (clean, text) =
        (version(), format!("\u{feff}{}\r\n", desk.read("rules.txt").replace('\n', "\r\n")));
    for bytes in
        [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        desk.write("rules.txt", bytes);
        assert_eq!(version(), clean);
    }
}

#[test]
fn each_error_is_sent_back_until_a_draft_reads() {
    let (desk, good) = (desk(), arcade().to_string());
    let replies = [
        ("I cannot count.".to_owned(), "no JSON object"),
        (good.replacen('{', r#"{"reviewed":true,"#, 1), "unknown field `reviewed`"),
        (good.replace(r#""crab":"1""#, r#""crab":"1","crab":"9""#), "crab"),
        (good.replace("crabs without end", "invented words"), "$.actions[2].supply"),
    ];
    let server =
        StandIn::new(replies.iter().map(|it| reply(&it.0)).chain([reply(&good)]).collect());
    let (code, report) = server.run(&desk, KEY, &format!("{FLAGS} --attempts 5")).json();
    assert_eq!((code, &report["attempts"]), (0, &json!(5)));
    for (body, (reply, error)) in server.bodies()[1..].iter().zip(&replies) {
        assert_eq!(body["messages"][2]["content"], **reply);
        assert!(
            body["messages"][3]["content"].as_str().unwrap().contains(error),
            "{}",
            body["messages"][3]
        );
    }
}

#[test]
fn a_busy_or_a_plainer_server_is_asked_again() {
    let server = StandIn::new(vec![
        complaint("429 Too Many Requests\r\nretry-after: 0", "slow down"),
        complaint("503 Service Unavailable\r\nretry-after: 0", "loading"),
        complaint("400 Bad Request", "unknown field max_completion_tokens"),
        complaint("400 Bad Request", "response_format json_schema is not supported"),
        reply(arcade()),
    ]);
    assert_eq!(server.run(&desk(), KEY, FLAGS).json().1["attempts"], 1);
    let last = &server.bodies()[4];
    assert_eq!(
        (&last["max_tokens"], &last["response_format"]),
        (&json!(16_000), &json!({ "type": "json_object" }))
    );
}

#[test]
fn each_setback_is_named_and_leaves_an_older_draft_alone() {
    let desk = desk();
    StandIn::new(vec![reply(arcade())]).run(&desk, KEY, FLAGS);
    let older = desk.read("draft.json");
    for (answer, flags, code, requests) in [
        (complaint("401 Unauthorized", &format!("wrong key: {KEY}")), "", "bad-key", 1),
        (complaint("429 Too Many Requests\r\nretry-after: 0", "slow down"), "", "rate-limited", 4),
        (
            complaint("429 Too Many Requests\r\nretry-after: 9999", "tomorrow"),
            "",
            "rate-limited",
            1,
        ),
        (complaint("404 Not Found", "no such model"), "", "bad-answer", 1),
        (("307 Temporary Redirect\r\nlocation: /elsewhere", String::new()), "", "bad-answer", 1),
        (("200 OK", "<html>".to_owned()), "", "bad-answer", 1),
        (("200 OK", " ".repeat(5 << 20)), "", "bad-answer", 1),
        (ending(json!({ "content": null, "refusal": "I will not." }), "stop"), "", "refused", 1),
        (ending(json!({ "content": "" }), "content_filter"), "", "refused", 1),
        (ending(json!({ "content": arcade().to_string() }), "length"), "", "cut-off", 1),
        (reply(format!(r#"{{"{KEY}": 1}}"#)), "", "invalid-draft", 4),
        (("", String::new()), "--max-seconds 2", "timed-out", 1),
    ] {
        let server = StandIn::new(vec![answer]);
        let (exit, report) = server.run(&desk, KEY, &format!("{FLAGS} {flags}")).json();
        assert_eq!(
            (exit, &report["error"]["code"], server.bodies().len()),
            (2, &json!(code), requests),
            "{report}"
        );
        assert_eq!(desk.read("draft.json"), older);
    }
}

#[test]
fn only_a_draft_is_replaced() {
    let (desk, server) = (desk(), StandIn::new(vec![reply(arcade())]));
    server.run(&desk, KEY, FLAGS);
    assert_eq!(server.run(&desk, KEY, FLAGS).code, 0);
    let resolved = desk.read("draft.json").replace("\"resolved\": false", "\"resolved\": true");
    let by_hand = std::fs::read_to_string(format!("{EXAMPLES}/arcade.json")).unwrap();
    for text in [resolved, by_hand, "mine".to_owned()] {
        desk.write("draft.json", &text);
        assert_eq!(server.run(&desk, KEY, FLAGS).json().1["error"]["code"], "unwritable");
        assert_eq!(desk.read("draft.json"), text);
    }
    assert_eq!(server.bodies().len(), 2);
}

#[test]
fn nothing_is_sent_or_written_without_a_key_or_with_bad_input() {
    let (desk, server) = (desk(), StandIn::new(vec![reply(arcade())]));
    desk.write("blank.txt", " \n");
    desk.write("long.txt", "A rule. ".repeat(9_000));
    for (key, flags, code) in [
        ("", "rules.txt -o draft.json", "no-key"),
        ("two words", "rules.txt -o draft.json", "bad-setting"),
        (KEY, "blank.txt -o draft.json", "empty"),
        (KEY, "long.txt -o draft.json", "too-large"),
        (KEY, "rules.txt -o rules.txt", "unwritable"),
        (KEY, "rules.txt -o shop.econ", "unwritable"),
        (KEY, "rules.txt -o nowhere/draft.json", "unwritable"),
    ] {
        let (exit, report) = server.run(&desk, key, &format!("{flags} --json")).json();
        assert_eq!((exit, &report["error"]["code"]), (2, &json!(code)), "{flags}");
    }
    assert!(server.bodies().is_empty() && !desk.path("draft.json").exists());
}
