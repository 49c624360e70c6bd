//! Name resolution: which nodes a path may mean, and which imports it goes through.
//!
//! Local variables and generic parameters are not tracked, so a name that they shadow still counts as used. Anything
//! that is not bundled (std, the prelude, a primitive) resolves to no node.

use crate::program::{ImportForm, MACRO, NodeId, Place, Program, ScopeId, Sort, Spaces, TYPE, VALUE};
use crate::resolve::CrateId;
use crate::syntax::{Kind, Path, Token};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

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

type Imported = FxHashMap<(NodeId, Spaces), Rc<[Found]>>;
/// Gets a scope, the module to which its names must be visible, and the globs on the way; says whether to go on.
type Visit<'v, 'g> = &'v mut dyn FnMut(&mut Program<'g>, ScopeId, Option<ScopeId>, &[NodeId]) -> bool;

#[derive(Default)]
pub struct Lookups {
    /// The names of all `macro_rules!` macros.
    pub macro_names: FxHashSet<&'static str>,
    imports: FxHashMap<ScopeId, Imported>,
    pub under_way: UnderWay,
}

/// Imports being resolved, and results that may lack what those would add.
#[derive(Default)]
pub struct UnderWay {
    open: FxHashSet<(NodeId, Spaces)>,
    provisional: Imported,
    cycles_met: usize,
}

impl Lookups {
    pub fn forget(&mut self, scopes: impl Iterator<Item = ScopeId>) {
        scopes.for_each(|scope| drop(self.imports.remove(&scope)));
    }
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

impl<'g> Program<'g> {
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

