//! A program in floats, by columns and by rows, and the part of it that a ray could use.

use multiagent_kernel::Integer;
use rustc_hash::FxHashSet;

use super::Program;

/// A float's opinion that a column gains is trusted only beyond this share of what it has added up.
pub(super) const DOUBT: f64 = 1e-13;

/// A position, and how much of it is used. A negative use supplies.
pub(super) type Entry = (u32, f64);

/// Lists of entries, end to end.
struct Lists {
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Lists {
    fn get(&self, at: usize) -> &[Entry] {
        &self.entries[self.starts[at] as usize..self.starts[at + 1] as usize]
    }

    /// Turns each entry's position and its list around, for the entries that pass a test.
    fn transposed(&self, lists: usize, keep: fn(f64) -> bool) -> Self {
        let mut starts = vec![0u32; lists + 2];
        let kept = self.entries.iter().filter(|entry| keep(entry.1));
        kept.for_each(|entry| starts[entry.0 as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut entries = vec![(0, 0.0); starts[lists + 1] as usize];
        for list in 0..self.starts.len() - 1 {
            for &(at, each) in self.get(list).iter().filter(|entry| keep(entry.1)) {
                let next = &mut starts[at as usize + 1];
                entries[*next as usize] = (list as u32, each);
                *next += 1;
            }
        }
        Self { starts, entries }
    }
}

pub(super) struct Sketch {
    pub(super) gains: Vec<f64>,
    pub(super) rows: usize,
    /// The rows that have a limit above zero.
    pub(super) stocks: Vec<usize>,
    uses: Lists,
    users: Lists,
    makers: Lists,
}

impl Sketch {
    /// Each column is what it gains, and what it uses.
    pub(super) fn new<U: IntoIterator<Item = Entry>>(
        rows: usize,
        columns: impl Iterator<Item = (f64, U)>,
    ) -> Self {
        let (mut gains, mut uses) = (Vec::new(), Lists { starts: vec![0], entries: Vec::new() });
        for (gain, entries) in columns {
            gains.push(gain);
            uses.entries.extend(entries);
            uses.starts.push(uses.entries.len() as u32);
        }
        let users = uses.transposed(rows, |each| each > 0.0);
        let makers = uses.transposed(rows, |each| each < 0.0);
        Self { gains, rows, stocks: Vec::new(), uses, users, makers }
    }

    /// There is none where an amount is so large that products of a few would overflow.
    pub(super) fn of(program: &Program) -> Option<Self> {
        let float = |number| rough(number).unwrap_or(f64::NAN);
        let columns = program.columns.iter().map(|column| {
            let uses = column.uses.iter().map(|(row, each)| (*row as u32, float(each)));
            (float(&column.gain), uses)
        });
        let stocks = (0..program.limits.len()).filter(|&row| !program.limits[row].is_zero());
        let sketch = Self { stocks: stocks.collect(), ..Self::new(program.limits.len(), columns) };
        let mut all = sketch.gains.iter().chain(sketch.uses.entries.iter().map(|entry| &entry.1));
        all.all(|number| !number.is_nan()).then_some(sketch)
    }

    pub(super) fn uses(&self, column: usize) -> &[Entry] {
        self.uses.get(column)
    }

    /// The columns that use some of a row.
    pub(super) fn users(&self, row: usize) -> impl Iterator<Item = usize> + Clone {
        self.users.get(row).iter().map(|entry| entry.0 as usize)
    }

    /// The columns that supply it.
    pub(super) fn makers(&self, row: usize) -> impl Iterator<Item = usize> + Clone {
        self.makers.get(row).iter().map(|entry| entry.0 as usize)
    }

    /// How many columns do either.
    pub(super) fn degree(&self, row: usize) -> f64 {
        (self.users.get(row).len() + self.makers.get(row).len()) as f64
    }

    /// The rows that a column uses some of.
    pub(super) fn inputs(&self, column: usize) -> impl Iterator<Item = usize> + Clone {
        self.uses(column).iter().filter(|entry| entry.1 > 0.0).map(|entry| entry.0 as usize)
    }

    /// The rows that it supplies.
    pub(super) fn outputs(&self, column: usize) -> impl Iterator<Item = usize> + Clone {
        self.uses(column).iter().filter(|entry| entry.1 < 0.0).map(|entry| entry.0 as usize)
    }

    /// What a column gains beyond what it uses, at some prices, and the size of the sum's terms.
    pub(super) fn profit(&self, column: usize, prices: &[f64]) -> (f64, f64) {
        let (mut profit, mut size) = (self.gains[column], self.gains[column].abs());
        for &(row, each) in self.uses(column) {
            let cost = each * prices[row as usize];
            (profit, size) = (profit - cost, size + cost.abs());
        }
        (profit, size)
    }

    /// Takes a new amount, which for a row has the sign of the old one.
    pub(super) fn set(&mut self, column: usize, row: Option<usize>, amount: f64) {
        let Some(row) = row else { return self.gains[column] = amount };
        let at = self.uses(column).iter().position(|entry| entry.0 as usize == row);
        if let Some(at) = at {
            self.uses.entries[self.uses.starts[column] as usize + at].1 = amount;
        }
    }
}

pub(super) fn rough(number: &Integer) -> Option<f64> {
    let small = i64::try_from(number).map(|small| small as f64);
    Some(small.unwrap_or_else(|_| number.to_f64().value())).filter(|it| it.abs() < 1e100)
}

/// The greatest one that is not above a positive number. Scaling by it loses no digit.
pub(super) fn power_of_two(number: f64) -> f64 {
    f64::from_bits(number.to_bits() >> 52 << 52)
}

/// What is left of a program once the columns are peeled off that use a row which nothing supplies.
/// That row's price can pay for them, and is of no concern to any column that is left.
pub(super) struct Core<'a> {
    pub(super) sketch: &'a Sketch,
    /// For each column, whether it is left.
    pub(super) has: Vec<bool>,
    /// The columns that are.
    pub(super) columns: Vec<usize>,
    /// The others that are in play, each with the row that pays for it, in the order of peeling.
    pub(super) peeled: Vec<(usize, usize)>,
    /// The price of each row for which it is given. Any amount of such a row can be had at that.
    pub(super) pins: Vec<Option<f64>>,
}

impl<'a> Core<'a> {
    pub(super) fn new(sketch: &'a Sketch, in_play: &[bool], pins: Vec<Option<f64>>) -> Self {
        let mut has = in_play.to_vec();
        let mut supplies: Vec<_> = pins.iter().map(|pin| u32::from(pin.is_some())).collect();
        for column in (0..has.len()).filter(|&column| has[column]) {
            sketch.outputs(column).for_each(|row| supplies[row] += 1);
        }
        let mut lacking: Vec<_> = (0..sketch.rows).filter(|&row| supplies[row] == 0).collect();
        let mut peeled = Vec::new();
        while let Some(row) = lacking.pop() {
            for column in sketch.users(row) {
                if std::mem::take(&mut has[column]) {
                    peeled.push((column, row));
                    for output in sketch.outputs(column) {
                        supplies[output] -= 1;
                        lacking.extend((supplies[output] == 0).then_some(output));
                    }
                }
            }
        }
        let columns = (0..has.len()).filter(|&column| has[column]).collect();
        Self { sketch, has, columns, peeled, pins }
    }

    /// The same columns and pins, in another sketch.
    pub(super) fn over<'b>(&self, sketch: &'b Sketch) -> Core<'b> {
        let (has, columns, pins) = (self.has.clone(), self.columns.clone(), self.pins.clone());
        Core { sketch, has, columns, peeled: Vec::new(), pins }
    }

    /// The effort of one pass over it.
    pub(super) fn size(&self) -> usize {
        1 + self.has.len() / 8 + self.columns.len()
    }

    /// A column, the chosen ones that supply it, theirs in turn, and the chosen sales of what any of
    /// them supplies.
    pub(super) fn around(&self, seed: usize, chosen: &[bool]) -> Vec<usize> {
        let sketch = self.sketch;
        let (mut found, mut seen) = (vec![seed], FxHashSet::from_iter([seed]));
        let mut rows = FxHashSet::default();
        for at in 0.. {
            let Some(&column) = found.get(at) else { break };
            for &(row, each) in sketch.uses(column) {
                let row = row as usize;
                if self.pins[row].is_some() || !rows.insert((row, each > 0.0)) {
                    continue;
                }
                let mut add = |other| found.extend(Some(other).filter(|_| seen.insert(other)));
                if each > 0.0 {
                    sketch.makers(row).filter(|&other| chosen[other]).for_each(&mut add);
                } else {
                    let sales = sketch.users(row).filter(|&other| sketch.gains[other] > 0.0);
                    sales.filter(|&other| chosen[other]).for_each(&mut add);
                }
            }
        }
        found.sort_unstable();
        found
    }
}
