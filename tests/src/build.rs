//! Building the checkout's own programs. Cargo gives a test no path to another package's binary.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::run;

/// The root of this repository.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The Cargo that built us.
pub fn cargo() -> Command {
    Command::new(env!("CARGO"))
}

/// The `cfkit` command, built on first use.
pub fn cfkit() -> &'static Path {
    static COMMAND: OnceLock<PathBuf> = OnceLock::new();
    // With the whole workspace and a test, dependencies get the features that `cargo test --workspace` built them with.
    COMMAND.get_or_init(|| executable_of("cfkit", &["--workspace", "--bin", "cfkit", "--test", "usage"]))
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
