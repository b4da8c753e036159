//! Which documents are models, what a version covers, and the names of slots.

mod declarations;
mod storage;

use std::collections::BTreeSet;

use multiagent_evidence::{
    CheckedModel, Defect, Digits, Document,
    document::{Account, Asset, DrawOutcome, Guard, Holding, Role, Supply},
};
use multiagent_kernel::{Comparison, Integer, Quantity, SlotId, limits};
use multiagent_model::{Cause, Fault, Kind, Model, Place, QUOTE_SEARCH};

/// A model of format 1 that uses every field, in canonical form but for its white space.
const SAMPLE: &str = r#"{
  "format": 1,
  "name": "Café",
  "source": "Ore costs 5.\nIt never runs out.",
  "currency": "gold",
  "player": "ann",
  "turns": "30",
  "assets": [
    {"name": "gold", "decimals": 2},
    {"name": "ore", "max": "9"},
    {"name": "tool"}],
  "accounts": [
    {"name": "ann", "holds": [{"asset": "gold", "amount": "500"}, {"asset": "tool", "amount": "1"}]},
    {"name": "bob"},
    {"name": "shop", "holds": [{"asset": "ore", "amount": "3"}],
     "caps": [{"asset": "gold", "amount": "900"}, {"asset": "ore", "amount": "4"}]}],
  "rates": [
    {"name": "buy(ore)",
     "args": {"item": "ore"},
     "consume": [{"asset": "gold", "amount": "5"},
       {"of": "shop", "asset": "ore", "amount": "1"}],
     "produce": [{"asset": "ore", "amount": "1"},
       {"of": "shop", "asset": "gold", "amount": "5"}],
     "keep": [{"asset": "tool", "amount": "1"}],
     "guards": [{"asset": "gold", "op": "gte", "value": "6"},
       {"asset": "ore", "op": "lte", "value": "7"}],
     "clauses": ["Ore costs 5."],
     "supply": {"unlimited": "never runs out"}},
    {"name": "wage",
     "intended": true,
     "roles": [{"name": "worker", "accounts": ["ann", "bob"]}],
     "produce": [{"of": "worker", "asset": "gold", "amount": "2"}],
     "mints": ["goods", "money"],
     "burns": ["money"],
     "supply": {"resource": "gold"}}],
  "invariants": [
    {"name": "goods", "weights": [{"asset": "tool", "weight": "-2"}]},
    {"name": "money", "weights": [{"asset": "gold", "weight": "1"},
     {"of": "shop", "asset": "gold", "weight": "1"}]}],
  "goal": [
    {"asset": "ore", "op": "eq", "value": "2"},
    {"of": "bob", "asset": "gold", "op": "gte", "value": "1"}],
  "assumptions": [
    {"id": "a1", "text": "No tax.", "resolved": false},
    {"id": "a2", "text": "No theft.", "resolved": true}]
}"#;

/// From Python: `hashlib.sha256` over the UTF-8 of
/// `json.dumps(json.loads(SAMPLE), separators=(",", ":"), ensure_ascii=False)`.
const SAMPLE_VERSION: &str =
    "sha256:4b27f984d9a2d01ad31d3f1be7ef814bf318aebefc7207d4d6984fe427c9dbd6";

type Edit = fn(&mut Document);

fn edited(edit: impl FnOnce(&mut Document)) -> Result<Model, Fault> {
    let mut document = serde_json::from_str(SAMPLE).unwrap();
    edit(&mut document);
    Model::new(document)
}

#[track_caller]
fn assert_fault(edit: impl FnOnce(&mut Document), place: Place, cause: Cause) {
    assert_eq!(edited(edit).err(), Some(Fault { place, cause }));
}

fn digits(amount: u64) -> Digits<Quantity> {
    Digits(amount.into())
}

/// The name of the last declaration of a kind.
type Name = fn(&mut Document) -> &mut String;

/// With the place of each, and the name of the first declaration of its kind.
const DECLARED: [(Name, Kind, Place, &str); 5] = [
    (|it| &mut it.assets[2].name, Kind::Asset, Place::Asset(2), "gold"),
    (|it| &mut it.accounts[2].name, Kind::Account, Place::Account(2), "ann"),
    (|it| &mut it.rates[1].name, Kind::Rate, Place::Rate(1), "buy(ore)"),
    (|it| &mut it.invariants[1].name, Kind::Invariant, Place::Invariant(1), "goods"),
    (|it| &mut it.assumptions[1].id, Kind::Assumption, Place::Assumption(1), "a1"),
];

