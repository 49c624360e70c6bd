//! The Cargo workspace around the current folder, and which of its packages a PROBLEM argument means.
//!
//! Manifests are read directly, and only as many as the question needs: `cargo metadata` is too slow for a workspace
//! of hundreds of problems.

mod manifest;
mod names;
mod target_dir;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use self::manifest::Manifest;
use self::manifest::normalize;
pub use self::names::rank;
use crate::error::{Error, Result};
use crate::ui;

pub struct Workspace {
    /// The folder of the root manifest, absolute.
    pub root: PathBuf,
    pub manifest: Manifest,
    /// The `problems` setting: if there is one, only packages in this folder are problems.
    pub problems_dir: Option<PathBuf>,
    /// The `template` setting: a file or a folder from which new problems start.
    pub template: Option<PathBuf>,
    here: PathBuf,
    /// The folder of the nearest manifest at or above `here`.
    pub nearest: PathBuf,
}

/// A package that holds a solution.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Package {
    pub name: String,
    /// The folder of its manifest, absolute.
    pub dir: PathBuf,
}

impl Package {
    pub fn manifest_path(&self) -> PathBuf {
        self.dir.join("Cargo.toml")
    }
}

impl Workspace {
    /// The workspace around the current folder. A lone package is a workspace of one.
    pub fn find() -> Result<Self> {
        let here = std::env::current_dir().map_err(|cause| Error::io("open", Path::new("."), cause))?;
        Self::around(here)
    }

    fn around(here: PathBuf) -> Result<Self> {
        let Some(nearest) = manifest_dirs(&here).next().map(Path::to_owned) else {
            return Err(Error::setup(
                format!("there is no Cargo.toml in {} or above it", here.display()),
                "go to your workspace, or start one with `cfkit init DIR`",
            ));
        };
        let manifest = root_manifest(&nearest)?;
        let root = manifest.dir.clone();
        let (problems_dir, template) = (manifest.path_setting("problems")?, manifest.path_setting("template")?);
        Ok(Self { root, manifest, problems_dir, template, here, nearest })
    }

    /// Where Cargo builds, by its environment variables and configuration files.
    pub fn target_dir(&self) -> Result<PathBuf> {
        Ok(target_dir::configured(&self.here)?.unwrap_or_else(|| self.root.join("target")))
    }

    /// The problems that PROBLEM means, by name and at least one. Left out, it means the package whose folder we are
    /// in, or else every problem below the current folder.
    pub fn problems(&self, problem: Option<&str>) -> Result<Vec<Package>> {
        if let Some(problem) = problem {
            return Ok(vec![self.named(problem)?]);
        }
        let in_root_package = self.manifest.name().is_some() && self.here != self.root;
        if self.nearest != self.root {
            return Ok(vec![self.problem_in(&Manifest::read(&self.nearest)?)?]);
        }
        let all = self.all_problems()?;
        let mut chosen: Vec<_> = all.iter().filter(|package| package.dir.starts_with(&self.here)).cloned().collect();
        if chosen.is_empty() {
            chosen = match self.problem_in(&self.manifest) {
                Ok(package) if in_root_package => vec![package],
                _ => all,
            };
        }
        if chosen.is_empty() {
            return Err(Error::setup("this workspace has no problems yet", names::HOW_TO_START));
        }
        Ok(chosen)
    }

    /// Like [`Self::problems`], for a command that takes exactly one.
    pub fn problem(&self, problem: Option<&str>) -> Result<Package> {
        let mut packages = self.problems(problem)?;
        if packages.len() > 1 {
            let saved =
                |package: &Package| package.dir.join("src/main.rs").metadata().and_then(|it| it.modified()).ok();
            packages.sort_by_cached_key(|package| Reverse(saved(package)));
            return Err(Error::setup(
                format!("there are {} problems here, and this command takes one", packages.len()),
                format!("name it, or run the command in its folder; the one saved last is `{}`", packages[0].name),
            ));
        }
        Ok(packages.remove(0))
    }

    fn named(&self, problem: &str) -> Result<Package> {
        let folder = normalize(&self.here.join(problem));
        if problem.contains(std::path::is_separator) && folder.join("Cargo.toml").is_file() {
            return self.problem_in(&Manifest::read(&folder)?);
        }
        // A package nearly always has its folder's name, and then one manifest is enough.
        let likely =
            |dir: &PathBuf| dir.file_name().is_some_and(|name| names::rank(problem, &name.to_string_lossy()).is_some());
        let mut members = self.read_members(self.member_dirs()?.into_iter().filter(likely).collect(), false)?;
        if names::best(problem, &members).is_none() {
            members = self.members()?;
        }
        match names::best(problem, &members) {
            Some(manifest) => self.problem_in(manifest),
            None => Err(names::unknown(problem, &self.all_problems()?)),
        }
    }

