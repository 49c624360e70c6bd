//! When `#[fastout]` changes the output. It locks stdout, and holds its own function's prints until that returns.

use super::Program;
use super::call_graph::CallGraph;
use crate::error::Result;
use crate::hazard::{Hazard, HazardKind};
use crate::index::{NodeId, NodeKind, Reference};
use crate::known::attributes::Holds;
use crate::known::std_library::Effect;
use crate::syntax::{Token, TokenId, Tokens};

const HELP: &str = "delete `#[fastout]`; cfkit makes `println!` fast in the submission";

pub fn hazards(program: Program<'_, '_>, calls: &CallGraph<'_, '_>, running: &[NodeId]) -> Vec<Hazard> {
    let hazard = |(function, attribute)| {
        let harm = harm(program, calls, running, function)?;
        let message = format!("`#[fastout]` at {} {harm}", program.place(attribute));
        Some(Hazard::new(HazardKind::FastoutChangesOutput, message, HELP))
    };
    program.fastouts(running).filter_map(hazard).collect()
}

/// The bundle's `#[fastout]` is the newer one. The older holds back the same prints only if all are plainly written.
pub fn refuse_old_fastout(program: Program<'_, '_>) -> Result<()> {
    let (index, nodes) = (program.index, &program.live.nodes);
    let is_old = |it: &Reference| matches!(it, Reference::Fastout(_, Holds::WrittenCalls));
    for &function in nodes.iter().filter(|&&node| program.references(node).iter().any(is_old)) {
        for print in program.std_calls(nodes).filter(|it| it.is_print() && program.is_within(it.node, function)) {
            let mut between = index.ancestors(print.node).skip(1).take_while(|&outer| outer != function);
            if !print.is_from_prelude || between.any(|outer| matches!(index[outer].kind, NodeKind::MacroCall(_))) {
                let reason = "under the `#[fastout]` of proconio 0.3, this prints in another order than in a bundle";
                return Err(index.sources().refusal(print.call.site(), reason, HELP));
            }
        }
    }
    Ok(())
}

fn harm(program: Program<'_, '_>, calls: &CallGraph<'_, '_>, running: &[NodeId], function: NodeId) -> Option<String> {
    let called = calls.called_by(function);
    let is_held = |node: NodeId, is_from_prelude: bool| is_from_prelude && program.is_within(node, function);
    let first_use = |nodes: &[NodeId], effects: &[Effect]| {
        let mut uses = program.std_uses(nodes).into_iter();
        uses.find(|it| effects.contains(&it.effect)).map(|it| it.path.last().origin())
    };
    let other_output = |nodes: &[NodeId]| -> Option<TokenId> {
        let print = program.std_calls(nodes).find(|it| it.is_print() && !is_held(it.node, it.is_from_prelude));
        print.map(|it| it.call.site()).or_else(|| first_use(nodes, &[Effect::Stdout]))
    };
    let holds_output = program.std_calls(&called).any(|it| it.is_print() && is_held(it.node, it.is_from_prelude));
    let is_recursive = called.contains(&function);

    // A thread that prints waits for the lock, even if the function itself prints nothing.
    if first_use(&called, &[Effect::Thread]).is_some()
        && let Some(output) = other_output(&called)
    {
        return Some(format!("locks the output, so a thread that prints at {} waits for ever", program.place(output)));
    }
    if !holds_output {
        return None;
    }
    let meanwhile = if may_run_others_code(program, running, function) { running } else { &called };
    if let Some(output) = other_output(meanwhile) {
        Some(format!("holds back its function's lines, so the output of {} comes too early", program.place(output)))
    } else if let Some(exit) = first_use(meanwhile, &[Effect::Exit, Effect::Abort]) {
        Some(format!("holds back its function's lines, and they are lost at the exit at {}", program.place(exit)))
    } else if is_recursive {
        Some("is on a recursive function, so the lines of an inner call come too early".into())
    } else {
        None
    }
}

/// Whether code that `function` does not name may run while it does: a closure or a function that it is given.
fn may_run_others_code(program: Program<'_, '_>, running: &[NodeId], function: NodeId) -> bool {
    let signature = program.index[function].tokens.split_last().map_or(&[][..], |(_, signature)| signature);
    let is_generic = (0..signature.len()).any(|at| signature.before(at, 2) == "fn" && signature.at(at) == "<");
    let names_callable = |tokens: &[Token]| {
        let mut is_found = false;
        tokens.walk(&mut |tokens| {
            let is_callable =
                |at| matches!(tokens.at(at), "Fn" | "FnMut" | "FnOnce" | "fn") && tokens.at(at + 1) == "(";
            is_found |= (0..tokens.len()).any(is_callable);
        });
        is_found
    };
    let stores_callable = running.iter().map(|&node| &program.index[node]).any(|node| {
        let is_data =
            matches!(node.kind, NodeKind::Struct | NodeKind::Enum(_) | NodeKind::TypeAlias | NodeKind::Constant);
        is_data && program.index.graph()[node.place.krate].is_local() && names_callable(&node.tokens)
    });
    is_generic || signature.has(&|it| it.is("impl") || it.is("dyn")) || names_callable(signature) || stores_callable
}
