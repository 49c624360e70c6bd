//! Running large inputs, one at a time, for `stress --max` and for `submit`.

use std::collections::HashSet;
use std::thread;
use std::time::{Duration, Instant};

use cfkit_judge::{Answer, Judge, Judgement, Program, Result, Verdict, interrupted};
use cfkit_spec::{Small, Spec};

use crate::brute::TIME_TO_DECLINE;
use crate::{Case, Fault, Trial};

/// The build with overflow checks is slower than the judge's, and gets this many times the limit.
const CHECKED_SLOWDOWN: u32 = 3;
/// The brute force's time for an answer. It is halved each time that it runs out, down to the second figure.
const BRUTE_TIMEOUTS: (Duration, Duration) = (Duration::from_secs(2), Duration::from_millis(100));

pub struct FullSize<'a> {
    /// Built with the judge's flags.
    pub timed: &'a Judge,
    /// With overflow checks and an allocator that counts. Someone else's program has no such build.
    pub checked: Option<&'a Judge>,
    pub brute: Option<&'a Program>,
    /// Whether the brute force is asked for each answer, and not only whether a failing input is allowed.
    pub compares: bool,
    /// An input that it rejects blames nobody. It must be given for inputs that were not read back.
    pub spec: Option<&'a Spec>,
    /// No input is started after this long.
    pub time: Duration,
}

/// An input, with the name of its shape or its file.
pub struct Large {
    pub name: String,
    pub case: Case,
}

/// What came of one input.
pub struct Tried {
    pub name: String,
    /// The judgement is that of the checked build if only that one failed.
    pub trial: Trial,
    /// Of the build with the judge's flags.
    pub time: Duration,
    pub memory: u64,
    pub fails_only_with_checks: bool,
    /// Whether the checked build ran to its end.
    pub is_checked: bool,
    pub standing: Standing,
}

/// What the spec, and the brute force's exit code 77, say of an input.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// It did not decline the input, or it declines all that are so large.
    Allowed,
    /// It declines all large inputs and some tiny ones, so the spec lacks a guarantee that this one may break.
    Unclear,
    Invalid,
}

#[derive(Default)]
pub struct Summary {
    /// How many inputs were taken up, with those that were the same as an earlier one.
    pub inputs: usize,
    pub compared: usize,
    /// How many the checked build did not finish.
    pub unchecked: usize,
    pub slowest: Option<Tried>,
    /// The most memory of any run, with the name of its input.
    pub most_memory: (u64, String),
    /// The failure that ended the run.
    pub failure: Option<Tried>,
}

