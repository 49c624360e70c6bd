//! The calls to Cargo.

use std::env;
use std::io::{self, BufReader, Read, Seek};
use std::process::{Command, Stdio};

use cargo_metadata::Message;

use super::Extra;
use super::report::{Report, cargo_failed};
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::ui::Progress;

pub fn build(problem: &Problem, extra: Extra) -> Result<Report> {
    let name = &problem.program.name;
    let mut command = cargo("build", problem);
    command.args([&format!("--{}", problem.program.kind), name, "--message-format=json-diagnostic-rendered-ansi"]);
    match extra {
        Extra::Nothing => {}
        Extra::StressTest => _ = command.args(["--test", "stress"]),
        Extra::LineTables { optimised } => add_line_tables(&mut command, problem, optimised),
    }
    let mut progress = Progress::start(format!("building {name}"));
    let mut stderr = tempfile::tempfile().map_err(|cause| Error::io("write in", &env::temp_dir(), cause))?;
    command.stdout(Stdio::piped()).stderr(stderr.try_clone().map_err(cannot_run)?);
    let mut child = command.spawn().map_err(cannot_run)?;
    let mut report = Report::default();
    let stdout = BufReader::new(child.stdout.take().expect("stdout is piped"));
    for message in Message::parse_stream(stdout).map_while(io::Result::ok) {
        if let Message::CompilerArtifact(artifact) = &message
            && !artifact.fresh
        {
            progress.update(format!("building {name} ({} is done)", artifact.target.name));
        }
        report.take_in(message, &problem.program);
    }
    if !child.wait().map_err(cannot_run)?.success() {
        let mut text = Vec::new();
        stderr.rewind().and_then(|()| stderr.read_to_end(&mut text)).map_err(cannot_run)?;
        report.failure = Some(String::from_utf8_lossy(&text).into_owned());
    }
    Ok(report)
}

/// Removes what Cargo has built of the problem's package.
pub fn clean(problem: &Problem) -> Result<()> {
    let cleaned = cargo("clean", problem).output().map_err(cannot_run)?;
    match cleaned.status.success() {
        true => Ok(()),
        false => Err(cargo_failed(problem, &String::from_utf8_lossy(&cleaned.stderr))),
    }
}

/// Compiles what the package and its tests depend on, and tells whether that worked.
pub fn warm_up(problem: &Problem) -> bool {
    let builds = |targets| cargo("build", problem).arg(targets).output().is_ok_and(|it| it.status.success());
    builds("--bins") && builds("--tests")
}

/// A dev profile that is optimised is used as it is, so that `cargo test` and we share our work. Otherwise we add a
/// profile, and leave the user's builds alone.
fn profile(problem: &Problem) -> (&'static str, &'static [&'static str]) {
    let level = problem.workspace.manifest.get(&["profile", "dev", "opt-level"]).and_then(|level| level.as_integer());
    match level {
        Some(1..) => ("dev", &[]),
        _ => ("cfkit", &["inherits='dev'", "opt-level=2", "debug=false", "incremental=false"]),
    }
}

fn cargo(subcommand: &str, problem: &Problem) -> Command {
    let (workspace, (profile, settings)) = (&problem.workspace, profile(problem));
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args([subcommand, "--quiet", "--profile", profile, "--package", &problem.package.name]);
    command.arg("--manifest-path").arg(problem.package.manifest.path());
    command.arg("--target-dir").arg(&workspace.target_dir).stdin(Stdio::null());
    for setting in settings.iter().chain(&["overflow-checks=true", "debug-assertions=true"]) {
        command.args(["--config", &format!("profile.{profile}.{setting}")]);
    }
    // Cargo and rustup look for their configuration from the current folder.
    if !env::current_dir().is_ok_and(|here| here.starts_with(&workspace.root)) {
        command.current_dir(&workspace.root);
    }
    command
}

/// Only the user's own crates change their profile, so that no other is compiled again.
fn add_line_tables(command: &mut Command, problem: &Problem, optimised: bool) {
    let mut settings = vec!["debug='line-tables-only'", "strip='none'"];
    if !optimised {
        settings.push("opt-level=0");
    }
    if cfg!(target_os = "macos") {
        // A copy of the executable would not find a .dSYM bundle.
        settings.push("split-debuginfo='unpacked'");
    }
    let (profile, _) = profile(problem);
    let libraries = problem.workspace.libraries_of(&problem.package);
    for package in libraries.iter().filter_map(|library| library.name()).chain([problem.package.name.as_str()]) {
        for setting in &settings {
            command.args(["--config", &format!("profile.{profile}.package.{package:?}.{setting}")]);
        }
    }
}

fn cannot_run(cause: io::Error) -> Error {
    Error::setup(format!("cannot run cargo: {cause}"), "install Rust, and put cargo on the PATH")
}
