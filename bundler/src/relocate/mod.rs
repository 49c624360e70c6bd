//! Stage 4: plan the file. Each crate becomes a module of the solution, and paths, visibilities and macros follow it.
//!
//! The plan gives each token as written at most one edit, and of a path it changes only the first segment.

mod edits;
mod modules;
mod paths;
mod variants;

#[cfg(test)]
mod tests;

use crate::edit::Edit;
use crate::edition::Edition;
use crate::error::Result;
use crate::index::{Index, NodeKind, Reference};
use crate::inspect::PrintBuffer;
use crate::known::print_buffer::{MAIN_BRACES, Parts};
use crate::known::rand::fits_edition_2021;
use crate::prune::Reachable;
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::{TokenId, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// The attributes of a library that only work for a whole file, with their default values.
const LIMITS: [(&str, usize); 2] = [("recursion_limit", 128), ("type_length_limit", 1 << 24)];

#[derive(Clone, Default)]
pub struct Plan {
    pub edition: Edition,
    /// The module that each live library becomes.
    pub modules: BTreeMap<CrateId, Module>,
    pub edits: FxHashMap<TokenId, Edit>,
    /// The last token of each stretch that is left out, by its first.
    pub cuts: FxHashMap<TokenId, TokenId>,
    /// Tokens that reach `stringify!`, whose spacing the program can see.
    pub stringified: FxHashSet<TokenId>,
    /// Inner attributes for the top of the file.
    pub attributes: String,
    pub uses_fastout: bool,
    pub print_buffer: Option<Parts>,
}

#[derive(Clone)]
pub struct Module {
    pub name: String,
    /// The `use` items that give it its exported macros.
    pub exports: Vec<String>,
}

pub fn relocate(index: &Index<'_>, reachable: &Reachable, buffer: Option<&PrintBuffer>) -> Result<Plan> {
    let names = modules::choose_names(index, reachable);
    let edition = edition(index, reachable);
    let paths::Relocated { edits, mut exports } = paths::relocate_all(index, reachable, &names, edition, buffer);
    let mut plan = Plan { edition, cuts: cuts(index, reachable), ..Plan::default() };
    plan.edits = variants::settle(index, reachable, edits)?;
    for (krate, name) in names {
        if reachable.contains(index.crates()[&krate].root) {
            plan.modules.insert(krate, Module { name, exports: exports.remove(&krate).unwrap_or_default() });
        }
    }
    if let Some(PrintBuffer { parts, main, .. }) = buffer {
        plan.print_buffer = Some(*parts);
        plan.edits.extend([main.id, main.close().id].into_iter().zip(MAIN_BRACES.map(|it| Edit::Text(it.into()))));
    }
    for &body in &reachable.dropped_bodies {
        plan.edits.insert(body, Edit::TextThrough(body, "{panic!()}".into()));
    }
    for reference in reachable.nodes.iter().filter_map(|&node| index.known_references(node)).flatten() {
        match reference {
            Reference::Stringified(arguments) => arguments.inner().walk(&mut |tokens| {
                plan.stringified.extend(tokens.iter().flat_map(|token| [token.id, token.close().id]));
            }),
            Reference::Fastout(..) => plan.uses_fastout = true,
            _ => {}
        }
    }
    for (limit, default) in LIMITS {
        raise_limit(index, limit, default, &mut plan);
    }
    // The libraries are inside the solution now, and expect the usual prelude.
    for attribute in index.crates()[&SOLUTION].attributes.iter().filter(|_| !plan.modules.is_empty()) {
        if matches!(attribute.at(0), "no_implicit_prelude" | "no_std") {
            plan.edits.insert(attribute[0].id, Edit::Text("allow()".into()));
        }
    }
    Ok(plan)
}

/// The newest edition of any live crate, since code can only be migrated upwards; or the oldest that the judge offers.
fn edition(index: &Index<'_>, reachable: &Reachable) -> Edition {
    let live = index.crates().iter().filter(|(_, loaded)| reachable.contains(loaded.root));
    let crates = live.map(|(&krate, _)| &index.graph()[krate]).filter(|krate| !fits_edition_2021(krate));
    crates.map(|krate| krate.edition).fold(Edition::E2021, Edition::max)
}

/// A span is cut when none of the nodes that share it is live.
fn cuts(index: &Index<'_>, reachable: &Reachable) -> FxHashMap<TokenId, TokenId> {
    let spans = index.nodes().filter_map(|(_, node)| node.span);
    let mut cuts: FxHashMap<TokenId, TokenId> = spans.map(|span| (span.first, span.last)).collect();
    for &id in &reachable.nodes {
        let node = &index[id];
        // A macro that is imported and never called still needs an arm.
        let lacks_arm =
            matches!(node.kind, NodeKind::MacroRules(_)) && !node.children.iter().any(|&arm| reachable.contains(arm));
        let spare_arm = node.children.first().filter(|_| lacks_arm).and_then(|&arm| index[arm].span);
        for span in node.span.into_iter().chain(spare_arm) {
            cuts.remove(&span.first);
        }
    }
    cuts
}

/// The file gets the largest `#![limit = "N"]` that any of its crates has.
fn raise_limit(index: &Index<'_>, limit: &str, default: usize, plan: &mut Plan) {
    let literal = |krate: &CrateId| index.crates()[krate].attributes.iter().find(|it| it.at(0) == limit)?.get(2);
    let value = |krate: &CrateId| literal(krate).and_then(|text| text.string()?.parse().ok()).unwrap_or(default);
    let Some(largest) = plan.modules.keys().map(value).max().filter(|&largest| largest > value(&SOLUTION)) else {
        return;
    };
    plan.attributes += &format!("#![{limit} = \"{largest}\"]\n");
    plan.edits.extend(literal(&SOLUTION).map(|own| (own.id, Edit::Text(format!("\"{largest}\"")))));
}
