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
mod components;
mod error;
mod expr;
mod fingerprint;
mod generate;
mod layout;
mod letters;
mod list;
mod parse;
mod primes;
mod random;
mod read;
mod shrink;
mod state;
mod syntax;
mod taken;
mod token;
mod tree;
mod vary;
mod write;

pub use components::Components;
pub use error::{Invalid, NarrowingError, Refusal, SyntaxError};
pub use generate::{AnySize, Shape, Small};

pub use shrink::{Candidate, Outcome};

use std::collections::BTreeSet;

use generate::{Plan, Proof};
use parse::Narrowing;
use read::Keep;
use syntax::Syntax;

/// No larger input is generated.
pub const MAX_BYTES: usize = 256 << 20;

#[derive(Debug)]
pub struct Spec {
    syntax: Syntax,
    plan: Plan,
    text: String,
    narrowings: Vec<Narrowing>,
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        Self::new(text, Vec::new())
    }

    fn new(text: &str, narrowings: Vec<Narrowing>) -> Result<Self, SyntaxError> {
        let syntax = parse::parse(text, &narrowings)?;
        Ok(Self { plan: Plan::new(&syntax), syntax, text: text.to_owned(), narrowings })
    }

    /// The spec of those inputs in which each field of that name is also in `range`, such as `2`, `1..n` or `[ab]`.
    /// For a word of several lengths, a range of numbers narrows its length.
    pub fn narrowed(&self, name: &str, range: &str) -> Result<Self, NarrowingError> {
        let names: BTreeSet<&str> = self.syntax.named_fields().map(|id| &*self.syntax[id].name).collect();
        if !names.contains(name) {
            let help = format!("its fields are: {}", Vec::from_iter(names).join(", "));
            return Err(NarrowingError { message: format!("the spec has no field `{name}`"), help });
        }
        let narrowing = Narrowing { name: name.to_owned(), range: range.to_owned() };
        Self::new(&self.text, [&self.narrowings[..], &[narrowing]].concat())
            .map_err(|SyntaxError { message, help, .. }| NarrowingError { message, help })
    }

    /// Whether it begins with `tests:`.
    pub fn has_tests(&self) -> bool {
        self.syntax.tests().is_some()
    }

    pub fn check(&self, input: &[u8]) -> Result<(), Invalid> {
        read::read(&self.syntax, input, Keep::Nothing).map(drop)
    }

    /// Whether inputs are written in lines as this sample is. One that [`check`](Self::check) rejects passes here.
    pub fn check_layout(&self, sample: &[u8]) -> Result<(), Invalid> {
        layout::check(&self.syntax, sample)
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

    /// A valid input of a random shape, anywhere between small and the limits. It is the same for the same request.
    pub fn any_size(&self, request: AnySize) -> Result<Vec<u8>, Refusal> {
        generate::any_size(&self.syntax, &self.plan, request)
    }

    /// A valid input that differs from this one in a few values of each test, if one is found.
    pub fn changed(&self, input: &[u8], seed: u64) -> Option<Vec<u8>> {
        vary::changed(&self.syntax, input, seed)
    }

    /// A valid input in which one part of each test is a near copy of another, if one is found.
    pub fn with_near_copy(&self, input: &[u8], seed: u64) -> Option<Vec<u8>> {
        vary::with_near_copy(&self.syntax, input, seed)
    }

    /// How large each named field gets in the input: the longest word, or the number that is furthest from zero.
    pub fn extents(&self, input: &[u8]) -> Result<Vec<(&str, u128)>, Invalid> {
        let extents = read::read(&self.syntax, input, Keep::Extents)?.extents;
        Ok(self.syntax.named_fields().map(|id| (&*self.syntax[id].name, extents[id.0])).collect())
    }

    /// The kinds of full-size input, with the most useful first. The very first has random values.
    pub fn shapes(&self) -> Vec<Shape> {
        generate::shapes(&self.syntax, &self.plan)
    }

    /// A valid input at the limits, in one of this spec's [shapes](Self::shapes).
    pub fn full_size(&self, shape: &Shape, seed: u64) -> Result<Vec<u8>, Refusal> {
        generate::full_size(&self.syntax, &self.plan, shape, seed, Proof::ByReading)
    }

    /// The same in less time, since the input is not read back. For an unusual spec it may be invalid, so
    /// [`check`](Self::check) it before it counts against a solution.
    pub fn full_size_unchecked(&self, shape: &Shape, seed: u64) -> Result<Vec<u8>, Refusal> {
        generate::full_size(&self.syntax, &self.plan, shape, seed, Proof::None)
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
