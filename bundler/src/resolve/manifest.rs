//! The few settings that `cargo metadata` does not report as they are written.

use super::{CrateId, Graph, SOLUTION};
use std::path::Path;
use toml::Value;

impl Graph {
    /// The lints that the solution's `[lints.rust]` keeps from being errors.
    pub fn relaxed_lints(&self) -> Vec<String> {
        let table = self.setting(SOLUTION, &["lints"]);
        let Some(lints) = table.as_ref().and_then(|table| table.get("rust")?.as_table()) else { return Vec::new() };
        let is_relaxed = |value: &Value| matches!(value.get("level").unwrap_or(value).as_str(), Some("allow" | "warn"));
        let names = lints.iter().filter(|(_, value)| is_relaxed(value)).map(|(name, _)| name.replace('-', "_"));
        names.filter(|name| syn::parse_str::<syn::Ident>(name).is_ok()).collect()
    }

    /// `rust-version` as written; `cargo metadata` is read as if `1.89` were `1.89.0`.
    pub(super) fn rust_version(&self, krate: CrateId) -> Option<String> {
        let parsed = self[krate].package.rust_version.as_ref()?;
        match self.setting(krate, &["package", "rust-version"]) {
            Some(Value::String(written)) => Some(written),
            _ => Some(parsed.to_string()),
        }
    }

    /// Whether a Cargo configuration file sets the variable in `[env]`.
    pub fn configures(&self, variable: &str) -> bool {
        let mut folders = self[SOLUTION].folder().ancestors().map(|folder| folder.join(".cargo"));
        let sets_it = |file: &Path| read(file, &["env", variable]).is_some();
        folders.any(|folder| sets_it(&folder.join("config.toml")) || sets_it(&folder.join("config")))
    }

    /// A value of a crate's manifest, or the one that it inherits from the workspace.
    fn setting(&self, krate: CrateId, keys: &[&str]) -> Option<Value> {
        let own = read(self[krate].manifest(), keys)?;
        if own.get("workspace") != Some(&Value::Boolean(true)) {
            return Some(own);
        }
        let workspace_keys = [&["workspace"], keys].concat();
        let mut manifests = self[krate].folder().ancestors().chain([self.workspace_root.as_path()]);
        manifests.find_map(|folder| read(&folder.join("Cargo.toml"), &workspace_keys))
    }
}

/// Cargo has already read these files, and reported any fault in them.
fn read(file: &Path, keys: &[&str]) -> Option<Value> {
    let document = Value::Table(std::fs::read_to_string(file).ok()?.parse().ok()?);
    keys.iter().try_fold(&document, |value, key| value.get(key)).cloned()
}
