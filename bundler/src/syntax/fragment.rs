//! How many tokens a macro variable such as `$x:ty` takes.

use super::item::skip_visibility;
use super::{Token, TokenKind, Tokens};
use crate::edition::Edition;
use syn::parse::{ParseStream, Parser};

/// Bounds the parser's recursion on a chain such as `- - - x`.
const MAX_TOKENS: usize = 4096;

/// The length of the fragment that starts `tokens`, for a macro defined in `edition`.
pub fn length(specifier: &str, tokens: &[Token], edition: Edition) -> Option<usize> {
    let first = tokens.first();
    let captured = first.filter(|token| token.kind == TokenKind::Fragment).map(|token| token.text);
    if specifier == "vis" {
        return Some(if captured == Some("vis") { 1 } else { skip_visibility(tokens, 0) });
    }
    let first = first?;
    let one = |matches: bool| matches.then_some(1);
    let is_new_expr = specifier == "expr" && edition >= Edition::E2024;
    match specifier {
        "tt" => Some(1),
        "ident" => one(matches!(first.kind, TokenKind::Ident | TokenKind::DollarCrate) && !first.is("_")),
        "lifetime" => one(first.kind == TokenKind::Lifetime),
        "block" => one(first.is("{") || captured == Some("block")),
        "literal" if first.is("-") => length(specifier, &tokens[1..], edition).map(|length| length + 1),
        "literal" if matches!(captured, Some("literal" | "expr" | "expr_2021")) => {
            one(length(specifier, first.inner(), edition) == Some(first.inner().len()))
        }
        "literal" => one(first.kind == TokenKind::Literal || first.is("true") || first.is("false")),
        "expr" | "expr_2021" if first.is("let") || (!is_new_expr && (first.is("_") || first.is("const"))) => None,
        "ty" if first.kind == TokenKind::Lifetime => None,
        _ if captured.is_some_and(|held| !can_start(held, specifier)) => None,
        "item" | "stmt" | "meta" if captured == Some(specifier) => Some(1),
        "item" => super::item::outline(&opened(tokens), 0).map(|outline| closed_length(tokens, outline.end)),
        "stmt" if first.is("let") => Some(tokens.iter().position(|token| token.is(";")).unwrap_or(tokens.len())),
        "stmt" if first.kind == TokenKind::Ident && !first.is_name() => {
            length("item", tokens, edition).or_else(|| parsed(Grammar::Expression, tokens))
        }
        "ty" => parsed(Grammar::Type, tokens),
        "path" => parsed(Grammar::Path, tokens),
        "meta" => parsed(Grammar::Attribute, tokens),
        "pat" if edition >= Edition::E2021 => parsed(Grammar::Alternatives, tokens),
        "pat" | "pat_param" => parsed(Grammar::Pattern, tokens),
        _ => parsed(Grammar::Expression, tokens),
    }
}

/// The length of an `if`, a loop or the like that stands as a statement, and so ends at its last block.
pub fn block_statement_length(tokens: &[Token]) -> Option<usize> {
    parsed(Grammar::Statement, tokens)
}

/// What syn is asked to parse.
#[derive(Clone, Copy)]
enum Grammar {
    Type,
    Path,
    Attribute,
    /// With `|` at its top level.
    Alternatives,
    Pattern,
    Expression,
    Statement,
}

/// Whether a fragment captured as `held` can begin one that is `wanted`.
fn can_start(held: &str, wanted: &str) -> bool {
    match wanted {
        "expr" | "expr_2021" => matches!(held, "expr" | "expr_2021" | "literal" | "path" | "block"),
        "ty" => matches!(held, "ty" | "path"),
        "pat" | "pat_param" => !matches!(held, "item" | "stmt" | "block" | "vis"),
        "path" | "meta" => !matches!(held, "item" | "block" | "vis"),
        _ => true,
    }
}

/// The tokens up to the first `;`, with captured visibilities and blocks shown as the tokens that they hold.
fn opened(tokens: &[Token]) -> Vec<Token> {
    let end = tokens.iter().position(|token| token.is(";")).map_or(tokens.len(), |index| index + 1);
    tokens[..end.min(MAX_TOKENS)].iter().flat_map(shown).cloned().collect()
}

fn shown(token: &Token) -> &[Token] {
    let is_open = token.kind == TokenKind::Fragment && matches!(token.text, "vis" | "block");
    if is_open { token.inner() } else { std::slice::from_ref(token) }
}

fn closed_length(tokens: &[Token], opened_length: usize) -> usize {
    let mut seen = 0;
    let is_inside = |token: &&Token| {
        let was_short = seen < opened_length;
        seen += shown(token).len();
        was_short
    };
    tokens.iter().take_while(is_inside).count()
}

/// Asks syn. A fragment seldom spans a comma, so the text is extended one comma at a time, which keeps lists linear.
fn parsed(grammar: Grammar, tokens: &[Token]) -> Option<usize> {
    let mut text = String::new();
    let mut ends = Vec::new();
    for (index, token) in tokens.iter().enumerate().take(MAX_TOKENS) {
        // What a group holds cannot change where the fragment ends.
        text += match (token.kind, token.text) {
            (TokenKind::Fragment, "block") | (TokenKind::Group, "{") => "{}",
            (TokenKind::Group, "(") => "()",
            (TokenKind::Group, _) => "[x]",
            (TokenKind::Fragment, _) | (TokenKind::Ident, "gen" | "try") => "x",
            _ => token.text,
        };
        ends.push(text.len());
        text.push(' ');
        let next = tokens.at(index + 1);
        if matches!(next, "" | "," | ";" | "=>") {
            match stop(grammar, &text) {
                Some(offset) => return Some(ends.partition_point(|&end| end <= offset)).filter(|&length| length > 0),
                None if next != "," => return None,
                None => {}
            }
        }
    }
    None
}

/// The offset of the first token that the fragment leaves.
fn stop(grammar: Grammar, text: &str) -> Option<usize> {
    let parser = |input: ParseStream<'_>| {
        match grammar {
            Grammar::Type => drop(input.parse::<syn::Type>()?),
            Grammar::Path => drop(input.parse::<syn::TypePath>()?),
            Grammar::Attribute => drop(input.parse::<syn::Meta>()?),
            Grammar::Alternatives => drop(syn::Pat::parse_multi_with_leading_vert(input)?),
            Grammar::Pattern => drop(syn::Pat::parse_single(input)?),
            Grammar::Expression => drop(input.parse::<syn::Expr>()?),
            Grammar::Statement => drop(syn::Expr::parse_with_earlier_boundary_rule(input)?),
        }
        let offset = if input.is_empty() { text.len() } else { input.span().byte_range().start };
        input.parse::<proc_macro2::TokenStream>().map(|_| offset)
    };
    parser.parse_str(text).ok()
}
