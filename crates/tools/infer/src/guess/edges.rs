//! Recognising the edges of a tree or a graph.

use std::collections::{BTreeMap, BTreeSet};

use super::formula::{FieldId, Formula};
use super::table::{Cell, Kind, Role, Table};
use cfkit_spec::Components;

#[derive(Clone, Copy)]
pub enum Edges {
    /// On that many vertices.
    Tree(Formula),
    /// With no loop and no edge twice.
    Graph { vertices: FieldId, count: Formula, connected: bool, direction: Direction },
    /// A tree, and then any edges. That is as near as a spec comes to a connected graph with loops or double edges.
    TreeAndMore { vertices: FieldId, count: FieldId },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    None,
    Any,
    Acyclic,
}

/// The edges of one test, on vertices from 0.
struct Graph {
    vertices: usize,
    edges: Vec<(usize, usize)>,
}

/// What `count` lines of `fields` are, if their first two fields are the ends of edges.
pub fn find(table: &Table, count: Formula, fields: &[FieldId]) -> Option<Edges> {
    if let Some(vertices) = one_more(count) {
        if graphs(table, vertices, fields, 1)?.iter().all(Graph::is_connected) {
            return Some(Edges::Tree(vertices));
        }
        let Formula::Near(vertices, 0) = vertices else { return None };
        return simple_graph(table, vertices, count, fields);
    }
    let Formula::Near(edges, 0) = count else { return None };
    let mut others = table.visible_integers(&table[*fields.first()?]);
    // If the two numbers of `n m` are equal in every sample, either fits as the count. Statements give the edges second.
    let next = FieldId(edges.0 + 1);
    let has_only_edges = table.fields.len() == others.len() + fields.len();
    let is_tie = has_only_edges && others.contains(&next) && table.excess(&table[next], count) == Some((0, 0));
    let (edges, count) = if is_tie { (next, Formula::Near(next, 0)) } else { (edges, count) };
    others.retain(|&other| other != edges);
    let simple = others.iter().chain([&edges]).find_map(|&vertices| simple_graph(table, vertices, count, fields));
    simple.or_else(|| tree_and_more(table, *others.first()?, edges, fields))
}

/// A spec's trees are on 1..n, so it has no way to describe this.
pub fn is_tree_from_zero(table: &Table, count: Formula, fields: &[FieldId]) -> bool {
    let graphs = one_more(count).and_then(|vertices| graphs(table, vertices, fields, 0));
    graphs.is_some_and(|graphs| graphs.iter().all(Graph::is_connected))
}

/// Whether `edges` join all the vertices from 1 to one more than their number.
pub fn is_tree(edges: &[(i128, i128)]) -> bool {
    Graph::new(edges.len() + 1, 1, edges.iter().copied()).is_some_and(|graph| graph.is_connected())
}

impl Edges {
    pub fn cast(self, table: &mut Table) {
        match self {
            Self::Tree(vertices) => table.cast(vertices, Role::Length),
            Self::Graph { vertices, count, connected, direction } => {
                table.cast(Formula::Near(vertices, 0), Role::Length);
                if let Formula::Near(count, 0) = count
                    && vertices < count
                {
                    table.fields[count.0].role =
                        Role::Edges { vertices, connected, is_simple: direction != Direction::Any };
                }
                table.cast(count, Role::Count);
            }
            Self::TreeAndMore { vertices, count } => {
                table.cast(Formula::Near(vertices, 0), Role::Length);
                table.fields[count.0].role = Role::Edges { vertices, connected: true, is_simple: false };
            }
        }
    }
}

fn one_more(count: Formula) -> Option<Formula> {
    match count {
        Formula::Near(n, -1) => Some(Formula::Near(n, 0)),
        Formula::Twice(n, -1) => Some(Formula::Twice(n, 0)),
        _ => None,
    }
}

fn tree_and_more(table: &Table, vertices: FieldId, count: FieldId, fields: &[FieldId]) -> Option<Edges> {
    let graphs = graphs(table, Formula::Near(vertices, 0), fields, 1)?;
    let starts_with_tree = |graph: &Graph| {
        let tree = graph.edges.get(..graph.vertices - 1);
        tree.is_some_and(|edges| Graph { vertices: graph.vertices, edges: edges.to_vec() }.is_connected())
    };
    // Ranges may form a tree by chance.
    let falls = graphs.iter().flat_map(|graph| &graph.edges).any(|(u, v)| u > v);
    let is_telling = falls && graphs.iter().map(|graph| graph.vertices - 1).sum::<usize>() >= 4;
    let holds = vertices < count && graphs.len() == table[count].cells.len() && graphs.iter().all(starts_with_tree);
    (is_telling && holds).then_some(Edges::TreeAndMore { vertices, count })
}

