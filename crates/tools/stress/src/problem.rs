//! What a problem's tests call. A check that fails panics, as `assert!` does.

use std::fmt::Display;
use std::panic;

use crate::cases::{Brute, Cases, Generator};
use crate::command::{self, Maker};
use crate::protocol::Message;
use crate::{Judgement, Recorder, driven};

/// A solution with its problem's settings. Get one from [`problem!`](crate::problem).
///
/// `cfkit stress` runs only the comparisons that begin with `problem!().stress`, and skips every other check.
#[derive(Debug, Clone)]
pub struct Problem {
    folder: &'static str,
    binary: &'static str,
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
    /// The binary of this name, of the package in `folder`.
    pub fn new(folder: &'static str, binary: &'static str) -> Self {
        Self { folder, binary, other_solution: None }
    }

    /// The same problem with another solution, such as a known wrong one: a Rust file in the problem's folder.
    pub fn with_solution(&self, file: &str) -> Self {
        Self { other_solution: Some(file.to_owned()), ..self.clone() }
    }

    /// Checks that no sample fails, and that at least one is accepted.
    #[track_caller]
    pub fn samples(&self) {
        self.check(&["samples"], &no_cases);
    }

    /// Checks that no sample fails. It passes while there is nothing to judge: no sample, or no interactor yet.
    #[track_caller]
    pub fn samples_if_any(&self) {
        self.check(&["samples-if-any"], &no_cases);
    }

    /// Compares the solution with `brute.rs`, `brute.cpp` or `brute.py`, on inputs from the `spec.txt` beside the
    /// samples. It passes while the problem lacks the brute force or the spec.
    #[track_caller]
    pub fn brute_force_if_any(&self) {
        self.check(&["brute-force-if-any"], &no_cases);
    }

    /// Checks that the solution is accepted on this input, exactly as given.
    #[track_caller]
    pub fn case(&self, input: &str, expected: &str) {
        self.check(&["case", input, expected], &no_cases);
    }

    /// Runs the solution with no answer to compare with, for checks of your own. `cfkit stress` ends the test here.
    #[track_caller]
    pub fn run(&self, input: &str) -> Judgement {
        if driven::is_driven() {
            panic::resume_unwind(Box::new(()));
        }
        Judgement::parse(&self.check(&["run", input], &no_cases)).expect("cfkit replies with a judgement")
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
    fn check(&self, check: &[&str], make: &Maker) -> Message {
        if driven::is_driven() {
            return Message::new();
        }
        let solution = self.other_solution.as_deref().unwrap_or_default();
        match command::ask(self.folder, &[&[self.binary, solution], check].concat(), make) {
            Ok(reply) => reply,
            Err(report) => panic!("{report}"),
        }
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
        self.compare("passes", Some(&|test| brute(test).to_string()));
    }

    /// Checks only for crashes, broken limits, and rejections by a checker program or an interactor.
    #[track_caller]
    pub fn without_brute_force(self) {
        self.compare("passes", None);
    }

    /// Checks that the comparison fails, to show that it catches a [wrong solution](Problem::with_solution).
    #[track_caller]
    pub fn is_caught_by<A: Display>(self, brute: impl Fn(&T) -> A + Sync) {
        self.compare("is-caught", Some(&|test| brute(test).to_string()));
    }

    #[track_caller]
    fn compare(&self, hope: &str, brute: Option<&Brute<T>>) {
        let cases = Cases { generate: &*self.generate, brute, tests_per_run: self.tests_per_run };
        let size = match (self.full_size, self.tests_per_run) {
            (true, _) => "full-size",
            (false, Some(_)) => "packed",
            (false, None) => "small",
        };
        if driven::is_driven() && hope == "passes" && !self.full_size {
            driven::offer(&cases, self.problem.binary, self.problem.other_solution.as_deref());
        }
        self.problem.check(&[hope, size], &|recipe, answered| cases.reply(recipe, answered));
    }
}

fn no_cases(_: &crate::protocol::Recipe, _: bool) -> Message {
    Message::new()
}
