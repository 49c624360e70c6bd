//! The Cargo workspace around a folder, and its packages.
//!
//! Manifests are read directly, and only as many as the question needs. `cargo metadata` reads them all, which in a
//! workspace of hundreds of problems takes a third as long as the build, and it stops at anybody's broken manifest.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use cfkit_judge::{Error, Result, shown};
use tempfile::TempDir;

use crate::files::{self, normalize};
use crate::{Manifest, Package, target_dir};

pub struct Workspace {
    /// The folder of the root manifest, absolute.
    pub root: PathBuf,
    pub manifest: Manifest,
    /// The `problems` setting: if there is one, only packages in this folder are problems.
    pub problems_dir: Option<PathBuf>,
    /// The `template` setting: a file or a folder from which new problems start.
    pub template: Option<PathBuf>,
    /// Where Cargo builds, by its environment variables and configuration files.
    pub target_dir: PathBuf,
}

impl Workspace {
    /// The workspace around the current folder. A lone package is a workspace of one.
    pub fn find() -> Result<Self> {
        Self::around(&current_dir()?)
    }

    /// No other cfkit edits a manifest while the file is open.
    pub fn lock_for_edits(&self) -> Result<fs::File> {
        files::lock(&self.cache_dir().join("edit.lock"))
    }

    /// [`Self::find`], for a command that edits manifests.
    pub fn find_and_lock() -> Result<(Self, fs::File)> {
        let lock = Self::find()?.lock_for_edits()?;
        // The manifest may have changed while we waited.
        Ok((Self::find()?, lock))
    }

    /// The workspace that holds `place`, which is absolute.
    pub fn around(place: &Path) -> Result<Self> {
        let Some(nearest) = manifest_dirs(place).next() else {
            return Err(Error::setup(
                format!("there is no Cargo.toml in {} or above it", place.display()),
                "go to your workspace, or start one with `cfkit init DIR`",
            ));
        };
        let manifest = root_manifest(nearest)?;
        let root = manifest.dir.clone();
        Ok(Self {
            problems_dir: manifest.path_setting("problems")?,
            template: manifest.path_setting("template")?,
            target_dir: target_dir::of(&root)?,
            root,
            manifest,
        })
    }

    /// Where cfkit keeps what it can make again.
    pub fn cache_dir(&self) -> PathBuf {
        self.target_dir.join("cfkit")
    }

    /// A new folder that lasts as long as the result.
    pub fn scratch(&self) -> Result<TempDir> {
        let parent = self.cache_dir().join("scratch");
        let folder = fs::create_dir_all(&parent).and_then(|()| TempDir::new_in(&parent));
        folder.map_err(Error::io("write in", &parent))
    }

    /// The package of a manifest, if it can hold problems.
    pub fn problem_package(&self, manifest: Manifest) -> Result<Package> {
        let name = manifest.name().map_or_else(|| shown(&manifest.dir), str::to_owned);
        let refuse = |why: &str| {
            Error::setup(format!("{name} is not a problem: {why}"), "name a problem, or run the command in its folder")
        };
        let package = Package::new(manifest).ok_or_else(|| refuse("its Cargo.toml has no package name"))?;
        match &self.problems_dir {
            Some(dir) if !package.dir.starts_with(dir) => Err(refuse(&format!("it is outside {}", shown(dir)))),
            _ if package.targets.is_empty() => Err(refuse("it has no binary or example")),
            _ => Ok(package),
        }
    }

    /// Those of `members` that hold problems, by name.
    pub fn problem_packages(&self, members: Vec<Manifest>) -> Vec<Package> {
        let mut packages: Vec<_> = members.into_iter().filter_map(|it| self.problem_package(it).ok()).collect();
        packages.sort_by(|one, other| (&one.name, &one.dir).cmp(&(&other.name, &other.dir)));
        packages
    }

    /// The listed members whose manifests can be read, so that a broken one does not stand in the way.
    pub fn readable_members(&self) -> Result<impl Iterator<Item = Manifest>> {
        Ok(self.member_dirs()?.into_iter().filter_map(|dir| Manifest::read(&dir).ok()))
    }

    pub fn has_member(&self, dir: &Path) -> Result<bool> {
        Ok(self.member_dirs()?.iter().any(|member| member == dir))
    }

    /// Every package of the workspace, with the path dependencies inside it, which Cargo counts as members.
    pub fn members(&self) -> Result<Vec<Manifest>> {
        let mut pending = self.member_dirs()?;
        let mut seen = BTreeSet::new();
        let mut members = Vec::new();
        while let Some(dir) = pending.pop() {
            if !seen.insert(dir.clone()) || self.manifest.excludes(&dir) || !dir.join("Cargo.toml").is_file() {
                continue;
            }
            let manifest = Manifest::read(&dir)?;
            if self.manifest.is_workspace() {
                pending.extend(manifest.path_dependencies().filter(|dir| dir.starts_with(&self.root)));
            }
            if manifest.name().is_some() {
                members.push(manifest);
            }
        }
        Ok(members)
    }

