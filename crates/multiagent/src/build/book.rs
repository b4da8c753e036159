//! The rates of a model that is being built, and the schemas that they come from.

use multiagent_model::{
    Draft,
    schema::{Expansion, Family, TooLarge},
};

use super::Rate;
use crate::Error;

#[derive(Clone, Debug, Default)]
pub(super) struct Book {
    entries: Vec<Entry>,
    /// The rates in all entries.
    written: usize,
    /// The first schema that could not be expanded.
    failure: Option<Error>,
}

#[derive(Clone, Debug)]
enum Entry {
    Rate(Box<Rate>),
    Schema(String, Vec<Rate>),
}

impl Book {
    pub(super) fn add_rate(&mut self, rate: Rate) {
        self.written += 1;
        self.entries.push(Entry::Rate(rate.into()));
    }

    pub(super) fn add_schema<Case>(
        &mut self,
        name: String,
        cases: impl Iterator<Item = Case>,
        mut instance: impl FnMut(Rate, Case) -> Result<Rate, Error>,
    ) {
        if self.failure.is_some() {
            return;
        }
        let room = Family::Rate.limit().saturating_sub(self.written);
        let rates = counted(&name, cases, room).map_err(Error::of).and_then(|cases| {
            let rates = cases.into_iter().map(|case| instance(Rate::new(&name), case));
            let rates: Result<Vec<_>, _> = rates.collect();
            rates.map_err(|error| Error(error.0.within(&format!("schema `{name}`"))))
        });
        match rates {
            Ok(rates) => {
                self.written += rates.len();
                self.entries.push(Entry::Schema(name, rates));
            }
            Err(error) => self.failure = Some(error),
        }
    }

    /// Adds the rates to a draft whose assets and accounts are all in.
    pub(super) fn expand(self, draft: &mut Draft) -> Result<(), Error> {
        self.failure.map_or(Ok(()), Err)?;
        for entry in self.entries {
            match entry {
                Entry::Rate(rate) => rate.expand(&mut draft.document)?,
                Entry::Schema(name, rates) => {
                    let count = rates.len();
                    rates.into_iter().try_for_each(|rate| rate.expand(&mut draft.document))?;
                    draft.expansions.push(Expansion {
                        family: Family::Rate,
                        name,
                        span: None,
                        count,
                    });
                }
            }
        }
        Ok(())
    }
}

/// The cases of a schema, if there is room for them. No more than one too many is ever read.
fn counted<Case>(
    name: &str,
    cases: impl Iterator<Item = Case>,
    room: usize,
) -> Result<Vec<Case>, TooLarge> {
    let refuse = |count| TooLarge { family: Family::Rate, name: name.to_owned(), count, room };
    let (least, most) = cases.size_hint();
    if least > room {
        return Err(refuse((most == Some(least)).then(|| least.into())));
    }
    let cases: Vec<_> = cases.take(room + 1).collect();
    if cases.len() > room { Err(refuse(None)) } else { Ok(cases) }
}
