//! The contract for rulebooks and their findings: one test for each rule, in the rules' order.

use multiagent_audit::{Question, audit_target};
use multiagent_claims::{Claim, ENGINE, Evidence, Invalid, VerifyError};
use multiagent_evidence::{
    Certificate, Ending, Objective, Played, Review, SearchFindings, Status, Verdict, Withheld,
    fingerprint,
};
use multiagent_formats::{File, Options, limits::NESTING, read};
use multiagent_kernel::{
    Budget, Exchange, Integer, Progress, Step, Stop, Unwatched, Watch, limits,
};
use multiagent_model::Model;
use multiagent_solve::{self as solve, End, Query, Searched};
use serde_json::{Value, json};

const SOURCE: &str = "Ore costs 10 gold. The mine never runs out. Ore sells for 12 gold.";

fn action(id: &str, effects: Value) -> Value {
    json!({
        "id": id, "effects": effects, "guards": [], "clauses": ["Ore costs 10 gold."],
        "supply": { "unlimited": "The mine never runs out." },
    })
}

/// A rulebook in which `buy` and `sell` gain 2, with some of its values replaced.
fn book<const N: usize>(edits: [(&str, Value); N]) -> Value {
    let mut book = json!({
        "schemaVersion": 1, "name": "Mine", "source": SOURCE,
        "currency": { "id": "gold", "decimals": 0, "initial": "10" },
        "resources": [
            { "id": "ore", "initial": "0", "max": "2" },
            { "id": "stock", "initial": "3", "max": "5" },
        ],
        "maxTurns": null,
        "actions": [
            action("buy", json!({ "gold": "-10", "ore": "1" })),
            action("sell", json!({ "gold": "12", "ore": "-1" })),
        ],
        "assumptions": [],
    });
    for (path, value) in edits {
        match book.pointer_mut(path) {
            Some(old) => *old = value,
            None => {
                let (parent, key) = path.rsplit_once('/').unwrap();
                book.pointer_mut(parent).unwrap()[key] = value;
            }
        }
    }
    book
}

/// The model, or the code of the error.
fn open(text: String) -> Result<Model, &'static str> {
    let file = File { name: "book.json".into(), bytes: text.into_bytes() };
    read(&[file], &Options::default()).map(|built| built.model).map_err(|error| error.code())
}

fn mine<const N: usize>(edits: [(&str, Value); N]) -> Model {
    open(book(edits).to_string()).unwrap()
}

#[track_caller]
fn refusal(path: &str, value: Value) -> &'static str {
    open(book([(path, value)]).to_string()).unwrap_err()
}

fn guard(on: &str, op: &str, value: u64) -> Value {
    json!({ "on": on, "op": op, "value": value.to_string() })
}

fn assumed(resolved: bool) -> Model {
    mine([("/assumptions", json!([{ "id": "tax", "text": "No tax.", "resolved": resolved }]))])
}

fn budget() -> Budget<'static> {
    Budget::new(&Unwatched)
}

/// What some actions gain, if they can all be taken.
fn gain(model: &Model, ids: &str) -> Option<Integer> {
    let rates = ids.split(' ').map(|id| model.names().rate(id).unwrap());
    let steps = rates.map(|rate| {
        Step::Exchange(Exchange {
            outcome: None,
            rate,
            accounts: vec![],
            units: 1u8.into(),
            chosen: Vec::new(),
        })
    });
    let played = Played::check(model, model.currency().unwrap(), steps.collect(), &budget());
    played.ok().map(|played| played.gain)
}

fn query(model: &Model, depth: u64, min_gain: Option<i64>) -> Query {
    let objective =
        min_gain.map_or(solve::Objective::Highest, |it| solve::Objective::MinGain(it.into()));
    Query { target: model.currency().unwrap(), depth, objective, restore: false }
}

fn search(model: &Model, depth: u64, min_gain: Option<i64>) -> Searched {
    solve::search(model.net().unwrap(), &query(model, depth, min_gain), &budget())
}

