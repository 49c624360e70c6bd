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

    /// Case is ignored, as many file systems ignore it.
    pub fn is_named(&self, name: &str) -> bool {
        self.name().is_some_and(|own| own.eq_ignore_ascii_case(name))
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

    /// A setting in `[workspace.metadata.cfkit]`, each of which is a path from the root.
    pub fn path_setting(&self, key: &str) -> Result<Option<PathBuf>> {
        let Some(settings) = self.get(&["workspace", "metadata", "cfkit"]) else { return Ok(None) };
        let refuse = |why: String| {
            Error::setup(
                format!("{}: [workspace.metadata.cfkit] {why}", ui::path(&self.path())),
                "its keys are `problems`, `template` and `rustc`, each a path in quotes",
            )
        };
        let table = settings.as_table_like().ok_or_else(|| refuse("is not a table".to_owned()))?;
        if let Some((key, _)) = table.iter().find(|(key, _)| !["problems", "template", "rustc"].contains(key)) {
            return Err(refuse(format!("has the unknown key `{key}`")));
        }
        let Some(value) = table.get(key) else { return Ok(None) };
        let path = value.as_str().ok_or_else(|| refuse(format!("has a `{key}` that is not a string")))?;
        Ok(Some(normalize(&self.dir.join(path))))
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

    pub fn path_dependencies(&self) -> impl Iterator<Item = PathBuf> {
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
