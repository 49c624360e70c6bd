//! Asks rustc which of the libraries' functions it never instantiates. No run can enter their bodies.
//!
//! Each body gets a marker string, and the file is compiled as far as LLVM's input, before any optimisation there. A
//! function that was instantiated or inlined anywhere has left its marker in that.

use crate::error::Result;
use crate::index::{Index, NodeId, NodeKind};
use crate::prune::{Bodies, Reachable};
use crate::render::Draft;
use crate::resolve::SOLUTION;
use crate::rustc::{LLVM_FLAGS, Rustc};
use crate::syntax::item::{generics, outline};
use crate::syntax::{TokenId, Tokens, is_call};
use crate::{platform, report};

const MARKER: &str = "cfkit body ";

/// `draft` is all that is `reachable`. Functions that it lacks are unused too.
pub fn unused_bodies(index: &Index<'_>, reachable: &Reachable, draft: &Draft, rustc: &Rustc) -> Result<Bodies> {
    let mut unused = replaceable_bodies(index);
    if unused.is_empty() {
        return Ok(unused);
    }
    let marked = with_markers(draft, &unused);
    let jobs = platform::jobs(index, &marked, &LLVM_FLAGS, rustc);
    for (number, job) in jobs.iter().enumerate() {
        let code = match rustc.llvm_input(job)? {
            Ok(code) => code,
            // If only the judge's side fails, there is no telling what it calls.
            Err(_) if number > 0 => return Ok(Bodies::default()),
            Err(diagnostics) => return Err(report::rejection(index, reachable, &marked, &diagnostics)),
        };
        for after_marker in code.split(MARKER).skip(1) {
            if let Some(offset) = after_marker.split_once(';').and_then(|(digits, _)| digits.parse().ok()) {
                unused.remove(&TokenId::NOWHERE.plus(offset));
            }
        }
    }
    Ok(unused)
}

fn with_markers(draft: &Draft, bodies: &Bodies) -> Draft {
    let mut marked = draft.clone();
    let marker = |body: TokenId| format!("{{::std::hint::black_box(\"{MARKER}{};\");", body.since(TokenId::NOWHERE));
    marked.respell("{", |token| bodies.contains(&token).then(|| marker(token)));
    marked
}

/// The bodies whose only effect is what they do when they run. A macro's body makes many functions from one, and all
/// of them must qualify.
fn replaceable_bodies(index: &Index<'_>) -> Bodies {
    let mut replaceable = Bodies::default();
    let mut needed = Bodies::default();
    for (id, node) in index.nodes() {
        if matches!(node.kind, NodeKind::Body) {
            let set = if is_plain_body(index, id) { &mut replaceable } else { &mut needed };
            set.insert(node.tokens[0].id);
        } else if matches!(node.kind, NodeKind::Impl) || node.is_exported_macro() || node.is_linked() {
            let bodies = index.ancestors(id).filter(|&outer| matches!(index[outer].kind, NodeKind::Body));
            needed.extend(bodies.map(|body| index[body].tokens[0].id));
        }
    }
    &replaceable - &needed
}

fn is_plain_body(index: &Index<'_>, body: NodeId) -> bool {
    let braces = &index[body].tokens[0];
    let Some(function) = index[body].place.parent.map(|function| &index[function]) else { return false };
    let Some(item) = outline(&function.tokens, 0) else { return false };
    // rustc may evaluate a `const fn` while it compiles, and infers an opaque return type from the body.
    let qualifiers = &function.tokens[item.visibility..item.keyword];
    let (_, from_parameters) = generics(&function.tokens[item.keyword + 2..item.end - 1]);
    let result = from_parameters.get(1..).unwrap_or_default();
    let calls_macro = (0..result.len()).any(|at| is_call(result, at));
    let may_be_opaque = calls_macro || result.has(&|token| token.is("impl"));
    let is_seen_through = may_be_opaque || qualifiers.iter().any(|word| word.is("const") || word.is("async"));
    // A body in a macro's arguments may also be matched, or used as something else.
    let is_in_place = function.is_cuttable && index.sources().krate(braces.id) != SOLUTION;
    let has_inner_attribute = braces.inner().at(0) == "#" && braces.inner().at(1) == "!";
    let is_scanned = index.known_references(body).is_some();
    is_in_place && is_scanned && !is_seen_through && !has_inner_attribute && !function.is_linked()
}
