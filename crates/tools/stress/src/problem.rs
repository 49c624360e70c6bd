//! What a problem's tests call. A check that fails panics, as `assert!` does.

use std::fmt::Display;
use std::io::{self, Write};
use std::panic;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cfkit_judge::{Error, Judge, Judgement, Program, Sample, Settings, Verdict};

use crate::comparison::{Comparison, Recipe};
use crate::minimise::Failure;
use crate::programs::brute_force_in;
use crate::progress::Progress;
use crate::referee::{Oracle, Referee};
use crate::search::{Inputs, Plan, search, with_deep_stack};
use crate::spec_file::{SPEC_FILE, SpecFile};
use crate::tape::Recorder;
use crate::typed::{Brute, Generator, Typed};
use crate::{memory, serve};

/// Under `cargo test`: the seed, and the cases of a comparison with one test in each and with many.
const SEED: u64 = 1;
const CASES: u64 = 500;
const PACKED_CASES: u64 = 30;
/// The cases of a spec, each of which also starts the brute force.
const SPEC_CASES: u64 = 120;

/// A solution with its problem's settings. Get one from [`problem!`](crate::problem).
///
/// `cfkit stress` runs only the comparisons that begin with `problem!().stress`, and skips every other check.
#[derive(Debug, Clone)]
pub struct Problem {
    folder: &'static Path,
    binary: &'static str,
    executable: &'static Path,
    target_dir: &'static Path,
    other_solution: Option<String>,
}

/// A generator that awaits something to compare with.
#[must_use = "nothing runs until `against` or `without_brute_force` is called"]
pub struct Stress<'a, T> {
    problem: Problem,
    generate: Box<Generator<'a, T>>,
    tests_per_run: Option<usize>,
    full_size: bool,
}

impl Problem {
    #[doc(hidden)]
    pub fn new(folder: &'static str, binary: &'static str, executable: &'static str, target_tmp: &'static str) -> Self {
        let target_dir = Path::new(target_tmp).parent().unwrap_or(Path::new(target_tmp));
        Self { folder: Path::new(folder), binary, executable: Path::new(executable), target_dir, other_solution: None }
    }

    /// The same problem with another solution, such as a known wrong one: a Rust file in the problem's folder.
    pub fn with_solution(&self, file: &str) -> Self {
        Self { other_solution: Some(file.to_owned()), ..self.clone() }
    }

    /// Checks that no sample fails, and that at least one is accepted.
    #[track_caller]
    pub fn samples(&self) {
        if !serve::is_driven() {
            let folder = Sample::folder(self.folder, self.binary);
            let accepted = self.judge_all(samples_in(&folder));
            assert!(accepted, "{} has no sample with an answer\nhelp: add 1.in and 1.out to it", folder.display());
        }
    }

    /// Checks that no sample fails. It passes while there is nothing to judge: no sample, or no interactor yet.
    #[track_caller]
    pub fn samples_if_any(&self) {
        if serve::is_driven() {
            return;
        }
        let samples = samples_in(&Sample::folder(self.folder, self.binary));
        if !self.settings().lacks_interactor() && !samples.is_empty() {
            self.judge_all(samples);
        }
    }

    /// Compares the solution with `brute.rs`, `brute.cpp` or `brute.py`, on inputs from the `spec.txt` beside the
    /// samples. It passes while the problem lacks the brute force or the spec.
    #[track_caller]
    pub fn brute_force_if_any(&self) {
        if serve::is_driven() || self.settings().lacks_interactor() {
            return;
        }
        let samples = Sample::folder(self.folder, self.binary);
        let Some((folder, name)) = self.brute_force(&samples) else { return };
        let path = samples.join(SPEC_FILE);
        let Some(file) = set_up(SpecFile::read(&path, path.display().to_string())) else { return };
        set_up(file.check_samples(&set_up(Sample::all(&samples))));

        let brute = set_up(Program::find("brute force", name, &[folder], self.folder, self.target_dir));
        let judge = self.judge();
        let referee = Referee::new(&judge, Oracle::Brute(&brute));
        let plan = Plan { seed: SEED, cases: SPEC_CASES, time: Duration::MAX, jobs: 1 };
        if let Some(finding) = search(&referee, Inputs::Spec(&file), &plan, &Progress::default()) {
            let Failure { case, judgement, .. } = set_up(finding.result);
            let what = if file.is_guess { "an input from a guessed spec" } else { "a generated input" };
            let report = report(what, &judgement, &case.input, case.expected.as_deref());
            panic!(
                "{report}help: save it as a sample with `cfkit stress --bin {}` in the problem's folder",
                self.binary
            );
        }
    }

