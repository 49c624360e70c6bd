//! When an impl matters: once its trait, and every type that it is for, are live.

use super::agenda::{Agenda, Fact};
use crate::index::{Found, Index, Namespace, NodeId, NodeKind, Place};
use crate::known::std_library;
use crate::syntax::item::{generics, impl_header, is_boundary, outline};
use crate::syntax::{Path, Token, Tokens, is_call, split_at_generics};

/// Bounds the search through aliases, which may be circular in code that does not compile.
const MAX_ALIAS_DEPTH: usize = 8;

/// The conditions for the impl whose `header` stands at `place`.
pub fn conditions(index: &mut Index<'_>, agenda: &mut Agenda, header: &[Token], place: &Place) -> Vec<Fact> {
    let header = impl_header(header);
    let is_local = index.graph()[place.krate].is_local();
    let mut types = NamedTypes { index, agenda, alias_depth: 0 };
    let (of_trait, trait_arguments) = split_at_generics(header.of_trait);
    let mut conditions = types.in_tokens(of_trait, &[], place);
    let is_bundled_trait = !conditions.is_empty();
    // The user's own traits may take marker types that only inference ever names.
    if !(is_local && is_bundled_trait) {
        conditions.extend(types.in_tokens(trait_arguments, &header.parameters, place));
    }
    // Likewise `Tree::new()` may infer the arguments of `impl Tree<Sum>`.
    let outer_type = types.in_tokens(split_at_generics(header.for_type).0, &header.parameters, place);
    if is_local && outer_type.iter().any(|fact| matches!(fact, Fact::Live(_))) {
        conditions.extend(outer_type);
    } else {
        conditions.extend(types.in_tokens(header.for_type, &header.parameters, place));
    }
    if is_local || !is_bundled_trait {
        conditions.retain(|fact| !matches!(fact, Fact::ModuleNamed(_)));
    }
    conditions
}

struct NamedTypes<'a, 'g> {
    index: &'a mut Index<'g>,
    agenda: &'a mut Agenda,
    alias_depth: usize,
}

impl NamedTypes<'_, '_> {
    /// A condition for each type and trait that `tokens` name, other than the generic `parameters`.
    fn in_tokens(&mut self, tokens: &[Token], parameters: &[&str], place: &Place) -> Vec<Fact> {
        let mut named = Vec::new();
        // A projection such as `<A as B>::C` need not involve `A` or `B` at all.
        if tokens.iter().any(|token| token.is("as")) {
            return named;
        }
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            if let Some((path, end)) = Path::parse(tokens, at) {
                if !parameters.contains(&path.segments[0].name()) && !matches!(tokens.at(end), "!" | "=") {
                    named.extend(self.in_path(&path, place));
                }
                at = end;
                continue;
            }
            if matches!(token.text, "(" | "[") && !is_call(tokens, at) {
                let before_length = token.inner().split(|token| token.is(";")).next().unwrap_or_default();
                named.extend(self.in_tokens(before_length, parameters, place));
            }
            at += 1;
        }
        named
    }

    fn in_path(&mut self, path: &Path, place: &Place) -> Vec<Fact> {
        let found = self.index.resolve(path, Namespace::Type, place).found;
        let Some(mut meanings) = found.iter().map(Found::node).collect::<Option<Vec<_>>>() else {
            let rare_module = found[0].outside_path().and_then(std_library::rare_module);
            return rare_module.map(Fact::ModuleNamed).into_iter().collect();
        };
        meanings.dedup();
        let is_nominal =
            |&node: &NodeId| matches!(self.index[node].kind, NodeKind::Struct | NodeKind::Enum(_) | NodeKind::Trait);
        match meanings[..] {
            [only] if is_nominal(&only) => vec![Fact::Live(only)],
            [only] if matches!(self.index[only].kind, NodeKind::TypeAlias) => self.in_alias(only),
            [_, _, ..] if meanings.iter().all(is_nominal) => vec![self.agenda.any(&meanings)],
            _ => Vec::new(),
        }
    }

    fn in_alias(&mut self, alias: NodeId) -> Vec<Fact> {
        if self.alias_depth == MAX_ALIAS_DEPTH {
            return Vec::new();
        }
        let (tokens, place) = (self.index[alias].tokens.clone(), self.index[alias].place.clone());
        let after_name = outline(&tokens, 0).and_then(|item| tokens.get(item.keyword + 2..));
        let (parameters, value) = generics(after_name.unwrap_or_default());
        self.alias_depth += 1;
        let named = self.in_tokens(value, &parameters, &place);
        self.alias_depth -= 1;
        named
    }
}

/// An impl inside a function or constant applies everywhere, even if nothing uses what holds it.
pub fn watch_inner_impls(index: &mut Index<'_>, agenda: &mut Agenda, holder: NodeId) {
    let (tokens, place) = (index[holder].tokens.clone(), index[holder].place.clone());
    let mut headers = Vec::new();
    let mut own_types = Vec::new();
    let mut called_macros = Vec::new();
    for body in tokens.iter().filter(|token| token.is("{")) {
        body.inner().walk(&mut |tokens| {
            for (at, token) in tokens.iter().enumerate() {
                match token.text {
                    "struct" | "enum" | "union" | "trait" => own_types.push(tokens.at(at + 1)),
                    "impl" if starts_impl(tokens, at) => {
                        headers.extend(outline(tokens, at).map(|item| tokens[at..item.end - 1].to_vec()));
                    }
                    "!" if at > 0 && is_boundary(tokens, at - 1) => called_macros.push(tokens[at - 1].name()),
                    _ => {}
                }
            }
        });
    }
    for header in headers.iter().filter(|header| !header.iter().any(|token| own_types.contains(&token.text))) {
        let conditions = conditions(index, agenda, header, &place);
        agenda.when(&conditions, Fact::Live(holder));
    }
    if own_types.is_empty() && index.graph()[place.krate].is_local() {
        let mut makes_impl = false;
        for definition in called_macros.iter().flat_map(|name| index.textual_macros(name, &place)) {
            index[definition]
                .tokens
                .walk(&mut |tokens| makes_impl |= (0..tokens.len()).any(|at| starts_impl(tokens, at)));
        }
        if makes_impl {
            agenda.mark(holder);
        }
    }
}

fn starts_impl(tokens: &[Token], at: usize) -> bool {
    tokens[at].is("impl") && (is_boundary(tokens, at) || tokens.before(at, 1) == "unsafe")
}
