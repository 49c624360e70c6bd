//! Rewrites what only edition 2015 can parse. Its paths are left to relocation, and the rest to rustc's lints.

use super::item::{ItemKind, generics, outline, skip_attributes};
use super::{Token, TokenKind, Tokens, intern, is_call, split_commas};

pub fn modernise(tokens: &[Token]) -> Vec<Token> {
    let mut modern = tokens.to_vec();
    for (index, token) in tokens.iter().enumerate() {
        let is_stringified = is_call(tokens, index) && tokens.before(index, 2) == "stringify";
        if token.kind == TokenKind::Group && !is_stringified {
            modern[index] = token.with_inner(modernise(token.inner()));
        } else if is_later_keyword(tokens, index) {
            modern[index].text = intern(&format!("r#{}", token.text));
        }
    }
    for index in (0..tokens.len()).filter(|&index| tokens[index].is("trait")) {
        if let Some(item) = outline(tokens, index).filter(|item| item.kind == ItemKind::Trait) {
            let body = &mut modern[item.end - 1];
            if body.is("{") {
                *body = body.with_inner(name_parameters(body.inner()));
            }
        }
    }
    modern
}

/// Whether the token at `index` is a name that later editions reserve.
fn is_later_keyword(tokens: &[Token], index: usize) -> bool {
    let starts_type =
        |next: &Token| next.is_name() || matches!(next.text, "for" | "$") || next.kind == TokenKind::Lifetime;
    match tokens[index].text {
        "async" | "await" | "try" => true,
        "dyn" => !tokens.get(index + 1).is_some_and(starts_type),
        _ => false,
    }
}

/// In a trait, `fn f(u32)` becomes `fn f(_: u32)`.
fn name_parameters(members: &[Token]) -> Vec<Token> {
    let mut named = members.to_vec();
    for (index, token) in members.iter().enumerate() {
        if token.is("(") && members.before(index, 1) == "$" {
            named[index] = token.with_inner(name_parameters(token.inner()));
        } else if token.is("fn") && members.at(index + 1) != "(" {
            let name_length = if members.at(index + 1) == "$" { 2 } else { 1 };
            let (_, rest) = generics(members.get(index + 1 + name_length..).unwrap_or_default());
            if let Some(list) = rest.first().filter(|list| list.is("(")) {
                named[members.len() - rest.len()] = list.with_inner(with_patterns(list.inner()));
            }
        }
    }
    named
}

fn with_patterns(list: &[Token]) -> Vec<Token> {
    let mut named = Vec::new();
    for (position, parameter) in split_commas(list).into_iter().enumerate() {
        if position > 0 {
            named.push(Token::made_up(","));
        }
        let (attributes, rest) = parameter.split_at(skip_attributes(parameter, 0));
        let is_receiver = rest.last().is_some_and(|last| last.is("self"));
        // What a repetition stands for is not known here.
        let has_repetition = (0..rest.len()).any(|index| rest.at(index) == "$" && rest.at(index + 1) == "(");
        named.extend_from_slice(attributes);
        if !is_receiver && !has_repetition && !rest.iter().any(|token| token.is(":")) {
            named.extend([Token { kind: TokenKind::Ident, ..Token::made_up("_") }, Token::made_up(":")]);
        }
        named.extend_from_slice(rest);
    }
    if named.len() <= list.len() { list.to_vec() } else { named }
}
