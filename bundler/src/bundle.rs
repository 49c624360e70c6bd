//! The result.

use crate::edition::Edition;
use crate::error::Error;
use crate::hazard::{Hazard, NewerStd};
use crate::rustc::{Job, Rustc, is_error};
use crate::source_map::SourceMap;
use crate::{judge, newer_std};
use std::path::{Path, PathBuf};

/// A source file that rustc has accepted, and that fits.
#[derive(Clone, Debug)]
pub struct Bundle {
    pub source: String,
    /// The files that it was made from, with those of its libraries.
    pub inputs: Vec<PathBuf>,
    /// What the user should know before submitting, such as code that could not be checked.
    pub warnings: Vec<String>,
    /// What may make it fail on the judge, although it works here. [`Bundle::newer_std`] looks for one more.
    pub hazards: Vec<Hazard>,
    /// Whether the solution's own code lost its comments and layout, to make the file fit.
    pub compacts_solution: bool,
    pub(crate) edition: Edition,
    pub(crate) rustc: Rustc,
    /// `None` if the compiler that checked the file has nothing that the judge's lacks.
    pub(crate) newer_std: Option<newer_std::Search>,
    pub(crate) map: SourceMap,
}

impl Bundle {
    /// 2021 or 2024.
    pub fn edition(&self) -> u16 {
        self.edition as u16
    }

    /// The bytes that the judge may count: each line break is two.
    pub fn size(&self) -> usize {
        judge::size(&self.source)
    }

    /// Looks for a part of std that is newer than the judge's Rust. This runs Clippy, unless the file was checked by
    /// the judge's version or is not for Codeforces.
    pub fn newer_std(&self) -> Result<NewerStd, Error> {
        self.newer_std.as_ref().map_or(Ok(NewerStd::None), |search| search.run(&self.rustc, &self.map))
    }

    /// The user's `file:line` for a position in [`BUNDLE_FILE`](crate::BUNDLE_FILE), as a panic gives it. Code from a
    /// registry or from cfkit has none.
    pub fn origin(&self, line: usize, column: usize) -> Option<String> {
        let mut lines = self.source.split_inclusive('\n');
        let line_start: usize = lines.by_ref().take(line.checked_sub(1)?).map(str::len).sum();
        // rustc counts a tab as four columns, so a column may lie past the end of its line.
        let (within_line, _) = lines.next()?.char_indices().take(column).last()?;
        self.map.line_at(line_start + within_line).filter(|line| line.is_users).map(|line| line.place)
    }

    /// The version of the compiler that checked it, such as `1.89.0`.
    pub fn rustc_release(&self) -> &str {
        self.rustc.release()
    }

    pub fn is_checked_by_judges_rust(&self) -> bool {
        self.rustc.is_judges_version()
    }

    /// Builds the file with the judge's flags.
    pub fn compile(&self, executable: &Path) -> Result<(), Error> {
        self.run_job(Job::new(self.source.clone(), self.edition, &["-O"]), executable)
    }

    /// As [`Bundle::compile`], with overflow checks, and with more source code at the end of the file.
    pub fn compile_checked(&self, appended_source: &str, executable: &Path) -> Result<(), Error> {
        let source = format!("{}\n{appended_source}", self.source);
        self.run_job(Job::new(source, self.edition, &["-O", "-Coverflow-checks=on"]), executable)
    }

    fn run_job(&self, mut job: Job, executable: &Path) -> Result<(), Error> {
        job.flags.extend(self.rustc.stack_flag());
        let executable = std::path::absolute(executable).unwrap_or_else(|_| executable.into());
        match self.rustc.compile(&job, &executable)?.into_iter().find(is_error) {
            None => Ok(()),
            Some(error) => {
                let message = format!("cannot build the bundle as {}: {}", executable.display(), error.message);
                Err(Error::setup(message, "run `rustc -O` on the submission for the full report"))
            }
        }
    }
}
