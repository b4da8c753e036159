//! What a file of evidence states, and what is blamed when it has been altered.

use multiagent_claims::{EVIDENCE_BYTES, Invalid, NamedStep, ReadError, StepError};
use multiagent_evidence::Clearance;
use multiagent_model::{Cause, Kind};

use super::*;

fn written(evidence: &Evidence) -> Value {
    serde_json::from_str(&evidence.to_json()).unwrap()
}

fn altered(findings: &Findings, path: &str, value: Value) -> Invalid {
    let mut file = written(&Evidence::of_audit(findings));
    *file.pointer_mut(path).unwrap() = value;
    match Evidence::from_json(&file.to_string()).unwrap().verify(&budget()) {
        Err(VerifyError::Invalid(why)) => why,
        other => panic!("{path}: {:?}", other.err()),
    }
}

#[test]
fn the_part_that_was_altered_is_the_one_that_is_blamed() {
    let (stock, trade) = (model(STOCK), model(TRADE));
    let (mut bounded, mut endless) = (findings(&stock), findings(&trade));
    bounded.add_proof(counted(4), &budget()).unwrap();
    endless.add_loop(lasso(&trade, "buy sell"), &budget()).unwrap();
    endless.add_rest([rate(&trade, "sell")].into(), counted(2), &budget()).unwrap();
    for (findings, path, value, blamed) in [
        (&bounded, "best/steps", json!([{ "rate": "sell", "units": "4" }]), "the best plan"),
        (&bounded, "proof/exhaustion/states", json!(3), "the proof"),
        (&endless, "rest/proof/exhaustion/states", json!(3), "the proof for the other rates"),
    ] {
        let why = altered(findings, &format!("/claim/audit/{path}"), value);
        assert!(matches!(&why, Invalid::Witness { part, .. } if part == blamed), "{why}");
    }
    assert_eq!(altered(&bounded, "/model/rates/0/name", json!("vend")), Invalid::Version);
    assert_eq!(
        altered(&bounded, "/claim/audit/bound", json!("14")).to_string(),
        r#"`/claim/audit/bound` is stated as "14", but works out as "15""#
    );
}

#[test]
fn a_file_past_the_limit_is_not_parsed() {
    let text = String::from_utf8(vec![0; EVIDENCE_BYTES + 1]).unwrap();
    assert!(matches!(Evidence::from_json(&text), Err(ReadError::TooLarge)));
}

#[test]
fn an_outcome_takes_no_turn_in_a_trace() {
    let model = model(TOSS);
    let mut findings = findings(&model);
    findings.add_plan(plan(&model, "toss toss/0 toss toss/0"), &budget()).unwrap();
    let file = written(&Evidence::of_audit(&findings));
    let steps = file["claim"]["audit"]["best"]["steps"].as_array().unwrap();
    assert!(steps.iter().map(|step| &step["turn"]).eq(["0", "1", "1", "2"]));
}

#[test]
fn a_step_is_an_exchange_with_just_its_rates_roles_or_else_a_repeat() {
    let model = model("account a; account b; rate pay(x in [a, b], y in [a, b]): x.gold -> y.gold");
    let resolve = |step| serde_json::from_value::<NamedStep>(step).unwrap().resolve(&model);
    let pay = |roles| json!({ "rate": "pay", "units": "1", "roles": roles });
    let good = pay(json!({ "x": "b", "y": "a" }));
    let Ok(Step::Exchange(exchange)) = resolve(good.clone()) else { panic!("it is refused") };
    assert!(exchange.accounts.iter().map(|&it| model.account_name(it)).eq(["b", "a"]));

    let unknown = Cause::Unknown { kind: Kind::Role, name: "z".into() };
    for (step, error) in [
        (pay(json!({ "x": "b", "y": "a", "z": "a" })), unknown.into()),
        (pay(json!({ "x": "b" })), StepError::MissingRole("y".into())),
        (json!({ "rate": "pay", "units": "1", "steps": [good] }), StepError::Shape),
        (json!({ "repeat": "2", "outcome": 1, "steps": [good] }), StepError::Shape),
    ] {
        assert_eq!(resolve(step), Err(error));
    }
}

#[test]
fn a_provisional_survey_clears_nothing() {
    let model = model(STOCK);
    let cleared = Clearance::check(&model, priced(&model, &[("gold", 1), ("ore", 5)]), &budget());
    let clears = |review| {
        let file = written(&Evidence::of_survey(
            &model,
            review,
            &[],
            (cleared.as_ref().ok(), &Default::default()),
            None,
        ));
        !file["claim"]["survey"]["cleared"].is_null()
    };
    assert_eq!([Review::Reviewed, Review::Unreviewed].map(clears), [true, false]);
}
