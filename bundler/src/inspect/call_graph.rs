//! Which live code may call which, on the judge. As in pruning, a method is known only by its name.

use super::Program;
use super::branches::Branches;
use crate::index::{NodeId, NodeKind, Position, Reference};
use crate::syntax::Token;
use crate::syntax::item::impl_header;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct CallGraph<'a, 'g> {
    program: Program<'a, 'g>,
    branches: &'a Branches,
    members: FxHashMap<&'static str, Vec<NodeId>>,
    /// What any code may call without naming it: the members of std's traits, such as `drop` and `fmt`.
    implicit: Vec<NodeId>,
}

impl<'a, 'g> CallGraph<'a, 'g> {
    pub fn new(program: Program<'a, 'g>, branches: &'a Branches) -> Self {
        let index = program.index;
        let mut members: FxHashMap<&'static str, Vec<NodeId>> = FxHashMap::default();
        let mut declared = FxHashSet::default();
        let mut implicit = Vec::new();
        for &node in program.live.nodes.iter().filter(|&&node| index[node].place.position == Position::Members) {
            let (NodeKind::Function | NodeKind::Constant, Some(name)) = (&index[node].kind, index[node].name) else {
                continue;
            };
            members.entry(name).or_default().push(node);
            let mut holders = index.ancestors(node).map(|outer| &index[outer]);
            match holders.find(|holder| matches!(holder.kind, NodeKind::Trait | NodeKind::Impl)) {
                Some(holder) if matches!(holder.kind, NodeKind::Trait) => _ = declared.insert(Some(name)),
                Some(holder) if !impl_header(&holder.tokens).of_trait.is_empty() => implicit.push(node),
                _ => {}
            }
        }
        implicit.retain(|&node| !declared.contains(&index[node].name));
        CallGraph { program, branches, members, implicit }
    }

    /// All that may run on the judge.
    pub fn running(&self) -> Vec<NodeId> {
        self.reach([&self.program.live.main[..], &self.implicit].concat(), Branches::judge_skips)
    }

    /// The same, without what depends on a test of which computer this is.
    pub fn surely_running(&self) -> Vec<NodeId> {
        self.reach([&self.program.live.main[..], &self.implicit].concat(), Branches::judge_may_skip)
    }

    /// What may run between the start of `function` and its end, other than closures that it is given. The function
    /// itself is among these only if it is recursive.
    pub fn called_by(&self, function: NodeId) -> Vec<NodeId> {
        let direct = self.successors(function, Branches::judge_skips);
        self.reach([&direct[..], &self.implicit].concat(), Branches::judge_skips)
    }

    /// The functions and constants that a reference may mean.
    pub fn targets(&self, reference: &Reference) -> Vec<NodeId> {
        match reference {
            Reference::Path(_, resolution) => resolution.nodes().collect(),
            Reference::Member(name, usage) => {
                let namesakes = self.members.get(name.name()).into_iter().flatten().copied();
                namesakes.filter(|&member| usage.may_mean(&self.program.index[member].tokens)).collect()
            }
            &Reference::Nested(node) => vec![node],
            _ => Vec::new(),
        }
    }

    /// In the order in which pruning reached them.
    fn reach(&self, mut todo: Vec<NodeId>, skips: fn(&Branches, &Token) -> bool) -> Vec<NodeId> {
        let mut seen = FxHashSet::default();
        while let Some(id) = todo.pop() {
            let node = &self.program.index[id];
            let is_skipped = node.tokens.first().is_some_and(|first| skips(self.branches, first));
            if node.place.is_on_judge && !is_skipped && seen.insert(id) {
                todo.extend(self.successors(id, skips));
            }
        }
        self.program.live.nodes.iter().copied().filter(|node| seen.contains(node)).collect()
    }

    fn successors(&self, id: NodeId, skips: fn(&Branches, &Token) -> bool) -> Vec<NodeId> {
        let index = self.program.index;
        let is_statement =
            |&child: &NodeId| matches!(index[child].kind, NodeKind::Code | NodeKind::MacroCall(_) | NodeKind::Group);
        let mut next: Vec<NodeId> = index[id].children.iter().copied().filter(is_statement).collect();
        for reference in self.program.references(id) {
            if !reference.name().is_some_and(|name| skips(self.branches, name)) {
                next.extend(self.targets(reference));
            }
        }
        // The value of a `thread_local!` is in the call that declares it.
        if matches!(index[id].kind, NodeKind::Constant) && index[id].tokens.is_empty() {
            next.extend(index[id].place.parent);
        }
        next
    }
}
