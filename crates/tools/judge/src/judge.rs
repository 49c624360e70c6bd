//! Running a solution on one input, and deciding the verdict.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use crate::endings::Endings;
use crate::process::Memory;
use crate::program::{Answer, Ruling, on_path};
use crate::watch::{Ending, Limits};
use crate::{Checker, Error, Judgement, Program, Settings, Verdict, batch, compare, explain, interact, stack};

/// A solution may write this much, or twice the expected output if that is more.
const OUTPUT_LIMIT: u64 = 64 << 20;

/// Judges one executable by one problem's settings. Threads may share it.
pub struct Judge {
    settings: Settings,
    solution: PathBuf,
    arguments: Vec<OsString>,
    checker: Option<Program>,
    interactor: Option<Program>,
    /// Set if a panic is to print a backtrace.
    symbols: Option<PathBuf>,
    endings: Endings,
    keeps_all: bool,
    /// Where the solution runs, so that it finds none of the user's files and changes none.
    scratch: TempDir,
}

impl Judge {
    /// Prepares to judge `solution` by the settings of the package in the folder `problem`.
    ///
    /// A checker or interactor that needs compiling is built in `target_dir`, which also holds scratch folders.
    pub fn new(problem: &Path, solution: &Path, target_dir: &Path) -> Result<Self, Error> {
        Self::with_settings(Settings::load(problem)?, problem, solution, target_dir)
    }

    /// Like [`Self::new`], with the settings of one of the package's programs.
    #[doc(hidden)]
    pub fn with_settings(
        settings: Settings,
        problem: &Path,
        solution: &Path,
        target_dir: &Path,
    ) -> Result<Self, Error> {
        let solution = std::path::absolute(solution).map_err(Error::io("find", solution))?;
        let judge = Self::as_it_is(settings, problem, solution, target_dir)?;
        Ok(Self { solution: stack::enlarge(&judge.solution, judge.scratch.path())?, ..judge })
    }

    /// Like [`Self::with_settings`], for a solution in any language.
    #[doc(hidden)]
    pub fn for_program(
        settings: Settings,
        problem: &Path,
        solution: &Program,
        target_dir: &Path,
    ) -> Result<Self, Error> {
        // A run whose memory is measured does not search the PATH for an interpreter.
        let executable = on_path(solution.executable()).unwrap_or(solution.executable().to_owned());
        let judge = Self::as_it_is(settings, problem, executable, target_dir)?;
        Ok(Self { arguments: solution.arguments().to_vec(), ..judge })
    }

    fn as_it_is(settings: Settings, problem: &Path, solution: PathBuf, target_dir: &Path) -> Result<Self, Error> {
        let absolute = |path| std::path::absolute(path).map_err(Error::io("find", path));
        let (problem, target_dir) = (absolute(problem)?, absolute(target_dir)?);
        if settings.lacks_interactor() {
            return Err(Error::new(
                format!("{} is interactive and has no interactor, so it cannot be judged", problem.display()),
                "`cfkit add interactor` writes one to fill in; `cfkit run` lets you play the judge by hand",
            ));
        }
        let find = |role, command: &String| Program::find(role, command, &[&problem], &problem, &target_dir);
        let checker = match &settings.checker {
            Checker::Program(command) => Some(find("checker", command)?),
            _ => None,
        };
        let interactor = settings.interactor.as_ref().map(|command| find("interactor", command)).transpose()?;
        let scratch = scratch_in(&target_dir.join("cfkit/scratch"))?;
        Ok(Self {
            settings,
            solution,
            arguments: Vec::new(),
            checker,
            interactor,
            symbols: None,
            endings: Endings::AsGiven,
            keeps_all: false,
            scratch,
        })
    }

    /// The problem's settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Runs the solution on `input`, exactly as given. With no expected output, only an interactor can accept it.
    pub fn run(&self, input: &[u8], expected: Option<&[u8]>) -> Result<Judgement, Error> {
        self.judge(input, expected, self.settings.time_limit, Memory::Exact)
    }

    /// Only measures a run, with its own time limit. No checker sees the output, since one may be slow on a large input.
    #[doc(hidden)]
    pub fn measure(&self, input: &[u8], time_limit: Duration) -> Result<Judgement, Error> {
        self.judge_without_checker(input, None, time_limit, Memory::Exact)
    }

    /// A cheaper [`Self::run`] with its own time limit. The memory shown may be too high, but not so as to give MLE.
    #[doc(hidden)]
    pub fn screen(&self, input: &[u8], expected: Option<&[u8]>, time_limit: Duration) -> Result<Judgement, Error> {
        match self.judge(input, expected, time_limit, Memory::UpperBound)? {
            doubtful if doubtful.verdict == Verdict::MemoryLimit => {
                self.judge(input, expected, time_limit, Memory::Exact)
            }
            judgement => Ok(judgement),
        }
    }

