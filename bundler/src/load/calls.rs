//! Macro definitions, and the calls that make items and statements.

use super::Purpose;
use crate::edits::Edit;
use crate::program::{Among, Call, MACRO, NodeId, Place, Program, ScopeId, Sort, TextualScope, VALUE};
use crate::syntax::item::{Outline, attributes, has_attribute, is_boundary, outline};
use crate::syntax::macro_rules::{Macro, repetition};
use crate::syntax::{Kind, Path, Token, Tokens, is_call};
use std::rc::Rc;

pub const MAX_EXPANDED_TOKENS: usize = 8_000_000;
const MAX_DEPTH: usize = 2048;

impl Program<'_> {
    pub(super) fn collect_macro(&mut self, node: NodeId, item: Outline, place: &mut Place) {
        let tokens = self.nodes[node].tokens.clone();
        let (name, mut rules) = (tokens[item.keyword + 2].name(), tokens[item.keyword + 3].inner().to_vec());
        if attributes(&tokens).any(|attribute| attribute.spelled() == "macro_export (local_inner_macros)") {
            rules = self.qualify_calls(&rules);
        }
        let krate = &self.graph.crates[place.krate];
        let definition = Macro::parse(&rules, self.edition(&tokens[item.keyword]));
        let is_written_here = !tokens[item.keyword].in_macro;
        for arm in &definition.arms {
            let part = self.add(Sort::Part, &[], &self.inside(node));
            self.nodes[part].span = (is_written_here && !krate.is_local()).then_some((arm.matcher.id, arm.last));
            if is_written_here {
                self.note_template_items(arm.body.inner(), true);
            }
        }
        let named = &mut self.nodes[node];
        (named.sort, named.name, named.spaces) = (Sort::Macro(Rc::new(definition)), name, MACRO);
        if has_attribute(&tokens, "macro_export") {
            named.visible_in = None;
            self.bind(self.crates[&place.krate].scope, name, node);
        }
        self.lookups.macro_names.insert(name);
        place.macros = Some(Rc::new(TextualScope { node, earlier: place.macros.take() }));
    }

    /// `local_inner_macros` means `$crate::name!` wherever the body says `name!`.
    fn qualify_calls(&mut self, tokens: &[Token]) -> Vec<Token> {
        let mut qualified = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let has_arguments = tokens.get(index + 2).is_some_and(|group| group.kind == Kind::Group);
            if has_arguments && is_call(tokens, index + 2) && !matches!(tokens.before(index, 1), "::" | "$") {
                // Sharing the name's id makes the edit of `$crate` land on the name, which is all that is written.
                let word = |kind: Kind, text: &'static str| Token { kind, text, ..token.clone() };
                qualified.extend([word(Kind::DollarCrate, "crate"), word(Kind::Punct, "::")]);
            }
            qualified.push(match token.kind {
                Kind::Group => token.with_inner(self.qualify_calls(token.inner())),
                _ => token.clone(),
            });
        }
        qualified
    }

    /// Notes the items in a macro's body that stand so clearly apart that they can be cut from it.
    fn note_template_items(&mut self, tokens: &[Token], may_hold_items: bool) {
        let mut after_repetition = 0;
        for (index, token) in tokens.iter().enumerate() {
            let is_start = (is_boundary(tokens, index) && tokens.before(index, 1) != "[") || index == after_repetition;
            if let Some(item) = (may_hold_items && is_start).then(|| outline(tokens, index)).flatten() {
                self.template_items.entry(tokens[item.end - 1].id).or_insert(token.id);
            }
            if let Some(length) = repetition(tokens, index) {
                let inner = tokens[index + 1].inner();
                let is_list = may_hold_items && is_start && length == 3 && is_boundary(inner, inner.len());
                self.note_template_items(inner, is_list);
                if is_list && inner.before(inner.len(), 1) != "[" {
                    after_repetition = index + length;
                }
            } else if token.is("{")
                && !is_call(tokens, index)
                && !tokens[..index].iter().rev().take(4).any(|t| t.is("macro_rules"))
            {
                self.note_template_items(token.inner(), true);
            }
        }
    }

    pub(super) fn collect_call(&mut self, node: NodeId, item: Outline, place: &mut Place, pending: &mut Vec<NodeId>) {
        let tokens = self.nodes[node].tokens.clone();
        let Some((path, bang)) = Path::parse(&tokens, item.keyword) else {
            self.nodes[node].sort = Sort::Code;
            return;
        };
        if place.among == Among::Statements {
            self.nodes[node].span = None;
        }
        let macros = if path.is_bare() { self.textual(path.last().name(), place) } else { Vec::new() };
        let arguments = tokens[bang + 1].clone();
        let is_include = path.last().is("include") && macros.is_empty() && place.among != Among::Statements;
        self.nodes[node].sort = Sort::Call(Rc::new(Call { path, arguments, arms: Vec::new() }));
        let mut inner = self.inside(node);
        match macros.is_empty() {
            true if is_include => self.include_items(node, &tokens[item.keyword..], &mut inner, pending),
            true => pending.push(node),
            false => self.expand(node, &macros, &mut inner, pending),
        }
        place.macros = inner.macros;
    }

    fn include_items(&mut self, node: NodeId, call: &[Token], place: &mut Place, pending: &mut Vec<NodeId>) {
        let Sort::Call(details) = std::mem::replace(&mut self.nodes[node].sort, Sort::Part) else { return };
        self.nodes[node].tokens = Rc::new([]);
        let file = self.included_path(&details, place).and_then(|path| self.read_file(&path, Some(call[0].id), place));
        match file {
            Ok(file) => {
                let mut tokens = file.inner().to_vec();
                tokens.push(Token { text: "", ..file.close().clone() });
                self.edits.record(&call[0], Edit::TokensThrough(call[call.len() - 1].id, tokens));
                self.collect(file.inner(), place, pending);
            }
            Err(error) => drop(self.add(Sort::Broken(Rc::new(error)), &[], place)),
        }
    }

    /// Adds a call that stands within an expression, a type or a pattern.
    pub fn collect_inline_call(&mut self, path: Path, tokens: &[Token], place: &Place) -> NodeId {
        let call = Call { path, arguments: tokens[tokens.len() - 1].clone(), arms: Vec::new() };
        let node = self.add(Sort::Call(Rc::new(call)), tokens, &Place { among: Among::Statements, ..place.clone() });
        let (macros, mut pending) = (self.called_macros(node), Vec::new());
        let first_scope = self.scopes.len();
        self.expand(node, &macros, &mut self.inside(node), &mut pending);
        self.expand_pending(pending, first_scope, first_scope);
        node
    }

    /// Collects a call's expansion by each of `macros` as its children.
    fn expand(&mut self, node: NodeId, macros: &[NodeId], place: &mut Place, pending: &mut Vec<NodeId>) {
        let Sort::Call(call) = self.nodes[node].sort.clone() else { return };
        let mut arms = Vec::new();
        for &candidate in macros {
            let Sort::Macro(definition) = self.nodes[candidate].sort.clone() else { continue };
            let fuel = &mut self.loaded(place.krate).fuel;
            *fuel *= usize::from(place.depth < MAX_DEPTH);
            let expansion = definition.expand(call.arguments.inner(), call.site(), fuel);
            arms.push((candidate, expansion.as_ref().map(|(arm, _)| *arm)));
            match expansion {
                Some((_, tokens)) => {
                    let tokens = self.settle(place.krate, &tokens, Purpose::Analysis);
                    if macros.len() > 1 {
                        // Which of them exists is open, so neither's names may hide anything.
                        self.nodes[node].cfg = crate::syntax::intern(&format!("{} ", self.nodes[node].cfg));
                    }
                    self.collect(&tokens, place, pending);
                }
                None if macros.len() == 1 => drop(self.add(Sort::Code, &[], place)),
                None => {}
            }
        }
        self.nodes[node].sort =
            Sort::Call(Rc::new(Call { path: call.path.clone(), arguments: call.arguments.clone(), arms }));
    }

    /// Expands calls that need names resolved. What they make may resolve further calls, so this goes in rounds.
    /// `scope`, and those from `first_scope` on, are the ones still being filled.
    pub(super) fn expand_pending(&mut self, mut pending: Vec<NodeId>, scope: ScopeId, first_scope: ScopeId) {
        while !pending.is_empty() {
            let resolve = |node: NodeId| (node, self.called_macros(node));
            let (unknown, known): (Vec<_>, Vec<_>) = pending.drain(..).map(resolve).partition(|(_, m)| m.is_empty());
            if known.is_empty() {
                unknown.into_iter().for_each(|(node, _)| self.keep_foreign_call(node));
            } else {
                pending.extend(unknown.into_iter().map(|(node, _)| node));
            }
            for (node, macros) in known {
                let (mut place, first_new) = (self.inside(node), self.nodes.len());
                self.expand(node, &macros, &mut place, &mut pending);
                let is_late = |&new: &NodeId| {
                    matches!(self.nodes[new].sort, Sort::Macro(_)) && self.nodes[new].place.scope == place.scope
                };
                let late: Vec<NodeId> = (first_new..self.nodes.len()).filter(is_late).collect();
                self.loaded(place.krate).late_macros.extend(late);
            }
            self.lookups.forget(std::iter::once(scope).chain(first_scope..self.scopes.len()));
        }
    }

    /// A call of a standard or procedural macro. Only `thread_local!` is known to do nothing but define names.
    fn keep_foreign_call(&mut self, node: NodeId) {
        let Sort::Call(call) = self.nodes[node].sort.clone() else { return };
        let (place, declarations) = (self.inside(node), call.arguments.inner());
        if !call.path.last().is("thread_local") {
            self.add(Sort::Code, &[], &place);
            return;
        }
        for declaration in declarations.split(|token| token.is(";")) {
            if let Some(keyword) = declaration.iter().position(|token| token.is("static")) {
                let value = self.add(Sort::Value, &[], &place);
                let visibility = crate::syntax::item::skip_attributes(declaration, 0);
                self.nodes[value].visible_in = self.visibility(&declaration[visibility..], place.scope);
                self.nodes[value].spaces = VALUE;
                self.bind(place.scope, declaration.get(keyword + 1).map_or("", Token::name), value);
            }
        }
    }
}
