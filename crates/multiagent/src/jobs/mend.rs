//! One small set of price changes that ends every loop.
//!
//! It picks the change that ends most loops, again and again, and audits the result. That audit may
//! list loops that the first ones hid, or that a changed price has made, so it goes round.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use multiagent_kernel::{Budget, Integer, RateId, SlotId};
use serde::Serialize;

use crate::{Amount, Error, File, Fix, Loop, Model, Slot, Stop, Verdict, reprice::Repricing};

/// How many new audits there may be.
const ROUNDS: usize = 24;
/// How many may follow one that could not list every loop.
const UNSETTLED: usize = 2;
/// The states that one gets at first. Any bound will do, so more would only be spent on tightening.
const STATES: u64 = 50_000;

/// What an audit of one target or of many has shown.
pub(super) struct Round {
    pub(super) loops: Vec<Loop>,
    pub(super) verdict: Verdict,
    pub(super) stop: Option<Stop>,
    /// Whether it has ruled out the loops that its verdict does not speak of, from any start.
    pub(super) is_settled: bool,
}

/// Changes of prices that end the loops of an audit, and what a new audit says of them.
#[derive(Clone, Debug, Serialize)]
pub struct MendReport {
    changes: Vec<PriceChange>,
    proved: bool,
    verdict: Verdict,
    stop: Option<Stop>,
    #[serde(skip)]
    model: Model,
}

/// A change of one price, and the loops that share it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PriceChange {
    target: String,
    decimals: u32,
    #[serde(flatten)]
    fix: Fix,
    loops: Vec<String>,
}

type Key = (RateId, SlotId);

/// With `roots_first`, each round mends only its simplest loop, since the others may feed on it.
pub(super) fn mend(
    model: &Model,
    mut round: Round,
    roots_first: bool,
    budget: &Budget,
    audit: impl Fn(&Model, &Budget) -> Result<Round, Error>,
) -> Result<Option<MendReport>, Error> {
    let (mut repricing, mut mended) = (Repricing::new(model), model.clone());
    let mut changes = BTreeMap::<Key, (Integer, Vec<String>)>::new();
    let listed: BTreeSet<_> = round.loops.iter().map(|found| found.id().to_owned()).collect();
    let mut unsettled = 0;
    for _ in 0..ROUNDS {
        unsettled += usize::from(!round.is_settled);
        let mut offers = Vec::new();
        for found in &round.loops {
            offers.push((found, fixes(model, &repricing, found)?));
        }
        offers.retain(|(_, fixes)| !fixes.is_empty());
        if roots_first {
            offers.sort_by_key(|(found, _)| found.rates().count());
            offers.truncate(1);
        }
        if offers.is_empty()
            || unsettled > UNSETTLED
            || round.stop.is_some_and(|it| matches!(it, Stop::Time | Stop::Interrupt))
        {
            break;
        }
        for (key, adds, ended) in cover(&offers) {
            let (lowest, loops) = changes.entry(key).or_insert((adds.clone(), Vec::new()));
            *lowest = adds.min(lowest.clone());
            loops.extend(ended.into_iter().filter(|id| listed.contains(*id)).map(str::to_owned));
            repricing.set(key.0, key.1, lowest.clone());
        }
        drop(mended);
        mended = repricing.in_files()?;
        round = audit(&mended, &Budget { states: budget.states.min(STATES), ..budget.clone() })?;
        if round.stop == Some(Stop::States) && round.loops.is_empty() && budget.states > STATES {
            round = audit(&mended, budget)?;
        }
    }

    let mut changes: Vec<_> = changes.into_iter().collect();
    changes.sort_by_key(|(_, (_, loops))| Reverse(loops.len()));
    let changes = changes.into_iter().map(|((rate, slot), (to, mut loops))| {
        let mut seen = BTreeSet::new();
        loops.retain(|id| seen.insert(id.clone()));
        let fix = Fix::new(model, slot, rate, to);
        PriceChange { target: model.label(slot), decimals: model.decimals_of(slot), fix, loops }
    });
    let changes: Vec<_> = changes.collect();
    let Round { loops, verdict, stop, is_settled } = round;
    // A copy that raises a doubt of its own, as stale formulas do, may not be what was audited.
    let doubts: BTreeSet<_> = model.checked().open_assumptions().map(|it| &it.id).collect();
    let proved = loops.is_empty()
        && is_settled
        && matches!(verdict, Verdict::Bounded | Verdict::Fair)
        && mended.checked().open_assumptions().all(|it| doubts.contains(&it.id));
    Ok((!changes.is_empty()).then_some(MendReport {
        changes,
        proved,
        verdict,
        stop,
        model: mended,
    }))
}