    /// Makes a solution that panics print a backtrace. Windows reads its lines from a file in the folder `symbols`.
    #[doc(hidden)]
    pub fn with_backtraces(self, symbols: &Path) -> Self {
        Self { symbols: Some(symbols.to_owned()), ..self }
    }

    /// Ends each line that the solution reads with CRLF, as Codeforces does.
    #[doc(hidden)]
    pub fn with_crlf(self) -> Self {
        Self { endings: Endings::Crlf, ..self }
    }

    /// Keeps all of standard error and of a conversation, and not just the end.
    #[doc(hidden)]
    pub fn keeping_all(self) -> Self {
        Self { keeps_all: true, ..self }
    }

    /// Runs a brute force, which may use the problem's files or the standard streams.
    #[doc(hidden)]
    pub fn answer_by(&self, brute: &Program, input: &[u8], time_limit: Duration) -> Result<Answer, Error> {
        let (mut command, folder) = (brute.command(), self.folder_for_files(input)?);
        if let Some(folder) = &folder {
            command.current_dir(folder);
        }
        brute.answer(command, input, self.output_file(&folder).as_deref(), time_limit)
    }

    fn judge(&self, input: &[u8], expected: Option<&[u8]>, time: Duration, memory: Memory) -> Result<Judgement, Error> {
        let mut judgement = self.judge_without_checker(input, expected, time, memory)?;
        if self.interactor.is_none() && !judgement.verdict.is_failure() {
            self.check(&mut judgement, input, expected)?;
        }
        Ok(judgement)
    }

    /// An interactor still has its say.
    fn judge_without_checker(
        &self,
        input: &[u8],
        expected: Option<&[u8]>,
        time: Duration,
        memory: Memory,
    ) -> Result<Judgement, Error> {
        let output = OUTPUT_LIMIT.max(2 * expected.map_or(0, <[u8]>::len) as u64);
        let limits = Limits { time, memory: self.settings.memory_limit_mb << 20, output, keeps_all: self.keeps_all };
        if let Some(interactor) = &self.interactor {
            return self.converse(interactor, input, expected, limits, memory);
        }
        let given = self.endings.apply(input);
        let mut run = self.run_batch(&given, limits, memory)?;
        // Only Linux tells the time that others took. A busy machine or a virus scanner must not cause a TLE elsewhere.
        if !cfg!(target_os = "linux") && run.ending.fault == Some(Verdict::TimeLimit) && run.ending.usage.cpu < time / 2
        {
            run = self.run_batch(&given, limits, memory)?;
        }
        let mut judgement = self.unchecked(run.ending, limits)?;
        let missing = self.settings.output_file.as_ref().filter(|_| run.file.is_none());
        judgement.output = run.file.unwrap_or(run.stdout);
        if let Some(name) = missing.filter(|_| !judgement.verdict.is_failure()) {
            (judgement.verdict, judgement.reason) = (Verdict::WrongAnswer, format!("wrote no {name}"));
        }
        Ok(judgement)
    }

    fn run_batch(&self, input: &[u8], limits: Limits, memory: Memory) -> Result<batch::Run, Error> {
        let folder = self.folder_for_files(input)?;
        let command = self.solution_in(folder.as_ref().unwrap_or(&self.scratch));
        let stdin = if self.settings.input_file.is_some() { &[] } else { input };
        batch::run(command, stdin, self.output_file(&folder).as_deref(), limits, memory)
            .map_err(Error::io("run", &self.solution))
    }

    fn converse(
        &self,
        interactor: &Program,
        input: &[u8],
        expected: Option<&[u8]>,
        limits: Limits,
        memory: Memory,
    ) -> Result<Judgement, Error> {
        let (folder, command) = self.testlib_command(interactor, input, &[], expected)?;
        let talk = interact::run(self.solution_in(&self.scratch), command, limits, memory, self.endings)
            .map_err(|cause| interactor.cannot_run(&cause))?;
        let mut judgement = self.unchecked(talk.solution, limits)?;
        judgement.transcript = Some(talk.transcript);
        if talk.interactor.status.is_none() && judgement.verdict.is_failure() {
            return Ok(judgement);
        }
        let ruling = interactor.ruling(&talk.interactor, &[])?;
        if let Ruling::Rejects(reason) = ruling {
            (judgement.verdict, judgement.reason) = (Verdict::WrongAnswer, reason);
        } else if judgement.verdict.is_failure() {
            return Ok(judgement);
        } else if let Ruling::GivesPoints(reason) = ruling {
            judgement.reason = reason;
        } else {
            // As on Polygon, what the interactor wrote to its output file goes on to the checker.
            let report = folder.path().join("output");
            judgement.output = fs::read(&report).map_err(Error::io("read", &report))?;
            let is_blank = |text: &[u8]| text.trim_ascii().is_empty();
            (judgement.verdict, judgement.reason) = (Verdict::Accepted, String::new());
            if self.checker.is_some() || !is_blank(&judgement.output) && !expected.is_none_or(is_blank) {
                self.check(&mut judgement, input, expected)?;
            }
            if judgement.verdict.is_failure() {
                judgement.reason += " (in the interactor's output file)";
            }
        }
        Ok(judgement)
    }

