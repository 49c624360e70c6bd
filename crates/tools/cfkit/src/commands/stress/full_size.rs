//! `cfkit stress --max`: inputs at the limits, one at a time, in a build with the judge's flags.

use std::collections::HashSet;
use std::time::Duration;

use cfkit_judge::{Judge, Judgement, Verdict, hash, interrupted};
use cfkit_spec::Shape;

use super::Args;
use crate::build::{Extra, build};
use crate::error::{Error, Result};
use crate::evidence::{Detail, label};
use crate::problem::Problem;
use crate::ui::{self, Progress, paint, println};
use crate::{files, spec, submission, verdicts};

/// The checked build is slower than the judge's, and gets this many times the limit.
const CHECKED_SLOWDOWN: u32 = 3;

/// The most time and the most memory of some runs, each with the name of its shape.
#[derive(Default)]
pub struct Worst {
    pub runs: usize,
    pub time: (Duration, String),
    memory: (u64, String),
}

impl Worst {
    /// Returns whether this is the slowest run so far.
    pub fn add(&mut self, shape: &str, run: &Judgement) -> bool {
        self.runs += 1;
        if run.memory >= self.memory.0 {
            self.memory = (run.memory, shape.to_owned());
        }
        let is_slowest = run.time >= self.time.0;
        if is_slowest {
            self.time = (run.time, shape.to_owned());
        }
        is_slowest
    }

    pub fn figures(&self) -> String {
        format!("{} ms and {:.1} MB", self.time.0.as_millis(), self.megabytes())
    }

    fn megabytes(&self) -> f64 {
        self.memory.0 as f64 / f64::from(1 << 20)
    }
}

struct Trials<'a> {
    problem: &'a Problem,
    args: &'a Args,
    timed: &'a Judge,
    /// With overflow checks. Someone else's program has no such build.
    checked: Option<&'a Judge>,
    seed: u64,
    worst: Worst,
    slowest_input: Vec<u8>,
}

pub fn run(problem: &Problem, args: &Args, seed: u64) -> Result<()> {
    let file = spec::with_real_limits(problem)?;
    let shapes = file.spec.shapes();
    // A spec that gives no input is refused before anything is built.
    let mut first = Some(file.spec.full_size(&shapes[0], seed).map_err(|refusal| file.refused(&refusal))?);

    let builds = match &args.solution {
        Some(_) => None,
        None => Some((build(problem, Extra::Nothing)?, submission::build(problem)?)),
    };
    let checked = builds.as_ref().map(|(checked, _)| problem.judge(&checked.executable)).transpose()?;
    let timed = match (&builds, &args.solution) {
        (Some((_, compiled)), _) => problem.judge(&compiled.executable)?,
        (None, other) => super::judge_of_other(problem, other.as_deref().unwrap_or_default())?,
    };
    let (worst, slowest_input) = Default::default();
    let mut trials = Trials { problem, args, timed: &timed, checked: checked.as_ref(), seed, worst, slowest_input };

    println!("{}", paint(ui::BOLD, format!("{} at full size", args.title(problem))));
    let mut seen = HashSet::new();
    let count = args.cases.unwrap_or(shapes.len() as u64);
    for (index, shape) in (0..count).zip(shapes.iter().cycle()).take_while(|_| !interrupted()) {
        let progress = Progress::start(format!("  {}", shape.name()));
        let input = first.take().map_or_else(|| file.spec.full_size(shape, seed.wrapping_add(index)), Ok);
        drop(progress);
        match input {
            Ok(input) if seen.insert(hash(&input)) => trials.try_input(shape, input, index + 1)?,
            Ok(_) => {}
            Err(refusal) => ui::warning(format!("`{}` was left out: {}", shape.name(), file.refused(&refusal).message)),
        }
    }
    trials.print_worst()?;
    let outcome = if interrupted() { paint(ui::WARN, "interrupted") } else { paint(ui::GOOD, "no failure") };
    let caveat = if timed.settings().interactive { "" } else { "; no answers were compared" };
    println!("{outcome} in {} inputs, with seed {seed}{caveat}", trials.worst.runs);
    Ok(())
}

