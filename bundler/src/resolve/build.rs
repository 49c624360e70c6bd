//! What Cargo tells rustc beyond features: a build script's cfgs, and environment variables.

use super::{Crate, CrateId, Graph, SOLUTION, cargo};
use crate::error::{Cause, Error, Result};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{BuildScript, Message};
use std::collections::BTreeSet;

/// What `rustc -O` means, whatever the workspace's own release profile says.
const JUDGES_PROFILE: [&str; 4] = [
    "--release",
    "--config=profile.release.opt-level=3",
    "--config=profile.release.debug=false",
    "--config=profile.release.debug-assertions=false",
];

/// The outcome of a build script.
#[derive(Default)]
pub struct Build {
    /// Spelled as `rustc --print cfg` does.
    pub cfgs: Vec<String>,
    pub linked_libs: Vec<String>,
    env: Vec<(String, String)>,
}

impl From<BuildScript> for Build {
    fn from(script: BuildScript) -> Self {
        Build {
            cfgs: script.cfgs.iter().map(|cfg| cfg.replace(" = ", "=")).collect(),
            linked_libs: script.linked_libs.into_iter().map(String::from).collect(),
            env: [vec![("OUT_DIR".into(), script.out_dir.into())], script.env].concat(),
        }
    }
}

impl Graph {
    /// Runs the crate's build script, if it has one.
    pub fn build(&self, id: CrateId) -> Result<Build> {
        let krate = &self[id];
        if !krate.has_build_script() {
            return Ok(Build::default());
        }
        // Checking this crate alone is quick, but Cargo may then pick other features than the solution's build has.
        let solution = &self[SOLUTION];
        let kind = if solution.target.is_example() { "--example" } else { "--bin" };
        let whole_build = [&[&solution.package.id.repr, kind, &solution.target.name], self.feature_flags].concat();
        self.check(krate, &[&krate.package.id.repr, "--lib"]).or_else(|_| self.check(krate, &whole_build))
    }

    fn check(&self, krate: &Crate, selection: &[&str]) -> Result<Build> {
        let command = ["check", "--keep-going", "--message-format=json"];
        let args = [&command[..], &JUDGES_PROFILE, &["--package"], selection].concat();
        let output = cargo::compile(self[SOLUTION].manifest(), &args)?;
        let mut runs: Vec<BuildScript> = Vec::new();
        let mut has_same_features = false;
        let mut errors = String::new();
        for message in Message::parse_stream(&output.stdout[..]).flatten() {
            match message {
                Message::BuildScriptExecuted(run) if run.package_id == krate.package.id => runs.push(run),
                Message::CompilerArtifact(artifact) if artifact.package_id == krate.package.id => {
                    has_same_features |= BTreeSet::from_iter(artifact.features) == krate.features;
                }
                Message::CompilerMessage(report) if report.message.level == DiagnosticLevel::Error => {
                    errors.extend(report.message.rendered);
                }
                _ => {}
            }
        }
        let script = format!("the build script of {}", krate.manifest().display());
        let Some(run) = runs.pop() else {
            let message = format!("{script} failed:\n{errors}{}", cargo::report(&output));
            return Err(Error::setup(message, "fix what Cargo reports, until `cargo build --release` works"));
        };
        if !has_same_features || runs.iter().any(|other| other.cfgs != run.cfgs) {
            let message = format!("{script} gives different results for the solution and for its build dependencies");
            return Err(Error::new(Cause::Refused, message, "do without this crate"));
        }
        Ok(run.into())
    }

    /// The value that Cargo or the build script gives to `env!(name)`. The shell's variables are private to the user.
    pub fn env(&self, id: CrateId, build: &Build, name: &str) -> Option<String> {
        if let Some((_, value)) = build.env.iter().rfind(|(key, _)| key == name) {
            return Some(value.clone());
        }
        let krate = &self[id];
        let package = &krate.package;
        Some(match name {
            "CARGO_PKG_NAME" => package.name.to_string(),
            "CARGO_PKG_VERSION" => package.version.to_string(),
            "CARGO_PKG_VERSION_MAJOR" => package.version.major.to_string(),
            "CARGO_PKG_VERSION_MINOR" => package.version.minor.to_string(),
            "CARGO_PKG_VERSION_PATCH" => package.version.patch.to_string(),
            "CARGO_PKG_VERSION_PRE" => package.version.pre.to_string(),
            "CARGO_PKG_AUTHORS" => package.authors.join(":"),
            "CARGO_PKG_DESCRIPTION" => package.description.clone().unwrap_or_default(),
            "CARGO_PKG_HOMEPAGE" => package.homepage.clone().unwrap_or_default(),
            "CARGO_PKG_REPOSITORY" => package.repository.clone().unwrap_or_default(),
            "CARGO_PKG_LICENSE" => package.license.clone().unwrap_or_default(),
            "CARGO_PKG_LICENSE_FILE" => package.license_file.clone().unwrap_or_default().into(),
            "CARGO_PKG_README" => package.readme.clone().unwrap_or_default().into(),
            "CARGO_PKG_RUST_VERSION" => self.rust_version(id).unwrap_or_default(),
            "CARGO_CRATE_NAME" => krate.name.clone(),
            "CARGO_BIN_NAME" if id == SOLUTION => krate.target.name.clone(),
            "CARGO_PRIMARY_PACKAGE" if package.id == self[SOLUTION].package.id => "1".into(),
            "CARGO_MANIFEST_DIR" => krate.folder().display().to_string(),
            "CARGO_MANIFEST_PATH" => package.manifest_path.to_string(),
            _ => return None,
        })
    }
}
