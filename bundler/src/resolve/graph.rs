//! The crates of one solution's build.

use crate::edition::Edition;
use cargo_metadata::{Dependency, DependencyKind, Package, Target};
use la_arena::{Arena, Idx, RawIdx};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::path::{Path, PathBuf};

pub type CrateId = Idx<Crate>;
pub const SOLUTION: CrateId = Idx::from_raw(RawIdx::from_u32(0));

pub struct Graph {
    pub(super) crates: Arena<Crate>,
    /// What selects the solution's features on Cargo's command line.
    pub(super) feature_flags: &'static [&'static str],
    pub workspace_root: PathBuf,
    pub target_dir: PathBuf,
}

pub struct Crate {
    pub package: Package,
    pub target: Target,
    pub name: String,
    pub edition: Edition,
    pub features: BTreeSet<String>,
    /// The crates that this one can name.
    pub deps: BTreeMap<String, CrateId>,
}

impl Crate {
    /// Whether this is the user's own code (by path or git), which stays readable.
    pub fn is_local(&self) -> bool {
        self.package.source.as_ref().is_none_or(|source| source.repr.starts_with("git+"))
    }

    pub fn has_build_script(&self) -> bool {
        self.package.targets.iter().any(Target::is_custom_build)
    }

    pub fn folder(&self) -> &Path {
        self.manifest().parent().unwrap_or(Path::new("."))
    }

    pub fn manifest(&self) -> &Path {
        self.package.manifest_path.as_std_path()
    }

    /// Whether `name` is declared as a dependency of particular platforms.
    pub fn has_platform_dependency(&self, name: &str) -> bool {
        let is_named = |dep: &Dependency| dep.rename.as_ref().unwrap_or(&dep.name).replace('-', "_") == name;
        let mut dependencies = self.package.dependencies.iter();
        dependencies.any(|dep| dep.target.is_some() && dep.kind == DependencyKind::Normal && is_named(dep))
    }
}

impl Index<CrateId> for Graph {
    type Output = Crate;

    fn index(&self, id: CrateId) -> &Crate {
        &self.crates[id]
    }
}

impl Graph {
    pub fn has_local_library(&self) -> bool {
        self[SOLUTION].deps.values().any(|&dep| self[dep].is_local())
    }

    /// `krate` and all that it depends on, however indirectly.
    pub fn closure(&self, krate: CrateId) -> BTreeSet<CrateId> {
        let mut seen = BTreeSet::new();
        let mut todo = vec![krate];
        while let Some(next) = todo.pop() {
            if seen.insert(next) {
                todo.extend(self[next].deps.values());
            }
        }
        seen
    }
}
