//! Methods and associated items. Types are not inferred, so these are matched by name: a member of a live trait or
//! type is kept once code that can see its crate uses that name.

use super::agenda::{Blame, Fact};
use super::{Marker, portable};
use crate::index::{Found, Namespace, NodeId, NodeKind, ScopeId};
use crate::resolve::CrateId;
use crate::syntax::item::impl_header;
use crate::syntax::{Path, Usage};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Members by name, each with the way to its trait.
type TraitMembers = FxHashMap<&'static str, Vec<(NodeId, Found)>>;

#[derive(Default)]
pub struct Members {
    mentions: FxHashMap<&'static str, Vec<Mention>>,
    /// Members that are kept as soon as they are mentioned.
    offered: FxHashMap<&'static str, Vec<NodeId>>,
    /// The bundled traits that each scope has or imports.
    traits: FxHashMap<ScopeId, TraitMembers>,
    /// The crates whose types each crate's code can meet.
    closures: FxHashMap<CrateId, BTreeSet<CrateId>>,
}

struct Mention {
    krate: CrateId,
    usage: Usage,
    blame: Blame,
}

impl Marker<'_, '_> {
    /// The live node `from` uses the name of a member.
    pub(super) fn mention(&mut self, name: &'static str, usage: Usage, from: NodeId) {
        let place = &self.index[from].place;
        let krate = place.krate;
        for scope in self.index.lexical_scopes(place.scope) {
            self.mark_traits_with(name, usage, scope);
        }
        let known = self.members.mentions.entry(name).or_default();
        if known.iter().any(|other| other.krate == krate && other.usage == usage) {
            return;
        }
        known.push(Mention { krate, usage, blame: self.agenda.blame });
        for member in self.members.offered.remove(name).unwrap_or_default() {
            self.offer(member, name);
        }
    }

    fn mark_traits_with(&mut self, name: &'static str, usage: Usage, scope: ScopeId) {
        self.list_traits(scope);
        let Some(members) = self.members.traits.get_mut(&scope).and_then(|traits| traits.get_mut(name)) else { return };
        let used = members.extract_if(.., |(member, _)| usage.may_mean(&self.index[*member].tokens));
        let traits: Vec<Found> = used.map(|(_, way)| way).collect();
        self.agenda.mark_all(&traits);
        // Whatever hides one of these traits must go on hiding it.
        for node in traits.iter().filter(|way| !way.via.is_empty()).flat_map(Found::needed_nodes) {
            if let Some(name) = self.index[node].name {
                self.agenda.mark_all(&self.index.lookup(scope, name, Namespace::Type));
            }
        }
    }

    /// Code in `scope` is live.
    pub(super) fn enter(&mut self, scope: ScopeId) {
        for scope in self.index.lexical_scopes(scope) {
            self.list_traits(scope);
        }
    }

    /// Lists the bundled traits in a scope. The methods of std's are not known, so their imports are simply kept.
    fn list_traits(&mut self, scope: ScopeId) {
        if self.members.traits.contains_key(&scope) {
            return;
        }
        let mut traits = TraitMembers::default();
        for hit in self.index.traits_in(scope) {
            if let Some(node) = hit.node() {
                for member in self.index.members(node) {
                    if let Some(name) = self.index[member].name {
                        traits.entry(name).or_default().push((member, hit.clone()));
                    }
                }
            } else if portable::is_unix_only(self.index, &hit, self.portability) {
                let import = hit.via.first().and_then(|&import| self.index[import].tokens.first());
                self.reachable.unix_import = self.reachable.unix_import.or(import.map(|token| token.id));
            } else {
                self.agenda.mark_all(&[hit]);
            }
        }
        self.members.traits.insert(scope, traits);
    }

    /// A trait is live, or the type of an inherent impl is.
    pub(super) fn offer_members(&mut self, holder: NodeId) {
        for member in self.index.members(holder) {
            match (&self.index[member].kind, self.index[member].name) {
                (NodeKind::Function | NodeKind::Constant, Some(name)) => self.offer(member, name),
                _ => self.agenda.mark(member),
            }
        }
    }

    fn offer(&mut self, member: NodeId, name: &'static str) {
        let node = &self.index[member];
        for mention in self.members.mentions.get(name).into_iter().flatten() {
            let closure = self.members.closures.entry(mention.krate);
            let closure = closure.or_insert_with(|| self.index.graph().closure(mention.krate));
            if closure.contains(&node.place.krate) && mention.usage.may_mean(&node.tokens) {
                return self.agenda.add_with_blame(Fact::Live(member), mention.blame);
            }
        }
        self.members.offered.entry(name).or_default().push(member);
    }

    /// A trait impl keeps exactly the members that its trait keeps; all of them, if std may call them.
    pub(super) fn link_members(&mut self, implementation: NodeId) {
        let (tokens, place) = (self.index[implementation].tokens.clone(), self.index[implementation].place.clone());
        let of_trait = impl_header(&tokens).of_trait;
        if of_trait.is_empty() {
            return;
        }
        let mut declared: FxHashMap<Option<&str>, Vec<NodeId>> = FxHashMap::default();
        if let Some((path, _)) = Path::parse(of_trait, 0) {
            let found = self.index.resolve(&path, Namespace::Type, &place).found;
            let bundled_traits: Option<Vec<NodeId>> = found.iter().map(Found::node).collect();
            for member in bundled_traits.into_iter().flatten().flat_map(|node| self.index.members(node)) {
                declared.entry(self.index[member].name).or_default().push(member);
            }
            declared.remove(&None);
        }
        for member in self.index.members(implementation) {
            let Some(declarations) = declared.get(&self.index[member].name) else {
                self.agenda.mark(member);
                continue;
            };
            for &declaration in declarations {
                self.agenda.when(&[Fact::Live(declaration)], Fact::Live(member));
                self.agenda.when(&[Fact::Live(member)], Fact::Live(declaration));
            }
        }
    }
}
