//! What one name means in one scope, through its imports, which may form cycles.

use super::globs::{GlobIndexes, Next, Wanted};
use super::{Found, PathKind, Resolution, Resolver};
use crate::index::node::Visibility;
use crate::index::{Namespace, NodeId, NodeKind, Presence, ScopeId};
use crate::known::std_library;
use crate::syntax::Path;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

type Imported = FxHashMap<(NodeId, Namespace), Rc<[Found]>>;

#[derive(Default)]
pub struct ResolverCache {
    /// What each import brings, by the scope that it stands in.
    imports: FxHashMap<ScopeId, Imported>,
    pub(super) glob_indexes: FxHashMap<ScopeId, GlobIndexes>,
    pub glob_shadows: Vec<(ScopeId, Found)>,
    pub open_imports: OpenImports,
}

impl ResolverCache {
    /// A macro may have added names to these scopes.
    pub fn forget(&mut self, scopes: &[ScopeId]) {
        for scope in scopes {
            self.imports.remove(scope);
            self.glob_indexes.remove(scope);
        }
    }
}

/// The imports that are being resolved.
#[derive(Default)]
pub struct OpenImports {
    imports: FxHashSet<NodeId>,
    /// Results that may lack what the open imports would add.
    provisional: Imported,
    pub(super) cycles_met: usize,
}

impl OpenImports {
    /// Whether a result is complete, given the value that `cycles_met` had before it was worked out.
    pub(super) fn is_final(&self, cycles_met_before: usize) -> bool {
        self.imports.is_empty() || self.cycles_met == cycles_met_before
    }
}

/// The meanings of a name in one scope.
pub struct Lookup {
    pub found: Vec<Found>,
    /// The modules and enums of std that the scope imports by glob. Their items are not known.
    std_globs: Vec<Found>,
    /// Whether a private item may hide what was found: one under an open cfg, or one of std, whose namespace is unknown.
    may_be_hidden: bool,
}

impl Lookup {
    /// For a name that must exist: if nothing else has it, a glob of std does.
    pub(super) fn or_from_std(self, name: &'static str) -> Vec<Found> {
        if self.found.is_empty() {
            self.std_globs.into_iter().map(|glob| glob.followed_by(name)).collect()
        } else {
            self.found
        }
    }
}

impl Resolver<'_, '_> {
    pub fn resolve_import(&mut self, import: NodeId, path: &Path, namespace: Namespace) -> Resolution {
        let is_outermost_visit = self.index.resolver_cache.open_imports.imports.insert(import);
        let resolution = self.resolve(path, namespace, &self.index[import].place.clone(), PathKind::InImport);
        let open = &mut self.index.resolver_cache.open_imports;
        if is_outermost_visit {
            open.imports.remove(&import);
        }
        if open.imports.is_empty() {
            open.provisional.clear();
        }
        resolution
    }

    /// Looks through the enclosing blocks and their module.
    pub(super) fn lexical(&mut self, name: &'static str, namespace: Namespace, mut scope: ScopeId) -> Vec<Found> {
        let mut found = Vec::new();
        let mut nearer_std_globs = Vec::new();
        loop {
            let lookup = self.find(scope, name, namespace, Some(scope));
            let is_certain =
                |hit: &Found| hit.node().is_some() && !hit.needed_nodes().any(|node| self.is_conditional(node));
            let is_settled = !lookup.may_be_hidden && lookup.found.iter().any(is_certain);
            found.extend(lookup.found);
            match self.index[scope].parent {
                Some(parent) if self.index[scope].is_block && !is_settled => scope = parent,
                _ => break,
            }
            nearer_std_globs.extend(lookup.std_globs);
        }
        // A block's `use std::ops::*` hides an outer trait or type, if std has one of that name.
        if namespace == Namespace::Type && !found.is_empty() {
            found.extend(nearer_std_globs.into_iter().map(|glob| glob.followed_by(name)));
        }
        found
    }

