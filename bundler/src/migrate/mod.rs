//! Brings older crates to the file's edition, with their meaning unchanged.
//!
//! As for `cargo fix --edition`, rustc compiles them in their own edition and says what to change ([`lints`]). It says
//! too little about macros and about temporaries, which the other modules see to.

mod destructors;
mod drops;
mod into_iter;
mod lints;
mod survey;
mod temporaries;
mod view;

use crate::edition::Edition;
use crate::error::Result;
use crate::index::Index;
use crate::platform;
use crate::prune::Reachable;
use crate::relocate::Plan;
use crate::render::Draft;
use crate::rustc::{Job, Rustc, is_error};
use cargo_metadata::diagnostic::Diagnostic;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use survey::Survey;
use view::Callers;

pub const HELP: &str = "give the crate and the solution the same `edition`; `cargo fix --edition` moves one up";

/// What migration did to a draft.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fixes {
    /// Without them, the draft would either be rejected or call the same functions.
    OfForm,
    OfMeaning,
}

pub struct Migration<'a, 'g> {
    index: &'a Index<'g>,
    reachable: &'a Reachable,
    plan: &'a Plan,
    rustc: &'a Rustc,
    survey: Survey,
}

impl<'a, 'g> Migration<'a, 'g> {
    pub fn new(index: &'a Index<'g>, reachable: &'a Reachable, plan: &'a Plan, rustc: &'a Rustc) -> Self {
        Migration { index, reachable, plan, rustc, survey: Survey::of(index, reachable, plan.edition) }
    }

    /// All that is needed for the draft to mean the same, if rustc accepts it.
    pub fn run(&self, draft: &mut Draft) -> Result<Fixes> {
        let mut fixes = Fixes::OfForm;
        let mut unsettled = self.survey.into_iters_for_other_editions.clone();
        for from in self.older_editions() {
            let linted = self.apply_lints(draft, from, Callers::LeftOut)?;
            fixes = fixes.max(linted.fixes);
            unsettled.extend(linted.unsettled_into_iters);
        }
        if self.settle_into_iters(draft, &unsettled)? {
            fixes = Fixes::OfMeaning;
        }
        if draft.edition == Edition::E2024 {
            self.keep_temporaries(draft);
        }
        Ok(fixes)
    }

    /// For a draft that rustc rejects: migrates what older macros make in other crates' code, and says whether that
    /// changed anything. Few macros need this, and rustc must read the solution for it, so no cache helps.
    pub fn fix_called_macros(&self, draft: &mut Draft) -> Result<bool> {
        let before = draft.text();
        for from in self.older_editions().filter(|&from| self.survey.calls_into(from).next().is_some()) {
            self.apply_lints(draft, from, Callers::Included)?;
        }
        let is_changed = draft.text() != before;
        if is_changed {
            // The errors may have hidden some types.
            self.settle_into_iters(draft, &self.survey.into_iters_for_other_editions)?;
        }
        Ok(is_changed)
    }

    fn older_editions(&self) -> impl Iterator<Item = Edition> {
        [Edition::E2018, Edition::E2021].into_iter().filter(|&from| from < self.plan.edition)
    }

    /// What rustc says of this platform's code and of the judge's, with only `lints` on.
    fn diagnostics(&self, draft: &Draft, lints: &[&str]) -> Result<Vec<Diagnostic>> {
        let mut flags = vec!["--crate-type=lib", "--emit=metadata", "--cap-lints=allow"];
        flags.extend(lints.iter().flat_map(|&lint| ["--force-warn", lint]));
        let mut diagnostics = Vec::new();
        for job in platform::jobs(self.index, draft, &flags, self.rustc) {
            diagnostics.extend(self.cached(&job)?);
        }
        Ok(diagnostics)
    }

    /// rustc's answer is kept on disk: most edits leave the libraries' part of the bundle as it was.
    fn cached(&self, job: &Job) -> Result<Vec<Diagnostic>> {
        let folder = self.index.graph().target_dir.join("cfkit").join("migrations");
        let mut hasher = DefaultHasher::new();
        (job, &self.rustc.version).hash(&mut hasher);
        let file = folder.join(format!("{:016x}.json", hasher.finish()));
        if let Some(known) = std::fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok()) {
            return Ok(known);
        }
        let diagnostics = self.rustc.check(job)?;
        let keep = || -> std::io::Result<()> {
            std::fs::create_dir_all(&folder)?;
            let mut unfinished = tempfile::NamedTempFile::new_in(&folder)?;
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
}
