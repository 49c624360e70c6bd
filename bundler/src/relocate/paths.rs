//! The edits that make each live path, visibility and macro mean the same once its crate is a module.

use super::edits::Edits;
use super::modules::ModuleNames;
use crate::edit::Edit;
use crate::edition::Edition;
use crate::index::{
    Extern, Import, ImportForm, Index, MacroCall, NodeId, NodeKind, Place, Reference, Resolution, Start,
};
use crate::inspect::PrintBuffer;
use crate::known::print_buffer;
use crate::prune::Reachable;
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::item::outline;
use crate::syntax::macro_rules::MacroRules;
use crate::syntax::{Path, Token, Tokens};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Relocated {
    pub edits: Edits,
    /// The `use` items that give each library's module its exported macros.
    pub exports: BTreeMap<CrateId, Vec<String>>,
}

pub fn relocate_all(
    index: &Index<'_>,
    reachable: &Reachable,
    names: &ModuleNames,
    edition: Edition,
    buffer: Option<&PrintBuffer>,
) -> Relocated {
    let mut relocator = Relocator { index, names, edition, buffer, edits: Edits::default(), exports: BTreeMap::new() };
    for (token, edit) in index.rewrites() {
        relocator.edits.record(token, edit.clone());
    }
    for &id in &reachable.nodes {
        let node = &index[id];
        match &node.kind {
            NodeKind::Import(import) => relocator.import(id, import, &reachable.imports[&id].resolution),
            NodeKind::ExternCrate(source) => relocator.extern_crate(id, *source),
            NodeKind::MacroRules(_) => relocator.macro_definition(id),
            _ => {}
        }
        for reference in index.known_references(id).unwrap_or_default() {
            match (reference, &node.kind) {
                (Reference::Path(path, resolution), _) => relocator.path(path, resolution, &node.place),
                (Reference::Macro(resolution), NodeKind::MacroCall(call)) => {
                    relocator.macro_call(call, resolution, &node.place);
                }
                (Reference::Visibility(restriction), _) => relocator.visibility(restriction, &node.place),
                (Reference::Rewrite(token, edit), _) => relocator.edits.record(token, edit.clone()),
                _ => {}
            }
        }
    }
    Relocated { edits: relocator.edits, exports: relocator.exports }
}

struct Relocator<'a, 'g> {
    index: &'a Index<'g>,
    names: &'a ModuleNames,
    edition: Edition,
    buffer: Option<&'a PrintBuffer>,
    edits: Edits,
    exports: BTreeMap<CrateId, Vec<String>>,
}

impl Relocator<'_, '_> {
    fn path_to(&self, krate: CrateId) -> String {
        if krate == SOLUTION { "crate".into() } else { format!("crate::{}", self.names[&krate]) }
    }

    fn path(&mut self, path: &Path, resolution: &Resolution, place: &Place) {
        match self.new_start(path, resolution, place) {
            Some(start) => self.restart(path, start),
            None if path.is_bare() => {}
            None => self.leave(path),
        }
    }

    fn import(&mut self, node: NodeId, import: &Import, resolution: &Resolution) {
        let Some(mut start) = self.new_start(&import.path, resolution, &self.index[node].place) else {
            return self.leave(&import.path);
        };
        // `use kit;` must go on binding that name.
        if let ([only], ImportForm::Name) = (&import.path.segments[..], import.form)
            && !self.index[node].tokens.iter().any(|token| token.is("self"))
            && start.rsplit("::").next() != Some(only.text)
        {
            start = format!("{start} as {}", only.text);
        }
        self.restart(&import.path, start);
    }

    fn restart(&mut self, path: &Path, start: String) {
        self.edits.respell(&path.segments[0], start);
        if let Some(colons) = &path.leading_colons {
            self.edits.respell(colons, "");
        }
    }

    /// Another expansion of the same tokens may need an edit, which must not spread to this one.
    fn leave(&mut self, path: &Path) {
        for token in path.leading_colons.iter().chain([&path.segments[0]]).filter(|token| token.in_macro) {
            self.edits.record(token, Edit::Unchanged);
        }
    }

    /// What stands for a path's first segment in the bundle, unless it can stay.
    fn new_start(&self, path: &Path, resolution: &Resolution, place: &Place) -> Option<String> {
        let first = &path.segments[0];
        let exported_name = || resolution.nodes().find_map(|node| self.exported_name(node));
        match resolution.start {
            // `local_inner_macros` implies a `$crate::` that is not written.
            Start::CrateKeyword(krate) if path.segments.len() > 1 && path.last().id == first.id => {
                Some(format!("${}::{}", self.path_to(krate), path.last().text))
            }
            Start::CrateKeyword(krate) => Some(self.path_to(krate)),
            Start::AtRoot(krate) => Some(format!("{}::{}", self.path_to(krate), first.text)),
            Start::Extern(Extern::Crate(krate)) if self.sees_module(path, krate, place) => Some(first.text.into()),
            Start::Extern(Extern::Crate(krate)) => Some(self.path_to(krate)),
            Start::Extern(Extern::Std(_)) if self.buffer.is_some_and(|it| it.redirected.contains(&first.id)) => {
                Some(print_buffer::MODULE.into())
            }
            Start::Extern(Extern::Std(_)) if place.krate == SOLUTION || matches!(first.text, "std" | "core") => None,
            Start::Extern(Extern::Std(_)) => Some("::std".into()),
            Start::Textual => exported_name(),
            Start::MacroUse(krate) => match exported_name() {
                Some(name) => Some(format!("crate::{name}")),
                None => Some(format!("{}::{}", self.path_to(krate), first.text)),
            },
            Start::InScope | Start::Unknown => None,
        }
    }

