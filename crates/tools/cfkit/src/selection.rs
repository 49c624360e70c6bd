//! The arguments by which every command is told its problem.

use std::path::Path;

use cfkit_judge::{Error, Result, shown};
use cfkit_project::programs::ending_of;
use cfkit_project::{Choice, Chosen, Problem, TargetKind, Workspace, current_dir, files};
use clap_complete::{ArgValueCandidates, CompletionCandidate};

use crate::batch::Batch;
use crate::scaffold;
use crate::ui::{self, eprintln};

const OTHER_LANGUAGES: [&str; 9] = ["c", "cc", "cpp", "cxx", "py", "java", "kt", "go", "cs"];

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
        let chosen = self.resolve()?;
        if let Some(error) = names_another_program(&chosen) {
            ui::warning(error.message);
        }
        Ok(Batch(chosen.problems))
    }

    /// For a command that makes a submission: a program that the user names is never replaced by another.
    pub fn all_to_send(&self) -> Result<Batch> {
        let chosen = self.resolve()?;
        names_another_program(&chosen).map_or(Ok(Batch(chosen.problems)), Err)
    }

    /// For a command that takes exactly one.
    pub fn one(&self) -> Result<Problem> {
        self.all()?.only()
    }

    pub fn one_to_build(&self) -> Result<Problem> {
        scaffold::update_manifest(self.one()?)
    }

    fn resolve(&self) -> Result<Chosen> {
        let bin = self.bin.clone().map(|name| (TargetKind::Bin, name));
        let example = self.example.clone().map(|name| (TargetKind::Example, name));
        let chosen = Choice { problem: self.problem.clone(), target: bin.or(example) }.resolve(&current_dir()?)?;
        if let (true, Some(typed), [(name, Ok(problem))]) =
            (chosen.is_by_short_name, &self.problem, &chosen.problems[..])
        {
            eprintln!("{}", ui::paint(ui::DIM, format!("{typed} is {name} ({})", shown(&problem.target.source))));
        }
        Ok(chosen)
    }
}

/// The error for a file that is a program of its own, such as a second attempt, and not the problem's solution.
fn names_another_program(chosen: &Chosen) -> Option<Error> {
    let file = chosen.file.as_ref()?;
    let solution = &chosen.problems[0].1.as_ref().ok()?.target.source;
    let is_program = match ending_of(file) {
        "rs" => files::read(file).is_ok_and(|code| code.contains("fn main(")),
        ending => OTHER_LANGUAGES.contains(&ending),
    };
    (is_program && !files::is_same(file, solution)).then(|| {
        let (file, solution) = (shown(file), shown(solution));
        let help = format!("copy the Rust code that you want to send into {solution}, or name that file");
        Error::setup(format!("{file} is not the problem's solution; that is {solution}"), help)
    })
}

/// The names that a shell may offer for PROBLEM.
fn completions() -> Vec<CompletionCandidate> {
    let names = Workspace::find().map(|workspace| cfkit_project::completions(&workspace));
    names.unwrap_or_default().into_iter().map(CompletionCandidate::new).collect()
}
