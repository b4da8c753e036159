//! From the outputs of a reader to rows. Nothing in an output is passed over.

use dashu_ratio::RBig;
use multiagent_kernel::{Quantity, limits};
use multiagent_model::{Error, Span};

use super::{
    meter, overlooked,
    problem::ReaderProblem,
    program::Program,
    rows::{
        Amount, Assumed, Choice, Input, Member, Name, Offer, Output, Prize, Product, Recipe, Rows,
        Stack,
    },
};
use crate::{
    assembly::{Modifier, Rounding},
    econ::units::SECOND,
    file::composed,
    table::duration,
    tree::{Kind, Value, number},
};

/// What an object may be: its name, and its fields. The first field tells it from the others.
type Form = (&'static str, &'static [&'static str]);

const RECIPE: Form =
    ("a recipe", &["recipe", "inputs", "outputs", "tools", "chance", "time", "after", "intended"]);
const SET: Form = ("a row of a set", &["set", "item", "count", "gives", "returns", "gathered"]);
const LOOT: Form = ("a row of loot", &["loot", "weight", "item", "count", "outputs"]);
const MODIFIER: Form =
    ("a modifier", &["modifier", "buy", "sell", "group", "shop", "item", "round"]);
const ASSUMPTION: Form = ("an assumption", &["assumption", "text", "remedy", "name", "note"]);
const SKIPPED: Form = ("a row of `skipped`", &["skipped", "name"]);
const PRICE: Form = (
    "a price",
    &["item", "buy", "sell", "quantity", "shop", "currency", "stock", "label", "fixed"],
);
const STACK: Form = ("this good", &["item", "count"]);
const ANY: Form = ("a good with `any`", &["any", "count"]);
const CHOICE: Form = ("an alternative", &["item", "count", "returns"]);
const DRAW: Form = ("a good with `loot`", &["loot", "count", "chance"]);
const RANGE: Form = ("a good with `min`", &["min", "max", "item", "chance"]);
const OUTPUT: Form = ("an output", &["item", "count", "chance"]);

/// An output of a reader, or a value in one.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    program: Program<'a>,
    /// The first source that lies in an archive, where no mend can reach it.
    packed_from: usize,
    name: &'static str,
    value: &'a Value,
    /// Where to cite it: its own place, or else that of its row.
    span: Span,
}

impl<'a> Field<'a> {
    pub(super) fn row(program: Program<'a>, packed_from: usize, value: &'a Value) -> Self {
        let place = value.children().find_map(Value::any_place).or(value.place);
        let span = place.unwrap_or_else(|| program.reached());
        Self { program, packed_from, name: "", value, span }
    }

    pub(super) fn add_to(self, rows: &mut Rows) -> Result<(), Error> {
        meter::spend(16);
        if self.is(RECIPE)? {
            rows.recipes.push(self.recipe()?);
        } else if self.is(SET)? {
            rows.members.push(self.member()?);
        } else if self.is(LOOT)? {
            rows.loot.push(self.prize()?);
        } else if self.is(MODIFIER)? {
            rows.modifiers.push(self.modifier()?);
        } else if self.is(ASSUMPTION)? {
            rows.assumptions.push(self.assumption()?);
        } else if self.is(SKIPPED)? {
            let why = self.need("skipped")?.text()?;
            rows.skipped.push((why, self.get("name").unwrap_or(self).loose_name()));
        } else if self.is(PRICE)? {
            self.add_price(rows)?;
        } else if let Some(key) = ["item", "recipe"].into_iter().find(|&key| self.holds(key)) {
            self.need(key)?;
        } else {
            return Err(self.unfit(
                "an object with `item`, `recipe`, `set`, `loot`, `modifier`, `assumption` or `skipped`",
            ));
        }
        Ok(())
    }

    fn add_price(self, rows: &mut Rows) -> Result<(), Error> {
        let item = self.need("item")?.name()?;
        let label = self.optional("label", Self::loose_text)?;
        rows.labels.extend(label.map(|label| (item.text.clone(), label)));
        let unlimited = |stock: Self| match stock.value.text() {
            Some("unlimited") => Ok(()),
            _ => Err(stock.unfit("\"unlimited\"")),
        };
        let quantity = self.count("quantity")?;
        if let Some(zero) = self.get("quantity").filter(|_| quantity.value.is_zero()) {
            return Err(zero.unfit("above 0"));
        }
        let offer = Offer {
            item,
            quantity,
            buy: self.optional("buy", Self::amount)?,
            sell: self.optional("sell", Self::amount)?,
            shop: self.optional("shop", Self::text)?,
            currency: self.optional("currency", Self::text)?,
            is_unlimited: self.optional("stock", unlimited)?.is_some(),
            is_fixed: self.flag("fixed")?,
        };
        if offer.prices().next().is_some() {
            rows.offers.push(offer);
        } else {
            rows.items.push(offer.item);
        }
        Ok(())
    }

    fn recipe(self) -> Result<Recipe, Error> {
        Ok(Recipe {
            name: self.need("recipe")?.name()?,
            inputs: self.each("inputs", Self::input)?,
            tools: self.each("tools", Self::input)?,
            outputs: self.need("outputs").and_then(|_| self.each("outputs", Self::output))?,
            chance: self.chance()?,
            timing: duration::timing(self.duration("time")?, self.duration("after")?),
            is_intended: self.flag("intended")?,
        })
    }

    fn member(self) -> Result<Member, Error> {
        Ok(Member {
            set: self.need("set")?.name()?,
            takes: self.counted()?,
            gives: self.count("gives")?,
            returns: self.each("returns", Self::stack)?,
            is_gathered: self.flag("gathered")?,
        })
    }

    fn prize(self) -> Result<Prize, Error> {
        let mut goods = self.each("outputs", Self::stack)?;
        goods.extend(self.optional("item", |_| self.counted())?);
        let weight = self.optional("weight", Self::number)?.unwrap_or(RBig::ONE);
        Ok(Prize { table: self.need("loot")?.name()?, weight, goods })
    }

    fn modifier(self) -> Result<Modifier, Error> {
        let rounding = |round: Self| match round.value.text() {
            Some("down") => Ok(Rounding::Down),
            Some("up") => Ok(Rounding::Up),
            Some("nearest") => Ok(Rounding::Nearest),
            _ => Err(round.unfit("\"down\", \"up\" or \"nearest\"")),
        };
        let Name { text: name, span } = self.need("modifier")?.name()?;
        if self.get("sell").is_none() {
            self.need("buy")?;
        }
        Ok(Modifier {
            name,
            buy: self.optional("buy", Self::amount)?.map(|factor| factor.value),
            sell: self.optional("sell", Self::amount)?.map(|factor| factor.value),
            group: self.optional("group", Self::text)?,
            shop: self.optional("shop", Self::text)?,
            item: self.optional("item", Self::text)?,
            keep: None,
            round: self.optional("round", rounding)?,
            span,
        })
    }

    fn assumption(self) -> Result<Assumed, Error> {
        Ok(Assumed {
            id: self.need("assumption")?.text()?.to_lowercase(),
            text: self.need("text")?.text()?,
            remedy: self.optional("remedy", Self::text)?,
            name: self.optional("name", Self::loose_text)?,
            note: self.optional("note", Self::loose_text)?,
        })
    }

    fn input(self) -> Result<Input, Error> {
        if self.is(ANY)? {
            return Ok(Input::Any(self.each("any", Self::choice)?, self.count("count")?));
        }
        self.stack().map(Input::Stack)
    }

    fn choice(self) -> Result<Choice, Error> {
        let takes = if self.is(CHOICE)? { Input::Stack(self.counted()?) } else { self.input()? };
        Ok(Choice { takes, returns: self.each("returns", Self::stack)? })
    }

    fn output(self) -> Result<Output, Error> {
        let product = if self.is(DRAW)? {
            let draws = self.optional("count", Self::whole)?.unwrap_or(1);
            Product::Loot { table: self.need("loot")?.name()?, draws }
        } else if self.is(RANGE)? {
            let (least, most) = (self.need("min")?.whole()?, self.need("max")?.whole()?);
            Product::Range { item: self.need("item")?.name()?, least, most }
        } else {
            Product::Stack(if self.is(OUTPUT)? { self.counted()? } else { self.stack()? })
        };
        Ok(Output { product, chance: self.chance()? })
    }

    fn stack(self) -> Result<Stack, Error> {
        if self.value.map().is_some() {
            return self.is(STACK).and_then(|_| self.counted());
        }
        Ok(Stack { item: self.name()?, count: self.count("count")? })
    }

    fn counted(self) -> Result<Stack, Error> {
        Ok(Stack { item: self.need("item")?.name()?, count: self.count("count")? })
    }

    /// Whether it has the first field of a form. If so, it may have none but the form's.
    fn is(self, (row, known): Form) -> Result<bool, Error> {
        if self.get(known[0]).is_none() {
            return Ok(false);
        }
        let mut fields = self.value.map().into_iter().flatten();
        match fields.find(|(key, value)| !value.is_null() && !known.contains(&key.as_str())) {
            Some((key, _)) => {
                let problem =
                    ReaderProblem::UnknownField { row, field: key.as_str().into(), known };
                Err(self.program.failure(problem, Some(self.span)))
            }
            None => Ok(true),
        }
    }

    fn holds(self, key: &str) -> bool {
        self.value.map().is_some_and(|fields| fields.contains_key(key))
    }

    fn at(self, name: &'static str, value: &'a Value) -> Self {
        meter::spend(4);
        overlooked::see(value);
        Self { name, value, span: value.any_place().unwrap_or(self.span), ..self }
    }

    fn get(self, key: &'static str) -> Option<Self> {
        self.value.map()?.get(key).filter(|value| !value.is_null()).map(|value| self.at(key, value))
    }

    fn need(self, key: &'static str) -> Result<Self, Error> {
        self.get(key).ok_or_else(|| {
            let null = self.value.map().and_then(|fields| fields.get(key)?.place);
            self.program.failure(ReaderProblem::MissingField(key), null.or(Some(self.span)))
        })
    }

    fn optional<T>(
        self,
        key: &'static str,
        read: impl FnOnce(Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.get(key).map(read).transpose()
    }

    fn each<T>(
        self,
        key: &'static str,
        read: fn(Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let Some(list) = self.get(key) else { return Ok(Vec::new()) };
        let values = list.value.list().ok_or_else(|| list.unfit("a list"))?;
        values.iter().map(|value| read(list.at("a good", value))).collect()
    }

    fn flag(self, key: &'static str) -> Result<bool, Error> {
        let truth = |field: Self| match field.value.kind {
            Kind::Bool(truth) => Ok(truth),
            _ => Err(field.unfit("`true` or `false`")),
        };
        Ok(self.optional(key, truth)?.unwrap_or(false))
    }

    fn chance(self) -> Result<RBig, Error> {
        let Some(field) = self.get("chance") else { return Ok(RBig::ONE) };
        let chance = field.number().ok().filter(|chance| *chance <= RBig::ONE);
        chance.ok_or_else(|| field.unfit("a chance from 0 to 1"))
    }

    /// In milliseconds. A number is seconds.
    fn duration(self, key: &'static str) -> Result<Quantity, Error> {
        let Some(field) = self.get(key) else { return Ok(Quantity::ZERO) };
        let seconds = field.number().ok().map(|it| duration::milliseconds([(it, SECOND)]));
        let length = seconds.or_else(|| duration::with_units(field.value.text()?.trim()));
        length.ok_or_else(|| field.unfit("a number of seconds, or a text such as \"2 min\""))
    }

    /// The default is 1.
    fn count(self, key: &'static str) -> Result<Amount, Error> {
        let one = Amount { value: RBig::ONE, places: 0, span: self.span, is_written: false };
        Ok(self.optional(key, Self::amount)?.unwrap_or(one))
    }

    fn number(self) -> Result<RBig, Error> {
        let number = self.value.numeric().filter(|number| *number >= RBig::ZERO);
        number.ok_or_else(|| self.unfit("a number of 0 or more"))
    }

    fn whole(self) -> Result<u64, Error> {
        let whole =
            Some(self.number()?).filter(RBig::is_int).and_then(|it| it.trunc().try_into().ok());
        whole.ok_or_else(|| self.unfit("a whole number below 2^64"))
    }

    fn amount(self) -> Result<Amount, Error> {
        let value = self.number()?;
        let places = number::places(&value).filter(|&places| places <= limits::DECIMALS);
        let places = places.ok_or_else(|| self.unfit("rounded, as the game rounds it"))?;
        let digits = &self.program.sources.text(self.span.file())[self.span.bytes()];
        let is_written = self.value.is_written
            && self.span.file() < self.packed_from
            && number::parse(digits)
                .is_some_and(|it| it == value || it.min(value.clone()) > RBig::ZERO);
        Ok(Amount { value, places, span: self.span, is_written })
    }

    fn text(self) -> Result<String, Error> {
        let is_name = self.value.number().is_some() || self.value.text().is_some();
        let text = self.loose_text().ok().filter(|text| is_name && !text.is_empty());
        text.ok_or_else(|| self.unfit("a text that is not empty, or a number"))
    }

    /// What only people read may be any value.
    fn loose_text(self) -> Result<String, Error> {
        Ok(self.loose_name().text)
    }

    fn loose_name(self) -> Name {
        meter::spend_bytes(self.value.text().map_or(0, str::len));
        let text = self.value.text().map(|text| composed(text.trim().into()).into_owned());
        Name { text: text.unwrap_or_else(|| self.value.to_string()), span: self.span }
    }

    fn name(self) -> Result<Name, Error> {
        Ok(Name { text: self.text()?, span: self.span })
    }

    fn unfit(self, expected: &'static str) -> Error {
        let what = match self.name {
            "" => "an output of the reader".to_owned(),
            name if name.contains(' ') => name.to_owned(),
            key => format!("`{key}`"),
        };
        let problem = ReaderProblem::Unfit { what, found: self.value.to_string(), expected };
        self.program.failure(problem, Some(self.span))
    }
}
