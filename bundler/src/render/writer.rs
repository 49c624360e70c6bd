//! Prints tokens with their edits, either as they were laid out or with as few spaces as keep them apart.

use super::{Section, Style};
use crate::edit::Edit;
use crate::error::Result;
use crate::relocate::Plan;
use crate::resolve::CrateId;
use crate::syntax::macro_rules::repetition;
use crate::syntax::{Token, TokenId, TokenKind};

/// Compact code still gets line breaks, which editors and rustc's messages need.
const COMPACT_LINE: usize = 400;

pub struct Writer<'a> {
    plan: &'a Plan,
    is_compact: bool,
    text: String,
    /// Where each token starts in the text.
    origins: Vec<(usize, TokenId)>,
    line_start: usize,
    after_number: bool,
    /// The layout of a cut token, for the next one on its line.
    inherited_layout: Option<&'static str>,
}

/// The tokens after the one called `last`, if it is among them.
fn after(tokens: &[Token], last: TokenId) -> Option<&[Token]> {
    tokens.iter().position(|token| token.id == last).map(|at| &tokens[at + 1..])
}

impl<'a> Writer<'a> {
    pub fn new(plan: &'a Plan, style: Style) -> Self {
        let is_compact = style == Style::Compact;
        Writer {
            plan,
            is_compact,
            text: String::new(),
            origins: Vec::new(),
            line_start: 0,
            after_number: false,
            inherited_layout: None,
        }
    }

    pub fn finish(self, krate: CrateId) -> Section {
        Section { krate, text: self.text, origins: self.origins }
    }

    /// Prints text that comes from no source file.
    pub fn text(&mut self, text: &str) {
        self.text += text;
    }

    pub fn sequence(&mut self, mut tokens: &[Token]) -> Result<()> {
        while let Some(token) = tokens.first() {
            if let Some(rest) = self.after_cut(tokens) {
                self.keep_layout(token, rest.first());
                tokens = rest;
                continue;
            }
            let edit = self.plan.edits.get(&token.id);
            let after_edit = edit.and_then(Edit::last).and_then(|last| after(tokens, last));
            match (edit, after_edit) {
                (Some(Edit::Impossible(error)), _) => return Err(error.clone()),
                (Some(Edit::TextThrough(_, text)), Some(_)) => self.word(token, text),
                (Some(Edit::TokensThrough(_, replacement)), Some(_)) => {
                    self.word(token, "");
                    self.sequence(replacement)?;
                }
                _ => self.tree(token)?,
            }
            tokens = after_edit.unwrap_or(&tokens[1..]);
        }
        Ok(())
    }

    /// If what starts `tokens` is left out, the rest. A repetition with nothing left to repeat goes too.
    fn after_cut<'t>(&self, tokens: &'t [Token]) -> Option<&'t [Token]> {
        if let Some(rest) = self.plan.cuts.get(&tokens.first()?.id).and_then(|&last| after(tokens, last)) {
            return Some(rest);
        }
        let length = repetition(tokens, 0)?;
        let mut repeated = tokens[1].inner();
        while !repeated.is_empty() {
            repeated = self.after_cut(repeated)?;
        }
        Some(&tokens[length..])
    }

    fn tree(&mut self, token: &Token) -> Result<()> {
        self.token(token);
        if token.group.is_some() {
            self.sequence(token.inner())?;
            if self.is_compact && token.is("{") && !token.close().in_macro && self.text.ends_with(',') {
                self.text.pop();
                self.origins.pop();
            }
            self.token(token.close());
        }
        Ok(())
    }

    pub fn token(&mut self, token: &Token) {
        match self.plan.edits.get(&token.id) {
            Some(Edit::Text(text)) => self.word(token, text),
            _ => self.word(token, token.text),
        }
    }

    fn word(&mut self, token: &Token, text: &str) {
        let is_stringified = self.plan.stringified.contains(&token.id);
        if !self.is_compact {
            self.text += self.inherited_layout.take().unwrap_or(token.before);
        } else if is_stringified && !token.before.is_empty() {
            self.text.push(' ');
        } else if self.text.len() - self.line_start > COMPACT_LINE && self.text.ends_with([';', '}']) && !is_stringified
        {
            self.text.push('\n');
            self.line_start = self.text.len();
        }
        // What stood side by side in the source reads the same way again.
        let follows = |&(offset, id): &(usize, TokenId)| id.plus(self.text.len() - offset) == token.id;
        if self.would_fuse(text) && !(text == token.text && self.origins.last().is_some_and(follows)) {
            self.text.push(' ');
        }
        self.origins.push((self.text.len(), token.id));
        self.text += text;
        self.after_number = token.kind == TokenKind::Literal && text.starts_with(|c: char| c.is_ascii_digit());
    }

    /// Whether `text` would join what is before it into another token, or start a comment.
    fn would_fuse(&self, text: &str) -> bool {
        let (Some(last), Some(first)) = (self.text.chars().next_back(), text.chars().next()) else { return false };
        let is_wordy = |c: char| c.is_alphanumeric() || matches!(c, '_' | '"' | '\'' | '#') || !c.is_ascii();
        match (last, first) {
            (_, '.') if self.after_number => true,
            ('-' | '=', '>') | ('<', '-') | ('/', '*') => true,
            (_, '=') => "=!<>.+-*/%^&|".contains(last),
            _ if is_wordy(first) => is_wordy(last) || (self.after_number && last == '.'),
            _ => last == first && ":&|.<>/".contains(last),
        }
    }

    /// When `first` starts a cut, what follows on its line takes its place. The comments before it go with it, except
    /// those that open the solution, a remark on the line before, and what a blank line or `//!` sets apart.
    fn keep_layout(&mut self, first: &Token, next: Option<&Token>) {
        if self.is_compact {
            return;
        }
        let layout = self.inherited_layout.take().unwrap_or(first.before);
        let indentation = &layout[layout.rfind('\n').unwrap_or(0)..];
        let is_blank = |text: &str| text.trim_start_matches(' ').is_empty();
        if next.is_some_and(|next| is_blank(next.before)) && indentation.trim().is_empty() {
            self.inherited_layout = Some(indentation);
        }
        let line_end = |from: usize| layout[from..].find('\n').map_or(0, |length| from + length);
        let remark = match self.text.chars().next_back() {
            None => layout.len() - indentation.len(),
            Some('\n') => 0,
            Some(_) => line_end(0),
        };
        let end = remark.max(layout.rfind("\n\n").unwrap_or(0)).max(layout.rfind("//!").map_or(0, line_end));
        let kept = &layout[..end];
        let has_docs = kept.lines().any(|line| line.trim_start().starts_with("///"));
        if !kept.contains("//") || kept.contains("/*") || has_docs {
            return;
        }
        self.text += kept;
        // A line comment must end before any code follows.
        let next_layout = next.filter(|next| !self.plan.cuts.contains_key(&next.id)).map(|next| next.before);
        if !next_layout.is_some_and(|layout| self.inherited_layout.unwrap_or(layout).starts_with('\n')) {
            self.text.push('\n');
        }
    }
}
