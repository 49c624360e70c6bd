//! `cfkit test --watch`.
//!
//! Folders are watched and not files, since many editors save by renaming a new file over the old one. An event only
//! wakes us: whether anything changed is decided by looking at the files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use cfkit_judge::interrupted;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::error::{Error, Result};
use crate::files;
use crate::problem::{Problem, Selection};
use crate::ui::{self, paint, println};

/// One save is several events, and it is over once none has come for this long.
const QUIET: Duration = Duration::from_millis(10);
const INTERRUPT_TICK: Duration = Duration::from_millis(100);

/// Each file that a verdict depends on, with its time and size.
type Snapshot = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

pub fn run(selection: &Selection, test: impl Fn(&Problem) -> Result<()>) -> Result<()> {
    let mut problems = selection.all()?.into_problems()?;
    // An index must go on meaning the same problem, whatever is saved later.
    let selection = match &problems[..] {
        [only] if selection.problem.is_some() => Selection::of_path(&only.program.source),
        _ => selection.clone(),
    };
    let mut folders = Folders::new()?;
    let mut known: BTreeMap<String, Snapshot> = BTreeMap::new();
    let mut last_tested = None;
    while !interrupted() {
        let mut changed = Vec::new();
        for problem in &problems {
            let snapshot = snapshot(problem, &mut folders)?;
            if known.insert(problem.arguments(), snapshot.clone()) != Some(snapshot) {
                changed.push(problem);
            }
        }
        // When a library is saved, the problem that is being worked on is the one of interest.
        let rank = |problem: &&Problem| (Some(problem.arguments()) == last_tested, problem.program.saved_at());
        if let Some(problem) = changed.into_iter().max_by_key(rank) {
            last_tested = Some(problem.arguments());
            report(test(problem));
        }
        folders.wait_for_a_change();
        // If this fails the same files are still watched, and the build says what is wrong with them.
        if let Ok(now) = selection.all().and_then(|batch| batch.into_problems()) {
            problems = now;
        }
    }
    Ok(())
}

fn report(outcome: Result<()>) {
    if !interrupted() {
        outcome.unwrap_or_else(|error| error.print());
        println!("{}\n", paint(ui::DIM, "watching for changes; Ctrl-C stops"));
    }
}

/// Starts watching the problem's folders before it looks into them, so that no save falls in between.
fn snapshot(problem: &Problem, folders: &mut Folders) -> Result<Snapshot> {
    let workspace = &problem.workspace;
    folders.watch(&workspace.root)?;
    // New problems appear here.
    problem
        .package
        .dir
        .parent()
        .filter(|dir| dir.starts_with(&workspace.root))
        .map_or(Ok(()), |dir| folders.watch(dir))?;

    let mut pending = vec![problem.package.dir.clone()];
    pending.extend(workspace.libraries_of(&problem.package).into_iter().map(|library| library.dir));
    let mut found = vec![workspace.manifest.path(), problem.program.source.clone()];
    while let Some(folder) = pending.pop() {
        folders.watch(&folder)?;
        for path in files::list(&folder).into_iter().filter(|path| matters(problem, path)) {
            if !path.is_dir() {
                found.push(path);
            } else if !path.join("Cargo.toml").exists() && (!path.is_symlink() || path == problem.samples_dir) {
                pending.push(path);
            }
        }
    }
    let state = |path: &Path| path.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
    Ok(found.into_iter().map(|path| (path.clone(), state(&path))).collect())
}

/// What cfkit, Cargo and editors write does not matter, and neither do the package's other problems.
fn matters(problem: &Problem, path: &Path) -> bool {
    const MADE_BY_TOOLS: [&str; 6] = ["Cargo.lock", "target", "submissions", "kept", "__pycache__", "4913"];
    const EDITORS_ENDINGS: [&str; 5] = ["~", ".swp", ".tmp", ".bak", "___"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let package = &problem.package;
    let mut others = package.programs.iter().filter(|program| **program != problem.program);
    !name.starts_with(['.', '#'])
        && !MADE_BY_TOOLS.contains(&&*name)
        && !EDITORS_ENDINGS.iter().any(|ending| name.ends_with(ending))
        && path != problem.workspace.target_dir
        && !others.any(|other| path == other.source || path == package.own_samples_dir(other))
}

struct Folders {
    watcher: RecommendedWatcher,
    /// With the time at which each was made, since a folder that is made again is another one.
    watched: BTreeSet<(PathBuf, Option<SystemTime>)>,
    changes: Receiver<()>,
}

impl Folders {
    fn new() -> Result<Self> {
        let (sender, changes) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(());
            }
        });
        Ok(Self { watcher: watcher.map_err(cannot_watch)?, watched: BTreeSet::new(), changes })
    }

    fn watch(&mut self, folder: &Path) -> Result<()> {
        let made = folder.metadata().and_then(|metadata| metadata.created()).ok();
        if !self.watched.insert((folder.to_owned(), made)) {
            return Ok(());
        }
        match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
            Err(cause) if folder.exists() => Err(cannot_watch(cause)),
            _ => Ok(()),
        }
    }

    /// Returns early on Ctrl-C.
    fn wait_for_a_change(&self) {
        while self.changes.recv_timeout(INTERRUPT_TICK).is_err() && !interrupted() {}
        // A file that is written all the time, such as a log, must not keep us here.
        for _ in 0..100 {
            if self.changes.recv_timeout(QUIET).is_err() {
                break;
            }
        }
        self.changes.try_iter().for_each(drop);
    }
}

fn cannot_watch(cause: notify::Error) -> Error {
    Error::setup(format!("cannot watch for changes: {cause}"), "name one problem, or leave out --watch")
}
