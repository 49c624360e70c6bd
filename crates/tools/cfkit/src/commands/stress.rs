//! `cfkit stress`: search for a failing input, shrink it, and save it as a sample.

mod comparisons;
mod full_size;
mod report;
mod source;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use cfkit_judge::{Judge, Judgement, Program};
use cfkit_stress::engine::{
    Comparison, Finding, Inputs, Oracle, Plan, Progress, Referee, brute_force_in, search, shrink_input,
};
use clap::value_parser;

pub use self::full_size::Worst;
use self::report::Report;
use self::source::Source;
use crate::build::{Extra, build};
use crate::error::Result;
use crate::evidence::{self, Detail};
use crate::interrupt;
use crate::problem::{Problem, Selection};
use crate::ui::{self, quoted};
use crate::workspace::current_dir;

/// Find a small input on which a solution fails, and save it as a sample
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// How many inputs to try in all [default: as many as fit in 10 seconds; with --max, one of each shape]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=i64::MAX as u64))]
    cases: Option<u64>,
    /// Decides the inputs [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many inputs to try at once [default: one per core]
    #[arg(long, short, value_name = "J", value_parser = value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// A generator in place of the spec: a command, or a .rs, .cpp or .py file. Its last argument is a seed
    #[arg(long = "gen", value_name = "CMD")]
    generator: Option<String>,
    /// A program that reads the input and prints the answer [default: the problem's brute.rs, brute.cpp or brute.py]
    #[arg(long, value_name = "CMD")]
    brute: Option<String>,
    /// Run full-size inputs from the spec, one at a time, and report the worst time and memory
    #[arg(long, conflicts_with_all = ["generator", "brute", "from"])]
    max: bool,
    /// Shrink this input, on which the solution fails
    #[arg(long, value_name = "FILE", conflicts_with_all = ["generator", "cases"])]
    from: Option<PathBuf>,
    /// Test someone else's program, against the brute force or else your solution. A failing input is not made a sample
    #[arg(long, value_name = "CMD")]
    solution: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  cfkit stress c                                         compare with brute.rs, on inputs like the samples
  cfkit stress c --max                                   time it at the limits in samples/spec.txt
  cfkit stress c --from big.txt                          shrink an input that fails
  cfkit stress c --solution rival.cpp                    look for a hack
  cfkit stress c --seed 7 --cases 100000                 the same inputs every time
  cfkit stress --gen 'python3 gen.py 5' --brute slow.rs  programs in any language";

const DEFAULT_TIME: Duration = Duration::from_secs(10);

pub fn run(args: Args) -> Result<()> {
    let problem = args.selection.one()?;
    let seed = args.seed.unwrap_or_else(random_seed);
    interrupt::catching(|| if args.max { full_size::run(&problem, &args, seed) } else { stress(&problem, &args, seed) })
}

/// Small enough for a generator that reads its seed as a 32-bit number.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(0) % 1_000_000_000
}

fn stress(problem: &Problem, args: &Args, seed: u64) -> Result<()> {
    let has_brute = args.brute.is_some() || brute_force_in(&problem.folder).is_some();
    let may_compare = args.generator.is_none() && args.from.is_none() && comparisons::may_exist(problem);
    let with_test = may_compare.then(|| build(problem, Extra::StressTest)).transpose()?;
    let stress_test = with_test.as_ref().and_then(|built| built.stress_test.as_deref());
    let source = Source::choose(problem, args, stress_test, has_brute || args.solution.is_some())?;

    // A hack that has a brute force does not need the user's solution, which may not even compile.
    let built = match with_test {
        None if args.solution.is_none() || !has_brute => Some(build(problem, Extra::Nothing)?),
        built => built,
    };
    let own = built.as_ref().map(|built| problem.judge(&built.executable)).transpose()?;
    let other = args.solution.as_deref().map(|text| judge_of_other(problem, text)).transpose()?;
    let brute = if source.lacks_answers() { brute_force(problem, args)? } else { None };
    let oracle = match (&brute, &own) {
        (Some(brute), _) => Oracle::Brute(brute),
        (None, Some(own)) if other.is_some() => Oracle::Solution(own),
        _ => Oracle::None,
    };
    let judge = other.as_ref().or(own.as_ref()).expect("the solution is built unless another is tested");

    let plan = Plan {
        seed,
        cases: args.cases.unwrap_or(i64::MAX as u64),
        time: if args.cases.is_some() { Duration::MAX } else { DEFAULT_TIME },
        jobs: args.jobs.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from),
    };
    let report =
        Report { problem, args, source: &source, seed, progress: Progress::default(), started: Instant::now() };
    let referee = Referee::new(judge, oracle);
    let progress = &report.progress;
    report.conclude(showing_status(&report, || find(&referee, &source, &plan, progress)))
}

