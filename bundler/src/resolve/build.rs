//! What Cargo tells rustc beyond features: a build script's cfgs, and environment variables.

use super::metadata::cargo;
use super::{Crate, CrateId, Graph, SOLUTION};
use crate::error::{Cause, Error, Result};
use serde::Deserialize;
use std::collections::BTreeSet;

/// The outcome of a build script.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Build {
    pub cfgs: Vec<String>,
    pub linked_libs: Vec<String>,
    env: Vec<(String, String)>,
    out_dir: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    reason: String,
    package_id: String,
    features: Option<BTreeSet<String>>,
    #[serde(flatten)]
    build: Build,
}

impl Graph {
    /// Runs the crate's build script, if it has one, the first time that it is asked for.
    pub fn build(&self, id: CrateId) -> Result<&Build> {
        let krate = &self.crates[id];
        let outcome = krate.build.get_or_init(|| {
            if !krate.package.targets.iter().any(|target| target.is("custom-build"))
                || crate::builtin::skips_build(krate)
            {
                return Ok(Build::default());
            }
            // Checking this crate alone is quick, but Cargo may then pick other features than the solution's build has.
            let solution = &self.crates[SOLUTION];
            let kind = if solution.target.is("example") { "--example" } else { "--bin" };
            self.check(krate, &[&krate.package.id, "--lib"])
                .or_else(|_| self.check(krate, &[&solution.package.id, kind, &solution.target.name]))
        });
        outcome.as_ref().map_err(Error::clone)
    }

    fn check(&self, krate: &Crate, selection: &[&str]) -> Result<Build> {
        let args = [&["check", "--keep-going", "--message-format=json", "--package"], selection].concat();
        let output = cargo(&self.crates[SOLUTION].package.manifest_path, &args)?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        let messages = stdout.lines().filter_map(|line| serde_json::from_str::<Message>(line).ok());
        let own: Vec<Message> = messages.filter(|message| message.package_id == krate.package.id).collect();
        let has_features = own.iter().any(|message| message.features.as_ref() == Some(&krate.features));
        let mut runs: Vec<Message> = own.into_iter().filter(|m| m.reason == "build-script-executed").collect();
        let agree = runs.windows(2).all(|pair| pair[0].build.cfgs == pair[1].build.cfgs);
        let why = match runs.pop() {
            Some(run) if has_features && agree => return Ok(run.build),
            Some(_) => "gives different results for the solution and for its build dependencies".into(),
            None => format!("failed:\n{}", String::from_utf8_lossy(&output.stderr).trim_end()),
        };
        let message = format!("the build script of {} {why}", krate.package.manifest_path.display());
        Err(Error::new(Cause::Refused, message, "check that `cargo build` works, or do without this crate"))
    }

    /// Whether a Cargo configuration file names the variable, and so may set it in `[env]`.
    pub fn may_configure(&self, name: &str) -> bool {
        let files = self.crates[SOLUTION].package.dir().ancestors().map(|dir| dir.join(".cargo/config.toml"));
        files.filter_map(|file| std::fs::read_to_string(file).ok()).any(|text| text.contains(name))
    }

    /// The value that `env!(name)` has when Cargo compiles the crate.
    pub fn env(&self, id: CrateId, name: &str) -> Option<String> {
        let (krate, build) = (&self.crates[id], self.build(id).ok()?);
        if let Some((_, value)) = build.env.iter().rfind(|(key, _)| key == name) {
            return Some(value.clone());
        }
        let package = &krate.package;
        let release = package.version.split('+').next().unwrap_or_default();
        let (numbers, pre) = release.split_once('-').unwrap_or((release, ""));
        let number = |index: usize| numbers.split('.').nth(index).unwrap_or_default().to_owned();
        let or_empty = |value: &Option<String>| value.clone().unwrap_or_default();
        Some(match name {
            "CARGO_PKG_NAME" => package.name.clone(),
            "CARGO_PKG_VERSION" => package.version.clone(),
            "CARGO_PKG_VERSION_MAJOR" => number(0),
            "CARGO_PKG_VERSION_MINOR" => number(1),
            "CARGO_PKG_VERSION_PATCH" => number(2),
            "CARGO_PKG_VERSION_PRE" => pre.into(),
            "CARGO_PKG_AUTHORS" => package.authors.join(":"),
            "CARGO_PKG_DESCRIPTION" => or_empty(&package.description),
            "CARGO_PKG_HOMEPAGE" => or_empty(&package.homepage),
            "CARGO_PKG_REPOSITORY" => or_empty(&package.repository),
            "CARGO_PKG_LICENSE" => or_empty(&package.license),
            "CARGO_PKG_LICENSE_FILE" => or_empty(&package.license_file),
            "CARGO_PKG_README" => or_empty(&package.readme),
            "CARGO_PKG_RUST_VERSION" => or_empty(&package.rust_version),
            "CARGO_CRATE_NAME" => krate.name.clone(),
            "CARGO_BIN_NAME" if id == SOLUTION => krate.target.name.clone(),
            "CARGO_PRIMARY_PACKAGE" if package.id == self.crates[SOLUTION].package.id => "1".into(),
            "CARGO_MANIFEST_DIR" => package.dir().display().to_string(),
            "CARGO_MANIFEST_PATH" => package.manifest_path.display().to_string(),
            "OUT_DIR" => build.out_dir.clone()?,
            // Under `cargo run`, these describe the bundler itself.
            "CARGO_BIN_NAME" | "CARGO_PRIMARY_PACKAGE" => return None,
            _ => std::env::var(name).ok()?,
        })
    }
}
