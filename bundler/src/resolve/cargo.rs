//! Running Cargo.

use crate::error::{Error, Result};
use crate::rustc::COMPILER_VARIABLES;
use std::path::Path;
use std::process::{Command, Output, Stdio};

/// The judge has no wrapper. An empty value also overrides Cargo's configuration.
const NO_WRAPPERS: [(&str, &str); 2] = [("RUSTC_WRAPPER", ""), ("RUSTC_WORKSPACE_WRAPPER", "")];

/// Runs a Cargo command that compiles.
pub fn compile(manifest: &Path, args: &[&str]) -> Result<Output> {
    run(manifest, args, &NO_WRAPPERS)
}

/// Runs Cargo in the package's folder, so that it finds the same configuration and toolchain as the user's builds.
fn run(manifest: &Path, args: &[&str], variables: &[(&str, &str)]) -> Result<Output> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    for variable in COMPILER_VARIABLES.into_iter().chain(["CARGO_BUILD_TARGET"]) {
        cargo.env_remove(variable);
    }
    cargo
        .env("CARGO_ENCODED_RUSTFLAGS", "")
        .envs(variables.iter().copied())
        .args(args)
        .args(["--color", "never", "--manifest-path"])
        .arg(manifest)
        .current_dir(manifest.parent().unwrap_or(Path::new(".")))
        .stdin(Stdio::null())
        .output()
        .map_err(|error| {
            Error::setup(
                format!("cannot run cargo on {}: {error}", manifest.display()),
                "check that the folder exists and that cargo is on your PATH",
            )
        })
}

/// What a Cargo command prints, if it succeeds.
pub fn ask(manifest: &Path, args: &[&str]) -> Result<String> {
    // With an empty wrapper, Cargo would not use what it has cached about rustc, and would start it eight times.
    let output = run(manifest, args, &[])?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    Err(Error::setup(
        format!("Cargo cannot resolve {}:\n{}", manifest.display(), report(&output)),
        "fix what Cargo reports; to work offline, run `cargo fetch` once while online",
    ))
}

/// Why Cargo failed. Its own words name the manifest at fault, which may be another package's.
pub fn report(output: &Output) -> String {
    let stderr = String::from_utf8_lossy(&output.stderr);
    match output.status.code() {
        Some(_) => stderr.trim_end().into(),
        None => format!("{stderr}Cargo was stopped by {}", output.status),
    }
}
