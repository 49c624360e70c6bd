use super::check;
use crate::bodies::unused_bodies;
use crate::error::Cause;
use crate::index::{Index, NodeKind};
use crate::judge::Portability;
use crate::prune::{Bodies, Keep, Reachable, prune};
use crate::relocate::relocate;
use crate::render::{Draft, Readable, render};
use crate::rustc::Rustc;
use crate::testing::{Workspace, full_name};
use std::path::Path;

fn prepare(workspace: &Workspace) -> (Index<'_>, Reachable, Draft, Rustc) {
    let mut index = Index::new(&workspace.graph);
    let reachable = prune(&mut index, Keep::Nothing, &Bodies::default(), Portability::ToJudge).unwrap();
    let draft = render(&index, &relocate(&index, &reachable, None).unwrap(), Readable::Solution).unwrap();
    (index, reachable, draft, Rustc::find(Path::new("rustc"), Path::new(".")).unwrap())
}

#[test]
fn an_error_in_compact_code_is_told_at_its_source() {
    let workspace = Workspace::new("fn main() { kit::f(); }", "\n\npub fn f() -> u8 {\n    \"text\"\n}");
    let (index, reachable, mut draft, rustc) = prepare(&workspace);
    let error = check(&index, &reachable, &mut draft, &rustc, Portability::ToJudge).unwrap_err();
    assert_eq!(error.cause, Cause::Refused);
    assert!(error.to_string().contains("lib.rs:4:5\n   |     \"text\"\n   |     ^^^^^^"), "{error}");
}

#[test]
fn only_plain_bodies_that_are_never_instantiated_are_unused() {
    let workspace = Workspace::new(
        "fn main() { kit::Run::run(1u8); }",
        "pub trait Run { fn run(self); }
         impl Run for u8 { fn run(self) { called() } }
         impl Run for u16 { fn run(self) { plain(); constant(); opaque(); holds_impl() } }
         fn called() {}
         fn plain() {}
         const fn constant() {}
         fn opaque() -> impl Copy {}
         fn holds_impl() { impl Run for u32 { fn run(self) {} } }",
    );
    let (index, reachable, draft, rustc) = prepare(&workspace);
    let unused = unused_bodies(&index, &reachable, &draft, &rustc).unwrap();
    let bodies =
        index.nodes().filter(|(_, node)| matches!(node.kind, NodeKind::Body) && unused.contains(&node.tokens[0].id));
    let mut names: Vec<String> = bodies.map(|(body, _)| full_name(&index, body)).collect();
    names.sort();
    assert_eq!(names, ["kit::holds_impl::run", "kit::plain", "kit::run"]);
}
