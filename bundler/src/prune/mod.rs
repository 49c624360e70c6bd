//! Stage 3: mark what the solution can reach. Whatever stays unmarked is cut.
//!
//! Marking a node scans its code ([`scan`]), which marks what that names. Nodes that nothing names, such as impls and
//! methods, wait on conditions instead ([`rules`], [`members`]). Each node is handled once, so the work is linear.

mod attributes;
mod members;
mod portable;
mod rules;
mod scan;
mod std_macros;

use crate::error::{Error, Result};
use crate::lookup::Found;
use crate::program::{NodeId, Program, Sort, VALUE};
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::item::{has_attribute, skip_attributes};
use crate::syntax::{Id, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

const NATIVE_HELP: &str = "the judge compiles one Rust file and links only std; do without this crate";

/// Which crates keep all their items, needed or not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Nothing,
    Solution,
    LocalCrates,
}

/// Marks the live nodes and records the cuts. Returns the refusal that is due if rustc accepts the result even though
/// a macro call could not be followed; usually such a call is a mistake, which rustc explains better.
pub fn prune(program: &mut Program<'_>, keep: Keep) -> Result<Option<Error>> {
    let root = program.root(SOLUTION);
    let (queue, rules, members) = Default::default();
    let mut marker = Marker { program, keep, queue, blame: 0, rules, members, unfollowed: None };
    marker.mark(root);
    if let Some(scope) = marker.program.contents(root) {
        let main = marker.program.lexical("main", VALUE, scope);
        marker.mark_all(&main);
    }
    let mut searched = FxHashSet::default();
    while let Some(krate) = marker.program.crates.keys().copied().find(|krate| !searched.contains(krate)) {
        searched.insert(krate);
        marker.load_linked(krate);
        marker.run()?;
    }
    let unfollowed = marker.unfollowed;
    record_cuts(program);
    Ok(unfollowed)
}

struct Marker<'p, 'g> {
    program: &'p mut Program<'g>,
    keep: Keep,
    queue: VecDeque<NodeId>,
    /// The solution's token that led to the work in hand.
    blame: Id,
    rules: rules::Rules,
    members: members::Members,
    unfollowed: Option<Error>,
}

impl Marker<'_, '_> {
    fn mark(&mut self, node: NodeId) {
        if self.program.nodes[node].live.is_none() {
            self.program.nodes[node].live = Some(self.blame);
            self.queue.push_back(node);
        }
    }

    fn mark_all(&mut self, found: &[Found]) {
        found.iter().flat_map(|hit| hit.node.iter().chain(&hit.via)).for_each(|&node| self.mark(node));
    }

    fn is_whole(&self, krate: CrateId) -> bool {
        match self.keep {
            Keep::Nothing => false,
            Keep::Solution => krate == SOLUTION,
            Keep::LocalCrates => self.program.graph.crates[krate].is_local(),
        }
    }

    fn run(&mut self) -> Result<()> {
        loop {
            self.install_new_rules();
            let screens = std::mem::take(&mut self.program.lookups.screens);
            self.mark_all(&screens);
            let Some(node) = self.queue.pop_front() else { return Ok(()) };
            self.blame = self.program.nodes[node].live.unwrap_or(0);
            self.visit(node).map_err(|error| self.with_blame(error, node))?;
        }
    }

    fn with_blame(&self, error: Error, node: NodeId) -> Error {
        match self.blame == 0 || self.program.nodes[node].place.krate == SOLUTION {
            true => error,
            false => error.with_note(&format!("the solution needs it for {}", self.program.word_and_place(self.blame))),
        }
    }

