//! The text of a bundle, with the source of each token in it.

use crate::edition::Edition;
use crate::judge;
use crate::resolve::CrateId;
use crate::rustc;
use crate::syntax::{DocComments, Token, TokenId, intern, lex};
use cargo_metadata::diagnostic::Diagnostic;

/// A file that rustc has yet to accept. Its text is its parts, one after the other.
#[derive(Clone)]
pub struct Draft {
    pub edition: Edition,
    pub header: String,
    /// Inner attributes, each on a line.
    pub attributes: String,
    pub sections: Vec<Section>,
    pub trailer: String,
    /// Code that keeps the file from compiling in the solution's edition, if that is the wrong one.
    pub guard: &'static str,
}

/// One crate's text.
#[derive(Clone)]
pub struct Section {
    pub krate: CrateId,
    pub text: String,
    /// Where each token starts in the text.
    pub origins: Vec<(usize, TokenId)>,
}

/// New text for the bytes `start..end` of a section.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Patch {
    pub start: usize,
    pub end: usize,
    pub text: String,
}

impl Draft {
    pub fn text(&self) -> String {
        let sections: String = self.sections.iter().map(|section| section.text.as_str()).collect();
        format!("{}{}{sections}{}{}", self.header, self.attributes, self.trailer, self.guard)
    }

    pub fn size(&self) -> usize {
        judge::size(&self.text())
    }

    /// The section that holds a byte of the text, and the offset within it.
    pub fn find(&self, offset: usize) -> Option<(&Section, usize)> {
        let mut offset = offset.checked_sub(self.header.len() + self.attributes.len())?;
        for section in &self.sections {
            if offset < section.text.len() {
                return Some((section, offset));
            }
            offset -= section.text.len();
        }
        None
    }

    /// The source token at or before a byte of the text, or else its section's first.
    pub fn origin(&self, offset: usize) -> Option<TokenId> {
        let (section, offset) = self.find(offset)?;
        section.origin(offset)
    }

    /// Replaces the text `old` at the start of each source token for which there is a new one.
    pub fn respell(&mut self, old: &str, new: impl Fn(TokenId) -> Option<String>) {
        for section in &mut self.sections {
            let spelled = section.origins.iter().filter(|&&(start, _)| section.text[start..].starts_with(old));
            let patch =
                |&(start, token): &(usize, TokenId)| Some(Patch { start, end: start + old.len(), text: new(token)? });
            let mut patches: Vec<Patch> = spelled.filter_map(patch).collect();
            patches.dedup_by_key(|patch| patch.start);
            section.patch(patches);
        }
    }

    /// The source token that a diagnostic is about.
    pub fn subject(&self, diagnostic: &Diagnostic) -> Option<TokenId> {
        self.origin(rustc::places(diagnostic).next()?.byte_start as usize)
    }
}

/// These take the tokens that [`Section::tokens`] gives.
impl Patch {
    /// Of a group, this replaces the opening delimiter.
    pub fn replacing(token: &Token, text: &str) -> Patch {
        let start = Patch::start_of(token);
        Patch { start, end: start + token.text.len(), text: text.into() }
    }

    pub fn start_of(token: &Token) -> usize {
        token.id.since(TokenId::NOWHERE.plus(1))
    }

    pub fn end_of(token: &Token) -> usize {
        Patch::start_of(token.close()) + token.close().text.len()
    }
}

impl Section {
    /// The source token at or before a byte of the text, or else the first.
    pub fn origin(&self, offset: usize) -> Option<TokenId> {
        let (before, after) = self.origins.split_at(self.origins.partition_point(|&(start, _)| start <= offset));
        before.iter().rev().chain(after).map(|&(_, id)| id).find(|&id| id != TokenId::NOWHERE)
    }

    /// The text as it is, with all its edits. There are no tokens if it nests too deep to be read.
    pub fn tokens(&self) -> Vec<Token> {
        let file = lex(intern(&self.text), TokenId::NOWHERE, DocComments::Layout);
        file.map(|file| file.inner().to_vec()).unwrap_or_default()
    }

    /// Applies patches, which must be in order and must not overlap.
    pub fn patch(&mut self, patches: impl IntoIterator<Item = Patch>) {
        let end_of_text = Patch { start: self.text.len(), end: self.text.len(), text: String::new() };
        let mut patched = String::new();
        let mut copied_to = 0;
        let mut origins = self.origins.iter_mut().map(|(offset, _)| offset).peekable();
        for patch in patches.into_iter().chain([end_of_text]) {
            // A token within the patch now starts where the patch does.
            while let Some(offset) = origins.next_if(|offset| **offset < patch.end) {
                *offset = patched.len() + patch.start.min(*offset) - copied_to;
            }
            patched += &self.text[copied_to..patch.start];
            patched += &patch.text;
            copied_to = patch.end;
        }
        self.text = patched;
    }
}
