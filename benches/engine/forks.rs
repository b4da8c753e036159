//! What the kernel takes for a transfer between two accounts, in small and large economies.

use std::{hint::black_box, sync::Arc};

use cpu_time::ProcessTime;
use multiagent_kernel::{
    AccountId, AssetId, Basket, Blueprint, Economy, Exchange, Holder, Rate, RateId, Rules,
};

use crate::{median, tables};

const ACCOUNTS: [usize; 2] = [10, 100_000];
const TRANSFERS: usize = 200_000;
const GOLD: AssetId = AssetId::new(0);

type Operation = fn(&mut Economy, &Exchange);

pub(crate) fn print(rounds: u8) {
    let operations: [(&str, Operation); 4] = [
        ("`apply`", apply),
        ("`fork`", |economy, _| drop(black_box(economy.fork()))),
        ("`fork`, `apply`, drop the fork", |economy, it| apply(&mut economy.fork(), it)),
        ("`fork`, `apply`, drop the original", |economy, it| {
            let mut fork = economy.fork();
            apply(&mut fork, it);
            *economy = fork;
        }),
    ];
    println!("Nanoseconds of CPU time:\n");
    tables::head(["operation", "between", "10 accounts", "100,000 accounts", "ratio"]);
    // The same few accounts show the work, and any accounts add the misses of the cache.
    for (between, is_few) in [("ten accounts", true), ("any accounts", false)] {
        let mut sides = ACCOUNTS.map(|accounts| {
            (economy(accounts), transfers(accounts, if is_few { ACCOUNTS[0] } else { accounts }))
        });
        for (name, operation) in operations {
            let round = |_| sides.each_mut().map(|(economy, all)| time(economy, all, operation));
            let times: Vec<_> = (0..rounds).map(round).collect();
            let [small, large] = [0, 1].map(|side| median(times.iter().map(|it| it[side])));
            let figures =
                [format!("{small:.0}"), format!("{large:.0}"), format!("{:.2}", large / small)];
            tables::row([name.to_owned(), between.to_owned()].into_iter().chain(figures));
        }
    }
}

fn apply(economy: &mut Economy, transfer: &Exchange) {
    black_box(economy.apply(transfer)).expect("every account has gold to spare");
}

fn time(economy: &mut Economy, transfers: &[Exchange], operation: Operation) -> f64 {
    let start = ProcessTime::now();
    transfers.iter().for_each(|transfer| operation(economy, transfer));
    start.elapsed().as_secs_f64() * 1e9 / transfers.len() as f64
}

/// Rich accounts, and one rate by which any of them pays any other.
fn economy(accounts: usize) -> Economy {
    let everyone: Arc<[_]> = (0..accounts).map(AccountId::new).collect();
    let opening = everyone.iter().map(|&account| (account, GOLD, u32::MAX.into())).collect();
    let (anyone, coin) = (Holder::OneOf(everyone), Basket::from_iter([(GOLD, 1u8.into())]));
    let rates = vec![Rate::trade(anyone.clone(), anyone, Basket::default(), coin)];
    let blueprint =
        Blueprint { accounts, asset_caps: vec![None], opening, rates, ..Blueprint::default() };
    Economy::open(Arc::new(Rules::new(blueprint).expect("it is within the limits")))
}

/// Transfers between random pairs of some accounts, which are spread evenly over all of them.
fn transfers(accounts: usize, active: usize) -> Vec<Exchange> {
    let mut rng = fastrand::Rng::with_seed(1);
    let transfer = |_| {
        let payer = rng.usize(..active);
        let payee = (payer + rng.usize(1..active)) % active;
        let accounts = [payer, payee].map(|at| AccountId::new(at * (accounts / active))).into();
        Exchange {
            outcome: None,
            rate: RateId::new(0),
            accounts,
            units: 1u8.into(),
            chosen: Vec::new(),
        }
    };
    (0..TRANSFERS).map(transfer).collect()
}
