//! The arguments by which every command is told its problem.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use cfkit_judge::Sample;
use clap_complete::{ArgValueCandidates, CompletionCandidate};

use super::choose::{Chosen, choose};
use super::{Problem, has_samples, names};
use crate::batch::Batch;
use crate::error::{Error, Result};
use crate::ui::{self, eprintln};
use crate::workspace::{Package, Program, ProgramKind, Workspace, current_dir};

#[derive(clap::Args, Clone, Default)]
pub struct Selection {
    /// An index (c2), an id (1379F2), a package, or any of its files [default: this folder's problem]
    #[arg(add = ArgValueCandidates::new(completions))]
    pub problem: Option<String>,
    /// The binary, if the package has several
    #[arg(long, value_name = "NAME", conflicts_with = "example")]
    pub bin: Option<String>,
    /// An example in place of a binary
    #[arg(long, value_name = "NAME")]
    pub example: Option<String>,
}

impl Selection {
    /// The problem that a file belongs to.
    pub fn of_path(path: &Path) -> Self {
        Self { problem: Some(path.to_string_lossy().into_owned()), ..Self::default() }
    }

    /// Every problem that is meant, and at least one.
    pub fn all(&self) -> Result<Batch> {
        self.all_from(&current_dir()?)
    }

    /// For a command that takes exactly one.
    pub fn one(&self) -> Result<Problem> {
        self.all()?.only()
    }

    pub(super) fn all_from(&self, here: &Path) -> Result<Batch> {
        let Chosen { workspace, packages, program, is_by_short_name } = choose(here, self.problem.as_deref())?;
        let workspace = Arc::new(workspace);
        let mut batch = Batch::default();
        for package in packages {
            match self.programs_of(&package, program.as_ref()) {
                Ok(programs) => {
                    for program in programs {
                        let problem = Problem::new(workspace.clone(), package.clone(), program.clone());
                        if is_by_short_name {
                            self.name_the_choice(&problem);
                        }
                        batch.push(problem.arguments(), Ok(problem));
                    }
                }
                Err(error) => batch.push(package.name, Err(error)),
            }
        }
        Ok(batch)
    }

    fn name_the_choice(&self, problem: &Problem) {
        let typed = self.problem.as_deref().unwrap_or_default();
        let choice = format!("{typed} is {} ({})", problem.arguments(), ui::path(&problem.program.source));
        eprintln!("{}", ui::paint(ui::DIM, choice));
    }

    /// The program that a flag or PROBLEM names, or the package's main one, or else each that is a problem of its own.
    fn programs_of<'a>(&self, package: &'a Package, named: Option<&'a Program>) -> Result<Vec<&'a Program>> {
        let by_flag = match (&self.bin, &self.example) {
            (Some(name), _) => Some((ProgramKind::Bin, name)),
            (_, Some(name)) => Some((ProgramKind::Example, name)),
            _ => None,
        };
        if let Some((kind, name)) = by_flag {
            let found = package.programs.iter().find(|program| program.kind == kind && program.name == *name);
            let missing =
                || Error::setup(format!("{} has no {kind} named {name}", package.name), choices(package, kind));
            return Ok(vec![found.ok_or_else(missing)?]);
        }
        if let Some(program) = named {
            return Ok(vec![program]);
        }
        let mut apart = package.solutions();
        apart.retain(|program| package.sets_apart(program));
        // The main.rs that `cargo new` leaves in a contest's package has no samples, and is no problem.
        let is_problem = |main: &Program| has_samples(&Sample::folder(&package.dir, &main.name));
        match package.main() {
            Some(main) if apart.is_empty() || is_problem(main) => Ok(vec![main]),
            _ if apart.is_empty() => {
                let kind = package.programs[0].kind;
                Err(Error::setup(format!("{} has several programs", package.name), choices(package, kind)))
            }
            _ => Ok(apart),
        }
    }
}

fn choices(package: &Package, kind: ProgramKind) -> String {
    let of_kind = package.programs.iter().filter(|program| program.kind == kind);
    let names: Vec<_> = of_kind.map(|program| program.name.as_str()).collect();
    if names.is_empty() { format!("leave out --{kind}") } else { format!("give --{kind} one of: {}", names.join(", ")) }
}

/// The names that a shell may offer for PROBLEM.
fn completions() -> Vec<CompletionCandidate> {
    let Ok(workspace) = Workspace::find() else { return Vec::new() };
    let members = workspace.readable_members().map(Vec::from_iter).unwrap_or_default();
    let mut all = BTreeSet::new();
    for package in workspace.problem_packages(members) {
        all.extend(package.programs.iter().flat_map(|program| names::short_names(&package, program)));
        all.insert(package.name);
    }
    all.into_iter().map(CompletionCandidate::new).collect()
}
