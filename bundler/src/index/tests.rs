use super::{Found, Index, Namespace};
use crate::resolve::SOLUTION;
use crate::syntax::Path;
use crate::testing::{Workspace, full_name, tokens};

/// What `path` may mean at the top of the solution.
fn meanings(workspace: &Workspace, path: &str, namespace: Namespace) -> Vec<String> {
    let mut index = Index::new(&workspace.graph);
    let root = index.root(SOLUTION);
    let (path, _) = Path::parse(&tokens(path), 0).unwrap();
    let found = index.resolve(&path, namespace, &index.inside(root)).found;
    let describe = |hit: &Found| match hit.node() {
        Some(node) => full_name(&index, node),
        None => hit.outside_path().unwrap().join("::"),
    };
    let mut names: Vec<String> = found.iter().map(describe).collect();
    names.sort();
    names.dedup();
    names
}

#[test]
fn names_resolve_through_imports_globs_and_macros() {
    let workspace = Workspace::new(
        "use kit::*; use kit::a::g as renamed;",
        "pub mod a { pub fn f() {} pub fn g() {} pub fn hidden() {} pub use crate::*; }
         pub use a::*;
         fn hidden() {}
         macro_rules! make { ($name:ident) => { pub fn $name() {} } }
         make!(made);
         #[cfg(feature = \"on\")] pub fn on() {}
         #[cfg(any(feature = \"off\", debug_assertions))] pub fn off() {}
         #[cfg(unix)] pub fn either() {}
         #[cfg(not(unix))] pub use a::f as either;",
    );
    for (path, expected) in [
        ("f", &["kit::a::f"][..]),
        ("renamed", &["kit::a::g"]),
        ("a::made", &["kit::made"]),
        ("on", &["kit::on"]),
        ("either", &["kit::a::f", "kit::either"]),
        ("off", &[]),
        ("hidden", &[]),
    ] {
        assert_eq!(meanings(&workspace, path, Namespace::Value), expected, "{path}");
    }
}

#[test]
fn a_path_into_std_is_known_in_full() {
    let workspace = Workspace::new("use std::*; use os::unix as u;", "");
    assert_eq!(meanings(&workspace, "iter::Once", Namespace::Type), ["std::iter::Once"]);
    assert_eq!(meanings(&workspace, "u::io", Namespace::Type), ["std::os::unix::io"]);
}

#[test]
fn macro_use_brings_only_what_it_lists() {
    let library = "#[macro_export] macro_rules! a { () => {} } #[macro_export] macro_rules! b { () => {} }";
    let workspace = Workspace::new("#[macro_use(a)] extern crate kit;", library);
    assert_eq!(meanings(&workspace, "a", Namespace::Macro), ["kit::a"]);
    assert!(meanings(&workspace, "b", Namespace::Macro).is_empty());
}

#[test]
fn a_crate_is_read_on_demand_and_a_node_is_scanned_once() {
    let workspace = Workspace::new("fn main() -> kit::A { vec![] }", "pub struct A;");
    let mut index = Index::new(&workspace.graph);
    let root = index.root(SOLUTION);
    assert_eq!(index.crates().len(), 1);
    let main = index[root].children[0];
    index.references(main).unwrap();
    assert_eq!(index.crates().len(), 2);
    let nodes = index.nodes().count();
    index.references(main).unwrap();
    assert_eq!(index.nodes().count(), nodes);
}