    fn visit(&mut self, node: NodeId) -> Result<()> {
        let (tokens, place) = (self.program.nodes[node].tokens.clone(), self.program.inside(node));
        self.wake(node);
        match self.program.nodes[node].place.parent {
            Some(parent) => self.mark(parent),
            None => self.reach(place.krate)?,
        }
        match self.program.nodes[node].sort.clone() {
            Sort::Broken(error) => return Err((*error).clone()),
            Sort::ProcMacro => return Err(self.proc_macro_refusal(node, tokens[0].id)),
            Sort::Import(import) => return self.visit_import(node, &import),
            Sort::Module(_) | Sort::Part => return self.scan(&tokens, &place),
            Sort::Macro(_) => {
                self.program.relocate_definition(node);
                return self.scan(&tokens[..skip_attributes(&tokens, 0)], &place);
            }
            Sort::Call(call) => {
                self.enter(place.scope);
                return self.visit_call(node, &call);
            }
            Sort::Foreign => self.refuse_native(node)?,
            Sort::Trait => self.offer_members(node),
            Sort::Impl => self.link_members(node),
            Sort::Type(_) | Sort::Alias | Sort::Value | Sort::Code => {}
        }
        self.enter(place.scope);
        self.scan(&tokens, &place)
    }

    /// The first time that anything in a crate is needed.
    fn reach(&mut self, krate: CrateId) -> Result<()> {
        let graph = self.program.graph;
        let start = self.program.crates[&krate].files.first().map(|file| file.id);
        if let (Some(start), Some((reason, help))) = (start, crate::builtin::refusal(&graph.crates[krate])) {
            return Err(self.program.refusal(start, reason, help));
        }
        if let (Some(start), Some(library)) = (start, graph.build(krate)?.linked_libs.first()) {
            let reason = format!("its build script links the native library `{library}`");
            return Err(self.program.refusal(start, &reason, NATIVE_HELP));
        }
        self.install_parked_rules(krate);
        Ok(())
    }

    /// The user's own `extern` blocks may name what the judge's C library has; a registry crate's are for this system.
    fn refuse_native(&self, node: NodeId) -> Result<()> {
        let block = &self.program.nodes[node];
        let is_rust = block.tokens.last().is_some_and(|abi| abi.is("\"Rust\""));
        let is_local = self.program.graph.crates[block.place.krate].is_local();
        match has_attribute(&block.tokens, "link") || !(is_rust || is_local) {
            true => Err(self.program.refusal(block.tokens[0].id, "this calls native code", NATIVE_HELP)),
            false => Ok(()),
        }
    }

    /// rustc links a crate that is named anywhere, even in dead code, and it may then set the allocator.
    fn load_linked(&mut self, krate: CrateId) {
        let crates = &self.program.graph.crates;
        let is_unseen = |dep: CrateId| crates[dep].is_local() && !self.program.crates.contains_key(&dep);
        let deps = crates[krate].deps.iter().filter(|(_, dep)| is_unseen(**dep));
        let mut unseen: FxHashMap<&str, CrateId> = deps.map(|(name, &dep)| (name.as_str(), dep)).collect();
        let mut named = Vec::new();
        if !unseen.is_empty() {
            self.program.crates[&krate].files.walk(&mut |tokens| {
                let is_path =
                    |&at: &usize| tokens.at(at + 1) == "::" || matches!(tokens.before(at, 1), "use" | "crate");
                named.extend((0..tokens.len()).filter(is_path).filter_map(|at| unseen.remove(tokens[at].name())));
            });
        }
        named.into_iter().for_each(|dep| _ = self.program.root(dep));
    }
}

/// A span is cut when none of the nodes that share it is live.
fn record_cuts(program: &mut Program<'_>) {
    let (live, dead): (Vec<_>, Vec<_>) = program.nodes.iter().partition(|node| node.live.is_some());
    let mut needed: FxHashSet<Id> = live.iter().filter_map(|node| node.span).map(|(first, _)| first).collect();
    // A macro that is imported and never called still needs an arm.
    for node in live.iter().filter(|node| matches!(node.sort, Sort::Macro(_))) {
        let arms = || node.children.iter().map(|&arm| &program.nodes[arm]);
        if arms().all(|arm| arm.live.is_none()) {
            needed.extend(arms().take(1).filter_map(|arm| arm.span).map(|(first, _)| first));
        }
    }
    let cuts = dead.iter().filter_map(|node| node.span).filter(|(first, _)| *first != 0 && !needed.contains(first));
    program.edits.cuts = cuts.collect();
}
