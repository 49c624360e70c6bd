//! Stage 6: plain rustc must accept the file before anyone sees it.

mod migrate;
mod report;
mod rustc;

pub use migrate::migrate;
pub use rustc::Rustc;

use crate::error::Result;
use crate::program::Program;
use crate::render::{self, Section};
use crate::resolve::SOLUTION;
use crate::syntax::Id;
use rustc::Diagnostic;
use std::collections::BTreeSet;

/// Compiles and links, without the optimiser but with the cfgs that it implies.
const FLAGS: [&str; 3] = ["-Cdebug-assertions=off", "--force-warn", "boxed_slice_into_iter"];

pub fn check(program: &Program<'_>, sections: &mut [Section], rustc: &Rustc) -> Result<()> {
    let edition = program.graph.edition();
    let mut diagnostics = rustc.run(&render::join(sections), edition, &FLAGS, None)?;
    if allow_lints(program, sections, &diagnostics) {
        diagnostics = rustc.run(&render::join(sections), edition, &FLAGS, None)?;
    }
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(report::rejection(program, sections, &diagnostics));
    }
    let is_newer = |&at: &Id| program.graph.crates[program.sources.file(at).krate].edition > edition;
    let boxed = diagnostics.iter().filter(|diagnostic| diagnostic.code() == "boxed_slice_into_iter");
    match boxed.filter_map(|diagnostic| origin(sections, diagnostic)).find(is_newer) {
        Some(at) => Err(program.refusal(at, "this `into_iter` gives references in edition 2021", migrate::HELP)),
        None => Ok(()),
    }
}

/// Under Cargo, a library's lints are capped or are its own edition's; here some would be errors. Returns whether any
/// were allowed.
fn allow_lints(program: &Program<'_>, sections: &mut [Section], diagnostics: &[Diagnostic]) -> bool {
    let is_moved = |at: Id| {
        let krate = program.sources.file(at).krate;
        krate != SOLUTION || program.graph.crates[krate].edition < program.graph.edition()
    };
    let lints = diagnostics.iter().filter(|lint| lint.is_error() && lint.code().starts_with(char::is_lowercase));
    let lints = lints.filter(|lint| origin(sections, lint).is_some_and(is_moved));
    let names = Vec::from_iter(lints.map(Diagnostic::code).collect::<BTreeSet<_>>());
    // Some lints can only be allowed for the whole file, so this goes just below the header.
    if let Some(header) = sections[0].text.find('\n').filter(|_| !names.is_empty()) {
        sections[0].patch(&[(header + 1, header + 1, format!("#![allow({})]\n", names.join(", ")))]);
    }
    !names.is_empty()
}

/// The source token that a diagnostic is about.
fn origin(sections: &[Section], diagnostic: &Diagnostic) -> Option<Id> {
    token_at(sections, diagnostic.places().next()?.byte_start)
}

fn token_at(sections: &[Section], offset: usize) -> Option<Id> {
    let (section, offset) = render::find(sections, offset)?;
    section.origin(offset)
}
