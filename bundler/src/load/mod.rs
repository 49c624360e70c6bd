//! Stage 2: read a crate into nodes, following modules, `include!` and macro calls by rustc's rules.
//!
//! Nothing here fails. What cannot be read becomes a broken node, so that a crate which is never reached does no harm.

mod calls;
mod cfg;
mod files;
mod imports;
mod settle;

pub use settle::Purpose;

use crate::program::{Among, Loaded, MACRO, NodeId, Place, Program, ScopeId, Sort, TYPE, VALUE};
use crate::resolve::CrateId;
use crate::syntax::item::{self, Outline, is_boundary, outline};
use crate::syntax::{Id, Token, Tokens, intern, split_commas};
use std::rc::Rc;

impl Program<'_> {
    /// The crate's root module, loaded if need be.
    pub fn root(&mut self, krate: CrateId) -> NodeId {
        if let Some(loaded) = self.crates.get(&krate) {
            return loaded.root;
        }
        let mut place = Place {
            krate,
            scope: self.scopes.len(),
            parent: None,
            depth: 0,
            among: Among::Items,
            macros: None,
            folder: Rc::default(),
            is_diagnostic: false,
        };
        let root = self.add(Sort::Module(place.scope), &[], &place);
        let scope = self.add_scope(root, intern(&self.graph.crates[krate].name), false);
        self.crates.insert(krate, Loaded { root, scope, fuel: calls::MAX_EXPANDED_TOKENS, ..Loaded::default() });
        place = self.inside(root);
        let under_way = std::mem::take(&mut self.lookups.under_way);
        match self.read_root(&mut place) {
            Ok(file) if self.graph.crates[krate].is_proc_macro() => self.declare_proc_macros(file.inner(), &place),
            Ok(file) => self.collect_all(file.inner(), &mut place),
            Err(error) => self.nodes[root].sort = Sort::Broken(Rc::new(error)),
        }
        self.lookups.under_way = under_way;
        let macros = std::iter::successors(place.macros.as_ref(), |scope| scope.earlier.as_ref());
        self.loaded(krate).trailing_macros = macros.map(|scope| self.nodes[scope.node].name).collect();
        root
    }

    /// Adds nodes for a whole crate or block, then expands the calls whose macros are found by path.
    pub fn collect_all(&mut self, tokens: &[Token], place: &mut Place) {
        let mut pending = Vec::new();
        let first_scope = self.scopes.len();
        self.collect(tokens, place, &mut pending);
        self.expand_pending(pending, place.scope, first_scope);
    }

    fn collect(&mut self, tokens: &[Token], place: &mut Place, pending: &mut Vec<NodeId>) {
        let (mut index, mut code_start) = (0, 0);
        while index < tokens.len() {
            if (tokens.at(index), tokens.at(index + 1), tokens.at(index + 2)) == ("#", "!", "[") && index == code_start
            {
                (index, code_start) = (index + 3, index + 3);
                continue;
            }
            let rest = &tokens[index..];
            let is_start = index == code_start || is_boundary(tokens, index);
            match is_start.then(|| outline(rest, 0)).flatten().filter(|item| item.sort != "let") {
                Some(item) => {
                    self.collect_code(&tokens[code_start..index], place);
                    self.collect_item(&rest[..item.end], item, place, pending);
                    (index, code_start) = (index + item.end, index + item.end);
                }
                None => index += 1,
            }
        }
        self.collect_code(&tokens[code_start..], place);
    }

    fn collect_code(&mut self, tokens: &[Token], place: &Place) {
        if tokens.iter().any(|token| !token.is(";")) {
            self.add(Sort::Code, tokens, place);
        }
    }

    fn collect_item(&mut self, tokens: &[Token], item: Outline, place: &mut Place, pending: &mut Vec<NodeId>) {
        let node = self.add(Sort::Part, tokens, place);
        let (header, body) = (&tokens[..tokens.len() - 1], &tokens[tokens.len() - 1]);
        let name = tokens[item.keyword + 1..].iter().find(|token| token.is_name()).map_or("", Token::name);
        let cfgs = item::attributes(tokens).filter(|attribute| attribute.at(0) == "cfg");
        let cfg: String = cfgs.map(|attribute| format!("#[{}]", attribute.spelled())).collect();
        self.nodes[node].cfg = if cfg.is_empty() { "" } else { intern(&cfg) };
        self.nodes[node].span = self.span(tokens);
        self.nodes[node].visible_in = self.visibility(&tokens[item.visibility..], place.scope);
        let (sort, spaces) = match item.sort {
            "use" => return self.collect_use(node, &tokens[item.keyword + 1..header.len()]),
            "extern crate" => return self.collect_extern_crate(node, &tokens[item.keyword + 2..header.len()]),
            "macro_rules" => return self.collect_macro(node, item, place),
            "!" => return self.collect_call(node, item, place, pending),
            "mod" => (self.collect_module(node, name, place, pending), TYPE),
            "trait" | "impl" => {
                self.nodes[node].tokens = header.into();
                self.collect(body.inner(), &mut Place { among: Among::Members, ..self.inside(node) }, pending);
                if item.sort == "trait" { (Sort::Trait, TYPE) } else { (Sort::Impl, 0) }
            }
            "enum" => (Sort::Type(Some(self.collect_variants(node, body.inner()))), TYPE),
            "struct" | "union" => (Sort::Type(None), if body.is("{") { TYPE } else { TYPE | VALUE }),
            "type" => (Sort::Alias, TYPE),
            "extern" => {
                self.nodes[node].tokens = header.into();
                self.collect(body.inner(), &mut self.inside(node), pending);
                (Sort::Foreign, 0)
            }
            _ => (Sort::Value, VALUE),
        };
        let named = &mut self.nodes[node];
        (named.sort, named.spaces, named.name) = (sort, spaces, if spaces == 0 { "" } else { name });
        if spaces != 0 && place.among != Among::Members {
            self.bind(place.scope, name, node);
        }
    }

    /// Where an item can be cut: where it is written, or in the macro body that made it, but not from a macro's
    /// arguments.
    fn span(&self, tokens: &[Token]) -> Option<(Id, Id)> {
        let (first, last) = (tokens.first()?, tokens.last()?);
        match last.in_macro {
            false => Some((first.id, last.id)),
            true => self.template_items.get(&last.id).map(|&first| (first, last.id)),
        }
    }

    fn visibility(&self, tokens: &[Token], scope: ScopeId) -> Option<ScopeId> {
        let modules = self.modules(scope);
        let path = match item::skip_visibility(tokens, 0) {
            0 => return Some(modules[0]),
            1 => return None,
            _ => tokens[1].inner(),
        };
        let segments: Vec<&str> = path.iter().filter(|token| token.is_name()).map(Token::name).collect();
        let steps_up = match segments.first() {
            Some(&"self" | &"super") => segments.iter().filter(|&&segment| segment == "super").count(),
            _ => (modules.len() - 1).saturating_sub(segments.iter().filter(|&&segment| segment != "crate").count()),
        };
        modules.get(steps_up).copied()
    }

    fn collect_variants(&mut self, node: NodeId, variants: &[Token]) -> ScopeId {
        let place = self.inside(node);
        let scope = self.add_scope(node, "", false);
        // A discriminant such as `1 << 2` would mislead a split that minds angle brackets.
        for variant in variants.split(|token| token.is(",")) {
            if let Some(name) = variant.get(item::skip_attributes(variant, 0)) {
                let part = self.add(Sort::Part, &[], &place);
                self.nodes[part].spaces = TYPE | VALUE;
                self.bind(scope, name.name(), part);
            }
        }
        scope
    }

    /// Only the names matter, to expand or refuse them where they are used.
    fn declare_proc_macros(&mut self, tokens: &[Token], place: &Place) {
        for index in 0..tokens.len() {
            let attribute = tokens[index].inner();
            let name = match attribute.at(0) {
                "proc_macro_derive" => attribute.get(1).and_then(|list| Some(&split_commas(list.inner()).first()?[0])),
                "proc_macro" | "proc_macro_attribute" => tokens[index..].iter().skip_while(|t| !t.is("fn")).nth(1),
                _ => None,
            };
            if let Some(name) = name {
                let node = self.add(Sort::ProcMacro, std::slice::from_ref(name), place);
                (self.nodes[node].name, self.nodes[node].spaces) = (name.name(), MACRO);
                self.bind(place.scope, name.name(), node);
            }
        }
    }
}
