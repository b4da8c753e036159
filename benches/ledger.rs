//! Durable transfers in the ledger and in SQLite, and the time to open a long ledger.
//!
//! Both keep balances and a row for each transfer, refuse an overdraft, and sync each batch in full.
//! Times are by the wall clock, since much of them is spent waiting for the disk.

use std::{path::Path, time::Instant};

use anyhow::{Result, ensure};
use multiagent::{
    Exchange, File, Model, ReadOptions,
    ledger::{Charter, Ledger, Order, SecretKey, Signer, verify},
};
use rusqlite::Connection;

const ACCOUNTS: usize = 1_000;
const OPENING: i64 = 1_000_000;
const ROUNDS: usize = 5;

/// The payer, the payee and the amount.
type Transfer = (usize, usize, i64);

fn transfers(count: usize) -> Vec<Transfer> {
    let mut rng = fastrand::Rng::with_seed(1);
    let transfer = |_| {
        let payer = rng.usize(..ACCOUNTS);
        (payer, (payer + rng.usize(1..ACCOUNTS)) % ACCOUNTS, rng.i64(1..100))
    };
    (0..count).map(transfer).collect()
}

fn model() -> Result<Model> {
    let last = ACCOUNTS - 1;
    let text = format!(
        "currency gold\naccount user(n) for n in 0..{last}: {OPENING} gold\ngroup users: user(_)\n\
         rate pay(payer in users, payee in users): payer.gold -> payee.gold\ninvariant supply: sum user(_).gold\n"
    );
    Ok(Model::read([File::new("bank.econ", text)], &ReadOptions::new())?)
}

fn order(&(payer, payee, amount): &Transfer) -> Order {
    let exchange = Exchange::new("pay").times(amount);
    Order::new(
        exchange.bind("payer", format!("user({payer})")).bind("payee", format!("user({payee})")),
    )
}

/// The seconds that it took, and the closing balances.
type Measured = (f64, Vec<i128>);

fn in_ledger(
    folder: &Path,
    charter: &Charter,
    orders: impl FnOnce(&Ledger) -> Vec<Order>,
    batch: usize,
    is_shared: bool,
) -> Result<Measured> {
    drop(Ledger::create(folder, charter)?);
    let mut ledger =
        if is_shared { Ledger::open(folder)? } else { Ledger::open_exclusive(folder)? };
    let (orders, started) = (orders(&ledger), Instant::now());
    for batch in orders.chunks(batch) {
        ensure!(ledger.apply(batch)?.iter().all(Result::is_ok), "a transfer was refused");
    }
    let seconds = started.elapsed().as_secs_f64();
    Ok((
        seconds,
        ledger.statement().balances().filter_map(|good| good.amount().to_i128()).collect(),
    ))
}

fn in_sqlite(
    folder: &Path,
    transfers: &[Transfer],
    batch: usize,
    journal: &str,
) -> Result<Measured> {
    let mut database = Connection::open(folder.join("bank.db"))?;
    database.execute_batch(&format!(
        "PRAGMA journal_mode = {journal}; PRAGMA synchronous = FULL;
         CREATE TABLE balances (account INTEGER PRIMARY KEY, gold INTEGER NOT NULL CHECK (gold >= 0));
         CREATE TABLE transfers (id INTEGER PRIMARY KEY, payer INTEGER, payee INTEGER, amount INTEGER);
         WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {ACCOUNTS})
         INSERT INTO balances SELECT i, {OPENING} FROM n;"
    ))?;
    let started = Instant::now();
    for batch in transfers.chunks(batch) {
        let transaction = database.transaction()?;
        let mut add =
            transaction.prepare_cached("UPDATE balances SET gold = gold + ? WHERE account = ?")?;
        let mut log = transaction.prepare_cached("INSERT INTO transfers VALUES (NULL, ?, ?, ?)")?;
        for &(payer, payee, amount) in batch {
            add.execute([-amount, payer as i64])?;
            add.execute([amount, payee as i64])?;
            log.execute([payer as i64, payee as i64, amount])?;
        }
        drop((add, log));
        transaction.commit()?;
    }
    let seconds = started.elapsed().as_secs_f64();
    let mut all = database.prepare("SELECT gold FROM balances ORDER BY account")?;
    let balances = all.query_map([], |row| row.get::<_, i64>(0).map(i128::from))?;
    Ok((seconds, balances.collect::<Result<_, _>>()?))
}

