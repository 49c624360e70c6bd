//! Running cases on several threads until one fails.
//!
//! Case `i` depends on the seed and on `i` alone, and every case before a failure is finished. So the first failure is
//! the same for any number of threads.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};
use std::{panic, thread};

use cfkit_judge::{Error, Judge, Judgement, STACK_BYTES, Verdict, interrupted};

use crate::comparison::{Case, Comparison, Recipe, on_input};
use crate::shrink::{self, Trial};

pub struct Plan {
    pub seed: u64,
    /// In all, shared among the comparisons in turn.
    pub cases: u64,
    /// No case is started after this long.
    pub time: Duration,
    pub jobs: usize,
}

/// Counts that another thread may show while the search goes on.
#[derive(Default)]
pub struct Progress {
    pub cases: AtomicU64,
    pub tests: AtomicU64,
    /// Whether some case had no answer, so that it could only crash, break a limit or fail the checker.
    pub unanswered: AtomicBool,
    /// The bytes of the smallest failing input so far, once there is one.
    pub failing_bytes: Mutex<Option<usize>>,
    /// For each comparison: its cases, how many had the same input as the one before, and the last input's hash.
    repeats: Mutex<Vec<(u64, u64, u64)>>,
    slowest_micros: AtomicU64,
}

/// The first case that went wrong.
pub struct Finding {
    /// How many cases reach it.
    pub cases: u64,
    /// An error is the fault of the generator, the brute force or the checker.
    pub result: Result<Failure, Error>,
}

pub struct Failure {
    /// The smallest failing case that was found.
    pub case: Case,
    pub judgement: Judgement,
    /// The bytes of the first failing input.
    pub first_bytes: usize,
    /// Whether the generator gave that input again for the same seed.
    pub repeatable: bool,
}

impl Progress {
    /// Whether some generator gives the same input nearly every time.
    pub fn is_repetitive(&self) -> bool {
        self.repeats.lock().unwrap().iter().any(|&(cases, repeats, _)| cases >= 5 && repeats * 10 >= (cases - 1) * 9)
    }

    fn count(&self, comparison: usize, case: &Case, judgement: &Judgement) {
        self.cases.fetch_add(1, Relaxed);
        self.tests.fetch_add(case.tests() as u64, Relaxed);
        self.unanswered.fetch_or(judgement.verdict == Verdict::Unjudged, Relaxed);
        if !judgement.verdict.is_failure() {
            self.slowest_micros.fetch_max(judgement.time.as_micros() as u64, Relaxed);
        }
        let hash = case.hash();
        let (cases, repeats, last) = &mut self.repeats.lock().unwrap()[comparison];
        (*cases, *repeats, *last) = (*cases + 1, *repeats + u64::from(*last == hash), hash);
    }
}

/// Searches for a failing case and shrinks it. `None` means that every case passed, or that Ctrl-C came first.
pub fn search(judge: &Judge, comparisons: &[&dyn Comparison], plan: &Plan, progress: &Progress) -> Option<Finding> {
    *progress.repeats.lock().unwrap() = vec![(0, 0, 0); comparisons.len()];
    let search = Search { judge, comparisons, plan, progress, started: Instant::now() };
    let mut from = 0;
    loop {
        let (index, result) = search.first_failure(from)?;
        from = index + 1;
        let result = match result {
            Ok(first) => with_deep_stack(|| search.minimise(index, first)).map(Ok),
            Err(error) => Some(Err(error)),
        };
        if let Some(result) = result {
            return Some(Finding { cases: from, result });
        }
    }
}

struct Search<'a> {
    judge: &'a Judge,
    comparisons: &'a [&'a dyn Comparison],
    plan: &'a Plan,
    progress: &'a Progress,
    started: Instant,
}

