//! Counts that another thread may show while a search goes on.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use cfkit_judge::Verdict;

use crate::shrink::Trial;

#[derive(Default)]
pub struct Progress {
    /// Those that the solution has run on.
    pub cases: AtomicU64,
    pub tests: AtomicU64,
    /// The cases on which the brute force exited with 77.
    pub skipped: AtomicU64,
    /// Whether some case had no answer, so that it could only crash, break a limit or fail the checker.
    pub unanswered: AtomicBool,
    /// Which of a spec's inputs are no longer tried, and why.
    pub left_out: Mutex<Vec<String>>,
    /// The bytes of the smallest failing input so far, once there is one.
    pub failing_bytes: Mutex<Option<usize>>,
    repeats: Mutex<Vec<Repeats>>,
    slowest_micros: AtomicU64,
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
    /// Whether some generator gives the same input nearly every time.
    pub fn is_repetitive(&self) -> bool {
        self.repeats.lock().unwrap().iter().any(|it| it.cases >= 5 && it.same * 10 >= (it.cases - 1) * 9)
    }

    /// The longest that the solution has taken over a case that it passed.
    pub(crate) fn slowest(&self) -> Duration {
        Duration::from_micros(self.slowest_micros.load(Relaxed))
    }

    pub(crate) fn count(&self, generator: usize, tests: usize, Trial { case, judgement }: &Trial) {
        self.cases.fetch_add(1, Relaxed);
        self.tests.fetch_add(tests as u64, Relaxed);
        self.unanswered.fetch_or(judgement.verdict == Verdict::Unjudged, Relaxed);
        if !judgement.verdict.is_failure() {
            self.slowest_micros.fetch_max(judgement.time.as_micros() as u64, Relaxed);
        }
        let hash = case.hash();
        let mut all = self.repeats.lock().unwrap();
        if all.len() <= generator {
            all.resize(generator + 1, Repeats::default());
        }
        let repeats = &mut all[generator];
        repeats.cases += 1;
        repeats.same += u64::from(repeats.last_hash == hash);
        repeats.last_hash = hash;
    }
}
