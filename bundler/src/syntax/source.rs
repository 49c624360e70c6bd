//! Reading source files into tokens, and finding a token's file and line again.

use super::token::{Group, Id, Kind, Token, Tokens, is_call};
use crate::resolve::CrateId;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};
use unicode_normalization::UnicodeNormalization;

const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_TOTAL_BYTES: Id = 64 << 20;
const MAX_FILES: usize = 50_000;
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

pub struct File {
    pub path: PathBuf,
    pub krate: CrateId,
    text: &'static str,
    start: Id,
    /// For text that the bundler wrote, the token that it stands for.
    anchor: Option<Id>,
}

pub struct Location {
    pub line: usize,
    pub column: usize,
    pub line_text: &'static str,
}

/// A file that cannot be read or split into tokens, and where if that is known.
pub type Unreadable = (Option<Id>, String);

#[derive(Default)]
pub struct Sources {
    files: Vec<File>,
}

impl Sources {
    pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
        let cannot = |why: String| format!("cannot read {}: {why}", path.display());
        match std::fs::metadata(path).map_err(|error| cannot(error.to_string()))? {
            about if !about.is_file() => Err(cannot("it is not a file".into())),
            about if about.len() > MAX_FILE_BYTES => Err(cannot("it is over the limit of 8 MB".into())),
            _ => std::fs::read(path).map_err(|error| cannot(error.to_string())),
        }
    }

    /// The file as one `{ }` group. Doc comments are layout, except in macro arguments if `docs_in_macros` is set.
    pub fn read(&mut self, path: &Path, krate: CrateId, docs_in_macros: bool) -> Result<Token, Unreadable> {
        if self.files.len() > MAX_FILES || self.files.last().is_some_and(|last| last.start > MAX_TOTAL_BYTES) {
            return Err((None, "the sources are over the limit of 50,000 files or 64 MB".into()));
        }
        let bytes = Sources::read_bytes(path).map_err(|why| (None, why))?;
        let text = String::from_utf8_lossy(&bytes);
        let text = text.strip_prefix('\u{feff}').unwrap_or(&text).replace("\r\n", "\n");
        let has_shebang = text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('['));
        let text = intern(&text[if has_shebang { text.find('\n').unwrap_or(text.len()) } else { 0 }..]);
        let start = self.add(File { path: path.into(), krate, text, start: 0, anchor: None });
        if std::str::from_utf8(&bytes).is_err() {
            let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err((Some(start + offset as Id), "the file is not UTF-8".into()));
        }
        Lexer { text, start, done: 0, docs_in_macros }.file()
    }

    /// Tokens for text that the bundler itself wrote in place of `anchor`.
    pub fn snippet(&mut self, text: &str, anchor: &Token) -> Vec<Token> {
        let (text, krate) = (intern(text), self.file(anchor.id).krate);
        let start = self.add(File { path: PathBuf::new(), krate, text, start: 0, anchor: Some(anchor.id) });
        let file = Lexer { text, start, done: 0, docs_in_macros: false }.file();
        file.expect("the bundler writes whole tokens").inner().to_vec()
    }

    fn add(&mut self, file: File) -> Id {
        // Each file's own braces take the ids on either side of its text.
        let start = self.files.last().map_or(2, |last| last.start + last.text.len() as Id + 2);
        self.files.push(File { start, ..file });
        start
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.iter().filter(|file| file.anchor.is_none()).map(|file| file.path.clone()).collect()
    }

    fn holder(&self, id: Id) -> &File {
        &self.files[self.files.partition_point(|file| file.start <= id + 1).saturating_sub(1)]
    }

    pub fn file(&self, id: Id) -> &File {
        let file = self.holder(id);
        file.anchor.map_or(file, |anchor| self.file(anchor))
    }

    pub fn locate(&self, id: Id) -> Location {
        let file = self.holder(id);
        if let Some(anchor) = file.anchor {
            return self.locate(anchor);
        }
        let offset = (id.saturating_sub(file.start) as usize).min(file.text.len());
        let line_start = file.text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        Location {
            line: file.text[..offset].matches('\n').count() + 1,
            column: file.text[line_start..offset].chars().count() + 1,
            line_text: file.text[line_start..].lines().next().unwrap_or_default(),
        }
    }
}

struct Lexer {
    text: &'static str,
    start: Id,
    /// The end of the last token.
    done: usize,
    docs_in_macros: bool,
}