/// The checked findings of a search to a depth of 4 for a gain of 2.
fn findings(model: &Model, review: Review) -> SearchFindings<'_> {
    let (net, found) = (model.net().unwrap(), search(model, 4, Some(2)));
    let steps = found.path.iter().map(|&id| Step::Exchange(net[id].exchange(1u8.into()))).collect();
    let target = model.currency().unwrap();
    let objective = Objective { target, depth: 4, min_gain: Some(2.into()), restore: false };
    SearchFindings::new(model, review, objective, Ending::Found, steps, &budget()).unwrap()
}

#[track_caller]
fn assert_withheld(model: &Model, review: Review, reason: Withheld) {
    let trace = findings(model, review).trace().clone();
    assert_eq!((trace.certificate, trace.withheld), (None, [reason].into()));
}

fn audited(model: &Model, review: Review) -> (Status, Option<Verdict>, Option<Integer>) {
    let request = Question { target: model.currency().unwrap(), review, max_gain: None };
    let evidence = Evidence::of_audit(&audit_target(model, &request, &budget()).unwrap().findings);
    let verified = evidence.verify(&budget()).unwrap();
    let Claim::Audit(claim) = verified.claim else { panic!("an audit has an audit's claim") };
    (verified.status, claim.verdict, claim.bound.map(|bound| bound.0))
}

fn export(model: &Model) -> Value {
    serde_json::to_value(Evidence::of_search(&findings(model, Review::Reviewed))).unwrap()
}

/// Why an export is invalid with one value replaced and its digest made to fit.
#[track_caller]
fn forged(mut file: Value, path: &str, value: Value) -> Invalid {
    *file.pointer_mut(path).unwrap() = value;
    file["digest"] = json!("");
    file["digest"] = fingerprint(&Evidence::from_json(&file.to_string()).unwrap()).into();
    match Evidence::from_json(&file.to_string()).unwrap().verify(&budget()) {
        Err(VerifyError::Invalid(invalid)) => invalid,
        other => panic!("{path}: {other:?}"),
    }
}

#[track_caller]
fn assert_recomputed(file: Value, path: &str, value: Value) {
    let invalid = forged(file, path, value);
    assert!(matches!(&invalid, Invalid::Differs { path: at, .. } if at == path), "{invalid}");
}

#[test]
fn findings_are_relative_to_an_explicitly_reviewed_model() {
    let definitive = (Status::Definitive, Some(Verdict::Unbounded), None);
    assert_eq!(audited(&mine([]), Review::Reviewed), definitive);
    assert_eq!(audited(&mine([]), Review::Unreviewed), (Status::Provisional, None, None));
}

#[test]
fn currency_is_an_integer_string_of_minor_units_of_any_size() {
    let zeros = "0".repeat(40);
    let model = mine([
        ("/currency", json!({ "id": "gold", "decimals": 2, "initial": format!("1{zeros}0") })),
        ("/actions/0/effects/gold", json!(format!("-1{zeros}0"))),
        ("/actions/1/effects/gold", json!(format!("1{zeros}1"))),
    ]);
    assert_eq!(search(&model, 2, None).gain, 1.into());
}

#[test]
fn there_are_no_floats_random_effects_expressions_or_scripts() {
    for effect in
        [json!(12), json!(1.5), json!("1.5"), json!("1e3"), json!("2*6"), json!(["1", "2"])]
    {
        assert_eq!(refusal("/actions/1/effects/gold", effect), "bad-amount");
    }
    for field in ["/actions/1/chance", "/actions/1/script", "/actions/1/url"] {
        assert_eq!(refusal(field, json!("1")), "unknown-field");
    }
}

#[test]
fn a_resource_stays_from_zero_through_an_explicit_maximum() {
    let rich = mine([("/currency/initial", json!("100"))]);
    let gains = ["sell", "buy buy", "buy buy buy"].map(|ids| gain(&rich, ids));
    assert_eq!(gains, [None, Some((-20).into()), None]);
    assert_eq!(refusal("/resources/0", json!({ "id": "ore", "initial": "0" })), "missing-field");
}

