//! YAML as a tree whose nodes know where they are.
//!
//! An alias shares its anchor's node, and counts as all that it stands for, so a walk of the tree
//! is as limited as the file.
//!
//! `saphyr-parser` does the parsing. The tree that `saphyr` builds on it would serve worse: it
//! copies a node for each alias and limits only the count of copies, so one long text can fill the
//! memory. It also leaves `<<` unmerged, and counts places in characters.

use std::{borrow::Cow, rc::Rc};

use multiagent_model::{Error, Sources, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle};

use super::{self as tree, problem::TreeProblem};
use crate::limits;

/// Nodes in a file, with its aliases written out.
pub(super) const NODES: usize = 4_000_000;
/// A long text counts as one more node for each run of this many bytes.
const NODE_BYTES: usize = 32;

#[derive(Clone)]
pub(crate) struct Node {
    /// For a text on one line with no escape, just its characters, without any quotes.
    pub(crate) span: Span,
    pub(crate) value: Value,
    size: usize,
    depth: usize,
}

#[derive(Clone)]
pub(crate) enum Value {
    Text { text: Rc<str>, quoted: bool },
    List(Rc<[Node]>),
    Map(Rc<[Member]>),
}

#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) key: Rc<str>,
    pub(crate) span: Span,
    pub(crate) node: Node,
}

impl Node {
    pub(crate) fn text(&self) -> Option<&str> {
        if let Value::Text { text, .. } = &self.value { Some(text) } else { None }
    }

    pub(crate) fn members(&self) -> Option<&[Member]> {
        if let Value::Map(members) = &self.value { Some(members) } else { None }
    }

    pub(crate) fn is_quoted(&self) -> bool {
        matches!(self.value, Value::Text { quoted: true, .. })
    }

    pub(crate) fn is_null(&self) -> bool {
        self.is_one_of(&["", "~", "null"])
    }

    /// The plugins read YAML 1.1, which has three words for it.
    pub(crate) fn is_false(&self) -> bool {
        self.is_one_of(&["false", "no", "off"])
    }

    pub(crate) fn is_true(&self) -> bool {
        self.is_one_of(&["true", "yes", "on"])
    }

    fn is_one_of(&self, words: &[&str]) -> bool {
        self.text().is_some_and(|text| words.iter().any(|word| word.eq_ignore_ascii_case(text)))
    }
}

/// The value of a key in any letter case, unless it is null.
pub(crate) fn field<'a>(fields: &'a [Member], name: &str) -> Option<&'a Node> {
    let member = fields.iter().find(|member| member.key.eq_ignore_ascii_case(name));
    member.map(|member| &member.node).filter(|node| !node.is_null())
}

/// A list or a map that has not ended yet.
struct Open {
    span: Span,
    anchor: usize,
    children: Vec<Node>,
}

/// What becomes of a key that comes twice in one map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Twice {
    Refused,
    Kept,
}

impl tree::Parser<'_> {
    pub(super) fn yaml(&mut self, file: usize) -> Result<tree::Value, Error> {
        let root = parse(self.sources, file, Twice::Kept)?;
        Ok(root.map(|root| self.yaml_value(&root)).unwrap_or_default())
    }

    fn yaml_value(&mut self, node: &Node) -> tree::Value {
        let value = match &node.value {
            Value::Text { text, quoted } if *quoted || has_leading_zero(text) => {
                return self.text(text, node.span);
            }
            _ if node.is_null() => tree::Value::default(),
            _ if node.is_true() || node.is_false() => node.is_true().into(),
            Value::Text { text, .. } => return self.number(text, node.span),
            Value::List(nodes) => nodes.iter().map(|node| self.yaml_value(node)).collect(),
            Value::Map(members) => {
                let entries = members
                    .iter()
                    .map(|it| (self.text(&it.key, it.span), self.yaml_value(&it.node)));
                let entries = entries.collect();
                self.map(entries, node.span)
            }
        };
        value.cited_at(Some(node.span))
    }
}

