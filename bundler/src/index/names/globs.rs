//! Searching through a scope's glob imports.

use super::{Found, Resolver};
use crate::index::{Namespace, NodeId, NodeKind, ScopeId};
use crate::known::std_library;
use rustc_hash::{FxHashMap, FxHashSet};

/// Up to this many globs are simply tried in turn.
const FEW_GLOBS: usize = 8;

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wanted {
    Name(&'static str),
    Traits,
}

/// A scope that a search has come to.
pub struct Step {
    pub scope: ScopeId,
    /// The module to which its names must be visible.
    pub asker: Option<ScopeId>,
    /// The globs on the way.
    pub via: Vec<NodeId>,
}

#[derive(PartialEq, Eq)]
pub enum Next {
    FollowGlobs,
    SkipGlobs,
}

/// For one scope with many globs, by asker. It keeps a prelude of thousands of modules from taking quadratic time.
pub type GlobIndexes = FxHashMap<Option<ScopeId>, GlobIndex>;

#[derive(Default)]
pub struct GlobIndex {
    giving: FxHashMap<Wanted, Vec<NodeId>>,
    giving_anything: Vec<NodeId>,
}

impl Resolver<'_, '_> {
    /// Visits `scope`, and the scopes that its globs lead to and that may have what is wanted. Returns the globs of std.
    pub(super) fn search(
        &mut self,
        scope: ScopeId,
        asker: Option<ScopeId>,
        wanted: Wanted,
        visit: &mut dyn FnMut(&mut Self, &Step) -> Next,
    ) -> Vec<Found> {
        let mut seen = FxHashSet::default();
        let mut std_globs = Vec::new();
        let mut todo = vec![Step { scope, asker, via: Vec::new() }];
        while let Some(step) = todo.pop() {
            if visit(self, &step) == Next::SkipGlobs || self.index[step.scope].globs.is_empty() {
                continue;
            }
            // A glob passes on only what both its own module and the asker can see.
            let asker = step.asker.and_then(|asker| self.common_ancestor(step.scope, asker));
            for glob in self.globs_for(step.scope, asker, wanted) {
                if !self.is_visible(glob, step.asker) {
                    continue;
                }
                // Each way through an open cfg counts, since the others may vanish.
                let way = self.is_conditional(glob).then_some(glob);
                for source in self.meanings(glob, Namespace::Type) {
                    let source = source.through(&step.via);
                    let Some(node) = source.node() else {
                        std_globs.push(source);
                        continue;
                    };
                    if let Some(scope) = self.index[node].contents().filter(|&scope| seen.insert((scope, asker, way))) {
                        todo.push(Step { scope, asker, via: source.via });
                    }
                }
            }
        }
        std_globs
    }

    fn common_ancestor(&self, one: ScopeId, other: ScopeId) -> Option<ScopeId> {
        self.index.outward(one).find(|&outer| self.index.outward(other).any(|scope| scope == outer))
    }

    /// Whether any scope that the globs of `scope` pass on may have `name`.
    pub(super) fn globs_offer(&mut self, scope: ScopeId, name: &'static str) -> bool {
        let mut is_offered = false;
        let std_globs = self.search(scope, self.index[scope].parent, Wanted::Name(name), &mut |resolver, step| {
            is_offered |= step.scope != scope && resolver.index[step.scope].names.contains_key(name);
            if is_offered { Next::SkipGlobs } else { Next::FollowGlobs }
        });
        is_offered || !std_globs.is_empty()
    }

    pub fn traits_in(&mut self, scope: ScopeId) -> Vec<Found> {
        let mut named = Vec::new();
        let std_globs = self.search(scope, Some(scope), Wanted::Traits, &mut |resolver, step| {
            for node in resolver.possible_traits(step.scope, step.asker) {
                named.extend(resolver.meanings(node, Namespace::Type).into_iter().map(|hit| hit.through(&step.via)));
            }
            Next::FollowGlobs
        });
        named.retain(|hit| match hit.node() {
            Some(node) => matches!(self.index[node].kind, NodeKind::Trait),
            None => hit.outside_path().is_some_and(std_library::may_be_trait),
        });
        [std_globs, named].concat()
    }

    /// A scope's own traits and named imports, in the order in which they are written.
    fn possible_traits(&self, scope: ScopeId, asker: Option<ScopeId>) -> Vec<NodeId> {
        let mut named: Vec<NodeId> = self.index[scope].names.values().flatten().copied().collect();
        named.retain(|&node| matches!(self.index[node].kind, NodeKind::Trait | NodeKind::Import(_)));
        named.retain(|&node| self.is_visible(node, asker));
        named.sort_unstable();
        named
    }

    /// The globs of `scope` that may give `asker` what is wanted.
    fn globs_for(&mut self, scope: ScopeId, asker: Option<ScopeId>, wanted: Wanted) -> Vec<NodeId> {
        let cache = &self.index.resolver_cache;
        if let Some(index) = cache.glob_indexes.get(&scope).and_then(|indexes| indexes.get(&asker)) {
            return index.giving.get(&wanted).into_iter().flatten().chain(&index.giving_anything).copied().collect();
        }
        let globs = self.index[scope].globs.clone();
        if globs.len() <= FEW_GLOBS {
            return globs;
        }
        let cycles_met_before = cache.open_imports.cycles_met;
        let mut index = GlobIndex::default();
        for &glob in &globs {
            match self.given_by(glob, asker) {
                Some(given) => given.into_iter().for_each(|key| index.giving.entry(key).or_default().push(glob)),
                None => index.giving_anything.push(glob),
            }
        }
        let cache = &mut self.index.resolver_cache;
        if !cache.open_imports.is_final(cycles_met_before) {
            return globs;
        }
        cache.glob_indexes.entry(scope).or_default().insert(asker, index);
        self.globs_for(scope, asker, wanted)
    }

    /// All that a glob may give, if it leads to one scope that has no globs of its own.
    fn given_by(&mut self, glob: NodeId, asker: Option<ScopeId>) -> Option<Vec<Wanted>> {
        let [source] = &self.meanings(glob, Namespace::Type)[..] else { return None };
        let scope = self.index[source.node()?].contents()?;
        if self.index[scope].globs.iter().any(|&inner| self.is_visible(inner, asker)) {
            return None;
        }
        let mut given: Vec<Wanted> = self.index[scope].names.keys().copied().map(Wanted::Name).collect();
        if !self.possible_traits(scope, asker).is_empty() {
            given.push(Wanted::Traits);
        }
        Some(given)
    }
}