#[test]
fn an_action_adds_a_constant_vector_under_all_of_its_guards() {
    assert_eq!(gain(&mine([]), "buy sell buy sell buy sell"), Some(6.into()));
    for (least, most, fires) in [(3, 3, true), (4, 3, false), (3, 2, false)] {
        let guards = json!([guard("stock", "gte", least), guard("stock", "lte", most)]);
        assert_eq!(gain(&mine([("/actions/0/guards", guards)]), "buy").is_some(), fires);
    }
}

#[test]
fn conditional_prices_are_distinct_actions_and_none_has_priority() {
    let tips = ["1", "3", "2"].map(|it| action(&format!("tip{it}"), json!({ "gold": it })));
    let found = search(&mine([("/actions", json!(tips))]), 1, None);
    assert_eq!((found.gain, found.states), (3.into(), 4));
    assert_eq!(refusal("/actions/0/priority", json!(1)), "unknown-field");
}

#[test]
fn every_action_costs_exactly_one_turn_and_the_turn_only_rises() {
    let model = mine([("/maxTurns", json!(3))]);
    assert!(gain(&model, "buy sell buy").is_some() && gain(&model, "buy sell buy sell").is_none());
    let steps = &export(&mine([]))["claim"]["search"]["trace"]["steps"];
    assert_eq!([&steps[0]["turn"], &steps[1]["turn"]], ["0", "1"]);
    assert_eq!(refusal("/actions/0/effects/turns", json!("1")), "unknown-name");
}

#[test]
fn max_turns_must_say_whether_turns_are_capped() {
    assert_eq!(search(&mine([]), 10, None).gain, 10.into());
    assert_eq!(search(&mine([("/maxTurns", json!(5))]), 10, None).gain, 4.into());
    let mut silent = book([]);
    silent.as_object_mut().unwrap().remove("maxTurns");
    assert_eq!(open(silent.to_string()).err(), Some("missing-field"));
}

#[test]
fn no_guard_reads_the_turn() {
    for name in ["turn", "turns"] {
        let edits =
            [("/maxTurns", json!(5)), ("/actions/0/guards", json!([guard(name, "gte", 1)]))];
        assert_eq!(open(book(edits).to_string()).err(), Some("unknown-name"));
    }
}

#[test]
fn currency_cannot_be_negative() {
    let poor = mine([("/currency/initial", json!("9"))]);
    assert_eq!((gain(&poor, "buy"), search(&poor, 4, None).states), (None, 1));
}

#[test]
fn guards_compare_currency_or_resources_with_gte_lte_or_eq() {
    for (op, expected) in
        [("gte", [true, true, false]), ("lte", [false, true, true]), ("eq", [false, true, false])]
    {
        for (on, held) in [("gold", 10), ("stock", 3)] {
            let models = [held - 1, held, held + 1]
                .map(|value| mine([("/actions/0/guards", json!([guard(on, op, value)]))]));
            assert_eq!(models.each_ref().map(|it| gain(it, "buy").is_some()), expected);
            assert_eq!(models.each_ref().map(|it| search(it, 1, None).states == 2), expected);
        }
    }
    assert_eq!(refusal("/actions/0/guards", json!([guard("gold", "gt", 1)])), "bad-value");
}

#[test]
fn actions_have_no_parameters() {
    assert_eq!(refusal("/actions/0/parameters", json!(["count"])), "unknown-field");
}

#[test]
fn every_action_quotes_the_source_literally() {
    for clauses in [json!([]), json!([""]), json!(["ore costs 10 gold."])] {
        assert_eq!(refusal("/actions/0/clauses", clauses), "bad-quote");
    }
}

#[test]
fn inexhaustible_supply_is_never_inferred() {
    assert_eq!(refusal("/actions/0/supply/unlimited", json!("Ore is endless.")), "bad-quote");
    let silent = mine([("/actions/0/supply", Value::Null)]);
    assert_withheld(&silent, Review::Reviewed, Withheld::OpenAssumptions);
}

#[test]
fn undeclared_fields_are_rejected() {
    for path in ["/note", "/currency/note", "/resources/0/note", "/actions/0/note"] {
        assert_eq!(refusal(path, json!("")), "unknown-field");
    }
}

#[test]
fn duplicate_ids_are_rejected() {
    for (path, id) in
        [("/actions/1/id", "buy"), ("/resources/1/id", "ore"), ("/resources/1/id", "gold")]
    {
        assert_eq!(refusal(path, json!(id)), "duplicate");
    }
}

