//! Which program of a package is the solution.

mod blame;
mod build;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use cfkit_judge::Sample;

pub use self::blame::line_of_panic;
pub use self::build::{Extra, build, cargo};
use crate::error::{Error, Result};
use crate::workspace::{Manifest, Package};

/// The flags that pick one program of a package.
#[derive(clap::Args, Default)]
pub struct Choice {
    /// The binary, if the package has several
    #[arg(long, value_name = "NAME", conflicts_with = "example")]
    pub bin: Option<String>,
    /// An example in place of a binary
    #[arg(long, value_name = "NAME")]
    pub example: Option<String>,
}

/// One binary or example of a package.
#[derive(Clone)]
pub struct Solution {
    pub package: Package,
    /// `bin` or `example`, as in Cargo's flags.
    pub kind: &'static str,
    pub name: String,
}

impl Solution {
    /// The program that `choice` names, or the package's main one, or else each that has a samples folder of its own.
    pub fn all(package: &Package, choice: &Choice) -> Result<Vec<Self>> {
        let manifest = Manifest::read(&package.dir)?;
        let (bins, examples) = (programs(&manifest, "bin", "src/bin"), programs(&manifest, "example", "examples"));
        let (kind, names) = match choice.example.is_some() || choice.bin.is_none() && bins.is_empty() {
            true => ("example", examples),
            false => ("bin", bins),
        };
        let solution = |name: &String| Self { package: package.clone(), kind, name: name.clone() };
        let main = manifest.text(&["package", "default-run"]).unwrap_or(&package.name);
        let chosen: Vec<_> = match choice.bin.as_ref().or(choice.example.as_ref()) {
            Some(name) => names.get(name).into_iter().collect(),
            None if names.contains(main) => names.get(main).into_iter().collect(),
            None if names.len() == 1 => names.iter().collect(),
            None => names.iter().filter(|name| package.dir.join("samples").join(name).is_dir()).collect(),
        };
        if chosen.is_empty() {
            let message = match choice.bin.as_ref().or(choice.example.as_ref()) {
                Some(name) => format!("{} has no {kind} named {name}", package.name),
                None => format!("{} has several programs", package.name),
            };
            let names = Vec::from_iter(names).join(", ");
            let help =
                if names.is_empty() { format!("leave out --{kind}") } else { format!("give --{kind} one of: {names}") };
            return Err(Error::setup(message, help));
        }
        Ok(chosen.into_iter().map(solution).collect())
    }

    /// Like [`Self::all`], for a command that takes exactly one.
    pub fn one(package: &Package, choice: &Choice) -> Result<Self> {
        match &Self::all(package, choice)?[..] {
            [only] => Ok(only.clone()),
            several => Err(Error::setup(
                format!("{} has several programs", package.name),
                format!("name one, as in `--{} {}`", several[0].kind, several[0].name),
            )),
        }
    }

    pub fn samples_dir(&self) -> PathBuf {
        Sample::folder(&self.package.dir, &self.name)
    }

    /// The arguments that name this solution to a command.
    pub fn arguments(&self) -> String {
        match self.kind == "bin" && self.name == self.package.name {
            true => self.name.clone(),
            false => format!("{} --{} {}", self.package.name, self.kind, self.name),
        }
    }
}

/// The names of a package's binaries or examples: those declared, and those that Cargo finds in `folder`.
fn programs(manifest: &Manifest, kind: &str, folder: &str) -> BTreeSet<String> {
    let tables = manifest.get(&[kind]).cloned().and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default();
    let declared = |key| tables.iter().filter_map(move |table| table.get(key)?.as_str());
    let mut names: BTreeSet<_> = declared("name").map(str::to_owned).collect();
    if manifest.get(&["package", &format!("auto{kind}s")]).and_then(|it| it.as_bool()) == Some(false) {
        return names;
    }
    let is_new = |file: &Path| file.is_file() && declared("path").all(|path| manifest.dir.join(path) != file);
    if kind == "bin" && is_new(&manifest.dir.join("src/main.rs")) {
        names.extend(manifest.name().map(str::to_owned));
    }
    for path in fs::read_dir(manifest.dir.join(folder)).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let is_file = path.extension().is_some_and(|it| it == "rs") && is_new(&path);
        if is_file || is_new(&path.join("main.rs")) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            names.extend((!name.starts_with('.')).then(|| name.into_owned()));
        }
    }
    names
}
