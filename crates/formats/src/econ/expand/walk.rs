//! `for` clauses, as nested loops.
//!
//! A column whose value is already known is looked up in an index, and each part of a `where` is
//! tested as soon as its variables are bound.

use std::rc::Rc;

use multiagent_kernel::{Integer, Quantity};
use multiagent_model::{Error, Relation, Span};

use super::{
    Code, Frame, SchemaProblem, Scope, Table, Value,
    frame::{Op, Test},
    table::{Index, Shape},
};
use crate::econ::syntax::{Each, Expression, Form, Generator, Name, Operator};

/// The steps that one turn of a loop counts for.
const TURN: i64 = 2;
/// The steps that making an error counts for, beside finding its column.
const ERROR: i64 = 400;

/// With no loop in it, it has one instance.
#[derive(Default)]
pub(in crate::econ) struct Walk<'w> {
    span: Option<Span>,
    levels: Vec<Level<'w>>,
    /// The parts of the `where`, in order.
    filters: Vec<Test>,
    /// The position of its first variable.
    pub(in crate::econ) first: usize,
    /// Whether what a loop goes over may depend on a loop round it.
    dependent: bool,
}

struct Level<'w> {
    source: Source<'w>,
    /// One past its last variable.
    end: usize,
    /// Columns that must agree with others of the same row.
    checks: Vec<Test>,
    /// The positions of the filters that have all their variables here.
    filters: Vec<usize>,
}

enum Source<'w> {
    Range(usize, Code, Code),
    List(usize, Vec<Code>),
    /// `binds` are columns, each with its variable.
    Rows {
        table: &'w Table,
        index: Rc<Index>,
        key: Vec<Code>,
        binds: Vec<(usize, usize)>,
    },
    /// A variable that is already bound must be among these.
    Within(Code, Code, Code),
    Among(Code, Vec<Code>),
}

pub(in crate::econ) type Visit<'v, 'w> = &'v mut dyn FnMut(&mut Frame<'w>) -> Result<(), Error>;