    /// What `name` means in `scope` to code in `asker`, or in another crate if that is `None`.
    pub fn find(&mut self, scope: ScopeId, name: &'static str, namespace: Namespace, asker: Option<ScopeId>) -> Lookup {
        let mut found = Vec::new();
        let mut may_be_hidden = false;
        let std_globs = self.search(scope, asker, Wanted::Name(name), &mut |resolver, step| {
            let mut next = Next::FollowGlobs;
            for node in resolver.index[step.scope].names.get(name).cloned().unwrap_or_default() {
                let hits = resolver.meanings(node, namespace);
                if hits.iter().any(|hit| hit.node().is_some()) && !resolver.is_conditional(node) {
                    next = Next::SkipGlobs;
                }
                if resolver.is_visible(node, step.asker) {
                    found.extend(hits.into_iter().map(|hit| hit.through(&step.via)));
                } else if !hits.is_empty() && resolver.globs_offer(step.scope, name) {
                    may_be_hidden |= next == Next::FollowGlobs;
                    resolver.note_glob_shadows(step.scope, hits);
                }
            }
            next
        });
        let has_it = |glob: &&Found| match (glob.outside_path(), namespace) {
            (Some(module), Namespace::Type) => std_library::glob_brings_type(module, name),
            (Some(module), Namespace::Value) => std_library::glob_brings_value(module, name),
            _ => false,
        };
        found.extend(std_globs.iter().filter(has_it).map(|glob| glob.clone().followed_by(name)));
        Lookup { found, std_globs, may_be_hidden }
    }

    fn note_glob_shadows(&mut self, scope: ScopeId, hits: Vec<Found>) {
        for hit in hits {
            if !hit.node().is_some_and(|node| matches!(self.index[node].kind, NodeKind::ProcMacro)) {
                self.index.resolver_cache.glob_shadows.push((scope, hit));
            }
        }
    }

    /// Whether a node may be missing from its scope, by a cfg that is still open.
    pub(super) fn is_conditional(&self, node: NodeId) -> bool {
        let scope = self.index[node].place.scope;
        let ancestors = self.index.ancestors(node).map(|outer| &self.index[outer]);
        ancestors.take_while(|outer| outer.place.scope == scope).any(|outer| outer.presence != Presence::Always)
    }

    pub(super) fn is_visible(&self, node: NodeId, asker: Option<ScopeId>) -> bool {
        match self.index[node].visibility {
            Visibility::Public => true,
            Visibility::Within(module) => asker.is_some_and(|asker| self.index.outward(asker).any(|it| it == module)),
        }
    }

    pub fn meanings(&mut self, node: NodeId, namespace: Namespace) -> Vec<Found> {
        match &self.index[node].kind {
            _ if !self.index[node].is_in(namespace) => Vec::new(),
            &NodeKind::ExternCrate(source) => vec![self.extern_root(source).through(&[node])],
            NodeKind::Import(import) => self.imported(node, &import.clone().path, namespace).to_vec(),
            _ => vec![Found::at(node)],
        }
    }

    fn imported(&mut self, import: NodeId, path: &Path, namespace: Namespace) -> Rc<[Found]> {
        let key = (import, namespace);
        let scope = self.index[import].place.scope;
        let cache = &mut self.index.resolver_cache;
        let open = &mut cache.open_imports;
        if open.imports.contains(&import) || open.provisional.contains_key(&key) {
            open.cycles_met += 1;
            return open.provisional.get(&key).filter(|_| !open.imports.contains(&import)).cloned().unwrap_or_default();
        }
        if let Some(known) = cache.imports.get(&scope).and_then(|known| known.get(&key)) {
            return known.clone();
        }
        let cycles_met_before = open.cycles_met;
        let found = merged(self.resolve_import(import, path, namespace).found);
        let found: Rc<[Found]> = found.into_iter().map(|hit| hit.through(&[import])).collect();
        let cache = &mut self.index.resolver_cache;
        if cache.open_imports.is_final(cycles_met_before) {
            cache.imports.entry(scope).or_default().insert(key, found.clone());
        } else {
            cache.open_imports.provisional.insert(key, found.clone());
        }
        found
    }
}

/// Merges the ways to each target, which would otherwise multiply along a chain of re-exports.
fn merged(found: Vec<Found>) -> Vec<Found> {
    let mut merged: Vec<Found> = Vec::new();
    for hit in found {
        match merged.iter_mut().find(|known| known.target == hit.target) {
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
