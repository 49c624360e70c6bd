//! Macro calls. What a call expands to becomes its children, while the bundle holds the call as it is written.

use super::Loader;
use crate::edit::Edit;
use crate::index::node::Namespaces;
use crate::index::settle::{Purpose, settle};
use crate::index::{MacroCall, Namespace, NodeId, NodeKind, Place, Position, Presence};
use crate::resolve::CrateId;
use crate::syntax::item::{Outline, skip_attributes};
use crate::syntax::{Path, Token, TokenKind, Tokens, intern};
use rustc_hash::FxHashSet;
use std::rc::Rc;

const MAX_DEPTH: usize = 2048;

impl Loader<'_, '_> {
    pub fn load_call(mut self, path: Path, tokens: &[Token], place: &Place) -> NodeId {
        let call = MacroCall { path, arguments: tokens[tokens.len() - 1].clone(), arms: Vec::new() };
        let place = Place { position: Position::Statements, ..place.clone() };
        let node = self.index.add_nested(NodeKind::MacroCall(Rc::new(call)), tokens, &place);
        // Another call of the macro that made this one may have put it among items.
        self.index.nodes[node].span = self.index.template_items.get(&tokens[0].id).copied();
        let macros = self.called_macros(node);
        self.expand(node, &macros, &mut self.index.inside(node));
        self.expand_pending_calls();
        node
    }

    /// A call that stands as an item or a statement.
    pub(super) fn collect_call(&mut self, node: NodeId, item: Outline, place: &mut Place) {
        let tokens = self.index[node].tokens.clone();
        let Some((path, bang)) = Path::parse(&tokens, item.keyword) else {
            self.index.nodes[node].kind = NodeKind::Code;
            return;
        };
        let is_statement = place.position == Position::Statements;
        let macros = if path.is_bare() { self.index.textual_macros(path.last().name(), place) } else { Vec::new() };
        let call = Rc::new(MacroCall { path, arguments: tokens[bang + 1].clone(), arms: Vec::new() });
        self.index.nodes[node].kind = NodeKind::MacroCall(call.clone());
        self.index.nodes[node].is_cuttable &= !is_statement;
        let mut inner = self.index.inside(node);
        if !macros.is_empty() {
            self.expand(node, &macros, &mut inner);
        } else if call.name() == "include" && !is_statement {
            self.include_items(node, &call, &mut inner);
        } else {
            self.pending_calls.push(node);
        }
        place.textual_scope = inner.textual_scope;
    }

    fn include_items(&mut self, node: NodeId, call: &MacroCall, place: &mut Place) {
        match self.read_included(call, place) {
            Ok(file) => {
                let trailing_comments = Token { text: "", ..file.close().clone() };
                self.replace_call(node, call, [file.inner(), &[trailing_comments]].concat());
                self.collect(file.inner(), place);
            }
            Err(error) => {
                self.replace_call(node, call, Vec::new());
                self.add(NodeKind::Broken(error), &[], place);
            }
        }
    }

    /// The bundle gets `items` in place of the call.
    fn replace_call(&mut self, node: NodeId, call: &MacroCall, items: Vec<Token>) {
        let node = &mut self.index.nodes[node];
        let last = node.tokens[node.tokens.len() - 1].id;
        node.kind = NodeKind::Group;
        node.tokens = Rc::new([]);
        self.index.rewrites.push((call.path.first().clone(), Edit::TokensThrough(last, items)));
    }

    /// The `macro_rules!` macros that a call may mean.
    fn called_macros(&mut self, node: NodeId) -> Vec<NodeId> {
        let NodeKind::MacroCall(call) = self.index[node].kind.clone() else { return Vec::new() };
        let resolution = self.index.resolve(&call.path, Namespace::Macro, &self.index[node].place.clone());
        let mut macros: Vec<NodeId> = resolution.nodes().collect();
        macros.retain(|&node| matches!(self.index[node].kind, NodeKind::MacroRules(_)));
        macros.sort_unstable();
        macros.dedup();
        macros
    }

    /// Collects a call's expansion by each of `macros`.
    fn expand(&mut self, node: NodeId, macros: &[NodeId], place: &mut Place) {
        let NodeKind::MacroCall(call) = self.index[node].kind.clone() else { return };
        if macros.len() > 1 && self.index[node].presence == Presence::Always {
            self.index.nodes[node].presence = Presence::Uncertain;
        }
        if place.depth >= MAX_DEPTH {
            // The other calls of a macro that recurses without end must stop too.
            self.index.loaded(place.krate).token_budget = 0;
        }
        let mut arms = Vec::new();
        for &definition in macros {
            let NodeKind::MacroRules(rules) = self.index[definition].kind.clone() else { continue };
            let token_budget = &mut self.index.loaded(place.krate).token_budget;
            let Some((arm, expansion)) = rules.expand(call.arguments.inner(), call.site(), token_budget) else {
                arms.push((definition, None));
                continue;
            };
            if let Some(items) = self.written_out(node, &call, &expansion) {
                self.replace_call(node, &call, items.clone());
                return self.collect(&items, place);
            }
            arms.push((definition, Some(arm)));
            // A macro that a macro defines cannot be copied to give each call its own `line!`.
            place.has_loose_positions |= self.index[definition].tokens.iter().any(|token| token.in_macro);
            let expansion = settle(self.index, place.krate, &expansion, Purpose::Analysis);
            self.collect(&expansion, place);
        }
        if let [(_, None)] = arms[..] {
            self.add(NodeKind::Code, &[], place);
        }
        let call = MacroCall { path: call.path.clone(), arguments: call.arguments.clone(), arms };
        self.index.nodes[node].kind = NodeKind::MacroCall(Rc::new(call));
    }

