//! Audits of recipe tables that have times, and of the example that is made of them.

use std::path::Path;

use crate::{Desk, EXAMPLES, copy};

const SMITHY: &str = "audit p.csv r.csv a.econ --start 100 --stock unlimited --reviewed";

/// A pass gains 990 gold.
fn smithy(header: &str, cell: &str, rules: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p.csv", "item,buy,sell\nore,10,\nbar,,1000\n");
    desk.write("r.csv", format!("recipe,inputs,outputs,{header}\nsmelt,ore,bar,{cell}\n"));
    desk.write("a.econ", format!("currency gold\n{rules}\n"));
    desk
}

#[test]
fn a_loop_that_takes_time_is_listed_until_it_is_allowed_or_intended() {
    for (header, cell, rules, code) in [
        ("minutes", "1", "", 1),
        ("minutes", "1", "intended smelt", 0),
        ("minutes", "1", "allow 59400 gold per hour", 0),
        ("minutes", "1", "allow 59399 gold per hour", 1),
        ("time", "60", "allow 59400 gold per hour", 3),
        ("time", "60", "allow 59399 gold per hour", 1),
        // Any number can smelt at once.
        ("after", "1 min", "allow 59400 gold per hour", 1),
    ] {
        let ran = smithy(header, cell, rules).run(SMITHY);
        assert_eq!(ran.code, code, "{header}: {cell}; {rules}\n{}{}", ran.stdout, ran.stderr);
    }
}

fn willowmere() -> Desk {
    let desk = Desk::new();
    copy(&Path::new(EXAMPLES).join("willowmere"), &desk, "game");
    desk
}

#[test]
fn willowmere_pays_for_glass_silk_and_cake_and_for_nothing_once_it_is_mended() {
    let desk = willowmere();
    let (code, report) = desk.json("audit game");
    assert_eq!((code, report["status"].as_str()), (1, Some("definitive")));
    let loops = report["loops"].as_array().unwrap();
    assert!(loops.iter().all(|it| !it["seconds"].is_null() && !it["pace"].is_null()));
    let sold = loops
        .iter()
        .filter_map(|it| it["payer"].as_str()?.strip_prefix("sell(")?.split([',', ')']).next());
    assert_eq!(Vec::from_iter(sold), ["glass", "cake", "silk"]);
    assert_eq!(desk.run("audit game").stdout.matches("an hour of play").count(), 4);
    let perks = loops.iter().map(|it| it["modifiers"].as_array().map_or(0, Vec::len));
    assert_eq!(Vec::from_iter(perks.skip(1)), [2, 1]);
    assert_eq!(desk.run("audit game/mended").code, 0);
    assert!(desk.run("audit game/patched").stdout.contains("sell(cheese, with artisan)"));
}

#[test]
fn a_mended_copy_of_willowmere_has_no_loop() {
    let desk = willowmere();
    assert_eq!(desk.run("audit game --write-mended copy").code, 1);
    let ran = desk.run("audit copy");
    assert_eq!(ran.code, 0, "{}{}", ran.stdout, ran.stderr);
}
