//! The last check before a submission: the bundle itself, run as Codeforces will run it.

mod full_size;

use std::thread;

use cfkit_bundler::Bundle;
use cfkit_judge::Judge;

use super::memory::Probe;
use crate::build::{Extra, build};
use crate::error::{Error, Kind, Result};
use crate::problem::{Page, Problem};
use crate::submission::{self, Compiled};
use crate::ui::{self, Progress, println};
use crate::verdicts::{self, Judged};

pub struct Builds {
    bundle: Compiled,
    /// Only for a judge that counts memory as Codeforces does.
    probe: Option<Result<Probe>>,
}

pub fn compile(problem: &Problem, bundle: &Bundle) -> Result<Builds> {
    let _progress = Progress::start("compiling the bundle with the judge's flags");
    thread::scope(|threads| {
        let probe = is_for_codeforces(problem).then(|| threads.spawn(|| Probe::compile(problem, bundle)));
        let compiled = submission::compile(problem, bundle, "");
        let probe = probe.map(|probe| probe.join().expect("compiling does not panic"));
        Ok(Builds { bundle: compiled?, probe })
    })
}

/// Prints the verdicts, and warns of what passes the samples and may still cost points.
pub fn judge(problem: &Problem, builds: &Builds) -> Result<()> {
    let judge = problem.judge(&builds.bundle.executable)?;
    let all = verdicts::judge_samples(problem, &judge)?;
    let summary = verdicts::conclude(problem, &all).map_err(|error| blame_bundle_if_alone(problem, error))?;
    let judge = if is_for_codeforces(problem) { judge.with_crlf() } else { judge };
    if is_for_codeforces(problem) {
        judge_with_crlf(problem, &judge, &all)?;
    }
    println!("{summary}");

    if let Some(noisy) = all.iter().find(|judged| judged.wrote_to_stderr()) {
        ui::warning(format!(
            "it writes to stderr on sample {}, which can cause a TLE; remove `dbg!` and `eprintln!`",
            noisy.sample.name
        ));
    }
    match &builds.probe {
        Some(Ok(probe)) => probe.warn_if_over_the_limit(problem, &all)?,
        Some(Err(error)) => ui::note(format!("memory that is never touched was not measured: {}", error.message)),
        None => {}
    }
    full_size::warn_of_failures(problem, &judge);
    Ok(())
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
