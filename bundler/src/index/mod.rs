//! Stage 2: the solution and its libraries, as a tree of nodes whose names can be resolved.
//!
//! The index is lazy: a crate is read when a name first leads to it, and a node's code when its references are first
//! asked for. That is why queries take `&mut self`. They only ever add to the index, and what they add is true of the
//! sources whatever is cut later, so one index serves every strategy. No other stage can write to it.
//!
//! Loading, resolving and scanning need one another, as they do in rustc. Each is a worker that borrows the index, and
//! reaches the other two only through the methods in this file.

mod cfg;
mod constants;
mod load;
mod names;
mod node;
mod scan;
mod settle;
mod sources;

#[cfg(test)]
mod tests;

pub use names::{Extern, Found, Resolution, Start};
pub use node::{
    Import, ImportForm, MacroCall, Namespace, Node, NodeId, NodeKind, Place, Position, Presence, Scope, ScopeId, Span,
};
pub use scan::Reference;
pub use sources::{SourceFile, Sources};

use crate::edit::Edit;
use crate::error::Result;
use crate::resolve::{Build, CrateId, Graph};
use crate::syntax::{Path, Token, TokenId};
use la_arena::Arena;
use load::Loader;
use names::{Resolver, ResolverCache};
use node::{Namespaces, Visibility};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::rc::Rc;

pub struct Index<'g> {
    graph: &'g Graph,
    sources: Sources<'g>,
    nodes: Arena<Node>,
    scopes: Arena<Scope>,
    crates: BTreeMap<CrateId, LoadedCrate>,
    references: FxHashMap<NodeId, Rc<[Reference]>>,
    /// The items written in macros' bodies that can be cut from there, by their keywords.
    template_items: FxHashMap<TokenId, Span>,
    /// The names of all `macro_rules!` macros.
    macro_names: FxHashSet<&'static str>,
    /// The names of those whose calls may have to give way to their expansions.
    macros_to_write_out: FxHashSet<&'static str>,
    rewrites: Vec<(Token, Edit)>,
    platform_cfgs: FxHashMap<TokenId, BTreeSet<String>>,
    resolver_cache: ResolverCache,
}

pub struct LoadedCrate {
    pub root: NodeId,
    pub scope: ScopeId,
    /// Each file as a `{ }` group, the root first.
    pub files: Vec<Token>,
    /// The contents of the root's inner attributes. A library's first file no longer has them.
    pub attributes: Vec<Vec<Token>>,
    pub build: Build,
    /// The names of the macros still in textual scope at its end.
    pub trailing_macros: FxHashSet<&'static str>,
    /// The `extern crate` items at the root, by the names that they give.
    externs: FxHashMap<&'static str, (Extern, NodeId)>,
    macro_uses: Vec<MacroUse>,
    /// Macros that another crate's macro defined, too late to enter the textual scope.
    late_macros: Vec<NodeId>,
    /// How many more tokens its macro calls may produce.
    token_budget: usize,
}

/// A `#[macro_use] extern crate`.
#[derive(Clone)]
struct MacroUse {
    source: Extern,
    /// `None` stands for all of the crate's macros.
    names: Option<Vec<&'static str>>,
}

impl std::ops::Index<NodeId> for Index<'_> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl std::ops::Index<ScopeId> for Index<'_> {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id]
    }
}

/// Queries that may read more of the sources.
impl<'g> Index<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Index {
            graph,
            sources: Sources::new(graph),
            nodes: Arena::new(),
            scopes: Arena::new(),
            crates: BTreeMap::new(),
            references: FxHashMap::default(),
            template_items: FxHashMap::default(),
            macro_names: FxHashSet::default(),
            macros_to_write_out: FxHashSet::default(),
            rewrites: Vec::new(),
            platform_cfgs: FxHashMap::default(),
            resolver_cache: ResolverCache::default(),
        }
    }

    /// A crate's root module.
    pub fn root(&mut self, krate: CrateId) -> NodeId {
        if let Some(loaded) = self.crates.get(&krate) {
            return loaded.root;
        }
        // The imports that are being resolved are another crate's, and no part of any cycle in this one.
        let open_imports = std::mem::take(&mut self.resolver_cache.open_imports);
        let root = Loader::new(self).load_crate(krate);
        self.resolver_cache.open_imports = open_imports;
        root
    }

    /// All that a node's own code refers to.
    pub fn references(&mut self, node: NodeId) -> Result<Rc<[Reference]>> {
        if !self.references.contains_key(&node) {
            let references = scan::references(self, node)?;
            self.references.insert(node, references.into());
        }
        Ok(self.references[&node].clone())
    }

    /// What `path` may mean at `place`, with its last segment in `namespace`.
    pub fn resolve(&mut self, path: &Path, namespace: Namespace, place: &Place) -> Resolution {
        Resolver::new(self).resolve_path(path, namespace, place)
    }

    /// The same for the path of an import, in which the import itself does not count.
    pub fn resolve_import(&mut self, import: NodeId, path: &Path, namespace: Namespace) -> Resolution {
        Resolver::new(self).resolve_import(import, path, namespace)
    }

    /// What `name` means to the code in `scope`, without looking at the scopes around it.
    pub fn lookup(&mut self, scope: ScopeId, name: &'static str, namespace: Namespace) -> Vec<Found> {
        Resolver::new(self).find(scope, name, namespace, Some(scope)).found
    }

    /// What a named node stands for in one namespace: itself, or what it imports.
    pub fn meanings(&mut self, node: NodeId, namespace: Namespace) -> Vec<Found> {
        Resolver::new(self).meanings(node, namespace)
    }

    /// The traits that `scope` has or imports, and its imports from std that may be traits.
    pub fn traits_in(&mut self, scope: ScopeId) -> Vec<Found> {
        Resolver::new(self).traits_in(scope)
    }

    /// A node for a block that has items or macro statements, with these as its children.
    fn load_block(&mut self, tokens: &[Token], place: &Place) -> NodeId {
        Loader::new(self).load_block(tokens, place)
    }

    /// A node for a macro call within an expression, a type or a pattern, with its expansion as its children.
    fn load_call(&mut self, path: Path, tokens: &[Token], place: &Place) -> NodeId {
        Loader::new(self).load_call(path, tokens, place)
    }

    /// The file that an `include!` names. `place` moves into its folder.
    fn load_included(&mut self, call: &MacroCall, place: &mut Place) -> Result<Token> {
        Loader::new(self).read_included(call, place)
    }
}