#[test]
fn dangling_references_are_rejected() {
    assert_eq!(refusal("/actions/0/guards", json!([guard("gem", "gte", 1)])), "unknown-name");
    assert_eq!(refusal("/actions/0/supply", json!({ "resource": "gem" })), "unknown-name");
}

#[test]
fn malformed_amounts_are_rejected() {
    for amount in ["", "-1", "+1", "01", " 1", "1,000", "0x10", "١"] {
        assert_eq!(refusal("/currency/initial", json!(amount)), "bad-amount");
    }
}

#[test]
fn overlarge_models_are_rejected() {
    let with = |digits| open(book([("/currency/initial", json!("9".repeat(digits)))]).to_string());
    assert!(with(limits::DIGITS).is_ok() && with(limits::DIGITS + 1).is_err());
    let deep = (0..NESTING).fold(json!([]), |inner, _| json!([inner]));
    assert_eq!(refusal("/assumptions", deep), "too-large");
}

#[test]
fn invalid_initial_states_are_rejected() {
    let with = |held| open(book([("/resources/0/initial", json!(held))]).to_string());
    assert!(with("2").is_ok() && with("3").is_err());
}

#[test]
fn unsupported_schema_versions_are_rejected() {
    assert_eq!(refusal("/schemaVersion", json!(2)), "unknown-version");
}

#[test]
fn no_unknown_term_is_silently_compiled() {
    assert_eq!(refusal("/actions/0/effects/gem", json!("0")), "unknown-name");
}

#[test]
fn unresolved_assumptions_prohibit_definitive_findings_and_certificates() {
    assert_eq!(audited(&assumed(false), Review::Reviewed), (Status::Provisional, None, None));
    assert_eq!(audited(&assumed(true), Review::Reviewed).0, Status::Definitive);
    assert_withheld(&assumed(false), Review::Reviewed, Withheld::OpenAssumptions);
}

#[test]
fn a_version_is_sha256_over_the_canonical_model_with_its_source_and_initial_state() {
    let text = r#"{"format":1,"name":"Mine","source":"S","currency":"gold","player":"player","assets":[{"name":"gold"}],"accounts":[{"name":"player","holds":[{"asset":"gold","amount":"10"}]}],"rates":[]}"#;
    let bare = mine([("/source", json!("S")), ("/resources", json!([])), ("/actions", json!([]))]);
    assert_eq!(serde_json::to_string(bare.document()).unwrap(), text);
    // What `sha256sum` gives for that text.
    assert_eq!(
        bare.version(),
        "sha256:e9ea1c1d0352ecdb008984e17790aa98dd4c9ea61a9e348ecdf89cfb867cefda"
    );

    let (model, mut reordered) = (mine([]), book([]));
    reordered["actions"].as_array_mut().unwrap().reverse();
    assert_eq!(open(format!("{reordered:#}")).unwrap().version(), model.version());
    for edit in [
        ("/source", json!(format!("{SOURCE} "))),
        ("/currency/initial", json!("11")),
        ("/resources/1/initial", json!("2")),
        ("/actions/1/effects/gold", json!("13")),
        ("/maxTurns", json!(9)),
    ] {
        assert_ne!(mine([edit]).version(), model.version());
    }
}

#[test]
fn a_trace_binds_a_finding_to_the_model_version_and_the_engine_version() {
    let (model, other) = (mine([]), mine([("/name", json!("Pit"))]));
    let mut file = export(&model);
    assert_eq!([&file["version"], &file["engine"]], [model.version(), ENGINE]);
    assert_eq!(forged(file.clone(), "/version", json!(other.version())), Invalid::Version);
    file["engine"] = json!("multiagent 0.0.0");
    let changed = Evidence::from_json(&file.to_string()).unwrap().verify(&budget());
    assert_eq!(changed.err(), Some(Invalid::Digest.into()));
}

#[test]
fn the_objective_is_a_configured_minimum_gain() {
    let found =
        [2, 3, 5].map(|least| search(&mine([]), 4, Some(least))).map(|it| (it.end, it.gain));
    assert_eq!(found, [(End::Found, 2.into()), (End::Found, 4.into()), (End::Exhausted, 4.into())]);
}

