//! Building a solution while the user waits.

use std::path::PathBuf;

use cfkit_judge::Result;
use cfkit_project::Problem;
use cfkit_project::build::{Built, Event, Extra, build};

use crate::ui::{self, StatusLine};

const WARNINGS_SHOWN: usize = 3;

pub fn solution(problem: &Problem, extra: Extra) -> Result<Built> {
    noting_sources(problem, extra, &mut Vec::new())
}

/// Adds the user's files that the build read to `sources`, also if it fails.
pub fn noting_sources(problem: &Problem, extra: Extra, sources: &mut Vec<PathBuf>) -> Result<Built> {
    let name = &problem.target.name;
    let mut status = StatusLine::start(format!("building {name}"));
    let mut warnings = Vec::new();
    let built = build(problem, extra, &mut |event| match event {
        Event::Compiled(library) => status.update(format!("building {name}: {library} is done")),
        Event::Warning(warning) => warnings.push(warning),
        Event::Read(file) => sources.push(file),
    });
    drop(status);
    warnings.iter().take(WARNINGS_SHOWN).for_each(ui::warning);
    built
}
