//! Brings older crates to the bundle's edition as `cargo fix --edition` would: rustc compiles them in their own
//! edition, and says what to change so that they mean the same in the new one.

use crate::edit::Edit;
use crate::edition::Edition;
use crate::error::Result;
use crate::index::{Index, NodeKind};
use crate::platform;
use crate::prune::Reachable;
use crate::relocate::Plan;
use crate::render::{self, Draft, Patch, Style};
use crate::resolve::CrateId;
use crate::rustc::{self, Job, Rustc, is_error};
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::Path;

const TO_2021: &[&str] = &["rust_2021_compatibility"];
const NEVER_TYPE_FALLBACK: &str = "dependency_on_unit_never_type_fallback";
/// Not the lints on when temporaries drop, which flag too much harmless code; nor `expr_2021`, which relocation adds
/// only where a call needs it.
const TO_2024: &[&str] = &[
    "boxed_slice_into_iter",
    NEVER_TYPE_FALLBACK,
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

/// What migration did to a draft.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fixes {
    /// Without them, the draft would either be rejected or do the same.
    OfForm,
    OfMeaning,
}

pub fn migrate(
    index: &Index<'_>,
    reachable: &Reachable,
    plan: &Plan,
    draft: &mut Draft,
    rustc: &Rustc,
) -> Result<Fixes> {
    let mut fixes = Fixes::OfForm;
    for from in [Edition::E2018, Edition::E2021].into_iter().filter(|&from| from < index.graph().edition()) {
        let migration = Migration { index, from };
        let Some(view) = migration.view(reachable, plan, draft)? else { continue };
        let (patches, their_kind) = migration.patches(&view, plan, rustc)?;
        fixes = fixes.max(their_kind);
        for section in draft.sections.iter_mut().filter(|section| migration.edition_of(section.krate) == from) {
            let krate = section.krate;
            section.patch(patches.iter().filter(|(owner, _)| *owner == krate).map(|(_, patch)| patch.clone()));
        }
    }
    Ok(fixes)
}

/// The migration of the crates of one edition.
struct Migration<'a, 'g> {
    index: &'a Index<'g>,
    from: Edition,
}

impl Migration<'_, '_> {
    /// What only edition 2015 can say has already been rewritten, and 2018 reads the rest of it.
    fn edition_of(&self, krate: CrateId) -> Edition {
        self.index.graph()[krate].edition.max(Edition::E2018)
    }

    /// A draft of these crates and their dependencies that their edition can compile, unless there are none.
    fn view(&self, reachable: &Reachable, plan: &Plan, draft: &Draft) -> Result<Option<Draft>> {
        let own = draft.sections.iter().map(|section| section.krate).filter(|&it| self.edition_of(it) == self.from);
        let needed: BTreeSet<CrateId> = own.flat_map(|krate| self.index.graph().closure(krate)).collect();
        let mut hollow_plan = None;
        let mut sections = Vec::new();
        for section in draft.sections.iter().filter(|section| needed.contains(&section.krate)) {
            if self.edition_of(section.krate) > self.from {
                let hollow_plan = hollow_plan.get_or_insert_with(|| self.hollow(reachable, plan));
                sections.push(render::section(self.index, hollow_plan, section.krate, Style::Compact)?);
            } else {
                sections.push(section.clone());
            }
        }
        let view = Draft {
            header: String::new(),
            attributes: draft.attributes.clone(),
            sections,
            trailer: draft.trailer.clone(),
        };
        Ok((!needed.is_empty()).then_some(view))
    }

    /// The plan for newer crates that stand beside older ones: no function bodies, which the old edition might reject,
    /// and the newer prelude.
    fn hollow(&self, reachable: &Reachable, plan: &Plan) -> Plan {
        let mut plan = plan.clone();
        for node in reachable.nodes.iter().map(|&node| &self.index[node]) {
            let is_plain = || node.tokens.iter().all(|token| !matches!(token.text, "const" | "impl" | "static"));
            match (&node.kind, node.tokens.last()) {
                (NodeKind::Function, Some(body)) if body.is("{") && !body.in_macro && is_plain() => {
                    plan.edits.insert(body.id, Edit::TextThrough(body.id, "{loop{}}".into()));
                }
                (&NodeKind::Module(scope), _) if self.from < Edition::E2021 => {
                    let with_prelude = Edit::Text("use ::std::prelude::rust_2021::*;}".into());
                    plan.edits.extend(self.index[scope].close.map(|close| (close, with_prelude)));
                }
                _ => {}
            }
        }
        plan
    }

