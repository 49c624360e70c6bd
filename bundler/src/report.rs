//! Tells rustc's errors in terms of the user's own files.

use crate::error::{Cause, Error};
use crate::index::Index;
use crate::migrate;
use crate::prune::Reachable;
use crate::render::Draft;
use crate::resolve::{CrateId, SOLUTION};
use crate::rustc::{self, is_error};
use crate::syntax::{TokenId, Tokens};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};

const MAX_ERRORS: usize = 3;
const MAX_NOTES: usize = 2;
const MAX_WIDTH: usize = 200;
/// rustc's code for the use of an unstable feature.
const UNSTABLE: &str = "E0658";

pub fn rejection(index: &Index<'_>, reachable: &Reachable, draft: &Draft, diagnostics: &[Diagnostic]) -> Error {
    let (graph, sources) = (index.graph(), index.sources());
    let errors: Vec<&Diagnostic> = diagnostics.iter().filter(|diagnostic| is_error(diagnostic)).collect();
    let culprit = culprit(index, draft, &errors);
    let package = &graph[culprit].package;
    let (mut cause, mut message) = if culprit == SOLUTION {
        (Cause::Rejected, format!("{} does not compile", graph[SOLUTION].target.name))
    } else {
        (Cause::Refused, format!("cannot bundle {} {}: it does not compile in one file", package.name, package.version))
    };
    message += &list(index, draft, &errors);
    let mut otherwise = if graph[culprit].edition >= draft.edition {
        "the code needs a newer Rust than the judge's, or cannot be bundled".into()
    } else {
        format!("edition {} cannot express it: {}", draft.edition, migrate::HELP)
    };
    // rustc's errors about a macro call have no code, and need no more explaining.
    let codes: Vec<&str> = errors.iter().filter_map(|error| rustc::code(error)).collect();
    let feature = index.crates()[&culprit].attributes.iter().find(|attribute| attribute.at(0) == "feature");
    if let Some(feature) = feature.filter(|_| codes.contains(&UNSTABLE)) {
        message += &format!("\n  `#![feature]` at {} needs nightly Rust", sources.file_and_line(feature[0].id));
        otherwise = "use only stable Rust, as the judge does".into();
    } else if let Some(import) = reachable.unix_import.filter(|_| !codes.is_empty()) {
        cause = Cause::FailsOnJudge;
        let place = sources.file_and_line(import);
        message += &format!("\n  the import at {place} was left out: the judge runs Windows, which has no such module");
        otherwise = "use `std::io`, or put the Unix-only code and its import under `#[cfg(unix)]`".into();
    } else if let Some(refusal) = reachable.unfollowed_call.as_ref().filter(|_| !codes.is_empty()) {
        message += &format!("\n  perhaps because: {refusal}");
    }
    let solution = &graph[SOLUTION].package.name;
    Error::new(
        cause,
        message,
        format!("`cargo check -p {solution}` gives the full report; if that passes, {otherwise}"),
    )
}

pub fn rejection_on_windows(index: &Index<'_>, draft: &Draft, diagnostics: &[Diagnostic]) -> Error {
    let errors: Vec<&Diagnostic> = diagnostics.iter().filter(|diagnostic| is_error(diagnostic)).collect();
    let name = &index.graph()[culprit(index, draft, &errors)].package.name;
    let message = format!("{name} does not compile for Windows, which the judge runs{}", list(index, draft, &errors));
    Error::new(Cause::FailsOnJudge, message, "fix the code for Windows, or use only what every platform has")
}

fn culprit(index: &Index<'_>, draft: &Draft, errors: &[&Diagnostic]) -> CrateId {
    errors.iter().find_map(|error| place(index, draft, error)).map_or(SOLUTION, |(_, at)| index.sources().krate(at))
}

/// Within a registry crate's macro, the user's own call is the place to look.
fn place<'a>(index: &Index<'_>, draft: &Draft, error: &'a Diagnostic) -> Option<(&'a DiagnosticSpan, TokenId)> {
    let places = || rustc::places(error).filter_map(|span| Some((span, draft.origin(span.byte_start as usize)?)));
    places().find(|&(_, at)| index.graph()[index.sources().krate(at)].is_local()).or_else(|| places().next())
}

fn list(index: &Index<'_>, draft: &Draft, errors: &[&Diagnostic]) -> String {
    let mut list = String::new();
    for error in errors.iter().take(MAX_ERRORS) {
        let code = rustc::code(error).map(|code| format!("[{code}]")).unwrap_or_default();
        list += &format!("\nerror{code}: {}", error.message);
        list.extend(place(index, draft, error).map(|(span, at)| excerpt(index, span, at)));
        for note in error.children.iter().filter(|note| note.spans.is_empty()).take(MAX_NOTES) {
            let label = if note.level == DiagnosticLevel::Help { "help" } else { "note" };
            let text: String = note.message.trim_end().chars().take(4 * MAX_WIDTH).collect();
            list += &format!("\n   = {label}: {text}");
        }
    }
    if errors.len() > MAX_ERRORS {
        list += &format!("\nand {} more", errors.len() - MAX_ERRORS);
    }
    list
}

fn excerpt(index: &Index<'_>, span: &DiagnosticSpan, at: TokenId) -> String {
    let location = index.sources().locate(at);
    let place = format!("\n  --> {}:{}", index.sources().file_and_line(at), location.column);
    let label = span.label.as_deref().unwrap_or_default();
    let line = location.line_text.replace('\t', " ");
    if line.len() > MAX_WIDTH {
        return format!("{place} {label}");
    }
    let indent = " ".repeat(location.column - 1);
    let rest_of_line = line.chars().count().saturating_sub(indent.len());
    let carets = "^".repeat(rest_of_line.min((span.byte_end - span.byte_start) as usize).max(1));
    format!("{place}\n   | {line}\n   | {indent}{carets} {label}").trim_end().into()
}
