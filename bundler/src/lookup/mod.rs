//! Name resolution: which nodes a path may mean, and which imports it goes through.
//!
//! Local variables and generic parameters are not tracked, so a name that they shadow still counts as used. Anything
//! that is not bundled (std, the prelude, a primitive) resolves to no node.

mod scopes;

pub use scopes::{ANY_TRAIT, Lookups};

use crate::program::{MACRO, NodeId, Place, Program, ScopeId, Sort, Spaces, TYPE};
use crate::resolve::CrateId;
use crate::syntax::{Kind, Path, Token};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extern {
    Crate(CrateId),
    Std,
}

#[derive(Clone, Default)]
pub struct Found {
    pub node: Option<NodeId>,
    /// The imports on the way.
    pub via: Vec<NodeId>,
}

/// How a path's first segment was found, which decides how it must be written in the bundle.
#[derive(Clone, Copy, PartialEq, Eq)]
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
    MacroUse,
    Unknown,
}

pub struct Resolution {
    pub start: Start,
    pub found: Vec<Found>,
    /// The segments from here on may be members of a type or trait.
    pub members_from: usize,
    /// The modules that lack the next segment.
    pub dead_ends: Vec<Found>,
}

impl Found {
    fn node(node: NodeId) -> Found {
        Found { node: Some(node), via: Vec::new() }
    }

    pub fn through(mut self, via: &[NodeId]) -> Found {
        self.via.extend(via);
        self
    }
}

