//! On Linux the clipboard is served by whoever filled it, so it takes a program that outlives us, such as `wl-copy`.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{env, io};

use super::run;

/// The variable that shows that a program can work here, and its command.
type Tool = (&'static str, &'static [&'static str]);

const WRITERS: [Tool; 4] = [
    ("WSL_DISTRO_NAME", &["clip.exe"]),
    ("WAYLAND_DISPLAY", &["wl-copy", "--type", "text/plain"]),
    ("DISPLAY", &["xclip", "-selection", "clipboard"]),
    ("DISPLAY", &["xsel", "--clipboard", "--input"]),
];
const READERS: [Tool; 2] = [
    ("WAYLAND_DISPLAY", &["wl-paste", "--type", "text/html"]),
    ("DISPLAY", &["xclip", "-selection", "clipboard", "-o", "-t", "text/html"]),
];

pub fn copy(text: &str) -> Result<(), String> {
    first_that_works(&WRITERS, text).map(drop)
}

pub fn html() -> Result<Vec<u8>, String> {
    first_that_works(&READERS, "")
}

fn first_that_works(tools: &[Tool], text: &str) -> Result<Vec<u8>, String> {
    let mut why = "install wl-clipboard or xclip".to_owned();
    for (_, words) in tools.iter().filter(|(variable, _)| env::var_os(variable).is_some_and(|it| !it.is_empty())) {
        // Left to itself, clip.exe reads the text in a legacy encoding.
        let input = match words[0] {
            "clip.exe" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.as_bytes().to_vec(),
        };
        // In a process group of its own, it goes on serving the clipboard after our terminal closes.
        match run(Command::new(words[0]).args(&words[1..]).process_group(0), &input) {
            Ok(output) => return Ok(output),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => why = format!("{}: {cause}", words[0]),
        }
    }
    Err(why)
}
