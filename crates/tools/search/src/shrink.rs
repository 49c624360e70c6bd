//! Making a failing case as small as the budget allows.
//!
//! There are two ways to find smaller inputs: by a generator's draws, and by the values of a spec. Both propose them to
//! one [`Shrinking`], which runs them, keeps the best, and says when to stop.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use cfkit_judge::{Answer, Judge, Verdict, interrupted};
use cfkit_spec::{Candidate, Outcome, Spec};

use crate::brute::{Brute, TIME_TO_DECLINE};
use crate::runner::Runner;
use crate::{Budget, Case, Generator, Plan, Progress, Trial, by_draws};

/// By the clock. A search that is bounded by a count of cases gets longer, so that a busy machine changes nothing.
const MOST_TIME: Duration = Duration::from_secs(10);
const MOST_TIME_WITH_A_COUNT: Duration = Duration::from_secs(60);
/// Both ways end with a long random search, which a slow brute force would make the user wait for. This is the time of
/// the programs that were run.
const MOST_TIME_WITHOUT_GAIN: Duration = Duration::from_secs(4);
/// Nobody reads an input of so many bytes, so one that stays longer gets only a third of the time.
const UNREADABLE: usize = 2 << 10;
const LEAST_TIME_LIMIT: Duration = Duration::from_millis(50);
/// In bytes. A brute force that was too slow for a longer input is likely to answer this.
const SHORT_INPUT: usize = 60;

#[derive(Clone, Copy)]
pub enum Method<'a> {
    /// `run` is where the search stopped.
    Draws {
        generator: &'a dyn Generator,
        run: u64,
    },
    Values(&'a Spec),
}

struct Shrinking<'a> {
    plan: &'a Plan<'a>,
    brute: Option<&'a Brute<'a>>,
    progress: &'a Progress,
    /// With a time limit that may be shorter than the problem's.
    judge: Judge,
    first: &'a Trial,
    best: RefCell<Trial>,
    started: Instant,
    time_without_gain: Cell<Duration>,
    /// The bytes of the shortest input that the brute force could not answer.
    too_long: Cell<usize>,
}

/// `None` if the failure was a timeout that does not recur when the case runs alone.
pub fn shrink(runner: &Runner, method: Method, first: Trial) -> Option<Trial> {
    let (plan, brute, progress) = (runner.plan, runner.brute.as_ref(), runner.progress);
    let started = Instant::now();
    let shrink_within = |first: &Trial, time_limit: Duration| {
        let shrinking = Shrinking {
            plan,
            brute,
            progress,
            judge: plan.judge.with_rough_memory().with_time_limit(time_limit),
            first,
            best: RefCell::new(first.clone()),
            started,
            time_without_gain: Cell::default(),
            too_long: Cell::new(if first.case.expected.is_none() { first.case.input.len() } else { usize::MAX }),
        };
        let mut best = shrinking.run(method);
        // Not every candidate was shown to the brute force.
        let is_new = best.case.input != first.case.input;
        let is_declined = is_new && matches!(runner.ask(&mut best.case, TIME_TO_DECLINE), Ok(Some(Answer::Declined)));
        if is_declined { first.clone() } else { best }
    };
    let confirm = |Trial { case, judgement }: Trial| match plan.judge.run(&case.input, case.expected.as_deref()) {
        Ok(judgement) => judgement.is_failure().then_some(Trial { case, judgement }),
        Err(_) => Some(Trial { case, judgement }),
    };

    // Waiting out the whole limit for every candidate that hangs would take minutes.
    let limit = plan.judge.rules.time_limit;
    let timed_out = first.judgement.verdict == Verdict::TimeLimit;
    let least = if timed_out { LEAST_TIME_LIMIT } else { 4 * first.judgement.time.max(LEAST_TIME_LIMIT) };
    let slowest = progress.coverage().slowest;
    let mut best = Some(shrink_within(&first, (4 * slowest).max(least).min(limit)));
    if timed_out {
        best = best.and_then(confirm).or_else(|| confirm(first).map(|first| shrink_within(&first, limit)));
    }
    progress.update(|coverage| coverage.failing_bytes = None);
    best
}

