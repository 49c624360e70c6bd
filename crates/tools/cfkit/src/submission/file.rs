//! Writing a bundle to a file, without losing a file of the user's or leaving an outdated bundle.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cfkit_bundler::{Bundle, Request};
use cfkit_judge::{Error, Kind, Result, shown};
use cfkit_project::{Problem, TargetKind, files};

use super::make;
use crate::ui;

/// A bundle that has been written.
pub struct Submission {
    pub path: PathBuf,
    pub bundle: Arc<Bundle>,
}

/// Bundles a solution into `submissions/`.
pub fn write(problem: &Problem, request: &Request) -> Result<Submission> {
    let (root, folder) = (&problem.workspace.root, folder(problem));
    let is_new = !folder.exists();
    let submission = write_to(problem, folder.join(format!("{}.rs", stem(problem))), request)?;
    if is_new && !files::read(&root.join(".gitignore")).is_ok_and(|text| text.contains("submissions")) {
        files::write(&folder.join(".gitignore"), "*\n")?;
    }
    Ok(submission)
}

/// If the solution itself is at fault, an older bundle at `path` is removed, so that nobody submits it by mistake.
pub fn write_to(problem: &Problem, path: PathBuf, request: &Request) -> Result<Submission> {
    let bundle = match make(problem, request) {
        Err(error) if error.kind == Kind::Failed && is_bundle(&path) && !is_in_use(problem, &path) => {
            fs::remove_file(&path).map_err(Error::io("remove", &path))?;
            return Err(error);
        }
        made => made?,
    };
    let is_users = path.is_file() && !is_bundle(&path);
    if bundle.inputs.iter().any(|input| files::is_same(input, &path)) || is_users && is_in_use(problem, &path) {
        let message = format!("{} is one of your own files, and the bundle would replace it", shown(&path));
        return Err(Error::setup(message, "give -o another file, or leave it out"));
    }
    if is_users && path.metadata().is_ok_and(|metadata| metadata.len() > 0) {
        let copy = files::keep_copy(&path)?;
        ui::note(format!("{} may have your own changes, so it was kept as {}", shown(&path), shown(&copy)));
    }
    files::write(&path, &bundle.source)?;
    Ok(Submission { path, bundle: Arc::new(bundle) })
}

pub fn folder(problem: &Problem) -> PathBuf {
    problem.workspace.root.join("submissions")
}

/// Packages that each hold a contest all have a binary called `a`, so the name alone is not always enough.
pub fn stem(problem: &Problem) -> String {
    let (package, name) = (&problem.package.name, &problem.target.name);
    let is_own_name = name == package || name.strip_prefix(package).is_some_and(|rest| rest.starts_with(['-', '_']));
    let is_only = problem.package.main() == Some(&problem.target) && !problem.package.dir.join("src/bin").exists();
    match problem.target.kind {
        TargetKind::Bin if is_own_name => name.clone(),
        TargetKind::Bin if is_only => package.clone(),
        _ => format!("{package}-{name}"),
    }
}

/// A bundle that the user has edited is the user's file.
fn is_bundle(path: &Path) -> bool {
    path.is_file() && fs::read_to_string(path).is_ok_and(|text| cfkit_bundler::is_unedited_bundle(&text))
}

/// Whether Cargo or cfkit reads the file, so that they would stop working without it.
fn is_in_use(problem: &Problem, path: &Path) -> bool {
    let mut used = vec![problem.folder.join("brute.rs")];
    used.extend(problem.workspace.template.clone());
    if let Ok(settings) = problem.settings() {
        used.extend(settings.rules.helpers().map(|file| problem.package.dir.join(file)));
    }
    is_in_a_crate(path) || used.iter().any(|file| files::is_same(file, path))
}

/// Whether the path is a package's manifest, or in its code or samples.
fn is_in_a_crate(path: &Path) -> bool {
    const OWN: [&str; 7] = ["Cargo.toml", "Cargo.lock", "build.rs", "src", "examples", "tests", "samples"];
    let is_own =
        |part: &Path| OWN.iter().any(|name| part.ends_with(name)) && part.with_file_name("Cargo.toml").is_file();
    let within_package = |part: &&Path| !part.join("Cargo.toml").is_file();
    path.canonicalize().is_ok_and(|path| path.ancestors().take_while(within_package).any(is_own))
}
