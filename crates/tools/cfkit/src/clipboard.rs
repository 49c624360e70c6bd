//! Putting text on the clipboard.
//!
//! On Linux the clipboard is served by whoever filled it, so it takes a program that outlives us, such as `wl-copy`.

use std::io::{self, Seek, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

/// Names a command that takes the text on its stdin. Empty, it means that there is no clipboard.
const SETTING: &str = "CFKIT_CLIPBOARD";
const PATIENCE: Duration = Duration::from_secs(10);

/// The error says why there is no clipboard.
pub fn copy(text: &str) -> Result<(), String> {
    let Ok(command) = env::var(SETTING) else { return copy_to_system(text) };
    match shlex::split(&command).as_deref() {
        Some([program, arguments @ ..]) => feed(Command::new(program).args(arguments), text.as_bytes())
            .map_err(|cause| format!("`{command}`: {cause}")),
        Some([]) => Err(format!("{SETTING} is empty")),
        None => Err(format!("{SETTING} has an open quote")),
    }
}

#[cfg(windows)]
fn copy_to_system(text: &str) -> Result<(), String> {
    clipboard_win::set_clipboard_string(text).map_err(|cause| cause.to_string())
}

#[cfg(unix)]
fn copy_to_system(text: &str) -> Result<(), String> {
    use std::os::unix::process::CommandExt;

    let is_set = |variable| env::var_os(variable).is_some_and(|value| !value.is_empty());
    let programs: [(bool, &str, &[&str]); 5] = [
        (cfg!(target_os = "macos"), "pbcopy", &[]),
        (is_set("WSL_DISTRO_NAME"), "clip.exe", &[]),
        (is_set("WAYLAND_DISPLAY"), "wl-copy", &["--type", "text/plain"]),
        (is_set("DISPLAY"), "xclip", &["-selection", "clipboard"]),
        (is_set("DISPLAY"), "xsel", &["--clipboard", "--input"]),
    ];
    let mut why = format!("install wl-clipboard or xclip, or set {SETTING}");
    for (_, program, arguments) in programs.into_iter().filter(|&(applies, ..)| applies) {
        // Left to themselves, clip.exe and pbcopy read the text in a legacy encoding.
        let bytes = match program {
            "clip.exe" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.as_bytes().to_vec(),
        };
        let encoding = (program == "pbcopy").then_some(("LC_ALL", "en_US.UTF-8"));
        // In a process group of its own, it goes on serving the clipboard after our terminal closes.
        match feed(Command::new(program).args(arguments).envs(encoding).process_group(0), &bytes) {
            Ok(()) => return Ok(()),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => why = format!("{program}: {cause}"),
        }
    }
    Err(why)
}

/// The program gets no pipe of ours, since the part of it that stays behind would hold the pipe open.
fn feed(command: &mut Command, bytes: &[u8]) -> io::Result<()> {
    let mut input = tempfile::tempfile()?;
    input.write_all(bytes)?;
    input.rewind()?;
    let mut child = command.stdin(input).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(()),
            Some(status) => return Err(io::Error::other(status.to_string())),
            None => thread::sleep(Duration::from_millis(2)),
        }
    }
    child.kill()?;
    child.wait()?;
    Err(io::ErrorKind::TimedOut.into())
}
