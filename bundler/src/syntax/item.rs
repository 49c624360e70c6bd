//! Where an item starts and ends, and what kind it is.

use super::{Path, Token, TokenKind, Tokens, fragment, is_call, split_commas};

/// The kinds of item, and the two kinds of statement that end as an item does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Module,
    ExternCrate,
    Use,
    Function,
    TypeAlias,
    /// A struct or a union.
    Struct,
    Enum,
    Const,
    Static,
    Trait,
    Impl,
    ExternBlock,
    MacroRules,
    MacroCall,
    Let,
}

/// An item's outline, as indices into the sequence that holds it.
#[derive(Clone, Copy)]
pub struct Outline {
    /// Where the attributes end, and any visibility starts.
    pub visibility: usize,
    /// The keyword, or the start of a macro call's path.
    pub keyword: usize,
    pub kind: ItemKind,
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

/// The inner attributes at the start of `tokens`, three tokens each.
pub fn inner_attributes(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunks(3).take_while(|chunk| (chunk.at(0), chunk.at(1), chunk.at(2)) == ("#", "!", "["))
}

/// The entries of an attribute such as `name(a, b)`.
pub fn attribute_list(attribute: &[Token]) -> Vec<&[Token]> {
    split_commas(attribute.get(1).map_or(&[], Token::inner))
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

/// The item that starts at `start`, if one does.
pub fn outline(tokens: &[Token], start: usize) -> Option<Outline> {
    let visibility = skip_attributes(tokens, start);
    let keyword = skip_qualifiers(tokens, skip_visibility(tokens, visibility))?;
    let next = &tokens[keyword + 1];
    let kind = match tokens[keyword].text {
        "mod" => ItemKind::Module,
        "extern" if next.is("crate") => ItemKind::ExternCrate,
        "extern" => ItemKind::ExternBlock,
        "use" => ItemKind::Use,
        "fn" => ItemKind::Function,
        "type" => ItemKind::TypeAlias,
        "union" if !next.is_name() => return None,
        "struct" | "union" => ItemKind::Struct,
        "enum" => ItemKind::Enum,
        "const" if next.is("{") => return None,
        "const" => ItemKind::Const,
        "static" => ItemKind::Static,
        "trait" => ItemKind::Trait,
        "impl" => ItemKind::Impl,
        "let" => ItemKind::Let,
        "macro_rules" if next.is("!") => ItemKind::MacroRules,
        _ => ItemKind::MacroCall,
    };
    let end = item_end(tokens, keyword, kind)?;
    Some(Outline { visibility, keyword, kind, end })
}

/// The index after words such as `const unsafe extern "C"`, if at least two tokens are left there.
fn skip_qualifiers(tokens: &[Token], mut index: usize) -> Option<usize> {
    loop {
        let next = tokens.get(index + 1)?;
        index += match tokens[index].text {
            "unsafe" | "async" | "default" | "safe" if next.kind == TokenKind::Ident => 1,
            "const" if ["fn", "unsafe", "async", "extern"].contains(&next.text) => 1,
            "extern" if next.is("fn") => 1,
            "extern" if tokens.at(index + 2) == "fn" => 2,
            _ => return Some(index),
        };
    }
}

fn item_end(tokens: &[Token], keyword: usize, kind: ItemKind) -> Option<usize> {
    use ItemKind::*;
    match kind {
        ExternCrate | Use | TypeAlias | Const | Static | Let => {
            let semicolon = (keyword..tokens.len()).find(|&index| tokens[index].is(";"))?;
            Some(semicolon + 1)
        }
        Module | Function | Struct | Enum | Trait | Impl | ExternBlock => body_end(tokens, keyword),
        MacroRules if tokens.at(keyword + 2) == "$" => macro_end(tokens, keyword + 4),
        MacroRules => macro_end(tokens, keyword + 3),
        MacroCall => {
            let is_dollar_crate = tokens[keyword].is("$") && tokens.at(keyword + 1) == "crate";
            let (_, bang) = Path::parse(tokens, if is_dollar_crate { keyword + 1 } else { keyword })?;
            if tokens.at(bang) == "!" { macro_end(tokens, bang + 1) } else { None }
        }
    }
}

/// The end of a macro call or definition whose delimiters are at `group`, unless it is part of an expression.
fn macro_end(tokens: &[Token], group: usize) -> Option<usize> {
    let delimiter = tokens.get(group).filter(|token| token.kind == TokenKind::Group)?;
    match (delimiter.text, tokens.at(group + 1)) {
        ("{", "." | "?") => None,
        (_, ";") => Some(group + 2),
        ("{", _) => Some(group + 1),
        _ => None,
    }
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

/// The end of the item, statement, field, arm or argument at `start`, unless that is in doubt.
pub fn attributed_end(tokens: &[Token], start: usize) -> Option<usize> {
    let past = |end: usize, separators: &[&str]| if separators.contains(&tokens.at(end)) { end + 1 } else { end };
    let item = outline(tokens, start).filter(|item| item.kind != ItemKind::Const || tokens.at(item.keyword + 2) == ":");
    if let Some(item) = item {
        // Among generic parameters, `const N: usize` is no item.
        let mut earlier = tokens[..start].iter().rev().take_while(|token| !token.is(";") && !token.is("{"));
        return if earlier.any(|token| token.angles() > 0) { None } else { Some(past(item.end, &[","])) };
    }
    let first = skip_attributes(tokens, start);
    if matches!(tokens.at(first), "if" | "for" | "while" | "loop" | "match" | "unsafe") {
        let length = fragment::block_statement_length(&tokens[first..])?;
        return Some(past(first + length, &[",", ";"]));
    }
    for (index, token) in tokens.iter().enumerate().skip(first) {
        let next = tokens.at(index + 1);
        match token.text {
            "," | ";" => return Some(index + 1),
            "{" if matches!(next, "." | "?") => return None,
            "{" if index == first || tokens.before(index, 1) == "=>" => return Some(past(index + 1, &[",", ";"])),
            "{" if !matches!(next, "" | "," | ";") => return None,
            "<" | "<-" | ">" | "<<" | ">>" | "|" | "||" | "$" => return None,
            _ => {}
        }
    }
    (first < tokens.len()).then_some(tokens.len())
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
            let parameters = split_commas(&tokens[1..close]).into_iter().filter(|p| p[0].kind != TokenKind::Lifetime);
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

/// Reads an impl without its body.
pub fn impl_header(tokens: &[Token]) -> ImplHeader<'_> {
    let after_keyword = tokens.splitn(2, |token| token.is("impl")).last().unwrap_or_default();
    let (parameters, rest) = generics(after_keyword);
    let rest = &rest[..rest.iter().position(|token| token.is("where")).unwrap_or(rest.len())];
    let is_binder = |index: usize| rest.at(index + 1) == "<" && rest.at(index + 2).starts_with('\'');
    match (1..rest.len()).find(|&index| rest[index].is("for") && !is_binder(index)) {
        Some(index) => ImplHeader { parameters, of_trait: &rest[..index], for_type: &rest[index + 1..] },
        None => ImplHeader { parameters, of_trait: &[], for_type: rest },
    }
}
