//! Terminal output. Results go to stdout, and progress and messages to stderr.
//!
//! Print with this module's `println!` and `eprintln!`: they drop colour when the stream is no terminal or `NO_COLOR` is
//! set, and do not panic on a closed pipe or a full disk.

use std::fmt::{Arguments, Display};
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use cfkit_judge::{Error, interrupted};

use crate::interrupt;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const INFO: Style = AnsiColor::Cyan.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// Why stdout could not be written to, for the command to report at its end.
static STDOUT_FAULT: Mutex<Option<io::Error>> = Mutex::new(None);

macro_rules! line_to_stdout {
    () => { $crate::ui::print_line(format_args!("")) };
    ($($arguments:tt)+) => { $crate::ui::print_line(format_args!($($arguments)+)) };
}

macro_rules! line_to_stderr {
    ($($arguments:tt)+) => { $crate::ui::eprint_line(format_args!($($arguments)+)) };
}

pub(crate) use {line_to_stderr as eprintln, line_to_stdout as println};

pub fn print_line(text: Arguments) {
    remember_fault(writeln!(anstream::stdout(), "{text}"));
}

pub fn eprint_line(text: Arguments) {
    // There is nowhere left to report a failure.
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Writes data to stdout exactly as it is.
pub fn print_bytes(bytes: &[u8]) {
    remember_fault(io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()));
}

/// A closed pipe is no fault: the reader, such as `head`, has seen enough.
fn remember_fault(written: io::Result<()>) {
    if let Some(cause) = written.err().filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe) {
        *STDOUT_FAULT.lock().unwrap() = Some(cause);
    }
}

pub fn take_stdout_fault() -> Option<io::Error> {
    STDOUT_FAULT.lock().unwrap().take()
}

/// `text` in `style`. The result honours no width, so pad the text first.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Prints `label: text` to stderr.
pub fn labelled(style: Style, label: &str, text: impl Display) {
    line_to_stderr!("{}: {}", paint(style, label), text.to_string().trim_end());
}

pub fn error(error: &Error) {
    labelled(BAD, "error", &error.message);
    if !error.help.is_empty() {
        help(&error.help);
    }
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

/// Several pieces of advice as one `help`. Empty ones are left out.
pub fn lines_of_help<const N: usize>(lines: [String; N]) -> String {
    lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n      ")
}

/// The user's yes or no. There is none without a terminal, or after Enter alone or Ctrl-C.
pub fn ask(question: &str) -> Option<bool> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() || interrupted() {
        return None;
    }
    let _ = write!(anstream::stderr(), "{} [y/n, or Enter to skip] ", paint(BOLD, question));
    let (sender, typed) = mpsc::channel();
    thread::spawn(move || sender.send(io::stdin().lines().next()));
    let line = interrupt::wait_for(&typed, Duration::MAX)??.ok()?;
    match &*line.trim().to_lowercase() {
        "y" | "yes" => Some(true),
        "n" | "no" => Some(false),
        _ => None,
    }
}

/// Such as "1 case" and "2 cases".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

pub fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

/// A run's time and memory, in columns.
pub fn figures(time: Duration, memory: u64) -> String {
    format!("{:5} ms {:6.1} MB", time.as_millis(), megabytes(memory))
}

/// `text` as one word of the system's shell.
pub fn quoted(text: &str) -> String {
    if text.chars().all(|letter| letter.is_ascii_alphanumeric() || "./_-".contains(letter)) {
        text.to_owned()
    } else if cfg!(windows) {
        format!("\"{}\"", text.replace('"', "\\\""))
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// One line on a terminal that says what is going on, erased when dropped. Elsewhere it prints nothing.
///
/// Drop it before printing anything else.
pub struct StatusLine {
    visible: bool,
    width: usize,
}

impl StatusLine {
    /// A line that wraps cannot be erased, so it stays short of the narrowest usual terminal.
    const MAX_WIDTH: usize = 79;

    pub fn start(text: impl Display) -> Self {
        let mut status = Self { visible: io::stderr().is_terminal(), width: 0 };
        status.update(text);
        status
    }

    pub fn update(&mut self, text: impl Display) {
        if self.visible {
            let line: String = text.to_string().chars().take(Self::MAX_WIDTH).collect();
            let _ = write!(io::stderr(), "\r{line:<0$}\r", self.width);
            self.width = line.chars().count();
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.update("");
    }
}