#[test]
fn the_trusted_base_refuses_a_document_with_no_meaning_even_unchecked() {
    let edits: [fn(&mut Document); 4] = [
        |it| it.format += 1,
        |it| it.assets.extend_from_within(..1),
        |it| it.rates[0].consume[0].asset = "missing".into(),
        |it| {
            it.rates[0].outcomes.push(DrawOutcome {
                draw: 0,
                weight: digits(0),
                produce: vec![],
                formulas: Vec::new(),
            })
        },
    ];
    for edit in edits {
        let mut document: Document = serde_json::from_str(SAMPLE).unwrap();
        edit(&mut document);
        assert_eq!(CheckedModel::new(document).unwrap_err().0, Defect::Malformed);
    }
}

#[test]
fn a_bad_end_is_blamed_where_it_was_written() {
    let end = |asset: &str| Guard {
        of: None,
        asset: asset.into(),
        op: Comparison::AtLeast,
        value: digits(1),
    };
    let ends = vec![end("tool"), end("ore"), end("gold")];
    assert_fault(|it| it.ends = ends, Place::End(0), Cause::EndsAtOnce);
}

#[test]
fn an_unknown_format_is_refused() {
    for format in [0, 2] {
        assert_fault(|it| it.format = format, Place::Whole, Cause::Format(format));
    }
}

#[test]
fn a_name_is_not_empty_too_long_or_with_a_control_character() {
    let longest = "é".repeat(limits::NAME_BYTES / 2);
    for bad in ["", "a\nb", "\u{1b}[2J", "\u{85}", &format!("{longest}x")] {
        for (name, kind, place, _) in DECLARED {
            assert_fault(|it| *name(it) = bad.into(), place, Cause::BadName(kind));
        }
        let role = |it: &mut Document| it.rates[1].roles[0].name = bad.into();
        assert_fault(role, Place::Rate(1), Cause::BadName(Kind::Role));
    }
    edited(|it| it.rates[0].name = longest).unwrap();
}

#[test]
fn a_duplicate_is_blamed_on_the_later_declaration() {
    for (name, kind, place, first) in DECLARED {
        let cause = Cause::Duplicate { kind, name: first.into() };
        assert_fault(|it| *name(it) = first.into(), place, cause);
    }
    let cause = Cause::Duplicate { kind: Kind::Role, name: "worker".into() };
    assert_fault(|it| it.rates[1].roles.extend_from_within(..), Place::Rate(1), cause);
}

#[test]
fn every_reference_must_be_declared() {
    use Kind::{Account, Asset, Invariant};
    let references: [(Name, Kind, Place); 19] = [
        (|it| &mut it.player, Account, Place::Player),
        (|it| it.currency.get_or_insert_default(), Asset, Place::Currency),
        (|it| &mut it.accounts[2].holds[0].asset, Asset, Place::Account(2)),
        (|it| &mut it.accounts[2].caps[1].asset, Asset, Place::Account(2)),
        (|it| &mut it.rates[0].consume[0].asset, Asset, Place::Rate(0)),
        (|it| &mut it.rates[0].produce[0].asset, Asset, Place::Rate(0)),
        (|it| &mut it.rates[0].keep[0].asset, Asset, Place::Rate(0)),
        (|it| &mut it.rates[0].guards[1].asset, Asset, Place::Rate(0)),
        (|it| it.rates[0].consume[0].of.get_or_insert_default(), Account, Place::Rate(0)),
        (|it| it.rates[0].keep[0].of.get_or_insert_default(), Account, Place::Rate(0)),
        (|it| it.rates[0].guards[0].of.get_or_insert_default(), Account, Place::Rate(0)),
        (|it| it.rates[1].produce[0].of.get_or_insert_default(), Account, Place::Rate(1)),
        (|it| &mut it.rates[1].roles[0].accounts[1], Account, Place::Rate(1)),
        (|it| &mut it.rates[1].mints[0], Invariant, Place::Rate(1)),
        (|it| &mut it.rates[1].burns[0], Invariant, Place::Rate(1)),
        (|it| &mut it.invariants[1].weights[0].asset, Asset, Place::Invariant(1)),
        (|it| it.invariants[1].weights[0].of.get_or_insert_default(), Account, Place::Invariant(1)),
        (|it| &mut it.goal[1].asset, Asset, Place::Goal(1)),
        (|it| it.goal[1].of.get_or_insert_default(), Account, Place::Goal(1)),
    ];
    let unknown = |kind| Cause::Unknown { kind, name: "typo".into() };
    for (reference, kind, place) in references {
        assert_fault(|it| *reference(it) = "typo".into(), place, unknown(kind));
    }
    let supply = Some(Supply::Resource("typo".into()));
    assert_fault(|it| it.rates[1].supply = supply, Place::Rate(1), unknown(Asset));
    let nothing = Holding { asset: "typo".into(), amount: digits(0) };
    assert_fault(|it| it.accounts[1].holds.push(nothing), Place::Account(1), unknown(Asset));
}

