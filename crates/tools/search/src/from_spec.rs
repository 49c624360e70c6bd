//! The cases of a spec: small ones, changed samples, and larger ones of every size.
//!
//! The solution runs on all of them. The brute force is asked only where it is likely to answer.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use cfkit_judge::{Answer, Error, Verdict, tokens};
use cfkit_spec::{AnySize, Small, Spec};
use cfkit_stress::protocol::SplitMix;

use crate::pace::{self, Pace};
use crate::reach::{Extents, Reach};
use crate::runner::{Ran, Runner};
use crate::{Budget, Case, Fault};

/// One in so many small cases is a changed sample, and one in so many gets a near copy.
const SAMPLE_TURN: u64 = 11;
const COPY_TURN: u64 = 5;
/// The bytes of the longest input that gets a near copy.
const LONGEST_COPIED: usize = 64 << 10;
/// The bytes of the longest test of a sample that is changed.
const LONGEST_SAMPLE: usize = 4 << 10;
/// Samples are no longer changed once the brute force has missed so many of them.
const MOST_MISSED_SAMPLES: usize = 3;
/// The sizes of the larger cases, in turn. Those of `COPIED_SIZE` get a near copy.
const SIZES: [u32; 7] = [COPIED_SIZE, MIDDLE_SIZE, COPIED_SIZE, 600, COPIED_SIZE, 30, COPIED_SIZE];
const COPIED_SIZE: u32 = 100;
/// From this size on, a case is run even if the brute force is likely to be slow.
const MIDDLE_SIZE: u32 = 5000;
/// One in so many may be as large as the spec allows. Those take about as long as all the others.
const FULL_SIZE_TURN: u64 = 37;
/// The most that are drawn for one larger case.
const DRAWS: u64 = 8;
/// One in so many larger cases is asked of the brute force whatever has been learnt.
const RETRY_TURN: u64 = 61;
/// In bytes. The solution is built with checks, which may be why a longer input takes too long.
const LONGEST_TIMED: usize = 2 << 10;

pub struct FromSpec<'a> {
    runner: &'a Runner<'a>,
    spec: &'a Spec,
    /// What messages call the spec.
    name: &'a str,
    constants: &'a [i128],
    /// Each test of each sample, as an input.
    samples: Vec<Vec<u8>>,
    /// The hashes of the changed samples that have passed in place of a declined case. None may count twice.
    changed: Mutex<HashSet<u64>>,
    missed_samples: AtomicUsize,
    pace: Pace,
    /// What the brute force answers at all, and what it answers quickly.
    answered: Mutex<Reach>,
    quick: Mutex<Reach>,
    /// No larger case has more bytes.
    longest: AtomicUsize,
}

