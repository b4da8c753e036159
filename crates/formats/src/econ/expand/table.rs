//! Rows of values, and the indexes that joins look them up in.

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
};

use multiagent_model::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Value;

/// A `table`, the arguments of the members of a family, or the accounts of a group.
#[derive(Default)]
pub(in crate::econ) struct Table {
    /// Those of a family or a group have empty names.
    pub(in crate::econ) columns: Vec<String>,
    /// Row after row.
    pub(in crate::econ) cells: Vec<Value>,
    /// Where each cell was written. Only a `table` has them.
    pub(in crate::econ) spans: Vec<Span>,
    indexes: RefCell<FxHashMap<Shape, Rc<Index>>>,
    /// For each column, whether it has no word.
    numeric: OnceCell<Vec<bool>>,
}

/// How a table is used. A set of columns has a bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// The columns whose values are known beforehand.
    pub(super) keys: u64,
    /// Of rows that are equal in these columns, only the first counts.
    pub(super) distinct: Option<u64>,
}

/// The rows that have each key, in order.
pub(in crate::econ) type Index = FxHashMap<Box<[Value]>, Vec<u32>>;

impl Table {
    pub(in crate::econ) fn new(columns: Vec<String>) -> Self {
        Self { columns, ..Self::default() }
    }

    pub(in crate::econ) fn of_width(width: usize) -> Self {
        Self::new(vec![String::new(); width])
    }

    pub(super) fn column(&self, at: usize) -> impl Iterator<Item = &Value> {
        self.cells.iter().skip(at).step_by(self.columns.len())
    }

    pub(super) fn is_numeric(&self, column: usize) -> bool {
        let is_numeric = |at| self.column(at).all(|cell| cell.word().is_none());
        self.numeric.get_or_init(|| (0..self.columns.len()).map(is_numeric).collect())[column]
    }

    pub(super) fn has_index(&self, shape: Shape) -> bool {
        self.indexes.borrow().contains_key(&shape)
    }

    pub(super) fn index(&self, shape: Shape) -> Rc<Index> {
        self.indexes.borrow_mut().entry(shape).or_insert_with(|| self.build(shape).into()).clone()
    }

    fn build(&self, Shape { keys, distinct }: Shape) -> Index {
        let (mut index, mut seen) = (Index::default(), FxHashSet::default());
        for (at, row) in self.cells.chunks(self.columns.len()).enumerate() {
            let part = |columns: u64| -> Box<[Value]> {
                let chosen = row.iter().enumerate().filter(|(at, _)| columns >> at & 1 == 1);
                chosen.map(|(_, cell)| cell.clone()).collect()
            };
            let rows = index.entry(part(keys)).or_default();
            let counts = match distinct {
                Some(columns) if columns == keys => rows.is_empty(),
                Some(columns) => seen.insert(part(columns)),
                None => true,
            };
            if counts {
                rows.push(at as u32);
            }
        }
        index
    }
}
