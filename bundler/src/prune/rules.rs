//! When a node is needed although no code names it.

use super::Marker;
use crate::program::{Among, MACRO, NodeId, Place, Sort, TYPE, VALUE};
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::item::{generics, has_attribute, impl_header, is_boundary, outline};
use crate::syntax::{Id, Path, Token, Tokens, is_call};
use rustc_hash::{FxHashMap, FxHashSet};

/// The linker, not a path, reaches items with these attributes.
const LINKED: [&str; 5] = ["global_allocator", "no_mangle", "export_name", "used", "link_section"];
/// Code that never names these modules of std has no use for a registry trait's impls on their types, such as
/// sampling a `Duration`. None of the types has `Deref`, so without the impl a call cannot find another.
const RARE_MODULES: [&str; 3] = ["time", "num", "arch"];
/// Bounds the search through aliases, which may be circular in code that does not compile.
const ALIAS_DEPTH: usize = 8;

#[derive(Clone, Copy)]
pub enum Action {
    Mark(NodeId),
    /// Keep an inherent impl's members once they are named.
    Offer(NodeId),
}

#[derive(Default)]
pub struct Rules {
    /// Each rule's count of conditions still unmet.
    rules: Vec<(usize, Action)>,
    waiting: FxHashMap<NodeId, Vec<usize>>,
    /// Nodes below this have their rules, or are parked until their crate is reached.
    seen: usize,
    parked: FxHashMap<CrateId, Vec<NodeId>>,
    reached: FxHashSet<CrateId>,
    /// For an item in a macro's body, a node that is live if any item made from it is.
    templates: FxHashMap<Id, NodeId>,
    /// For each of [`RARE_MODULES`], a node that is live once live code names it.
    rare_modules: FxHashMap<&'static str, NodeId>,
}

impl Marker<'_, '_> {
    /// Acts once all of `conditions` are live.
    pub(super) fn when(&mut self, conditions: &[NodeId], action: Action) {
        let unmet: Vec<_> = conditions.iter().filter(|&&node| self.program.nodes[node].live.is_none()).collect();
        if unmet.is_empty() {
            let blames = conditions.iter().filter_map(|&node| self.program.nodes[node].live);
            self.blame = blames.max().unwrap_or(self.blame);
            return self.act(action);
        }
        unmet.iter().for_each(|&&node| self.rules.waiting.entry(node).or_default().push(self.rules.rules.len()));
        self.rules.rules.push((unmet.len(), action));
    }

    pub(super) fn wake(&mut self, node: NodeId) {
        for rule in self.rules.waiting.remove(&node).unwrap_or_default() {
            self.rules.rules[rule].0 -= 1;
            if let (0, action) = self.rules.rules[rule] {
                self.act(action);
            }
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Mark(node) => self.mark(node),
            Action::Offer(node) => self.offer_members(node),
        }
    }

    /// A node that stands for a condition, and holds no code.
    fn gate(&mut self) -> NodeId {
        let gate = self.program.add(Sort::Part, &[], &self.program.inside(self.program.crates[&SOLUTION].root));
        self.program.nodes[gate].span = Some((0, 0));
        gate
    }

    /// The node for the rare module of std that a path goes through, if it does.
    pub(super) fn rare_module(&mut self, path: &Path) -> Option<NodeId> {
        let name = path.segments.iter().map(Token::name).find(|name| RARE_MODULES.contains(name))?;
        let gate = self.rules.rare_modules.get(name).copied().unwrap_or_else(|| self.gate());
        self.rules.rare_modules.insert(name, gate);
        Some(gate)
    }

    pub(super) fn install_new_rules(&mut self) {
        while let Some(node) = self.program.nodes.get(self.rules.seen) {
            let (id, krate) = (self.rules.seen, node.place.krate);
            self.rules.seen += 1;
            let linked = &LINKED[..if self.program.graph.crates[krate].is_local() { LINKED.len() } else { 1 }];
            if linked.iter().any(|name| has_attribute(&node.tokens, name)) {
                self.mark(id);
            }
            match self.rules.reached.contains(&krate) {
                true => self.install(id),
                false => self.rules.parked.entry(krate).or_default().push(id),
            }
        }
    }

