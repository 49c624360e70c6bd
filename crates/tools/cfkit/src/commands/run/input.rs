//! The input of `cfkit run`. It reaches the solution as it comes, and we keep a copy.

use std::io::{self, BufRead, IsTerminal, PipeWriter, Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use cfkit_judge::{Limits, interrupted};

use crate::error::{Error, Result};
use crate::files;
use crate::ui::{self, eprintln, paint};

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
/// PowerShell puts it before what it pipes.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Input {
    copy: Arc<Mutex<Vec<u8>>>,
    /// The thread that passes on a pipe or a file. That of a terminal never ends by itself.
    reader: Option<JoinHandle<()>>,
}

impl Input {
    /// Each of these also returns the solution's stdin.
    pub fn from_our_stdin() -> Result<(Self, Stdio)> {
        let is_typed = prompt_if_typed();
        let (stdin, pipe) = pipe()?;
        let copy = Arc::new(Mutex::new(Vec::new()));
        let shared = copy.clone();
        let reader = thread::spawn(move || pass_on(pipe, &shared));
        Ok((Self { copy, reader: (!is_typed).then_some(reader) }, stdin))
    }

    pub fn given(text: Vec<u8>) -> Result<(Self, Stdio)> {
        let (stdin, mut pipe) = pipe()?;
        let input = Self::whole(text.clone());
        thread::spawn(move || pipe.write_all(&text));
        Ok((input, stdin))
    }

    /// For a solution that reads a file, which must be whole before it starts.
    pub fn in_file(text: Option<Vec<u8>>, file: &Path) -> Result<(Self, Stdio)> {
        let text = text.map_or_else(read_our_stdin, Ok)?;
        files::write_atomic(file, &text)?;
        Ok((Self::whole(text), Stdio::null()))
    }

    /// What has come so far. With `to_the_end`, also the part of a pipe that the solution did not wait for.
    pub fn finish(self, to_the_end: bool) -> Vec<u8> {
        while to_the_end && !interrupted() && self.reader.as_ref().is_some_and(|reader| !reader.is_finished()) {
            thread::sleep(Duration::from_millis(1));
        }
        std::mem::take(&mut self.copy.lock().unwrap())
    }

    fn whole(text: Vec<u8>) -> Self {
        Self { copy: Arc::new(Mutex::new(text)), reader: None }
    }
}

fn prompt_if_typed() -> bool {
    let is_typed = io::stdin().is_terminal();
    if is_typed {
        eprintln!("{}", paint(ui::DIM, format!("type or paste the input; {END_OF_INPUT} ends it")));
    }
    is_typed
}

fn read_our_stdin() -> Result<Vec<u8>> {
    prompt_if_typed();
    let mut text = Vec::new();
    io::stdin().read_to_end(&mut text).map_err(|cause| Error::io("read", Path::new("stdin"), cause))?;
    Ok(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text).to_vec())
}

fn pipe() -> Result<(Stdio, PipeWriter)> {
    let (reader, writer) = io::pipe().map_err(|cause| Error::setup(format!("cannot make a pipe: {cause}"), ""))?;
    Ok((reader.into(), writer))
}

/// Goes on copying after the solution has stopped reading, but no further than a generator's output may go.
fn pass_on(mut pipe: PipeWriter, copy: &Mutex<Vec<u8>>) {
    let mut stdin = io::stdin().lock();
    let mut is_start = true;
    while let Ok(read @ [_, ..]) = stdin.fill_buf() {
        let piece = read.strip_prefix(BYTE_ORDER_MARK).filter(|_| is_start).unwrap_or(read);
        is_start = false;
        let mut copy = copy.lock().unwrap();
        let has_room = (copy.len() as u64) < Limits::HELPER.output;
        if has_room {
            copy.extend_from_slice(piece);
        }
        drop(copy);
        if pipe.write_all(piece).is_err() && !has_room {
            return;
        }
        let length = read.len();
        stdin.consume(length);
    }
}
