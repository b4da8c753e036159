use multiagent::{
    Condition, Economy, Exchange, Invariant, Model, Rate, Receipt, Refusal, ReplayError, Snapshot,
    Step,
};
use serde_json::json as expect;

use crate::{Asset::*, json, shop};

fn fire(rate: &str, units: u32) -> Exchange {
    Exchange::new(rate).times(units)
}

fn pass() -> Vec<Step> {
    [fire("buy", 5), fire("sell", 5), fire("redeem", 1)].map(Step::from).into()
}

#[test]
fn assess_gives_the_receipt_of_apply_and_changes_nothing() {
    let mut economy = shop(15).build().unwrap().open();
    let assessed = economy.assess(&fire("buy", 2)).unwrap();
    assert_eq!(economy.balance(Gold).unwrap(), 100);
    assert_eq!(economy.apply(&fire("buy", 2)).unwrap(), assessed);
    assert_eq!(economy.balance(Gold).unwrap(), 80);
    assert_eq!(economy.balance("player.Stamp").unwrap(), 2);
}

#[test]
fn a_refusal_lists_every_obstacle() {
    let odd = Rate::new("odd").keep(1, Stamp).produce(2, Potion).when(Condition::at_most(9, Gold));
    let economy = shop(15).max(3, Potion).turns(1).rate(odd).build().unwrap().open();
    assert_eq!(
        economy.assess(&fire("odd", 2)).unwrap_err().to_string(),
        "player must hold at most 9 Gold, and would hold 100; \
         player may hold 3 Potion, and would hold 4; \
         player needs 1 Stamp, and holds 0; \
         it takes 2 turns, with 1 left"
    );
}

#[test]
fn a_fork_is_isolated() {
    let economy = shop(15).turns(9).build().unwrap().open();
    let mut fork = economy.fork();
    fork.apply(&fire("buy", 4)).unwrap();
    assert_eq!((fork.turns_left(), economy.turns_left()), (Some(5.into()), Some(9.into())));
    assert_eq!(economy.balance(Gold).unwrap(), 100);
}

#[test]
fn a_goal_matches_once_all_its_conditions_hold() {
    let builder = shop(15).goal(Condition::at_least(2, Potion)).goal(Condition::exactly(70, Gold));
    let model = builder.build().unwrap();
    let mut economy = model.open();
    let reached = [(); 4].map(|()| {
        economy.apply(&fire("buy", 1)).unwrap();
        economy.matches(&model.goal()).unwrap()
    });
    assert_eq!(reached, [false, false, true, false]);
}

#[test]
fn a_receipt_says_what_was_minted_and_burned() {
    let model = Model::builder()
        .assets(["ore", "bar"])
        .invariant(Invariant::new("mass").counts(1, "ore").counts(3, "bar"))
        .rate(Rate::new("mine").produce(2, "ore").mints("mass"))
        .rate(Rate::new("smelt").consume(3, "ore").produce(1, "bar"))
        .rate(Rate::new("ship").consume(1, "bar").burns("mass"));
    let mut economy = model.build().unwrap().open();
    let minted = [fire("mine", 3), fire("smelt", 2), fire("ship", 1)]
        .map(|exchange| economy.apply(&exchange).unwrap().minted("mass").cloned());
    assert_eq!(minted, [Some(6.into()), None, Some((-3).into())]);
}

#[test]
fn stored_receipts_replay_and_a_changed_one_changes_nothing() {
    let model = shop(15).build().unwrap();
    let mut played = model.open();
    let receipts = [fire("buy", 2), fire("sell", 1)].map(|it| played.apply(&it).unwrap());
    let stored = serde_json::to_string(&receipts).unwrap();
    let replay = |economy: &mut Economy, text: &str| {
        economy.replay(&serde_json::from_str::<Vec<Receipt>>(text).unwrap())
    };

    let mut economy = model.open();
    let forged = replay(&mut economy, &stored.replace("\"88\"", "\"89\""));
    assert!(matches!(forged, Err(ReplayError::Differs { index: 1, .. })));
    let early = economy.replay(&receipts[1..]);
    assert!(matches!(early, Err(ReplayError::Refused { index: 0, .. })));
    assert_eq!(economy.balance(Gold).unwrap(), 100);
    replay(&mut economy, &stored).unwrap();
    assert_eq!(economy.snapshot(), played.snapshot());
}