/// Not the system's temporary folder, which may be in memory.
fn scratch() -> Result<tempfile::TempDir> {
    Ok(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?)
}

fn main() -> Result<()> {
    let charter = Charter::new(&model()?);
    println!(
        "| batch | SQLite, WAL | SQLite, rollback journal | ledger | ledger, exclusive |\n|---|---|---|---|---|"
    );
    for (batch, count) in [(1, 300), (100, 20_000), (4_096, 200_000)] {
        let (transfers, mut times) = (transfers(count), <[Vec<f64>; 4]>::default());
        let orders = |_: &Ledger| transfers.iter().map(order).collect();
        for _ in 0..ROUNDS {
            let round = [
                in_sqlite(scratch()?.path(), &transfers, batch, "WAL")?,
                in_sqlite(scratch()?.path(), &transfers, batch, "DELETE")?,
                in_ledger(scratch()?.path(), &charter, orders, batch, true)?,
                in_ledger(scratch()?.path(), &charter, orders, batch, false)?,
            ];
            ensure!(round.iter().all(|it| it.1 == round[0].1), "the balances differ");
            times.iter_mut().zip(round).for_each(|(times, (seconds, _))| times.push(seconds));
        }
        let rates = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            count as f64 / times[ROUNDS / 2]
        });
        let cells = rates.map(|rate| format!("{rate:.0} ({:.2})", rate / rates[0]));
        println!("| {batch} | {} |", cells.join(" | "));
    }

    let key = [SecretKey::generate()?];
    let owned = (0..ACCOUNTS)
        .fold(charter.clone().no_audit(), |it, n| it.owner(format!("user({n})"), key[0].public()));
    let signed = |ledger: &Ledger| {
        let statement = ledger.statement();
        let mut signer = Signer::new(&statement, &key);
        transfers(20_000)
            .iter()
            .map(|it| signer.sign(order(it)).expect("it is the model's"))
            .collect()
    };
    let (seconds, _) = in_ledger(scratch()?.path(), &owned, signed, 4_096, true)?;
    println!("\nSigned transfers: {:.0} a second", 20_000.0 / seconds);

    let coin = "currency gold\nrate toss: nothing -> one of { 1: gold, 1: nothing }\n";
    let coin = Charter::new(&Model::read([File::new("coin.econ", coin)], &ReadOptions::new())?);
    let tosses = |_: &Ledger| vec![Order::new(Exchange::new("toss")); 10_000];
    let (seconds, _) = in_ledger(scratch()?.path(), &coin, tosses, 4_096, true)?;
    println!("Draws: {:.0} a second", 10_000.0 / seconds);

    let folder = scratch()?;
    in_ledger(
        folder.path(),
        &charter,
        |_| transfers(1_000_000).iter().map(order).collect(),
        4_096,
        true,
    )?;
    let started = Instant::now();
    ensure!(Ledger::read(&folder)?.statement().exchanges() == 1_000_000, "some are missing");
    let (opening, started) = (started.elapsed(), Instant::now());
    ensure!(verify(&folder, None)?.is_valid(), "it does not verify");
    let megabytes = folder.path().join("ledger.redb").metadata()?.len() / 1_000_000;
    println!(
        "A million transfers: {megabytes} MB, opened in {opening:.2?}, verified in {:.2?}",
        started.elapsed()
    );
    Ok(())
}
