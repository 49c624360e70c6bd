//! What `cfkit stress` says while it searches, and afterwards.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use cfkit_judge::{Checker, Sample, interrupted};
use cfkit_stress::engine::{Failure, Finding, NOT_WRITTEN, Progress, SAVED_BY_STRESS};

use super::Args;
use super::source::Source;
use crate::error::{Error, Result};
use crate::evidence::{Detail, label};
use crate::problem::Problem;
use crate::spec;
use crate::ui::{self, paint, println};

/// A longer input is kept apart from the samples, where it would slow down every `cfkit test`.
const LONGEST_SAMPLE: usize = 1 << 20;
/// A hack of at most this many bytes is printed whole, to be copied.
const LONGEST_PRINTED: usize = 2000;

pub struct Report<'a> {
    pub problem: &'a Problem,
    pub args: &'a Args,
    pub source: &'a Source,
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
        let repeat = self.args.command_that_repeats(self.problem, self.seed, cases);
        match result {
            Ok(failure) => self.print_and_save(&failure, cases, &repeat),
            Err(error) if error.message.starts_with(NOT_WRITTEN) => {
                let other = format!("or run `cfkit add brute {}`, which needs no generator", self.problem.arguments());
                Err(Error::setup(error.message, format!("{}\n      {other}", error.help)))
            }
            Err(error) => {
                let Some(input) = error.input.as_ref().filter(|_| self.args.from.is_none()) else {
                    let is_of_a_seed = matches!(self.source, Source::Program { .. } | Source::Comparisons { .. });
                    let repeat = if is_of_a_seed { format!("\nrepeat: {repeat}") } else { String::new() };
                    return Err(Error::setup(error.message + &repeat, error.help));
                };
                self.warn_about(input);
                let kept = ui::path(&self.problem.keep_input("input", input)?);
                Err(Error::setup(format!("{}\nkept: {kept}\nrepeat: {repeat}", error.message), error.help))
            }
        }
    }

    fn print_no_failure(&self) {
        let title = self.args.title(self.problem);
        let outcome = if interrupted() { paint(ui::WARN, "interrupted") } else { paint(ui::GOOD, "no failure") };
        match &self.args.from {
            Some(path) => println!("{title}: {outcome} on {}, so there is nothing to shrink", ui::path(path)),
            None => println!("{title}: {outcome} after {}, with seed {}", self.tally(), self.seed),
        }
        if let Source::Comparisons { tests, .. } = self.source {
            println!("{}", paint(ui::DIM, format!("  ran {}", tests.join(", "))));
        }
        if self.progress.is_repetitive() {
            ui::warning(match self.source {
                Source::Program { .. } => {
                    "the generator keeps giving the same input; make it use the seed, its last argument"
                }
                Source::Comparisons { .. } => "the generator keeps giving the same input; make it use its `rng`",
                _ => "the spec keeps giving the same input; give its fields ranges",
            });
        }
        self.progress.left_out.lock().unwrap().iter().for_each(ui::note);
        let skipped = self.progress.skipped.load(Relaxed);
        if skipped > 0 {
            ui::note(format!("the brute force skipped {skipped} more, with exit code 77"));
        }
        if self.progress.unanswered.load(Relaxed) {
            let command = format!("cfkit add brute {}", self.problem.arguments());
            let has_checker = self.problem.settings().is_ok_and(|it| matches!(it.checker, Checker::Program(_)));
            let start = if has_checker { "the checker saw each output, but " } else { "" };
            ui::note(format!("{start}no answers were compared, since there is no brute force; `{command}` starts one"));
        }
    }

    fn print_and_save(&self, failure: &Failure, number: u64, repeat: &str) -> Result<()> {
        let Failure { case, judgement, first_bytes, repeatable } = failure;
        let Self { problem, args, .. } = *self;
        let (title, expected) = (args.title(problem), case.expected.as_deref());
        let is_hack = args.solution.is_some();
        let is_sample = !is_hack && case.input.len() <= LONGEST_SAMPLE;
        let saved = match is_sample {
            true => Sample::save(&problem.samples_dir, SAVED_BY_STRESS, &case.input, expected).map_err(Error::from),
            false => problem.keep_input(if is_hack { "hack" } else { "input" }, &case.input),
        };

        let origin = args.from.as_ref().map_or(format!("case {number}"), |path| ui::path(path));
        println!("{title}: {} on {origin}: {}", label(judgement.verdict, 0), judgement.reason);
        let sample = saved.as_ref().ok().filter(|_| is_sample).and_then(|path| path.file_stem()?.to_str());
        let is_short = case.input.len() + judgement.output.len() + judgement.stderr.len() <= LONGEST_PRINTED;
        let detail = if is_hack && is_short { Detail::Whole } else { Detail::Screen { sample } };
        args.print_evidence(problem, judgement, &case.input, expected, detail);
        let sizes = format!("{} bytes; the first failing input had {first_bytes}", case.input.len());
        if let Ok(path) = &saved {
            println!("{} {} ({sizes})", paint(ui::INFO, if is_sample { "saved:" } else { "kept:" }), ui::path(path));
        }
        println!("{} {repeat}", paint(ui::INFO, "repeat:"));
        if !repeatable {
            ui::warning("the generator has randomness of its own, so the same seed will not repeat this failure");
        }
        self.warn_about(&case.input);
        saved?;
        let help = if is_sample { format!("`cfkit test {title}` now includes this input") } else { String::new() };
        let kind = if args.from.is_some() { "this input" } else { "a generated input" };
        Err(Error::failed(format!("{title} fails on {kind}"), help))
    }

    /// Says so if an input may be invalid.
    fn warn_about(&self, input: &[u8]) {
        let Some(file) = self.source.spec() else { return };
        if file.is_guess {
            ui::warning(spec::doubt_about_guess(self.problem));
        } else if let Err(invalid) = file.spec.check(input) {
            ui::warning(format!("the generator's input does not follow {}: {invalid}", file.name));
        }
    }
}
