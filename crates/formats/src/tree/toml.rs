//! TOML.

use dashu_ratio::RBig;
use multiagent_model::{Error, Span};
use toml::de::{DeTable, DeValue};

use super::{Parser, Value};

impl Parser<'_> {
    pub(super) fn toml(&mut self, file: usize) -> Result<Value, Error> {
        let root = DeTable::parse(self.sources.text(file)).map_err(|error| {
            self.invalid("TOML", error.message(), Span::new(file, error.span().unwrap_or(0..0)))
        })?;
        Ok(self.toml_value(&DeValue::Table(root.into_inner()), Span::new(file, 0..0)))
    }

    fn toml_value(&mut self, node: &DeValue, place: Span) -> Value {
        let span = |bytes| Span::new(place.file(), bytes);
        match node {
            DeValue::Boolean(truth) => Value::from(*truth).cited_at(Some(place)),
            DeValue::Integer(number) => match i128::from_str_radix(number.as_str(), number.radix())
            {
                Ok(number) => Value::from(RBig::from(number)).written_at(place),
                Err(_) => self.text(number.as_str(), place),
            },
            DeValue::Float(number) => self.number(number.as_str(), place),
            DeValue::String(text) => self.text(text, place),
            DeValue::Datetime(date) => self.text(&date.to_string(), place),
            DeValue::Array(list) => {
                let values = list.iter().map(|it| self.toml_value(it.get_ref(), span(it.span())));
                values.collect::<Value>().cited_at(Some(place))
            }
            DeValue::Table(table) => {
                let entries = table.iter().map(|(key, value)| {
                    let key = self.text(key.get_ref(), span(key.span()));
                    (key, self.toml_value(value.get_ref(), span(value.span())))
                });
                let entries = entries.collect();
                self.map(entries, place)
            }
        }
    }
}
