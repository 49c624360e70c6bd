//! A conversation between a solution and an interactor.
//!
//! When one side fails, the other often fails as a result, and which exits first is chance. So blame follows cause.
//! The interactor sees the end of its input only after the solution has exited well. A rejection is therefore always
//! its own finding, and outranks whatever then became of the solution.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::Verdict;
use crate::process::Memory;
use crate::text::Endings;
use crate::watch::{Ending, Limits, TICK, Watch};

/// Passing messages is not charged to the solution, but a conversation may last only this many time limits.
const LONGEST: u32 = 10;
const LINES_KEPT: usize = 1000;
const LINES_KEPT_ON_REQUEST: usize = 1_000_000;
const LINE_BYTES_KEPT: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Side {
    Solution,
    Interactor,
}

/// The last lines of a conversation.
#[derive(Debug, Clone, Default)]
pub struct Transcript {
    pub lines: VecDeque<(Side, Vec<u8>)>,
    /// How many came before them.
    pub dropped: usize,
    /// The bytes sent by each side.
    sent: [u64; 2],
    keeps_all: bool,
}

pub struct Conversation {
    pub solution: Ending,
    pub interactor: Ending,
    pub transcript: Transcript,
}

/// The solution gets the interactor's lines with the given `endings`.
pub fn run(
    solution: Command,
    interactor: Command,
    limits: Limits,
    memory: Memory,
    endings: Endings,
) -> io::Result<Conversation> {
    let transcript = Arc::new(Mutex::new(Transcript { keeps_all: limits.keeps_all, ..Transcript::default() }));
    let sent = || transcript.lock().unwrap().sent;
    let ((solution_in, to_solution), (from_solution, solution_out)) = (io::pipe()?, io::pipe()?);
    let ((interactor_in, to_interactor), (from_interactor, interactor_out)) = (io::pipe()?, io::pipe()?);
    let holds_input_open = to_interactor.try_clone()?;
    let forward = pass_on(Side::Solution, from_solution, to_interactor, Endings::AsGiven, transcript.clone())?;
    let backward = pass_on(Side::Interactor, from_interactor, to_solution, endings, transcript.clone())?;

    let mut interactor =
        Watch::start(interactor, interactor_in.into(), interactor_out.into(), Limits::HELPER, Memory::UpperBound)?;
    let mut solution = Watch::start(solution, solution_in.into(), solution_out.into(), limits, memory)?;
    let (mut heard, mut talking) = (sent(), Duration::ZERO);
    loop {
        let lived = solution.lived;
        let exited = solution.exits_within(TICK)?;
        let objects = interactor.exits_within(Duration::ZERO)? && !interactor.succeeded();
        interactor.excused = interactor.lived;
        if sent() != heard {
            heard = sent();
            talking += solution.lived.saturating_sub(lived);
        }
        let passing = talking.min(limits.time * LONGEST);
        solution.excused = passing + interactor.usage.cpu + interactor.usage.starved;
        solution.written = heard[Side::Solution as usize];
        if exited || objects || solution.is_over_a_limit() || interactor.is_over_a_limit() {
            break;
        }
    }
    let solution = solution.finish()?;

    // The interactor may still have the solution's last words to think about.
    let timeout = match solution.fault {
        None if solution.status.is_some() => {
            drop(holds_input_open);
            Duration::MAX
        }
        None | Some(Verdict::TimeLimit) => Duration::ZERO,
        Some(_) => limits.time,
    };
    let since = Instant::now();
    while !interactor.exits_within(TICK)? && !interactor.is_over_a_limit() && since.elapsed() < timeout {
        if solution.fault.is_some() && forward.is_finished() && interactor.awaits_input() {
            break;
        }
    }
    let interactor = interactor.finish()?;

    // Only a process that left its group can keep a pipe open, and that must not hang us.
    let since = Instant::now();
    while !(forward.is_finished() && backward.is_finished()) && since.elapsed() < Duration::from_secs(1) {
        thread::sleep(Duration::from_micros(100));
    }
    let transcript = transcript.lock().unwrap().clone();
    Ok(Conversation { solution, interactor, transcript })
}

/// Passes on what one side says. It goes on listening when the other has gone, so that no write ever fails.
fn pass_on(
    side: Side,
    mut from: PipeReader,
    mut to: PipeWriter,
    endings: Endings,
    transcript: Arc<Mutex<Transcript>>,
) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            match from.read(&mut buffer) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => return,
                Ok(length) => {
                    transcript.lock().unwrap().record(side, &buffer[..length]);
                    let _ = to.write_all(&endings.apply(&buffer[..length]));
                }
            }
        }
    })
}

impl Transcript {
    fn record(&mut self, side: Side, bytes: &[u8]) {
        self.sent[side as usize] += bytes.len() as u64;
        let (most_lines, most_bytes) = match self.keeps_all {
            true => (LINES_KEPT_ON_REQUEST, usize::MAX),
            false => (LINES_KEPT, LINE_BYTES_KEPT),
        };
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.lines.back().is_none_or(|(last, line)| *last != side || line.ends_with(b"\n")) {
                self.lines.push_back((side, Vec::new()));
            }
            let line = &mut self.lines.back_mut().expect("a line is open").1;
            line.extend(piece.iter().take(most_bytes.saturating_sub(line.len())));
            if piece.ends_with(b"\n") && !line.ends_with(b"\n") {
                line.push(b'\n');
            }
            if self.lines.len() > most_lines {
                self.lines.pop_front();
                self.dropped += 1;
            }
        }
    }
}
