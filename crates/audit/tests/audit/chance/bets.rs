//! A bet that is placed and then tossed is decided, however a designer writes it.

use std::collections::BTreeSet;

use multiagent_audit::{Baseline, Conclusion, Request, Targets, audit};
use multiagent_claims::Evidence;
use multiagent_evidence::{
    Answer, Control, Flaw, Inquiry, Premises, Proof, Rejection, Review, Verdict,
};
use multiagent_kernel::Integer;
use multiagent_model::Model;

use crate::chance::{budget, coin_toss, model, run};

/// A game for each prize.
type Game = fn(u32) -> Model;

fn flags(prize: u32) -> Model {
    model(&format!(
        "asset on_heads max 1; asset on_tails max 1; asset heads max 1; asset tails max 1; account player: 100 gold;
         rate bet_heads: 10 gold -> on_heads when on_tails == 0 and heads == 0 and tails == 0;
         rate bet_tails: 10 gold -> on_tails when on_heads == 0 and heads == 0 and tails == 0;
         rate toss: nothing -> one of {{ 1: heads, 1: tails }} when heads == 0 and tails == 0;
         rate win_heads: on_heads + heads -> {prize} gold; rate win_tails: on_tails + tails -> {prize} gold;
         rate lose_heads: on_heads + tails -> nothing; rate lose_tails: on_tails + heads -> nothing"
    ))
}

fn counters(prize: u32) -> Model {
    model(&format!(
        "asset pick, roll; account player: 100 gold;
         rate bet(n) for n in 1..4: 5 gold -> n pick when pick == 0 and roll == 0;
         rate toss: nothing -> one of {{ 1: roll, 1: 2 roll, 1: 3 roll, 1: 4 roll }} when pick >= 1 and roll == 0;
         rate win(n) for n in 1..4: n pick + n roll -> {prize} gold when pick == n and roll == n;
         rate lose(n, m) for n in 1..4, m in 1..4: n pick + m roll -> nothing when pick == n and roll == m"
    ))
}

fn stakes(prize: u32) -> Model {
    model(&format!(
        "asset seat, placed; asset bet(side, k) for side in [heads, tails], k in 1..5;
         asset shows(side) for side in [heads, tails]; account player: 1000 gold + seat;
         rate stake(side, k) for bet(side, k): (10 * k) gold + seat -> bet(side, k) + placed;
         rate toss: placed -> one of {{ 1: shows(heads), 1: shows(tails) }};
         rate win(side, k) for bet(side, k): bet(side, k) + shows(side) -> seat + ({prize} * k) gold;
         rate lose(side, k, other) for bet(side, k), shows(other): bet(side, k) + shows(other) -> seat"
    ))
}

/// Any number of chips may lie on either side.
fn chips(prize: u32) -> Model {
    model(&format!(
        "asset open, heads, tails, on_heads, on_tails; account player: 100 gold + open;
         rate bet_heads: 10 gold -> on_heads keep open; rate bet_tails: 10 gold -> on_tails keep open;
         rate toss: open -> one of {{ 1: heads, 1: tails }};
         rate win_heads: on_heads -> {prize} gold keep heads; rate win_tails: on_tails -> {prize} gold keep tails;
         rate lose_heads: on_heads -> nothing keep tails; rate lose_tails: on_tails -> nothing keep heads;
         rate after_heads: heads -> open when on_heads == 0 and on_tails == 0;
         rate after_tails: tails -> open when on_heads == 0 and on_tails == 0"
    ))
}

/// A wheel of 10 pockets. `table` tells the names of several apart.
fn wheel(table: &str, prize: u32) -> String {
    let pockets: Vec<_> = (1..=10).map(|pocket| format!("1: ball{table}({pocket})")).collect();
    let rules = format!(
        "asset seat#, placed#; asset bet#(n) for n in 1..10; asset ball#(n) for n in 1..10;
         rate stake#(n) for bet#(n): 2 gold + seat# -> bet#(n) + placed#;
         rate spin#: placed# -> one of {{ {} }};
         rate win#(n) for bet#(n): bet#(n) + ball#(n) -> seat# + {prize} gold;
         rate lose#(n, m) for bet#(n), ball#(m): bet#(n) + ball#(m) -> seat#",
        pockets.join(", ")
    );
    rules.replace('#', table)
}

fn roulette(prize: u32) -> Model {
    model(&format!("account player: 100 gold + seat; {}", wheel("", prize)))
}

/// Each breaks even at a prize of 20.
const GAMES: [(&str, Game); 6] = [
    ("seat", coin_toss),
    ("flags", flags),
    ("counters", counters),
    ("stakes", stakes),
    ("chips", chips),
    ("roulette", roulette),
];

fn premises(model: &Model) -> Premises {
    Premises { currencies: [model.names().asset("gold").unwrap()].into(), ..Premises::default() }
}

/// A whole audit, with its inquiry, whose evidence has been verified from its file.
fn conclude(model: &Model) -> (Verdict, Conclusion, Vec<Answer>) {
    let request = Request {
        targets: Targets::One(model.currency().unwrap(), None),
        premises: premises(model),
        review: Review::Reviewed,
        baseline: Baseline::default(),
    };
    let report = audit(model, request, &budget()).unwrap();
    let inquiry = &report.further.as_ref().unwrap().inquiry;
    let file = Evidence::of_inquiry(&report.targets[0].findings, Some(inquiry)).to_json();
    Evidence::from_json(&file).unwrap().verify(&budget()).unwrap();
    (report.verdict(), report.conclusion(), inquiry.answers().to_vec())
}

