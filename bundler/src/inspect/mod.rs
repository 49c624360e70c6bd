//! What the live code does with input, output and files. That decides its hazards, and whether its prints get a buffer.
//!
//! Only code that `main` can reach counts, whatever else a strategy keeps. Nothing here changes the index.

mod branches;
mod buffer;
mod call_graph;
mod fastout;
mod queries;
mod unix_paths;

pub use buffer::{PrintBuffer, print_buffer};
pub use fastout::refuse_old_fastout;

use crate::hazard::Hazard;
use crate::index::{Found, Index, MacroCall, NodeId, NodeKind, Reference, Resolution, Start};
use crate::known::std_library::{self, Effect};
use crate::prune::Reachable;
use crate::request::Request;
use crate::syntax::{Path, TokenId};
use branches::Branches;
use call_graph::CallGraph;

/// The code that `main` can reach.
#[derive(Clone, Copy)]
pub struct Program<'a, 'g> {
    pub index: &'a Index<'g>,
    pub live: &'a Reachable,
}

/// A path that leads to a part of std with an effect.
struct StdUse<'a> {
    node: NodeId,
    effect: Effect,
    path: &'a Path,
    start: Start,
    found: &'a Found,
}

/// A call of one of std's macros.
struct StdCall<'a> {
    node: NodeId,
    /// Its name in std.
    name: &'static str,
    call: &'a MacroCall,
    /// Whether it is called by its plain name, which a `macro_rules!` above it would take over.
    is_from_prelude: bool,
}

impl StdCall<'_> {
    fn is_print(&self) -> bool {
        matches!(self.name, "print" | "println")
    }
}

pub fn hazards(program: Program<'_, '_>, request: &Request) -> Vec<Hazard> {
    let branches = Branches::of(program);
    let calls = CallGraph::new(program, &branches);
    let running = calls.running();
    let mut hazards = fastout::hazards(program, &calls, &running);
    if request.interactive {
        hazards.extend(queries::hazards(program, &running));
    }
    if request.for_codeforces {
        hazards.extend(unix_paths::hazards(program, &branches, &calls));
    }
    // A macro's body gives the same words for each call.
    hazards.dedup();
    hazards
}

/// The first call of a macro that the judge's std lacks.
pub fn newer_std_macro(program: Program<'_, '_>) -> Option<TokenId> {
    let mut calls = program.std_calls(&program.live.nodes);
    let is_newer =
        |it: &StdCall<'_>| program.index[it.node].place.is_on_judge && !std_library::judge_has_macro(it.name);
    calls.find(is_newer).map(|it| it.call.path.last().id)
}

impl<'a> Program<'a, '_> {
    fn references(self, node: NodeId) -> &'a [Reference] {
        self.index.known_references(node).unwrap_or_default()
    }

    /// Whether a token is written in the solution or in one of the user's libraries.
    fn is_users(self, token: TokenId) -> bool {
        self.index.graph()[self.index.sources().krate(token)].is_local()
    }

    fn is_proconios(self, token: TokenId) -> bool {
        self.index.graph()[self.index.sources().krate(token)].package.name == "proconio"
    }

    fn place(self, token: TokenId) -> String {
        self.index.sources().file_and_line(token)
    }

    fn paths(self, node: NodeId) -> impl Iterator<Item = (&'a Path, &'a Resolution)> {
        self.references(node).iter().filter_map(|reference| match reference {
            Reference::Path(path, resolution) => Some((path, resolution)),
            _ => None,
        })
    }

    fn std_uses(self, nodes: &[NodeId]) -> Vec<StdUse<'a>> {
        let mut uses = Vec::new();
        for &node in nodes {
            for (path, resolution) in self.paths(node) {
                for found in &resolution.found {
                    let effect = found.outside_path().and_then(std_library::effect);
                    uses.extend(effect.map(|effect| StdUse { node, effect, path, start: resolution.start, found }));
                }
            }
        }
        uses
    }

    fn std_calls(self, nodes: &[NodeId]) -> impl Iterator<Item = StdCall<'a>> {
        nodes.iter().filter_map(move |&node| {
            let NodeKind::MacroCall(call) = &self.index[node].kind else { return None };
            let resolution = self.references(node).iter().find_map(|reference| match reference {
                Reference::Macro(resolution) => Some(resolution),
                _ => None,
            })?;
            let is_from_prelude = resolution.start == Start::Unknown && call.path.is_bare();
            let name = resolution.name_in_std().unwrap_or(call.name());
            call.arms.is_empty().then_some(StdCall { node, name, call, is_from_prelude })
        })
    }

    /// The functions that have `#[fastout]`, each with the attribute's name.
    fn fastouts(self, nodes: &[NodeId]) -> impl Iterator<Item = (NodeId, TokenId)> {
        nodes.iter().filter_map(move |&node| {
            self.references(node).iter().find_map(|reference| match reference {
                Reference::Fastout(attribute, _) => Some((node, *attribute)),
                _ => None,
            })
        })
    }

    /// Whether no `macro_rules!` macro made the node or was given it. Such a macro may repeat it, or take it apart.
    fn is_written_in_place(self, node: NodeId) -> bool {
        let is_expansion =
            |outer: NodeId| matches!(&self.index[outer].kind, NodeKind::MacroCall(it) if !it.arms.is_empty());
        !self.index.ancestors(node).any(is_expansion)
    }

    fn is_within(self, node: NodeId, holder: NodeId) -> bool {
        self.index.ancestors(node).any(|outer| outer == holder)
    }
}