    fn unchecked(&self, ending: Ending, limits: Limits) -> Result<Judgement, Error> {
        if let Some(error) = explain::fault_of_machine(&ending) {
            return Err(error);
        }
        let (verdict, reason) = match ending.fault {
            Some(fault) => (fault, explain::fault(&ending, limits, self.settings.interactive)),
            None => (Verdict::Unjudged, "there is no answer to compare with".to_owned()),
        };
        Ok(Judgement {
            verdict,
            reason,
            time: ending.time,
            memory: ending.usage.memory,
            output: Vec::new(),
            was_idle: ending.was_idle(),
            stderr: ending.stderr,
            difference: None,
            transcript: None,
        })
    }

    fn check(&self, judgement: &mut Judgement, input: &[u8], expected: Option<&[u8]>) -> Result<(), Error> {
        let output = &judgement.output[..];
        let ruling = if let Some(checker) = &self.checker {
            // With no answer, the output stands in for it, so that the checker can still reject what is invalid.
            let (_folder, command) = self.testlib_command(checker, input, output, expected.or(Some(output)))?;
            let run = checker.run(command, &[], None)?;
            match expected {
                Some(_) => checker.ruling(&run.ending, &run.stdout)?,
                None => checker.ruling_without_answer(&run.ending, &run.stdout)?,
            }
        } else {
            let found = expected.and_then(|wanted| compare::first_difference(&self.settings.checker, wanted, output));
            judgement.difference = found.as_ref().map(|found| (found.in_expected, found.in_output));
            found.map_or(Ruling::Accepts, |found| Ruling::Rejects(found.reason))
        };
        match ruling {
            Ruling::Rejects(reason) => (judgement.verdict, judgement.reason) = (Verdict::WrongAnswer, reason),
            Ruling::GivesPoints(reason) => (judgement.verdict, judgement.reason) = (Verdict::Unjudged, reason),
            Ruling::Accepts if expected.is_some() => {
                (judgement.verdict, judgement.reason) = (Verdict::Accepted, String::new());
            }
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
    ) -> Result<(TempDir, Command), Error> {
        let (folder, mut command) = (scratch_in(self.scratch.path())?, program.command());
        for (name, contents) in [("input", Some(input)), ("output", Some(output)), ("answer", answer)] {
            if let Some(contents) = contents {
                let path = folder.path().join(name);
                fs::write(&path, contents).map_err(Error::io("write", &path))?;
                command.arg(path);
            }
        }
        Ok((folder, command))
    }

    fn solution_in(&self, folder: &TempDir) -> Command {
        let mut command = Command::new(&self.solution);
        command.args(&self.arguments).current_dir(folder);
        if let Some(symbols) = &self.symbols {
            command.env("RUST_BACKTRACE", "1").env("_NT_SYMBOL_PATH", symbols);
        } else if std::env::var_os("RUST_BACKTRACE").is_some() {
            // A backtrace takes enough time and memory to turn RE into another verdict.
            command.env("RUST_BACKTRACE", "0");
        }
        command
    }

    /// A folder for one run, holding the input file, if the problem names any file.
    fn folder_for_files(&self, input: &[u8]) -> Result<Option<TempDir>, Error> {
        if self.settings.input_file.is_none() && self.settings.output_file.is_none() {
            return Ok(None);
        }
        let folder = scratch_in(self.scratch.path())?;
        if let Some(path) = self.settings.input_file.as_ref().map(|name| folder.path().join(name)) {
            fs::write(&path, input).map_err(Error::io("write", &path))?;
        }
        Ok(Some(folder))
    }

    fn output_file(&self, folder: &Option<TempDir>) -> Option<PathBuf> {
        Some(folder.as_ref()?.path().join(self.settings.output_file.as_ref()?))
    }
}

fn scratch_in(parent: &Path) -> Result<TempDir, Error> {
    let scratch =
        TempDir::new_in(parent).or_else(|_| fs::create_dir_all(parent).and_then(|()| TempDir::new_in(parent)));
    scratch.map_err(Error::io("create a folder in", parent))
}
