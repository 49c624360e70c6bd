//! Running a solution on one input, and deciding the verdict.

mod solve;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

use crate::process::Memory;
use crate::program::{Answer, Ruling};
use crate::text::Endings;
use crate::watch::Limits;
use crate::{Error, Judgement, Program, Result, Rules, Verdict, compare, tidy};

/// Rewrites what a solution said as it crashed.
pub type Rewrite = dyn Fn(&str) -> String + Send + Sync;

/// Judges one solution by one problem's rules. Threads may share it.
#[derive(Clone)]
pub struct Judge {
    pub rules: Rules,
    pub solution: Program,
    /// Makes a solution that panics print a backtrace. Windows reads its lines from a file in this folder.
    pub symbols: Option<PathBuf>,
    /// For a solution with [`COUNTING_ALLOCATOR`](crate::COUNTING_ALLOCATOR): the size of its code and static arrays.
    pub static_bytes: Option<u64>,
    pub rewrite_crash: Option<Arc<Rewrite>>,
    pub endings: Endings,
    /// Whether the solution gets none of the user's environment variables, as on a judge.
    pub hides_environment: bool,
    /// Whether all of standard error and of a conversation is kept, and not just the end.
    pub keeps_all: bool,
    pub memory: Memory,
    /// Where the solution runs, so that it finds none of the user's files and changes none.
    pub scratch: Arc<TempDir>,
}

impl Judge {
    pub fn new(rules: Rules, solution: Program, scratch: TempDir) -> Self {
        Self {
            rules,
            solution,
            symbols: None,
            static_bytes: None,
            rewrite_crash: None,
            endings: Endings::AsGiven,
            hides_environment: false,
            keeps_all: false,
            memory: Memory::Exact,
            scratch: Arc::new(scratch),
        }
    }

    pub fn with_time_limit(&self, time_limit: Duration) -> Self {
        Self { rules: Rules { time_limit, ..self.rules.clone() }, ..self.clone() }
    }

    /// Cheaper runs, for a search. The memory shown may be too high, but not so as to give MLE.
    pub fn with_rough_memory(&self) -> Self {
        Self { memory: Memory::UpperBound, ..self.clone() }
    }

    /// Runs the solution on `input`, exactly as given. With no expected output, only an interactor can accept it.
    pub fn run(&self, input: &[u8], expected: Option<&[u8]>) -> Result<Judgement> {
        let mut judgement = self.measure(input, expected)?;
        // As on Polygon, what an interactor wrote to its output file goes on to the checker.
        let is_blank = |text: &[u8]| text.trim_ascii().is_empty();
        let has_report = !is_blank(&judgement.output) && !expected.is_none_or(is_blank);
        let needs_check = match self.rules.interactor {
            Some(_) => judgement.verdict == Verdict::Accepted && (self.rules.checker_program().is_some() || has_report),
            None => !judgement.is_failure(),
        };
        if needs_check {
            self.check(&mut judgement, input, expected)?;
            if judgement.is_failure() && self.rules.interactor.is_some() {
                judgement.reason += " (in the interactor's output file)";
            }
        }
        Ok(judgement)
    }

    /// Like [`Self::run`], but no checker sees the output. An interactor and a relay still have their say.
    pub fn measure(&self, input: &[u8], expected: Option<&[u8]>) -> Result<Judgement> {
        let Some(relay) = &self.rules.relay else { return self.solve(input, expected) };
        let mut first = self.solve(input, None)?;
        if !first.is_failure() {
            let (_folder, command) = self.testlib_command(relay, input, &first.output, None)?;
            let relayed = relay.run(command, &[], None, Limits::HELPER)?;
            match relay.ruling(&relayed.ending, &relayed.stdout)? {
                Ruling::Accepts => return self.solve_again(&first, tidy(&relayed.stdout), expected),
                Ruling::Rejects(reason) | Ruling::GivesPoints(reason) => first.set(Verdict::WrongAnswer, reason),
            }
        }
        first.reason += " (in the first run)";
        Ok(first)
    }

