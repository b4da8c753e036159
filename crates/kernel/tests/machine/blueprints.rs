//! Which blueprints are models.

use multiagent_kernel::*;

use crate::sketch::*;

const FIRST: InvariantId = InvariantId::new(0);

fn fault(edit: impl FnOnce(&mut Blueprint)) -> Option<RulesError> {
    let mut model = blueprint(&[(ANN, GOLD, 5)], vec![swap(&[(GOLD, 2)], &[(ORE, 1)])]);
    edit(&mut model);
    Rules::new(model).err()
}

fn sum(weights: &[(AccountId, AssetId, i8)]) -> Invariant {
    Invariant { weights: weights.iter().map(|&(by, of, weight)| (by, of, weight.into())).collect() }
}

/// One past the last account and the last asset is where the clock is kept.
#[test]
fn nothing_can_name_the_clock_or_any_other_id_out_of_range() {
    let (account, asset) = (AccountId::new(3), AssetId::new(3));
    let edits: [&dyn Fn(&mut Blueprint); 8] = [
        &|it| it.opening.push((account, GOLD, q(1))),
        &|it| it.opening.push((ANN, asset, q(1))),
        &|it| it.slot_caps.push((account, asset, q(1))),
        &|it| it.invariants.push(sum(&[(account, asset, 1)])),
        &|it| it.rates.push(swap(&[], &[(asset, 1)])),
        &|it| it.rates[0].roles.push(Role::new(Holder::OneOf([BOB, account].into()))),
        &|it| it.rates[0].mints.push(FIRST),
        &|it| it.rates[0].burns.push(FIRST),
    ];
    for edit in edits {
        let timed = |it: &mut Blueprint| {
            it.turns = Some(q(9));
            edit(it);
        };
        assert_eq!(fault(timed), Some(RulesError::UnknownId));
    }
    let timed = open(Blueprint { turns: Some(q(9)), ..blueprint(&[], Vec::new()) });
    assert_eq!(timed.rules().slot_of(account, asset), None);
}

#[test]
fn a_roles_accounts_must_be_some_and_rising() {
    for set in [&[][..], &[CAT, BOB], &[BOB, BOB]] {
        let role = Role::new(Holder::OneOf(set.into()));
        assert_eq!(
            fault(|it| it.rates[0].roles.push(role)),
            Some(RulesError::Roles(RateId::new(0)))
        );
    }
}

#[test]
fn openings_add_up_and_the_lowest_cap_holds() {
    let opens = |asset_cap, slot_caps: [u64; 2]| {
        fault(|it| {
            it.opening.push((ANN, GOLD, q(2)));
            it.asset_caps[0] = Some(q(asset_cap));
            it.slot_caps = slot_caps.map(|cap| (ANN, GOLD, q(cap))).into();
        })
    };
    assert_eq!(opens(7, [7, 7]), None);
    for refused in [opens(6, [9, 9]), opens(9, [6, 9]), opens(9, [9, 6])] {
        assert_eq!(refused, Some(RulesError::OpeningAboveCap(ANN, GOLD)));
    }
}

#[test]
fn a_fixed_rate_must_declare_the_direction_in_which_it_changes_an_invariant() {
    let declaring = |ore: i8, mints: bool, burns: bool| {
        fault(|it| {
            it.invariants.push(sum(&[(ANN, GOLD, 1), (ANN, ORE, ore)]));
            it.rates[0].mints.extend(mints.then_some(FIRST));
            it.rates[0].burns.extend(burns.then_some(FIRST));
        })
    };
    let breaks = |by: i8| Some(RulesError::BreaksInvariant(RateId::new(0), FIRST, by.into()));
    assert_eq!(declaring(2, false, false), None);
    assert_eq!([declaring(3, true, false), declaring(3, false, true)], [None, breaks(1)]);
    assert_eq!([declaring(1, false, true), declaring(1, true, false)], [None, breaks(-1)]);
}

#[test]
fn mints_and_burns_may_be_declared_in_any_order() {
    let declared = fault(|it| {
        it.invariants = [GOLD, ORE].repeat(4).iter().map(|&of| sum(&[(ANN, of, 1)])).collect();
        it.rates[0].mints = [7, 3, 5, 1].map(InvariantId::new).into();
        it.rates[0].burns = [6, 4, 0, 2].map(InvariantId::new).into();
    });
    assert_eq!(declared, None);
}

