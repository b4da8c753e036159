//! `balance` on Willowmere, whose figures are from HiGHS, and the margin that an all-clear names.

use serde_json::{Value, json};

use crate::{Desk, EXAMPLES, SHOP};

fn rounded(number: &Value, places: i32) -> f64 {
    (number.as_f64().unwrap() * 10f64.powi(places)).round() / 10f64.powi(places)
}

fn willowmere(prices: &str) -> Value {
    let (code, report) =
        Desk::new().json(&format!("balance {EXAMPLES}/willowmere/{prices} --per day"));
    assert_eq!((code, &report["proved"]), (0, &json!(true)));
    let share = report["reached"].as_f64().unwrap() / report["income"].as_f64().unwrap();
    assert!((0.98..=1.0).contains(&share), "{share}");
    report
}

/// The incomes with no perk and with both, and what a minute, an energy and a plot are worth.
fn figures(report: &Value) -> [f64; 5] {
    let worth = |asset: &str| {
        let limit = report["limits"].as_array().unwrap().iter().find(|it| it["asset"] == asset);
        rounded(&limit.unwrap()["worth"], 2)
    };
    let [plain, best] = ["withoutPerks", "income"].map(|key| rounded(&report[key], 1));
    [plain, best, worth("minutes"), worth("energy"), worth("plot")]
}

#[test]
fn the_mended_workbook_has_its_known_figures() {
    let report = willowmere("mended");
    assert_eq!(figures(&report), [1202.1, 1311.7, 5.15, 4.90, 12.38]);
    assert_eq!(report["values"]["gems"], 27.45);
    let margins = report["margins"].as_array().unwrap()[..3].iter();
    let margins = Vec::from_iter(
        margins.map(|it| json!([it["rate"], it["price"], rounded(&it["breakEven"], 1)])),
    );
    let thinnest = json!([
        ["sell(glass)", 14.0, 14.0],
        ["sell(cake)", 163.0, 164.0],
        ["sell(silk)", 61.0, 61.5]
    ]);
    assert_eq!(json!(margins), thinnest);
}

#[test]
fn the_patched_workbook_has_its_known_figures() {
    assert_eq!(figures(&willowmere("patched")), [1066.9, 1211.7, 3.37, 6.24, 10.06]);
}

#[test]
fn a_loop_that_nothing_paces_comes_first_and_exits_1() {
    let ran = Desk::new().run("balance shop.econ --per day");
    assert_eq!(ran.code, 1);
    assert!(ran.stdout.starts_with("No best income: 1 loop pays, and nothing paces it"), "{ran:?}");
}

#[test]
fn a_provisional_income_exits_0() {
    let (code, report) = Desk::new().json("balance wages.econ --per wages");
    assert_eq!(
        (code, &report["status"], &report["income"]),
        (0, &json!("provisional"), &json!(5.0))
    );
}

#[test]
fn an_all_clear_at_break_even_says_so() {
    let desk = Desk::new();
    desk.write("even.econ", SHOP.replace("15 gold", "10 gold"));
    let (code, report) = desk.json("audit even.econ --reviewed");
    let margin = &report["thinnestMargin"];
    assert_eq!(
        (code, &margin["price"], &margin["certain"]),
        (0, &margin["breakEven"], &json!(true))
    );
    assert!(desk.run("audit even.econ --reviewed").stdout.contains("any more opens a loop"));
    assert_eq!(desk.json("audit shop.econ --reviewed").1["thinnestMargin"], Value::Null);
}
