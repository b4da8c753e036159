//! Time, on cases worked out on paper.

use multiagent_kernel::*;

use crate::sketch::*;

const WAIT: usize = 0;

fn timed(rate: Rate, timing: Timing) -> Rate {
    Rate { timing: Some(Box::new(timing)), ..rate }
}

fn work(takes: u64, after: u64, rate: Rate) -> Rate {
    timed(rate, Timing::Work { takes: q(takes), after: q(after) })
}

fn every(period: u64, rate: Rate) -> Rate {
    timed(rate, Timing::Every { period: q(period), rank: 0 })
}

/// The rate that waits comes before these.
fn with_clock(rates: impl IntoIterator<Item = Rate>) -> Blueprint {
    let rates = [timed(Rate::default(), Timing::Wait)].into_iter().chain(rates);
    blueprint(&[(ANN, GOLD, 0), (ANN, ORE, 0)], rates.collect())
}

fn until(end: u64, mut blueprint: Blueprint) -> Blueprint {
    let guard = Guard { comparison: Comparison::AtMost, value: q(end - 1) };
    let asset = AssetId::new(blueprint.asset_caps.len());
    blueprint.provided.push(Condition { account: ANN, asset, guard });
    blueprint
}

/// The time, and Ann's gold and ore, once an exchange is made.
fn after(economy: &mut Economy, rate: usize, units: u64) -> [u64; 3] {
    economy.apply(&fire(rate, units)).unwrap();
    let assets = [economy.rules().unnamed_asset(), GOLD, ORE];
    assets.map(|asset| economy.balance_of(ANN, asset).try_into().unwrap())
}

#[test]
fn a_lone_workers_time_passes_with_all_that_falls_due() {
    let rates = [work(10, 3, swap(&[], &[(ORE, 1)])), every(4, swap(&[], &[(GOLD, 5)]))];
    let mut economy = open(with_clock(rates));
    assert_eq!(after(&mut economy, 1, 1), [10, 10, 0]);
    assert_eq!(after(&mut economy, WAIT, 1), [12, 15, 0]);
    assert_eq!(after(&mut economy, WAIT, 1), [13, 15, 1]);
}

#[test]
fn the_clock_fires_before_goods_arrive_and_leaves_room_for_them() {
    let rates = [
        work(0, 4, swap(&[], &[(ORE, 2)])),
        every(4, swap(&[], &[(ORE, 5)])),
        every(4, swap(&[(ORE, 2)], &[(GOLD, 1)])),
    ];
    let mut economy = open(Blueprint { slot_caps: vec![(ANN, ORE, q(3))], ..with_clock(rates) });
    assert_eq!(after(&mut economy, 1, 1), [0, 0, 0]);
    let slot = slot(&economy, ANN, ORE);
    assert_eq!(
        economy.assess(&fire(1, 1u8)),
        blocked([Obstacle::Cap { slot, cap: q(3), reached: q(4) }])
    );
    assert_eq!(after(&mut economy, WAIT, 1), [4, 0, 3]);
}

#[test]
fn the_clock_fires_as_play_ends_and_no_later() {
    let model = |end| {
        until(end, with_clock([work(30, 0, swap(&[], &[])), every(7, swap(&[], &[(GOLD, 1)]))]))
    };
    assert_eq!(after(&mut open(model(13)), 1, 1), [30, 1, 0]);
    assert_eq!(after(&mut open(model(14)), 1, 1), [30, 2, 0]);
}

#[test]
fn nobody_waits_past_the_end_of_play() {
    let mut economy = open(until(10, with_clock([work(0, 30, swap(&[], &[(GOLD, 1)]))])));
    economy.apply(&fire(1, 1u8)).unwrap();
    assert_eq!(after(&mut economy, WAIT, 1), [10, 0, 0]);
    assert_eq!(economy.applicable_exchanges().next(), None);
}

#[test]
fn a_span_in_which_too_much_falls_due_is_refused_even_if_none_of_it_can_fire() {
    let economy =
        open(with_clock([work(u64::MAX, 0, swap(&[], &[])), every(1, swap(&[(ORE, 1)], &[]))]));
    assert_eq!(economy.assess(&fire(1, 1u8)), Err(Refusal::TooLong));
}

#[test]
fn a_sum_counts_a_debt_that_is_on_its_way_and_money_only_once_it_has_come() {
    let sum = vec![(ANN, GOLD, 1.into()), (ANN, ORE, (-1).into())];
    let loan = work(0, 3, swap(&[], &[(GOLD, 5), (ORE, 5)]));
    let mut economy = open(Blueprint { sum, ..with_clock([loan]) });
    let (slot, _) = economy.rules().sum().unwrap();
    for (rate, worth) in [(1, -5), (WAIT, 0)] {
        economy.apply(&fire(rate, 1u8)).unwrap();
        assert_eq!(economy.worth(slot), worth.into());
    }
}
