//! EssentialsX's `worth.yml`: what `/sell` pays for one of each item.
//!
//! The plugin looks an item up by its name in lower case with no underscores. It tries the data
//! value, then `'0'` if that is the only entry, then `'*'`, then the name alone, and passes over a
//! negative price. Old releases go on to the item's number, and to `worth-NUMBER`.

use multiagent_model::{Error, Sources};

use super::{
    doubts::Doubt,
    listing::{Data, Form, Listing, Listings},
    price::{self, Decimal, Price},
    problem::GameProblem,
    settings::Multipliers,
};
use crate::tree::yaml::{Member, Node};

/// What turns an item's worth into its prices.
pub(super) struct Factors {
    pub(super) markup: Option<Decimal>,
    pub(super) multipliers: Multipliers,
}

/// Whether a key at the top of a file is one of `worth.yml`'s.
pub(super) fn is_root(key: &str) -> bool {
    key == "worth" || key.strip_prefix("worth-").is_some_and(|id| id.parse::<u16>().is_ok())
}

pub(super) fn read(
    root: &[Member],
    factors: &Factors,
    sources: &Sources,
    listings: &mut Listings,
) -> Result<(), Error> {
    let mut reader = Reader { factors, sources, listings };
    for member in root {
        match (&*member.key, member.node.members()) {
            ("worth", Some(items)) => items.iter().try_for_each(|item| reader.item(item))?,
            ("worth", None) if member.node.is_null() => {}
            ("worth", None) => {
                let problem = GameProblem::Expected("items and their prices");
                return Err(Error::at(problem, sources, member.node.span));
            }
            (key, _) if is_root(key) => reader.item(member)?,
            (key, _) => reader.listings.doubts.raise(Doubt::Fields, key, ""),
        }
    }
    Ok(())
}

struct Reader<'a> {
    factors: &'a Factors,
    sources: &'a Sources,
    listings: &'a mut Listings,
}

impl Reader<'_> {
    fn item(&mut self, item: &Member) -> Result<(), Error> {
        let (key, before) = (&*item.key, self.listings.all.len());
        if key.trim().is_empty() {
            return Err(Error::at(
                GameProblem::Expected("an item's name"),
                self.sources,
                item.span,
            ));
        }
        match item.node.members() {
            None => self.list(item, key.to_owned(), Data::Any, &item.node)?,
            Some([only]) if &*only.key == "0" => {
                self.list(item, key.to_owned(), Data::Any, &only.node)?;
            }
            Some(entries) => self.data_values(item, entries)?,
        }
        if self.listings.all.len() == before {
            self.listings.disabled += 1;
        } else if key.contains(|c: char| c.is_uppercase() || matches!(c, '_' | ' ' | ':')) {
            let note = "EssentialsX reads only lower case with no underscores";
            self.listings.doubts.raise(Doubt::Inactive, key, note);
        }
        Ok(())
    }

    fn data_values(&mut self, item: &Member, entries: &[Member]) -> Result<(), Error> {
        let wildcard = entries.iter().find(|entry| &*entry.key == "*");
        let wildcard = wildcard.map(|entry| self.price(&entry.node)).transpose()?.flatten();
        for entry in entries {
            let data = match (&*entry.key, entry.key.parse()) {
                ("*", _) => Data::Any,
                (_, Ok(0)) if wildcard.is_none() => Data::First,
                (_, Ok(value)) => Data::Only(value),
                (_, Err(_)) => {
                    let problem = GameProblem::Expected("a data value, such as `'0'`, or `'*'`");
                    return Err(Error::at(problem, self.sources, entry.span));
                }
            };
            self.list(item, format!("{}:{}", item.key, entry.key), data, &entry.node)?;
        }
        Ok(())
    }

    fn price(&self, node: &Node) -> Result<Option<Price>, Error> {
        if node.is_null() { Ok(None) } else { price::read(node, self.sources) }
    }

    fn list(&mut self, item: &Member, label: String, data: Data, node: &Node) -> Result<(), Error> {
        let Some(worth) = self.price(node)? else { return Ok(()) };
        let Factors { markup, multipliers: Multipliers { default, best } } = self.factors;
        self.listings.all.push(Listing {
            material: item.key.strip_prefix("worth-").unwrap_or(&item.key).to_owned(),
            data,
            form: Form::Worth,
            places: [label.clone(), format!("worth/{label}")],
            label,
            span: item.span,
            buy: markup.as_ref().map(|markup| worth.times(markup)),
            ranked: best.as_ref().map(|(rank, factor)| (rank.clone(), worth.times(factor))),
            sell: Some(default.as_ref().map_or(worth.clone(), |factor| worth.times(factor))),
        });
        Ok(())
    }
}