    /// Checks that the solution is accepted on this input, exactly as given.
    #[track_caller]
    pub fn case(&self, input: &str, expected: &str) {
        if !serve::is_driven() {
            passes(&self.judge(), "the case", input.as_bytes(), Some(expected.as_bytes()));
        }
    }

    /// Runs the solution with no answer to compare with, for checks of your own. `cfkit stress` ends the test here.
    #[track_caller]
    pub fn run(&self, input: &str) -> Judgement {
        if serve::is_driven() {
            panic::resume_unwind(Box::new(()));
        }
        set_up(self.judge().run(input.as_bytes(), None))
    }

    /// Starts a comparison on many small inputs. `generate` draws one test, whose `Display` is the input.
    ///
    /// Take every random choice from the generator given: shrinking works by changing what it returns.
    pub fn stress<'a, T: Display>(&self, generate: impl Fn(&mut Recorder) -> T + Sync + 'a) -> Stress<'a, T> {
        Stress { problem: self.clone(), generate: Box::new(generate), tests_per_run: None, full_size: false }
    }

    /// Starts a comparison on one large input, which is not shrunk.
    pub fn full_size<'a, T: Display>(&self, generate: impl Fn(&mut Recorder) -> T + Sync + 'a) -> Stress<'a, T> {
        Stress { full_size: true, ..self.stress(generate) }
    }

    #[track_caller]
    fn judge(&self) -> Judge {
        let executable: PathBuf = match &self.other_solution {
            Some(file) => set_up(Program::find("solution", file, &[self.folder], self.folder, self.target_dir))
                .executable()
                .into(),
            None => self.executable.into(),
        };
        set_up(Judge::with_settings(self.settings(), self.folder, &executable, self.target_dir))
    }

    #[track_caller]
    fn settings(&self) -> Settings {
        set_up(Settings::of_program(self.folder, "bin", self.binary))
    }

    /// Its folder and its name. One of a contest's programs has it beside its samples.
    fn brute_force<'a>(&'a self, samples: &'a Path) -> Option<(&'a Path, &'static str)> {
        let is_one_of_many = samples != self.folder.join("samples") && !self.folder.ends_with(self.binary);
        let folder = if is_one_of_many { samples } else { self.folder };
        Some((folder, brute_force_in(folder)?))
    }

    /// Panics if a sample fails, and tells whether any was accepted.
    #[track_caller]
    fn judge_all(&self, samples: Vec<Sample>) -> bool {
        let judge = self.judge();
        let mut accepted = false;
        for Sample { name, input, expected, .. } in samples {
            accepted |= passes(&judge, &format!("sample {name}"), &input, expected.as_deref()) == Verdict::Accepted;
        }
        accepted
    }
}

