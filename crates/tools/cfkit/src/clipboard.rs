//! Putting text on the clipboard, and taking a copied web page from it.

#[cfg(not(any(windows, target_os = "macos")))]
mod programs;

use std::io::{self, Read, Seek, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use cfkit_project::programs::split_command;

#[cfg(not(any(windows, target_os = "macos")))]
use self::programs as system;

/// Names a command that takes the text on its stdin. Empty, it means that there is no clipboard.
const SETTING: &str = "CFKIT_CLIPBOARD";
const TIMEOUT: Duration = Duration::from_secs(10);

/// The error says why there is no clipboard.
pub fn copy(text: &str) -> Result<(), String> {
    let Ok(command) = env::var(SETTING) else { return system::copy(text) };
    match split_command(&command).as_deref() {
        Some([program, arguments @ ..]) => run(Command::new(program).args(arguments), text.as_bytes())
            .map(drop)
            .map_err(|cause| format!("`{command}`: {cause}")),
        Some([]) => Err(format!("{SETTING} is empty")),
        None => Err(format!("{SETTING} has an open quote")),
    }
}

/// The HTML that a browser put there. The error says why there is none.
pub fn html() -> Result<Vec<u8>, String> {
    match env::var(SETTING) {
        Ok(command) if command.trim().is_empty() => Err(format!("{SETTING} is empty")),
        _ => system::html(),
    }
}

#[cfg(any(windows, target_os = "macos"))]
mod system {
    use arboard::Clipboard;

    pub fn copy(text: &str) -> Result<(), String> {
        Clipboard::new().and_then(|mut clipboard| clipboard.set_text(text)).map_err(|cause| cause.to_string())
    }

    pub fn html() -> Result<Vec<u8>, String> {
        let html = Clipboard::new().and_then(|mut clipboard| clipboard.get().html());
        html.map(String::into_bytes).map_err(|cause| cause.to_string())
    }
}

/// Returns the program's output. It gets no pipe of ours, since the part of it that stays behind would hold that open.
fn run(command: &mut Command, input: &[u8]) -> io::Result<Vec<u8>> {
    let (mut stdin, mut stdout) = (tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    let mut child = command.stdin(stdin).stdout(stdout.try_clone()?).stderr(Stdio::null()).spawn()?;
    let start = Instant::now();
    while start.elapsed() < TIMEOUT {
        match child.try_wait()? {
            Some(status) if status.success() => {
                let mut output = Vec::new();
                return stdout.rewind().and_then(|()| stdout.read_to_end(&mut output)).map(|_| output);
            }
            Some(status) => return Err(io::Error::other(status.to_string())),
            None => thread::sleep(Duration::from_millis(2)),
        }
    }
    child.kill()?;
    child.wait()?;
    Err(io::ErrorKind::TimedOut.into())
}
