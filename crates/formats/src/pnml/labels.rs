//! The labels of a place, a transition or an arc, in the spellings that editors use.

use multiagent_kernel::Quantity;
use multiagent_model::{Span, parse_amount};
use roxmltree::Node;

use super::problem::{Fault, PnmlProblem};

/// Elements that say nothing of which markings can be reached. The `rate` of a stochastic net
/// changes only how likely they are.
const DECORATION: [&str; 22] = [
    "arcpath",
    "comment",
    "definition",
    "description",
    "documentation",
    "finalMarking",
    "finalmarkings",
    "graphics",
    "infiniteServer",
    "label",
    "labels",
    "name",
    "note",
    "orientation",
    "position",
    "rate",
    "rateparameter",
    "stategroup",
    "text",
    "token",
    "tokenclass",
    "toolspecific",
];
const HIGH_LEVEL: [&str; 5] =
    ["declaration", "hlinitialMarking", "hlinscription", "condition", "structure"];
/// PIPE's name for the tokens of a net that has one colour.
const PLAIN_TOKEN: &str = "Default";

/// The text of a label, and where it stands.
#[derive(Clone, Debug)]
pub(super) struct Label {
    pub(super) text: String,
    pub(super) span: Span,
}

/// The name of an element in its opening tag.
pub(super) fn span(node: Node) -> Span {
    let start = node.range().start + 1;
    let rest = &node.document().input_text()[start..];
    let length = rest.find(|c: char| c.is_whitespace() || c == '>' || c == '/');
    Span::new(0, start..start + length.unwrap_or(0))
}

pub(super) fn kind<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

pub(super) fn elements<'a, 'i>(node: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(Node::is_element)
}

/// The children of an element, less its decoration.
pub(super) fn meaningful<'a, 'i>(node: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    elements(node).filter(|&it| !DECORATION.iter().any(|name| name.eq_ignore_ascii_case(kind(it))))
}

/// The fault of an element that has no meaning in a place/transition net.
pub(super) fn unsupported(node: Node) -> Fault {
    let label = kind(node).to_owned();
    let owner = node.parent_element().map_or("", kind).to_owned();
    let coloured = HIGH_LEVEL.contains(&kind(node)) || (&*label, &*owner) == ("type", "place");
    let problem =
        if coloured { PnmlProblem::Coloured(label) } else { PnmlProblem::Label { label, owner } };
    (problem, span(node))
}

/// Refuses every child that is neither decoration nor one of these.
pub(super) fn only(node: Node, known: &[&str]) -> Result<(), Fault> {
    let unknown = meaningful(node).find(|&it| !known.contains(&kind(it)));
    unknown.map_or(Ok(()), |it| Err(unsupported(it)))
}

pub(super) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<(&'a str, Span)> {
    let found = node.attributes().find(|it| it.name() == name)?;
    Some((found.value().trim(), Span::new(0, found.range())))
}

pub(super) fn required<'a>(
    node: Node<'a, '_>,
    name: &'static str,
) -> Result<(&'a str, Span), Fault> {
    let missing = || PnmlProblem::Missing { element: kind(node).to_owned(), attribute: name };
    attribute(node, name).ok_or_else(|| (missing(), span(node)))
}

/// The label that has one of these names, as an attribute or as a child. An empty one is none.
pub(super) fn label(node: Node, names: &[&str]) -> Result<Option<Label>, Fault> {
    let attributes = names.iter().filter_map(|name| attribute(node, name));
    let children = elements(node).filter(|&it| names.contains(&kind(it)));
    let mut found: Option<Label> = None;
    for label in attributes.map(|it| Ok(Label::new(it))).chain(children.map(content)) {
        match (label?, &found) {
            (label, _) if label.text.is_empty() => {}
            (label, Some(first)) if label.text != first.text => {
                return Err((PnmlProblem::Twice(names[0].to_owned()), label.span));
            }
            (label, _) => found = Some(label),
        }
    }
    Ok(found)
}

/// The value of a label: in `<text>`, in `<value>`, in a `value` attribute, or bare.
fn content(node: Node) -> Result<Label, Fault> {
    only(node, &["value"])?;
    let mut inner = elements(node).filter(|&it| matches!(kind(it), "text" | "value" | "token"));
    match (inner.next(), inner.next(), attribute(node, "value")) {
        (Some(_), Some(second), _) => Err((PnmlProblem::Twice(kind(node).into()), span(second))),
        (Some(inner), None, _) => content(inner),
        (None, _, Some(value)) => Ok(Label::new(value)),
        (None, _, None) => {
            let parts = || node.children().filter(Node::is_text);
            let text: String = parts().filter_map(|it| it.text()).collect();
            let span = parts().next().map_or(span(node), |it| Span::new(0, it.range()));
            Ok(Label::new((text.trim(), span)))
        }
    }
}

impl Label {
    pub(super) fn new((text, span): (&str, Span)) -> Self {
        Self { text: text.to_owned(), span }
    }

    /// A number of tokens: `3`, or PIPE's `Default,3`.
    pub(super) fn count(&self) -> Result<Quantity, Fault> {
        let refuse = |problem| (problem, self.span);
        let number = |text: &str| {
            let digits = text.strip_prefix('+').unwrap_or(text);
            if digits.is_empty() || !digits.bytes().all(|it| it.is_ascii_digit()) {
                return Err(refuse(PnmlProblem::Count(self.text.clone())));
            }
            parse_amount(digits, 0).map_err(|cause| refuse(PnmlProblem::Amount(cause)))
        };
        let parts: Vec<_> = self.text.split(',').map(str::trim).collect();
        if parts.len() % 2 == 1 || !self.text.starts_with(char::is_alphabetic) {
            return number(&self.text);
        }
        let mut count = Quantity::ZERO;
        for pair in parts.chunks(2) {
            match number(pair[1])? {
                tokens if pair[0] == PLAIN_TOKEN || tokens.is_zero() => count += tokens,
                _ => return Err(refuse(PnmlProblem::Coloured(pair[0].to_owned()))),
            }
        }
        Ok(count)
    }

    /// Whether it is a time interval or an invariant that admits every age.
    pub(super) fn is_untimed(&self) -> bool {
        matches!(&*self.text.replace(' ', ""), "[0,inf)" | "<inf")
    }
}
