//! Draws that nobody foresees without the secret, and that anyone can check.

use std::{fs, path::PathBuf};

use multiagent::{Exchange, ledger::Ledger};
use serde_json::{Value, json};

use super::{Desk, once, with};

const DICE: &str = "currency gold\naccount ann: 1000 gold\naccount bob\nrate tip: gold -> bob.gold\n\
    rate roll: 4 gold -> one of { 1 for n in 1..6: n gold }\n";

fn dice() -> Desk {
    let desk = Desk::new();
    desk.write("dice.econ", DICE);
    desk.ledger("init books dice.econ");
    desk
}

impl Desk {
    /// The file with the secret that the ledger in `books` draws from.
    pub(super) fn secret(&self) -> PathBuf {
        let shown = self.shown("");
        let digits = shown["drawKey"].as_str().unwrap().strip_prefix("ed25519:").unwrap();
        self.path(&format!("books/draws-{}.key", &digits[..16]))
    }

    /// The outcomes of 40 draws. Two honest lists are the same once in 6^40 times.
    fn rolls(&self, folder: &str) -> Vec<Value> {
        let (code, answers) = self.send(&format!("ledger apply {folder}"), &vec![once("roll"); 40]);
        assert_eq!(code, 0, "{answers:?}");
        answers.iter().map(|it| it["outcome"].clone()).collect()
    }

    fn copy_with_secret(&self, folder: &str) {
        self.write(&format!("{folder}/ledger.redb"), "");
        for file in [self.path("books/ledger.redb"), self.secret()] {
            fs::copy(&file, self.path(folder).join(file.file_name().unwrap())).unwrap();
        }
    }
}

#[test]
fn no_export_receipt_or_copy_foretells_a_draw() {
    let desk = dice();
    let receipts = desk.feed("ledger apply books", format!("{}\n", once("roll")).repeat(9)).stdout;
    let (export, file) =
        (desk.run("ledger export books").stdout, fs::read(desk.path("books/ledger.redb")).unwrap());
    let secret = fs::read_to_string(desk.secret()).unwrap();
    let digits = secret.lines().last().unwrap();
    for public in
        [&receipts, &export, &desk.shown("").to_string(), &*String::from_utf8_lossy(&file)]
    {
        assert!(!public.contains(digits));
    }
    let in_hex: String = file.iter().map(|byte| format!("{byte:02x}")).collect();
    assert!(!in_hex.contains(digits));

    desk.feed("ledger import imported", &export);
    desk.write("copied/ledger.redb", file);
    let mut guesses = Vec::new();
    for copy in ["imported", "copied"] {
        assert_eq!(desk.ledger(&format!("verify {copy}"))["exchanges"], 9);
        let (_, answers) = desk.send(&format!("ledger apply {copy}"), &[once("roll")]);
        assert_eq!(answers[0]["refusal"]["code"], "no-secret");
        desk.ledger(&format!("rekey {copy}"));
        guesses.push(desk.rolls(copy));
    }
    let mut economy = Ledger::read(desk.path("books")).unwrap().statement().economy();
    let played = (0..40).map(|_| {
        economy.apply(&Exchange::new("roll")).unwrap();
        json!(economy.apply(&economy.pending_outcome().unwrap()).unwrap().exchange().outcome())
    });
    guesses.push(played.collect());

    let truth = desk.rolls("books");
    for guess in guesses {
        let foretold = guess.iter().zip(&truth).filter(|(guess, truth)| guess == truth).count();
        // Chance foretells 7, and 25 or more less than once in a billion times.
        assert!(foretold < 25, "{foretold}");
    }
}

#[test]
fn nothing_that_is_sent_gives_a_second_roll() {
    let desk = dice();
    desk.copy_with_secret("twin");
    let greedy = [
        with(once("roll"), "outcome", 6),
        with(once("roll"), "units", "2"),
        json!({ "repeat": "1", "steps": [once("roll")] }),
        json!({ "repeat": "1", "steps": [once("roll"), with(once("roll"), "outcome", 6)] }),
    ];
    assert!(desk.apply(&greedy).1.iter().all(|answer| answer["refusal"].is_object()));
    assert_eq!(desk.apply(&[once("tip")]).0, 0);
    assert_eq!(desk.rolls("books"), desk.rolls("twin"));
}

