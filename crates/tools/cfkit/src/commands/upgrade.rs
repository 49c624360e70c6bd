//! `cfkit upgrade`: bring what cfkit wrote up to date. Nothing else knows the formats of earlier releases.
//!
//! Whatever is replaced moves whole to `old-tools/`, so no file of the user's is lost. Each step is one rename, and
//! another run goes on where this one stopped.

use std::fs;
use std::path::{Path, PathBuf};

use cfkit_judge::{Error, Result, shown};
use cfkit_project::{Manifest, Workspace, files, own_files};
use semver::Version;
use toml_edit::Item;

use super::add::TOKENS;
use crate::client;
use crate::ui::{self, paint, println};

const OLD_TOOLS: &str = "old-tools";
/// Formats 1 and 2 have these crates beside the client: each one's folder and name.
const OLD_CRATES: [(&str, &str); 2] = [("judge", "cfkit-judge"), ("spec", "cfkit-spec")];
const OLD_RECORD: &str = "written-by-cfkit.txt";
/// The digest of format 2's `tokens.rs`, which takes numbers that testlib refuses.
const OLD_TOKENS: &str = "2473d9ddae6106fc";

/// Bring what cfkit wrote up to date, after installing a newer cfkit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit upgrade   anywhere in the workspace

Your solutions, samples and libraries are not touched. If it is interrupted, run it again.")]
pub struct Args {}

pub fn run(Args {}: Args) -> Result<()> {
    let (workspace, _lock) = Workspace::find_and_lock()?;
    let has_copy = has_copy_of_client(&workspace)?;
    let mut is_changed = renew_tokens(&workspace)?;
    if has_copy {
        is_changed |= renew_client(&workspace)? | retire_old_crates(&workspace)? | leave_macros_unstripped(&workspace)?;
    } else if !is_changed {
        let message = format!("`cfkit init` did not make {}, so there is nothing to upgrade", workspace.root.display());
        return Err(Error::setup(message, ""));
    }
    match is_changed {
        true => println!("{} the workspace to cfkit {}", paint(ui::GOOD, "upgraded"), client::VERSION),
        false => println!("the workspace is up to date with cfkit {}", client::VERSION),
    }
    if is_changed && workspace.root.join(OLD_TOOLS).exists() {
        ui::note(format!("the old copies are in {OLD_TOOLS}/; delete it, unless you had put your own code there"));
    }
    Ok(())
}

fn has_copy_of_client(workspace: &Workspace) -> Result<bool> {
    let folder = files::normalize(workspace.root.join(client::FOLDER));
    let declared = workspace.manifest.text(&["workspace", "dependencies", client::CRATE, "path"]);
    if declared.is_none_or(|path| files::normalize(workspace.root.join(path)) != folder) {
        return Ok(false);
    }
    let Ok(manifest) = Manifest::read(&folder) else { return Ok(true) };
    // In cfkit's own repository, the version is inherited.
    let Some(theirs) = manifest.text(&["package", "version"]).and_then(|it| Version::parse(it).ok()) else {
        return Ok(false);
    };
    if Version::parse(client::VERSION).is_ok_and(|ours| theirs > ours) {
        let message = format!("this workspace is from cfkit {theirs}, and this is cfkit {}", client::VERSION);
        return Err(Error::setup(message, "install the newer cfkit"));
    }
    Ok(true)
}

/// This and the steps below return whether they changed anything.
fn renew_client(workspace: &Workspace) -> Result<bool> {
    let folder = workspace.root.join(client::FOLDER);
    if client::sources().iter().all(|(name, text)| client::has_text(&folder.join(name), text)) {
        return Ok(false);
    }
    let draft = workspace.root.join(OLD_TOOLS).join(".new-stress");
    client::write(&draft)?;
    if folder.exists() {
        retire(workspace, &folder)?;
    }
    let moved = fs::create_dir_all(folder.parent().unwrap_or(&folder)).and_then(|()| files::rename(&draft, &folder));
    moved.map(|()| true).map_err(Error::io("create", &folder))
}

fn retire_old_crates(workspace: &Workspace) -> Result<bool> {
    let tools = files::normalize(workspace.root.join(client::FOLDER).join(".."));
    let is_ours = |(folder, name): &(&str, &str)| Manifest::read(&tools.join(folder)).is_ok_and(|it| it.is_named(name));
    let mut old: Vec<PathBuf> = OLD_CRATES.into_iter().filter(is_ours).map(|(folder, _)| tools.join(folder)).collect();
    let beside =
        files::list(&tools).into_iter().filter(|dir| !old.contains(dir)).filter_map(|dir| Manifest::read(&dir).ok());
    let users: Vec<Manifest> = workspace.readable_members()?.chain(beside).collect();
    if let Some(user) = users.iter().find(|user| user.path_dependencies().any(|dir| old.contains(&dir))) {
        ui::note(format!("the old crates in {} stay, since {} uses them", shown(&tools), shown(&user.path())));
        old.clear();
    }
    old.extend(Some(tools.join(OLD_RECORD)).filter(|record| record.exists()));
    old.iter().try_for_each(|path| retire(workspace, path))?;
    Ok(!old.is_empty())
}

/// Moves a file or a folder into `old-tools/`, under a name that is free.
fn retire(workspace: &Workspace, path: &Path) -> Result<()> {
    let (folder, name) = (workspace.root.join(OLD_TOOLS), files::name_of(path));
    let mut names = [name.to_string()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
    let free = folder.join(names.find(|name| !folder.join(name).exists()).expect("some name is free"));
    fs::create_dir_all(&folder).and_then(|()| files::rename(path, &free)).map_err(Error::io("move", path))
}

fn renew_tokens(workspace: &Workspace) -> Result<bool> {
    let is_old = |file: &PathBuf| {
        file.ends_with("tokens.rs")
            && files::read(file).is_ok_and(|text| files::digest(text.replace('\r', "")) == OLD_TOKENS)
    };
    let old: Vec<_> =
        workspace.readable_members()?.flat_map(|member| own_files(&member.dir, &[])).filter(is_old).collect();
    old.iter().try_for_each(|file| files::write(file, TOKENS))?;
    Ok(!old.is_empty())
}

/// Recent macOS cannot load a stripped procedural macro, and format 1 lacks the setting.
fn leave_macros_unstripped(workspace: &Workspace) -> Result<bool> {
    let mut manifest = workspace.manifest.clone();
    let strips = manifest.get(&["profile", "dev", "strip"]).and_then(Item::as_bool) == Some(true);
    if !strips || manifest.get(&["profile", "dev", "build-override", "strip"]).is_some() {
        return Ok(false);
    }
    manifest.table(&["profile", "dev", "build-override"])?.insert("strip", "none".into());
    manifest.save()?;
    Ok(true)
}
