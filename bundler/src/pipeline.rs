//! Runs the stages in order, with one strategy after another, from the most readable to the smallest.

use crate::bundle::Bundle;
use crate::check::{Fixes, check, migrate, unused_bodies};
use crate::error::{Cause, Error, Result};
use crate::index::Index;
use crate::judge::JUDGE_RUST;
use crate::prune::{Bodies, Keep, prune};
use crate::relocate::relocate;
use crate::render::{Readable, render, too_large};
use crate::request::Request;
use crate::resolve::resolve;
use crate::rustc::Rustc;
use std::path::Path;

/// What to keep although it is unused, and the layouts to try with it.
struct Strategy(Keep, &'static [Readable]);

/// These take no more than reading the code. The last also helps if only a template's unused functions are refused.
const BY_NAME: &[Strategy] = &[
    Strategy(Keep::LocalMacros, &[Readable::LocalCrates]),
    Strategy(Keep::Solution, &[Readable::LocalCrates, Readable::Solution]),
    Strategy(Keep::Nothing, &[Readable::LocalCrates, Readable::Solution]),
];
/// For a file that is still too large, once rustc has said which function bodies can go.
const WITHOUT_BODIES: &[Strategy] = &[
    Strategy(Keep::Solution, &[Readable::Solution]),
    Strategy(Keep::Nothing, &[Readable::Solution, Readable::Nothing]),
];
/// For a file that rustc rejects: inference can lean on an impl of a type that no code names.
const WHOLE_LIBRARIES: &[Strategy] = &[Strategy(Keep::LocalCrates, &[Readable::LocalCrates, Readable::Solution])];
const STRONGEST: &[Strategy] = &[Strategy(Keep::Nothing, &[Readable::Nothing])];

pub fn run(request: &Request) -> Result<Bundle> {
    let folder = request.manifest.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    let (graph, rustc) = std::thread::scope(|threads| {
        let rustc = threads.spawn(|| Rustc::find(&request.rustc, folder));
        (resolve(request), rustc.join().expect("running rustc does not panic"))
    });
    let graph = graph?;
    let index = Index::new(&graph);
    let mut pipeline = Pipeline { index, rustc: rustc?, max_bytes: request.max_bytes, last_rejection: None };
    if request.strongest_pruning {
        let unused = pipeline.unused_bodies(Fixes::OfMeaning)?;
        return pipeline.first_that_works(STRONGEST, &unused);
    }
    pipeline.first_that_works(BY_NAME, &Unused::none()).or_else(|error| match error.cause {
        Cause::TooLarge => pipeline.without_bodies(),
        Cause::Refused | Cause::Rejected if graph.has_local_library() => {
            pipeline.first_that_works(WHOLE_LIBRARIES, &Unused::none()).map_err(|_| error)
        }
        Cause::Refused | Cause::Rejected | Cause::Setup => Err(error),
    })
}

/// Function bodies that can go.
struct Unused {
    bodies: Bodies,
    /// The edition fixes that the file may get without calling any of them.
    valid_with: Fixes,
}

impl Unused {
    fn none() -> Unused {
        Unused { bodies: Bodies::default(), valid_with: Fixes::OfMeaning }
    }
}

struct Pipeline<'g> {
    index: Index<'g>,
    rustc: Rustc,
    max_bytes: usize,
    /// Two strategies often give the same text, and rustc need not reject it twice.
    last_rejection: Option<(String, Error)>,
}

impl Pipeline<'_> {
    fn attempt(&mut self, strategy: &Strategy, unused: &Unused) -> Result<Bundle> {
        let &Strategy(keep, layouts) = strategy;
        let reachable = prune(&mut self.index, keep, &unused.bodies)?;
        let index = &self.index;
        let plan = relocate(index, &reachable)?;
        let mut smallest = None;
        for &readable in layouts {
            let mut draft = render(index, &plan, readable)?;
            let mut warnings = Vec::new();
            if draft.size() <= self.max_bytes {
                if migrate(index, &reachable, &plan, &mut draft, &self.rustc)? > unused.valid_with {
                    return Err(Error::new(Cause::Refused, "edition fixes changed which functions are called", ""));
                }
                let text = draft.text();
                if let Some((_, error)) = self.last_rejection.as_ref().filter(|(rejected, _)| *rejected == text) {
                    return Err(error.clone());
                }
                warnings = check(index, &reachable, &mut draft, &self.rustc)
                    .inspect_err(|error| self.last_rejection = Some((text, error.clone())))?;
            }
            // Migration and allowed lints add a few bytes.
            if draft.size() > self.max_bytes {
                smallest = Some(draft);
                continue;
            }
            if !reachable.dropped_bodies.is_empty() && !self.rustc.is_judges_version() {
                warnings.push(other_version_warning(&self.rustc));
            }
            return Ok(Bundle {
                source: draft.text(),
                edition: index.graph().edition(),
                rustc: self.rustc.clone(),
                inputs: index.sources().paths(),
                warnings,
                compacts_solution: readable == Readable::Nothing,
            });
        }
        Err(too_large(index, &reachable, &smallest.expect("a strategy has a layout"), self.max_bytes))
    }

    /// Goes on to the next strategy as long as cutting more may help. The error is the last one's.
    fn first_that_works(&mut self, strategies: &[Strategy], unused: &Unused) -> Result<Bundle> {
        let (last, earlier) = strategies.split_last().expect("no list of strategies is empty");
        for strategy in earlier {
            match self.attempt(strategy, unused) {
                Err(error) if matches!(error.cause, Cause::TooLarge | Cause::Refused) => {}
                outcome => return outcome,
            }
        }
        self.attempt(last, unused)
    }

    fn without_bodies(&mut self) -> Result<Bundle> {
        let is_final = |error: &Error| matches!(error.cause, Cause::TooLarge | Cause::Setup);
        // Migrating the large file takes as long as all the rest, and most files compile without it.
        match self.unused_bodies(Fixes::OfForm).and_then(|unused| self.first_that_works(WITHOUT_BODIES, &unused)) {
            Err(error) if !is_final(&error) => {}
            outcome => return outcome,
        }
        let unused = self.unused_bodies(Fixes::OfMeaning)?;
        match self.first_that_works(WITHOUT_BODIES, &unused) {
            // A dropped body may have held all that a macro repeats, or all that named a type.
            Err(error) if !is_final(&error) => self.first_that_works(WITHOUT_BODIES, &Unused::none()),
            outcome => outcome,
        }
    }

    fn unused_bodies(&mut self, valid_with: Fixes) -> Result<Unused> {
        let reachable = prune(&mut self.index, Keep::Nothing, &Bodies::default())?;
        let index = &self.index;
        let plan = relocate(index, &reachable)?;
        let mut draft = render(index, &plan, Readable::Solution)?;
        if valid_with == Fixes::OfMeaning {
            migrate(index, &reachable, &plan, &mut draft, &self.rustc)?;
        }
        Ok(Unused { bodies: unused_bodies(index, &reachable, &draft, &self.rustc)?, valid_with })
    }
}

/// Another version's std may call other methods of the same traits.
fn other_version_warning(rustc: &Rustc) -> String {
    format!(
        "to make the file fit, library code that Rust {} never calls was left out, but the judge has Rust {JUDGE_RUST}; \
         to be sure, run `rustup toolchain install {JUDGE_RUST}` and bundle again",
        rustc.release()
    )
}
