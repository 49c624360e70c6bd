//! Methods and associated items. Types are not inferred, so these are matched by name: a member of a live trait or
//! type is kept once code that can see its crate uses that name.

use super::Marker;
use super::rules::Action;
use crate::lookup::{ANY_TRAIT, Found};
use crate::program::{NodeId, Place, Program, ScopeId, Sort, TYPE};
use crate::resolve::CrateId;
use crate::syntax::item::{generics, impl_header};
use crate::syntax::{Id, Path, Token, Tokens, split_commas};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Modules of std with no trait whose methods need an import.
const WITHOUT_TRAITS: [&str; 9] = ["arch", "boxed", "cell", "collections", "marker", "num", "string", "time", "vec"];

/// Members by name, each with the way to its trait.
type TraitMembers = FxHashMap<&'static str, Vec<(NodeId, Found)>>;

#[derive(Default)]
pub struct Members {
    mentions: FxHashMap<&'static str, Vec<Mention>>,
    /// Members that are kept as soon as they are mentioned.
    offered: FxHashMap<&'static str, Vec<NodeId>>,
    /// The traits that each scope has or imports, by their members' names.
    traits: FxHashMap<ScopeId, TraitMembers>,
    closures: FxHashMap<CrateId, BTreeSet<CrateId>>,
}

#[derive(Clone, Copy)]
struct Mention {
    krate: CrateId,
    usage: Usage,
    blame: Id,
}

/// How a member's name is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// `X::name` can mean any member.
    Path,
    /// `x.name(…)` can only mean a method, with at least and at most so many arguments. rustc picks a method by its
    /// name alone, but had it picked one that takes another number, the crate would not compile.
    Method(usize, usize),
}

impl Usage {
    /// The method call whose name `rest` follows, if it is one.
    pub fn of_call(rest: &[Token]) -> Option<Usage> {
        match rest.at(0) {
            "(" => Some(arity(rest[0].inner())).map(|(least, most)| Usage::Method(least, most)),
            "::" => Some(Usage::Method(0, usize::MAX)),
            _ => None,
        }
    }

    fn allows(self, member: &[Token]) -> bool {
        let Usage::Method(least, most) = self else { return true };
        let after_name = member.iter().position(|token| token.is("fn")).and_then(|index| member.get(index + 2..));
        let parameters = after_name.and_then(|rest| generics(rest).1.first()).map_or(&[][..], Token::inner);
        let is_open = parameters.iter().any(|token| token.is("#"));
        let count = split_commas(parameters).len().saturating_sub(1);
        parameters.iter().any(|token| token.is("self")) && (is_open || (least..=most).contains(&count))
    }
}

/// Bounds the number of arguments: a comma after `|` or `<` may be a closure's or a type's, and a cfg may remove any.
fn arity(arguments: &[Token]) -> (usize, usize) {
    let count = |tokens: &[Token]| tokens.split_inclusive(|token| token.is(",")).count();
    match arguments.iter().position(|token| matches!(token.text, "|" | "<" | "<<")) {
        _ if arguments.iter().any(|token| token.is("#")) => (0, usize::MAX),
        Some(doubt) => (count(&arguments[..=doubt]), count(arguments)),
        None => (count(arguments), count(arguments)),
    }
}

impl Marker<'_, '_> {
    pub(super) fn mention(&mut self, name: &'static str, usage: Usage, place: &Place) {
        for scope in self.lexical_scopes(place.scope) {
            self.list_traits(scope);
            let mut traits = Vec::new();
            if let Some(members) = self.members.traits.get_mut(&scope).and_then(|traits| traits.get_mut(name)) {
                let used = members.extract_if(.., |(member, _)| usage.allows(&self.program.nodes[*member].tokens));
                traits.extend(used.map(|(_, way)| way));
            }
            self.mark_all(&traits);
            // Whatever hides one of these traits must go on hiding it.
            for node in traits.iter().filter(|way| !way.via.is_empty()).flat_map(|way| way.node.iter().chain(&way.via))
            {
                let namesakes = self.program.find(scope, self.program.nodes[*node].name, TYPE, Some(scope), false);
                self.mark_all(&namesakes);
            }
        }
        let mention = Mention { krate: place.krate, usage, blame: self.blame };
        let known = self.members.mentions.entry(name).or_default();
        if !known.iter().any(|other| (other.krate, other.usage) == (place.krate, usage)) {
            known.push(mention);
            self.members.offered.remove(name).unwrap_or_default().into_iter().for_each(|member| self.offer(member));
        }
    }

    /// Code in `scope` is live.
    pub(super) fn enter(&mut self, scope: ScopeId) {
        self.lexical_scopes(scope).into_iter().for_each(|scope| self.list_traits(scope));
    }

