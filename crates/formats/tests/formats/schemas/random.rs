//! Random schemas, against every combination of their rows tested one by one.

use std::fmt::Write;

use fastrand::Rng;

use crate::schemas::same;

type Tables = [Vec<Vec<i64>>; 3];

/// A constant, or a variable plus a constant.
#[derive(Clone, Copy)]
struct Sum(Option<usize>, i64);

impl Sum {
    fn random(random: &mut Rng, variables: usize) -> Self {
        match variables > 0 && random.u8(..4) > 0 {
            true => Self(Some(random.usize(..variables)), [0, 0, 1, -1][random.usize(..4)]),
            false => Self(None, random.i64(-1..3)),
        }
    }

    fn text(self) -> String {
        match self {
            Self(None, constant) => constant.to_string(),
            Self(Some(at), 0) => format!("v{at}"),
            Self(Some(at), constant) => format!("v{at} + {constant}"),
        }
    }

    fn value(self, values: &[i64]) -> i64 {
        self.0.map_or(0, |at| values[at]) + self.1
    }
}

#[derive(Clone, Copy)]
enum Column {
    New,
    Blank,
    Is(Sum),
}

enum Generator {
    Range(Column, Sum, Sum),
    Rows(usize, Vec<Column>),
}

enum Filter {
    Less(Sum, Sum),
    Differ(Sum, Sum),
    /// `a != 0 and 2 / b …` would divide by zero, were it not for the order of the tests.
    Divides(Sum, Sum),
    Row(usize, Vec<Sum>),
    Not(Box<Filter>),
    Join(bool, Box<[Filter; 2]>),
}

impl Filter {
    fn random(random: &mut Rng, variables: usize, depth: u8) -> Self {
        let mut sum = || Sum::random(random, variables);
        let (a, b, c) = (sum(), sum(), sum());
        match random.u8(..if depth == 0 { 4 } else { 8 }) {
            0 => Self::Less(a, b),
            1 => Self::Differ(a, b),
            2 => Self::Divides(a, b),
            3 => {
                let table = random.usize(..3);
                Self::Row(table, [a, b, c][..=table].to_vec())
            }
            4 => Self::Not(Self::random(random, variables, depth - 1).into()),
            kind => {
                let parts = [(); 2].map(|()| Self::random(random, variables, depth - 1));
                Self::Join(kind > 5, parts.into())
            }
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Less(a, b) => format!("{} < {}", a.text(), b.text()),
            Self::Differ(a, b) => format!("{} != {}", a.text(), b.text()),
            Self::Divides(a, b) => {
                format!("({0}) * ({1}) != 0 and 2 / ({1}) >= 1", a.text(), b.text())
            }
            Self::Row(table, row) => format!("t{table}({})", list(row.iter().map(|it| it.text()))),
            Self::Not(inner) => format!("not ({})", inner.text()),
            Self::Join(true, parts) => format!("{} and {}", parts[0].text(), parts[1].text()),
            Self::Join(false, parts) => format!("({} or {})", parts[0].text(), parts[1].text()),
        }
    }

    fn holds(&self, tables: &Tables, values: &[i64]) -> bool {
        match self {
            Self::Less(a, b) => a.value(values) < b.value(values),
            Self::Differ(a, b) => a.value(values) != b.value(values),
            Self::Divides(a, b) => a.value(values) != 0 && matches!(b.value(values), 1 | 2),
            Self::Row(table, row) => {
                tables[*table].contains(&row.iter().map(|it| it.value(values)).collect())
            }
            Self::Not(inner) => !inner.holds(tables, values),
            Self::Join(true, parts) => parts.iter().all(|it| it.holds(tables, values)),
            Self::Join(false, parts) => parts.iter().any(|it| it.holds(tables, values)),
        }
    }
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(", ")
}

