//! Names the module that each library becomes: its own name, unless that would change what a name means.

use crate::index::{Extern, Index, Namespace, NodeId, NodeKind, Reference, Resolution, Start};
use crate::prune::Reachable;
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::{Path, Token};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

const RESERVED: [&str; 9] = ["cfkit_io", "std", "core", "alloc", "gen", "async", "await", "dyn", "try"];

pub type ModuleNames = BTreeMap<CrateId, String>;

/// Names every loaded library. Those that the solution reaches first get the first choice.
pub fn choose_names(index: &Index<'_>, reachable: &Reachable) -> ModuleNames {
    let graph = index.graph();
    let dependencies = &graph[SOLUTION].deps;
    let taken = names_in_use(index, reachable);
    let mut names = ModuleNames::new();
    let reached = reachable.nodes.iter().map(|&node| index[node].place.krate);
    for krate in reached.chain(index.crates().keys().copied()) {
        if krate == SOLUTION || names.contains_key(&krate) {
            continue;
        }
        let alias = dependencies.iter().find(|(_, dependency)| **dependency == krate).map(|(alias, _)| alias);
        let base = alias.unwrap_or(&graph[krate].name);
        let is_free = |name: &String| {
            !taken.contains(name.as_str())
                && dependencies.get(name).is_none_or(|&dependency| dependency == krate)
                && !names.values().any(|other| other == name)
        };
        let mut candidates = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
        names.insert(krate, candidates.find(is_free).expect("the candidates never end"));
    }
    names
}

/// The names that the solution's modules define, and those that its paths find elsewhere: in a glob, even one of std,
/// or in the prelude. A module of such a name would clash with the one or hide the other.
fn names_in_use(index: &Index<'_>, reachable: &Reachable) -> FxHashSet<&'static str> {
    let mut names = FxHashSet::from_iter(RESERVED);
    for scope in index.scopes().filter(|scope| !scope.is_block && index[scope.owner].place.krate == SOLUTION) {
        let is_type = |&node: &NodeId| match index[node].kind {
            NodeKind::Import(_) => reachable.imports.get(&node).is_some_and(|import| import.brings_type),
            _ => index[node].is_in(Namespace::Type),
        };
        names.extend(scope.names.iter().filter(|(_, nodes)| nodes.iter().any(is_type)).map(|(&name, _)| name));
    }
    for &node in reachable.nodes.iter().filter(|&&node| index[node].place.krate == SOLUTION) {
        if let NodeKind::Import(import) = &index[node].kind {
            names.extend(leading_type_name(index, &import.path, &reachable.imports[&node].resolution));
        }
        for reference in index.known_references(node).unwrap_or_default() {
            if let Reference::Path(path, resolution) = reference {
                names.extend(leading_type_name(index, path, resolution));
            }
        }
    }
    names
}

/// The name that a path looks up among the types and modules of one of the solution's own scopes, if it does.
fn leading_type_name(index: &Index<'_>, path: &Path, resolution: &Resolution) -> Option<&'static str> {
    match resolution.start {
        Start::InScope | Start::Unknown => {}
        Start::CrateKeyword(krate) | Start::AtRoot(krate) | Start::Extern(Extern::Crate(krate))
            if krate == SOLUTION => {}
        _ => return None,
    }
    let is_keyword = |segment: &&Token| matches!(segment.text, "crate" | "self" | "super");
    let position = path.segments.iter().take_while(is_keyword).count();
    let is_type = position + 1 < path.segments.len()
        || resolution.found.iter().any(|hit| hit.node().is_none_or(|node| index[node].is_in(Namespace::Type)));
    path.segments.get(position).filter(|_| is_type).map(Token::name)
}
