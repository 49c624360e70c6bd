//! Which packages a PROBLEM argument means, and which program of them if it says that too.

use std::path::Path;

use super::names;
use crate::error::{Error, Result};
use crate::workspace::{Manifest, Package, Program, Workspace, manifest_dirs, normalize};

pub struct Chosen {
    pub workspace: Workspace,
    /// At least one.
    pub packages: Vec<Package>,
    /// If the argument names one program of the one package.
    pub program: Option<Program>,
    /// Whether the argument was an index or an id, so that the user should hear what it was taken for.
    pub is_by_short_name: bool,
}

pub fn choose(here: &Path, argument: Option<&str>) -> Result<Chosen> {
    let Some(typed) = argument else { return at(here) };
    // No package has a dot or a slash in its name.
    let path = normalize(&here.join(typed));
    if typed.contains(|letter| letter == '.' || std::path::is_separator(letter)) && path.exists() {
        let mut chosen = at(&path)?;
        if let [package] = &chosen.packages[..] {
            chosen.program = program_at(package, &path).cloned();
        }
        return Ok(chosen);
    }
    named(Workspace::around(here)?, typed)
}

/// The package that holds `place`, or else every problem below it.
fn at(place: &Path) -> Result<Chosen> {
    let workspace = Workspace::around(place)?;
    let packages = match manifest_dirs(place).next().filter(|nearest| *nearest != workspace.root) {
        Some(nearest) => vec![workspace.problem_package(Manifest::read(nearest)?)?],
        None => below(&workspace, place)?,
    };
    if packages.is_empty() {
        return Err(Error::setup("this workspace has no problems yet", names::HOW_TO_START));
    }
    Ok(Chosen { workspace, packages, program: None, is_by_short_name: false })
}

/// For a place that is in no package, or in the one at the root.
fn below(workspace: &Workspace, place: &Path) -> Result<Vec<Package>> {
    let mut all = workspace.problem_packages(workspace.members()?);
    if all.iter().any(|package| package.dir.starts_with(place)) {
        all.retain(|package| package.dir.starts_with(place));
    } else if all.iter().any(|package| package.dir == workspace.root) {
        all.retain(|package| package.dir == workspace.root);
    } else if place.is_file() {
        let message = format!("{} is not a file of a problem", crate::ui::path(place));
        return Err(Error::setup(message, "name a problem, or one of its files"));
    }
    Ok(all)
}

/// The program that a file or a folder belongs to, unless it belongs to the whole package.
fn program_at<'a>(package: &'a Package, path: &Path) -> Option<&'a Program> {
    let owns = |program: &&Program| {
        let folder = program.source.parent().filter(|folder| folder.ends_with(&program.name) && *folder != package.dir);
        folder.is_some_and(|folder| path.starts_with(folder))
            || path.starts_with(package.own_samples_dir(program))
            || path == package.dir.join("tests").join(format!("{}.rs", program.name))
    };
    let by_source = package.programs.iter().find(|program| program.source == path);
    by_source.or_else(|| package.programs.iter().find(owns))
}

fn named(workspace: Workspace, typed: &str) -> Result<Chosen> {
    // A package nearly always has its folder's name, and then one manifest is enough.
    let mut members = workspace.members_in_folders(|folder| names::rank(typed, folder).is_some())?;
    if names::best(typed, &members).is_none() {
        members = workspace.members()?;
    }
    if let Some(manifest) = names::best(typed, &members) {
        let packages = vec![workspace.problem_package(manifest.clone())?];
        return Ok(Chosen { workspace, packages, program: None, is_by_short_name: false });
    }

    let all = workspace.problem_packages(members);
    let short_name = names::as_short_name(typed);
    let programs = all.iter().flat_map(|package| package.programs.iter().map(move |program| (package, program)));
    let matching = programs.filter(|(package, program)| names::short_names(package, program).contains(&short_name));
    match matching.max_by_key(|(_, program)| program.saved_at()) {
        Some((package, program)) => Ok(Chosen {
            workspace,
            packages: vec![package.clone()],
            program: Some(program.clone()),
            is_by_short_name: true,
        }),
        None => Err(names::unknown(typed, &all)),
    }
}

#[cfg(test)]
mod tests;
