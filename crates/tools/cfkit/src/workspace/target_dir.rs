//! Cargo's `build.target-dir` setting.

use std::env;
use std::path::{Path, PathBuf};

use super::manifest::{normalize, read_toml};
use crate::error::Result;

/// The target directory that Cargo would be told to use, if any, when we are in `here` and work on the workspace `root`.
pub fn configured(here: &Path, root: &Path) -> Result<Option<PathBuf>> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(dir) = variable("CARGO_TARGET_DIR").or_else(|| variable("CARGO_BUILD_TARGET_DIR")) {
        return Ok(Some(normalize(&here.join(dir))));
    }
    let cargo_home = variable("CARGO_HOME").or_else(|| Some(env::home_dir()?.join(".cargo")));
    let here = if here.starts_with(root) { here } else { root };
    for folder in here.ancestors().map(|dir| dir.join(".cargo")).chain(cargo_home) {
        let Some(file) = ["config", "config.toml"].map(|name| folder.join(name)).into_iter().find(|it| it.is_file())
        else {
            continue;
        };
        if let Some(dir) = read_toml(&file)?.get("build").and_then(|build| build.get("target-dir")?.as_str()) {
            return Ok(Some(normalize(&here.join(&folder).join("..").join(dir))));
        }
    }
    Ok(None)
}
