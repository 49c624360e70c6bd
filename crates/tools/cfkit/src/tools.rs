//! A workspace's own copy of the testing libraries, which `init` writes in `crates/tools` and `upgrade` renews.

mod record;

use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::semver::Version;

use self::record::Record;
use crate::error::{Error, Result};
use crate::files;
use crate::workspace::{Manifest, Workspace, normalize};

pub const FOLDER: &str = "crates/tools";
pub const STRESS_CRATE: &str = "cfkit-stress";

/// What a workspace has of the libraries.
#[derive(PartialEq)]
pub enum Library {
    /// It does not declare `cfkit-stress`.
    Missing,
    /// It has them from somewhere else than `init`.
    Elsewhere,
    /// The copy's version, unless its manifest is gone.
    Copy(Option<Version>),
}

impl Library {
    pub fn of(workspace: &Workspace) -> Self {
        let keys = ["workspace", "dependencies", STRESS_CRATE];
        let Some(declared) = workspace.manifest.get(&keys) else { return Self::Missing };
        let folder = normalize(&workspace.root.join(FOLDER).join("stress"));
        let path = declared.get("path").and_then(|path| path.as_str());
        if path.is_none_or(|path| normalize(&workspace.root.join(path)) != folder) {
            return Self::Elsewhere;
        }
        let Ok(manifest) = Manifest::read(&folder) else { return Self::Copy(None) };
        // In cfkit's own repository, the version is inherited.
        let version = manifest.text(&["package", "version"]).and_then(|version| version.parse().ok());
        version.map_or(Self::Elsewhere, |version| Self::Copy(Some(version)))
    }

    pub fn is_outdated(&self) -> bool {
        matches!(self, Self::Copy(version) if version.as_ref().is_none_or(|version| *version < our_version()))
    }
}

pub fn our_version() -> Version {
    env!("CARGO_PKG_VERSION").parse().expect("Cargo has checked it")
}

/// What to tell the user if something needs a newer copy than the workspace has.
pub fn advice(workspace: &Workspace) -> Option<&'static str> {
    Library::of(workspace)
        .is_outdated()
        .then_some("this workspace's crates/tools is from an older cfkit; run `cfkit upgrade`")
}

/// Each file's path in the folder, and its text. A crate comes after those that it needs, and its manifest after its
/// code, so that Cargo can load the workspace however many of them have been written.
pub fn sources() -> Vec<(String, &'static str)> {
    let crates = [("spec", cfkit_spec::SOURCES), ("judge", cfkit_judge::SOURCES), ("stress", cfkit_stress::SOURCES)];
    let mut all = Vec::new();
    for (name, sources) in crates {
        let mut sources = sources.to_vec();
        sources.sort_by_key(|(path, _)| *path == "Cargo.toml");
        all.extend(sources.into_iter().map(|(path, text)| (format!("{name}/{path}"), text)));
    }
    all
}

/// What bringing a copy up to date did.
#[derive(Default)]
pub struct Changes {
    pub files: usize,
    /// Each file that the user had changed, with the copy that was kept of it.
    pub kept: Vec<(PathBuf, PathBuf)>,
}

/// Makes the copy in `folder` the present one. If this is cut short, running it again finishes the work.
pub fn install(folder: &Path) -> Result<Changes> {
    let (written_before, sources) = (Record::read(folder)?, sources());
    let ours = Record::of(&sources);
    let mut changes = Changes::default();
    for (name, text) in &sources {
        let path = normalize(&folder.join(name));
        let present =
            path.exists().then(|| fs::read(&path)).transpose().map_err(|cause| Error::io("read", &path, cause))?;
        match present {
            Some(contents) if ours.has(name, &contents) => continue,
            Some(contents) if !written_before.has(name, &contents) => {
                changes.kept.push((path.clone(), files::keep_copy(&path)?));
            }
            _ => {}
        }
        files::write_atomic(&path, text)?;
        changes.files += 1;
    }
    // A file that is no longer needed goes, unless the user has changed it.
    for name in written_before.names().filter(|name| ours.names().all(|needed| needed != *name)) {
        let path = folder.join(name);
        if fs::read(&path).is_ok_and(|contents| written_before.has(name, &contents)) {
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
            changes.files += 1;
        }
    }
    ours.write(folder)?;
    Ok(changes)
}
