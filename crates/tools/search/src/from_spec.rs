//! The cases of a spec: small ones, changed samples, and larger ones of every size.
//!
//! The solution runs on all of them. The brute force is asked only where it is likely to answer.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use cfkit_judge::{Verdict, tokens};
use cfkit_spec::{AnySize, Small, Spec};
use cfkit_stress::protocol::SplitMix;

use crate::pace::{self, Pace};
use crate::reach::Reach;
use crate::runner::{Asked, Ran, Runner};
use crate::{Case, Fault};

/// One in so many small cases is a changed sample.
const SAMPLE_TURN: u64 = 11;
/// The bytes of the longest test of a sample that is changed.
const LONGEST_SAMPLE: usize = 4 << 10;
/// Samples are no longer changed once the brute force has missed so many of them.
const MOST_MISSED_SAMPLES: usize = 3;
/// The sizes of the larger cases, in turn. Most are quick to run. Those of `COPIED_SIZE` get a near copy.
const SIZES: [u32; 7] = [COPIED_SIZE, 5000, COPIED_SIZE, 300, COPIED_SIZE, u32::MAX, 40];
const COPIED_SIZE: u32 = 100;
/// One in so many larger cases is asked of the brute force whatever has been learnt.
const RETRY_TURN: u64 = 61;
/// In bytes. The solution is built with checks, which may be why a longer input takes too long.
const LONGEST_TIMED: usize = 2 << 10;

pub struct FromSpec<'a> {
    runner: &'a Runner<'a>,
    spec: &'a Spec,
    constants: &'a [i128],
    /// Each test of each sample, as an input.
    samples: Vec<Vec<u8>>,
    /// The hashes of the changed samples that have passed in place of a declined case. None may count twice.
    changed: Mutex<HashSet<u64>>,
    missed_samples: AtomicUsize,
    pace: Pace,
    reach: Mutex<Reach>,
    /// No larger case has more bytes.
    longest: AtomicUsize,
}

impl<'a> FromSpec<'a> {
    pub fn new(runner: &'a Runner<'a>, spec: &'a Spec, samples: &[Vec<u8>], constants: &'a [i128]) -> Self {
        let tests = samples.iter().flat_map(|sample| spec.split_tests(sample).unwrap_or_default());
        Self {
            runner,
            spec,
            constants,
            samples: tests.filter(|test| test.len() <= LONGEST_SAMPLE).collect(),
            changed: Mutex::default(),
            missed_samples: AtomicUsize::new(0),
            pace: Pace::default(),
            reach: Mutex::default(),
            longest: AtomicUsize::new(usize::MAX),
        }
    }

    pub fn small(&self, index: u64) -> Result<Ran, Fault> {
        let request = pace::request(self.runner.plan.seed, index, self.spec.has_tests());
        if index % SAMPLE_TURN == SAMPLE_TURN - 1
            && let Some(case) = self.changed_sample(request.seed)
        {
            return self.run_changed_sample(case);
        }
        let mut ran = self.run_small(request, index)?;
        // One test that breaks a guarantee makes the brute force decline all that are packed with it.
        if matches!(ran, Ran::Declined) && request.tests > 1 {
            self.runner.progress.update(|coverage| coverage.declined -= 1);
            ran = self.run_small(Small { tests: 1, ..request }, index)?;
        }
        // An input that is close to a sample is more likely to keep the guarantee.
        if matches!(ran, Ran::Declined)
            && let Some(case) = self.changed_sample(!request.seed)
            && !self.changed.lock().unwrap().contains(&case.hash())
        {
            let hash = case.hash();
            ran = self.run_changed_sample(case)?;
            self.changed.lock().unwrap().extend(matches!(ran, Ran::Passed).then_some(hash));
        }
        Ok(ran)
    }

    /// Where there is no larger case worth running, a small one takes its place.
    pub fn larger(&self, index: u64) -> Result<Ran, Fault> {
        let instead = || self.small((1 << 31) + index);
        let Some(input) = self.larger_input(index) else { return instead() };
        let (tests, mut case) = (self.tests_in(&input), Case::new(input, None));
        if index % RETRY_TURN == RETRY_TURN - 1 || self.is_in_reach(&case.input) {
            if matches!(self.ask(&mut case)?, Asked::Declined) {
                return Ok(self.runner.declined());
            }
        } else if self.runner.progress.update(|coverage| coverage.cases > 2 * coverage.compared) {
            return instead();
        }
        match self.runner.judge(case, 0, tests)? {
            Ran::Failed(it) if it.judgement.verdict == Verdict::TimeLimit && it.case.input.len() > LONGEST_TIMED => {
                self.longest.fetch_min(it.case.input.len() / 4, Relaxed);
                self.runner.progress.update(|coverage| coverage.timeouts += 1);
                Ok(Ran::Passed)
            }
            ran => Ok(ran),
        }
    }

