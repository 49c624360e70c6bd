//! A program that is ready to run: a solution, a checker, an interactor, a relay, a generator or a brute force.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{env, io};

use tempfile::TempDir;

use crate::excerpt::Size;
use crate::process::{Memory, describe_exit};
use crate::watch::{Ending, Limits};
use crate::{Error, Excerpt, Result, Verdict, batch, excerpt, explain, shown, tidy};

/// With this exit code a brute force declines an input, as a test does under Automake.
const DECLINED: i32 = 77;
/// How the variables begin that change a program's stack, memory or panics. The judge has none of them.
const RUNTIME_VARIABLES: [&str; 5] = ["RUST_", "MALLOC_", "Malloc", "GLIBC_TUNABLES", "LD_PRELOAD"];

/// What a checker, an interactor or a relay made of a solution.
pub enum Ruling {
    Accepts,
    Rejects(String),
    /// testlib's `quitp`, which is neither.
    GivesPoints(String),
}

/// What came of asking a brute force.
pub enum Answer {
    Given {
        text: Vec<u8>,
        time: Duration,
    },
    /// It exited with 77: the input breaks a guarantee of the statement, or is too large for it.
    Declined,
    TooSlow(Error),
    Crashed(Error),
}

#[derive(Debug, Clone, Default)]
pub struct Program {
    /// As in "the checker `check.rs`".
    pub title: String,
    pub executable: PathBuf,
    pub arguments: Vec<OsString>,
    /// Where it runs, unless it is judged.
    pub folder: PathBuf,
    /// Arguments that look like the name of a file, and name none.
    pub missing_files: Vec<String>,
    /// The temporary folder of the executable, which lasts as long as any copy of this value.
    pub home: Option<Arc<TempDir>>,
}

impl Program {
    /// The user's own solution.
    pub fn of_executable(executable: &Path) -> Self {
        Self {
            title: "your solution".to_owned(),
            executable: executable.to_owned(),
            folder: executable.parent().unwrap_or(executable).to_owned(),
            ..Self::default()
        }
    }

