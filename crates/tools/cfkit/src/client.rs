//! A workspace's copy of `cfkit-stress`, the library behind `problem!()`. `init` writes it, and `upgrade` renews it.

use std::path::Path;

use cfkit_judge::Result;
use cfkit_project::{Workspace, files};

pub const CRATE: &str = "cfkit-stress";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const FOLDER: &str = "crates/tools/stress";

pub fn is_declared(workspace: &Workspace) -> bool {
    workspace.manifest.get(&["workspace", "dependencies", CRATE]).is_some()
}

/// Each file's path in the copy, and its text. The manifest is last, since it makes the folder a crate.
pub fn sources() -> Vec<(String, String)> {
    let code = cfkit_stress::SOURCES.map(|(name, text)| (format!("src/{name}"), text.to_owned()));
    let manifest = include_str!("../templates/client.toml").replace("{{version}}", VERSION);
    code.into_iter().chain([("Cargo.toml".to_owned(), manifest)]).collect()
}

pub fn write(folder: &Path) -> Result<()> {
    sources().iter().try_for_each(|(name, text)| files::write(&folder.join(name), text))
}

/// Git on Windows changes line endings, and that is no change by the user.
pub fn has_text(path: &Path, text: &str) -> bool {
    files::read(path).is_ok_and(|found| found.lines().eq(text.lines()))
}
