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
    COMMAND.get_or_init(|| build("cfkit", "dev"))
}

/// Builds the binary of one of the checkout's packages in a Cargo profile, and returns its path.
pub fn build(package: &str, profile: &str) -> PathBuf {
    let arguments = ["build", "--package", package, "--profile", profile, "--message-format=json-render-diagnostics"];
    let built = run(cargo().args(arguments).current_dir(checkout())).exits(0);
    let mut messages = built.stdout.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    messages.find_map(|message| message["executable"].as_str().map(PathBuf::from)).expect("the package has a binary")
}