impl Search<'_> {
    fn first_failure(&self, from: u64) -> Option<(u64, Result<Trial, Error>)> {
        let (next, first) = (AtomicU64::new(from), Mutex::new(None));
        let work = || {
            while first.lock().unwrap().is_none() && self.started.elapsed() < self.plan.time && !interrupted() {
                let index = next.fetch_add(1, Relaxed);
                if index >= self.plan.cases {
                    break;
                }
                let result = self.try_case(index);
                let mut first = first.lock().unwrap();
                let went_wrong = result.as_ref().map_or(!interrupted(), |trial| trial.judgement.verdict.is_failure());
                if went_wrong && first.as_ref().is_none_or(|&(earliest, _)| index < earliest) {
                    *first = Some((index, result));
                }
            }
        };
        with_deep_stack(|| {
            thread::scope(|scope| {
                for _ in 1..self.plan.jobs {
                    // The search is the same with fewer threads, should the system refuse some.
                    let _ = deep_thread().spawn_scoped(scope, work);
                }
                work();
            })
        });
        first.into_inner().unwrap()
    }

    /// The comparison that case `index` belongs to, and which of its runs that is.
    fn place(&self, index: u64) -> (usize, u64) {
        let count = self.comparisons.len() as u64;
        ((index % count) as usize, index / count)
    }

    fn try_case(&self, index: u64) -> Result<Trial, Error> {
        let (comparison, run) = self.place(index);
        let case = self.comparisons[comparison].make(&Recipe::Fresh { seed: self.plan.seed, run }, true)?;
        let judgement = self.judge.screen(&case.input, case.expected.as_deref(), self.judge.settings().time_limit);
        let judgement = judgement.map_err(|error| on_input(error, &case.input))?;
        self.progress.count(comparison, &case, &judgement);
        Ok(Trial { case, judgement })
    }

    /// `None` if the failure was a timeout that does not recur when the case runs alone.
    fn minimise(&self, index: u64, first: Trial) -> Option<Failure> {
        let ((comparison, run), seed) = (self.place(index), self.plan.seed);
        let comparison = self.comparisons[comparison];
        let first_bytes = first.case.input.len();
        let again = comparison.make(&Recipe::Fresh { seed, run }, false);
        let repeatable = again.ok().is_none_or(|again| again.input == first.case.input);

        let limit = self.judge.settings().time_limit;
        let failing_bytes = &self.progress.failing_bytes;
        let deadline = Instant::now() + shrink::MOST_TIME;
        let shrink = |first: &Trial, time_limit| {
            let judge = |case: &Case| self.judge.screen(&case.input, case.expected.as_deref(), time_limit);
            let report = |best: &Case| *failing_bytes.lock().unwrap() = Some(best.input.len());
            let context = shrink::Context { comparison, judge: &judge, report: &report, seed, run, deadline };
            shrink::shrink(first.clone(), &context)
        };
        let confirm = |trial: Trial| match self.judge.screen(&trial.case.input, trial.case.expected.as_deref(), limit) {
            Ok(judgement) => judgement.verdict.is_failure().then_some(Trial { judgement, ..trial }),
            Err(_) => Some(trial),
        };

        // Waiting out the whole limit for every candidate that hangs would take minutes.
        let usual = Duration::from_micros(self.progress.slowest_micros.load(Relaxed));
        let timed_out = first.judgement.verdict == Verdict::TimeLimit;
        let least =
            if timed_out { Duration::from_millis(50) } else { 4 * first.judgement.time.max(Duration::from_millis(50)) };
        let mut best = Some(shrink(&first, (4 * usual).max(least).min(limit)));
        if timed_out {
            best = best.and_then(confirm).or_else(|| confirm(first).map(|first| shrink(&first, limit)));
        }
        *failing_bytes.lock().unwrap() = None;
        best.map(|Trial { case, judgement }| Failure { case, judgement, first_bytes, repeatable })
    }
}

/// A brute force may recurse as deeply as a solution.
fn deep_thread() -> thread::Builder {
    thread::Builder::new().name("stress".to_owned()).stack_size(STACK_BYTES as usize)
}

pub fn with_deep_stack<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    let joined = thread::scope(|scope| deep_thread().spawn_scoped(scope, work).expect("a thread can start").join());
    joined.unwrap_or_else(|payload| panic::resume_unwind(payload))
}
