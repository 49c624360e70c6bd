//! Reading source files, and telling the user where a token is.

use crate::edition::Edition;
use crate::error::{Cause, Error, Result};
use crate::known;
use crate::resolve::{CrateId, Graph};
use crate::syntax::{DocComments, Token, TokenId, intern, lex};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};

const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_TOTAL_BYTES: usize = 64 << 20;
const MAX_FILES: usize = 50_000;

pub(super) const FIX_THE_FILE: &str = "fix the file, and check that `cargo build` works";

pub struct Sources<'g> {
    graph: &'g Graph,
    texts: Vec<Text>,
    /// The registry crates that have a macro which matches doc comments. The others lose theirs, to save room.
    matching_docs: FxHashSet<CrateId>,
}

struct Text {
    text: &'static str,
    /// The id of the brace that stands before it.
    open: TokenId,
    origin: Origin,
}

enum Origin {
    File(PathBuf, CrateId),
    /// The bundler wrote it, in place of this token.
    StandsFor(TokenId),
}

pub struct Location<'a> {
    pub path: &'a Path,
    pub line: usize,
    pub column: usize,
    pub line_text: &'static str,
}

/// A text that tokens come from, as the user knows it.
#[derive(Clone)]
pub struct SourceFile {
    /// The id of the brace that stands before it.
    pub open: TokenId,
    pub name: String,
    /// Empty if the bundler wrote it. Then all of it stands at `first_line` of the file `name`.
    pub text: &'static str,
    pub first_line: usize,
    pub is_users: bool,
}

/// A file's bytes, or why they cannot be had.
pub(super) fn read_bytes(path: &Path) -> std::result::Result<Vec<u8>, String> {
    let cannot = |why: String| format!("cannot read {}: {why}", path.display());
    match std::fs::metadata(path).map_err(|error| cannot(error.to_string()))? {
        about if !about.is_file() => Err(cannot("it is not a file".into())),
        about if about.len() > MAX_FILE_BYTES => Err(cannot("it is over the limit of 8 MB".into())),
        _ => std::fs::read(path).map_err(|error| cannot(error.to_string())),
    }
}

/// The text as rustc sees it: no byte order mark, no shebang line, and no CRLF.
fn normalise(text: &str) -> String {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let has_shebang = text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('['));
    let start = if has_shebang { text.find('\n').unwrap_or(text.len()) } else { 0 };
    text[start..].replace("\r\n", "\n")
}

/// Whether the text has a `#[doc = $name:specifier]`, which only a macro's matcher can have.
fn matches_doc_comment(text: &str) -> bool {
    let is_binding = |rest: &str| rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').starts_with(':');
    ["#[doc = $", "#[doc=$"].iter().any(|start| text.split(start).skip(1).any(is_binding))
}

impl<'g> Sources<'g> {
    pub(super) fn new(graph: &'g Graph) -> Self {
        Sources { graph, texts: Vec::new(), matching_docs: FxHashSet::default() }
    }

    /// The file as one `{ }` group. `from` is the token that asks for it, unless it is a crate's root.
    pub(super) fn read(&mut self, path: &Path, krate: CrateId, from: Option<TokenId>) -> Result<Token> {
        let described = &self.graph[krate];
        let is_over_limit = self.texts.len() > MAX_FILES || self.next_id().since(TokenId::NOWHERE) > MAX_TOTAL_BYTES;
        let bytes = match known::rand::stand_in(described, path) {
            _ if is_over_limit => Err("the sources are over the limit of 50,000 files or 64 MB".into()),
            Some(code) => Ok(code.into()),
            None => read_bytes(path),
        };
        let bytes = bytes.map_err(|why| match from {
            Some(token) => self.refusal(token, &why, FIX_THE_FILE),
            None => {
                Error::new(Cause::Refused, format!("cannot bundle {}: {why}", described.package.name), FIX_THE_FILE)
            }
        })?;
        let text = intern(&normalise(&String::from_utf8_lossy(&bytes)));
        let open = self.add(text, Origin::File(path.into(), krate));
        if std::str::from_utf8(&bytes).is_err() {
            let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(self.refusal(open.plus(1 + offset), "the file is not UTF-8", "save it as UTF-8"));
        }
        if matches_doc_comment(text) {
            self.matching_docs.insert(krate);
        }
        let keeps_docs = described.is_local() || self.matching_docs.contains(&krate);
        let doc_comments = if keeps_docs { DocComments::AttributesInMacros } else { DocComments::Layout };
        lex(text, open, doc_comments).map_err(|error| self.refusal(error.at, &error.reason, FIX_THE_FILE))
    }

