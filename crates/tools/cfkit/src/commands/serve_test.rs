//! The hidden command behind `problem!()`: it makes the checks that a test asks for, until its input ends.
//!
//! A request is the protocol's version, the test's process id, the package's folder, the binary, another solution or
//! nothing, and the check with its arguments. A reply begins with `passed`, `failed` or `stuck`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::Mutex;
use std::{env, io, process};

use cfkit_judge::{Error, Judge, Judgement, Result, shown};
use cfkit_project::build::{Extra, build};
use cfkit_project::programs::{self, Role};
use cfkit_project::{Choice, Evidence, Origin, Problem, TargetKind, Trust, files};
use cfkit_search::{Budget, Case, Channel, Fault, Generator, Inputs, Plan, Progress, Recipe, Silence, Trial, search};
use cfkit_stress::protocol::{self, Message};

use crate::batch::Batch;
use crate::samples::{self, Judged};
use crate::{brute, spec, ui};

const SEED: u64 = 1;
/// How many cases a comparison gets: with one test in each, with many, and from a spec.
const CASES: u64 = 500;
const PACKED_CASES: u64 = 30;
const SPEC_CASES: u64 = 120;

/// A solution that a test asks about.
struct Subject {
    problem: Problem,
    other_solution: String,
    /// Made for the first check that has something to judge.
    judge: Option<Judge>,
}

/// The test's own generator and brute force.
struct Test<'a>(Mutex<&'a mut Channel>);

pub fn run() -> Result<()> {
    let mut channel = Channel::new(0, io::stdout(), io::stdin());
    let mut subjects = HashMap::new();
    while let Some(request) = channel.wait() {
        let words: Vec<String> = request.iter().map(|part| String::from_utf8_lossy(part).into_owned()).collect();
        let reply = match answer(&words, &mut subjects, &mut channel) {
            Ok(rest) => [vec![b"passed".to_vec()], rest].concat(),
            Err(error) => vec![b"failed".to_vec(), error.to_string().into_bytes()],
        };
        channel.send(&reply);
    }
    Ok(())
}

fn answer(request: &[String], subjects: &mut HashMap<[String; 3], Subject>, channel: &mut Channel) -> Result<Message> {
    let request: Vec<&str> = request.iter().map(String::as_str).collect();
    let unknown =
        || Error::setup("crates/tools/stress is from another cfkit", "run `cfkit upgrade`, or install the newer cfkit");
    let [protocol::VERSION, pid, folder, binary, other_solution, ref check @ ..] = request[..] else {
        return Err(unknown());
    };
    channel.pid = pid.parse().unwrap_or_default();
    let subject = match subjects.entry([folder, binary, other_solution].map(str::to_owned)) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(Subject::new(Path::new(folder), binary, other_solution)?),
    };
    match *check {
        ["run", input] => return subject.judge()?.run(input.as_bytes(), None).map(as_reply),
        ["case", input, expected] => subject.case(input.as_bytes(), expected.as_bytes()),
        ["samples"] => subject.samples(true),
        ["samples-if-any"] => subject.samples(false),
        ["brute-force-if-any"] => subject.brute_force_if_any(),
        [hope @ ("passes" | "is-caught"), size] => subject.compare(Test(Mutex::new(channel)), size, hope == "passes"),
        _ => Err(unknown()),
    }
    .map(|()| Message::new())
}

impl Subject {
    fn new(folder: &Path, binary: &str, other_solution: &str) -> Result<Self> {
        let manifest = folder.join("Cargo.toml").to_string_lossy().into_owned();
        let choice = Choice { problem: Some(manifest), target: Some((TargetKind::Bin, binary.to_owned())) };
        let mut problems = choice.resolve(folder)?.problems;
        // A manifest at a workspace's root stands for all the packages below it too.
        problems.retain(|(_, problem)| problem.as_ref().is_ok_and(|problem| problem.package.dir == folder));
        if problems.is_empty() {
            let message = format!("{} has no binary named {binary}", shown(folder));
            return Err(Error::setup(message, "give its name, as in `problem!(\"a\")`"));
        }
        Ok(Self { problem: Batch(problems).only()?, other_solution: other_solution.to_owned(), judge: None })
    }

    fn judge(&mut self) -> Result<Judge> {
        let Self { problem, other_solution, judge } = self;
        if let Some(judge) = judge {
            return Ok(judge.clone());
        }
        let solution = match &other_solution[..] {
            "" => build(problem, Extra::Nothing, &mut |_| ())?.solution,
            file => programs::find(problem, Role::Helper("solution"), file, &[&problem.package.dir])?,
        };
        Ok(judge.insert(problem.judge(solution)?).clone())
    }

    fn case(&mut self, input: &[u8], expected: &[u8]) -> Result<()> {
        let run = self.judge()?.run(input, Some(expected))?;
        if run.is_failure() { Err(failure("the case", &run, input, Some(expected), String::new())) } else { Ok(()) }
    }

    fn samples(&mut self, needs_an_accepted_one: bool) -> Result<()> {
        let evidence = Evidence::of(&self.problem)?;
        self.problem.unused().iter().for_each(ui::warning);
        if !needs_an_accepted_one && !samples::can_be_judged(&self.problem, &evidence)? {
            return Ok(());
        }
        let (judge, mut all) = (self.judge()?, Vec::new());
        for sample in &evidence.samples {
            let judged = Judged::run(&self.problem, &evidence, &judge, sample)?;
            if let Some(run) = judged.failure() {
                let Judged { sample, trust, .. } = &judged;
                let what = format!(
                    "sample {}{}",
                    sample.name,
                    if *trust == Trust::Trusted { "" } else { " (unconfirmed input)" }
                );
                return Err(failure(&what, run, &sample.input, sample.expected.as_deref(), String::new()));
            }
            all.push(judged);
        }
        if needs_an_accepted_one { samples::require_an_accepted_one(&self.problem, &all) } else { Ok(()) }
    }

