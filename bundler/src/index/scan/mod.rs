//! Reads one node's own code for what it refers to.

mod attributes;
mod std_macros;

use super::{Index, MacroCall, Namespace, NodeId, NodeKind, Place, Presence, Resolution, Start, cfg};
use crate::edit::Edit;
use crate::error::Result;
use crate::known::attributes::Holds;
use crate::known::std_library;
use crate::syntax::item::{ItemKind, attributed_end, is_boundary, outline, skip_attributes, skip_visibility};
use crate::syntax::{Path, Token, TokenId, TokenKind, Tokens, Usage};

/// What follows one of these is a new name.
const DEFINING: [&str; 6] = ["fn", "struct", "enum", "trait", "mod", "type"];

/// Something that a node's code depends on, or that must change when the code moves into a bundle.
pub enum Reference {
    Path(Path, Resolution),
    /// The name of a method or an associated item. Types are not inferred, so it is not resolved.
    Member(Token, Usage),
    /// What the node's own macro call names.
    Macro(Resolution),
    /// The contents of `pub( )`.
    Visibility(Vec<Token>),
    /// A function's body, a block with items, a macro call, or code under a cfg: each has a node of its own.
    Nested(NodeId),
    /// Code that only Cargo can build as it is written, and what stands for it.
    Rewrite(Token, Edit),
    /// The arguments of `stringify!`, whose spacing the program can see.
    Stringified(Token),
    /// The name in a `#[fastout]`. The node's code is rewritten to call the macro that stands for that.
    Fastout(TokenId, Holds),
    /// The name of a `cfg!`, and its value on the judge.
    Cfg(Token, bool),
}

impl Reference {
    /// The last name of a path, or the name of a member.
    pub fn name(&self) -> Option<&Token> {
        match self {
            Reference::Path(path, _) => Some(path.last()),
            Reference::Member(name, _) => Some(name),
            _ => None,
        }
    }
}

pub fn references(index: &mut Index<'_>, node: NodeId) -> Result<Vec<Reference>> {
    let tokens = index[node].tokens.clone();
    let kind = index[node].kind.clone();
    let mut scanner = Scanner { place: index.inside(node), index, found: Vec::new() };
    match kind {
        NodeKind::Broken(error) => return Err(error),
        NodeKind::ProcMacro => return Err(scanner.proc_macro_refusal(node, tokens[0].id)),
        NodeKind::Import(_) | NodeKind::ExternCrate(_) => {}
        NodeKind::MacroRules(_) => scanner.scan_until(&tokens, skip_attributes(&tokens, 0))?,
        NodeKind::MacroCall(call) => scanner.scan_call(&tokens, &call)?,
        NodeKind::Function if tokens.before(tokens.len(), 1) == "{" => {
            let body = tokens.len() - 1;
            scanner.scan_until(&tokens, body)?;
            scanner.nest(NodeKind::Body, &tokens[body..], &scanner.place.clone());
        }
        _ => scanner.scan(&tokens)?,
    }
    Ok(scanner.found)
}

struct Scanner<'i, 'g> {
    index: &'i mut Index<'g>,
    /// Inside the node.
    place: Place,
    found: Vec<Reference>,
}

impl Scanner<'_, '_> {
    fn nest(&mut self, kind: NodeKind, tokens: &[Token], place: &Place) {
        self.found.push(Reference::Nested(self.index.add_nested(kind, tokens, place)));
    }

    fn rewrite(&mut self, token: &Token, edit: Edit) {
        self.found.push(Reference::Rewrite(token.clone(), edit));
    }

    fn scan(&mut self, tokens: &[Token]) -> Result<()> {
        self.scan_until(tokens, tokens.len())
    }

    /// The tokens from `end` on are only there for an attribute to see what it is on.
    fn scan_until(&mut self, tokens: &[Token], end: usize) -> Result<()> {
        let mut at = 0;
        while at < end {
            at = self.step(tokens, at)?;
        }
        Ok(())
    }

    /// Reads what starts at `at`, and returns where to go on.
    fn step(&mut self, tokens: &[Token], at: usize) -> Result<usize> {
        let token = &tokens[at];
        let previous = tokens.before(at, 1);
        match (token.text, tokens.at(at + 1)) {
            ("#", "!") => return Ok(at + 3),
            ("#", "[") if self.leaves_judge(tokens[at + 1].inner()) => return Ok(self.nest_off_judge(tokens, at)),
            ("#", "[") => return self.scan_attribute(&tokens[at..]).map(|()| at + 2),
            ("pub", "(") if skip_visibility(tokens, at) == at + 2 => {
                self.found.push(Reference::Visibility(tokens[at + 1].inner().to_vec()));
                return Ok(at + 2);
            }
            ("{", _) if has_items(token.inner()) => {
                self.found.push(Reference::Nested(self.index.load_block(token.inner(), &self.place)));
            }
            _ if token.group.is_some() => self.scan(token.inner())?,
            _ if previous == "." && token.is_name() => {
                let usage = Usage::of_call(&tokens[at + 1..]);
                self.found.extend(usage.map(|usage| Reference::Member(token.clone(), usage)));
            }
            _ if DEFINING.contains(&previous) => {}
            _ => {
                if let Some((path, end)) = Path::parse(tokens, at) {
                    return Ok(self.scan_path(tokens, at, path, end));
                }
            }
        }
        Ok(at + 1)
    }

