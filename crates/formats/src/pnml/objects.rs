//! The places, transitions and arcs of a net, gathered from all of its pages.

use multiagent_model::{Span, nearest};
use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;

use super::{
    labels::{attribute, elements, kind, meaningful, only, required, span, unsupported},
    notes::notes,
    problem::{Fault, PnmlProblem},
};

/// The last part of a net's `type`, in lower case and without punctuation.
const PLAIN_TYPES: [&str; 9] = [
    "",
    "ptnet",
    "ptnetb",
    "pnmlcoremodel",
    "epnml11",
    "inhibitorptnet",
    "resetptnet",
    "resetinhibitorptnet",
    "placetransitionnet",
];
const COLOURED_TYPES: [&str; 5] = ["symmetric", "highlevel", "hlpn", "hlcore", "colo"];

#[derive(Clone, Copy, Debug)]
pub(super) enum End {
    Place(usize),
    Transition(usize),
}

#[derive(Default)]
pub(super) struct Objects<'a, 'i> {
    pub(super) places: Vec<Node<'a, 'i>>,
    pub(super) transitions: Vec<Node<'a, 'i>>,
    pub(super) arcs: Vec<Node<'a, 'i>>,
    pub(super) assumptions: Vec<Node<'a, 'i>>,
    references: FxHashMap<&'a str, Node<'a, 'i>>,
    ends: FxHashMap<&'a str, End>,
}

pub(super) fn gather<'a, 'i>(tree: &'a Document<'i>) -> Result<Objects<'a, 'i>, Fault> {
    let root = tree.root_element();
    if kind(root) != "pnml" {
        return Err((PnmlProblem::NotPnml(kind(root).to_owned()), span(root)));
    }
    let mut nets = elements(root).filter(|&it| kind(it) == "net");
    let net = nets.next().ok_or((PnmlProblem::NoNet, span(root)))?;
    if let Some(second) = nets.next() {
        return Err((PnmlProblem::SeveralNets, span(second)));
    }
    check_type(net)?;
    // TAPAAL keeps its questions beside the net.
    only(root, &["net", "query", "k-bound", "feature"])?;
    let mut objects = Objects::default();
    objects.add_page(net)?;
    if objects.ends.is_empty() {
        return Err((PnmlProblem::NoNet, span(net)));
    }
    objects.follow_references()?;
    Ok(objects)
}

fn check_type(net: Node) -> Result<(), Fault> {
    let Some((name, span)) = attribute(net, "type") else { return Ok(()) };
    let last = if name.contains(':') { name.rsplit('/').find(|it| !it.is_empty()) } else { None };
    let last = last.unwrap_or(name).trim_end_matches(".pntd").trim_end_matches(".rng");
    let plain = last.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    if PLAIN_TYPES.contains(&&*plain) {
        Ok(())
    } else if COLOURED_TYPES.iter().any(|it| plain.contains(it)) {
        Err((PnmlProblem::Coloured(last.to_owned()), span))
    } else {
        Err((PnmlProblem::NetType(name.to_owned()), span))
    }
}

impl<'a, 'i> Objects<'a, 'i> {
    /// The place or transition that an id stands for.
    pub(super) fn end(&self, (id, span): (&str, Span)) -> Result<End, Fault> {
        self.ends.get(id).copied().ok_or_else(|| {
            let ids = self.places.iter().chain(&self.transitions);
            let near = nearest(id, ids.filter_map(|it| it.attribute("id"))).map(str::to_owned);
            (PnmlProblem::Unknown { id: id.to_owned(), near }, span)
        })
    }

    fn add_page(&mut self, page: Node<'a, 'i>) -> Result<(), Fault> {
        self.assumptions.extend(notes(page, "assume")?);
        for node in meaningful(page) {
            match kind(node) {
                "page" => self.add_page(node)?,
                "arc" => self.arcs.push(node),
                "place" => {
                    self.ends.insert(self.new_id(node)?, End::Place(self.places.len()));
                    self.places.push(node);
                }
                "transition" => {
                    self.ends.insert(self.new_id(node)?, End::Transition(self.transitions.len()));
                    self.transitions.push(node);
                }
                "referencePlace" | "referenceTransition" => {
                    only(node, &[])?;
                    self.references.insert(self.new_id(node)?, node);
                }
                "net" => return Err((PnmlProblem::SeveralNets, span(node))),
                _ => return Err(unsupported(node)),
            }
        }
        Ok(())
    }

    fn new_id(&self, node: Node<'a, 'i>) -> Result<&'a str, Fault> {
        let (id, span) = required(node, "id")?;
        if self.ends.contains_key(id) || self.references.contains_key(id) {
            return Err((PnmlProblem::Duplicate(id.to_owned()), span));
        }
        Ok(id)
    }

    /// A reference leaves the map as it is followed, so each is followed once, and a circle ends.
    fn follow_references(&mut self) -> Result<(), Fault> {
        let mut starts: Vec<_> = self.references.iter().map(|(&id, it)| (it.range(), id)).collect();
        starts.sort_unstable_by_key(|(bytes, _)| bytes.start);
        for (_, mut id) in starts {
            let mut chain = Vec::new();
            while let Some(node) = self.references.remove(id) {
                let (next, span) = required(node, "ref")?;
                chain.push((id, node, span));
                id = next;
            }
            let end = self.ends.get(id).copied();
            for (id, node, span) in chain.into_iter().rev() {
                let wanted = if kind(node) == "referencePlace" { "place" } else { "transition" };
                match (end, wanted) {
                    (Some(end @ End::Place(_)), "place")
                    | (Some(end @ End::Transition(_)), "transition") => self.ends.insert(id, end),
                    _ => return Err((PnmlProblem::Reference(id.to_owned(), wanted), span)),
                };
            }
        }
        Ok(())
    }
}
