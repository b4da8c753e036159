//! Where each declaration of a model was written, and each word in it.
//!
//! A large model has a million words, so each is kept as a hash of what it means and a span, in
//! one list. Nothing is looked up until there is an error or a fix to cite.

use std::{
    hash::{BuildHasher, Hash, Hasher},
    mem::discriminant,
    ops::Range,
    sync::Arc,
};

use multiagent_kernel::RateId;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Kind, Location, Notation, Place, Sources, Span};

/// The list that an amount stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named after its field of the document")]
pub enum Side {
    Holds,
    Consume,
    Produce,
    Keep,
}

/// Something written inside a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word<'a> {
    /// A name that is declared elsewhere.
    Name(Kind, &'a str),
    /// How much of an asset, and whose. The player's is `None`.
    Amount(Side, Option<&'a str>, &'a str),
    /// A quote from the source.
    Quote(&'a str),
    /// The asset that is named as a rate's supply.
    Supply,
}

impl Hash for Word<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        discriminant(self).hash(state);
        match self {
            Self::Name(kind, name) => (discriminant(kind), name).hash(state),
            Self::Amount(side, of, asset) => (side, of, asset).hash(state),
            // A fault does not say which blank a blank quote is, so they are all one word.
            Self::Quote(quote) if quote.trim().is_empty() => {}
            Self::Quote(quote) => quote.hash(state),
            Self::Supply => {}
        }
    }
}

/// Where a model was written. It is empty for one that was made in Rust.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    pub(crate) sources: Arc<Sources>,
    /// By position, since a large model is mostly rates.
    rates: Vec<Option<Declaration>>,
    others: FxHashMap<Place, Declaration>,
    words: Vec<(u64, Span)>,
    /// The words from here on belong to the next declaration.
    settled: usize,
}

#[derive(Clone, Debug)]
struct Declaration {
    span: Span,
    words: Range<usize>,
}

impl Origins {
    pub(crate) fn new(sources: Arc<Sources>) -> Self {
        Self { sources, ..Self::default() }
    }

    /// Where a rate was declared: its name, or its price in a table.
    pub fn rate(&self, rate: RateId) -> Option<Location> {
        self.place(Place::Rate(rate.index()))
    }

    /// Where anything was declared.
    pub fn place(&self, place: Place) -> Option<Location> {
        self.declaration(place).map(|span| self.sources.locate(span))
    }

    /// Where an amount of a rate was first written. For an implied 1, that is the asset's name.
    pub fn amount(
        &self,
        rate: RateId,
        side: Side,
        of: Option<&str>,
        asset: &str,
    ) -> Option<Location> {
        let span = self.word(Place::Rate(rate.index()), Word::Amount(side, of, asset))?;
        Some(self.sources.locate(span))
    }

    /// Where an amount of a rate is written, if it has one place of its own at which to change it.
    /// Amounts that are written in one place have equal spans.
    ///
    /// There is none for an amount that is the sum of several, as in `egg + egg`.
    pub fn amount_span(
        &self,
        rate: RateId,
        side: Side,
        of: Option<&str>,
        asset: &str,
    ) -> Option<Span> {
        self.only_word(Place::Rate(rate.index()), Word::Amount(side, of, asset))
    }

    /// The same for what an account holds at the start.
    pub fn holding_span(&self, account: Place, asset: &str) -> Option<Span> {
        self.only_word(account, Word::Amount(Side::Holds, None, asset))
    }

    /// Whether a `.econ` statement declares a rate.
    pub fn is_statement(&self, rate: RateId) -> bool {
        let span = self.declaration(Place::Rate(rate.index()));
        span.is_some_and(|span| self.sources.notation(span.file()) == Notation::Goods)
    }

    /// The texts that the spans point into.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub(crate) fn mark(&mut self, word: Word, span: Span) {
        self.words.push((FxBuildHasher.hash_one(word), span));
    }

    pub(crate) fn reserve(&mut self, rates: usize, words: usize) {
        self.rates.reserve(rates);
        self.words.reserve(words);
    }

    pub(crate) fn discard_marks(&mut self) {
        self.words.truncate(self.settled);
    }

    pub(crate) fn declare(&mut self, place: Place, span: Span) {
        let words = self.settled..self.words.len();
        self.settled = words.end;
        let declaration = Declaration { span, words };
        if let Place::Rate(at) = place {
            self.rates.resize(self.rates.len().max(at + 1), None);
            self.rates[at] = Some(declaration);
        } else {
            self.others.insert(place, declaration);
        }
    }

    /// The same for a declaration with no words, in the midst of another.
    pub(crate) fn declare_aside(&mut self, place: Place, span: Span) {
        self.others.insert(place, Declaration { span, words: 0..0 });
    }

    fn get(&self, place: Place) -> Option<&Declaration> {
        match place {
            Place::Rate(at) => self.rates.get(at)?.as_ref(),
            _ => self.others.get(&place),
        }
    }

    /// The span of a declaration.
    pub fn declaration(&self, place: Place) -> Option<Span> {
        self.get(place).map(|declaration| declaration.span)
    }

    pub(crate) fn word(&self, place: Place, word: Word) -> Option<Span> {
        self.words(place, word).next()
    }

    pub(crate) fn only_word(&self, place: Place, word: Word) -> Option<Span> {
        let mut spans = self.words(place, word);
        spans.next().filter(|_| spans.next().is_none())
    }

    fn words(&self, place: Place, word: Word) -> impl Iterator<Item = Span> {
        let words = &self.words[self.get(place).map_or(0..0, |it| it.words.clone())];
        let wanted = FxBuildHasher.hash_one(word);
        words.iter().filter(move |&&(hash, _)| hash == wanted).map(|&(_, span)| span)
    }
}