/// What has been read so far.
impl<'g> Index<'g> {
    pub fn graph(&self) -> &'g Graph {
        self.graph
    }

    pub fn sources(&self) -> &Sources<'g> {
        &self.sources
    }

    pub fn crates(&self) -> &BTreeMap<CrateId, LoadedCrate> {
        &self.crates
    }

    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        self.nodes.iter()
    }

    pub fn scopes(&self) -> impl Iterator<Item = &Scope> {
        self.scopes.values()
    }

    /// A node's references, if they have been asked for.
    pub fn known_references(&self, node: NodeId) -> Option<&[Reference]> {
        self.references.get(&node).map(|references| &references[..])
    }

    /// The edits that put files in place of `mod` and `include!`, and values in place of cfgs.
    pub fn rewrites(&self) -> &[(Token, Edit)] {
        &self.rewrites
    }

    /// The cfgs that are left to the final compiler, by the token of their name.
    pub fn platform_cfgs(&self) -> &FxHashMap<TokenId, BTreeSet<String>> {
        &self.platform_cfgs
    }

    /// Private items that were found to hide a glob's name. They must stay, or the name would show through.
    pub fn glob_shadows(&self) -> &[(ScopeId, Found)] {
        &self.resolver_cache.glob_shadows
    }

    /// A node, and those that hold it.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(node), |&node| self[node].place.parent)
    }

    /// A scope, and those that hold it.
    fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        successors(Some(scope), |&scope| self[scope].parent)
    }

    /// The scopes whose names are seen in `scope`: the blocks around it, and their module.
    pub fn lexical_scopes(&self, scope: ScopeId) -> Vec<ScopeId> {
        successors(Some(scope), |&inner| self[inner].parent.filter(|_| self[inner].is_block)).collect()
    }

    /// The modules around a scope, from its own to the crate root.
    pub fn modules(&self, scope: ScopeId) -> Vec<ScopeId> {
        self.outward(scope).filter(|&scope| !self[scope].is_block).collect()
    }

    /// The functions, constants and types of a trait or impl, including those that macros make.
    pub fn members(&self, holder: NodeId) -> Vec<NodeId> {
        let expand = |&child: &NodeId| match self[child].kind {
            NodeKind::MacroCall(_) | NodeKind::Group => self.members(child),
            _ => vec![child],
        };
        let children = self[holder].children.iter();
        children.filter(|&&child| self[child].place.position == Position::Members).flat_map(expand).collect()
    }

    /// The nearest `macro_rules!` called `name` above `place`, and any others that an open cfg may uncover.
    pub fn textual_macros(&self, name: &str, place: &Place) -> Vec<NodeId> {
        let mut found = Vec::new();
        if !self.macro_names.contains(name) {
            return found;
        }
        let is_apart = |&node: &NodeId| self.outward(place.scope).all(|outer| self[outer].owner != node);
        for definition in place.macros().filter(|&definition| self[definition].name == Some(name)) {
            found.push(definition);
            if self.ancestors(definition).take_while(is_apart).all(|node| self[node].presence == Presence::Always) {
                break;
            }
        }
        found
    }

    /// What the name of a crate means at the start of a path in `krate`.
    fn extern_prelude(&self, name: &str, krate: CrateId) -> Option<Extern> {
        match (self.crates[&krate].externs.get(name), self.graph[krate].deps.get(name)) {
            (Some(&(declared, _)), _) => Some(declared),
            (None, Some(&dependency)) => Some(Extern::Crate(dependency)),
            (None, None) => ["std", "core"].into_iter().find(|&std| std == name).map(Extern::Std),
        }
    }

    /// The place of a node's children.
    pub fn inside(&self, node: NodeId) -> Place {
        let place = &self[node].place;
        Place { parent: Some(node), depth: place.depth + 1, ..place.clone() }
    }
}

/// For the workers.
impl Index<'_> {
    /// Adds a node that has no name and cannot be cut. It is no child of its parent, which refers to it instead.
    fn add_nested(&mut self, kind: NodeKind, tokens: &[Token], place: &Place) -> NodeId {
        self.nodes.alloc(Node {
            kind,
            name: None,
            namespaces: Namespaces::NONE,
            visibility: Visibility::Public,
            place: place.clone(),
            children: Vec::new(),
            tokens: tokens.into(),
            span: None,
            is_cuttable: false,
            presence: Presence::Always,
        })
    }

    fn loaded(&mut self, krate: CrateId) -> &mut LoadedCrate {
        self.crates.get_mut(&krate).expect("code is only seen in loaded crates")
    }
}
