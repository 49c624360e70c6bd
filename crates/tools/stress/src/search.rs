//! Running cases on several threads until one fails.
//!
//! Case `i` depends on the seed and on `i` alone, and every case before a failure is finished. So the first failure is
//! the same for any number of threads.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{panic, thread};

use cfkit_judge::{Error, Limits, STACK_BYTES, interrupted};
use cfkit_spec::{Small, Spec};

use crate::comparison::{Case, Comparison, Recipe};
use crate::minimise::{Failure, Method, Minimiser};
use crate::pace::{self, Pace};
use crate::progress::Progress;
use crate::referee::{Referee, Reply};
use crate::shrink::Trial;
use crate::spec_file::SpecFile;

pub struct Plan {
    pub seed: u64,
    /// In all, with those that are skipped.
    pub cases: u64,
    /// No case is started after this long.
    pub time: Duration,
    pub jobs: usize,
}

#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    /// They take turns. A failing input that leaves no tapes is shrunk by the spec, if there is one and it fits.
    Generators(&'a [&'a dyn Comparison], Option<&'a Spec>),
    Spec(&'a SpecFile),
}

/// The first case that went wrong.
pub struct Finding {
    /// How many cases reach it.
    pub cases: u64,
    /// An error is the fault of the generator, the brute force or the checker.
    pub result: Result<Failure, Error>,
}

