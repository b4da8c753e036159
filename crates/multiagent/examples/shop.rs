//! A shop in Rust, with enums for its assets and accounts: played by hand, then audited.
//!
//! Run it with `cargo run -p multiagent --example shop`.

use multiagent::{AuditOptions, Exchange, Limits, Model, Name, Rate, audit, verify};

#[derive(Debug)]
enum Asset {
    Gold,
    Potion,
    Stamp,
}
impl Name for Asset {}

#[derive(Debug)]
enum Account {
    Player,
    Shop,
}
impl Name for Account {}

use {Account::*, Asset::*};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::builder()
        .currency(Gold)
        .assets([Potion, Stamp])
        .accounts([Player, Shop])
        .holds(100, Gold)
        .holds(3, (Shop, Potion))
        .rate(Rate::trade("buy", (Player, [(10, Gold)]), (Shop, [(1, Potion)])).produce(1, Stamp))
        .rate(Rate::trade("sell", (Player, [(1, Potion)]), (Shop, [(8, Gold)])))
        .rate(Rate::new("redeem").consume(5, Stamp).produce(15, Gold))
        .build()?
        .reviewed();

    let mut economy = model.open();
    economy.apply(&Exchange::new("buy").times(2))?;
    println!("Two potions leave {} gold.", economy.balance(Gold)?);
    if let Err(refusal) = economy.apply(&Exchange::new("buy").times(9)) {
        println!("Nine more are refused: {refusal}.");
    }

    let report = audit(&model, &AuditOptions::new())?;
    println!("The verdict is {:?}.", report.verdict());
    for found in report.loops() {
        economy = model.open();
        economy.run(found.setup())?;
        economy.run(found.steps())?;
        println!("A loop gains {}, and ends with {} gold.", found.gain(), economy.balance(Gold)?);
    }
    println!("The evidence is valid: {}.", verify(report.evidence(), &Limits::new())?.is_valid());
    Ok(())
}
