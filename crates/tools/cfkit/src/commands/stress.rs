//! `cfkit stress`: search for a failing input, shrink it, and save it as a sample.

mod report;

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use cfkit_judge::{Judge, Program};
use cfkit_stress::engine::{BruteProgram, Comparison, GeneratorProgram, NOT_WRITTEN, Plan, Progress, Remote, search};
use clap::value_parser;

use self::report::Report;
use crate::error::{Error, Result};
use crate::solution::{Choice, Extra, Solution, build};
use crate::verdicts::prepare_judge;
use crate::workspace::Workspace;
use crate::{interrupt, ui};

/// Find a small input on which a solution fails, and save it as a sample
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A package name or a Codeforces id [default: this folder's problem]
    problem: Option<String>,
    /// How many inputs to try in all [default: as many as fit in 10 seconds]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=i64::MAX as u64))]
    cases: Option<u64>,
    /// Decides the inputs [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many inputs to try at once [default: one per core]
    #[arg(long, short, value_name = "J", value_parser = value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// A generator in place of tests/stress.rs: a command, or a .rs, .cpp or .py file. Its last argument is a seed
    #[arg(long = "gen", value_name = "CMD")]
    generator: Option<String>,
    /// A brute force that reads the input and prints the answer: a command, or a .rs, .cpp or .py file
    #[arg(long, value_name = "CMD")]
    brute: Option<String>,
    #[command(flatten)]
    choice: Choice,
}

const EXAMPLES: &str = "\
Examples:
  cfkit stress 1379F2                                    run the comparisons in tests/stress.rs
  cfkit stress 1379F2 --seed 7 --cases 100000            the same inputs every time
  cfkit stress --gen 'python3 gen.py 5' --brute slow.rs  programs in any language";

const DEFAULT_TIME: Duration = Duration::from_secs(10);

pub fn run(args: Args) -> Result<()> {
    let workspace = Workspace::find()?;
    let solution = Solution::one(&workspace.problem(args.problem.as_deref())?, &args.choice)?;
    interrupt::catching(|| stress(&workspace, &solution, &args))
}

fn stress(workspace: &Workspace, solution: &Solution, args: &Args) -> Result<()> {
    let (problem, target_dir) = (&solution.package.dir, workspace.target_dir()?);
    let has_test = ["tests/stress.rs", "tests/stress/main.rs"].iter().any(|file| problem.join(file).is_file());
    if args.generator.is_none() && !has_test {
        let help = "write it, or give programs, as in `--gen gen.py --brute brute.rs`";
        return Err(Error::setup(format!("{} has no tests/stress.rs", solution.package.name), help));
    }
    let built = build(workspace, solution, if args.generator.is_some() { Extra::Nothing } else { Extra::StressTest })?;
    let judge = prepare_judge(workspace, solution, &built.executable)?;

    let here = env::current_dir().map_err(|cause| Error::io("open", Path::new("."), cause))?;
    let mut folders = vec![here.as_path(), problem];
    folders.dedup();
    let program = |role, text: &String| {
        let _progress = ui::Progress::start(format!("preparing the {role}"));
        Program::find(role, text, &folders, problem, &target_dir)
    };
    let brute = args.brute.as_ref().map(|text| program("brute force", text)).transpose()?;
    let mut tests = Vec::new();
    let generators = match &args.generator {
        Some(text) => vec![Box::new(GeneratorProgram(program("generator", text)?)) as Box<dyn Comparison>],
        None => {
            let remotes = comparisons_in(built.stress_test.as_deref(), solution)?;
            tests.extend(remotes.iter().map(|remote| remote.test.clone()));
            remotes.into_iter().map(|remote| Box::new(remote) as _).collect()
        }
    };
    let answered = |inputs| match &brute {
        Some(brute) => Box::new(BruteProgram { inputs, brute, judge: &judge }) as Box<dyn Comparison + '_>,
        None => inputs,
    };
    let comparisons: Vec<_> = generators.into_iter().map(answered).collect();

    let plan = Plan {
        // Small enough for a generator that reads its seed as a 32-bit number.
        seed: args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000),
        cases: args.cases.unwrap_or(i64::MAX as u64),
        time: if args.cases.is_some() { Duration::MAX } else { DEFAULT_TIME },
        jobs: args.jobs.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from),
    };
    let report = Report {
        workspace,
        solution,
        args,
        tests,
        seed: plan.seed,
        progress: Progress::default(),
        started: Instant::now(),
    };
    search_and_report(&judge, &Vec::from_iter(comparisons.iter().map(Box::as_ref)), &plan, &report)
}

fn comparisons_in(test: Option<&Path>, solution: &Solution) -> Result<Vec<Remote>> {
    let mut all = test.map_or(Ok(Vec::new()), |test| Remote::all(test, &solution.package.dir))?;
    all.retain(|remote| remote.binary == solution.name);
    if all.is_empty() {
        let name = if solution.name == solution.package.name { String::new() } else { format!("{:?}", solution.name) };
        return Err(Error::setup(
            format!("{NOT_WRITTEN}: tests/stress.rs has no comparison for {}", solution.name),
            format!("add a #[test] that calls `problem!({name}).stress(generate).against(brute)`"),
        ));
    }
    Ok(all)
}

fn search_and_report(judge: &Judge, comparisons: &[&dyn Comparison], plan: &Plan, report: &Report) -> Result<()> {
    let (progress, (searching, ended)) = (&report.progress, mpsc::channel::<()>());
    let finding = thread::scope(|scope| {
        let search = scope.spawn(move || {
            let _searching = searching;
            search(judge, comparisons, plan, progress)
        });
        let mut line = ui::Progress::start(report.status());
        while ended.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
            line.update(report.status());
        }
        search.join().expect("the search does not panic")
    });
    report.conclude(finding)
}
