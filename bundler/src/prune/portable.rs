//! Refuses the parts of std that would compile here, and then print something else or fail on the judge.

use super::Marker;
use crate::error::Result;
use crate::lookup::{Resolution, Start};
use crate::program::{Node, Place, Sort};
use crate::syntax::{Path, Token, Tokens};

impl Marker<'_, '_> {
    pub(super) fn refuse_unportable(&self, path: &Path, resolution: &Resolution, place: &Place) -> Result<()> {
        if resolution.found.is_empty() || resolution.found.iter().any(|hit| hit.node.is_some()) {
            return Ok(());
        }
        let names: Vec<&str> = path.segments.iter().map(Token::name).collect();
        let is_import = place.parent.is_some_and(|node| matches!(self.program.nodes[node].sort, Sort::Part));
        let (is_seen, is_from_std) = (!place.is_diagnostic && !is_import, resolution.start != Start::Unknown);
        let (reason, help) = match names[..] {
            [.., "type_name" | "type_name_of_val"] | [.., "Location", "caller"] if is_seen && is_from_std => (
                "type names and source positions are different in a bundle",
                "use it only inside `eprintln!` or `panic!`, or remove it",
            ),
            [.., "size_of_val"] if is_seen && self.has_old_closures(place) => (
                "closures capture less from edition 2021 on, which `size_of_val` can see",
                "move the crate to edition 2021 with `cargo fix --edition`",
            ),
            ["std", "os", "unix" | "linux" | "fd" | "macos", ..] if !self.is_under_cfg(place) => {
                ("the judge runs Windows, which has no such module", "use `std::io`, or put this under `#[cfg(unix)]`")
            }
            _ => return Ok(()),
        };
        Err(self.program.refusal(path.last().id, reason, help))
    }

    fn has_old_closures(&self, place: &Place) -> bool {
        let krate = &self.program.graph.crates[place.krate];
        krate.edition < 2021 && krate.is_local() && self.holders_have(place, |token| token.is("|") || token.is("||"))
    }

    fn is_under_cfg(&self, place: &Place) -> bool {
        self.holders(place).any(|node| !node.cfg.is_empty()) || self.holders_have(place, |t| t.is("cfg"))
    }

    fn holders(&self, place: &Place) -> impl Iterator<Item = &Node> {
        place.parent.into_iter().flat_map(|parent| self.program.ancestry(parent)).map(|node| &self.program.nodes[node])
    }

    fn holders_have(&self, place: &Place, is_wanted: impl Fn(&Token) -> bool) -> bool {
        self.holders(place).any(|node| node.tokens.has(&is_wanted))
    }
}