/// YAML 1.1 reads `010` as 8, and YAML 1.2 as 10.
pub(crate) fn has_leading_zero(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// The one document of a file, unless it holds only comments.
pub(crate) fn parse(sources: &Sources, file: usize, twice: Twice) -> Result<Option<Node>, Error> {
    let source = sources.text(file);
    let refuse = |problem, span| Error::at(problem, sources, span);
    let mut cursor = Cursor { source, chars: 0, bytes: 0 };
    let (mut open, mut anchors) = (Vec::<Open>::new(), FxHashMap::<usize, Node>::default());
    let (mut root, mut nodes) = (None, 0);
    for event in Parser::new_from_iter(source.chars()) {
        let (event, place) = event.map_err(|error| {
            let at = cursor.seek(*error.marker());
            refuse(TreeProblem::Syntax("YAML", error.info().into()), Span::new(file, at..at))
        })?;
        let start = cursor.seek(place.start);
        let span = Span::new(file, start..cursor.seek(place.end).max(start));
        let (node, anchor, added) = match event {
            Event::Scalar(text, style, anchor, _) => {
                let node = scalar(text, style, source, span);
                let size = node.size;
                (node, anchor, size)
            }
            Event::Alias(anchor) => {
                // An anchor that has not ended yet would hold itself.
                let node = anchors.get(&anchor).ok_or_else(|| refuse(TreeProblem::Vast, span))?;
                (node.clone(), 0, node.size)
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                if open.len() == limits::NESTING {
                    return Err(refuse(TreeProblem::Deep, span));
                }
                open.push(Open { span, anchor, children: Vec::new() });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { span, anchor, children }) = open.pop() else { continue };
                let size = 1 + children.iter().map(|child| child.size).sum::<usize>();
                let depth = 1 + children.iter().map(|child| child.depth).max().unwrap_or(0);
                let value = match event {
                    Event::MappingEnd => Value::Map(members(&children, twice, sources)?.into()),
                    _ => Value::List(children.into()),
                };
                (Node { span, value, size, depth }, anchor, 1)
            }
            _ => continue,
        };
        nodes += added;
        if nodes > NODES {
            return Err(refuse(TreeProblem::Vast, span));
        }
        if open.len() + node.depth > limits::NESTING {
            return Err(refuse(TreeProblem::Deep, span));
        }
        if anchor > 0 {
            anchors.insert(anchor, node.clone());
        }
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None if node.is_null() => {}
            None if root.is_some() => return Err(refuse(TreeProblem::SecondDocument, node.span)),
            None => root = Some(node),
        }
    }
    Ok(root)
}

fn scalar(text: Cow<str>, style: ScalarStyle, source: &str, span: Span) -> Node {
    let quoted = style != ScalarStyle::Plain;
    let start = span.bytes().start + usize::from(quoted);
    let exact = source.get(start..).is_some_and(|rest| rest.starts_with(&*text));
    let span = if exact { Span::new(span.file(), start..start + text.len()) } else { span };
    let size = 1 + text.len() / NODE_BYTES;
    Node { span, value: Value::Text { text: text.into(), quoted }, size, depth: 0 }
}

/// Pairs keys with values. What `<<` merges in comes last, and yields to the map's own keys.
fn members(children: &[Node], twice: Twice, sources: &Sources) -> Result<Vec<Member>, Error> {
    let refuse = |problem, span| Error::at(problem, sources, span);
    let (mut members, mut merged, mut seen) = (Vec::new(), Vec::new(), FxHashMap::default());
    for [key, node] in children.as_chunks().0 {
        let Value::Text { text, quoted } = &key.value else {
            return Err(refuse(TreeProblem::Expected("a name as the key"), key.span));
        };
        if let Some(first) = seen.insert(text.clone(), key.span).filter(|_| twice == Twice::Refused)
        {
            let (key, first, span) = (text.to_string(), sources.locate(first), key.span);
            return Err(refuse(TreeProblem::DuplicateKey { key, first }, span));
        }
        match &node.value {
            _ if *quoted || &**text != "<<" => {
                members.push(Member { key: text.clone(), span: key.span, node: node.clone() });
            }
            Value::List(maps) => merged.extend(maps.iter()),
            _ => merged.push(node),
        }
    }
    let mut taken = FxHashSet::default();
    for map in merged {
        let more = map.members();
        let more = more.ok_or_else(|| refuse(TreeProblem::Expected("a map to merge"), map.span))?;
        let is_new = |it: &&Member| !seen.contains_key(&it.key) && taken.insert(it.key.clone());
        members.extend(more.iter().filter(is_new).cloned());
    }
    Ok(members)
}

/// The parser counts characters, and a span bytes. Its places are nearly in order.
struct Cursor<'a> {
    source: &'a str,
    chars: usize,
    bytes: usize,
}

impl Cursor<'_> {
    fn seek(&mut self, marker: Marker) -> usize {
        let (before, after) = self.source.split_at(self.bytes);
        for c in after.chars().take(marker.index().saturating_sub(self.chars)) {
            (self.chars, self.bytes) = (self.chars + 1, self.bytes + c.len_utf8());
        }
        for c in before.chars().rev().take(self.chars.saturating_sub(marker.index())) {
            (self.chars, self.bytes) = (self.chars - 1, self.bytes - c.len_utf8());
        }
        self.bytes
    }
}
