//! Name resolution: which nodes a path may mean, and which imports it goes through.
//!
//! Local variables and generic parameters are not tracked, so a name that they shadow still counts as used.

mod found;
mod globs;
mod scopes;

pub use found::{Extern, Found, Resolution, Start};
pub use scopes::ResolverCache;

use super::{Index, Namespace, NodeId, NodeKind, Place, ScopeId};
use crate::edition::Edition;
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::{Path, Token, TokenKind};

pub struct Resolver<'i, 'g> {
    index: &'i mut Index<'g>,
}

/// Where a path is written. Edition 2015 reads the two differently, and only an import can be just a crate's name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PathKind {
    InCode,
    InImport,
}

impl<'i, 'g> Resolver<'i, 'g> {
    pub fn new(index: &'i mut Index<'g>) -> Self {
        Resolver { index }
    }

    pub fn resolve_path(&mut self, path: &Path, namespace: Namespace, place: &Place) -> Resolution {
        self.resolve(path, namespace, place, PathKind::InCode)
    }

    fn resolve(&mut self, path: &Path, namespace: Namespace, place: &Place, kind: PathKind) -> Resolution {
        let namespace_at = |position| if position + 1 == path.segments.len() { namespace } else { Namespace::Type };
        let (start, found) = self.first_segment(path, namespace_at(0), place, kind);
        let mut resolution = Resolution { start, found, first_member: path.segments.len(), dead_ends: Vec::new() };
        for (position, segment) in path.segments.iter().enumerate().skip(1) {
            for outer in std::mem::take(&mut resolution.found) {
                let inner = self.child(&outer, segment, namespace_at(position), place);
                let is_module = outer.node().is_some_and(|node| matches!(self.index[node].kind, NodeKind::Module(_)));
                if inner.is_empty() && is_module {
                    resolution.dead_ends.push(outer);
                } else if inner.is_empty() {
                    resolution.first_member = resolution.first_member.min(position);
                    resolution.found.push(outer.followed_by(segment.name()));
                } else {
                    resolution.found.extend(inner.into_iter().map(|hit| hit.through(&outer.via)));
                }
            }
        }
        resolution
    }

    /// What `segment` means after a module or an enum.
    fn child(&mut self, outer: &Found, segment: &Token, namespace: Namespace, place: &Place) -> Vec<Found> {
        let Some(scope) = outer.node().and_then(|node| self.index[node].contents()) else { return Vec::new() };
        if segment.is("super") {
            return self.module_above(scope, 1);
        }
        let asker = self.index.modules(place.scope)[0];
        self.find(scope, segment.name(), namespace, Some(asker)).or_from_std(segment.name())
    }

    fn first_segment(
        &mut self,
        path: &Path,
        namespace: Namespace,
        place: &Place,
        kind: PathKind,
    ) -> (Start, Vec<Found>) {
        let first = &path.segments[0];
        let name = first.name();
        if let Some((start, module)) = self.keyword_segment(first, place) {
            return (start, if namespace == Namespace::Type { module } else { Vec::new() });
        }
        let is_global = path.leading_colons.is_some();
        let starts_at_root =
            (is_global || kind == PathKind::InImport) && self.index.sources.edition(first.id) == Edition::E2015;
        if starts_at_root && !matches!(name, "std" | "core") {
            let root = self.index.crates[&place.krate].scope;
            return (Start::AtRoot(place.krate), self.find(root, name, namespace, Some(root)).or_from_std(name));
        }
        if !is_global && namespace == Namespace::Macro {
            let textual = self.index.textual_macros(name, place);
            if !textual.is_empty() {
                return (Start::Textual, textual.into_iter().map(Found::at).collect());
            }
        }
        let in_scope = if is_global { Vec::new() } else { self.lexical(name, namespace, place.scope) };
        if !in_scope.is_empty() {
            return (Start::InScope, in_scope);
        }
        let in_prelude = match namespace {
            Namespace::Macro => self.macro_prelude(name, place.krate),
            Namespace::Type if kind == PathKind::InImport || !path.is_bare() => self.extern_prelude(name, place.krate),
            _ => None,
        };
        let unknown = || if namespace == Namespace::Type { vec![Found::outside(name)] } else { Vec::new() };
        in_prelude.unwrap_or_else(|| (Start::Unknown, unknown()))
    }

    /// The module that `crate`, `$crate`, `self` or `super` means.
    fn keyword_segment(&mut self, segment: &Token, place: &Place) -> Option<(Start, Vec<Found>)> {
        match segment.text {
            "crate" => {
                let is_macros_own = segment.kind == TokenKind::DollarCrate;
                let krate = if is_macros_own { self.index.sources.krate(segment.id) } else { place.krate };
                Some((Start::CrateKeyword(krate), vec![Found::at(self.index.root(krate))]))
            }
            "self" => Some((Start::InScope, self.module_above(place.scope, 0))),
            "super" => Some((Start::InScope, self.module_above(place.scope, 1))),
            _ => None,
        }
    }

    /// A macro that `#[macro_use] extern crate` brings, of which the last wins, or that another crate's macro defined.
    fn macro_prelude(&mut self, name: &'static str, krate: CrateId) -> Option<(Start, Vec<Found>)> {
        for macro_use in self.index.crates[&krate].macro_uses.clone().into_iter().rev() {
            if macro_use.names.as_ref().is_some_and(|listed| !listed.contains(&name)) {
                continue;
            }
            let source = match macro_use.source {
                Extern::Crate(source) => source,
                Extern::Std("alloc") if matches!(name, "vec" | "format") => break,
                Extern::Std(_) if macro_use.names.is_some() => break,
                Extern::Std(_) => continue,
            };
            let root = self.index.root(source);
            let Some(scope) = self.index[root].contents() else { continue };
            let found = self.find(scope, name, Namespace::Macro, None).found;
            if !found.is_empty() {
                return Some((Start::MacroUse(source), found));
            }
        }
        let late = self.index.crates[&krate].late_macros.iter().rfind(|&&node| self.index[node].name == Some(name))?;
        Some((Start::Textual, vec![Found::at(*late)]))
    }

    fn extern_prelude(&mut self, name: &str, krate: CrateId) -> Option<(Start, Vec<Found>)> {
        let source = self.index.extern_prelude(name, krate)?;
        let mut root = self.extern_root(source);
        // The solution's `extern crate alloc` stays as it is written, so its paths go on needing it.
        if krate == SOLUTION && matches!(source, Extern::Std(_)) {
            root.via.extend(self.index.crates[&krate].externs.get(name).map(|&(_, item)| item));
        }
        Some((Start::Extern(source), vec![root]))
    }

    fn extern_root(&mut self, source: Extern) -> Found {
        match source {
            Extern::Crate(krate) => Found::at(self.index.root(krate)),
            Extern::Std(name) => Found::outside(name),
        }
    }

    /// The module `steps` above a scope's own.
    fn module_above(&self, scope: ScopeId, steps: usize) -> Vec<Found> {
        let owner = |&module: &ScopeId| -> NodeId { self.index[module].owner };
        self.index.modules(scope).get(steps).map(owner).map(Found::at).into_iter().collect()
    }
}
