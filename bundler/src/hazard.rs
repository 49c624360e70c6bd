//! What can make a bundle fail on the judge, although it compiles and runs here.

/// Something in the user's code that the caller may want to stop a submission for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hazard {
    pub kind: HazardKind,
    /// What happens, with the user's file and line.
    pub message: String,
    /// What to do next.
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HazardKind {
    /// It does not compile on Codeforces' judge, or it opens a file that the judge lacks.
    FailsOnJudge,
    /// `#[fastout]` can reorder or lose output, or block a thread.
    FastoutChangesOutput,
    /// In an interactive problem, the solution and the judge would wait for each other.
    HoldsBackQueries,
}

/// Whether a bundle uses a part of std that is newer than the judge's Rust.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NewerStd {
    None,
    Found(Hazard),
    /// Why, and what to run.
    NotChecked(String),
}

impl Hazard {
    pub(crate) fn new(kind: HazardKind, message: impl Into<String>, help: impl Into<String>) -> Self {
        Hazard { kind, message: message.into(), help: help.into() }
    }
}
