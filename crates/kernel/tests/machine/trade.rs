//! The contract of a two-party trade.

use fastrand::Rng;
use multiagent_kernel::*;

use crate::{scene::assert_covered, sketch::*};

const ASSETS: [AssetId; 3] = [GOLD, ORE, TOOL];

fn market(opening: &[(AccountId, AssetId, u64)], credit: Basket, debit: Basket) -> Economy {
    let anyone = Holder::OneOf([ANN, BOB, CAT].into());
    open(blueprint(opening, vec![Rate::trade(anyone.clone(), anyone, credit, debit)]))
}

fn ore_market(opening: &[(AccountId, AssetId, u64)]) -> Economy {
    market(opening, basket(&[(ORE, 2)]), basket(&[(GOLD, 5)]))
}

fn trade(buyer: AccountId, seller: AccountId, units: impl Into<Quantity>) -> Exchange {
    Exchange { accounts: vec![buyer, seller], ..fire(0, units) }
}

/// Credit and debit may share assets. Then neither party may pay with what it is about to get.
#[test]
fn a_trade_moves_the_scaled_baskets_or_reports_both_parties_exact_shortfalls() {
    let mut rng = Rng::with_seed(15);
    let (mut accepted, mut both_short) = (0, 0);
    for _ in 0..5_000 {
        let held = [(); 3].map(|()| ASSETS.map(|_| rng.u64(0..=20)));
        let [credit, debit] = [(); 2].map(|()| ASSETS.map(|_| rng.u64(0..=5).saturating_sub(2)));
        let (buyer, units) = (rng.usize(0..3), rng.u64(1..=5));
        let seller = (buyer + rng.usize(1..3)) % 3;
        let slots = || (0..3).flat_map(|owner| (0..3).map(move |asset| (owner, asset)));
        let opening: Vec<_> =
            slots().map(|(by, of)| (AccountId::new(by), ASSETS[of], held[by][of])).collect();
        let goods = |amounts: [u64; 3]| ASSETS.into_iter().zip(amounts.map(q)).collect();
        let mut economy = market(&opening, goods(credit), goods(debit));

        let pays = |by: usize, of: usize| {
            units * (debit[of] * u64::from(by == buyer) + credit[of] * u64::from(by == seller))
        };
        let gets = |by: usize, of: usize| {
            units * (credit[of] * u64::from(by == buyer) + debit[of] * u64::from(by == seller))
        };
        let short: Vec<_> = slots().filter(|&(by, of)| held[by][of] < pays(by, of)).collect();
        let result = economy.apply(&trade(AccountId::new(buyer), AccountId::new(seller), units));
        if short.is_empty() {
            let changes = result.unwrap().changes.into_iter();
            let stated = changes.map(|it| (it.slot.index(), it.consumed, it.produced));
            let moved = slots().filter(|&(by, of)| pays(by, of) + gets(by, of) > 0);
            assert!(stated.eq(moved.map(|(by, of)| (
                3 * by + of,
                q(pays(by, of)),
                q(gets(by, of))
            ))));
            accepted += 1;
        } else {
            let shortfalls = short.iter().map(|&(by, of)| Obstacle::Shortfall {
                slot: SlotId::new(3 * by + of),
                needed: q(pays(by, of)),
                held: q(held[by][of]),
            });
            assert_eq!(result, blocked(shortfalls.collect::<Vec<_>>()));
            both_short += usize::from(short.iter().any(|it| it.0 != short[0].0));
        }
        for (of, asset) in ASSETS.into_iter().enumerate() {
            let now = [ANN, BOB, CAT].map(|owner| economy.balance_of(owner, asset));
            let traded = |by: usize| held[by][of] - pays(by, of) + gets(by, of);
            let expected =
                [0, 1, 2].map(|by| q(if short.is_empty() { traded(by) } else { held[by][of] }));
            assert_eq!(now, expected);
            assert_eq!(now.iter().sum::<Quantity>(), q(held.iter().map(|it| it[of]).sum()));
        }
    }
    assert_covered("accepted", accepted);
    assert_covered("both parties short", both_short);
}

#[test]
fn a_trade_needs_some_units_and_two_distinct_accounts_that_exist() {
    let mut economy = ore_market(&[(ANN, GOLD, 50), (ANN, ORE, 50), (BOB, ORE, 50)]);
    let (before, account) = (economy.snapshot(), AccountId::new(3));
    assert_eq!(economy.apply(&trade(ANN, BOB, 0u8)), Err(Refusal::Empty));
    assert_eq!(economy.apply(&trade(ANN, ANN, 1u8)), Err(Refusal::TwoRoles(ANN)));
    assert_eq!(
        economy.apply(&trade(account, BOB, 1u8)),
        Err(Refusal::NotInRole { role: 0, account })
    );
    assert_eq!(
        economy.apply(&trade(ANN, account, 1u8)),
        Err(Refusal::NotInRole { role: 1, account })
    );
    assert_eq!(economy.snapshot(), before);
}

#[test]
fn fixed_parties_must_be_distinct_and_exist() {
    let between = |buyer, seller| {
        let (buyer, seller) = (Holder::Fixed(buyer), Holder::Fixed(seller));
        let rate = Rate::trade(buyer, seller, basket(&[(ORE, 1)]), basket(&[(GOLD, 1)]));
        Rules::new(blueprint(&[], vec![rate])).err()
    };
    assert_eq!(between(BOB, ANN), None);
    assert_eq!(between(ANN, ANN), Some(RulesError::Roles(RateId::new(0))));
    assert_eq!(between(ANN, AccountId::new(3)), Some(RulesError::UnknownId));
}

#[test]
fn scaling_never_wraps_around() {
    let economy = ore_market(&[(ANN, GOLD, 50), (BOB, ORE, 50)]);
    let units = q(2).pow(128);
    let short = |owner, asset, each: u8| Obstacle::Shortfall {
        slot: slot(&economy, owner, asset),
        needed: &units * each,
        held: q(50),
    };
    let expected = blocked([short(ANN, GOLD, 5), short(BOB, ORE, 2)]);
    assert_eq!(economy.assess(&trade(ANN, BOB, units.clone())), expected);
}

#[test]
fn an_overflow_on_the_sellers_side_leaves_the_buyer_untouched() {
    let opening = [(ANN, GOLD, 50), (BOB, GOLD, 90), (BOB, ORE, 50)];
    let mut economy = ore_market(&opening).with_largest(q(99));
    let (before, slot) = (economy.snapshot(), slot(&economy, BOB, GOLD));
    assert_eq!(economy.apply(&trade(ANN, BOB, 2u8)), blocked([Obstacle::Overflow { slot }]));
    assert_eq!(economy.snapshot(), before);
    economy.apply(&trade(ANN, BOB, 1u8)).unwrap();
}

#[test]
fn a_basket_adds_up_drops_zeros_and_reads_what_it_lacks_as_zero() {
    let mut goods = basket(&[(TOOL, 1), (ORE, 0), (GOLD, 2), (TOOL, 3)]);
    goods.add(ORE, q(0));
    assert_eq!(goods.iter().collect::<Vec<_>>(), [(GOLD, &q(2)), (TOOL, &q(4))]);
    assert_eq!(goods.get(ORE), q(0));
    goods.add(ORE, q(7));
    assert_eq!(goods, basket(&[(GOLD, 2), (ORE, 7), (TOOL, 4)]));
}
