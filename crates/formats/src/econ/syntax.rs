//! The statements of a `.econ` file, as they were written.

use std::borrow::Cow;

use multiagent_model::Span;

/// A name, without its quotes.
pub(crate) struct Name<'a> {
    pub(crate) text: Cow<'a, str>,
    pub(crate) span: Span,
}

/// A number in major units. What it comes to depends on the asset, which may be declared later.
#[derive(Clone, Copy)]
pub(crate) struct Number<'a> {
    pub(crate) text: &'a str,
    pub(crate) span: Span,
}

pub(crate) enum Statement<'a> {
    Currency(Asset<'a>),
    Assets(Vec<Asset<'a>>),
    Turns(Number<'a>),
    Account(Account<'a>),
    Rate(Rate<'a>),
    Assumption(Assumption<'a>),
}

pub(crate) struct Assumption<'a> {
    pub(crate) name: Name<'a>,
    pub(crate) text: Cow<'a, str>,
    pub(crate) resolved: bool,
}

pub(crate) struct Asset<'a> {
    pub(crate) name: Name<'a>,
    pub(crate) decimals: Option<Number<'a>>,
    pub(crate) max: Option<Number<'a>>,
}

pub(crate) struct Account<'a> {
    pub(crate) name: Name<'a>,
    pub(crate) holds: Vec<Good<'a>>,
}

pub(crate) struct Rate<'a> {
    pub(crate) name: Name<'a>,
    pub(crate) intended: bool,
    pub(crate) consume: Vec<Good<'a>>,
    pub(crate) produce: Vec<Good<'a>>,
    pub(crate) keep: Vec<Good<'a>>,
    pub(crate) guards: Vec<Guard<'a>>,
}

/// `potion` or `shop.potion`.
pub(crate) struct Slot<'a> {
    pub(crate) account: Option<Name<'a>>,
    pub(crate) asset: Name<'a>,
}

/// `3 potion`, or `potion` for one.
pub(crate) struct Good<'a> {
    pub(crate) amount: Option<Number<'a>>,
    pub(crate) slot: Slot<'a>,
}

pub(crate) struct Guard<'a> {
    pub(crate) slot: Slot<'a>,
    pub(crate) test: Test,
    pub(crate) value: Number<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    AtLeast,
    AtMost,
    Exactly,
    Above,
    Below,
}