    fn lexical_scopes(&self, scope: ScopeId) -> Vec<ScopeId> {
        let scopes = &self.program.scopes;
        let outward = std::iter::successors(Some(scope), |&at| scopes[at].parent.filter(|_| scopes[at].is_block));
        outward.filter(|&scope| !scopes[scope].names.is_empty() || !scopes[scope].globs.is_empty()).collect()
    }

    /// Lists the bundled traits in a scope. Imports from std that may be traits, and its globs, are simply kept.
    fn list_traits(&mut self, scope: ScopeId) {
        if self.members.traits.contains_key(&scope) {
            return;
        }
        let mut found = Vec::new();
        let from_std = self.program.search(scope, Some(scope), ANY_TRAIT, &mut |program, scope, asker, via| {
            found.extend(possible_traits(program, scope, asker).into_iter().map(|hit| hit.through(via)));
            true
        });
        self.mark_all(&from_std);
        let mut traits = TraitMembers::default();
        for hit in found {
            match hit.node {
                None => self.mark_all(&[hit]),
                Some(node) if matches!(self.program.nodes[node].sort, Sort::Trait) => {
                    for member in self.program.members(node) {
                        traits.entry(self.program.nodes[member].name).or_default().push((member, hit.clone()));
                    }
                }
                Some(_) => {}
            }
        }
        self.members.traits.insert(scope, traits);
    }

    /// A trait is live, or the type of an inherent impl is.
    pub(super) fn offer_members(&mut self, holder: NodeId) {
        for member in self.program.members(holder) {
            match self.program.nodes[member].sort {
                Sort::Value => self.offer(member),
                _ => self.mark(member),
            }
        }
    }

    fn offer(&mut self, member: NodeId) {
        let (node, graph) = (&self.program.nodes[member], self.program.graph);
        let closures = &mut self.members.closures;
        let applies = |mention: &&Mention| {
            let closure = closures.entry(mention.krate).or_insert_with(|| graph.closure(mention.krate));
            closure.contains(&node.place.krate) && mention.usage.allows(&node.tokens)
        };
        match self.members.mentions.get(node.name).into_iter().flatten().find(applies) {
            Some(mention) => {
                let blame = std::mem::replace(&mut self.blame, mention.blame);
                self.mark(member);
                self.blame = blame;
            }
            None => self.members.offered.entry(node.name).or_default().push(member),
        }
    }

    /// A trait impl keeps exactly the members that its trait keeps; all of them, if std may call them.
    pub(super) fn link_members(&mut self, implementation: NodeId) {
        let node = &self.program.nodes[implementation];
        let (tokens, place) = (node.tokens.clone(), node.place.clone());
        let of_trait = impl_header(tokens.splitn(2, |token| token.is("impl")).last().unwrap_or_default()).of_trait;
        if of_trait.is_empty() {
            return;
        }
        let found = Path::parse(of_trait, 0).map(|(path, _)| self.program.resolve(&path, TYPE, &place, false).found);
        let traits: Option<Vec<NodeId>> = found.and_then(|found| found.iter().map(|hit| hit.node).collect());
        let mut declared: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
        for member in traits.iter().flatten().flat_map(|&node| self.program.members(node)) {
            declared.entry(self.program.nodes[member].name).or_default().push(member);
        }
        for member in self.program.members(implementation) {
            let name = self.program.nodes[member].name;
            let Some(declarations) = declared.get(name).filter(|_| !name.is_empty()) else {
                self.mark(member);
                continue;
            };
            for &declaration in declarations {
                self.when(&[declaration], Action::Mark(member));
                self.when(&[member], Action::Mark(declaration));
            }
        }
    }
}

/// What a scope's own traits and imports mean. No trait of std has a lower-case name.
fn possible_traits(program: &mut Program<'_>, scope: ScopeId, asker: Option<ScopeId>) -> Vec<Found> {
    let is_type = |node: &NodeId| matches!(program.nodes[*node].sort, Sort::Trait | Sort::Import(_));
    let mut named: Vec<NodeId> = program.scopes[scope].names.values().flatten().copied().filter(is_type).collect();
    named.retain(|&node| program.is_visible(node, asker));
    named.sort_unstable();
    let meanings = |node: NodeId| {
        let is_no_trait = match &program.nodes[node].sort {
            Sort::Import(import) => match &import.path.segments[..] {
                [std, module, .., _]
                    if matches!(std.text, "std" | "core" | "alloc") && WITHOUT_TRAITS.contains(&module.text) =>
                {
                    true
                }
                _ => import.path.last().name().starts_with(char::is_lowercase),
            },
            _ => false,
        };
        program.meanings(node, TYPE).into_iter().filter(move |hit| hit.node.is_some() || !is_no_trait)
    };
    named.into_iter().flat_map(meanings).collect()
}