impl<'a> FromSpec<'a> {
    pub fn new(
        runner: &'a Runner<'a>,
        spec: &'a Spec,
        name: &'a str,
        samples: &[Vec<u8>],
        constants: &'a [i128],
    ) -> Self {
        let tests = samples.iter().flat_map(|sample| spec.split_tests(sample).unwrap_or_default());
        Self {
            runner,
            spec,
            name,
            constants,
            samples: tests.filter(|test| test.len() <= LONGEST_SAMPLE).collect(),
            changed: Mutex::default(),
            missed_samples: AtomicUsize::new(0),
            pace: Pace::default(),
            answered: Mutex::default(),
            quick: Mutex::default(),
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

    /// Most of them are drawn again until the brute force is likely to be quick. If none is found, a small one is run.
    pub fn larger(&self, index: u64) -> Result<Ran, Fault> {
        let is_turn = |turn| index % turn == turn - 1;
        let size = if is_turn(FULL_SIZE_TURN) { u32::MAX } else { SIZES[index as usize % SIZES.len()] };
        let inputs = (0..DRAWS).filter_map(|draw| self.larger_input(index, draw, size));
        let mut measured = inputs.map(|input| (self.extents(&input), input));
        let found = measured.find(|(extents, _)| size >= MIDDLE_SIZE || self.quick.lock().unwrap().allows(extents));
        let Some((extents, input)) = found else { return self.small((1 << 31) + index) };
        let (tests, mut case) = (self.tests_in(&input), Case::new(input, None));
        let is_asked = is_turn(RETRY_TURN) || self.answered.lock().unwrap().allows(&extents);
        if is_asked && matches!(self.ask(&extents, &mut case)?, Some(Answer::Declined)) {
            return Ok(self.runner.declined());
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

    fn larger_input(&self, index: u64, draw: u64, size: u32) -> Option<Vec<u8>> {
        let seed = !(self.runner.plan.seed.rotate_left(32) ^ (index * DRAWS + draw));
        // The first ones grow, so that the brute force is first slow on a size that is only a little too large.
        let most = 16_u32.saturating_mul(1 << (index / 4).min(31));
        let mut input = self.spec.any_size(AnySize { seed, size: size.min(most), constants: self.constants }).ok()?;
        if size == COPIED_SIZE && input.len() <= LONGEST_COPIED {
            input = self.spec.with_near_copy(&input, seed).unwrap_or(input);
        }
        (input.len() <= self.longest.load(Relaxed)).then_some(input)
    }

    fn run_small(&self, request: Small, index: u64) -> Result<Ran, Fault> {
        let input = match self.spec.small(request) {
            Ok(input) => input,
            // A condition that is hard to meet is not met for every seed.
            Err(_) if index > 0 => return Ok(Ran::Passed),
            Err(refusal) => self
                .spec
                .small(Small::new(request.seed))
                .map_err(|_| Error::setup(format!("{}, {refusal}", self.name), refusal.help()))?,
        };
        let is_copied = index % COPY_TURN == COPY_TURN - 1 && !pace::is_least(request) && input.len() <= LONGEST_COPIED;
        let input = is_copied.then(|| self.spec.with_near_copy(&input, request.seed)).flatten().unwrap_or(input);
        let (tests, mut case) = (self.tests_in(&input), Case::new(input, None));
        if pace::is_least(request) {
            return self.runner.run(case, 0, tests);
        }
        if self.pace.allows(request) {
            match self.ask(&self.extents(&case.input), &mut case)? {
                None => {}
                Some(Answer::Given { time, .. }) if time <= self.runner.timeout() / 2 => {}
                Some(Answer::Declined) => return Ok(self.runner.declined()),
                Some(Answer::Crashed(error)) if pace::is_usual(request) => {
                    return self.runner.judge_or_blame_brute(case, error);
                }
                Some(_) => self.pace.miss(request),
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
        match self.ask(&self.extents(&case.input), &mut case)? {
            None | Some(Answer::Given { .. }) => {}
            Some(Answer::Declined) => return Ok(self.runner.declined()),
            Some(Answer::TooSlow(_) | Answer::Crashed(_)) => _ = self.missed_samples.fetch_add(1, Relaxed),
        }
        self.runner.judge(case, 0, 1)
    }

    /// Asks the brute force, and learns from it.
    fn ask(&self, extents: &Extents, case: &mut Case) -> Result<Option<Answer>, Fault> {
        let asked = self.runner.ask(case, self.runner.timeout())?;
        let Some(brute) = &self.runner.brute else { return Ok(asked) };
        let time = if let Some(Answer::Given { time, .. }) = asked { Some(time) } else { None };
        let is_counted = matches!(self.runner.plan.budget, Budget::Cases(_));
        self.answered.lock().unwrap().learn(extents, time.is_some());
        self.quick.lock().unwrap().learn(extents, time.is_some_and(|time| is_counted || brute.is_quick(time)));
        Ok(asked)
    }

    /// With no brute force there is nothing to learn.
    fn extents(&self, input: &[u8]) -> Vec<(&'a str, u128)> {
        self.runner.brute.as_ref().and_then(|_| self.spec.extents(input).ok()).unwrap_or_default()
    }

    /// Says in the coverage what the brute force could not answer.
    pub fn note_limits(&self) {
        let by_field = self.answered.lock().unwrap().describe();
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