impl<'w> Scope<'w> {
    /// With `distinct`, rows that differ only under a `_` count once.
    pub(in crate::econ) fn walk(
        &mut self,
        each: Option<&Each>,
        distinct: bool,
    ) -> Result<Walk<'w>, Error> {
        let mut walk = Walk { first: self.names.len(), ..Walk::default() };
        let Some(each) = each else { return Ok(walk) };
        walk.span = Some(each.span);
        for generator in &each.generators {
            match generator {
                Generator::Rows(rows) => {
                    let table = self.table(&rows.name, rows.args.len())?;
                    self.join(&mut walk, table, &rows.args, distinct, rows.span)?;
                }
                Generator::Among(name, group) => {
                    let (table, span) = (self.column(group)?, name.span);
                    self.refuse_shadow(name)?;
                    let arg = [Expression { span, form: Form::Name(name.clone()) }];
                    self.join(&mut walk, table, &arg, distinct, span)?;
                }
                Generator::Range(name, low, high) => {
                    let (source, reach) = self.reaching(|it| it.range(name, low, high))?;
                    self.add_level(&mut walk, source, reach, Vec::new());
                }
                Generator::List(name, items) => {
                    let (source, reach) = self.reaching(|it| it.list(name, items))?;
                    self.add_level(&mut walk, source, reach, Vec::new());
                }
            }
        }
        let parts = match &each.filter {
            Some(Expression { form: Form::All(parts), .. }) => &parts[..],
            filter => filter.as_slice(),
        };
        for part in parts {
            let (test, reach) = self.reaching(|scope| scope.test(part))?;
            let level = walk.levels.partition_point(|level| level.end < reach);
            walk.levels[level].filters.push(walk.filters.len());
            walk.filters.push(test);
        }
        Ok(walk)
    }

    fn add_level(&self, walk: &mut Walk<'w>, source: Source<'w>, reach: usize, checks: Vec<Test>) {
        walk.dependent |= reach > walk.first || !checks.is_empty();
        walk.levels.push(Level { source, end: self.names.len(), checks, filters: Vec::new() });
    }

    pub(super) fn refuse_shadow(&self, name: &Name) -> Result<(), Error> {
        let is_let =
            self.world.formulas.get(&*name.text).is_some_and(|it| it.parameters.is_empty());
        if self.is_chosen(name) {
            return Err(self.error(SchemaProblem::NotConstant("a chosen number"), name.span));
        } else if is_let || self.world.lets.contains_key(&*name.text) {
            return Err(self.error(SchemaProblem::Shadow(name.text.to_string()), name.span));
        }
        Ok(())
    }

    fn range(
        &mut self,
        name: &Name,
        low: &Expression,
        high: &Expression,
    ) -> Result<Source<'w>, Error> {
        self.refuse_shadow(name)?;
        let written = matches!((&low.form, &high.form), (Form::Number(_), Form::Number(_)));
        let (low, high) = (self.number(low)?, self.number(high)?);
        if let (true, Op::Constant(from), Op::Constant(to)) = (written, &low.op, &high.op)
            && from.ratio() > to.ratio()
        {
            return Err(self.error(SchemaProblem::Downwards, low.span.to(high.span)));
        }
        Ok(match self.named(name) {
            Some(bound) => Source::Within(bound, low, high),
            None => Source::Range(self.bind(&name.text), low, high),
        })
    }

    fn list(&mut self, name: &Name, items: &[Expression]) -> Result<Source<'w>, Error> {
        self.refuse_shadow(name)?;
        let bound = self.named(name);
        let item = if bound.is_some() { Self::sought } else { Self::value };
        let items: Vec<_> = items.iter().map(|it| item(self, it)).collect::<Result<_, _>>()?;
        self.words.extend(items.iter().filter_map(|item| match &item.op {
            Op::Constant(value) => value.word().cloned(),
            _ => None,
        }));
        Ok(match bound {
            Some(bound) => Source::Among(bound, items),
            None => Source::List(self.bind(&name.text), items),
        })
    }

    /// A group, a family of accounts, or a table of one column.
    fn column(&self, name: &Name) -> Result<&'w Table, Error> {
        let groups = &self.world.groups;
        match groups.get(&*name.text) {
            Some(group) => Ok(group),
            None if self.world.tables.contains_key(&*name.text) => self.table(name, 1),
            None => {
                let names = groups.keys().chain(self.world.tables.keys()).map(String::as_str);
                let problem = SchemaProblem::unknown("group or table", &name.text, names);
                Err(self.error(problem, name.span))
            }
        }
    }

    /// Adds a loop over the rows of a table. A name that has no value yet is a new variable.
    fn join(
        &mut self,
        walk: &mut Walk<'w>,
        table: &'w Table,
        args: &[Expression],
        distinct: bool,
        span: Span,
    ) -> Result<(), Error> {
        let (first, mut shape, mut used) = (self.names.len(), Shape::default(), 0);
        let (mut key, mut binds, mut checks, mut reach) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for (at, arg) in args.iter().enumerate().filter(|it| !matches!(it.1.form, Form::Blank)) {
            used |= 1 << at;
            if let Some(name) = arg.word() {
                if table.columns[at] == name.text || self.is_chosen(name) {
                    self.refuse_shadow(name)?;
                }
                if !self.has_meaning(name) {
                    self.refuse_cell(name, table, at)?;
                    binds.push((at, self.bind(&name.text)));
                    continue;
                }
            }
            let (code, needs) = self.reaching(|scope| scope.value(arg))?;
            if needs > first {
                let cell = self.bind("");
                binds.push((at, cell));
                let cell = Code { span: arg.span, op: Op::Variable(cell) };
                checks.push(Test::Compare(cell, Relation::Eq, code));
            } else {
                (shape.keys, reach) = (shape.keys | 1 << at, reach.max(needs));
                key.push(code);
            }
        }
        shape.distinct = distinct.then_some(used);
        let index = self.index(table, shape, span)?;
        self.add_level(walk, Source::Rows { table, index, key, binds }, reach, checks);
        Ok(())
    }

    /// `for roads(paris, to)` reads as the roads from Paris, and would be all of them.
    fn refuse_cell(&self, name: &Name, table: &Table, column: usize) -> Result<(), Error> {
        let is_it = |cell: &Value| cell.word().is_some_and(|word| **word == name.text);
        let own = &table.columns[column];
        if !own.is_empty() && *own == name.text || !self.world.words.contains(&*name.text) {
            return Ok(());
        }
        if !self.world.spend((table.cells.len() / table.columns.len()) as i64) {
            return Err(self.error(SchemaProblem::TooManySteps, name.span));
        }
        if table.column(column).any(is_it) {
            return Err(self.error(SchemaProblem::VariableIsCell(name.text.to_string()), name.span));
        }
        Ok(())
    }

    /// Adds a loop over the rows that have these values. Gives the code of each of their cells.
    pub(super) fn spread(
        &mut self,
        walk: &mut Walk<'w>,
        table: &'w Table,
        args: &[Expression],
        span: Span,
    ) -> Result<Vec<Code>, Error> {
        let (mut shape, mut key, mut binds) = (Shape::default(), Vec::new(), Vec::new());
        let (cells, reach) = self.reaching(|scope| {
            let cell = |(at, arg): (usize, &Expression)| {
                if matches!(arg.form, Form::Blank) {
                    binds.push((at, scope.bind("")));
                    return Ok(Code { span: arg.span, op: Op::Variable(scope.names.len() - 1) });
                }
                shape.keys |= 1 << at;
                key.push(scope.sought(arg)?);
                scope.value(arg)
            };
            args.iter().enumerate().map(cell).collect()
        })?;
        let index = self.index(table, shape, span)?;
        self.add_level(walk, Source::Rows { table, index, key, binds }, reach, Vec::new());
        Ok(cells)
    }
}

impl<'w> Walk<'w> {
    /// Whether it has one instance, and no loop.
    pub(in crate::econ) fn is_single(&self) -> bool {
        self.levels.is_empty()
    }

