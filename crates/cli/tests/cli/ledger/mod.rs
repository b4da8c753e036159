//! The ledger's commands.

mod admission;
mod closing;
mod draws;
mod durability;
mod formulas;
mod owners;
mod samples;
mod versions;

use std::fs;

use serde_json::{Value, json};

use super::{Desk, Ran};

const BANK: &str = "currency gold\nasset potion, seal\n\
    account ann: 100 gold\naccount bob: 50 gold\naccount shop: 20 potion\naccount mint: seal\n\
    group people: ann, bob\ninvariant supply: ann.gold + bob.gold + shop.gold\n\
    rate pay(payer in people, payee in people): payer.gold -> payee.gold\n\
    rate buy(buyer in people): 10 buyer.gold + shop.potion -> buyer.potion + 10 shop.gold offered by shop\n\
    rate swap: ann.potion + 5 bob.gold -> bob.potion + 5 ann.gold\n\
    rate grant: nothing -> ann.gold keep mint.seal mints supply\n";

fn pay(units: impl ToString) -> Value {
    json!({ "rate": "pay", "units": units.to_string(), "roles": { "payer": "ann", "payee": "bob" } })
}

fn once(rate: &str) -> Value {
    json!({ "rate": rate, "units": "1" })
}

fn with(mut order: Value, field: &str, value: impl Into<Value>) -> Value {
    order[field] = value.into();
    order
}

impl Desk {
    /// With the model in `bank.econ`, and its ledger in `books`.
    fn bank(flags: &str) -> Self {
        let desk = Self::new();
        desk.write("bank.econ", BANK);
        assert_eq!(desk.run(&format!("ledger init books bank.econ {flags}")).code, 0);
        desk
    }

    /// Writes a key to `NAME.key` for each account, and gives the flags that make those their owners.
    fn owners(&self, accounts: &[&str]) -> String {
        let key = |name| self.run(&format!("ledger keygen {name}.key")).stdout;
        accounts.iter().map(|name| format!("--owner {name}={}", key(name))).collect()
    }

    /// Runs a ledger command that must succeed, and gives its JSON.
    fn ledger(&self, line: &str) -> Value {
        let (code, report) = self.json(&format!("ledger {line}"));
        assert_eq!(code, 0, "{line}: {report}");
        report
    }

    /// Runs a ledger command that must be refused, for a cause that has these words.
    fn fails(&self, line: &str, cause: &str) {
        let (code, report) = self.json(&format!("ledger {line}"));
        let message = report["error"]["message"].as_str().unwrap_or_default();
        assert!(code == 2 && message.contains(cause), "{line}: {report}");
    }

    fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        self.write("input", input);
        self.command(line)
            .stdin(fs::File::open(self.path("input")).unwrap())
            .output()
            .unwrap()
            .into()
    }

    /// The exit code, and the answer to each order.
    fn send(&self, line: &str, orders: &[Value]) -> (i32, Vec<Value>) {
        let ran = self.feed(line, orders.iter().map(|it| format!("{it}\n")).collect::<String>());
        (ran.code, ran.lines())
    }

    fn apply(&self, orders: &[Value]) -> (i32, Vec<Value>) {
        self.send("ledger apply books", orders)
    }

    fn shown(&self, flags: &str) -> Value {
        self.ledger(&format!("show books {flags}"))
    }
}

