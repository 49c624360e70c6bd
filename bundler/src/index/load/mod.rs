//! Reads a crate or a block into nodes, following modules, `include!` and macro calls by rustc's rules.
//!
//! Nothing here fails. What cannot be read becomes a broken node, so that a crate which is never reached does no harm.

mod calls;
mod definitions;
mod files;
mod imports;

use super::node::{Namespaces, Visibility};
use super::{Index, NodeId, NodeKind, Place, Position, Presence, Scope, ScopeId, Span, cfg};
use crate::syntax::item::{self, ItemKind, Outline, is_boundary, outline};
use crate::syntax::{Token, Tokens, intern};
use rustc_hash::FxHashMap;

pub struct Loader<'i, 'g> {
    index: &'i mut Index<'g>,
    /// Calls whose macros are not in textual scope. They wait until the items around them are known.
    pending_calls: Vec<NodeId>,
    new_scopes: Vec<ScopeId>,
}

impl<'i, 'g> Loader<'i, 'g> {
    pub fn new(index: &'i mut Index<'g>) -> Self {
        Loader { index, pending_calls: Vec::new(), new_scopes: Vec::new() }
    }

    pub fn load_block(mut self, tokens: &[Token], place: &Place) -> NodeId {
        let block = self.index.add_nested(NodeKind::Group, &[], place);
        let scope = self.add_scope(block);
        self.index.scopes[scope].is_block = true;
        self.collect(tokens, &mut Place { scope, position: Position::Statements, ..self.index.inside(block) });
        self.expand_pending_calls();
        block
    }

    /// Adds a child of `place.parent`.
    fn add(&mut self, kind: NodeKind, tokens: &[Token], place: &Place) -> NodeId {
        let node = self.index.add_nested(kind, tokens, place);
        if let Some(parent) = place.parent {
            self.index.nodes[parent].children.push(node);
        }
        node
    }

    fn add_scope(&mut self, owner: NodeId) -> ScopeId {
        let place = &self.index[owner].place;
        let parent = place.parent.is_some().then_some(place.scope);
        let scope =
            Scope { owner, parent, is_block: false, close: None, names: FxHashMap::default(), globs: Vec::new() };
        let scope = self.index.scopes.alloc(scope);
        self.new_scopes.push(scope);
        scope
    }

    fn name(&mut self, node: NodeId, name: &'static str, namespaces: Namespaces) {
        self.index.nodes[node].name = Some(name);
        self.index.nodes[node].namespaces = namespaces;
    }

    /// Makes a named node known in `scope`.
    fn bind(&mut self, node: NodeId, scope: ScopeId) {
        if let Some(name) = self.index[node].name {
            self.index.scopes[scope].names.entry(name).or_default().push(node);
        }
    }

    /// Adds a node for each item, and one for each stretch of statements between them.
    fn collect(&mut self, tokens: &[Token], place: &mut Place) {
        let mut code_start = 0;
        let mut at = 0;
        while at < tokens.len() {
            let rest = &tokens[at..];
            let may_start_item = at == code_start || is_boundary(tokens, at);
            if at == code_start && item::inner_attributes(rest).next().is_some() {
                at += 3;
                code_start = at;
            } else if may_start_item && let Some(item) = outline(rest, 0).filter(|item| item.kind != ItemKind::Let) {
                self.collect_code(&tokens[code_start..at], place);
                self.collect_item(&rest[..item.end], item, place);
                at += item.end;
                code_start = at;
            } else {
                at += 1;
            }
        }
        self.collect_code(&tokens[code_start..], place);
    }

    fn collect_code(&mut self, tokens: &[Token], place: &Place) {
        if tokens.iter().any(|token| !token.is(";")) {
            self.add(NodeKind::Code, tokens, place);
        }
    }

