//! The calls in the user's own files that led to a panic.
//!
//! Line tables make every build slower and several times as large, so the solution gets them only once it has panicked.

use std::path::PathBuf;
use std::time::Duration;

use cfkit_judge::{Judge, Judgement, Limits, Rules, interrupted, shown};
use cfkit_project::build::{Extra, build};
use cfkit_project::{Problem, files};

use crate::ui::StatusLine;

/// A run that is shorter than this can be repeated without optimisation.
const QUICK: Duration = Duration::from_millis(100);
const MOST_CALLS: usize = 12;

#[derive(PartialEq)]
pub struct Call {
    /// `file:line:column`.
    pub place: String,
    pub function: String,
    pub is_recursive: bool,
}

/// Innermost first. There are none unless `run` ended with a panic.
pub fn calls(problem: &Problem, rules: &Rules, input: &[u8], run: &Judgement) -> Vec<Call> {
    let again = run.panicked().then(|| run_again(problem, rules.clone(), input, run.time)).flatten();
    again.map(|again| own_calls(problem, &again.stderr)).unwrap_or_default()
}

/// Builds the solution with line tables, and runs it on `input` once more. `took` is the time of the first run.
pub fn run_again(problem: &Problem, mut rules: Rules, input: &[u8], took: Duration) -> Option<Judgement> {
    if interrupted() {
        return None;
    }
    let _status = StatusLine::start("finding the line of the panic");
    let built = build(problem, Extra::LineTables { optimised: took > QUICK }, &mut |_| ()).ok()?;
    // Printing a backtrace takes time and memory of its own.
    rules.time_limit = rules.time_limit.max(Limits::HELPER.time);
    rules.memory_limit_mb = rules.memory_limit_mb.max(Limits::HELPER.memory >> 20);
    let judge = Judge::new(rules, built.solution, problem.workspace.scratch().ok()?);
    Judge { symbols: built.original.parent().map(PathBuf::from), ..judge }
        .measure(input, None)
        .ok()
        .filter(Judgement::panicked)
}

pub fn own_calls(problem: &Problem, stderr: &[u8]) -> Vec<Call> {
    let stderr = String::from_utf8_lossy(stderr);
    // A thread that joins the one that panicked prints a second backtrace.
    let backtrace = stderr.split("stack backtrace:").nth(1).unwrap_or_default();
    let libraries = problem.workspace.libraries_of(&problem.package).into_iter().map(|library| library.dir);
    let own_folders: Vec<PathBuf> = libraries.chain([problem.package.dir.clone()]).collect();

    // Each frame is a line `3: function`, and then a line `at file:line:column`.
    let lines: Vec<&str> = backtrace.lines().map(str::trim).collect();
    let mut calls: Vec<Call> = Vec::new();
    for pair in lines.windows(2) {
        let Some(place) = pair[1].strip_prefix("at ").and_then(|it| own_place(problem, &own_folders, it)) else {
            continue;
        };
        let function = pair[0].split_once(": ").map_or(pair[0], |(_, function)| function).to_owned();
        match calls.last_mut() {
            Some(last) if last.place == place && last.function == function => last.is_recursive = true,
            _ => calls.push(Call { place, function, is_recursive: false }),
        }
    }
    calls.truncate(MOST_CALLS);
    calls
}

/// `file:line:column` as the user would type it, if the file is in one of their crates.
fn own_place(problem: &Problem, own_folders: &[PathBuf], place: &str) -> Option<String> {
    let (stem, position) = place.rsplit_once(".rs:")?;
    let file = files::normalize(problem.workspace.root.join(format!("{stem}.rs")));
    let is_own = own_folders.iter().any(|folder| file.starts_with(folder)) && file.is_file();
    is_own.then(|| format!("{}:{position}", shown(&file)))
}
