//! A problem in a crate of its own, which is the usual way.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::{Outcome, Received, complete, manifest, members, template};
use cfkit_judge::{Error, Result, shown};
use cfkit_project::{Manifest, Package, Workspace, files};

use crate::statement::Statement;

const SETTINGS: [&str; 3] = ["package", "metadata", "cfkit"];

pub fn add(
    workspace: &Workspace,
    members: &[Manifest],
    statement: &Statement,
    notes: &mut Vec<String>,
) -> Result<Received> {
    let (name, dir) = place(workspace, members, statement)?;
    let outcome = if dir.join("Cargo.toml").exists() {
        update(&dir, statement, notes)?
    } else {
        create(workspace, &name, &dir, statement, notes)?;
        Outcome::Created
    };
    members::enrol(workspace, &dir, notes)?;
    let main = dir.join("src").join("main.rs");
    Ok(Received { name, source: if main.exists() { main } else { dir }, outcome })
}

/// The name and folder of the problem's crate, which may exist or not.
fn place(workspace: &Workspace, members: &[Manifest], statement: &Statement) -> Result<(String, PathBuf)> {
    let mut name = statement.name.clone();
    for attempt in 2.. {
        let member = members.iter().find(|member| member.is_named(&name));
        let dir = member.map_or_else(|| workspace.home_of_problems().join(&name), |member| member.dir.clone());
        if !dir.exists() {
            return Ok((name, dir));
        }
        let existing = dir.join("Cargo.toml").exists().then(|| Manifest::read(&dir)).transpose()?;
        match existing.filter(|existing| existing.is_named(&name)) {
            Some(existing) if statement.name_is_unique || was_made_from(&existing, statement) => {
                return Ok((existing.name().unwrap_or(&name).to_owned(), dir));
            }
            None if statement.name_is_unique => break,
            _ => name = format!("{}-{attempt}", statement.name),
        }
    }
    let taken = shown(&workspace.home_of_problems().join(&name));
    Err(Error::setup(format!("{taken} exists, and is not the package {name}"), "move it away, and try again"))
}

fn was_made_from(manifest: &Manifest, statement: &Statement) -> bool {
    manifest.text(&["package", "metadata", "cfkit", "url"]) == statement.url.as_deref()
        && manifest.text(&["package", "description"]) == statement.title.as_deref()
}

/// Cargo cannot load a workspace that has half a member, so the crate is written elsewhere and then renamed.
fn create(workspace: &Workspace, name: &str, dir: &Path, statement: &Statement, notes: &mut Vec<String>) -> Result<()> {
    let mut contents = template::files(workspace, name, statement)?;
    let own_manifest = contents.remove(Path::new("Cargo.toml"));
    let mut manifest = manifest::start(workspace, name, dir, own_manifest.as_deref())?;
    manifest::add_dependencies(workspace, &mut manifest, &contents[Path::new(template::MAIN_FILE)])?;
    describe(&mut manifest, statement)?;

    let make_dir = |dir: &Path| -> Result<()> { fs::create_dir_all(dir).map_err(Error::io("create", dir)) };
    let mut create_in = |staging: &Path| {
        let stage = tempfile::TempDir::with_prefix_in(".cfkit-", staging).map_err(Error::io("write in", staging))?;
        let (draft, mut manifest) = (stage.path().join(name), manifest.clone());
        make_dir(&draft.join("samples"))?;
        contents.iter().try_for_each(|(path, bytes)| files::write(&draft.join(path), bytes))?;
        notes.clear();
        complete(&mut manifest, &SETTINGS, &draft.join("samples"), statement, notes)?;
        files::write(&draft.join("Cargo.toml"), manifest.document.to_string())?;
        make_dir(dir.parent().unwrap_or(dir))?;
        Result::Ok(files::rename(&draft, dir))
    };
    let renamed = match create_in(&workspace.target_dir)? {
        Err(cause) if cause.kind() == io::ErrorKind::CrossesDevices => create_in(&workspace.root)?,
        renamed => renamed,
    };
    renamed.map_err(Error::io("create", dir))
}

fn update(dir: &Path, statement: &Statement, notes: &mut Vec<String>) -> Result<Outcome> {
    let mut manifest = Manifest::read(dir)?;
    let before = manifest.document.to_string();
    describe(&mut manifest, statement)?;
    let samples_dir =
        Package::new(manifest.clone()).map_or(dir.join("samples"), |package| package.shared_samples_dir());
    let added_samples = complete(&mut manifest, &SETTINGS, &samples_dir, statement, notes)?;
    let is_changed = manifest.document.to_string() != before;
    if is_changed {
        manifest.save()?;
    }
    Ok(if is_changed || added_samples { Outcome::Updated } else { Outcome::Kept })
}

fn describe(manifest: &mut Manifest, statement: &Statement) -> Result<()> {
    if let Some(title) = &statement.title {
        manifest.table(&["package"])?.entry("description").or_insert(title.into());
    }
    Ok(())
}
