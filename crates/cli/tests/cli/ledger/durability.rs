//! Kills, a full disk, a second writer and a damaged file.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Stdio},
    thread,
    time::Duration,
};

use multiagent::ledger::{Ledger, verify};
use serde_json::{Value, json};

use super::{BANK, Desk, Ran, pay};

/// Each order changes four balances, so half of one would show.
fn busy_bank() -> Desk {
    let desk = Desk::new();
    desk.write(
        "bank.econ",
        BANK.replace("100 gold", "1000000000 potion").replace("50 gold", "5000000000 gold"),
    );
    assert_eq!(desk.run("ledger init books bank.econ").code, 0);
    desk
}

const SWAP: &str = "{\"rate\": \"swap\", \"units\": \"1\"}\n";

fn writer(desk: &Desk, flags: &str) -> Child {
    desk.command(&format!("ledger apply books {flags}")).stdin(Stdio::piped()).spawn().unwrap()
}

/// The last receipt of some output is in the ledger, and so all before it, and no exchange is split.
fn assert_kept(desk: &Desk, output: &str) {
    let whole = &output[..output.rfind('\n').unwrap()];
    let receipt: Value = serde_json::from_str(whole.lines().last().unwrap()).unwrap();
    let ledger = Ledger::read(desk.path("books")).unwrap();
    assert_eq!(
        ledger.statement_at(receipt["sequence"].as_u64().unwrap()).unwrap().head(),
        receipt["hash"]
    );
    let (swaps, economy) = (ledger.statement().exchanges(), ledger.statement().economy());
    let held =
        ["bob.potion", "ann.gold", "ann.potion", "bob.gold"].map(|it| economy.balance(it).unwrap());
    assert_eq!(held, [swaps, 5 * swaps, 1_000_000_000 - swaps, 5_000_000_000 - 5 * swaps]);
}

#[test]
fn killed_at_200_random_moments_it_loses_no_receipt_and_opens_again() {
    let (desk, mut rng) = (busy_bank(), fastrand::Rng::with_seed(1));
    for round in 0..200 {
        let mut child =
            writer(&desk, &format!("--batch {} {}", rng.u8(1..20), ["", "--exclusive"][round % 2]));
        let (mut input, mut output) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let feeder = thread::spawn(move || while input.write_all(SWAP.as_bytes()).is_ok() {});
        let mut receipts = String::new();
        output.read_line(&mut receipts).unwrap();
        let reader =
            thread::spawn(move || output.read_to_string(&mut receipts).map(|_| receipts).unwrap());
        thread::sleep(Duration::from_micros(rng.u64(..8_000)));
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
        feeder.join().unwrap();
        assert_kept(&desk, &reader.join().unwrap());
    }
    assert!(verify(desk.path("books"), None).unwrap().is_valid());
}

#[test]
#[cfg(unix)]
fn a_file_that_cannot_grow_gives_an_error_and_keeps_every_receipt() {
    let desk = busy_bank();
    desk.write("orders", SWAP.repeat(100_000));
    let script =
        "trap '' XFSZ; ulimit -f 2000; exec \"$0\" ledger apply books --batch 100 < orders";
    let mut shell = std::process::Command::new("sh");
    let ran = Ran::from(
        shell
            .args(["-c", script, env!("CARGO_BIN_EXE_multiagent")])
            .current_dir(desk.path(""))
            .output()
            .unwrap(),
    );
    assert!(ran.code == 2 && ran.stderr.contains("the disk failed"), "{}", ran.stderr);
    assert_kept(&desk, &ran.stdout);
    assert_eq!(
        (desk.feed("ledger apply books", SWAP).code, desk.run("ledger verify books").code),
        (0, 0)
    );
}

#[test]
fn a_second_writer_gets_an_error_and_a_reader_its_answer() {
    let desk = Desk::bank("");
    for (flags, exchanges) in [("", json!(1)), ("--exclusive", json!(null))] {
        let mut first = writer(&desk, flags);
        writeln!(first.stdin.as_mut().unwrap(), "{}", pay(1)).unwrap();
        BufReader::new(first.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        assert_eq!(desk.json("ledger apply books").1["error"]["code"], "ledger-busy");
        assert_eq!(desk.json("ledger show books").1["exchanges"], exchanges);
        assert!(first.wait().unwrap().success());
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_the_true_balances() {
    let desk = busy_bank();
    desk.feed("ledger apply books --batch 40", SWAP.repeat(400));
    let (path, mut rng) = (desk.path("books/ledger.redb"), fastrand::Rng::with_seed(2));
    let shown = || Ledger::read(desk.path("books")).map(|it| json!(it.statement()));
    let (truth, sound) = (shown().unwrap(), fs::read(&path).unwrap());
    let used: Vec<_> = (0..sound.len()).filter(|&at| sound[at] != 0).collect();
    let flips = (0..400).chain((0..200).map(|_| used[rng.usize(..used.len())])).map(|at| {
        let mut bytes = sound.clone();
        bytes[at] ^= 1 << (at % 8);
        bytes
    });
    let cuts =
        [0, 1, 100, 4096, sound.len() / 2, sound.len() - 1].map(|length| sound[..length].to_vec());
    let holes = (0..sound.len() / 4096)
        .step_by(2)
        .map(|page| [&sound[..page * 4096], &[0; 4096], &sound[(page + 1) * 4096..]].concat());
    let mut errors = 0;
    for (case, damaged) in flips.chain(cuts).chain(holes).enumerate() {
        fs::write(&path, damaged).unwrap();
        match shown() {
            Ok(shown) => assert_eq!(shown, truth, "{case}"),
            Err(_) => errors += 1,
        }
    }
    assert!(errors > 100, "{errors}");
    fs::write(&path, &sound[..sound.len() / 8]).unwrap();
    assert_eq!([desk.run("ledger show books").code, desk.run("ledger verify books").code], [2, 1]);
}
