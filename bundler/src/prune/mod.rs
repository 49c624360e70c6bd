//! Stage 3: find what the solution can reach. Everything else is cut.
//!
//! A live node makes live all that it refers to. Nodes that nothing names, such as impls and methods, wait on
//! conditions instead ([`rules`], [`members`]). Whatever is in doubt is kept.

mod agenda;
mod impls;
mod members;
mod portable;
mod rules;

#[cfg(test)]
mod tests;

use crate::error::{Error, Result};
use crate::index::{Found, Import, Index, MacroCall, Namespace, NodeId, NodeKind, Reference, Resolution};
use crate::judge::Portability;
use crate::known::std_library;
use crate::resolve::SOLUTION;
use crate::syntax::{Path, Token, TokenId};
use agenda::{Agenda, Blame, Fact};
use members::Members;
use rustc_hash::{FxHashMap, FxHashSet};

/// What stays although the solution cannot reach it. Each keeps more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Keep {
    Nothing,
    Solution,
    /// Also the named items and the calls in the bodies of the user's macros, which may hide other names.
    LocalMacros,
    LocalCrates,
}

/// Function bodies, by their opening braces.
pub type Bodies = FxHashSet<TokenId>;

#[derive(Default)]
pub struct Reachable {
    /// The live nodes, in the order in which they were reached.
    pub nodes: Vec<NodeId>,
    /// What `main` may mean.
    pub main: Vec<NodeId>,
    blames: FxHashMap<NodeId, Blame>,
    pub imports: FxHashMap<NodeId, LiveImport>,
    /// The bodies that live functions do without.
    pub dropped_bodies: Bodies,
    /// The refusal that is due if rustc accepts the bundle although a macro call could not be followed. Usually such a
    /// call is a mistake, which rustc explains better.
    pub unfollowed_call: Option<Error>,
    /// An import of Unix-only traits that was left out. If it was needed after all, rustc rejects the bundle.
    pub unix_import: Option<TokenId>,
}

pub struct LiveImport {
    /// In the namespace for which it is kept.
    pub resolution: Resolution,
    pub brings_type: bool,
}

impl Reachable {
    pub fn contains(&self, node: NodeId) -> bool {
        self.blames.contains_key(&node)
    }

    /// The solution's token that led to a live node.
    pub fn blame(&self, node: NodeId) -> Option<TokenId> {
        *self.blames.get(&node)?
    }
}

/// What `unused_bodies` refer to does not count.
pub fn prune(index: &mut Index<'_>, keep: Keep, unused_bodies: &Bodies, portability: Portability) -> Result<Reachable> {
    let mut marker = Marker {
        index,
        keep,
        unused_bodies,
        portability,
        agenda: Agenda::default(),
        members: Members::default(),
        glob_shadows_seen: 0,
        reachable: Reachable::default(),
    };
    marker.mark_main();
    let mut searched = FxHashSet::default();
    loop {
        marker.run()?;
        let Some(&krate) = marker.index.crates().keys().find(|&krate| !searched.contains(krate)) else {
            return Ok(marker.reachable);
        };
        searched.insert(krate);
        marker.mark_linked(krate);
    }
}

struct Marker<'a, 'g> {
    index: &'a mut Index<'g>,
    keep: Keep,
    unused_bodies: &'a Bodies,
    portability: Portability,
    agenda: Agenda,
    members: Members,
    glob_shadows_seen: usize,
    reachable: Reachable,
}

impl Marker<'_, '_> {
    fn mark_main(&mut self) {
        let root = self.index.root(SOLUTION);
        self.agenda.mark(root);
        if let Some(scope) = self.index[root].contents() {
            let main = self.index.lookup(scope, "main", Namespace::Value);
            self.reachable.main = main.iter().filter_map(Found::node).collect();
            self.agenda.mark_all(&main);
        }
    }

    fn run(&mut self) -> Result<()> {
        loop {
            self.keep_glob_shadows();
            match self.agenda.take_next() {
                None => return Ok(()),
                Some(Fact::Live(node)) => self.visit(node).map_err(|error| self.with_blame(error, node))?,
                Some(Fact::MembersOffered(holder)) => self.offer_members(holder),
                Some(Fact::TemplateUsed(_) | Fact::ModuleNamed(_) | Fact::AnyOf(_)) => {}
            }
        }
    }

    fn with_blame(&self, error: Error, node: NodeId) -> Error {
        match self.reachable.blame(node).filter(|_| self.index[node].place.krate != SOLUTION) {
            Some(blame) => {
                error.with_note(&format!("the solution needs it for {}", self.index.sources().word_and_place(blame)))
            }
            None => error,
        }
    }