    fn collect_item(&mut self, tokens: &[Token], item: Outline, place: &mut Place) {
        let node = self.add(NodeKind::Group, tokens, place);
        let (last, header) = tokens.split_last().expect("an item has a keyword");
        self.set_span(node, &tokens[item.keyword]);
        self.index.nodes[node].visibility = self.visibility(&tokens[item.visibility..], place.scope);
        item::attributes(tokens).for_each(|attribute| self.apply_cfg(node, attribute));
        let name = tokens[item.keyword + 1..].iter().find(|token| token.is_name()).map(Token::name);
        let (kind, namespaces) = match item.kind {
            ItemKind::Use => return self.collect_use(node, &header[item.keyword + 1..]),
            ItemKind::ExternCrate => return self.collect_extern_crate(node, &header[item.keyword + 2..]),
            ItemKind::MacroRules => return self.collect_macro(node, item, place),
            ItemKind::MacroCall => return self.collect_call(node, item, place),
            ItemKind::Module => (self.collect_module(node, name.unwrap_or_default(), place), Namespaces::TYPE),
            ItemKind::Enum => (NodeKind::Enum(self.collect_variants(node, last.inner())), Namespaces::TYPE),
            ItemKind::Struct if last.is("{") => (NodeKind::Struct, Namespaces::TYPE),
            ItemKind::Struct => (NodeKind::Struct, Namespaces::TYPE_AND_VALUE),
            ItemKind::TypeAlias => (NodeKind::TypeAlias, Namespaces::TYPE),
            ItemKind::Function => (NodeKind::Function, Namespaces::VALUE),
            ItemKind::Const | ItemKind::Static => (NodeKind::Constant, Namespaces::VALUE),
            ItemKind::Trait => (NodeKind::Trait, Namespaces::TYPE),
            ItemKind::Impl => (NodeKind::Impl, Namespaces::NONE),
            ItemKind::ExternBlock => (NodeKind::ExternBlock, Namespaces::NONE),
            ItemKind::Let => (NodeKind::Code, Namespaces::NONE),
        };
        if matches!(kind, NodeKind::Trait | NodeKind::Impl | NodeKind::ExternBlock) {
            let position = if item.kind == ItemKind::ExternBlock { place.position } else { Position::Members };
            self.index.nodes[node].tokens = header.into();
            self.collect(last.inner(), &mut Place { position, ..self.index.inside(node) });
        }
        self.index.nodes[node].kind = kind;
        if let Some(name) = name.filter(|_| namespaces != Namespaces::NONE) {
            self.name(node, name, namespaces);
        }
        if place.position != Position::Members {
            self.bind(node, place.scope);
        }
    }

    /// An item can be cut where it is written, or from the macro body that made it, but not from a macro's arguments.
    fn set_span(&mut self, id: NodeId, keyword: &Token) {
        let node = &mut self.index.nodes[id];
        let (first, last) = (&node.tokens[0], &node.tokens[node.tokens.len() - 1]);
        node.span = if last.in_macro {
            self.index.template_items.get(&keyword.id).copied()
        } else {
            Some(Span { first: first.id, last: last.id, is_template: false })
        };
        // If a macro variable ended the item early, the span holds other code too.
        node.is_cuttable = node.span.is_some_and(|span| span.last == last.id);
    }

    /// Notes an attribute of `node`, if it is a cfg that is still open.
    fn apply_cfg(&mut self, node: NodeId, attribute: &[Token]) {
        if attribute.at(0) == "cfg" {
            let excludes_judge = cfg::excludes_judge(self.index, self.index[node].place.krate, attribute);
            let node = &mut self.index.nodes[node];
            node.presence =
                Presence::Under(intern(&format!("{}#[{}]", node.presence.attributes(), attribute.spelled())));
            node.place.is_on_judge &= !excludes_judge;
        }
    }

    /// The visibility that starts `tokens`.
    fn visibility(&self, tokens: &[Token], scope: ScopeId) -> Visibility {
        let modules = self.index.modules(scope);
        let restriction = match &tokens[..item::skip_visibility(tokens, 0)] {
            [] => return Visibility::Within(modules[0]),
            [_pub, parentheses] => parentheses.inner(),
            _ => return Visibility::Public,
        };
        let segments: Vec<&str> = restriction.iter().filter(|token| token.is_name()).map(Token::name).collect();
        let steps_up = if matches!(segments.first(), Some(&"self" | &"super")) {
            segments.iter().filter(|&&segment| segment == "super").count()
        } else {
            let steps_from_root = segments.iter().filter(|&&segment| segment != "crate").count();
            (modules.len() - 1).saturating_sub(steps_from_root)
        };
        modules.get(steps_up).map_or(Visibility::Public, |&module| Visibility::Within(module))
    }

    fn collect_variants(&mut self, node: NodeId, variants: &[Token]) -> ScopeId {
        let place = self.index.inside(node);
        let scope = self.add_scope(node);
        // A discriminant such as `1 << 2` would mislead a split that minds angle brackets.
        for variant in variants.split(|token| token.is(",")) {
            if let Some(name) = variant.get(item::skip_attributes(variant, 0)) {
                let variant = self.add(NodeKind::Variant, &[], &place);
                self.name(variant, name.name(), Namespaces::TYPE_AND_VALUE);
                self.bind(variant, scope);
            }
        }
        scope
    }
}
