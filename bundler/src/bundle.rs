//! The result.

use crate::edition::Edition;
use crate::error::Error;
use crate::judge;
use crate::rustc::{Job, Rustc, is_error};
use std::path::{Path, PathBuf};

/// A source file that rustc has accepted, and that fits.
#[derive(Clone, Debug)]
pub struct Bundle {
    pub(crate) source: String,
    pub(crate) edition: Edition,
    pub(crate) rustc: Rustc,
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
    pub(crate) compacts_solution: bool,
}

impl Bundle {
    pub fn source(&self) -> &str {
        &self.source
    }

    /// 2021 or 2024.
    pub fn edition(&self) -> u16 {
        self.edition as u16
    }

    /// The bytes that the judge may count: each line break is two.
    pub fn size(&self) -> usize {
        judge::size(&self.source)
    }

    /// What the user should know before submitting, such as code that could not be checked.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether the solution's own code lost its comments and layout, to make the file fit.
    pub fn compacts_solution(&self) -> bool {
        self.compacts_solution
    }

    /// The version of the compiler that checked it, such as `1.89.0`.
    #[doc(hidden)]
    pub fn rustc_release(&self) -> &str {
        self.rustc.release()
    }

    /// Whether the bundler read `file` as source code.
    pub fn is_made_from(&self, file: &Path) -> bool {
        let Ok(file) = file.canonicalize() else { return false };
        self.inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == file))
    }

    /// Builds the file with the judge's flags.
    pub fn compile(&self, executable: &Path) -> Result<(), Error> {
        self.run_job(Job::new(self.source.clone(), self.edition, &["-O"]), executable)
    }

    /// As [`Bundle::compile`], with overflow checks, and with more source code at the end of the file.
    #[doc(hidden)]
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
