//! Good files, damaged at random. Each must give a model, or an error that can be drawn.

use fastrand::Rng;
use multiagent_formats::{File, Options, read};

use crate::readers::{POTION_SHOP, PRICES, RECIPES, SHOP, xlsx};

const SHOPS: &str = "Shop;item;buy;sell;stock;currency;restocks;notes\n\
    inn;\"a \"\"b\"\"\";2;3;4;eur;;\"x\ny\"\ninn;wheat;1.5;;unlimited;gem;no\nshop;oven;9;1;0;eur;yes";

const PIECES: &str = "\"|\"\"|\\|,|;|\t|\n|\r|\n | |#|+|->|.|:|{|}|[|]|(|-|0|9|1.5|é|e\u{301}|\u{feff}|\u{a0}|💰|\
    \u{1b}|\\ud800|null|nothing|unlimited| keep | when | max |player|shop|money|eur|x3";

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    let start = random.usize(..=bytes.len());
    let end = bytes.len().min(start + random.usize(..12));
    let pieces: Vec<_> = PIECES.split('|').collect();
    match random.u8(..12) {
        0 => bytes.truncate(start),
        1 => bytes.insert(start, random.u8(..)),
        2 | 3 => drop(bytes.drain(start..end)),
        4 | 5 => {
            let (copy, at) = (bytes[start..end].to_vec(), random.usize(..=bytes.len()));
            bytes.splice(at..at, copy);
        }
        kind => {
            let end = if kind < 8 { end } else { start };
            bytes.splice(start..end, pieces[random.usize(..pieces.len())].bytes());
        }
    }
}

fn survives(seed: u64, samples: &[(&str, &str)]) {
    let (mut random, mut models) = (Rng::with_seed(seed), 0);
    for _ in 0..10_000 {
        let file = |&(name, text): &(&str, &str)| File { name: name.into(), bytes: text.into() };
        let mut files: Vec<_> = samples.iter().map(file).collect();
        for _ in 0..random.u8(1..4) {
            damage(&mut files[random.usize(..samples.len())].bytes, &mut random);
        }
        let Err(error) = read(&files, &Options::default()) else {
            models += 1;
            continue;
        };
        assert!(error.file().is_some(), "{error}");
        assert!(!error.to_string().contains(char::is_control), "{error:?}");
        let drawn = error.snippet().map(|it| it.text.get(it.underline.clone()).is_some());
        assert!(
            drawn.unwrap_or(["empty", "bad-encoding", "unknown-format"].contains(&error.code())),
            "{error}"
        );
    }
    assert!((100..9_900).contains(&models), "{models} were models");
}

#[test]
fn a_damaged_econ_file_never_panics() {
    survives(1, &[("a.econ", SHOP)]);
}

#[test]
fn a_damaged_rulebook_never_panics() {
    survives(2, &[("a.json", POTION_SHOP)]);
}

#[test]
fn damaged_tables_never_panic() {
    survives(3, &[("p.csv", PRICES), ("r.csv", RECIPES)]);
    survives(4, &[("p.csv", SHOPS), ("r.csv", RECIPES), ("a.econ", SHOP)]);
}

#[test]
fn a_damaged_workbook_never_panics() {
    let prices = "item|buy|sell\na|<c r=\"B2\" s=\"3\"><f>1+1</f><v>2</v></c>|'1,5\nb|<c s=\"4\"/>|7\n--\n\
                  <mergeCells><mergeCell ref=\"D1:E2\"/></mergeCells>";
    let sound = xlsx::parts(&[("P", prices), ("R", "recipe|inputs|outputs\nr|2 a|b")]);
    let (mut random, mut models) = (Rng::with_seed(5), 0);
    for round in 0..1_500 {
        let mut parts = sound.clone();
        let at = if round % 2 == 0 { 0 } else { random.usize(..parts.len()) };
        damage(&mut parts[at].1, &mut random);
        let mut file = xlsx::pack(&parts);
        if round % 10 == 0 {
            damage(&mut file.bytes, &mut random);
        }
        match read(&[file], &Options::default()) {
            Ok(_) => models += 1,
            Err(error) => assert_eq!(error.file(), Some("book.xlsx"), "{error}"),
        }
    }
    assert!((15..1_485).contains(&models), "{models} were models");
}
