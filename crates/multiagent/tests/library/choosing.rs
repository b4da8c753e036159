//! Playing a model with formulas and chosen numbers.

use multiagent::{Amount, Exchange, Good, Refusal};

use crate::simulating::read;

const BANK: &str = "currency cr\nasset saved, gem\naccount player: 200000 cr\n\
    rate deposit: n cr -> n saved choose n in 1..1000000000000\n\
    rate withdraw: n saved -> n cr choose n in 1..1000000000000\n\
    rate fly: nothing -> floor(5% * saved) saved\n\
    rate spin: (2 * n) cr -> one of { 1: (10 * n) gem, 4: nothing } choose n in 1..3 when cr * cr >= 9\n";

fn choose(rate: &str, n: u64) -> Exchange {
    Exchange::new(rate).choose("n", n)
}

#[test]
fn a_huge_range_is_listed_by_its_ends_and_a_small_one_whole() {
    let economy = read(BANK).open();
    let listed: Vec<_> = economy.applicable_exchanges().collect();
    let deposits = [choose("deposit", 1), choose("deposit", 200_000), Exchange::new("fly")];
    assert_eq!(listed, [deposits, [1, 2, 3].map(|n| choose("spin", n))].concat());
    let range = |rate| economy.range(&Exchange::new(rate), "n");
    assert_eq!(
        (range("deposit"), range("withdraw")),
        (Ok(Some(1.into()..=200_000.into())), Ok(None))
    );
    assert_eq!(range("fly").unwrap_err().to_string(), "the rate has no number `n` to choose");
}

#[test]
fn a_search_that_arithmetic_cannot_narrow_ends_with_a_range_that_leaves_nothing_out() {
    let text = "asset gem\nrate pick: nothing -> gem choose n in 1..1000000000000 when n mod 1000000007 == 0";
    let economy = read(text).open();
    assert!(economy.applicable_exchanges().all(|it| economy.assess(&it).is_ok()));
    let range = economy.range(&Exchange::new("pick"), "n").unwrap().unwrap();
    assert!([1, 999].iter().all(|times| range.contains(&(Amount::from(1_000_000_007) * *times))));
}

#[test]
fn lists_and_ranges_agree_with_trying_every_choice() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..40 {
        let [gold, price, room, step] = [60, 9, 30, 4].map(|most| rng.u64(1..most));
        let text = format!(
            "asset gold\nasset gem max {room}\naccount player: {gold} gold\n\
             rate buy: ({price} * n + m) gold -> (n * m) gem choose n in 1..9, m in n..12 when (n + m) mod {step} == 0"
        );
        let economy = read(&text).open();
        let is_fine = |&(n, m): &(u64, u64)| {
            m >= n && price * n + m <= gold && n * m <= room && (n + m) % step == 0
        };
        let fine: Vec<_> =
            (1..=9).flat_map(|n| (1..=12).map(move |m| (n, m))).filter(is_fine).collect();
        let exchanges = fine.iter().map(|&(n, m)| choose("buy", n).choose("m", m));
        assert!(economy.applicable_exchanges().eq(exchanges), "{text}");
        for n in [None, Some(2)] {
            let given = n.map_or(Exchange::new("buy"), |n| choose("buy", n));
            let all =
                fine.iter().filter(|it| n.is_none_or(|n| n == it.0)).map(|it| Amount::from(it.1));
            let ends = all.clone().min().zip(all.max()).map(|(least, most)| least..=most);
            assert_eq!(economy.range(&given, "m"), Ok(ends), "{text}");
        }
    }
}

#[test]
fn an_effect_follows_the_chosen_numbers_and_is_refused_where_it_reads_a_balance() {
    let model = read(BANK);
    let amounts = |goods: Vec<Good>| {
        Vec::from_iter(goods.iter().map(|it| format!("{} {}", it.amount(), it.asset())))
    };
    assert_eq!(
        amounts(model.effect(&choose("deposit", 7).times(2)).unwrap()),
        ["-14 cr", "14 saved"]
    );
    assert_eq!(amounts(model.effect(&choose("spin", 3)).unwrap()), ["-6 cr"]);
    assert_eq!(amounts(model.mean_effect(&choose("spin", 3)).unwrap()), ["-6 cr", "6 gem"]);
    let fly = Exchange::new("fly");
    assert_eq!(
        [model.effect(&fly), model.mean_effect(&fly)],
        [Err(Refusal::Varies), Err(Refusal::Varies)]
    );

    let model = read(
        "asset gold, luck\nrate spin: gold -> one of { (1 + luck): 9 gold, 9: nothing } after 1 day",
    );
    assert_eq!(amounts(model.effect(&Exchange::new("spin")).unwrap()), ["-1 gold"]);
    assert_eq!(model.mean_effect(&Exchange::new("spin")), Err(Refusal::Varies));
}

#[test]
fn a_pending_draw_keeps_its_odds_in_a_snapshot_and_out_of_a_view() {
    let model = read(BANK);
    let mut economy = model.open_with_seed(4);
    economy.apply(&choose("spin", 3)).unwrap();
    let (drawn, resumed) =
        (economy.pending_outcome().unwrap(), model.resume(&economy.snapshot()).unwrap());
    assert_eq!(resumed.assess(&drawn), economy.assess(&drawn));
    assert_eq!(economy.range(&Exchange::new("deposit"), "n"), Ok(None));
    let view = economy.view("player").unwrap();
    assert!(view.assess(&drawn).is_err() && view.assess(&choose("deposit", 1)).is_ok());
}