    /// A macro's `mod $name;` has no room for each module's file, so such a call and its like give way to their
    /// expansions, as if the user had written those. `None` leaves the call as it is.
    fn written_out(&mut self, node: NodeId, call: &MacroCall, expansion: &[Token]) -> Option<Vec<Token>> {
        let place = &self.index[node].place;
        let is_plain_call = place.position == Position::Items
            && self.index[node].presence == Presence::Always
            && !call.arguments.in_macro;
        if !is_plain_call || !self.index.macros_to_write_out.contains(call.name()) {
            return None;
        }
        if !self.must_be_written_out(expansion, place.krate) || depends_on_hygiene(expansion) {
            return None;
        }
        let krate = place.krate;
        let text = self.as_source(expansion, krate, false)?.spelled();
        let tokens = self.index.sources.snippet(&text, call.site()).ok()?;
        Some(settle(self.index, krate, &tokens, Purpose::Source))
    }

    /// The expansion as it could be written, if `krate` can name the crates that it refers to.
    fn as_source(&self, expansion: &[Token], krate: CrateId, in_definition: bool) -> Option<Vec<Token>> {
        let mut source = Vec::new();
        for (at, token) in expansion.iter().enumerate() {
            let in_definition = in_definition || expansion.before(at, 3) == "macro_rules";
            match token.kind {
                TokenKind::DollarCrate if self.index.sources.krate(token.id) != krate => {
                    let owner = self.index.sources.krate(token.id);
                    let (name, _) = self.index.graph[krate].deps.iter().find(|(_, dep)| **dep == owner)?;
                    source.extend([Token::made_up("::"), Token::made_up(intern(name))]);
                }
                // Within a macro that the expansion defines, it must go on meaning this crate to every caller.
                TokenKind::DollarCrate if in_definition => source.extend([Token::made_up("$"), token.clone()]),
                TokenKind::Fragment if token.text.starts_with("expr") && token.inner().len() > 1 => {
                    source.push(Token::made_up("("));
                    source.extend(self.as_source(token.inner(), krate, in_definition)?);
                    source.push(Token::made_up(")"));
                }
                TokenKind::Fragment | TokenKind::Group => {
                    source.push(token.with_inner(self.as_source(token.inner(), krate, in_definition)?));
                }
                _ => source.push(token.clone()),
            }
        }
        Some(source)
    }

    /// Expands calls that need names resolved. What they make may resolve further calls, so this goes in rounds.
    pub(super) fn expand_pending_calls(&mut self) {
        while !self.pending_calls.is_empty() {
            let mut resolved = Vec::new();
            for node in std::mem::take(&mut self.pending_calls) {
                match self.called_macros(node) {
                    macros if macros.is_empty() => self.pending_calls.push(node),
                    macros => resolved.push((node, macros)),
                }
            }
            if resolved.is_empty() {
                std::mem::take(&mut self.pending_calls).into_iter().for_each(|node| self.keep_foreign_call(node));
            }
            for (node, macros) in resolved {
                self.expand_late(node, &macros);
            }
            self.index.resolver_cache.forget(&self.new_scopes);
        }
    }

    fn expand_late(&mut self, node: NodeId, macros: &[NodeId]) {
        let mut place = self.index.inside(node);
        let nearest_before = place.macros().next();
        self.expand(node, macros, &mut place);
        let defined: Vec<NodeId> =
            place.macros().take_while(|&definition| Some(definition) != nearest_before).collect();
        self.index.loaded(place.krate).late_macros.extend(defined.into_iter().rev());
    }

    /// A call of a standard or procedural macro. Only `thread_local!` is known to do nothing but define names.
    fn keep_foreign_call(&mut self, node: NodeId) {
        let NodeKind::MacroCall(call) = self.index[node].kind.clone() else { return };
        let place = self.index.inside(node);
        if call.name() != "thread_local" {
            self.add(NodeKind::Code, &[], &place);
            return;
        }
        let declarations = settle(self.index, place.krate, call.arguments.inner(), Purpose::Analysis);
        for declaration in declarations.split(|token| token.is(";")) {
            if let Some(name) = declaration.iter().skip_while(|token| !token.is("static")).nth(1) {
                let key = self.add(NodeKind::Constant, &[], &place);
                let after_attributes = &declaration[skip_attributes(declaration, 0)..];
                self.index.nodes[key].visibility = self.visibility(after_attributes, place.scope);
                self.name(key, name.name(), Namespaces::VALUE);
                self.bind(key, place.scope);
            }
        }
    }
}

/// Whether a function in the expansion has a name from both the macro and its caller. rustc may keep the two apart.
fn depends_on_hygiene(expansion: &[Token]) -> bool {
    let mut from_macro = FxHashSet::default();
    let mut from_caller = FxHashSet::default();
    expansion.walk(&mut |tokens| {
        for (at, token) in tokens.iter().enumerate() {
            let is_path = tokens.at(at + 1) == "::" || tokens.before(at, 1) == "::";
            if (token.is_name() && !is_path) || token.kind == TokenKind::Lifetime {
                let names = if token.site.is_some() { &mut from_macro } else { &mut from_caller };
                names.insert(token.name());
            }
        }
    });
    let has_variables = expansion.has(&|token| matches!(token.text, "fn" | "const" | "static" | "macro_rules"));
    has_variables && !from_macro.is_disjoint(&from_caller)
}