#[test]
fn the_objective_may_require_every_resource_to_be_restored() {
    let model = mine([("/actions/0/effects/stock", json!("-1"))]);
    let restoring = Query { restore: true, ..query(&model, 6, Some(1)) };
    assert_eq!(search(&model, 6, Some(1)).end, End::Found);
    assert_eq!(solve::search(model.net().unwrap(), &restoring, &budget()).end, End::Exhausted);
}

#[test]
fn shortest_means_the_fewest_actions() {
    let tips = ["1", "4"].map(|it| action(&format!("tip{it}"), json!({ "gold": it })));
    assert_eq!(search(&mine([("/actions", json!(tips))]), 9, Some(7)).path.len(), 2);
}

#[test]
fn the_highest_gain_is_the_maximum_within_an_exhausted_depth() {
    let found = search(&mine([]), 5, None);
    assert_eq!((found.end, found.gain, found.path.len()), (End::Exhausted, 4.into(), 4));
}

#[test]
fn partial_exploration_never_claims_optimality() {
    let (model, tight) = (mine([]), Budget { states: 3, ..budget() });
    let partial = solve::search(model.net().unwrap(), &query(&model, 5, None), &tight);
    assert_eq!(partial.end, End::Stopped(Stop::States));
    let mut file = export(&model);
    file["claim"]["search"]["minGain"] = Value::Null;
    for states in [3, 5] {
        let invalid = forged(file.clone(), "/claim/search/outcome", json!({ "exhausted": states }));
        assert!(matches!(invalid, Invalid::Witness { .. }), "{invalid}");
    }
}

#[test]
fn the_key_of_a_state_is_all_of_it_with_its_turn_and_currency() {
    let actions = [("wait", "0"), ("rest", "0"), ("tip", "1")]
        .map(|(id, by)| action(id, json!({ "gold": by })));
    assert_eq!(search(&mine([("/actions", json!(actions))]), 3, None).states, 1 + 2 + 3 + 4);
}

#[test]
fn a_richer_state_never_stands_in_for_a_poorer_one() {
    let mut actions = [("tip", "1"), ("burn", "-10"), ("alms", "50")]
        .map(|(id, by)| action(id, json!({ "gold": by })));
    actions[2]["guards"] = json!([guard("gold", "eq", 0)]);
    assert_eq!(search(&mine([("/actions", json!(actions))]), 2, None).gain, 40.into());
}

struct Expired;

impl Watch for Expired {
    fn check(&self, _: Progress) -> Result<(), Stop> {
        Err(Stop::Time)
    }
}

#[test]
fn budgets_are_no_rules_of_the_economy_and_a_stop_reports_its_cause() {
    let model = mine([]);
    for (budget, cause) in [
        (Budget { states: 5, ..budget() }, Stop::States),
        (Budget::new(&Expired), Stop::Time),
        (budget().with_digits(2), Stop::Digits),
    ] {
        let found = solve::search(model.net().unwrap(), &query(&model, 200, None), &budget);
        assert_eq!(found.end, End::Stopped(cause));
    }
}

#[test]
fn exhaustion_speaks_only_of_the_stated_depth() {
    let ends = [1, 2].map(|depth| search(&mine([]), depth, Some(1)).end);
    assert_eq!(ends, [End::Exhausted, End::Found]);
}

#[test]
fn a_certificate_needs_a_profit_and_every_resource_back_at_its_start() {
    assert_eq!(findings(&mine([]), Review::Reviewed).trace().certificate, Some(Certificate::Cycle));
    let heaping = mine([("/actions/1/effects/stock", json!("1"))]);
    assert_withheld(&heaping, Review::Reviewed, Withheld::NotRestored);
    let even = mine([("/actions/1/effects/gold", json!("10"))]);
    assert_eq!(audited(&even, Review::Reviewed).1, Some(Verdict::Bounded));
}

#[test]
fn a_certificate_needs_a_review() {
    assert_withheld(&mine([]), Review::Unreviewed, Withheld::Unreviewed);
}

