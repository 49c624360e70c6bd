//! Brings older crates to the bundle's edition as `cargo fix --edition` would: rustc compiles them in their own
//! edition, and says what to change so that they mean the same in the new one.

use super::origin;
use super::rustc::{Diagnostic, Rustc, Span};
use crate::edits::Edit;
use crate::error::Result;
use crate::program::{Program, Sort};
use crate::relocate::Plan;
use crate::render::{self, Section};
use crate::resolve::CrateId;
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;

const TO_2021: &[&str] = &["rust_2021_compatibility"];
/// Not the lints on when temporaries drop, which flag too much harmless code; nor `expr_2021`, which relocation adds
/// only where a call needs it.
const TO_2024: &[&str] = &[
    "boxed_slice_into_iter",
    "dependency_on_unit_never_type_fallback",
    "deprecated_safe_2024",
    "impl_trait_overcaptures",
    "keyword_idents_2024",
    "missing_unsafe_on_extern",
    "rust_2024_guarded_string_incompatible_syntax",
    "rust_2024_incompatible_pat",
    "unsafe_attr_outside_unsafe",
];
/// Code that these flag would still compile, and do something else.
const SILENT: [&str; 4] =
    ["array_into_iter", "boxed_slice_into_iter", "non_fmt_panics", "rust_2021_incompatible_closure_captures"];

pub const HELP: &str = "give the crate and the solution the same `edition`; `cargo fix --edition` moves one up";

/// New text for a byte range of a crate's section.
type Patch = (CrateId, (usize, usize, String));

pub fn migrate(program: &mut Program<'_>, plan: &Plan, sections: &mut [Section], rustc: &Rustc) -> Result<()> {
    let graph = program.graph;
    // Paths of edition 2015 are already rewritten, and 2018 reads the rest of it.
    let edition_of = |krate: CrateId| graph.crates[krate].edition.max(2018);
    for edition in [2018, 2021].into_iter().filter(|&edition| edition < graph.edition()) {
        let own = sections.iter().map(|section| section.krate).filter(|&krate| edition_of(krate) == edition);
        let needed: BTreeSet<CrateId> = own.flat_map(|krate| graph.closure(krate)).collect();
        if needed.is_empty() {
            continue;
        }
        let (hollow, mut view) = (hollow(program, plan, edition), Vec::new());
        for section in sections.iter().filter(|section| needed.contains(&section.krate)) {
            let is_newer = edition_of(section.krate) > edition;
            view.push(if is_newer { render::section(program, &hollow, section.krate, true)? } else { section.clone() });
        }
        let lints = [if edition < 2021 { TO_2021 } else { &[] }, if graph.edition() == 2024 { TO_2024 } else { &[] }];
        let mut patches: BTreeSet<Patch> = BTreeSet::new();
        for diagnostic in lint(program, &render::join(&view), edition, &lints.concat(), rustc)? {
            let place = origin(&view, &diagnostic).filter(|&at| edition_of(program.sources.file(at).krate) == edition);
            // A literal message has had its braces doubled already.
            let Some(at) = place.filter(|at| diagnostic.code() != "non_fmt_panics" || !plan.contains_key(at)) else {
                continue;
            };
            match fix(&diagnostic, &view) {
                Some(fix) => patches.extend(fix),
                None if SILENT.contains(&diagnostic.code()) => {
                    let reason = format!("edition {} changes what this means: {}", graph.edition(), diagnostic.message);
                    return Err(program.refusal(at, &reason, HELP));
                }
                None => {}
            }
        }
        for section in sections.iter_mut().filter(|section| edition_of(section.krate) == edition) {
            let mut end = 0;
            let is_apart = |patch: &(usize, usize, String)| {
                let is_apart = end <= patch.0;
                end = end.max(patch.1);
                is_apart
            };
            let own = patches.iter().filter(|(krate, _)| *krate == section.krate).map(|(_, patch)| patch.clone());
            section.patch(&own.filter(is_apart).collect::<Vec<_>>());
        }
    }
    Ok(())
}

/// The first suggestion that rustc is sure of.
fn fix(diagnostic: &Diagnostic, view: &[Section]) -> Option<Vec<Patch>> {
    // In a macro's body, `into_iter` may be on other types for other calls.
    let is_shared = diagnostic.code().ends_with("into_iter") && diagnostic.spans.iter().any(|s| s.expansion.is_some());
    let patch = |span: &Span| {
        let is_sure = span.is_in_bundle() && span.suggestion_applicability.as_deref() == Some("MachineApplicable");
        let (section, start) = render::find(view, span.byte_start).filter(|_| is_sure)?;
        Some((section.krate, (start, start + span.byte_end - span.byte_start, span.suggested_replacement.clone()?)))
    };
    let suggestions = diagnostic.children.iter().filter(|child| !child.spans.is_empty());
    suggestions.filter(|_| !is_shared && !diagnostic.is_error()).find_map(|one| one.spans.iter().map(patch).collect())
}

/// The plan for newer crates that stand beside older ones: no function bodies, which the old edition might reject,
/// and the newer prelude.
fn hollow(program: &Program<'_>, plan: &Plan, edition: u16) -> Plan {
    let mut plan = plan.clone();
    for node in program.nodes.iter().filter(|node| node.live.is_some()) {
        let is_plain = || node.tokens.iter().all(|token| !matches!(token.text, "const" | "impl" | "static"));
        match (&node.sort, node.tokens.last()) {
            (Sort::Value, Some(body)) if body.is("{") && !body.in_macro && is_plain() => {
                plan.insert(body.id, Edit::TextThrough(body.id, "{loop{}}".into()));
            }
            (&Sort::Module(scope), _) if edition < 2021 => {
                plan.insert(program.scopes[scope].close, Edit::Text("use ::std::prelude::rust_2021::*;}".into()));
            }
            _ => {}
        }
    }
    plan
}

/// rustc's answer is kept under the target directory: most edits leave the libraries' part of the bundle as it was.
fn lint(program: &Program<'_>, source: &str, edition: u16, lints: &[&str], rustc: &Rustc) -> Result<Vec<Diagnostic>> {
    let mut hasher = DefaultHasher::new();
    (source, edition, lints, &rustc.program).hash(&mut hasher);
    let folder = program.graph.target_dir.join("cfkit").join("migrations");
    let file = folder.join(format!("{:016x}.json", hasher.finish()));
    if let Some(known) = std::fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok()) {
        return Ok(known);
    }
    let mut flags = vec!["--crate-type=lib", "--emit=metadata", "--cap-lints=allow", "-Cdebug-assertions=off"];
    flags.extend(lints.iter().flat_map(|&lint| ["--force-warn", lint]));
    let diagnostics = rustc.run(source, edition, &flags, None)?;
    let keep = || -> std::io::Result<()> {
        std::fs::create_dir_all(&folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(&folder)?;
        draft.write_all(&serde_json::to_vec(&diagnostics)?)?;
        Ok(draft.persist(&file).map(drop)?)
    };
    if !diagnostics.iter().any(Diagnostic::is_error) {
        // Without the cache, the next run is merely slower.
        _ = keep();
    }
    Ok(diagnostics)
}
