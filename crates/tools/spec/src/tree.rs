//! An input as a tree of values that follows its spec.

use crate::syntax::{FieldId, Repeat};

/// Lines leave no trace: the spec has them.
#[derive(Debug, Clone)]
pub enum Node<'a> {
    Field(Values),
    Repeat(Rounds<'a>),
}

#[derive(Debug, Clone)]
pub struct Values {
    pub field: FieldId,
    pub values: Vec<i128>,
}

#[derive(Debug, Clone)]
pub struct Rounds<'a> {
    pub repeat: &'a Repeat,
    pub rounds: Vec<Round<'a>>,
}

#[derive(Debug, Clone)]
pub struct Round<'a> {
    pub alternative: usize,
    pub nodes: Vec<Node<'a>>,
}

/// Every field, in the order of the input.
pub fn fields<'t>(nodes: &'t [Node]) -> Vec<&'t Values> {
    fn collect<'t>(nodes: &'t [Node], all: &mut Vec<&'t Values>) {
        for node in nodes {
            match node {
                Node::Field(values) => all.push(values),
                Node::Repeat(repeat) => repeat.rounds.iter().for_each(|round| collect(&round.nodes, all)),
            }
        }
    }
    let mut all = Vec::new();
    collect(nodes, &mut all);
    all
}

pub fn fields_mut<'t>(nodes: &'t mut [Node]) -> Vec<&'t mut Values> {
    fn collect<'t>(nodes: &'t mut [Node], all: &mut Vec<&'t mut Values>) {
        for node in nodes {
            match node {
                Node::Field(values) => all.push(values),
                Node::Repeat(repeat) => repeat.rounds.iter_mut().for_each(|round| collect(&mut round.nodes, all)),
            }
        }
    }
    let mut all = Vec::new();
    collect(nodes, &mut all);
    all
}

/// The field that has `skipped` fields before it, and the nodes after it in the same round.
pub fn field_and_rest<'t, 'a>(
    nodes: &'t mut [Node<'a>],
    skipped: &mut usize,
) -> Option<(&'t mut Values, &'t mut [Node<'a>])> {
    let mut nodes = nodes;
    while let Some((node, rest)) = nodes.split_first_mut() {
        match node {
            Node::Field(values) if *skipped == 0 => return Some((values, rest)),
            Node::Field(_) => *skipped -= 1,
            Node::Repeat(repeat) => {
                let found = repeat.rounds.iter_mut().find_map(|round| field_and_rest(&mut round.nodes, skipped));
                if found.is_some() {
                    return found;
                }
            }
        }
        nodes = rest;
    }
    None
}
