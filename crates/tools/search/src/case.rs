//! Inputs, what makes them, and what comes of them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use cfkit_judge::{Error, Judgement, Program, tokens};
pub use cfkit_stress::protocol::Recipe;
use cfkit_stress::protocol::Tape;

/// One input for the solution.
#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
    /// What was drawn for each of its tests, if a generator in Rust made it.
    pub tapes: Vec<Tape>,
}

/// A case that the solution has run on.
#[derive(Clone)]
pub struct Trial {
    pub case: Case,
    pub judgement: Judgement,
}

pub struct Failure {
    /// The smallest failing case that was found.
    pub trial: Trial,
    /// The bytes of the first failing input.
    pub first_bytes: usize,
    /// Whether the generator gave that input again for the same seed.
    pub is_repeatable: bool,
}

/// Something other than the solution went wrong: the generator, the brute force, the checker or the machine.
#[derive(Debug)]
pub struct Fault {
    pub error: Error,
    /// The input on which it happened, unless any input would have done.
    pub input: Option<Vec<u8>>,
}

pub trait Generator: Sync {
    /// Makes a case. If the generator has a brute force of its own, that is asked only if `answered`.
    fn make(&self, recipe: &Recipe, answered: bool) -> Result<Case, Fault>;
}

impl Case {
    pub fn new(input: Vec<u8>, expected: Option<Vec<u8>>) -> Self {
        Self { input, expected, tapes: Vec::new() }
    }

    pub(crate) fn tests(&self) -> usize {
        self.tapes.len().max(1)
    }

    /// Tests, tokens and bytes: what makes an input easy to read, in order.
    pub(crate) fn size(&self) -> (usize, usize, usize) {
        (self.tests(), tokens(&self.input).count(), self.input.len())
    }

    pub(crate) fn hash(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(&self.input)
    }
}

impl Fault {
    /// For `map_err`.
    pub fn on(input: &[u8]) -> impl FnOnce(Error) -> Self {
        |error: Error| Self {
            input: (error.kind != cfkit_judge::Kind::NotWritten).then(|| input.to_vec()),
            ..error.into()
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { error, input: None }
    }
}

/// Run `k` of a search passes the program its seed plus `k`.
impl Generator for Program {
    fn make(&self, recipe: &Recipe, _: bool) -> Result<Case, Fault> {
        let Recipe::Fresh { seed, run } = *recipe else { unreachable!("a program leaves no tapes to replay") };
        Ok(Case::new(self.generate(seed.wrapping_add(run))?, None))
    }
}
