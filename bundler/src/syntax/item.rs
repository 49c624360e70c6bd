//! Where an item starts and ends, and what sort it is.

use super::{Kind, Path, Token, Tokens, is_call, split_commas};

/// An item's outline, as indices into the sequence that holds it.
#[derive(Clone, Copy)]
pub struct Outline {
    /// Where the attributes end, and any visibility starts.
    pub visibility: usize,
    /// The keyword, or the start of a macro call's path.
    pub keyword: usize,
    pub sort: &'static str,
    pub end: usize,
}

/// The index after the outer attributes that start at `index`, including a macro body's `$(#[$attribute])*`.
pub fn skip_attributes(tokens: &[Token], mut index: usize) -> usize {
    loop {
        index += match (tokens.at(index), tokens.at(index + 1)) {
            ("#", "[") => 2,
            ("$", "(") if tokens[index + 1].inner().at(0) == "#" && tokens[index + 1].inner().len() == 2 => 3,
            _ => return index.min(tokens.len()),
        };
    }
}

/// The contents of each outer attribute at the start of `tokens`.
pub fn attributes(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens[..skip_attributes(tokens, 0)].iter().filter(|token| token.is("[")).map(Token::inner)
}

pub fn has_attribute(tokens: &[Token], name: &str) -> bool {
    let is_named = |inner: &[Token]| inner.at(0) == name || (inner.at(0) == "unsafe" && inner.spelled().contains(name));
    attributes(tokens).any(is_named)
}

pub fn skip_visibility(tokens: &[Token], index: usize) -> usize {
    let restricts = |group: &Token| match group.inner() {
        [only] => ["crate", "self", "super"].contains(&only.text),
        inner => inner.at(0) == "in",
    };
    match (tokens.at(index), tokens.get(index + 1)) {
        ("pub", Some(group)) if group.is("(") && restricts(group) => index + 2,
        ("pub", _) => index + 1,
        _ => index,
    }
}

/// Whether a statement or an item may start at `index`.
pub fn is_boundary(tokens: &[Token], index: usize) -> bool {
    matches!((tokens.before(index, 2), tokens.before(index, 1)), (_, "" | ";" | "{") | ("!" | "#", "["))
}

/// The item that starts at `start`, if one does. `let` counts, and a macro call has the sort `!`.
pub fn outline(tokens: &[Token], start: usize) -> Option<Outline> {
    let visibility = skip_attributes(tokens, start);
    let mut keyword = skip_visibility(tokens, visibility);
    loop {
        let next = tokens.get(keyword + 1)?;
        keyword += match tokens[keyword].text {
            "unsafe" | "async" | "default" | "safe" if next.kind == Kind::Ident => 1,
            "const" if ["fn", "unsafe", "async", "extern"].contains(&next.text) => 1,
            "extern" if next.is("fn") => 1,
            "extern" if tokens.at(keyword + 2) == "fn" => 2,
            _ => break,
        };
    }
    let to_semicolon = || (keyword..tokens.len()).find(|&index| tokens[index].is(";")).map(|index| index + 1);
    let with_group =
        |group: usize| match (tokens.get(group).filter(|t| t.kind == Kind::Group)?.text, tokens.at(group + 1)) {
            ("{", "." | "?") => None,
            (_, ";") => Some(group + 2),
            ("{", _) => Some(group + 1),
            _ => None,
        };
    let (word, next) = (tokens[keyword].text, &tokens[keyword + 1]);
    let (sort, end) = match word {
        "extern" if next.is("crate") => ("extern crate", to_semicolon()?),
        "const" if next.is("{") => return None,
        "use" | "static" | "type" | "const" | "let" => (word, to_semicolon()?),
        "union" if !next.is_name() => return None,
        "fn" | "impl" | "trait" | "mod" | "struct" | "enum" | "union" | "extern" => (word, body_end(tokens, keyword)?),
        "macro_rules" if next.is("!") => (word, with_group(keyword + 3 + usize::from(tokens.at(keyword + 2) == "$"))?),
        _ => {
            let (_, bang) = Path::parse(tokens, keyword + usize::from(word == "$" && next.is("crate")))?;
            ("!", with_group(bang + 1).filter(|_| tokens.at(bang) == "!")?)
        }
    };
    Some(Outline { visibility, keyword, sort, end })
}

fn body_end(tokens: &[Token], keyword: usize) -> Option<usize> {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(keyword + 1) {
        depth += token.angles();
        match token.text {
            ";" => return Some(index + 1),
            "{" if depth <= 0 && !is_call(tokens, index) => return Some(index + 1),
            // In a macro, the body may have been a variable, and another item has begun.
            _ if depth > 0 || matches!(tokens.before(index, 1), "*" | "$") => {}
            "use" if tokens.at(index + 1) == "<" => {}
            "#" | "pub" | "struct" | "enum" | "trait" | "mod" | "type" | "use" | "const" => return None,
            "fn" if tokens.at(index + 1) != "(" => return None,
            "impl" if tokens.before(index, 2) == "$" => return None,
            _ => {}
        }
    }
    None
}

/// Splits `<'a, T: Bound, const N: usize> rest` into the parameters' names and the rest.
pub fn generics(tokens: &[Token]) -> (Vec<&'static str>, &[Token]) {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += token.angles();
        depth <= 0
    };
    match tokens.iter().position(closes) {
        Some(close) if tokens.at(0) == "<" => {
            let name = |parameter: &[Token]| parameter.iter().find(|token| token.is_name()).map(Token::name);
            let parameters = split_commas(&tokens[1..close]).into_iter().filter(|p| p[0].kind != Kind::Lifetime);
            (parameters.filter_map(name).collect(), &tokens[close + 1..])
        }
        _ => (Vec::new(), tokens),
    }
}

pub struct ImplHeader<'a> {
    pub parameters: Vec<&'static str>,
    /// Empty for an inherent impl.
    pub of_trait: &'a [Token],
    pub for_type: &'a [Token],
}

/// Reads what stands between the keyword `impl` and the body.
pub fn impl_header(tokens: &[Token]) -> ImplHeader<'_> {
    let (parameters, rest) = generics(tokens);
    let rest = &rest[..rest.iter().position(|token| token.is("where")).unwrap_or(rest.len())];
    let is_binder = |index: usize| rest.at(index + 1) == "<" && rest.at(index + 2).starts_with('\'');
    match (1..rest.len()).find(|&index| rest[index].is("for") && !is_binder(index)) {
        Some(index) => ImplHeader { parameters, of_trait: &rest[..index], for_type: &rest[index + 1..] },
        None => ImplHeader { parameters, of_trait: &[], for_type: rest },
    }
}
