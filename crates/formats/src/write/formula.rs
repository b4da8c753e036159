//! Formulas as `.econ` spells them: in major units, and with the brackets that keep their form.

use std::{collections::BTreeMap, sync::Arc};

use multiagent_evidence::document::{Formula, Place, Rate, TIME_DECIMALS, Variable};
use multiagent_kernel::{Operator, Quantity, Ratio, Table};
use multiagent_model::{Model, algebra};

use super::spelling;
use crate::econ::{Value, spell_duration};

/// The name of each table that a formula looks up.
pub(super) type Tables<'m> = BTreeMap<&'m Arc<Table>, String>;

pub(super) fn tables(rates: &[Rate]) -> Tables<'_> {
    let mut tables = Tables::new();
    for node in rates.iter().flat_map(Rate::all_formulas).flat_map(Formula::nodes) {
        if let Formula::Apply(Operator::Lookup(table), _) = node {
            let number = tables.len() + 1;
            tables.entry(table).or_insert_with(|| format!("table_{number}"));
        }
    }
    tables
}

/// The `table` statement of one of them.
pub(super) fn table(name: &str, table: &Table) -> String {
    let keys = (1..=table.keys().next().map_or(0, Vec::len)).map(|at| format!("key_{at}, "));
    let rows = table.iter().map(|(keys, value)| {
        let cells: Vec<_> = keys.iter().chain([value]).map(number).collect();
        format!("  {}\n", cells.join(", "))
    });
    format!("table {name}({}value):\n{}", String::from_iter(keys), String::from_iter(rows))
}

fn number(number: &Ratio) -> String {
    let text = Value::from(number.clone()).to_string();
    if text.contains(['-', '/']) { format!("({text})") } else { text }
}

/// How tightly a text holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Loose,
    Sum,
    Product,
    Atom,
}

/// Spells the formulas of one rate.
pub(super) struct Speller<'s> {
    pub(super) model: &'s Model,
    pub(super) tables: &'s Tables<'s>,
    /// The player, where a bare asset could be taken for something else.
    pub(super) owner: Option<&'s str>,
}

