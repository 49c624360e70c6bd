//! When a node is needed although no code names it.

use super::agenda::Fact;
use super::{Keep, Marker, impls, portable};
use crate::index::{Found, Index, Namespace, NodeId, NodeKind, Position};
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::Tokens;
use crate::syntax::item::{has_attribute, impl_header};
use rustc_hash::FxHashMap;

impl Marker<'_, '_> {
    /// Adds the rules for all that a crate's root or a nested node holds.
    pub(super) fn add_rules_within(&mut self, top: NodeId) {
        self.share_template(top);
        for node in descendants(self.index, top) {
            self.share_template(node);
            self.add_rules(node);
        }
    }

    /// A macro's body keeps an item for every call or for none.
    fn share_template(&mut self, node: NodeId) {
        let span = self.index[node].span.filter(|span| span.is_template);
        if let (Some(span), Some(parent)) = (span, self.index[node].place.parent) {
            self.agenda.when(&[Fact::Live(node)], Fact::TemplateUsed(span.first));
            self.agenda.when(&[Fact::TemplateUsed(span.first), Fact::Live(parent)], Fact::Live(node));
        }
    }

    fn add_rules(&mut self, id: NodeId) {
        let node = &self.index[id];
        let (tokens, place) = (node.tokens.clone(), node.place.clone());
        let has_unknown_effects = match node.kind {
            NodeKind::Code | NodeKind::Broken(_) => place.position != Position::Members && node.name.is_none(),
            NodeKind::Function | NodeKind::Constant => node.name == Some("_") || node.is_linked(),
            _ => false,
        };
        if has_unknown_effects {
            self.agenda.mark(id);
        } else if let Some(parent) = place.parent.filter(|_| self.stays_with_parent(id)) {
            self.agenda.when(&[Fact::Live(parent)], Fact::Live(id));
        }
        match self.index[id].kind {
            NodeKind::Import(_) | NodeKind::ExternCrate(_) if self.is_whole(place.krate) => self.keep_if_free(id),
            NodeKind::Impl => {
                let conditions = impls::conditions(self.index, &mut self.agenda, &tokens, &place);
                let is_inherent = impl_header(&tokens).of_trait.is_empty();
                self.agenda.when(&conditions, if is_inherent { Fact::MembersOffered(id) } else { Fact::Live(id) });
            }
            NodeKind::Function | NodeKind::Constant => impls::watch_inner_impls(self.index, &mut self.agenda, id),
            _ => {}
        }
    }

    fn stays_with_parent(&self, id: NodeId) -> bool {
        let node = &self.index[id];
        let is_in_local_macro = node.span.is_some_and(|span| {
            span.is_template && self.index.graph()[self.index.sources().krate(span.first)].is_local()
        });
        let may_hide_names = node.place.position != Position::Members && !matches!(node.kind, NodeKind::Impl);
        match node.kind {
            _ if !node.is_cuttable => true,
            _ if self.keep >= Keep::LocalMacros && is_in_local_macro && may_hide_names => true,
            NodeKind::Import(_) | NodeKind::ExternCrate(_) | NodeKind::Group | NodeKind::MacroArm => false,
            _ => self.is_whole(node.place.krate),
        }
    }

    fn is_whole(&self, krate: CrateId) -> bool {
        match self.keep {
            Keep::Nothing => false,
            Keep::Solution | Keep::LocalMacros => krate == SOLUTION,
            Keep::LocalCrates => self.index.graph()[krate].is_local(),
        }
    }

    /// In code that stays as written, so does an import that brings in no other crate and that the judge can compile.
    fn keep_if_free(&mut self, import: NodeId) {
        let found: Vec<Found> =
            Namespace::ALL.into_iter().flat_map(|space| self.index.meanings(import, space)).collect();
        let krate = self.index[import].place.krate;
        let is_own = found.iter().flat_map(Found::needed_nodes).all(|node| self.index[node].place.krate == krate);
        if is_own && !found.iter().any(|hit| portable::is_unix_only(self.index, hit, self.portability)) {
            self.agenda.mark(import);
        }
    }

    /// A private item that hides a glob's name stays as long as its module does.
    pub(super) fn keep_glob_shadows(&mut self) {
        for (scope, shadow) in &self.index.glob_shadows()[self.glob_shadows_seen..] {
            for node in shadow.needed_nodes() {
                self.agenda.when(&[Fact::Live(self.index[*scope].owner)], Fact::Live(node));
            }
        }
        self.glob_shadows_seen = self.index.glob_shadows().len();
    }

    /// rustc links a crate that is named anywhere, even in dead code, and it may then set the allocator.
    pub(super) fn mark_linked(&mut self, krate: CrateId) {
        let is_local = self.index.graph()[krate].is_local();
        for id in descendants(self.index, self.index.crates()[&krate].root) {
            let node = &self.index[id];
            if (is_local && node.is_linked()) || has_attribute(&node.tokens, "global_allocator") {
                self.agenda.add_with_blame(Fact::Live(id), None);
            }
        }
        for dependency in unloaded_but_named(self.index, krate) {
            self.index.root(dependency);
        }
    }
}

/// A node's children, their children and so on, in the order in which they are written.
fn descendants(index: &Index<'_>, top: NodeId) -> Vec<NodeId> {
    let mut found = Vec::new();
    let mut todo: Vec<NodeId> = index[top].children.iter().rev().copied().collect();
    while let Some(node) = todo.pop() {
        found.push(node);
        todo.extend(index[node].children.iter().rev());
    }
    found
}

/// The local dependencies that `krate` names only in code that has not been scanned.
fn unloaded_but_named(index: &Index<'_>, krate: CrateId) -> Vec<CrateId> {
    let graph = index.graph();
    let dependencies = graph[krate].deps.iter().map(|(name, &dependency)| (name.as_str(), dependency));
    let is_unloaded = |dependency: CrateId| graph[dependency].is_local() && !index.crates().contains_key(&dependency);
    let mut unloaded: FxHashMap<&str, CrateId> =
        dependencies.filter(|&(_, dependency)| is_unloaded(dependency)).collect();
    let mut named = Vec::new();
    if !unloaded.is_empty() {
        index.crates()[&krate].files.walk(&mut |tokens| {
            let is_path = |&at: &usize| tokens.at(at + 1) == "::" || matches!(tokens.before(at, 1), "use" | "crate");
            named.extend((0..tokens.len()).filter(is_path).filter_map(|at| unloaded.remove(tokens[at].name())));
        });
    }
    named
}