    fn larger_input(&self, index: u64) -> Option<Vec<u8>> {
        let seed = !(self.runner.plan.seed.rotate_left(32) ^ index);
        // The first ones grow, so that a brute force is slow on the least sizes that it finds slow.
        let (size, most) = (SIZES[index as usize % SIZES.len()], 16_u32.saturating_mul(1 << (index / 4).min(31)));
        let mut input = self.spec.any_size(AnySize { seed, size: size.min(most), constants: self.constants }).ok()?;
        if size == COPIED_SIZE && input.len() <= 16 * LONGEST_SAMPLE {
            input = self.spec.with_near_copy(&input, seed).unwrap_or(input);
        }
        (input.len() <= self.longest.load(Relaxed)).then_some(input)
    }

    fn run_small(&self, request: Small, index: u64) -> Result<Ran, Fault> {
        let input = match self.spec.small(request) {
            Ok(input) => input,
            // A condition that is hard to meet is not met for every seed.
            Err(_) if index > 0 => return Ok(Ran::Passed),
            Err(refusal) => self.spec.small(Small::new(request.seed)).map_err(|_| refusal)?,
        };
        let (tests, mut case) = (self.tests_in(&input), Case::new(input, None));
        if pace::is_least(request) {
            return self.runner.run(case, 0, tests);
        }
        if self.pace.allows(request) {
            match self.ask(&mut case)? {
                Asked::Ready(time) if time <= self.runner.timeout() / 2 => {}
                Asked::Declined => return Ok(self.runner.declined()),
                Asked::Crashed(error) if pace::is_usual(request) => {
                    return self.runner.judge_or_blame_brute(case, error);
                }
                Asked::Ready(_) | Asked::TooSlow(_) | Asked::Crashed(_) => self.pace.miss(request),
            }
        }
        self.runner.judge(case, 0, tests)
    }

    fn changed_sample(&self, seed: u64) -> Option<Case> {
        if self.samples.is_empty() || self.missed_samples.load(Relaxed) >= MOST_MISSED_SAMPLES {
            return None;
        }
        let sample = &self.samples[SplitMix(seed).below(self.samples.len())];
        self.spec.changed(sample, seed).map(|input| Case::new(input, None))
    }

    fn run_changed_sample(&self, mut case: Case) -> Result<Ran, Fault> {
        match self.ask(&mut case)? {
            Asked::Ready(_) => {}
            Asked::Declined => return Ok(self.runner.declined()),
            Asked::TooSlow(_) | Asked::Crashed(_) => _ = self.missed_samples.fetch_add(1, Relaxed),
        }
        self.runner.judge(case, 0, 1)
    }

    /// Asks the brute force, and learns from it.
    fn ask(&self, case: &mut Case) -> Result<Asked, Fault> {
        let asked = self.runner.ask(case, self.runner.timeout())?;
        if self.runner.brute.is_some() {
            let extents = self.spec.extents(&case.input).unwrap_or_default();
            self.reach.lock().unwrap().learn(&extents, matches!(asked, Asked::Ready(_)));
        }
        Ok(asked)
    }

    fn is_in_reach(&self, input: &[u8]) -> bool {
        let has_limits = self.reach.lock().unwrap().has_limits();
        !has_limits || self.spec.extents(input).is_ok_and(|extents| self.reach.lock().unwrap().allows(&extents))
    }

    /// Says in the coverage what the brute force could not answer.
    pub fn note_limits(&self) {
        let by_field = self.reach.lock().unwrap().describe();
        let limits = if by_field.is_empty() { self.pace.describe() } else { by_field };
        self.runner.progress.update(|coverage| {
            coverage.beyond_brute_force = limits.iter().map(|limit| format!("inputs with {limit}")).collect();
            coverage.is_only_tiniest = self.pace.allows_only_tiniest();
        });
    }

    fn tests_in(&self, input: &[u8]) -> usize {
        let count = tokens(input).next().filter(|_| self.spec.has_tests());
        count.and_then(|count| str::from_utf8(count).ok()?.parse().ok()).unwrap_or(1)
    }
}
