//! Why some work stopped: what happened, what to do next, and whose fault it is.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone)]
pub struct Error {
    /// What happened and where. It may run over several lines.
    pub message: String,
    /// What to do next. It is empty if the message says it all.
    pub help: String,
    pub kind: Kind,
}

/// The greater kind wins when several errors end one command.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The solution failed: a compile error, a verdict, or a file that is too large.
    Failed,
    /// A helper program or a generator is still a `todo!()`.
    NotWritten,
    /// Wrong usage, or a fault in the workspace or the machine.
    Setup,
}

impl Error {
    pub fn failed(message: impl Display, help: impl Display) -> Self {
        Self { kind: Kind::Failed, ..Self::setup(message, help) }
    }

    pub fn not_written(message: impl Display, help: impl Display) -> Self {
        Self { kind: Kind::NotWritten, ..Self::setup(message, help) }
    }

    pub fn setup(message: impl Display, help: impl Display) -> Self {
        Self { message: message.to_string(), help: help.to_string(), kind: Kind::Setup }
    }

    /// For `map_err`: "cannot VERB PATH: cause".
    pub fn io(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| {
            let help = match cause.kind() {
                io::ErrorKind::NotFound => "check that the path exists",
                io::ErrorKind::InvalidData => "save the file as UTF-8",
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                    "free some disk space, as `cargo clean` does"
                }
                io::ErrorKind::FileTooLarge => "raise the limit on the size of a file (`ulimit -f`)",
                _ if cfg!(windows) => "close any program that has the file open, and check its permissions",
                _ => "check the path and its permissions",
            };
            Self::setup(format!("cannot {verb} {}: {cause}", shown(path)), help)
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.help.is_empty() {
            true => write!(f, "{}", self.message),
            false => write!(f, "{}\nhelp: {}", self.message, self.help),
        }
    }
}

/// A path as the user would type it: relative to the current folder when it lies inside it.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(here) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
        Ok(inside) => inside.display().to_string(),
        Err(_) => path.display().to_string(),
    }
}
