//! Takes some of `n` things out of all that depends on `n`.
//!
//! Lists and lines that `n` counts lose those places. A value in `1..n` is taken to be a *reference* to one of the
//! things, as an edge's end or a query's index is, and is renumbered.

use std::collections::HashSet;
use std::ops::Range;

use crate::components::Components;
use crate::expr::{Expr, Op};
use crate::state::State;
use crate::syntax::{Field, FieldId, Length, Syntax};
use crate::tree::{self, Node, Round, Rounds, Values};

/// What becomes of the references.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum References {
    /// One to a removed thing goes to its neighbour. In a graph, that contracts an edge: the first at that vertex.
    Merge,
    /// The same with the last edge at a vertex, and with the next thing and not the one before.
    MergeOtherWay,
    /// A line that refers to a removed thing goes too.
    Drop,
    /// They were no references after all, and stay as they are.
    Keep,
}

pub struct Removal<'a> {
    syntax: &'a Syntax,
    size: FieldId,
    /// The value that `size` had.
    length: i128,
    /// From 0.
    removed: Range<i128>,
    references: References,
    /// Which vertex each has been merged into, if the things are the vertices of a graph.
    merged: Option<Components>,
}

/// Thing k is referred to by the values from `first + k * width`, as rows 2k+1 and 2k+2 of a board of 2n rows are.
#[derive(Clone, Copy)]
struct Numbering {
    first: i128,
    width: i128,
}

impl References {
    pub const ALL: [Self; 4] = [Self::Merge, Self::Keep, Self::Drop, Self::MergeOtherWay];
}

pub fn has_references(syntax: &Syntax, size: FieldId) -> bool {
    let mut highs = syntax.fields.iter().flat_map(|field| &field.domain.ranges).map(|(_, high)| high);
    highs.any(|high| high.uses(size) || high.uses_place())
}

impl<'a> Removal<'a> {
    pub fn new(syntax: &'a Syntax, size: FieldId, length: i128, removed: Range<i128>, references: References) -> Self {
        Self { syntax, size, length, removed, references, merged: None }
    }

    /// `nodes` are those after the size.
    pub fn apply(mut self, nodes: &mut [Node]) {
        self.merge_vertices(nodes);
        self.remove_from(nodes, false);
    }

    /// Joins each removed vertex to a neighbour that stays, by the first graph or list of parents among the nodes.
    fn merge_vertices(&mut self, nodes: &[Node]) {
        let Some(mut edges) = nodes.iter().find_map(|node| self.edges_in(node)) else { return };
        if self.length > 4 * edges.len() as i128 + 100 {
            return;
        }
        if self.references == References::MergeOtherWay {
            edges.reverse();
        }
        let mut merged = Components::new(self.length as usize);
        for ends in edges.into_iter().filter(|ends| ends.iter().all(|end| (0..self.length).contains(end))) {
            let [first, second] = ends.map(|end| merged.root(end as usize));
            if self.removed.contains(&(first as i128)) {
                merged.join(first, second);
            } else if self.removed.contains(&(second as i128)) {
                merged.join(second, first);
            }
        }
        self.merged = Some(merged);
    }

    /// Between things, which count from 0.
    fn edges_in(&self, node: &Node) -> Option<Vec<[i128; 2]>> {
        match node {
            Node::Repeat(node) => {
                let graph = node.repeat.graph().filter(|graph| graph.vertices.uses(self.size))?;
                Some(node.rounds.iter().map(|round| ends(round).map(|end| end - graph.first)).collect())
            }
            Node::Field(Values { field, values }) => {
                let field = &self.syntax[*field];
                let lists_parents = field.varies_by_place || field.root.is_some();
                let first = self.numbering(field, false).filter(|_| lists_parents)?.first;
                let children = self.length - values.len() as i128..self.length;
                let mut edges: Vec<_> =
                    children.zip(values).map(|(child, parent)| [child, parent.saturating_sub(first)]).collect();
                // A removed vertex goes into its parent, also when a child of it comes earlier in the list.
                edges.sort_by_key(|[child, _]| !self.removed.contains(child));
                Some(edges)
            }
        }
    }

    /// `is_counted` says whether `i` is the number of a thing here.
    fn remove_from(&mut self, nodes: &mut [Node], is_counted: bool) {
        for node in nodes {
            match node {
                Node::Field(values) => self.remove_from_field(values, is_counted),
                Node::Repeat(rounds) => self.remove_from_rounds(rounds),
            }
        }
    }

    fn remove_from_field(&mut self, Values { field: id, values }: &mut Values, is_counted: bool) {
        let field = &self.syntax[*id];
        let has_a_place_each = self.counts_list(field);
        let is_permutation = has_a_place_each && field.distinct && values.len() as i128 >= self.length;
        if has_a_place_each {
            values.drain(self.places(values.len()));
        }
        let Some(numbering) = self.numbering(field, is_counted) else { return };
        if is_permutation {
            let mut sorted = values.clone();
            sorted.sort_unstable();
            for value in values {
                *value = numbering.first + sorted.partition_point(|lower| lower < value) as i128;
            }
            return;
        }
        if self.references == References::Drop && !field.is_single() && !has_a_place_each {
            values.retain(|value| !self.is_removed(numbering, *value));
        }
        // Both ends of `l<=r` move inwards.
        let next = self.syntax.fields.get(id.0 + 1);
        let starts_range = next.is_some_and(|next| matches!(next.relation, Some(Op::Less | Op::AtMost)));
        let goes_up = starts_range != (self.references == References::MergeOtherWay);
        for value in values {
            *value = self.renumbered(numbering, *value, goes_up);
        }
    }

