//! Finds the use of a part of std that the judge's Rust lacks, with only a newer compiler at hand.
//!
//! Clippy knows since when each function, constant and type is stable, also in a macro's body and in `const` code. It
//! does not look at std's macros, so the bundler does. Neither sees an unused import or a newer impl of an old trait.

use crate::error::Result;
use crate::hazard::{Hazard, HazardKind, NewerStd};
use crate::judge::JUDGE_RUST;
use crate::rustc::{self, Job, Rustc, is_error};
use crate::source_map::{Line, SourceMap};
use crate::syntax::TokenId;

const LINT: &str = "clippy::incompatible_msrv";
pub const FLAGS: [&str; 4] = ["--emit=metadata", "--cap-lints=allow", "--force-warn", LINT];

/// What is left to do once a bundle is made.
#[derive(Clone, Debug)]
pub struct Search {
    /// It compiles the code that the judge does.
    pub on_judge: Job,
    /// For when that takes Windows' std.
    pub here: Job,
    pub newer_macro: Option<(TokenId, String)>,
}

impl Search {
    pub fn run(&self, rustc: &Rustc, map: &SourceMap) -> Result<NewerStd> {
        if let Some((token, name)) = &self.newer_macro {
            return Ok(found(&format!("`{name}!`"), map.line_of(*token)));
        }
        let install = format!("run `rustup toolchain install {JUDGE_RUST}`");
        let not_checked = |why: String| {
            NewerStd::NotChecked(format!("cfkit cannot tell whether Rust {JUDGE_RUST} has all that you use, {why}"))
        };
        let Some(clippy) = rustc.clippy() else {
            return Ok(not_checked(format!("since Clippy is missing; {install}, or `rustup component add clippy`")));
        };
        for job in [&self.on_judge, &self.here] {
            // An attribute could set another version. The new name is as long, so that each token stays in its place.
            let source = job.source.replace("clippy::msrv", "clippy::skip");
            let diagnostics = clippy.check(&Job { source, ..job.clone() })?;
            if let Some(lint) = diagnostics.iter().find(|diagnostic| rustc::code(diagnostic) == Some(LINT)) {
                let mut spans = rustc::places(lint).peekable();
                let item = spans.peek().and_then(|it| job.source.get(it.byte_start as usize..it.byte_end as usize));
                let lines: Vec<Line> = spans.filter_map(|span| map.line_at(span.byte_start as usize)).collect();
                let line = lines.into_iter().min_by_key(|line| !line.is_users);
                return Ok(found(&format!("`{}`", item.unwrap_or_default()), line));
            }
            if !diagnostics.iter().any(is_error) {
                return Ok(NewerStd::None);
            }
        }
        Ok(not_checked(format!("since Clippy cannot compile the file; {install}")))
    }
}

fn found(item: &str, line: Option<Line>) -> NewerStd {
    let help = match &line {
        Some(Line { is_users: false, .. }) => "use an older version of that crate".into(),
        _ => format!(
            "write it in another way; after `rustup toolchain install {JUDGE_RUST}`, cfkit checks with that Rust"
        ),
    };
    let place = line.map(|line| format!(" at {}", line.place)).unwrap_or_default();
    let message = format!("{item}{place} needs a newer Rust than {JUDGE_RUST}, so the judge cannot compile it");
    NewerStd::Found(Hazard::new(HazardKind::FailsOnJudge, message, help))
}