    /// The solution's own top level sees a library's module under the name by which it saw the crate.
    fn sees_module(&self, path: &Path, krate: CrateId, place: &Place) -> bool {
        let first = &path.segments[0];
        let is_at_top = place.krate == SOLUTION && first.site.is_none() && self.index.modules(place.scope).len() == 1;
        let may_be_hidden = || {
            let scopes = self.index.lexical_scopes(place.scope).into_iter().map(|scope| &self.index[scope]);
            let mut blocks = scopes.filter(|scope| scope.is_block);
            path.leading_colons.is_some()
                && blocks.any(|it| it.names.contains_key(first.name()) || !it.globs.is_empty())
        };
        is_at_top && self.names.get(&krate).is_some_and(|name| name == first.text) && !may_be_hidden()
    }

    /// `restriction` is what stands in `pub( )`.
    fn visibility(&mut self, restriction: &[Token], place: &Place) {
        let root = self.path_to(place.krate);
        if let [word] = restriction
            && word.is("crate")
        {
            let text = match self.index.modules(place.scope).len() {
                _ if place.krate == SOLUTION => "crate".into(),
                1 if !word.in_macro => "self".into(),
                2 if !word.in_macro => "super".into(),
                _ => format!("in {root}"),
            };
            self.edits.respell(word, text);
        } else if let Some((path, _)) = Path::parse(restriction, 1) {
            match path.segments[0].text {
                "self" | "super" => {}
                "crate" => self.restart(&path, root),
                // Edition 2015 starts at the root without saying so.
                module => self.restart(&path, format!("{root}::{module}")),
            }
        }
    }

    /// A module cannot have `#[macro_use] extern crate`, nor name a sibling that way, so it becomes a `use`.
    fn extern_crate(&mut self, id: NodeId, source: Extern) {
        let node = &self.index[id];
        let source = match source {
            Extern::Crate(krate) => self.path_to(krate),
            Extern::Std(_) if node.place.krate == SOLUTION => return,
            Extern::Std(_) => "::std".into(),
        };
        let [first, .., name, semicolon] = &node.tokens[..] else { return };
        let visibility = if node.tokens.iter().any(|token| token.is("pub")) { "pub " } else { "" };
        let text = format!("{}{visibility}use {source} as {};", node.presence.attributes(), name.text);
        self.edits.record(first, Edit::TextThrough(semicolon.id, text));
    }

    /// `#[macro_export]` puts a macro at the root of the whole file, so a library's gets its module's name in front.
    fn exported_name(&self, id: NodeId) -> Option<String> {
        let node = &self.index[id];
        let module = self.names.get(&node.place.krate).filter(|_| node.is_exported_macro())?;
        Some(format!("{module}__{}", node.name?))
    }

    /// Gives an exported macro its new name, and its module the old one.
    fn macro_definition(&mut self, id: NodeId) {
        let node = &self.index[id];
        let (Some(exported), Some(item)) = (self.exported_name(id), outline(&node.tokens, 0)) else { return };
        let name = &node.tokens[item.keyword + 2];
        let cfgs: String = self.index.ancestors(id).map(|outer| self.index[outer].presence.attributes()).collect();
        // rustc lets no path reach an exported macro that a macro made; textual scope may.
        let source = if name.in_macro { "" } else { "crate::" };
        let export = format!("{cfgs}pub use {source}{exported} as {};", name.text);
        self.exports.entry(node.place.krate).or_default().push(export);
        self.edits.respell(name, exported);
    }

    fn macro_call(&mut self, call: &MacroCall, resolution: &Resolution, place: &Place) {
        let name = call.path.last();
        // The libraries follow the solution, whose own macros are then in textual scope.
        let is_hidden = place.krate != SOLUTION && self.index.crates()[&SOLUTION].trailing_macros.contains(name.name());
        match (self.new_start(&call.path, resolution, place), resolution.start) {
            (Some(start), _) => self.restart(&call.path, start),
            _ if !call.path.is_bare() => self.leave(&call.path),
            (None, Start::Unknown) if is_hidden => self.edits.respell(name, format!("::std::{}", name.text)),
            (None, Start::InScope) if is_hidden => self.edits.respell(name, format!("self::{}", name.text)),
            _ if name.site.is_some() => self.edits.record(name, Edit::Unchanged),
            _ => {}
        }
        for &(definition, _) in &call.arms {
            if let NodeKind::MacroRules(rules) = &self.index[definition].kind {
                self.keep_matching(rules, call);
            }
        }
    }

    /// What `pat` and `expr` match grew in editions 2021 and 2024; the call must match as it did under Cargo.
    fn keep_matching(&mut self, rules: &MacroRules, call: &MacroCall) {
        let choice = |edition: Edition| rules.choice(call.arguments.inner(), edition);
        if rules.edition >= self.edition || choice(rules.edition) == choice(self.edition) {
            return;
        }
        for arm in &rules.arms {
            arm.matcher.inner().walk(&mut |tokens| {
                for specifier in (0..tokens.len()).filter(|&at| tokens.before(at, 3) == "$").map(|at| &tokens[at]) {
                    match specifier.text {
                        "pat" if rules.edition < Edition::E2021 => self.edits.respell(specifier, "pat_param"),
                        "expr" => self.edits.respell(specifier, "expr_2021"),
                        _ => {}
                    }
                }
            });
        }
    }
}
