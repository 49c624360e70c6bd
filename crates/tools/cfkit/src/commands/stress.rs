//! `cfkit stress`: search for a failing input, shrink it, and save it as a sample.

mod report;

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use cfkit_judge::{Judge, Program};
use cfkit_stress::engine::{
    BruteProgram, Comparison, GeneratorProgram, Listing, NOT_WRITTEN, Plan, Progress, Remote, search,
};
use clap::value_parser;

use self::report::Report;
use crate::build::{Extra, build};
use crate::error::{Error, Result};
use crate::problem::{Problem, Selection};
use crate::workspace::current_dir;
use crate::{interrupt, ui};

/// Find a small input on which a solution fails, and save it as a sample
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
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
}

const EXAMPLES: &str = "\
Examples:
  cfkit stress 1379F2                                    run the comparisons in tests/stress.rs
  cfkit stress 1379F2 --seed 7 --cases 100000            the same inputs every time
  cfkit stress --gen 'python3 gen.py 5' --brute slow.rs  programs in any language";

const DEFAULT_TIME: Duration = Duration::from_secs(10);

pub fn run(args: Args) -> Result<()> {
    let problem = args.selection.one()?;
    interrupt::catching(|| stress(&problem, &args))
}

fn stress(problem: &Problem, args: &Args) -> Result<()> {
    let package = &problem.package.dir;
    let has_test = ["tests/stress.rs", "tests/stress/main.rs"].iter().any(|file| package.join(file).is_file());
    if args.generator.is_none() && !has_test {
        let help = "write it, or give programs, as in `--gen gen.py --brute brute.rs`";
        return Err(Error::setup(format!("{} has no tests/stress.rs", problem.package.name), help));
    }
    let built = build(problem, if args.generator.is_some() { Extra::Nothing } else { Extra::StressTest })?;
    let judge = problem.judge(&built.executable)?;

    let here = current_dir()?;
    let mut folders = vec![here.as_path(), &problem.folder, package];
    folders.dedup();
    let program = |role, text: &String| {
        let _progress = ui::Progress::start(format!("preparing the {role}"));
        Program::find(role, text, &folders, package, &problem.workspace.target_dir)
    };
    let brute = args.brute.as_ref().map(|text| program("brute force", text)).transpose()?;
    let mut tests = Vec::new();
    let generators = match &args.generator {
        Some(text) => vec![Box::new(GeneratorProgram(program("generator", text)?)) as Box<dyn Comparison>],
        None => {
            let remotes = comparisons_in(built.stress_test.as_deref(), problem)?;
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
    let report =
        Report { problem, args, tests, seed: plan.seed, progress: Progress::default(), started: Instant::now() };
    search_and_report(&judge, &Vec::from_iter(comparisons.iter().map(Box::as_ref)), &plan, &report)
}

fn comparisons_in(test: Option<&Path>, problem: &Problem) -> Result<Vec<Remote>> {
    let (package, binary) = (&problem.package, &problem.program.name);
    let listing = test.map_or(Ok(Listing::default()), |test| Remote::list(test, &package.dir, binary))?;
    for (test, file) in &listing.about_other_solutions {
        ui::note(format!("`{test}` was skipped, as it tests {file}; `cargo test -p {} {test}` runs it", package.name));
    }
    if listing.comparisons.is_empty() {
        let name = if *binary == package.name { String::new() } else { format!("{binary:?}") };
        return Err(Error::setup(
            format!("{NOT_WRITTEN}: tests/stress.rs has no comparison for {binary}"),
            format!("add a #[test] that calls `problem!({name}).stress(generate).against(brute)`"),
        ));
    }
    Ok(listing.comparisons)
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
