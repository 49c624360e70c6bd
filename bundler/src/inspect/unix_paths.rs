//! Paths such as `/dev/stdin` that the solution would open on the judge, which runs Windows.
//!
//! A path counts if it is in the arguments of a call that opens a file, itself or through variables and constants. Code
//! that goes on without the file is fine, unless the file is its input or output.

use super::Program;
use super::branches::{Branches, binding};
use super::call_graph::CallGraph;
use crate::hazard::{Hazard, HazardKind};
use crate::index::{NodeId, NodeKind, Reference};
use crate::known::std_library::Effect;
use crate::syntax::{Token, TokenId, TokenKind, Tokens};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const FOLDERS: [&str; 14] =
    ["dev", "proc", "sys", "tmp", "etc", "usr", "var", "opt", "bin", "mnt", "run", "home", "root", "Users"];
const STANDARD_STREAMS: [&str; 5] = ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/"];
const HELP: &str = "use `std::io::stdin()` and `println!`, or put this code under `#[cfg(not(ONLINE_JUDGE))]`";

#[derive(Clone)]
struct UnixPath {
    text: String,
    literal: TokenId,
}

/// The variables and constants in scope, innermost last, with the path that each holds.
type Bindings = Vec<(&'static str, Option<UnixPath>)>;

/// A call that opens a file.
#[derive(Clone, Copy)]
struct Opening {
    node: NodeId,
    /// Whether the program fails if the file cannot be opened.
    is_required: bool,
}

pub fn hazards(program: Program<'_, '_>, branches: &Branches, calls: &CallGraph<'_, '_>) -> Vec<Hazard> {
    let running = calls.surely_running();
    let mut search = Search { program, branches, calls, openings: FxHashMap::default(), opened: BTreeMap::new() };
    search.find_openings(&running);
    if search.openings.is_empty() {
        return Vec::new();
    }
    let constants = running.iter().map(|&node| &program.index[node]).filter(|it| matches!(it.kind, NodeKind::Constant));
    let mut bindings: Bindings =
        constants.filter_map(|it| Some((it.name?, search.path_in(&it.tokens, &Vec::new())))).collect();
    bindings.sort_by_key(|(_, path)| path.is_some());
    let references = running.iter().flat_map(|&node| program.references(node));
    let mut by_name: FxHashMap<TokenId, Vec<&Reference>> = FxHashMap::default();
    for reference in references {
        if let Some(name) = reference.name() {
            by_name.entry(name.id).or_default().push(reference);
        }
    }
    for &node in &running {
        search.visit(&program.index[node].tokens, &by_name, &mut bindings);
    }
    let hazard = |(literal, text)| {
        let message =
            format!("{} opens {text:?}, and the judge runs Windows, which has no such file", program.place(literal));
        Hazard::new(HazardKind::FailsOnJudge, message, HELP)
    };
    search.opened.into_iter().map(hazard).collect()
}

struct Search<'a, 'g> {
    program: Program<'a, 'g>,
    branches: &'a Branches,
    calls: &'a CallGraph<'a, 'g>,
    /// By the name of the function that is called.
    openings: FxHashMap<TokenId, Opening>,
    opened: BTreeMap<TokenId, String>,
}

impl Search<'_, '_> {
    fn find_openings(&mut self, running: &[NodeId]) {
        for used in self.program.std_uses(running).into_iter().filter(|it| it.effect == Effect::Files) {
            self.program.index[used.node].tokens.walk(&mut |tokens| {
                for (at, name) in tokens.iter().enumerate() {
                    let is_method = name.is("open") && tokens.before(at, 1) == ".";
                    let opens = (name.id == used.path.last().id || is_method) && tokens.at(at + 1) == "(";
                    if opens && !self.branches.judge_may_skip(name) {
                        let is_required = tokens.at(at + 2) == "?" || matches!(tokens.at(at + 3), "unwrap" | "expect");
                        self.openings.insert(name.id, Opening { node: used.node, is_required });
                    }
                }
            });
        }
    }

    fn visit(&mut self, tokens: &[Token], references: &FxHashMap<TokenId, Vec<&Reference>>, bindings: &mut Bindings) {
        let outer_bindings = bindings.len();
        // A variable is in scope after its statement.
        let mut declared = None;
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| !self.branches.judge_may_skip(token)) {
            if let Some((name, value)) = binding(tokens, at) {
                let is_contents = value.has(&|token| self.openings.contains_key(&token.id));
                declared = Some((name, self.path_in(value, bindings).filter(|_| !is_contents)));
            } else if token.is(";") {
                bindings.extend(declared.take());
            } else if token.is_name()
                && tokens.at(at + 1) == "("
                && let Some(path) = self.path_in(tokens[at + 1].inner(), bindings)
            {
                let is_stream = STANDARD_STREAMS.iter().any(|stream| path.text.starts_with(stream));
                let openings = self.openings_by(token, references.get(&token.id).map_or(&[], Vec::as_slice));
                if openings.iter().any(|opening| opening.is_required || is_stream) {
                    self.opened.insert(path.literal, path.text);
                }
            }
            self.visit(token.inner(), references, bindings);
        }
        bindings.truncate(outer_bindings);
    }

    /// The files that a call of `name` opens, itself or in the user's functions.
    fn openings_by(&self, name: &Token, references: &[&Reference]) -> Vec<Opening> {
        if let Some(&opening) = self.openings.get(&name.id) {
            return vec![opening];
        }
        let functions = references.iter().flat_map(|reference| self.calls.targets(reference));
        let called: Vec<NodeId> = functions.flat_map(|function| self.calls.called_by(function)).collect();
        self.openings.values().copied().filter(|opening| called.contains(&opening.node)).collect()
    }

    fn path_in(&self, tokens: &[Token], bindings: &Bindings) -> Option<UnixPath> {
        tokens.iter().filter(|token| !self.branches.judge_may_skip(token)).find_map(|token| match token.kind {
            TokenKind::Literal if token.text.contains("\"/") => {
                let text = token.string()?;
                let folder = text.strip_prefix('/')?.split('/').next()?;
                FOLDERS.contains(&folder).then_some(UnixPath { text, literal: token.id })
            }
            TokenKind::Ident => bindings.iter().rfind(|(name, _)| *name == token.name())?.1.clone(),
            _ => self.path_in(token.inner(), bindings),
        })
    }
}
