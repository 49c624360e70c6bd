//! The text of a bundle, with the source of each token in it.

use crate::judge;
use crate::resolve::CrateId;
use crate::rustc;
use crate::syntax::TokenId;
use cargo_metadata::diagnostic::Diagnostic;

/// A file that rustc has yet to accept. It is its four parts, one after the other.
#[derive(Clone)]
pub struct Draft {
    pub header: String,
    /// Inner attributes, each on a line.
    pub attributes: String,
    pub sections: Vec<Section>,
    pub trailer: String,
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
        format!("{}{}{sections}{}", self.header, self.attributes, self.trailer)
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
        let (before, after) = section.origins.split_at(section.origins.partition_point(|&(start, _)| start <= offset));
        before.iter().rev().chain(after).map(|&(_, id)| id).find(|&id| id != TokenId::NOWHERE)
    }

    /// The source token that a diagnostic is about.
    pub fn subject(&self, diagnostic: &Diagnostic) -> Option<TokenId> {
        self.origin(rustc::places(diagnostic).next()?.byte_start as usize)
    }
}

impl Section {
    /// Applies patches, which must be in order. One that overlaps an earlier one is skipped.
    pub fn patch(&mut self, patches: impl IntoIterator<Item = Patch>) {
        let end_of_text = Patch { start: self.text.len(), end: self.text.len(), text: String::new() };
        let mut patched = String::new();
        let mut copied_to = 0;
        let mut origins = self.origins.iter_mut().map(|(offset, _)| offset).peekable();
        for patch in patches.into_iter().chain([end_of_text]) {
            if patch.start < copied_to {
                continue;
            }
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
