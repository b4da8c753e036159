//! A net as Promela, explored breadth-first by SPIN's compiled verifier.

use std::{fs, process::Command};

use anyhow::{Context, Result};
use multiagent_kernel::{Move, Net};

use crate::{
    contest::Instance,
    runs::{Cost, measure},
};

pub(crate) fn is_installed() -> bool {
    Command::new("spin").arg("-V").output().is_ok()
}

/// The number of states, and what the verifier used. Generating and compiling it are not counted.
pub(crate) fn run(instance: &Instance) -> Result<(u64, Cost)> {
    let (folder, published) = (tempfile::tempdir()?, instance.published);
    fs::write(folder.path().join("net.pml"), promela(&instance.read()?, published.highest))?;
    let run = |program: &str, arguments: &[&str]| {
        measure(Command::new(program).args(arguments).current_dir(&folder))
    };
    run("spin", &["-a", "net.pml"])?;
    run("cc", &["-O2", "-w", "-DBFS", "-DSAFETY", "-DNOREDUCE", "-DNOFAIR", "-o", "pan", "pan.c"])?;
    // The table has a slot for each state from the start, and no path is cut short.
    let table = format!("-w{}", published.states.next_power_of_two().ilog2());
    let depth = format!("-m{}", published.states);
    let pan = folder.path().join("pan");
    let (report, cost) = run(&pan.to_string_lossy(), &["-E", "-n", &table, &depth])?;
    let stored = report.lines().find_map(|line| line.trim().strip_suffix(" states, stored"));
    Ok((stored.with_context(|| format!("SPIN gave no count:\n{report}"))?.parse()?, cost))
}

/// One process with one indivisible step for each transition, so that its states are the markings.
fn promela(net: &Net, highest: u64) -> String {
    let tokens = match highest {
        ..=255 => "byte",
        256..=32_767 => "short",
        _ => "int",
    };
    let opening: Vec<_> = net.opening.iter().map(ToString::to_string).collect();
    let (places, opening) = (opening.len(), opening.join(", "));
    let steps: String = net.moves.iter().map(step).collect();
    let marking = format!("{tokens} p[{places}] = {{ {opening} }};");
    format!("{marking}\nactive proctype net() {{\n  do\n{steps}  od\n}}\n")
}

fn step(transition: &Move) -> String {
    let (mut tests, mut changes) = (String::from("true"), String::new());
    for term in &transition.terms {
        let place = term.slot.index();
        if !term.least.is_zero() {
            tests += &format!(" && p[{place}] >= {}", term.least);
        }
        if let Some(most) = &term.most {
            tests += &format!(" && p[{place}] <= {most}");
        }
        if !term.delta.is_zero() {
            changes += &format!("; p[{place}] = p[{place}] + ({})", term.delta);
        }
    }
    format!("  :: d_step {{ {tests}{changes} }}\n")
}