impl<T: Display> Stress<'_, T> {
    /// For a problem whose input begins with a count of tests: packs up to `most` tests into each run.
    ///
    /// The generator and the brute force still deal with one test. Keep `most` within the problem's bounds.
    #[track_caller]
    pub fn tests_per_run(self, most: usize) -> Self {
        assert!(most > 0, "a run needs at least one test\nhelp: try `tests_per_run(100)`");
        Self { tests_per_run: Some(most), ..self }
    }

    /// Checks the solution against a brute force, by the problem's checker.
    #[track_caller]
    pub fn against<A: Display>(self, brute: impl Fn(&T) -> A + Sync) {
        self.expect_no_failure(Some(&|test| brute(test).to_string()));
    }

    /// Checks only for crashes, broken limits, and rejections by a checker program or an interactor.
    #[track_caller]
    pub fn without_brute_force(self) {
        self.expect_no_failure(None);
    }

    /// Checks that the comparison fails, to show that it catches a [wrong solution](Problem::with_solution).
    #[track_caller]
    pub fn is_caught_by<A: Display>(self, brute: impl Fn(&T) -> A + Sync) {
        if !serve::is_driven() {
            let caught = self.failure(Some(&|test| brute(test).to_string())).is_some();
            assert!(caught, "no case caught the solution\nhelp: make the generator reach its bug more often");
        }
    }

    fn typed<'a>(&'a self, brute: Option<&'a Brute<T>>) -> Typed<'a, T> {
        Typed { generate: &*self.generate, brute, tests_per_run: self.tests_per_run }
    }

    #[track_caller]
    fn expect_no_failure(&self, brute: Option<&Brute<T>>) {
        if serve::is_driven() {
            match &self.problem.other_solution {
                _ if self.full_size => {}
                Some(file) => serve::mention_other_solution(self.problem.binary, file),
                None => serve::offer(&self.typed(brute), self.problem.binary),
            }
        } else if let Some(Failure { case, judgement, .. }) = self.failure(brute) {
            let report = report("a generated input", &judgement, &case.input, case.expected.as_deref());
            if let Some(file) = &self.problem.other_solution {
                panic!("{file}: {report}");
            }
            let (help, binary) =
                (if self.full_size { "look for a small one" } else { "save it as a sample" }, self.problem.binary);
            panic!("{report}help: {help} with `cfkit stress --bin {binary} --seed {SEED}` in the problem's folder");
        }
    }

    #[track_caller]
    fn failure(&self, brute: Option<&Brute<T>>) -> Option<Failure> {
        memory::cap();
        let comparison = self.typed(brute);
        if self.full_size {
            let case = set_up(with_deep_stack(|| comparison.make(&Recipe::Fresh { seed: SEED, run: u64::MAX }, true)));
            if let Some(copy) = std::env::var_os("CFKIT_SAVE_FULL_SIZE") {
                std::fs::write(copy, &case.input).expect("CFKIT_SAVE_FULL_SIZE must name a file that can be written");
            }
            let judgement = set_up(self.problem.judge().run(&case.input, case.expected.as_deref()));
            let failure = Failure { first_bytes: case.input.len(), case, judgement, repeatable: true };
            return failure.judgement.verdict.is_failure().then_some(failure);
        }
        let cases = if self.tests_per_run.is_some() { PACKED_CASES } else { CASES };
        let (plan, progress) = (Plan { seed: SEED, cases, time: Duration::MAX, jobs: 1 }, Progress::default());
        let judge = self.problem.judge();
        match search(&Referee::new(&judge, Oracle::None), Inputs::Generators(&[&comparison], None), &plan, &progress) {
            Some(finding) => Some(set_up(finding.result)),
            None if progress.is_repetitive() => {
                panic!("the generator keeps giving the same input\nhelp: draw the input from its `rng`")
            }
            None => None,
        }
    }
}

/// Warns of files that look like samples and are not read.
#[track_caller]
fn samples_in(folder: &Path) -> Vec<Sample> {
    for path in set_up(Sample::unused_files(folder)) {
        // The test harness would hide what `eprintln!` prints in a test that passes.
        let _ =
            writeln!(io::stderr(), "warning: {} is not used; a sample is one NAME.in and one NAME.out", path.display());
    }
    set_up(Sample::all(folder))
}

#[track_caller]
fn passes(judge: &Judge, what: &str, input: &[u8], expected: Option<&[u8]>) -> Verdict {
    let judgement = set_up(judge.run(input, expected));
    assert!(!judgement.verdict.is_failure(), "{}", report(what, &judgement, input, expected));
    judgement.verdict
}

fn report(what: &str, judgement: &Judgement, input: &[u8], expected: Option<&[u8]>) -> String {
    let excerpts: String = judgement.excerpts(input, expected).iter().map(ToString::to_string).collect();
    format!("{} on {what}: {}\n{excerpts}", judgement.verdict, judgement.reason)
}

#[track_caller]
fn set_up<T>(result: Result<T, Error>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