fn find(referee: &Referee, source: &Source, plan: &Plan, progress: &Progress) -> Option<Finding> {
    let generators: Vec<&dyn Comparison> = match source {
        Source::File { input, spec } => {
            let result = shrink_input(referee, &spec.spec, input.clone(), plan.seed, progress).transpose()?;
            return Some(Finding { cases: 1, result });
        }
        Source::Spec(file) => return search(referee, Inputs::Spec(file), plan, progress),
        Source::Program { generator, .. } => vec![generator],
        Source::Comparisons { comparisons, .. } => comparisons.iter().map(Box::as_ref).collect(),
    };
    search(referee, Inputs::Generators(&generators, source.spec().map(|file| &file.spec)), plan, progress)
}

fn showing_status<T: Send>(report: &Report, work: impl FnOnce() -> T + Send) -> T {
    let (working, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let worker = scope.spawn(move || {
            let _working = working;
            work()
        });
        let mut line = ui::Progress::start(report.status());
        while ended.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
            line.update(report.status());
        }
        worker.join().expect("the search does not panic")
    })
}

fn brute_force(problem: &Problem, args: &Args) -> Result<Option<Program>> {
    if let Some(text) = &args.brute {
        return find_program(problem, "brute force", text).map(Some);
    }
    let Some(name) = brute_force_in(&problem.folder) else { return Ok(None) };
    let _progress = ui::Progress::start("preparing the brute force");
    let target_dir = &problem.workspace.target_dir;
    Ok(Some(Program::find("brute force", name, &[&problem.folder], &problem.package.dir, target_dir)?))
}

/// A program that the user names, in the current folder or the problem's.
fn find_program(problem: &Problem, role: &str, text: &str) -> Result<Program> {
    let _progress = ui::Progress::start(format!("preparing the {role}"));
    let here = current_dir()?;
    let mut folders = vec![here.as_path(), &problem.folder, &problem.package.dir];
    folders.dedup();
    Ok(Program::find(role, text, &folders, &problem.package.dir, &problem.workspace.target_dir)?)
}

fn judge_of_other(problem: &Problem, text: &str) -> Result<Judge> {
    let (settings, program) = (problem.settings()?.clone(), find_program(problem, "solution", text)?);
    Ok(Judge::for_program(settings, &problem.package.dir, &program, &problem.workspace.target_dir)?)
}

impl Args {
    /// What messages call the program that is tested.
    fn title(&self, problem: &Problem) -> String {
        self.solution.clone().unwrap_or_else(|| problem.arguments())
    }

    fn print_evidence(
        &self,
        problem: &Problem,
        run: &Judgement,
        input: &[u8],
        expected: Option<&[u8]>,
        detail: Detail,
    ) {
        match self.solution {
            Some(_) => _ = evidence::print_excerpts(run, input, expected, detail),
            None => evidence::print(problem, run, input, expected, detail),
        }
    }

    fn command_that_repeats(&self, problem: &Problem, seed: u64, cases: u64) -> String {
        let mut command = format!("cfkit stress {} --seed {seed}", problem.arguments());
        command += &match &self.from {
            Some(path) => format!(" --from {}", quoted(&path.to_string_lossy())),
            None if self.max => format!(" --cases {cases} --max"),
            None => format!(" --cases {cases}"),
        };
        for (flag, text) in [("--gen", &self.generator), ("--brute", &self.brute), ("--solution", &self.solution)] {
            command.extend(text.as_deref().map(|text| format!(" {flag} {}", quoted(text))));
        }
        command
    }
}
