//! Which problems a command line means.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cfkit_judge::{Error, Result, shown};

use crate::files::normalize;
use crate::workspace::{manifest_dirs, own_files};
use crate::{Manifest, Package, Problem, Sample, Target, TargetKind, Workspace, names};

/// What the user typed.
#[derive(Clone, Default)]
pub struct Choice {
    pub problem: Option<String>,
    /// From `--bin` or `--example`.
    pub target: Option<(TargetKind, String)>,
}

pub struct Chosen {
    /// At least one: each problem with its name, or why the package of that name has none.
    pub problems: Vec<(String, Result<Problem>)>,
    /// Whether it was named by an index or an id, so that the user should hear what that was taken for.
    pub is_by_short_name: bool,
    /// The file that named it, if one did.
    pub file: Option<PathBuf>,
}

impl Choice {
    /// `here` is the current folder.
    pub fn resolve(&self, here: &Path) -> Result<Chosen> {
        let Some(typed) = &self.problem else { return self.at(here, None) };
        // No package has a dot or a slash in its name.
        let path = normalize(here.join(typed));
        if typed.contains(|letter| letter == '.' || std::path::is_separator(letter)) && path.exists() {
            return self.at(&path, Some(&path));
        }

        // A package nearly always has its folder's name, and then one manifest is enough.
        let workspace = Arc::new(Workspace::around(here)?);
        let mut members = workspace.members_in_folders(|folder| names::rank(typed, folder).is_some())?;
        let is_named_as_its_folder = names::best(typed, &members).is_some();
        if !is_named_as_its_folder {
            members = workspace.members()?;
        }
        if let Some(manifest) = names::best(typed, &members) {
            let package = workspace.problem_package(manifest.clone())?;
            return Ok(Chosen {
                problems: self.in_package(&workspace, package, None),
                is_by_short_name: false,
                file: None,
            });
        }
        let Some(Problem { package, target, .. }) = newest_named(&workspace, &members, typed) else {
            return Err(names::unknown(typed, &workspace.problem_packages(members)));
        };
        Ok(Chosen { problems: self.in_package(&workspace, package, Some(target)), is_by_short_name: true, file: None })
    }

    /// The problems of the package that holds `place`, or else all that are below it.
    fn at(&self, place: &Path, named: Option<&Path>) -> Result<Chosen> {
        let workspace = Arc::new(Workspace::around(place)?);
        let mut packages = match manifest_dirs(place).next().filter(|nearest| *nearest != workspace.root) {
            Some(nearest) => vec![workspace.problem_package(Manifest::read(nearest)?)?],
            None => below(&workspace, place)?,
        };
        if packages.iter().any(|package| self.flagged_in(package).is_some()) {
            packages.retain(|package| self.flagged_in(package).is_some());
        }
        let target = match (&packages[..], named) {
            ([], _) => return Err(Error::setup("this workspace has no problems yet", names::HOW_TO_START)),
            ([package], Some(path)) => target_at(package, path).cloned(),
            _ => None,
        };
        let problems = packages.into_iter().flat_map(|package| self.in_package(&workspace, package, target.clone()));
        let file = named.filter(|path| path.is_file()).map(Path::to_owned);
        Ok(Chosen { problems: problems.collect(), is_by_short_name: false, file })
    }

    fn in_package(
        &self,
        workspace: &Arc<Workspace>,
        package: Package,
        named: Option<Target>,
    ) -> Vec<(String, Result<Problem>)> {
        let with_name = |target: &Target| {
            let problem = Problem::new(workspace.clone(), package.clone(), target.clone());
            (problem.name(), Ok(problem))
        };
        match self.targets_of(&package, named.as_ref()) {
            Ok(targets) => targets.into_iter().map(with_name).collect(),
            Err(error) => vec![(package.name, Err(error))],
        }
    }

