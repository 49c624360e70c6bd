//! Gives a problem from a statement its place in the workspace, or adds what is missing to the place that it has.
//!
//! Nothing that exists is ever changed: not the code, not a sample, not a setting.

mod contest;
mod helpers;
mod libraries;
mod manifest;
mod members;
mod own_crate;
mod samples;
mod template;

use std::path::{Path, PathBuf};

use cfkit_judge::{Result, shown};
use cfkit_project::{Manifest, Package, Problem, Workspace};

pub use self::helpers::declare_helper;
pub use self::members::relative;
use crate::statement::Statement;
use crate::ui::{self, counted, paint, println};

/// The manifest of a new workspace. It also supplies what another workspace does not declare.
pub const NEW_WORKSPACE: &str = include_str!("../templates/workspace.toml");

/// Where a problem went.
pub struct Received {
    /// The arguments that name it.
    pub name: String,
    /// The solution's file, or else the package's folder.
    pub source: PathBuf,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Created,
    Updated,
    Kept,
}

/// Creates or completes the problem, and says what it did.
pub fn receive(statement: &Statement) -> Result<Received> {
    // Read afresh for each problem: the last one may have changed it, and so may the user while we listen.
    let (workspace, _lock) = Workspace::find_and_lock()?;
    let members: Vec<Manifest> = workspace.readable_members()?.collect();
    let mut notes = Vec::new();
    let received = match contest::place(&workspace, &members, statement) {
        Some((package, program)) => contest::add(&workspace, &package, &program, statement, &mut notes)?,
        None => own_crate::add(&workspace, &members, statement, &mut notes)?,
    };

    let Received { name, source, outcome } = &received;
    let verb = match outcome {
        Outcome::Created => "created",
        Outcome::Updated => "updated",
        Outcome::Kept => "kept",
    };
    println!("{} {}  {}", paint(ui::GOOD, verb), paint(ui::BOLD, name), shown(source));
    if let Some(title) = &statement.title {
        println!("  {title}: {}", summary(statement));
    }
    notes.iter().for_each(|note| ui::note(format!("{name}: {note}")));
    statement.warnings.iter().for_each(|warning| ui::warning(format!("{name}: {warning}")));
    Ok(received)
}

/// Before a build: adds the libraries that the code has begun to name, and forgets helpers that were deleted.
pub fn update_manifest(problem: Problem) -> Result<Problem> {
    let missing = libraries::missing(&problem);
    if missing.is_empty() && !helpers::forget_deleted_helpers(&mut problem.package.manifest.clone()) {
        return Ok(problem);
    }
    let manifest = problem.edit_manifest(|manifest| {
        helpers::forget_deleted_helpers(manifest);
        for (key, value) in &missing {
            manifest.table(&["dependencies"])?.entry(key).or_insert(value.clone());
        }
        Ok(())
    })?;
    for (key, _) in missing {
        ui::note(format!("added `{key}` to {}, since your code uses it", shown(&manifest.path())));
    }
    Ok(Problem::new(problem.workspace.clone(), Package { manifest, ..problem.package }, problem.target))
}

/// Adds the samples that `folder` lacks, and to `manifest` the settings that its table at `keys` lacks. Returns whether
/// it wrote a sample; the caller saves the manifest.
fn complete(
    manifest: &mut Manifest,
    keys: &[&str],
    folder: &Path,
    statement: &Statement,
    notes: &mut Vec<String>,
) -> Result<bool> {
    let has = |key| manifest.get(&[keys, &[key]].concat()).is_some();
    // The page shows a conversation and not an input, so the user has replaced or deleted what we saved the first time.
    let is_known_as_interactive = statement.interactive && (has("interactive") || has("interactor"));
    let wrote = !is_known_as_interactive && samples::add(folder, &statement.samples, notes)?;
    if statement.interactive && wrote {
        notes.push(
            "the sample is a transcript; to test, run `cfkit add interactor` and put the hidden data in 1.in"
                .to_owned(),
        );
    }
    if statement.run_twice && !has("run-twice") && !has("relay") {
        notes.push("the solution runs twice; to test it, run `cfkit add relay`".to_owned());
    }
    manifest::fill_settings(manifest.table(keys)?, statement, notes);
    Ok(wrote)
}

fn summary(statement: &Statement) -> String {
    let facts = [
        Some(match statement.samples.len() {
            0 => "no samples".to_owned(),
            count => counted(count, "sample"),
        }),
        statement.time_limit_ms.map(|ms| format!("{} s", f64::from(ms) / 1000.0)),
        statement.memory_limit_mb.map(|mb| format!("{mb} MB")),
        statement.interactive.then(|| "interactive".to_owned()),
        statement.run_twice.then(|| "runs twice".to_owned()),
        statement.checker.as_ref().map(|checker| format!("checker {checker}")),
        statement.input_file.as_ref().map(|file| format!("reads {file}")),
        statement.output_file.as_ref().map(|file| format!("writes {file}")),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
