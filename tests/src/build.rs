//! Building the checkout's own programs. Cargo gives a test no path to another package's binary.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::run;

/// The root of this repository.
pub fn checkout() -> &'static Path {
    static ROOT: OnceLock<PathBuf> = OnceLock::new();
    // A test that was built on Linux and runs under Wine has a path with no drive.
    ROOT.get_or_init(|| path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap()).parent().unwrap()
}

/// The Cargo that runs us, or else the one that built us.
pub fn cargo_path() -> PathBuf {
    env::var_os("CARGO").unwrap_or(env!("CARGO").into()).into()
}

pub fn cargo() -> Command {
    Command::new(cargo_path())
}

/// The `cfkit` command, built on first use, unless the variable `CFKIT_UNDER_TEST` has its path.
pub fn cfkit() -> &'static Path {
    static COMMAND: OnceLock<PathBuf> = OnceLock::new();
    // With the whole workspace, dependencies get the features that `cargo test --workspace` built them with.
    let build = || executable_of("cfkit", &["--workspace", "--bin", "cfkit"]);
    COMMAND.get_or_init(|| env::var_os("CFKIT_UNDER_TEST").map_or_else(build, PathBuf::from))
}

/// Builds the binary of one of the checkout's packages in a Cargo profile, and returns its path.
pub fn build(package: &str, profile: &str) -> PathBuf {
    executable_of(package, &["--package", package, "--profile", profile])
}

fn executable_of(name: &str, arguments: &[&str]) -> PathBuf {
    let mut command = cargo();
    command.args(["build", "--message-format=json-render-diagnostics"]).args(arguments).current_dir(checkout());
    let built = run(&mut command).exits(0);
    let messages = built.stdout.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let mut ours = messages.filter(|message| message["target"]["name"] == name);
    ours.find_map(|message| message["executable"].as_str().map(PathBuf::from)).expect("the package has a binary")
}
