//! What one name means in one scope, through its imports and globs, which may form cycles.

use super::{Found, Resolution};
use crate::program::{ImportForm, MACRO, NodeId, Program, ScopeId, Sort, Spaces, TYPE, VALUE};
use crate::syntax::Path;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

type Imported = FxHashMap<(NodeId, Spaces), Rc<[Found]>>;
/// Gets a scope, the module to which its names must be visible, and the globs on the way; says whether to go on.
type Visit<'v, 'g> = &'v mut dyn FnMut(&mut Program<'g>, ScopeId, Option<ScopeId>, &[NodeId]) -> bool;

/// The globs that may give each name. Those that may give any are under `*`.
type GlobIndex = FxHashMap<&'static str, Vec<NodeId>>;

/// Stands for a name in a search for traits.
pub const ANY_TRAIT: &str = "trait";
/// Up to this many globs are simply tried in turn.
const FEW_GLOBS: usize = 8;

#[derive(Default)]
pub struct Lookups {
    /// The names of all `macro_rules!` macros.
    pub macro_names: FxHashSet<&'static str>,
    imports: FxHashMap<ScopeId, Imported>,
    /// Private items that were found to hide a glob's name. They must stay, or the name would show through.
    pub screens: Vec<Found>,
    /// By scope and asker, for scopes with many globs.
    glob_indexes: FxHashMap<ScopeId, FxHashMap<Option<ScopeId>, GlobIndex>>,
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
        scopes.for_each(|scope| drop((self.imports.remove(&scope), self.glob_indexes.remove(&scope))));
    }
}

impl<'g> Program<'g> {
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
    pub fn find(
        &mut self,
        scope: ScopeId,
        name: &str,
        space: Spaces,
        asker: Option<ScopeId>,
        must_exist: bool,
    ) -> Vec<Found> {
        let mut found = Vec::new();
        let from_std = self.search(scope, asker, name, &mut |program, scope, asker, via| {
            let mut is_settled = false;
            for node in program.scopes[scope].names.get(name).cloned().unwrap_or_default() {
                let hits = program.meanings(node, space);
                is_settled |= hits.iter().any(|hit| hit.node.is_some()) && !program.is_conditional(node);
                if program.is_visible(node, asker) {
                    found.extend(hits.into_iter().map(|hit| hit.through(via)));
                } else if !hits.is_empty() && program.globs_offer(scope, name) {
                    let is_proc_macro =
                        |hit: &Found| hit.node.is_some_and(|node| matches!(program.nodes[node].sort, Sort::ProcMacro));
                    let hits: Vec<Found> = hits.into_iter().filter(|hit| !is_proc_macro(hit)).collect();
                    program.lookups.screens.extend(hits);
                }
            }
            !is_settled
        });
        if found.is_empty() && must_exist { from_std } else { found }
    }

    /// Whether any scope that the globs of `scope` pass on has `name`.
    fn globs_offer(&mut self, scope: ScopeId, name: &str) -> bool {
        let mut is_offered = false;
        let from_std = self.search(scope, self.scopes[scope].parent, name, &mut |program, other, _, _| {
            is_offered |= other != scope && program.scopes[other].names.contains_key(name);
            !is_offered
        });
        is_offered || !from_std.is_empty()
    }

    /// Visits `scope` and the scopes that its globs lead to and that may have `name`. Returns the globs of std.
    pub fn search(&mut self, scope: ScopeId, asker: Option<ScopeId>, name: &str, visit: Visit<'_, 'g>) -> Vec<Found> {
        let (mut seen, mut from_std) = (FxHashSet::default(), Vec::new());
        let mut todo = vec![(scope, asker, Vec::new())];
        while let Some((scope, asker, via)) = todo.pop() {
            if !visit(self, scope, asker, &via) || self.scopes[scope].globs.is_empty() {
                continue;
            }
            // A glob passes on only what both its own module and the asker can see.
            let both =
                asker.and_then(|asker| self.outward(scope).find(|&outer| self.outward(asker).any(|s| s == outer)));
            for glob in self.globs_for(scope, both, name) {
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

    /// The globs of `scope` that may give `name` to `asker`. The index keeps lookups through a prelude of thousands of
    /// modules from taking quadratic time.
    fn globs_for(&mut self, scope: ScopeId, asker: Option<ScopeId>, name: &str) -> Vec<NodeId> {
        let is_indexed = self.lookups.glob_indexes.get(&scope).is_some_and(|known| known.contains_key(&asker));
        if !is_indexed {
            let (globs, cycles_met) = (self.scopes[scope].globs.clone(), self.lookups.under_way.cycles_met);
            if globs.len() <= FEW_GLOBS {
                return globs;
            }
            let mut index = GlobIndex::default();
            for &glob in &globs {
                self.names_behind(glob, asker).into_iter().for_each(|name| index.entry(name).or_default().push(glob));
            }
            if cycles_met != self.lookups.under_way.cycles_met && !self.lookups.under_way.open.is_empty() {
                return globs;
            }
            self.lookups.glob_indexes.entry(scope).or_default().insert(asker, index);
        }
        let index = &self.lookups.glob_indexes[&scope][&asker];
        [name, "*"].iter().filter_map(|key| index.get(key)).flatten().copied().collect()
    }

    fn names_behind(&mut self, glob: NodeId, asker: Option<ScopeId>) -> Vec<&'static str> {
        let targets = self.meanings(glob, TYPE);
        let only = if let [only] = &targets[..] { only.node.and_then(|node| self.contents(node)) } else { None };
        let is_seen = |node: &NodeId| self.is_visible(*node, asker);
        let Some(inner) = only.map(|inner| &self.scopes[inner]).filter(|inner| !inner.globs.iter().any(is_seen)) else {
            return vec!["*"];
        };
        let may_be_trait =
            |node: &NodeId| matches!(self.nodes[*node].sort, Sort::Trait | Sort::Import(_)) && is_seen(node);
        inner
            .names
            .keys()
            .copied()
            .chain(inner.names.values().flatten().any(may_be_trait).then_some(ANY_TRAIT))
            .collect()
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