fn simple_graph(table: &Table, vertices: FieldId, count: Formula, fields: &[FieldId]) -> Option<Edges> {
    let Formula::Near(counter, plus) = count else { return None };
    let graphs = graphs(table, Formula::Near(vertices, 0), fields, 1)?;
    let edges = || graphs.iter().flat_map(|graph| &graph.edges);
    let uses_last_vertex = graphs.iter().any(|graph| graph.edges.iter().any(|&(u, v)| u.max(v) + 1 == graph.vertices));
    if edges().any(|(u, v)| u == v) || graphs.iter().any(|graph| graph.repeats(|u, v| (u, v))) {
        return None;
    }
    let rises = edges().all(|(u, v)| u < v);
    let has_weights = fields[2..].iter().any(|&field| table[field].kind == Kind::Integer);
    let has_cycles = graphs.iter().any(|graph| graph.edges.len() > graph.vertices);
    let direction = if graphs.iter().any(|graph| graph.repeats(|u, v| (u.min(v), u.max(v)))) {
        Direction::Any
    } else if has_cycles && !has_weights && !rises && graphs.iter().all(Graph::is_acyclic) {
        Direction::Acyclic
    } else {
        Direction::None
    };
    // A test with no edges is not among `graphs`.
    let later = &table[vertices.max(counter)];
    let has_enough_edges = later.cells.iter().all(|cell| {
        table.value(Formula::Near(counter, plus + 1), cell.row.line)
            >= table.value(Formula::Near(vertices, 0), cell.row.line)
    });
    let connected = has_enough_edges && graphs.iter().all(Graph::is_connected);
    // Pairs that always rise may be ranges, and n pairs up to n may be anything.
    let is_doubtful =
        rises || (vertices >= counter && plus == 0) || edges().count() < if uses_last_vertex { 3 } else { 8 };
    let are_apart = table[vertices].cells[0].row.step != table[counter].cells[0].row.step;
    let follows_array = table.fields[..fields[0].0].iter().any(|field| field.array.is_some());
    let is_graph = if connected { !(rises && are_apart && follows_array) } else { !is_doubtful };
    is_graph.then_some(Edges::Graph { vertices, count, connected, direction })
}

/// One for each time that the lines repeat.
fn graphs(table: &Table, vertices: Formula, fields: &[FieldId], first: i128) -> Option<Vec<Graph>> {
    let [from, to, ..] = *fields else { return None };
    if [from, to].iter().any(|&end| table[end].kind != Kind::Integer || table[end].array.is_some()) {
        return None;
    }
    let mut graphs = Vec::new();
    for (from, to) in table[from].groups().zip(table[to].groups()) {
        let vertices = usize::try_from(table.value(vertices, from[0].row.line)?).ok()?;
        let edges = from.iter().flat_map(Cell::integers).zip(to.iter().flat_map(Cell::integers));
        graphs.push(Graph::new(vertices, first, edges)?);
    }
    Some(graphs)
}

impl Graph {
    /// `None` unless every end is one of that many `vertices`, of which the least is `first`.
    fn new(vertices: usize, first: i128, edges: impl Iterator<Item = (i128, i128)>) -> Option<Self> {
        let vertex = |end: i128| usize::try_from(end - first).ok().filter(|&end| end < vertices);
        Some(Self { vertices, edges: edges.map(|(u, v)| vertex(u).zip(vertex(v))).collect::<Option<_>>()? })
    }

    fn repeats(&self, key: impl Fn(usize, usize) -> (usize, usize)) -> bool {
        self.edges.iter().map(|&(u, v)| key(u, v)).collect::<BTreeSet<_>>().len() < self.edges.len()
    }

    /// Whether it has no cycle that follows the direction of its edges.
    fn is_acyclic(&self) -> bool {
        let mut successors: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut incoming: BTreeMap<usize, usize> = BTreeMap::new();
        for &(u, v) in &self.edges {
            successors.entry(u).or_default().push(v);
            *incoming.entry(v).or_default() += 1;
        }
        let mut sources: Vec<_> = successors.keys().copied().filter(|u| !incoming.contains_key(u)).collect();
        while let Some(source) = sources.pop() {
            for v in successors.remove(&source).unwrap_or_default() {
                let left = incoming.entry(v).or_default();
                *left -= 1;
                if *left == 0 {
                    sources.push(v);
                }
            }
        }
        successors.is_empty()
    }

    fn is_connected(&self) -> bool {
        if self.edges.len() + 1 < self.vertices {
            return false;
        }
        let mut components = Components::new(self.vertices);
        let joins = self.edges.iter().filter(|&&(u, v)| components.join(u, v)).count();
        joins + 1 == self.vertices
    }
}
