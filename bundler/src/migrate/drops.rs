//! Refuses older code that the file's edition would drop a value in at another time, if the program could tell.
//!
//! rustc flags a block's last temporary if it changes places with a variable of that block, and both have a
//! destructor. So each block that is part of a larger expression gets such a variable, in a view.

use super::lints::CLOSURE_CAPTURES;
use super::view::Callers;
use super::{HELP, Migration};
use crate::edition::Edition;
use crate::error::{Error, Result};
use crate::index::Reference;
use crate::render::{Draft, Patch};
use crate::rustc::{self, is_error};
use crate::syntax::{TokenId, Tokens};
use cargo_metadata::diagnostic::Diagnostic;

const LAST_TEMPORARY: &str = "tail_expr_drop_order";
const PROBE: &str = "struct CfkitProbe; impl Drop for CfkitProbe { fn drop(&mut self) {} }";
/// rustc's code for a destructor in `const` code, as a probe may be.
const DROP_IN_CONST: &str = "E0493";

/// With these, a program can tell when one of std's guards is dropped.
const OBSERVERS: [&str; 6] = ["try_borrow", "try_borrow_mut", "try_lock", "try_read", "try_write", "try_recv"];
/// With these, it can tell when an `Rc` or an `Arc` is dropped.
const COUNT_READERS: [&str; 4] = ["strong_count", "weak_count", "try_unwrap", "upgrade"];
/// The same, but other types have methods of these names, so they count only after `Rc::` or `Arc::`.
const COUNT_READERS_BY_PATH: [&str; 2] = ["get_mut", "into_inner"];
const HOW_TO_END_A_BLOCK: &str = "end the block with `let result = …; result`";
/// These write when they are dropped, and the destructor that does it is in this file of std.
const WRITERS: [&str; 2] = ["BufWriter", "LineWriter"];
const WRITERS_FILE: &str = "bufwriter.rs";

/// A value that the file's edition drops at another time.
struct MovedDrop {
    at: TokenId,
    /// Whether it, or a value that it changes places with, has one of the [`WRITERS`].
    writes: bool,
    refusal: Error,
}

impl Migration<'_, '_> {
    /// For a draft that rustc has accepted.
    pub fn refuse_moved_drops(&self, draft: &Draft) -> Result<()> {
        self.refuse_moved_counts(draft)?;
        let is_observer = |it: &Reference| matches!(it, Reference::Member(name, _) if OBSERVERS.contains(&name.text));
        let is_older_writer = |reference: &Reference| {
            let Reference::Path(path, _) = reference else { return false };
            let is_older = self.index.sources().edition(path.last().id) < draft.edition;
            is_older && path.segments.iter().any(|segment| WRITERS.contains(&segment.text))
        };
        let has_observer = self.users_references().any(is_observer);
        let has_destructor = self.reachable.nodes.iter().any(|&node| self.is_users_drop_impl(node));
        if !(has_observer || has_destructor || self.users_references().any(is_older_writer)) {
            return Ok(());
        }
        let mut moved = self.if_lets_left(draft);
        for from in self.older_editions() {
            moved.extend(self.flagged_drops(draft, from)?);
        }
        let seen = match moved.iter().find(|drop| has_observer || drop.writes) {
            Some(drop) => Some(drop.at),
            None => self.first_near_destructor(draft, &Vec::from_iter(moved.iter().map(|drop| drop.at)))?,
        };
        moved.into_iter().find(|drop| Some(drop.at) == seen).map_or(Ok(()), |drop| Err(drop.refusal))
    }

    /// rustc's lint passes over `Rc` and `Arc`, so any temporary value may be one.
    fn refuse_moved_counts(&self, draft: &Draft) -> Result<()> {
        let reads_count = |reference: &Reference| match reference {
            Reference::Member(name, _) => COUNT_READERS.contains(&name.text),
            Reference::Path(path, _) => {
                let (name, is_of_rc) = (path.last().text, path.segments.iter().any(|it| it.is("Rc") || it.is("Arc")));
                COUNT_READERS.contains(&name) || is_of_rc && COUNT_READERS_BY_PATH.contains(&name)
            }
            _ => false,
        };
        let is_users = |&block: &TokenId| self.index.graph()[self.index.sources().krate(block)].is_local();
        match self.survey.blocks_ending_in_temporaries.iter().copied().filter(is_users).min() {
            Some(block) if draft.edition == Edition::E2024 && self.users_references().any(reads_count) => {
                let what = "this block drops its temporary values earlier, and a reference count may show that";
                Err(self.refusal(block, what, HOW_TO_END_A_BLOCK))
            }
            _ => Ok(()),
        }
    }