    /// Runs a generator, with the seed as its last argument.
    pub fn generate(&self, seed: u64) -> Result<Vec<u8>> {
        let mut command = self.command();
        command.arg(seed.to_string());
        let run = self.run(command, &[], None, Limits::HELPER)?;
        if run.ending.fault.is_some() {
            return Err(self.failed(&run.ending, Limits::HELPER, "fix that program"));
        }
        if run.stdout.trim_ascii().is_empty() {
            let message = format!("{} failed: it printed nothing for the seed {seed}", self.title);
            return Err(Error::setup(message, "make it print the input on its standard output"));
        }
        Ok(tidy(&run.stdout))
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.arguments).current_dir(&self.folder);
        for (name, _) in env::vars_os() {
            if RUNTIME_VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start)) {
                command.env_remove(name);
            }
        }
        command
    }

    pub(crate) fn run(
        &self,
        command: Command,
        input: &[u8],
        file: Option<&Path>,
        limits: Limits,
    ) -> Result<batch::Run> {
        batch::run(command, input, file, limits, Memory::UpperBound).map_err(|cause| self.cannot_run(&cause))
    }

    /// What a brute force wrote to `file`, or else to its standard output.
    pub(crate) fn answer(&self, command: Command, input: &[u8], file: Option<&Path>, time: Duration) -> Result<Answer> {
        let limits = Limits { time, ..Limits::HELPER };
        let run = self.run(command, input, file, limits)?;
        let error = || self.failed(&run.ending, limits, "fix that program");
        Ok(match run.ending.fault {
            None => Answer::Given { text: tidy(run.file.as_ref().unwrap_or(&run.stdout)), time: run.ending.time },
            Some(Verdict::RuntimeError) if exit_code(&run.ending) == Some(DECLINED) => Answer::Declined,
            Some(Verdict::TimeLimit) => Answer::TooSlow(error()),
            Some(_) if is_not_written(&run.ending) => return Err(error()),
            Some(_) => Answer::Crashed(error()),
        })
    }

    /// Reads the ending of a checker, an interactor or a relay by testlib's rules.
    pub(crate) fn ruling(&self, ending: &Ending, stdout: &[u8]) -> Result<Ruling> {
        // A crash may come from a malformed output as well as from a bug of its own, so it clears nobody.
        let crashed = || {
            let help = "the solution's output may be malformed, or that program may have a bug; \
                        it must exit with 0 to accept, and with 1 or 2 to reject";
            self.failed(ending, Limits::HELPER, help)
        };
        match (ending.fault, exit_code(ending)) {
            (None, Some(0)) => Ok(Ruling::Accepts),
            (Some(Verdict::RuntimeError), Some(1 | 2)) => {
                // An interpreter that cannot find its script, or meets an exception, exits with these codes too.
                let said = String::from_utf8_lossy(&[&ending.stderr[..], stdout].concat()).into_owned();
                if let Some(file) = self.missing_files.iter().find(|file| said.contains(*file)) {
                    let message = format!("{}: there is no {file} in {}", self.title, shown(&self.folder));
                    return Err(Error::setup(message, "fix the name, or write that program"));
                }
                if said.lines().any(is_from_an_exception) {
                    return Err(crashed());
                }
                Ok(Ruling::Rejects(self.reason(ending, stdout)))
            }
            (_, Some(3)) => {
                let help = "exit code 3 means a fault in that program, the input or the answer";
                Err(self.failed(ending, Limits::HELPER, help))
            }
            (Some(Verdict::RuntimeError), Some(7)) => {
                Ok(Ruling::GivesPoints(format!("points, not a verdict: {}", self.reason(ending, stdout))))
            }
            _ => Err(crashed()),
        }
    }

    /// The same when the solution's output stood in for the answer, so that a fault in the answer is the solution's.
    pub(crate) fn ruling_without_answer(&self, ending: &Ending, stdout: &[u8]) -> Result<Ruling> {
        if exit_code(ending) != Some(3) {
            return self.ruling(ending, stdout);
        }
        let reason = self.reason(ending, stdout);
        Ok(Ruling::Rejects(format!("{reason} (there is no answer, so the output was also given as the answer)")))
    }

    /// The last line that it wrote.
    fn reason(&self, ending: &Ending, stdout: &[u8]) -> String {
        let said = [&ending.stderr[..], stdout].map(<[u8]>::trim_ascii).into_iter().find(|it| !it.is_empty());
        let last_line = said.and_then(|said| said.rsplit(|&byte| byte == b'\n').next());
        last_line.map_or(format!("{} rejects it", self.title), |line| excerpt::clip(line, 0, 200))
    }

    pub(crate) fn cannot_run(&self, cause: &io::Error) -> Error {
        let message = format!("cannot run {} ({}): {cause}", self.title, shown(&self.executable));
        Error::setup(message, "make it executable, or name its interpreter before it")
    }

    fn failed(&self, ending: &Ending, limits: Limits, help: &str) -> Error {
        if is_not_written(ending) {
            let message = format!("{} is not written yet", self.title);
            return Error::not_written(message, "write its code in place of `todo!()`");
        }
        let why = match (ending.fault, ending.status) {
            (Some(Verdict::RuntimeError), Some(status)) => describe_exit(status),
            _ => explain::fault(ending, limits, false),
        };
        let mut message = format!("{} failed: {why}", self.title);
        if !ending.stderr.trim_ascii().is_empty() {
            message += &format!("\n{}", Excerpt::stderr(&ending.stderr, Size::lines(12)));
        }
        Error::setup(message.trim_end(), help)
    }
}

fn exit_code(ending: &Ending) -> Option<i32> {
    ending.status?.code()
}

/// Whether it met a `todo!()`.
fn is_not_written(ending: &Ending) -> bool {
    explain::panic(&String::from_utf8_lossy(&ending.stderr)).is_some_and(|panic| panic.contains("not yet implemented"))
}

/// Whether Python, Java or Node.js prints such a line for an exception that nobody caught, or for a missing class.
fn is_from_an_exception(line: &str) -> bool {
    const STARTS: [&str; 4] = ["  File \"", "Exception in thread ", "Error: Could not find or load main", "Node.js v"];
    STARTS.iter().any(|start| line.starts_with(start))
}
