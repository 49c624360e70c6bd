//! Tokens, and the few shapes that every stage looks for in them.

use std::rc::Rc;

/// A token's position, in bytes, among all the sources read. Copies made by macro expansion keep it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TokenId(u32);

impl TokenId {
    /// For tokens that the bundler makes up, which no edit or cut may touch.
    pub const NOWHERE: TokenId = TokenId(0);

    /// The position `bytes` further on.
    pub fn plus(self, bytes: usize) -> TokenId {
        TokenId(self.0 + bytes as u32)
    }

    /// How many bytes this is past `earlier`.
    pub fn since(self, earlier: TokenId) -> usize {
        self.0.saturating_sub(earlier.0) as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Ident,
    Lifetime,
    Literal,
    Punct,
    /// Delimited tokens; the text is the opening delimiter.
    Group,
    /// `$crate` in an expansion.
    DollarCrate,
    /// What a macro variable captured, opaque to further matching; the text is the specifier, such as `expr`.
    Fragment,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub id: TokenId,
    /// If a macro's body made this token, the outermost call.
    pub site: Option<TokenId>,
    pub kind: TokenKind,
    /// Whether it is written inside a macro's arguments or definition.
    pub in_macro: bool,
    pub text: &'static str,
    /// The white space and comments before it.
    pub before: &'static str,
    pub group: Option<Rc<Group>>,
}

#[derive(Debug)]
pub struct Group {
    pub tokens: Vec<Token>,
    pub close: Token,
}

const KEYWORDS: [&str; 34] = [
    "as", "async", "await", "break", "const", "continue", "dyn", "else", "enum", "extern", "false", "fn", "for", "if",
    "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub", "ref", "return", "static", "struct", "trait",
    "true", "type", "unsafe", "use", "where", "while",
];

impl Token {
    /// A token that is in no source file, and is printed as `text`.
    pub fn made_up(text: &'static str) -> Token {
        let id = TokenId::NOWHERE;
        Token { id, site: None, kind: TokenKind::Punct, in_macro: false, text, before: "", group: None }
    }

    pub fn is(&self, text: &str) -> bool {
        self.text == text && self.kind != TokenKind::Fragment
    }

    /// Where the token is written or, if a macro made it, where that was called.
    pub fn origin(&self) -> TokenId {
        self.site.unwrap_or(self.id)
    }

    /// An identifier as rustc compares it.
    pub fn name(&self) -> &'static str {
        self.text.strip_prefix("r#").unwrap_or(self.text)
    }

    /// Whether this can be a segment of a path.
    pub fn is_name(&self) -> bool {
        self.kind == TokenKind::DollarCrate || (self.kind == TokenKind::Ident && !KEYWORDS.contains(&self.text))
    }

    /// A group's contents; nothing for any other token.
    pub fn inner(&self) -> &[Token] {
        self.group.as_ref().map_or(&[], |group| &group.tokens)
    }

    pub fn close(&self) -> &Token {
        self.group.as_ref().map_or(self, |group| &group.close)
    }

    pub fn with_inner(&self, tokens: Vec<Token>) -> Token {
        let close = Token { group: None, ..self.close().clone() };
        Token { group: Some(Rc::new(Group { tokens, close })), ..self.clone() }
    }

    pub fn string(&self) -> Option<String> {
        let is_string = self.kind == TokenKind::Literal && self.text.starts_with(['"', 'r']);
        is_string.then(|| syn::parse_str::<syn::LitStr>(self.text).ok()).flatten().map(|literal| literal.value())
    }

    /// How many angle brackets this opens, or closes if negative. `<-` starts a negative argument, as in `A<-1>`.
    pub fn angles(&self) -> i32 {
        match self.text {
            "<" | "<-" => 1,
            "<<" => 2,
            ">" | ">=" => -1,
            ">>" | ">>=" => -2,
            _ => 0,
        }
    }
}

