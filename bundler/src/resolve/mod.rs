//! Stage 1: ask Cargo which crates a solution may use, and with which features.
//!
//! `cargo metadata` knows where the sources are, but merges features over the whole workspace. `cargo tree` gives the
//! features of one package's build. Neither compiles anything.

mod build;
mod metadata;

pub use build::Build;
pub use metadata::Package;

use crate::error::{Error, Result};
use crate::{Request, Target};
use metadata::{Metadata, Node, ask_cargo};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub type CrateId = usize;
pub const SOLUTION: CrateId = 0;

pub struct Graph {
    pub crates: Vec<Crate>,
    pub workspace_root: PathBuf,
    pub target_dir: PathBuf,
}

pub struct Crate {
    pub package: Package,
    pub target: metadata::Target,
    pub name: String,
    pub edition: u16,
    pub features: BTreeSet<String>,
    /// The crates that this one can name.
    pub deps: BTreeMap<String, CrateId>,
    build: OnceCell<Result<Build>>,
}

impl Crate {
    /// Whether this is the user's own code (by path or git), which stays readable.
    pub fn is_local(&self) -> bool {
        self.package.source.as_ref().is_none_or(|source| source.starts_with("git+"))
    }

    pub fn is_proc_macro(&self) -> bool {
        self.target.is("proc-macro")
    }

    /// Whether `name` is a dependency on other platforms only.
    pub fn has_elsewhere(&self, name: &str) -> bool {
        let named = |dep: &metadata::Dependency| dep.rename.as_ref().unwrap_or(&dep.name).replace('-', "_") == name;
        self.package.dependencies.iter().any(|dep| dep.target.is_some() && dep.kind.is_none() && named(dep))
    }
}

impl Graph {
    /// The bundle's edition: the solution's, or the oldest that the judge offers.
    pub fn edition(&self) -> u16 {
        self.crates[SOLUTION].edition.max(2021)
    }

    pub fn has_local_library(&self) -> bool {
        self.crates[SOLUTION].deps.values().any(|&dep| self.crates[dep].is_local())
    }

    /// `krate` and all that it depends on, however indirectly.
    pub fn closure(&self, krate: CrateId) -> BTreeSet<CrateId> {
        let (mut seen, mut todo) = (BTreeSet::new(), vec![krate]);
        while let Some(next) = todo.pop() {
            if seen.insert(next) {
                todo.extend(self.crates[next].deps.values());
            }
        }
        seen
    }
}

pub fn resolve(request: &Request) -> Result<Graph> {
    let manifest = std::path::absolute(&request.manifest).unwrap_or_else(|_| request.manifest.clone());
    let is_example = matches!(request.target, Target::Example(_));
    let edges = if is_example { "normal,dev,no-proc-macro" } else { "normal,no-proc-macro" };
    let tree = |package: &str| {
        ask_cargo(&manifest, &["tree", "--prefix=none", "--format={f}|{p}", "--edges", edges, "--package", package])
    };
    let (json, quick_tree) = std::thread::scope(|threads| {
        let tree = threads.spawn(|| tree(&request.package));
        let args = ["metadata", "--format-version=1", "--filter-platform", env!("HOST_TRIPLE")];
        (ask_cargo(&manifest, &args), tree.join().expect("running Cargo does not panic"))
    });
    let unreadable = |why: String| {
        Error::setup(format!("cannot read Cargo's view of {}: {why}", manifest.display()), "check `cargo metadata`")
    };
    let metadata: Metadata = serde_json::from_str(&json?).map_err(|error| unreadable(error.to_string()))?;
    let root = metadata.packages.iter().find(|package| Some(&package.id) == metadata.resolve.root.as_ref());
    let root = root.ok_or_else(|| unreadable("it has no [package]".into()))?;
    // A dependency may share the solution's name; the full id is never ambiguous.
    let tree = quick_tree.or_else(|_| tree(&root.id))?;
    let crates = link(&metadata, root, choose(root, &request.target)?, &tree);
    Ok(Graph { crates, workspace_root: metadata.workspace_root, target_dir: metadata.target_directory })
}

