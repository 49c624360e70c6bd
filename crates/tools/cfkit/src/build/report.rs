//! What Cargo reported of one build, and whose fault a failure is.

use std::path::{Path, PathBuf};

use anstream::adapter::strip_str;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, CompilerMessage, Message, Target};
use cfkit_judge::{remedy, sources_in, touch_replaced_sources};

use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::tools;
use crate::ui::eprintln;
use crate::workspace::{Program, ProgramKind, Workspace};

#[derive(Default)]
pub struct Report {
    solution: Option<Artifact>,
    pub stress_test: Option<PathBuf>,
    /// What was built from the user's own files.
    local: Vec<Artifact>,
    pub warnings: Vec<String>,
    errors: Vec<CompilerMessage>,
    /// Cargo's own words, if it failed.
    pub failure: Option<String>,
}

impl Report {
    pub fn take_in(&mut self, message: Message, program: &Program) {
        match message {
            Message::CompilerArtifact(artifact) if artifact.package_id.repr.starts_with("path+") => {
                if is_target_of(program, &artifact.target) {
                    self.solution = Some(artifact.clone());
                } else if artifact.target.is_test() {
                    self.stress_test = artifact.executable.clone().map(PathBuf::from);
                }
                self.local.push(artifact);
            }
            Message::CompilerMessage(message) if message.message.level == DiagnosticLevel::Error => {
                self.errors.push(message);
            }
            Message::CompilerMessage(CompilerMessage { target, message, .. })
                if message.level == DiagnosticLevel::Warning && is_target_of(program, &target) =>
            {
                if let Some(span) = message.spans.first() {
                    self.warnings.push(format!("{}:{}: {}", span.file_name, span.line_start, message.message));
                }
            }
            _ => {}
        }
    }

    /// The solution's executable, if Cargo did not build it anew.
    pub fn up_to_date_executable(&self) -> Option<&Path> {
        Some(self.solution.as_ref().filter(|artifact| artifact.fresh)?.executable.as_ref()?.as_std_path())
    }

    /// Whether any source turned out to be newer than Cargo took it for.
    pub fn touch_replaced_sources(&self, workspace: &Workspace) -> Result<bool> {
        let mut touched = false;
        for artifact in &self.local {
            let Some(file) = artifact.executable.as_ref().or(artifact.filenames.first()) else { continue };
            let stem = file.file_stem().unwrap_or_default();
            let stem = if artifact.executable.is_some() { stem } else { stem.strip_prefix("lib").unwrap_or(stem) };
            let sources = sources_in(file.with_file_name(format!("{stem}.d")).as_std_path(), &workspace.root);
            touched |= touch_replaced_sources(file.as_std_path(), &sources, &workspace.target_dir)?;
        }
        Ok(touched)
    }

    /// The solution's executable. If the build failed, this prints the compiler's errors.
    pub fn executable(&self, problem: &Problem) -> Result<&Path> {
        let executable = self.solution.as_ref().and_then(|artifact| artifact.executable.as_ref());
        if let (Some(executable), None) = (executable, &self.failure) {
            return Ok(executable.as_std_path());
        }
        let rendered: String = self.errors.iter().filter_map(|error| error.message.rendered.as_deref()).collect();
        if !rendered.is_empty() {
            eprintln!("{}", rendered.trim_end());
        }
        let name = &problem.program.name;
        let in_code = self.errors.iter().filter(|error| is_about_code(&error.message));
        let broken: Vec<&Target> = in_code.map(|error| &error.target).collect();
        Err(if self.errors.is_empty() {
            cargo_failed(problem, self.failure.as_deref().unwrap_or_default())
        } else if broken.is_empty() {
            let help = remedy(&strip_str(&rendered).to_string()).unwrap_or_default();
            Error::setup(format!("this machine cannot build {name}; the code is not at fault"), help)
        } else if broken.iter().all(|target| target.is_lib() && target.name.starts_with("cfkit_")) {
            Error::setup(format!("the library in {} does not compile", tools::FOLDER), "run `cfkit upgrade`")
        } else if broken.iter().any(|target| !target.is_test()) {
            Error::failed(format!("{name} does not compile"), "")
        } else {
            Error::setup("tests/stress.rs does not compile", tools::advice(&problem.workspace).unwrap_or_default())
        })
    }
}

pub fn cargo_failed(problem: &Problem, stderr: &str) -> Error {
    let name = &problem.package.name;
    let in_general = format!("fix that, until `cargo build -p {name}` works");
    Error::setup(format!("Cargo cannot build {name}:\n{stderr}"), remedy(stderr).unwrap_or(&in_general))
}

fn is_target_of(program: &Program, target: &Target) -> bool {
    let is_of_kind = match program.kind {
        ProgramKind::Bin => target.is_bin(),
        ProgramKind::Example => target.is_example(),
    };
    is_of_kind && target.name == program.name
}

/// An error that points at no code is about the linker or the disk, unless the code names a symbol that is nowhere.
fn is_about_code(error: &Diagnostic) -> bool {
    const NO_SUCH_SYMBOL: [&str; 4] = ["undefined reference", "undefined symbol", "Undefined symbols", "LNK2019"];
    let text = error.rendered.as_deref().unwrap_or_default();
    !error.spans.is_empty() || error.code.is_some() || NO_SUCH_SYMBOL.iter().any(|words| text.contains(words))
}
