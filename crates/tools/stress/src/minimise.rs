//! Makes a failing case as small as time allows: by its generator's tapes, or as a tree of values of its spec.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use cfkit_judge::{Error, Judgement, Limits, Verdict, interrupted};
use cfkit_spec::{Candidate, Outcome, Spec};

use crate::comparison::{Case, Comparison};
use crate::progress::Progress;
use crate::referee::{Referee, Reply};
use crate::shrink::{self, Trial};

/// A spec's shrinker ends with a long random search, which a slow brute force would make the user wait for.
const MOST_TIME_WITHOUT_GAIN: Duration = Duration::from_secs(4);
const LEAST_TIME_LIMIT: Duration = Duration::from_millis(50);
/// In bytes. A brute force that was too slow for a longer input is likely to answer this.
const SHORT_INPUT: usize = 60;

pub struct Failure {
    /// The smallest failing case that was found.
    pub case: Case,
    pub judgement: Judgement,
    /// The bytes of the first failing input.
    pub first_bytes: usize,
    /// Whether the generator gave that input again for the same seed.
    pub repeatable: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Method<'a> {
    /// `run` is where the search stopped.
    Generator {
        comparison: &'a dyn Comparison,
        run: u64,
    },
    Spec(&'a Spec),
}

pub(crate) struct Minimiser<'a> {
    referee: &'a Referee<'a>,
    progress: &'a Progress,
    method: Method<'a>,
    seed: u64,
    deadline: Instant,
}

/// Judges an input that follows the spec, and shrinks it if it fails.
pub fn shrink_input(
    referee: &Referee,
    spec: &Spec,
    input: Vec<u8>,
    seed: u64,
    progress: &Progress,
) -> Result<Option<Failure>, Error> {
    let first_bytes = input.len();
    let alone = referee.run(Case::of(input), referee.time_limit())?;
    let has_failed = alone.judgement.verdict.is_failure();
    let mut case = alone.case.clone();
    let patience = if has_failed { referee.patience() } else { Limits::HELPER.time };
    let first = match referee.answer(&mut case, patience) {
        Ok(Reply::Skipped) => {
            let message = "the brute force skips this input, as one that breaks a guarantee of the statement";
            return Err(Error::new(message, "give a valid input"));
        }
        _ if has_failed => Trial { case, ..alone },
        Ok(Reply::Ready(_)) => referee.run(case, referee.time_limit())?,
        Ok(Reply::TooSlow(error)) => {
            return Err(Error::new(error.message, "give a smaller input, or a faster program with --brute"));
        }
        Err(error) => return Err(error),
    };
    progress.count(0, 1, &first);
    if !first.judgement.verdict.is_failure() {
        return Ok(None);
    }
    let least = Minimiser::new(referee, progress, Method::Spec(spec), seed).minimise(first);
    Ok(least.map(|Trial { case, judgement }| Failure { case, judgement, first_bytes, repeatable: true }))
}

impl<'a> Minimiser<'a> {
    pub fn new(referee: &'a Referee, progress: &'a Progress, method: Method<'a>, seed: u64) -> Self {
        Self { referee, progress, method, seed, deadline: Instant::now() + shrink::MOST_TIME }
    }

    /// `None` if the failure was a timeout that does not recur when the case runs alone.
    pub fn minimise(&self, first: Trial) -> Option<Trial> {
        let limit = self.referee.time_limit();
        let confirm = |trial: Trial| match self.referee.run(trial.case.clone(), limit) {
            Ok(again) => again.judgement.verdict.is_failure().then_some(again),
            Err(_) => Some(trial),
        };

        // Waiting out the whole limit for every candidate that hangs would take minutes.
        let timed_out = first.judgement.verdict == Verdict::TimeLimit;
        let least = if timed_out { LEAST_TIME_LIMIT } else { 4 * first.judgement.time.max(LEAST_TIME_LIMIT) };
        let mut best = Some(self.shrink(&first, (4 * self.progress.slowest()).max(least).min(limit)));
        if timed_out {
            best = best.and_then(confirm).or_else(|| confirm(first).map(|first| self.shrink(&first, limit)));
        }
        *self.progress.failing_bytes.lock().unwrap() = None;
        best
    }