impl Trials<'_> {
    fn try_input(&mut self, shape: &Shape, input: Vec<u8>, number: u64) -> Result<()> {
        let progress = Progress::start(format!("  {}", shape.name()));
        let limit = self.timed.settings().time_limit;
        let run = self.timed.measure(&input, limit)?;
        let checked = self.checked.filter(|_| !run.verdict.is_failure() || run.panicked());
        let checked = checked.map(|judge| judge.measure(&input, CHECKED_SLOWDOWN * limit)).transpose()?;
        drop(progress);
        if interrupted() {
            return Ok(());
        }

        // Only a panic counts there, since that build also takes more time, memory and stack. It names the user's line.
        let was_cut_short = checked.as_ref().is_some_and(|it| it.verdict.is_failure() && !it.panicked());
        let panic = checked.filter(Judgement::panicked);
        let failure = panic.as_ref().or(Some(&run).filter(|run| run.verdict.is_failure()));
        let verdict = failure.map_or(paint(ui::GOOD, "ok "), |failure| label(failure.verdict, 3));
        let remark = if was_cut_short { paint(ui::DIM, " (not checked for overflow)") } else { String::new() };
        println!("  {verdict} {}  {}{remark}", ui::figures(run.time, run.memory), shape.name());
        let is_slowest = self.worst.add(shape.name(), &run);
        match failure {
            Some(failure) => self.fail(shape, &input, failure, !run.verdict.is_failure(), number),
            None if is_slowest => {
                self.slowest_input = input;
                Ok(())
            }
            None => Ok(()),
        }
    }

    fn fail(
        &mut self,
        shape: &Shape,
        input: &[u8],
        failure: &Judgement,
        only_checked: bool,
        number: u64,
    ) -> Result<()> {
        let Self { problem, args, .. } = *self;
        let title = args.title(problem);
        let build = if only_checked { ", in the build with overflow checks" } else { "" };
        println!("\n{title}: {} on {}{build}: {}", label(failure.verdict, 0), shape.name(), failure.reason);
        args.print_evidence(problem, failure, input, None, Detail::Screen { sample: None });
        self.slowest_input.clear();
        self.print_worst()?;
        let kept = ui::path(&problem.keep_input(if args.solution.is_some() { "hack" } else { "max" }, input)?);
        println!("{} {kept} ({} bytes)", paint(ui::INFO, "kept:"), input.len());
        println!("{} {}", paint(ui::INFO, "repeat:"), args.command_that_repeats(problem, self.seed, number));

        let name = problem.arguments();
        let help = match failure.verdict {
            _ if args.solution.is_some() => "check that the input keeps every guarantee of the statement".to_owned(),
            Verdict::TimeLimit if !failure.was_idle => "make it faster on inputs of this shape".to_owned(),
            Verdict::TimeLimit | Verdict::MemoryLimit => verdicts::advice(problem, failure)?,
            _ => format!("to get a small input that fails too: `cfkit stress {name} --from {}`", ui::quoted(&kept)),
        };
        Err(Error::failed(format!("{title} fails on a full-size input"), help))
    }

    fn print_worst(&self) -> Result<()> {
        let Worst { runs: 1.., time, memory } = &self.worst else { return Ok(()) };
        let settings = self.timed.settings();
        let (limit, megabytes) = (settings.time_limit.as_millis(), self.worst.megabytes());
        println!("{} {} ms of {limit} ms, on {}", paint(ui::INFO, "worst time:"), time.0.as_millis(), time.1);
        println!(
            "{} {megabytes:.1} MB of {} MB, on {}",
            paint(ui::INFO, "worst memory:"),
            settings.memory_limit_mb,
            memory.1
        );
        if !self.slowest_input.is_empty() {
            // Each run replaces it, so it does not go among the inputs that are kept.
            let path = self.problem.workspace.cache_dir().join("slowest.in");
            files::write_atomic(&path, &self.slowest_input)?;
            println!("{} {}", paint(ui::INFO, "slowest input:"), ui::path(&path));
        }
        Ok(())
    }
}