/// The fixes of a loop that can be made and are worth making, in the terms of the first model.
fn fixes(model: &Model, repricing: &Repricing, found: &Loop) -> Result<Vec<(Key, Integer)>, Error> {
    let slot = model.target(Some(&Slot::from(found.target())))?;
    // A copy may have lost decimal places, since the prices that are written decide them.
    let scale =
        Integer::from(10).pow(model.decimals_of(slot).saturating_sub(found.decimals()) as usize);
    let mut fixes = Vec::new();
    for fix in found.fixes() {
        let Ok(rate) = model.checked().names().rate(fix.rate()) else { continue };
        let (Amount(from), Amount(to)) = (fix.from(), fix.to());
        let more_than_doubles = *from < Integer::ZERO && *to < from * 2;
        let fixed_parties = model.checked().rate(rate).roles.is_empty();
        if fixed_parties
            && repricing.can_set(rate, slot)
            && (fixes.is_empty() || !more_than_doubles)
        {
            fixes.push(((rate, slot), to * &scale));
        }
    }
    Ok(fixes)
}

/// Few prices that between them end all the loops, each with its new amount and its loops' ids.
fn cover<'a>(offers: &[(&'a Loop, Vec<(Key, Integer)>)]) -> Vec<(Key, Integer, Vec<&'a str>)> {
    let mut sharers = BTreeMap::<Key, Vec<(usize, usize)>>::new();
    for (at, (_, fixes)) in offers.iter().enumerate() {
        (0..fixes.len())
            .for_each(|rank| sharers.entry(fixes[rank].0).or_default().push((at, rank)));
    }
    // Of prices that end equally many loops, the one that those loops offer first is the best.
    let merit = |loops: &[(usize, usize)]| {
        (loops.len(), Reverse(loops.iter().map(|it| it.1).sum::<usize>()))
    };
    let mut queue: BTreeSet<_> = sharers.iter().map(|(key, loops)| (merit(loops), *key)).collect();
    let (mut ended, mut chosen) = (vec![false; offers.len()], Vec::new());
    while let Some((stale, key)) = queue.pop_last() {
        let loops = sharers.entry(key).or_default();
        loops.retain(|(at, _)| !ended[*at]);
        let Some(adds) = loops.iter().map(|&(at, rank)| &offers[at].1[rank].1).min() else {
            continue;
        };
        if merit(loops) != stale {
            queue.insert((merit(loops), key));
            continue;
        }
        loops.iter().for_each(|(at, _)| ended[*at] = true);
        chosen.push((key, adds.clone(), loops.iter().map(|(at, _)| offers[*at].0.id()).collect()));
    }
    chosen
}

impl MendReport {
    /// The changes, those that end most loops first. They are meant to be made together.
    pub fn changes(&self) -> &[PriceChange] {
        &self.changes
    }

    /// Whether a new audit, with every change made, has proved that no loop of any kind is left.
    /// Unless the audit was closed, that holds for any start.
    pub fn is_proved(&self) -> bool {
        self.proved
    }

    /// The answer of that audit.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The limit that ended it early.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// The model with every change made.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// A copy of each file that the model was read from, under the same name, in which only the
    /// changed prices differ. There are none for a model that was built in Rust.
    pub fn files(&self) -> Vec<File> {
        self.model.files()
    }

    /// The files that the `table` statements of those copies name, each under its path as it is
    /// written there. They are loaded again, and no price in them is ever changed.
    pub fn tables(&self) -> Result<Vec<File>, Error> {
        let Some((files, options)) = self.model.files.as_deref() else { return Ok(Vec::new()) };
        let tables = multiagent_formats::table_files(files, options).map_err(Error)?;
        Ok(tables.into_iter().map(File).collect())
    }
}

impl PriceChange {
    /// What the price is in: an asset of the player's, or `account.asset`.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The decimal places of its major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// The rate, its price before and after, and where that is written.
    pub fn fix(&self) -> &Fix {
        &self.fix
    }

    /// The ids of the listed loops that it ends. It has none if it ends a loop that showed only once
    /// other changes were made.
    pub fn loops(&self) -> &[String] {
        &self.loops
    }
}