    /// The program that `--bin` or `--example` names.
    fn flagged_in<'a>(&self, package: &'a Package) -> Option<&'a Target> {
        let (kind, name) = self.target.as_ref()?;
        package.targets.iter().find(|target| target.kind == *kind && target.name == *name)
    }

    /// The program that a flag or PROBLEM names, or the package's main one, or else each that is a problem of its own.
    fn targets_of<'a>(&self, package: &'a Package, named: Option<&'a Target>) -> Result<Vec<&'a Target>> {
        if let Some((kind, name)) = &self.target {
            let missing =
                || Error::setup(format!("{} has no {kind} named {name}", package.name), choices(package, *kind));
            return Ok(vec![self.flagged_in(package).ok_or_else(missing)?]);
        }
        if let Some(target) = named {
            return Ok(vec![target]);
        }
        let mut apart = package.solutions();
        apart.retain(|target| package.sets_apart(target));
        // The main.rs that `cargo new` leaves in a contest's package has no samples, and is no problem.
        let is_problem = |main: &Target| {
            Sample::any_in(&package.own_samples_dir(main)) || Sample::any_in(&package.shared_samples_dir())
        };
        match package.main() {
            Some(main) if apart.is_empty() || is_problem(main) => Ok(vec![main]),
            _ if apart.is_empty() => {
                let kind = package.targets[0].kind;
                Err(Error::setup(format!("{} has several programs", package.name), choices(package, kind)))
            }
            _ => Ok(apart),
        }
    }
}

/// Of the problems with this index or id, the one that was saved last.
fn newest_named(workspace: &Arc<Workspace>, members: &[Manifest], typed: &str) -> Option<Problem> {
    let short_name = names::as_short_name(typed);
    let last_change = |manifest: &Manifest| {
        own_files(&manifest.dir, &[]).iter().filter_map(|path| path.metadata().ok()?.modified().ok()).max()
    };
    let mut members: Vec<_> = members.iter().map(|manifest| (last_change(manifest), manifest)).collect();
    members.sort_by_key(|&(changed_at, _)| std::cmp::Reverse(changed_at));

    // No problem is newer than its package, so most packages need no closer look.
    let mut newest = None;
    for (changed_at, manifest) in members {
        if newest.as_ref().is_some_and(|&(saved_at, _)| saved_at >= changed_at) {
            break;
        }
        let Ok(package) = workspace.problem_package(manifest.clone()) else { continue };
        let named = package.targets.iter().filter(|target| names::short_names(&package, target).contains(&short_name));
        let problems = named.map(|target| Problem::new(workspace.clone(), package.clone(), target.clone()));
        newest = problems.map(|problem| (problem.saved_at(), problem)).chain(newest).max_by_key(|&(time, _)| time);
    }
    newest.map(|(_, problem)| problem)
}

/// For a place that is in no package, or in the one at the root.
fn below(workspace: &Workspace, place: &Path) -> Result<Vec<Package>> {
    let mut all = workspace.problem_packages(workspace.members()?);
    if all.iter().any(|package| package.dir.starts_with(place)) {
        all.retain(|package| package.dir.starts_with(place));
    } else if all.iter().any(|package| package.dir == workspace.root) {
        all.retain(|package| package.dir == workspace.root);
    } else if place.is_file() {
        let message = format!("{} is not a file of a problem", shown(place));
        return Err(Error::setup(message, "name a problem, or one of its files"));
    }
    Ok(all)
}

/// The program that a file or a folder belongs to, unless it belongs to the whole package.
fn target_at<'a>(package: &'a Package, path: &Path) -> Option<&'a Target> {
    let owns = |target: &&Target| {
        path.starts_with(target.source_or_folder())
            || path.starts_with(package.own_samples_dir(target))
            || path == package.dir.join("tests").join(format!("{}.rs", target.name))
    };
    let by_source = package.targets.iter().find(|target| target.source == path);
    by_source.or_else(|| package.targets.iter().find(owns))
}

fn choices(package: &Package, kind: TargetKind) -> String {
    let of_kind = package.targets.iter().filter(|target| target.kind == kind);
    let names: Vec<_> = of_kind.map(|target| target.name.as_str()).collect();
    if names.is_empty() { format!("leave out --{kind}") } else { format!("give --{kind} one of: {}", names.join(", ")) }
}

#[cfg(test)]
mod tests;