/// Searches in a sequence of tokens.
pub trait Tokens {
    /// The text of a token, or nothing beyond either end.
    fn at(&self, index: usize) -> &'static str;
    /// The text of the token `back` places before `index`.
    fn before(&self, index: usize, back: usize) -> &'static str;
    /// Calls `visit` on this sequence and on the contents of every group within it.
    fn walk(&self, visit: &mut dyn FnMut(&[Token]));
    /// Whether any token, in this sequence or in a group within it, is wanted.
    fn has(&self, is_wanted: &dyn Fn(&Token) -> bool) -> bool;
    /// The tokens as plain text.
    fn spelled(&self) -> String;
}

impl Tokens for [Token] {
    fn at(&self, index: usize) -> &'static str {
        self.get(index).map_or("", |token| token.text)
    }

    fn before(&self, index: usize, back: usize) -> &'static str {
        self.at(index.wrapping_sub(back))
    }

    fn walk(&self, visit: &mut dyn FnMut(&[Token])) {
        visit(self);
        self.iter().filter(|token| token.group.is_some()).for_each(|token| token.inner().walk(visit));
    }

    fn has(&self, is_wanted: &dyn Fn(&Token) -> bool) -> bool {
        self.iter().any(|token| is_wanted(token) || token.inner().has(is_wanted))
    }

    fn spelled(&self) -> String {
        let spell = |token: &Token| match token.kind {
            TokenKind::Group => format!("{}{}{}", token.text, token.inner().spelled(), token.close().text),
            TokenKind::Fragment => token.inner().spelled(),
            _ => token.text.into(),
        };
        self.iter().map(spell).collect::<Vec<_>>().join(" ")
    }
}

/// Whether a group at `index` would hold the arguments of a macro call.
pub fn is_call(tokens: &[Token], index: usize) -> bool {
    tokens.before(index, 1) == "!" && index >= 2 && tokens[index - 2].is_name()
}

/// Whether the tokens stand side by side in the source, rather than having been brought together by a macro.
pub fn are_written_together(tokens: &[Token]) -> bool {
    tokens.windows(2).all(|pair| {
        let (end, next) = (pair[0].close(), &pair[1]);
        pair[0].site == next.site && end.id.plus(end.text.len() + next.before.len()) == next.id
    })
}

/// The tokens before any generic arguments, and the rest.
pub fn split_at_generics(tokens: &[Token]) -> (&[Token], &[Token]) {
    tokens.split_at(tokens.iter().take_while(|token| token.angles() <= 0).count())
}

/// Splits a list of types, fields or attributes at the commas outside angle brackets.
pub fn split_commas(tokens: &[Token]) -> Vec<&[Token]> {
    let mut depth = 0;
    let is_separator = |token: &Token| {
        depth += token.angles();
        depth <= 0 && token.is(",")
    };
    tokens.split(is_separator).filter(|part| !part.is_empty()).collect()
}

/// `a::b::c`, up to any generic arguments.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub leading_colons: Option<Token>,
    pub segments: Vec<Token>,
}

impl Path {
    /// The path that is just `name`.
    pub fn bare(name: Token) -> Path {
        Path { leading_colons: None, segments: vec![name] }
    }

    /// The path that starts at `start`, and the index after it.
    pub fn parse(tokens: &[Token], start: usize) -> Option<(Path, usize)> {
        let leading_colons = tokens.get(start).filter(|token| token.is("::")).cloned();
        let mut index = start + usize::from(leading_colons.is_some());
        let mut segments = vec![tokens.get(index).filter(|token| token.is_name())?.clone()];
        while tokens.at(index + 1) == "::" && tokens.get(index + 2).is_some_and(Token::is_name) {
            index += 2;
            segments.push(tokens[index].clone());
        }
        Some((Path { leading_colons, segments }, index + 1))
    }

    pub fn first(&self) -> &Token {
        self.leading_colons.as_ref().unwrap_or(&self.segments[0])
    }

    pub fn last(&self) -> &Token {
        &self.segments[self.segments.len() - 1]
    }

    pub fn is_bare(&self) -> bool {
        self.leading_colons.is_none() && self.segments.len() == 1
    }
}
