//! Playing a model with time.

use multiagent::{Due, Economy, Exchange, Receipt, Refusal, ReplayError, Snapshot};
use serde_json::json as expect;

use crate::{json, simulating::read};

const HOUR: u64 = 3_600_000;
const FARM: &str = include_str!("../samples/farm.econ");

/// Two players. Only the clock and Bob read Bob's ore.
const MINE: &str = "currency gold\nasset ore, pass\naccount ann: pass\naccount bob: ORE ore\n\
    players ann, bob\nview ann: ann.*\n\
    rate dig by ann: nothing -> ann.gold takes 1 hour\n\
    rate haul by bob: nothing -> (1 + bob.ore) bob.ore takes (1 + bob.ore) minutes\n\
    rate gift by ann: nothing -> 5 bob.ore after 1 minute\n";

fn play(economy: &mut Economy, rates: &[&str]) -> Vec<Receipt> {
    rates.iter().map(|rate| economy.apply(&Exchange::new(rate)).unwrap()).collect()
}

fn refusal(economy: &Economy, rate: &str) -> String {
    economy.assess(&Exchange::new(rate)).unwrap_err().to_string()
}

fn wheat(hours: u64, amount: u64) -> serde_json::Value {
    let [after, amount] = [hours * HOUR, amount].map(|it| it.to_string());
    expect!({ "kind": "goods", "after": after, "account": "player", "asset": "wheat", "amount": amount })
}

#[test]
fn a_receipt_has_what_was_sent_how_long_it_took_and_what_the_clock_fired() {
    let mut economy = read(FARM).open();
    let receipts = play(&mut economy, &["sow", "sow", "nap", "sow"]);
    assert_eq!(json(&receipts[1].begun()), expect!([wheat(48, 3)]));
    assert_eq!(json(&receipts[3].begun()), expect!([wheat(48, 3)]));

    let nap = &receipts[2];
    assert_eq!((nap.elapsed(), nap.begun()), (&(30 * HOUR).into(), &[][..]));
    let fired = nap.fired().iter().map(|it| it.changes()[0].after().to_string());
    assert_eq!(fired.collect::<Vec<_>>(), ["1", "2"]);
    assert_eq!((nap.changes().len(), nap.changes()[0].asset()), (1, "rain"));

    assert_eq!(
        (economy.time(), economy.balance("time")),
        (Some((30 * HOUR).into()), Ok((30 * HOUR).into()))
    );
    let due = economy.due();
    assert!(matches!(&due[0], Due::Rate { after, .. } if *after == 6 * HOUR));
    assert_eq!(json(&&due[1..]), expect!([wheat(18, 6), wheat(48, 3)]));
}

#[test]
fn a_goal_and_an_end_read_the_time() {
    let model = read(&format!("{FARM}goal time >= 1 day\nend when time >= 2 days\n"));
    let mut economy = model.open();
    assert!(!economy.matches(&model.goal()).unwrap());
    play(&mut economy, &["nap", "nap"]);
    assert!(economy.matches(&model.goal()).unwrap());
    assert_eq!(refusal(&economy, "nap"), "play is over after 2 days 12 hours");
}

#[test]
fn a_snapshot_at_any_step_resumes_to_the_same_receipts() {
    let (model, mut rng) = (read(FARM), fastrand::Rng::with_seed(3));
    let (mut economy, mut receipts) = (model.open(), Vec::new());
    for _ in 0..60 {
        let stored = serde_json::to_string(&economy.snapshot()).unwrap();
        let mut resumed = model.resume(&serde_json::from_str(&stored).unwrap()).unwrap();
        let exchange = rng.choice(Vec::from_iter(economy.applicable_exchanges())).unwrap();
        receipts.push(economy.apply(&exchange).unwrap());
        assert_eq!(resumed.apply(&exchange).ok().as_ref(), receipts.last());
        assert_eq!((resumed.snapshot(), resumed.due()), (economy.snapshot(), economy.due()));
    }
    let stored = serde_json::to_string(&receipts).unwrap();
    let replay = |text: &str| {
        let mut again = model.open();
        again
            .replay(&serde_json::from_str::<Vec<Receipt>>(text).unwrap())
            .map(|()| again.snapshot())
    };
    assert_eq!(replay(&stored), Ok(economy.snapshot()));
    for field in ["\"elapsed\":\"", "\"kind\":\"goods\",\"after\":\""] {
        let forged = stored.replacen(field, &format!("{field}1"), 1);
        assert!(matches!(replay(&forged), Err(ReplayError::Differs { .. })), "{field}");
    }
}

