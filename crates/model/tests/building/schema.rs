//! Instance names, and flexible amounts held against a direct reading of them.

use std::collections::HashMap;

use multiagent_evidence::{
    Digits, Document,
    document::{Account, Asset, DrawOutcome, Formula, Good, Guard, Holding, Rate, Role},
};
use multiagent_kernel::{AssetId, Comparison, Quantity};
use multiagent_model::{
    Cause, Model,
    schema::{Flex, Flexible, flex, instance_name},
};

const ASSETS: [&str; 2] = ["x", "y"];

fn digits(amount: u64) -> Digits<Quantity> {
    Digits(amount.into())
}

fn document(caps: [Option<u64>; 2], held: [u64; 2]) -> Document {
    let mut document = Document::new("player");
    let mut player = Account { name: "player".into(), ..Account::default() };
    for ((name, cap), held) in ASSETS.into_iter().zip(caps).zip(held) {
        document.assets.push(Asset { name: name.into(), decimals: 0, max: cap.map(digits) });
        player.holds.push(Holding { asset: name.into(), amount: digits(held) });
    }
    document.accounts.push(player);
    document
}

fn flexible(asset: &str, flex: Flex) -> Flexible {
    Flexible { of: None, asset: asset.into(), flex }
}

/// The balances after the only rate has fired, unless it is refused.
fn fire(model: &Model) -> Option<[Quantity; 2]> {
    let mut economy = model.open();
    let exchange = economy.applicable_exchanges().next()?;
    economy.apply(&exchange).unwrap();
    let slot = |asset| model.rules().slot_of(model.player(), AssetId::new(asset)).unwrap();
    Some([0, 1].map(|asset| economy.balance(slot(asset)).clone()))
}

fn flexed(mut document: Document, mut rate: Rate, goods: Vec<Flexible>) -> Result<Model, Cause> {
    flex(&mut rate, goods, &document.player);
    document.rates.push(rate);
    Model::new(document).map_err(|fault| fault.cause)
}

#[test]
fn plain_arguments_are_written_as_they_are() {
    assert_eq!(instance_name("drive", ["paris", "le mans"]), "drive(paris, le mans)");
    assert_eq!(instance_name("carry", ["at(1, 2)"]), "carry(at(1, 2))");
    assert_eq!(instance_name("drive", ["paris, tx", ""]), r#"drive("paris, tx", "")"#);
    assert_eq!(instance_name("wait", [""; 0]), "wait");
}

#[test]
fn no_two_lists_of_arguments_share_a_name() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces = ["a", ", ", ",", " ", "(", ")", "\"", "\\"];
    let mut seen = HashMap::new();
    for _ in 0..200_000 {
        let args: Vec<String> = (0..random.usize(0..4))
            .map(|_| (0..random.usize(0..4)).map(|_| pieces[random.usize(..8)]).collect())
            .collect();
        assert_eq!(*seen.entry(instance_name("f", &args)).or_insert(args.clone()), args);
    }
}

/// What the words say: the balance of one asset after the rate, and its flexible amounts.
fn read(
    rate: &Rate,
    goods: &[Flexible],
    (asset, cap, held): (&str, Option<u64>, u64),
    amounts: &mut [u64],
) -> Option<u64> {
    let small = |amount: &Quantity| u64::try_from(amount).unwrap();
    let sum = |side: &[Good]| -> u64 {
        side.iter().filter(|it| it.asset == asset).map(|it| small(&it.amount.0)).sum()
    };
    let passes = |guard: &Guard| match guard.op {
        Comparison::AtLeast => held >= small(&guard.value.0),
        Comparison::AtMost => held <= small(&guard.value.0),
        Comparison::Exactly => held == small(&guard.value.0),
    };
    rate.guards.iter().filter(|it| it.asset == asset).all(passes).then_some(())?;
    let mut left = held.checked_sub(sum(&rate.consume) + sum(&rate.keep))?;
    let goods = || goods.iter().enumerate().filter(|(_, it)| it.asset == asset);
    for (at, good) in goods() {
        amounts[at] = match &good.flex {
            Flex::TakeAll => left,
            Flex::TakeUpTo(most) => left.min(small(&most.amount(&|_| Quantity::ZERO).unwrap())),
            Flex::GiveUpTo(_) => 0,
        };
        left -= amounts[at];
    }
    let mut after = left + sum(&rate.keep) + sum(&rate.produce);
    let cap = cap.unwrap_or(u64::MAX);
    for (at, good) in goods() {
        if let Flex::GiveUpTo(most) = &good.flex {
            amounts[at] =
                cap.checked_sub(after)?.min(small(&most.amount(&|_| Quantity::ZERO).unwrap()));
            after += amounts[at];
        }
    }
    (after <= cap).then_some(after)
}

