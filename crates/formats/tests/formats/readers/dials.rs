//! The numbers that amounts are worked out from, and copies in which they differ.

use dashu_ratio::RBig;
use multiagent_formats::{Dials, File, Options, read};
use multiagent_kernel::RateId;

use super::xlsx::workbook;

fn file(name: &str, text: &str) -> File {
    File { name: name.into(), bytes: text.into() }
}

fn of_rate(dials: &Dials, rate: usize) -> Vec<String> {
    let dials = dials.of_rate(RateId::new(rate)).iter().map(|&at| &dials.all()[at]);
    dials.map(|dial| format!("{:?} {} {}", dial.kind, dial.name, dial.spell(&dial.value))).collect()
}

#[test]
fn a_rate_has_the_numbers_behind_its_amounts_and_prizes_and_no_others() {
    let rules = "let tax = 5%\nlet net = 1 - tax\nlet level = 3\nasset gold, gem\n\
        table sizes(size, cost): small, 20; large, (40 * net)\n\
        rate buy(size) for sizes(size, cost): cost gold -> (2) gem keep 7 gold when gem <= level\n\
        rate bet: 4 gold -> gem + one of { 1: 9 gold, level: nothing }";
    let dials = Dials::find(&[file("a.econ", rules)], &Options::default()).unwrap();
    assert_eq!(of_rate(&dials, 0), ["Cell cost of small 20", "Literal buy 2"]);
    assert_eq!(
        of_rate(&dials, 1),
        ["Let tax 5%", "Literal net 1", "Literal cost of large 40", "Literal buy 2"]
    );
    assert_eq!(of_rate(&dials, 2), ["Literal bet 9"]);
}

const READER: &str = "asset gold decimals 3\ntable t(name, pay) from \"FILE\"\n\
    rate get(name) for t(name, pay): nothing -> abs(pay) gold";

/// The files with the pay of each row set to 2.5, and what the rates then give.
fn turned(table: File) -> (File, Vec<String>) {
    let files = [file("a.econ", &READER.replace("FILE", &table.name)), table];
    let dials = Dials::find(&files, &Options::default()).unwrap();
    let value = RBig::from(5) / RBig::from(2);
    let copies = dials.turned(&(0..dials.all().len()).map(|at| (at, value.clone())).collect());
    let mut files = copies.unwrap().files;
    let built = read(&files, &Options::default()).unwrap();
    let pays = built.model.document().rates.iter().map(|rate| rate.produce[0].amount.0.to_string());
    (files.remove(1), pays.collect())
}

#[test]
fn a_cell_keeps_its_sign_its_percent_and_the_decimal_mark_of_its_file() {
    let (copy, pays) = turned(file("t.csv", "name,pay\na,\"1,25\"\nb,7\nc,-3\nd,30 %\n"));
    assert_eq!(copy.text().unwrap(), "name,pay\na,\"2,50\"\nb,\"2,5\"\nc,\"-2,5\"\nd,\"2,5 %\"\n");
    assert_eq!(pays, ["2500", "2500", "2500", "25"]);
}

#[test]
fn a_cell_of_a_workbook_is_a_dial_unless_a_formula_fills_it() {
    let sheet = "name|pay\na|7\nb|'8\nc|<c s=\"1\"><v>0.3</v></c>\nd|<c><f>3*3</f><v>9</v></c>";
    let [book] = workbook(&[("Pay", sheet)]);
    assert_eq!(turned(book).1, ["2500", "2500", "25", "9000"]);
}

#[test]
fn a_number_in_a_formula_a_duration_or_a_key_is_no_dial() {
    let rules = "let fee = 3\nlet twice(x) = 2 * x\nasset gold, gem\ntable cost(level, gold): 1, 10; 2, 25\n\
        rate a: (7 * gem + fee) gold -> (4) gem takes (5 + fee) minutes set gold to 9\n\
        rate b: cost(2) gold -> twice(6) gem + (if fee > 8 then 11 else 12) gold";
    let dials = Dials::find(&[file("a.econ", rules)], &Options::default()).unwrap();
    assert_eq!(of_rate(&dials, 0), ["Literal a 4"]);
    assert_eq!(
        of_rate(&dials, 1),
        ["Let fee 3", "Literal twice 2", "Cell gold of 2 25", "Literal b 11", "Literal b 12"]
    );
}