#[test]
fn a_game_that_is_even_or_worse_is_clear_and_one_that_pays_is_a_loop() {
    let (fair, pays) =
        ((Verdict::Fair, Conclusion::Clear), (Verdict::Unbounded, Conclusion::Finding));
    let mut wrong = Vec::new();
    for (name, game) in GAMES {
        for (prize, expected) in [(19, fair), (20, fair), (21, pays)] {
            let (verdict, conclusion, _) = conclude(&game(prize));
            if (verdict, conclusion) != expected {
                wrong.push((name, prize, verdict, conclusion));
            }
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn the_states_of_separate_tables_add_up() {
    let tables = ["_a", "_b", "_c"].map(|table| wheel(table, 20)).join(";");
    let casino = model(&format!("account player: 100 gold + seat_a + seat_b + seat_c; {tables}"));
    let findings = run(&casino).findings;
    let Some(Proof::Joint(_, joints)) = findings.proof() else {
        panic!("{:?}", findings.verdict())
    };
    // A table is idle, has one of 10 bets, or has one of those and one of 10 pockets.
    assert_eq!(Vec::from_iter(joints.iter().map(|joint| joint.values.len())), [111; 3]);
}

#[test]
fn a_house_with_a_purse_and_a_player_with_a_wage_change_nothing() {
    let model = model(
        "asset idle, placed, on_heads, on_tails, heads, tails; account player: 100 gold + idle;
         account house: 100000 gold; intended rate wage: nothing -> 5 gold;
         rate bet_heads: idle + 10 gold -> placed + on_heads + 10 house.gold;
         rate bet_tails: idle + 10 gold -> placed + on_tails + 10 house.gold;
         rate toss: placed -> one of { 1: heads, 1: tails };
         rate win_heads: on_heads + heads + 20 house.gold -> idle + 20 gold;
         rate win_tails: on_tails + tails + 20 house.gold -> idle + 20 gold;
         rate lose_heads: on_heads + tails -> idle; rate lose_tails: on_tails + heads -> idle",
    );
    let (verdict, conclusion, _) = conclude(&model);
    assert_eq!((verdict, conclusion), (Verdict::Fair, Conclusion::Clear));
}

fn check(proof: &Proof, model: &Model) -> Result<(), Rejection> {
    proof.check(model, model.currency().unwrap(), &BTreeSet::new(), &budget()).map(drop)
}

#[test]
fn no_joint_prices_near_those_of_an_even_game_hold_for_one_that_pays() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (name, game) in GAMES {
        let (even, paying) = (game(20), game(21));
        let proof = run(&even).findings.proof().unwrap().clone();
        assert!(
            matches!(check(&proof, &paying), Err(Rejection::Flawed(Flaw::AddsValue(_)))),
            "{name}"
        );
        for _ in 0..40 {
            let Proof::Joint(plain, mut joints) = proof.clone() else { panic!("{name}") };
            for value in joints[0].values.iter_mut().flatten() {
                *value += rng.i8(-1..=2) * i8::from(rng.bool());
            }
            assert!(check(&Proof::Joint(plain, joints), &paying).is_err(), "{name}");
        }

        let mut inquiry = Inquiry::new(&paying, Review::Reviewed, premises(&paying), &[]).unwrap();
        let mut answers = conclude(&even).2.into_iter();
        let answer = answers.find(|answer| matches!(answer.control, Control::Joints(_))).unwrap();
        let setting = inquiry.setting(&paying, answer.query).unwrap();
        assert!(inquiry.add_answer(&setting, answer, &budget()).is_err(), "{name}");
    }
}

#[test]
fn joint_values_must_fit_the_states_and_not_be_negative() {
    let model = chips(20);
    let Some(Proof::Joint(plain, joints)) = run(&model).findings.proof().cloned() else { panic!() };
    let with = |change: fn(&mut Vec<Vec<Integer>>)| {
        let mut joints = joints.clone();
        change(&mut joints[0].values);
        check(&Proof::Joint(plain.clone(), joints), &model)
    };
    assert_eq!(with(|_| {}), Ok(()));
    assert_eq!(with(|rows| drop(rows.pop())), Err(Flaw::StateCount.into()));
    assert_eq!(with(|rows| rows.push(rows[0].clone())), Err(Flaw::StateCount.into()));
    assert_eq!(with(|rows| drop(rows[0].pop())), Err(Flaw::StateCount.into()));
    assert_eq!(with(|rows| rows[0][0] = Integer::NEG_ONE), Err(Flaw::NegativeValue.into()));
}

#[test]
fn income_may_not_raise_the_worth_of_every_chip() {
    let game = |day: &str| {
        model(&format!(
            "asset open, won, lost, chip; account player: 100 gold + open;
             rate bet: 10 gold -> chip keep open; rate toss: open -> one of {{ 1: won, 1: lost }};
             rate cash: chip -> 20 gold keep won; rate rake: chip -> nothing keep lost;
             rate again: won -> open when chip == 0; rate retry: lost -> open when chip == 0;
             intended rate day: open -> {day}"
        ))
    };
    let (honest, rigged) = (game("lost"), game("won"));
    let proof = run(&honest).findings.proof().unwrap().clone();
    assert!(matches!(proof, Proof::Joint(..)));
    assert!(matches!(check(&proof, &rigged), Err(Rejection::Flawed(Flaw::AddsValue(_)))));
}