    fn brute_force_if_any(&mut self) -> Result<()> {
        let (problem, evidence) = (self.problem.clone(), Evidence::of(&self.problem)?);
        if programs::brute_force_name(&problem).is_none() || problem.settings()?.missing_helper().is_some() {
            return Ok(());
        }
        let Some(file) = evidence.spec.clone().transpose()? else { return Ok(()) };
        let judge = self.judge()?;
        let (inputs, brute) =
            (spec::inputs(&problem, &evidence, &file), brute::of_problem(&problem, &evidence, &judge)?);
        let plan = Plan { judge, inputs, brute, seed: SEED, budget: Budget::Cases(SPEC_CASES), jobs: 1 };
        let progress = Progress::default();
        let Some(finding) = search(&plan, &progress) else {
            return progress.coverage().shortfall().map_or(Ok(()), Err);
        };
        let trial = finding.result.map_err(|fault| fault.error)?.trial;
        match evidence.trust_of(&trial.case.input, Origin::Spec) {
            Trust::Trusted => Err(self.failure_on("a generated input", &trial, "save it as a sample")),
            Trust::Unconfirmed(why) => {
                Err(self.failure_on(&format!("an unconfirmed input ({why})"), &trial, "save it as a sample"))
            }
            Trust::Worthless(_) => Ok(()),
        }
    }

    fn compare(&mut self, test: Test, size: &str, should_pass: bool) -> Result<()> {
        let judge = self.judge()?;
        let (failed, help) = match size {
            "full-size" => (full_size(&judge, &test)?, "look for a small one"),
            _ => {
                (self.search(judge, test, if size == "packed" { PACKED_CASES } else { CASES })?, "save it as a sample")
            }
        };
        match failed {
            Some(trial) if should_pass => Err(self.failure_on("a generated input", &trial, help)),
            None if !should_pass => {
                Err(Error::failed("no case caught the solution", "make the generator reach its bug more often"))
            }
            _ => Ok(()),
        }
    }

    fn search(&self, judge: Judge, test: Test, cases: u64) -> Result<Option<Trial>> {
        let spec = Evidence::of(&self.problem)?.trusted_spec().map(|file| file.spec.clone());
        let inputs = Inputs::Generators { generators: vec![Box::new(test)], spec };
        let plan = Plan { judge, inputs, brute: None, seed: SEED, budget: Budget::Cases(cases), jobs: 1 };
        let progress = Progress::default();
        match search(&plan, &progress) {
            Some(finding) => Ok(Some(finding.result.map_err(|fault| fault.error)?.trial)),
            None if progress.coverage().is_repetitive() => {
                Err(Error::setup("the generator keeps giving the same input", "draw the input from its `rng`"))
            }
            None => Ok(None),
        }
    }

    fn failure_on(&self, what: &str, Trial { case, judgement }: &Trial, next_step: &str) -> Error {
        let help = format!("{next_step} with `cfkit stress {} --seed {SEED}`", self.problem.name());
        let error = failure(what, judgement, &case.input, case.expected.as_deref(), help);
        match &self.other_solution[..] {
            "" => error,
            file => Error::failed(format!("{file}: {}", error.message), ""),
        }
    }
}

impl Generator for Test<'_> {
    fn make(&self, recipe: &Recipe, answered: bool) -> Result<Case, Fault> {
        let mut channel = self.0.lock().unwrap();
        match channel.ask_for_case(recipe, answered) {
            Ok(case) => Ok(case?),
            Err(Silence::Ended) => Err(Error::setup("the test has ended", "").into()),
            Err(Silence::Stuck(how)) => {
                let help = "fix it, or generate smaller cases";
                channel.send(&[
                    "stuck".into(),
                    format!("the generator or the brute force failed: {how}\nhelp: {help}\n").into(),
                ]);
                process::exit(0)
            }
        }
    }
}

fn full_size(judge: &Judge, test: &Test) -> Result<Option<Trial>> {
    let case = test.make(&Recipe::Fresh { seed: SEED, run: u64::MAX }, true).map_err(|fault| fault.error)?;
    if let Some(copy) = env::var_os("CFKIT_SAVE_FULL_SIZE") {
        files::write(Path::new(&copy), &case.input)?;
    }
    let judgement = judge.run(&case.input, case.expected.as_deref())?;
    Ok(judgement.is_failure().then_some(Trial { case, judgement }))
}

fn failure(what: &str, run: &Judgement, input: &[u8], expected: Option<&[u8]>, help: String) -> Error {
    let excerpts: String = run.excerpts(input, expected).iter().map(ToString::to_string).collect();
    Error::failed(format!("{} on {what}: {}\n{}", run.verdict, run.reason, excerpts.trim_end()), help)
}

fn as_reply(run: Judgement) -> Message {
    let figures = [run.verdict.to_string(), run.reason, run.time.as_nanos().to_string(), run.memory.to_string()];
    figures.map(String::into_bytes).into_iter().chain([run.output, run.stderr]).collect()
}