impl Ran {
    fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[test]
fn each_step_gets_a_receipt_or_a_refusal_and_every_past_state_can_be_shown() {
    let desk = Desk::bank("");
    let (code, answers) =
        desk.apply(&[pay(30), pay(71), json!({ "repeat": "7", "steps": [pay(2), pay(8)] })]);
    let changes = json!([
        { "slot": "ann.gold", "before": "100", "after": "70" },
        { "slot": "bob.gold", "before": "50", "after": "80" },
    ]);
    assert_eq!((code, &answers[0]["sequence"], &answers[0]["changes"]), (1, &json!(1), &changes));
    assert_eq!(
        (&answers[1]["line"], &answers[1]["refusal"]["obstacles"][0]["missing"]),
        (&json!(2), &json!("1"))
    );
    let now = desk.shown("");
    assert_eq!(
        (&now["exchanges"], &now["balances"]["bob.gold"], &now["head"]),
        (&json!(2), &json!("150"), &answers[2]["hash"])
    );
    assert_eq!(
        [0, 1, 2].map(|at| desk.shown(&format!("--at {at}"))["balances"]["ann.gold"].clone()),
        ["100", "70", "0"]
    );
    insta::assert_snapshot!(desk.run("ledger show books --account bob").stdout);
    assert_eq!(desk.run("ledger show books --account shop").stdout, "");
    for line in [
        "show books --at 3",
        "show books --account bbo",
        "show nowhere",
        "verify nowhere",
        "init books bank.econ",
    ] {
        assert_eq!(desk.run(&format!("ledger {line}")).code, 2, "{line}");
    }
    assert_eq!((desk.run("ledger verify books").code, desk.shown("")), (0, now));
}

#[test]
fn a_key_makes_a_retry_safe_within_a_commit_and_after_it() {
    let (desk, order) = (Desk::bank(""), with(pay(30), "key", "a"));
    let (_, first) = desk.apply(&[with(pay(999), "key", "a"), order.clone(), order.clone()]);
    let (_, later) = desk.apply(&[order, with(pay(31), "key", "a")]);
    assert_eq!([&first[2], &later[0]], [&with(first[1].clone(), "retry", true); 2]);
    assert_eq!(
        (&later[1]["refusal"]["code"], &desk.shown("")["exchanges"]),
        (&json!("key-reused"), &json!(1))
    );
}

#[test]
fn a_bad_or_oversized_line_is_answered_in_its_place_and_changes_nothing() {
    let desk = Desk::bank("");
    let nested = |depth, width| {
        (0..depth)
            .fold(vec![pay(1); width], |steps, _| vec![json!({ "repeat": "2", "steps": steps })])
            .remove(0)
    };
    let grants =
        json!({ "repeat": "1", "steps": vec![json!({ "rate": "grant", "units": "1" }); 1_001] });
    let lines = [
        ("{".to_owned(), "bad-order"),
        (with(pay(1), "unit", "2").to_string(), "bad-order"),
        (with(pay(1), "units", 1).to_string(), "bad-order"),
        (pay(-1).to_string(), "bad-order"),
        (r#"{"rate": "grant", "units": "1", "units": "9"}"#.to_owned(), "bad-order"),
        ("[".repeat(60_000), "bad-order"),
        (" ".repeat(20 << 20) + &pay(1).to_string(), "too-large"),
        (pay("9".repeat(78)).to_string(), "too-large"),
        (grants.to_string(), "too-large"),
        (nested(7, 1).to_string(), "refused"),
        (pay(0).to_string(), "refused"),
        (with(pay(1), "rate", "steal").to_string(), "bad-step"),
        (with(pay(1), "roles", json!({ "payer": "shop", "payee": "bob" })).to_string(), "bad-step"),
        (with(pay(1), "args", json!({ "item": "gem" })).to_string(), "bad-step"),
        (with(pay(1), "key", "k".repeat(257)).to_string(), "bad-step"),
    ];
    let text: String = lines.iter().map(|(line, _)| format!("{line}\r\n\r\n")).collect();
    let ran =
        desk.feed("ledger apply books --json", format!("\u{feff}{}\n{text}{}", pay(1), pay(2)));
    let answers = ran.lines();
    assert_eq!(
        (ran.code, answers.len(), &answers[lines.len() + 1]["sequence"]),
        (2, lines.len() + 2, &json!(2))
    );
    for (at, (answer, (_, code))) in answers[1..].iter().zip(lines).enumerate() {
        assert!(
            [&answer["error"]["code"], &answer["refusal"]["code"]].contains(&&json!(code)),
            "{at}: {answer}"
        );
    }
    assert_eq!(desk.shown("")["balances"]["ann.gold"], "97");
}

#[test]
fn an_export_imports_whole_and_any_edit_of_it_is_caught() {
    let desk = Desk::bank("");
    desk.apply(&[pay(1), with(pay(2), "key", "b"), pay(3), pay(4)]);
    let (export, shown) = (desk.run("ledger export books").stdout, desk.shown(""));
    let head = shown["head"].as_str().unwrap();
    desk.feed(
        &format!("ledger import copy --head {head}"),
        format!("\u{feff}{}", export.replace('\n', "\r\n")),
    );
    assert_eq!(desk.json("ledger show copy").1, shown);
    assert_eq!(desk.send("ledger apply copy", &[with(pay(2), "key", "b")]).1[0]["retry"], true);
    assert_eq!(desk.run("ledger export books -o books/ledger.redb").code, 2);

    let lines: Vec<_> = export.lines().collect();
    let picked =
        |order: &[usize]| order.iter().map(|&at| format!("{}\n", lines[at])).collect::<String>();
    let edits = [
        ("\"units\":\"3\"", "\"units\":\"4\""),
        ("\"after\":\"94\"", "\"after\":\"95\""),
        ("\"key\":\"b\"", "\"key\":\"c\""),
        ("\"amount\":\"20\"", "\"amount\":\"21\""),
        ("\"sequence\":4", "\"sequence\":5"),
    ];
    let forgeries = edits.map(|(from, to)| export.replace(from, to)).into_iter();
    let cuts =
        [&[0, 1, 3, 4][..], &[0, 2, 1, 3, 4], &[1, 2, 3, 4], &[0, 1, 2, 2, 3, 4]].map(picked);
    for forgery in forgeries.chain(cuts).chain([export[..export.len() - 9].to_owned()]) {
        desk.write("forged.jsonl", &forgery);
        assert_eq!(desk.run("ledger verify forged.jsonl").code, 1, "{forgery}");
        assert_eq!(
            (desk.run("ledger import other forged.jsonl").code, desk.run("ledger show other").code),
            (2, 2)
        );
    }
    desk.write("short.jsonl", picked(&[0, 1, 2, 3]));
    assert_eq!(desk.run("ledger verify short.jsonl").code, 0);
    assert_eq!(desk.run(&format!("ledger verify short.jsonl --head {head}")).code, 1);
    assert_eq!(desk.run(&format!("ledger import short short.jsonl --head {head}")).code, 2);
    assert_eq!(desk.run("ledger import short short.jsonl").code, 0);
    assert_eq!(desk.run(&format!("ledger verify short --head {head}")).code, 1);
    desk.write(
        "newer.jsonl",
        export.replace("\"schemaVersion\":2", "\"schemaVersion\":3,\"more\":1"),
    );
    assert_eq!(desk.json("ledger verify newer.jsonl").1["error"]["code"], "unknown-version");
}