impl FullSize<'_> {
    /// Runs inputs until one fails, and tells of each.
    pub fn run(
        &self,
        mut inputs: impl Iterator<Item = Result<Large>>,
        tell: &mut dyn FnMut(&Tried),
    ) -> Result<Summary, Fault> {
        let (started, mut summary, mut seen) = (Instant::now(), Summary::default(), HashSet::new());
        let mut brute_timeout = BRUTE_TIMEOUTS.0;
        while (summary.inputs == 0 || started.elapsed() < self.time) && !interrupted() {
            let Some(large) = inputs.next().transpose()? else { break };
            summary.inputs += 1;
            if !seen.insert(large.case.hash()) {
                continue;
            }
            let input = large.case.input.clone();
            let tried = self.try_input(large, &mut brute_timeout).map_err(Fault::on(&input))?;
            tell(&tried);
            if summary.take_in(tried) {
                break;
            }
        }
        Ok(summary)
    }

    fn try_input(&self, Large { name, mut case }: Large, brute_timeout: &mut Duration) -> Result<Tried> {
        let (mut timed, checked) = self.run_both(&case)?;
        let (time, memory) = (timed.time, timed.memory);
        // The checked build also takes more time, memory and stack, so only what it is built to show counts.
        let is_checked = checked.as_ref().is_some_and(|run| !run.is_failure());
        let shown_by_checks = checked.filter(|run| !timed.is_failure() && (run.panicked() || run.allocated_too_much));
        let has_failed = timed.is_failure() || shown_by_checks.is_some();

        let mut is_declined = false;
        if let Some(brute) = self.brute.filter(|_| has_failed || self.compares && case.expected.is_none()) {
            match self.timed.answer_by(brute, &case.input, if has_failed { TIME_TO_DECLINE } else { *brute_timeout })? {
                Answer::Given { text, .. } => _ = case.expected.get_or_insert(text),
                Answer::Declined => is_declined = true,
                Answer::TooSlow(_) => *brute_timeout = (*brute_timeout / 2).max(BRUTE_TIMEOUTS.1),
                Answer::Crashed(_) => {}
            }
        }
        if !has_failed && case.expected.is_some() && self.timed.rules.interactor.is_none() {
            self.timed.check(&mut timed, &case.input, case.expected.as_deref())?;
        }
        let standing = match (is_declined, has_failed || timed.is_failure()) {
            (_, true) if self.spec.is_some_and(|spec| spec.check(&case.input).is_err()) => Standing::Invalid,
            (false, _) => Standing::Allowed,
            (true, false) => Standing::Invalid,
            (true, true) => self.standing_of_declined(&case.input)?,
        };
        let fails_only_with_checks = shown_by_checks.is_some();
        let trial = Trial { case, judgement: shown_by_checks.unwrap_or(timed) };
        Ok(Tried { name, trial, time, memory, fails_only_with_checks, is_checked, standing })
    }

    /// The two builds run side by side. A time limit counts only if the input fails it again alone.
    fn run_both(&self, Case { input, expected, .. }: &Case) -> Result<(Judgement, Option<Judgement>)> {
        let limit = self.timed.rules.time_limit;
        let measure = |judge: &Judge| judge.measure(input, expected.as_deref());
        let (mut timed, mut checked) = thread::scope(|threads| {
            let checked = self.checked.map(|judge| threads.spawn(|| measure(judge)));
            (measure(self.timed), checked.map(|thread| thread.join().expect("judging does not panic")).transpose())
        });
        let timed_out = |run: &Judgement| run.verdict == Verdict::TimeLimit;
        if timed.as_ref().is_ok_and(timed_out) {
            timed = measure(self.timed);
        }
        if timed.as_ref().is_ok_and(|run| !run.is_failure()) && checked.iter().flatten().any(timed_out) {
            checked = self.checked.map(|judge| measure(&judge.with_time_limit(CHECKED_SLOWDOWN * limit))).transpose();
        }
        // An interactor may crash where a panic cuts the conversation short.
        Ok((timed?, checked.unwrap_or(None)))
    }

    /// People use exit code 77 both for a broken guarantee and for "too large". Other inputs show which is meant.
    fn standing_of_declined(&self, input: &[u8]) -> Result<Standing> {
        const LARGE_INPUTS: usize = 8;
        const TINY_INPUTS: u64 = 30;
        let (Some(spec), Some(brute)) = (self.spec, self.brute) else { return Ok(Standing::Invalid) };
        let declines = |input: &[u8]| {
            Ok(matches!(self.timed.answer_by(brute, input, TIME_TO_DECLINE)?, Answer::Declined)) as Result<bool>
        };
        let others = spec.shapes().into_iter().filter_map(|shape| spec.full_size_unchecked(&shape, 0).ok());
        for other in others.take(LARGE_INPUTS).filter(|other| is_about_as_large(spec, other, input)) {
            if !declines(&other)? {
                return Ok(Standing::Invalid);
            }
        }
        for seed in 0..TINY_INPUTS {
            let tiny = spec.small(Small { size: 3, large_values: false, ..Small::new(seed) });
            if tiny.map_or(Ok(false), |tiny| declines(&tiny))? {
                return Ok(Standing::Unclear);
            }
        }
        Ok(Standing::Allowed)
    }
}

impl Summary {
    /// Returns whether the input ends the run.
    fn take_in(&mut self, tried: Tried) -> bool {
        self.compared += usize::from(tried.trial.judgement.verdict == Verdict::Accepted);
        if tried.trial.judgement.is_failure() {
            self.failure = Some(tried).filter(|tried| tried.standing != Standing::Invalid);
            return self.failure.is_some();
        }
        self.unchecked += usize::from(!tried.is_checked);
        if tried.memory >= self.most_memory.0 {
            self.most_memory = (tried.memory, tried.name.clone());
        }
        if self.slowest.as_ref().is_none_or(|slowest| tried.time >= slowest.time) {
            self.slowest = Some(tried);
        }
        false
    }
}

fn is_about_as_large(spec: &Spec, one: &[u8], other: &[u8]) -> bool {
    let longest_test = |input: &[u8]| {
        spec.split_tests(input).unwrap_or_default().iter().map(|test| cfkit_judge::tokens(test).count()).max()
    };
    longest_test(one).unwrap_or(0) * 2 >= longest_test(other).unwrap_or(0)
}
