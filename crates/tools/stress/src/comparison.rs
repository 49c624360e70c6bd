//! Where inputs and their answers come from.

use std::hash::{DefaultHasher, Hash, Hasher};

use cfkit_judge::{Error, Excerpt, Program};

use crate::tape::Tape;

/// How to make one input.
#[derive(Debug, Clone, PartialEq)]
pub enum Recipe {
    /// The input of the given run of a search.
    Fresh { seed: u64, run: u64 },
    /// One tape for each test.
    Replay(Vec<Tape>),
}

/// One input for the solution.
#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
    /// What was drawn for each of its tests. A generator that is a program leaves none.
    pub tapes: Vec<Tape>,
}

/// A generator, and perhaps a brute force.
pub trait Comparison: Sync {
    /// Makes a case; the brute force is asked only if `answered`.
    fn make(&self, recipe: &Recipe, answered: bool) -> Result<Case, Error>;
}

impl Case {
    /// An input that no tape made, with no answer yet.
    pub fn of(input: Vec<u8>) -> Self {
        Self { input, expected: None, tapes: Vec::new() }
    }

    pub fn tests(&self) -> usize {
        self.tapes.len().max(1)
    }

    /// Tests, tokens and bytes: what makes an input easy to read, in order.
    pub(crate) fn size(&self) -> (usize, usize, usize) {
        let tokens = self.input.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).count();
        (self.tests(), tokens, self.input.len())
    }

    pub(crate) fn hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.input.hash(&mut hasher);
        hasher.finish()
    }
}

/// How the error for a `todo!()` begins.
pub const NOT_WRITTEN: &str = "the stress test is not written";

/// Adds to an error the input on which it arose, unless any input would have done.
pub fn on_input(error: Error, input: &[u8]) -> Error {
    if error.message.ends_with(Program::NOT_WRITTEN) {
        return error;
    }
    let mut error = with_evidence(error, &Excerpt::head("input", input, 12));
    error.input = Some(input.to_vec());
    error
}

pub fn with_evidence(mut error: Error, evidence: &Excerpt) -> Error {
    if error.message.starts_with(NOT_WRITTEN) {
        return error;
    }
    error.message = format!("{}\n{evidence}", error.message.trim_end()).trim_end().to_owned();
    error
}