impl Program<'_> {
    /// Resolves `path`, whose last segment is in the namespace `space`.
    pub fn resolve(&mut self, path: &Path, space: Spaces, place: &Place, is_import: bool) -> Resolution {
        let space_of = |index: usize| if index + 1 == path.segments.len() { space } else { TYPE };
        let (start, mut found) = self.first_segment(path, space_of(0), place, is_import);
        let (mut members_from, mut dead_ends) = (path.segments.len(), Vec::new());
        let asker = self.modules(place.scope)[0];
        for (index, segment) in path.segments.iter().enumerate().skip(1) {
            for outer in std::mem::take(&mut found) {
                let scope = outer.node.and_then(|node| self.contents(node));
                let mut inner = match scope {
                    Some(scope) if segment.is("super") => self.module_at(scope, 1),
                    Some(scope) => self.find(scope, segment.name(), space_of(index), Some(asker), true),
                    None => Vec::new(),
                };
                if inner.is_empty() && outer.node.is_some_and(|node| matches!(self.nodes[node].sort, Sort::Module(_))) {
                    dead_ends.push(outer.clone());
                } else if inner.is_empty() {
                    members_from = members_from.min(index);
                    inner.push(Found { node: outer.node, via: Vec::new() });
                } else if inner.iter().any(|hit| hit.node.is_none()) {
                    members_from = members_from.min(index + 1);
                }
                found.extend(inner.into_iter().map(|hit| hit.through(&outer.via)));
            }
        }
        Resolution { start, found, members_from, dead_ends }
    }

    fn first_segment(&mut self, path: &Path, space: Spaces, place: &Place, is_import: bool) -> (Start, Vec<Found>) {
        let (first, name) = (&path.segments[0], path.segments[0].name());
        let is_type = space & TYPE != 0;
        let if_type = |found: Vec<Found>| if is_type { found } else { Vec::new() };
        match first.text {
            "crate" => {
                let krate =
                    if first.kind == Kind::DollarCrate { self.sources.file(first.id).krate } else { place.krate };
                return (Start::CrateKeyword(krate), if_type(vec![Found::node(self.root(krate))]));
            }
            "self" => return (Start::InScope, if_type(self.module_at(place.scope, 0))),
            "super" => return (Start::InScope, if_type(self.module_at(place.scope, 1))),
            _ => {}
        }
        let is_global = path.leading_colons.is_some();
        if (is_import || is_global) && self.edition(first) == 2015 && !matches!(name, "std" | "core") {
            let root = self.crates[&place.krate].scope;
            return (Start::AtRoot(place.krate), self.find(root, name, space, Some(root), true));
        }
        let mut found = Vec::new();
        if !is_global {
            if space == MACRO {
                found = self.textual(name, place).into_iter().map(Found::node).collect();
                if !found.is_empty() {
                    return (Start::Textual, found);
                }
            }
            found = self.lexical(name, space, place.scope);
        }
        if !found.is_empty() {
            return (Start::InScope, found);
        }
        if space == MACRO {
            for krate in self.crates[&place.krate].macro_use.clone() {
                let root = self.root(krate);
                found.extend(
                    self.contents(root).map(|scope| self.find(scope, name, MACRO, None, false)).unwrap_or_default(),
                );
            }
            if !found.is_empty() {
                return (Start::MacroUse, found);
            }
            let late = self.crates[&place.krate].late_macros.iter().rfind(|&&node| self.nodes[node].name == name);
            if let Some(&node) = late {
                return (Start::Textual, vec![Found::node(node)]);
            }
        }
        match self.extern_named(name, place.krate).filter(|_| is_type && (is_import || !path.is_bare())) {
            Some(target) => (Start::Extern(target), vec![self.extern_root(target)]),
            None => (Start::Unknown, if_type(vec![Found::default()])),
        }
    }

    /// The edition of the crate in which a token is written.
    pub fn edition(&self, token: &Token) -> u16 {
        self.graph.crates[self.sources.file(token.id).krate].edition
    }

    pub fn extern_named(&self, name: &str, krate: CrateId) -> Option<Extern> {
        let declared = self.crates[&krate].externs.get(name).copied();
        let dependency = || self.graph.crates[krate].deps.get(name).map(|&dep| Extern::Crate(dep));
        declared.or_else(dependency).or_else(|| matches!(name, "std" | "core").then_some(Extern::Std))
    }

    /// What `extern crate name` means.
    pub fn extern_crate(&self, name: &str, krate: CrateId) -> Extern {
        let dependency = self.graph.crates[krate].deps.get(name).copied();
        if name == "self" { Extern::Crate(krate) } else { dependency.map_or(Extern::Std, Extern::Crate) }
    }

    fn extern_root(&mut self, target: Extern) -> Found {
        match target {
            Extern::Crate(krate) => Found::node(self.root(krate)),
            Extern::Std => Found::default(),
        }
    }

    /// The module `steps` above a scope's own.
    fn module_at(&self, scope: ScopeId, steps: usize) -> Vec<Found> {
        self.modules(scope).get(steps).map(|&module| Found::node(self.scopes[module].owner)).into_iter().collect()
    }

    /// The scope of a module's items or an enum's variants.
    pub fn contents(&self, node: NodeId) -> Option<ScopeId> {
        match self.nodes[node].sort {
            Sort::Module(scope) | Sort::Type(Some(scope)) => Some(scope),
            _ => None,
        }
    }

    /// The nearest `macro_rules!` called `name`, and any others that an open cfg may uncover.
    pub fn textual(&self, name: &str, place: &Place) -> Vec<NodeId> {
        let mut found = Vec::new();
        let mut link = place.macros.as_ref().filter(|_| self.lookups.macro_names.contains(name));
        while let Some(scope) = link {
            if self.nodes[scope.node].name == name {
                found.push(scope.node);
                let is_apart = |&node: &NodeId| self.outward(place.scope).all(|outer| self.scopes[outer].owner != node);
                if self.ancestry(scope.node).take_while(is_apart).all(|node| self.nodes[node].cfg.is_empty()) {
                    break;
                }
            }
            link = scope.earlier.as_ref();
        }
        found
    }

    /// The `macro_rules!` macros that a call node may mean.
    pub fn called_macros(&mut self, node: NodeId) -> Vec<NodeId> {
        let Sort::Call(call) = self.nodes[node].sort.clone() else { return Vec::new() };
        let found = self.resolve(&call.path, MACRO, &self.nodes[node].place.clone(), false).found;
        let mut macros: Vec<NodeId> = found.iter().filter_map(|hit| hit.node).collect();
        macros.retain(|&node| matches!(self.nodes[node].sort, Sort::Macro(_)));
        macros.sort_unstable();
        macros.dedup();
        macros
    }
}
