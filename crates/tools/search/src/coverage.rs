//! What a search has tried, and whether that is enough to call it a pass.

use std::sync::Mutex;
use std::time::Duration;

use cfkit_judge::{Error, Verdict};

use crate::Trial;

/// How far a search has come. Another thread may look at it meanwhile.
#[derive(Default)]
pub struct Progress(Mutex<Coverage>);

#[derive(Default, Clone)]
pub struct Coverage {
    /// The cases that the solution has run on, and the tests in them.
    pub cases: u64,
    pub tests: u64,
    /// Those of them whose output was accepted by an answer or an interactor.
    pub compared: u64,
    /// The cases on which the brute force exited with 77. The solution did not run on them.
    pub declined: u64,
    /// The bytes of the longest input that was compared.
    pub longest_compared: usize,
    /// Which of a spec's inputs the brute force could not answer, such as "inputs with n over 20".
    pub beyond_brute_force: Vec<String>,
    /// The long inputs on which the solution ran out of time. That is no verdict, since it is built with checks.
    pub timeouts: u64,
    /// Whether the brute force was too slow for everything but the least inputs.
    pub is_only_tiniest: bool,
    /// The size of the smallest failing input so far, while one is being shrunk.
    pub failing_bytes: Option<usize>,
    /// The longest that the solution has taken over a case that it passed.
    pub(crate) slowest: Duration,
    repeats: Vec<Repeats>,
}

/// Of one generator.
#[derive(Clone, Default)]
struct Repeats {
    cases: u64,
    /// How many had the same input as the one before.
    same: u64,
    last_hash: u64,
}

impl Progress {
    pub fn coverage(&self) -> Coverage {
        self.0.lock().unwrap().clone()
    }

    pub(crate) fn update<T>(&self, update: impl FnOnce(&mut Coverage) -> T) -> T {
        update(&mut self.0.lock().unwrap())
    }
}

impl Coverage {
    /// Whether some generator gives the same input nearly every time.
    pub fn is_repetitive(&self) -> bool {
        self.repeats.iter().any(|it| it.cases >= 5 && it.same * 10 >= (it.cases - 1) * 9)
    }

    /// Why a search that had a brute force and found nothing has not shown that the solution is right.
    pub fn shortfall(&self) -> Option<Error> {
        let made = self.cases + self.declined;
        let too_slow = "make the brute force faster, or narrow the inputs, as in `--set n=1..6`";
        if self.compared * 10 < made {
            let help = match self.declined * 2 > made {
                true => {
                    "the brute force declines most inputs; put the guarantee into the spec, or use `--set` or `--gen`"
                }
                false => too_slow,
            };
            let message = format!("too little was tested: only {} of {made} cases were compared", self.compared);
            return Some(Error::setup(message, help));
        }
        let message = "too little was tested: the brute force answers only the tiniest inputs";
        self.is_only_tiniest.then(|| Error::setup(message, too_slow))
    }

    pub(crate) fn count(&mut self, generator: usize, tests: usize, Trial { case, judgement }: &Trial) {
        self.cases += 1;
        self.tests += tests as u64;
        if judgement.verdict == Verdict::Accepted {
            self.compared += 1;
            self.longest_compared = self.longest_compared.max(case.input.len());
        }
        if !judgement.is_failure() {
            self.slowest = self.slowest.max(judgement.time);
        }
        if self.repeats.len() <= generator {
            self.repeats.resize(generator + 1, Repeats::default());
        }
        let (repeats, hash) = (&mut self.repeats[generator], case.hash());
        repeats.cases += 1;
        repeats.same += u64::from(repeats.last_hash == hash);
        repeats.last_hash = hash;
    }
}
