//! What went wrong, and what to do next.

/// Why there is no bundle. `Display` gives what happened and where.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub(crate) cause: Cause,
    message: String,
    /// What to do next.
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// Cargo, rustc or the request is at fault.
    Setup,
    /// The code cannot be read, or holds something that one file cannot express.
    Refused,
    /// rustc rejected the solution's own part of the bundle.
    Rejected,
    /// The code would not compile on Windows.
    FailsOnJudge,
    TooLarge,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(cause: Cause, message: impl Into<String>, help: impl Into<String>) -> Self {
        Error { cause, message: message.into(), help: help.into() }
    }

    pub(crate) fn setup(message: impl Into<String>, help: impl Into<String>) -> Self {
        Error::new(Cause::Setup, message, help)
    }

    pub(crate) fn with_note(mut self, note: &str) -> Self {
        self.message += &format!("\n  {note}");
        self
    }

    /// Whether the toolchain or the request is at fault, rather than the solution.
    pub fn is_setup(&self) -> bool {
        self.cause == Cause::Setup
    }
}
