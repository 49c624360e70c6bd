//! What makes an interactive solution and the judge wait for each other.

use super::Program;
use crate::hazard::{Hazard, HazardKind};
use crate::index::{NodeId, NodeKind};
use crate::known::proconio;
use crate::known::std_library::Effect;
use crate::syntax::{Token, Tokens};

pub fn hazards(program: Program<'_, '_>, running: &[NodeId]) -> Vec<Hazard> {
    let held_output = program.fastouts(running).map(|(_, attribute)| {
        let message = format!("`#[fastout]` at {} holds back your queries", program.place(attribute));
        Hazard::new(HazardKind::HoldsBackQueries, message, "delete `#[fastout]`")
    });
    held_output.chain(whole_read(program, running)).collect()
}

/// The user's first use of a part of proconio that reads all the input before it gives any.
fn whole_read(program: Program<'_, '_>, running: &[NodeId]) -> Option<Hazard> {
    let uses_stdin = |it: &super::StdUse<'_>| it.effect == Effect::Stdin && program.is_users(it.path.last().id);
    let has_own_stdin = program.std_uses(running).iter().any(uses_stdin);
    let mut uses: Vec<(&Token, NodeId)> = Vec::new();
    for &node in running {
        match &program.index[node].kind {
            // With `from`, the source decides.
            NodeKind::MacroCall(call) if call.arguments.inner().at(0) != "from" => {
                uses.extend(call.arms.iter().map(|&(definition, _)| (call.path.last(), definition)));
            }
            _ => {}
        }
        for (path, resolution) in program.paths(node) {
            // A source may also be made from a string.
            let may_read = |&item: &NodeId| has_own_stdin || !matches!(program.index[item].kind, NodeKind::Struct);
            uses.extend(resolution.nodes().filter(may_read).map(|item| (&path.segments[0], item)));
        }
    }
    uses.retain(|(written, _)| program.is_users(written.id));
    uses.sort_by_key(|(written, _)| written.origin());
    uses.into_iter().find_map(|(written, item)| {
        let (krate, name) = (&program.index.graph()[program.index[item].place.krate], program.index[item].name?);
        let help = proconio::instead_of_whole_read(krate, name)?;
        let mark = if matches!(program.index[item].kind, NodeKind::MacroRules(_)) { "!" } else { "" };
        let message = format!(
            "`{name}{mark}` at {} waits for the end of the input, while the judge waits for your query",
            program.place(written.id)
        );
        Some(Hazard::new(HazardKind::HoldsBackQueries, message, help))
    })
}