#[test]
fn a_model_past_a_limit_is_refused() {
    let limit_of = |edit: &dyn Fn(&mut Blueprint)| match fault(edit) {
        Some(RulesError::TooLarge { what, limit }) => (what, limit),
        other => panic!("expected a limit, and got {other:?}"),
    };
    let crowd = |accounts: usize, assets: usize| Rate {
        roles: vec![Role {
            keep: (0..assets).map(|at| (AssetId::new(at), q(1))).collect(),
            ..Role::new(Holder::OneOf((0..accounts).map(AccountId::new).collect()))
        }],
        ..Rate::default()
    };
    let crowded = |it: &mut Blueprint, accounts, assets| {
        (it.accounts, it.asset_caps) = (accounts, vec![None; assets]);
        it.rates = vec![crowd(accounts, assets)];
    };
    let roles = vec![crowd(1, 1).roles.remove(0); limits::BOUND_ROLES + 1];
    let slots = limits::SLOTS;
    assert_eq!(limit_of(&|it| it.accounts = usize::MAX), ("accounts", slots));
    assert_eq!(limit_of(&|it| it.asset_caps.resize(slots + 1, None)), ("assets", slots));
    assert_eq!(limit_of(&|it| crowded(it, 1_000, slots / 1_000 + 1)), ("slots", slots));
    assert_eq!(
        limit_of(&|it| crowded(it, 10_000, limits::MENTIONS / 10_000 + 1)).1,
        limits::MENTIONS
    );
    assert_eq!(limit_of(&|it| it.rates[0].roles.clone_from(&roles)).1, limits::BOUND_ROLES);
    let rates = limit_of(&|it| it.rates.resize(limits::RATES + 1, Rate::default()));
    assert_eq!(rates, ("rates", limits::RATES));
}

/// The work is the product of the two, so a file of a few megabytes could otherwise take hours.
#[test]
fn very_many_rates_on_a_slot_of_very_many_invariants_are_refused() {
    let error = fault(|it| {
        it.invariants = vec![sum(&[(ANN, GOLD, 1)]); 10_000];
        it.rates = vec![swap(&[(GOLD, 1)], &[(GOLD, 1)]); limits::MENTIONS / 10_000 + 1];
    });
    assert!(
        matches!(error, Some(RulesError::TooLarge { limit: limits::MENTIONS, .. })),
        "{error:?}"
    );
}

#[test]
fn very_many_bindings_on_a_slot_of_very_many_invariants_are_refused() {
    let mut rate = swap(&[(GOLD, 1)], &[(GOLD, 1)]);
    rate.roles.extend(vec![Role::new(Holder::OneOf((1..=50).map(AccountId::new).collect())); 2]);
    let invariants = vec![sum(&[(ANN, GOLD, 1)]); limits::MENTIONS / (50 * 50) + 1];
    let rules = Rules::new(Blueprint { accounts: 51, invariants, ..blueprint(&[], vec![rate]) });
    assert_eq!(Net::new(&rules.unwrap()).err(), Some(NoNet::TooManyBindings));
}

#[test]
fn a_model_with_nothing_in_it_opens() {
    let economy = open(Blueprint::default());
    assert_eq!(economy.snapshot(), Snapshot(Vec::new()));
    assert_eq!(economy.applicable_exchanges().count(), 0);
}

#[test]
fn a_condition_of_play_names_an_account_that_exists() {
    let guard = Guard { comparison: Comparison::AtMost, value: q(1) };
    let condition = Condition { account: AccountId::new(3), asset: GOLD, guard };
    assert_eq!(fault(|it| it.provided.push(condition)), Some(RulesError::UnknownId));
}

#[test]
fn an_asset_past_the_last_has_no_slot() {
    let held = [(ANN, GOLD, 1), (ANN, ORE, 1), (ANN, TOOL, 1), (BOB, GOLD, 1)];
    assert_eq!(open(blueprint(&held, vec![])).rules().slot_of(ANN, AssetId::new(3)), None);
}

#[test]
fn the_work_of_an_exchange_counts_its_terms_and_needs_an_account_for_each_role() {
    let rules = Rules::new(blueprint(&[], vec![swap(&[(GOLD, 2)], &[(ORE, 1)])])).unwrap();
    assert_eq!(rules.work(RateId::new(0), &[]), Ok(3));
    let extra = Refusal::RoleCount { expected: 0, given: 1 };
    assert_eq!(rules.work(RateId::new(0), &[BOB]), Err(extra));
}
