//! GUIShop's `shops.yml`, or the file of one shop.
//!
//! Its layout has changed between releases, so an entry is any map with an `id` or a price,
//! wherever it stands. A price is for one item, whatever the `quantity` of one click. An entry that
//! runs commands does so for its buying price, and pays its selling price for its icon.

use multiagent_kernel::limits;
use multiagent_model::{Error, Sources, Span};

use super::{
    doubts::Doubt,
    listing::{Data, Form, Listing, Listings},
    price::{self, Price},
    problem::GameProblem,
    variant::{TRAITS, Variant},
};
use crate::tree::yaml::{Member, Node, Value, field};

/// Fields that say what is traded, and for how much.
const TERMS: [&str; 6] = ["id", "buy-price", "sell-price", "type", "commands", "permission"];
/// Fields that change neither the item nor the price of one.
const LOOKS: &str = "title rows slot name lore shop-name shop-lore buy-name buy-lore item-flags \
    custom-model custom-model-data quantity disable-qty sudo target-shop";

pub(super) fn read(root: &Node, sources: &Sources, listings: &mut Listings) -> Result<(), Error> {
    let name = sources.name(root.span.file()).rsplit(['/', '\\']).next().unwrap_or_default();
    let is_one_shop = root.members().is_some_and(|it| field(it, "pages").is_some());
    let shop = if is_one_shop { name.rsplit_once('.').map_or(name, |(stem, _)| stem) } else { "" };
    Reader { sources, listings }.walk(root, shop, root.span)
}

struct Reader<'a> {
    sources: &'a Sources,
    listings: &'a mut Listings,
}

impl Reader<'_> {
    /// `path` is like `Blocks/Page0/19`, and `span` is its last key.
    fn walk(&mut self, node: &Node, path: &str, span: Span) -> Result<(), Error> {
        if path.len() > limits::NAME_BYTES {
            return Err(self.refuse(GameProblem::LongPath, span));
        }
        let below = |key: &str| match key {
            "pages" | "items" if !path.is_empty() => path.to_owned(),
            _ if path.is_empty() => key.to_owned(),
            _ => format!("{path}/{key}"),
        };
        match &node.value {
            Value::Map(fields) if TERMS[..3].iter().any(|it| field(fields, it).is_some()) => {
                self.entry(fields, path, span)
            }
            Value::Map(members) => (members.iter())
                .filter(|it| it.node.members().is_some() || !is_look(&it.key))
                .try_for_each(|it| self.walk(&it.node, &below(&it.key), it.span)),
            Value::List(nodes) => (nodes.iter().enumerate())
                .try_for_each(|(at, it)| self.walk(it, &below(&at.to_string()), it.span)),
            Value::Text { .. } => {
                if !node.is_null() {
                    self.listings.doubts.raise(Doubt::Fields, path, "");
                }
                Ok(())
            }
        }
    }

    fn entry(&mut self, fields: &[Member], path: &str, span: Span) -> Result<(), Error> {
        self.check_fields(fields, path)?;
        let [id, buy, sell, kind, commands, permission] = TERMS.map(|name| field(fields, name));
        let quoted = [buy, sell].iter().flatten().any(|it| it.is_quoted() && !it.is_false());
        let priced = buy.or(sell).is_some();
        let (mut buy, sell) = (self.buying(buy)?, self.selling(sell)?);
        if buy.is_none() && sell.is_none() {
            self.listings.disabled += usize::from(priced);
            return Ok(());
        }
        let kind = kind.and_then(Node::text).unwrap_or_default();
        let id = id.and_then(Node::text).map(str::trim).filter(|id| !id.is_empty());
        let id = id.ok_or_else(|| self.refuse(GameProblem::NoId, span))?;
        let is_command = commands.is_some() || kind.eq_ignore_ascii_case("command");
        let obstacles = [
            (!is_command && !matches!(kind, "SHOP" | "ITEM"), "its type is not SHOP"),
            (quoted, "a price is in quotes"),
            (permission.is_some(), "it needs a permission"),
        ];
        if let Some((_, note)) = obstacles.iter().find(|(holds, _)| *holds) {
            self.listings.doubts.raise(Doubt::Inactive, path, *note);
        }
        let places = [path.split('/').next().unwrap_or(path).to_owned(), path.to_owned()];
        let mut list = |label, form, buy: Option<Price>, sell: Option<Price>| {
            let (material, data) =
                material(if let Form::Variant(it) = &form { &it.plain } else { id });
            let (places, ranked) = (places.clone(), None);
            let listing = Listing { label, material, data, form, places, span, buy, sell, ranked };
            if listing.prices().next().is_some() {
                self.listings.all.push(listing);
            }
        };
        if is_command {
            list(format!("command[{path}]"), Form::Command, buy.take(), None);
        }
        match Variant::of(id, fields) {
            Some(it) => list(format!("{id}[{}]", it.spelled), Form::Variant(it), buy, sell),
            None => list(id.to_owned(), Form::Plain, buy, sell),
        }
        Ok(())
    }

    /// The plugin takes a field in any letter case, so two that differ only in that are one.
    fn check_fields(&mut self, fields: &[Member], path: &str) -> Result<(), Error> {
        for Member { key, span, node } in fields {
            let is = |name: &&str| name.eq_ignore_ascii_case(key);
            if TERMS.iter().chain(&TRAITS).any(is) {
                let first = fields.iter().find(|it| is(&&*it.key)).filter(|it| it.span != *span);
                if let Some(first) = first {
                    let (key, first) = (key.to_string(), self.sources.locate(first.span));
                    return Err(self.refuse(GameProblem::DuplicateKey { key, first }, *span));
                }
            } else if !(is_look(key) || key.contains("dynamic") && node.is_false()) {
                self.listings.doubts.raise(Doubt::Fields, &format!("{path}/{key}"), "");
            }
        }
        Ok(())
    }

    fn buying(&self, node: Option<&Node>) -> Result<Option<Price>, Error> {
        let Some(node) = node.filter(|it| !it.is_false()) else { return Ok(None) };
        let price = price::read(node, self.sources)?;
        price.map(Some).ok_or_else(|| self.refuse(GameProblem::NegativeBuy, node.span))
    }

    /// The plugin takes an item only for a price above 0.
    fn selling(&self, node: Option<&Node>) -> Result<Option<Price>, Error> {
        let Some(node) = node.filter(|it| !it.is_false()) else { return Ok(None) };
        Ok(price::read(node, self.sources)?.filter(|price| !price.value.is_zero()))
    }

    fn refuse(&self, problem: GameProblem, span: Span) -> Error {
        Error::at(problem, self.sources, span)
    }
}

/// An `id` may end in a data value, as `LOG:1` does.
fn material(id: &str) -> (String, Data) {
    match id.rsplit_once(':').map(|(name, it)| (name, it.parse())) {
        Some((name, Ok(0))) => (name.to_owned(), Data::First),
        Some((name, Ok(value))) => (name.to_owned(), Data::Only(value)),
        _ => (id.to_owned(), Data::First),
    }
}

fn is_look(key: &str) -> bool {
    LOOKS.split(' ').any(|name| name.eq_ignore_ascii_case(key))
}
