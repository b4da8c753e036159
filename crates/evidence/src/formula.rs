//! The parts of a document's rate that follow the state, and their one spelling in JSON.
//!
//! A number is a string such as `"5"` or `"-1/20"`, a variable is an object, and an operator is a
//! list of its name and its operands. The first operand of `lookup` is the table: a list of rows,
//! each with its keys and then its value.

use std::sync::Arc;

use multiagent_kernel::{self as kernel, Integer, Operator, Quantity, Ratio, Table};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::json::{Digits, is_default};

/// A formula by names. It reads and gives minor units, and milliseconds.
pub type Formula = kernel::Formula<Variable>;

/// An asset, and whose it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    /// An account, or a role of the rate. The player's where it is absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub of: Option<String>,
    /// Of what.
    pub asset: String,
}

/// What a formula may read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Variable {
    /// What is held before the firing.
    Balance(Place),
    /// How much more fits under the cap then.
    Room(Place),
    /// The number of this name that the exchange chooses.
    Chosen(String),
}

/// What a formula says of a firing. An amount or a duration is added to the constant one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// The rate fires only where this is not zero.
    When,
    /// How much it takes.
    Consume(Place),
    /// How much it gives, or in an outcome, how much that does.
    Produce(Place),
    /// How much must be held on top of what it takes.
    Keep(Place),
    /// What is held afterwards.
    Set(Place),
    /// In an outcome, what its weight is multiplied by.
    Weight,
    /// How long whoever fires it is busy.
    Takes,
    /// How much longer its goods take to arrive.
    After,
}

/// A part of a rate or of an outcome, and its formula.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Varying {
    /// Which part.
    pub part: Part,
    /// What it comes to.
    #[serde(with = "self")]
    pub formula: Formula,
}

/// A whole number of 0 or more that each exchange chooses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chosen {
    /// Its name.
    pub name: String,
    /// The least that it may be. This may read the numbers that are chosen before it.
    #[serde(with = "self")]
    pub least: Formula,
    /// The most.
    #[serde(with = "self")]
    pub most: Formula,
}

impl Part {
    /// The slot that it is about.
    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::Consume(it) | Self::Produce(it) | Self::Keep(it) | Self::Set(it) => Some(it),
            Self::When | Self::Weight | Self::Takes | Self::After => None,
        }
    }
}

const NAMES: [(&str, Operator); 16] = [
    ("add", Operator::Add),
    ("multiply", Operator::Multiply),
    ("min", Operator::Min),
    ("max", Operator::Max),
    ("subtract", Operator::Subtract),
    ("divide", Operator::Divide),
    ("mod", Operator::Modulo),
    ("power", Operator::Power),
    ("gte", Operator::AtLeast),
    ("eq", Operator::Equal),
    ("abs", Operator::Abs),
    ("floor", Operator::Floor),
    ("ceil", Operator::Ceil),
    ("round", Operator::Round),
    ("root", Operator::Root),
    ("if", Operator::If),
];
const LOOKUP: &str = "lookup";

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a formula: a number in a string, a variable, or a list")]
enum Spelt {
    Text(String),
    List(Vec<Spelt>),
    Variable(Variable),
}

impl Spelt {
    fn of(formula: &Formula) -> Self {
        let number = |number: &Ratio| Self::Text(number.to_string());
        let (operator, operands) = match formula {
            Formula::Number(it) => return number(it),
            Formula::Variable(variable) => return Self::Variable(variable.clone()),
            Formula::Apply(operator, operands) => (operator, operands),
        };
        let name = NAMES.iter().find(|it| it.1 == *operator).map_or(LOOKUP, |it| it.0);
        let mut list = vec![Self::Text(name.to_owned())];
        if let Operator::Lookup(table) = operator {
            let rows = table
                .iter()
                .map(|(keys, value)| Self::List(keys.iter().chain([value]).map(number).collect()));
            list.push(Self::List(rows.collect()));
        }
        list.extend(operands.iter().map(Self::of));
        Self::List(list)
    }

    fn formula(&self) -> Option<Formula> {
        let (operator, operands) = match self {
            Self::Text(_) => return self.number().map(Formula::Number),
            Self::Variable(variable) => return Some(Formula::Variable(variable.clone())),
            Self::List(list) => match &list[..] {
                [Self::Text(name), Self::List(rows), keys @ ..] if name == LOOKUP => {
                    let table: Table = rows.iter().map(Self::row).collect::<Option<_>>()?;
                    ((table.len() == rows.len()).then(|| Operator::Lookup(Arc::new(table)))?, keys)
                }
                [Self::Text(name), operands @ ..] => {
                    (NAMES.into_iter().find(|it| it.0 == name)?.1, operands)
                }
                _ => return None,
            },
        };
        Some(Formula::Apply(operator, operands.iter().map(Self::formula).collect::<Option<_>>()?))
    }

    fn row(&self) -> Option<(Vec<Ratio>, Ratio)> {
        let Self::List(cells) = self else { return None };
        let mut keys = cells.iter().map(Self::number).collect::<Option<Vec<_>>>()?;
        keys.pop().map(|value| (keys, value))
    }

    fn number(&self) -> Option<Ratio> {
        let Self::Text(text) = self else { return None };
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        let digits = |text| de::value::StrDeserializer::<de::value::Error>::new(text);
        let Digits::<Integer>(above) = Digits::deserialize(digits(above)).ok()?;
        let Digits::<Quantity>(below) = Digits::deserialize(digits(below)).ok()?;
        let number = (!below.is_zero()).then(|| Ratio::from_parts(above, below));
        number.filter(|number| number.to_string() == *text)
    }
}

fn serialize<S: Serializer>(formula: &Formula, serializer: S) -> Result<S::Ok, S::Error> {
    Spelt::of(formula).serialize(serializer)
}

fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Formula, D::Error> {
    let formula = Spelt::deserialize(deserializer)?.formula();
    formula.ok_or_else(|| {
        de::Error::custom("a formula has an unknown operator, or a malformed number or table")
    })
}
