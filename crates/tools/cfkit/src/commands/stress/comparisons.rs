//! The comparisons in a problem's `tests/stress.rs`.

use std::fs;
use std::path::Path;

use cfkit_stress::engine::{Comparison, NOT_WRITTEN, Recipe, Remote};

use crate::error::Result;
use crate::problem::Problem;
use crate::ui;

/// What cfkit 0.1 wrote for each problem: an example of a generator, and a `todo!()`.
const OLD_TEMPLATE: &str = include_str!("../../../templates/stress_for_old_library.rs");

/// How much of a comparison is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Written {
    Nothing,
    /// Its brute force is a `todo!()`.
    OnlyGenerator,
    WithoutAnswers,
    WithAnswers,
}

/// Whether the test is worth building, which takes longer than all the rest.
pub fn may_exist(problem: &Problem) -> bool {
    let tests = problem.package.dir.join("tests");
    let Ok(text) = fs::read(tests.join("stress.rs")) else { return tests.join("stress/main.rs").is_file() };
    let code = code_of(&String::from_utf8_lossy(&text));
    let is_untouched = code.lines().all(|line| OLD_TEMPLATE.lines().any(|old| old.trim() == line));
    !is_untouched && ["stress(", "stress::<", "mod ", "include!"].iter().any(|sign| code.contains(sign))
}

/// The lines that are not comments, without their indentation.
fn code_of(text: &str) -> String {
    text.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect::<Vec<_>>().join("\n")
}

pub fn list(test: &Path, problem: &Problem) -> Result<Vec<Remote>> {
    let package = &problem.package;
    let listing = Remote::list(test, &package.dir, &problem.program.name)?;
    for (test, file) in &listing.about_other_solutions {
        ui::note(format!("`{test}` was skipped, as it tests {file}; `cargo test -p {} {test}` runs it", package.name));
    }
    Ok(listing.comparisons)
}

/// Finds out by making one case. Any other error is left for the search to report.
pub fn how_much_is_written(comparison: &Remote, with_answers: bool) -> Written {
    let make = |answered| comparison.make(&Recipe::Fresh { seed: 0, run: 0 }, answered);
    let is_unwritten = |error: &cfkit_judge::Error| error.message.starts_with(NOT_WRITTEN);
    if make(false).is_err_and(|error| is_unwritten(&error)) {
        return Written::Nothing;
    }
    match with_answers.then(|| make(true)) {
        Some(Err(error)) if is_unwritten(&error) => Written::OnlyGenerator,
        Some(Err(_)) => Written::WithAnswers,
        Some(Ok(case)) if case.expected.is_some() => Written::WithAnswers,
        _ => Written::WithoutAnswers,
    }
}