    /// What rustc suggests, for this platform's code and for the judge's.
    fn patches(&self, view: &Draft, plan: &Plan, rustc: &Rustc) -> Result<(BTreeSet<(CrateId, Patch)>, Fixes)> {
        let (graph, sources) = (self.index.graph(), self.index.sources());
        let to_2021 = TO_2021.iter().filter(|_| self.from < Edition::E2021);
        let to_2024 = TO_2024.iter().filter(|_| graph.edition() == Edition::E2024);
        let mut flags = vec!["--crate-type=lib", "--emit=metadata", "--cap-lints=allow"];
        flags.extend(to_2021.chain(to_2024).flat_map(|&lint| ["--force-warn", lint]));
        let mut diagnostics = Vec::new();
        for job in platform::jobs(self.index, view, self.from, &flags, rustc) {
            diagnostics.extend(cached(&job, rustc, &graph.target_dir.join("cfkit").join("migrations"))?);
        }

        let mut patches = BTreeSet::new();
        let mut fixes = Fixes::OfForm;
        for diagnostic in diagnostics.iter().filter(|diagnostic| !is_error(diagnostic)) {
            let (Some(lint), Some(at)) = (rustc::code(diagnostic), view.subject(diagnostic)) else { continue };
            // A literal message has had its braces doubled already.
            let is_done = lint == "non_fmt_panics" && plan.edits.contains_key(&at);
            if is_done || self.edition_of(sources.krate(at)) != self.from {
                continue;
            }
            if SILENT.contains(&lint) || lint == NEVER_TYPE_FALLBACK {
                fixes = Fixes::OfMeaning;
            }
            match fix(diagnostic, lint, view) {
                Some(fix) => patches.extend(fix),
                None if SILENT.contains(&lint) => {
                    let reason = format!("edition {} changes what this means: {}", graph.edition(), diagnostic.message);
                    return Err(sources.refusal(at, &reason, HELP));
                }
                None => {}
            }
        }
        Ok((patches, fixes))
    }
}

/// The first suggestion that rustc is sure of.
fn fix(diagnostic: &Diagnostic, lint: &str, view: &Draft) -> Option<Vec<(CrateId, Patch)>> {
    // In a macro's body, `into_iter` may be on other types for other calls.
    if lint.ends_with("into_iter") && diagnostic.spans.iter().any(|span| span.expansion.is_some()) {
        return None;
    }
    let patch = |span: &DiagnosticSpan| {
        let is_sure =
            rustc::is_in_bundle(span) && span.suggestion_applicability == Some(Applicability::MachineApplicable);
        let (section, start) = view.find(span.byte_start as usize).filter(|_| is_sure)?;
        let end = start + (span.byte_end - span.byte_start) as usize;
        Some((section.krate, Patch { start, end, text: span.suggested_replacement.clone()? }))
    };
    let mut suggestions = diagnostic.children.iter().filter(|child| !child.spans.is_empty());
    suggestions.find_map(|suggestion| suggestion.spans.iter().map(patch).collect())
}

/// rustc's answer is kept in `folder`: most edits leave the libraries' part of the bundle as it was.
fn cached(job: &Job, rustc: &Rustc, folder: &Path) -> Result<Vec<Diagnostic>> {
    let mut hasher = DefaultHasher::new();
    (job, &rustc.version).hash(&mut hasher);
    let file = folder.join(format!("{:016x}.json", hasher.finish()));
    if let Some(known) = std::fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok()) {
        return Ok(known);
    }
    let diagnostics = rustc.check(job)?;
    let keep = || -> std::io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let mut unfinished = tempfile::NamedTempFile::new_in(folder)?;
        unfinished.write_all(&serde_json::to_vec(&diagnostics)?)?;
        unfinished.persist(&file)?;
        Ok(())
    };
    if !diagnostics.iter().any(is_error) {
        // Without the cache, the next run is merely slower.
        _ = keep();
    }
    Ok(diagnostics)
}
