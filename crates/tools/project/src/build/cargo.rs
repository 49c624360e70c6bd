//! The calls to Cargo.

use std::env;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};

use cargo_metadata::Message;
use cfkit_judge::{Error, Result};

use super::messages::{Messages, cargo_failed};
use super::{Event, Extra};
use crate::target_dir::cargos_folder;
use crate::{Problem, Workspace};

const CHECKS: [&str; 2] = ["overflow-checks=true", "debug-assertions=true"];

pub fn build(problem: &Problem, extra: Extra, tell: &mut dyn FnMut(Event)) -> Result<Messages> {
    let mut command = for_target(problem)?;
    command.arg("--message-format=json-diagnostic-rendered-ansi");
    match extra {
        Extra::Nothing => {}
        Extra::StressTest => _ = command.args(["--test", "stress"]),
        Extra::LineTables { optimised } => set_for_own_crates(&mut command, problem, &line_tables(optimised)),
    }
    let mut stderr = tempfile::tempfile().map_err(Error::io("write in", &env::temp_dir()))?;
    command.stdout(Stdio::piped()).stderr(stderr.try_clone().map_err(cannot_run)?);
    let mut child = command.spawn().map_err(cannot_run)?;
    let mut messages = Messages::default();
    let stdout = BufReader::new(child.stdout.take().expect("stdout is piped"));
    for message in Message::parse_stream(stdout).map_while(io::Result::ok) {
        if let Message::CompilerArtifact(artifact) = &message
            && !artifact.fresh
        {
            tell(Event::Compiled(&artifact.target.name));
        }
        messages.take_in(message, &problem.target);
    }
    if !child.wait().map_err(cannot_run)?.success() {
        let mut text = Vec::new();
        stderr.rewind().and_then(|()| stderr.read_to_end(&mut text)).map_err(cannot_run)?;
        messages.failure = Some(String::from_utf8_lossy(&text).into_owned());
    }
    Ok(messages)
}

/// Removes what Cargo has built of the problem's package.
pub fn clean(problem: &Problem) -> Result<()> {
    let cleaned = for_package("clean", problem).output().map_err(cannot_run)?;
    match cleaned.status.success() {
        true => Ok(()),
        false => Err(cargo_failed(problem, &String::from_utf8_lossy(&cleaned.stderr))),
    }
}

/// Compiles what the solution depends on, and tells whether that worked.
pub fn warm_up(problem: &Problem) -> bool {
    for_target(problem).is_ok_and(|mut command| command.output().is_ok_and(|built| built.status.success()))
}

/// Cargo, set up as for every build of ours.
pub fn command(subcommand: &str, workspace: &Workspace, manifest: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args([subcommand, "--quiet", "--manifest-path"]).arg(manifest);
    command.arg("--target-dir").arg(&workspace.target_dir);
    // The judge has no flags of the user's, and they could turn the checks off. This variable outranks all their sources.
    command.env("CARGO_ENCODED_RUSTFLAGS", "");
    // The lists of sources that Cargo writes start from here.
    command.env("CARGO_BUILD_DEP_INFO_BASEDIR", &workspace.root);
    command.current_dir(cargos_folder(&workspace.root)).stdin(Stdio::null());
    command
}

fn for_target(problem: &Problem) -> Result<Command> {
    let mut command = for_package("build", problem);
    command.args([&format!("--{}", problem.target.kind), &problem.target.name]);
    if !problem.settings()?.default_features {
        command.arg("--no-default-features");
    }
    set_for_own_crates(&mut command, problem, &CHECKS);
    Ok(command)
}

fn for_package(subcommand: &str, problem: &Problem) -> Command {
    let (profile, settings) = profile(problem);
    let mut command = command(subcommand, &problem.workspace, &problem.package.manifest.path());
    command.args(["--profile", profile, "--package", &problem.package.name]);
    for setting in settings.iter().chain(&CHECKS) {
        command.args(["--config", &format!("profile.{profile}.{setting}")]);
    }
    command
}

/// A dev profile that is optimised is used as it is, so that Cargo's own builds and ours share their work. Otherwise we
/// add a profile, and leave the user's builds alone.
fn profile(problem: &Problem) -> (&'static str, &'static [&'static str]) {
    let level = problem.workspace.manifest.get(&["profile", "dev", "opt-level"]).and_then(|level| level.as_integer());
    match level {
        Some(1..) => ("dev", &[]),
        _ => ("cfkit", &["inherits='dev'", "opt-level=2", "debug=false", "incremental=false"]),
    }
}

fn line_tables(optimised: bool) -> Vec<&'static str> {
    let mut settings = vec!["debug='line-tables-only'", "strip='none'"];
    if !optimised {
        settings.push("opt-level=0");
    }
    if cfg!(target_os = "macos") {
        // A copy of the executable would not find a .dSYM bundle.
        settings.push("split-debuginfo='unpacked'");
    }
    settings
}

/// These outrank any profile that the user has for one package. No other crate is compiled again for them.
fn set_for_own_crates(command: &mut Command, problem: &Problem, settings: &[&str]) {
    let (profile, _) = profile(problem);
    let libraries = problem.workspace.libraries_of(&problem.package);
    for package in libraries.iter().filter_map(|library| library.name()).chain([problem.package.name.as_str()]) {
        for setting in settings {
            command.args(["--config", &format!("profile.{profile}.package.{package:?}.{setting}")]);
        }
    }
}

fn cannot_run(cause: io::Error) -> Error {
    Error::setup(format!("cannot run cargo: {cause}"), "install Rust, and put cargo on the PATH")
}
