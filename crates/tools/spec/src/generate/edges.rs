//! Draws the edges of a tree or a graph: a tree of some shape first, and then random edges.

use super::plan::GRAPH_DEMAND;
use super::{Generator, Stuck};
use crate::allowed::Span;
use crate::fingerprint::{Fingerprint, Fingerprints};
use crate::list::List;
use crate::random::Random;
use crate::syntax::{Graph, Repeat};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum TreeShape {
    /// Each vertex hangs from any earlier one, so it is shallow.
    #[default]
    Random,
    /// Each vertex hangs from one of the few before it.
    Deep,
    Path,
    Star,
    Caterpillar,
    Binary,
    /// A path with a star at its end.
    Broom,
    /// Two paths from the root.
    TwoBranches,
    /// As many paths from the root as each is long.
    Spider,
}

impl TreeShape {
    pub const ALL: [Self; 9] = [
        Self::Random,
        Self::Deep,
        Self::Path,
        Self::Star,
        Self::Caterpillar,
        Self::Binary,
        Self::Broom,
        Self::TwoBranches,
        Self::Spider,
    ];

    /// An earlier vertex, for each from 1 on.
    pub fn parent(self, vertex: usize, vertices: usize, random: &mut Random) -> usize {
        match self {
            Self::Random => random.below(vertex),
            Self::Deep => vertex - 1 - random.below(vertex.min(3)),
            Self::Path => vertex - 1,
            Self::Star => 0,
            Self::Caterpillar => (vertex - 1) / 2 * 2,
            Self::Binary => (vertex - 1) / 2,
            Self::Broom => (vertex - 1).min(vertices / 2),
            Self::TwoBranches => vertex.saturating_sub(2),
            Self::Spider => vertex.saturating_sub(vertices.isqrt()),
        }
    }
}

impl<'a> Generator<'a> {
    /// The two ends for each round in turn, or nothing if the repetition is not a graph.
    pub(super) fn edges(&mut self, repeat: &Repeat, count: i128) -> Result<List, Stuck<'a>> {
        let Some(graph) = repeat.graph() else { return Ok(List::default()) };
        let vertices = graph.vertices.value(&self.state, 0).ok().filter(|vertices| exists(graph, *vertices, count));
        let vertices = vertices.ok_or(Stuck::Unmet(repeat.line, GRAPH_DEMAND))?;
        self.check_room(count * 2 * i128::from(vertices.max(1).ilog10() + 2), repeat.line)?;
        self.steps += count as usize;

        // The edges touch no more vertices than this, however many there are.
        let used = vertices.min(2 * count + 2) as usize;
        let mut edges = self.numbered_edges(graph, used, count as usize);
        let gap = vertices / used.max(1) as i128;
        let mut labels: List = (0..used as i128).map(|index| index * gap + graph.first).collect();
        if !self.style.keeps_labels {
            labels.shuffle(&mut self.random);
            self.random.shuffle(&mut edges);
            for edge in edges.iter_mut().filter(|_| !graph.directed) {
                self.random.shuffle(edge);
            }
        }
        Ok(edges.as_flattened().iter().map(|end| labels.at(*end)).collect())
    }

    /// The parents of the `count` vertices after the root.
    pub(super) fn parents(&mut self, root: i128, count: usize) -> List {
        let mut labels: Vec<usize> = (0..=count).collect();
        if !self.style.keeps_labels {
            self.random.shuffle(&mut labels[1..]);
        }
        let mut parents = vec![0; count];
        for vertex in 1..=count {
            parents[labels[vertex] - 1] = labels[self.style.tree.parent(vertex, count + 1, &mut self.random)];
        }
        parents.into_iter().map(|parent| root + parent as i128).collect()
    }

    /// Edges on `0..vertices`. In an acyclic graph, each goes from a lower number to a higher one.
    fn numbered_edges(&mut self, graph: &Graph, vertices: usize, count: usize) -> Vec<[usize; 2]> {
        let random = &mut self.random;
        let goes_both_ways = graph.directed && !graph.acyclic;
        let is_forest = graph.acyclic && !graph.directed;
        let mut edges = Vec::new();
        if graph.connected || is_forest || self.style.tree != TreeShape::Random {
            edges.extend((1..vertices).map(|vertex| [self.style.tree.parent(vertex, vertices, random), vertex]));
            if !self.style.keeps_labels {
                random.shuffle(&mut edges);
            }
            edges.truncate(count);
            for edge in edges.iter_mut().filter(|_| goes_both_ways && self.style.tree == TreeShape::Random) {
                random.shuffle(edge);
            }
        }
        if edges.len() == count {
            return edges;
        }

        let key = Fingerprint::of_edge;
        let is_edge = |&[from, to]: &[usize; 2]| from < to || goes_both_ways && from > to;
        let mut seen = Fingerprints::default();
        seen.reserve(count);
        seen.extend(edges.iter().copied().map(key));
        if vertices.saturating_mul(vertices) <= 8 * count {
            // Most pairs are needed, so drawing at random would mostly repeat.
            let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| [from, to]));
            let mut unused: Vec<_> = pairs.filter(|pair| is_edge(pair) && !seen.contains(&key(*pair))).collect();
            random.shuffle(&mut unused);
            edges.extend(&unused[..count - edges.len()]);
        }
        while edges.len() < count {
            let pair = [random.below(vertices), random.below(vertices)];
            if is_edge(&pair) && seen.insert(key(pair)) {
                edges.push(pair);
            }
        }
        edges
    }
}

fn exists(graph: &Graph, vertices: i128, edges: i128) -> bool {
    let in_tree = vertices.saturating_sub(1).max(0);
    let most = match (graph.directed, graph.acyclic) {
        (true, false) => vertices.saturating_mul(in_tree),
        (false, true) => in_tree,
        _ => vertices.saturating_mul(in_tree) / 2,
    };
    vertices >= 0 && Span::new(if graph.connected { in_tree } else { 0 }, most).contains(edges)
}
