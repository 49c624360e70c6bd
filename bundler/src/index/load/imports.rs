//! Turns `use` and `extern crate` into one node for each name.

use super::Loader;
use crate::index::node::Namespaces;
use crate::index::{Extern, Import, ImportForm, MacroUse, NodeId, NodeKind, Span};
use crate::syntax::item::{attribute_list, attributes};
use crate::syntax::{Path, Token, Tokens};
use std::rc::Rc;

impl Loader<'_, '_> {
    /// `tree` is what stands between `use` and `;`.
    pub(super) fn collect_use(&mut self, node: NodeId, tree: &[Token]) {
        let item = self.index[node].tokens.clone();
        self.index.nodes[node].tokens = item[..item.len() - tree.len() - 1].into();
        self.collect_tree(node, tree, Path::default(), None);
    }

    /// In a list, a tree has a `span`, which takes in its comma. Outside one, it is cut with its whole `use`.
    fn collect_tree(&mut self, parent: NodeId, tree: &[Token], mut path: Path, span: Option<Span>) {
        let Some(last) = tree.last() else { return };
        let place = self.index.inside(parent);
        let node = self.add(NodeKind::Group, &[], &place);
        self.index.nodes[node].visibility = self.index[parent].visibility;
        self.index.nodes[node].span = span;
        self.index.nodes[node].is_cuttable = span.is_some();
        if tree.at(0) == "::" {
            path.leading_colons = Some(tree[0].clone());
        }
        let before_alias = tree.split(|token| token.is("as")).next().unwrap_or(tree);
        path.segments.extend(before_alias.iter().filter(|token| token.is_name()).cloned());
        if last.is("{") {
            return self.collect_list(node, last.inner(), &path);
        }
        let is_self = path.segments.len() > 1 && path.last().is("self");
        if is_self {
            path.segments.pop();
        }
        let Some(own_name) = path.segments.last().map(Token::name) else {
            self.index.nodes[node].kind = NodeKind::Code;
            return;
        };
        let namespaces = if is_self { Namespaces::TYPE } else { Namespaces::ALL };
        let form = if last.is("*") {
            self.index.nodes[node].namespaces = Namespaces::TYPE;
            self.index.scopes[place.scope].globs.push(node);
            ImportForm::Glob
        } else if before_alias.len() < tree.len() {
            self.name(node, last.name(), namespaces);
            ImportForm::Renamed
        } else {
            self.name(node, own_name, namespaces);
            ImportForm::Name
        };
        self.index.nodes[node].kind = NodeKind::Import(Rc::new(Import { path, form }));
        self.index.nodes[node].tokens = tree.into();
        self.bind(node, place.scope);
    }

    fn collect_list(&mut self, list: NodeId, entries: &[Token], prefix: &Path) {
        for entry in entries.split_inclusive(|token| token.is(",")) {
            let (first, last) = (&entry[0], &entry[entry.len() - 1]);
            let tree = if last.is(",") { &entry[..entry.len() - 1] } else { entry };
            let span = (!last.in_macro).then_some(Span { first: first.id, last: last.id, is_template: false });
            self.collect_tree(list, tree, prefix.clone(), span);
        }
    }

    /// `names` is `name` or `name as other`.
    pub(super) fn collect_extern_crate(&mut self, node: NodeId, names: &[Token]) {
        let (Some(original), Some(name)) = (names.first(), names.last()) else { return };
        let place = self.index[node].place.clone();
        let source = match self.index.graph[place.krate].deps.get(original.name()) {
            Some(&dependency) => Extern::Crate(dependency),
            None if original.is("self") => Extern::Crate(place.krate),
            None => Extern::Std(original.name()),
        };
        self.index.nodes[node].kind = NodeKind::ExternCrate(source);
        self.name(node, name.name(), Namespaces::TYPE);
        self.bind(node, place.scope);
        let tokens = self.index[node].tokens.clone();
        let loaded = self.index.loaded(place.krate);
        if place.scope == loaded.scope {
            loaded.externs.insert(name.name(), (source, node));
        }
        for attribute in attributes(&tokens).filter(|attribute| attribute.at(0) == "macro_use") {
            let listed = || attribute_list(attribute).iter().map(|entry| entry[0].name()).collect();
            loaded.macro_uses.push(MacroUse { source, names: (attribute.len() > 1).then(listed) });
        }
    }
}
