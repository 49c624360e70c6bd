//! The checks on generated inputs: those that were kept, full-size ones, and small ones.

use std::iter;
use std::path::Path;
use std::thread;
use std::time::Duration;

use cfkit_judge::{Error, Program, Result, Verdict, interrupted, shown};
use cfkit_project::{Evidence, Origin, Problem, SpecFile, Trust};
use cfkit_search::{Budget, Case, Failure, Finding, FullSize, Large, Plan, Progress, Tried, search};
use cfkit_spec::Shape;

use super::checks::Checks;
use crate::counterexample::{self, Counterexample, how_to_reject};
use crate::report;
use crate::report::full_size::name_of_failure;
use crate::samples::Judged;
use crate::spec::{self, LargeInputs};
use crate::submission::Judges;
use crate::ui::{self, counted, println};

const SEED: u64 = 1;
/// No full-size input is started after this long.
const FULL_SIZE_TIME: Duration = Duration::from_secs(5);
const SMALL_BUDGET: Budget = Budget::Time { small: Duration::from_secs(1), larger: Duration::ZERO };

/// The spec, how many shapes it has, and an input of each; or why there are none.
pub type AtFullSize = Result<(SpecFile, usize, LargeInputs)>;

/// They are made while rustc runs.
pub fn start_large_inputs(problem: &Problem, evidence: &Evidence) -> AtFullSize {
    let file = spec::with_real_limits(problem, evidence)?;
    let shapes: Vec<Shape> = file.spec.shapes().into_iter().filter(Shape::is_core).collect();
    Ok((file.clone(), shapes.len(), spec::large_inputs(&file, shapes.into_iter(), SEED)))
}