impl Lexer {
    fn file(mut self) -> Result<Token, Unreadable> {
        let stream: TokenStream = self.text.parse().map_err(|error: proc_macro2::LexError| {
            let at = self.start + error.span().byte_range().start as Id;
            (Some(at), "a delimiter, quote or comment is not closed, or this is not a Rust token".to_owned())
        })?;
        let open = Token { id: self.start - 1, text: "{", ..self.token(Kind::Group, 0, 0, false) };
        let tokens = self.sequence(stream, 0, false)?;
        let mut close = Token { text: "}", ..self.token(Kind::Punct, self.text.len(), self.text.len(), false) };
        if !close.before.ends_with('\n') {
            close.before = intern(&format!("{}\n", close.before));
        }
        proc_macro2::extra::invalidate_current_thread_spans();
        Ok(Token { group: Some(Rc::new(Group { tokens, close })), ..open })
    }

    fn token(&mut self, kind: Kind, from: usize, to: usize, in_macro: bool) -> Token {
        let before = &self.text[std::mem::replace(&mut self.done, to)..from];
        Token { id: self.start + from as Id, site: 0, kind, in_macro, text: &self.text[from..to], before, group: None }
    }

    fn sequence(&mut self, stream: TokenStream, depth: usize, in_macro: bool) -> Result<Vec<Token>, Unreadable> {
        let mut tokens: Vec<Token> = Vec::new();
        let mut trees = stream.into_iter();
        while let Some(tree) = trees.next() {
            let std::ops::Range { start: from, end: mut to } = tree.span().byte_range();
            let kind = match tree {
                // The rest of an operator.
                _ if from < self.done => continue,
                TokenTree::Punct(hash) if hash.as_char() == '#' && self.text[from..].starts_with('/') => {
                    let attribute = trees.find(|tree| matches!(tree, TokenTree::Group(_)));
                    if let (true, Some(TokenTree::Group(attribute))) = (in_macro && self.docs_in_macros, attribute) {
                        tokens.extend(self.doc_attribute(&attribute, from, to));
                    }
                    continue;
                }
                TokenTree::Group(group) if group.delimiter() != Delimiter::None => {
                    if depth == MAX_NESTING {
                        let why = format!("brackets nest deeper than the limit of {MAX_NESTING}");
                        return Err((Some(self.start + from as Id), why));
                    }
                    let in_this =
                        in_macro || is_call(&tokens, tokens.len()) || tokens.before(tokens.len(), 3) == "macro_rules";
                    let open = self.token(Kind::Group, from, from + 1, in_macro);
                    let inner = self.sequence(group.stream(), depth + 1, in_this)?;
                    let close = self.token(Kind::Punct, to - 1, to, in_this);
                    tokens.push(Token { group: Some(Rc::new(Group { tokens: inner, close })), ..open });
                    continue;
                }
                TokenTree::Punct(quote) if quote.as_char() == '\'' => {
                    to = trees.next().map_or(to, |name| name.span().byte_range().end);
                    Kind::Lifetime
                }
                TokenTree::Punct(_) => {
                    let operator = OPERATORS.iter().find(|operator| self.text[from..].starts_with(**operator));
                    to = from + operator.map_or(1, |operator| operator.len());
                    Kind::Punct
                }
                TokenTree::Ident(_) => Kind::Ident,
                _ => Kind::Literal,
            };
            let mut token = self.token(kind, from, to, in_macro);
            if kind == Kind::Ident && !token.text.is_ascii() {
                token.text = intern(&token.text.nfc().collect::<String>());
            }
            tokens.push(token);
        }
        Ok(tokens)
    }

    /// A doc comment as the `#[doc = "…"]` that a macro sees.
    fn doc_attribute(&mut self, attribute: &proc_macro2::Group, from: usize, to: usize) -> Vec<Token> {
        let comment = self.token(Kind::Punct, from, to, true);
        let part = |kind: Kind, text: &'static str| Token { kind, text, before: "", ..comment.clone() };
        let value = attribute.stream().into_iter().last().map_or("\"\"", |value| intern(&value.to_string()));
        let tokens = vec![part(Kind::Ident, "doc"), part(Kind::Punct, "="), part(Kind::Literal, value)];
        let group = Some(Rc::new(Group { tokens, close: part(Kind::Punct, "]") }));
        let mut parts = vec![Token { text: "#", ..comment.clone() }];
        parts.extend(comment.text[2..].starts_with('!').then(|| part(Kind::Punct, "!")));
        parts.push(Token { group, ..part(Kind::Group, "[") });
        parts
    }
}
