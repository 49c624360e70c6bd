//! Turns a statement into a problem's crate, or adds what is missing to the crate that it already has.
//!
//! Nothing that exists is ever changed: not the code, not a sample, not a setting.

mod manifest;
mod members;
mod samples;
mod template;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anstream::println;

use crate::error::{Error, Result};
use crate::statement::Statement;
use crate::workspace::{Manifest, Package, Workspace};
use crate::{files, ui};

/// The manifest of a new workspace. It also supplies what another workspace does not declare.
pub const NEW_WORKSPACE: &str = include_str!("../templates/workspace.toml");

/// Creates or completes the problem's crate, and says what it did.
pub fn receive(statement: &Statement) -> Result<Package> {
    // Read afresh for each problem: the last one may have changed it, and so may the user while we listen.
    let workspace = Workspace::find()?;
    let (name, dir) = place(&workspace, statement)?;
    let mut notes = Vec::new();
    let verb = if dir.join("Cargo.toml").exists() {
        if complete(&dir, statement, &mut notes)? { "updated" } else { "kept" }
    } else {
        create(&workspace, &name, &dir, statement, &mut notes)?;
        "created"
    };
    members::enrol(&workspace, &dir, &mut notes)?;

    let main = dir.join("src").join("main.rs");
    let shown = if main.exists() { &main } else { &dir };
    println!("{} {}  {}", ui::paint(ui::GOOD, verb), ui::paint(ui::BOLD, &name), ui::path(shown));
    if let Some(title) = &statement.title {
        println!("  {title}: {}", summary(statement));
    }
    notes.iter().for_each(|note| ui::note(format!("{name}: {note}")));
    statement.warnings.iter().for_each(|warning| ui::warning(format!("{name}: {warning}")));
    Ok(Package { name, dir })
}

/// The name and folder of the problem's crate, which may exist or not.
fn place(workspace: &Workspace, statement: &Statement) -> Result<(String, PathBuf)> {
    let mut name = statement.name.clone();
    for attempt in 2.. {
        let dir = workspace.member(&name)?.map_or_else(|| members::home(workspace).join(&name), |member| member.dir);
        if !dir.exists() {
            return Ok((name, dir));
        }
        let existing = dir.join("Cargo.toml").exists().then(|| Manifest::read(&dir)).transpose()?;
        match existing.filter(|existing| existing.is_named(&name)) {
            Some(existing) if statement.name_is_unique || manifest::describes(&existing, statement) => {
                return Ok((existing.name().unwrap_or(&name).to_owned(), dir));
            }
            None if statement.name_is_unique => break,
            _ => name = format!("{}-{attempt}", statement.name),
        }
    }
    let taken = ui::path(&members::home(workspace).join(&name));
    Err(Error::setup(format!("{taken} exists, and is not the package {name}"), "move it away, and try again"))
}

/// Cargo cannot load a workspace that has half a member, so the crate is written elsewhere and then renamed.
fn create(workspace: &Workspace, name: &str, dir: &Path, statement: &Statement, notes: &mut Vec<String>) -> Result<()> {
    let mut contents = template::files(workspace, name, statement)?;
    let own_manifest = contents.remove(Path::new("Cargo.toml"));
    let mut document = manifest::start(workspace, name, dir, own_manifest.as_deref())?;
    manifest::fill(&mut document, statement, notes)?;
    contents.insert("Cargo.toml".into(), document.to_string().into_bytes());

    let make_dir = |dir: &Path| fs::create_dir_all(dir).map_err(|cause| Error::io("create", dir, cause));
    let mut create_in = |staging: &Path| {
        make_dir(staging)?;
        let stage = tempfile::TempDir::with_prefix_in(".cfkit-", staging)
            .map_err(|cause| Error::io("write in", staging, cause))?;
        let draft = stage.path().join(name);
        make_dir(&draft.join("samples"))?;
        contents.iter().try_for_each(|(path, bytes)| files::write_atomic(&draft.join(path), bytes))?;
        samples::add(&draft.join("samples"), &statement.samples, notes)?;
        make_dir(dir.parent().unwrap_or(dir))?;
        Result::Ok(fs::rename(draft, dir))
    };
    let renamed = match create_in(&workspace.target_dir()?)? {
        Err(cause) if cause.kind() == io::ErrorKind::CrossesDevices => create_in(&workspace.root)?,
        renamed => renamed,
    };
    renamed.map_err(|cause| Error::io("create", dir, cause))
}

/// Returns whether anything was missing.
fn complete(dir: &Path, statement: &Statement, notes: &mut Vec<String>) -> Result<bool> {
    let mut existing = Manifest::read(dir)?;
    let filled = manifest::fill(&mut existing.document, statement, notes)?;
    if filled {
        files::write_atomic(&existing.path(), existing.document.to_string())?;
    }
    Ok(samples::add(&dir.join("samples"), &statement.samples, notes)? || filled)
}

fn summary(statement: &Statement) -> String {
    let facts = [
        Some(match statement.samples.len() {
            0 => "no samples".to_owned(),
            1 => "1 sample".to_owned(),
            count => format!("{count} samples"),
        }),
        statement.time_limit_ms.map(|ms| format!("{} s", f64::from(ms) / 1000.0)),
        statement.memory_limit_mb.map(|mb| format!("{mb} MB")),
        statement.interactive.then(|| "interactive".to_owned()),
        statement.input_file.as_ref().map(|file| format!("reads {file}")),
        statement.output_file.as_ref().map(|file| format!("writes {file}")),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
