//! Turns `use` and `extern crate` into one node for each name.

use crate::lookup::Extern;
use crate::program::{Import, ImportForm, MACRO, NodeId, Program, Sort, TYPE, VALUE};
use crate::syntax::item::has_attribute;
use crate::syntax::{Path, Token, Tokens};
use std::rc::Rc;

impl Program<'_> {
    /// `tree` is what stands between `use` and `;`.
    pub(super) fn collect_use(&mut self, node: NodeId, tree: &[Token]) {
        let item = self.nodes[node].tokens.clone();
        self.nodes[node].tokens = item[..item.len() - tree.len() - 1].into();
        self.collect_tree(node, tree, Path::default(), None);
    }

    /// In a list, `entry` is the tree with its comma. Outside one, the tree is cut with its whole `use`.
    fn collect_tree(&mut self, parent: NodeId, tree: &[Token], mut path: Path, entry: Option<&[Token]>) {
        let Some(last) = tree.last() else { return };
        let node = self.add(Sort::Part, &[], &self.inside(parent));
        self.nodes[node].visible_in = self.nodes[parent].visible_in;
        self.nodes[node].span = entry.filter(|_| !last.in_macro).map(|entry| (entry[0].id, entry[entry.len() - 1].id));
        if tree.at(0) == "::" {
            path.leading_colons = Some(tree[0].clone());
        }
        let written = tree.split(|token| token.is("as")).next().unwrap_or(tree);
        path.segments.extend(written.iter().filter(|token| token.is_name()).cloned());
        if last.is("{") {
            for entry in last.inner().split_inclusive(|token| token.is(",")) {
                let tree = &entry[..entry.len() - usize::from(entry[entry.len() - 1].is(","))];
                self.collect_tree(node, tree, path.clone(), Some(entry));
            }
            return;
        }
        let is_self = path.segments.len() > 1 && path.last().is("self");
        path.segments.truncate(path.segments.len() - usize::from(is_self));
        let Some(own_name) = path.segments.last().map(Token::name) else {
            self.nodes[node].sort = Sort::Code;
            return;
        };
        let (form, name) = match last.text {
            "*" => (ImportForm::Glob, "*"),
            _ if written.len() < tree.len() => (ImportForm::Renamed, last.name()),
            _ => (ImportForm::Name, own_name),
        };
        let import = &mut self.nodes[node];
        import.spaces = if is_self || form == ImportForm::Glob { TYPE } else { TYPE | VALUE | MACRO };
        (import.sort, import.name, import.tokens) = (Sort::Import(Rc::new(Import { path, form })), name, tree.into());
        let scope = import.place.scope;
        match form {
            ImportForm::Glob => self.scopes[scope].globs.push(node),
            _ => self.bind(scope, name, node),
        }
    }

    /// `names` is `name` or `name as other`.
    pub(super) fn collect_extern_crate(&mut self, node: NodeId, names: &[Token]) {
        let (Some(original), Some(name)) = (names.first(), names.last()) else { return };
        let place = self.nodes[node].place.clone();
        let target = self.extern_crate(original.name(), place.krate);
        let path = Path { leading_colons: None, segments: vec![original.clone()] };
        let import = &mut self.nodes[node];
        import.sort = Sort::Import(Rc::new(Import { path, form: ImportForm::ExternCrate }));
        (import.name, import.spaces) = (name.name(), TYPE);
        let uses_macros = has_attribute(&import.tokens, "macro_use");
        self.bind(place.scope, name.name(), node);
        let loaded = self.loaded(place.krate);
        if place.scope == loaded.scope {
            loaded.externs.insert(name.name(), target);
        }
        if let (true, Extern::Crate(krate)) = (uses_macros, target) {
            loaded.macro_use.push(krate);
        }
    }
}