    /// Tokens for text that the bundler itself wrote in place of the token `stands_for`.
    pub(super) fn snippet(&mut self, text: &str, stands_for: TokenId) -> Result<Vec<Token>> {
        let text = intern(text);
        let open = self.add(text, Origin::StandsFor(stands_for));
        match lex(text, open, DocComments::Layout) {
            Ok(group) => Ok(group.inner().to_vec()),
            Err(error) => Err(self.refusal(stands_for, &error.reason, FIX_THE_FILE)),
        }
    }

    /// Each text's own braces take the ids on either side of it.
    fn next_id(&self) -> TokenId {
        self.texts.last().map_or(TokenId::NOWHERE.plus(1), |last| last.open.plus(last.text.len() + 2))
    }

    fn add(&mut self, text: &'static str, origin: Origin) -> TokenId {
        let open = self.next_id();
        self.texts.push(Text { text, open, origin });
        open
    }

    /// The file in which a token is written, its crate, its text, and the token's offset in that.
    fn find(&self, id: TokenId) -> (&Path, CrateId, &'static str, usize) {
        let holder = &self.texts[self.texts.partition_point(|text| text.open <= id).saturating_sub(1)];
        match &holder.origin {
            Origin::File(path, krate) => (path, *krate, holder.text, id.since(holder.open.plus(1))),
            Origin::StandsFor(token) => self.find(*token),
        }
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        let path = |text: &Text| match &text.origin {
            Origin::File(path, _) => Some(path.clone()),
            Origin::StandsFor(_) => None,
        };
        self.texts.iter().filter_map(path).collect()
    }

    pub fn files(&self) -> Vec<SourceFile> {
        let describe = |text: &Text| SourceFile {
            open: text.open,
            name: self.file_name(text.open),
            text: if matches!(text.origin, Origin::File(..)) { text.text } else { "" },
            first_line: self.locate(text.open).line,
            is_users: self.graph[self.krate(text.open)].is_local(),
        };
        self.texts.iter().map(describe).collect()
    }

    /// Whether `words` stand in a source file that no build script made.
    pub fn has_written(&self, words: &str) -> bool {
        let is_generated = |path: &Path, krate: CrateId| {
            let folder = self.graph[krate].folder();
            let is_outside = self.graph[krate].has_build_script() && !path.starts_with(folder);
            is_outside || (path.starts_with(&self.graph.target_dir) && !folder.starts_with(&self.graph.target_dir))
        };
        let is_written =
            |text: &&Text| matches!(&text.origin, Origin::File(path, krate) if !is_generated(path, *krate));
        self.texts.iter().filter(is_written).any(|text| text.text.contains(words))
    }

    /// The crate in which a token is written.
    pub fn krate(&self, id: TokenId) -> CrateId {
        self.find(id).1
    }

    pub fn edition(&self, id: TokenId) -> Edition {
        self.graph[self.krate(id)].edition
    }

    pub fn locate(&self, id: TokenId) -> Location<'_> {
        let (path, _, text, offset) = self.find(id);
        let before = &text[..offset.min(text.len())];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Location {
            path,
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            line_text: text[line_start..].lines().next().unwrap_or_default(),
        }
    }

    /// A token's file as the user would type it at the workspace root, or from a registry's folder.
    fn file_name(&self, id: TokenId) -> String {
        let (path, krate, ..) = self.find(id);
        let registry = self.graph[krate].folder().parent().filter(|_| self.graph[krate].package.source.is_some());
        let base = registry.unwrap_or(&self.graph.workspace_root);
        path.strip_prefix(base).unwrap_or(path).display().to_string()
    }

    pub fn file_and_line(&self, id: TokenId) -> String {
        format!("{}:{}", self.file_name(id), self.locate(id).line)
    }

    /// The name or path that starts at `id`.
    pub fn word(&self, id: TokenId) -> String {
        let location = self.locate(id);
        let rest = location.line_text.chars().skip(location.column - 1);
        rest.take_while(|&c| c.is_alphanumeric() || matches!(c, '_' | ':')).collect()
    }

    pub fn word_and_place(&self, id: TokenId) -> String {
        format!("`{}` at {}", self.word(id), self.file_and_line(id))
    }

    /// Says that the code at `id` cannot be bundled.
    pub fn refusal(&self, id: TokenId, reason: &str, help: &str) -> Error {
        let package = &self.graph[self.krate(id)].package;
        let place = self.file_and_line(id);
        Error::new(
            Cause::Refused,
            format!("cannot bundle {} {}: {place}: {reason}", package.name, package.version),
            help,
        )
    }
}
