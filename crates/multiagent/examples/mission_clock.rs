//! An agent buys time from a mission until it has nothing left to pay with.
//!
//! The program makes no choice and keeps no flag: the guards allow one thing in each state.
//! Run it with `cargo run -p multiagent --example mission_clock`.

use multiagent::{Condition, Error, Model, Name, Rate};

#[derive(Clone, Copy, Debug)]
enum Asset {
    Second,
    Alive,
    Dead,
    EnlistmentCertificate,
    Trust,
    Battery,
    ThermalSensor,
    ColourSensor,
    PoseEstimation,
}
impl Name for Asset {}

#[derive(Debug)]
enum Account {
    Agent,
    Mission,
}
impl Name for Account {}

use {Account::*, Asset::*};

/// What one second costs in resources.
const PRICE: [(u32, Asset); 4] =
    [(20, Battery), (9, ThermalSensor), (3, ColourSensor), (1, PoseEstimation)];

/// "Cannot pay in resources" means that one of them is short, which takes a rate for each.
fn when_short(rate: Rate, (needed, resource): (u32, Asset)) -> Rate {
    rate.arg("short", resource).when(Condition::at_most(needed - 1, resource))
}

pub(crate) fn model(mission_seconds: u32) -> Result<Model, Error> {
    let resources = PRICE.map(|(_, resource)| resource);
    let die = |rate: Rate| rate.consume(1, Alive).produce(1, Dead);
    let mut builder = Model::builder()
        .accounts([Agent, Mission])
        .assets([Second, Alive, Dead, EnlistmentCertificate, Trust])
        .assets(resources)
        .holds(mission_seconds, (Mission, Second))
        .holds(1, Alive)
        .holds(1, Second)
        .holds(1, EnlistmentCertificate)
        .holds(10_000, Trust);
    for resource in resources {
        builder = builder.holds(10_000, resource);
    }
    builder
        .rate(Rate::trade("buy", (Agent, PRICE), (Mission, [(1, Second)])).keep(1, Alive))
        .schema("buy_on_trust", PRICE, |rate, short| {
            let paid = when_short(rate, short).consume(1, Trust).produce(1, (Mission, Trust));
            Ok(paid.consume(1, (Mission, Second)).produce(1, Second).keep(1, Alive))
        })
        .schema("die", PRICE, |rate, short| {
            Ok(die(when_short(rate, short)).when(Condition::exactly(0, Trust)))
        })
        .rate(die(Rate::new("die_sold_out")).when(Condition::exactly(0, (Mission, Second))))
        .goal(Condition::at_least(1, Dead))
        .build()
}

pub(crate) fn story() -> Result<String, Box<dyn std::error::Error>> {
    let mut economy = model(1_000_000)?.open();
    while let Some(exchange) = { economy.applicable_exchanges().next() } {
        economy.apply(&exchange)?;
    }
    let state = if economy.balance(Dead)? == 1 { Dead } else { Alive };
    let time = economy.balance(Second)?.to_i128().ok_or("too many seconds")?;
    let (hours, minutes, seconds) = (time / 3600, time / 60 % 60, time % 60);
    let plural = if seconds == 1 { "" } else { "s" };
    Ok(format!(
        "The agent is {state:?}, with {hours} hours, {minutes} minutes and {seconds} second{plural}."
    ))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", story()?);
    Ok(())
}
