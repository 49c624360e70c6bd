//! Where Cargo builds.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use cargo_metadata::MetadataCommand;
use cfkit_judge::{Error, Result};

use crate::files::normalize;
use crate::workspace::current_dir;

/// The target directory of the workspace at `root`. A command has one workspace, so Cargo is asked only once.
pub fn of(root: &Path) -> Result<PathBuf> {
    static CONFIGURED: OnceLock<Result<Option<PathBuf>>> = OnceLock::new();
    if let Some(dir) = env::var_os("CARGO_TARGET_DIR").filter(|dir| !dir.is_empty()) {
        return Ok(normalize(current_dir()?.join(dir)));
    }
    if !may_be_configured(root) {
        return Ok(root.join("target"));
    }
    Ok(CONFIGURED.get_or_init(|| configured(root)).clone()?.unwrap_or_else(|| root.join("target")))
}

/// Where to run Cargo: it and rustup look for their configuration from there.
pub fn cargos_folder(root: &Path) -> PathBuf {
    env::current_dir().ok().filter(|here| here.starts_with(root)).unwrap_or_else(|| root.to_owned())
}

/// Asking Cargo adds a twentieth to the time of `cfkit test`, and most users have no configuration at all.
fn may_be_configured(root: &Path) -> bool {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let here = cargos_folder(root);
    let mut folders = here.ancestors().map(|folder| folder.join(".cargo")).chain(home);
    env::var_os("CARGO_BUILD_TARGET_DIR").is_some()
        || folders.any(|folder| folder.join("config.toml").exists() || folder.join("config").exists())
}

/// Asks about an empty workspace, since for the real one Cargo reads every manifest and stops at a broken one.
fn configured(root: &Path) -> Result<Option<PathBuf>> {
    let empty = tempfile::tempdir().map_err(Error::io("write in", &env::temp_dir()))?;
    let manifest = empty.path().join("Cargo.toml");
    fs::write(&manifest, "[workspace]").map_err(Error::io("write", &manifest))?;
    let metadata = MetadataCommand::new().manifest_path(manifest).current_dir(cargos_folder(root)).no_deps().exec();
    let metadata = metadata.map_err(|cause| {
        Error::setup(format!("cannot ask Cargo where it builds: {cause}"), "install Rust, or fix Cargo's configuration")
    })?;
    let is_default = metadata.target_directory.starts_with(&metadata.workspace_root);
    Ok((!is_default).then(|| normalize(metadata.target_directory.as_std_path())))
}
