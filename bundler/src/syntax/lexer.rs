//! Splits text into tokens that keep their layout.

use super::token::{Group, Token, TokenId, TokenKind, Tokens, is_call};
use proc_macro2::{Delimiter, LineColumn, Span, TokenStream, TokenTree};
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};
use unicode_normalization::UnicodeNormalization;

const MAX_NESTING: usize = 256;

/// Longest first, as rustc glues them.
const OPERATORS: [&str; 25] = [
    "<<=", ">>=", "...", "..=", "::", "->", "<-", "=>", "==", "!=", "<=", ">=", "&&", "||", "..", "<<", ">>", "+=",
    "-=", "*=", "/=", "%=", "^=", "&=", "|=",
];

/// Keeps one copy of a text for good, so that tokens are cheap slices. Bundling many problems shares each library's.
pub fn intern(text: &str) -> &'static str {
    static TEXTS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    texts.get(text).copied().unwrap_or_else(|| {
        let kept: &'static str = Box::leak(text.into());
        texts.insert(kept);
        kept
    })
}

/// What becomes of doc comments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DocComments {
    Layout,
    /// In a macro's arguments or definition they are `#[doc]` attributes, which the macro can match.
    AttributesInMacros,
}

#[derive(Debug)]
pub struct LexError {
    pub at: TokenId,
    pub reason: String,
}

/// The text as one `{ }` group, whose braces take the id `open` and the one after the text.
pub fn lex(text: &'static str, open: TokenId, doc_comments: DocComments) -> Result<Token, LexError> {
    let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let lines = line_starts.zip(text.split('\n'));
    let ascii_line_starts = lines.map(|(start, line)| line.is_ascii().then_some(start)).collect();
    let mut lexer = Lexer { text, ascii_line_starts, start: open.plus(1), done: 0, doc_comments };
    let stream: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| LexError {
        at: lexer.start.plus(error.span().byte_range().start),
        reason: "a delimiter, quote or comment is not closed, or this is not a Rust token".into(),
    })?;
    let tokens = lexer.sequence(stream, 0, false)?;
    let mut close = Token { text: "}", ..lexer.token(TokenKind::Punct, text.len()..text.len(), false) };
    if !close.before.ends_with('\n') {
        close.before = intern(&format!("{}\n", close.before));
    }
    proc_macro2::extra::invalidate_current_thread_spans();
    let group = Some(Rc::new(Group { tokens, close }));
    Ok(Token { id: open, kind: TokenKind::Group, group, ..Token::made_up("{") })
}

struct Lexer {
    text: &'static str,
    /// Where each line starts, if it is ASCII.
    ascii_line_starts: Vec<Option<usize>>,
    start: TokenId,
    /// The end of the last token.
    done: usize,
    doc_comments: DocComments,
}

impl Lexer {
    /// `byte_range` counts characters, which takes half of all the lexing. In ASCII, a column is a count of bytes.
    fn bytes(&self, span: Span) -> Range<usize> {
        let offset = |at: LineColumn| Some(self.ascii_line_starts[at.line - 1]? + at.column);
        match (offset(span.start()), offset(span.end())) {
            (Some(start), Some(end)) => start..end,
            _ => span.byte_range(),
        }
    }

    fn token(&mut self, kind: TokenKind, bytes: Range<usize>, in_macro: bool) -> Token {
        let before = &self.text[self.done..bytes.start];
        self.done = bytes.end;
        let id = self.start.plus(bytes.start);
        Token { id, site: None, kind, in_macro, text: &self.text[bytes], before, group: None }
    }

