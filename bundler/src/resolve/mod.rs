//! Stage 1: ask Cargo which crates a solution may use, and with which features.
//!
//! `cargo metadata` knows where the sources are, but merges features over the whole workspace. `cargo tree` gives the
//! features of one package's build. Neither compiles anything.

mod build;
mod cargo;
mod graph;
mod manifest;

#[cfg(test)]
mod tests;

pub use build::Build;
pub use graph::{Crate, CrateId, Graph, SOLUTION};

use crate::edition::Edition;
use crate::error::{Error, Result};
use crate::request::Request;
use cargo_metadata::{self as cm, DependencyKind, Metadata, MetadataCommand, Package, PackageId, TargetKind};
use la_arena::Arena;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

type Features = BTreeSet<String>;

pub fn resolve(request: &Request) -> Result<Graph> {
    let manifest = std::path::absolute(&request.manifest).unwrap_or_else(|_| request.manifest.clone());
    let edges = if request.is_example { "normal,dev,no-proc-macro" } else { "normal,no-proc-macro" };
    let feature_flags: &[&str] = if request.default_features { &[] } else { &["--no-default-features"] };
    let tree = |package: &str| {
        let args = ["tree", "--prefix=none", "--format={f}|{p}", "--edges", edges, "--package", package];
        cargo::ask(&manifest, &[&args, feature_flags].concat())
    };
    let (json, tree_by_name) = std::thread::scope(|threads| {
        let tree = threads.spawn(|| tree(&request.package));
        let json = cargo::ask(&manifest, &["metadata", "--format-version=1", "--filter-platform", env!("HOST_TRIPLE")]);
        (json, tree.join().expect("running Cargo does not panic"))
    });
    let unreadable = |why: String| {
        Error::setup(format!("cannot read Cargo's view of {}: {why}", manifest.display()), "check `cargo metadata`")
    };
    let metadata = MetadataCommand::parse(json?).map_err(|error| unreadable(error.to_string()))?;
    let root = metadata.root_package().ok_or_else(|| unreadable("it has no [package]".into()))?;
    // A dependency may share the solution's name; the full id is never ambiguous.
    let tree = tree_by_name.or_else(|_| tree(&root.id.repr))?;
    let kind = if request.is_example { TargetKind::Example } else { TargetKind::Bin };
    let program = root.targets.iter().find(|target| target.kind.contains(&kind) && target.name == request.program);
    let program = program.ok_or_else(|| unreadable(format!("it has no {kind} called `{}`", request.program)))?;
    let crates = link(&metadata, root, program, &features(&metadata, &tree));
    let (workspace_root, target_dir) = (metadata.workspace_root.into(), metadata.target_directory.into());
    Ok(Graph { crates, feature_flags, workspace_root, target_dir })
}

/// The features of each package in the tree, whose lines read `a,b|name v1.2.3 (place) (*)`.
fn features<'a>(metadata: &'a Metadata, tree: &str) -> FxHashMap<&'a PackageId, Features> {
    let mut by_label: FxHashMap<String, Vec<&Package>> = FxHashMap::default();
    for package in &metadata.packages {
        by_label.entry(format!("{} v{}", package.name, package.version)).or_default().push(package);
    }
    let parse = |line: &str| {
        let (features, rest) = line.trim_end_matches(" (*)").split_once('|')?;
        let (label, place) = match rest.split_once(" (") {
            Some((label, place)) => (label, place.strip_suffix(')')),
            None => (rest, None),
        };
        let namesakes = by_label.get(label)?;
        let package = namesakes.iter().find(|package| is_at(package, place)).unwrap_or(&namesakes[0]);
        Some((&package.id, features.split(',').filter(|name| !name.is_empty()).map(String::from).collect()))
    };
    tree.lines().filter_map(parse).collect()
}

/// `cargo tree` gives a path dependency's folder, a git dependency's URL, and nothing for crates.io.
fn is_at(package: &Package, place: Option<&str>) -> bool {
    let Some(source) = &package.source else {
        return package.manifest_path.parent().map(|folder| folder.as_str()) == place;
    };
    match source.repr.strip_prefix("git+") {
        Some(url) => place.is_some_and(|place| url.starts_with(place)),
        None => place.is_none(),
    }
}

/// The solution, then every library in its build.
fn link(
    metadata: &Metadata,
    root: &Package,
    program: &cm::Target,
    features: &FxHashMap<&PackageId, Features>,
) -> Arena<Crate> {
    let describe = |package: &Package, target: &cm::Target| Crate {
        package: package.clone(),
        target: target.clone(),
        name: target.name.replace('-', "_"),
        edition: edition(target),
        features: features.get(&package.id).cloned().unwrap_or_default(),
        deps: BTreeMap::new(),
    };
    let mut crates = Arena::new();
    crates.alloc(describe(root, program));
    let mut libraries: FxHashMap<&PackageId, CrateId> = FxHashMap::default();
    for package in &metadata.packages {
        let is_library = |target: &&cm::Target| target.is_lib() || target.is_rlib() || target.is_dylib();
        let library = package.targets.iter().find(is_library).filter(|_| features.contains_key(&package.id));
        if let Some(target) = library.or(package.targets.iter().find(|target| target.is_proc_macro())) {
            libraries.insert(&package.id, crates.alloc(describe(package, target)));
        }
    }

    let nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    let edges: FxHashMap<&PackageId, &[cm::NodeDep]> = nodes.map(|node| (&node.id, &node.deps[..])).collect();
    for krate in crates.values_mut() {
        let applies = |edge: &cm::DepKindInfo| match edge.kind {
            DependencyKind::Development => krate.target.is_example(),
            kind => kind == DependencyKind::Normal,
        };
        let edges = edges.get(&krate.package.id).copied().unwrap_or_default();
        let edges = edges.iter().filter(|edge| edge.dep_kinds.iter().any(applies));
        krate.deps = edges.filter_map(|edge| Some((edge.name.clone(), *libraries.get(&edge.pkg)?))).collect();
    }
    if let Some(&own_library) = libraries.get(&root.id) {
        let name = crates[own_library].name.clone();
        crates[SOLUTION].deps.insert(name, own_library);
    }
    crates
}

fn edition(target: &cm::Target) -> Edition {
    match target.edition {
        cm::Edition::E2015 => Edition::E2015,
        cm::Edition::E2018 => Edition::E2018,
        cm::Edition::E2021 => Edition::E2021,
        _ => Edition::E2024,
    }
}
