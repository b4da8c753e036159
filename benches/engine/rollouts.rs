//! `simulate` on the free-to-play example, beside a loop written for that one game.
//!
//! Both roll the same dice and count each closing balance, so their totals must be identical.

use std::{env, hint::black_box, process::Command};

use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use multiagent::{
    Amount, File, Model, Policy, ReadOptions, SimulateOptions, SimulateReport, simulate,
};
use multiagent_kernel::Dice;

use crate::{median, runs::measure, tables};

const GAME: &str = include_str!("../../examples/games/free-to-play.econ");
const SEED: u64 = 1;
const SLOTS: [&str; 7] = ["gold", "gems", "hero", "day", "sword", "energy", "pity"];

#[derive(Clone, Copy)]
enum End {
    Sword,
    Steps(u64),
}

/// For each slot and then for the steps, how many runs closed with each value.
type Counts = [Vec<u64>; SLOTS.len() + 1];

pub(crate) fn print(rounds: u8) -> Result<()> {
    println!("Peak memory of a process that plays until the sword:\n");
    tables::head(["runs", "MiB"]);
    for runs in [1_000, 100_000, 2_000_000] {
        let mut child = Command::new(env::current_exe()?);
        let (_, cost) = measure(child.args(["--child-runs", &runs.to_string()]))?;
        tables::row([tables::grouped(runs), format!("{:.1}", cost.peak_bytes / 1_048_576.0)]);
    }

    println!("\nMillion steps per CPU second, on one thread:\n");
    tables::head(["each run", "runs", "`simulate`", "by hand", "ratio of times"]);
    compare("until the sword", End::Sword, 200_000, rounds)?;
    compare("5,000 steps", End::Steps(5_000), 10_000, rounds)
}

pub(crate) fn run_here(runs: u64) -> Result<()> {
    ensure!(by_engine(&model()?, End::Sword, runs)?.runs() == runs, "some runs were not played");
    Ok(())
}

fn compare(name: &str, end: End, runs: u64, rounds: u8) -> Result<()> {
    let (model, mut times, mut steps) = (model()?, Vec::new(), 0.0);
    for _ in 0..rounds {
        let start = ProcessTime::now();
        let report = by_engine(&model, end, runs)?;
        let engine = start.elapsed();
        let counts = black_box(by_hand(end, black_box(runs)));
        times.push([engine, start.elapsed() - engine].map(|it| it.as_secs_f64()));
        agree(&report, &counts)?;
        steps = report.steps().mean().unwrap_or(0.0) * runs as f64;
    }
    let [engine, hand] = [0, 1].map(|at| median(times.iter().map(|it| it[at])));
    let figures = [steps / engine / 1e6, steps / hand / 1e6, engine / hand];
    let first = [name.to_owned(), tables::grouped(runs)];
    tables::row(first.into_iter().chain(figures.map(|it| format!("{it:.1}"))));
    Ok(())
}

fn agree(report: &SimulateReport, counts: &Counts) -> Result<()> {
    for (name, counts) in SLOTS.into_iter().map(Some).chain([None]).zip(counts) {
        let found = name.map_or(Ok(report.steps()), |name| report.balance(name))?;
        let counted = counts.iter().enumerate().filter(|it| *it.1 > 0);
        let expected = counted.map(|(value, &runs)| (Amount::from(value), runs));
        ensure!(found.counts().eq(expected), "the totals of {} differ", name.unwrap_or("steps"));
    }
    Ok(())
}

fn model() -> Result<Model> {
    Ok(Model::read([File::new("free-to-play.econ", GAME)], &ReadOptions::new())?)
}

fn by_engine(model: &Model, end: End, runs: u64) -> Result<SimulateReport> {
    let options = SimulateOptions::runs(runs).seed(SEED).policy(Policy::named("casual"));
    let options = match end {
        End::Sword => options.until("sword >= 1"),
        End::Steps(steps) => options.steps(steps),
    };
    Ok(simulate(model, &options)?)
}

fn by_hand(end: End, runs: u64) -> Counts {
    let mut counts = Counts::default();
    for run in 0..runs {
        let closing = casual(u128::from(run) << 64 | u128::from(SEED), end);
        for (counts, value) in counts.iter_mut().zip(closing) {
            counts.resize(counts.len().max(value + 1), 0);
            counts[value] += 1;
        }
    }
    counts
}

fn casual(seed: u128, end: End) -> [usize; SLOTS.len() + 1] {
    let [mut gold, mut gems, mut hero, mut day, mut sword, mut pity, mut steps] = [0; 7];
    let (mut energy, mut draws) = (100, 0);
    let mut roll = |sides| {
        draws += 1;
        Dice::new(seed, Dice::NATURE, draws - 1).below_word(sides)
    };
    while match end {
        End::Sword => sword == 0,
        End::Steps(most) => (steps as u64) < most,
    } {
        steps += 1;
        if gold >= 5_000 && sword == 0 {
            (gold, sword) = (gold - 5_000, 1);
        } else if gems >= 100 {
            gems -= 100;
            (hero, pity) =
                if pity == 49 || roll(50) == 0 { (hero + 1, 0) } else { (hero, pity + 1) };
        } else if energy >= 15 {
            energy -= 15;
            match roll(10) {
                ..6 => gold += 20,
                6..9 => gold += 50,
                _ => gems += 10,
            }
        } else {
            (day, gems, energy) = (day + 1, gems + 60, 100);
        }
    }
    [gold, gems, hero, day, sword, energy, pity, steps]
}