    fn visit(&mut self, node: NodeId) -> Result<()> {
        self.reachable.nodes.push(node);
        self.reachable.blames.insert(node, self.agenda.blame);
        portable::check_node(self.index, node)?;
        match self.index[node].place.parent {
            Some(parent) => self.agenda.mark(parent),
            // By the orphan rule, a crate's impls can only matter once something in it is live.
            None => self.add_rules_within(node),
        }
        match self.index[node].kind.clone() {
            NodeKind::Import(import) => return self.visit_import(node, &import),
            NodeKind::ExternCrate(_) => self.agenda.mark_all(&self.index.meanings(node, Namespace::Type)),
            NodeKind::MacroCall(call) => self.visit_call(node, &call),
            NodeKind::Trait => self.offer_members(node),
            NodeKind::Impl => self.link_members(node),
            _ => {}
        }
        if holds_code(&self.index[node].kind) {
            self.enter(self.index[node].place.scope);
        }
        self.index.references(node)?.iter().try_for_each(|reference| self.follow(node, reference))
    }

    fn follow(&mut self, from: NodeId, reference: &Reference) -> Result<()> {
        match reference {
            Reference::Path(path, resolution) => {
                self.blame_on(path.last(), from);
                self.use_path(from, path, resolution)?;
            }
            Reference::Macro(resolution) => {
                if let NodeKind::MacroCall(call) = self.index[from].kind.clone() {
                    self.use_path(from, &call.path, resolution)?;
                }
            }
            Reference::Member(name, usage) => {
                self.blame_on(name, from);
                self.mention(name.name(), *usage, from);
            }
            &Reference::Nested(node) => {
                let nested = &self.index[node];
                if matches!(nested.kind, NodeKind::Body) && self.unused_bodies.contains(&nested.tokens[0].id) {
                    self.reachable.dropped_bodies.insert(nested.tokens[0].id);
                } else {
                    self.agenda.mark(node);
                    self.add_rules_within(node);
                }
            }
            Reference::Visibility(_) | Reference::Rewrite(..) | Reference::Stringified(_) => {}
            Reference::Fastout(..) | Reference::Cfg(..) => {}
        }
        Ok(())
    }

    fn use_path(&mut self, from: NodeId, path: &Path, resolution: &Resolution) -> Result<()> {
        self.agenda.mark_all(&resolution.found);
        // The path may name nothing at all. With the way to it kept, rustc says just that.
        self.agenda.mark_all(&resolution.dead_ends);
        for module in resolution.found.iter().filter_map(Found::outside_path).filter_map(std_library::rare_module) {
            self.agenda.add(Fact::ModuleNamed(module));
        }
        portable::check_path(self.index, from, path, resolution, self.portability)
    }

    /// One namespace is enough for an import to compile: that of whatever needed it, if anything did.
    fn visit_import(&mut self, node: NodeId, import: &Import) -> Result<()> {
        let mut resolutions = Vec::new();
        for namespace in Namespace::ALL {
            if self.index[node].is_in(namespace) {
                resolutions.push(self.index.resolve_import(node, &import.path, namespace));
            }
        }
        let brings_type = !self.index.meanings(node, Namespace::Type).is_empty();
        let rank = |hit: &Found| hit.node().map(|target| self.agenda.is_live(target));
        let best = resolutions.into_iter().max_by_key(|resolution| resolution.found.iter().map(rank).max());
        let resolution = best.expect("every import is in the type namespace");
        self.use_path(node, &import.path, &resolution)?;
        self.reachable.imports.insert(node, LiveImport { resolution, brings_type });
        Ok(())
    }

    fn visit_call(&mut self, node: NodeId, call: &MacroCall) {
        self.blame_on(call.path.last(), node);
        for &(definition, arm) in &call.arms {
            // If no arm matches, rustc needs them all to say why.
            let arms = &self.index[definition].children;
            arm.map_or(&arms[..], |arm| &arms[arm..=arm]).iter().for_each(|&arm| self.agenda.mark(arm));
            self.agenda.mark(definition);
        }
        let is_unfollowed = !call.arms.is_empty() && call.arms.iter().all(|(_, arm)| arm.is_none());
        if is_unfollowed && self.reachable.unfollowed_call.is_none() {
            let reason = format!("the bundler cannot follow this call of `{}!` within its limits", call.name());
            let refusal = self.index.sources().refusal(call.site(), &reason, "write the code without this macro");
            self.reachable.unfollowed_call = Some(refusal);
        }
    }

    fn blame_on(&mut self, token: &Token, holder: NodeId) {
        if self.index[holder].place.krate == SOLUTION {
            self.agenda.blame = Some(token.origin());
        }
    }
}

/// Whether a node's own tokens may use the traits that are in scope.
fn holds_code(kind: &NodeKind) -> bool {
    use NodeKind::*;
    !matches!(kind, Module(_) | Group | Variant | ExternCrate(_) | MacroRules(_) | MacroArm)
}
