//! The calls in the user's own files that led to a panic.
//!
//! Line tables make every build slower and several times as large, so the solution gets them only once it has panicked.

use std::path::{Path, PathBuf};
use std::time::Duration;

use cfkit_judge::{Judge, Judgement, Settings, interrupted};

use crate::build::{Extra, build};
use crate::problem::Problem;
use crate::ui::{self, paint};
use crate::workspace::normalize;

/// A run that is shorter than this can be repeated without optimisation.
const QUICK: Duration = Duration::from_millis(100);
/// Printing a backtrace takes time and memory of its own.
const PATIENCE: Duration = Duration::from_secs(10);
const MEMORY_MB: u64 = 4096;
const MOST_CALLS: usize = 12;

/// Builds the solution with line tables, and runs it on `input` once more. `took` is the time of the first run.
pub fn run_again(problem: &Problem, mut settings: Settings, input: &[u8], took: Duration) -> Option<Judgement> {
    if interrupted() {
        return None;
    }
    let built = build(problem, Extra::LineTables { optimised: took > QUICK }).ok()?;
    settings.time_limit = settings.time_limit.max(PATIENCE);
    settings.memory_limit_mb = settings.memory_limit_mb.max(MEMORY_MB);
    let judge = Judge::with_settings(settings, &problem.package.dir, &built.executable, &problem.workspace.target_dir);
    judge.ok()?.with_backtraces(built.original.parent()?).run(input, None).ok().filter(Judgement::panicked)
}

/// The lines that show the user's own calls in a backtrace, innermost first, under a heading.
pub fn own_calls(problem: &Problem, stderr: &[u8]) -> Vec<String> {
    let stderr = String::from_utf8_lossy(stderr);
    // A thread that joins the one that panicked prints a second backtrace.
    let backtrace = stderr.split("stack backtrace:").nth(1).unwrap_or_default();
    let libraries = problem.workspace.libraries_of(&problem.package).into_iter().map(|library| library.dir);
    let own_folders: Vec<PathBuf> = libraries.chain([problem.package.dir.clone()]).collect();

    // Each frame is a line `3: function`, and then a line `at file:line:column`.
    let lines: Vec<&str> = backtrace.lines().map(str::trim).collect();
    let mut calls: Vec<(String, usize)> = Vec::new();
    for pair in lines.windows(2) {
        let Some(place) = pair[1].strip_prefix("at ").and_then(|it| own_place(problem, &own_folders, it)) else {
            continue;
        };
        let function = pair[0].split_once(": ").map_or(pair[0], |(_, function)| function);
        let call = format!("  {place}  {}", paint(ui::DIM, format!("in {function}")));
        match calls.last_mut() {
            Some((last, times)) if *last == call => *times += 1,
            _ => calls.push((call, 1)),
        }
    }
    let heading = (!calls.is_empty()).then(|| paint(ui::INFO, "calls:"));
    let shown = calls.into_iter().take(MOST_CALLS).map(|(call, times)| match times {
        1 => call,
        _ => format!("{call} (recursion)"),
    });
    heading.into_iter().chain(shown).collect()
}

/// `file:line:column` as the user would type it, if the file is in one of their crates.
fn own_place(problem: &Problem, own_folders: &[PathBuf], place: &str) -> Option<String> {
    let (stem, position) = place.rsplit_once(".rs:")?;
    let file = normalize(&problem.workspace.root.join(Path::new(&format!("{stem}.rs"))));
    let is_own = own_folders.iter().any(|folder| file.starts_with(folder)) && file.is_file();
    is_own.then(|| format!("{}:{position}", ui::path(&file)))
}