/// Searches for a failing case and shrinks it. `None` means that every case passed, or that Ctrl-C came first.
pub fn search(referee: &Referee, inputs: Inputs, plan: &Plan, progress: &Progress) -> Option<Finding> {
    let search = Search { referee, inputs, plan, progress, pace: Pace::default(), started: Instant::now() };
    let mut from = 0;
    loop {
        let Some((index, result)) = search.first_failure(from) else { return search.lack_of_cases() };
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
    referee: &'a Referee<'a>,
    inputs: Inputs<'a>,
    pace: Pace,
    plan: &'a Plan,
    progress: &'a Progress,
    started: Instant,
}

impl Search<'_> {
    fn first_failure(&self, from: u64) -> Option<(u64, Result<Trial, Error>)> {
        let (next, first) = (AtomicU64::new(from), Mutex::new(None));
        let try_next = || {
            let index = next.fetch_add(1, Relaxed);
            let Some(result) = (index < self.plan.cases).then(|| self.try_case(index).transpose()).flatten() else {
                return;
            };
            let mut first = first.lock().unwrap();
            let went_wrong = result.as_ref().map_or(!interrupted(), |trial| trial.judgement.verdict.is_failure());
            if went_wrong && first.as_ref().is_none_or(|&(earliest, _)| index < earliest) {
                *first = Some((index, result));
            }
        };
        let work = || {
            let has_more = || next.load(Relaxed) < self.plan.cases && self.started.elapsed() < self.plan.time;
            while first.lock().unwrap().is_none() && has_more() && !interrupted() {
                try_next();
            }
        };
        // The first case shows how long the brute force takes, and so how long to wait for it on the harder ones.
        if from == 0 && matches!(self.inputs, Inputs::Spec(_)) {
            try_next();
        }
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

    /// `None` if the case is skipped.
    fn try_case(&self, index: u64) -> Result<Option<Trial>, Error> {
        let (generator, case) = match self.inputs {
            Inputs::Generators(comparisons, _) => {
                let (generator, run) = turn(comparisons, index);
                let case = comparisons[generator].make(&Recipe::Fresh { seed: self.plan.seed, run }, true)?;
                (generator, self.answered(case)?)
            }
            Inputs::Spec(file) => (0, self.case_of_spec(file, index)?),
        };
        let Some(case) = case else { return Ok(None) };
        let tests = match self.inputs {
            Inputs::Spec(file) if file.spec.has_tests() => first_number(&case.input).unwrap_or(1),
            _ => case.tests(),
        };
        let trial = self.referee.run(case, self.referee.time_limit())?;
        self.progress.count(generator, tests, &trial);
        Ok(Some(trial))
    }

    /// For a case that the brute force must cope with.
    fn answered(&self, mut case: Case) -> Result<Option<Case>, Error> {
        match self.referee.answer(&mut case, Limits::HELPER.time)? {
            Reply::Ready(_) => Ok(Some(case)),
            Reply::Skipped => Ok(self.skip()),
            Reply::TooSlow(error) => Err(error),
        }
    }

    fn case_of_spec(&self, file: &SpecFile, index: u64) -> Result<Option<Case>, Error> {
        let request = pace::request(self.plan.seed, index, file.spec.has_tests());
        if !self.pace.allows(request) {
            return Ok(None);
        }
        let mut case = match file.spec.small(request) {
            Ok(input) => Case::of(input),
            // A condition that is hard to meet is not met for every seed.
            Err(_) if index > 0 => return Ok(None),
            Err(refusal) => Case::of(file.spec.small(Small::new(request.seed)).map_err(|_| file.refused(&refusal))?),
        };
        if pace::is_least(request) {
            return self.answered(case);
        }
        let patience = self.referee.patience();
        match self.referee.answer(&mut case, patience) {
            Ok(Reply::Ready(time)) => {
                if time > patience / 2 {
                    self.leave_out(request, "the brute force is slow on them");
                }
                return Ok(Some(case));
            }
            Ok(Reply::Skipped) => return Ok(self.skip()),
            Ok(Reply::TooSlow(_)) => self.leave_out(request, "the brute force is slow on them"),
            Err(error) if pace::is_usual(request) || !self.referee.has_brute_force() => return Err(error),
            Err(error) => self.leave_out(request, error.message.lines().next().unwrap_or_default()),
        }
        Ok(None)
    }

    fn skip(&self) -> Option<Case> {
        self.progress.skipped.fetch_add(1, Relaxed);
        None
    }

    fn leave_out(&self, request: Small, why: &str) {
        if !interrupted() && self.pace.leave_out(request) {
            let note = format!("inputs with {} were left out: {why}", pace::describe(request));
            self.progress.left_out.lock().unwrap().push(note);
        }
    }

    /// A search that judged nothing has not shown that the solution is right.
    fn lack_of_cases(&self) -> Option<Finding> {
        let skipped = self.progress.skipped.load(Relaxed);
        let error = Error::new(
            "the brute force skipped every input, so nothing was compared",
            "make it exit with 77 only for an input that breaks a guarantee, or make such inputs rarer",
        );
        let is_lacking = skipped > 0 && self.progress.cases.load(Relaxed) == 0 && !interrupted();
        is_lacking.then_some(Finding { cases: skipped, result: Err(error) })
    }

    /// `None` if the failure was a timeout that does not recur when the case runs alone.
    fn minimise(&self, index: u64, first: Trial) -> Option<Failure> {
        let seed = self.plan.seed;
        let first_bytes = first.case.input.len();
        let (method, repeatable) = match self.inputs {
            Inputs::Spec(file) => (Method::Spec(&file.spec), true),
            Inputs::Generators(comparisons, spec) => {
                let (generator, run) = turn(comparisons, index);
                let comparison = comparisons[generator];
                let again = comparison.make(&Recipe::Fresh { seed, run }, false);
                let spec = spec.filter(|spec| first.case.tapes.is_empty() && spec.check(&first.case.input).is_ok());
                let method = spec.map_or(Method::Generator { comparison, run }, Method::Spec);
                (method, again.ok().is_none_or(|again| again.input == first.case.input))
            }
        };
        let Trial { case, judgement } = Minimiser::new(self.referee, self.progress, method, seed).minimise(first)?;
        Some(Failure { case, judgement, first_bytes, repeatable })
    }
}

/// The generator that case `index` belongs to, and which of its runs that is.
fn turn(comparisons: &[&dyn Comparison], index: u64) -> (usize, u64) {
    let count = comparisons.len() as u64;
    ((index % count) as usize, index / count)
}

fn first_number(input: &[u8]) -> Option<usize> {
    str::from_utf8(input.split(u8::is_ascii_whitespace).next()?).ok()?.parse().ok()
}

/// A brute force may recurse as deeply as a solution.
fn deep_thread() -> thread::Builder {
    thread::Builder::new().name("stress".to_owned()).stack_size(STACK_BYTES as usize)
}

pub fn with_deep_stack<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    let joined = thread::scope(|scope| deep_thread().spawn_scoped(scope, work).expect("a thread can start").join());
    joined.unwrap_or_else(|payload| panic::resume_unwind(payload))
}
