//! Terminal output. Results go to stdout, and progress and messages to stderr.
//!
//! Print with `anstream::println!` and `anstream::eprintln!`: they drop colour when the stream is no terminal or
//! `NO_COLOR` is set, and do not panic on a closed pipe.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anstream::eprintln;
use anstyle::{AnsiColor, Style};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const INFO: Style = AnsiColor::Cyan.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// `text` in `style`. The result honours no width, so pad the text first.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Prints `label: text` to stderr.
pub fn labelled(style: Style, label: &str, text: impl Display) {
    eprintln!("{}: {}", paint(style, label), text.to_string().trim_end());
}

pub fn warning(text: impl Display) {
    labelled(WARN, "warning", text);
}

pub fn note(text: impl Display) {
    labelled(INFO, "note", text);
}

pub fn help(text: impl Display) {
    labelled(INFO, "help", text);
}

/// A path as the user would type it: relative to the current folder when it lies inside it.
pub fn path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(here) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
        Ok(inside) => inside.display().to_string(),
        Err(_) => path.display().to_string(),
    }
}

/// One line on a terminal that says what is going on, erased when dropped. Elsewhere it prints nothing.
///
/// Drop it before printing anything else.
pub struct Progress {
    visible: bool,
    width: usize,
}

impl Progress {
    /// A line that wraps cannot be erased, so it stays short of the narrowest usual terminal.
    const MAX_WIDTH: usize = 79;

    pub fn start(text: impl Display) -> Self {
        let mut progress = Self { visible: io::stderr().is_terminal(), width: 0 };
        progress.update(text);
        progress
    }

    pub fn update(&mut self, text: impl Display) {
        if self.visible {
            let line: String = text.to_string().chars().take(Self::MAX_WIDTH).collect();
            let _ = write!(io::stderr(), "\r{line:<0$}\r", self.width);
            self.width = line.chars().count();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.update("");
    }
}
