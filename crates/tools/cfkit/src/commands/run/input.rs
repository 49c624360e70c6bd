//! The input of `cfkit run`. It reaches the solution as it comes, and we keep a copy.

use cfkit_judge::{Decoder, Error, Limits, Result, interrupted};
use cfkit_project::files;
use std::io::{self, BufRead, IsTerminal, PipeWriter, Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::ui::{self, eprintln, paint};

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
/// A Unix terminal drops the rest of a line that is this long.
const LINE_CUT_BY_TERMINAL: usize = if cfg!(target_os = "macos") { 1023 } else { 4095 };

pub struct Input {
    copy: Arc<Mutex<Vec<u8>>>,
    /// The thread that passes on a pipe or a file. That of a terminal never ends by itself.
    reader: Option<JoinHandle<()>>,
    is_typed: bool,
}

impl Input {
    /// Each of these also returns the solution's stdin.
    pub fn from_our_stdin() -> Result<(Self, Stdio)> {
        let is_typed = prompt_if_typed();
        let (stdin, pipe) = pipe()?;
        let copy = Arc::new(Mutex::new(Vec::new()));
        let shared = copy.clone();
        let reader = thread::spawn(move || pass_on(pipe, &shared, is_typed));
        Ok((Self { copy, reader: (!is_typed).then_some(reader), is_typed }, stdin))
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
        files::write(file, &text)?;
        Ok((Self::whole(text), Stdio::null()))
    }

    /// What has come so far. With `to_the_end`, also the part of a pipe that the solution did not wait for.
    pub fn finish(self, to_the_end: bool) -> Result<Vec<u8>> {
        while to_the_end && !interrupted() && self.reader.as_ref().is_some_and(|reader| !reader.is_finished()) {
            thread::sleep(Duration::from_millis(1));
        }
        let text = std::mem::take(&mut *self.copy.lock().unwrap());
        refuse_if_cut(&text, self.is_typed).map(|()| text)
    }

    fn whole(text: Vec<u8>) -> Self {
        Self { copy: Arc::new(Mutex::new(text)), reader: None, is_typed: false }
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
    let is_typed = prompt_if_typed();
    let mut text = Vec::new();
    io::stdin().read_to_end(&mut text).map_err(Error::io("read", Path::new("stdin")))?;
    refuse_if_cut(&text, is_typed)?;
    Ok(Decoder::default().decode(&text).into_owned())
}

fn refuse_if_cut(text: &[u8], is_typed: bool) -> Result<()> {
    if cfg!(unix) && is_typed && text.split(|&byte| byte == b'\n').any(|line| line.len() >= LINE_CUT_BY_TERMINAL) {
        let message = format!("the terminal cut a line at {LINE_CUT_BY_TERMINAL} bytes, so this run means nothing");
        return Err(Error::setup(message, "put the input into a file, and run `cfkit run < FILE`"));
    }
    Ok(())
}

fn pipe() -> Result<(Stdio, PipeWriter)> {
    let (reader, writer) = io::pipe().map_err(|cause| Error::setup(format!("cannot make a pipe: {cause}"), ""))?;
    Ok((reader.into(), writer))
}

/// Goes on copying after the solution has stopped reading, but no further than a generator's output may go.
fn pass_on(mut pipe: PipeWriter, copy: &Mutex<Vec<u8>>, is_typed: bool) {
    let mut stdin = io::stdin().lock();
    let mut decoder = Decoder::default();
    while let Ok(read @ [_, ..]) = stdin.fill_buf() {
        let piece = &decoder.decode(read);
        let mut copy = copy.lock().unwrap();
        let has_room = (copy.len() as u64) < Limits::HELPER.output;
        if has_room {
            copy.extend_from_slice(piece);
        }
        drop(copy);
        if refuse_if_cut(piece, is_typed).is_err() || pipe.write_all(piece).is_err() && !has_room {
            return;
        }
        let length = read.len();
        stdin.consume(length);
    }
}
