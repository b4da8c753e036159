//! What every statement can refer to.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use multiagent_model::Sources;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Table, Value,
    table::{Index, Shape},
};
use crate::{
    econ::{Trace, syntax::Let},
    limits,
};

/// The steps that it takes to index one cell.
const INDEXING: i64 = 8;

/// The members of families, by name and number of arguments.
pub(in crate::econ) type Families = FxHashMap<(String, usize), Table>;

/// Each kind of thing is added all at once, so the order of statements makes no difference.
pub(in crate::econ) struct World<'a> {
    pub(in crate::econ) sources: &'a Sources,
    pub(in crate::econ) lets: FxHashMap<String, Value>,
    /// The functions, and the other `let`s that have no one value.
    pub(in crate::econ) formulas: FxHashMap<String, Rc<Let<'a>>>,
    pub(in crate::econ) tables: FxHashMap<String, Table>,
    pub(in crate::econ) assets: Families,
    pub(in crate::econ) accounts: Families,
    /// The names of the accounts in each group, and in each family of accounts.
    pub(in crate::econ) groups: FxHashMap<String, Table>,
    /// The name of every account, once no other file can add one.
    pub(in crate::econ) everyone: Option<Table>,
    /// The same for the formulas of rates, which have it only where no other file can.
    pub(in crate::econ) parties: Option<Table>,
    /// Whether the families are known. If not, any name with arguments may be an asset.
    pub(in crate::econ) has_families: bool,
    /// The words that a variable could stand for. Any other in a comparison is a typo.
    pub(in crate::econ) words: FxHashSet<Rc<str>>,
    pub(in crate::econ) trace: Option<&'a RefCell<Trace>>,
    /// How many more may be taken.
    steps: Cell<i64>,
}

impl<'a> World<'a> {
    pub(in crate::econ) fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            lets: FxHashMap::default(),
            tables: FxHashMap::default(),
            assets: Families::default(),
            accounts: Families::default(),
            groups: FxHashMap::default(),
            everyone: None,
            parties: None,
            has_families: true,
            formulas: FxHashMap::default(),
            words: FxHashSet::default(),
            trace: None,
            steps: Cell::new(limits::EXPANSION_STEPS as i64),
        }
    }

    pub(in crate::econ) fn learn_words<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) {
        self.words.extend(values.into_iter().filter_map(Value::word).cloned());
    }

    /// Adds to the trace, if one is kept.
    #[inline]
    pub(in crate::econ) fn trace(&self, note: impl FnOnce(&mut Trace)) {
        if let Some(trace) = self.trace {
            note(&mut trace.borrow_mut());
        }
    }

    /// Whether the steps were there to spend.
    #[inline]
    pub(super) fn spend(&self, steps: i64) -> bool {
        self.steps.set(self.steps.get() - steps);
        self.steps.get() >= 0
    }

    /// There is none if the steps to build it are not there.
    pub(super) fn index(&self, table: &Table, shape: Shape) -> Option<Rc<Index>> {
        let is_paid = table.has_index(shape) || self.spend(INDEXING * table.cells.len() as i64);
        is_paid.then(|| table.index(shape))
    }

    pub(super) fn steps_left(&self) -> i64 {
        self.steps.get()
    }

    /// Runs the count of one schema, which has a lower limit of its own.
    pub(in crate::econ) fn counting<T>(&self, count: impl FnOnce() -> T) -> T {
        let reserve = (self.steps.get() - limits::COUNTING_STEPS as i64).max(0);
        self.spend(reserve);
        let counted = count();
        self.spend(-reserve);
        counted
    }
}
