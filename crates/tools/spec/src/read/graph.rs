//! Checks that a list of edges is the graph that its spec asks for.

use super::Fault;
use crate::components::Components;
use crate::fingerprint::{Fingerprint, FingerprintMap, Fingerprints};
use crate::syntax::Graph;

pub struct Edge {
    /// Each is in `1..=vertices`.
    pub ends: [i128; 2],
    pub offset: usize,
}

/// A fault of the whole graph is placed at `end`.
pub fn check(graph: &Graph, vertices: i128, edges: &[Edge], end: usize) -> Result<(), Fault> {
    let fault = |edge: &Edge, what: &str| {
        Err(Fault { offset: edge.offset, message: format!("the edge {} {} {what}", edge.ends[0], edge.ends[1]) })
    };
    let is_forest = graph.acyclic && !graph.directed;
    let (count, pairs) = numbered(vertices, edges);
    let mut components = Components::new(count);
    let mut joins = 0;
    let mut seen = Fingerprints::default();
    for (edge, &[from, to]) in edges.iter().zip(&pairs) {
        if from == to {
            return fault(edge, "is a loop");
        }
        if components.join(from, to) {
            joins += 1;
        } else if is_forest {
            return fault(edge, "closes a cycle");
        }
        let [u, v] = edge.ends;
        let key = if graph.directed { Fingerprint::of_pair(u, v) } else { Fingerprint::of_pair(u.min(v), u.max(v)) };
        if !is_forest && !seen.insert(key) {
            return fault(edge, "is there twice");
        }
    }
    if graph.connected && joins + 1 < vertices {
        let message = format!("the graph has {} parts, but must be connected", vertices - joins);
        return Err(Fault { offset: end, message });
    }
    if graph.acyclic && graph.directed && has_directed_cycle(count, &pairs) {
        return Err(Fault { offset: end, message: "the graph has a cycle, but must be acyclic".to_owned() });
    }
    Ok(())
}

/// Numbers the vertices from 0. A graph may have far more of them than its edges touch; those get no number.
fn numbered(vertices: i128, edges: &[Edge]) -> (usize, Vec<[usize; 2]>) {
    if vertices <= 4 * edges.len() as i128 {
        return (vertices as usize, edges.iter().map(|edge| edge.ends.map(|end| end as usize - 1)).collect());
    }
    let mut numbers = FingerprintMap::default();
    let mut number = |end| {
        let next = numbers.len();
        *numbers.entry(Fingerprint::of(end)).or_insert(next)
    };
    let pairs = edges.iter().map(|edge| edge.ends.map(&mut number)).collect();
    (numbers.len(), pairs)
}

/// Removes vertices that nothing points to. Only a cycle can stop that.
fn has_directed_cycle(vertices: usize, edges: &[[usize; 2]]) -> bool {
    let mut targets = vec![Vec::new(); vertices];
    let mut incoming = vec![0; vertices];
    for &[from, to] in edges {
        targets[from].push(to);
        incoming[to] += 1;
    }
    let mut free: Vec<usize> = (0..vertices).filter(|vertex| incoming[*vertex] == 0).collect();
    while let Some(vertex) = free.pop() {
        for &target in &targets[vertex] {
            incoming[target] -= 1;
            if incoming[target] == 0 {
                free.push(target);
            }
        }
    }
    incoming.iter().any(|count| *count > 0)
}
