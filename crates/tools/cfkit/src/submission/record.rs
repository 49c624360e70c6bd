//! Which sources were last handed over for a problem: a line for each, with its digest and its path.

use std::fs;
use std::path::{Path, PathBuf};

use cfkit_judge::Result;
use cfkit_project::{Problem, files};

use super::file::{Submission, folder, stem};

pub fn write(problem: &Problem, Submission { bundle, .. }: &Submission) -> Result<()> {
    let line = |source: &PathBuf| {
        let in_workspace = source.strip_prefix(&problem.workspace.root).unwrap_or(source);
        format!("{} {}\n", digest(source), in_workspace.display())
    };
    // A published crate never changes.
    let is_own = |source: &&PathBuf| !source.ancestors().any(|folder| folder.ends_with("registry/src"));
    files::write(&path(problem), bundle.inputs.iter().filter(is_own).map(line).collect::<String>())
}

/// Whether today's sources are those, or `None` if nothing was handed over.
pub fn is_current(problem: &Problem) -> Option<bool> {
    let record = files::read(&path(problem)).ok()?;
    let mut entries = record.lines().filter_map(|line| line.split_once(' '));
    Some(entries.all(|(recorded, source)| digest(&problem.workspace.root.join(source)) == recorded))
}

fn digest(source: &Path) -> String {
    files::digest(fs::read(source).unwrap_or_default())
}

fn path(problem: &Problem) -> PathBuf {
    folder(problem).join(".submitted").join(stem(problem))
}