#[test]
fn every_amount_is_held_to_the_limit_on_digits() {
    type Amount = fn(&mut Document) -> &mut Digits<Quantity>;
    let amounts: [(Amount, Place); 8] = [
        (|it| it.turns.get_or_insert_default(), Place::Turns),
        (|it| it.assets[1].max.get_or_insert_default(), Place::Asset(1)),
        (|it| &mut it.accounts[0].holds[0].amount, Place::Account(0)),
        (|it| &mut it.accounts[2].caps[0].amount, Place::Account(2)),
        (|it| &mut it.rates[0].consume[1].amount, Place::Rate(0)),
        (|it| &mut it.rates[1].produce[0].amount, Place::Rate(1)),
        (|it| &mut it.rates[0].guards[0].value, Place::Rate(0)),
        (|it| &mut it.goal[1].value, Place::Goal(1)),
    ];
    let largest: Quantity = "9".repeat(limits::DIGITS).parse().unwrap();
    for (amount, place) in amounts {
        edited(|it| amount(it).0 = largest.clone()).unwrap();
        assert_fault(|it| amount(it).0 = &largest + 1u8, place, Cause::TooManyDigits);
    }
    let weight = Digits(-Integer::from(&largest + 1u8));
    let negative = |it: &mut Document| it.invariants[0].weights[0].weight = weight;
    assert_fault(negative, Place::Invariant(0), Cause::TooManyDigits);
    let more = Holding { asset: "gold".into(), amount: Digits(largest) };
    assert_fault(|it| it.accounts[0].holds.push(more), Place::Account(0), Cause::TooManyDigits);
}

#[test]
fn decimals_roles_and_quotes_are_held_to_their_limits() {
    edited(|it| it.assets[1].decimals = limits::DECIMALS).unwrap();
    let decimals = |it: &mut Document| it.assets[1].decimals = limits::DECIMALS + 1;
    assert_fault(decimals, Place::Asset(1), Cause::TooManyDecimals);

    let limit_of = |fault: Fault| match fault.cause {
        Cause::TooLarge { limit, .. } => (fault.place, limit),
        other => panic!("expected a limit, and got: {other}"),
    };
    let role = |at| Role { name: format!("role{at}"), accounts: vec!["bob".into()] };
    let roles = edited(|it| it.rates[1].roles.extend((0..limits::BOUND_ROLES).map(role)));
    assert_eq!(limit_of(roles.unwrap_err()), (Place::Rate(1), limits::BOUND_ROLES));

    let quotes = edited(|it| {
        let padding = " ".repeat(QUOTE_SEARCH / 500);
        it.rates[1].clauses = (0..600).map(|at| format!("({at})")).collect();
        *it.source.get_or_insert_default() += &(it.rates[1].clauses.concat() + &padding);
    });
    assert_eq!(limit_of(quotes.unwrap_err()), (Place::Rate(1), QUOTE_SEARCH));

    let slots = edited(|it| {
        let names: Vec<_> = (0..=limits::SLOTS.isqrt()).map(|at| format!("n{at}")).collect();
        for name in &names {
            it.assets.push(Asset { name: name.clone(), ..Asset::default() });
            it.accounts.push(Account { name: name.clone(), ..Account::default() });
            let mut kept = it.rates[1].produce[0].clone();
            kept.asset.clone_from(name);
            it.rates[1].keep.push(kept);
        }
        it.rates[1].roles[0].accounts = names;
    });
    assert_eq!(limit_of(slots.unwrap_err()), (Place::Whole, limits::SLOTS));
}

#[test]
fn an_account_cannot_open_above_either_kind_of_cap() {
    let cause = Cause::OpeningAboveCap { account: "shop".into(), asset: "ore".into() };
    assert_fault(|it| it.assets[1].max = Some(digits(2)), Place::Account(2), cause.clone());
    assert_fault(|it| it.accounts[2].holds.extend_from_within(..), Place::Account(2), cause);
}

#[test]
fn a_role_has_a_name_of_its_own_and_someone_to_play_it() {
    let (place, taken) = (Place::Rate(1), Cause::RoleIsAccount("bob".into()));
    assert_fault(|it| it.rates[1].roles[0].name = "bob".into(), place, taken);
    let empty = Cause::EmptyRole("worker".into());
    assert_fault(|it| it.rates[1].roles[0].accounts.clear(), place, empty);
}

