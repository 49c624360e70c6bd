//! The few facts that we need from a `Cargo.toml`.

use std::path::{Path, PathBuf};

use cfkit_judge::{Error, Result, shown};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use crate::files::{self, normalize};

#[derive(Clone)]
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

    /// Writes the document back, with the file's own line endings.
    pub fn save(&self) -> Result<()> {
        files::rewrite(&self.path(), &self.document.to_string())
    }

    /// The table at `keys`, made if need be.
    pub fn table(&mut self, keys: &[&str]) -> Result<&mut dyn TableLike> {
        let file = shown(&self.path());
        let mut table: &mut dyn TableLike = self.document.as_table_mut();
        for key in keys {
            let mut empty = Table::new();
            empty.set_implicit(true);
            let not_table = || Error::setup(format!("{file}: `{key}` is not a table"), "make it one");
            table = table.entry(key).or_insert(Item::Table(empty)).as_table_like_mut().ok_or_else(not_table)?;
        }
        Ok(table)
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

    pub fn has_library(&self) -> bool {
        self.get(&["lib"]).is_some() || self.dir.join("src/lib.rs").is_file()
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
        let lists = |key| self.workspace_list(key).any(|entry| dir.starts_with(normalize(self.dir.join(entry))));
        lists("exclude") && !lists("members")
    }

    /// A setting in `[workspace.metadata.cfkit]`. A wrong value is an error only for whoever asks for it.
    pub fn setting(&self, key: &str) -> Result<Option<&str>> {
        const KEYS: [&str; 4] = ["problems", "template", "rustc", "editor"];
        let Some(settings) = self.get(&["workspace", "metadata", "cfkit"]) else { return Ok(None) };
        let refuse = |why: String| {
            Error::setup(
                format!("{}: {why}", shown(&self.path())),
                format!("[workspace.metadata.cfkit] may have {}, each with a text in quotes", KEYS.join(", ")),
            )
        };
        let table = settings.as_table_like().ok_or_else(|| refuse("`cfkit` is not a table".to_owned()))?;
        if let Some((key, _)) = table.iter().find(|(key, _)| !KEYS.contains(key)) {
            return Err(refuse(format!("unknown field `{key}`")));
        }
        let Some(value) = table.get(key) else { return Ok(None) };
        value.as_str().map(Some).ok_or_else(|| refuse(format!("`{key}` is not text")))
    }

    /// A workspace setting that is a path from the root.
    pub fn path_setting(&self, key: &str) -> Result<Option<PathBuf>> {
        Ok(self.setting(key)?.map(|path| normalize(self.dir.join(path))))
    }

    /// The folders of its `[dependencies]` that have a path, here or in the workspace's manifest `root`.
    pub(crate) fn library_dirs(&self, root: &Self) -> Vec<PathBuf> {
        let dir_of = |name: &str| {
            let own = self.text(&["dependencies", name, "path"]).map(|path| self.dir.join(path));
            let inherits = self.get(&["dependencies", name, "workspace"]).is_some();
            let shared = root.text(&["workspace", "dependencies", name, "path"]).filter(|_| inherits);
            own.or(shared.map(|path| root.dir.join(path)))
        };
        let dependencies = self.get(&["dependencies"]).and_then(Item::as_table_like);
        let names = dependencies.into_iter().flat_map(|table| table.iter());
        names.filter_map(|(name, _)| dir_of(name)).map(|dir| normalize(&dir)).collect()
    }

    pub fn path_dependencies(&self) -> impl Iterator<Item = PathBuf> {
        [&["dependencies"][..], &["dev-dependencies"], &["build-dependencies"], &["workspace", "dependencies"]]
            .into_iter()
            .filter_map(|keys| self.get(keys)?.as_table_like())
            .flat_map(|table| table.iter())
            .filter_map(|(_, dependency)| Some(normalize(self.dir.join(dependency.get("path")?.as_str()?))))
    }
}

pub(crate) fn read_toml(path: &Path) -> Result<DocumentMut> {
    let invalid = |cause| Error::setup(format!("{}: {cause}", shown(path)), "fix that line");
    files::read(path)?.parse().map_err(invalid)
}

/// How code may name the dependency with this key. A package such as `ac-library-rs` leaves out its ending.
pub fn names_in_code(key: &str) -> [String; 2] {
    [key, key.strip_suffix("-rs").unwrap_or(key)].map(|name| name.replace('-', "_"))
}
