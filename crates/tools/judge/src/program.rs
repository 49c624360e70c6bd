//! The programs around a solution: checkers, interactors, generators and brute forces.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::excerpt::Size;
use crate::process::{Memory, describe_exit};
use crate::watch::{Ending, Limits};
use crate::{Error, Excerpt, Verdict, batch, compile, excerpt, explain, tidy};

/// On Windows, `python` may only open the Microsoft Store.
const PYTHONS: [&str; 2] = if cfg!(windows) { ["py", "python"] } else { ["python3", "python"] };

/// With this exit code a brute force skips an input, as a test does under Automake.
const SKIP: i32 = 77;
const NOT_THE_SOLUTION: &str = "fix it; the solution is not at fault";

/// What a checker or an interactor made of a solution.
pub enum Ruling {
    Accepts,
    Rejects(String),
    /// testlib's `quitp`, which is neither.
    GivesPoints(String),
}

/// What came of asking a brute force.
pub enum Answer {
    /// It finished.
    Given {
        /// What it wrote.
        text: Vec<u8>,
        /// How long it took.
        time: Duration,
    },
    /// It exited with 77: the input breaks a guarantee of the statement.
    Skipped,
    /// It did not finish in the time given.
    TooSlow(Error),
}

/// A program that is ready to run. Any failure of it is an [`Error`].
#[derive(Debug)]
pub struct Program {
    /// As in "the checker `check.rs`".
    title: String,
    words: Vec<OsString>,
    folder: PathBuf,
    /// Arguments that look like the name of a file, and name none.
    missing_files: Vec<String>,
}

impl Program {
    /// How the error for a `todo!()` ends.
    pub const NOT_WRITTEN: &str = "is not written yet";

    /// Makes sense of a file name or a command, which no shell sees. Files that it names are looked for in `folders`.
    ///
    /// A Rust or C++ source is compiled, the former with the dependencies of `problem`, and Python gets its interpreter.
    pub fn find(role: &str, text: &str, folders: &[&Path], problem: &Path, target_dir: &Path) -> Result<Self, Error> {
        let title = format!("the {role} `{text}`");
        let locate = |word: &str| {
            let names = [word.to_owned(), format!("{word}{}", std::env::consts::EXE_SUFFIX)];
            let mut places = folders.iter().flat_map(|folder| names.iter().map(|name| (*folder, folder.join(name))));
            places.find(|(_, path)| path.is_file())
        };
        let escaped = if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() };
        let words = if locate(text).is_some() { Some(vec![text.to_owned()]) } else { shlex::split(&escaped) };
        let Some(words) = words.filter(|words| !words.is_empty()) else {
            return Err(Error::new(
                format!("{title} is not a command"),
                "give a file or a command, and close any quote",
            ));
        };

        let mut program = Self { title, words: Vec::new(), folder: folders[0].to_owned(), missing_files: Vec::new() };
        for (index, word) in words.iter().enumerate() {
            let extension = Path::new(word).extension().and_then(|it| it.to_str()).unwrap_or_default();
            let is_source = matches!(extension, "rs" | "cpp" | "cc" | "py") && !word.contains(char::is_whitespace);
            match locate(word).filter(|_| index == 0 || word.contains(['.', '/'])) {
                Some((folder, path)) => {
                    program.folder = folder.to_owned();
                    let path: PathBuf = path.components().collect();
                    match (index, extension) {
                        (0, "rs") => program.words.push(compile::rust(&path, problem, target_dir)?.into()),
                        (0, "cpp" | "cc") => program.words.push(compile::cpp(&path, target_dir)?.into()),
                        (0, "py") => program.words.extend([python().into(), path.into()]),
                        _ => program.words.push(path.into()),
                    }
                }
                // An interpreter that cannot find its script exits with 1 or 2, which would pass for a rejection.
                None if is_source || index == 1 && extension == "sh" || index == 0 && !is_installed(word) => {
                    let places: Vec<_> = folders.iter().map(|folder| folder.display().to_string()).collect();
                    let message = format!("{}: there is no {word} in {}", program.title, places.join(" or "));
                    let others = if role == "checker" { r#", or use "tokens", "yes-no" or "float:1e-6""# } else { "" };
                    return Err(Error::new(message, format!("fix the name, or write that program{others}")));
                }
                None => {
                    if index > 0 && !word.starts_with('-') && extension.starts_with(char::is_alphabetic) {
                        program.missing_files.push(word.clone());
                    }
                    program.words.push(word.into());
                }
            }
        }
        Ok(program)
    }

    /// The executable itself, after any compiling.
    pub fn executable(&self) -> &Path {
        Path::new(&self.words[0])
    }

    /// Runs a generator, with the seed as its last argument.
    pub fn generate(&self, seed: u64) -> Result<Vec<u8>, Error> {
        let mut command = self.command();
        command.arg(seed.to_string());
        let run = self.run(command, &[], None)?;
        match run.ending.fault {
            None => Ok(tidy(&run.stdout)),
            Some(_) => Err(self.failed(&run.ending, NOT_THE_SOLUTION)),
        }
    }

    pub(crate) fn arguments(&self) -> &[OsString] {
        &self.words[1..]
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(self.arguments()).current_dir(&self.folder);
        command
    }

    pub(crate) fn run(&self, command: Command, input: &[u8], file: Option<&Path>) -> Result<batch::Run, Error> {
        batch::run(command, input, file, Limits::HELPER, Memory::UpperBound).map_err(|cause| self.cannot_run(&cause))
    }

