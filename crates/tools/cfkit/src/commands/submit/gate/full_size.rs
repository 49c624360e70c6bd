//! Two seconds of full-size inputs from the spec, before a submission. What they find is only a warning.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use cfkit_judge::{Judge, Judgement, Verdict, interrupted};
use cfkit_spec::{Refusal, Shape};
use cfkit_stress::engine::SpecFile;

use crate::commands::stress::Worst;
use crate::commands::submit::probe::{Probe, Risk};
use crate::error::Result;
use crate::problem::Problem;
use crate::spec;
use crate::ui::{self, Progress, println};

const TIME: Duration = Duration::from_secs(2);
const SEED: u64 = 1;

pub fn warn_of_failures(problem: &Problem, judge: &Judge, probe: Option<&Probe>) {
    let tried = spec::written(problem).and_then(|file| match file {
        Some(file) if file.is_guess => {
            ui::note(format!("no full-size input was tried, since {} is only a guess", file.name));
            Ok(())
        }
        Some(file) => try_shapes(problem, judge, probe, Arc::new(file)),
        None => Ok(()),
    });
    if let Err(error) = tried {
        ui::warning(format!("full-size inputs were not tried: {}", error.message));
    }
}

fn try_shapes(problem: &Problem, judge: &Judge, mut probe: Option<&Probe>, file: Arc<SpecFile>) -> Result<()> {
    let deadline = Instant::now() + TIME;
    let left = || deadline.saturating_duration_since(Instant::now());
    let limit = judge.settings().time_limit;
    let more = format!("`cfkit stress {} --max`", problem.arguments());
    let shapes = file.spec.shapes();
    let mut worst = Worst::default();
    for shape in &shapes {
        let progress = Progress::start(format!("full size: {}", shape.name()));
        let input = match generate_within(&file, shape, left()) {
            Some(Ok(input)) => input,
            Some(Err(refusal)) if worst.runs == 0 => return Err(file.refused(&refusal).into()),
            Some(Err(_)) => continue,
            None => break,
        };
        let allowed = limit.min(left());
        let (run, risk) = run_side_by_side(judge, probe, &input, allowed)?;
        drop(progress);
        if let Some(risk) = risk.filter(|_| !interrupted() && run.verdict != Verdict::MemoryLimit) {
            let kept = ui::path(&problem.keep_input("max", &input)?);
            let what = risk.describe(&format!("a full-size input ({})", shape.name()));
            let hint = if matches!(risk, Risk::Overflow) { format!("; {more} shows the line") } else { String::new() };
            ui::warning(format!("{what}\n  kept: {kept}{hint}"));
            probe = None;
        }
        let is_cut_short = run.verdict == Verdict::TimeLimit && allowed < limit;
        if interrupted() || is_cut_short && !is_alarming(&run, limit, &worst) {
            break;
        }
        if run.verdict.is_failure() {
            let what = match is_cut_short {
                true => {
                    format!("it was still running after {} ms of its {} ms", allowed.as_millis(), limit.as_millis())
                }
                false => format!("{}, {}", run.verdict, run.reason),
            };
            let kept = ui::path(&problem.keep_input("max", &input)?);
            ui::warning(format!("on a full-size input ({}): {what}\n  kept: {kept}; {more} tries more", shape.name()));
            return Ok(());
        }
        worst.add(shape.name(), &run);
    }
    match worst.runs {
        0 => ui::note(format!("no full-size input ended within {} s; {more} waits for them", TIME.as_secs())),
        runs => println!("full size, {runs} of {} shapes: at most {}", shapes.len(), worst.figures()),
    }
    Ok(())
}

/// The probe runs at the same time, so that it takes none of the two seconds.
fn run_side_by_side(
    judge: &Judge,
    probe: Option<&Probe>,
    input: &[u8],
    time: Duration,
) -> Result<(Judgement, Option<Risk>)> {
    thread::scope(|threads| {
        let risk = threads.spawn(|| probe.map_or(Ok(None), |probe| probe.risk_on_input(input, time)));
        let run = judge.measure(input, time)?;
        Ok((run, risk.join().expect("running the probe does not panic")?))
    })
}

/// Whether a run that was stopped early had taken so long that the user should hear of it.
fn is_alarming(run: &Judgement, limit: Duration, worst: &Worst) -> bool {
    run.time >= limit / 2 || run.time >= TIME / 4 && worst.runs > 0 && run.time > 10 * worst.time.0
}

/// `None` if that takes too long. The thread then runs on, but the command is about to end.
fn generate_within(
    file: &Arc<SpecFile>,
    shape: &Shape,
    time: Duration,
) -> Option<std::result::Result<Vec<u8>, Refusal>> {
    if time.is_zero() {
        return None;
    }
    let (sender, receiver) = mpsc::channel();
    let (file, shape) = (file.clone(), shape.clone());
    thread::Builder::new().spawn(move || sender.send(file.spec.full_size(&shape, SEED))).ok()?;
    receiver.recv_timeout(time).ok()
}
