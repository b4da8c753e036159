//! The audit of models with chance.

mod bets;
mod forged;
mod random;
mod several;
mod worked;

use multiagent_audit::{Question, TargetAudit, audit_target};
use multiagent_claims::Evidence;
use multiagent_evidence::Review;
use multiagent_formats::{File, Options, read};
use multiagent_kernel::{Budget, Unwatched};
use multiagent_model::Model;

fn model(rules: &str) -> Model {
    let lines: Vec<_> = rules.split(';').map(str::trim).collect();
    let bytes = format!("currency gold\n{}\n", lines.join("\n")).into_bytes();
    read(&[File { name: "test.econ".into(), bytes }], &Options::default()).unwrap().model
}

fn budget() -> Budget<'static> {
    Budget { states: 30_000, ..Budget::new(&Unwatched) }
}

/// An audit whose evidence has been verified from its file.
fn run(model: &Model) -> TargetAudit<'_> {
    let request =
        Question { target: model.currency().unwrap(), review: Review::Reviewed, max_gain: None };
    let audit = audit_target(model, &request, &budget()).unwrap();
    let file = Evidence::of_audit(&audit.findings).to_json();
    Evidence::from_json(&file).unwrap().verify(&budget()).unwrap();
    audit
}

/// A bet on a coin that is tossed only once the bet is placed, for a stake of 10.
fn coin_toss(prize: u32) -> Model {
    model(&format!(
        "asset idle, placed, on_heads, on_tails, heads, tails; account player: 100 gold + idle;
         rate bet_heads: idle + 10 gold -> placed + on_heads;
         rate bet_tails: idle + 10 gold -> placed + on_tails;
         rate toss: placed -> one of {{ 1: heads, 1: tails }};
         rate win_heads: on_heads + heads -> idle + {prize} gold;
         rate win_tails: on_tails + tails -> idle + {prize} gold;
         rate lose_heads: on_heads + tails -> idle; rate lose_tails: on_tails + heads -> idle"
    ))
}
