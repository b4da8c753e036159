//! XML, with each element as `{tag, attributes, children, text}`.

use multiagent_model::{Error, Span};
use roxmltree::Node;

use super::{Parser, Value};
use crate::pnml::xml;

impl Parser<'_> {
    pub(super) fn xml(&mut self, file: usize) -> Result<Value, Error> {
        let text = xml::lenient(self.sources.text(file));
        let document = xml::parse(&text).map_err(|(problem, span)| {
            Error::at(problem, self.sources, Span::new(file, span.bytes()))
        })?;
        Ok(self.element(document.root_element(), file))
    }

    fn element(&mut self, node: Node, file: usize) -> Value {
        let span = |bytes| Span::new(file, bytes);
        let place = span(node.range());
        let attributes = node.attributes().map(|it| {
            (self.text(it.name(), span(it.range())), self.text(it.value(), span(it.range_value())))
        });
        let attributes = attributes.collect();
        let children = node.children().filter(Node::is_element);
        let children: Value = children.map(|child| self.element(child, file)).collect();
        let texts: Vec<_> = node.children().filter(Node::is_text).collect();
        let whole: String = texts.iter().filter_map(Node::text).collect();
        let filled = texts.iter().find(|it| it.text().is_some_and(|text| !text.trim().is_empty()));
        let start = node.range().start..node.range().start;
        let fields = vec![
            ("tag".into(), Value::from(node.tag_name().name()).cited_at(Some(place))),
            ("attributes".into(), self.map(attributes, place)),
            ("children".into(), children),
            ("text".into(), self.text(whole.trim(), span(filled.map_or(start, Node::range)))),
        ];
        self.map(fields, place)
    }
}
