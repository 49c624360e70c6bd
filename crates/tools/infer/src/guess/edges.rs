//! Recognising the edges of a tree or a graph.

use std::collections::BTreeSet;

use cfkit_spec::Components;

use super::formula::{FieldId, Formula};
use super::table::Table;

type Edge = (i128, i128);

#[derive(Clone, Copy)]
pub enum Edges {
    /// On that many vertices, of which the least is `first`.
    Tree { vertices: FieldId, first: i128 },
    /// With no loop and no edge twice.
    Graph { vertices: FieldId, count: Formula, connected: bool, directed: bool },
}

/// What `count` lines of `fields` are, if their first two fields are the ends of edges.
pub fn find(table: &Table, count: Formula, fields: &[FieldId]) -> Option<Edges> {
    let (&[from, to, ..], Formula::Near(counter, plus @ -1..=0)) = (fields, count) else { return None };
    if !table[from].is_single_integer() || !table[to].is_single_integer() {
        return None;
    }
    let ends = table[from].lists().into_iter().zip(table[to].lists());
    let lists: Vec<Vec<Edge>> = ends.map(|(from, to)| from.into_iter().zip(to).collect()).collect();
    if plus == -1 {
        let first = [1, 0].into_iter().find(|&first| lists.iter().all(|edges| is_tree(edges, first)))?;
        return Some(Edges::Tree { vertices: counter, first });
    }
    let mut sizes = table.visible_integers(&table[from]);
    // If the two numbers of `n m` are equal in every sample, either fits as the count. Statements give the edges second.
    let is_tie = table.fields.len() == 2 + fields.len() && table.excess(&table[FieldId(1)], count) == Some((0, 0));
    let counter = if is_tie && sizes.len() == 2 { FieldId(1) } else { counter };
    sizes.sort_by_key(|&size| size == counter);
    sizes.into_iter().find_map(|vertices| graph(table, vertices, counter, from, &lists))
}

/// Whether `edges` join one vertex more than their number, of which the least is `first`.
pub fn is_tree(edges: &[Edge], first: i128) -> bool {
    !edges.is_empty() && is_connected(edges, first, edges.len() as i128 + 1)
}

fn graph(table: &Table, vertices: FieldId, counter: FieldId, from: FieldId, lists: &[Vec<Edge>]) -> Option<Edges> {
    let (n, count) = (Formula::Near(vertices, 0), Formula::Near(counter, 0));
    let starts = table[from].cells.iter().filter(|cell| cell.row.place == 1);
    let sizes: Vec<_> = starts.map(|cell| table.value(n, cell.row.line)).collect::<Option<_>>()?;
    let graphs = || lists.iter().zip(&sizes);
    let edges = || graphs().flat_map(|(edges, &n)| edges.iter().map(move |&(u, v)| (u, v, n)));
    let repeats = |key: fn(&Edge) -> Edge| {
        lists.iter().any(|edges| edges.iter().map(key).collect::<BTreeSet<_>>().len() < edges.len())
    };
    if edges().any(|(u, v, n)| u == v || u.min(v) < 1 || u.max(v) > n) || repeats(|&edge| edge) {
        return None;
    }
    // A test with no edges has no list.
    let is_too_sparse = table.excess(&table[counter], n).is_some_and(|(least, _)| least < -1);
    let connected = !is_too_sparse && graphs().all(|(edges, &n)| is_connected(edges, 1, n));
    let rises = edges().all(|(u, v, _)| u < v);
    let is_graph = if connected {
        // Pairs that rise, with a count of their own after an array, are ranges in that array.
        let are_apart = table[vertices].cells[0].row.step != table[counter].cells[0].row.step;
        !(rises && are_apart && table.fields[..from.0].iter().any(|field| field.array.is_some()))
    } else {
        let least_edges = if edges().any(|(u, v, n)| u.max(v) == n) { 3 } else { 8 };
        !rises && vertices < counter && edges().count() >= least_edges
    };
    is_graph.then(|| Edges::Graph { vertices, count, connected, directed: repeats(|&(u, v)| (u.min(v), u.max(v))) })
}

fn is_connected(edges: &[Edge], first: i128, vertices: i128) -> bool {
    let is_vertex = |end: i128| (first..first + vertices).contains(&end);
    if vertices > edges.len() as i128 + 1 || !edges.iter().all(|&(u, v)| is_vertex(u) && is_vertex(v)) {
        return false;
    }
    let mut components = Components::new(vertices as usize);
    let joins = edges.iter().filter(|&&(u, v)| components.join((u - first) as usize, (v - first) as usize)).count();
    joins + 1 == vertices as usize
}