    fn problem_in(&self, manifest: &Manifest) -> Result<Package> {
        let refuse = |why: String| {
            let name = manifest.name().map_or_else(|| ui::path(&manifest.dir), str::to_owned);
            Err(Error::setup(
                format!("{name} is not a problem: {why}"),
                "name a problem, or run the command in its folder",
            ))
        };
        match (manifest.name(), &self.problems_dir) {
            (None, _) => refuse("its Cargo.toml has no package name".to_owned()),
            (_, Some(dir)) if !manifest.dir.starts_with(dir) => refuse(format!("it is outside {}", ui::path(dir))),
            _ if !manifest.has_program() => refuse("it has no binary or example".to_owned()),
            (Some(name), _) => Ok(Package { name: name.to_owned(), dir: manifest.dir.clone() }),
        }
    }

    fn all_problems(&self) -> Result<Vec<Package>> {
        let mut problems: Vec<_> = self.members()?.iter().filter_map(|member| self.problem_in(member).ok()).collect();
        problems.sort();
        Ok(problems)
    }

    /// The listed member with this name, in any case. A broken manifest elsewhere does not stand in the way.
    pub fn member(&self, name: &str) -> Result<Option<Manifest>> {
        let mut dirs = self.member_dirs()?;
        dirs.sort_by_key(|dir| !dir.ends_with(name));
        Ok(dirs.iter().filter_map(|dir| Manifest::read(dir).ok()).find(|member| member.is_named(name)))
    }

    pub fn has_member(&self, dir: &Path) -> Result<bool> {
        Ok(self.member_dirs()?.iter().any(|member| member == dir))
    }

    /// Every package of the workspace. This reads every manifest.
    fn members(&self) -> Result<Vec<Manifest>> {
        self.read_members(self.member_dirs()?, true)
    }

    /// With `follow`, this adds path dependencies inside the workspace, which Cargo counts as members.
    fn read_members(&self, mut pending: Vec<PathBuf>, follow: bool) -> Result<Vec<Manifest>> {
        let follow = follow && self.manifest.is_workspace();
        let (mut seen, mut members) = (BTreeSet::new(), Vec::new());
        while let Some(dir) = pending.pop() {
            if !seen.insert(dir.clone()) || self.manifest.excludes(&dir) || !dir.join("Cargo.toml").is_file() {
                continue;
            }
            let manifest = Manifest::read(&dir)?;
            if follow {
                pending.extend(manifest.path_dependencies().filter(|dir| dir.starts_with(&self.root)));
            }
            if manifest.name().is_some() {
                members.push(manifest);
            }
        }
        Ok(members)
    }

    /// The root, and whatever the `members` patterns match.
    fn member_dirs(&self) -> Result<Vec<PathBuf>> {
        let mut dirs = vec![self.root.clone()];
        let root = PathBuf::from(glob::Pattern::escape(&self.root.to_string_lossy()));
        for member in self.manifest.workspace_list("members") {
            let matches = glob::glob(&root.join(member).to_string_lossy()).map_err(|cause| {
                let file = ui::path(&self.manifest.path());
                Error::setup(format!("{file}: `{member}` is not a valid pattern: {}", cause.msg), "correct `members`")
            })?;
            dirs.extend(matches.flatten().map(|dir| normalize(&dir)).filter(|dir| !self.manifest.excludes(dir)));
        }
        Ok(dirs)
    }
}

fn manifest_dirs(start: &Path) -> impl Iterator<Item = &Path> {
    start.ancestors().filter(|dir| dir.join("Cargo.toml").is_file())
}

/// The root manifest of the package in `dir`, by Cargo's rules.
fn root_manifest(dir: &Path) -> Result<Manifest> {
    let own = Manifest::read(dir)?;
    if own.is_workspace() {
        return Ok(own);
    }
    if let Some(root) = own.text(&["package", "workspace"]) {
        return Manifest::read(&normalize(&dir.join(root)));
    }
    for above in manifest_dirs(dir).skip(1) {
        let manifest = Manifest::read(above)?;
        if manifest.is_workspace() && !manifest.excludes(dir) {
            return Ok(manifest);
        }
    }
    Ok(own)
}

#[cfg(test)]
mod tests;
