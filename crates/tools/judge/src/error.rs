use std::path::Path;
use std::{fmt, io};

/// A fault in the set-up, such as a bad setting or a checker that crashed. It is never the solution's verdict.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Error {
    /// What happened, and where.
    pub message: String,
    /// What to do next. It is empty if the message says it all.
    pub help: String,
    /// The generated input on which it happened, for the command to keep.
    #[doc(hidden)]
    pub input: Option<Vec<u8>>,
}

impl Error {
    /// An error that says what happened and what to do next.
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into(), input: None }
    }

    /// For `map_err`: "cannot ACTION PATH: cause".
    pub(crate) fn io(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| {
            let help = match cause.kind() {
                io::ErrorKind::NotFound => "check the name, and that it exists",
                io::ErrorKind::PermissionDenied => "check its permissions",
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some disk space",
                io::ErrorKind::FileTooLarge => "raise the limit on the size of a file (`ulimit -f`)",
                _ => "fix that, and run the command again",
            };
            Self::new(format!("cannot {action} {}: {cause}", path.display()), help)
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.help.is_empty() {
            true => write!(f, "{}", self.message),
            false => write!(f, "{}\nhelp: {}", self.message, self.help),
        }
    }
}

impl std::error::Error for Error {}
