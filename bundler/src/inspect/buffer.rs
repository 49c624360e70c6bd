//! Whether the program's prints can go through one buffer, with no change to what the judge sees.
//!
//! They can if the buffer sees all that the program does with its input and output, and every way in which it ends.

use super::{Program, StdCall, StdUse};
use crate::index::{Extern, NodeId, NodeKind, Start};
use crate::known::print_buffer::Parts;
use crate::known::std_library::Effect;
use crate::prune::Reachable;
use crate::resolve::SOLUTION;
use crate::syntax::{Token, TokenId, TokenKind};
use rustc_hash::FxHashSet;

/// What the code needs in order to print through the buffer.
pub struct PrintBuffer {
    pub parts: Parts,
    /// The body of `main`.
    pub main: Token,
    /// The `std` that starts each path to `exit` and to proconio's stdin. These lead to the buffer's module instead.
    pub redirected: FxHashSet<TokenId>,
}

/// `kept` is all that the file holds, which may be more than the program runs.
pub fn print_buffer(program: Program<'_, '_>, kept: &Reachable) -> Option<PrintBuffer> {
    let nodes = &program.live.nodes;
    let main = plain_main(program)?;
    let calls: Vec<StdCall<'_>> = program.std_calls(nodes).collect();
    let prints: Vec<&StdCall<'_>> = calls.iter().filter(|it| it.is_print()).collect();
    let once = calls_outside_loops(main.inner());
    if prints.iter().all(|print| program.is_written_in_place(print.node) && once.contains(&print.call.site())) {
        return None;
    }
    let escapes_buffer = prints.iter().any(|print| !print.is_from_prelude)
        || calls.iter().any(|it| it.name.ends_with("asm"))
        || program.fastouts(nodes).next().is_some()
        || nodes.iter().any(|&node| leaves_rust(program, node));
    if escapes_buffer || kept.nodes.iter().any(|&node| contests_names(program, kept, node)) {
        return None;
    }
    let has = |name| prints.iter().any(|print| print.name == name);
    let mut parts = Parts { print: has("print"), println: has("println"), stdin: false, exit: false };
    let mut redirected = FxHashSet::default();
    for used in program.std_uses(nodes) {
        match used.effect {
            Effect::Thread => continue,
            Effect::Exit => parts.exit = true,
            Effect::Stdin if program.is_proconios(used.path.last().id) => parts.stdin = true,
            Effect::Stdin | Effect::Stdout | Effect::Abort | Effect::Files | Effect::System => return None,
        }
        redirected.extend(starts_in_std(program, &used)?);
    }
    Some(PrintBuffer { parts, main: main.clone(), redirected })
}

/// The body of `main`, if the solution writes it out and only the runtime calls it.
fn plain_main<'a>(program: Program<'a, '_>) -> Option<&'a Token> {
    let [main] = program.live.main[..] else { return None };
    let node = &program.index[main];
    let mut paths = program.live.nodes.iter().flat_map(|&node| program.paths(node));
    let is_called = paths.any(|(_, resolution)| resolution.nodes().any(|node| node == main));
    let is_plain = matches!(node.kind, NodeKind::Function) && node.place.krate == SOLUTION && !is_called;
    node.tokens.last().filter(|body| is_plain && body.is("{") && !body.in_macro)
}

/// The first token of each statement or expression that no loop, closure or inner function holds.
fn calls_outside_loops(tokens: &[Token]) -> FxHashSet<TokenId> {
    let mut found = FxHashSet::default();
    let mut may_repeat = false;
    for (at, token) in tokens.iter().enumerate() {
        let follows_operand = at > 0 && (tokens[at - 1].is_name() || tokens[at - 1].kind != TokenKind::Punct);
        let opens_closure = matches!(token.text, "|" | "||") && (!follows_operand || tokens[at - 1].is("move"));
        may_repeat |= opens_closure || matches!(token.text, "for" | "while" | "loop" | "fn" | "impl");
        if !may_repeat {
            found.insert(token.id);
            found.extend(calls_outside_loops(token.inner()));
        }
        may_repeat &= !matches!(token.text, ";" | "{");
    }
    found
}

fn leaves_rust(program: Program<'_, '_>, node: NodeId) -> bool {
    let node = &program.index[node];
    matches!(node.kind, NodeKind::ExternBlock) && !node.is_rust_extern_block()
}

/// Whether a node gives `print`, `println` or `std` itself a name, which the buffer's would hide or clash with.
fn contests_names(program: Program<'_, '_>, kept: &Reachable, id: NodeId) -> bool {
    let is_print = matches!(program.index[id].name, Some("print" | "println"));
    match program.index[id].kind {
        NodeKind::MacroRules(_) => is_print,
        NodeKind::Import(_) => kept.imports[&id].resolution.found.iter().any(|hit| match hit.outside_path() {
            Some(path) => is_print || matches!(path, ["std"] | ["std", "prelude", ..]),
            None => is_print && hit.node().is_some_and(|it| matches!(program.index[it].kind, NodeKind::MacroRules(_))),
        }),
        _ => false,
    }
}

/// The `std` tokens by which a path reaches its item, itself or through imports, if they can all be changed.
fn starts_in_std(program: Program<'_, '_>, used: &StdUse<'_>) -> Option<Vec<TokenId>> {
    let imports = used.found.via.iter().filter_map(|node| match &program.index[*node].kind {
        NodeKind::Import(import) => Some((*node, &import.path, program.live.imports[node].resolution.start)),
        _ => None,
    });
    let mut starts = Vec::new();
    for (node, path, start) in imports.chain([(used.node, used.path, used.start)]) {
        if start == Start::Extern(Extern::Std("std")) {
            let first = &path.segments[0];
            if first.site.is_none() && !program.is_written_in_place(node) {
                return None;
            }
            starts.push(first.id);
        }
    }
    (!starts.is_empty()).then_some(starts)
}