    fn sequence(&mut self, stream: TokenStream, depth: usize, in_macro: bool) -> Result<Vec<Token>, LexError> {
        let mut tokens: Vec<Token> = Vec::new();
        let mut trees = stream.into_iter();
        while let Some(tree) = trees.next() {
            let Range { start, end } = self.bytes(tree.span());
            let rest = &self.text[start..];
            match tree {
                // The rest of an operator.
                _ if start < self.done => {}
                TokenTree::Punct(hash) if hash.as_char() == '#' && rest.starts_with('/') => {
                    let attribute = trees.find(|tree| matches!(tree, TokenTree::Group(_)));
                    let is_seen = in_macro && self.doc_comments == DocComments::AttributesInMacros;
                    if is_seen && let Some(TokenTree::Group(attribute)) = attribute {
                        tokens.extend(self.doc_attribute(&attribute, start..end));
                    }
                }
                TokenTree::Group(group) if group.delimiter() != Delimiter::None => {
                    if depth == MAX_NESTING {
                        let reason = format!("brackets nest deeper than the limit of {MAX_NESTING}");
                        return Err(LexError { at: self.start.plus(start), reason });
                    }
                    let opens_macro = is_call(&tokens, tokens.len()) || tokens.before(tokens.len(), 3) == "macro_rules";
                    let open = self.token(TokenKind::Group, start..start + 1, in_macro);
                    let inner = self.sequence(group.stream(), depth + 1, in_macro || opens_macro)?;
                    let close = self.token(TokenKind::Punct, end - 1..end, in_macro || opens_macro);
                    tokens.push(Token { group: Some(Rc::new(Group { tokens: inner, close })), ..open });
                }
                TokenTree::Punct(quote) if quote.as_char() == '\'' => {
                    let end = trees.next().map_or(end, |name| self.bytes(name.span()).end);
                    tokens.push(self.token(TokenKind::Lifetime, start..end, in_macro));
                }
                TokenTree::Punct(_) => {
                    let operator = OPERATORS.iter().find(|operator| rest.starts_with(**operator));
                    let length = operator.map_or(1, |operator| operator.len());
                    tokens.push(self.token(TokenKind::Punct, start..start + length, in_macro));
                }
                TokenTree::Ident(_) => {
                    let mut name = self.token(TokenKind::Ident, start..end, in_macro);
                    if !name.text.is_ascii() {
                        name.text = intern(&name.text.nfc().collect::<String>());
                    }
                    tokens.push(name);
                }
                _ => tokens.push(self.token(TokenKind::Literal, start..end, in_macro)),
            }
        }
        Ok(tokens)
    }

    /// A doc comment as the `#[doc = "…"]` that a macro sees.
    fn doc_attribute(&mut self, attribute: &proc_macro2::Group, bytes: Range<usize>) -> Vec<Token> {
        let comment = self.token(TokenKind::Punct, bytes, true);
        let part = |kind: TokenKind, text: &'static str| Token { kind, text, before: "", ..comment.clone() };
        let value = attribute.stream().into_iter().last().map(|value| value.to_string()).unwrap_or_default();
        let value = raw_string(&syn::parse_str::<syn::LitStr>(&value).map(|it| it.value()).unwrap_or_default());
        let tokens = vec![part(TokenKind::Ident, "doc"), part(TokenKind::Punct, "="), part(TokenKind::Literal, value)];
        let group = Some(Rc::new(Group { tokens, close: part(TokenKind::Punct, "]") }));
        let mut parts = vec![Token { text: "#", ..comment.clone() }];
        if comment.text[2..].starts_with('!') {
            parts.push(part(TokenKind::Punct, "!"));
        }
        parts.push(Token { group, ..part(TokenKind::Group, "[") });
        parts
    }
}

/// With as few `#` as it takes, which is how rustc spells a doc comment for a macro to match.
fn raw_string(text: &str) -> &'static str {
    let hashes_after = |(quote, _): (usize, &str)| text[quote + 1..].bytes().take_while(|&byte| byte == b'#').count();
    let hashes = "#".repeat(text.match_indices('"').map(hashes_after).max().map_or(0, |most| most + 1));
    intern(&format!("r{hashes}\"{text}\"{hashes}"))
}
