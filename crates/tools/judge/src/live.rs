//! A run that the user watches: its output goes straight to the terminal, and it has no time limit.

use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use crate::process::{Memory, Process, describe_exit};
use crate::watch::{Limits, TICK, interrupted};
use crate::{Error, Program, Result, explain};

/// How such a run ended.
pub struct LiveRun {
    /// Why it failed, if it did.
    pub fault: Option<String>,
    /// Whether it exited as a Rust program does after a panic.
    pub panicked: bool,
    /// Processor time, since the clock would count the user's typing.
    pub time: Duration,
    /// The most bytes that were resident at once.
    pub memory: u64,
}

/// Runs `executable` in `folder`, until it ends, takes too much memory, or Ctrl-C comes.
pub fn run_live(executable: &Path, folder: &Path, stdin: Stdio) -> Result<LiveRun> {
    const PANIC_EXIT_CODE: i32 = 101;
    let mut command = Program::of_executable(executable).command();
    command.current_dir(folder);
    let streams = [stdin, Stdio::inherit(), Stdio::inherit()];
    let mut process = Process::spawn(command, streams, Memory::Exact).map_err(Error::io("run", executable))?;
    let mut status: Option<ExitStatus> = None;
    while status.is_none() && !interrupted() && process.usage().memory <= Limits::HELPER.memory {
        status = process.wait(TICK).map_err(Error::io("run", executable))?;
    }
    process.kill();
    let usage = process.usage();
    let fault = match status {
        Some(status) if status.success() => None,
        // A stack overflow ends it by a signal, which has no exit code.
        Some(status) => match explain::low_stack_limit().filter(|_| status.code().is_none()) {
            Some(limit) => Some(format!("{}; {limit}", describe_exit(status))),
            None => Some(describe_exit(status)),
        },
        None if interrupted() => None,
        None => Some(format!("stopped at {} MB of memory", Limits::HELPER.memory >> 20)),
    };
    let panicked = status.and_then(|status| status.code()) == Some(PANIC_EXIT_CODE);
    Ok(LiveRun { fault, panicked, time: usage.cpu, memory: usage.memory })
}
