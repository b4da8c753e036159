//! JSON, with the comments and last commas that games' own parsers let pass.

use jsonc_parser::{
    CollectOptions, ParseOptions,
    ast::{self, ObjectPropName},
    common::{Range, Ranged},
    parse_to_ast,
};
use multiagent_model::{Error, Span};

use super::{Parser, Value};

impl Parser<'_> {
    pub(super) fn json(&mut self, file: usize) -> Result<Value, Error> {
        // `[1 000]` is a slip, and not two numbers.
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let parsed = parse_to_ast(self.sources.text(file), &CollectOptions::default(), &options);
        let parsed = parsed.map_err(|error| {
            let at = self.sources.text(file).floor_char_boundary(error.range().start);
            self.invalid("JSON", error.kind().to_string().to_lowercase(), Span::new(file, at..at))
        })?;
        Ok(parsed.value.map(|root| self.json_value(root, file)).unwrap_or_default())
    }

    fn json_value(&mut self, node: ast::Value, file: usize) -> Value {
        let span = |range: Range| Span::new(file, range.start..range.end);
        let place = span(node.range());
        match node {
            ast::Value::NullKeyword(_) => Value::default().cited_at(Some(place)),
            ast::Value::BooleanLit(truth) => Value::from(truth.value).cited_at(Some(place)),
            ast::Value::NumberLit(number) => self.number(number.value, place),
            ast::Value::StringLit(text) => self.text(&text.value, place),
            ast::Value::Array(list) => {
                let values = list.elements.into_iter().map(|it| self.json_value(it, file));
                values.collect::<Value>().cited_at(Some(place))
            }
            ast::Value::Object(object) => {
                let entries = object.properties.into_iter().map(|entry| {
                    let key = match &entry.name {
                        ObjectPropName::String(key) => self.text(&key.value, span(key.range)),
                        ObjectPropName::Word(key) => self.text(key.value, span(key.range)),
                    };
                    (key, self.json_value(entry.value, file))
                });
                let entries = entries.collect();
                self.map(entries, place)
            }
        }
    }
}
