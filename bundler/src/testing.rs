//! Small inputs for the unit tests of each stage.

use crate::index::{Index, NodeId};
use crate::judge::Portability;
use crate::prune::{Bodies, Keep, prune};
use crate::relocate::relocate;
use crate::render::{Draft, Readable, render};
use crate::request::Request;
use crate::resolve::{Graph, resolve};
use crate::syntax::{DocComments, Token, TokenId, intern, lex};
use tempfile::TempDir;

pub fn tokens(text: &str) -> Vec<Token> {
    lex(intern(text), TokenId::NOWHERE, DocComments::Layout).unwrap().inner().to_vec()
}

/// A solution `sol` and its library `kit`, both of edition 2021. Of the features `on` and `off`, the first is on.
pub struct Workspace {
    pub graph: Graph,
    _folder: TempDir,
}

impl Workspace {
    pub fn new(main: &str, library: &str) -> Workspace {
        let folder = tempfile::tempdir().unwrap();
        let package = |name: &str| format!("[package]\nname = \"{name}\"\nedition = \"2021\"\n");
        let dependency = "[dependencies]\nkit = { path = \"kit\", features = [\"on\"] }\n";
        let files = [
            (
                "Cargo.toml",
                package("sol") + dependency + "[workspace]\n[lints.rust]\nunused = \"allow\"\nwarnings = \"deny\"\n",
            ),
            ("src/main.rs", main.into()),
            ("kit/Cargo.toml", package("kit") + "[features]\non = []\noff = []\n"),
            ("kit/src/lib.rs", library.into()),
        ];
        for (path, text) in files {
            let path = folder.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let graph = resolve(&Request::new("sol", folder.path().join("Cargo.toml"), "sol")).unwrap();
        Workspace { graph, _folder: folder }
    }

    /// All stages but the check.
    pub fn draft(&self, readable: Readable) -> Draft {
        let mut index = Index::new(&self.graph);
        let reachable = prune(&mut index, Keep::Solution, &Bodies::default(), Portability::ToJudge).unwrap();
        render(&index, &relocate(&index, &reachable, None).unwrap(), readable).unwrap()
    }
}

/// Such as `kit::a::f`.
pub fn full_name(index: &Index<'_>, node: NodeId) -> String {
    let mut names: Vec<&str> = index.ancestors(node).filter_map(|outer| index[outer].name).collect();
    names.reverse();
    names.join("::")
}
