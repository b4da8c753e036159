//! What `cargo xtask fuzz` feeds, and what must hold whatever it is fed.
//!
//! An input is some files in a row, each after a line such as `%% prices.csv`. An input that once
//! broke a target is kept in `findings/TARGET`, and the tests here run it.

mod bundle;
mod ledger;
mod models;
mod seeds;
mod stored;

use std::time::Duration;

use multiagent::{Error, ErrorKind, Limits};

/// A reader, or a family of them.
#[derive(Debug)]
pub struct Target {
    /// Its name.
    pub name: &'static str,
    /// Whether an input is accepted. It panics on a fault.
    pub run: fn(&[u8]) -> bool,
    /// Inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// Every target.
pub const TARGETS: &[Target] = &[
    Target { name: "econ", run: models::files, seeds: seeds::econ },
    Target { name: "rulebook", run: models::files, seeds: seeds::rulebook },
    Target { name: "tables", run: models::files, seeds: seeds::tables },
    Target { name: "workbook", run: models::workbook, seeds: seeds::workbook },
    Target { name: "games", run: models::files, seeds: seeds::games },
    Target { name: "readers", run: models::files, seeds: seeds::readers },
    Target { name: "pnml", run: models::files, seeds: seeds::pnml },
    Target { name: "verifier", run: stored::evidence, seeds: seeds::evidence },
    Target { name: "stored", run: stored::others, seeds: seeds::stored },
    Target { name: "ledger", run: ledger::run, seeds: seeds::ledger },
];

fn limits() -> Limits {
    Limits::new().states(200).memory(64 << 20).digits(100).time(Duration::from_millis(100))
}

/// An error must blame the input, and be fit for a terminal.
fn accepted<T>(result: Result<T, Error>) -> Option<T> {
    let check = |error: &Error| {
        assert_ne!(error.kind(), ErrorKind::Internal, "{error}");
        assert!(!error.to_string().contains(char::is_control), "{error:?}");
        assert!(error.snippet().is_none_or(|(line, part)| line.get(part).is_some()), "{error}");
    };
    result.inspect_err(check).ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn most_seeds_of_each_target_are_accepted() {
        for Target { name, run, seeds } in TARGETS {
            let (good, bad): (Vec<_>, Vec<_>) = seeds().into_iter().partition(|seed| run(seed));
            assert!(good.len() > 2 * bad.len(), "{name}: {} against {}", good.len(), bad.len());
        }
    }

    #[test]
    fn no_finding_comes_back() {
        for folder in fs::read_dir(seeds::root().join("fuzz/findings")).unwrap().flatten() {
            let target = TARGETS.iter().find(|it| folder.file_name() == it.name).unwrap();
            for file in fs::read_dir(folder.path()).unwrap().flatten() {
                println!("{}", file.path().display());
                (target.run)(&fs::read(file.path()).unwrap());
            }
        }
    }
}
