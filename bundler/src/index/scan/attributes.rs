//! Attributes, which may be procedural macros.

use super::{Reference, Scanner};
use crate::edit::Edit;
use crate::error::{Error, Result};
use crate::index::{Namespace, NodeId, NodeKind};
use crate::known::attributes::{self, Attribute, Holds};
use crate::known::proconio;
use crate::syntax::item::{ItemKind, attribute_list, outline};
use crate::syntax::{Path, Token, TokenId, Tokens, are_written_together};

impl Scanner<'_, '_> {
    /// `tokens` start with the attribute, and go on to what it is on.
    pub(super) fn scan_attribute(&mut self, tokens: &[Token]) -> Result<()> {
        let attribute = tokens[1].inner();
        let (cfg, applied) = match (attribute.at(0), &attribute_list(attribute)[..]) {
            ("cfg_attr", [predicate, applied @ ..]) => (Some(predicate.spelled()), applied.to_vec()),
            _ => (None, vec![attribute]),
        };
        let names = applied.iter().flat_map(|&one| if one.at(0) == "derive" { attribute_list(one) } else { vec![one] });
        for (path, _) in names.filter_map(|name| Path::parse(name, 0)) {
            let Some(definition) = self.proc_macro(&path) else { continue };
            let node = &self.index[definition];
            let known = attributes::attribute(&self.index.graph[node.place.krate], node.name.unwrap_or_default());
            let item = outline(tokens, 0).filter(|_| applied.len() == 1);
            let expanded = match (known, item.map(|item| (item.kind, &tokens[item.keyword + 1..item.end]))) {
                (Some(Attribute::Inert), _) if applied.len() == 1 => Some(()),
                (Some(Attribute::Fastout(holds)), Some((ItemKind::Function, [.., body]))) => {
                    self.fastout(path.last(), body, cfg.as_deref(), holds)
                }
                (Some(Attribute::DeriveReadable), Some((ItemKind::Struct, definition))) if cfg.is_none() => {
                    self.derive_readable(definition)
                }
                _ => None,
            };
            expanded.ok_or_else(|| self.proc_macro_refusal(definition, path.last().id))?;
            self.remove_attribute(&tokens[..2], &path);
        }
        Ok(())
    }

    /// The procedural macro that `path` names. If it is std's instead, the way to it is a reference.
    fn proc_macro(&mut self, path: &Path) -> Option<NodeId> {
        let mut resolution = self.index.resolve(path, Namespace::Macro, &self.place);
        let may_be_one = |&node: &NodeId| matches!(self.index[node].kind, NodeKind::ProcMacro | NodeKind::Broken(_));
        let definition = resolution.nodes().find(may_be_one);
        resolution.found.retain(|hit| hit.node().is_none());
        resolution.dead_ends.clear();
        if definition.is_none() && !resolution.found.is_empty() {
            self.found.push(Reference::Path(path.clone(), resolution));
        }
        definition
    }

    fn remove_attribute(&mut self, attribute: &[Token], path: &Path) {
        if are_written_together(attribute) && attribute[1].site == path.last().site {
            self.rewrite(&attribute[0], Edit::TextThrough(attribute[1].id, String::new()));
        } else {
            // A macro's own `#[$attribute]` stays, so it is given one that does nothing.
            self.rewrite(path.first(), Edit::TextThrough(path.last().id, "allow()".into()));
        }
    }

    fn fastout(&mut self, name: &Token, body: &Token, cfg: Option<&str>, holds: Holds) -> Option<()> {
        // A macro's other calls share its body, and may not have asked for the attribute.
        let is_shared = body.site.is_some() && name.site.is_none();
        if !body.is("{") || is_shared {
            return None;
        }
        let [open, close] = proconio::fastout_braces(cfg);
        self.rewrite(body, Edit::Text(open));
        self.rewrite(body.close(), Edit::Text(close));
        self.found.push(Reference::Fastout(name.id, holds));
        Some(())
    }

    /// `definition` is what follows the keyword `struct`.
    fn derive_readable(&mut self, definition: &[Token]) -> Option<()> {
        let [name, list, ..] = definition else { return None };
        let sources = &mut self.index.sources;
        let code = |text: &str| sources.snippet(text, name.id).expect("the expansion is made of whole tokens");
        let readable = proconio::derive_readable(definition, code)?;
        let replacement = [&readable.fields[..], &readable.implementation].concat();
        self.rewrite(list, Edit::TokensThrough(definition.last()?.id, replacement));
        let block = self.index.load_block(&uncuttable(&readable.implementation), &self.place);
        self.found.push(Reference::Nested(block));
        Some(())
    }

    pub(super) fn proc_macro_refusal(&self, definition: NodeId, used_at: TokenId) -> Error {
        let node = &self.index[definition];
        if let NodeKind::Broken(error) = &node.kind {
            return error.clone();
        }
        let name = node.name.unwrap_or_default();
        let package = &self.index.graph[node.place.krate].package.name;
        let reason = format!("`{name}` is a procedural macro, from {package}, and the judge cannot run one");
        self.index.sources.refusal(
            used_at,
            &reason,
            "write what it expands to by hand; only proconio's two and `#[snippet]` are built in",
        )
    }
}

/// Like a macro's arguments, these tokens are kept whole or not at all.
fn uncuttable(tokens: &[Token]) -> Vec<Token> {
    let copy = |token: &Token| match token.group {
        Some(_) => Token { in_macro: true, ..token.with_inner(uncuttable(token.inner())) },
        None => Token { in_macro: true, ..token.clone() },
    };
    tokens.iter().map(copy).collect()
}
