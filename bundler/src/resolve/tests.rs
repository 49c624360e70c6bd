use super::{Build, SOLUTION};
use crate::edition::Edition;
use crate::testing::Workspace;

#[test]
fn the_graph_has_each_crates_features_edition_and_settings() {
    let Workspace { graph, .. } = &Workspace::new("fn main() {}", "");
    let kit = graph[SOLUTION].deps["kit"];
    assert_eq!(Vec::from_iter(&graph[kit].features), ["on"]);
    assert_eq!(graph[SOLUTION].edition, Edition::E2021);
    assert_eq!(Vec::from_iter(graph.closure(SOLUTION)), [SOLUTION, kit]);
    assert_eq!(graph.relaxed_lints(), ["unused"]);
    assert_eq!(graph.env(kit, &Build::default(), "CARGO_PKG_NAME").as_deref(), Some("kit"));
    assert_eq!(graph.env(kit, &Build::default(), "PATH"), None);
}
