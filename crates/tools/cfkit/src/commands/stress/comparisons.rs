//! The comparisons in a problem's `tests/stress.rs`.

use std::path::Path;

use cfkit_judge::{Kind, Result};
use cfkit_project::{Problem, files};
use cfkit_search::{Generator, Listing, Recipe};

use super::Context;
use crate::ui;

#[derive(Default)]
pub struct Usable {
    pub generators: Vec<Box<dyn Generator>>,
    /// The name of each one's test.
    pub tests: Vec<String>,
    /// Whether there are some, and each has a brute force of its own.
    pub have_answers: bool,
}

/// Whether the test is worth building, which takes longer than all the rest.
pub fn may_exist(problem: &Problem) -> bool {
    let tests = problem.package.dir.join("tests");
    let Ok(text) = files::read(&tests.join("stress.rs")) else { return tests.join("stress/main.rs").is_file() };
    let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    code.any(|line| ["stress(", "stress::<", "mod ", "include!"].iter().any(|sign| line.contains(sign)))
}

/// With nothing else to turn to, all count, and the search says what each lacks.
pub(super) fn usable(context: &Context, test: &Path) -> Result<Usable> {
    let Context { args, problem, evidence, .. } = context;
    let listing = Listing::of(test, &problem.package.dir, &problem.target.name)?;
    for (test, why) in &listing.skipped {
        ui::note(format!("`{test}` was skipped, as {why}; `cargo test -p {} {test}` runs it", problem.package.name));
    }
    let has_other_means = context.has_brute_force() || args.solution.is_some() || evidence.spec.is_some();
    let mut usable = Usable { have_answers: args.brute.is_none(), ..Usable::default() };
    for mut comparison in listing.comparisons {
        // --brute replaces its answers, so a generator is enough, unless there is a spec to use instead.
        let needs_answers = args.brute.is_none() || evidence.spec.is_some() || comparison.is_ignored;
        match has_other_means.then(|| comparison.make(&Recipe::Fresh { seed: 0, run: 0 }, needs_answers)) {
            Some(Err(fault)) if fault.error.kind == Kind::NotWritten || comparison.is_ignored => continue,
            Some(Ok(case)) => usable.have_answers &= case.expected.is_some(),
            _ => {}
        }
        comparison.gives_answers = args.brute.is_none();
        usable.tests.push(comparison.test.clone());
        usable.generators.push(Box::new(comparison));
    }
    usable.have_answers &= !usable.tests.is_empty();
    Ok(usable)
}
