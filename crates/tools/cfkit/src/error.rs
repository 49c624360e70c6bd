//! Why a command stopped: what happened, what to do next, and the exit code.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use crate::ui;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug)]
pub struct Error {
    /// What happened and where. It may run over several lines.
    pub message: String,
    /// What to do next. It is empty if the user knows that already.
    pub help: String,
    pub kind: Kind,
}

/// Whose fault it is. The greater kind wins when several errors end one command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A compile error, a verdict, a counterexample or a file that is too large.
    Failed = 1,
    /// Wrong usage, or a fault in the workspace or the machine.
    Setup = 2,
}

impl Error {
    /// The solution failed: exit code 1.
    pub fn failed(message: impl Display, help: impl Display) -> Self {
        Self { message: message.to_string(), help: help.to_string(), kind: Kind::Failed }
    }

    /// Usage or set-up: exit code 2.
    pub fn setup(message: impl Display, help: impl Display) -> Self {
        Self { message: message.to_string(), help: help.to_string(), kind: Kind::Setup }
    }

    /// A file could not be used. `verb` completes "cannot …", as "read" does.
    pub fn io(verb: &str, path: &Path, cause: io::Error) -> Self {
        let help = match cause.kind() {
            io::ErrorKind::NotFound => "check that the path exists",
            io::ErrorKind::InvalidData => "save the file as UTF-8",
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some disk space, as `cargo clean` does",
            io::ErrorKind::FileTooLarge => "raise the limit on the size of a file (`ulimit -f`)",
            _ => "check the path and its permissions",
        };
        Self::setup(format!("cannot {verb} {}: {cause}", ui::path(path)), help)
    }

    pub fn print(&self) {
        ui::labelled(ui::BAD, "error", &self.message);
        if !self.help.is_empty() {
            ui::help(&self.help);
        }
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(self.kind as u8)
    }
}

impl From<cfkit_judge::Error> for Error {
    fn from(error: cfkit_judge::Error) -> Self {
        Self::setup(error.message, error.help)
    }
}

impl From<cfkit_bundler::Error> for Error {
    fn from(error: cfkit_bundler::Error) -> Self {
        match error.is_setup() {
            true => Self::setup(&error, error.help()),
            false => Self::failed(&error, error.help()),
        }
    }
}
