//! Building a solution with Cargo: optimised, but with overflow checks and debug assertions.

pub(crate) mod cargo;
mod messages;
mod owners;
pub(crate) mod stale;

use std::fs;
use std::path::{Path, PathBuf};

use cfkit_judge::{Error, Program, Result, with_judges_stack};

pub use self::cargo::warm_up;
use self::messages::Messages;
use self::owners::Owners;
use crate::{Problem, files};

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

/// What happens in a build, whether it succeeds or not.
pub enum Event<'a> {
    /// The crate of this name is done.
    Compiled(&'a str),
    /// The compiler's, about the solution, when that is built anew.
    Warning(String),
    /// The build depends on this file of the user's.
    Read(PathBuf),
}

pub struct Built {
    /// A copy that no later build can replace.
    pub solution: Program,
    /// Where Cargo put it.
    pub original: PathBuf,
    pub stress_test: Option<PathBuf>,
}

pub fn build(problem: &Problem, extra: Extra, tell: &mut dyn FnMut(Event)) -> Result<Built> {
    // Programs of one name share one path, so nobody else may build until we have taken our copy.
    let _lock = files::lock(&problem.workspace.cache_dir().join("build.lock"))?;
    let owners = Owners::of(problem);
    let mut messages = compile(problem, extra, tell)?;
    if messages.up_to_date_executable().is_some_and(|executable| owners.may_have_replaced(executable)) {
        cargo::clean(problem)?;
        messages = compile(problem, extra, tell)?;
    }
    messages.sources(&problem.workspace).into_iter().for_each(|file| tell(Event::Read(file)));
    let original = messages.executable(problem)?.to_owned();
    owners.record(&original)?;
    if messages.up_to_date_executable().is_none() {
        messages.warnings.into_iter().for_each(|warning| tell(Event::Warning(warning)));
    }

    let folder = problem.workspace.scratch()?;
    let copy = folder.path().join(original.file_name().unwrap_or_default());
    fs::copy(&original, &copy).map_err(Error::io("copy", &original))?;
    let executable = with_judges_stack(&copy, folder.path())?;
    let solution = Program { home: Some(folder.into()), ..Program::of_executable(&executable) };
    if matches!(extra, Extra::LineTables { .. }) {
        discard(&original);
    }
    Ok(Built { solution, original, stress_test: messages.stress_test })
}

/// Calls Cargo, and once more if it overlooked a source that was replaced by an older file.
fn compile(problem: &Problem, extra: Extra, tell: &mut dyn FnMut(Event)) -> Result<Messages> {
    let messages = cargo::build(problem, extra, tell)?;
    if matches!(extra, Extra::LineTables { .. }) || !messages.touch_replaced_sources(&problem.workspace)? {
        return Ok(messages);
    }
    let messages = cargo::build(problem, extra, tell)?;
    messages.touch_replaced_sources(&problem.workspace)?;
    Ok(messages)
}

/// With line tables an executable is ten times as large, and is seldom wanted twice, so Cargo's two copies of it go.
/// Cargo builds again whatever it misses, and a copy that stays costs only room.
fn discard(executable: &Path) {
    let (Some(folder), Ok(contents)) = (executable.parent(), fs::read(executable)) else { return };
    let crate_name = executable.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
    let is_copy = |path: &PathBuf| {
        files::name_of(path).starts_with(&crate_name)
            && path.metadata().is_ok_and(|metadata| metadata.len() == contents.len() as u64)
            && fs::read(path).is_ok_and(|other| other == contents)
    };
    for copy in [files::list(folder), files::list(&folder.join("deps"))].concat().into_iter().filter(is_copy) {
        let _ = fs::remove_file(copy);
    }
    let _ = fs::remove_file(executable);
}
