//! The last stage: no file leaves the bundler until plain rustc has accepted it.

mod leaks;

#[cfg(test)]
mod tests;

use crate::error::Result;
use crate::index::Index;
use crate::judge::Portability;
use crate::prune::Reachable;
use crate::render::Draft;
use crate::resolve::SOLUTION;
use crate::rustc::{self, Job, Rustc, is_error};
use crate::syntax::TokenId;
use crate::{platform, report};
use cargo_metadata::diagnostic::Diagnostic;
use std::collections::BTreeSet;

/// rustc's codes for a value and a type that are not defined.
const MISSING_NAME: [&str; 2] = ["E0425", "E0412"];

/// rustc has accepted the draft.
#[derive(Debug, Default)]
pub struct Checked {
    pub warnings: Vec<String>,
}

/// Has rustc compile and link the draft, and type-check it as the judge sees it.
pub fn check(
    index: &Index<'_>,
    reachable: &Reachable,
    draft: &mut Draft,
    rustc: &Rustc,
    portability: Portability,
) -> Result<Checked> {
    leaks::refuse_local_paths(index, draft)?;
    let [mut here, mut on_windows] = compile(index, draft, rustc, portability)?;
    let lints = lints_to_allow(index, draft, here.iter().chain(&on_windows));
    if !lints.is_empty() {
        // Some lints can only be allowed for the whole file.
        draft.attributes += &format!("#![allow({})]\n", Vec::from_iter(lints).join(", "));
        [here, on_windows] = compile(index, draft, rustc, portability)?;
    }
    if here.iter().any(is_error) {
        return Err(report::rejection(index, reachable, draft, &here));
    }
    let unchecked = platform::beyond_pretending(index, draft, rustc).filter(|_| portability == Portability::ToJudge);
    if unchecked.is_some() {
        // Any other error may come from the parts of Windows that are missing here.
        on_windows.retain(|error| rustc::code(error).is_some_and(|code| MISSING_NAME.contains(&code)));
    }
    if on_windows.iter().any(is_error) {
        return Err(report::rejection_on_windows(index, draft, &on_windows));
    }
    if let Some(refusal) = &reachable.unfollowed_call {
        return Err(refusal.clone());
    }
    let is_users = |&token: &TokenId| index.graph()[index.sources().krate(token)].is_local();
    Ok(Checked { warnings: Vec::from_iter(unchecked.filter(is_users).map(|it| unchecked_warning(index, it, rustc))) })
}

/// The diagnostics for this platform, and for Windows.
fn compile(index: &Index<'_>, draft: &Draft, rustc: &Rustc, portability: Portability) -> Result<[Vec<Diagnostic>; 2]> {
    let edition = draft.edition;
    let here = Job::new(draft.text(), edition, &[]);
    let on_windows = match (portability, rustc.windows_target) {
        (Portability::HereOnly, _) => None,
        // Some of std's types differ on Windows, with no cfg in the draft.
        (_, Some(target)) => Some(Job::new(draft.text(), edition, &["--emit=metadata", "--target", target])),
        (_, None) => platform::job_on_judge(index, draft, &["--emit=metadata"], rustc),
    };
    std::thread::scope(|threads| {
        let on_windows = on_windows.map(|job| threads.spawn(move || rustc.check(&job)));
        let here = rustc.check(&here)?;
        let on_windows = on_windows.map(|thread| thread.join().expect("running rustc does not panic"));
        Ok([here, on_windows.transpose()?.unwrap_or_default()])
    })
}

fn unchecked_warning(index: &Index<'_>, token: TokenId, rustc: &Rustc) -> String {
    format!(
        "{} depends on the platform, and was not checked for Windows, which the judge runs; to have it checked, run \
         `rustup target add x86_64-pc-windows-msvc --toolchain {}`",
        index.sources().file_and_line(token),
        rustc.toolchain(),
    )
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
        let Some(at) = draft.subject(error) else { continue };
        if index.sources().krate(at) == SOLUTION && graph[SOLUTION].edition == draft.edition {
            names.extend(graph.relaxed_lints());
        } else {
            names.insert(lint.to_owned());
        }
    }
    names
}