impl Checks<'_> {
    pub fn kept_inputs(&mut self, judges: &Judges, brute: Option<&Program>) -> Result<()> {
        let mut passed = 0;
        for sample in self.problem.kept()? {
            if matches!(self.evidence.trust_of_sample(&sample), Trust::Worthless(_)) {
                continue;
            }
            let name = shown(&sample.path);
            let status = ui::StatusLine::start(&name);
            let large = Large { name: name.clone(), case: Case::new(sample.input.clone(), sample.expected.clone()) };
            // Only a trusted spec can rule an input out, and that has had its say.
            let file = self.evidence.usable_spec().filter(|file| file.spec.check(&sample.input).is_ok());
            let ran = runner(judges, brute, file).run(iter::once(Ok(large)), &mut |_| ());
            drop(status);
            let failure = match ran.map(|summary| summary.failure) {
                Ok(Some(failure)) => failure,
                Ok(None) => {
                    passed += 1;
                    continue;
                }
                Err(fault) => {
                    self.skip(&name, &fault.error.message)?;
                    continue;
                }
            };
            let trust =
                counterexample::trust_of_large(&self.evidence, &failure, self.evidence.origin_of(&sample.input));
            let mut judged = Judged { sample, judgement: Some(failure.trial.judgement.clone()), trust };
            if judged.verdict() == Some(Verdict::WrongAnswer) {
                judged.ask_brute_force(self.problem, &self.evidence, &judges.timed)?;
            }
            if judged.failure().is_some() {
                Counterexample::new(&failure.trial, name_of_failure(&failure)).show(self.problem, &judges.timed.rules);
                self.stop_if_it_counts(&failure, &judged.sample.path, judged.trust)?;
            }
        }
        self.checked.extend((passed > 0).then(|| counted(passed, "kept input")));
        Ok(())
    }

    pub fn full_size(&mut self, judges: &Judges, brute: Option<&Program>, large: AtFullSize) -> Result<()> {
        const WHAT: &str = "full size";
        let (file, shapes, inputs) = match large {
            Ok(large) => large,
            Err(_) if self.evidence.spec.is_none() => {
                return self.skip(WHAT, "there is no spec; `cfkit paste` writes one");
            }
            Err(error) => return self.skip(WHAT, &error.message),
        };
        spec::warn_of_another_layout(self.problem, &self.evidence, &file);
        let mut status = ui::StatusLine::start(WHAT);
        let ran = runner(judges, brute, Some(&file))
            .run(inputs, &mut |tried| status.update(format!("{WHAT}: {}", tried.name)));
        drop(status);
        let summary = match ran {
            Ok(summary) => summary,
            Err(fault) => return self.skip(WHAT, &fault.error.message),
        };
        if let Some(mut failure) = summary.failure {
            let trust = counterexample::trust_of_large(&self.evidence, &failure, Origin::Spec);
            if !matches!(trust, Trust::Worthless(_)) && !self.has_asked_about(&failure.trial.case.input) {
                failure.name = format!("a full-size input ({})", failure.name);
                let found = Counterexample::new(&failure.trial, name_of_failure(&failure));
                let kept = found.show_and_save(self.problem, &self.evidence, &judges.timed.rules)?;
                self.stop_if_it_counts(&failure, &kept, trust)?;
            }
            return self.skip(WHAT, "the spec gives a failing input that the statement may not allow");
        }
        let Some(slowest) = &summary.slowest else {
            return self.skip(WHAT, "the brute force exits with 77 on each input");
        };
        let (time, megabytes) = (slowest.time.as_millis(), ui::megabytes(summary.most_memory.0));
        println!("{WHAT}, {} of {shapes} shapes: at most {time} ms and {megabytes:.1} MB", summary.inputs);
        self.checked.push(WHAT.into());
        if summary.unchecked > 0 && judges.checked.is_ok() {
            let what = format!("overflow on {}", counted(summary.unchecked, "full-size input"));
            self.skip(&what, "the build with checks did not finish")?;
        }
        Ok(())
    }

    /// `brute` is an error if the problem has one that cannot be believed.
    pub fn small_inputs(&mut self, judges: &Judges, brute: &Result<Option<Program>>) -> Result<()> {
        const WHAT: &str = "small inputs";
        let Some(file) = self.evidence.trusted_spec() else {
            let why = self.evidence.usable_spec().and_then(SpecFile::why_unconfirmed);
            return self.skip(WHAT, &why.unwrap_or("they need a spec".to_owned()));
        };
        let plan = Plan {
            judge: judges.checked.as_ref().unwrap_or(&judges.timed).clone(),
            inputs: spec::inputs(self.problem, &self.evidence, file),
            brute: brute.clone().unwrap_or_default(),
            seed: SEED,
            budget: SMALL_BUDGET,
            jobs: thread::available_parallelism().map_or(1, usize::from),
        };
        let (progress, line) = (Progress::default(), ui::StatusLine::start(WHAT));
        let finding = search(&plan, &progress);
        drop(line);
        match finding {
            Some(Finding { result: Err(fault), .. }) => return self.skip(WHAT, &fault.error.message),
            Some(Finding { result: Ok(failure), .. }) => return self.blame_for_small_input(judges, failure),
            None => {}
        }
        let coverage = progress.coverage();
        self.checked.push(counted(coverage.cases, "small input"));
        let why_no_answers = match brute {
            Ok(Some(_)) => coverage.shortfall().map(|error| error.message),
            _ if coverage.compared > 0 => None,
            Ok(None) => Some(format!("there is no brute force; `cfkit add brute {}` starts one", self.problem.name())),
            Err(error) => Some(error.message.clone()),
        };
        why_no_answers.map_or(Ok(()), |why| self.skip("answers on small inputs", &why))
    }

    fn blame_for_small_input(&mut self, judges: &Judges, failure: Failure) -> Result<()> {
        let Failure { mut trial, first_bytes, .. } = failure;
        let (problem, case) = (self.problem, &trial.case);
        // The search ran the build with checks, which is slower and takes more stack than the judge's.
        if !trial.judgement.allocated_too_much && !trial.judgement.overflowed() {
            trial.judgement = judges.timed.run(&case.input, case.expected.as_deref())?;
        }
        let trust = self.evidence.trust_of(&case.input, Origin::Spec);
        if !trial.judgement.is_failure() || trust != Trust::Trusted || interrupted() {
            return self.skip("small inputs", "the search stopped at a failure that does not count");
        }
        let found =
            Counterexample { first_bytes: Some(first_bytes), ..Counterexample::new(&trial, "a small input".into()) };
        let saved = found.show_and_save(problem, &self.evidence, &judges.timed.rules)?;
        let help =
            ui::lines_of_help([report::advice::on_failure(problem, &trial.judgement), how_to_reject(problem, &saved)]);
        Err(Error::failed(format!("{} fails on a generated input", problem.name()), help))
    }

    fn stop_if_it_counts(&mut self, failure: &Tried, kept: &Path, trust: Trust) -> Result<()> {
        if !self.counts(kept, &failure.trial.case.input, trust)? {
            return Ok(());
        }
        let help = report::advice::on_large_input(self.problem, &failure.trial.judgement, kept);
        Err(Error::failed(format!("{} fails on {}", self.problem.name(), failure.name), help))
    }
}

fn runner<'a>(judges: &'a Judges, brute: Option<&'a Program>, file: Option<&'a SpecFile>) -> FullSize<'a> {
    let (timed, checked, spec) = (&judges.timed, judges.checked.as_ref().ok(), file.map(|file| &*file.spec));
    FullSize { timed, checked, brute, compares: false, spec, time: FULL_SIZE_TIME }
}
