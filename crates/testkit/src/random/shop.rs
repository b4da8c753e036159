//! Buy, craft and sell economies. Each item sells for about what it costs to get.

use super::*;

pub(super) fn document(rng: &mut Rng) -> Document {
    let mut document = with_gold(rng.u64(30..=300));
    let mut costs = Vec::new();
    for name in ["wood", "ore", "wool", "clay"].into_iter().take(pick(rng, &[1, 2, 2, 3, 4])) {
        let cost = rng.u64(2..=15);
        let max = chance(rng, 25).then(|| rng.u64(5..=20));
        declare(&mut document, name, max);
        let lot = pick(rng, &[1, 1, 1, 2, 5]);
        let (paid, got) = (vec![good(GOLD, cost * lot)], vec![good(name, lot)]);
        let mut buy = rate(format!("buy_{name}"), paid, got);
        if chance(rng, 25) {
            give(&mut document, SHOP, name, rng.u64(5..=max.unwrap_or(30)));
            buy.consume.push(good_of(SHOP, name, lot));
        }
        document.rates.push(buy);
        if chance(rng, 40) {
            let price = cost - rng.u64(0..=cost / 2);
            document.rates.push(sell(name, 1, price));
        }
        costs.push((name, cost));
    }

    let (has_tool, has_scrap) = (chance(rng, 40), chance(rng, 40));
    if has_tool {
        declare(&mut document, "tool", chance(rng, 50).then_some(1));
        let price = vec![good(GOLD, rng.u64(10..=80))];
        document.rates.push(rate("buy_tool", price, vec![good("tool", 1u8)]));
    }
    if has_scrap {
        declare(&mut document, "scrap", chance(rng, 30).then(|| rng.u64(3..=20)));
        if chance(rng, 60) {
            document.rates.push(sell("scrap", rng.u64(2..=7), rng.u64(1..=4)));
        }
    }
    for name in ["plank", "bar", "cloth", "sword"].into_iter().take(pick(rng, &[1, 2, 2, 3, 4])) {
        declare(&mut document, name, chance(rng, 25).then(|| rng.u64(4..=12)));
        let made = pick(rng, &[1, 1, 2, 3, 4]);
        let mut craft = rate(format!("craft_{name}"), Vec::new(), vec![good(name, made)]);
        let mut cost = 0;
        for _ in 0..rng.u64(1..=3) {
            let ((input, each), amount) = (pick(rng, &costs), rng.u64(1..=3));
            if craft.consume.iter().all(|it| it.asset != input) {
                craft.consume.push(good(input, amount));
                cost += each * amount;
            }
        }
        if has_tool && chance(rng, 60) {
            craft.keep.push(good("tool", 1u8));
        }
        if has_scrap && chance(rng, 60) {
            craft.produce.push(good("scrap", rng.u64(1..=2)));
        }
        if chance(rng, 15) {
            let mut back = craft.consume.clone();
            back.truncate(pick(rng, &[1, 3]));
            let used = vec![good(name, made + rng.u64(0..=1))];
            document.rates.push(rate(format!("salvage_{name}"), used, back));
        }
        document.rates.push(craft);
        let price =
            (cost / made).saturating_add_signed(pick(rng, &[-3, -2, -1, -1, 0, 0, 0, 1, 2]));
        document.rates.push(sell(name, 1, price.max(1)));
        costs.push((name, (cost / made).max(1)));
    }
    if chance(rng, 40) {
        let (item, cost) = pick(rng, &costs);
        add_quest(rng, &mut document, item, cost);
    }
    document
}

fn sell(item: &str, amount: u64, price: u64) -> Rate {
    rate(format!("sell_{item}"), vec![good(item, amount)], vec![good(GOLD, price)])
}

/// A reward that a flag makes one-off, in one of the three ways that designers write that.
fn add_quest(rng: &mut Rng, document: &mut Document, item: &str, cost: u64) {
    let mut quest = Rate { name: "quest".to_owned(), ..sell(item, 1, cost + rng.u64(1..=30)) };
    let way = rng.u64(0..3);
    declare(document, "flag", (way == 0).then_some(1));
    let (mut before, mut after) = (Vec::new(), vec![good("flag", 1u8)]);
    if way == 1 {
        quest.guards.push(guard("flag", Comparison::Exactly, 0u8));
    } else if way == 2 {
        give(document, PLAYER, "flag", 1u8);
        std::mem::swap(&mut before, &mut after);
    }
    quest.consume.extend(before.clone());
    quest.produce.extend(after.clone());
    document.rates.push(quest);
    if chance(rng, 25) {
        after.push(good(GOLD, rng.u64(10..=40)));
        document.rates.push(rate("reset_quest", after, before));
    }
}
