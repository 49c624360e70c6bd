//! The checks before a submission, in their order, and those of them that need no generated input.
//!
//! A check returns an error only for what must stop the submission. Where it cannot be made, it says why and passes.

use std::path::Path;
use std::sync::Arc;
use std::thread;

use cfkit_bundler::{Bundle, Hazard, NewerStd};
use cfkit_judge::{Endings, Error, Judge, Program, Result, Verdict, interrupted};
use cfkit_project::build::Extra;
use cfkit_project::{Evidence, Problem, Trust, programs};

use super::generated::AtFullSize;
use crate::counterexample::{self, how_to_reject};
use crate::report::run::Detail;
use crate::samples::{self, Judged};
use crate::submission::Judges;
use crate::ui::{self, StatusLine, paint, println};
use crate::{brute, build, report};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// A failure on a trusted input stops the submission.
    Stop,
    /// So does one on an unconfirmed input, unless the user says that the statement does not allow it.
    StopUnlessRuledOut,
    /// The file is handed over already, and every failure is a warning.
    Report,
}

pub struct Checks<'a> {
    pub problem: &'a Problem,
    pub evidence: Evidence,
    bundle: &'a Arc<Bundle>,
    mode: Mode,
    /// The inputs that the user has been asked about.
    asked: Vec<Vec<u8>>,
    pub checked: Vec<String>,
    /// Each with its reason.
    pub not_checked: Vec<String>,
}

impl<'a> Checks<'a> {
    pub fn run(
        problem: &'a Problem,
        evidence: Evidence,
        bundle: &'a Arc<Bundle>,
        large: AtFullSize,
        mode: Mode,
    ) -> Result<()> {
        let (asked, checked, not_checked) = Default::default();
        let mut checks = Self { problem, evidence, bundle, mode, asked, checked, not_checked };
        checks.step(|checks| checks.run_all(large))?;
        if !interrupted() {
            checks.print_what_was_checked();
        }
        Ok(())
    }

    fn run_all(&mut self, large: AtFullSize) -> Result<()> {
        for Hazard { message, help, .. } in &self.bundle.hazards {
            self.step(|_| Err(Error::failed(message, help)))?;
        }
        let (plain, newer_std, brute) = self.compile();
        self.step(|checks| checks.judges_compiler(newer_std))?;
        let plain = plain?;
        // Codeforces prepares its tests on Windows.
        let judges =
            plain.with_endings(if self.problem.is_for_codeforces() { Endings::Crlf } else { Endings::AsGiven });
        let brute = brute.and_then(|brute| {
            brute.map(|brute| brute::believed(self.problem, &self.evidence, &plain.timed, brute)).transpose()
        });
        let believed = brute.as_ref().ok().and_then(Option::as_ref);

        let mut passed = Vec::new();
        self.step(|checks| checks.samples(&plain.timed, &mut passed))?;
        self.step(|checks| checks.line_endings(&judges.timed, &passed))?;
        self.step(|checks| checks.overflow_and_memory(&judges, &passed))?;
        self.step(|checks| checks.kept_inputs(&judges, believed))?;
        self.step(|checks| checks.full_size(&judges, believed, large))?;
        self.step(|checks| checks.small_inputs(&judges, &brute))
    }

