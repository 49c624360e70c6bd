//! Reads live code for what it names.

use super::Marker;
use super::members::Usage;
use crate::error::Result;
use crate::load::Purpose;
use crate::lookup::{Found, Resolution, Start};
use crate::program::{Among, Call, Import, ImportForm, MACRO, NodeId, Place, Sort, Spaces, TYPE, VALUE};
use crate::resolve::SOLUTION;
use crate::syntax::item::{is_boundary, outline, skip_attributes, skip_visibility};
use crate::syntax::{Kind, Path, Token, Tokens};

/// What follows one of these is no member, so `cmp::max` does not keep every method called `max`.
const STD_MODULES: [&str; 10] = ["std", "core", "alloc", "cmp", "iter", "mem", "io", "fmt", "ops", "ptr"];
/// What follows one of these is a new name.
const DEFINING: [&str; 6] = ["fn", "struct", "enum", "trait", "mod", "type"];

impl Marker<'_, '_> {
    /// `place` is inside the node that holds the tokens.
    pub(super) fn scan(&mut self, tokens: &[Token], place: &Place) -> Result<()> {
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let (previous, next) = (tokens.before(index, 1), tokens.at(index + 1));
            index = match token.text {
                "#" if next == "[" => self.scan_attribute(&tokens[index..], place).map(|()| index + 2)?,
                "#" if next == "!" => index + 3,
                "pub" if skip_visibility(tokens, index) == index + 2 => {
                    self.program.relocate_visibility(tokens[index + 1].inner(), place);
                    index + 2
                }
                "{" => self.scan_block(token.inner(), place).map(|()| index + 1)?,
                _ if token.group.is_some() => self.scan(token.inner(), place).map(|()| index + 1)?,
                _ if previous == "." && token.is_name() => {
                    if let Some(usage) = Usage::of_call(&tokens[index + 1..]) {
                        self.blame_on(token, place);
                        self.mention(token.name(), usage, place);
                    }
                    index + 1
                }
                _ if DEFINING.contains(&previous) => index + 1,
                _ => match Path::parse(tokens, index) {
                    Some((path, end)) => self.scan_path(tokens, index, path, end, place)?,
                    None => index + 1,
                },
            };
        }
        Ok(())
    }

    /// A block with items or macro statements gets a scope and nodes of its own.
    fn scan_block(&mut self, tokens: &[Token], place: &Place) -> Result<()> {
        let starts_item = |at: usize| is_boundary(tokens, at) && outline(tokens, at).is_some_and(|it| it.sort != "let");
        let Some(owner) = place.parent.filter(|_| (0..tokens.len()).any(starts_item)) else {
            return self.scan(tokens, place);
        };
        let scope = self.program.add_scope(owner, "", true);
        self.program.collect_all(tokens, &mut Place { scope, among: Among::Statements, ..place.clone() });
        Ok(())
    }

    /// Handles the path at `start..end`, and returns where to go on.
    fn scan_path(&mut self, tokens: &[Token], start: usize, path: Path, end: usize, place: &Place) -> Result<usize> {
        self.blame_on(path.last(), place);
        if tokens.at(end) == "!" && tokens.get(end + 1).is_some_and(|group| group.kind == Kind::Group) {
            let call = self.program.collect_inline_call(path, &tokens[start..end + 2], place);
            self.mark(call);
            return Ok(end + 2);
        }
        let first = path.segments[0].name();
        let is_crate = || path.segments.len() > 1 && self.program.extern_named(first, place.krate).is_some();
        if path.leading_colons.is_some() && !is_crate() && follows_type(tokens, start) {
            path.segments.iter().for_each(|segment| self.mention(segment.name(), Usage::Path, place));
            return Ok(end);
        }
        // Before a colon stands a new variable or field, or a type that is being bounded.
        let spaces: &[Spaces] = if path.is_bare() && tokens.at(end) == ":" { &[TYPE] } else { &[TYPE, VALUE] };
        spaces.iter().try_for_each(|&space| self.refer(&path, space, place))?;
        Ok(end)
    }

    pub(super) fn refer(&mut self, path: &Path, space: Spaces, place: &Place) -> Result<()> {
        let mut resolution = self.program.resolve(path, space, place, false);
        // A module is only ever the start of a path; this name is a variable's.
        let is_module = |node: NodeId| matches!(self.program.nodes[node].sort, Sort::Module(_));
        resolution.found.retain(|hit| !hit.node.is_some_and(is_module));
        self.use_path(path, &resolution, place, false)?;
        let is_foreign = resolution.found.iter().all(|hit| hit.node.is_none());
        for pair in path.segments.windows(2).skip(resolution.members_from.saturating_sub(1)) {
            if !(is_foreign && STD_MODULES.contains(&pair[0].name())) {
                self.mention(pair[1].name(), Usage::Path, place);
            }
        }
        self.refuse_unportable(path, &resolution, place)
    }

    fn use_path(&mut self, path: &Path, resolution: &Resolution, place: &Place, is_import: bool) -> Result<()> {
        self.mark_all(&resolution.found);
        // The path may name nothing at all. With the way to it kept, rustc says just that.
        self.mark_all(&resolution.dead_ends);
        if resolution.found.iter().any(|hit| hit.node.is_none()) && (is_import || !path.is_bare()) {
            self.rare_module(path).into_iter().for_each(|module| self.mark(module));
        }
        let first = &path.segments[0];
        let is_crate_like = resolution.start == Start::Unknown && (is_import || !path.is_bare());
        if is_crate_like && self.program.graph.crates[place.krate].has_elsewhere(first.name()) {
            let reason = format!("`{}` is a dependency on other platforms only", first.name());
            return Err(self.program.refusal(first.id, &reason, "use only dependencies that every platform shares"));
        }
        if !is_import {
            self.program.relocate_path(path, resolution, place, false);
        }
        Ok(())
    }

    pub(super) fn visit_import(&mut self, node: NodeId, import: &Import) -> Result<()> {
        let (place, own_spaces) = (self.program.nodes[node].place.clone(), self.program.nodes[node].spaces);
        if import.form == ImportForm::ExternCrate {
            let found = self.program.meanings(node, TYPE);
            self.mark_all(&found);
            self.program.relocate_extern_crate(node, import);
            return Ok(());
        }
        // One namespace is enough for the import to compile: that of whatever needed it, if anything did.
        let spaces = [MACRO, VALUE, TYPE].into_iter().filter(|space| own_spaces & space != 0);
        let all: Vec<_> = spaces.map(|space| self.program.resolve_import(node, &import.path, space)).collect();
        let rank = |hit: &Found| hit.node.map(|target| self.program.nodes[target].live.is_some());
        let Some(resolution) = all.into_iter().max_by_key(|one| one.found.iter().map(rank).max()) else {
            return Ok(());
        };
        self.use_path(&import.path, &resolution, &place, true)?;
        let is_single =
            import.path.segments.len() == 1 && !self.program.nodes[node].tokens.iter().any(|t| t.is("self"));
        self.program.relocate_path(&import.path, &resolution, &place, is_single && import.form == ImportForm::Name);
        self.refuse_unportable(&import.path, &resolution, &place)
    }

    pub(super) fn visit_call(&mut self, node: NodeId, call: &Call) -> Result<()> {
        let (tokens, place) = (self.program.nodes[node].tokens.clone(), self.program.inside(node));
        let start = skip_attributes(&tokens, 0);
        self.scan(&tokens[..start], &place)?;
        self.blame_on(call.path.last(), &place);
        let resolution = self.program.resolve(&call.path, MACRO, &place, false);
        let mut targets = resolution.found.iter().filter_map(|hit| hit.node);
        if let Some(target) = targets.find(|&target| matches!(self.program.nodes[target].sort, Sort::ProcMacro)) {
            return Err(self.proc_macro_refusal(target, call.path.last().id));
        }
        self.use_path(&call.path, &resolution, &place, false)?;
        self.program.relocate_call(call, &resolution, &place)?;
        for &(definition, arm) in &call.arms {
            let arms = self.program.nodes[definition].children.clone();
            arm.map_or(&arms[..], |arm| &arms[arm..=arm]).iter().for_each(|&arm| self.mark(arm));
            self.mark(definition);
        }
        if !call.arms.is_empty() && call.arms.iter().all(|(_, arm)| arm.is_none()) && self.unfollowed.is_none() {
            let reason =
                format!("the bundler cannot follow this call of `{}!` within its limits", call.path.last().text);
            self.unfollowed = Some(self.program.refusal(call.site(), &reason, "write the code without this macro"));
        }
        // A macro under an open cfg may give way to std's of the same name.
        let is_optional = |&(definition, _): &(NodeId, _)| !self.program.nodes[definition].cfg.is_empty();
        if call.arms.len() <= 1 && call.arms.iter().all(is_optional) {
            let arguments = self.program.settle(place.krate, call.arguments.inner(), Purpose::Analysis);
            let end = tokens.iter().rposition(|token| token.group.is_some()).map_or(start, |group| group + 1);
            self.visit_std_call(call, &tokens[start..end], &arguments, &place)?;
        }
        Ok(())
    }

    fn blame_on(&mut self, token: &Token, place: &Place) {
        if place.krate == SOLUTION {
            self.blame = token.origin();
        }
    }
}

/// Whether the `::` at `index` continues a type, as in `<T>::new`, rather than starting a path, as in `impl<T> ::X`.
fn follows_type(tokens: &[Token], index: usize) -> bool {
    let mut depth = 0;
    let opens = |&position: &usize| {
        depth += tokens[position].angles();
        depth >= 0
    };
    matches!(tokens.before(index, 1), ">" | ">>")
        && (0..index).rev().find(opens).is_some_and(|open| !matches!(tokens.before(open, 1), "impl" | "for"))
}
