//! `cfkit test --watch`.
//!
//! It looks at the files again and again, since a system may send no event for a save: WSL sends none for a Windows
//! drive. Only files that a verdict can depend on count, so a helper's log starts no run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use cfkit_judge::{Result, interrupted};
use cfkit_project::programs::{ending_of, split_command};
use cfkit_project::{Problem, Sample, SpecFile, own_files};

use crate::selection::Selection;
use crate::ui::{self, paint, println};

const SHORTEST_PAUSE: Duration = Duration::from_millis(20);
const ENDINGS_OF_CODE: [&str; 8] = ["rs", "toml", "cpp", "cc", "h", "hpp", "py", "sh"];

/// Each file with its time and size, if it exists.
type Snapshot = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

#[derive(Default)]
struct Watched {
    /// What its builds have read.
    sources: Vec<PathBuf>,
    snapshot: Snapshot,
}

/// `test` adds the files that the build read to its second argument.
pub fn run(selection: &Selection, test: impl Fn(Problem, &mut Vec<PathBuf>) -> Result<()>) -> Result<()> {
    let mut problems = selection.all()?.into_problems()?;
    // An index must go on meaning the same problem, whatever is saved later.
    let selection = match &problems[..] {
        [only] if selection.problem.is_some() => Selection::of_path(&only.target.source),
        _ => selection.clone(),
    };
    let mut all: BTreeMap<String, Watched> = BTreeMap::new();
    let mut last_tested = None;
    while !interrupted() {
        let started = Instant::now();
        // If this fails the same files are still watched, and the build says what is wrong with them.
        problems = selection.all().and_then(|batch| batch.into_problems()).unwrap_or(problems);
        let changed = problems.iter().filter(|problem| all.entry(problem.name()).or_default().has_changed(problem));
        // When a library is saved, the problem that is being worked on is the one of interest.
        let Some(problem) = changed.max_by_key(|problem| (Some(problem.name()) == last_tested, problem.saved_at()))
        else {
            // In a large workspace, looking takes at most a fifth of a core.
            thread::sleep(SHORTEST_PAUSE.max(4 * started.elapsed()));
            continue;
        };
        last_tested = Some(problem.name());
        let (began, mut sources) = (SystemTime::now(), Vec::new());
        let outcome = test(problem.clone(), &mut sources);
        all.entry(problem.name()).or_default().add_sources(sources, began);
        if !interrupted() {
            outcome.unwrap_or_else(|error| ui::error(&error));
            println!("{}\n", paint(ui::DIM, "watching for changes; Ctrl-C stops"));
        }
    }
    Ok(())
}

impl Watched {
    fn has_changed(&mut self, problem: &Problem) -> bool {
        let files = files_of(problem).into_iter().chain(self.sources.clone());
        let now: Snapshot = files.map(|file| (file.clone(), state(&file))).collect();
        std::mem::replace(&mut self.snapshot, now) != self.snapshot
    }

    /// A source that is new to us counts as changed only if it was saved during the build.
    fn add_sources(&mut self, sources: Vec<PathBuf>, build_began: SystemTime) {
        for source in sources {
            let before_build = state(&source).filter(|&(saved, _)| saved < build_began);
            self.snapshot.entry(source.clone()).or_insert(before_build);
            if !self.sources.contains(&source) {
                self.sources.push(source);
            }
        }
    }
}

fn files_of(problem: &Problem) -> Vec<PathBuf> {
    let libraries = problem.workspace.libraries_of(&problem.package);
    let mut files = problem.files();
    files.extend(libraries.iter().flat_map(|library| own_files(&library.dir, &[])));
    files.retain(|file| ENDINGS_OF_CODE.contains(&ending_of(file)));
    files.extend([problem.workspace.manifest.path(), SpecFile::path(problem)]);
    files.extend(Sample::files_in(&problem.samples_dir));
    // A helper may be a ready executable. It is a command's first word, and the others may name its log.
    let helpers = problem.settings().into_iter().flat_map(|settings| settings.rules.helpers());
    files.extend(helpers.filter_map(|command| Some(problem.package.dir.join(split_command(command)?.first()?))));
    files
}

fn state(file: &Path) -> Option<(SystemTime, u64)> {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
