//! The last check before a submission: the bundle itself, run as Codeforces will run it.

mod full_size;

use std::thread;

use cfkit_bundler::Bundle;
use cfkit_judge::Judge;

use super::probe::{Probe, ProbeBuild, Risk};
use crate::build::{Extra, build};
use crate::error::{Error, Kind, Result};
use crate::problem::{Page, Problem};
use crate::submission::{self, Compiled};
use crate::ui::{self, Progress, println};
use crate::verdicts::{self, Judged};

pub struct Builds {
    bundle: Compiled,
    probe: Result<ProbeBuild>,
}

pub fn compile(problem: &Problem, bundle: &Bundle) -> Result<Builds> {
    let has_own_allocator = bundle.source().contains("#[global_allocator]");
    if has_own_allocator && is_for_codeforces(problem) {
        ui::note("memory that is never touched was not measured: the solution has an allocator of its own");
    }
    let counts_memory = is_for_codeforces(problem) && !has_own_allocator;
    let _progress = Progress::start("compiling the bundle with the judge's flags");
    thread::scope(|threads| {
        let probe = threads.spawn(|| ProbeBuild::compile(problem, bundle, counts_memory));
        let compiled = submission::compile(problem, bundle);
        let probe = probe.join().expect("compiling does not panic");
        Ok(Builds { bundle: compiled?, probe })
    })
}

/// Prints the verdicts, and warns of what passes the samples and may still cost points.
pub fn judge(problem: &Problem, builds: &Builds) -> Result<()> {
    let mut judge = problem.judge(&builds.bundle.executable)?;
    let all = verdicts::judge_samples(problem, &judge)?;
    let summary = verdicts::conclude(problem, &all).map_err(|error| blame_bundle_if_alone(problem, error))?;
    if is_for_codeforces(problem) {
        judge = judge.with_crlf();
        judge_with_crlf(problem, &judge, &all)?;
    }
    println!("{summary}");

    if let Some(noisy) = all.iter().find(|judged| judged.wrote_to_stderr()) {
        ui::warning(format!(
            "it writes to stderr on sample {}, which can cause a TLE; remove `dbg!` and `eprintln!`",
            noisy.sample.name
        ));
    }
    // The submission has passed, so nothing that goes wrong with the probe may stop it.
    let probe = probe_samples(problem, builds, &all).unwrap_or_else(|error| {
        ui::note(format!("overflow and memory that is never touched were not measured: {}", error.message));
        None
    });
    full_size::warn_of_failures(problem, &judge, probe.as_ref());
    Ok(())
}

/// Warns of the first risk that a sample shows. If there is none, the probe is worth running on larger inputs too.
fn probe_samples<'a>(problem: &Problem, builds: &'a Builds, samples: &[Judged]) -> Result<Option<Probe<'a>>> {
    let probe = builds.probe.as_ref().map_err(Error::clone)?.prepare(problem)?;
    for Judged { sample, .. } in samples {
        let progress = Progress::start("checking overflow and memory");
        let risk = probe.risk_on_sample(sample)?;
        drop(progress);
        let Some(risk) = risk else { continue };
        let hint = match risk {
            Risk::Overflow => format!("\n  `cfkit test {}` shows the line", problem.arguments()),
            Risk::Memory { .. } => String::new(),
        };
        ui::warning(risk.describe(&format!("sample {}", sample.name)) + &hint);
        return Ok(None);
    }
    Ok(Some(probe))
}

fn is_for_codeforces(problem: &Problem) -> bool {
    !matches!(problem.page, Page::OtherJudge(_))
}

fn judge_with_crlf(problem: &Problem, judge: &Judge, passed: &[Judged]) -> Result<()> {
    for Judged { sample, .. } in passed {
        let judged = Judged::run(judge, sample.clone())?;
        if judged.is_failure() {
            println!("with CRLF line endings, as on Codeforces:");
            judged.print_row(0, None);
            judged.print_screen_of_evidence(problem);
            return Err(Error::failed(
                format!("sample {} fails when lines end with CRLF (\\r\\n), as they do on Codeforces", sample.name),
                "use `trim_end()` on each line that you read, or read with `input!`",
            ));
        }
    }
    Ok(())
}

fn blame_bundle_if_alone(problem: &Problem, error: Error) -> Error {
    if error.kind == Kind::Failed && crate_passes(problem).unwrap_or(false) {
        return Error::failed(
            format!("{}: the crate passes its samples, and only the bundle fails", problem.arguments()),
            "look for code that depends on `debug_assert!`, `cfg(debug_assertions)` or `cfg(ONLINE_JUDGE)`",
        );
    }
    error
}

/// What `cfkit test` would say, without its report.
fn crate_passes(problem: &Problem) -> Result<bool> {
    let built = build(problem, Extra::Nothing)?;
    let judge = problem.judge(&built.executable)?;
    for sample in problem.samples()? {
        if Judged::run(&judge, sample)?.is_failure() {
            return Ok(false);
        }
    }
    Ok(true)
}