    fn step(&mut self, check: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        match if interrupted() { Ok(()) } else { check(self) } {
            Err(error) if self.mode == Mode::Report && !interrupted() => {
                ui::warning(ui::lines_of_help([error.message, error.help]));
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// All at once, since the user waits.
    fn compile(&self) -> (Result<Judges>, NewerStd, Result<Option<Program>>) {
        let _status = StatusLine::start("compiling the bundle with the judge's flags");
        let Self { problem, bundle, .. } = *self;
        thread::scope(|threads| {
            let newer_std =
                threads.spawn(|| bundle.newer_std().unwrap_or_else(|it| NewerStd::NotChecked(it.to_string())));
            let brute = threads.spawn(|| programs::brute_force(problem));
            (Judges::of(problem, bundle.clone()), newer_std.join().expect("no panic"), brute.join().expect("no panic"))
        })
    }

    fn judges_compiler(&mut self, newer_std: NewerStd) -> Result<()> {
        match newer_std {
            NewerStd::Found(hazard) => return Err(Error::failed(hazard.message, hazard.help)),
            _ if !self.problem.is_for_codeforces() => {}
            _ if self.bundle.is_checked_by_judges_rust() => self.checked.push("the judge's compiler".into()),
            NewerStd::NotChecked(why) => self.not_checked.push(format!("newer std than the judge's: {why}")),
            NewerStd::None => {
                self.checked.push("the judge's std".into());
                self.not_checked.push("newer syntax than the judge's: its compiler is not in use".into());
            }
        }
        Ok(())
    }

    /// Leaves in `passed` the samples that kept to the limits and are worth more runs.
    fn samples(&mut self, judge: &Judge, passed: &mut Vec<Judged>) -> Result<()> {
        let problem = self.problem;
        samples::require_some(problem, &self.evidence)?;
        println!("{}", paint(ui::BOLD, problem.name()));
        let mut all = Vec::new();
        for sample in &self.evidence.samples {
            let mut judged = Judged::run(problem, &self.evidence, judge, sample)?;
            judged.run_again_if_slow(judge)?;
            report::samples::row(problem, &self.evidence.samples, &judged);
            all.push(judged);
        }
        report::samples::others_worth_a_look(problem, &all);
        let outcome = self.conclude_samples(judge, &all);
        if let Some(noisy) = all.iter().find(|judged| judged.wrote_to_stderr() && judged.failure().is_none()) {
            let name = &noisy.sample.name;
            ui::warning(format!(
                "it writes to stderr on sample {name}, which can cause a TLE; remove `dbg!` and `eprintln!`"
            ));
        }
        all.retain(|judged| judged.verdict().is_some_and(|it| !it.is_failure() || it == Verdict::WrongAnswer));
        *passed = all;
        outcome
    }

    fn conclude_samples(&mut self, judge: &Judge, all: &[Judged]) -> Result<()> {
        let problem = self.problem;
        let mut failed: Vec<&Judged> = all.iter().filter(|judged| judged.failure().is_some()).collect();
        failed.sort_by_key(|judged| judged.trust != Trust::Trusted);
        for judged in failed {
            let cause = judged.cause(problem, &self.evidence, judge).expect("it failed");
            report::samples::failure(problem, judged, &cause);
            if self.counts(&judged.sample.path, &judged.sample.input, judged.trust.clone())? {
                return Err(self
                    .blame_bundle_if_alone(judged)
                    .unwrap_or_else(|| report::samples::error(problem, all, judged)));
            }
        }
        samples::require_an_accepted_one(problem, all)?;
        report::samples::summary(all);
        self.checked.push("the samples".into());
        Ok(())
    }

    fn blame_bundle_if_alone(&self, Judged { sample, .. }: &Judged) -> Option<Error> {
        let built = build::solution(self.problem, Extra::Nothing).ok()?;
        let run = self.problem.judge(built.solution).ok()?.run(&sample.input, sample.expected.as_deref()).ok()?;
        let message =
            format!("{}: the crate passes sample {}, and only the bundle fails", self.problem.name(), sample.name);
        let help = "look for code that depends on `debug_assert!`, `cfg(debug_assertions)`, `cfg(ONLINE_JUDGE)` \
                    or an environment variable";
        (!run.is_failure()).then(|| Error::failed(message, help))
    }

    fn line_endings(&mut self, judge: &Judge, before: &[Judged]) -> Result<()> {
        if !self.problem.is_for_codeforces() || before.is_empty() {
            return Ok(());
        }
        for old in before {
            let mut new = old.clone();
            new.run_again(judge)?;
            new.run_again_if_slow(judge)?;
            if new.failure().is_some() && new.verdict() != old.verdict() && new.trust == Trust::Trusted {
                println!("\nwith CRLF line endings, as on Codeforces:");
                report::samples::row(self.problem, &[], &new);
                report::samples::evidence(self.problem, &new, Detail::Screen);
                return Err(Error::failed(
                    format!(
                        "sample {} fails when lines end with CRLF (\\r\\n), as they do on Codeforces",
                        new.sample.name
                    ),
                    "use `trim_end()` on each line that you read, or read with `input!`",
                ));
            }
        }
        self.checked.push("CRLF".into());
        Ok(())
    }

    fn overflow_and_memory(&mut self, judges: &Judges, samples: &[Judged]) -> Result<()> {
        let checked = match &judges.checked {
            Ok(checked) => checked,
            Err(error) => return self.skip("overflow and unused memory", &error.message),
        };
        for Judged { sample, trust, .. } in samples {
            let run = checked.measure(&sample.input, sample.expected.as_deref());
            // An interactor may crash where a panic cuts the conversation short.
            let Some(run) = run.ok().filter(|run| run.allocated_too_much || run.overflowed()) else { continue };
            let message = format!("{} on sample {}: {}", run.verdict, sample.name, run.reason);
            if *trust != Trust::Trusted {
                println!("{message}");
            }
            if self.counts(&sample.path, &sample.input, trust.clone())? {
                return Err(Error::failed(message, report::advice::on_failure(self.problem, &run)));
            }
        }
        let counts_allocations = checked.static_bytes.is_some();
        self.checked.push(if counts_allocations { "overflow, unused memory" } else { "overflow" }.into());
        if self.problem.is_for_codeforces() && !counts_allocations {
            self.skip("unused memory", "the solution has an allocator of its own")?;
        }
        Ok(())
    }

    /// Whether a failure on this saved input stops the submission. The user may be asked.
    pub fn counts(&mut self, saved: &Path, input: &[u8], mut trust: Trust) -> Result<bool> {
        if self.has_asked_about(input) {
            return Ok(false);
        }
        if matches!(trust, Trust::Unconfirmed(_)) && self.mode != Mode::Report {
            self.asked.push(input.to_vec());
            trust = counterexample::confirm(self.problem, &self.evidence, saved, input, trust)?;
            self.evidence = Evidence::of(self.problem)?;
        }
        if matches!(trust, Trust::Unconfirmed(_)) && self.mode == Mode::Stop {
            ui::warning(format!("going on, though it fails on that input; {}", how_to_reject(self.problem, saved)));
            return Ok(false);
        }
        Ok(!matches!(trust, Trust::Worthless(_)))
    }

    pub fn has_asked_about(&self, input: &[u8]) -> bool {
        self.asked.iter().any(|asked| asked == input)
    }

    pub fn skip(&mut self, what: &str, why: &str) -> Result<()> {
        self.not_checked.push(format!("{what}: {}", why.lines().next().unwrap_or_default().trim_end_matches(':')));
        Ok(())
    }

    fn print_what_was_checked(&self) {
        if !self.checked.is_empty() {
            println!("{} {}", paint(ui::INFO, "checked:"), self.checked.join(", "));
        }
        self.not_checked.iter().for_each(|gap| println!("{} {gap}", paint(ui::WARN, "not checked:")));
    }
}