    pub(in crate::econ) fn run(
        &self,
        frame: &mut Frame<'w>,
        visit: Visit<'_, 'w>,
    ) -> Result<(), Error> {
        let outer = frame.span;
        frame.span = self.span.unwrap_or(outer);
        self.descend(0, false, frame, visit)?;
        frame.span = outer;
        Ok(())
    }

    /// How many instances there are. Where they must be counted one by one, there is no answer
    /// once they pass `room`.
    pub(in crate::econ) fn count(
        &self,
        frame: &mut Frame<'w>,
        room: usize,
    ) -> Result<Option<Quantity>, Error> {
        if !self.dependent && self.filters.is_empty() {
            let mut product = Quantity::ONE;
            for level in &self.levels {
                if !product.is_zero() {
                    product *= level.source.length(frame)?;
                }
            }
            return Ok(Some(product));
        }
        let mut count = 0;
        let counted = self.run(frame, &mut |frame| {
            count += 1;
            if count > room { Err(frame.exhausted()) } else { Ok(()) }
        });
        if count > room { Ok(None) } else { counted.map(|()| Some(count.into())) }
    }

    /// A filter that is tested early may fail on values that a later loop or filter would have
    /// ruled out. That leaves a `doubt`, and all the filters are then tested at the end, in order.
    fn descend(
        &self,
        depth: usize,
        doubt: bool,
        frame: &mut Frame<'w>,
        visit: Visit<'_, 'w>,
    ) -> Result<(), Error> {
        let Some(level) = self.levels.get(depth) else {
            return if doubt && frame.any_is(&self.filters, false)? {
                Ok(())
            } else {
                visit(frame)
            };
        };
        level.source.each(frame, |frame| {
            frame.spend(TURN)?;
            if frame.any_is(&level.checks, false)? {
                return Ok(());
            }
            let mut doubt = doubt;
            for &filter in &level.filters {
                match frame.passes(&self.filters[filter]) {
                    Ok(true) => {}
                    Ok(false) if doubt => break,
                    Ok(false) => return Ok(()),
                    Err(error) => {
                        frame.spend(ERROR + error.column().unwrap_or(0) as i64)?;
                        doubt = true;
                    }
                }
            }
            self.descend(depth + 1, doubt, frame, visit)
        })
    }
}

const END: &str = "the end of a range";

impl<'w> Source<'w> {
    fn length(&self, frame: &mut Frame<'w>) -> Result<Quantity, Error> {
        Ok(match self {
            Self::Range(_, low, high) => {
                let low = frame.whole(low, END)?;
                (frame.whole(high, END)? - low + Integer::ONE).try_into().unwrap_or_default()
            }
            Self::List(_, items) => items.len().into(),
            Self::Rows { index, key, .. } => frame.rows(index, key)?.len().into(),
            Self::Within(bound, low, high) => {
                let (low, high) = (frame.whole(low, END)?, frame.whole(high, END)?);
                let value = Some(frame.value(bound)?).filter(|value| value.word().is_none());
                let whole = value.and_then(|value| value.scaled(0));
                u8::from(whole.is_some_and(|it| low <= it && it <= high)).into()
            }
            Self::Among(bound, items) => {
                let (value, mut found) = (frame.value(bound)?, false);
                for item in items {
                    found |= frame.hashable(item)? == value;
                }
                u8::from(found).into()
            }
        })
    }

    fn each(
        &self,
        frame: &mut Frame<'w>,
        mut turn: impl FnMut(&mut Frame<'w>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match self {
            Self::Range(variable, low, _) => {
                let length = i64::try_from(self.length(frame)?).ok();
                let length = length.filter(|&it| it <= frame.world.steps_left() / (TURN + 1));
                let (length, first) = (length.ok_or_else(|| frame.exhausted())?, frame.value(low)?);
                for offset in 0..length {
                    let value = frame.apply(Operator::Add, &first, &Value::Small(offset), low.span);
                    frame.values[*variable] = Some(value?);
                    turn(frame)?;
                }
                frame.values[*variable] = None;
            }
            Self::List(variable, items) => {
                for item in items {
                    frame.values[*variable] = Some(frame.value(item)?);
                    turn(frame)?;
                    frame.values[*variable] = None;
                }
            }
            Self::Rows { table, index, key, binds } => {
                for &row in frame.rows(index, key)? {
                    for &(column, variable) in binds {
                        let cell = row as usize * table.columns.len() + column;
                        frame.values[variable] = Some(table.cells[cell].clone());
                        frame.cells[variable] = table.spans.get(cell).copied();
                    }
                    frame.spend(binds.len() as i64)?;
                    turn(frame)?;
                }
                binds.iter().for_each(|&(_, variable)| frame.values[variable] = None);
            }
            Self::Within(..) | Self::Among(..) if self.length(frame)?.is_zero() => {}
            Self::Within(..) | Self::Among(..) => turn(frame)?,
        }
        Ok(())
    }
}
