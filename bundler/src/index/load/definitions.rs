//! The definitions of macros.

use super::Loader;
use crate::index::node::{Namespaces, TextualScope, Visibility};
use crate::index::{NodeId, NodeKind, Place, Span};
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::item::{Outline, attribute_list, attributes, is_boundary, outline};
use crate::syntax::macro_rules::{MacroRules, repetition};
use crate::syntax::{Token, TokenKind, Tokens, is_call};
use std::rc::Rc;

impl Loader<'_, '_> {
    pub(super) fn collect_macro(&mut self, node: NodeId, item: Outline, place: &mut Place) {
        let tokens = self.index[node].tokens.clone();
        let [keyword, _bang, name, rules, ..] = &tokens[item.keyword..] else { return };
        let mut rules = rules.inner().to_vec();
        let exports = attributes(&tokens).filter(|attribute| attribute.at(0) == "macro_export");
        if exports.flat_map(attribute_list).any(|option| option.at(0) == "local_inner_macros") {
            rules = qualify_calls(&rules);
        }
        let definition = MacroRules::parse(&rules, self.index.sources.edition(keyword.id));
        for arm in &definition.arms {
            let child = self.add(NodeKind::MacroArm, &[], &self.index.inside(node));
            if self.must_be_written_out(arm.body.inner(), place.krate) {
                self.index.macros_to_write_out.insert(name.name());
            }
            // What a macro's arguments or another macro's body hold cannot be cut.
            if !keyword.in_macro {
                self.note_template_items(arm.body.inner(), true);
            }
            if !keyword.in_macro && !self.index.graph[place.krate].is_local() {
                self.index.nodes[child].span = Some(Span { first: arm.matcher.id, last: arm.last, is_template: false });
            }
            self.index.nodes[child].is_cuttable = true;
        }
        self.index.nodes[node].kind = NodeKind::MacroRules(Rc::new(definition));
        self.name(node, name.name(), Namespaces::MACRO);
        if self.index[node].is_exported_macro() {
            self.index.nodes[node].visibility = Visibility::Public;
            self.bind(node, self.index.crates[&place.krate].scope);
        }
        self.index.macro_names.insert(name.name());
        place.textual_scope = Some(Rc::new(TextualScope { definition: node, earlier: place.textual_scope.take() }));
    }

    /// Whether a macro's body or expansion may make an item that one file has no way to share between calls, itself or
    /// through another macro: a module with a file, a library's exported macro, or an import from the crate it is given.
    pub(super) fn must_be_written_out(&self, tokens: &[Token], krate: CrateId) -> bool {
        let is_given_crate = |name: &Token| {
            let is_from_caller = name.site.is_none() && self.index.sources.krate(name.id) == krate;
            is_from_caller && self.index.graph[krate].deps.contains_key(name.name())
        };
        let mut is_found = false;
        tokens.walk(&mut |tokens| {
            is_found |= (0..tokens.len()).any(|at| match (tokens.at(at), tokens.at(at + 1)) {
                ("mod", "$") => tokens.at(at + 3) == ";",
                ("mod", _) => tokens.at(at + 2) == ";",
                ("macro_export", _) => krate != SOLUTION,
                ("use", "$") => tokens.at(at + 2) != "crate",
                ("use", "::") => tokens.at(at + 2) == "$" || tokens.get(at + 2).is_some_and(is_given_crate),
                ("use", _) => tokens.get(at + 1).is_some_and(is_given_crate),
                (name, "!") => self.index.macros_to_write_out.contains(name),
                _ => false,
            });
        });
        is_found
    }

    /// Notes the items in a macro's body that stand so clearly apart that they can be cut from it.
    fn note_template_items(&mut self, tokens: &[Token], may_hold_items: bool) {
        let mut after_list = 0;
        for (at, token) in tokens.iter().enumerate() {
            let is_apart = at == after_list || (is_boundary(tokens, at) && tokens.before(at, 1) != "[");
            let may_start_item = may_hold_items && is_apart;
            if may_start_item && let Some(item) = outline(tokens, at) {
                // Of `$crate`, only `crate` is left in an expansion.
                let keyword = tokens[item.keyword..].iter().find(|token| !token.is("$")).unwrap_or(token);
                let span = Span { first: token.id, last: tokens[item.end - 1].id, is_template: true };
                self.index.template_items.entry(keyword.id).or_insert(span);
            }
            if let Some(length) = repetition(tokens, at) {
                let repeated = tokens[at + 1].inner();
                let has_separator = length == 4;
                let is_list = may_start_item && !has_separator && is_boundary(repeated, repeated.len());
                self.note_template_items(repeated, is_list);
                if is_list && repeated.before(repeated.len(), 1) != "[" {
                    after_list = at + length;
                }
            } else if token.is("{") {
                let defines_macro = tokens[..at].iter().rev().take(4).any(|earlier| earlier.is("macro_rules"));
                if !defines_macro && !is_call(tokens, at) {
                    self.note_template_items(token.inner(), true);
                }
            }
        }
    }

    /// Only the names matter, to expand or refuse them where they are used.
    pub(super) fn declare_proc_macros(&mut self, tokens: &[Token], place: &Place) {
        for (at, token) in tokens.iter().enumerate() {
            let attribute = token.inner();
            let name = match attribute.at(0) {
                "proc_macro_derive" => attribute_list(attribute).first().map(|name| &name[0]),
                "proc_macro" | "proc_macro_attribute" => tokens[at..].iter().skip_while(|it| !it.is("fn")).nth(1),
                _ => None,
            };
            if let Some(name) = name {
                let node = self.add(NodeKind::ProcMacro, std::slice::from_ref(name), place);
                self.name(node, name.name(), Namespaces::MACRO);
                self.bind(node, place.scope);
            }
        }
    }
}

/// `local_inner_macros` means `$crate::name!` wherever the body says `name!`.
fn qualify_calls(tokens: &[Token]) -> Vec<Token> {
    let mut qualified = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let has_arguments = tokens.get(at + 2).is_some_and(|group| group.kind == TokenKind::Group);
        if has_arguments && is_call(tokens, at + 2) && !matches!(tokens.before(at, 1), "::" | "$") {
            // Sharing the name's id makes the edit of `$crate` land on the name, which is all that is written.
            let word = |kind: TokenKind, text: &'static str| Token { kind, text, ..token.clone() };
            qualified.extend([word(TokenKind::DollarCrate, "crate"), word(TokenKind::Punct, "::")]);
        }
        qualified.push(match token.kind {
            TokenKind::Group => token.with_inner(qualify_calls(token.inner())),
            _ => token.clone(),
        });
    }
    qualified
}
