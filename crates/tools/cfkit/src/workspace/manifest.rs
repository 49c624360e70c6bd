//! The few facts that we need from a `Cargo.toml`.

use std::fs;
use std::path::{Component, Path, PathBuf};

use toml_edit::{DocumentMut, Item};

use crate::error::{Error, Result};
use crate::{files, ui};

pub struct Manifest {
    /// The folder that holds it, absolute.
    pub dir: PathBuf,
    pub document: DocumentMut,
}

impl Manifest {
    pub fn read(dir: &Path) -> Result<Self> {
        Ok(Self { dir: dir.to_owned(), document: read_toml(&dir.join("Cargo.toml"))? })
    }

    pub fn path(&self) -> PathBuf {
        self.dir.join("Cargo.toml")
    }

    pub fn get(&self, keys: &[&str]) -> Option<&Item> {
        keys.iter().try_fold(self.document.as_item(), |item, key| item.get(key))
    }

    pub fn text(&self, keys: &[&str]) -> Option<&str> {
        self.get(keys)?.as_str()
    }

    /// The package's name; a virtual manifest has none.
    pub fn name(&self) -> Option<&str> {
        self.text(&["package", "name"])
    }

    pub fn is_workspace(&self) -> bool {
        self.document.contains_key("workspace")
    }

    /// The strings of a list in `[workspace]`.
    pub fn workspace_list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.get(&["workspace", key]).and_then(Item::as_array).into_iter().flatten().filter_map(|entry| entry.as_str())
    }

    /// As in Cargo, a member that is listed without a glob is never excluded.
    pub fn excludes(&self, dir: &Path) -> bool {
        let lists = |key| self.workspace_list(key).any(|entry| dir.starts_with(normalize(&self.dir.join(entry))));
        lists("exclude") && !lists("members")
    }

    /// The one key of `[workspace.metadata.cfkit]`.
    pub(super) fn problems_setting(&self) -> Result<Option<&str>> {
        let Some(settings) = self.get(&["workspace", "metadata", "cfkit"]) else { return Ok(None) };
        let refuse = |why: String| {
            Error::setup(
                format!("{}: [workspace.metadata.cfkit] {why}", ui::path(&self.path())),
                "its only setting is a folder, as in `problems = \"crates/problems\"`",
            )
        };
        let table = settings.as_table_like().ok_or_else(|| refuse("is not a table".to_owned()))?;
        if let Some((key, _)) = table.iter().find(|&(key, _)| key != "problems") {
            return Err(refuse(format!("has the unknown key `{key}`")));
        }
        let not_text = || refuse("has a `problems` that is not a string".to_owned());
        table.get("problems").map(|dir| dir.as_str().ok_or_else(not_text)).transpose()
    }

    /// Whether the package has a binary or an example.
    pub(super) fn has_program(&self) -> bool {
        let automatic = |key| self.get(&["package", key]).and_then(Item::as_bool) != Some(false);
        let holds_program = |folder| {
            let mut entries =
                fs::read_dir(self.dir.join(folder)).into_iter().flatten().flatten().map(|entry| entry.path());
            entries.any(|path| path.extension().is_some_and(|it| it == "rs") || path.join("main.rs").is_file())
        };
        self.document.contains_key("bin")
            || self.document.contains_key("example")
            || automatic("autobins") && (self.dir.join("src/main.rs").is_file() || holds_program("src/bin"))
            || automatic("autoexamples") && holds_program("examples")
    }

    pub(super) fn path_dependencies(&self) -> impl Iterator<Item = PathBuf> {
        [&["dependencies"][..], &["dev-dependencies"], &["build-dependencies"], &["workspace", "dependencies"]]
            .into_iter()
            .filter_map(|keys| self.get(keys)?.as_table_like())
            .flat_map(|table| table.iter())
            .filter_map(|(_, dependency)| Some(normalize(&self.dir.join(dependency.get("path")?.as_str()?))))
    }
}

pub(super) fn read_toml(path: &Path) -> Result<DocumentMut> {
    let invalid = |cause| Error::setup(format!("{}: {cause}", ui::path(path)), "correct that line");
    files::read(path)?.parse().map_err(invalid)
}

/// Removes `.` and `..` without asking the file system, as Cargo does.
pub(super) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}
