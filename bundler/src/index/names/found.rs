//! The results of name resolution.

use crate::index::NodeId;
use crate::resolve::CrateId;

/// A crate that a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extern {
    Crate(CrateId),
    /// `std`, `core` or `alloc`.
    Std(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Node(NodeId),
    /// What is not bundled: an item of std by its full path, or else a name as written, such as `Vec` or `T`.
    Outside(Vec<&'static str>),
}

/// One thing that a name may mean.
#[derive(Clone, Debug)]
pub struct Found {
    pub target: Target,
    /// The imports on the way.
    pub via: Vec<NodeId>,
}

impl Found {
    pub(super) fn at(node: NodeId) -> Found {
        Found { target: Target::Node(node), via: Vec::new() }
    }

    pub(super) fn outside(name: &'static str) -> Found {
        Found { target: Target::Outside(vec![name]), via: Vec::new() }
    }

    pub(super) fn through(mut self, via: &[NodeId]) -> Found {
        self.via.extend(via);
        self
    }

    /// What a longer path leads to. The members of a bundled type are not resolved, so the type stands for them.
    pub(super) fn followed_by(mut self, name: &'static str) -> Found {
        if let Target::Outside(path) = &mut self.target {
            path.push(name);
        }
        self
    }

    pub fn node(&self) -> Option<NodeId> {
        match self.target {
            Target::Node(node) => Some(node),
            Target::Outside(_) => None,
        }
    }

    pub fn outside_path(&self) -> Option<&[&'static str]> {
        match &self.target {
            Target::Node(_) => None,
            Target::Outside(path) => Some(path),
        }
    }

    /// The nodes that must be there for the name to mean this.
    pub fn needed_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.node().into_iter().chain(self.via.iter().copied())
    }
}

/// How a path's first segment was found, which decides how it must be written in the bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    InScope,
    /// `crate` or `$crate`.
    CrateKeyword(CrateId),
    /// A name at the crate's root, as edition 2015 writes it.
    AtRoot(CrateId),
    Extern(Extern),
    /// A macro in textual scope.
    Textual,
    /// A macro from `#[macro_use] extern crate`.
    MacroUse(CrateId),
    /// In std's prelude, a variable or a generic parameter.
    Unknown,
}

#[derive(Clone)]
pub struct Resolution {
    pub start: Start,
    pub found: Vec<Found>,
    /// The segments from here on may be members of a type or trait.
    pub first_member: usize,
    /// The modules that lack the next segment.
    pub dead_ends: Vec<Found>,
}

impl Resolution {
    /// The bundled things that the path may mean.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.found.iter().filter_map(Found::node)
    }

    /// The last name of the path into std. `use std::line as here` gives one of std's macros another.
    pub fn name_in_std(&self) -> Option<&'static str> {
        self.found.iter().find_map(|hit| hit.outside_path()?.last().copied())
    }
}