impl Shrinking<'_> {
    fn run(self, method: Method) -> Trial {
        self.adopt(self.first.clone());
        match method {
            Method::Draws { generator, run } => {
                let spec = self.plan.inputs.spec();
                let is_valid = |case: &Case| spec.is_none_or(|spec| spec.check(&case.input).is_ok());
                let mut fails =
                    |case: &Case| is_valid(case) && self.fails(case.clone()).map(|it| self.adopt(it)).is_some();
                by_draws::shrink(
                    generator,
                    self.first.case.clone(),
                    &mut fails,
                    &|| self.is_spent(),
                    self.plan.seed,
                    run,
                );
            }
            // A smaller input would have no answer to be wrong about.
            Method::Values(_) if self.needs_answer() && self.brute.is_none() => {}
            Method::Values(spec) => {
                let try_candidate = |Candidate { input, is_smaller }: Candidate| {
                    if self.is_spent() {
                        return Outcome::Stop;
                    }
                    let Some(trial) = self.fails(Case::new(input.to_vec(), None)) else { return Outcome::Passes };
                    if is_smaller {
                        self.adopt(trial);
                    }
                    Outcome::Fails
                };
                // An input that the spec rejects cannot be shrunk, and stays as it is.
                let _ = spec.shrink(&self.first.case.input, self.plan.seed, try_candidate);
            }
        }
        self.best.into_inner()
    }

    fn needs_answer(&self) -> bool {
        let has_checker = self.judge.rules.helpers().next().is_some();
        self.first.judgement.verdict == Verdict::WrongAnswer && !has_checker
    }

    fn is_spent(&self) -> bool {
        let most = if let Budget::Cases(_) = self.plan.budget { MOST_TIME_WITH_A_COUNT } else { MOST_TIME };
        let most = if self.best.borrow().case.input.len() > UNREADABLE { most / 3 } else { most };
        interrupted() || self.started.elapsed() > most || self.time_without_gain.get() > MOST_TIME_WITHOUT_GAIN
    }

    fn adopt(&self, trial: Trial) {
        self.progress.update(|coverage| coverage.failing_bytes = Some(trial.case.input.len()));
        self.time_without_gain.set(Duration::ZERO);
        self.best.replace(trial);
    }

    /// The trial of a case, if it fails in a way that can stand for the first failure.
    fn fails(&self, mut case: Case) -> Option<Trial> {
        if self.first.judgement.verdict == Verdict::WrongAnswer {
            self.answer(&mut case).filter(|&is_answered| is_answered || self.first.case.expected.is_none())?;
            return self.judged(case);
        }
        // A crash needs no answer. The brute force is asked afterwards, since it may know that the input is invalid.
        let mut trial = self.judged(case)?;
        let (bytes, too_long) = (trial.case.input.len(), self.too_long.get());
        let is_worth_asking = bytes <= too_long / 16 || bytes < SHORT_INPUT && too_long >= SHORT_INPUT;
        if is_worth_asking && !self.answer(&mut trial.case)? {
            self.too_long.set(bytes);
            return self.first.case.expected.is_none().then_some(trial);
        }
        Some(trial)
    }

    /// Whether the case can be judged as well as the search could, or `None` if the brute force declines it.
    fn answer(&self, case: &mut Case) -> Option<bool> {
        let Some(brute) = self.brute.filter(|_| case.expected.is_none()) else { return Some(true) };
        let timeout = brute.timeout_for_shrinking();
        let (answer, time) = match brute.ask(&case.input, timeout).ok()? {
            Answer::Given { text, time } => (Some(text), time),
            Answer::Declined => return None,
            Answer::TooSlow(_) => (None, timeout),
            Answer::Crashed(_) => (None, Duration::ZERO),
        };
        self.time_without_gain.update(|spent| spent + time);
        case.expected = answer;
        Some(case.expected.is_some())
    }

    fn judged(&self, case: Case) -> Option<Trial> {
        let judgement = self.judge.run(&case.input, case.expected.as_deref()).ok()?;
        self.time_without_gain.update(|spent| spent + judgement.time);
        // The time limit is shortened here, so a timeout counts only if that was the failure to begin with.
        let is_new_timeout =
            judgement.verdict == Verdict::TimeLimit && self.first.judgement.verdict != Verdict::TimeLimit;
        (judgement.is_failure() && !is_new_timeout && !interrupted()).then_some(Trial { case, judgement })
    }
}