    /// By the orphan rule, a crate's impls can only matter once something in it is live.
    pub(super) fn install_parked_rules(&mut self, krate: CrateId) {
        self.rules.reached.insert(krate);
        self.rules.parked.remove(&krate).unwrap_or_default().into_iter().for_each(|node| self.install(node));
    }

    fn install(&mut self, id: NodeId) {
        let node = &self.program.nodes[id];
        let (tokens, place, sort) = (node.tokens.clone(), node.place.clone(), node.sort.clone());
        let Some(parent) = place.parent else { return };
        let is_arm = matches!(self.program.nodes[parent].sort, Sort::Macro(_));
        let is_root = match sort {
            Sort::Code | Sort::Broken(_) => place.among != Among::Members && node.name.is_empty(),
            Sort::Value => node.name == "_" || LINKED.iter().any(|name| has_attribute(&tokens, name)),
            _ => false,
        };
        let is_kept = self.is_whole(place.krate) && !matches!(sort, Sort::Import(_) | Sort::Part);
        match node.span {
            _ if is_root => self.mark(id),
            _ if is_arm => {}
            None => self.when(&[parent], Action::Mark(id)),
            Some(_) if is_kept => self.when(&[parent], Action::Mark(id)),
            // The macro's body keeps the item for every call or for none.
            Some((first, last)) if self.program.template_items.contains_key(&last) => {
                let gate = self.rules.templates.get(&first).copied().unwrap_or_else(|| self.gate());
                self.rules.templates.insert(first, gate);
                self.when(&[id], Action::Mark(gate));
                self.when(&[gate, parent], Action::Mark(id));
            }
            Some(_) => {}
        }
        match sort {
            Sort::Import(_) if self.is_whole(place.krate) => self.keep_if_free(id),
            Sort::Impl => {
                let header = tokens.splitn(2, |token| token.is("impl")).last().unwrap_or_default();
                let conditions = self.impl_conditions(header, &place);
                let is_inherent = impl_header(header).of_trait.is_empty();
                self.when(&conditions, if is_inherent { Action::Offer(id) } else { Action::Mark(id) });
            }
            Sort::Value if self.program.nodes[id].live.is_none() => self.watch_inner_impls(id, &tokens, &place),
            _ => {}
        }
    }

    /// In code that stays as written, so does an import that brings in no other crate.
    fn keep_if_free(&mut self, import: NodeId) {
        let spaces = [TYPE, VALUE, MACRO].into_iter();
        let found: Vec<_> = spaces.flat_map(|space| self.program.meanings(import, space)).collect();
        let krate = self.program.nodes[import].place.krate;
        let mut nodes = found.iter().flat_map(|hit| hit.node.iter().chain(&hit.via));
        if nodes.all(|&node| self.program.nodes[node].place.krate == krate) {
            self.mark(import);
        }
    }

    /// An impl matters once its trait, and every type that it is for, are live.
    fn impl_conditions(&mut self, header: &[Token], place: &Place) -> Vec<NodeId> {
        let (header, mut conditions) = (impl_header(header), Vec::new());
        let (of_trait, arguments) = header.of_trait.split_at(header.of_trait.iter().take_while(|t| !t.is("<")).count());
        self.named_types(of_trait, &[], place, 0, &mut conditions);
        let (is_std_trait, is_local) = (conditions.is_empty(), self.program.graph.crates[place.krate].is_local());
        // The user's own traits may take marker types that only inference ever names.
        if is_std_trait || !is_local {
            self.named_types(arguments, &header.parameters, place, 0, &mut conditions);
        }
        // Likewise `Tree::new()` may infer the arguments of `impl Tree<Sum>`.
        let (outer, known) =
            (header.for_type.split(|token| token.is("<")).next().unwrap_or_default(), conditions.len());
        self.named_types(outer, &header.parameters, place, 0, &mut conditions);
        if !is_local || conditions[known..].iter().all(|&node| matches!(self.program.nodes[node].sort, Sort::Part)) {
            self.named_types(header.for_type, &header.parameters, place, 0, &mut conditions);
        }
        if is_std_trait || is_local {
            conditions.retain(|node| self.rules.rare_modules.values().all(|gate| gate != node));
        }
        conditions
    }

