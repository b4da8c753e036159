//! Small economies.
//!
//! Each good has a hidden worth that prices scatter around, so that a profit usually takes more
//! than one rate. Inputs are mostly goods that something has provided, so that few rates are dead.

use super::*;

struct Ware {
    name: &'static str,
    worth: u64,
    /// How much more the player can hold at the start.
    room: u64,
    obtainable: bool,
}

pub(super) fn document(rng: &mut Rng) -> Document {
    let gold = rng.u64(20..=50);
    let mut document = with_gold(gold);
    let mut wares = Vec::new();
    for name in ["ore", "gem", "herb", "key"].into_iter().take(pick(rng, &[1, 2, 2, 3, 3, 4])) {
        let max = chance(rng, 45).then(|| rng.u64(2..=9));
        let held = if chance(rng, 35) { rng.u64(1..=max.unwrap_or(6)) } else { 0 };
        declare(&mut document, name, max);
        give(&mut document, PLAYER, name, held);
        let room = max.map_or(u64::MAX, |max| max - held);
        wares.push(Ware { name, room, worth: rng.u64(2..=10), obtainable: held > 0 });
    }
    let stocked = chance(rng, 12).then(|| pick(rng, &[GOLD, wares[0].name]));
    if let Some(asset) = stocked {
        let (held, max) =
            (rng.u64(1..=if asset == GOLD { 40 } else { 9 }), &document.assets[1].max);
        let max = max.iter().filter(|_| asset != GOLD).map(|max| max.0.clone());
        let held = max.fold(Quantity::from(held), Ord::min);
        give(&mut document, SHOP, asset, held);
    }
    if chance(rng, 8) {
        document.turns = Some(Digits(rng.u64(2..=12).into()));
    }

    let count = rng.u64(2..=7);
    for at in 0..count {
        let kind = match at {
            0 => "buy",
            _ if at == count - 1 => "sell",
            _ => pick(rng, &["buy", "buy", "sell", "sell", "craft", "craft", "craft", "find"]),
        };
        let mut rate = bare_rate(rng, kind, &mut wares);
        rate.name = format!("{kind}{at}");
        if at > 0 || chance(rng, 40) {
            add_conditions(rng, &mut rate, &wares, gold);
        }
        if let Some(asset) = stocked.filter(|_| chance(rng, 70)) {
            let shops = |goods: &[Good]| -> Vec<_> {
                let goods = goods.iter().filter(|it| it.asset == asset);
                goods.map(|it| good_of(SHOP, asset, it.amount.0.clone())).collect()
            };
            let (taken, given) = (shops(&rate.consume), shops(&rate.produce));
            rate.consume.extend(given);
            rate.produce.extend(taken);
        }
        document.rates.push(rate);
    }
    document
}

fn bare_rate(rng: &mut Rng, kind: &str, wares: &mut [Ware]) -> Rate {
    let (mut consume, mut produce) = (Vec::new(), Vec::new());
    let (mut taken, mut given) = (0, 0);
    let lots = |rng: &mut Rng| 1 + u64::from(chance(rng, 25));
    if matches!(kind, "sell" | "craft") {
        for _ in 0..lots(rng) {
            let (ware, amount) = (input(rng, wares), pick(rng, &[1, 1, 1, 2, 2, 3, 5]));
            if consume.iter().all(|it: &Good| it.asset != ware.name) {
                consume.push(good(ware.name, amount));
                taken += ware.worth * amount;
            }
        }
    }
    if kind != "sell" || chance(rng, 15) {
        for _ in 0..lots(rng) {
            let ware = &mut wares[rng.u64(0..wares.len() as u64) as usize];
            let amount = pick(rng, &[1, 1, 1, 2, 2, 3, 4]).min(ware.room.max(1));
            if produce.iter().all(|it: &Good| it.asset != ware.name) {
                produce.push(good(ware.name, amount));
                given += ware.worth * amount;
                ware.obtainable = true;
            }
        }
    }
    let percent = rng.u64(70..=135);
    let price = |worth: u64| ((worth * percent + 50) / 100).clamp(1, 32);
    match kind {
        "buy" => consume.push(good(GOLD, price(given))),
        "sell" => produce.push(good(GOLD, price(taken.saturating_sub(given)))),
        "craft" if given > taken && chance(rng, 65) => {
            consume.push(good(GOLD, price(given - taken)));
        }
        _ => {}
    }
    rate(kind, consume, produce)
}

fn input<'a>(rng: &mut Rng, wares: &'a [Ware]) -> &'a Ware {
    let any = chance(rng, 8) || wares.iter().all(|ware| !ware.obtainable);
    pick(rng, &wares.iter().filter(|ware| any || ware.obtainable).collect::<Vec<_>>())
}

fn add_conditions(rng: &mut Rng, rate: &mut Rate, wares: &[Ware], gold: u64) {
    if chance(rng, 12) {
        rate.keep.push(good(input(rng, wares).name, rng.u64(1..=2)));
    }
    while chance(rng, if rate.consume.is_empty() && rate.guards.is_empty() { 70 } else { 22 }) {
        let op = comparison(rng);
        rate.guards.push(match (op, chance(rng, 30)) {
            (Comparison::AtLeast, true) => guard(GOLD, op, rng.u64(1..=gold + 5)),
            (Comparison::AtMost, true) => guard(GOLD, op, rng.u64(gold / 2..=gold + 30)),
            (Comparison::AtLeast, _) => guard(input(rng, wares).name, op, rng.u64(1..=4)),
            (Comparison::AtMost, _) => guard(input(rng, wares).name, op, rng.u64(0..=6)),
            (Comparison::Exactly, _) => {
                guard(input(rng, wares).name, op, pick(rng, &[0u8, 0, 1, 2]))
            }
        });
    }
}