#[test]
fn a_move_repeats_no_draw() {
    let desk = dice();
    let (secret, first) = (desk.secret(), desk.rolls("books"));
    desk.write("next.econ", format!("{DICE}asset hat\n"));
    desk.ledger("migrate books next.econ");
    assert_eq!(desk.secret(), secret);
    assert_ne!(desk.rolls("books"), first);
}

#[test]
fn outcomes_come_as_often_as_their_weights_say() {
    let desk = Desk::new();
    desk.write(
        "coin.econ",
        "currency gold\nrate toss: nothing -> one of { 1: gold, 3: nothing }\n",
    );
    desk.ledger("init books coin.econ");
    desk.apply(&vec![once("toss"); 1_600]);
    let wins: u32 = desk.shown("")["balances"]["player.gold"].as_str().unwrap().parse().unwrap();
    // The mean is 400, and 120 is seven standard deviations.
    assert!(wins.abs_diff(400) < 120, "{wins}");
}

#[test]
fn a_draw_with_another_outcome_or_proof_does_not_verify() {
    let desk = dice();
    let (_, receipts) = desk.apply(&[once("roll"), once("roll"), once("tip")]);
    let export = desk.run("ledger export books").stdout;
    let charter = export.lines().next().unwrap();
    let [first, second, tip] = &receipts[..] else { panic!("{receipts:?}") };
    let other = first["outcome"].as_u64().unwrap() % 6 + 1;
    for (lines, reason) in [
        (vec![with(first.clone(), "outcome", other)], "its receipt"),
        (vec![with(first.clone(), "proof", second["proof"].clone())], "no seed"),
        (vec![with(first.clone(), "proof", Value::Null)], "no seed"),
        (vec![with(first.clone(), "proof", "00")], "no seed"),
        (
            vec![first.clone(), second.clone(), with(tip.clone(), "proof", first["proof"].clone())],
            "its receipt",
        ),
    ] {
        let lines: String = lines.iter().map(|line| format!("{line}\n")).collect();
        desk.write("forged.jsonl", format!("{charter}\n{lines}"));
        let (code, report) = desk.json("ledger verify forged.jsonl");
        assert!(code == 1 && report["reason"].as_str().unwrap().contains(reason), "{report}");
    }
}

#[test]
fn a_lost_secret_stops_draws_alone_until_the_owners_make_a_new_one() {
    let desk = Desk::new();
    desk.write("dice.econ", DICE);
    desk.ledger(&format!("init books dice.econ {}", desk.owners(&["ann"])));
    assert_eq!(desk.apply(&[desk.sign("ann", once("roll"))]).0, 0);
    let roll = desk.sign("ann", once("roll"));
    fs::rename(desk.path("ann.key"), desk.secret()).unwrap();
    assert_eq!(desk.refused(roll.clone()), "no-secret");
    fs::rename(desk.secret(), desk.path("ann.key")).unwrap();
    assert_eq!(desk.refused(roll), "no-secret");
    assert_eq!(desk.apply(&[desk.sign("ann", once("tip"))]).0, 0);

    desk.fails("rekey books", "`ann` must sign");
    desk.ledger("rekey books --key ann.key");
    assert_eq!(desk.apply(&[desk.sign("ann", once("roll"))]).0, 0);
    assert_eq!(desk.ledger("verify books")["exchanges"], 3);
}

#[test]
#[cfg(unix)]
fn the_secret_is_for_its_user_alone_and_is_not_used_otherwise() {
    use std::os::unix::fs::PermissionsExt;

    let desk = dice();
    assert_eq!(desk.secret().metadata().unwrap().permissions().mode() & 0o777, 0o600);
    fs::set_permissions(desk.secret(), fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(desk.refused(once("roll")), "no-secret");
}

#[test]
fn a_model_gets_a_secret_when_it_gets_chance() {
    let desk = Desk::bank("");
    assert_eq!(fs::read_dir(desk.path("books")).unwrap().count(), 1);
    desk.fails("rekey books", "no chance");
    let roll = "rate roll: nothing -> one of { 1: potion, 1: nothing }\n";
    desk.write("next.econ", desk.read("bank.econ") + roll);
    desk.ledger("migrate books next.econ");
    assert!(desk.secret().exists() && desk.apply(&[once("roll")]).1[0]["proof"].is_string());
}