#[test]
fn a_rate_that_leaks_an_invariant_is_named_with_the_amount() {
    let (rate, invariant) = ("buy(ore)".into(), "money".into());
    let cause = Cause::BreaksInvariant { rate, invariant, change: Integer::from(-2) };
    assert_fault(|it| it.rates[0].produce[1].amount = digits(3), Place::Rate(0), cause);
}

#[test]
fn a_quote_stands_literally_in_the_source() {
    let missing = |quote: &str| Cause::NotInSource(quote.into());
    for (quote, cause) in [("ore costs 5", missing("ore costs 5")), (" ", Cause::BlankQuote)] {
        assert_fault(|it| it.rates[1].clauses.push(quote.into()), Place::Rate(1), cause.clone());
        let supply = Some(Supply::Unlimited(quote.into()));
        assert_fault(|it| it.rates[1].supply = supply, Place::Rate(1), cause);
    }
    assert_fault(|it| it.source = None, Place::Rate(0), missing("Ore costs 5."));
}

#[test]
fn a_supply_is_something_that_the_rate_changes() {
    let (supply, cause) = (Supply::Resource("tool".into()), Cause::SupplyUnchanged("tool".into()));
    assert_fault(|it| it.rates[0].supply = Some(supply), Place::Rate(0), cause);
}

#[test]
fn the_version_is_the_hash_of_the_canonical_json() {
    assert_eq!(edited(|_| ()).unwrap().version(), SAMPLE_VERSION);
}

#[test]
fn the_version_ignores_order_and_spelling() {
    let edits: [Edit; _] = [
        |it| it.assets.reverse(),
        |it| it.accounts.reverse(),
        |it| it.rates.reverse(),
        |it| it.invariants.reverse(),
        |it| it.assumptions.reverse(),
        |it| it.goal.reverse(),
        |it| it.accounts[0].holds.reverse(),
        |it| it.accounts[2].caps.reverse(),
        |it| it.rates[0].consume.reverse(),
        |it| it.rates[0].produce.reverse(),
        |it| it.rates[0].guards.reverse(),
        |it| it.rates[0].guards.extend_from_within(..),
        |it| it.rates[1].mints.reverse(),
        |it| it.rates[1].roles[0].accounts.reverse(),
        |it| it.invariants[1].weights.reverse(),
        |it| it.rates[0].keep[0].of = Some("ann".into()),
        |it| it.rates[0].guards[0].of = Some("ann".into()),
        |it| it.invariants[1].weights[0].of = Some("ann".into()),
        |it| it.goal[0].of = Some("ann".into()),
        |it| it.accounts[1].holds.push(Holding { asset: "ore".into(), amount: digits(0) }),
        |it| it.accounts[2].caps.push(Holding { asset: "ore".into(), amount: digits(8) }),
        |it| {
            it.rates[1].produce[0].amount = digits(1);
            it.rates[1].produce.extend_from_within(..);
        },
    ];
    for (at, edit) in edits.into_iter().enumerate() {
        assert_eq!(edited(edit).unwrap().version(), SAMPLE_VERSION, "edit {at}");
    }
}