#[test]
fn a_certified_sequence_with_lower_bounds_on_currency_repeats_without_end() {
    let model =
        mine([("/actions/0/guards", json!([guard("gold", "gte", 10), guard("ore", "eq", 0)]))]);
    let trace = findings(&model, Review::Reviewed).trace().clone();
    assert_eq!(trace.certificate, Some(Certificate::Cycle));
    assert_eq!(gain(&model, &["buy sell"; 500].join(" ")), Some(1000.into()));
}

#[test]
fn finite_stock_and_flags_cannot_be_projected_away() {
    for (max, bound) in [("3", 6), ("1", 2)] {
        let stock = json!({ "id": "stock", "initial": max, "max": max });
        let model = mine([("/resources/1", stock), ("/actions/0/effects/stock", json!("-1"))]);
        assert_withheld(&model, Review::Reviewed, Withheld::NotRestored);
        assert_eq!(audited(&model, Review::Reviewed).2, Some(bound.into()));
    }
}

#[test]
fn an_equality_or_upper_bound_on_currency_withholds_the_certificate() {
    for guard in [guard("gold", "eq", 10), guard("gold", "lte", u64::MAX)] {
        let model = mine([("/actions/0/guards", json!([guard]))]);
        assert_withheld(&model, Review::Reviewed, Withheld::TargetGuarded);
    }
}

#[test]
fn capped_turns_withhold_the_certificate() {
    let model = mine([("/maxTurns", json!(1_000_000))]);
    assert_withheld(&model, Review::Reviewed, Withheld::TurnsCapped);
}

#[test]
fn verification_executes_the_action_ids_and_trusts_no_search_result() {
    let file = export(&mine([]));
    for id in ["sell", "steal"] {
        let invalid = forged(file.clone(), "/claim/search/trace/steps/0/rate", json!(id));
        assert!(matches!(invalid, Invalid::Witness { .. } | Invalid::Step(_)), "{invalid}");
    }
    assert_recomputed(file, "/claim/search/trace/gain", json!("3"));
}

#[test]
fn verification_compares_preconditions_states_references_and_deltas() {
    let file = export(&mine([("/actions/0/guards", json!([guard("gold", "gte", 10)]))]));
    let touched =
        ["needs", "guards/0/value", "before", "after", "delta"].map(|it| format!("slots/0/{it}"));
    for part in touched.iter().map(String::as_str).chain(["clauses/0", "turn"]) {
        assert_recomputed(file.clone(), &format!("/claim/search/trace/steps/0/{part}"), json!("7"));
    }
}

#[test]
fn export_verification_validates_schema_version_objective_and_certificate() {
    let file = export(&mine([("/maxTurns", json!(9))]));
    for (field, value) in [("schemaVersion", json!(3)), ("note", json!("")), ("claim", json!({}))] {
        let mut file = file.clone();
        file[field] = value;
        assert!(Evidence::from_json(&file.to_string()).is_err(), "{field}");
    }
    assert_eq!(forged(file.clone(), "/model/turns", json!("8")), Invalid::Version);
    for (path, value) in [("/claim/search/minGain", json!("3")), ("/claim/search/depth", json!(1))]
    {
        assert!(matches!(forged(file.clone(), path, value), Invalid::Witness { .. }), "{path}");
    }
    assert_recomputed(file, "/claim/search/trace/certificate", json!("cycle"));
}

#[test]
fn a_trace_speaks_of_its_own_model_and_a_patch_may_leave_other_exploits() {
    let mut patched = book([("/actions/1/effects/gold", json!("9"))]);
    patched["actions"]
        .as_array_mut()
        .unwrap()
        .push(action("bulk", json!({ "gold": "21", "ore": "-2" })));
    patched["currency"]["initial"] = json!("20");
    let patched = open(patched.to_string()).unwrap();
    let mut file = export(&mine([]));
    file["model"] = serde_json::to_value(patched.document()).unwrap();
    assert!(matches!(forged(file, "/version", json!(patched.version())), Invalid::Witness { .. }));
    assert_eq!(audited(&patched, Review::Reviewed).1, Some(Verdict::Unbounded));
}
