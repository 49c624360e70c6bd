//! Holding a running process to its limits.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::Verdict;
use crate::process::{self, Memory, Process, Usage};

/// How often the limits are checked.
pub const TICK: Duration = Duration::from_millis(10);
/// How far off the clock may be on a busy machine, where a wait for a core is credited only once it is over.
const SLACK: Duration = Duration::from_millis(100);
const STDERR_HELD: u64 = 64 << 20;
const STDERR_KEPT: u64 = 64 << 10;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes every run in this process, now and later, end at once with an error. It is meant for a Ctrl-C handler.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

/// Whether [`interrupt`] was called.
pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// What a run may use.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// By the processor, and by the clock.
    pub time: Duration,
    /// Resident bytes.
    pub memory: u64,
    /// Bytes written.
    pub output: u64,
    /// Whether all of standard error, of a conversation and of a failed run's output is kept, and not just a part.
    pub keeps_all: bool,
}

impl Limits {
    /// For checkers, interactors, generators and brute forces.
    pub const HELPER: Self =
        Self { time: Duration::from_secs(10), memory: 4 << 30, output: 256 << 20, keeps_all: false };
}

/// How a run ended.
#[derive(Debug)]
pub struct Ending {
    /// `None` if we ended it.
    pub status: Option<ExitStatus>,
    /// The first of MLE, OLE, TLE and RE that applies.
    pub fault: Option<Verdict>,
    pub time: Duration,
    pub usage: Usage,
    /// The last part of it.
    pub stderr: Vec<u8>,
}

impl Ending {
    /// Whether the process spent most of its time asleep or waiting for input.
    pub fn was_idle(&self) -> bool {
        self.usage.cpu < self.time / 2
    }
}

pub struct Watch {
    process: Process,
    limits: Limits,
    stderr: File,
    status: Option<ExitStatus>,
    /// For how long the process is known to have lived.
    pub lived: Duration,
    /// The part of `lived` for which another process is to blame.
    pub excused: Duration,
    pub usage: Usage,
    /// The size of the output so far, which the caller keeps up to date.
    pub written: u64,
}

impl Watch {
    pub fn start(command: Command, stdin: Stdio, stdout: Stdio, limits: Limits, memory: Memory) -> io::Result<Self> {
        let stderr = process::stream()?;
        let process = Process::spawn(command, [stdin, stdout, stderr.try_clone()?.into()], memory)?;
        let (lived, excused, usage) = Default::default();
        Ok(Self { process, limits, stderr, status: None, lived, excused, usage, written: 0 })
    }

    /// Waits for at most `timeout`, and tells whether the process has exited.
    pub fn exits_within(&mut self, timeout: Duration) -> io::Result<bool> {
        if interrupted() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if self.status.is_none() {
            let before = self.process.age();
            self.status = self.process.wait(timeout)?;
            // We may notice an exit late, having been starved or suspended ourselves.
            let latest = if self.status.is_some() { self.lived + SLACK } else { before + timeout };
            self.lived = self.process.age().min(latest);
            self.usage = self.process.usage();
            if self.status.is_none() && self.stderr.metadata()?.len() > STDERR_HELD {
                self.stderr.set_len(0)?;
                self.stderr.rewind()?;
            }
        }
        Ok(self.status.is_some())
    }

    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    pub fn awaits_input(&self) -> bool {
        self.process.awaits_input()
    }

    /// Whether to stop waiting for the process.
    pub fn is_over_a_limit(&self) -> bool {
        self.broken_limit(SLACK).is_some()
    }

    fn time(&self) -> Duration {
        charge(self.usage, self.lived, self.excused)
    }

    fn broken_limit(&self, slack: Duration) -> Option<Verdict> {
        if self.usage.memory > self.limits.memory {
            Some(Verdict::MemoryLimit)
        } else if self.written > self.limits.output {
            Some(Verdict::OutputLimit)
        } else if self.usage.cpu > self.limits.time || self.time() > self.limits.time + slack {
            Some(Verdict::TimeLimit)
        } else {
            None
        }
    }

    /// Ends the process, if it still runs, and its children.
    pub fn finish(mut self) -> io::Result<Ending> {
        self.process.kill();
        self.usage = self.process.usage();
        let crashed = self.status.filter(|status| !status.success()).map(|_| Verdict::RuntimeError);
        let (fault, time) = (self.broken_limit(Duration::ZERO).or(crashed), self.time());
        drop(self.process);
        let stderr = tail(&self.stderr, if self.limits.keeps_all { STDERR_HELD } else { STDERR_KEPT })?;
        Ok(Ending { status: self.status, fault, time, usage: self.usage, stderr })
    }
}

/// The time charged: by the clock, so that sleeping counts, but without what others took from it.
fn charge(usage: Usage, lived: Duration, excused: Duration) -> Duration {
    usage.cpu.max(lived.saturating_sub(usage.starved + excused))
}

/// The last `most` bytes of a file.
pub fn tail(mut file: &File, most: u64) -> io::Result<Vec<u8>> {
    let length = file.metadata()?.len();
    let mut bytes = vec![0; length.min(most) as usize];
    if length > 0 {
        file.seek(SeekFrom::Start(length.saturating_sub(most)))?;
        file.read_exact(&mut bytes)?;
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sleeping_and_every_thread_are_charged_and_waiting_for_others_is_not() {
        for ([cpu, lived, starved, excused], charged) in
            [([5, 360, 0, 0], 360), ([700, 400, 0, 0], 700), ([100, 900, 800, 0], 100), ([5, 900, 100, 750], 50)]
        {
            let ms = Duration::from_millis;
            let usage = Usage { cpu: ms(cpu), starved: ms(starved), memory: 0 };
            assert_eq!(charge(usage, ms(lived), ms(excused)), ms(charged));
        }
    }
}
