//! A problem's solution as the judge gets it: one file, built with the judge's flags.

mod file;

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use cfkit_bundler::{Bundle, Request, Target};
use tempfile::TempDir;

pub use self::file::{Submission, write, write_to};
use crate::compiler;
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::ui::{self, Progress};
use crate::workspace::ProgramKind;

// The bundler and the judge do not depend on each other, so each has the judge's stack size.
const _: () = assert!(cfkit_bundler::STACK_BYTES as u64 == cfkit_judge::STACK_BYTES);

/// A compiled bundle, which lasts as long as this value.
pub struct Compiled {
    pub executable: PathBuf,
    _folder: TempDir,
}

/// Bundles the solution, and says what the user should know of the result.
pub fn make(problem: &Problem, max_bytes: usize) -> Result<Bundle> {
    let progress = Progress::start(format!("bundling {}", problem.program.name));
    let bundle = cfkit_bundler::bundle(&request(problem, max_bytes)?);
    drop(progress);
    let bundle = bundle?;
    bundle.warnings().iter().for_each(ui::warning);
    compiler::tell_of_other_version(&problem.workspace, &bundle);
    Ok(bundle)
}

/// Builds the solution as the judge would, for running here. Its size does not matter, and nothing is said.
pub fn build(problem: &Problem) -> Result<Compiled> {
    let _progress = Progress::start(format!("building {} with the judge's flags", problem.program.name));
    let bundle = cfkit_bundler::bundle(&request(problem, usize::MAX)?)?;
    compile(problem, &bundle)
}

/// Builds a bundle with the judge's flags.
pub fn compile(problem: &Problem, bundle: &Bundle) -> Result<Compiled> {
    compile_by(problem, |executable| bundle.compile(executable))
}

/// The same with overflow checks, and with more source code at its end.
pub fn compile_checked(problem: &Problem, bundle: &Bundle, appended_source: &str) -> Result<Compiled> {
    compile_by(problem, |executable| bundle.compile_checked(appended_source, executable))
}

fn compile_by(
    problem: &Problem,
    compile: impl FnOnce(&Path) -> std::result::Result<(), cfkit_bundler::Error>,
) -> Result<Compiled> {
    let folder = problem.workspace.scratch()?;
    let executable = folder.path().join(format!("submission{EXE_SUFFIX}"));
    // rustc has accepted the file already.
    compile(&executable).map_err(|error| Error::setup(&error, error.help()))?;
    Ok(Compiled { executable, _folder: folder })
}

fn request(problem: &Problem, max_bytes: usize) -> Result<Request> {
    let mut request = Request::new(&problem.package.name, problem.package.manifest.path());
    request.target = match problem.program.kind {
        ProgramKind::Bin => Target::Bin(problem.program.name.clone()),
        ProgramKind::Example => Target::Example(problem.program.name.clone()),
    };
    request.max_bytes = max_bytes;
    request.rustc = compiler::for_submissions(&problem.workspace)?;
    Ok(request)
}
