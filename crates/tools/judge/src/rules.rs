//! How a problem is judged.

use std::time::Duration;

use crate::Program;

/// `P` is a helper program: one that is ready to run, or only its name in a setting.
#[derive(Debug, Clone, PartialEq)]
pub struct Rules<P = Program> {
    pub time_limit: Duration,
    /// In units of 2^20 bytes.
    pub memory_limit_mb: u64,
    pub checker: Checker<P>,
    pub interactor: Option<P>,
    /// With one, the solution runs twice, and this makes the second input from the first output.
    pub relay: Option<P>,
    /// The file that the solution reads in place of standard input.
    pub input_file: Option<String>,
    /// The file that the solution writes in place of standard output.
    pub output_file: Option<String>,
}

/// What decides whether an output is right.
#[derive(Debug, Clone, PartialEq)]
pub enum Checker<P = Program> {
    /// The same tokens, whatever the white space.
    Tokens,
    /// The same tokens, with YES and NO in any case.
    YesNo,
    /// The same tokens, with numbers within this absolute or relative error.
    Float(f64),
    /// A program that follows testlib's protocol.
    Program(P),
}

impl<P> Default for Rules<P> {
    fn default() -> Self {
        Self {
            time_limit: Duration::from_secs(2),
            memory_limit_mb: 256,
            checker: Checker::Tokens,
            interactor: None,
            relay: None,
            input_file: None,
            output_file: None,
        }
    }
}

impl<P> Rules<P> {
    pub fn checker_program(&self) -> Option<&P> {
        match &self.checker {
            Checker::Program(program) => Some(program),
            _ => None,
        }
    }

    /// The checker program, the interactor and the relay, if there are any. Each can reject with no answer.
    pub fn helpers(&self) -> impl Iterator<Item = &P> {
        self.checker_program().into_iter().chain(&self.interactor).chain(&self.relay)
    }
}
