//! Refuses live code that would compile here, and then fail or print something else on the judge.

use crate::edition::Edition;
use crate::error::{Cause, Error, Result};
use crate::index::{Found, Index, NodeId, NodeKind, Resolution, Start};
use crate::judge::Portability;
use crate::known::std_library;
use crate::resolve::SOLUTION;
use crate::syntax::item::{attribute_list, has_attribute};
use crate::syntax::{Path, Token, Tokens};

const NATIVE_HELP: &str = "the judge compiles one Rust file and links only std; do without this crate";

pub fn check_node(index: &Index<'_>, id: NodeId) -> Result<()> {
    let node = &index[id];
    let krate = &index.graph()[node.place.krate];
    match node.kind {
        NodeKind::Module(_) if node.place.parent.is_none() => check_crate(index, id),
        NodeKind::ExternBlock => {
            // The user's own may name what the judge's C library has; a registry crate's are for this system.
            if has_attribute(&node.tokens, "link") || !(node.is_rust_extern_block() || krate.is_local()) {
                return Err(index.sources().refusal(node.tokens[0].id, "this calls native code", NATIVE_HELP));
            }
            Ok(())
        }
        NodeKind::Body | NodeKind::Code if krate.is_local() => check_old_closures(index, id),
        _ => Ok(()),
    }
}

fn check_crate(index: &Index<'_>, root: NodeId) -> Result<()> {
    let krate = index[root].place.krate;
    let loaded = &index.crates()[&krate];
    if let Some(library) = loaded.build.linked_libs.first() {
        let reason = format!("its build script links the native library `{library}`");
        return Err(index.sources().refusal(loaded.files[0].id, &reason, NATIVE_HELP));
    }
    // A library's attributes are left out, and rustc then says whether the part in use needs the feature.
    for attribute in loaded.attributes.iter().filter(|_| krate == SOLUTION) {
        let applied = if attribute.at(0) == "cfg_attr" { attribute_list(attribute) } else { vec![&attribute[..]] };
        if let Some(feature) = applied.iter().find(|one| one.at(0) == "feature" && one.at(1) == "(") {
            let reason = "`#![feature]` needs nightly Rust, and the judge's Rust is stable";
            return Err(index.sources().refusal(feature[0].id, reason, "remove it, and use only stable Rust"));
        }
    }
    Ok(())
}

fn check_old_closures(index: &Index<'_>, body: NodeId) -> Result<()> {
    let tokens = &index[body].tokens;
    let is_old = |token: &Token| index.sources().edition(token.id) < Edition::E2021;
    let mut call = None;
    tokens.walk(&mut |tokens| call = call.or(tokens.iter().find(|token| token.is("size_of_val")).map(|it| it.id)));
    match call {
        Some(call) if tokens.has(&|token| (token.is("|") || token.is("||")) && is_old(token)) => {
            Err(index.sources().refusal(
                call,
                "closures capture less from edition 2021 on, which `size_of_val` can see",
                "move the crate to edition 2021 with `cargo fix --edition`",
            ))
        }
        _ => Ok(()),
    }
}

/// Checks a path in the code of the node `from`.
pub fn check_path(
    index: &Index<'_>,
    from: NodeId,
    path: &Path,
    resolution: &Resolution,
    portability: Portability,
) -> Result<()> {
    let node = &index[from];
    let first = &path.segments[0];
    let may_be_crate = !path.is_bare() || matches!(node.kind, NodeKind::Import(_));
    let is_unknown_crate = may_be_crate && resolution.start == Start::Unknown;
    if is_unknown_crate && index.graph()[node.place.krate].has_platform_dependency(first.name()) {
        let reason = format!("`{}` is a dependency on other platforms only", first.name());
        return Err(index.sources().refusal(first.id, &reason, "use only dependencies that every platform shares"));
    }
    let is_missing =
        !resolution.found.is_empty() && resolution.found.iter().all(|hit| is_unix_only(index, hit, portability));
    if node.place.is_on_judge && is_missing {
        let help = "use `std::io`, or put this under `#[cfg(unix)]`";
        let place = index.sources().file_and_line(path.last().id);
        let message = format!(
            "{place} uses `{}` from `std::os`, and the judge runs Windows, which does not have it",
            path.last().text
        );
        return Err(Error::new(Cause::FailsOnJudge, message, help));
    }
    Ok(())
}

/// Whether this is a part of std that Windows lacks, with no cfg on the way to keep it from the judge.
pub fn is_unix_only(index: &Index<'_>, found: &Found, portability: Portability) -> bool {
    portability == Portability::ToJudge
        && found.outside_path().is_some_and(std_library::is_missing_on_windows)
        && found.via.iter().all(|&import| index[import].place.is_on_judge)
}
