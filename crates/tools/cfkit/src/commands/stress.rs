//! `cfkit stress`: search for a failing input, shrink it, and save it as a sample.

mod comparisons;
mod full_size;
mod plan;
mod programs;
mod report;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use cfkit_judge::{Error, Judge, Result, shown};
use cfkit_project::{Evidence, Problem, Trust};
use cfkit_search::{Failure, Fault, Finding, Plan, Progress, search};
use clap::value_parser;

use self::plan::Planned;
use crate::counterexample::{self, Counterexample, HOW_TO_AVOID};
use crate::interrupt;
use crate::selection::Selection;
use crate::spec::Narrowing;
use crate::ui::{self, paint, println, quoted};

/// Find a small input on which a solution fails, and save it as a sample
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit stress c                                         compare with brute.rs
  cfkit stress c --max                                   time it at the limits in samples/spec.txt
  cfkit stress c --set m=2 --set a=1..3                  look where you suspect a bug
  cfkit stress c --from big.txt                          shrink an input that fails
  cfkit stress c --solution rival.cpp                    look for a hack
  cfkit stress c --seed 7 --cases 100000                 the same inputs every time
  cfkit stress --gen 'python3 gen.py 5' --brute slow.rs  programs in any language")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// How many inputs to try in all [default: as many as fit in about 10 seconds; with --max, one of each shape]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=i64::MAX as u64))]
    cases: Option<u64>,
    /// Decides the inputs [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many inputs to try at once [default: one per core]
    #[arg(long, short, value_name = "J", value_parser = value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    #[command(flatten)]
    narrowing: Narrowing,
    /// A generator in place of the spec: a command, or a .rs, .cpp or .py file. Its last argument is a seed
    #[arg(long = "gen", value_name = "CMD", conflicts_with = "set")]
    generator: Option<String>,
    /// A program that reads the input and prints the answer [default: the problem's brute.rs, brute.cpp or brute.py]
    #[arg(long, value_name = "CMD")]
    brute: Option<String>,
    /// Run full-size inputs, one at a time, and report the worst time and memory
    #[arg(long, conflicts_with = "from")]
    max: bool,
    /// Shrink this input, on which the solution fails
    #[arg(long, value_name = "FILE", conflicts_with_all = ["generator", "cases", "set"])]
    from: Option<PathBuf>,
    /// Test someone else's program, against the brute force or else your solution. A failing input is not made a sample
    #[arg(long, value_name = "CMD")]
    solution: Option<String>,
}

/// What every step of one run of the command may read.
struct Context {
    args: Args,
    problem: Problem,
    evidence: Evidence,
    seed: u64,
}

pub fn run(args: Args) -> Result<()> {
    let problem = args.selection.one_to_build()?;
    let (evidence, seed) = (Evidence::of(&problem)?, args.seed.unwrap_or_else(random_seed));
    let context = Context { args, problem, evidence, seed };
    interrupt::catching(|| if context.args.max { full_size::run(&context) } else { stress(&context) })
}

/// Small enough for a generator that reads its seed as a 32-bit number.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(0) % 1_000_000_000
}

fn stress(context: &Context) -> Result<()> {
    let planned = Planned::new(context)?;
    let (progress, started) = (Progress::default(), Instant::now());
    match search_with_status(&planned.plan, &progress, started) {
        None => report::no_failure(context, &planned, &progress.coverage(), started.elapsed()),
        Some(Finding { cases, result: Ok(failure) }) => Err(blame_solution(context, &planned, &failure, cases)?),
        Some(Finding { cases, result: Err(fault) }) => Err(blame_helper(context, &planned, fault, cases)?),
    }
}

fn search_with_status(plan: &Plan, progress: &Progress, started: Instant) -> Option<Finding> {
    let (working, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut line = ui::StatusLine::start("");
            while ended.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                line.update(report::status(&progress.coverage(), started.elapsed()));
            }
        });
        let _working = working;
        search(plan, progress)
    })
}

/// Shows and saves a failure, and returns the command's error.
fn blame_solution(context: &Context, planned: &Planned, failure: &Failure, cases: u64) -> Result<Error> {
    let (args, input) = (&context.args, &failure.trial.case.input);
    let found = Counterexample {
        trial: &failure.trial,
        name: args.from.as_deref().map_or(format!("case {cases}"), shown),
        rival: args.solution.as_deref(),
        origin: planned.origin(context, input),
        has_own_brute_force: planned.plan.brute.is_some() && args.brute.is_none(),
        first_bytes: Some(failure.first_bytes),
    };
    let saved = context.save(&found, context.evidence.trust_of(input, found.origin), &planned.plan.judge, cases)?;
    if !failure.is_repeatable {
        ui::warning("the generator has randomness of its own, so the same seed will not repeat this failure");
    }
    Ok(report::error(context, &saved, input))
}

/// Keeps the input on which a generator, a brute force or a checker went wrong, and returns the command's error.
fn blame_helper(context: &Context, planned: &Planned, fault: Fault, cases: u64) -> Result<Error> {
    let Context { args, problem, evidence, .. } = context;
    let kept = fault.input.as_ref().filter(|_| args.from.is_none()).map(|input| {
        Evidence::record(problem, input, evidence.said_of(input).unwrap_or(planned.origin(context, input)), None)?;
        problem.keep("input", input, None)
    });
    Ok(report::fault(context, planned, fault, kept.transpose()?, cases))
}

impl Context {
    /// What messages call the program that is tested.
    fn title(&self) -> String {
        self.args.solution.clone().unwrap_or_else(|| self.problem.name())
    }

    /// Shows and saves a failure, unless its input is invalid. If that is in doubt, the user is asked.
    fn save(&self, found: &Counterexample, trust: Trust, judge: &Judge, cases: u64) -> Result<PathBuf> {
        let Self { problem, evidence, .. } = self;
        let invalid =
            |why| Error::setup(format!("the failing input is invalid, so it proves nothing: {why}"), HOW_TO_AVOID);
        if let Trust::Worthless(why) = trust {
            return Err(invalid(why));
        }
        let saved = found.show_and_save(problem, evidence, &judge.rules)?;
        println!("{} {}", paint(ui::INFO, "repeat:"), self.command_that_repeats(cases));
        match counterexample::confirm(problem, evidence, &saved, &found.trial.case.input, trust)? {
            Trust::Worthless(why) => Err(invalid(why)),
            _ => Ok(saved),
        }
    }

    fn command_that_repeats(&self, cases: u64) -> String {
        let args = &self.args;
        let mut command = format!("cfkit stress {} --seed {}", self.problem.name(), self.seed);
        command += &match &args.from {
            Some(path) => format!(" --from {}", quoted(&shown(path))),
            None if args.max => format!(" --cases {cases} --max"),
            None => format!(" --cases {cases}"),
        };
        for (flag, text) in [("--gen", &args.generator), ("--brute", &args.brute), ("--solution", &args.solution)] {
            command.extend(text.as_deref().map(|text| format!(" {flag} {}", quoted(text))));
        }
        command.extend(args.narrowing.set.iter().map(|setting| format!(" --set {}", quoted(setting))));
        command
    }
}
