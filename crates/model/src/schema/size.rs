//! How far a schema expands, and how far it may.

use std::fmt;

use multiagent_evidence::Document;
use multiagent_kernel::{Quantity, limits};

use crate::{Problem, Span};

/// What a schema expands to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named after its list in the document")]
pub enum Family {
    Asset,
    Account,
    Rate,
    Invariant,
    Estimate,
}

impl Family {
    /// The word for one member.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Asset => "asset",
            Self::Account => "account",
            Self::Rate => "rate",
            Self::Invariant => "invariant",
            Self::Estimate => "estimate",
        }
    }

    /// The most of these that a model may have.
    pub fn limit(self) -> usize {
        match self {
            Self::Asset | Self::Account | Self::Invariant => limits::SLOTS,
            Self::Rate | Self::Estimate => limits::RATES,
        }
    }

    /// How many more of these a document has room for.
    pub fn room(self, document: &Document) -> usize {
        self.limit().saturating_sub(match self {
            Self::Asset => document.assets.len(),
            Self::Account => document.accounts.len(),
            Self::Rate => document.rates.len(),
            Self::Invariant => document.invariants.len(),
            Self::Estimate => document.estimates.len(),
        })
    }

    /// The count of a schema that is yet to be expanded, if there is room for so many.
    pub fn admit(self, name: &str, count: Quantity, room: usize) -> Result<usize, TooLarge> {
        usize::try_from(&count).ok().filter(|&count| count <= room).ok_or_else(|| TooLarge {
            family: self,
            name: name.to_owned(),
            count: Some(count),
            room,
        })
    }
}

/// A schema or a family, and how far it expanded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expansion {
    /// What it expands to.
    pub family: Family,
    /// Its name, with no arguments.
    pub name: String,
    /// Where it was written, unless that was in Rust.
    pub span: Option<Span>,
    /// How many it expands to.
    pub count: usize,
}

/// A schema that would take a model past a limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct TooLarge {
    /// What it expands to.
    pub family: Family,
    /// Its name, with no arguments.
    pub name: String,
    /// How many it expands to. There is none where the count was given up once it passed `room`.
    pub count: Option<Quantity>,
    /// How many the model had room for.
    pub room: usize,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { family, name, count, room } = self;
        let (noun, limit) = (family.noun(), family.limit());
        let count = count.as_ref().map_or_else(|| format!("more than {room}"), Quantity::to_string);
        write!(formatter, "`{name}` expands to {count} {noun}s, and a model may have {limit}")?;
        if *room < limit {
            write!(formatter, ", of which {} are taken", limit - room)?;
        }
        Ok(())
    }
}

impl Problem for TooLarge {
    fn code(&self) -> &'static str {
        "too-large"
    }

    fn help(&self) -> Option<String> {
        Some("narrow its ranges, or list only the cases that occur in a table".to_owned())
    }
}