    fn remove_from_rounds(&mut self, Rounds { repeat, rounds }: &mut Rounds) {
        let graph = repeat.graph().filter(|graph| graph.vertices.uses(self.size));
        let is_counted = repeat.count.uses(self.size);
        if graph.is_none() && is_counted {
            rounds.drain(self.places(rounds.len()));
        } else if self.references == References::Drop {
            rounds.retain(|round| !self.refers_to_removed(round));
        }
        for round in rounds.iter_mut() {
            self.remove_from(&mut round.nodes, is_counted && graph.is_none());
        }
        if let Some(graph) = graph {
            let mut seen = HashSet::new();
            rounds.retain(|round| {
                let [u, v] = ends(round);
                u != v && seen.insert(if graph.directed { [u, v] } else { [u.min(v), u.max(v)] })
            });
        }
    }

    fn counts_list(&self, field: &Field) -> bool {
        matches!(&field.length, Length::Exactly(length) if length.uses(self.size))
    }

    /// Where the removed things are in a list of them. One of `2*n` has two places for each, and one of `n-1` has none
    /// for the first.
    fn places(&self, places: usize) -> Range<usize> {
        let places = places as i128;
        let width = (places / self.length).max(1);
        let missing = (self.length - places).max(0);
        let count = ((self.removed.end - self.removed.start) * width).min(places);
        let start = ((self.removed.start - missing) * width).clamp(0, places - count);
        start as usize..(start + count) as usize
    }

    /// `None` if the field's values are not references.
    fn numbering(&self, field: &Field, is_counted: bool) -> Option<Numbering> {
        let place_is_a_thing = if field.is_single() { is_counted } else { self.counts_list(field) };
        let mut ranges = field.domain.ranges.iter().filter(|_| self.references != References::Keep);
        let (low, high) = ranges.find(|(_, high)| high.uses(self.size) || place_is_a_thing && high.uses_place())?;
        let high_at = |size| {
            let mut state = State::new(self.syntax);
            state.bind_number(self.syntax[self.size].slot, size);
            high.value(&state, size).ok()
        };
        let width = || high_at(self.length)?.checked_sub(high_at(self.length - 1)?);
        let width = if matches!(high, Expr::Field(_)) { 1 } else { width().unwrap_or(1).max(1) };
        Some(Numbering { first: if *low == Expr::Number(0) { 0 } else { 1 }, width })
    }

    fn is_removed(&self, numbering: Numbering, value: i128) -> bool {
        value >= numbering.first && self.removed.contains(&((value - numbering.first) / numbering.width))
    }

    fn refers_to_removed(&self, round: &Round) -> bool {
        tree::fields(&round.nodes).into_iter().any(|Values { field, values }| {
            let numbering = self.numbering(&self.syntax[*field], false).filter(|_| self.syntax[*field].is_single());
            numbering.is_some_and(|numbering| self.is_removed(numbering, values[0]))
        })
    }

    fn renumbered(&mut self, Numbering { first, width }: Numbering, value: i128, goes_up: bool) -> i128 {
        if value < first {
            return value;
        }
        let mut thing = (value - first) / width;
        if let Some(merged) = self.merged.as_mut().filter(|_| thing < self.length) {
            thing = merged.root(thing as usize) as i128;
        }
        let Range { start, end } = self.removed;
        let thing = match thing {
            _ if thing < start => thing,
            _ if thing >= end => thing - (end - start),
            _ if goes_up => start,
            _ => (start - 1).max(0),
        };
        thing.saturating_mul(width).saturating_add(first + (value - first) % width)
    }
}

fn ends(edge: &Round) -> [i128; 2] {
    [0, 1].map(|end| match &edge.nodes[end] {
        Node::Field(node) => node.values[0],
        Node::Repeat(_) => unreachable!("an edge is one line"),
    })
}

/// Lowers each count to what is left of the lists and lines that it counts, as `m` when edges have gone with a vertex.
pub fn recount(syntax: &Syntax, nodes: &mut [Node]) {
    fn walk_back(syntax: &Syntax, nodes: &mut [Node], left: &mut [usize]) {
        for node in nodes.iter_mut().rev() {
            let (count, length) = match node {
                Node::Repeat(Rounds { repeat, rounds }) => {
                    rounds.iter_mut().rev().for_each(|round| walk_back(syntax, &mut round.nodes, left));
                    (Some(&repeat.count), rounds.len())
                }
                Node::Field(Values { field, values }) => {
                    let least = std::mem::replace(&mut left[field.0], usize::MAX);
                    if least < usize::MAX {
                        values[0] = values[0].min(least as i128);
                    }
                    match &syntax[*field].length {
                        Length::Exactly(length) => (Some(length), values.len()),
                        _ => (None, 0),
                    }
                }
            };
            if let Some(Expr::Field(name)) = count {
                left[name.field.0] = left[name.field.0].min(length);
            }
        }
    }
    walk_back(syntax, nodes, &mut vec![usize::MAX; syntax.fields.len()]);
}