    /// The listed members in folders whose name `is_wanted` accepts. No other manifest is read.
    pub fn members_in_folders(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Manifest>> {
        let mut dirs = self.member_dirs()?;
        dirs.retain(|dir| is_wanted(&dir.file_name().unwrap_or_default().to_string_lossy()));
        dirs.iter().filter(|dir| dir.join("Cargo.toml").is_file()).map(|dir| Manifest::read(dir)).collect()
    }

    /// The user's own libraries that a package's code may use, directly or through one another.
    pub fn libraries_of(&self, package: &Package) -> Vec<Manifest> {
        let mut libraries: Vec<Manifest> = Vec::new();
        let mut pending = package.manifest.library_dirs(&self.manifest);
        while let Some(dir) = pending.pop() {
            let is_new = dir != package.dir && libraries.iter().all(|library| library.dir != dir);
            if is_new && let Ok(library) = Manifest::read(&dir) {
                pending.extend(library.library_dirs(&self.manifest));
                libraries.push(library);
            }
        }
        libraries
    }

    /// The folder for new problems: the `problems` setting, or else the first `FOLDER/*` in `members`, or else the root.
    pub fn home_of_problems(&self) -> PathBuf {
        let patterns = self.manifest.workspace_list("members").map(Path::new);
        let mut folders = patterns.filter(|pattern| pattern.ends_with("*")).filter_map(Path::parent);
        let is_plain =
            |folder: &&Path| !folder.to_string_lossy().contains(['*', '?', '[']) && !folder.starts_with("..");
        let listed = normalize(self.root.join(folders.find(is_plain).unwrap_or(Path::new(""))));
        self.problems_dir.clone().unwrap_or(listed)
    }

    /// The pattern in `members` that stands for just this path.
    pub fn member_pattern(path: &str) -> String {
        glob::Pattern::escape(path)
    }

    /// The root, and whatever the `members` patterns match.
    fn member_dirs(&self) -> Result<Vec<PathBuf>> {
        let mut dirs = vec![self.root.clone()];
        let root = PathBuf::from(glob::Pattern::escape(&self.root.to_string_lossy()));
        for member in self.manifest.workspace_list("members") {
            let matches = glob::glob(&root.join(member).to_string_lossy()).map_err(|cause| {
                let file = shown(&self.manifest.path());
                Error::setup(format!("{file}: `{member}` is not a valid pattern: {}", cause.msg), "fix `members`")
            })?;
            dirs.extend(matches.flatten().map(|dir| normalize(&dir)).filter(|dir| !self.manifest.excludes(dir)));
        }
        Ok(dirs)
    }
}

pub fn current_dir() -> Result<PathBuf> {
    std::env::current_dir().map_err(Error::io("open", Path::new(".")))
}

/// The files in a package's folder and below it, but not at or below `left_out`, and not what cfkit, Cargo and editors
/// write there.
pub fn own_files(folder: &Path, left_out: &[PathBuf]) -> Vec<PathBuf> {
    const MADE_BY_TOOLS: [&str; 6] = ["Cargo.lock", "target", "submissions", "kept", "__pycache__", "4913"];
    const EDITORS_ENDINGS: [&str; 5] = ["~", ".swp", ".tmp", ".bak", "___"];
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        let name = files::name_of(&path);
        let is_made = name.starts_with(['.', '#'])
            || MADE_BY_TOOLS.contains(&&*name)
            || EDITORS_ENDINGS.iter().any(|ending| name.ends_with(ending));
        if is_made || left_out.contains(&path) {
            continue;
        }
        if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.push(path);
        } else if !["Cargo.toml", "CACHEDIR.TAG"].iter().any(|mark| path.join(mark).exists()) {
            found.extend(own_files(&path, left_out));
        }
    }
    found
}

/// The folders at or above `start` that have a manifest, nearest first.
pub fn manifest_dirs(start: &Path) -> impl Iterator<Item = &Path> {
    start.ancestors().filter(|dir| dir.join("Cargo.toml").is_file())
}

/// The root manifest of the package in `dir`, by Cargo's rules.
fn root_manifest(dir: &Path) -> Result<Manifest> {
    let own = Manifest::read(dir)?;
    if own.is_workspace() {
        return Ok(own);
    }
    if let Some(root) = own.text(&["package", "workspace"]) {
        return Manifest::read(&normalize(dir.join(root)));
    }
    for above in manifest_dirs(dir).skip(1) {
        let manifest = Manifest::read(above)?;
        if manifest.is_workspace() && !manifest.excludes(dir) {
            return Ok(manifest);
        }
    }
    Ok(own)
}