/// Some generators, their text, and how many variables they bind.
fn generators(random: &mut Rng) -> (Vec<Generator>, String, usize) {
    let known = |sum: Sum| (Column::Is(sum), sum.text());
    let (mut generators, mut texts, mut variables) = (Vec::new(), Vec::new(), 0);
    for _ in 0..random.u8(1..4) {
        let column = |random: &mut Rng, variables: &mut usize, kinds| match random.u8(..kinds) {
            kind if kind < 3 || *variables == 0 => {
                *variables += 1;
                (Column::New, format!("v{}", *variables - 1))
            }
            3 => known(Sum(Some(random.usize(..*variables)), 0)),
            4 => (Column::Blank, "_".to_owned()),
            _ => known(Sum::random(random, *variables)),
        };
        if random.u8(..3) == 0 {
            let (low, high) = (Sum::random(random, variables), Sum::random(random, variables));
            let (column, name) = column(random, &mut variables, 4);
            texts.push(format!("{name} in {}..{} + 1", low.text(), high.text()));
            generators.push(Generator::Range(column, low, Sum(high.0, high.1 + 1)));
        } else {
            let table = random.usize(..3);
            let (columns, names): (Vec<_>, Vec<_>) =
                (0..=table).map(|_| column(random, &mut variables, 7)).unzip();
            texts.push(format!("t{table}({})", list(names)));
            generators.push(Generator::Rows(table, columns));
        }
    }
    (generators, list(texts), variables)
}

/// The values of the variables for each combination of rows that fits.
fn combinations(generators: &[Generator], tables: &Tables) -> Vec<Vec<i64>> {
    let mut all = vec![Vec::new()];
    for generator in generators {
        let mut next = Vec::new();
        for values in &all {
            let (columns, rows) = match generator {
                Generator::Rows(table, columns) => (columns.clone(), tables[*table].clone()),
                Generator::Range(column, low, high) => (
                    vec![*column],
                    (low.value(values)..=high.value(values)).map(|it| vec![it]).collect(),
                ),
            };
            for row in rows {
                let mut values = values.clone();
                let fits = columns.iter().zip(row).all(|(column, cell)| match column {
                    Column::New => (values.push(cell), true).1,
                    Column::Blank => true,
                    Column::Is(sum) => sum.value(&values) == cell,
                });
                next.extend(fits.then_some(values));
            }
        }
        all = next;
    }
    all
}

#[test]
fn a_schema_equals_its_rates_written_out() {
    let (mut instances, mut repeated) = (0, 0);
    for seed in 0..2_000 {
        let random = &mut Rng::with_seed(seed);
        let tables: Tables = [1, 2, 3].map(|width| {
            let rows = 0..random.usize(1..8);
            rows.map(|_| (0..width).map(|_| random.i64(-1..3)).collect()).collect()
        });
        let (generators, clause, variables) = generators(random);
        let (filter, last) = (Filter::random(random, variables, 2), Sum::random(random, variables));
        let mut head = "asset a\nasset x(k) for k in -20..20\n".to_owned();
        for (at, rows) in tables.iter().enumerate() {
            let (columns, rows) = (list(&["p", "q", "r"][..=at]), rows.iter().map(list));
            writeln!(head, "table t{at}({columns}):\n  {}", rows.collect::<Vec<_>>().join("\n  "))
                .unwrap();
        }
        let (clause, names) = (
            format!("for {clause} where {}", filter.text()),
            list((0..variables).map(|at| format!("v{at}"))),
        );
        let schema = format!(
            "{head}rate r({names}) {clause}:\n  abs({0}) a -> sum x(k) for k in v0..{0} + 2 a\n\
             rate total: nothing -> (sum x({0}) {clause})",
            last.text()
        );

        let mut rows = combinations(&generators, &tables);
        rows.retain(|values| filter.holds(&tables, values));
        let mut written = head;
        for (at, values) in rows.iter().enumerate() {
            if rows[..at].contains(values) {
                repeated += 1;
                continue;
            }
            let last = last.value(values);
            let sum: String = (values[0]..=last).map(|k| format!("\"x({k})\" + ")).collect();
            writeln!(written, "rate \"r({})\": {} a -> {sum}2 a", list(values), last.abs())
                .unwrap();
            instances += 1;
        }
        let total: String = rows.iter().map(|it| format!("\"x({})\" + ", last.value(it))).collect();
        same(&schema, &format!("{written}rate total: nothing -> {total}0 a"));
    }
    assert!(instances > 2_000 && repeated > 1_000, "{instances} {repeated}");
}