    fn shrink(&self, first: &Trial, time_limit: Duration) -> Trial {
        self.report(&first.case);
        match self.method {
            Method::Generator { comparison, run } => self.by_generator(comparison, run, first, time_limit),
            Method::Spec(spec) => self.by_spec(spec, first, time_limit),
        }
    }

    fn by_generator(&self, comparison: &dyn Comparison, run: u64, first: &Trial, time_limit: Duration) -> Trial {
        // The shrinker keeps a case as its generator made it, without what a program has answered.
        let answers = RefCell::new(HashMap::from([(first.case.hash(), first.case.expected.clone())]));
        let judge = |case: &Case| {
            let mut case = case.clone();
            let Reply::Ready(_) = self.referee.answer(&mut case, Limits::HELPER.time)? else {
                return Err(Error::new("the brute force gave no answer", ""));
            };
            let Trial { case, judgement } = self.referee.run(case, time_limit)?;
            if judgement.verdict.is_failure() {
                answers.borrow_mut().insert(case.hash(), case.expected);
            }
            Ok(judgement)
        };
        let report = |best: &Case| self.report(best);
        let Self { seed, deadline, .. } = *self;
        let context = shrink::Context { comparison, judge: &judge, report: &report, seed, run, deadline };
        let mut least = shrink::shrink(first.clone(), &context);
        least.case.expected = least.case.expected.take().or_else(|| answers.take().remove(&least.case.hash())?);
        least
    }

    fn by_spec(&self, spec: &Spec, first: &Trial, time_limit: Duration) -> Trial {
        let mut best = first.clone();
        let mut last_gain = Instant::now();
        let mut too_long = if first.case.expected.is_none() { first.case.input.len() } else { usize::MAX };
        // An input that the spec rejects cannot be shrunk, and stays as it is.
        let _ = spec.shrink(&first.case.input, self.seed, |Candidate { input, is_smaller }| {
            if interrupted() || Instant::now() > self.deadline.min(last_gain + MOST_TIME_WITHOUT_GAIN) {
                return Outcome::Stop;
            }
            let Some(trial) = self.fails_like(first, input, time_limit, &mut too_long) else { return Outcome::Passes };
            if is_smaller {
                last_gain = Instant::now();
                self.report(&trial.case);
                best = trial;
            }
            Outcome::Fails
        });
        best
    }

    /// The trial of an input, if it fails in a way that can stand for the first failure. `too_long` is the bytes of the
    /// shortest input that the brute force could not answer.
    fn fails_like(&self, first: &Trial, input: &[u8], time_limit: Duration, too_long: &mut usize) -> Option<Trial> {
        // The time limit is shortened here, so a timeout counts only if that was the failure to begin with.
        let counts = |trial: &Trial| match trial.judgement.verdict {
            _ if interrupted() => false,
            Verdict::TimeLimit => first.judgement.verdict == Verdict::TimeLimit,
            verdict => verdict.is_failure(),
        };
        let patience = self.referee.patience().max(2 * self.referee.slowest());
        let mut case = Case::of(input.to_vec());
        if first.judgement.verdict == Verdict::WrongAnswer {
            let Ok(Reply::Ready(_)) = self.referee.answer(&mut case, patience) else { return None };
            return self.referee.run(case, time_limit).ok().filter(counts);
        }

        // A crash needs no answer. The brute force is asked afterwards, since it may know that the input is invalid.
        let mut trial = self.referee.run(case, time_limit).ok().filter(counts)?;
        let is_short = input.len() < SHORT_INPUT && *too_long >= SHORT_INPUT;
        if input.len() > *too_long / 16 && !is_short {
            return Some(trial);
        }
        match self.referee.answer(&mut trial.case, patience) {
            Ok(Reply::Ready(_)) => Some(trial),
            Ok(Reply::TooSlow(_)) | Err(_) if first.case.expected.is_none() => {
                *too_long = input.len();
                Some(trial)
            }
            _ => None,
        }
    }

    fn report(&self, best: &Case) {
        *self.progress.failing_bytes.lock().unwrap() = Some(best.input.len());
    }
}
