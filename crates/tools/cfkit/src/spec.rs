//! Finding a problem's spec, and saying what to do when there is none.

use std::fs;
use std::path::{Path, PathBuf};

use cfkit_judge::{Sample, Settings, tidy};
use cfkit_stress::engine::{SPEC_FILE, SpecFile, is_saved_by_stress};

use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::ui::{self, eprintln};

const EXAMPLE: &str = "  tests:1..1e4          // only if the input begins with a count of tests
  n:1..2e5 q:1..2e5     // a line of two integers
  a[n]:1..1e9           // a line of n integers; s[n]:[a-z] is a word
  q{l<=r:1..n}          // q lines; tree(n) and graph(n,m) are lines of edges
  sum(n)<=2e5           // a limit for the whole input";

pub fn path(problem: &Problem) -> PathBuf {
    problem.samples_dir.join(SPEC_FILE)
}

/// The problem's `spec.txt`, if it has one, checked against its samples.
pub fn written(problem: &Problem) -> Result<Option<SpecFile>> {
    let Some(file) = read(problem)? else { return Ok(None) };
    check_samples(problem, &file)?;
    Ok(Some(file))
}

pub fn read(problem: &Problem) -> Result<Option<SpecFile>> {
    let path = path(problem);
    Ok(SpecFile::read(&path, ui::path(&path))?)
}

/// Returns how many samples follow the spec.
pub fn check_samples(problem: &Problem, file: &SpecFile) -> Result<usize> {
    let samples = samples_as_inputs(problem)?;
    let warnings = file.check_samples(&samples)?;
    warnings.iter().for_each(ui::warning);
    Ok(samples.len() - warnings.len())
}

pub fn guess(problem: &Problem) -> Result<SpecFile> {
    let samples = problem.samples()?;
    let own = samples.iter().filter(|sample| !is_saved_by_stress(sample));
    let inputs: Vec<&[u8]> = own.map(|sample| &sample.input[..]).collect();
    let lack = if problem.settings().is_ok_and(|settings| settings.interactive) {
        "the samples of an interactive problem do not show what its interactor reads"
    } else if samples.is_empty() {
        "no samples to guess one from"
    } else if let Some(guess) = cfkit_infer::guess(&inputs).and_then(SpecFile::of_guess) {
        return Ok(guess);
    } else {
        "its samples do not settle one"
    };
    Err(Error::setup(
        format!("{} has no spec, and {lack}", problem.arguments()),
        format!("describe the input in {}, as in\n{EXAMPLE}", ui::path(&path(problem))),
    ))
}

/// `spec.txt`, or else a guess. A guess is shown, so that the user can see whether it is wrong.
pub fn written_or_guessed(problem: &Problem) -> Result<SpecFile> {
    let file = written(problem)?.map_or_else(|| guess(problem), Ok)?;
    if file.is_guess {
        ui::note("using a spec that was guessed from the samples:");
        file.lines().for_each(|line| eprintln!("  {line}"));
    }
    Ok(file)
}

/// A spec with the statement's limits, which a guess does not have.
pub fn with_real_limits(problem: &Problem) -> Result<SpecFile> {
    let path = ui::path(&path(problem));
    let help = match written(problem)? {
        Some(file) if !file.is_guess => return Ok(file),
        Some(_) => format!("put the statement's limits into {path}; if it has them already, delete its first line"),
        None => format!("run `cfkit spec {}`, and put the statement's limits into {path}", problem.arguments()),
    };
    Err(Error::setup("--max needs the real limits, which a guess from the samples does not have", help))
}

/// An input that the user names, as a judge would have it.
pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    Ok(tidy(&fs::read(path).map_err(|cause| Error::io("read", path, cause))?))
}

/// What to tell the user when an input came from a guess.
pub fn doubt_about_guess(problem: &Problem) -> String {
    let remedy = match path(problem).exists() {
        true => format!("edit {}", ui::path(&path(problem))),
        false => format!("run `cfkit spec {}` and edit what it writes", problem.arguments()),
    };
    format!("the spec is a guess, and may be at fault; if the statement does not allow this input, {remedy}")
}

/// Until an interactive problem has its interactor, its samples are the statement's conversations.
fn samples_as_inputs(problem: &Problem) -> Result<Vec<Sample>> {
    let are_conversations = problem.settings().is_ok_and(Settings::lacks_interactor);
    if are_conversations { Ok(Vec::new()) } else { problem.samples() }
}