    /// What a brute force wrote to `file`, or else to its standard output.
    pub(crate) fn answer(
        &self,
        command: Command,
        input: &[u8],
        file: Option<&Path>,
        time: Duration,
    ) -> Result<Answer, Error> {
        let limits = Limits { time, ..Limits::HELPER };
        let run =
            batch::run(command, input, file, limits, Memory::UpperBound).map_err(|cause| self.cannot_run(&cause))?;
        match run.ending.fault {
            None => Ok(Answer::Given { text: tidy(&run.file.unwrap_or(run.stdout)), time: run.ending.time }),
            Some(Verdict::RuntimeError) if exit_code(&run.ending) == Some(SKIP) => Ok(Answer::Skipped),
            Some(Verdict::TimeLimit) => Ok(Answer::TooSlow(self.failed_within(limits, &run.ending, NOT_THE_SOLUTION))),
            Some(_) => Err(self.failed(&run.ending, NOT_THE_SOLUTION)),
        }
    }

    /// Reads a checker's or an interactor's ending by testlib's rules.
    pub(crate) fn ruling(&self, ending: &Ending, stdout: &[u8]) -> Result<Ruling, Error> {
        match (ending.fault, exit_code(ending)) {
            (None, Some(0)) => Ok(Ruling::Accepts),
            (Some(Verdict::RuntimeError), Some(1 | 2)) => {
                // An interpreter that cannot find its script, or meets an exception, exits with these codes too.
                let said = String::from_utf8_lossy(&[&ending.stderr[..], stdout].concat()).into_owned();
                if let Some(file) = self.missing_files.iter().find(|file| said.contains(*file)) {
                    let message = format!("{}: there is no {file} in {}", self.title, self.folder.display());
                    return Err(Error::new(message, "fix the name, or write that program"));
                }
                if said.lines().any(is_from_an_exception) {
                    return Err(self.failed(ending, NOT_THE_SOLUTION));
                }
                Ok(Ruling::Rejects(self.reason(ending, stdout)))
            }
            (_, Some(3)) => {
                Err(self.failed(ending, "exit code 3 means a fault in that program, the input or the answer"))
            }
            (Some(Verdict::RuntimeError), Some(7)) => {
                Ok(Ruling::GivesPoints(format!("points, not a verdict: {}", self.reason(ending, stdout))))
            }
            _ => Err(self.failed(ending, "fix it: it must exit with 0 to accept, and with 1 or 2 to reject")),
        }
    }

    /// The same when the solution's output stood in for the answer, so that a fault in the answer is the solution's.
    pub(crate) fn ruling_without_answer(&self, ending: &Ending, stdout: &[u8]) -> Result<Ruling, Error> {
        match exit_code(ending) {
            Some(3) => {
                let reason = self.reason(ending, stdout);
                Ok(Ruling::Rejects(format!(
                    "{reason} (there is no answer, so the output was also given as the answer)"
                )))
            }
            _ => self.ruling(ending, stdout),
        }
    }

    /// The last line that it wrote.
    fn reason(&self, ending: &Ending, stdout: &[u8]) -> String {
        let said = [&ending.stderr[..], stdout].map(<[u8]>::trim_ascii).into_iter().find(|it| !it.is_empty());
        let last_line = said.and_then(|said| said.rsplit(|&byte| byte == b'\n').next());
        last_line.map_or(format!("{} rejects it", self.title), |line| excerpt::clip(line, 0, 200))
    }

    pub(crate) fn cannot_run(&self, cause: &io::Error) -> Error {
        let message = format!("cannot run {} ({}): {cause}", self.title, self.executable().display());
        Error::new(message, "make it executable, or name its interpreter before it")
    }

    fn failed(&self, ending: &Ending, help: &str) -> Error {
        self.failed_within(Limits::HELPER, ending, help)
    }

    fn failed_within(&self, limits: Limits, ending: &Ending, help: &str) -> Error {
        if explain::panic(&String::from_utf8_lossy(&ending.stderr)).is_some_and(|it| it.contains("not yet implemented"))
        {
            return Error::new(format!("{} {}", self.title, Self::NOT_WRITTEN), "write its code in place of `todo!()`");
        }
        let why = match (ending.fault, ending.status) {
            (Some(Verdict::RuntimeError), Some(status)) => describe_exit(status),
            _ => explain::fault(ending, limits, false),
        };
        let mut message = format!("{} failed: {why}", self.title);
        if !ending.stderr.trim_ascii().is_empty() {
            message += &format!("\n{}", Excerpt::stderr(&ending.stderr, Size::lines(12)));
        }
        Error::new(message.trim_end(), help)
    }
}

fn exit_code(ending: &Ending) -> Option<i32> {
    ending.status?.code()
}

/// Whether Python, Java or Node.js prints such a line for an exception that nobody caught, or for a missing class.
fn is_from_an_exception(line: &str) -> bool {
    const STARTS: [&str; 4] = ["  File \"", "Exception in thread ", "Error: Could not find or load main", "Node.js v"];
    STARTS.iter().any(|start| line.starts_with(start))
}

fn python() -> &'static str {
    PYTHONS.into_iter().find(|name| is_installed(name)).unwrap_or(PYTHONS[0])
}

fn is_installed(name: &str) -> bool {
    on_path(Path::new(name)).is_some()
}

/// The `which` crate would turn on a feature of libc, and so make tests build rand and the solution a second time.
pub fn on_path(name: &Path) -> Option<PathBuf> {
    let mut with_suffix = name.as_os_str().to_owned();
    with_suffix.push(std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path)
        .flat_map(|folder| [folder.join(&with_suffix), folder.join(name)])
        .find(|file| file.is_file())
}
