//! Which rustc checks a submission. A newer one than the judge's accepts code that the judge will not.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Once, OnceLock};

use crate::error::Result;
use crate::ui;
use crate::workspace::Workspace;

const JUDGE_VERSION: &str = "1.89";

/// The judge's compiler, if a setting names it or rustup has it.
pub fn of_judge(workspace: &Workspace) -> Result<Option<PathBuf>> {
    let named = env::var_os("CFKIT_RUSTC").filter(|name| !name.is_empty()).map(PathBuf::from);
    // A bare name is looked up on the PATH; any other path must survive a change of folder.
    let named =
        named.map(|path| if path.components().count() > 1 { std::path::absolute(&path).unwrap_or(path) } else { path });
    Ok(named.or(workspace.manifest.path_setting("rustc")?).or_else(from_rustup))
}

/// Looks in rustup's folder, since asking rustup for a missing toolchain may start a download.
fn from_rustup() -> Option<PathBuf> {
    let home = env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".rustup")))?;
    let is_judges = |name: &str| name.strip_prefix(JUDGE_VERSION).is_some_and(|rest| rest.starts_with(['.', '-']));
    let toolchains = home.join("toolchains").read_dir().ok()?.flatten();
    let matching = toolchains.filter(|entry| is_judges(&entry.file_name().to_string_lossy()));
    let compilers =
        matching.map(|entry| entry.path().join("bin").join("rustc").with_extension(env::consts::EXE_EXTENSION));
    compilers.filter(|compiler| compiler.is_file()).min()
}

/// The version of the `rustc` on the PATH, unless it is the judge's. It is asked once, however many problems there are.
pub fn other_local_version(workspace: &Workspace) -> Option<String> {
    static VERSION: OnceLock<Option<String>> = OnceLock::new();
    VERSION.get_or_init(|| local_version(workspace).filter(|it| !it.starts_with(&format!("{JUDGE_VERSION}.")))).clone()
}

fn local_version(workspace: &Workspace) -> Option<String> {
    let output = Command::new("rustc").arg("--version").current_dir(&workspace.root).output().ok()?;
    String::from_utf8_lossy(&output.stdout).split(' ').nth(1).map(str::to_owned)
}

/// Says how to get the judge's compiler, once however many problems are bundled.
pub fn recommend(local_version: &str) {
    static SAID: Once = Once::new();
    SAID.call_once(|| {
        ui::note(format!(
            "checked with Rust {local_version}; to check with the judge's, run `rustup toolchain install {JUDGE_VERSION}`"
        ));
    });
}