#[test]
fn a_stored_snapshot_and_stored_receipts_hold_work_in_progress() {
    let stored: Snapshot =
        serde_json::from_str(include_str!("../samples/farm-snapshot.json")).unwrap();
    let resumed = read(FARM).resume(&stored).unwrap();
    assert_eq!(json(&&resumed.due()[1..]), expect!([wheat(18, 3)]));
    let receipts: Vec<Receipt> =
        serde_json::from_str(include_str!("../samples/farm-receipts.json")).unwrap();
    let mut economy = read(FARM).open();
    economy.replay(&receipts).unwrap();
    assert_eq!(economy.snapshot(), stored);
}

#[test]
fn a_snapshot_with_a_clock_that_no_play_leaves_is_refused() {
    let model = read(FARM);
    let mut economy = model.open();
    play(&mut economy, &["sow"]);
    let stored = json(&economy.snapshot());
    let names =
        stored["balances"].as_object().unwrap().keys().filter(|it| it.starts_with("clock."));
    assert_eq!(names.clone().count(), 2);
    for name in names {
        let mut forged = stored.clone();
        forged["balances"][name] = "999999999999".into();
        let refused = model.resume(&serde_json::from_value(forged).unwrap()).unwrap_err();
        assert_eq!(refused.code(), "bad-snapshot", "{name}");
    }
}

#[test]
fn a_busy_worker_is_told_for_how_long_and_others_go_on() {
    let mut economy = read(&MINE.replace("ORE", "29")).open();
    assert_eq!(economy.assess(&Exchange::new("wait")), Err(Refusal::NothingDue));
    let receipts = play(&mut economy, &["dig", "haul", "wait"]);
    let free = expect!({ "kind": "free", "after": "3600000", "worker": "ann" });
    assert_eq!(json(&receipts[0].begun()[1]), free);
    assert_eq!(refusal(&economy, "gift"), "ann is busy for another 30 minutes");
    assert_eq!(economy.balance("bob.ore").unwrap(), 59);
}

#[test]
fn a_view_tells_nothing_of_hidden_goods_or_of_the_work_of_others() {
    let seen = ["0", "7"].map(|ore| {
        let mut economy = read(&MINE.replace("ORE", ore)).open();
        play(&mut economy, &["haul"]);
        let gift = economy.apply_as("ann", &Exchange::new("gift")).unwrap();
        assert!(gift.begun().is_empty() && economy.due().len() >= 2);
        let view = economy.view("ann").unwrap();
        (view.due(), view.time(), Vec::from_iter(view.applicable_exchanges()))
    });
    assert_eq!(seen[0], seen[1]);
    assert_eq!((seen[0].0.len(), seen[0].2.len()), (0, 2));
}

#[test]
fn a_player_is_told_what_a_hidden_rate_of_the_clock_gave_it_and_no_more() {
    let text = "currency gold\nasset pass, luck\naccount ann: pass\naccount bank: LUCK luck + 50 gold\n\
        players ann\nview ann: ann.*\nrate nap: nothing -> nothing takes 1 day\n\
        every day: bank.luck -> bank.gold keep pass\nevery day: 5 bank.gold -> 5 gold\n";
    let told = ["0", "3"].map(|luck| {
        let mut economy = read(&text.replace("LUCK", luck)).open();
        economy.apply_as("ann", &Exchange::new("nap")).unwrap()
    });
    assert_eq!(told[0], told[1]);
    let [gold] = told[0].changes() else { panic!("{told:?}") };
    assert_eq!((gold.asset(), gold.after(), told[0].fired()), ("gold", &5.into(), &[][..]));
}
