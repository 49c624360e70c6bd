//! The list of what cfkit wrote in a folder, by which it later tells its own files from those that the user changed.

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::path::{Component, Path};

use fnv::FnvHasher;

use crate::error::Result;
use crate::files;

const FILE: &str = "written-by-cfkit.txt";
const HEADING: &str = "# What cfkit wrote here. `cfkit upgrade` keeps a copy of any file that differs.\n";
const OF_FIRST_RELEASE: &str = include_str!("written-by-0.1.txt");

/// Each file's path in the folder, and its hash. It is stored as lines of `HASH PATH`.
pub struct Record(BTreeMap<String, String>);

impl Record {
    pub fn of(sources: &[(String, &str)]) -> Self {
        Self(sources.iter().map(|(name, text)| (name.clone(), hash(text.as_bytes()))).collect())
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let text = if path.exists() { files::read(&path)? } else { OF_FIRST_RELEASE.to_owned() };
        let entries = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
        let is_inside = |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let inside = entries.filter(|(_, name)| is_inside(name));
        Ok(Self(inside.map(|(hash, name)| (name.to_owned(), hash.to_owned())).collect()))
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let lines: String = self.0.iter().map(|(name, hash)| format!("{hash} {name}\n")).collect();
        files::write_atomic(&folder.join(FILE), HEADING.to_owned() + &lines)
    }

    pub fn has(&self, name: &str, contents: &[u8]) -> bool {
        self.0.get(name) == Some(&hash(contents))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

/// FNV-1a, which is the same in every release. Git on Windows adds CRs, and that is no change by the user.
fn hash(contents: &[u8]) -> String {
    let mut hasher = FnvHasher::default();
    contents.split(|&byte| byte == b'\r').for_each(|part| hasher.write(part));
    format!("{:016x}", hasher.finish())
}