    fn leaves_judge(&mut self, attribute: &[Token]) -> bool {
        self.place.is_on_judge && cfg::excludes_judge(self.index, self.place.krate, attribute)
    }

    /// Gives a node to the code that the cfg at `at` keeps from the judge, and returns where that ends.
    fn nest_off_judge(&mut self, tokens: &[Token], at: usize) -> usize {
        let statement_end = || (at..tokens.len()).find(|&later| tokens[later].is(";")).unwrap_or(tokens.len());
        let end = attributed_end(tokens, at + 2).unwrap_or_else(statement_end);
        self.nest(NodeKind::Code, &tokens[at..end], &Place { is_on_judge: false, ..self.place.clone() });
        end
    }

    /// Reads the path at `start..end`, and returns where to go on.
    fn scan_path(&mut self, tokens: &[Token], start: usize, path: Path, end: usize) -> usize {
        if tokens.at(end) == "!" && tokens.get(end + 1).is_some_and(|group| group.kind == TokenKind::Group) {
            self.found.push(Reference::Nested(self.index.load_call(path, &tokens[start..end + 2], &self.place)));
            return end + 2;
        }
        let starts_with_crate =
            path.segments.len() > 1 && self.index.extern_prelude(path.segments[0].name(), self.place.krate).is_some();
        if path.leading_colons.is_some() && !starts_with_crate && follows_type(tokens, start) {
            self.found.extend(path.segments.into_iter().map(|segment| Reference::Member(segment, Usage::Path)));
            return end;
        }
        self.refer(&path, Namespace::Type);
        // Before a colon stands a new variable or field, or a type that is being bounded.
        if !(path.is_bare() && tokens.at(end) == ":") {
            self.refer(&path, Namespace::Value);
        }
        end
    }

    fn refer(&mut self, path: &Path, namespace: Namespace) {
        let mut resolution = self.index.resolve(path, namespace, &self.place);
        // A module is only ever the start of a path; this name is a variable's.
        let is_module = |node: NodeId| matches!(self.index[node].kind, NodeKind::Module(_));
        resolution.found.retain(|hit| !hit.node().is_some_and(is_module));
        let is_outside = resolution.nodes().next().is_none();
        let mut members = Vec::new();
        for position in resolution.first_member..path.segments.len() {
            if !(is_outside && std_library::is_common_module(path.segments[position - 1].name())) {
                members.push(Reference::Member(path.segments[position].clone(), Usage::Path));
            }
        }
        // Most names are variables, which nothing later needs to see.
        if !(path.is_bare() && resolution.start == Start::Unknown) {
            self.found.push(Reference::Path(path.clone(), resolution));
        }
        self.found.extend(members);
    }

    fn scan_call(&mut self, tokens: &[Token], call: &MacroCall) -> Result<()> {
        let start = skip_attributes(tokens, 0);
        self.scan_until(tokens, start)?;
        let resolution = self.index.resolve(&call.path, Namespace::Macro, &self.place);
        if let Some(target) = resolution.nodes().find(|&node| matches!(self.index[node].kind, NodeKind::ProcMacro)) {
            return Err(self.proc_macro_refusal(target, call.path.last().id));
        }
        let name_in_std = resolution.name_in_std();
        self.found.push(Reference::Macro(resolution));
        let may_be_std = match call.arms[..] {
            [] => true,
            // A macro under an open cfg may give way to std's of the same name.
            [(definition, _)] => self.index[definition].presence != Presence::Always,
            _ => false,
        };
        if may_be_std {
            let end = tokens.iter().rposition(|token| token.group.is_some()).map_or(start, |group| group + 1);
            self.scan_std_call(name_in_std.unwrap_or(call.name()), call, &tokens[start..end])?;
        }
        Ok(())
    }
}

/// Whether a block has items or macro statements, and so needs a scope and nodes of its own.
fn has_items(block: &[Token]) -> bool {
    let starts_item = |at| is_boundary(block, at) && outline(block, at).is_some_and(|it| it.kind != ItemKind::Let);
    (0..block.len()).any(starts_item)
}

/// Whether the `::` at `at` continues a type, as in `<T>::new`, rather than starting a path, as in `impl<T> ::X`.
fn follows_type(tokens: &[Token], at: usize) -> bool {
    if !matches!(tokens.before(at, 1), ">" | ">>") {
        return false;
    }
    let mut depth = 0;
    for position in (0..at).rev() {
        depth += tokens[position].angles();
        if depth >= 0 {
            return !matches!(tokens.before(position, 1), "impl" | "for");
        }
    }
    false
}