fn random_rate(random: &mut fastrand::Rng) -> (Rate, Vec<Flexible>) {
    let slot = |random: &mut fastrand::Rng| {
        (random.bool().then(|| "player".to_owned()), ASSETS[random.usize(..2)].to_owned())
    };
    let mut rate = Rate { name: "r".into(), ..Rate::default() };
    for _ in 0..random.usize(..4) {
        let ((of, asset), amount) = (slot(random), digits(random.u64(..4)));
        let ops = [Comparison::AtLeast, Comparison::AtMost, Comparison::Exactly];
        match random.usize(..6) {
            0 => rate.consume.push(Good { of, asset, amount }),
            1 => rate.produce.push(Good { of, asset, amount }),
            2 => rate.keep.push(Good { of, asset, amount }),
            op => rate.guards.push(Guard { of, asset, op: ops[op - 3], value: amount }),
        }
    }
    let goods = (0..random.usize(1..4)).map(|_| {
        let ((of, asset), most) = (slot(random), Formula::number(random.u64(..4)));
        let kinds = [Flex::TakeAll, Flex::TakeUpTo(most.clone()), Flex::GiveUpTo(most)];
        Flexible { of, asset, flex: kinds[random.usize(..3)].clone() }
    });
    let goods = goods.collect();
    (rate, goods)
}

#[test]
fn flexible_amounts_are_what_the_words_describe() {
    let (mut random, mut fired) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..400 {
        let caps = [(); 2].map(|()| (random.u8(..5) > 0).then(|| random.u64(..6)));
        let (rate, goods) = random_rate(&mut random);
        let [xs, ys] = caps.map(|cap| 0..=cap.unwrap_or(13));
        for held in xs.flat_map(|x| ys.clone().map(move |y| [x, y])) {
            let Ok(model) = flexed(document(caps, held), rate.clone(), goods.clone()) else {
                assert!(caps.contains(&None), "only a missing cap is refused");
                break;
            };
            let mut amounts = vec![0; goods.len()];
            let after = [0, 1]
                .map(|at| read(&rate, &goods, (ASSETS[at], caps[at], held[at]), &mut amounts));
            let expected = after[0].zip(after[1]).map(|(x, y)| [x, y].map(Quantity::from));
            fired += usize::from(expected.is_some());
            assert_eq!(fire(&model), expected, "{rate:?} {goods:?} {caps:?} {held:?}");
        }
    }
    assert!(fired > 1_000);
}

#[test]
fn only_filling_up_needs_a_cap() {
    let rate = Rate { name: "r".into(), ..Rate::default() };
    let with = |flex| flexed(document([None; 2], [7, 0]), rate.clone(), vec![flexible("x", flex)]);
    assert_eq!(fire(&with(Flex::TakeAll).unwrap()), Some([0u8, 0].map(Quantity::from)));
    assert_eq!(with(Flex::GiveUpTo(Formula::number(1))).unwrap_err(), Cause::NoRoom("x".into()));
}

#[test]
fn up_to_leaves_room_for_the_top_prize_of_a_draw() {
    let prize = |amount| DrawOutcome {
        draw: 0,
        weight: digits(1),
        produce: vec![Good { of: None, asset: "x".into(), amount: digits(amount) }],
        formulas: Vec::new(),
    };
    let rate = Rate { name: "r".into(), outcomes: vec![prize(1), prize(2)], ..Rate::default() };
    let fill = vec![flexible("x", Flex::GiveUpTo(Formula::number(9)))];
    let model = flexed(document([Some(5), None], [2, 0]), rate, fill).unwrap();
    assert_eq!(fire(&model), Some([3u8, 0].map(Quantity::from)));
}

#[test]
fn each_account_of_a_role_is_filled_to_its_own_cap() {
    let mut document = document([Some(5), None], [0, 0]);
    let caps = vec![Holding { asset: "x".into(), amount: digits(3) }];
    document.accounts.push(Account { name: "child".into(), caps, ..Account::default() });
    let roles = vec![Role { name: "who".into(), accounts: vec!["player".into(), "child".into()] }];
    let rate = Rate { name: "eat".into(), roles, ..Rate::default() };
    let fill = flexible("x", Flex::GiveUpTo(Formula::number(9)));
    let model = flexed(document, rate, vec![Flexible { of: Some("who".into()), ..fill }]).unwrap();
    let mut economy = model.open();
    for exchange in Vec::from_iter(economy.applicable_exchanges()) {
        economy.apply(&exchange).unwrap();
    }
    let held =
        ["player.x", "child.x"].map(|it| economy.balance(model.slot_named(it).unwrap()).clone());
    assert_eq!(held, [5u8, 3].map(Quantity::from));
}
