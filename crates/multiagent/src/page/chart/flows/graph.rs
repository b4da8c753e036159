//! A small graph of flows with its circles cut, since a Sankey diagram runs only one way.

use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub(super) struct Edge<End, Cargo> {
    pub(super) from: End,
    pub(super) to: End,
    pub(super) worth: f64,
    pub(super) cargo: Cargo,
}

#[derive(Clone, Copy)]
pub(super) struct Node<Place> {
    pub(super) place: Place,
    /// The next place, where the two are drawn as one.
    pub(super) absorbed: Option<Place>,
}

pub(super) struct Graph<Place, Cargo> {
    pub(super) nodes: Vec<Node<Place>>,
    /// The widest first.
    pub(super) edges: Vec<Edge<usize, Cargo>>,
    /// Whether some place has a second node.
    pub(super) is_cut: bool,
}

/// Which of a place's nodes is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Twin {
    /// One that edges only leave.
    Before,
    Itself,
    /// One that edges only reach.
    After,
}

impl<Place: Copy + Ord, Cargo> Graph<Place, Cargo> {
    /// Lays the widest edges first. One that would close a circle ends in a twin of the place that
    /// it reaches, if that `may_repeat`, and otherwise starts from a twin of the one that it leaves.
    pub(super) fn new(
        mut edges: Vec<Edge<Place, Cargo>>,
        may_repeat: impl Fn(Place) -> bool,
    ) -> Self {
        edges.sort_by(|one, other| other.worth.total_cmp(&one.worth));
        let mut graph = Self { nodes: Vec::new(), edges: Vec::new(), is_cut: false };
        let mut positions = BTreeMap::new();
        for Edge { from, to, worth, cargo } in edges {
            let known = |place| positions.get(&(place, Twin::Itself)).copied();
            let closes = known(to).zip(known(from)).is_some_and(|it| graph.reaches(it.0, it.1));
            let twins = match closes {
                false => [Twin::Itself, Twin::Itself],
                true if may_repeat(to) => [Twin::Itself, Twin::After],
                true => [Twin::Before, Twin::Itself],
            };
            let [from, to] = [(from, twins[0]), (to, twins[1])].map(|(place, twin)| {
                *positions.entry((place, twin)).or_insert_with(|| {
                    graph.nodes.push(Node { place, absorbed: None });
                    graph.nodes.len() - 1
                })
            });
            graph.is_cut |= closes;
            graph.edges.push(Edge { from, to, worth, cargo });
        }
        graph
    }

    /// Makes one node of two that `belong` together, where all that leaves the first is all that
    /// reaches the second, and they are not alone.
    pub(super) fn absorb(&mut self, belong: impl Fn(Place, Place) -> bool) {
        let is_lone = |graph: &Self, &Edge { from, to, .. }: &Edge<usize, Cargo>| {
            let ([first, second], edges) = ([from, to].map(|at| graph.nodes[at]), &graph.edges);
            first.absorbed.is_none()
                && belong(first.place, second.place)
                && edges.iter().filter(|it| it.from == from || it.to == to).count() == 1
                && edges.iter().any(|it| it.to == from || it.from == to)
        };
        while let Some(at) = self.edges.iter().position(|edge| is_lone(self, edge)) {
            let Edge { from, to, .. } = self.edges.remove(at);
            self.nodes[from].absorbed = Some(self.nodes[to].place);
            self.nodes.remove(to);
            for end in self.edges.iter_mut().flat_map(|edge| [&mut edge.from, &mut edge.to]) {
                let node = if *end == to { from } else { *end };
                *end = node - usize::from(node > to);
            }
        }
    }

    /// What reaches a node or what leaves it, whichever is worth more.
    pub(super) fn size(&self, node: usize) -> f64 {
        let sum = |end: fn(&Edge<usize, Cargo>) -> usize| -> f64 {
            self.edges.iter().filter(|edge| end(edge) == node).map(|edge| edge.worth).sum()
        };
        sum(|edge| edge.from).max(sum(|edge| edge.to))
    }

    /// How many nodes the longest path has.
    pub(super) fn columns(&self) -> usize {
        let mut depths = vec![1; self.nodes.len()];
        while let Some(edge) = self.edges.iter().find(|it| depths[it.to] <= depths[it.from]) {
            depths[edge.to] = depths[edge.from] + 1;
        }
        depths.into_iter().max().unwrap_or(0)
    }

    fn reaches(&self, start: usize, goal: usize) -> bool {
        let (mut open, mut is_seen) = (vec![start], vec![false; self.nodes.len()]);
        while let Some(node) = open.pop() {
            if !std::mem::replace(&mut is_seen[node], true) {
                open.extend(self.edges.iter().filter(|it| it.from == node).map(|it| it.to));
            }
        }
        is_seen[goal]
    }
}