#[test]
fn a_long_repeat_runs_at_once_and_a_refused_plan_changes_nothing() {
    let mut economy = shop(15).build().unwrap().open();
    let plan = [Step::repeat(10u64.pow(18), pass())];
    assert_eq!(Step::firings(&plan), 11 * 10u64.pow(18));
    economy.run(&plan).unwrap();
    assert_eq!(economy.balance(Gold).unwrap(), 5 * 10u64.pow(18) + 100);

    let before = economy.snapshot();
    assert!(economy.run(&[fire("buy", 1).into(), fire("sell", 2).into()]).is_err());
    let nested = (0..100).fold(pass(), |steps, _| vec![Step::repeat(1, steps)]);
    assert_eq!(economy.run(&nested), Err(Refusal::TooDeep));
    assert_eq!(economy.snapshot(), before);
}

#[test]
fn folding_writes_runs_as_repeats_in_the_json_of_a_plan() {
    let plan: Vec<_> = "aabaabaabc".chars().map(|it| fire(&it.to_string(), 1).into()).collect();
    let one = |rate| expect!({ "rate": rate, "units": "1" });
    let folded = expect!([
        { "repeat": "3", "steps": [{ "repeat": "2", "steps": [one("a")] }, one("b")] },
        one("c"),
    ]);
    assert_eq!(json(&Step::fold(&plan)), folded);
    assert_eq!(serde_json::from_value::<Vec<Step>>(folded).unwrap(), Step::fold(&plan));
}

/// Format 1, which must stay readable.
const SNAPSHOT: &str = r#"{"schemaVersion":1,"version":"VERSION","balances":{"player.Gold":"80","player.Potion":"2","player.Stamp":"2","turns":"7"}}"#;

fn resume(model: &Model, text: &str) -> Result<Economy, multiagent::Error> {
    let text = text.replace("VERSION", model.version());
    model.resume(&serde_json::from_str::<Snapshot>(&text).unwrap())
}

#[test]
fn a_snapshot_is_canonical_and_resumes() {
    let model = shop(15).turns(9).build().unwrap();
    let mut economy = model.open();
    economy.apply(&fire("buy", 2)).unwrap();
    let stored = serde_json::to_string(&economy.snapshot()).unwrap();
    assert_eq!(stored, SNAPSHOT.replace("VERSION", model.version()));
    let resumed = resume(&model, SNAPSHOT).unwrap();
    assert_eq!(resumed.assess(&fire("sell", 2)), economy.assess(&fire("sell", 2)));
    assert_eq!(resumed.turns_left(), Some(7.into()));
}

#[test]
fn a_snapshot_that_does_not_fit_the_model_is_refused() {
    let model = shop(15).turns(9).max(2, Potion).build().unwrap();
    assert!(resume(&model, SNAPSHOT).is_ok());
    for (from, to, code) in [
        (":1,", ":2,", "unknown-version"),
        ("VERSION", "sha256:00", "bad-snapshot"),
        ("Potion\":\"2", "Potion\":\"3", "bad-snapshot"),
        ("\"7\"", "\"10\"", "bad-snapshot"),
        ("\"80\"", "\"-80\"", "bad-snapshot"),
        ("Stamp", "Coupon", "bad-snapshot"),
    ] {
        assert_eq!(resume(&model, &SNAPSHOT.replace(from, to)).unwrap_err().code(), code, "{to}");
    }
}