#[test]
fn the_version_changes_with_every_other_field() {
    let edits: [Edit; _] = [
        |it| it.name = None,
        |it| it.name = Some(String::new()),
        |it| it.source.get_or_insert_default().push(' '),
        |it| it.currency = Some("ore".into()),
        |it| it.currency = None,
        |it| it.player = "bob".into(),
        |it| it.turns = Some(digits(0)),
        |it| it.turns = None,
        |it| it.assets.push(Asset { name: "unused".into(), ..Asset::default() }),
        |it| it.assets[0].decimals = 3,
        |it| it.assets[1].max = None,
        |it| it.assets[2].max = Some(digits(1)),
        |it| it.accounts.push(Account { name: "unused".into(), ..Account::default() }),
        |it| it.accounts[0].holds[0].amount = digits(501),
        |it| it.accounts[0].holds[1].asset = "ore".into(),
        |it| it.accounts[1].caps.push(Holding { asset: "ore".into(), amount: digits(0) }),
        |it| it.accounts[2].caps[0].amount = digits(901),
        |it| drop(it.rates.pop()),
        |it| it.rates[0].name = "buy".into(),
        |it| it.rates[0].args.0[0].0 = "good".into(),
        |it| it.rates[0].args.0[0].1 = "gem".into(),
        |it| it.rates[0].intended = true,
        |it| it.rates[0].consume[1].amount = digits(2),
        |it| it.rates[0].consume[1].of = Some("bob".into()),
        |it| it.rates[0].produce[0].amount = digits(2),
        |it| it.rates[0].keep[0].amount = digits(2),
        |it| it.rates[0].keep[0].asset = "ore".into(),
        |it| it.rates[0].guards[0].op = Comparison::AtMost,
        |it| it.rates[0].guards[0].op = Comparison::Exactly,
        |it| it.rates[0].guards[0].value = digits(0),
        |it| it.rates[0].guards[0].of = Some("bob".into()),
        |it| it.rates[0].guards[0].asset = "tool".into(),
        |it| it.rates[0].clauses[0] = "Ore costs".into(),
        |it| it.rates[0].clauses.clear(),
        |it| it.rates[0].supply = Some(Supply::Unlimited("never".into())),
        |it| it.rates[0].supply = None,
        |it| it.rates[1].roles[0].accounts.push("shop".into()),
        |it| drop(it.rates[1].mints.pop()),
        |it| it.rates[1].burns.clear(),
        |it| it.invariants[0].weights[0].weight = Digits(2.into()),
        |it| it.invariants[0].weights[0].of = Some("bob".into()),
        |it| it.invariants[0].weights.extend_from_within(..),
        |it| it.goal[0].value = digits(3),
        |it| it.goal.clear(),
        |it| it.assumptions[0].id = "a0".into(),
        |it| it.assumptions[0].text.push('!'),
        |it| it.assumptions[0].resolved = true,
        |it| it.assumptions.clear(),
    ];
    let mut versions = BTreeSet::from([SAMPLE_VERSION.to_owned()]);
    for (at, edit) in edits.into_iter().enumerate() {
        assert!(versions.insert(edited(edit).unwrap().version().to_owned()), "edit {at}");
    }
}

#[test]
fn a_model_keeps_its_version_and_its_slots_through_json() {
    let model = edited(|it| {
        it.accounts.reverse();
        it.accounts[1].holds.push(Holding { asset: "tool".into(), amount: digits(0) });
    });
    let model = model.unwrap();
    let json = serde_json::to_string(model.document()).unwrap();
    let again = Model::new(serde_json::from_str(&json).unwrap()).unwrap();
    assert_eq!((again.version(), again.rules().slots()), (SAMPLE_VERSION, model.rules().slots()));
}

#[test]
fn no_two_slots_share_a_name_however_odd_and_each_is_found_by_it() {
    let names = [
        "a",
        "b",
        "a.b",
        "b.a",
        ".",
        "..",
        "a.",
        ".a",
        "\"",
        "\"a\"",
        "\"a.b\"",
        "a\".\"b",
        "\\",
        "a\\",
        "\\\"",
        ".\\",
        "\\u002e",
        "turns",
        " ",
        " a",
        "a ",
        "é.ß",
        "\u{2028}.",
        "😀",
        "null",
    ];
    let mut document = Document::new("a");
    document.turns = Some(digits(1));
    let holds = names.map(|asset| Holding { asset: asset.into(), amount: digits(1) });
    for name in names {
        document.assets.push(Asset { name: name.into(), ..Asset::default() });
        document.accounts.push(Account { name: name.into(), holds: holds.to_vec(), caps: vec![] });
    }
    let model = Model::new(document).unwrap();
    assert_eq!(model.rules().slots().len(), names.len().pow(2) + 1);
    for slot in (0..model.rules().slots().len()).map(SlotId::new) {
        let name = model.slot_name(slot);
        assert_eq!(model.slot_named(&name), Some(slot), "{name}");
    }
    assert_eq!([1, 2].map(|at| model.slot_name(SlotId::new(at))), ["a.b", r#"a."a.b""#]);
    assert_eq!(model.slot_named("turns"), model.rules().clock());
}

#[test]
fn a_slot_has_no_second_name() {
    let model = edited(|it| it.turns = None).unwrap();
    assert_eq!(model.slot_named("ann.gold"), model.currency());
    let others = [
        "",
        ".",
        "gold",
        "ann",
        "ann.",
        ".gold",
        "ann.gold.",
        "ann.gold.x",
        " ann.gold",
        "turns",
        "bob.tool",
        "\"",
        "\"ann\".gold",
        "ann.\"gold\"",
        "\"ann.gold\"",
        "\"ann\"é",
        "ann.\"gold",
    ];
    for name in others {
        assert_eq!(model.slot_named(name), None, "{name}");
    }
}
