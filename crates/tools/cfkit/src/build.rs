//! Building a solution with Cargo: optimised, but with overflow checks and debug assertions.

mod cargo;
mod owners;
mod report;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

pub use self::cargo::warm_up;
use self::owners::Owners;
use self::report::Report;
use crate::error::{Error, Result};
use crate::files;
use crate::problem::Problem;
use crate::ui::{self, Progress};

const WARNINGS_SHOWN: usize = 3;

/// What to build beside the plain solution.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    Nothing,
    StressTest,
    /// What a backtrace needs to name the lines of the user's own crates. Optimised code may leave out a call.
    LineTables {
        optimised: bool,
    },
}

impl Extra {
    fn is_for_backtrace(self) -> bool {
        matches!(self, Self::LineTables { .. })
    }
}

pub struct Built {
    /// A copy that lasts as long as this value, and that no later build can replace.
    pub executable: PathBuf,
    /// Where Cargo put it.
    pub original: PathBuf,
    pub stress_test: Option<PathBuf>,
    _folder: TempDir,
}

pub fn build(problem: &Problem, extra: Extra) -> Result<Built> {
    let progress = Progress::start(format!("building {}", problem.program.name));
    // Programs of one name share one path, so nobody else may build until we have taken our copy.
    let _lock = files::lock(&problem.workspace.cache_dir().join("build.lock"))?;
    drop(progress);

    let owners = Owners::of(problem);
    let mut report = compile(problem, extra)?;
    if report.up_to_date_executable().is_some_and(|executable| owners.may_have_replaced(executable)) {
        cargo::clean(problem)?;
        report = compile(problem, extra)?;
    }
    let original = report.executable(problem)?.to_owned();
    owners.record(&original)?;
    if report.up_to_date_executable().is_none() && !extra.is_for_backtrace() {
        report.warnings.iter().take(WARNINGS_SHOWN).for_each(ui::warning);
    }

    let folder = problem.workspace.scratch()?;
    let executable = folder.path().join(original.file_name().unwrap_or_default());
    fs::copy(&original, &executable).map_err(|cause| Error::io("copy", &original, cause))?;
    if extra.is_for_backtrace() {
        discard(&original);
    }
    Ok(Built { executable, original, stress_test: report.stress_test, _folder: folder })
}

/// Calls Cargo, and once more if it overlooked a source that was replaced by an older file.
fn compile(problem: &Problem, extra: Extra) -> Result<Report> {
    let report = cargo::build(problem, extra)?;
    if extra.is_for_backtrace() || !report.touch_replaced_sources(&problem.workspace)? {
        return Ok(report);
    }
    let report = cargo::build(problem, extra)?;
    report.touch_replaced_sources(&problem.workspace)?;
    Ok(report)
}

/// With line tables an executable is ten times as large, and is seldom wanted twice, so Cargo's two copies of it go.
/// Cargo builds again whatever it misses, and a copy that stays costs only room.
fn discard(executable: &Path) {
    let (Some(folder), Ok(contents)) = (executable.parent(), fs::read(executable)) else { return };
    let crate_name = executable.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
    let is_copy = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&crate_name))
            && path.metadata().is_ok_and(|metadata| metadata.len() == contents.len() as u64)
            && fs::read(path).is_ok_and(|other| other == contents)
    };
    for copy in [files::list(folder), files::list(&folder.join("deps"))].concat().into_iter().filter(is_copy) {
        let _ = fs::remove_file(copy);
    }
    let _ = fs::remove_file(executable);
}
