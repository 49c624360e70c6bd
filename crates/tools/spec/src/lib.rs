//! Input specs: a line or two that describe a contest problem's input, such as `n:1..2e5; a[n]:1..1e9`.
//!
//! From a spec, this crate checks inputs, generates small and full-size ones, and shrinks one that fails. It starts no
//! process. It is what cfkit drives, and may change in any release; the notation, in cfkit's manual, does not.
//!
//! ```
//! use cfkit_spec::{Small, Spec};
//!
//! let spec = Spec::parse("n:1..2e5; tree(n)")?;
//! assert!(spec.check(&spec.small(Small::new(1))?).is_ok());
//! assert_eq!(spec.check(b"3\n1 2\n2 1\n").unwrap_err().to_string(), "line 3: the edge 2 1 closes a cycle");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allowed;
mod arithmetic;
mod components;
mod error;
mod expr;
mod fingerprint;
mod generate;
mod letters;
mod list;
mod parse;
mod primes;
mod random;
mod read;
mod shrink;
mod sources;
mod state;
mod syntax;
mod taken;
mod token;
mod tree;
mod write;

pub use components::Components;
pub use error::{Invalid, Refusal, SyntaxError};
pub use generate::{Shape, Small};

pub use shrink::{Candidate, Outcome};
#[doc(hidden)]
pub use sources::SOURCES;

use generate::Plan;
use read::Keep;
use syntax::Syntax;

/// No larger input is generated.
pub const MAX_BYTES: usize = 256 << 20;

#[derive(Debug)]
pub struct Spec {
    syntax: Syntax,
    plan: Plan,
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let syntax = parse::parse(text)?;
        Ok(Self { plan: Plan::new(&syntax), syntax })
    }

    /// Whether it begins with `tests:`.
    pub fn has_tests(&self) -> bool {
        self.syntax.tests().is_some()
    }

    pub fn check(&self, input: &[u8]) -> Result<(), Invalid> {
        read::read(&self.syntax, input, Keep::Nothing).map(drop)
    }

    /// Each test of the input, as a whole input with a count of 1. With no `tests:`, that is the input itself.
    pub fn split_tests(&self, input: &[u8]) -> Result<Vec<Vec<u8>>, Invalid> {
        let tests = read::read(&self.syntax, input, Keep::Tests)?.tests;
        if !self.has_tests() {
            return Ok(vec![input.to_vec()]);
        }
        Ok(tests.into_iter().map(|test| [b"1\n", input[test].trim_ascii(), b"\n"].concat()).collect())
    }

    /// A small valid input, the same for the same request.
    pub fn small(&self, request: Small) -> Result<Vec<u8>, Refusal> {
        generate::small(&self.syntax, &self.plan, request)
    }

    /// The kinds of full-size input, with the most useful first. The very first has random values.
    pub fn shapes(&self) -> Vec<Shape> {
        generate::shapes(&self.syntax, &self.plan)
    }

    /// A valid input at the limits, in one of this spec's [shapes](Self::shapes).
    pub fn full_size(&self, shape: &Shape, seed: u64) -> Result<Vec<u8>, Refusal> {
        generate::full_size(&self.syntax, &self.plan, shape, seed)
    }

    /// The smallest valid input found that still fails. `input` is taken to fail, so the result is either
    /// `input` or one for which `run` said [`Outcome::Fails`].
    ///
    /// `run` gets only valid inputs, and none twice. For the same outcomes, it gets the same inputs.
    pub fn shrink(
        &self,
        input: &[u8],
        seed: u64,
        mut run: impl FnMut(Candidate) -> Outcome,
    ) -> Result<Vec<u8>, Invalid> {
        shrink::shrink(self, input, seed, &mut run)
    }
}
