//! Facts, and rules that derive more of them. Each fact is handled once, so the work is linear.

use crate::index::{Found, NodeId};
use crate::syntax::TokenId;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Live(NodeId),
    /// The members of this trait or inherent impl are live as soon as live code uses their names.
    MembersOffered(NodeId),
    /// Some item that was made from this one in a macro's body is live.
    TemplateUsed(TokenId),
    /// Live code names this rare module of std.
    ModuleNamed(&'static str),
    /// One of several facts holds; see [`Agenda::any`].
    AnyOf(usize),
}

/// The solution's token that led to a fact, if one did.
pub type Blame = Option<TokenId>;

struct Rule {
    unmet_conditions: usize,
    consequence: Fact,
}

#[derive(Default)]
pub struct Agenda {
    /// For the facts that are added from now on.
    pub blame: Blame,
    known: FxHashMap<Fact, Blame>,
    unhandled: VecDeque<Fact>,
    rules: Vec<Rule>,
    /// The rules that wait for each fact.
    waiting: FxHashMap<Fact, Vec<usize>>,
    alternatives: usize,
}

impl Agenda {
    pub fn add_with_blame(&mut self, fact: Fact, blame: Blame) {
        self.known.entry(fact).or_insert_with(|| {
            self.unhandled.push_back(fact);
            blame
        });
    }

    pub fn add(&mut self, fact: Fact) {
        self.add_with_blame(fact, self.blame);
    }

    pub fn mark(&mut self, node: NodeId) {
        self.add(Fact::Live(node));
    }

    /// Marks what a name was found to mean, and the imports on the way.
    pub fn mark_all(&mut self, found: &[Found]) {
        found.iter().flat_map(Found::needed_nodes).for_each(|node| self.mark(node));
    }

    pub fn is_live(&self, node: NodeId) -> bool {
        self.known.contains_key(&Fact::Live(node))
    }

    /// Adds `consequence` once all of `conditions` hold.
    pub fn when(&mut self, conditions: &[Fact], consequence: Fact) {
        let mut unmet_conditions = 0;
        for &condition in conditions.iter().filter(|condition| !self.known.contains_key(condition)) {
            self.waiting.entry(condition).or_default().push(self.rules.len());
            unmet_conditions += 1;
        }
        if unmet_conditions > 0 {
            self.rules.push(Rule { unmet_conditions, consequence });
        } else {
            let latest_blame = conditions.iter().map(|condition| self.known[condition]).max();
            self.add_with_blame(consequence, latest_blame.unwrap_or(self.blame));
        }
    }

    /// A fact that holds once one of `nodes` is live.
    pub fn any(&mut self, nodes: &[NodeId]) -> Fact {
        self.alternatives += 1;
        let any = Fact::AnyOf(self.alternatives);
        nodes.iter().for_each(|&node| self.when(&[Fact::Live(node)], any));
        any
    }

    /// The next fact to handle. Its blame passes to what follows from it.
    pub fn take_next(&mut self) -> Option<Fact> {
        let fact = self.unhandled.pop_front()?;
        self.blame = self.known[&fact];
        for number in self.waiting.remove(&fact).unwrap_or_default() {
            self.rules[number].unmet_conditions -= 1;
            if self.rules[number].unmet_conditions == 0 {
                self.add(self.rules[number].consequence);
            }
        }
        Some(fact)
    }
}
