//! Which rustc checks a submission. A newer one than the judge's accepts code that the judge will not.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use cfkit_bundler::{Bundle, JUDGE_RUST};
use cfkit_judge::Result;
use cfkit_project::{Workspace, files};

use crate::ui;

/// Set once the user has heard of another version, which is enough however many problems are bundled.
static TOLD: AtomicBool = AtomicBool::new(false);

/// The compiler that a setting names, or else the judge's if rustup has it, or else the one on the PATH.
pub fn for_submissions(workspace: &Workspace) -> Result<PathBuf> {
    Ok(named(workspace)?.or_else(from_rustup).unwrap_or("rustc".into()))
}

/// Says which compiler checked the bundle, unless it was the judge's, and how to get that one.
pub fn tell_of_other_version(workspace: &Workspace, bundle: &Bundle) {
    if bundle.is_checked_by_judges_rust() || TOLD.swap(true, Ordering::Relaxed) {
        return;
    }
    let rest = match named(workspace) {
        Ok(Some(_)) => format!(", as you set; the judge has {JUDGE_RUST}"),
        _ => format!("; to check with the judge's, run `rustup toolchain install {}`", minor_version()),
    };
    ui::note(format!("checked with Rust {}{rest}", bundle.rustc_release()));
}

/// Asks on a terminal, and installs the judge's compiler only after a yes.
pub fn offer_to_install() {
    let (Ok(rustup), None) = (which::which("rustup"), from_rustup()) else { return };
    let question = format!("Codeforces has Rust {JUDGE_RUST}. Install it with rustup, to check submissions with it?");
    if ui::ask(&question) != Some(true) {
        return;
    }
    let mut command = Command::new(rustup);
    command.args(["toolchain", "install", minor_version(), "--profile", "minimal", "--no-self-update"]);
    if !cfg!(windows) {
        command.args(["--target", "x86_64-pc-windows-msvc"]);
    }
    if !command.status().is_ok_and(|status| status.success()) {
        ui::warning(format!("rustup failed; to try again, run `rustup toolchain install {}`", minor_version()));
    }
}

fn named(workspace: &Workspace) -> Result<Option<PathBuf>> {
    let named = env::var_os("CFKIT_RUSTC").filter(|name| !name.is_empty()).map(PathBuf::from);
    // A bare name is looked up on the PATH; any other path must survive a change of folder.
    let named =
        named.map(|path| if path.components().count() > 1 { std::path::absolute(&path).unwrap_or(path) } else { path });
    Ok(named.or(workspace.manifest.path_setting("rustc")?))
}

/// Such as `1.89`.
fn minor_version() -> &'static str {
    JUDGE_RUST.rsplit_once('.').map_or(JUDGE_RUST, |(minor, _)| minor)
}

/// Looks in rustup's folder, since asking rustup for a missing toolchain may start a download.
fn from_rustup() -> Option<PathBuf> {
    let home = env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".rustup")))?;
    let has_version = |toolchain: &&PathBuf| {
        let name = toolchain.file_name().unwrap_or_default().to_string_lossy();
        name.strip_prefix(minor_version()).is_some_and(|rest| rest.starts_with(['.', '-']))
    };
    let compiler = |toolchain: &PathBuf| toolchain.join("bin").join("rustc").with_extension(env::consts::EXE_EXTENSION);
    files::list(&home.join("toolchains")).iter().filter(has_version).map(compiler).find(|compiler| compiler.is_file())
}
