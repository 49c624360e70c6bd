//! The programs around a solution: checkers, interactors, generators and brute forces.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::process::{Memory, describe_exit};
use crate::watch::{Ending, Limits};
use crate::{Error, Excerpt, Verdict, batch, compile, excerpt, explain, tidy};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// A program that is ready to run. Any failure of it is an [`Error`].
#[derive(Debug)]
pub struct Program {
    /// As in "the checker `check.rs`".
    title: String,
    words: Vec<OsString>,
    folder: PathBuf,
}

impl Program {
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

        let mut program = Self { title, words: Vec::new(), folder: folders[0].to_owned() };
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
                        (0, "py") => program.words.extend([PYTHON.into(), path.into()]),
                        _ => program.words.push(path.into()),
                    }
                }
                // An interpreter that cannot find its script exits with 1 or 2, which would pass for a rejection.
                None if is_source || index == 1 && extension == "sh" || index == 0 && !is_installed(word) => {
                    let places: Vec<_> = folders.iter().map(|folder| folder.display().to_string()).collect();
                    let message = format!("{}: there is no {word} in {}", program.title, places.join(" or "));
                    let others = if role == "checker" { r#", or use "tokens", "yes-no" or "float:1e-6""# } else { "" };
                    return Err(Error::new(message, format!("correct the name, or write that program{others}")));
                }
                None => program.words.push(word.into()),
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
        self.output(command, &[], None)
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).current_dir(&self.folder);
        command
    }

    pub(crate) fn run(&self, command: Command, input: &[u8], file: Option<&Path>) -> Result<batch::Run, Error> {
        batch::run(command, input, file, Limits::HELPER, Memory::UpperBound).map_err(|cause| self.cannot_run(&cause))
    }

    /// What a run that must succeed wrote to `file`, or else to its standard output.
    pub(crate) fn output(&self, command: Command, input: &[u8], file: Option<&Path>) -> Result<Vec<u8>, Error> {
        let run = self.run(command, input, file)?;
        match run.ending.fault {
            None => Ok(tidy(&run.file.unwrap_or(run.stdout))),
            Some(_) => Err(self.failed(&run.ending, "mend it; the solution is not at fault")),
        }
    }

    /// Reads a checker's or an interactor's ending by testlib's rules: its reason if it rejects, `None` if it accepts.
    pub(crate) fn objection(&self, ending: &Ending, stdout: &[u8]) -> Result<Option<String>, Error> {
        // Python and Java exit with 1 on an uncaught exception.
        let starts_trace = |line: &[u8]| line.starts_with(b"  File \"") || line.starts_with(b"Exception in thread ");
        let threw = ending.stderr.split(|&byte| byte == b'\n').any(starts_trace);
        match (ending.fault, ending.status.and_then(|status| status.code())) {
            (None, Some(0)) => Ok(None),
            (Some(Verdict::RuntimeError), Some(1 | 2)) if !threw => {
                let said = [&ending.stderr[..], stdout].map(<[u8]>::trim_ascii).into_iter().find(|it| !it.is_empty());
                let last_line = said.and_then(|said| said.rsplit(|&byte| byte == b'\n').next());
                Ok(Some(last_line.map_or(format!("{} rejects it", self.title), |line| excerpt::clip(line, 0, 200))))
            }
            (_, Some(3)) => Err(self.failed(ending, "exit code 3 blames that program or the expected answer")),
            _ => Err(self.failed(ending, "mend it: it must exit with 0 to accept, and with 1 or 2 to reject")),
        }
    }

    pub(crate) fn cannot_run(&self, cause: &io::Error) -> Error {
        let message = format!("cannot run {} ({}): {cause}", self.title, self.executable().display());
        Error::new(message, "make it executable, or name its interpreter before it")
    }

    fn failed(&self, ending: &Ending, help: &str) -> Error {
        let why = match (ending.fault, ending.status) {
            (Some(Verdict::RuntimeError), Some(status)) => describe_exit(status),
            _ => explain::fault(ending, Limits::HELPER, false),
        };
        let mut message = format!("{} failed: {why}", self.title);
        if !ending.stderr.trim_ascii().is_empty() {
            message += &format!("\n{}", Excerpt::stderr(&ending.stderr, 12));
        }
        Error::new(message.trim_end(), help)
    }
}

fn is_installed(name: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&path).any(|folder| folder.join(name).is_file() || folder.join(&file).is_file())
}
