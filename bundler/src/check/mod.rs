//! Stage 6: all that takes a compiler. No file leaves the bundler until plain rustc has accepted it.

mod bodies;
mod migrate;
mod platform;
mod report;

#[cfg(test)]
mod tests;

pub use bodies::unused_bodies;
pub use migrate::{Fixes, migrate};

use crate::error::Result;
use crate::index::Index;
use crate::prune::Reachable;
use crate::render::Draft;
use crate::resolve::SOLUTION;
use crate::rustc::{self, Job, Rustc, is_error};
use crate::syntax::TokenId;
use cargo_metadata::diagnostic::Diagnostic;
use std::collections::BTreeSet;

/// Has rustc compile and link the draft, and type-check it for Windows if it can. Returns warnings for the user.
pub fn check(index: &Index<'_>, reachable: &Reachable, draft: &mut Draft, rustc: &Rustc) -> Result<Vec<String>> {
    let [mut here, mut on_windows] = compile(index, draft, rustc)?;
    let lints = lints_to_allow(index, draft, here.iter().chain(&on_windows));
    if !lints.is_empty() {
        // Some lints can only be allowed for the whole file.
        draft.attributes += &format!("#![allow({})]\n", Vec::from_iter(lints).join(", "));
        [here, on_windows] = compile(index, draft, rustc)?;
    }
    if here.iter().any(is_error) {
        return Err(report::rejection(index, reachable, draft, &here));
    }
    if on_windows.iter().any(is_error) {
        return Err(report::rejection_on_windows(index, draft, &on_windows));
    }
    refuse_newer_into_iter(index, draft, &here)?;
    if let Some(refusal) = &reachable.unfollowed_call {
        return Err(refusal.clone());
    }
    Ok(platform::unchecked_code(index, draft, rustc).into_iter().collect())
}

/// The diagnostics for this platform, and for Windows.
fn compile(index: &Index<'_>, draft: &Draft, rustc: &Rustc) -> Result<[Vec<Diagnostic>; 2]> {
    let edition = index.graph().edition();
    let here = Job::new(draft.text(), edition, &["--force-warn=boxed_slice_into_iter"]);
    let on_windows =
        rustc.windows_target.map(|it| Job::new(draft.text(), edition, &["--emit=metadata", "--target", it]));
    std::thread::scope(|threads| {
        let on_windows = on_windows.map(|job| threads.spawn(move || rustc.check(&job)));
        let here = rustc.check(&here)?;
        let on_windows = on_windows.map(|thread| thread.join().expect("running rustc does not panic"));
        Ok([here, on_windows.transpose()?.unwrap_or_default()])
    })
}

/// The lints that are errors here and were none under Cargo, which caps a library's, applies those of each crate's own
/// edition, and reads the solution's `[lints]`.
fn lints_to_allow<'a>(
    index: &Index<'_>,
    draft: &Draft,
    diagnostics: impl Iterator<Item = &'a Diagnostic>,
) -> BTreeSet<String> {
    let graph = index.graph();
    let mut names = BTreeSet::new();
    for error in diagnostics.filter(|diagnostic| is_error(diagnostic)) {
        let Some(lint) = rustc::code(error).filter(|code| code.starts_with(char::is_lowercase)) else { continue };
        let Some(at) = origin(draft, error) else { continue };
        if index.sources().krate(at) == SOLUTION && graph[SOLUTION].edition == graph.edition() {
            names.extend(graph.relaxed_lints());
        } else {
            names.insert(lint.to_owned());
        }
    }
    names
}

/// In edition 2024 a boxed slice's `into_iter` gives values. In an older file the same call would give references.
fn refuse_newer_into_iter(index: &Index<'_>, draft: &Draft, diagnostics: &[Diagnostic]) -> Result<()> {
    let calls = diagnostics.iter().filter(|diagnostic| rustc::code(diagnostic) == Some("boxed_slice_into_iter"));
    let is_newer = |&at: &TokenId| index.sources().edition(at) > index.graph().edition();
    match calls.filter_map(|diagnostic| origin(draft, diagnostic)).find(is_newer) {
        Some(at) => {
            Err(index.sources().refusal(at, "this `into_iter` gives references in edition 2021", migrate::HELP))
        }
        None => Ok(()),
    }
}

/// The source token that a diagnostic is about.
fn origin(draft: &Draft, diagnostic: &Diagnostic) -> Option<TokenId> {
    draft.origin(rustc::places(diagnostic).next()?.byte_start as usize)
}