impl Speller<'_> {
    /// What stands before an asset.
    pub(super) fn amount(&self, minor: &Formula, asset: &str) -> String {
        let major = self.major(minor, spelling::decimals(self.model, asset));
        let is_slot = matches!(major, Formula::Variable(Variable::Balance(_) | Variable::Room(_)));
        let text = self.within(&major, Binding::Atom);
        if is_slot { format!("({text})") } else { text }
    }

    /// What an asset is set to.
    pub(super) fn balance(&self, minor: &Formula, asset: &str) -> String {
        self.within(&self.major(minor, spelling::decimals(self.model, asset)), Binding::Sum)
    }

    pub(super) fn number(&self, formula: &Formula) -> String {
        self.within(&self.major(formula, 0), Binding::Atom)
    }

    pub(super) fn duration(&self, time: &Formula) -> String {
        match time {
            Formula::Number(time) => spell_duration(&time.floor().into_parts().1),
            _ => {
                format!("{} seconds", self.within(&self.major(time, TIME_DECIMALS), Binding::Atom))
            }
        }
    }

    /// A part of a `when`, which must not read as a plain guard.
    pub(super) fn guard(&self, condition: &Formula) -> String {
        let condition = self.major(condition, 0);
        match &condition {
            Formula::Apply(operator @ (Operator::AtLeast | Operator::Equal), sides)
                if matches!(
                    sides[..],
                    [Formula::Variable(Variable::Balance(_)), Formula::Number(_)]
                ) =>
            {
                let relation = if *operator == Operator::Equal { "==" } else { ">=" };
                format!("({}) {relation} {}", self.value(&sides[0]).0, self.value(&sides[1]).0)
            }
            _ => self.condition(&condition),
        }
    }

    /// The same number in units of so many decimal places, with each balance in major units.
    fn major(&self, formula: &Formula, decimals: u32) -> Formula {
        let unit = |decimals: u32| Ratio::from(Quantity::from(10u8).pow(decimals as usize));
        let formula = match formula {
            Formula::Variable(Variable::Balance(place) | Variable::Room(place)) => {
                algebra::scaled(formula.clone(), unit(spelling::decimals(self.model, &place.asset)))
            }
            Formula::Apply(operator, operands) => {
                algebra::apply(operator.clone(), operands.iter().map(|it| self.major(it, 0)))
            }
            _ => formula.clone(),
        };
        algebra::scaled(formula, Ratio::ONE / unit(decimals))
    }

    fn within(&self, formula: &Formula, least: Binding) -> String {
        let (text, binding) = self.value(formula);
        if binding < least { format!("({text})") } else { text }
    }

    fn value(&self, formula: &Formula) -> (String, Binding) {
        let (operator, operands) = match formula {
            Formula::Number(it) => return (number(it), Binding::Atom),
            Formula::Variable(variable) => return (self.variable(variable), Binding::Atom),
            Formula::Apply(operator, operands) => (operator, operands),
        };
        let joined = |sign: &str, least| {
            Vec::from_iter(operands.iter().map(|it| self.within(it, least))).join(sign)
        };
        let call =
            |name: &str| (format!("{name}({})", joined(", ", Binding::Loose)), Binding::Atom);
        match operator {
            Operator::Add => (joined(" + ", Binding::Product), Binding::Sum),
            Operator::Subtract => (joined(" - ", Binding::Product), Binding::Sum),
            Operator::Multiply => (joined(" * ", Binding::Atom), Binding::Product),
            Operator::Divide => (joined(" / ", Binding::Atom), Binding::Product),
            Operator::Power => (joined(" ^ ", Binding::Atom), Binding::Product),
            Operator::Min => call("min"),
            Operator::Max => call("max"),
            Operator::Modulo => call("mod"),
            Operator::Abs => call("abs"),
            Operator::Floor => call("floor"),
            Operator::Ceil => call("ceil"),
            Operator::Round => call("round"),
            Operator::Root => (format!("floor({})", call("sqrt").0), Binding::Atom),
            Operator::Lookup(table) => call(&self.tables[table]),
            Operator::If => {
                let [then, otherwise] = [1, 2].map(|at| self.within(&operands[at], Binding::Sum));
                (
                    format!("if {} then {then} else {otherwise}", self.condition(&operands[0])),
                    Binding::Loose,
                )
            }
            Operator::AtLeast | Operator::Equal => {
                (format!("if {} then 1 else 0", self.condition(formula)), Binding::Loose)
            }
        }
    }

    fn variable(&self, variable: &Variable) -> String {
        // A name in quotes that stands alone is a word, and may even be a number.
        let slot = |Place { of, asset }: &Place| {
            let is_quoted = spelling::name(asset) != *asset;
            let player = is_quoted.then_some(&*self.model.document().player);
            spelling::slot(of.as_deref().or(self.owner).or(player), asset)
        };
        match variable {
            Variable::Balance(place) => slot(place),
            Variable::Room(place) => format!("room({})", slot(place)),
            Variable::Chosen(name) => name.clone(),
        }
    }

    fn condition(&self, formula: &Formula) -> String {
        let compared = |left, relation, right| {
            format!(
                "{} {relation} {}",
                self.within(left, Binding::Sum),
                self.within(right, Binding::Sum)
            )
        };
        let joined = |left, word, right| {
            format!("({} {word} {})", self.condition(left), self.condition(right))
        };
        let zero = Formula::number(0);
        match Logic::of(formula) {
            None => compared(formula, "!=", &zero),
            Some(Logic::Compare(left, relation, right)) => compared(left, relation, right),
            Some(Logic::Not(inner)) => format!("not ({})", self.condition(inner)),
            Some(Logic::Join(left, word, right)) => joined(left, word, right),
        }
    }
}

/// A formula that is always 0 or 1, in the words of a condition.
enum Logic<'f> {
    Compare(&'f Formula, &'static str, &'f Formula),
    Not(&'f Formula),
    Join(&'f Formula, &'static str, &'f Formula),
}

impl<'f> Logic<'f> {
    fn of(formula: &'f Formula) -> Option<Self> {
        let Formula::Apply(operator, operands) = formula else { return None };
        let is = |formula: &Formula, number: u8| *formula == Formula::number(number);
        let is_logic = |formula| Self::of(formula).is_some();
        Some(match (operator, &operands[..]) {
            (Operator::Equal, [inner, zero]) if is(zero, 0) && is_logic(inner) => Self::Not(inner),
            (Operator::Equal, [left, right]) => Self::Compare(left, "==", right),
            (Operator::AtLeast, [left, right]) => Self::Compare(left, ">=", right),
            (Operator::If, [left, right, zero]) if is(zero, 0) && is_logic(right) => {
                Self::Join(left, "and", right)
            }
            (Operator::If, [left, one, right]) if is(one, 1) && is_logic(right) => {
                Self::Join(left, "or", right)
            }
            _ => return None,
        })
    }
}