    fn users_references(&self) -> impl Iterator<Item = &Reference> {
        let nodes =
            self.reachable.nodes.iter().filter(|&&node| self.index.graph()[self.index[node].place.krate].is_local());
        nodes.filter_map(|&node| self.index.known_references(node)).flatten()
    }

    fn refusal(&self, at: TokenId, what: &str, help: &str) -> Error {
        self.index.sources().refusal(at, &format!("in edition {}, {what}", self.plan.edition), help)
    }

    fn if_lets_left(&self, draft: &Draft) -> Vec<MovedDrop> {
        let sections = draft.sections.iter().filter(|_| draft.edition == Edition::E2024);
        let moved = |at| {
            let refusal = self.refusal(at, "this `if let` drops its temporary values earlier", "write it as a `match`");
            MovedDrop { at, writes: false, refusal }
        };
        sections.flat_map(|section| self.if_lets_in_pieces(section)).map(moved).collect()
    }

    fn flagged_drops(&self, draft: &Draft, from: Edition) -> Result<Vec<MovedDrop>> {
        let Some(view) = self.view(draft, from, Callers::Included)? else { return Ok(Vec::new()) };
        let view = self.with_variables(view);
        let lints = [(LAST_TEMPORARY, draft.edition == Edition::E2024), (CLOSURE_CAPTURES, from < Edition::E2021)];
        let lints: Vec<&str> = lints.into_iter().filter_map(|(lint, applies)| applies.then_some(lint)).collect();
        let mut moved = Vec::new();
        for diagnostic in self.diagnostics(&view, &lints)? {
            let Some(at) = view.subject(&diagnostic) else { continue };
            let is_own = self.edition_of(self.index.sources().krate(at)) == from;
            let refusal = match rustc::code(&diagnostic) {
                _ if is_error(&diagnostic) && self.may_hide_drop(&diagnostic, is_own, from) => {
                    return Err(self.refusal(at, "cfkit cannot tell whether this drops values at the same time", HELP));
                }
                Some(LAST_TEMPORARY) if is_own && !self.survey.loop_conditions.contains(&at) => {
                    self.refusal(at, "this temporary value is dropped earlier", HOW_TO_END_A_BLOCK)
                }
                Some(CLOSURE_CAPTURES) if is_own => self.refusal(at, "this closure captures and drops less", HELP),
                _ => continue,
            };
            let mut destructors = diagnostic.children.iter().flat_map(|note| &note.spans);
            moved.push(MovedDrop { at, writes: destructors.any(|it| it.file_name.ends_with(WRITERS_FILE)), refusal });
        }
        Ok(moved)
    }

    fn with_variables(&self, mut view: Draft) -> Draft {
        for section in &mut view.sections {
            let mut patches = Vec::new();
            section.tokens().walk(&mut |tokens| {
                for block in tokens.iter().filter(|token| token.is("{") && token.inner().at(1) != "!") {
                    let origin = section.origin(Patch::start_of(block));
                    if origin.is_some_and(|token| self.survey.inner_blocks.contains(&token)) {
                        patches.push(Patch::replacing(block, "{let _probe=crate::CfkitProbe;"));
                    }
                }
            });
            patches.sort();
            section.patch(patches);
        }
        view.trailer += PROBE;
        view
    }

    /// rustc lints no function that has an error, and may stop altogether at an error with no code.
    fn may_hide_drop(&self, error: &Diagnostic, is_in_older_code: bool, from: Edition) -> bool {
        match rustc::code(error) {
            Some(DROP_IN_CONST) => false,
            Some(_) => is_in_older_code || self.survey.calls_into(from).any(|call| call.is_of_users_macro),
            None => true,
        }
    }
}