    /// Adds the bundled types and traits that `tokens` name, looking through aliases.
    fn named_types(&mut self, tokens: &[Token], skip: &[&str], place: &Place, depth: usize, named: &mut Vec<NodeId>) {
        // A projection such as `<A as B>::C` need not involve `A` or `B` at all.
        let mut index = if tokens.iter().any(|token| token.is("as")) { tokens.len() } else { 0 };
        while let Some(token) = tokens.get(index) {
            let Some((path, end)) = Path::parse(tokens, index) else {
                if matches!(token.text, "(" | "[") && !is_call(tokens, index) {
                    let types = token.inner().split(|token| token.is(";")).next().unwrap_or_default();
                    self.named_types(types, skip, place, depth, named);
                }
                index += 1;
                continue;
            };
            index = end;
            if skip.contains(&path.segments[0].name()) || matches!(tokens.at(end), "!" | "=") {
                continue;
            }
            let found = self.program.resolve(&path, TYPE, place, false).found;
            let Some(mut options) = found.iter().map(|hit| hit.node).collect::<Option<Vec<_>>>() else {
                let import =
                    found.iter().flat_map(|hit| &hit.via).next().map(|&node| self.program.nodes[node].sort.clone());
                named.extend(self.rare_module(if let Some(Sort::Import(import)) = &import {
                    &import.path
                } else {
                    &path
                }));
                continue;
            };
            options.dedup();
            let is_nominal = |&option: &NodeId| matches!(self.program.nodes[option].sort, Sort::Type(_) | Sort::Trait);
            match options[..] {
                [only] if is_nominal(&only) => named.push(only),
                [alias] if matches!(self.program.nodes[alias].sort, Sort::Alias) && depth < ALIAS_DEPTH => {
                    let alias = &self.program.nodes[alias];
                    let (tokens, inner) = (alias.tokens.clone(), alias.place.clone());
                    let after_name = outline(&tokens, 0).and_then(|item| tokens.get(item.keyword + 2..));
                    let (parameters, value) = generics(after_name.unwrap_or_default());
                    self.named_types(value, &parameters, &inner, depth + 1, named);
                }
                [_, _, ..] if options.iter().all(is_nominal) => {
                    let any = self.gate();
                    options.iter().for_each(|&option| self.when(&[option], Action::Mark(any)));
                    named.push(any);
                }
                _ => {}
            }
        }
    }

    /// An impl inside a function or constant applies everywhere, even if nothing uses what holds it.
    fn watch_inner_impls(&mut self, node: NodeId, tokens: &[Token], place: &Place) {
        let (mut headers, mut own_types, mut calls) = (Vec::new(), Vec::new(), Vec::new());
        for body in tokens.iter().filter(|token| token.is("{")) {
            body.inner().walk(&mut |tokens| {
                for (index, token) in tokens.iter().enumerate() {
                    match token.text {
                        "struct" | "enum" | "union" | "trait" => own_types.push(tokens.at(index + 1)),
                        "impl" if starts_impl(tokens, index) => {
                            headers.extend(outline(tokens, index).map(|item| tokens[index + 1..item.end - 1].to_vec()));
                        }
                        "!" if index > 0 && is_boundary(tokens, index - 1) => calls.push(tokens[index - 1].name()),
                        _ => {}
                    }
                }
            });
        }
        for header in headers.iter().filter(|header| !header.iter().any(|token| own_types.contains(&token.text))) {
            let conditions = self.impl_conditions(header, place);
            self.when(&conditions, Action::Mark(node));
        }
        let mut makes_impl = false;
        for definition in calls.iter().flat_map(|name| self.program.textual(name, place)) {
            let rules = &self.program.nodes[definition].tokens;
            rules.walk(&mut |tokens| makes_impl |= (0..tokens.len()).any(|index| starts_impl(tokens, index)));
        }
        if makes_impl && own_types.is_empty() && self.program.graph.crates[place.krate].is_local() {
            self.mark(node);
        }
    }
}

fn starts_impl(tokens: &[Token], index: usize) -> bool {
    tokens[index].is("impl") && (is_boundary(tokens, index) || tokens.before(index, 1) == "unsafe")
}
