//! Tells rustc's errors in terms of the user's own files.

use super::rustc::{Diagnostic, Span};
use super::{migrate, token_at};
use crate::error::{Cause, Error};
use crate::program::Program;
use crate::render::Section;
use crate::resolve::SOLUTION;
use crate::syntax::Id;

const MAX_ERRORS: usize = 3;
const MAX_WIDTH: usize = 200;

pub fn rejection(program: &Program<'_>, sections: &[Section], diagnostics: &[Diagnostic]) -> Error {
    let (graph, errors) = (program.graph, diagnostics.iter().filter(|error| error.is_error()).collect::<Vec<_>>());
    let krate_of = |at: Id| program.sources.file(at).krate;
    // Within a registry crate's macro, the user's own call is the place to look.
    let place = |error| {
        let places = || Diagnostic::places(error).filter_map(|span| Some((span, token_at(sections, span.byte_start)?)));
        places().find(|&(_, at)| graph.crates[krate_of(at)].is_local()).or_else(|| places().next())
    };
    let culprit = errors.iter().find_map(|error| place(error)).map_or(SOLUTION, |(_, at)| krate_of(at));
    let (krate, solution) = (&graph.crates[culprit], &graph.crates[SOLUTION]);
    let mut message = match culprit {
        SOLUTION => format!("{} does not compile", solution.target.name),
        _ => format!("cannot bundle {} {}: it does not compile in one file", krate.package.name, krate.package.version),
    };
    for error in errors.iter().take(MAX_ERRORS) {
        let code = if error.code().is_empty() { String::new() } else { format!("[{}]", error.code()) };
        message += &format!("\nerror{code}: {}", error.message);
        message.extend(place(error).map(|(span, at)| excerpt(program, span, at)));
        for note in error.children.iter().filter(|note| note.spans.is_empty()).take(2) {
            let text: String = note.message.trim_end().chars().take(4 * MAX_WIDTH).collect();
            message += &format!("\n   = {}: {text}", note.level);
        }
    }
    if errors.len() > MAX_ERRORS {
        message += &format!("\nand {} more", errors.len() - MAX_ERRORS);
    }
    let otherwise = match krate.edition == graph.edition() {
        true => "the code needs a newer Rust than the judge's, or cannot be bundled".into(),
        false => format!("edition {} cannot express it: {}", graph.edition(), migrate::HELP),
    };
    let help = format!("`cargo check -p {}` gives the full report; if that passes, {otherwise}", solution.package.name);
    Error::new(if culprit == SOLUTION { Cause::Rejected } else { Cause::Refused }, message, help)
}

fn excerpt(program: &Program<'_>, span: &Span, at: Id) -> String {
    let location = program.sources.locate(at);
    let place = format!("\n  --> {}:{}", program.file_and_line(at), location.column);
    let (line, label) = (location.line_text.replace('\t', " "), span.label.as_deref().unwrap_or_default());
    if line.len() > MAX_WIDTH {
        return format!("{place} {label}");
    }
    let (indent, room) = (" ".repeat(location.column - 1), (line.chars().count() + 1).saturating_sub(location.column));
    let carets = "^".repeat((span.byte_end - span.byte_start).min(room).max(1));
    format!("{place}\n   | {line}\n   | {indent}{carets} {label}").trim_end().into()
}