fn choose<'a>(package: &'a Package, wanted: &Target) -> Result<&'a metadata::Target> {
    let (kind, name) = match wanted {
        Target::Default => ("bin", package.default_run.as_ref()),
        Target::Bin(name) => ("bin", Some(name)),
        Target::Example(name) => ("example", Some(name)),
    };
    let of_kind: Vec<_> = package.targets.iter().filter(|target| target.is(kind)).collect();
    let found = match (name, &of_kind[..]) {
        (None, [only]) => Some(*only),
        _ => of_kind.iter().copied().find(|target| &target.name == name.unwrap_or(&package.name)),
    };
    found.ok_or_else(|| {
        let flags = |kind: &'static str| {
            package.targets.iter().filter(move |t| t.is(kind)).map(move |t| format!("--{kind} {}", t.name))
        };
        let choices: Vec<String> = flags("bin").chain(flags("example")).collect();
        let message = match name {
            Some(name) => format!("{} has no {kind} called `{name}`", package.name),
            None => format!("{} has {} binaries", package.name, of_kind.len()),
        };
        match choices.is_empty() {
            true => Error::setup(message, "add a src/main.rs"),
            false => Error::setup(message, format!("choose one: {}", choices.join(", "))),
        }
    })
}

/// The features of each package in the tree, whose lines read `a,b|name v1.2.3 (place) (*)`.
fn features<'a>(metadata: &'a Metadata, tree: &str) -> FxHashMap<&'a str, BTreeSet<String>> {
    let mut by_label: FxHashMap<String, Vec<&Package>> = FxHashMap::default();
    for package in &metadata.packages {
        by_label.entry(format!("{} v{}", package.name, package.version)).or_default().push(package);
    }
    let parse = |line: &str| {
        let (features, rest) = line.trim_end_matches(" (*)").split_once('|')?;
        let (label, place) = rest.split_once(" (").map_or((rest, ""), |(a, b)| (a, b.strip_suffix(')').unwrap_or(b)));
        let is_there = |package: &&&Package| match &package.source {
            None => package.dir().as_os_str() == place,
            Some(source) => {
                source.strip_prefix("git+").map_or(place.is_empty(), |url| !place.is_empty() && url.starts_with(place))
            }
        };
        let namesakes = by_label.get(label)?;
        let package = namesakes.iter().find(is_there).unwrap_or(&namesakes[0]);
        Some((package.id.as_str(), features.split(',').filter(|f| !f.is_empty()).map(String::from).collect()))
    };
    tree.lines().filter_map(parse).collect()
}

/// The solution, then every library in its build.
fn link(metadata: &Metadata, root: &Package, target: &metadata::Target, tree: &str) -> Vec<Crate> {
    let features = features(metadata, tree);
    let nodes: FxHashMap<&str, &Node> = metadata.resolve.nodes.iter().map(|node| (node.id.as_str(), node)).collect();
    let libraries = metadata.packages.iter().filter_map(|package| Some((package, package.library()?)));
    let built = libraries.filter(|(package, lib)| features.contains_key(&*package.id) || lib.is("proc-macro"));
    let units: Vec<_> = std::iter::once((root, target)).chain(built).collect();
    let ids: FxHashMap<&str, CrateId> = units.iter().enumerate().skip(1).map(|(i, unit)| (&*unit.0.id, i)).collect();
    let describe = |&(package, target): &(&Package, &metadata::Target)| {
        let applies = |kind: Option<&str>| kind.is_none() || (kind == Some("dev") && target.is("example"));
        let edges = nodes.get(&*package.id).into_iter().flat_map(|node| &node.deps);
        let mut deps: BTreeMap<String, CrateId> = edges
            .filter(|edge| edge.dep_kinds.iter().any(|kind| applies(kind.kind.as_deref())))
            .filter_map(|edge| Some((edge.name.clone(), *ids.get(&*edge.pkg)?)))
            .collect();
        if let (true, Some(&own)) = (target.is("bin") || target.is("example"), ids.get(&*package.id)) {
            deps.insert(units[own].1.name.replace('-', "_"), own);
        }
        Crate {
            package: package.clone(),
            target: target.clone(),
            name: target.name.replace('-', "_"),
            edition: target.edition.parse().unwrap_or(2024),
            features: features.get(&*package.id).cloned().unwrap_or_default(),
            deps,
            build: OnceCell::new(),
        }
    };
    units.iter().map(describe).collect()
}
