//! Stage 4: each crate becomes a module of the solution, and paths, visibilities and macros follow it.
//!
//! Only a path's first segment ever changes. The pruner has just resolved it, so it calls in here as it goes.

mod variants;

pub use variants::{Plan, relocate};

use crate::edits::Edit;
use crate::error::Result;
use crate::lookup::{Extern, Resolution, Start};
use crate::program::{Call, Import, NodeId, Place, Program, Scope, Sort, TYPE};
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::item::{has_attribute, outline};
use crate::syntax::{Path, Token, Tokens};

const RESERVED: [&str; 8] = ["std", "core", "alloc", "gen", "async", "await", "dyn", "try"];

impl Program<'_> {
    /// The module that a library becomes: its own name, unless the solution or another library has taken that.
    pub fn module_name(&mut self, krate: CrateId) -> String {
        if let Some(name) = &self.crates[&krate].module {
            return name.clone();
        }
        let graph = self.graph;
        let alias = graph.crates[SOLUTION].deps.iter().find(|(_, dep)| **dep == krate).map(|(alias, _)| alias);
        let base = alias.unwrap_or(&graph.crates[krate].name);
        let is_own = |scope: &Scope| !scope.is_block && self.nodes[scope.owner].place.krate == SOLUTION;
        let modules: Vec<_> = (0..self.scopes.len()).filter(|&scope| is_own(&self.scopes[scope])).collect();
        let mut candidates = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
        let is_free = |name: &String| {
            !RESERVED.contains(&name.as_str())
                && graph.crates[SOLUTION].deps.get(name).is_none_or(|&dep| dep == krate)
                && self.crates.values().all(|other| other.module.as_ref() != Some(name))
                && modules.iter().all(|&scope| self.lexical(name, TYPE, scope).is_empty())
        };
        let name = candidates.find(is_free).unwrap_or_default();
        self.loaded(krate).module = Some(name.clone());
        name
    }

    fn path_to(&mut self, krate: CrateId) -> String {
        if krate == SOLUTION { "crate".into() } else { format!("crate::{}", self.module_name(krate)) }
    }

    /// `keeps_name` is for an import of a single segment, whose name must survive the change.
    pub fn relocate_path(&mut self, path: &Path, resolution: &Resolution, place: &Place, keeps_name: bool) {
        let first = &path.segments[0];
        let mut text = match resolution.start {
            // `local_inner_macros` implies a `$crate::` that is not written.
            Start::CrateKeyword(krate) if path.segments.len() > 1 && path.last().id == first.id => {
                format!("${}::{}", self.path_to(krate), path.last().text)
            }
            Start::CrateKeyword(krate) => self.path_to(krate),
            Start::AtRoot(krate) => format!("{}::{}", self.path_to(krate), first.text),
            Start::Extern(Extern::Crate(krate)) => {
                // The solution's own top level sees the module as it saw the crate.
                let is_at_top = place.krate == SOLUTION && first.site == 0 && self.modules(place.scope).len() == 1;
                let is_seen =
                    is_at_top && krate != SOLUTION && self.lexical(first.name(), TYPE, place.scope).is_empty();
                if is_seen && self.module_name(krate) == first.text { first.text.into() } else { self.path_to(krate) }
            }
            Start::Extern(Extern::Std) if place.krate != SOLUTION && !matches!(first.text, "std" | "core") => {
                "::std".into()
            }
            Start::Textual | Start::MacroUse => {
                let Some(name) = resolution.found.iter().find_map(|hit| self.exported_name(hit.node?)) else { return };
                if resolution.start == Start::MacroUse { format!("crate::{name}") } else { name }
            }
            _ => return,
        };
        if keeps_name && text.rsplit("::").next() != Some(first.text) {
            text = format!("{text} as {}", first.text);
        }
        self.edits.replace(first, text);
        if let Some(colons) = &path.leading_colons {
            self.edits.replace(colons, "");
        }
    }

    /// `restriction` is what stands in `pub( )`.
    pub fn relocate_visibility(&mut self, restriction: &[Token], place: &Place) {
        if let [word] = restriction
            && word.is("crate")
        {
            let text = match self.modules(place.scope).len() {
                _ if place.krate == SOLUTION => "crate".into(),
                1 if !word.in_macro => "self".into(),
                2 if !word.in_macro => "super".into(),
                _ => format!("in {}", self.path_to(place.krate)),
            };
            self.edits.replace(word, text);
        } else if let Some((path, _)) = Path::parse(restriction, 1) {
            let resolution = self.resolve(&path, TYPE, place, true);
            self.relocate_path(&path, &resolution, place, false);
        }
    }

    /// A module cannot have `#[macro_use] extern crate`, nor name a sibling that way, so it becomes a `use`.
    pub fn relocate_extern_crate(&mut self, node: NodeId, import: &Import) {
        let (tokens, krate) = (self.nodes[node].tokens.clone(), self.nodes[node].place.krate);
        let source = match self.extern_crate(import.path.last().name(), krate) {
            Extern::Crate(target) => self.path_to(target),
            Extern::Std if krate == SOLUTION => return,
            Extern::Std => "::std".into(),
        };
        let visibility = if tokens.iter().any(|token| token.is("pub")) { "pub " } else { "" };
        let text = format!("{}{visibility}use {source} as {};", self.nodes[node].cfg, tokens.before(tokens.len(), 2));
        self.edits.record(&tokens[0], Edit::TextThrough(tokens[tokens.len() - 1].id, text));
    }

    /// `#[macro_export]` puts a macro at the root of the whole file, so a library's gets its module's name in front.
    fn exported_name(&mut self, node: NodeId) -> Option<String> {
        let (definition, krate) = (&self.nodes[node], self.nodes[node].place.krate);
        let is_exported =
            matches!(definition.sort, Sort::Macro(_)) && has_attribute(&definition.tokens, "macro_export");
        (is_exported && krate != SOLUTION).then(|| format!("{}__{}", self.module_name(krate), self.nodes[node].name))
    }

    /// Gives an exported macro its new name, and its module the old one.
    pub fn relocate_definition(&mut self, node: NodeId) {
        let tokens = self.nodes[node].tokens.clone();
        let (Some(exported), Some(item)) = (self.exported_name(node), outline(&tokens, 0)) else { return };
        let name = &tokens[item.keyword + 2];
        let cfgs: String = self.ancestry(node).map(|outer| self.nodes[outer].cfg).collect();
        // rustc lets no path reach an exported macro that a macro made; textual scope may.
        let source = if name.in_macro { "" } else { "crate::" };
        let export = format!("{cfgs}pub use {source}{exported} as {};", name.text);
        self.loaded(self.nodes[node].place.krate).exports.push(export);
        self.edits.replace(name, exported);
    }

    pub fn relocate_call(&mut self, call: &Call, resolution: &Resolution, place: &Place) -> Result<()> {
        let (name, start) = (call.path.last(), resolution.start);
        let is_moved = start == Start::MacroUse
            || (start == Start::Textual && call.arms.iter().any(|&(node, _)| self.exported_name(node).is_some()));
        if call.path.is_bare() && !is_moved {
            // The libraries follow the solution, whose own macros are then in textual scope.
            let is_hidden = place.krate != SOLUTION && self.crates[&SOLUTION].trailing_macros.contains(name.name());
            match start {
                Start::Unknown if is_hidden => self.edits.replace(name, format!("::std::{}", name.text)),
                Start::InScope if is_hidden => self.edits.replace(name, format!("self::{}", name.text)),
                _ if name.site != 0 => self.edits.record(name, Edit::Same),
                _ => {}
            }
        }
        call.arms.iter().try_for_each(|&(definition, _)| self.keep_matching(definition, call))
    }

    /// What `pat` and `expr` match grew in editions 2021 and 2024; the call must match as it did under Cargo.
    fn keep_matching(&mut self, node: NodeId, call: &Call) -> Result<()> {
        let Sort::Macro(definition) = self.nodes[node].sort.clone() else { return Ok(()) };
        let (edition, choice) =
            (self.graph.edition(), |edition: u16| definition.choice(call.arguments.inner(), edition));
        if definition.edition == edition || choice(definition.edition) == choice(edition) {
            return Ok(());
        }
        if definition.edition > edition {
            let reason = format!("edition {edition} would match this call of `{}!` differently", call.path.last().text);
            return Err(self.refusal(call.site(), &reason, "set `edition = \"2024\"` in the solution's Cargo.toml"));
        }
        for arm in &definition.arms {
            arm.matcher.inner().walk(&mut |tokens| {
                for index in (0..tokens.len()).filter(|&index| tokens.before(index, 3) == "$") {
                    match tokens.at(index) {
                        "pat" if definition.edition < 2021 => self.edits.replace(&tokens[index], "pat_param"),
                        "expr" => self.edits.replace(&tokens[index], "expr_2021"),
                        _ => {}
                    }
                }
            });
        }
        Ok(())
    }
}
