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
