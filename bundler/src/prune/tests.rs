use super::agenda::{Agenda, Fact};
use super::{Bodies, Keep, prune};
use crate::index::{Index, NodeKind};
use crate::judge::Portability;
use crate::testing::{Workspace, full_name};

/// The live functions and constants, sorted.
fn live(index: &mut Index<'_>, keep: Keep, unused: &Bodies) -> String {
    let mut nodes = prune(index, keep, unused, Portability::ToJudge).unwrap().nodes;
    nodes.retain(|&node| matches!(index[node].kind, NodeKind::Function | NodeKind::Constant));
    let mut names: Vec<String> = nodes.into_iter().map(|node| full_name(index, node)).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn a_rule_waits_for_all_of_its_conditions() {
    let [a, b, both] = ["a", "b", "both"].map(Fact::ModuleNamed);
    let mut agenda = Agenda::default();
    agenda.when(&[a, b], both);
    agenda.add(a);
    assert_eq!([agenda.take_next(), agenda.take_next()], [Some(a), None]);
    agenda.add(b);
    agenda.add(a);
    assert_eq!([agenda.take_next(), agenda.take_next(), agenda.take_next()], [Some(b), Some(both), None]);
}

#[test]
fn members_wait_for_their_names_and_impls_for_their_types() {
    let workspace = Workspace::new(
        "fn main() { kit::A.called(1); }",
        "pub struct A; pub struct B;
         impl A { pub fn called(&self, _: u8) {} pub fn other(&self) {} }
         impl B { pub fn called(&self, _: u8) {} }
         impl Drop for A { fn drop(&mut self) {} }
         impl Default for B { fn default() -> B { B } }",
    );
    let mut index = Index::new(&workspace.graph);
    assert_eq!(live(&mut index, Keep::Nothing, &Bodies::default()), "kit::called kit::drop sol::main");
}

#[test]
fn one_index_serves_every_strategy() {
    let workspace = Workspace::new(
        "fn main() { kit::make!(); } fn spare() { println!(\"{}\", kit::f()); }",
        "pub fn f() -> u8 { g() } fn g() -> u8 { 1 } fn h() {}
         #[macro_export] macro_rules! make { () => { const MADE: u8 = 1; } }",
    );
    let mut index = Index::new(&workspace.graph);
    for (keep, expected) in [
        (Keep::LocalCrates, "kit::f kit::g kit::h sol::main sol::main::MADE sol::spare"),
        (Keep::LocalMacros, "kit::f kit::g sol::main sol::main::MADE sol::spare"),
        (Keep::Solution, "kit::f kit::g sol::main sol::main::MADE sol::spare"),
        (Keep::Nothing, "sol::main"),
    ] {
        assert_eq!(live(&mut index, keep, &Bodies::default()), expected, "{keep:?}");
    }
    let (_, f) = index.nodes().find(|(_, node)| node.name == Some("f")).unwrap();
    let unused = Bodies::from_iter(f.tokens.last().map(|body| body.id));
    assert_eq!(live(&mut index, Keep::Solution, &unused), "kit::f sol::main sol::main::MADE sol::spare");
}

#[test]
fn the_users_macros_lose_named_items_only_when_asked() {
    let library = "macro_rules! make { () => { pub fn f() {} pub fn spare() {} } } make!();";
    let workspace = Workspace::new("fn main() { kit::f() }", library);
    let mut index = Index::new(&workspace.graph);
    assert_eq!(live(&mut index, Keep::LocalMacros, &Bodies::default()), "kit::f kit::spare sol::main");
    assert_eq!(live(&mut index, Keep::Solution, &Bodies::default()), "kit::f sol::main");
}
