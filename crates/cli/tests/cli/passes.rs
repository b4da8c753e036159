//! A pass is written in few lines, and a page keeps what matters of a long one in sight.

use serde_json::Value;

use crate::Desk;

/// A loop that gains by a hair, in lots whose sizes have no common measure.
fn smelter(gold: u32) -> String {
    format!(
        "currency gold\nasset ore, bar\naccount player: {gold} gold\n\
         rate buy: 997 gold -> 991 ore\nrate smelt: 983 ore -> 977 bar\n\
         rate sell: 971 bar -> 983 gold\n"
    )
}

fn lines(steps: &Value) -> usize {
    steps.as_array().map_or(0, |steps| steps.iter().map(|step| 1 + lines(&step["steps"])).sum())
}

fn firings(steps: &Value, rate: &str) -> u64 {
    let number = |text: &Value| text.as_str().unwrap().parse::<u64>().unwrap();
    let of_step = |step: &Value| match step.get("repeat") {
        Some(passes) => number(passes) * firings(&step["steps"], rate),
        None => u64::from(step["rate"] == rate) * number(&step["units"]),
    };
    steps.as_array().unwrap().iter().map(of_step).sum()
}

/// The first loop of a model, and the brief page.
fn audit(model: &str) -> (Value, String) {
    let desk = Desk::new();
    desk.write("m.econ", model);
    let (_, mut report) = desk.json("audit m.econ --reviewed");
    (report["loops"][0].take(), desk.run("audit m.econ --reviewed").stdout)
}

#[test]
fn a_pass_that_the_start_cannot_pay_for_at_once_is_played_in_rounds() {
    let (found, _) = audit(&smelter(300_000));
    assert_eq!((found["certificate"].as_str(), lines(&found["setup"])), (Some("surplus"), 0));
    assert!(lines(&found["steps"]) <= 12, "{found}");
}

#[test]
fn a_set_up_stocks_up_so_that_each_rate_stands_once() {
    let (found, _) = audit(&(smelter(3_000) + "intended rate wages: nothing -> 5 gold\n"));
    assert_eq!((lines(&found["setup"]), lines(&found["steps"])), (1, 3), "{found}");
    assert_eq!(lines(&found["needs"]), 0);
}

#[test]
fn a_pass_that_has_no_short_order_is_shown_by_its_totals() {
    let (found, page) = audit(&smelter(3_000));
    assert_eq!(lines(&found["needs"]), 0);
    assert!(page.contains("--all shows their order") && !page.contains("more lines"), "{page}");
    for rate in ["buy", "smelt", "sell"] {
        assert!(page.contains(&format!(" {} × {rate} ", firings(&found["steps"], rate))), "{page}");
    }
}

#[test]
fn the_payer_in_the_middle_of_a_long_pass_stays_in_sight() {
    let link = |at| {
        let prize = if at == 60 { " + gold" } else { "" };
        format!("asset p{at}\nrate step{at}: p{at} -> p{}{prize}\n", (at + 1) % 100)
    };
    let ring: String = (0..100).map(link).collect();
    let (_, page) = audit(&format!("currency gold\naccount player: p0\n{ring}"));
    assert!(["× step0 ", "× step60 ", "× step99 "].iter().all(|row| page.contains(row)), "{page}");
    assert_eq!((page.matches(" × ").count(), page.matches("more lines").count()), (32, 2));
}

#[test]
fn a_row_with_hundreds_of_changes_shows_a_few_of_each_side() {
    let goods = |name: &str, sign: &str| {
        Vec::from_iter((0..200).map(|at| format!("{name}{at}"))).join(sign)
    };
    let (parts, prizes) = (goods("part", " + "), goods("prize", " + "));
    let (_, page) = audit(&format!(
        "currency gold\nasset {}, {}\naccount player: 1 gold\nrate buy: 1 gold -> {parts}\n\
         rate open: {parts} -> {prizes}\nrate sell: {prizes} -> 2 gold\n",
        goods("part", ", "),
        goods("prize", ", "),
    ));
    let row = page.lines().find(|line| line.contains("× open")).unwrap();
    assert_eq!((row.matches("-1 part").count(), row.matches("+1 prize").count()), (3, 3), "{row}");
    assert!(row.ends_with("and 394 more"), "{row}");
}
