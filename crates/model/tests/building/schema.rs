//! Instance names, and flexible amounts held against a direct reading of them.

use std::collections::HashMap;

use multiagent_evidence::{
    Digits, Document,
    document::{Account, Asset, DrawOutcome, Good, Guard, Holding, Rate, Role},
};
use multiagent_kernel::{AssetId, Comparison, Exchange, Quantity, RateId};
use multiagent_model::{
    Model,
    schema::{Caps, Family, Flex, Flexible, Split, SplitError, instance_name},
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

fn split(goods: Vec<Flexible>, caps: [Option<u64>; 2]) -> Result<Split, SplitError> {
    let rate = Rate { name: "sleep".into(), ..Rate::default() };
    Split::new(rate, goods, &Caps::new(&document(caps, [0, 0])))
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
            Flex::TakeUpTo(most) => left.min(small(most)),
            Flex::GiveUpTo(_) => 0,
        };
        left -= amounts[at];
    }
    let mut after = left + sum(&rate.keep) + sum(&rate.produce);
    let cap = cap.unwrap_or(u64::MAX);
    for (at, good) in goods() {
        if let Flex::GiveUpTo(most) = &good.flex {
            amounts[at] = cap.checked_sub(after)?.min(small(most));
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
        let ((of, asset), most) = (slot(random), Quantity::from(random.u64(..4)));
        let kinds = [Flex::TakeAll, Flex::TakeUpTo(most.clone()), Flex::GiveUpTo(most)];
        Flexible { of, asset, flex: kinds[random.usize(..3)].clone() }
    });
    let goods = goods.collect();
    (rate, goods)
}

#[test]
fn exactly_the_variant_that_the_words_describe_fires() {
    let (mut random, mut fired) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..400 {
        let caps = [(); 2].map(|()| (random.u8(..5) > 0).then(|| random.u64(..6)));
        let (rate, goods) = random_rate(&mut random);
        let known = Caps::new(&document(caps, [0, 0]));
        let Ok(split) = Split::new(rate.clone(), goods.clone(), &known) else {
            assert!(caps.contains(&None), "only a missing cap is refused");
            continue;
        };
        let variants: Vec<_> = split.rates().collect();
        assert_eq!(split.count(), variants.len().into());
        let mut used = vec![false; variants.len()];
        let [xs, ys] = caps.map(|cap| 0..=cap.unwrap_or(13));
        for held in xs.flat_map(|x| ys.clone().map(move |y| [x, y])) {
            let mut amounts = vec![0; goods.len()];
            let after = [0, 1]
                .map(|at| read(&rate, &goods, (ASSETS[at], caps[at], held[at]), &mut amounts));
            let name = instance_name("r", amounts.iter().map(u64::to_string));
            let expected = after[0].zip(after[1]).map(|(x, y)| (name, [x, y].map(Quantity::from)));

            let mut document = document(caps, held);
            document.rates = split.rates().collect();
            let model = Model::new(document).unwrap();
            let outcomes = (0..variants.len()).filter_map(|at| {
                let mut economy = model.open();
                let exchange = Exchange {
                    rate: RateId::new(at),
                    accounts: vec![],
                    units: 1u8.into(),
                    outcome: None,
                    chosen: Vec::new(),
                };
                economy.apply(&exchange).ok()?;
                used[at] = true;
                let slot = |asset| model.rules().slot_of(model.player(), AssetId::new(asset));
                let after = [0, 1].map(|asset| economy.balance(slot(asset).unwrap()).clone());
                Some((variants[at].name.clone(), after))
            });
            fired += usize::from(expected.is_some());
            let outcomes: Vec<_> = outcomes.collect();
            assert_eq!(outcomes, Vec::from_iter(expected), "{rate:?} {goods:?} {caps:?} {held:?}");
        }
        // A slot with no flexible good may rule out the whole rate, which is no fault of the split.
        let all_flexible = ASSETS.iter().all(|asset| goods.iter().any(|it| it.asset == *asset));
        if all_flexible || used.contains(&true) {
            assert!(!used.contains(&false), "a dead variant of {rate:?} {goods:?} {caps:?}");
        }
    }
    assert!(fired > 1_000);
}

#[test]
fn a_huge_split_is_counted_and_refused_without_being_made() {
    let goods = vec![flexible("x", Flex::TakeAll), flexible("y", Flex::GiveUpTo(99u8.into()))];
    let count = split(goods, [Some(999_999_999_999), Some(500)]).unwrap().count();
    assert_eq!(
        Family::Rate.admit("sleep", count, 1_999_990).unwrap_err().to_string(),
        "`sleep` expands to 100000000000000 rates, and a model may have 2000000, of which 10 are taken"
    );
}

#[test]
fn an_amount_that_needs_a_cap_says_which() {
    let take = flexible("x", Flex::TakeUpTo(2u8.into()));
    let names: Vec<_> =
        split(vec![take.clone()], [None; 2]).unwrap().rates().map(|rate| rate.name).collect();
    assert_eq!(names, ["sleep(0)", "sleep(1)", "sleep(2)"]);
    let refused = |flex| split(vec![take.clone(), flexible("y", flex)], [None; 2]).unwrap_err();
    assert_eq!(refused(Flex::TakeAll), SplitError::AllOfUncapped { good: 1, asset: "y".into() });
    let fill = Flex::GiveUpTo(1u8.into());
    assert_eq!(refused(fill), SplitError::FillUncapped { good: 1, asset: "y".into() });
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
    let mut document = document([Some(5), None], [2, 0]);
    let fill = vec![flexible("x", Flex::GiveUpTo(9u8.into()))];
    document.rates = Split::new(rate, fill, &Caps::new(&document)).unwrap().rates().collect();
    let model = Model::new(document).unwrap();
    let open = model.open();
    let names: Vec<_> = open.applicable_exchanges().map(|it| &model.rate(it.rate).name).collect();
    assert_eq!(names, ["r(1)"]);
}

#[test]
fn a_role_is_filled_only_if_its_accounts_have_one_cap() {
    let mut document = document([Some(5), None], [0, 0]);
    let caps = vec![Holding { asset: "x".into(), amount: digits(3) }];
    document.accounts.push(Account { name: "child".into(), caps, ..Account::default() });
    let roles = vec![Role { name: "who".into(), accounts: vec!["player".into(), "child".into()] }];
    let count = |flex| {
        let rate = Rate { name: "eat".into(), roles: roles.clone(), ..Rate::default() };
        let good = Flexible { of: Some("who".into()), ..flexible("x", flex) };
        Split::new(rate, vec![good], &Caps::new(&document)).map(|split| split.count())
    };
    assert_eq!(count(Flex::TakeAll), Ok(6u8.into()));
    assert!(matches!(count(Flex::GiveUpTo(1u8.into())), Err(SplitError::UnequalCaps { .. })));
}