    /// Resolves an import's own path, in which the import itself does not count.
    pub fn resolve_import(&mut self, node: NodeId, path: &Path, space: Spaces) -> Resolution {
        let keys = [TYPE, VALUE, MACRO].map(|space| (node, space));
        let opened = keys.map(|key| self.lookups.under_way.open.insert(key).then_some(key));
        let resolution = self.resolve(path, space, &self.nodes[node].place.clone(), true);
        opened.iter().flatten().for_each(|key| _ = self.lookups.under_way.open.remove(key));
        if self.lookups.under_way.open.is_empty() {
            self.lookups.under_way.provisional.clear();
        }
        resolution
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

    /// Whether a node may be missing from its scope, by a cfg that is still open.
    fn is_conditional(&self, node: NodeId) -> bool {
        let scope = self.nodes[node].place.scope;
        let outward = self.ancestry(node).map(|outer| &self.nodes[outer]);
        outward.take_while(|outer| outer.place.scope == scope).any(|outer| !outer.cfg.is_empty())
    }

    /// Looks through the enclosing blocks and their module.
    pub fn lexical(&mut self, name: &str, space: Spaces, mut scope: ScopeId) -> Vec<Found> {
        let mut found = Vec::new();
        loop {
            found.extend(self.find(scope, name, space, Some(scope), false));
            let is_certain = |hit: &Found| {
                hit.node.is_some() && !hit.node.iter().chain(&hit.via).any(|&node| self.is_conditional(node))
            };
            match self.scopes[scope].parent {
                Some(parent) if self.scopes[scope].is_block && !found.iter().any(is_certain) => scope = parent,
                _ => return found,
            }
        }
    }

    /// What `name` means in `scope` to code in `asker`. If the name `must_exist`, a glob of std may be its source.
    fn find(
        &mut self,
        scope: ScopeId,
        name: &str,
        space: Spaces,
        asker: Option<ScopeId>,
        must_exist: bool,
    ) -> Vec<Found> {
        let mut found = Vec::new();
        let from_std = self.search(scope, asker, &mut |program, scope, asker, via| {
            let mut is_settled = false;
            for node in program.scopes[scope].names.get(name).cloned().unwrap_or_default() {
                let hits = program.meanings(node, space);
                is_settled |= hits.iter().any(|hit| hit.node.is_some()) && !program.is_conditional(node);
                if program.is_visible(node, asker) {
                    found.extend(hits.into_iter().map(|hit| hit.through(via)));
                }
            }
            !is_settled
        });
        if found.is_empty() && must_exist { from_std } else { found }
    }

    /// Visits `scope` and the scopes that its globs lead to. Returns the globs of std.
    pub fn search(&mut self, scope: ScopeId, asker: Option<ScopeId>, visit: Visit<'_, 'g>) -> Vec<Found> {
        let (mut seen, mut from_std) = (FxHashSet::default(), Vec::new());
        let mut todo = vec![(scope, asker, Vec::new())];
        while let Some((scope, asker, via)) = todo.pop() {
            if !visit(self, scope, asker, &via) || self.scopes[scope].globs.is_empty() {
                continue;
            }
            // A glob passes on only what both its own module and the asker can see.
            let both =
                asker.and_then(|asker| self.outward(scope).find(|&outer| self.outward(asker).any(|s| s == outer)));
            for glob in self.scopes[scope].globs.clone() {
                if !self.is_visible(glob, asker) {
                    continue;
                }
                for target in self.meanings(glob, TYPE) {
                    match target.node.map(|node| self.contents(node)) {
                        None => from_std.push(target.through(&via)),
                        // Each way through an open cfg counts, since the others may vanish.
                        Some(Some(inner)) if seen.insert((inner, both, self.is_conditional(glob).then_some(glob))) => {
                            todo.push((inner, both, target.through(&via).via));
                        }
                        Some(_) => {}
                    }
                }
            }
        }
        from_std
    }

    pub fn is_visible(&self, node: NodeId, asker: Option<ScopeId>) -> bool {
        let is_inside = |module: ScopeId| asker.is_some_and(|asker| self.outward(asker).any(|scope| scope == module));
        self.nodes[node].visible_in.is_none_or(is_inside)
    }

    /// What a named node stands for in one namespace: itself, or what it imports.
    pub fn meanings(&mut self, node: NodeId, space: Spaces) -> Vec<Found> {
        match self.nodes[node].sort {
            _ if self.nodes[node].spaces & space == 0 => Vec::new(),
            Sort::Import(_) => self.imported(node, space).to_vec(),
            _ => vec![Found::node(node)],
        }
    }

    fn imported(&mut self, node: NodeId, space: Spaces) -> Rc<[Found]> {
        let (key, scope) = ((node, space), self.nodes[node].place.scope);
        let under_way = &mut self.lookups.under_way;
        if let Some(guess) =
            under_way.open.contains(&key).then(Rc::default).or_else(|| under_way.provisional.get(&key).cloned())
        {
            under_way.cycles_met += 1;
            return guess;
        }
        if let Some(known) = self.lookups.imports.get(&scope).and_then(|known| known.get(&key)) {
            return known.clone();
        }
        let Sort::Import(import) = self.nodes[node].sort.clone() else { return Rc::default() };
        let (krate, cycles_met) = (self.nodes[node].place.krate, under_way.cycles_met);
        let found = match import.form {
            ImportForm::ExternCrate => vec![self.extern_root(self.extern_crate(import.path.last().name(), krate))],
            _ => self.resolve_import(node, &import.path, space).found,
        };
        let found: Rc<[Found]> = distinct(found).into_iter().map(|hit| hit.through(&[node])).collect();
        let under_way = &mut self.lookups.under_way;
        match under_way.open.is_empty() || cycles_met == under_way.cycles_met {
            true => self.lookups.imports.entry(scope).or_default().insert(key, found.clone()),
            false => under_way.provisional.insert(key, found.clone()),
        };
        found
    }
}

/// Merges the ways to each node, which would otherwise multiply along a chain of re-exports.
fn distinct(found: Vec<Found>) -> Vec<Found> {
    let mut merged: Vec<Found> = Vec::new();
    for hit in found {
        match merged.iter_mut().find(|known| known.node == hit.node) {
            Some(known) => known.via.extend(hit.via),
            None => merged.push(hit),
        }
    }
    for hit in &mut merged {
        hit.via.sort_unstable();
        hit.via.dedup();
    }
    merged
}
