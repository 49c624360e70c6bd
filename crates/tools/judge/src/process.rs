//! Starting, measuring and ending a process, together with its children.
//!
//! Each system has a `Process` with the same methods. Dropping one ends it and its children, and so does the end of
//! this process, however that comes.

use std::time::Duration;

#[cfg(unix)]
mod group;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(unix)]
mod suspend;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::{Process, describe_exit, is_memory_limited, memory_of, stack_limit, stream};
#[cfg(windows)]
pub use windows::{Process, describe_exit, is_memory_limited, memory_of, stack_limit, stream};

/// The stack that Codeforces gives a solution.
pub const STACK_BYTES: u64 = 256 << 20;

/// What a process has used so far.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// Time for which it was ready to run while other processes had every core. Only Linux tells.
    pub starved: Duration,
    /// The most bytes that were resident at once.
    pub memory: u64,
}

impl Usage {
    /// Takes in a later reading. No figure ever falls, though a reading may miss a thread that has ended.
    fn update(&mut self, later: Self) {
        self.cpu = self.cpu.max(later.cpu);
        self.starved = self.starved.max(later.starved);
        self.memory = self.memory.max(later.memory);
    }
}

/// How well the peak memory must be known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Memory {
    Exact,
    /// The figure may be too high, which on Linux makes a run three times as cheap.
    UpperBound,
}
