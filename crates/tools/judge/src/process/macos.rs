//! macOS: reading a running child's time and memory.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{io, mem, thread};

use libc::c_int;
use rustix::process::Pid;
pub use tempfile::tempfile as stream;

use super::{Memory, Usage, suspend};

pub const RSS_UNIT: u64 = 1;

unsafe extern "C" {
    /// Gives the nanoseconds in a tick, as a numerator and a denominator.
    fn mach_timebase_info(fraction: *mut [u32; 2]) -> c_int;
}

/// A child's peak memory is always its own here.
pub fn spawn(command: Command, streams: [Stdio; 3], group: Pid, _: Memory) -> io::Result<Probe> {
    Ok(Probe::of(super::unix::start(command, streams, group)?))
}

/// A view of a child that has not been waited for.
pub struct Probe {
    pub pid: Pid,
    /// By [`suspend::clock`].
    pub started: Duration,
}

impl Probe {
    pub fn of(pid: Pid) -> Self {
        Self { pid, started: suspend::clock() }
    }

    /// Sleeps for at most `most`, and not long past the end of the process.
    pub fn pause(&self, most: Duration) {
        thread::sleep(most.min(Duration::from_micros(200)));
    }

    pub fn usage(&self) -> Option<Usage> {
        let (pid, mut tick) = (self.pid.as_raw_pid(), [1, 1]);
        // SAFETY: `info` is plain data of the flavour asked for, and both pointers are valid for their calls.
        let info = unsafe {
            let mut info: libc::rusage_info_v2 = mem::zeroed();
            mach_timebase_info(&mut tick);
            (libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut info).cast()) == 0).then_some(info)?
        };
        let ticks = info.ri_user_time + info.ri_system_time;
        let cpu = Duration::from_nanos(ticks * u64::from(tick[0]) / u64::from(tick[1]));
        Some(Usage { cpu, starved: Duration::ZERO, memory: info.ri_resident_size })
    }

    /// Here they are known only by their process group.
    pub fn descendants(&self) -> Vec<Pid> {
        Vec::new()
    }

    /// macOS does not tell.
    pub fn awaits_input(&self) -> bool {
        false
    }
}
