//! Checks that a list of edges is the graph that its spec asks for.

use super::Fault;
use crate::components::Components;
use crate::fingerprint::{Fingerprint, FingerprintMap, Fingerprints};
use crate::list::List;
use crate::syntax::Graph;

#[derive(Default)]
pub struct Edges {
    /// Two for each edge, as the input numbers them.
    ends: List,
    /// Where each is in the input.
    offsets: Vec<usize>,
}

impl Edges {
    pub fn push(&mut self, [from, to]: [i128; 2], offset: usize) {
        self.ends.push(from);
        self.ends.push(to);
        self.offsets.push(offset);
    }

    /// A fault of the whole graph is placed at `end`.
    pub fn check(&self, graph: &Graph, vertices: i128, end: usize) -> Result<(), Fault> {
        let fault = |edge: usize, what: &str| {
            let [from, to] = self.ends_of(edge);
            Err(Fault { offset: self.offsets[edge], message: format!("the edge {from} {to} {what}") })
        };
        let is_forest = graph.acyclic && !graph.directed;
        let (count, pairs) = self.numbered(graph.first, vertices);
        let mut components = Components::new(count);
        let mut joins = 0;
        let mut seen = Fingerprints::default();
        if !is_forest {
            seen.reserve(pairs.len());
        }
        for (edge, &[from, to]) in pairs.iter().enumerate() {
            if from == to {
                return fault(edge, "is a loop");
            }
            if (graph.connected || is_forest) && components.join(from, to) {
                joins += 1;
            } else if is_forest {
                return fault(edge, "closes a cycle");
            }
            let pair = if graph.directed { [from, to] } else { [from.min(to), from.max(to)] };
            if !is_forest && !seen.insert(Fingerprint::of_edge(pair)) {
                return fault(edge, "is there twice");
            }
        }
        if graph.connected && joins + 1 < vertices {
            let message = format!("the graph has {} parts, but must be connected", vertices - joins);
            return Err(Fault { offset: end, message });
        }
        if graph.acyclic && graph.directed && has_directed_cycle(count, pairs) {
            return Err(Fault { offset: end, message: "the graph has a cycle, but must be acyclic".to_owned() });
        }
        Ok(())
    }

    fn ends_of(&self, edge: usize) -> [i128; 2] {
        [self.ends.at(2 * edge), self.ends.at(2 * edge + 1)]
    }

    /// Numbers the vertices from 0. A graph may have far more of them than its edges touch; those get no number.
    fn numbered(&self, first: i128, vertices: i128) -> (usize, Vec<[usize; 2]>) {
        let edges = (0..self.offsets.len()).map(|edge| self.ends_of(edge));
        if vertices <= 4 * edges.len() as i128 {
            return (vertices as usize, edges.map(|ends| ends.map(|end| (end - first) as usize)).collect());
        }
        let mut numbers = FingerprintMap::default();
        let mut number = |end| {
            let next = numbers.len();
            *numbers.entry(Fingerprint::of(end)).or_insert(next)
        };
        let pairs = edges.map(|ends| ends.map(&mut number)).collect();
        (numbers.len(), pairs)
    }
}

/// Removes vertices that nothing points to. Only a cycle can stop that.
fn has_directed_cycle(vertices: usize, mut edges: Vec<[usize; 2]>) -> bool {
    edges.sort_unstable_by_key(|[from, _]| *from);
    let mut outgoing = vec![&edges[..0]; vertices];
    for run in edges.chunk_by(|edge, next| edge[0] == next[0]) {
        outgoing[run[0][0]] = run;
    }
    let mut incoming = vec![0; vertices];
    for &[_, to] in &edges {
        incoming[to] += 1;
    }
    let mut free: Vec<usize> = (0..vertices).filter(|vertex| incoming[*vertex] == 0).collect();
    while let Some(vertex) = free.pop() {
        for &[_, to] in outgoing[vertex] {
            incoming[to] -= 1;
            if incoming[to] == 0 {
                free.push(to);
            }
        }
    }
    incoming.iter().any(|count| *count > 0)
}