    /// Why the rules would reject the `right` output of `input` if its answer were `answer`.
    pub fn fault_of_answer(&self, input: &[u8], right: &[u8], answer: &[u8]) -> Result<Option<String>> {
        let Some(checker) = self.rules.checker_program() else {
            return Ok(compare::first_difference(&self.rules.checker, right, answer).map(|found| found.reason));
        };
        // Exit code 3 is a checker's way to blame the answer.
        let (_folder, command) = self.testlib_command(checker, input, right, Some(answer))?;
        let run = checker.run(command, &[], None, Limits::HELPER)?;
        Ok(match checker.ruling_without_answer(&run.ending, &run.stdout)? {
            Ruling::Rejects(_) => Some(format!("with its answer, {} rejects the sample's", checker.title)),
            Ruling::Accepts | Ruling::GivesPoints(_) => None,
        })
    }

    /// Runs a brute force, which may use the problem's files or the standard streams.
    pub fn answer_by(&self, brute: &Program, input: &[u8], time_limit: Duration) -> Result<Answer> {
        let (mut command, folder) = (brute.command(), self.folder_for_files(input)?);
        if let Some(folder) = &folder {
            command.current_dir(folder);
        }
        brute.answer(command, input, self.output_file(&folder).as_deref(), time_limit)
    }

    /// The second run of a problem that has two. Each has the limits to itself.
    fn solve_again(&self, first: &Judgement, input: Vec<u8>, expected: Option<&[u8]>) -> Result<Judgement> {
        let mut second = self.solve(&input, expected)?;
        if second.is_failure() {
            second.reason += " (in the second run)";
        }
        let (time, memory) = (first.time.max(second.time), first.memory.max(second.memory));
        Ok(Judgement { time, memory, second_input: Some(input), ..second })
    }

    /// Has the checker look at the output of a run that kept to its limits.
    pub fn check(&self, judgement: &mut Judgement, input: &[u8], expected: Option<&[u8]>) -> Result<()> {
        let output = &judgement.output[..];
        let ruling = if let Some(checker) = self.rules.checker_program() {
            // With no answer, the output stands in for it, so that the checker can still reject what is invalid.
            let (_folder, command) = self.testlib_command(checker, input, output, expected.or(Some(output)))?;
            let run = checker.run(command, &[], None, Limits::HELPER)?;
            match expected {
                Some(_) => checker.ruling(&run.ending, &run.stdout)?,
                None => checker.ruling_without_answer(&run.ending, &run.stdout)?,
            }
        } else {
            let found = expected.and_then(|wanted| compare::first_difference(&self.rules.checker, wanted, output));
            judgement.difference = found.as_ref().map(|found| (found.in_expected, found.in_output));
            found.map_or(Ruling::Accepts, |found| Ruling::Rejects(found.reason))
        };
        match ruling {
            Ruling::Rejects(reason) => judgement.set(Verdict::WrongAnswer, reason),
            Ruling::GivesPoints(reason) => judgement.set(Verdict::Unjudged, reason),
            Ruling::Accepts if expected.is_some() => judgement.set(Verdict::Accepted, ""),
            Ruling::Accepts => {}
        }
        Ok(())
    }

    /// `program input output [answer]`, with the folder that holds those files.
    fn testlib_command(
        &self,
        program: &Program,
        input: &[u8],
        output: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<(TempDir, Command)> {
        let (folder, mut command) = (self.new_folder()?, program.command());
        for (name, contents) in [("input", Some(input)), ("output", Some(output)), ("answer", answer)] {
            if let Some(contents) = contents {
                let path = folder.path().join(name);
                fs::write(&path, contents).map_err(Error::io("write", &path))?;
                command.arg(path);
            }
        }
        Ok((folder, command))
    }

    /// A folder for one run, holding the input file, if the problem names any file.
    fn folder_for_files(&self, input: &[u8]) -> Result<Option<TempDir>> {
        if self.rules.input_file.is_none() && self.rules.output_file.is_none() {
            return Ok(None);
        }
        let folder = self.new_folder()?;
        if let Some(path) = self.rules.input_file.as_ref().map(|name| folder.path().join(name)) {
            fs::write(&path, input).map_err(Error::io("write", &path))?;
        }
        Ok(Some(folder))
    }

    fn output_file(&self, folder: &Option<TempDir>) -> Option<PathBuf> {
        Some(folder.as_ref()?.path().join(self.rules.output_file.as_ref()?))
    }

    fn new_folder(&self) -> Result<TempDir> {
        TempDir::new_in(self.scratch.path()).map_err(Error::io("create a folder in", self.scratch.path()))
    }
}
