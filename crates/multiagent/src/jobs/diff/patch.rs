//! Which loops the changes of a patch can bear on.

use std::collections::{BTreeSet, HashMap, HashSet};

use multiagent_evidence::{
    Document,
    document::{Formula, Rate, Variable},
};
use multiagent_kernel::Comparison;

use super::{Difference, Part, PatchChange, versions::Subject};
use crate::{AuditReport, Loop, Model, Step, reprice::decimal};

/// What a patch does to each rate.
#[derive(Default)]
pub(super) struct Patch<'a> {
    /// The positions of the changes in each.
    changes: HashMap<&'a str, Vec<usize>>,
    /// Those in which anything differs but that they cost more money or pay less.
    helped: HashSet<&'a str>,
    /// Whether it changes anything but rates, which may bear on any loop.
    is_wider: bool,
}

impl<'a> Patch<'a> {
    pub(super) fn new(changes: &'a [PatchChange], model: &Model) -> Self {
        // Less may be better: of a debt, of the day's sales, or of money that a rule holds under a most.
        let Document { rates, assets, accounts, ends, target, .. } = model.checked().document();
        let guards = rates.iter().flat_map(|rate| &rate.guards);
        let read = rates.iter().flat_map(Rate::all_formulas).flat_map(Formula::variables);
        let mut double_edged: HashSet<_> = guards
            .filter(|it| it.op != Comparison::AtLeast)
            .chain(ends)
            .map(|it| &*it.asset)
            .collect();
        double_edged.extend(read.filter_map(|variable| match variable {
            Variable::Balance(place) | Variable::Room(place) => Some(&*place.asset),
            Variable::Chosen(_) => None,
        }));
        double_edged.extend(assets.iter().filter(|it| it.max.is_some()).map(|it| &*it.name));
        double_edged.extend(accounts.iter().flat_map(|it| &it.caps).map(|it| &*it.asset));
        double_edged.extend(target.iter().map(|it| &*it.asset));
        let is_money =
            |name: &str| model.currencies().any(|it| it == name) && !double_edged.contains(name);
        let is_harsher = |Difference { part, name, before, after, .. }: &Difference| {
            let [before, after] = [before, after].map(|it| it.as_deref().and_then(decimal));
            name.as_deref().is_some_and(is_money)
                && (*part == Part::Takes && after > before
                    || *part == Part::Gives && after < before)
        };
        let mut patch = Self::default();
        for (at, change) in changes.iter().enumerate() {
            for subject in &change.subjects {
                match subject {
                    Subject::Rate(rate) => patch.changes.entry(rate).or_default().push(at),
                    Subject::Start(..) | Subject::Rest => patch.is_wider = true,
                }
            }
            let differences = change.follows.iter().chain([&change.difference]);
            patch.helped.extend(
                differences.filter(|it| !is_harsher(it)).filter_map(|it| it.rate.as_deref()),
            );
        }
        patch
    }

    pub(super) fn changes_in(&self, found: &Loop) -> Vec<usize> {
        let changes = found.rates().filter_map(|rate| self.changes.get(rate)).flatten().copied();
        BTreeSet::from_iter(changes).into_iter().collect()
    }

    /// Whether it only raises costs and lowers pay, and so can open no loop.
    pub(super) fn helps_nothing(&self) -> bool {
        !self.is_wider && self.helped.is_empty()
    }

    /// Otherwise the very steps of a loop could be played in the old version, and gained no less.
    pub(super) fn may_help(&self, found: &Loop) -> bool {
        self.is_wider || steps(found).iter().any(|rate| self.helped.contains(&**rate))
    }

    /// A loop whose own rates are as they were can only have gone out of reach.
    pub(super) fn may_end(&self, found: &Loop, new: &AuditReport) -> bool {
        let is_changed = |rate: &str| self.changes.contains_key(rate);
        let still_pays = || new.loops().iter().flat_map(payers).any(|it| it == found.payer());
        new.loops().iter().all(|it| it.id() != found.id())
            && (found.rates().any(is_changed)
                || (self.is_wider || steps(found).iter().any(|it| is_changed(it))) && !still_pays())
    }
}

/// Each rate that pays for the cause of a loop.
pub(super) fn payers(found: &Loop) -> impl Iterator<Item = &str> {
    found.also_pays().chain([found.payer()])
}

/// The rates of a loop and of its set-up.
pub(super) fn steps(found: &Loop) -> HashSet<String> {
    let setup = Step::tally(found.setup());
    setup.iter().map(|it| it.rate()).chain(found.rates()).map(str::to_owned).collect()
}
