//! Where each part of a finished bundle comes from. It outlives the index.

use crate::index::SourceFile;
use crate::render::Draft;
use crate::syntax::TokenId;
use std::fmt;

#[derive(Clone)]
pub struct SourceMap {
    pub draft: Draft,
    /// In the order of their tokens.
    pub files: Vec<SourceFile>,
}

/// A line of a source file.
pub struct Line {
    /// Such as `src/main.rs:3`.
    pub place: String,
    /// Whether it is in the solution or in one of the user's libraries.
    pub is_users: bool,
}

impl SourceMap {
    /// The line that a byte of the bundle comes from.
    pub fn line_at(&self, offset: usize) -> Option<Line> {
        self.line_of(self.draft.origin(offset)?)
    }

    pub fn line_of(&self, token: TokenId) -> Option<Line> {
        let file = self.files[..self.files.partition_point(|file| file.open <= token)].last()?;
        let before = &file.text.as_bytes()[..token.since(file.open.plus(1)).min(file.text.len())];
        let line = file.first_line + before.iter().filter(|&&byte| byte == b'\n').count();
        Some(Line { place: format!("{}:{line}", file.name), is_users: file.is_users })
    }
}

impl fmt::Debug for SourceMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SourceMap").finish_non_exhaustive()
    }
}
