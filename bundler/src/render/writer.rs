//! Prints tokens with their edits, either as they were laid out or with as few spaces as keep them apart.

use crate::edits::{Edit, Edits};
use crate::error::Result;
use crate::relocate::Plan;
use crate::syntax::macro_rules::repetition;
use crate::syntax::{Id, Kind, Token};

/// Compact code still gets line breaks, which editors and rustc's messages need.
const COMPACT_LINE: usize = 400;

pub struct Writer<'a> {
    plan: &'a Plan,
    edits: &'a Edits,
    is_compact: bool,
    pub text: String,
    /// Where each token starts in the text.
    pub origins: Vec<(usize, Id)>,
    line_start: usize,
    after_number: bool,
}

impl<'a> Writer<'a> {
    pub fn new(plan: &'a Plan, edits: &'a Edits, is_compact: bool) -> Self {
        Writer { plan, edits, is_compact, text: String::new(), origins: Vec::new(), line_start: 0, after_number: false }
    }

    pub fn sequence(&mut self, tokens: &[Token]) -> Result<()> {
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let past = |last: Id| tokens[index..].iter().position(|later| later.id == last).map(|at| index + at + 1);
            if let Some(end) = self.edits.cuts.get(&token.id).and_then(|&last| past(last)) {
                self.keep_comments(token, tokens.get(end));
                index = end;
                continue;
            }
            // A repetition must repeat something.
            if let Some(length) = repetition(tokens, index).filter(|_| self.is_all_cut(tokens[index + 1].inner())) {
                index += length;
                continue;
            }
            index = match self.plan.get(&token.id) {
                Some(Edit::Impossible(error)) => return Err((**error).clone()),
                Some(Edit::TextThrough(last, text)) if past(*last).is_some() => {
                    self.word(token, text);
                    past(*last).unwrap_or(index)
                }
                Some(Edit::TokensThrough(last, replacement)) if past(*last).is_some() => {
                    self.word(token, "");
                    self.sequence(replacement)?;
                    past(*last).unwrap_or(index)
                }
                _ => self.tree(token).map(|()| index + 1)?,
            };
        }
        Ok(())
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

    fn is_all_cut(&self, mut tokens: &[Token]) -> bool {
        while let Some(first) = tokens.first() {
            let cut = self.edits.cuts.get(&first.id).and_then(|&last| tokens.iter().position(|later| later.id == last));
            match (cut, repetition(tokens, 0)) {
                (Some(last), _) => tokens = &tokens[last + 1..],
                (_, Some(length)) if self.is_all_cut(tokens[1].inner()) => tokens = &tokens[length..],
                _ => return false,
            }
        }
        true
    }

    pub fn token(&mut self, token: &Token) {
        match self.plan.get(&token.id) {
            Some(Edit::Text(text)) => self.word(token, text),
            _ => self.word(token, token.text),
        }
    }

    fn word(&mut self, token: &Token, text: &str) {
        let is_spelled = self.edits.spelled.contains(&token.id);
        if !self.is_compact {
            self.text += token.before;
        } else if is_spelled && !token.before.is_empty() {
            self.text.push(' ');
        } else if self.text.len() - self.line_start > COMPACT_LINE && self.text.ends_with([';', '}']) && !is_spelled {
            self.text.push('\n');
            self.line_start = self.text.len();
        }
        // What stood side by side in the source reads the same way again.
        let follows = |&(offset, id): &(usize, Id)| id as usize + (self.text.len() - offset) == token.id as usize;
        if self.would_fuse(text) && !(text == token.text && self.origins.last().is_some_and(follows)) {
            self.text.push(' ');
        }
        self.origins.push((self.text.len(), token.id));
        self.text += text;
        self.after_number = token.kind == Kind::Literal && text.starts_with(|c: char| c.is_ascii_digit());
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

    /// The comments before a cut item go with it, except a remark on the line before, and what a blank line or `//!`
    /// sets apart.
    fn keep_comments(&mut self, first: &Token, next: Option<&Token>) {
        let layout = first.before;
        let line_end = |from: usize| layout[from..].find('\n').map_or(0, |length| from + length);
        let remark = if self.text.ends_with('\n') { 0 } else { line_end(0) };
        let end = remark.max(layout.rfind("\n\n").unwrap_or(0)).max(layout.rfind("//!").map_or(0, line_end));
        let kept = &layout[..end];
        let has_docs = kept.lines().any(|line| line.trim_start().starts_with("///"));
        if self.is_compact || !kept.contains("//") || kept.contains("/*") || has_docs {
            return;
        }
        self.text += kept;
        if !next.is_some_and(|next| next.before.starts_with('\n') && !self.edits.cuts.contains_key(&next.id)) {
            self.text.push('\n');
        }
    }
}
