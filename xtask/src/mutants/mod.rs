//! Checking that the tests notice any check that is dropped from the kernel or the verifier.
//!
//! A copy of the source gets a switch on every check, and so is built only once. A first run of
//! each test notes which checks made a difference to it, and only those tests are run for a mutant.

mod sites;
mod suite;

use std::{
    fs,
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use anyhow::{Result, ensure};

use self::{
    sites::{Change, Site},
    suite::Test,
};
use crate::shell::{command, output, root, target};

const KERNEL: &str = "crates/kernel/src/";
/// The checks of witnesses, of evidence files, and of the documents in them.
const VERIFIER: [&str; 10] = [
    "crates/evidence/src/",
    "crates/claims/src/",
    "crates/model/src/check.rs",
    "crates/model/src/costs.rs",
    "crates/model/src/formula.rs",
    "crates/model/src/model.rs",
    "crates/model/src/names.rs",
    "crates/model/src/players.rs",
    "crates/model/src/policies.rs",
    "crates/model/src/spelling.rs",
];
/// The mutants that change no answer, under comments that say why.
const HARMLESS: &str = "xtask/src/mutants/harmless.txt";

struct Mutant {
    id: usize,
    line: usize,
    /// It has no line number, so that it outlasts edits elsewhere.
    name: String,
}

/// With some words, only the mutants whose names hold one of them are tried.
pub(crate) fn check(words: &[String]) -> Result<()> {
    let tree = target().join("mutants/tree");
    let mut mutants = copy(&tree)?;
    let harmless = fs::read_to_string(root().join(HARMLESS))?;
    let harmless: Vec<_> =
        harmless.lines().filter(|it| !it.is_empty() && !it.starts_with('#')).collect();
    let stale: Vec<_> =
        harmless.iter().filter(|&&name| mutants.iter().all(|it| it.name != name)).collect();
    ensure!(stale.is_empty(), "{HARMLESS} lists what is gone: {stale:#?}");
    let all = mutants.len();
    mutants.retain(|it| !harmless.contains(&it.name.as_str()));
    println!("{all} mutants, of which {} are listed as harmless", all - mutants.len());
    mutants.retain(|it| words.is_empty() || words.iter().any(|word| it.name.contains(word)));

    let mut tests = in_parallel(&suite::build(&tree)?, Test::survey)?;
    tests.sort_by_key(|test| test.time);
    let noticed = in_parallel(&mutants, |mutant| {
        let mut reached = tests.iter().filter(|test| test.needs.contains(&mutant.id)).peekable();
        let why = if reached.peek().is_some() { "no test fails" } else { "no test gets there" };
        for test in reached {
            if !test.passes_without(mutant.id)? {
                return Ok(true);
            }
        }
        println!("{}\n    line {}: {why}", mutant.name, mutant.line);
        Ok(false)
    })?;
    let missed = noticed.iter().filter(|noticed| !**noticed).count();
    ensure!(missed == 0, "the tests miss {missed} of {} mutants", mutants.len());
    println!("The tests notice all {} mutants.", mutants.len());
    Ok(())
}

/// Files that are as they were are left alone, so that Cargo does not build them again.
fn copy(tree: &Path) -> Result<Vec<Mutant>> {
    let mut mutants = Vec::new();
    let listed = output(&mut command("git ls-files --cached --others --exclude-standard")?)?;
    remove_stale(tree, tree)?;
    for path in listed.lines().filter(|path| root().join(path).is_file()) {
        let mut bytes = fs::read(root().join(path))?;
        if path.starts_with(KERNEL) || VERIFIER.iter().any(|start| path.starts_with(start)) {
            let source = String::from_utf8(bytes)?;
            let (sites, first) = (sites::find(&source)?, mutants.len());
            let module = if path.starts_with(KERNEL) {
                "crate::mutant"
            } else {
                "multiagent_kernel::mutant"
            };
            let mut wired = sites::wire(&source, &sites, first, module);
            if path.strip_prefix(KERNEL) == Some("lib.rs") {
                wired += include_str!("switch.rs.in");
            }
            for site in &sites {
                mutants.push(Mutant::after(&mutants, path, &source, site));
            }
            bytes = wired.into();
        }
        let path = tree.join(path);
        if fs::read(&path).ok().as_ref() != Some(&bytes) {
            fs::create_dir_all(path.parent().unwrap_or(tree))?;
            fs::write(path, bytes)?;
        }
    }
    Ok(mutants)
}

fn remove_stale(tree: &Path, folder: &Path) -> Result<()> {
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry?.path();
        let is_kept = root().join(path.strip_prefix(tree)?).exists();
        match (is_kept, path.is_dir()) {
            (true, true) => remove_stale(tree, &path)?,
            (true, false) => {}
            (false, true) => fs::remove_dir_all(path)?,
            (false, false) => fs::remove_file(path)?,
        }
    }
    Ok(())
}

impl Mutant {
    fn after(earlier: &[Self], path: &str, source: &str, site: &Site) -> Self {
        let text = source[site.bytes.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
        let text: String = text.chars().take(80).collect();
        let change = match site.change {
            Change::Always(value) => format!("always {value}"),
            Change::Ignored => "ignored".into(),
        };
        let file = path.trim_start_matches("crates/").replace("/src", "");
        let mut name = format!("{file}, {}: `{text}` {change}", site.function);
        while earlier.iter().any(|it| it.name == name) {
            name += ", again";
        }
        Self { id: earlier.len(), line: site.line, name }
    }
}

/// The results come in any order.
fn in_parallel<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let worker = || {
        while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
            let result = work(item);
            results.lock().expect("no worker panics").push(result);
        }
    };
    let threads = thread::available_parallelism()?.get();
    thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(worker))));
    results.into_inner().expect("no worker panics").into_iter().collect()
}
