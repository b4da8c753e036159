//! The rates of a document. A long list is kept as bytes, in a tenth of the memory.
//!
//! It reads like a `Vec`, but that unpacks all of it. Code that a model of a million rates passes
//! through keeps to the methods here.

use std::{
    borrow::Cow,
    fmt,
    ops::{Deref, DerefMut},
    sync::OnceLock,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{
    document::Rate,
    pack::{Pack, text},
};

/// The length from which a list is packed.
const LONG: usize = 200_000;

/// A list of rates.
#[derive(Clone, Default)]
pub struct Rates {
    /// The list itself, or else a copy of the packed one that somebody has asked for.
    plain: OnceLock<Vec<Rate>>,
    packed: Option<Packed>,
}

#[derive(Clone, Default)]
struct Packed {
    bytes: Vec<u8>,
    starts: Vec<usize>,
    /// The single rates that were lent out.
    lent: OnceLock<Vec<OnceLock<Box<Rate>>>>,
}

impl Packed {
    fn push(&mut self, rate: &Rate) {
        self.lent.take();
        self.starts.push(self.bytes.len());
        rate.pack(&mut self.bytes);
    }

    fn read(&self, at: usize) -> Rate {
        Rate::unpack(&mut &self.bytes[self.starts[at]..])
    }
}

impl Rates {
    /// Adds a rate at the end.
    pub fn push(&mut self, rate: Rate) {
        if self.packed.is_none() && self.len() == LONG {
            self.pack();
        }
        match &mut self.packed {
            Some(packed) => {
                packed.push(&rate);
                self.plain.take();
            }
            None => self.deref_mut().push(rate),
        }
    }

    fn pack(&mut self) {
        let mut packed = Packed::default();
        self.each().for_each(|rate| packed.push(&rate));
        *self = Self { plain: OnceLock::new(), packed: Some(packed) };
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.packed.as_ref().map_or_else(|| self.deref().len(), |packed| packed.starts.len())
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it is kept as bytes alone.
    pub fn is_packed(&self) -> bool {
        self.packed.is_some() && self.plain.get().is_none()
    }

    /// The name of one.
    pub fn name(&self, at: usize) -> &str {
        match &self.packed {
            Some(packed) => text(&mut &packed.bytes[packed.starts[at]..]),
            None => &self[at].name,
        }
    }

    /// One, which then stays unpacked.
    pub fn one(&self, at: usize) -> &Rate {
        let Some(packed) = &self.packed else { return &self[at] };
        let lent = packed.lent.get_or_init(|| vec![OnceLock::new(); self.len()]);
        lent[at].get_or_init(|| packed.read(at).into())
    }

    /// One, for the moment.
    pub fn read(&self, at: usize) -> Cow<'_, Rate> {
        self.packed.as_ref().map_or_else(|| Cow::Borrowed(&self[at]), |it| Cow::Owned(it.read(at)))
    }

    /// Each in turn.
    pub fn each(&self) -> impl ExactSizeIterator<Item = Cow<'_, Rate>> {
        (0..self.len()).map(|at| self.read(at))
    }

    /// Changes each in turn.
    pub(crate) fn edit(&mut self, mut change: impl FnMut(&mut Rate)) {
        let Some(old) = self.packed.take() else { return self.iter_mut().for_each(change) };
        let mut new = Packed { bytes: Vec::with_capacity(old.bytes.len()), ..Packed::default() };
        for mut rate in (0..old.starts.len()).map(|at| old.read(at)) {
            change(&mut rate);
            new.push(&rate);
        }
        *self = Self { plain: OnceLock::new(), packed: Some(new) };
    }
}

impl Deref for Rates {
    type Target = Vec<Rate>;

    fn deref(&self) -> &Vec<Rate> {
        let packed = self.packed.iter();
        self.plain.get_or_init(|| {
            packed.flat_map(|packed| (0..packed.starts.len()).map(|at| packed.read(at))).collect()
        })
    }
}

impl DerefMut for Rates {
    fn deref_mut(&mut self) -> &mut Vec<Rate> {
        _ = Self::deref(self);
        self.packed = None;
        self.plain.get_mut().expect("it was just unpacked")
    }
}

impl<'a> IntoIterator for &'a Rates {
    type Item = &'a Rate;
    type IntoIter = std::slice::Iter<'a, Rate>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Extend<Rate> for Rates {
    fn extend<I: IntoIterator<Item = Rate>>(&mut self, rates: I) {
        rates.into_iter().for_each(|rate| self.push(rate));
    }
}

impl FromIterator<Rate> for Rates {
    fn from_iter<I: IntoIterator<Item = Rate>>(rates: I) -> Self {
        let mut list = Self::default();
        list.extend(rates);
        list
    }
}

impl PartialEq for Rates {
    fn eq(&self, other: &Self) -> bool {
        self.each().eq(other.each())
    }
}

impl Eq for Rates {}

impl fmt::Debug for Rates {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_list().entries(self.each()).finish()
    }
}

impl Serialize for Rates {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.each())
    }
}

impl<'de> Deserialize<'de> for Rates {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(RatesVisitor)
    }
}

struct RatesVisitor;

impl<'de> de::Visitor<'de> for RatesVisitor {
    type Value = Rates;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a sequence")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Rates, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect()
    }
}

#[cfg(test)]
mod tests {
    use multiagent_testkit::{Shape, random_document};

    use crate::{Document, Model};

    #[test]
    fn a_packed_list_makes_the_same_model_as_a_plain_one() {
        for seed in 0..300 {
            // By way of JSON, since the test kit was built against another copy of this crate.
            let json = serde_json::to_string(&random_document(seed, &Shape::wild())).unwrap();
            let plain: Document = serde_json::from_str(&json).unwrap();
            let mut packed = plain.clone();
            packed.rates.pack();
            assert_eq!(serde_json::to_string(&packed).unwrap(), json);

            let [plain, packed] = [plain, packed].map(|it| Model::new(it).unwrap());
            assert!(packed.document().rates.is_packed(), "the check unpacked it");
            assert_eq!(packed.version(), plain.version());
            assert_eq!(packed.net(), plain.net());
            assert!(plain.rules().rate_ids().all(|id| packed.rate(id) == plain.rate(id)));

            let [plain, packed] = [plain, packed].map(|model| {
                let mut rates = model.document().rates.clone();
                rates.push(rates[0].clone());
                rates.reverse();
                rates.to_vec()
            });
            assert_eq!(packed, plain);
        }
    }
}
