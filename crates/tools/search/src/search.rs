//! Running cases on several threads until one fails.
//!
//! A case depends only on the seed and on its number, and every case before a failure is finished. So the first failure
//! is the same for any number of threads, unless the clock ends the search or the brute force leaves some case
//! unanswered.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use cfkit_judge::{Error, interrupted};

use crate::from_spec::FromSpec;
use crate::runner::{Ran, Runner};
use crate::shrink::{Method, shrink};
use crate::{Failure, Fault, Generator, Inputs, Plan, Progress, Recipe, Trial};

/// The first case that went wrong.
pub struct Finding {
    /// How many cases reach it.
    pub cases: u64,
    pub result: Result<Failure, Fault>,
}

/// Cases of one kind, numbered from 0.
struct Stage<'a> {
    cases: u64,
    /// No case is started after this long.
    time: Duration,
    run: &'a (dyn Fn(u64) -> Result<Ran, Fault> + Sync),
    /// Shrinks the failure of the case with that number. `None` if it proves to be no failure.
    shrink: &'a dyn Fn(u64, Trial) -> Option<Result<Failure, Fault>>,
}

/// Searches for a failing case and shrinks it. `None` means that no case failed, or that Ctrl-C came first.
pub fn search(plan: &Plan, progress: &Progress) -> Option<Finding> {
    let runner = &Runner::new(plan, progress);
    let [small, larger] = plan.budget.shares();
    match &plan.inputs {
        Inputs::Given { case, spec } => {
            let run = &|_| runner.run(case.clone(), 0, 1);
            let shrink = &|_, first| shrunk(runner, Method::Values(spec), first, true);
            Stage { cases: 1, time: Duration::MAX, run, shrink }.search(1)
        }
        Inputs::Generators { generators, .. } => {
            let count = generators.len() as u64;
            let turn = |index: u64| ((index % count) as usize, index / count);
            let run = &|index| {
                let (generator, run) = turn(index);
                let case = generators[generator].make(&Recipe::Fresh { seed: plan.seed, run }, true)?;
                let tests = case.tests();
                runner.run(case, generator, tests)
            };
            let shrink = &|index, first| {
                let (generator, run) = turn(index);
                shrink_generated(runner, &*generators[generator], run, first)
            };
            let cases = if count == 0 { 0 } else { small.0.saturating_add(larger.0) };
            Stage { cases, time: small.1.saturating_add(larger.1), run, shrink }.search(plan.jobs)
        }
        Inputs::Spec { spec, name, samples, constants } => {
            let source = FromSpec::new(runner, spec, name, samples, constants);
            let shrink = &|_, first| shrunk(runner, Method::Values(spec), first, true);
            let small = Stage { cases: small.0, time: small.1, run: &|index| source.small(index), shrink };
            let larger = Stage { cases: larger.0, time: larger.1, run: &|index| source.larger(index), shrink };
            let finding = small.search(plan.jobs).or_else(|| {
                let before = progress.coverage().cases;
                larger.search(plan.jobs).map(|finding| Finding { cases: before + finding.cases, ..finding })
            });
            source.note_limits();
            finding
        }
    }
}

impl Stage<'_> {
    fn search(&self, jobs: usize) -> Option<Finding> {
        let (started, mut from) = (Instant::now(), 0);
        loop {
            let (index, first) = self.first_failure(from, started, jobs)?;
            from = index + 1;
            if let Some(result) = first.map_or_else(|fault| Some(Err(fault)), |first| (self.shrink)(index, first)) {
                return Some(Finding { cases: from, result });
            }
        }
    }

    fn first_failure(&self, from: u64, started: Instant, jobs: usize) -> Option<(u64, Result<Trial, Fault>)> {
        let Self { cases, time, run, .. } = *self;
        let (next, failures) = (AtomicU64::new(from), Mutex::new(Vec::new()));
        let run_next = || {
            if !failures.lock().unwrap().is_empty() || started.elapsed() >= time || interrupted() {
                return false;
            }
            let index = next.fetch_add(1, Relaxed);
            match (index < cases).then(|| run(index)) {
                Some(Ok(Ran::Failed(trial))) => failures.lock().unwrap().push((index, Ok(*trial))),
                Some(Err(fault)) if !interrupted() => failures.lock().unwrap().push((index, Err(fault))),
                _ => {}
            }
            index < cases
        };
        // The first case runs alone. It shows how long the brute force takes, and so how long to wait for it.
        run_next();
        thread::scope(|threads| {
            for _ in 1..jobs {
                // The search is the same with fewer threads, should the system refuse some.
                let _ = thread::Builder::new().spawn_scoped(threads, || while run_next() {});
            }
            while run_next() {}
        });
        failures.into_inner().unwrap().into_iter().min_by_key(|(index, _)| *index)
    }
}

fn shrink_generated(
    runner: &Runner,
    generator: &dyn Generator,
    run: u64,
    first: Trial,
) -> Option<Result<Failure, Fault>> {
    let (spec, input) = (runner.plan.inputs.spec(), &first.case.input);
    if let Some(Err(invalid)) = spec.map(|spec| spec.check(input)) {
        let message = format!("the generator made an input that the spec rejects: {invalid}");
        return Some(Err(Fault::on(input)(Error::setup(message, "fix the generator, or the spec"))));
    }
    let again = generator.make(&Recipe::Fresh { seed: runner.plan.seed, run }, false);
    let is_repeatable = again.ok().is_none_or(|again| again.input == *input);
    // A spec's inputs need an answer from elsewhere.
    let can_answer = runner.brute.is_some() || first.case.expected.is_none();
    let spec = spec.filter(|_| first.case.tapes.is_empty() && can_answer);
    shrunk(runner, spec.map_or(Method::Draws { generator, run }, Method::Values), first, is_repeatable)
}

fn shrunk(runner: &Runner, method: Method, first: Trial, is_repeatable: bool) -> Option<Result<Failure, Fault>> {
    let first_bytes = first.case.input.len();
    shrink(runner, method, first).map(|trial| Ok(Failure { trial, first_bytes, is_repeatable }))
}
