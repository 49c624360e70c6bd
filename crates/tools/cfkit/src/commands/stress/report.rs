//! What `cfkit stress` says while it searches, and afterwards.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use cfkit_judge::{Sample, interrupted};
use cfkit_stress::engine::{Failure, Finding, NOT_WRITTEN, Progress};

use super::Args;
use crate::error::{Error, Result};
use crate::evidence::{self, Detail, label};
use crate::problem::Problem;
use crate::ui::{self, paint, println, quoted};
use crate::verdicts::SAVED_BY_STRESS;

pub struct Report<'a> {
    pub problem: &'a Problem,
    pub args: &'a Args,
    /// The test function of each comparison, unless the generator is a program.
    pub tests: Vec<String>,
    pub seed: u64,
    pub progress: Progress,
    pub started: Instant,
}

impl Report<'_> {
    pub fn status(&self) -> String {
        match *self.progress.failing_bytes.lock().unwrap() {
            Some(bytes) => format!("found a failure; shrinking it, {bytes} bytes so far (Ctrl-C keeps that)"),
            None if self.progress.is_repetitive() => format!("{}, nearly all the same", self.tally()),
            None => self.tally(),
        }
    }

    fn tally(&self) -> String {
        let (cases, tests) = (self.progress.cases.load(Relaxed), self.progress.tests.load(Relaxed));
        let tests = if tests > cases { format!(" ({tests} tests)") } else { String::new() };
        let plural = if cases == 1 { "" } else { "s" };
        format!("{cases} case{plural}{tests} in {:.1} s", self.started.elapsed().as_secs_f64())
    }

    pub fn conclude(&self, finding: Option<Finding>) -> Result<()> {
        let Some(Finding { cases, result }) = finding else {
            self.print_no_failure();
            return Ok(());
        };
        let repeat = self.command_that_repeats(cases);
        match result {
            Ok(failure) => self.print_and_save(&failure, cases, &repeat),
            Err(error) if error.message.starts_with(NOT_WRITTEN) => Err(error.into()),
            Err(error) => {
                let mut message = error.message;
                if let Some(input) = &error.input {
                    message += &format!("\nkept: {}", ui::path(&self.problem.keep_input("input", input)?));
                }
                Err(Error::setup(format!("{message}\nrepeat: {repeat}"), error.help))
            }
        }
    }

    fn print_no_failure(&self) {
        let outcome = if interrupted() { paint(ui::WARN, "interrupted") } else { paint(ui::GOOD, "no failure") };
        println!("{}: {outcome} after {}, with seed {}", self.problem.arguments(), self.tally(), self.seed);
        if !self.tests.is_empty() {
            println!("{}", paint(ui::DIM, format!("  ran {}", self.tests.join(", "))));
        }
        if self.progress.is_repetitive() {
            let source = if self.args.generator.is_some() { "the seed, its last argument" } else { "its `rng`" };
            ui::warning(format!("the generator keeps giving the same input; make it use {source}"));
        }
        if self.progress.unanswered.load(Relaxed) {
            ui::note("no answers were compared, since there is no brute force; give one with `against` or --brute");
        }
    }

    fn print_and_save(&self, failure: &Failure, number: u64, repeat: &str) -> Result<()> {
        let Failure { case, judgement, first_bytes, repeatable } = failure;
        let (title, expected) = (self.problem.arguments(), case.expected.as_deref());
        let saved = Sample::save(&self.problem.samples_dir, SAVED_BY_STRESS, &case.input, expected);

        println!("{title}: {} on case {number}: {}", label(judgement.verdict, 0), judgement.reason);
        let sample = saved.as_ref().ok().and_then(|path| path.file_stem()?.to_str());
        evidence::print(self.problem, judgement, &case.input, expected, Detail::Screen { sample });
        let sizes = format!("{} bytes; the first failing input had {first_bytes}", case.input.len());
        if let Ok(path) = &saved {
            println!("{} {} ({sizes})", paint(ui::INFO, "saved:"), ui::path(path));
        }
        println!("{} {repeat}", paint(ui::INFO, "repeat:"));
        if !repeatable {
            ui::warning("the generator has randomness of its own, so the same seed will not repeat this failure");
        }
        saved?;
        let help = format!("`cfkit test {title}` now includes this input");
        Err(Error::failed(format!("{title} fails on a generated input"), help))
    }

    fn command_that_repeats(&self, cases: u64) -> String {
        let mut command = format!("cfkit stress {} --seed {} --cases {cases}", self.problem.arguments(), self.seed);
        for (flag, text) in [("--gen", &self.args.generator), ("--brute", &self.args.brute)] {
            command.extend(text.as_deref().map(|text| format!(" {flag} {}", quoted(text))));
        }
        command
    }
}
