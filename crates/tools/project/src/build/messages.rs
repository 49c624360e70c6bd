//! What Cargo reported of one build, and whose fault a failure is.

use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, CompilerMessage, Message};
use cfkit_judge::{Error, Result, remedy};

use super::stale::{sources_in, touch_replaced_sources};
use crate::{HELPER_FILES, Problem, Target, TargetKind, Workspace};

#[derive(Default)]
pub struct Messages {
    solution: Option<Artifact>,
    pub stress_test: Option<PathBuf>,
    /// What was built from the user's own files.
    local: Vec<Artifact>,
    pub warnings: Vec<String>,
    errors: Vec<CompilerMessage>,
    /// Cargo's own words, if it failed.
    pub failure: Option<String>,
}

impl Messages {
    pub fn take_in(&mut self, message: Message, ours: &Target) {
        match message {
            Message::CompilerArtifact(artifact) if artifact.package_id.repr.starts_with("path+") => {
                if is_same(ours, &artifact.target) {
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
                if message.level == DiagnosticLevel::Warning && is_same(ours, &target) =>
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

    /// The user's files that the build read, as far as Cargo and the errors tell.
    pub fn sources(&self, workspace: &Workspace) -> Vec<PathBuf> {
        let in_errors = self.errors.iter().flat_map(|error| &error.message.spans);
        let in_errors = in_errors.map(|span| workspace.root.join(&span.file_name));
        self.local_builds(workspace).flat_map(|(_, sources)| sources).chain(in_errors).collect()
    }

    /// Whether any source turned out to be newer than Cargo took it for.
    pub fn touch_replaced_sources(&self, workspace: &Workspace) -> Result<bool> {
        let mut touched = false;
        for (file, sources) in self.local_builds(workspace) {
            touched |= touch_replaced_sources(file, &sources, workspace)?;
        }
        Ok(touched)
    }

    /// Each file that was built from the user's own, with those.
    fn local_builds(&self, workspace: &Workspace) -> impl Iterator<Item = (&Path, Vec<PathBuf>)> {
        self.local.iter().filter_map(|artifact| {
            let file = artifact.executable.as_ref().or(artifact.filenames.first())?;
            let stem = file.file_stem().unwrap_or_default();
            let stem = if artifact.executable.is_some() { stem } else { stem.strip_prefix("lib").unwrap_or(stem) };
            let list = file.with_file_name(format!("{stem}.d"));
            Some((file.as_std_path(), sources_in(list.as_std_path(), &workspace.root)))
        })
    }

    /// The solution's executable, or the compiler's errors.
    pub fn executable(&self, problem: &Problem) -> Result<&Path> {
        let executable = self.solution.as_ref().and_then(|artifact| artifact.executable.as_ref());
        if let (Some(executable), None) = (executable, &self.failure) {
            return Ok(executable.as_std_path());
        }
        let rendered: String = self.errors.iter().filter_map(|error| error.message.rendered.as_deref()).collect();
        let (name, rendered) = (&problem.target.name, rendered.trim_end());
        let broken: Vec<_> = self.errors.iter().filter(|error| is_about_code(&error.message)).collect();
        let is_for_tests = |error: &&CompilerMessage| error.target.is_test() || error.target.name.starts_with("cfkit_");
        Err(if self.errors.is_empty() {
            cargo_failed(problem, self.failure.as_deref().unwrap_or_default())
        } else if broken.is_empty() {
            let parts =
                self.errors.iter().flat_map(|error| [&error.message].into_iter().chain(&error.message.children));
            let said: String = parts.map(|part| format!("error: {}\n", part.message)).collect();
            Error::setup(format!("this machine cannot build {name}:\n{rendered}"), remedy(&said).unwrap_or_default())
        } else if broken.iter().all(|error| HELPER_FILES.iter().any(|file| error.target.src_path.ends_with(file))) {
            Error::setup(format!("a helper program of {name} does not compile:\n{rendered}"), "fix it, or delete it")
        } else if broken.iter().all(is_for_tests) {
            let help = "fix it; if the error is in code that cfkit wrote, run `cfkit upgrade`";
            Error::setup(format!("tests/stress.rs does not compile:\n{rendered}"), help)
        } else {
            Error::failed(format!("{name} does not compile:\n{rendered}"), "")
        })
    }
}

pub fn cargo_failed(problem: &Problem, stderr: &str) -> Error {
    let name = &problem.package.name;
    let in_general = format!("fix that, until `cargo build -p {name}` works");
    Error::setup(format!("Cargo cannot build {name}:\n{stderr}"), remedy(stderr).unwrap_or(&in_general))
}

fn is_same(ours: &Target, cargos: &cargo_metadata::Target) -> bool {
    let is_of_kind = match ours.kind {
        TargetKind::Bin => cargos.is_bin(),
        TargetKind::Example => cargos.is_example(),
    };
    is_of_kind && cargos.name == ours.name
}

/// An error that points at no code is about the linker or the disk, unless the code names a symbol that is nowhere.
fn is_about_code(error: &Diagnostic) -> bool {
    const NO_SUCH_SYMBOL: [&str; 4] = ["undefined reference", "undefined symbol", "Undefined symbols", "LNK2019"];
    let text = error.rendered.as_deref().unwrap_or_default();
    !error.spans.is_empty() || error.code.is_some() || NO_SUCH_SYMBOL.iter().any(|words| text.contains(words))
}
